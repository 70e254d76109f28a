// The stages in order.
#ifndef INLAY_PIPELINE_PIPELINE_H
#define INLAY_PIPELINE_PIPELINE_H

#include "pipeline/run/handle.h"

/** Runs the stages up to `last` on `jobs` threads, in place of the run before. */
inlay_status build_run_stages(inlay_build *build, const inlay_options *options, inlay_stage last, int jobs,
                              inlay_log *log);

/** Tells the caller that a stage starts. False if the caller cancels. */
bool build_enter_stage(inlay_build *build, inlay_stage stage);

/** Tells the progress callback of work within a stage. `context` is the build. False if it cancels. */
bool build_tell_progress(void *context, size_t done, size_t total);

#endif
