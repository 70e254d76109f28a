// Scale variants. Each is a build of its own, chained to the caller's, which is also the first. Only that one
// finds and reads files; the others borrow its sprites.
#ifndef INLAY_PIPELINE_VIEWS_VARIANTS_H
#define INLAY_PIPELINE_VIEWS_VARIANTS_H

#include "pipeline/run/handle.h"

/** Starts a run for each scale, and names their outputs. The first run must have obeyed its options. */
inlay_status open_variants(inlay_build *build);

typedef inlay_status (*VariantStep)(inlay_build *variant);

/** Takes a step in each variant, until one fails. Its messages name the scale, and are not said twice. */
inlay_status step_variants(inlay_build *build, VariantStep step);

/** Gives each variant its sprites and animations. The first run's sprites must have their logic data. */
inlay_status scale_variants(inlay_build *build);

#endif
