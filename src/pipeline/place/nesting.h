// Laying out pieces by their outlines, for --shape polygon.
#ifndef INLAY_PIPELINE_PLACE_NESTING_H
#define INLAY_PIPELINE_PLACE_NESTING_H

#include "pipeline/place/arrangement.h"

/** Other layouts keep an order, so their outlines only save drawing. */
static inline bool placer_nests(const Placer *placer) {
    return placer->view->settings->shape == SHAPE_POLYGON && placer->rules.method == LAYOUT_DENSE;
}

/**
 * Gives each box the outline that suits all its sprites, and its poses if they are to be nested. Both stay
 * NULL if no box has an outline. False, with the reason as the outcome, if it is stopped.
 */
bool add_outlines(const Placer *placer, Arrangement *arrangement);

/** Gives a layout of rectangles its outlines, and nests them if that is better. */
void nest_outlines(const Placer *placer, Arrangement *arrangement);

#endif
