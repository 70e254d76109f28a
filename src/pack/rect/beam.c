// A beam search over skylines. Each step rates every shape for the narrowest gap of each skyline, and keeps
// the best moves.
#include "base/common.h"
#include "base/hash.h"
#include "base/host.h"
#include "pack/rect/fill.h"
#include "pack/rect/job.h"

#include <assert.h>
#include <float.h>
#include <string.h>

/* The skyline: the outline of a partly filled room, small enough to copy at each step, and its score */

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

enum { WALL = UINT16_MAX };

// Starts from the level at each x.
static void skyline_start(Skyline *skyline, const uint16_t *levels, inlay_size room) {
    Segment *segments = skyline->segments;
    int count = 0;
    segments[0] = (Segment){0, WALL};
    for (int x = 0; x < room.w; x++) {
        if (levels[x] != segments[count].level) {
            segments[++count] = (Segment){(uint16_t)x, levels[x]};
        }
    }
    segments[count + 1] = segments[count + 2] = (Segment){(uint16_t)room.w, WALL};
    *skyline = (Skyline){.segments = segments, .count = count, .height = room.h};
}

static int width_of(const Segment *segment) {
    return segment[1].x - segment->x;
}

static void add_waste(Skyline *skyline, int area) {
    skyline->waste += area;
    skyline->score += (float)area;
}

static void set_level(Skyline *skyline, const Weights *weights, Segment *segment, int level) {
    if (level == skyline->height && segment->level != level) {
        skyline->score -= weights->open_width * (float)width_of(segment);
    }
    segment->level = (uint16_t)level;
}

static void waste_up_to(Skyline *skyline, const Weights *weights, Segment *segment, int level) {
    add_waste(skyline, (level - segment->level) * width_of(segment));
    set_level(skyline, weights, segment, level);
}

// Joins each of the segments from `last` down to `first` to the one before it, if they are level.
static void join_level(Skyline *skyline, const Weights *weights, int first, int last) {
    Segment *segments = skyline->segments;
    for (int i = min_int(last, skyline->count); i >= max_int(first, 2); i--) {
        if (segments[i].level == segments[i - 1].level) {
            memmove(segments + i, segments + i + 1, (size_t)(skyline->count + 2 - i) * sizeof(Segment));
            skyline->count--;
            skyline->score -= weights->step;
        }
    }
}

// Wastes the valley up to its lower neighbour.
static void skyline_give_up_gap(Skyline *skyline, const Weights *weights) {
    Segment *at = skyline->segments + skyline->valley;
    waste_up_to(skyline, weights, at, min_int(skyline->height, min_int(at[-1].level, at[1].level)));
    join_level(skyline, weights, skyline->valley, skyline->valley + 1);
}

// The narrowest valley has the fewest choices, so its waste shows soonest.
static int narrowest_valley(const Skyline *skyline) {
    const Segment *segments = skyline->segments;
    uint32_t best = UINT32_MAX;
    for (int i = 1; i <= skyline->count; i++) {
        bool slopes = min_int(segments[i - 1].level, segments[i + 1].level) < segments[i].level;
        uint32_t key = (uint32_t)width_of(segments + i) << 16 | (uint32_t)i | -(uint32_t)slopes;
        best = key < best ? key : best;
    }
    return (int)(best & UINT16_MAX);
}

// Picks the narrowest valley, after giving up those too small for any piece. False once the room is full.
static bool skyline_find_gap(Skyline *skyline, const Weights *weights) {
    for (;;) {
        skyline->valley = narrowest_valley(skyline);
        const Segment *at = skyline->segments + skyline->valley;
        if (at->level >= skyline->height) {
            return false;
        }
        if (size_within(skyline->least, (inlay_size){width_of(at), skyline->height - at->level})) {
            return true;
        }
        skyline_give_up_gap(skyline, weights);
    }
}

// Raises the lower of a segment and the next, if that wastes less than the step between them would.
static void smooth_step(Skyline *skyline, const Weights *weights, Segment *pair) {
    Segment *lower = pair + (pair[1].level < pair[0].level);
    int level = max_int(pair[0].level, pair[1].level);
    if (level != WALL && (float)((level - lower->level) * width_of(lower)) < weights->step) {
        waste_up_to(skyline, weights, lower, level);
    }
}

// Sets a piece in the valley, on the side that costs less, and returns its corner.
static Segment skyline_place(Skyline *skyline, const Weights *weights, inlay_size size) {
    Gap gap = skyline_gap(skyline);
    Fit fit = gap_fit(gap, *weights, (float)size.w, (float)size.h);
    bool splits = fit.splitting < fit.filling;
    bool at_end =
        splits && (fit.after < fit.before || (fit.after == fit.before && gap.step_after > gap.step_before));
    int index = skyline->valley;
    Segment *at = skyline->segments + index;
    int rest = width_of(at) - size.w;
    if (splits) {
        memmove(at + 1, at, (size_t)(skyline->count + SKYLINE_WALLS - index) * sizeof(Segment));
        skyline->count++;
        skyline->score += weights->step;
        at[1].x = (uint16_t)(at->x + (at_end ? rest : size.w));
        at += at_end;
        index += at_end;
    } else {
        add_waste(skyline, rest * size.h);
    }
    Segment corner = *at;
    set_level(skyline, weights, at, at->level + size.h);
    if (skyline->height - at->level < skyline->least.h) {
        waste_up_to(skyline, weights, at, skyline->height);
    }
    if (!at_end) {
        smooth_step(skyline, weights, at - 1);
    }
    if (at_end || !splits) {
        smooth_step(skyline, weights, at);
    }
    join_level(skyline, weights, index - 1, index + 2);
    return corner;
}

/* Ranking every shape for a gap at once: the inner loop */

// The loops are written for the compiler to vectorise. They use only exactly rounded operations, so every
// instruction set gives the same ranks.

enum { RANKING_MOST_SHAPES = 4096, RANKING_LANES = 8, RANK_NONE = INT32_MAX };

/** Shapes, widest first. Each array is padded with zeros to a whole number of lanes. */
typedef struct Ranking {
    CpuLevel cpu;
    Weights weights;
    int padded_count;
    float *widths, *heights;
    float *prices;  /**< A bonus for placing a shape now, since it would be harder to fit later. */
    int32_t *ranks; /**< A cost in the high bits, and the shape's number in the low ones. */
    int first;      /**< Shapes before it were too wide for the last gap. */
} Ranking;

/** Costs are rounded to this fraction of a step. */
enum { RANK_UNITS_IN_A_STEP = 256 };

static inline int rank_shape(int32_t rank) {
    return (int)((uint32_t)rank % RANKING_MOST_SHAPES);
}

static inline float rank_cost(const Ranking *ranking, int32_t rank) {
    return (float)(rank - rank_shape(rank)) * ranking->weights.step /
           (RANKING_MOST_SHAPES * RANK_UNITS_IN_A_STEP);
}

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

// The best rank among the shapes that fit and of which some are `left`, or RANK_NONE.
static int32_t ranking_best(Ranking *ranking, const Gap *gap, const uint16_t *left) {
    int first = 0;
    for (int blocks = ranking->padded_count / RANKING_LANES; blocks > 1; blocks -= blocks / 2) {
        int half = blocks / 2 * RANKING_LANES;
        first += half & -(ranking->widths[first + half - 1] > gap->width);
    }
    ranking->first = first;
    return cpu_is(ranking->cpu, CPU_AVX2) ? rank_all_wide(ranking, gap, left) : rank_all(ranking, *gap, left);
}

// The best rank after `rank` for the same gap, or RANK_NONE.
static int32_t ranking_next(const Ranking *ranking, int32_t rank) {
    return cpu_is(ranking->cpu, CPU_AVX2) ? rank_after_wide(ranking, rank) : rank_after(ranking, rank);
}

/* The shortlist */

// The best moves of one generation of a beam search. Of those with one hash only the best is kept, or they
// would crowd out the rest.

/** A shape to add to a state. */
typedef struct Move {
    float score;
    uint32_t hash;
    uint16_t parent, shape;
} Move;

/** Up to this breadth the moves are kept in order. More are gathered, and sorted now and then. */
enum { SHORTLIST_NARROW = 96, SHORTLIST_MOST = 16384 };

typedef struct Shortlist {
    int breadth, count;
    float cutoff; /**< Only a move that scores below it may be offered. */
    Move *moves, *spare;
    uint16_t *slots; /**< By hash: one more than a move's place, or 0. */
    uint32_t slot_mask;
} Shortlist;

static size_t slot_count(int breadth) {
    size_t count = 1;
    while (breadth > SHORTLIST_NARROW && count < 6 * (size_t)breadth) {
        count *= 2;
    }
    return count;
}

static size_t shortlist_memory(int breadth) {
    return 4 * (size_t)breadth * sizeof(Move) + slot_count(breadth) * sizeof(uint16_t);
}

static Shortlist shortlist_make(int breadth, void *memory) {
    Move *moves = memory;
    Move *spare = moves + 2 * (size_t)breadth;
    return (Shortlist){.breadth = breadth,
                       .moves = moves,
                       .spare = spare,
                       .slots = (uint16_t *)(spare + 2 * (size_t)breadth),
                       .slot_mask = (uint32_t)slot_count(breadth) - 1};
}

static void clear_slots(Shortlist *list) {
    memset(list->slots, 0, ((size_t)list->slot_mask + 1) * sizeof(uint16_t));
}

static void shortlist_clear(Shortlist *list) {
    list->count = 0;
    list->cutoff = FLT_MAX;
    clear_slots(list);
}

static uint16_t *find_slot(const Shortlist *list, uint32_t hash) {
    uint32_t at = hash & list->slot_mask;
    while (list->slots[at] && list->moves[list->slots[at] - 1].hash != hash) {
        at = (at + 1) & list->slot_mask;
    }
    return &list->slots[at];
}

// One byte of a number that has the order of the scores.
static unsigned score_digit(float score, int digit) {
    uint32_t bits;
    memcpy(&bits, &score, sizeof bits);
    return (bits ^ (-(bits >> 31) | 1U << 31)) >> (8 * digit) & 255;
}

static void sort_by_digit(Shortlist *list, int digit) {
    int starts[257] = {0};
    Move *from = list->moves;
    for (int i = 0; i < list->count; i++) {
        starts[score_digit(from[i].score, digit) + 1]++;
    }
    if (starts[score_digit(from->score, digit) + 1] == list->count) {
        return;
    }
    for (int i = 1; i < 256; i++) {
        starts[i] += starts[i - 1];
    }
    for (int i = 0; i < list->count; i++) {
        list->spare[starts[score_digit(from[i].score, digit)]++] = from[i];
    }
    list->moves = list->spare;
    list->spare = from;
}

// Leaves at most `breadth` moves, best first.
static void shortlist_close(Shortlist *list) {
    for (int digit = 0; digit < 4 && list->count && list->breadth > SHORTLIST_NARROW; digit++) {
        sort_by_digit(list, digit);
    }
    list->count = min_int(list->count, list->breadth);
}

static void drop_worse_half(Shortlist *list) {
    shortlist_close(list);
    list->cutoff = list->moves[list->count - 1].score;
    clear_slots(list);
    for (int i = 0; i < list->count; i++) {
        *find_slot(list, list->moves[i].hash) = (uint16_t)(i + 1);
    }
}

static void shortlist_gather(Shortlist *list, Move move) {
    uint16_t *slot = find_slot(list, move.hash);
    if (!*slot) {
        list->moves[list->count++] = move;
        *slot = (uint16_t)list->count;
    } else if (move.score < list->moves[*slot - 1].score) {
        list->moves[*slot - 1] = move;
    }
    if (list->count == 2 * list->breadth) {
        drop_worse_half(list);
    }
}

static inline void shortlist_offer(Shortlist *list, Move move) {
    if (list->breadth > SHORTLIST_NARROW) {
        shortlist_gather(list, move);
        return;
    }
    Move *moves = list->moves;
    int place = 0;
    while (place < list->count && moves[place].hash != move.hash) {
        place++;
    }
    if (place == list->count) {
        list->count += list->count < list->breadth;
    } else if (moves[place].score <= move.score) {
        return;
    }
    for (; place && moves[place - 1].score > move.score; place--) {
        moves[place] = moves[place - 1];
    }
    moves[place] = move;
    list->cutoff = list->count == list->breadth ? moves[list->count - 1].score : FLT_MAX;
}

/* The search */

enum { MOST_CHILDREN = 6, MOST_MEMORY = 24 << 20, STEPS_BETWEEN_DROPS = 24, USED_UP = UINT16_MAX };
enum { WORK_FOR_A_GAP = 150, WORK_FOR_A_SEGMENT = 2, WORK_TO_START = 2000, WORK_TO_START_A_PIECE = 10 };

typedef struct State {
    Skyline skyline;
    uint16_t *left; // of each shape's kind
    uint32_t hash;  // of the set of pieces placed
    int area;       // of those pieces
    int narrowest, shortest;
} State;

/** Its size with 64-bit pointers. A search's breadth rests on it, and must be the same everywhere. */
enum { STATE_BYTES = 64 };

typedef struct Step {
    uint16_t parent, shape; // as first numbered
    Segment corner;
} Step;

typedef struct Choice {
    const Shape *shape;
    uint32_t hash;
    uint16_t other_way; // the kind's other shape, or this one
    uint16_t first_number;
} Choice;

typedef struct Beam {
    const BeamTask *task;
    inlay_size room; // transposed if the task is
    Ranking ranking;
    Choice *choices;
    const Shape **shapes; // as first numbered
    uint16_t *renumbered;
    uint16_t *by_height; // tallest first
    int *left;           // of each kind, at the start
    int *numbers;        // of each kind's shapes: upright, then rotated
    uint16_t *levels;    // at each x, at the start
    int shape_count, depth;
    int64_t slack; // the area that may be wasted
    State *states; // two generations
    Step *trail;   // of every generation
    Shortlist shortlist;
    int64_t work;
} Beam;

int beam_breadth_for(const PieceSet *set, int pieces, int64_t work) {
    int64_t breadth = work / pieces / (WORK_FOR_A_GAP + set->shape_count * 2 / 3);
    return set->shape_count > RANKING_MOST_SHAPES ? 0 : (int)min_int64(breadth, SHORTLIST_NARROW);
}

static int most_shapes(const BeamTask *task, int pieces) {
    return min_int(min_int(task->set->shape_count, 2 * pieces), RANKING_MOST_SHAPES) + RANKING_LANES;
}

static int most_segments(const BeamTask *task) {
    int width = size_turned(task->room, task->transposed).w;
    return min_int(2 * (task->set->piece_count + (int)task->floor.count) + 1, width) + SKYLINE_WALLS;
}

int beam_wide_breadth_for(const BeamTask *task, int pieces, int64_t work) {
    int shapes = most_shapes(task, pieces);
    size_t state_size = STATE_BYTES + shapes * sizeof(uint16_t) + most_segments(task) * sizeof(Segment);
    int64_t storable = (int64_t)(MOST_MEMORY / (2 * state_size + pieces * sizeof(Step)));
    int64_t affordable = work / pieces / (WORK_FOR_A_GAP + shapes * 2 / 3);
    return (int)min_int64(min_int64(affordable, storable), SHORTLIST_MOST);
}

// Takes the next part of `memory`; with none, it only counts.
static void *take(uint8_t *memory, size_t *used, int count, size_t item_size) {
    void *part = memory ? memory + *used : NULL;
    *used += ((size_t)count * item_size + 31) / 32 * 32;
    return part;
}

static size_t carve_memory(Beam *beam, uint8_t *memory) {
    const BeamTask *task = beam->task;
    int shapes = most_shapes(task, beam->depth);
    size_t used = 0;
    beam->ranking.widths = take(memory, &used, shapes, sizeof(float));
    beam->ranking.heights = take(memory, &used, shapes, sizeof(float));
    beam->ranking.prices = take(memory, &used, shapes, sizeof(float));
    beam->ranking.ranks = take(memory, &used, shapes, sizeof(int32_t));
    beam->choices = take(memory, &used, shapes, sizeof(Choice));
    beam->shapes = take(memory, &used, shapes, sizeof(Shape *));
    beam->renumbered = take(memory, &used, shapes, sizeof(uint16_t));
    beam->by_height = take(memory, &used, shapes, sizeof(uint16_t));
    beam->left = take(memory, &used, task->set->kind_count, sizeof(int));
    beam->numbers = take(memory, &used, 2 * task->set->kind_count, sizeof(int));
    beam->levels = take(memory, &used, beam->room.w, sizeof(uint16_t));
    beam->states = take(memory, &used, 2 * task->breadth, sizeof(State));
    for (int i = 0; i < 2 * task->breadth; i++) {
        State state = {.left = take(memory, &used, shapes, sizeof(uint16_t))};
        state.skyline.segments = take(memory, &used, most_segments(task), sizeof(Segment));
        if (memory) {
            beam->states[i] = state;
        }
    }
    beam->trail = take(memory, &used, beam->depth, (size_t)task->breadth * sizeof(Step));
    void *moves = take(memory, &used, 1, shortlist_memory(task->breadth));
    if (memory) {
        beam->shortlist = shortlist_make(task->breadth, moves);
    }
    return used;
}

static void start_from(Beam *beam, const RectPacking *packing) {
    const BeamTask *task = beam->task;
    for (int kind = 0; kind < task->set->kind_count; kind++) {
        beam->left[kind] = task->set->kinds[kind].count;
    }
    list_levels(task->floor, beam->levels, beam->room.w);
    for (int i = 0; i < packing->count; i++) {
        beam->left[packing->spots[i].kind]--;
        levels_cover(beam->levels, spot_rect(task->set, packing->spots[i], task->transposed));
    }
    beam->slack = size_area(beam->room);
    for (int x = 0; x < beam->room.w; x++) {
        beam->slack -= beam->levels[x];
    }
}

// Numbers the shapes that are left. False if they are too many to rank or to count.
static bool list_choices(Beam *beam) {
    const PieceSet *set = beam->task->set;
    for (int i = 0; i < set->shape_count; i++) {
        const Shape *shape = &set->shapes[beam->task->transposed][i];
        if (!beam->left[shape->kind]) {
            continue;
        }
        if (beam->shape_count == RANKING_MOST_SHAPES || beam->left[shape->kind] > UINT16_MAX) {
            return false;
        }
        beam->numbers[2 * shape->kind + shape->rotated] = beam->shape_count;
        beam->shapes[beam->shape_count] = shape;
        beam->choices[beam->shape_count] =
            (Choice){shape, (uint32_t)random_next(&(Random){(uint64_t)shape->kind}),
                     .first_number = (uint16_t)beam->shape_count};
        beam->shape_count++;
    }
    for (int i = 0, count = 0; i < set->shape_count; i++) {
        const Shape *shape = &set->shapes[!beam->task->transposed][i];
        if (beam->left[shape->kind]) {
            int number = beam->numbers[2 * shape->kind + shape->rotated];
            bool other_is_rotated = shape->rotated != set->kinds[shape->kind].may_rotate;
            beam->choices[number].other_way = (uint16_t)beam->numbers[2 * shape->kind + other_is_rotated];
            beam->by_height[count++] = (uint16_t)number;
        }
    }
    return true;
}

static float varied(Random *random, float value, int percent) {
    return value * (float)random_between(random, 1000 - 10 * percent, 1000 + 10 * percent) / 1000;
}

static float bias_factor(float amount) {
    return amount < 0 ? 1 / (1 - amount) : 1 + amount;
}

// Weights are fractions of a typical piece, and smaller where more pieces make close fits likelier. Tall and
// large shapes have a price, which draws them in early and leaves the small ones for the end.
static void choose_weights(Beam *beam) {
    int64_t width_sum = 0, height_sum = 0, area_sum = 0, count = 0;
    for (int i = 0; i < beam->shape_count; i++) {
        const Shape *shape = beam->choices[i].shape;
        int64_t left = shape->rotated ? 0 : beam->left[shape->kind];
        width_sum += left * shape->size.w;
        height_sum += left * shape->size.h;
        area_sum += left * size_area(shape->size);
        count += left;
    }
    beam->slack -= area_sum - min_int64(beam->task->spare_area, area_sum);
    float width = (float)width_sum / (float)count;
    float height = (float)height_sum / (float)count;
    int fourth_root = side_of_square(side_of_square(count * 1000000)); // 100 for 100 pieces
    float unit = width * height * 100 / (float)fourth_root * bias_factor(beam->task->bias.scale);
    Random random = {beam->task->seed};
    Weights *weights = &beam->ranking.weights;
    weights->step = varied(&random, unit * 0.057F, 30);
    weights->open_width = varied(&random, unit / width * 0.165F, 30);
    weights->narrow_width = width * 0.64F;
    weights->narrowness = weights->step / width;
    float for_area = varied(&random, unit * 0.022F * (float)count / (float)area_sum, 30);
    float for_width = varied(&random, unit * 0.007F / width, 30);
    float for_height = varied(&random, unit * 0.063F / height, 30);
    for (int i = 0; i < beam->shape_count; i++) {
        float w = beam->ranking.widths[i];
        float h = beam->ranking.heights[i];
        float sides = beam->choices[i].other_way == i ? for_width * w + for_height * h
                                                      : (for_width + for_height) * (w + h) / 2;
        beam->ranking.prices[i] =
            varied(&random, for_area * w * h + sides, 10) * bias_factor(beam->task->bias.size);
        if (beam->task->priorities) {
            beam->ranking.prices[i] += weights->step * beam->task->priorities[beam->choices[i].shape->kind];
        }
    }
}

static void note_least(const Beam *beam, State *state) {
    while (state->narrowest && !state->left[state->narrowest]) {
        state->narrowest--;
    }
    while (state->shortest && !state->left[beam->by_height[state->shortest]]) {
        state->shortest--;
    }
    state->skyline.least = (inlay_size){(int)beam->ranking.widths[state->narrowest],
                                        (int)beam->ranking.heights[beam->by_height[state->shortest]]};
}

static void start_first_state(Beam *beam) {
    Ranking *ranking = &beam->ranking;
    State *state = beam->states;
    ranking->padded_count = (beam->shape_count + RANKING_LANES - 1) / RANKING_LANES * RANKING_LANES;
    for (int i = 0; i < ranking->padded_count; i++) {
        const Shape *shape = i < beam->shape_count ? beam->choices[i].shape : NULL;
        ranking->widths[i] = shape ? (float)shape->size.w : 0;
        ranking->heights[i] = shape ? (float)shape->size.h : 0;
        ranking->prices[i] = 0;
        state->left[i] = shape ? (uint16_t)beam->left[shape->kind] : 0;
    }
    skyline_start(&state->skyline, beam->levels, beam->room);
    state->narrowest = state->shortest = beam->shape_count - 1;
    note_least(beam, state);
}

static void offer_moves(Beam *beam, State *state, int number) {
    Ranking *ranking = &beam->ranking;
    Skyline *skyline = &state->skyline;
    int32_t rank = RANK_NONE;
    while (rank == RANK_NONE && skyline_find_gap(skyline, &ranking->weights) &&
           skyline->waste <= beam->slack) {
        Gap gap = skyline_gap(skyline);
        rank = ranking_best(ranking, &gap, state->left);
        beam->work +=
            WORK_FOR_A_GAP + WORK_FOR_A_SEGMENT * skyline->count + ranking->padded_count - ranking->first;
        if (rank == RANK_NONE) {
            skyline_give_up_gap(skyline, &ranking->weights);
        }
    }
    const Segment *valley = skyline->segments + skyline->valley;
    uint32_t variant =
        beam->task->keeps_variants ? (valley->level * 40503U + valley[1].x - valley->x) * 0x9E3779B1U : 0;
    for (int children = min_int(beam->task->breadth, MOST_CHILDREN); rank != RANK_NONE;) {
        Move move = {skyline->score + rank_cost(ranking, rank),
                     state->hash + beam->choices[rank_shape(rank)].hash + variant, (uint16_t)number,
                     (uint16_t)rank_shape(rank)};
        if (move.score >= beam->shortlist.cutoff) {
            break;
        }
        shortlist_offer(&beam->shortlist, move);
        rank = --children ? ranking_next(ranking, rank) : RANK_NONE;
    }
}

static Step make_move(const Beam *beam, const State *parent, Move move, State *child) {
    uint16_t *left = child->left;
    Segment *segments = child->skyline.segments;
    *child = *parent;
    child->left = memcpy(left, parent->left, (size_t)beam->ranking.padded_count * sizeof(uint16_t));
    child->skyline.segments = memcpy(segments, parent->skyline.segments,
                                     (size_t)(parent->skyline.count + SKYLINE_WALLS) * sizeof(Segment));
    const Choice *choice = &beam->choices[move.shape];
    Segment corner = skyline_place(&child->skyline, &beam->ranking.weights, choice->shape->size);
    child->skyline.score -= beam->ranking.prices[move.shape];
    child->hash += choice->hash;
    child->area += (int)size_area(choice->shape->size);
    left[move.shape]--;
    left[choice->other_way] = left[move.shape];
    note_least(beam, child);
    return (Step){move.parent, choice->first_number, corner};
}

// Gives new numbers, in the same order, to the shapes that any state has left; and their count.
static int renumber_shapes(Beam *beam, const State *states, int count) {
    uint16_t *numbers = memset(beam->renumbered, 0, (size_t)beam->shape_count * sizeof *numbers);
    for (const State *state = states; state < states + count; state++) {
        for (int i = 0, end = beam->shape_count; i < end; i++) {
            numbers[i] |= state->left[i];
        }
    }
    int kept = 0;
    for (int i = 0; i < beam->shape_count; i++) {
        numbers[i] = numbers[i] ? (uint16_t)kept++ : USED_UP;
    }
    return kept;
}

// Ranking takes as long for a shape that is used up as for any other, and on average half of them are.
static void drop_used_shapes(Beam *beam, State *states, int count) {
    Ranking *ranking = &beam->ranking;
    const uint16_t *numbers = beam->renumbered;
    int kept = renumber_shapes(beam, states, count);
    int padded_count = divide_up(kept, RANKING_LANES) * RANKING_LANES;
    if (padded_count == ranking->padded_count) {
        return;
    }
    for (int from = 0, listed = 0; from < beam->shape_count; from++) {
        int to = numbers[from];
        if (to != USED_UP) {
            ranking->widths[to] = ranking->widths[from];
            ranking->heights[to] = ranking->heights[from];
            ranking->prices[to] = ranking->prices[from];
            beam->choices[to] = beam->choices[from];
            beam->choices[to].other_way = numbers[beam->choices[to].other_way];
            for (State *state = states; state < states + count; state++) {
                state->left[to] = state->left[from];
            }
        }
        uint16_t next_tallest = numbers[beam->by_height[from]];
        beam->by_height[listed] = next_tallest;
        listed += next_tallest != USED_UP;
    }
    for (int i = kept; i < padded_count; i++) {
        ranking->widths[i] = ranking->heights[i] = 0;
    }
    for (State *state = states; state < states + count; state++) {
        memset(state->left + kept, 0, (size_t)(padded_count - kept) * sizeof *state->left);
        state->narrowest = state->shortest = kept - 1;
        note_least(beam, state);
    }
    beam->shape_count = kept;
    ranking->padded_count = padded_count;
}

// Runs until no state can go on, and adds the steps that led to the fullest one.
static void search(Beam *beam, RectPacking *packing) {
    size_t breadth = (size_t)beam->task->breadth;
    State *parents = beam->states;
    State *children = beam->states + breadth;
    int best_area = 0, best_depth = 0, best = 0;
    for (int depth = 0, count = 1; depth < beam->depth && count; depth++) {
        if (depth % STEPS_BETWEEN_DROPS == STEPS_BETWEEN_DROPS - 1) {
            drop_used_shapes(beam, parents, count);
        }
        shortlist_clear(&beam->shortlist);
        for (int i = 0; i < count; i++) {
            offer_moves(beam, &parents[i], i);
        }
        shortlist_close(&beam->shortlist);
        count = beam->shortlist.count;
        for (int i = 0; i < count; i++) {
            Move move = beam->shortlist.moves[i];
            beam->trail[depth * breadth + i] = make_move(beam, &parents[move.parent], move, &children[i]);
            if (children[i].area > best_area) {
                best_area = children[i].area;
                best_depth = depth + 1;
                best = i;
            }
        }
        State *spare = parents;
        parents = children;
        children = spare;
    }
    while (best_depth--) {
        Step step = beam->trail[best_depth * breadth + best];
        rect_packing_add(packing, beam->shapes[step.shape], step.corner.x, step.corner.level,
                         beam->task->transposed);
        best = step.parent;
    }
}

int64_t beam_fill(const BeamTask *task, Scratch *scratch, RectPacking *packing) {
    assert(task->breadth >= 1 && task->breadth <= SHORTLIST_MOST);
    assert(!task->transposed || task->floor.count == 0);
    Beam beam = {.task = task,
                 .room = size_turned(task->room, task->transposed),
                 .ranking.cpu = task->cpu,
                 .depth = task->set->piece_count - packing->count,
                 .work = WORK_TO_START + (int64_t)task->set->piece_count * WORK_TO_START_A_PIECE};
    uint8_t *memory = scratch_reserve(scratch, carve_memory(&beam, NULL));
    if (!memory) {
        return -1;
    }
    carve_memory(&beam, memory);
    start_from(&beam, packing);
    if (beam.depth && list_choices(&beam)) {
        start_first_state(&beam);
        choose_weights(&beam);
        search(&beam, packing);
    }
    return beam.work;
}
