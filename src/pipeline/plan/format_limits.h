// The steps of resolve_plan that apply the limits of the formats and of the texture.
#ifndef INLAY_PIPELINE_PLAN_FORMAT_LIMITS_H
#define INLAY_PIPELINE_PLAN_FORMAT_LIMITS_H

#include "pipeline/plan/plan.h"

/** Loads the formats, finds what they can express together, and applies their defaults. */
inlay_status resolve_formats(inlay_options *options, const Host *host, const Work *work, FormatCaps *caps);

/** Validates how pages are to be stored, and spaces the sprites for it. */
inlay_status resolve_texture(inlay_options *options, const FormatCaps *caps, inlay_log *log);

/** Refuses formats and layouts that cannot go with the shape. */
inlay_status check_shape(const Settings *settings, const FormatCaps *caps, inlay_log *log);

/** Whether the options define or time animations. If so, resolve_formats warns of formats that lack them. */
bool asks_for_animations(const inlay_options *options);

#endif
