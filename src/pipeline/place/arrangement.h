// Arrangements, and the ways to make one. Each is an attempt at a layout; the placing stage keeps the best.
#ifndef INLAY_PIPELINE_PLACE_ARRANGEMENT_H
#define INLAY_PIPELINE_PLACE_ARRANGEMENT_H

#include "pack/nest/nest.h"
#include "pipeline/cut/cut.h"

/** What all the attempts start from. */
typedef struct Placer {
    SpriteGroup group;
    const View *view;      /**< The leader, */
    const Sprite *sprites; /**< and its sprites. */
    size_t count;
    const Pieces *pieces;
    LayoutRules rules;
    const size_t *twins; /**< By sprite, the first whose place it may share. */
    const size_t *order; /**< The sprites in the order that a format wants them laid out, or NULL. */
    /** By sprite, the first of those that must share its page, and of those that should. */
    const size_t *groups, *families;
    Arena *scratch; /**< It lasts as long as the stage. */
    const Work *work;
} Placer;

/** A sprite among dice. */
typedef struct DicedSprite {
    PieceList pieces;
    size_t *boxes; /**< For each piece, where it is stored. */
} DicedSprite;

typedef struct Arrangement {
    LayoutRules rules;
    PackRect *boxes;      /**< One for each place on a page, */
    const Piece **stored; /**< and the piece that is drawn there. */
    size_t count;
    size_t *box_of;           /**< By sprite; if it is diced, that of its first piece. */
    DicedSprite *diced;       /**< By sprite; NULL unless dice are used. */
    const Outline **outlines; /**< By box; NULL unless outlines are used. */
    const Poses *poses;       /**< Likewise, if they are nested. */
    RectLayout layout;
    LayoutOutcome outcome;
    bool is_kept;             /**< It was made around earlier places. */
    const int *earlier_pages; /**< By sprite, the page that it is to stay on, or -1; NULL if none is. */
} Arrangement;

static inline inlay_placement placement_of(const Arrangement *arrangement, size_t sprite) {
    return arrangement->boxes[arrangement->box_of[sprite]].at;
}

static inline bool placements_equal(inlay_placement a, inlay_placement b) {
    return a.page == b.page && a.x == b.x && a.y == b.y && a.rotated == b.rotated;
}

static inline bool arrangement_was_stopped(const Arrangement *arrangement) {
    return arrangement->outcome == LAYOUT_NO_MEMORY || arrangement->outcome == LAYOUT_CANCELLED;
}

/** For a picture of this size with this extrusion. */
static inline inlay_size box_size(const View *view, inlay_size picture, int extrude) {
    return layout_piece_size(&view->rules, (inlay_size){picture.w + 2 * extrude, picture.h + 2 * extrude},
                             view->caps.rotation != INLAY_UPRIGHT);
}

static inline inlay_size sprite_box_size(const View *view, const Sprite *sprite) {
    return box_size(view, image_size(sprite->trimmed.image), sprite_settings(sprite)->extrude);
}

static inline inlay_size padded_size(const LayoutRules *rules, inlay_size box) {
    return (inlay_size){box.w + rules->padding, box.h + rules->padding};
}

static inline bool sprite_may_rotate(const View *view, const Sprite *sprite) {
    return view->caps.rotation != INLAY_UPRIGHT && sprite_settings(sprite)->rotate && !sprite->slice &&
           !sprite->stays_upright;
}

/* Rectangles, and comparing arrangements */

/** In the grid layout, the cell that every box takes; otherwise 0 by 0. */
inlay_size grid_cell(const Placer *placer);

/** Sets the placer's groups and families. False if memory runs out. */
bool tie_sprites(Placer *placer);

/**
 * Starts an arrangement with a box for each whole sprite, or for several `twins`. Its outcome is
 * LAYOUT_NO_MEMORY until it is laid out. False if memory runs out.
 */
bool make_boxes(const Placer *placer, const size_t *twins, Arrangement *arrangement);

/** Lays out whole sprites as rectangles. */
Arrangement arrange_afresh(const Placer *placer);

/** A copy whose boxes, pinned or not, are all laid out anew: nested if it has poses. */
Arrangement lay_out_again(const Placer *placer, Arrangement copy);

/** The most pages that a lock of so many entries can put sprites on. */
size_t most_locked_pages(const LayoutRules *rules, size_t entry_count);

/** For claiming a lock's places. `reaches` has what it covers of each such page. NULL without memory. */
Occupancy *locked_occupancy(const LayoutRules *rules, const inlay_size *reaches, size_t count, Arena *arena);

bool animation_is_split(const Arrangement *arrangement, const inlay_animation *animation);
size_t count_split_animations(const Placer *placer, const Arrangement *arrangement);

/** How many sprites are not on their earlier pages; SIZE_MAX if the arrangement failed. */
size_t count_page_changes(const Placer *placer, const Arrangement *arrangement, const int *earlier_pages);

/** Whether a shape's pages are allowed, and better than those of plain rectangles. */
bool beats_plain(const Arrangement *shaped, const Arrangement *plain);

/* Outlines, in nesting.c */

/** Other layouts keep an order, so their outlines only save drawing. */
static inline bool placer_nests(const Placer *placer) {
    return placer->view->settings->shape == SHAPE_POLYGON && placer->rules.method == LAYOUT_DENSE;
}

/**
 * Gives each box the outline that suits all its sprites, and its poses if they are to be nested. Both stay
 * NULL if no box has an outline. False, with the reason as the outcome, if it is stopped.
 */
bool add_outlines(const Placer *placer, Arrangement *arrangement);

/** Gives a layout of rectangles its outlines, and nests them if that is better. */
void nest_outlines(const Placer *placer, Arrangement *arrangement);

/* Dice, in dice_pages.c */

/** If a sprite or a group fits on no page, the outcome says so but the arrangement has nothing to show. */
Arrangement arrange_dice(const Placer *placer, Effort effort);

/**
 * The same around the places that the lock has for dice. `stays` gets, by sprite, whether all its pieces kept
 * theirs. False if no piece can stay.
 */
bool arrange_dice_around_lock(const Placer *placer, Lock lock, bool *stays, Arrangement *arrangement);

/* Numbered tiles, in tileset.c */

/** If a format numbers tiles, gives each sprite its id, and says whether they can form a grid. */
inlay_status number_tiles(const Plan *plan, const Sprites *sprites, const Files *files, const Work *work,
                          TileNumbers *tiles);

/** Puts each sprite in the cell of its id. False if there is no such grid; `tiles` then says why. */
bool arrange_tiles(const Placer *placer, Lock lock, TileNumbers *tiles, Arrangement *arrangement);

/* The lock, in keep_layout.c */

/** With the view's shape. False if no sprite can stay where it was. With --repack it says nothing. */
bool arrange_around_lock(const Placer *placer, Lock lock, Arrangement *arrangement);

/** The same with rectangles, for places that the user did not ask to keep, so it says nothing. */
bool arrange_around_places(const Placer *placer, Lock places, Arrangement *arrangement);

/** Where a sprite lies, less any dice. */
LockEntry lock_entry_for(const Placer *placer, const Arrangement *arrangement, size_t sprite);

/** The text of the lock. Its data is NULL if memory runs out. */
Bytes write_lock(const Placer *placer, const Arrangement *arrangement);

/* Earlier pages, in keep_pages.c */

/** Both lists are by sprite, and NULL if no page needs keeping. */
typedef struct EarlierPages {
    int *pages; /**< -1 for a sprite that no file lists. */
    LockEntry *places;
    const Format *format; /**< Whose files they come from. */
} EarlierPages;

/** `page_count` is that of the new layout. */
inlay_status find_earlier_pages(const Placer *placer, const Files *files, size_t page_count,
                                EarlierPages *earlier);

/**
 * If a fresh arrangement moves sprites to other pages, replaces it with one that moves fewer. It reads no
 * files, but tells `files` when the result depends on earlier outputs.
 */
void keep_pages(const Placer *placer, const Files *files, EarlierPages earlier, Arrangement *arrangement);

void warn_of_page_changes(const Placer *placer, EarlierPages earlier, const Arrangement *arrangement);

#endif
