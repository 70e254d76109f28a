// A sprite's trimmed pixels.
#ifndef INLAY_PIPELINE_RUN_PICTURE_H
#define INLAY_PIPELINE_RUN_PICTURE_H

#include "pipeline/run/run.h"

/** Whether no stage of the run reads its sprites' pixels but to draw them, so that they may be indexed. */
bool run_only_draws(const Run *run);

/** What a lock knows a sprite's pixels by, with those of the sprites that follow its place. */
static inline uint32_t picture_lock_hash(const Sprite *sprite) {
    return (uint32_t)sprite->hash + (sprite->follower ? 31 * picture_lock_hash(sprite->follower) : 0);
}

/** The largest scale at which the run's sprites are made from their own pixels. */
int run_largest_scale(const Run *run);

/** The threshold that a source is trimmed with, or TRIM_OFF. */
int trim_threshold(const Run *run, const Source *source);

static inline int plan_trim_threshold(const Plan *plan, const Source *source) {
    return trim_threshold(&(Run){.consumers = plan->caps}, source);
}

#endif
