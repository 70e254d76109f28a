// From outputs in memory to stored files: what must hold first, and the changes that replace the old files.
#ifndef INLAY_PIPELINE_COMMIT_COMMIT_H
#define INLAY_PIPELINE_COMMIT_COMMIT_H

#include "pipeline/commit/ownership.h"

/** These files describe atlases and are no part of them. Each is made for all the atlases that name it. */
inlay_status make_depfile(PackResults results, Arena *arena, inlay_log *log, Output *output);
inlay_status make_report(PackResults results, Arena *arena, inlay_log *log, Output *output);

/** Refuses outputs that would replace a source, a project file or each other. No option allows those. */
inlay_status validate_output_paths(OutputSets *sets, inlay_log *log);

/** Logs an error for each limit of "budget" that a scale passes, and then gives INLAY_CHECK_FAILED. */
inlay_status validate_budget(const PackResult *result, const View *view, inlay_log *log);

/** Writes the files that differ and removes the stale ones, all or nothing. It compares the sets first. */
inlay_status commit_outputs(OutputSets *sets, ChangeProgress progress, inlay_log *log);

/** Writes the reports alone, for outputs that are refused. */
inlay_status commit_reports(OutputSets *sets, inlay_log *log);

/** For an errno value from a change. */
inlay_status fail_to_write(const char *path, int error, bool is_half_done, inlay_log *log);

/** What a host may add to builds: a cache of whole results, and taking turns with other processes. */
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
