// The views that share a layout, taken as one. They have a common grid, whose lines fall on whole pixels in
// each. Sprites are cut along it, so that a piece is the same part of its sprite in every view.
#ifndef INLAY_PIPELINE_CUT_COMBINE_H
#define INLAY_PIPELINE_CUT_COMBINE_H

#include "pack/dice/source.h"
#include "pipeline/plan/sprites.h"

/** The pixels to a step of the grid. */
static inline int grid_step(SpriteGroup group, size_t view) {
    return max_int(group.views[view].view->settings->texture.grid_step, 1);
}

/** From the leader's pixels to a view's. It is exact for whole steps, and otherwise rounds up. */
static inline int length_in_view(SpriteGroup group, size_t view, int length) {
    return view ? divide_up(length * grid_step(group, view), grid_step(group, 0)) : length;
}

/** The fewest steps that span `pixels` in every view. */
int steps_spanning(SpriteGroup group, int pixels);

/** Alpha up to this need not be drawn. */
static inline int sprite_threshold(const Sprite *sprite) {
    return sprite_settings(sprite)->trim ? sprite_settings(sprite)->alpha_threshold : 0;
}

/** Whether it may be drawn as a mesh. Engines cut a nine-slice from a rectangle, so that may not. */
bool sprite_may_be_shaped(SpriteGroup group, size_t sprite);

/**
 * One image for all the views of a sprite that may be shaped, with a pixel to a step. A pixel is visible if
 * any view shows something there, and pixels that are equal in every view are equal. Only the image and the
 * threshold are set. False if memory runs out.
 */
bool combine_views(SpriteGroup group, size_t sprite, Arena *arena, ShapeSource *combined);

#endif
