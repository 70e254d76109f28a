// Sharing out diced sprites over pages, each with all its pieces on one.
#ifndef INLAY_PIPELINE_PLACE_DICE_PAGES_H
#define INLAY_PIPELINE_PLACE_DICE_PAGES_H

#include "pipeline/place/arrangement.h"

/** If a sprite or a group fits on no page, the outcome says so but the arrangement has nothing to show. */
Arrangement arrange_dice(const Placer *placer, Effort effort);

/**
 * The same around the places that the lock has for dice. `stays` gets, by sprite, whether all its pieces kept
 * theirs. False if no piece can stay.
 */
bool arrange_dice_around_lock(const Placer *placer, Lock lock, bool *stays, Arrangement *arrangement);

#endif
