// What the frames of an animation share.
#ifndef INLAY_PIPELINE_LOAD_SHARING_H
#define INLAY_PIPELINE_LOAD_SHARING_H

#include "base/containers.h"
#include "pipeline/run/run.h"

typedef bool (*SpriteTest)(const Sprite *sprite);

/** Joins, in `sets` of sprites, the frames of each animation that pass the test; all if it is NULL. */
void join_animations(const Run *run, size_t *sets, SpriteTest passes);

bool any_sprite(const Run *run, SpriteTest passes);

/** Grows the pictures of animations that share a trim box. */
inlay_status share_trim_boxes(Run *run);

#endif
