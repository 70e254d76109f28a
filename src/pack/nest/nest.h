// Laying out pieces by their true shapes, so that their boxes may overlap.
#ifndef INLAY_PACK_NEST_NEST_H
#define INLAY_PACK_NEST_NEST_H

#include "geometry/scan.h"
#include "pack/rect/layout.h"

/** Where each row and column of a padded piece starts and ends, in whole cells. NULL if it fills its box. */
typedef struct Silhouette {
    const Span *rows, *columns;
} Silhouette;

/** Of one piece. */
typedef struct Poses {
    Silhouette upright, turned;
} Poses;

/** As layout_pieces, for pieces that each fit on a page, but with no regard to max_pages. */
LayoutOutcome nest_pieces(const LayoutRules *rules, PackRect *pieces, const Poses *poses, size_t count,
                          Pool *pool, Arena *arena, RectLayout *layout);

/**
 * As layout_around, by true shapes. Pinned pieces must lie within the largest page; their silhouettes may
 * overlap each other.
 */
LayoutOutcome nest_around(const LayoutRules *rules, PackRect *pieces, const Poses *poses, size_t count,
                          Pool *pool, Arena *arena, RectLayout *layout);

#endif
