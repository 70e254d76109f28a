// Running and committing one or more builds as a whole.
#include "host/cache.h"
#include "host/system.h"
#include "pipeline/commit/commit.h"
#include "pipeline/idle_options.h"
#include "pipeline/output/depfile.h"
#include "pipeline/output/report.h"
#include "pipeline/pipeline.h"
#include "pipeline/unused_patterns.h"

#include <stdlib.h>

typedef struct Member {
    inlay_log *log;
    inlay_status status;
} Member;

typedef struct Batch {
    inlay_build *const *builds;
    const inlay_options *const *options;
    Member *members;
    inlay_stage last;
    int jobs_each;
    FolderIndex caches;
} Batch;

static void run_member(void *context, size_t index, int worker) {
    (void)worker;
    Batch *batch = context;
    Member *member = &batch->members[index];
    member->log = inlay_log_create();
    batch->builds[index]->caches = &batch->caches;
    member->status = member->log ? build_run_stages(batch->builds[index], batch->options[index], batch->last,
                                                    batch->jobs_each, member->log)
                                 : INLAY_NO_MEMORY;
}

static inlay_status run_side_by_side(Batch *batch, size_t count, inlay_log *log) {
    int jobs = batch->options[0]->settings.jobs;
    jobs = jobs ? jobs : system_core_count();
    int at_once = (int)min_size((size_t)jobs, count);
    // Twice a fair share each, so that a large atlas can use the cores that small ones leave.
    batch->jobs_each = min_int(jobs, 2 * jobs / at_once);
    batch->members = calloc(count, sizeof(Member));
    Pool *pool = batch->members ? pool_create(&system_workers, at_once) : NULL;
    inlay_status status = pool ? INLAY_OK : log_no_memory(log);
    if (pool) {
        pool_run(pool, count, run_member, batch);
    }
    for (size_t i = 0; pool && i < count; i++) {
        Member *member = &batch->members[i];
        log_append(log, member->log);
        inlay_status own = member->log ? member->status : log_no_memory(log);
        status = status ? status : own;
        inlay_log_destroy(member->log);
    }
    pool_destroy(pool);
    free(batch->members);
    return status;
}

// Each is listed once, before the threads start, however many atlases share it.
static bool list_caches(Batch *batch, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *folder =
            batch->builds[i]->uses_cache ? cache_folder_of(batch->options[i], &batch->caches.arena) : NULL;
        if (folder) {
            folder_index_find(AMBIENT_FILES, &batch->caches, folder, "", 0, &(size_t){0});
        }
    }
    return !batch->caches.failed;
}

static inlay_status run_batch(Batch batch, size_t count, inlay_log *log) {
    bool was_complete = !log_is_incomplete(log);
    inlay_status status = list_caches(&batch, count) ? INLAY_OK : log_no_memory(log);
    status = status || count == 0 ? status : run_side_by_side(&batch, count, log);
    folder_index_free(&batch.caches);
    Runs runs = runs_of(batch.builds, count);
    status = status || runs.items ? status : log_no_memory(log);
    if (status == INLAY_OK) {
        warn_of_unused_patterns(runs.items, count, log);
    }
    if (runs.items && (status == INLAY_OK || status == INLAY_BAD_INPUT)) { // a typo may have left no sprites
        warn_of_idle_values(runs.items, count, !status && batch.last == INLAY_STAGE_ENCODE, log);
    }
    if (status == INLAY_OK && was_complete && log_is_incomplete(log)) { // a lost warning may hide a fault
        status = log_no_memory(log);
    }
    if (status == INLAY_OK && batch.last == INLAY_STAGE_ENCODE) {
        status = make_depfiles(runs.items, runs.count, log);
        status = status ? status : make_reports(batch.builds, count, log);
        status = status ? status : guard_outputs(runs.items, runs.count, log);
    }
    for (size_t i = 0; i < count && status != INLAY_OK; i++) {
        build_forget_run(batch.builds[i]);
    }
    free(runs.items);
    return status;
}

inlay_status inlay_builds_run(inlay_build *const *builds, const inlay_options *const *options, size_t count,
                              inlay_log *log) {
    return run_batch((Batch){builds, options, .last = INLAY_STAGE_ENCODE}, count, log);
}

inlay_status inlay_build_run(inlay_build *build, const inlay_options *options, inlay_log *log) {
    return inlay_builds_run(&build, &options, 1, log);
}

inlay_status inlay_builds_arrange(inlay_build *const *builds, const inlay_options *const *options,
                                  size_t count, inlay_log *log) {
    return run_batch((Batch){builds, options, .last = INLAY_STAGE_LAYOUT}, count, log);
}

inlay_status inlay_build_arrange(inlay_build *build, const inlay_options *options, inlay_log *log) {
    return inlay_builds_arrange(&build, &options, 1, log);
}

inlay_status inlay_build_check_budget(const inlay_build *build, inlay_log *log) {
    if (!build->run.outputs) {
        return log_error(log, INLAY_USAGE, NOWHERE, "there is nothing to check; run the build first");
    }
    inlay_status status = INLAY_OK;
    for (const Run *run = &build->run; run; run = run->next) {
        inlay_status own = validate_budget(run, log);
        status = status ? status : own;
    }
    return status;
}

// A build that is over its budget is when its report is wanted most.
static inlay_status commit_within_budget(Run *const *runs, size_t count, ChangeProgress progress,
                                         inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < count; i++) {
        inlay_status own = validate_budget(runs[i], log);
        status = status ? status : own;
    }
    if (status == INLAY_CHECK_FAILED) {
        commit_reports(runs, count, log);
    }
    return status ? status : commit_outputs(runs, count, progress, log);
}

inlay_status inlay_builds_commit(inlay_build *const *builds, size_t count, inlay_log *log) {
    double started = system_seconds();
    for (size_t i = 0; i < count; i++) {
        if (!builds[i]->run.outputs) {
            return log_error(log, INLAY_USAGE, NOWHERE, "there is nothing to commit; run the build first");
        }
        if (!build_enter_stage(builds[i], INLAY_STAGE_COMMIT)) {
            return log_error(log, INLAY_CANCELLED, NOWHERE, "cancelled");
        }
    }
    Runs runs = runs_of(builds, count);
    ChangeProgress progress = {count ? build_tell_progress : NULL, count ? builds[0] : NULL};
    inlay_status status =
        runs.items ? commit_within_budget(runs.items, runs.count, progress, log) : log_no_memory(log);
    if (status == INLAY_OK) {
        cache_keep(runs.items, count, log);
    }
    free(runs.items);
    for (size_t i = 0; i < count; i++) {
        builds[i]->seconds[INLAY_STAGE_COMMIT] = system_seconds() - started;
    }
    return status;
}

inlay_status inlay_build_commit(inlay_build *build, inlay_log *log) {
    return inlay_builds_commit(&build, 1, log);
}
