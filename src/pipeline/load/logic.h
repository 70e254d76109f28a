// Pivots, points, boxes, slices and outlines, in pixels of the untrimmed sprite.
#ifndef INLAY_PIPELINE_LOAD_LOGIC_H
#define INLAY_PIPELINE_LOAD_LOGIC_H

#include "pipeline/run/run.h"

/** What the logic of a sprite that has any points to. */
typedef struct OwnLogic {
    inlay_logic logic;
    inlay_vector pivot;
    bool pivot_was_seen; /**< It was found in the art, which a blank frame has none of. */
} OwnLogic;

/** Gives each sprite its logic data. Needs the animations. */
inlay_status settle_logic(Run *run);

/** Refuses slices that do not fit, and warns of likely slips. A step of settle_logic. */
inlay_status check_logic(const Run *run);

/** Moves the found pivots that animations share. A step of settle_logic. */
inlay_status share_pivots(Run *run);

/** A copy in pixels of the variant, or NULL if memory runs out. `size` is the sprite's, at scale 1. */
const inlay_logic *logic_at_scale(const inlay_logic *logic, inlay_size size, int scale, Arena *arena);

#endif
