// What the output option means, the names that it gives to pages, and finding pages by those names.
#ifndef INLAY_BASE_OUTPUT_PATH_H
#define INLAY_BASE_OUTPUT_PATH_H

#include "base/file.h"

#include <string.h>

typedef struct OutputPath {
    const char *folder;  /**< "" for the current one. */
    const char *name;    /**< Of the files that serve the whole atlas. A variant adds its suffix to it. */
    const char *pattern; /**< The name as it was typed, with any {n} or {n1}. */
    size_t base_length;  /**< Of the name, less a variant's suffix. */
} OutputPath;

/** Whether it has at most one {n} or {n1}, and that in its last part. */
bool output_path_is_valid(const char *output);

/** False if memory runs out. */
bool output_path_split(Arena *arena, const char *output, OutputPath *path);

/** Whether {n} or {n1} gives the first page a number too. */
static inline bool output_numbers_all(const OutputPath *path) {
    return strlen(path->pattern) != path->base_length ||
           strncmp(path->pattern, path->name, path->base_length) != 0;
}

/** How much of the pattern the names of all its files start with. */
size_t output_fixed_length(const OutputPath *path);

/** The pattern for another name, which numbers its pages in the same way. NULL if memory runs out. */
const char *output_pattern_renamed(Arena *arena, const OutputPath *path, const char *name);

/** The name of a page's files, less their extension. NULL if memory runs out. */
char *output_page_stem(Arena *arena, const OutputPath *path, size_t page);

// Most formats give each page a data file of its own, and many have no way to say that there are more.

/** A page's data that is not named after its atlas alone, as game-1.json, says whose it is by this mark. */
#define ATLAS_MARK_START "inlay-atlas-"
enum { ATLAS_MARK_SIZE = sizeof ATLAS_MARK_START + 12 };

/** It holds a hash of the name, which needs no escaping in any format. */
void atlas_mark(const char *output_name, char mark[ATLAS_MARK_SIZE]);

/** Whether its name is like NAME-0.json, or NAME-1.json lies beside it and is marked as a further page. */
bool page_file_is_first(const Files *fs, const char *path);

/** The NAME of NAME-0.json or NAME.json, with its folders. NULL if memory runs out. */
char *page_files_base(Arena *arena, const char *path);

/** Adds BASE or BASE-0, then BASE-1 and so on, each with the extension, for as long as they exist. */
void page_files_list(const Files *fs, Arena *arena, const char *base, const char *extension, PathList *files);

/** Fills an empty list with those files, if `path` is any one of them. */
void page_files_around(const Files *fs, Arena *arena, const char *path, PathList *files);

/**
 * Fills an empty list with files numbered in any way, as sheet1.json and sheet2.json, if `path` is among
 * several. Only their names suggest that they are pages. Gives the output pattern of those names, or else
 * NULL.
 */
const char *page_files_guess(const Files *fs, Arena *arena, const char *path, PathList *files);

#endif
