// One run as a file of the cache: a checksum, what the run read and said, and its outputs.
#ifndef INLAY_HOST_CACHE_CACHE_ENTRY_H
#define INLAY_HOST_CACHE_CACHE_ENTRY_H

#include "base/buffer.h"
#include "base/file_trace.h"
#include "model/source.h"
#include "pipeline/store/output.h"

typedef struct CacheEntry {
    uint64_t key;
    Facts facts;
    inlay_message *messages;
    size_t message_count;
    Bytes patterns_used;                    /**< A byte for each. */
    TextList sprite_names, animation_names; /**< To suggest for a pattern that matches nothing. */
    OptionUse option_use;
    inlay_summary summary; /**< It counts the pages and outputs. */
    inlay_page *pages;
    Output *outputs;
    struct CacheEntry *next; /**< Another variant, which has only a summary, pages and outputs. */
} CacheEntry;

/** The file, in parts that lie in `head`, `arena` and the outputs. NULL if memory runs out. */
Bytes *cache_entry_write(const CacheEntry *entry, Buffer *head, Arena *arena, size_t *part_count);

/** The entry points into `file` and `arena`. False if the file is damaged in any way. */
bool cache_entry_read(Bytes file, Arena *arena, CacheEntry *entry);

#endif
