// From sprites to the rectangles that are laid out.
#ifndef INLAY_PIPELINE_CUT_PIECES_H
#define INLAY_PIPELINE_CUT_PIECES_H

#include "pack/rect/layout.h"
#include "pipeline/run/run.h"

typedef struct Pieces {
    PackRect *items;
    size_t count;
    size_t *sprite_of; /**< For each piece, the first sprite that uses it. */
    size_t *piece_of;  /**< For each sprite. */
} Pieces;

/** How the sprites are tied together, before merging. */
typedef struct Ties {
    size_t *groups, *families; /**< Sets of sprites. */
} Ties;

/** False if memory runs out. */
bool tie_sprites(Run *run, Ties *ties);

/** For a picture of this size with this extrusion. */
static inline inlay_size piece_size(const Run *run, const LayoutRules *rules, inlay_size picture,
                                    int extrude) {
    return layout_piece_size(rules, (inlay_size){picture.w + 2 * extrude, picture.h + 2 * extrude},
                             run->consumers.rotation != INLAY_UPRIGHT);
}

static inline inlay_size sprite_piece_size(const Run *run, const LayoutRules *rules, const Sprite *sprite) {
    return piece_size(run, rules, image_size(sprite->trimmed.image), sprite_settings(sprite)->extrude);
}

static inline bool sprite_may_rotate(const Run *run, const Sprite *sprite) {
    return run->consumers.rotation != INLAY_UPRIGHT && sprite_settings(sprite)->rotate && !sprite->slice &&
           !sprite->stays_upright;
}

/** In the grid layout, the cell that every piece takes; otherwise 0 by 0. */
inlay_size grid_cell(const Run *run, const LayoutRules *rules);

typedef enum MergeScope {
    MERGE_ALL,
    /** A picture is stored again for each group or animation, so that it does not tie them to one page. */
    MERGE_WITHIN_FAMILIES,
    MERGE_WITHIN_GROUPS,
} MergeScope;

/** False if memory runs out. */
bool pieces_cut(Run *run, const LayoutRules *rules, MergeScope scope, Pieces *pieces);

#endif
