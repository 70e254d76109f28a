// An animation as a plain list of steps, for consumers that can only play forward.
#ifndef INLAY_EXPORT_STEPS_H
#define INLAY_EXPORT_STEPS_H

#include "model/atlas.h"

typedef struct AnimationStep {
    size_t frame; /**< Among the atlas's frames. */
    double milliseconds;
} AnimationStep;

/** A ping-pong that loops shows its ends once in each round; one that does not loop ends where it began. */
static inline size_t animation_step_count(const inlay_animation *animation) {
    bool returns = animation->direction == INLAY_PINGPONG || animation->direction == INLAY_PINGPONG_REVERSE;
    size_t count = animation->frame_count;
    return returns && count > 1 ? 2 * count - 1 - animation->loop : count;
}

static inline AnimationStep animation_step(const inlay_animation *animation, size_t step) {
    size_t last = animation->frame_count - 1;
    size_t at = step <= last ? step : 2 * last - step;
    if (animation->direction == INLAY_REVERSE || animation->direction == INLAY_PINGPONG_REVERSE) {
        at = last - at;
    }
    return (AnimationStep){animation->frames[at],
                           animation->durations ? animation->durations[at] : USUAL_STEP_MS};
}

/** How long one round takes. */
static inline double animation_milliseconds(const inlay_animation *animation) {
    double total = 0;
    for (size_t step = 0; step < animation_step_count(animation); step++) {
        total += animation_step(animation, step).milliseconds;
    }
    return total;
}

#endif
