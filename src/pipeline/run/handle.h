// The build handle: a run, and what lasts from one run to the next.
#ifndef INLAY_PIPELINE_RUN_HANDLE_H
#define INLAY_PIPELINE_RUN_HANDLE_H

#include "pipeline/output/band_store.h"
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
    FileRecorder trace;  /**< Of the last run, even if that failed. */
    FolderIndex *caches; /**< Only while it runs: the listings that the builds of a batch share. */
    inlay_progress progress;
    void *progress_user;
    bool keeps_going, uses_cache;
    inlay_stage stage;
    double seconds[STAGE_COUNT];
};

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
