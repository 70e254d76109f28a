// Taking a whole run from the cache. The key stands for the code, the options and the rules; the entry lists
// what the run asked of the disk, and is good while every answer is the same.
#ifndef INLAY_HOST_CACHE_H
#define INLAY_HOST_CACHE_H

#include "pipeline/run/run.h"

/** The cache folder that the options give; NULL if they give none, or memory runs out. */
const char *cache_folder_of(const inlay_options *options, Arena *arena);

/** Sets the run's cache folder, if its options give it one. */
void cache_open(Run *run);

/** Gives the run its results and messages if the cache has them. Call it with no trace in force. */
inlay_status cache_recall(Run *run, FolderIndex *caches);

/** Prepares the entry of a run that has just made its outputs, and has its facts. */
void cache_note_run(Run *run);

/** Writes the entries, once the outputs are committed. A failure is only warned of. */
void cache_keep(Run *const *runs, size_t count, inlay_log *log);

#endif
