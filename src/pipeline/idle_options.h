// An option that has no effect is most likely mistyped, or lacks its partner.
#ifndef INLAY_PIPELINE_IDLE_OPTIONS_H
#define INLAY_PIPELINE_IDLE_OPTIONS_H

#include "pipeline/run/run.h"

/**
 * Warns of values that had no effect in any atlas that they apply to. `writes` is whether the runs make
 * outputs. If memory runs out, the log says that warnings were lost.
 */
void warn_of_idle_values(Run *const *runs, size_t count, bool writes, inlay_log *log);

#endif
