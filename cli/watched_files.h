// Waiting for a change to anything that a job's outputs are made from.
#ifndef INLAY_CLI_WATCHED_FILES_H
#define INLAY_CLI_WATCHED_FILES_H

#include "base/path_list.h"
#include "cli/job.h"
#include "host/watcher.h"

/** Start it with its project, which may be NULL, and the rest zeroed. */
typedef struct WatchedFiles {
    const char *project;
    Watcher *watcher;
    Arena arena;
    PathList others;  /**< Read by the last run, but not noticed by watching the inputs, as scripts are. */
    PathList records; /**< Outputs that are also read, as the lock is. Writing them is no news. */
    uint64_t record_stamps;
    bool failed; /**< Memory ran out. */
} WatchedFiles;

/** Learns what a job that has just run read. */
void watched_files_learn(WatchedFiles *files, const Job *job, bool was_committed);

/** True if what is watched is not as before, so that a change may have been missed. */
bool watched_files_follow(WatchedFiles *files, const Job *job);

/** Returns after a change or an interrupt. */
void watched_files_wait(WatchedFiles *files);

void watched_files_free(WatchedFiles *files);

#endif
