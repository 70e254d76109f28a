// --shape dice: from sprites to the distinct pieces that are stored, and from those to pages and meshes.
#ifndef INLAY_PIPELINE_CUT_DICE_SPRITES_H
#define INLAY_PIPELINE_CUT_DICE_SPRITES_H

#include "pack/dice/source.h"
#include "pipeline/cut/shape.h"

/** Pixels that are stored once on each page that needs them: a piece with its ring, or a whole sprite. */
typedef struct Die {
    Tile tile;  /**< With no place yet. */
    int margin; /**< Clear pixels around the tile's bounds. A piece has none, as its ring is its padding. */
    bool may_rotate;
} Die;

typedef struct DicedSprite {
    PatchList patches; /**< None if it stays a rectangle. */
    size_t *dice;      /**< One for each patch, or one for the whole. */
    int ring;
    size_t twin; /**< The first sprite that has the same dice. */
} DicedSprite;

typedef struct DicedSet {
    DicedSprite *sprites;
    Die *dice;
    size_t die_count;
} DicedSet;

static inline size_t die_count_of(const DicedSprite *sprite) {
    return max_size(sprite->patches.count, 1);
}

inlay_status seat_diced(Run *run, const Arrangement *plain, Seating *seating);

/** Shares the sprites out over pages, each with all its dice on one. */
inlay_status seat_dice_on_pages(Run *run, const LayoutRules *rules, const DicedSet *set, Seating *seating);

/** The seat of a sprite, but for its page, from the tiles of its dice, by die. False if memory runs out. */
bool seat_diced_sprite(Run *run, const DicedSet *set, size_t sprite, const Tile *tiles, Seat *seat);

#endif
