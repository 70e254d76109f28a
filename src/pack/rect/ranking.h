// Rates every shape for a gap at once. This is the inner loop of the beam search.
#ifndef INLAY_PACK_RECT_RANKING_H
#define INLAY_PACK_RECT_RANKING_H

#include "base/host.h"
#include "pack/rect/skyline.h"

enum { RANKING_MOST_SHAPES = 4096, RANKING_LANES = 8, RANK_NONE = INT32_MAX };

/** Shapes, widest first. Each array is padded with zeros to a whole number of lanes. */
typedef struct Ranking {
    CpuLevel cpu;
    Weights weights;
    int padded_count;
    float *widths, *heights;
    float *prices;  /**< The trouble that is spared later by placing a shape now. */
    int32_t *ranks; /**< A cost in the high bits, and the shape's number in the low ones. */
    int first;      /**< Shapes before it were too wide for the last gap. */
} Ranking;

/** The best rank among the shapes that fit and of which some are `left`, or RANK_NONE. */
int32_t ranking_best(Ranking *ranking, const Gap *gap, const uint16_t *left);

/** The best rank after `rank` for the same gap, or RANK_NONE. */
int32_t ranking_next(const Ranking *ranking, int32_t rank);

/** Costs are rounded to this fraction of a step. */
enum { RANK_UNITS_IN_A_STEP = 256 };

static inline int rank_shape(int32_t rank) {
    return (int)((uint32_t)rank % RANKING_MOST_SHAPES);
}

static inline float rank_cost(const Ranking *ranking, int32_t rank) {
    return (float)(rank - rank_shape(rank)) * ranking->weights.step /
           (RANKING_MOST_SHAPES * RANK_UNITS_IN_A_STEP);
}

#endif
