// An animation as a plain list of steps, for consumers that can only play forward.
#ifndef INLAY_EXPORT_STEPS_H
#define INLAY_EXPORT_STEPS_H

#include "export/format.h"
#include "model/atlas.h"

typedef struct AnimationStep {
    size_t frame; /**< Among the atlas's frames. */
    double milliseconds;
} AnimationStep;

/**
 * The steps of one round. A ping-pong that loops shows its ends once in each; one that does not loop ends
 * where it began.
 */
static inline size_t animation_step_count(const inlay_animation *animation) {
    size_t count = animation->frame_count;
    return animation_turns(animation) ? 2 * count - 1 - animation->loop : count;
}

static inline AnimationStep animation_step(const inlay_animation *animation, size_t step) {
    size_t at = animation_position(animation, step);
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

/** Whether it says no more than its frames' names do: level1 and level2 are often no animation at all. */
bool animation_is_plain(const Atlas *atlas, const inlay_animation *animation);

/**
 * Gives the export an atlas in which each animation whose repeats the format cannot count is one that plays
 * forward once, through all its steps.
 */
inlay_status export_unroll_repeats(Export *export);

#endif
