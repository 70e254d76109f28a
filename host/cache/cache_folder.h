// The cache on disk. An entry's name holds its key, when it was last used and its size, so one listing is
// enough to find and to evict. Entries appear whole or not at all and never change, so runs need no lock.
#ifndef INLAY_HOST_CACHE_CACHE_FOLDER_H
#define INLAY_HOST_CACHE_CACHE_FOLDER_H

#include "base/folder_index.h"

/** Results for the same options and different art, such as that of other branches. */
enum { CACHE_VERSIONS = 4 };

typedef struct CacheFile {
    uint64_t key, used_ns, size;
} CacheFile;

/** Fills `files` with those of a key, the last used first, and counts them. */
size_t cache_folder_find(FolderIndex *index, const char *folder, uint64_t key,
                         CacheFile files[CACHE_VERSIONS]);

/** NULL if memory runs out. */
char *cache_file_path(Arena *arena, const char *folder, CacheFile file);

/** Records that a file was used just now. */
void cache_folder_touch(const char *folder, CacheFile file);

/** Adds an entry, unless it alone is over `limit` bytes. Gives 0 or an errno value. */
int cache_folder_add(const char *folder, uint64_t key, const Bytes *parts, size_t part_count, uint64_t limit);

/** Removes the entries used longest ago, down to `limit` bytes and CACHE_VERSIONS of each key. */
void cache_folder_evict(const char *folder, uint64_t limit);

#endif
