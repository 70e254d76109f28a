// Two ways to fill one room of a given size: a greedy pass and a beam search. Both work on pieces sorted into
// kinds; those of one kind are interchangeable, so they need only be counted.
#ifndef INLAY_PACK_RECT_FILL_H
#define INLAY_PACK_RECT_FILL_H

#include "base/host.h"
#include "base/memory.h"
#include "pack/rect/job.h"

typedef struct Kind {
    inlay_size size;
    bool may_rotate;
    int count;
    PackRect **pieces; /**< Those not yet given a place, in name order. */
} Kind;

/** A kind in one orientation. */
typedef struct Shape {
    inlay_size size;
    int kind;
    bool rotated;
} Shape;

typedef struct PieceSet {
    Kind *kinds;
    int kind_count, shape_count, piece_count;
    /** All shapes, widest first; then all of them transposed, again widest first. */
    Shape *shapes[2];
} PieceSet;

/** A place for some piece of a kind. */
typedef struct Spot {
    int kind;
    uint16_t x, y;
    bool rotated;
} Spot;

/** What one try at a page gave. */
typedef struct RectPacking {
    Spot *spots;
    int count;
    int64_t area; /**< Of the pieces placed. */
    inlay_size extent;
} RectPacking;

static inline void rect_packing_clear(RectPacking *packing) {
    *packing = (RectPacking){.spots = packing->spots};
}

/** Adds a shape at x, y. If `transposed`, the shape and the place are both given transposed. */
static inline void rect_packing_add(RectPacking *packing, const Shape *shape, int x, int y, bool transposed) {
    Spot spot = {shape->kind, (uint16_t)(transposed ? y : x), (uint16_t)(transposed ? x : y), shape->rotated};
    packing->spots[packing->count++] = spot;
    packing->area += size_area(shape->size);
    packing->extent = size_covering(packing->extent, spot.x, spot.y, size_turned(shape->size, transposed));
}

static inline inlay_rect spot_rect(const PieceSet *set, Spot spot, bool transposed) {
    inlay_size size = size_turned(set->kinds[spot.kind].size, spot.rotated != transposed);
    return (inlay_rect){transposed ? spot.y : spot.x, transposed ? spot.x : spot.y, size.w, size.h};
}

void rect_packing_copy(RectPacking *to, const RectPacking *from);

/** Copies the pieces that lie in `room` with their middles no further on than `cut`. `to` may be `from`. */
void rect_packing_cut(RectPacking *to, RectPacking from, const PieceSet *set, inlay_size room,
                      bool transposed, int cut);

bool piece_set_create(PieceSet *set, LayoutJob *job, Arena *arena, RectList list);

/**
 * Gives the spots to the next pieces of their kinds, in reading order, so that similar frames end up side
 * by side. If `placed` is not NULL, the pieces are added to it.
 */
void piece_set_assign(PieceSet *set, RectPacking *packing, RectList *placed);

/* One pass of a best-fit skyline (after Burke, Kendall and Whitwell, 2004), in O(log n) for each piece */

typedef struct Greedy Greedy;

/** For rooms up to the job's. It starts with all that the set holds. NULL if memory runs out. */
Greedy *greedy_create(LayoutJob *job, Arena *arena, const PieceSet *set);

/** Starts again with all that the set holds. */
void greedy_reset(Greedy *greedy);

/**
 * Fills a room with as many as it can of the pieces that it has left, clear of those in `floor`. If
 * `transposed`, it works from the left instead of from the top, and takes no floor.
 */
void greedy_fill(Greedy *greedy, inlay_size room, bool transposed, RectList floor, RectPacking *packing);

/* A beam search, which adds one piece at a time to several skylines and keeps the best */

/** Changes to the usual weights: 1 doubles one, 2 triples it, and -1 halves it. */
typedef struct WeightBias {
    float scale; /**< Of them all, against real waste. */
    float size;  /**< Of the preference for tall and large shapes. */
} WeightBias;

typedef struct BeamTask {
    const PieceSet *set;
    inlay_size room;
    bool transposed;    /**< It works from the left instead of from the top. */
    RectList floor;     /**< Other pieces that are in the room already. Not if transposed. */
    int64_t spare_area; /**< Of pieces that may be left out. A skyline that would leave more is dropped. */
    int breadth;        /**< The number of skylines kept. */
    uint64_t seed;      /**< Varies the weights. */
    CpuLevel cpu;
    bool keeps_variants; /**< Keeps more than one skyline of the same pieces. */
    WeightBias bias;
    const float *priorities; /**< For each kind, in steps: a bonus for placing it early. Or NULL. */
} BeamTask;

/** The breadth at which placing `pieces` of the set takes about `work`; 0 if even 1 takes more. */
int beam_breadth_for(const PieceSet *set, int pieces, int64_t work);

/** The same for a task that has its room, with no limit but that of memory. */
int beam_wide_breadth_for(const BeamTask *task, int pieces, int64_t work);

/**
 * Adds to `packing` as many as it can of the pieces that are not in it; none if they are of too many kinds.
 * Returns the work done, or -1 if memory runs out.
 */
int64_t beam_fill(const BeamTask *task, Scratch *scratch, RectPacking *packing);

#endif
