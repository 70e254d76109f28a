// Cutting a set of pictures into the rectangles that store it in the least area.
#ifndef INLAY_PACK_DICE_DICE_H
#define INLAY_PACK_DICE_DICE_H

#include "base/effort.h"
#include "base/pool.h"
#include "pack/dice/merge.h"

typedef struct DiceJob {
    const Subject *subjects;
    size_t count;
    bool shares; /**< Equal pieces will be stored once. */
    Effort effort;
    Pool *pool;
} DiceJob;

/** Sets the pieces of each subject, in `arena`. One that is best left whole gets none. */
inlay_status dice_subjects(const DiceJob *job, Arena *arena, PatchList *pieces);

#endif
