// Cutting a set of pictures into the rectangles that store it in the least area.
#ifndef INLAY_PACK_DICE_DICE_H
#define INLAY_PACK_DICE_DICE_H

#include "base/common.h"
#include "base/pool.h"
#include "pack/dice/source.h"

typedef struct DiceJob {
    const ShapeSource *sources;
    size_t count;
    bool shares; /**< Equal pieces will be stored once. */
    Effort effort;
    Pool *pool;
} DiceJob;

/** Sets the pieces of each source, in `arena`. One that is best left whole gets none. */
inlay_status dice_sources(const DiceJob *job, Arena *arena, PatchList *pieces);

#endif
