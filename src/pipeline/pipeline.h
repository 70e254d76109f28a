// The stages in order.
#ifndef INLAY_PIPELINE_PIPELINE_H
#define INLAY_PIPELINE_PIPELINE_H

#include "pipeline/run/handle.h"

/** `enter` is told that a stage starts, and gives false to cancel. */
typedef struct StageHook {
    bool (*enter)(void *context, inlay_stage stage);
    void *context;
} StageHook;

/** Sets the plan of the build's result. */
inlay_status build_resolve(inlay_build *build, const inlay_options *options, const Files *fs,
                           const Work *work);

/** Runs the stages up to `last`, and fills in the rest of the result. */
inlay_status build_pack(inlay_build *build, const Files *fs, StageHook hook, inlay_stage last,
                        const Work *work);

#endif
