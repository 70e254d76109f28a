// The build handle: a run, and what lasts from one run to the next.
#ifndef INLAY_PIPELINE_RUN_HANDLE_H
#define INLAY_PIPELINE_RUN_HANDLE_H

#include "pipeline/output/encode.h"
#include "pipeline/run/additions.h"
#include "pipeline/store/picture_store.h"

enum { STAGE_COUNT = INLAY_STAGE_COMMIT + 1 };

typedef struct SupplyStore {
    PictureStore pictures;
    struct SupplyStore *next;
} SupplyStore;

struct inlay_build {
    inlay_build *next; /**< Holds the next variant. */
    SupplyStore *supply_stores;
    Additions additions;
    PictureStore pictures;
    BandStore bands;
    Run run;
    const Host *host;
    Arena arena;
    Arena *worker_arenas;
    int worker_count;
    PackResult result;
    const inlay_build *first; /**< For a variant, the build that has its result. */
    size_t view;
    FileRecorder recorder; /**< Of the last run, even if that failed. */
    inlay_progress progress;
    void *progress_user;
    bool keeps_going, uses_cache;
    double seconds[STAGE_COUNT];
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

/** After a run, readies the handles that inlay_build_variant gives. */
void build_list_variants(inlay_build *build);

/** Frees the results. */
void build_forget_run(inlay_build *build);

static inline inlay_build *next_variant(const inlay_build *variant) {
    return variant->run.next ? variant->next : NULL;
}

/** The first run of each build, and then their other variants. The items are from malloc. */
typedef struct Runs {
    Run **items;
    size_t count;
} Runs;

Runs runs_of(inlay_build *const *builds, size_t count);

#endif
