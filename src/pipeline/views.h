// Each view's sprites: the art at its scale and in its plane, in boxes that suit the layout that it shares.
#ifndef INLAY_PIPELINE_VIEWS_H
#define INLAY_PIPELINE_VIEWS_H

#include "pipeline/load/load.h"

/**
 * Sets `*views` to the sprites of each of the plan's views. The art must have its logic data. A plan that
 * needs no scaling or extra images takes over the art's own list of sprites, to save a copy.
 */
inlay_status make_views(const Plan *plan, const Art *art, const Work *work, Sprites **views);

/** Those of `views` that take the layout of `leader`. It has none if memory runs out. */
SpriteGroup views_led_by(const Plan *plan, const Sprites *views, const View *leader, Arena *arena);

/** Work on one view. Its messages will name the view's scale, and none will be given twice. */
Work view_work_begin(const View *view, const Work *work);

/** Moves the messages of `own` to `work`. Gives `status`, unless memory ran out. */
inlay_status view_work_end(const View *view, const Work *work, Work *own, inlay_status status);

#endif
