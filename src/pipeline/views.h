// Each view's sprites: the art at its scale and in its plane, in boxes that suit the layout that it shares.
#ifndef INLAY_PIPELINE_VIEWS_H
#define INLAY_PIPELINE_VIEWS_H

#include "pipeline/load/load.h"

/**
 * Sets `*views` to the sprites of each of the plan's views. The art must have its logic data. A plan that
 * needs no scaling or extra images takes over the art's own list of sprites, to save a copy.
 */
inlay_status make_views(const Plan *plan, const Art *art, const Work *work, Sprites **views);

#endif
