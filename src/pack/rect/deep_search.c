// Lanes search side by side in rounds of growing length. Between rounds they learn of the best page, and the
// less promising ones start again. Nothing else passes between them, so their workers do not matter.
#include "pack/rect/deep_search.h"

#include "pack/rect/lane.h"

enum { LANES = 8 };

// About five seconds of one core. A few pieces have few arrangements, and get less.
static const int64_t MOST_WORK = 3000000000;
enum { PIECES_FOR_MOST_WORK = 32 };

typedef struct Round {
    int share; // of the work, in thousandths
    int kept;  // the lanes that do not start again
} Round;

static const Round rounds[] = {{2, 2},   {5, 2},   {13, 2},      {30, 2},     {70, 2},
                               {160, 2}, {420, 2}, {150, LANES}, {150, LANES}};

typedef struct Deep {
    LayoutJob *job;
    DeepGoal goal;
    PageNeeds needs;
    Stock stock;
    Packing best;
    int64_t cost; // of the best, or of the page to beat
    Lane lanes[LANES];
    bool restarts[LANES];
    Scratch *scratches; // one for each worker
} Deep;

static void run_lane(void *context, size_t index, int worker) {
    Deep *deep = context;
    Lane *lane = &deep->lanes[index];
    lane->scratch = &deep->scratches[worker];
    if (deep->restarts[index] && deep->goal == DEEP_FAR_END) {
        lane_adopt(lane, &deep->best, false);
    } else if (deep->restarts[index]) {
        lane_restart(lane);
    }
    lane_improve(lane);
}

static int place_of(const Deep *deep, int lane) {
    int place = 0;
    for (int other = 0; other < LANES; other++) {
        int64_t a = deep->lanes[other].promise, b = deep->lanes[lane].promise;
        place += a < b || (a == b && other < lane);
    }
    return place;
}

static void run_round(Deep *deep, int64_t work, int kept) {
    for (int i = 0; i < LANES; i++) {
        Lane *lane = &deep->lanes[i];
        deep->restarts[i] = lane->promise == INT64_MAX || place_of(deep, i) >= kept;
        lane->cost = deep->cost;
        lane->work_left = work / LANES;
    }
    if (!job_run(deep->job, LANES, run_lane, deep)) {
        return;
    }
    for (const Lane *lane = deep->lanes; lane < deep->lanes + LANES; lane++) {
        if (lane->out_of_memory) {
            deep->job->outcome = LAYOUT_NO_MEMORY;
        } else if (lane->cost < deep->cost) {
            deep->cost = lane->cost;
            packing_copy(&deep->best, &lane->found);
        }
    }
}

// The first two lanes go on from where the pieces are.
static void adopt_places(Deep *deep) {
    Packing *packing = &deep->best;
    for (int number = 0; number < deep->stock.kind_count; number++) {
        const Kind *kind = &deep->stock.kinds[number];
        for (int i = 0; i < kind->count; i++) {
            inlay_placement at = kind->pieces[i]->at;
            Shape shape = {size_turned(kind->size, at.rotated), number, at.rotated};
            packing_add(packing, &shape, at.x, at.y, false);
        }
    }
    deep->cost = page_cost(&deep->needs, packing->extent);
    lane_adopt(&deep->lanes[0], packing, false);
    lane_adopt(&deep->lanes[1], packing, deep->goal != DEEP_FAR_END);
}

static bool prepare(Deep *deep, Arena *arena, RectList list) {
    LayoutJob *job = deep->job;
    deep->best.spots = JOB_ARRAY(job, arena, Spot, list.count);
    deep->scratches = JOB_ARRAY(job, arena, Scratch, (size_t)job_worker_count(job));
    bool ready = stock_create(&deep->stock, job, arena, list);
    for (int i = 0; i < LANES && ready; i++) {
        ready = lane_create(&deep->lanes[i], job, arena, &deep->needs, &deep->stock);
        deep->lanes[i].random = (Random){(uint64_t)i};
        deep->lanes[i].may_transpose = deep->goal != DEEP_FROM_THE_TOP;
        deep->lanes[i].stays_at_far_end = deep->goal == DEEP_FAR_END;
    }
    return ready && !job_failed(job);
}

static bool search(Deep *deep, int64_t work) {
    if (deep->goal == DEEP_SMALLER || deep->goal == DEEP_FAR_END) {
        adopt_places(deep);
    }
    int64_t first_cost = deep->cost;
    for (size_t i = 0; i < COUNT_OF(rounds) && !(deep->goal == DEEP_ANY && deep->best.count); i++) {
        run_round(deep, work / 1000 * rounds[i].share, rounds[i].kept);
    }
    for (int i = 0; i < job_worker_count(deep->job); i++) {
        scratch_free(&deep->scratches[i]);
    }
    return deep->cost < first_cost;
}

bool deep_search(LayoutJob *job, RectList list, DeepGoal goal, int64_t work) {
    Deep deep = {.job = job, .goal = goal, .needs = page_needs(job, list), .cost = INT64_MAX};
    Arena arena = {0};
    bool found =
        deep.needs.area <= size_area(job->room) && prepare(&deep, &arena, list) && search(&deep, work);
    if (deep.best.count) {
        stock_hand_out(&deep.stock, &deep.best, NULL);
    }
    arena_free(&arena);
    return found;
}

int64_t deep_work(const LayoutRules *rules, size_t count) {
    int64_t work = best_effort_share(rules, MOST_WORK);
    for (int power = 0; power < 4 && count < PIECES_FOR_MOST_WORK; power++) {
        work = work * (int64_t)count / PIECES_FOR_MOST_WORK;
    }
    return work;
}
