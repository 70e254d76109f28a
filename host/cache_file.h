// The cache's files. Each holds one result: a checksum, what the run read and said, and its outputs.
#ifndef INLAY_HOST_CACHE_FILE_H
#define INLAY_HOST_CACHE_FILE_H

#include "base/file_recorder.h"
#include "model/source.h"
#include "pipeline/output/outputs.h"

typedef struct CachedView {
    inlay_summary summary; /**< It counts the pages and outputs. */
    inlay_page *pages;
    Output *outputs;
} CachedView;

typedef struct CacheEntry {
    uint64_t key;
    FileDependencies dependencies;
    inlay_message *messages;
    size_t message_count;
    Bytes patterns_used;                    /**< A byte for each. */
    TextList sprite_names, animation_names; /**< To suggest for a pattern that matches nothing. */
    OptionUse option_use;
    CachedView *views;
    size_t view_count;
} CacheEntry;

/** The file, in parts that lie in `head`, `arena` and the outputs. NULL if memory runs out. */
Bytes *cache_entry_write(const CacheEntry *entry, Buffer *head, Arena *arena, size_t *part_count);

/** The entry points into `file` and `arena`. False if the file is damaged in any way. */
bool cache_entry_read(Bytes file, Arena *arena, CacheEntry *entry);

// In the folder, an entry's name holds its key, when it was last used and its size, so one listing is
// enough to find and to evict. Entries appear whole or not at all and never change, so runs need no lock.

/** Results for the same options and different art, such as that of other branches. */
enum { CACHE_VERSIONS = 4 };

typedef struct CacheFile {
    uint64_t key, used_ns, size;
} CacheFile;

/** Lists those of a key, the last used first. If threads share the index, it must hold the folder already. */
size_t cache_folder_find(FolderIndex *index, const char *folder, uint64_t key,
                         CacheFile files[CACHE_VERSIONS]);

/** NULL if memory runs out. */
char *cache_file_path(Arena *arena, const char *folder, CacheFile file);

/** Records that a file was used just now. */
void cache_folder_touch(const char *folder, CacheFile file);

/** Adds an entry, unless it alone is over `limit` bytes. Gives 0 or an errno value. */
int cache_folder_add(const char *folder, uint64_t key, const Bytes *parts, size_t part_count, uint64_t limit);

void cache_folder_remove(const char *folder, CacheFile file);

/** Removes the entries used longest ago, down to `limit` bytes and CACHE_VERSIONS of each key. */
void cache_folder_evict(const char *folder, uint64_t limit);

#endif
