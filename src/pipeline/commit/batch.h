// Running and committing one or more builds as a whole.
#ifndef INLAY_PIPELINE_COMMIT_BATCH_H
#define INLAY_PIPELINE_COMMIT_BATCH_H

#include "pipeline/build.h"
#include "pipeline/commit/ownership.h"

/** For one or more builds that have outputs. False if memory runs out. Free the sets in any case. */
bool list_build_outputs(inlay_build *const *builds, size_t count, OutputSets *sets);

#endif
