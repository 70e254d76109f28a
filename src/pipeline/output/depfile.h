// What the outputs were made from, as a rule in the syntax that Make, Ninja and CMake share.
#ifndef INLAY_PIPELINE_OUTPUT_DEPFILE_H
#define INLAY_PIPELINE_OUTPUT_DEPFILE_H

#include "pipeline/run/run.h"

/** Needs the runs' outputs and facts. */
inlay_status make_depfiles(Run *const *runs, size_t count, inlay_log *log);

#endif
