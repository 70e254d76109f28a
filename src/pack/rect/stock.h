// Pieces sorted into kinds. Those of one kind are interchangeable, so a search need only count them.
#ifndef INLAY_PACK_RECT_STOCK_H
#define INLAY_PACK_RECT_STOCK_H

#include "pack/rect/job.h"

typedef struct Kind {
    inlay_size size;
    bool may_rotate;
    int count;
    PackRect **pieces; /**< Those not yet given a place, in name order. */
} Kind;

/** One way to set a kind down. */
typedef struct Shape {
    inlay_size size;
    int kind;
    bool rotated;
} Shape;

typedef struct Stock {
    Kind *kinds;
    int kind_count, shape_count, piece_count;
    /** All shapes, widest first; then all of them transposed, again widest first. */
    Shape *shapes[2];
} Stock;

/** A place for some piece of a kind. */
typedef struct Spot {
    int kind;
    uint16_t x, y;
    bool rotated;
} Spot;

/** What one try at a page gave. */
typedef struct Packing {
    Spot *spots;
    int count;
    int64_t area; /**< Of the pieces placed. */
    inlay_size extent;
} Packing;

static inline void packing_clear(Packing *packing) {
    *packing = (Packing){.spots = packing->spots};
}

/** Adds a shape at x, y. If `transposed`, the shape and the place are both given transposed. */
static inline void packing_add(Packing *packing, const Shape *shape, int x, int y, bool transposed) {
    Spot spot = {shape->kind, (uint16_t)(transposed ? y : x), (uint16_t)(transposed ? x : y), shape->rotated};
    packing->spots[packing->count++] = spot;
    packing->area += size_area(shape->size);
    packing->extent = size_covering(packing->extent, spot.x, spot.y, size_turned(shape->size, transposed));
}

static inline inlay_rect spot_rect(const Stock *stock, Spot spot, bool transposed) {
    inlay_size size = size_turned(stock->kinds[spot.kind].size, spot.rotated != transposed);
    return (inlay_rect){transposed ? spot.y : spot.x, transposed ? spot.x : spot.y, size.w, size.h};
}

void packing_copy(Packing *to, const Packing *from);

/** Copies the pieces that lie in `room` with their middles no further on than `cut`. `to` may be `from`. */
void packing_cut(Packing *to, Packing from, const Stock *stock, inlay_size room, bool transposed, int cut);

bool stock_create(Stock *stock, LayoutJob *job, Arena *arena, RectList list);

/**
 * Gives the spots to the next pieces of their kinds, in reading order, so that similar frames end up side
 * by side. If `placed` is not NULL, the pieces are added to it.
 */
void stock_hand_out(Stock *stock, Packing *packing, RectList *placed);

#endif
