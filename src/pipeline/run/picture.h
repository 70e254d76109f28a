// A sprite's trimmed pixels.
#ifndef INLAY_PIPELINE_RUN_PICTURE_H
#define INLAY_PIPELINE_RUN_PICTURE_H

#include "pipeline/run/run.h"

/** Both go by what is stored, so an indexed image equals only one with the same palette and indices. */
uint64_t picture_hash(Image image);
bool images_equal(Image a, Image b);

/** Whether no stage of the run reads its sprites' pixels but to draw them, so that they may be indexed. */
bool run_only_draws(const Run *run);

/** Gives an indexed sprite its pixels, and their hash. False if memory runs out. */
bool picture_expand(Sprite *sprite, Arena *arena);

/** What a lock knows a sprite's pixels by, with those of the sprites that follow its place. */
static inline uint32_t picture_lock_hash(const Sprite *sprite) {
    return (uint32_t)sprite->hash + (sprite->follower ? 31 * picture_lock_hash(sprite->follower) : 0);
}

/** The part of the source that is kept. */
static inline inlay_rect picture_box(const Sprite *sprite) {
    return trimmed_box(&sprite->trimmed);
}

/** Keeps `box` of the source instead; what was trimmed away comes back clear. False if memory runs out. */
bool picture_reframe(Sprite *sprite, inlay_rect box, Arena *arena);

/** The largest scale at which the run's sprites are made from their own pixels. */
int run_largest_scale(const Run *run);

/** The threshold that a source is trimmed with, or TRIM_OFF. */
int trim_threshold(const Run *run, const Source *source);

#endif
