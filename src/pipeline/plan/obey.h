// Fitting a run's options to its formats and its texture, before any file is read.
#ifndef INLAY_PIPELINE_PLAN_OBEY_H
#define INLAY_PIPELINE_PLAN_OBEY_H

#include "pipeline/run/run.h"

/** Fits the options to the formats, and sets the consumers. */
inlay_status obey_formats(Run *run);

/** Fits the texture to what the consumers draw, or refuses it. Part of obey_texture. */
inlay_status obey_page_needs(Run *run);

/** Names the animations of files that a format leaves out. Needs the atlas's animations. */
void warn_of_lost_animations(const Run *run);

/** Checks how pages are to be stored, and spaces sprites for it. Needs the consumers. */
inlay_status obey_texture(Run *run);

#endif
