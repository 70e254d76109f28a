// Finds the options and patterns that had no effect, and so are most likely mistyped or lack a partner.
#ifndef INLAY_PIPELINE_OPTION_AUDIT_H
#define INLAY_PIPELINE_OPTION_AUDIT_H

#include "pipeline/load/load.h"
#include "pipeline/result.h"

/** With nothing used yet. */
inlay_status usage_start(const Plan *plan, const Work *work, Usage *usage);

/** Tests the options against the art, which must have its animations. */
inlay_status usage_finish(const Plan *plan, const Art *art, const Work *work, Usage *usage);

/**
 * Warns of values that had no effect in any atlas that they apply to, even if packing failed. `writes` is
 * whether outputs were made. If memory runs out, the log says that warnings were lost.
 */
void warn_of_idle_values(PackResults results, bool writes, Arena *scratch, inlay_log *log);

/** Likewise of patterns in a project file that matched nothing. Every atlas must have been packed. */
void warn_of_unused_patterns(PackResults results, Arena *scratch, inlay_log *log);

#endif
