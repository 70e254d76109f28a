// Sorted listings of folders, each read once, for when many atlases share a folder.
#ifndef INLAY_BASE_FOLDER_INDEX_H
#define INLAY_BASE_FOLDER_INDEX_H

#include "base/arena.h"
#include "base/file.h"
#include "base/path_list.h"
#include "base/text_map.h"

/** It starts zeroed, as {0}. */
typedef struct FolderIndex {
    TextMap by_path;
    PathList *listings;
    size_t count, capacity;
    Arena arena;
    bool failed; /**< For lack of memory. */
} FolderIndex;

/**
 * The names in a folder that start with the first `length` bytes of `start`, in order. A folder that cannot
 * be read has none. Once a folder has been asked for, any number of threads may ask for it again.
 */
const char **folder_index_find(const Files *fs, FolderIndex *index, const char *folder, const char *start,
                               size_t length, size_t *count);

void folder_index_free(FolderIndex *index);

#endif
