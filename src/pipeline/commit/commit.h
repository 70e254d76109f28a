// From outputs in memory to files on disk.
#ifndef INLAY_PIPELINE_COMMIT_COMMIT_H
#define INLAY_PIPELINE_COMMIT_COMMIT_H

#include "base/file.h"
#include "pipeline/run/run.h"

/** A file that a run reads. A run from the cache knows only the id. */
typedef struct SourceFile {
    FileId id;
    const Sprite *sprite; /**< The one that was read from it, or NULL. */
    const Source *whole;  /**< The input that it is a part of, as a page is of an atlas, or NULL. */
} SourceFile;

typedef inlay_status (*SourceFileVisitor)(void *context, SourceFile file);

/** Stops at the first failure, and gives that. */
inlay_status visit_source_files(const Run *run, SourceFileVisitor visit, void *context);

/** Refuses outputs that would replace a source, a project file or each other. No option allows those. */
inlay_status guard_outputs(Run *const *runs, size_t count, inlay_log *log);

/** Logs an error for each limit of the "budget" option that the outputs pass, and then gives
 * INLAY_CHECK_FAILED. */
inlay_status validate_budget(const Run *run, inlay_log *log);

/** Sets `is_on_disk` in each of the runs' files, for all who need to know it. */
void compare_outputs_with_disk(Run *const *runs, size_t count);

/** Writes them and removes what is left from earlier runs, all or nothing. */
inlay_status commit_outputs(Run *const *runs, size_t count, ChangeProgress progress, inlay_log *log);

/** Writes the reports alone, for outputs that are refused. */
inlay_status commit_reports(Run *const *runs, size_t count, inlay_log *log);

/** Whether one of its formats is a Lua exporter. */
static inline bool has_script(const Run *run) {
    bool found = false;
    for (size_t i = 0; i < run->consumers.count; i++) {
        found |= run->consumers.formats[i]->script != NULL;
    }
    return found;
}

#endif
