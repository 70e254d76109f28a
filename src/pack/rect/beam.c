#include "pack/rect/beam.h"

#include "base/random.h"
#include "pack/rect/ranking.h"
#include "pack/rect/shortlist.h"

#include <string.h>

enum { MOST_CHILDREN = 6, MOST_MEMORY = 24 << 20, STEPS_BETWEEN_DROPS = 24, USED_UP = UINT16_MAX };
enum { WORK_FOR_A_GAP = 150, WORK_FOR_A_SEGMENT = 2, WORK_TO_START = 2000, WORK_TO_START_A_PIECE = 10 };

typedef struct State {
    Skyline skyline;
    uint16_t *left; // of each shape's kind
    uint32_t hash;  // of the set of pieces placed
    int area;       // of those pieces
    int narrowest, shortest;
} State;

typedef struct Step {
    uint16_t parent, shape; // as first numbered
    Segment corner;
} Step;

typedef struct Choice {
    const Shape *shape;
    uint32_t hash;
    uint16_t twin; // the kind's other shape, or this one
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

int beam_breadth_for(const Stock *stock, int pieces, int64_t work) {
    int64_t breadth = work / pieces / (WORK_FOR_A_GAP + stock->shape_count * 2 / 3);
    return stock->shape_count > RANKING_MOST_SHAPES ? 0 : (int)min_int64(breadth, SHORTLIST_NARROW);
}

static int most_shapes(const BeamTask *task, int pieces) {
    return min_int(min_int(task->stock->shape_count, 2 * pieces), RANKING_MOST_SHAPES) + RANKING_LANES;
}

static int most_segments(const BeamTask *task) {
    int width = size_turned(task->room, task->transposed).w;
    return min_int(2 * (task->stock->piece_count + (int)task->floor.count) + 1, width) + SKYLINE_WALLS;
}

int beam_wide_breadth_for(const BeamTask *task, int pieces, int64_t work) {
    int shapes = most_shapes(task, pieces);
    size_t state_size = sizeof(State) + shapes * sizeof(uint16_t) + most_segments(task) * sizeof(Segment);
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
    beam->left = take(memory, &used, task->stock->kind_count, sizeof(int));
    beam->numbers = take(memory, &used, 2 * task->stock->kind_count, sizeof(int));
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

static void take_over(Beam *beam, const Packing *packing) {
    const BeamTask *task = beam->task;
    for (int kind = 0; kind < task->stock->kind_count; kind++) {
        beam->left[kind] = task->stock->kinds[kind].count;
    }
    list_levels(task->floor, beam->levels, beam->room.w);
    for (int i = 0; i < packing->count; i++) {
        beam->left[packing->spots[i].kind]--;
        levels_cover(beam->levels, spot_rect(task->stock, packing->spots[i], task->transposed));
    }
    beam->slack = size_area(beam->room);
    for (int x = 0; x < beam->room.w; x++) {
        beam->slack -= beam->levels[x];
    }
}

// Numbers the shapes that are left. False if they are too many to rank or to count.
static bool list_choices(Beam *beam) {
    const Stock *stock = beam->task->stock;
    for (int i = 0; i < stock->shape_count; i++) {
        const Shape *shape = &stock->shapes[beam->task->transposed][i];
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
    for (int i = 0, count = 0; i < stock->shape_count; i++) {
        const Shape *shape = &stock->shapes[!beam->task->transposed][i];
        if (beam->left[shape->kind]) {
            int number = beam->numbers[2 * shape->kind + shape->rotated];
            bool twin_rotated = shape->rotated != stock->kinds[shape->kind].may_rotate;
            beam->choices[number].twin = (uint16_t)beam->numbers[2 * shape->kind + twin_rotated];
            beam->by_height[count++] = (uint16_t)number;
        }
    }
    return true;
}

static float varied(Random *random, float value, int percent) {
    return value * (float)random_between(random, 1000 - 10 * percent, 1000 + 10 * percent) / 1000;
}

static float leaning(float amount) {
    return amount < 0 ? 1 / (1 - amount) : 1 + amount;
}

// Weights are fractions of a typical piece, and smaller where more pieces make close fits likelier. Tall and
// large shapes have a price, which draws them in early and leaves the handy ones for the end.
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
    float unit = width * height * 100 / (float)fourth_root * leaning(beam->task->leanings.scale);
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
        float sides = beam->choices[i].twin == i ? for_width * w + for_height * h
                                                 : (for_width + for_height) * (w + h) / 2;
        beam->ranking.prices[i] =
            varied(&random, for_area * w * h + sides, 10) * leaning(beam->task->leanings.size);
        if (beam->task->premiums) {
            beam->ranking.prices[i] += weights->step * beam->task->premiums[beam->choices[i].shape->kind];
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
        if (move.score >= beam->shortlist.bar) {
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
    left[choice->twin] = left[move.shape];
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
            beam->choices[to].twin = numbers[beam->choices[to].twin];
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
static void search(Beam *beam, Packing *packing) {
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
        packing_add(packing, beam->shapes[step.shape], step.corner.x, step.corner.level,
                    beam->task->transposed);
        best = step.parent;
    }
}

int64_t beam_fill(const BeamTask *task, Scratch *scratch, Packing *packing) {
    Beam beam = {.task = task,
                 .room = size_turned(task->room, task->transposed),
                 .ranking.cpu = task->cpu,
                 .depth = task->stock->piece_count - packing->count,
                 .work = WORK_TO_START + (int64_t)task->stock->piece_count * WORK_TO_START_A_PIECE};
    uint8_t *memory = scratch_reserve(scratch, carve_memory(&beam, NULL));
    if (!memory) {
        return -1;
    }
    carve_memory(&beam, memory);
    take_over(&beam, packing);
    if (beam.depth && list_choices(&beam)) {
        start_first_state(&beam);
        choose_weights(&beam);
        search(&beam, packing);
    }
    return beam.work;
}
