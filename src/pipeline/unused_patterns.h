// A pattern that matches nothing is most likely mistyped.
#ifndef INLAY_PIPELINE_UNUSED_PATTERNS_H
#define INLAY_PIPELINE_UNUSED_PATTERNS_H

#include "pipeline/run/run.h"

/** Warns of patterns in a project file that matched nothing in any atlas that they apply to. */
void warn_of_unused_patterns(Run *const *runs, size_t count, inlay_log *log);

#endif
