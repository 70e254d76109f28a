// Why sprites did not fit, in words.
#ifndef INLAY_PIPELINE_PLACE_EXPLAIN_H
#define INLAY_PIPELINE_PLACE_EXPLAIN_H

#include "pipeline/place/arrangement.h"

/** Reports the loaded sprites that will fit no page at that scale, and leaves them out. */
inlay_status drop_large_sprites(const Plan *plan, int largest_scale, Sprites *sprites, const Work *work);

/** Says why it failed, if it did. */
inlay_status explain_arrangement(const Placer *placer, const Arrangement *arrangement);

void warn_of_split_animations(const Placer *placer, const Arrangement *arrangement);

/** For options that the layout makes no use of. */
void warn_of_idle_layout_options(const Placer *placer);

#endif
