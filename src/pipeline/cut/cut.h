// The cutting stage: from sprites to the pieces that can be stored, which are the same in all their views.
#ifndef INLAY_PIPELINE_CUT_CUT_H
#define INLAY_PIPELINE_CUT_CUT_H

#include "geometry/rect.h"
#include "image/compose.h"
#include "pipeline/cut/combine.h"
#include "pipeline/cut/outline.h"
#include "project/lock.h"

/** The pixels of a die in one view: its rectangle, in a ring of its neighbours, filling whole cells. */
typedef struct DieImage {
    Image image;
    uint64_t hash;
} DieImage;

/** Part of a sprite, or all of it, that is stored in one place. Lengths are in the leader's pixels. */
typedef struct Piece {
    size_t sprite;          /**< The first that has it. */
    inlay_rect rect;        /**< Of the trimmed image. */
    int margin;             /**< On each side: the extrusion, and among dice a share of the padding too. */
    const Outline *outline; /**< NULL if all of the rectangle is drawn. */
    const DieImage *images; /**< By view; NULL if the piece is the whole sprite. */
} Piece;

typedef struct PieceList {
    const Piece *items;
    size_t count;
} PieceList;

/** How the lock has a sprite diced. */
typedef struct LockedDice {
    const LockEntry *entry; /**< NULL if it does not. */
    PieceList pieces;       /**< In the entry's order. None if they do not cover the sprite any more. */
} LockedDice;

/** With --shape dice. A sprite that is best left whole has one piece, and equal sprites have one list. */
typedef struct Dice {
    Piece *items;              /**< All the lists point into these. */
    size_t *twins;             /**< For each, the first that is equal in every view. */
    size_t count, fresh_count; /**< Those that only the lock has come last. */
    PieceList *fresh;          /**< By sprite: the best cut for the set as it is now. */
    LockedDice *locked;        /**< By sprite; NULL if the lock has no dice. */
    bool is_any_fresh; /**< The fresh cut dices a sprite. If neither it nor the lock does, nothing is set. */
} Dice;

typedef struct Pieces {
    Piece *whole;  /**< By sprite. Dice are used in their place only if that saves area. */
    size_t *twins; /**< By sprite, the first that is equal in every view; with --no-dedupe, itself. */
    Dice dice;
} Pieces;

/** The best way to dice a sprite depends on the others, so the lock says how each was cut before. */
inlay_status cut(SpriteGroup group, Lock lock, const Work *work, Pieces *pieces);

/** What a piece stores in a view, upright in a box at 0, 0. Its outline is not applied. */
Tile piece_tile(const Piece *piece, SpriteGroup group, size_t view);

/** The box of a piece among dice, which needs no padding beyond its margin. */
static inline inlay_size die_box(const Piece *piece, SpriteGroup group, size_t view) {
    inlay_size box = size_in_whole_cells(
        (inlay_size){piece->rect.w + 2 * piece->margin, piece->rect.h + 2 * piece->margin},
        group.views[0].view->rules.cell);
    return (inlay_size){length_in_view(group, view, box.w), length_in_view(group, view, box.h)};
}

/** Adds each name with its index. False if memory runs out. */
bool map_sprite_names(const Sprites *sprites, TextMap *by_name);

/** For each entry of the lock its sprite, or TEXT_MAP_MISSING. NULL if memory runs out. */
size_t *match_lock_entries(SpriteGroup group, Lock lock, Arena *arena);

/** Whether the entry is of this very picture. */
static inline bool is_untouched(SpriteGroup group, size_t sprite, const LockEntry *entry) {
    return sizes_equal(image_size(group.views[0].items[sprite].trimmed.image), entry->size) &&
           group_lock_hash(group, sprite) == entry->hash;
}

/** Whether two sprites with equal pictures are also extruded alike along an outline. */
bool reach_same_edges(const Sprite *a, const Sprite *b);

#endif
