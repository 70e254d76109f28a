// One of the independent searches of deep_search. It holds a room that would beat the best page, and the
// fullest packing of that room so far.
#ifndef INLAY_PACK_RECT_LANE_H
#define INLAY_PACK_RECT_LANE_H

#include "base/random.h"
#include "pack/rect/beam.h"
#include "pack/rect/page_size.h"

typedef struct Lane {
    const PageNeeds *needs;
    BeamTask task;
    Packing current, trial;
    Packing found;   /**< Complete, if it has any pieces. */
    int64_t cost;    /**< To beat. */
    int64_t promise; /**< The cost that it seems able to reach; INT64_MAX if it has no room. */
    int64_t work_left;
    float *premiums[2]; /**< For each direction. */
    int *left;          /**< Of each kind. */
    Random random;
    Scratch *scratch;
    bool may_transpose, stays_at_far_end;
    bool out_of_memory;
} Lane;

/** False if memory runs out. */
bool lane_create(Lane *lane, LayoutJob *job, Arena *arena, const PageNeeds *needs, const Stock *stock);

/** Goes on from a complete packing. */
void lane_adopt(Lane *lane, const Packing *packing, bool transposed);

/** Spends part of the work left on choosing a new room and filling it. */
void lane_restart(Lane *lane);

/** Spends the rest on packing the room's far end again, and shortens the room whenever all pieces fit. */
void lane_improve(Lane *lane);

#endif
