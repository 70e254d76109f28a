// One attempt at laying out the pieces. The placing stage may make several, and keeps the best.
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

#endif
