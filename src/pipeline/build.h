// The build handle: what lasts from one run to the next, and the result of the last.
#ifndef INLAY_PIPELINE_BUILD_H
#define INLAY_PIPELINE_BUILD_H

#include "pipeline/pipeline.h"

enum { STAGE_COUNT = INLAY_STAGE_COMMIT + 1 };

struct inlay_build {
    const Host *host;
    Additions additions;
    Stores stores;
    inlay_progress progress;
    void *progress_user;
    bool keeps_going, uses_cache;

    // The last run. The recorder and the times remain even if it failed.
    Arena arena;
    Arena *worker_arenas;
    int worker_count;
    Plan plan;
    PackResult result;
    FileRecorder recorder;
    double seconds[STAGE_COUNT];
    inlay_summary summary; /**< A copy of its view's, since callers keep the address from run to run. */

    // inlay_build_variant gives a handle for each view after the first, in which only `host`, `summary` and
    // these two are set.
    const inlay_build *first;
    size_t view;
    inlay_build *variants[MOST_VIEWS]; /**< By view. They last as long as the build. */
};

static inline const PackResult *build_result(const inlay_build *build) {
    return build->first ? &build->first->result : &build->result;
}

/** It is zeroed if there are no results. */
static inline const ViewResult *build_view(const inlay_build *build) {
    static const ViewResult none;
    const PackResult *result = build_result(build);
    return build->view < result->view_count ? &result->views[build->view] : &none;
}

/** Gives the work of a run, whose arenas last until build_forget_run. False if memory runs out. */
bool build_start_work(inlay_build *build, Pool *pool, inlay_log *log, Work *work);

// `host` is the build's, but its files may be recorded.

/** Sets the build's plan, and that of its result. */
inlay_status build_resolve(inlay_build *build, const inlay_options *options, const Host *host,
                           const Work *work);

/** Runs the stages up to `last`, and fills in the rest of the result. */
inlay_status build_pack(inlay_build *build, const Host *host, StageHook hook, inlay_stage last,
                        const Work *work);

/** Call it whenever the result's summaries have changed. */
void build_copy_summaries(inlay_build *build);

/** Frees the plan and the result. */
void build_forget_run(inlay_build *build);

#endif
