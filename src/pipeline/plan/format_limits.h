// The step of resolve_plan that applies the limits of the formats and of the texture.
#ifndef INLAY_PIPELINE_PLAN_FORMAT_LIMITS_H
#define INLAY_PIPELINE_PLAN_FORMAT_LIMITS_H

#include "pipeline/plan/plan.h"

/** Loads the formats, finds what they can express together, and fits the options to that and to the texture.
 */
inlay_status apply_format_limits(inlay_options *options, const Host *host, const Work *work,
                                 FormatCaps *caps);

/** Whether the options define or time animations. If so, formats that lack them have been warned of. */
bool asks_for_animations(const inlay_options *options);

#endif
