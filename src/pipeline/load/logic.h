// Animations and logic data: pivots, points, boxes, slices and outlines, in pixels of the untrimmed sprite.
#ifndef INLAY_PIPELINE_LOAD_LOGIC_H
#define INLAY_PIPELINE_LOAD_LOGIC_H

#include "pipeline/load/scan.h"
#include "pipeline/plan/sprites.h"

/** Sets the animations: those found from names, those that files hold, and those of the project file. */
inlay_status add_animations(const Plan *plan, FileAnimations from_files, const Work *work, Usage *usage,
                            Sprites *sprites);

/** Gives each sprite its logic data. Needs the animations. */
inlay_status add_logic(const Plan *plan, const Work *work, Sprites *sprites);

/** A copy in pixels of a view, or NULL if memory runs out. `size` is the sprite's, at scale 1. */
const inlay_logic *logic_at_scale(const inlay_logic *logic, inlay_size size, int scale, Arena *arena);

#endif
