// The outline of a partly filled room, small enough to copy at each step of a search, and its score.
#ifndef INLAY_PACK_RECT_SKYLINE_H
#define INLAY_PACK_RECT_SKYLINE_H

#include "pack/rect/job.h"

/** It ends where the next one starts. */
typedef struct Segment {
    uint16_t x, level;
} Segment;

/** A wall before the segments, and two after them. */
enum { SKYLINE_WALLS = 3 };

/** The waste, in pixels of area, that each feature of a skyline is expected to cause later. */
typedef struct Weights {
    float step;         /**< For each pair of neighbours that are not level. */
    float open_width;   /**< For each pixel of width that has not reached the end of the room. */
    float narrow_width; /**< A gap narrower than this is hard to fill... */
    float narrowness;   /**< ...by this much for each pixel. */
} Weights;

typedef struct Skyline {
    Segment *segments; /**< From 1 to `count`. */
    int count;
    int height;       /**< Of the room. */
    int valley;       /**< The segment to fill next. */
    inlay_size least; /**< The least width and the least height of the pieces still to come. */
    int waste;        /**< Area given up so far. */
    float score;      /**< That, and the waste expected. Lower is better. */
} Skyline;

/** The valley, as a piece sees it. Steps are the rises to the neighbours. */
typedef struct Gap {
    float width, height, least_width, least_height;
    float step_before, width_before, step_after, width_after;
} Gap;

/** Starts from the level at each x. */
void skyline_start(Skyline *skyline, const uint16_t *levels, inlay_size room);

/** Picks the narrowest valley, after giving up those too small for any piece. False once the room is full. */
bool skyline_find_gap(Skyline *skyline, const Weights *weights);

/** Wastes the valley up to its lower neighbour. */
void skyline_give_up_gap(Skyline *skyline, const Weights *weights);

/** Sets a piece in the valley, on the side that costs less, and returns its corner. */
Segment skyline_place(Skyline *skyline, const Weights *weights, inlay_size size);

static inline Gap skyline_gap(const Skyline *skyline) {
    const Segment *at = skyline->segments + skyline->valley;
    return (Gap){.width = (float)(at[1].x - at->x),
                 .height = (float)(skyline->height - at->level),
                 .least_width = (float)skyline->least.w,
                 .least_height = (float)skyline->least.h,
                 .step_before = (float)(at[-1].level - at->level),
                 .width_before = (float)(at->x - at[-1].x),
                 .step_after = (float)(at[1].level - at->level),
                 .width_after = (float)(at[2].x - at[1].x)};
}

static inline float min_float(float a, float b) {
    return a < b ? a : b;
}

static inline float max_float(float a, float b) {
    return a > b ? a : b;
}

/** What each way of setting a piece in a gap adds to the score, plus two steps. */
typedef struct Fit {
    float before, after; /**< For meeting each neighbour: a step, or the waste of making the two level. */
    float filling;       /**< If the rest of the gap's width is given up. */
    float splitting;     /**< If it stays open. */
} Fit;

static inline Fit gap_fit(Gap gap, Weights weights, float width, float height) {
    float rest = gap.width - width;
    float rise_before = gap.step_before - height;
    float rise_after = gap.step_after - height;
    Fit fit = {min_float(weights.step, max_float(rise_before * width, -rise_before * gap.width_before)),
               min_float(weights.step, max_float(rise_after * width, -rise_after * gap.width_after))};
    fit.filling = rest * height + fit.before + fit.after;
    fit.splitting =
        2 * weights.step + min_float(fit.before, fit.after) + (rest < gap.least_width ? 1e12F : 0);
    return fit;
}

/** The cost of the better way, with what the piece leaves beside and beyond it. It has no branches. */
static inline float gap_cost(Gap gap, Weights weights, float width, float height) {
    Fit fit = gap_fit(gap, weights, width, height);
    float narrow = weights.narrowness * max_float(weights.narrow_width - gap.width + width, 0);
    float beyond = gap.height - height;
    float closing = beyond < gap.least_height ? beyond - weights.open_width : 0;
    return min_float(fit.filling, fit.splitting + narrow) + closing * width;
}

#endif
