// Storing which frames an animation shows, and for how long.
#ifndef INLAY_EDITOR_CORE_ANIMATION_FRAMES_H
#define INLAY_EDITOR_CORE_ANIMATION_FRAMES_H

#include "editor/core/editing.h"

/**
 * Stores a duration for each frame that has one above 0 in `durations`; the others keep theirs. With no
 * `durations`, it stores those that the frames have.
 */
inlay_status store_durations(Editing *editing, const inlay_animation *animation, const double *durations);

/**
 * Lists the frames in the project. Each item of `order` is a position in the animation, whose duration goes
 * along, or a sprite's name. With no `order` they stay as they are. Listed frames that are not in
 * the atlas keep their places, unless it `forgets` them.
 */
inlay_status store_frames(Editing *editing, const inlay_animation *animation, const Json *order,
                          bool forgets);

/** Stores the rate or the durations, the loop or the repeat count, or the direction that it has. */
inlay_status store_current(Editing *editing, const inlay_animation *animation, const char *key);

/** Whether an item of a request names a sprite of the atlas. If not, it logs an error. */
bool check_sprite_name(const Editing *editing, const Json *name);

#endif
