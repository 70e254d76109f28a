// What the outputs were made from, as a rule in the syntax that Make, Ninja and CMake share.
#ifndef INLAY_PIPELINE_OUTPUT_DEPFILE_H
#define INLAY_PIPELINE_OUTPUT_DEPFILE_H

#include "pipeline/result.h"

/** For atlases that all name the same depfile. It needs their outputs and dependencies. */
inlay_status make_depfile(PackResults results, Arena *arena, inlay_log *log, Output *output);

#endif
