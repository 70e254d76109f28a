// The different shapes among the pieces of a page. Equal pieces are weighed once.
#ifndef INLAY_PACK_NEST_MOULD_H
#define INLAY_PACK_NEST_MOULD_H

#include "pack/nest/nest.h"
#include "pack/nest/profile.h"
#include "pack/rect/job.h"

/** The page of a piece that has no place. */
enum { NO_PAGE = -1 };

/** A piece, with its padding. */
typedef struct Figure {
    PackRect *piece;
    const Poses *poses;
    int64_t area;  /**< Of its shape. */
    uint64_t hash; /**< Likewise. */
} Figure;

typedef struct FigureList {
    Figure *items;
    size_t count;
} FigureList;

typedef struct Mould {
    const Figure *figures;
    int count, handed_out;
    Profile profiles[2][2]; /**< By whether the page is transposed, and whether the piece is turned. */
} Mould;

typedef struct Moulds {
    Mould *items; /**< Largest first. */
    int count;
    int piece_count;
    int64_t area;
    int side; /**< Of a typical piece. */
    int lane_width;
    int cell; /**< Every lane and level is at a multiple of it. */
} Moulds;

Figure figure_of(PackRect *piece, const Poses *poses);

/** Sorts the figures. A typical one then spans `lanes` or a few more. False if the job has failed. */
bool moulds_create(LayoutJob *job, FigureList figures, int lanes, Arena *arena, Moulds *moulds);

#endif
