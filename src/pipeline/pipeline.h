// From a plan to an atlas, and its files in memory.
#ifndef INLAY_PIPELINE_PIPELINE_H
#define INLAY_PIPELINE_PIPELINE_H

#include "pipeline/load/load.h"
#include "pipeline/result.h"

/** What one run leaves for the next, so that it need not be decoded or compressed again. It starts zeroed. */
typedef struct Stores {
    PictureStore pictures;
    BandStore bands[MOST_VIEWS];
} Stores;

/** `enter` is told that a stage starts, and gives false to cancel. */
typedef struct StageHook {
    bool (*enter)(void *context, inlay_stage stage);
    void *context;
} StageHook;

/**
 * Runs the stages up to `last`, which is INLAY_STAGE_LAYOUT or INLAY_STAGE_ENCODE. It writes no file. The
 * result may point into the stores, until they are next used.
 */
inlay_status pack_atlas(const Plan *plan, const Inputs *inputs, StageHook hook, inlay_stage last,
                        Stores *stores, const Work *work, PackResult *result);

#endif
