// What the output option means, and the names that it gives to pages.
#ifndef INLAY_BASE_OUTPUT_PATH_H
#define INLAY_BASE_OUTPUT_PATH_H

#include "base/arena.h"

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

#endif
