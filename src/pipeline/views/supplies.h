// Further pictures of a run's sprites: companions, files drawn by hand for a scale, and vector art drawn
// again. Each set is read like the run's own sources, under the names of the sprites that it is for.
#ifndef INLAY_PIPELINE_VIEWS_SUPPLIES_H
#define INLAY_PIPELINE_VIEWS_SUPPLIES_H

#include "pipeline/run/handle.h"

/** Adds a source to the run's supply that has the scale and kind of `kind`, or to a new one. */
inlay_status supplies_add(Run *run, Supply kind, Source source);

/** Moves the files such as icon@2x.png and icon_n.png out of the run's sources, which are not named yet. */
inlay_status set_supplies_aside(Run *run);

/** Needs the run's own sprites. */
inlay_status read_supplies(inlay_build *build);

/** A picture of a sprite, and the scale that it was drawn for. */
typedef struct Drawing {
    const Sprite *sprite; /**< NULL if it has no such companion. */
    int scale;
} Drawing;

/** The smallest that need not grow to `scale`, or else the largest. Needs the run's originals. */
Drawing best_drawing(const Run *first, size_t index, Plane plane, int scale);

#endif
