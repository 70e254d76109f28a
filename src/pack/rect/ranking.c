// The loops are written for the compiler to vectorise. They use only exactly rounded operations, so every
// instruction set gives the same ranks.
#include "pack/rect/ranking.h"

#define KERNEL static inline __attribute__((always_inline))

static const float LARGEST_COST = 500000; // leaves room for the shape's number in 32 bits

KERNEL int32_t rank_all(const Ranking *ranking, Gap gap, const uint16_t *left) {
    const float *widths = ranking->widths + ranking->first;
    const float *heights = ranking->heights + ranking->first;
    const float *prices = ranking->prices + ranking->first;
    int32_t *ranks = ranking->ranks + ranking->first;
    Weights weights = ranking->weights;
    float scale = RANK_UNITS_IN_A_STEP / weights.step;
    int first = ranking->first;
    int count = (ranking->padded_count - first) & -RANKING_LANES;
    int32_t best = RANK_NONE;
    for (int i = 0; i < count; i++) {
        float cost = (gap_cost(gap, weights, widths[i], heights[i]) - prices[i]) * scale;
        cost = max_float(min_float(cost, LARGEST_COST), -LARGEST_COST);
        int32_t unusable = -((widths[i] > gap.width) | (heights[i] > gap.height) | (left[first + i] == 0));
        int32_t rank = (int32_t)cost * RANKING_MOST_SHAPES + first + i;
        rank = (rank & ~unusable) | (RANK_NONE & unusable);
        ranks[i] = rank;
        best = min_int(best, rank);
    }
    return best;
}

// Ranks up to `rank` wrap round to the far end of the unsigned numbers.
KERNEL int32_t rank_after(const Ranking *ranking, int32_t rank) {
    const int32_t *ranks = ranking->ranks + ranking->first;
    int count = (ranking->padded_count - ranking->first) & -RANKING_LANES;
    uint32_t start = (uint32_t)rank + 1;
    uint32_t least = (uint32_t)RANK_NONE - start;
    for (int i = 0; i < count; i++) {
        uint32_t distance = (uint32_t)ranks[i] - start;
        least = distance < least ? distance : least;
    }
    return (int32_t)(start + least);
}

#ifdef __x86_64__
#define WIDE_VECTORS __attribute__((target("avx2")))
#else
#define WIDE_VECTORS
#endif

WIDE_VECTORS static int32_t rank_all_wide(const Ranking *ranking, const Gap *gap, const uint16_t *left) {
    return rank_all(ranking, *gap, left);
}

WIDE_VECTORS static int32_t rank_after_wide(const Ranking *ranking, int32_t rank) {
    return rank_after(ranking, rank);
}

int32_t ranking_best(Ranking *ranking, const Gap *gap, const uint16_t *left) {
    int first = 0;
    for (int blocks = ranking->padded_count / RANKING_LANES; blocks > 1; blocks -= blocks / 2) {
        int half = blocks / 2 * RANKING_LANES;
        first += half & -(ranking->widths[first + half - 1] > gap->width);
    }
    ranking->first = first;
    return ranking->cpu == CPU_AVX2 ? rank_all_wide(ranking, gap, left) : rank_all(ranking, *gap, left);
}

int32_t ranking_next(const Ranking *ranking, int32_t rank) {
    return ranking->cpu == CPU_AVX2 ? rank_after_wide(ranking, rank) : rank_after(ranking, rank);
}
