// Running and committing one or more builds as a whole.
#include "base/path.h"
#include "base/text.h"
#include "pipeline/commit/commit.h"
#include "pipeline/option_audit.h"

typedef struct Member {
    const char *cache_folder; /**< NULL if it uses no cache. */
    inlay_log *log;
    inlay_status status;
} Member;

typedef struct Batch {
    inlay_build *const *builds;
    const inlay_options *const *options;
    size_t count;
    inlay_stage last;
    Arena arena;
    Member *members;
    int jobs_each;
    FolderIndex cache_listings;
} Batch;

/* Progress */

typedef struct Progress {
    inlay_build *build;
    inlay_stage stage;
    double started; /**< When the stage did. */
} Progress;

static bool tell_progress(void *context, size_t done, size_t total) {
    const Progress *progress = context;
    const inlay_build *build = progress->build;
    // A search has many batches.
    bool is_measured = progress->stage != INLAY_STAGE_SCAN && progress->stage != INLAY_STAGE_LAYOUT;
    return !build->progress || build->progress(build->progress_user, progress->stage, is_measured ? done : 0,
                                               is_measured ? total : 0);
}

static void end_stage(Progress *progress) {
    double now = host_seconds(progress->build->host);
    progress->build->seconds[progress->stage] = now - progress->started;
    progress->started = now;
}

// False if the caller cancels.
static bool enter_stage(void *context, inlay_stage stage) {
    Progress *progress = context;
    if (stage != progress->stage) {
        end_stage(progress);
        progress->stage = stage;
    }
    return tell_progress(progress, 0, 0);
}

/* One build */

// Gives the files that the stages are to read.
static const Files *start_recording(inlay_build *build, const Settings *settings, bool is_for_cache) {
    if (!is_for_cache && !settings->depfile && !settings->watch) {
        return build->host->files;
    }
    recorder_start(&build->recorder, build->host->files, is_for_cache, host_time_ns(build->host),
                   build->host->allocator);
    // A picture that is reused from memory is not read, so its content goes unrecorded.
    build->recorder.is_uncacheable = build->stores.pictures.count > 0;
    return &build->recorder.files;
}

// Watching needs the inputs of a run that failed too.
static inlay_status end_recording(inlay_build *build, const Work *work, inlay_status status) {
    PackResult *result = &build->result;
    if (!recorder_gather(&build->recorder)) {
        return status ? status : log_no_memory(work->log);
    }
    result->dependencies = build->recorder.dependencies;
    if (status == INLAY_OK && result->cache && !build->recorder.is_uncacheable) {
        build->host->storage->prepare_to_cache(result, work);
    }
    return status;
}

static inlay_status load_or_pack(Batch *batch, size_t index, const Work *work, Progress *progress) {
    inlay_build *build = batch->builds[index];
    const char *cache_folder = batch->members[index].cache_folder;
    Host host = *build->host;
    host.files = start_recording(build, &batch->options[index]->settings, cache_folder != NULL);
    inlay_status status = build_resolve(build, batch->options[index], &host, work);
    if (status == INLAY_OK && cache_folder) {
        status =
            build->host->storage->load_cached(cache_folder, &batch->cache_listings, work, &build->result);
    }
    if (result_is_cached(&build->result)) {
        memset(build->seconds, 0, sizeof build->seconds);
        return status;
    }
    status =
        status ? status : build_pack(build, &host, (StageHook){enter_stage, progress}, batch->last, work);
    return host.files == build->host->files ? status : end_recording(build, work, status);
}

static inlay_status run_build(Batch *batch, size_t index, inlay_log *log) {
    inlay_build *build = batch->builds[index];
    Progress progress = {build, INLAY_STAGE_SCAN, host_seconds(build->host)};
    build_forget_run(build);
    recorder_free(&build->recorder);
    Pool *pool = pool_create(build->host->workers, batch->jobs_each, build->host->allocator);
    Work work;
    inlay_status status = pool && build_start_work(build, pool, log, &work) ? INLAY_OK : log_no_memory(log);
    if (status == INLAY_OK) {
        pool_watch(pool, tell_progress, &progress);
        status = load_or_pack(batch, index, &work, &progress);
    }
    end_stage(&progress);
    pool_destroy(pool);
    build_copy_summaries(build);
    return status == INLAY_CANCELLED ? log_error(log, INLAY_CANCELLED, NOWHERE, "cancelled") : status;
}

static void run_member(void *context, size_t index, int worker) {
    (void)worker;
    Batch *batch = context;
    Member *member = &batch->members[index];
    member->log = log_create(batch->builds[index]->host->allocator);
    member->status = member->log ? run_build(batch, index, member->log) : INLAY_NO_MEMORY;
}

/* The builds together */

// NULL if the options give none, or memory runs out.
static const char *cache_folder_of(const inlay_options *options, Arena *arena) {
    const char *folder = options->settings.cache;
    const SharedProject *project = options->project;
    if (folder ? text_equal(folder, "true") : project != NULL) {
        const char *beside = project ? path_parent(arena, project->document.path) : "";
        return beside ? path_join(arena, beside, ".inlay-cache") : NULL;
    }
    return folder && !text_equal(folder, "false") ? folder : NULL;
}

// While watching, the build's own stores serve better than the cache, which could not fill them.
static bool can_use_cache(const inlay_build *build, const Settings *settings, inlay_stage last) {
    return build->uses_cache && build->host->storage && last == INLAY_STAGE_ENCODE && !settings->watch &&
           !settings->report && !build->keeps_going && build->additions.count == 0;
}

// Each folder is listed once, before the threads start, however many atlases share it.
static bool list_caches(Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        const char *folder = can_use_cache(batch->builds[i], &batch->options[i]->settings, batch->last)
                                 ? cache_folder_of(batch->options[i], &batch->arena)
                                 : NULL;
        if (folder) {
            folder_index_find(batch->builds[i]->host->files, &batch->cache_listings, folder, "", 0,
                              &(size_t){0});
        }
        batch->members[i].cache_folder = folder;
    }
    return !batch->cache_listings.failed;
}

// A caller's task callbacks may be used only on the thread that called us.
static bool can_run_side_by_side(const Batch *batch) {
    bool can = true;
    for (size_t i = 0; i < batch->count; i++) {
        can &= batch->builds[i]->host->workers && batch->builds[i]->host->workers->can_nest;
    }
    return can;
}

static inlay_status run_members(Batch *batch, inlay_log *log) {
    const Workers *workers = batch->builds[0]->host->workers;
    int jobs = workers_count(workers, batch->options[0]->settings.jobs);
    int at_once = can_run_side_by_side(batch) ? (int)min_size((size_t)jobs, batch->count) : 1;
    // Twice a fair share each, so that a large atlas can use the cores that small ones leave.
    batch->jobs_each = at_once > 1 ? min_int(jobs, 2 * jobs / at_once) : batch->options[0]->settings.jobs;
    batch->members = ARENA_ARRAY(&batch->arena, Member, batch->count);
    Pool *pool = batch->members && list_caches(batch)
                     ? pool_create(at_once > 1 ? workers : NULL, at_once, batch->builds[0]->host->allocator)
                     : NULL;
    if (!pool) {
        return log_no_memory(log);
    }
    pool_run(pool, batch->count, run_member, batch);
    pool_destroy(pool);
    inlay_status status = INLAY_OK;
    for (Member *member = batch->members; member < batch->members + batch->count; member++) {
        log_append(log, member->log);
        inlay_status own = member->log ? member->status : log_no_memory(log);
        status = status ? status : own;
        inlay_log_destroy(member->log);
    }
    return status;
}

static const char *extra_path(const inlay_build *build, OutputKind kind) {
    const Settings *settings = build->result.plan->settings;
    return kind == OUTPUT_DEPFILE ? settings->depfile : settings->report;
}

// Builds that name the same depfile or report share it, and the first one holds it.
static inlay_status make_extras(Batch *batch, OutputKind kind, inlay_log *log) {
    const PackResult **sharers = ARENA_ARRAY(&batch->arena, const PackResult *, batch->count);
    bool *is_served = ARENA_ARRAY(&batch->arena, bool, batch->count);
    inlay_status status = sharers && is_served ? INLAY_OK : log_no_memory(log);
    for (size_t i = 0; i < batch->count && status == INLAY_OK; i++) {
        inlay_build *first = batch->builds[i];
        const char *path = extra_path(first, kind);
        if (!path || is_served[i]) {
            continue;
        }
        PackResults results = {sharers};
        for (size_t j = i; j < batch->count; j++) {
            const char *other = extra_path(batch->builds[j], kind);
            if (other && text_equal(other, path)) {
                sharers[results.count++] = &batch->builds[j]->result;
                is_served[j] = true;
            }
        }
        status = kind == OUTPUT_DEPFILE ? make_depfile(results, &first->arena, log, &first->result.depfile)
                                        : make_report(results, &first->arena, log, &first->result.report);
    }
    return status;
}

static inlay_status finish_outputs(Batch *batch, inlay_log *log) {
    OutputSets sets = {0};
    inlay_status status = make_extras(batch, OUTPUT_DEPFILE, log);
    status = status ? status : make_extras(batch, OUTPUT_REPORT, log);
    status = status || list_build_outputs(batch->builds, batch->count, &sets) ? status : log_no_memory(log);
    status = status ? status : validate_output_paths(&sets, log);
    output_sets_free(&sets);
    return status;
}

static inlay_status run_batch(inlay_build *const *builds, const inlay_options *const *options, size_t count,
                              inlay_stage last, inlay_log *log) {
    if (count == 0) {
        return INLAY_OK;
    }
    Batch batch = {builds, options, count, last, {builds[0]->host->allocator}};
    batch.cache_listings = folder_index_start(batch.arena.allocator);
    bool was_complete = !log_is_incomplete(log);
    inlay_status status = run_members(&batch, log);
    PackResults results = list_results(builds, count, &batch.arena);
    status = status || results.items ? status : log_no_memory(log);
    if (status == INLAY_OK) {
        warn_of_unused_patterns(results, &batch.arena, log);
    }
    // A typo may have left no sprites.
    if (results.items && (status == INLAY_OK || status == INLAY_BAD_INPUT)) {
        warn_of_idle_values(results, !status && last == INLAY_STAGE_ENCODE, &batch.arena, log);
    }
    if (status == INLAY_OK && was_complete && log_is_incomplete(log)) { // a lost warning may hide a fault
        status = log_no_memory(log);
    }
    status = status || last != INLAY_STAGE_ENCODE ? status : finish_outputs(&batch, log);
    for (size_t i = 0; i < count && status != INLAY_OK; i++) {
        build_forget_run(builds[i]);
    }
    folder_index_free(&batch.cache_listings);
    arena_free(&batch.arena);
    return status;
}

inlay_status inlay_builds_run(inlay_build *const *builds, const inlay_options *const *options, size_t count,
                              inlay_log *log) {
    return run_batch(builds, options, count, INLAY_STAGE_ENCODE, log);
}

inlay_status inlay_build_run(inlay_build *build, const inlay_options *options, inlay_log *log) {
    return inlay_builds_run(&build, &options, 1, log);
}

inlay_status inlay_builds_arrange(inlay_build *const *builds, const inlay_options *const *options,
                                  size_t count, inlay_log *log) {
    return run_batch(builds, options, count, INLAY_STAGE_LAYOUT, log);
}

inlay_status inlay_build_arrange(inlay_build *build, const inlay_options *options, inlay_log *log) {
    return inlay_builds_arrange(&build, &options, 1, log);
}

/* Committing */

inlay_status inlay_build_check_budget(const inlay_build *build, inlay_log *log) {
    const PackResult *result = build_result(build);
    if (!result_has_outputs(result)) {
        return log_error(log, INLAY_USAGE, NOWHERE, "there is nothing to check; run the build first");
    }
    inlay_status status = INLAY_OK;
    for (size_t i = build_view(build)->view->index; i < result->view_count; i++) {
        inlay_status own = validate_budget(result, result->views[i].view, log);
        status = status ? status : own;
    }
    return status;
}

bool inlay_build_output_is_taken(const inlay_build *build, size_t index) {
    const ViewResult *own = build_view(build);
    if (index >= own->outputs.count || output_is_written(build->host->files, &own->outputs.items[index])) {
        return false;
    }
    OutputSets sets;
    bool is_taken = !list_build_outputs(&(inlay_build *){(inlay_build *)build}, 1, &sets) ||
                    owner_of_output(&sets.items[own->view->index], index) > OWNER_THIS_RESAVED || sets.failed;
    output_sets_free(&sets);
    return is_taken;
}

// A build that is over its budget is when its report is wanted most.
static inlay_status commit_within_budget(inlay_build *first, OutputSets *sets, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < sets->count; i++) {
        inlay_status own = validate_budget(sets->items[i].result, sets->items[i].view, log);
        status = status ? status : own;
    }
    if (status == INLAY_CHECK_FAILED) {
        commit_reports(sets, log);
    }
    const Storage *storage = first->host->storage;
    ChangeProgress progress = {tell_progress, &(Progress){first, INLAY_STAGE_COMMIT}};
    return status ? status : (storage ? storage->commit : commit_outputs)(sets, progress, log);
}

inlay_status inlay_builds_commit(inlay_build *const *builds, size_t count, inlay_log *log) {
    if (count == 0) {
        return INLAY_OK;
    }
    double started = host_seconds(builds[0]->host);
    for (size_t i = 0; i < count; i++) {
        if (!result_has_outputs(build_result(builds[i]))) {
            return log_error(log, INLAY_USAGE, NOWHERE, "there is nothing to commit; run the build first");
        }
        if (builds[i]->host->files != builds[0]->host->files) {
            return log_error(log, INLAY_USAGE, NOWHERE,
                             "builds that are committed together need the same files");
        }
        if (!tell_progress(&(Progress){builds[i], INLAY_STAGE_COMMIT}, 0, 0)) {
            return log_error(log, INLAY_CANCELLED, NOWHERE, "cancelled");
        }
    }
    OutputSets sets;
    inlay_status status = list_build_outputs(builds, count, &sets)
                              ? commit_within_budget(builds[0], &sets, log)
                              : log_no_memory(log);
    for (size_t i = 0; i < sets.count && status == INLAY_OK; i++) {
        ViewResult *own = &sets.items[i].result->views[sets.items[i].view->index];
        own->summary.written_count = 0;
        for (size_t j = 0; j < own->outputs.count; j++) {
            own->summary.written_count += !sets.items[i].is_written[j];
        }
    }
    output_sets_free(&sets);
    for (size_t i = 0; i < count; i++) {
        build_copy_summaries(builds[i]);
        builds[i]->seconds[INLAY_STAGE_COMMIT] = host_seconds(builds[0]->host) - started;
    }
    return status;
}

inlay_status inlay_build_commit(inlay_build *build, inlay_log *log) {
    return inlay_builds_commit(&build, 1, log);
}
