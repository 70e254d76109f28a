// Giving an animation's frames the durations of an entry in "animations", whichever frames have come or gone.
#ifndef INLAY_PROJECT_DURATIONS_H
#define INLAY_PROJECT_DURATIONS_H

#include "model/atlas.h"
#include "project/name_search.h"
#include "project/rule_book.h"

typedef struct Timing {
    const RuleBook *book;
    NameList sprites;
    size_t starts[2]; /**< How many of this atlas's numbered series start at 0, and at 1. */
    Arena *arena;
    inlay_log *log;
} Timing;

/**
 * Applies the rule's `fps` and `durations`. If the rule lists the frames, `entries` tells which item of its
 * list gave each; otherwise it is NULL.
 */
inlay_status time_frames(const Timing *timing, const AnimationRule *rule, const size_t *entries,
                         inlay_animation *animation);

/** Gives an animation that has a rate the durations that follow from it. */
inlay_status durations_from_rate(const Timing *timing, inlay_animation *animation);

#endif
