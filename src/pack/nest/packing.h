// Pieces at their places in a room, and the pass that puts them there. Equal pieces form one class, which is
// rated once.
#ifndef INLAY_PACK_NEST_PACKING_H
#define INLAY_PACK_NEST_PACKING_H

#include "pack/nest/height_map.h"
#include "pack/nest/nest.h"
#include "pack/rect/job.h"

/** The page of a piece that has no place. */
enum { NO_PAGE = -1 };

/** A piece, with its padding. */
typedef struct ShapedPiece {
    PackRect *piece;
    const Poses *poses;
    int64_t area;  /**< Of its shape. */
    uint64_t hash; /**< Likewise. */
} ShapedPiece;

typedef struct ShapedList {
    ShapedPiece *items;
    size_t count;
} ShapedList;

typedef struct ShapeClass {
    const ShapedPiece *pieces;
    int count, assigned;
    Profile profiles[2][2]; /**< By whether the page is transposed, and whether the piece is turned. */
} ShapeClass;

typedef struct ShapeClasses {
    ShapeClass *items; /**< Largest first. */
    int count;
    int piece_count;
    int64_t area;
    int side; /**< Of a typical piece. */
    int strip_width;
    int cell; /**< Every strip and level is at a multiple of it. */
} ShapeClasses;

ShapedPiece shaped_piece(PackRect *piece, const Poses *poses);

/** Sorts the pieces. A typical one then spans `strips` or a few more. False if the job has failed. */
bool shape_classes_create(LayoutJob *job, ShapedList pieces, int strips, Arena *arena, ShapeClasses *classes);

/** A piece at its place. */
typedef struct PlacedShape {
    int shape;
    bool is_turned;
    int strip, level;
} PlacedShape;

typedef struct Packing {
    const ShapeClasses *classes;
    PlacedShape *items; /**< With space for every piece. */
    bool is_transposed; /**< Pieces sink to the left, and not to the top. */
    inlay_size room;    /**< Across, and then the way that they sink. */
    int count;
    inlay_size extent; /**< Measured as the room is. */
    int64_t area;      /**< Of the placed pieces. */
} Packing;

/** An empty one, unless the job fails. */
Packing packing_create(LayoutJob *job, Arena *arena, const ShapeClasses *classes);

static inline const Profile *packing_profile(const Packing *packing, PlacedShape placed) {
    return &packing->classes->items[placed.shape].profiles[packing->is_transposed][placed.is_turned];
}

static inline bool packing_is_complete(const Packing *packing) {
    return packing->count == packing->classes->piece_count;
}

/** As it lies on the page. */
static inline inlay_size packing_page_extent(const Packing *packing) {
    return size_turned(packing->extent, packing->is_transposed);
}

/** Empties it, and gives it a room. */
void packing_reset(Packing *packing, bool is_transposed, inlay_size room);

void packing_add(Packing *packing, PlacedShape placed);
void packing_copy(Packing *to, const Packing *from);

/** Takes out the pieces that end past `level` and whose middles are among `strips`. */
void packing_cut(Packing *packing, Span strips, int level);

/** Puts the pieces on page 0, equal ones in name order. Those that were not placed get NO_PAGE. */
void packing_assign(const Packing *packing);

/** How much a pass tries. */
typedef struct PassLimits {
    int window;      /**< How many shapes compete for each turn. */
    int refinements; /**< How many of their places are rated exactly. */
} PassLimits;

typedef struct Pass {
    const LayoutJob *job;
    PassLimits limits;
    uint64_t seed;
    int cut;          /**< A piece that would end below this level need not be tried there. */
    ShapedList fixed; /**< Other pieces, which lie in the room at their own places. */
} Pass;

/** One attempt at adding all the pieces that are not in it yet. Returns the work done, or -1 if memory runs
 * out. */
int64_t pass_run(Pass pass, Packing *packing);

#endif
