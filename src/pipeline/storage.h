// What a host may add to builds: a cache of whole results, and taking turns with other processes at a commit.
#ifndef INLAY_PIPELINE_STORAGE_H
#define INLAY_PIPELINE_STORAGE_H

#include "base/file.h"
#include "pipeline/commit/ownership.h"

typedef struct Storage {
    /**
     * `result` has only its plan. This sets its `cache`, and fills in the rest and repeats the messages if
     * `folder` has them. `listings` already holds that folder, and other threads read it too.
     */
    inlay_status (*load_cached)(const char *folder, FolderIndex *listings, const Work *work,
                                PackResult *result);

    /** For a result that was made afresh and has all its dependencies. It is stored by the next commit. */
    void (*prepare_to_cache)(const PackResult *result, const Work *work);

    /** Calls commit_outputs, and after a success updates the cache. */
    inlay_status (*commit)(OutputSets *sets, ChangeProgress progress, inlay_log *log);
} Storage;

#endif
