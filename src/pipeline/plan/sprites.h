// Sprites: names, trimmed pixels and logic data.
#ifndef INLAY_PIPELINE_PLAN_SPRITES_H
#define INLAY_PIPELINE_PLAN_SPRITES_H

#include "model/source.h"
#include "pipeline/plan/plan.h"

typedef struct Sprite {
    Name name;
    const Source *source;
    FileId file;
    TrimmedImage trimmed;
    uint64_t hash; /**< Of the trimmed image. */
    const inlay_insets *slice, *content;
    const inlay_logic *logic;
    /** If it were rotated, its mip levels would differ from those of its animation's other frames. */
    bool stays_upright;
} Sprite;

/** In natural order. Every view has the same names and animations, so an index means the same in each. */
typedef struct Sprites {
    Sprite *items;
    size_t count;
    inlay_animation *animations;
    size_t animation_count;
    const View *view; /**< NULL for sprites as they were loaded. */
} Sprites;

/** The sprites of the views that share a layout: the leader's, then the others' in the plan's order. */
typedef struct SpriteGroup {
    const Sprites *views;
    size_t count;
} SpriteGroup;

static inline const SpriteSettings *sprite_settings(const Sprite *sprite) {
    return &sprite->source->options->settings;
}

static inline Place sprite_place(const Sprite *sprite) {
    return (Place){sprite->source->path, sprite->name.text};
}

/** The part of the source that is kept. */
static inline inlay_rect picture_box(const Sprite *sprite) {
    return trimmed_box(&sprite->trimmed);
}

/** What a lock knows a sprite's pixels by, in all the views. Locks store it, so it must not change. */
static inline uint32_t group_lock_hash(SpriteGroup group, size_t sprite) {
    uint32_t others = 0;
    for (size_t i = 1; i < group.count; i++) {
        others = (uint32_t)group.views[i].items[sprite].hash + 31 * others;
    }
    return (uint32_t)group.views[0].items[sprite].hash + 31 * others;
}

/** Both go by what is stored, so an indexed image equals only one with the same palette and indices. */
uint64_t picture_hash(Image image);
bool images_equal(Image a, Image b);

/** Gives an indexed sprite its pixels, and their hash. False if memory runs out. */
bool picture_expand(Sprite *sprite, Arena *arena);

/** Keeps `box` of the source instead; what was trimmed away comes back clear. False if memory runs out. */
bool picture_reframe(Sprite *sprite, inlay_rect box, Arena *arena);

/** The same for as much of `box` as lies in the source, unless that is nothing or what it has already. */
bool picture_take_box(Sprite *sprite, inlay_rect box, Arena *arena);

/** Hashes a picture that was just made, after making it whole if it may not be trimmed. False without memory.
 */
bool picture_finish(Sprite *sprite, const FormatCaps *caps, Arena *arena);

/** The threshold that a source is trimmed with, or TRIM_OFF. */
int trim_threshold(const FormatCaps *caps, const Source *source);

typedef bool (*SpriteTest)(const Sprite *sprite);

/** The first that passes, or NULL. */
const Sprite *find_sprite(const Sprites *sprites, SpriteTest passes);

/** Joins, in `sets` of sprites, the frames of each animation that pass the test; all if it is NULL. */
void join_animation_frames(const Sprites *sprites, SpriteTest passes, size_t *sets);

#endif
