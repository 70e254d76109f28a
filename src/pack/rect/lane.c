#include "pack/rect/lane.h"

enum { MOST_DRAWS = 24, WORK_FOR_A_DRAW = 2000, WORK_FOR_A_COLUMN = 4 };

// Percentages of a lane's work in a round.
enum { SCOUTING_SHARE = 20, TIGHTEST_SHARE = 25, FIRST_FILL_SHARE = 45, SCOUTS = 24, TAILS = 12 };

// Percentages of the waste to beat, the least at which a new room and a shortened one aim.
enum { NEW_ROOM_AIM = 70, SHORTER_ROOM_AIM = 92 };

enum { FEW_PIECES = 40, FEW_LINES = 6, MOST_CUT_DOUBLINGS = 3 };

static const float PREMIUM_RISE = 0.05F, PREMIUM_KEPT = 0.99F;

bool lane_create(Lane *lane, LayoutJob *job, Arena *arena, const PageNeeds *needs, const Stock *stock) {
    size_t pieces = (size_t)stock->piece_count, kinds = (size_t)stock->kind_count;
    *lane = (Lane){.needs = needs,
                   .task = {.stock = stock, .cpu = job->cpu},
                   .current.spots = JOB_ARRAY(job, arena, Spot, pieces),
                   .trial.spots = JOB_ARRAY(job, arena, Spot, pieces),
                   .found.spots = JOB_ARRAY(job, arena, Spot, pieces),
                   .promise = INT64_MAX,
                   .premiums = {JOB_ARRAY(job, arena, float, kinds), JOB_ARRAY(job, arena, float, kinds)},
                   .left = JOB_ARRAY(job, arena, int, kinds)};
    return !job_failed(job);
}

static float draw(Lane *lane, float low, float high) {
    return low + (high - low) * (float)random_below(&lane->random, 1001) / 1000;
}

static int64_t shortfall(const Lane *lane, const Packing *packing) {
    return lane->needs->area - packing->area;
}

static int room_width(const Lane *lane) {
    return size_turned(lane->task.room, lane->task.transposed).w;
}

// The waste that a new room should allow: a little less than that of the page to beat.
static int64_t draw_waste(Lane *lane, int least_percent) {
    int64_t waste = min_int64(lane->cost, size_area(lane->needs->room)) - lane->needs->area;
    return waste * random_between(&lane->random, least_percent, 100) / 100;
}

static bool set_room(Lane *lane, int width, int64_t waste) {
    const PageNeeds *needs = lane->needs;
    bool transposed = lane->task.transposed;
    width = page_round_width(needs, transposed, width);
    int64_t height = (needs->area + (waste < width ? width - 1 : waste)) / width;
    lane->work_left -= WORK_FOR_A_DRAW;
    return page_room_to_beat(needs, transposed, width, height, lane->cost, &lane->task.room);
}

// A row of some pieces, if one ends in the range. Where sizes repeat, other widths may be impossible to fill.
static int draw_row_width(Lane *lane, WidthRange range, int near) {
    const Stock *stock = lane->task.stock;
    int width = 0;
    while (width < near) {
        const Shape *shape =
            &stock->shapes[lane->task.transposed][random_below(&lane->random, stock->shape_count)];
        int count = random_between(&lane->random, 1, stock->kinds[shape->kind].count);
        width += shape->size.w * min_int(count, (near - width - 1) / shape->size.w + 1);
    }
    return width <= range.high ? width : near;
}

// Narrow rooms are likelier: most waste arises at the far end, which is as long as the room is wide.
static bool draw_room(Lane *lane) {
    for (int i = 0; i < MOST_DRAWS; i++) {
        lane->task.transposed = lane->may_transpose && random_below(&lane->random, 2);
        int64_t waste = draw_waste(lane, NEW_ROOM_AIM);
        PageNeeds needs = *lane->needs;
        needs.area += waste;
        WidthRange range = page_widths(&needs, lane->task.transposed, needs.area);
        int spread =
            (range.high - range.low) >> random_between(&lane->random, lane->may_transpose ? 0 : 1, 4);
        int width = range.low + random_below(&lane->random, spread + 1);
        width = random_below(&lane->random, 2) ? draw_row_width(lane, range, width) : width;
        if (set_room(lane, width, waste)) {
            return true;
        }
    }
    return false;
}

// The tighter the room, the less a neat skyline is worth wasting.
static void draw_leanings(Lane *lane, int64_t allowed_waste) {
    BeamTask *task = &lane->task;
    float percent = (float)lane->needs->area / 100;
    float tight = percent / ((float)allowed_waste + percent / 40);
    task->seed = random_next(&lane->random);
    task->leanings.scale = -draw(lane, 0, tight);
    task->leanings.size = -draw(lane, 0, 2);
    task->keeps_variants = task->stock->piece_count < FEW_PIECES && random_below(&lane->random, 2);
}

// Completes `lane->trial` as far as it can with about this much work. False if that is too little.
static bool fill(Lane *lane, int64_t work) {
    BeamTask *task = &lane->task;
    Packing *trial = &lane->trial;
    task->premiums = lane->premiums[task->transposed];
    task->breadth = beam_wide_breadth_for(task, max_int(task->stock->piece_count - trial->count, 1), work);
    int64_t done = task->breadth ? beam_fill(task, lane->scratch, trial) : 0;
    lane->out_of_memory |= done < 0;
    lane->work_left -= done + WORK_FOR_A_DRAW + (int64_t)room_width(lane) * WORK_FOR_A_COLUMN + trial->count;
    lane->work_left = lane->out_of_memory ? 0 : lane->work_left;
    if (!shortfall(lane, trial) && page_cost(lane->needs, trial->extent) < lane->cost) {
        lane->cost = page_cost(lane->needs, trial->extent);
        packing_copy(&lane->found, trial);
    }
    return done > 0;
}

static bool fill_afresh(Lane *lane, int64_t work) {
    packing_clear(&lane->trial);
    return fill(lane, work);
}

// Kinds that are left over become more urgent, as in sequential value correction (Mukhacheva and Zalgaller).
static void learn_premiums(Lane *lane) {
    const Stock *stock = lane->task.stock;
    float *premiums = lane->premiums[lane->task.transposed];
    float typical_area = (float)lane->needs->area / (float)stock->piece_count;
    for (int kind = 0; kind < stock->kind_count; kind++) {
        lane->left[kind] = stock->kinds[kind].count;
    }
    for (int i = 0; i < lane->trial.count; i++) {
        lane->left[lane->trial.spots[i].kind]--;
    }
    for (int kind = 0; kind < stock->kind_count; kind++) {
        float share = (float)size_area(stock->kinds[kind].size) / typical_area;
        premiums[kind] =
            premiums[kind] * PREMIUM_KEPT + PREMIUM_RISE * share * (float)side_of_square(lane->left[kind]);
    }
}

static int64_t promise_of(const Lane *lane, const Packing *packing) {
    int64_t missing = shortfall(lane, packing);
    return missing ? size_area(lane->task.room) + 2 * missing : page_cost(lane->needs, packing->extent);
}

// Tries rooms with a narrow beam, and leaves the most promising in the task.
static bool scout(Lane *lane, int64_t work) {
    BeamTask best = {0};
    int64_t best_promise = INT64_MAX;
    int64_t each = work / SCOUTS;
    for (int64_t end = lane->work_left - work;
         lane->work_left > end && !lane->out_of_memory && draw_room(lane);) {
        draw_leanings(lane, size_area(lane->task.room) - lane->needs->area);
        lane->task.spare_area = lane->needs->area;
        while (!fill_afresh(lane, each)) {
            if (each > work) {
                return false;
            }
            each = 2 * each + 1;
        }
        learn_premiums(lane);
        if (promise_of(lane, &lane->trial) < best_promise) {
            best_promise = promise_of(lane, &lane->trial);
            best = lane->task;
        }
    }
    lane->task = best.stock ? best : lane->task;
    return best.stock;
}

static void keep_trial(Lane *lane) {
    Packing spare = lane->current;
    lane->current = lane->trial;
    lane->trial = spare;
    lane->promise = min_int64(lane->promise, promise_of(lane, &lane->current));
}

// If the room no longer beats the best page, shortens it and drops what sticks out.
static bool keep_room_ahead(Lane *lane) {
    if (shortfall(lane, &lane->current) && page_cost(lane->needs, lane->task.room) < lane->cost) {
        return true;
    }
    if (!set_room(lane, room_width(lane), draw_waste(lane, SHORTER_ROOM_AIM))) {
        lane->promise = INT64_MAX;
        return false;
    }
    packing_cut(&lane->current, lane->current, lane->task.stock, lane->task.room, lane->task.transposed,
                INT32_MAX);
    return true;
}

void lane_adopt(Lane *lane, const Packing *packing, bool transposed) {
    packing_copy(&lane->current, packing);
    lane->task.transposed = transposed;
    lane->task.room = packing->extent;
    lane->promise = page_cost(lane->needs, packing->extent);
}

// A room with no line to spare is quick to search, since nearly every skyline soon fails.
static void try_tightest_room(Lane *lane, int64_t work) {
    BeamTask task = lane->task;
    if (draw_waste(lane, 100) < (int64_t)FEW_LINES * room_width(lane) &&
        set_room(lane, room_width(lane), 0)) {
        draw_leanings(lane, size_area(lane->task.room) - lane->needs->area);
        lane->task.spare_area = 0;
        fill_afresh(lane, work);
    }
    lane->task = task;
}

void lane_restart(Lane *lane) {
    int64_t work = lane->work_left;
    lane->promise = INT64_MAX;
    if (!scout(lane, work * SCOUTING_SHARE / 100)) {
        return;
    }
    try_tightest_room(lane, work * TIGHTEST_SHARE / 100);
    packing_clear(&lane->current);
    if (keep_room_ahead(lane) && fill_afresh(lane, work * FIRST_FILL_SHARE / 100)) {
        keep_trial(lane);
    }
}

// From a row or two to most of the room, with each doubling about as likely.
static int draw_cut(Lane *lane) {
    int height = size_turned(lane->task.room, lane->task.transposed).h;
    int rows = side_of_square((int64_t)lane->task.stock->piece_count * height / room_width(lane)) + 1;
    int doublings = 1;
    while (doublings < MOST_CUT_DOUBLINGS &&
           3 << doublings < (lane->stays_at_far_end ? rows / 3 : 2 * rows)) {
        doublings++;
    }
    float depth = draw(lane, 1.5F, 3);
    depth *= (float)(1 << random_below(&lane->random, doublings));
    return height - (int)(depth * (float)height / (float)rows);
}

void lane_improve(Lane *lane) {
    BeamTask *task = &lane->task;
    int64_t work = lane->work_left / TAILS;
    while (lane->work_left > 0 && lane->promise != INT64_MAX && keep_room_ahead(lane)) {
        packing_cut(&lane->trial, lane->current, task->stock, task->room, task->transposed, draw_cut(lane));
        task->spare_area = random_below(&lane->random, 3) ? shortfall(lane, &lane->current) : 0;
        draw_leanings(lane, size_area(task->room) - lane->needs->area + task->spare_area);
        if (fill(lane, work >> random_below(&lane->random, 4)) && lane->trial.area >= lane->current.area) {
            keep_trial(lane);
        }
    }
}
