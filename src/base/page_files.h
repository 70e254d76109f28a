// Most formats give each page a data file of its own, and many have no way to say that there are more.
#ifndef INLAY_BASE_PAGE_FILES_H
#define INLAY_BASE_PAGE_FILES_H

#include "base/arena.h"
#include "base/file.h"
#include "base/path_list.h"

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
