// The placing stage: a page and a position for each piece, which hold for all the views that share a layout.
#ifndef INLAY_PIPELINE_PLACE_PLACE_H
#define INLAY_PIPELINE_PLACE_PLACE_H

#include "pipeline/place/arrangement.h"

/** Pixels that are stored on a page, for one piece or for several equal ones. */
typedef struct Placement {
    const Piece *piece;
    const Outline *outline; /**< The one that suits all those pieces, or NULL. */
    inlay_placement at;     /**< Of the corner of its margin. */
} Placement;

/** Lengths are in the leader's pixels. */
typedef struct Layout {
    inlay_size *pages;
    size_t page_count;
    Placement *placements;
    size_t count;
    size_t *placement_of;     /**< By sprite; if it is diced, that of its first piece. */
    const DicedSprite *diced; /**< By sprite, with indices of placements; NULL unless dice are used. */
    size_t merged_count;      /**< Sprites that use the pixels of an earlier one. */
    const size_t *originals;  /**< By sprite, the first with its picture; itself if it may not merge. */
    const size_t *format_order;
    TileNumbers tiles;
    Bytes lock; /**< The new one, if the layout is kept. */
} Layout;

/** Reports the loaded sprites that will fit no page at that scale, and leaves them out. */
inlay_status drop_large_sprites(const Plan *plan, int largest_scale, Sprites *sprites, const Work *work);

/** It is empty if there is none, or the view keeps no layout. With --repack, a fault in it is no error. */
inlay_status load_lock(const View *view, const Files *files, const Work *work, Lock *lock);

/** It reads `files` for what earlier runs left: tile ids, and the pages that sprites are to stay on. */
inlay_status place(const Plan *plan, SpriteGroup group, const Pieces *pieces, Lock lock, const Files *files,
                   const Work *work, Layout *layout);

#endif
