// Taking a whole result from the cache. The key stands for the code, the options and the rules; the entry
// lists what was asked of the disk, and is good while every answer is the same.
#ifndef INLAY_HOST_CACHE_H
#define INLAY_HOST_CACHE_H

#include "pipeline/commit/commit.h"

// The methods of Storage.
inlay_status cache_load(const char *folder, FolderIndex *listings, const Work *work, PackResult *result);
void cache_prepare(const PackResult *result, const Work *work);

/** Writes the prepared entries, once the outputs are committed. A failure is only warned of. */
void cache_store(PackResults results, inlay_log *log);

#endif
