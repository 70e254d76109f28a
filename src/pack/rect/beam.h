// A beam search over skylines: it adds one piece at a time to several of them, and keeps the most promising.
#ifndef INLAY_PACK_RECT_BEAM_H
#define INLAY_PACK_RECT_BEAM_H

#include "base/host.h"
#include "base/memory.h"
#include "pack/rect/stock.h"

/** Changes to the usual weights: 1 doubles one, 2 triples it, and -1 halves it. */
typedef struct Leanings {
    float scale; /**< Of them all, against real waste. */
    float size;  /**< Of the preference for tall and large shapes. */
} Leanings;

typedef struct BeamTask {
    const Stock *stock;
    inlay_size room;
    bool transposed;    /**< It works from the left instead of from the top. */
    RectList floor;     /**< Pieces of no stock that are in the room already. Not if transposed. */
    int64_t spare_area; /**< Of pieces that may be left out. A skyline that would leave more is dropped. */
    int breadth;        /**< The number of skylines kept. */
    uint64_t seed;      /**< Varies the weights. */
    CpuLevel cpu;
    bool keeps_variants; /**< Keeps more than one skyline of the same pieces. */
    Leanings leanings;
    const float *premiums; /**< For each kind, in steps: a further reason to place it early. Or NULL. */
} BeamTask;

/** The breadth at which placing `pieces` of the stock takes about `work`; 0 if even 1 takes more. */
int beam_breadth_for(const Stock *stock, int pieces, int64_t work);

/** The same for a task that has its room, with no limit but that of memory. */
int beam_wide_breadth_for(const BeamTask *task, int pieces, int64_t work);

/**
 * Adds to `packing` as many as it can of the pieces that are not in it; none if they are of too many kinds.
 * Returns the work done, or -1 if memory runs out.
 */
int64_t beam_fill(const BeamTask *task, Scratch *scratch, Packing *packing);

#endif
