// The long search for one page. Independent searches run side by side in rounds of growing length. Between
// rounds they learn of the best page, and the worst start again. Nothing else passes between them, so the
// number of threads changes nothing.
#include "base/hash.h"
#include "pack/rect/fill.h"
#include "pack/rect/job.h"
#include "pack/rect/page_search.h"

/** It holds a room that would beat the best page, and the fullest packing of that room so far. */
typedef struct SearchWorker {
    const PageNeeds *needs;
    BeamTask task;
    RectPacking current, trial;
    RectPacking found; /**< Complete, if it has any pieces. */
    int64_t cost;      /**< To beat. */
    int64_t estimate;  /**< The cost that it seems able to reach; INT64_MAX if it has no room. */
    int64_t work_left;
    float *priorities[2]; /**< For each direction. */
    int *left;            /**< Of each kind. */
    Random random;
    Scratch *scratch;
    bool may_transpose, stays_at_far_end;
    bool out_of_memory;
} SearchWorker;

enum { MOST_DRAWS = 24, WORK_FOR_A_DRAW = 2000, WORK_FOR_A_COLUMN = 4 };

// Percentages of a searcher's work in a round.
enum { SAMPLING_SHARE = 20, TIGHTEST_SHARE = 25, FIRST_FILL_SHARE = 45, SAMPLES = 24, TAILS = 12 };

// Percentages of the waste to beat, the least at which a new room and a shortened one aim.
enum { NEW_ROOM_AIM = 70, SHORTER_ROOM_AIM = 92 };

enum { FEW_PIECES = 40, FEW_LINES = 6, MOST_CUT_DOUBLINGS = 3 };

static const float PRIORITY_RISE = 0.05F, PRIORITY_KEPT = 0.99F;

// False if memory runs out.
static bool searcher_create(SearchWorker *searcher, LayoutJob *job, Arena *arena, const PageNeeds *needs,
                            const PieceSet *set) {
    size_t pieces = (size_t)set->piece_count, kinds = (size_t)set->kind_count;
    *searcher = (SearchWorker){
        .needs = needs,
        .task = {.set = set, .cpu = job->cpu},
        .current.spots = JOB_ARRAY(job, arena, Spot, pieces),
        .trial.spots = JOB_ARRAY(job, arena, Spot, pieces),
        .found.spots = JOB_ARRAY(job, arena, Spot, pieces),
        .estimate = INT64_MAX,
        .priorities = {JOB_ARRAY(job, arena, float, kinds), JOB_ARRAY(job, arena, float, kinds)},
        .left = JOB_ARRAY(job, arena, int, kinds)};
    return !job_failed(job);
}

static float draw(SearchWorker *searcher, float low, float high) {
    return low + (high - low) * (float)random_below(&searcher->random, 1001) / 1000;
}

static int64_t shortfall(const SearchWorker *searcher, const RectPacking *packing) {
    return searcher->needs->area - packing->area;
}

static int room_width(const SearchWorker *searcher) {
    return size_turned(searcher->task.room, searcher->task.transposed).w;
}

// The waste that a new room should allow: a little less than that of the page to beat.
static int64_t draw_waste(SearchWorker *searcher, int least_percent) {
    int64_t waste = min_int64(searcher->cost, size_area(searcher->needs->room)) - searcher->needs->area;
    return waste * random_between(&searcher->random, least_percent, 100) / 100;
}

static bool set_room(SearchWorker *searcher, int width, int64_t waste) {
    const PageNeeds *needs = searcher->needs;
    bool transposed = searcher->task.transposed;
    width = page_round_width(needs, transposed, width);
    int64_t height = (needs->area + (waste < width ? width - 1 : waste)) / width;
    searcher->work_left -= WORK_FOR_A_DRAW;
    return page_room_to_beat(needs, transposed, width, height, searcher->cost, &searcher->task.room);
}

// A row of some pieces, if one ends in the range. Where sizes repeat, other widths may be impossible to fill.
static int draw_row_width(SearchWorker *searcher, WidthRange range, int near) {
    const PieceSet *set = searcher->task.set;
    int width = 0;
    while (width < near) {
        const Shape *shape =
            &set->shapes[searcher->task.transposed][random_below(&searcher->random, set->shape_count)];
        int count = random_between(&searcher->random, 1, set->kinds[shape->kind].count);
        width += shape->size.w * min_int(count, (near - width - 1) / shape->size.w + 1);
    }
    return width <= range.high ? width : near;
}

// Narrow rooms are likelier: most waste arises at the far end, which is as long as the room is wide.
static bool draw_room(SearchWorker *searcher) {
    for (int i = 0; i < MOST_DRAWS; i++) {
        searcher->task.transposed = searcher->may_transpose && random_below(&searcher->random, 2);
        int64_t waste = draw_waste(searcher, NEW_ROOM_AIM);
        PageNeeds needs = *searcher->needs;
        needs.area += waste;
        WidthRange range = page_widths(&needs, searcher->task.transposed, needs.area);
        int spread =
            (range.high - range.low) >> random_between(&searcher->random, searcher->may_transpose ? 0 : 1, 4);
        int width = range.low + random_below(&searcher->random, spread + 1);
        width = random_below(&searcher->random, 2) ? draw_row_width(searcher, range, width) : width;
        if (set_room(searcher, width, waste)) {
            return true;
        }
    }
    return false;
}

// The tighter the room, the less a neat skyline is worth wasting.
static void draw_bias(SearchWorker *searcher, int64_t allowed_waste) {
    BeamTask *task = &searcher->task;
    float percent = (float)searcher->needs->area / 100;
    float tight = percent / ((float)allowed_waste + percent / 40);
    task->seed = random_next(&searcher->random);
    task->bias.scale = -draw(searcher, 0, tight);
    task->bias.size = -draw(searcher, 0, 2);
    task->keeps_variants = task->set->piece_count < FEW_PIECES && random_below(&searcher->random, 2);
}

// Completes `searcher->trial` as far as it can with about this much work. False if that is too little.
static bool fill(SearchWorker *searcher, int64_t work) {
    BeamTask *task = &searcher->task;
    RectPacking *trial = &searcher->trial;
    task->priorities = searcher->priorities[task->transposed];
    task->breadth = beam_wide_breadth_for(task, max_int(task->set->piece_count - trial->count, 1), work);
    int64_t done = task->breadth ? beam_fill(task, searcher->scratch, trial) : 0;
    searcher->out_of_memory |= done < 0;
    searcher->work_left -=
        done + WORK_FOR_A_DRAW + (int64_t)room_width(searcher) * WORK_FOR_A_COLUMN + trial->count;
    searcher->work_left = searcher->out_of_memory ? 0 : searcher->work_left;
    if (!shortfall(searcher, trial) && page_cost(searcher->needs, trial->extent) < searcher->cost) {
        searcher->cost = page_cost(searcher->needs, trial->extent);
        rect_packing_copy(&searcher->found, trial);
    }
    return done > 0;
}

static bool fill_afresh(SearchWorker *searcher, int64_t work) {
    rect_packing_clear(&searcher->trial);
    return fill(searcher, work);
}

// Kinds that are left over get a higher priority, as in sequential value correction (Mukhacheva and
// Zalgaller).
static void learn_priorities(SearchWorker *searcher) {
    const PieceSet *set = searcher->task.set;
    float *priorities = searcher->priorities[searcher->task.transposed];
    float typical_area = (float)searcher->needs->area / (float)set->piece_count;
    for (int kind = 0; kind < set->kind_count; kind++) {
        searcher->left[kind] = set->kinds[kind].count;
    }
    for (int i = 0; i < searcher->trial.count; i++) {
        searcher->left[searcher->trial.spots[i].kind]--;
    }
    for (int kind = 0; kind < set->kind_count; kind++) {
        float share = (float)size_area(set->kinds[kind].size) / typical_area;
        priorities[kind] = priorities[kind] * PRIORITY_KEPT +
                           PRIORITY_RISE * share * (float)side_of_square(searcher->left[kind]);
    }
}

static int64_t estimate_of(const SearchWorker *searcher, const RectPacking *packing) {
    int64_t missing = shortfall(searcher, packing);
    return missing ? size_area(searcher->task.room) + 2 * missing
                   : page_cost(searcher->needs, packing->extent);
}

// Tries rooms with a narrow beam, and leaves the most promising in the task.
static bool sample_rooms(SearchWorker *searcher, int64_t work) {
    BeamTask best = {0};
    int64_t best_estimate = INT64_MAX;
    int64_t each = work / SAMPLES;
    for (int64_t end = searcher->work_left - work;
         searcher->work_left > end && !searcher->out_of_memory && draw_room(searcher);) {
        draw_bias(searcher, size_area(searcher->task.room) - searcher->needs->area);
        searcher->task.spare_area = searcher->needs->area;
        while (!fill_afresh(searcher, each)) {
            if (each > work) {
                return false;
            }
            each = 2 * each + 1;
        }
        learn_priorities(searcher);
        if (estimate_of(searcher, &searcher->trial) < best_estimate) {
            best_estimate = estimate_of(searcher, &searcher->trial);
            best = searcher->task;
        }
    }
    searcher->task = best.set ? best : searcher->task;
    return best.set;
}

static void keep_trial(SearchWorker *searcher) {
    RectPacking spare = searcher->current;
    searcher->current = searcher->trial;
    searcher->trial = spare;
    searcher->estimate = min_int64(searcher->estimate, estimate_of(searcher, &searcher->current));
}

// If the room no longer beats the best page, shortens it and drops what sticks out.
static bool shorten_room(SearchWorker *searcher) {
    if (shortfall(searcher, &searcher->current) &&
        page_cost(searcher->needs, searcher->task.room) < searcher->cost) {
        return true;
    }
    if (!set_room(searcher, room_width(searcher), draw_waste(searcher, SHORTER_ROOM_AIM))) {
        searcher->estimate = INT64_MAX;
        return false;
    }
    rect_packing_cut(&searcher->current, searcher->current, searcher->task.set, searcher->task.room,
                     searcher->task.transposed, INT32_MAX);
    return true;
}

// Goes on from a complete packing.
static void searcher_adopt(SearchWorker *searcher, const RectPacking *packing, bool transposed) {
    rect_packing_copy(&searcher->current, packing);
    searcher->task.transposed = transposed;
    searcher->task.room = packing->extent;
    searcher->estimate = page_cost(searcher->needs, packing->extent);
}

// A room with no line to spare is quick to search, since nearly every skyline soon fails.
static void try_tightest_room(SearchWorker *searcher, int64_t work) {
    BeamTask task = searcher->task;
    if (draw_waste(searcher, 100) < (int64_t)FEW_LINES * room_width(searcher) &&
        set_room(searcher, room_width(searcher), 0)) {
        draw_bias(searcher, size_area(searcher->task.room) - searcher->needs->area);
        searcher->task.spare_area = 0;
        fill_afresh(searcher, work);
    }
    searcher->task = task;
}

// Spends part of the work left on choosing a new room and filling it.
static void searcher_restart(SearchWorker *searcher) {
    int64_t work = searcher->work_left;
    searcher->estimate = INT64_MAX;
    if (!sample_rooms(searcher, work * SAMPLING_SHARE / 100)) {
        return;
    }
    try_tightest_room(searcher, work * TIGHTEST_SHARE / 100);
    rect_packing_clear(&searcher->current);
    if (shorten_room(searcher) && fill_afresh(searcher, work * FIRST_FILL_SHARE / 100)) {
        keep_trial(searcher);
    }
}

// From a row or two to most of the room, with each doubling about as likely.
static int draw_cut(SearchWorker *searcher) {
    int height = size_turned(searcher->task.room, searcher->task.transposed).h;
    int rows = side_of_square((int64_t)searcher->task.set->piece_count * height / room_width(searcher)) + 1;
    int doublings = 1;
    while (doublings < MOST_CUT_DOUBLINGS &&
           3 << doublings < (searcher->stays_at_far_end ? rows / 3 : 2 * rows)) {
        doublings++;
    }
    float depth = draw(searcher, 1.5F, 3);
    depth *= (float)(1 << random_below(&searcher->random, doublings));
    return height - (int)(depth * (float)height / (float)rows);
}

// Spends the rest on packing the room's far end again, and shortens the room whenever all pieces fit.
static void searcher_improve(SearchWorker *searcher) {
    BeamTask *task = &searcher->task;
    int64_t work = searcher->work_left / TAILS;
    while (searcher->work_left > 0 && searcher->estimate != INT64_MAX && shorten_room(searcher)) {
        rect_packing_cut(&searcher->trial, searcher->current, task->set, task->room, task->transposed,
                         draw_cut(searcher));
        task->spare_area = random_below(&searcher->random, 3) ? shortfall(searcher, &searcher->current) : 0;
        draw_bias(searcher, size_area(task->room) - searcher->needs->area + task->spare_area);
        if (fill(searcher, work >> random_below(&searcher->random, 4)) &&
            searcher->trial.area >= searcher->current.area) {
            keep_trial(searcher);
        }
    }
}

/* The rounds */

enum { SEARCHERS = 8 };

// About five seconds of one core. A few pieces have few arrangements, and get less.
static const int64_t MOST_WORK = 3000000000;
enum { PIECES_FOR_MOST_WORK = 32 };

typedef struct Round {
    int share; // of the work, in thousandths
    int kept;  // the searchers that do not start again
} Round;

static const Round rounds[] = {{2, 2},   {5, 2},   {13, 2},          {30, 2},         {70, 2},
                               {160, 2}, {420, 2}, {150, SEARCHERS}, {150, SEARCHERS}};

typedef struct DeepSearch {
    LayoutJob *job;
    DeepGoal goal;
    PageNeeds needs;
    PieceSet set;
    RectPacking best;
    int64_t cost; // of the best, or of the page to beat
    SearchWorker searchers[SEARCHERS];
    bool restarts[SEARCHERS];
    Scratch *scratches; // one for each worker
} DeepSearch;

static void run_searcher(void *context, size_t index, int worker) {
    DeepSearch *deep = context;
    SearchWorker *searcher = &deep->searchers[index];
    searcher->scratch = &deep->scratches[worker];
    if (deep->restarts[index] && deep->goal == DEEP_FAR_END) {
        searcher_adopt(searcher, &deep->best, false);
    } else if (deep->restarts[index]) {
        searcher_restart(searcher);
    }
    searcher_improve(searcher);
}

static int rank_of(const DeepSearch *deep, int searcher) {
    int place = 0;
    for (int other = 0; other < SEARCHERS; other++) {
        int64_t a = deep->searchers[other].estimate, b = deep->searchers[searcher].estimate;
        place += a < b || (a == b && other < searcher);
    }
    return place;
}

static void run_round(DeepSearch *deep, int64_t work, int kept) {
    for (int i = 0; i < SEARCHERS; i++) {
        SearchWorker *searcher = &deep->searchers[i];
        deep->restarts[i] = searcher->estimate == INT64_MAX || rank_of(deep, i) >= kept;
        searcher->cost = deep->cost;
        searcher->work_left = work / SEARCHERS;
    }
    if (!job_run(deep->job, SEARCHERS, run_searcher, deep)) {
        return;
    }
    for (const SearchWorker *searcher = deep->searchers; searcher < deep->searchers + SEARCHERS; searcher++) {
        if (searcher->out_of_memory) {
            deep->job->outcome = LAYOUT_NO_MEMORY;
        } else if (searcher->cost < deep->cost) {
            deep->cost = searcher->cost;
            rect_packing_copy(&deep->best, &searcher->found);
        }
    }
}

// The first two searchers go on from where the pieces are.
static void adopt_places(DeepSearch *deep) {
    RectPacking *packing = &deep->best;
    for (int number = 0; number < deep->set.kind_count; number++) {
        const Kind *kind = &deep->set.kinds[number];
        for (int i = 0; i < kind->count; i++) {
            inlay_placement at = kind->pieces[i]->at;
            Shape shape = {size_turned(kind->size, at.rotated), number, at.rotated};
            rect_packing_add(packing, &shape, at.x, at.y, false);
        }
    }
    deep->cost = page_cost(&deep->needs, packing->extent);
    searcher_adopt(&deep->searchers[0], packing, false);
    searcher_adopt(&deep->searchers[1], packing, deep->goal != DEEP_FAR_END);
}

static bool prepare(DeepSearch *deep, Arena *arena, RectList list) {
    LayoutJob *job = deep->job;
    deep->best.spots = JOB_ARRAY(job, arena, Spot, list.count);
    deep->scratches = job_create_scratches(job, arena);
    bool ready = piece_set_create(&deep->set, job, arena, list);
    for (int i = 0; i < SEARCHERS && ready; i++) {
        ready = searcher_create(&deep->searchers[i], job, arena, &deep->needs, &deep->set);
        deep->searchers[i].random = (Random){(uint64_t)i};
        deep->searchers[i].may_transpose = deep->goal != DEEP_FROM_THE_TOP;
        deep->searchers[i].stays_at_far_end = deep->goal == DEEP_FAR_END;
    }
    return ready && !job_failed(job);
}

static bool search(DeepSearch *deep, int64_t work) {
    if (deep->goal == DEEP_SMALLER || deep->goal == DEEP_FAR_END) {
        adopt_places(deep);
    }
    int64_t first_cost = deep->cost;
    for (size_t i = 0; i < COUNT_OF(rounds) && !(deep->goal == DEEP_ANY && deep->best.count); i++) {
        run_round(deep, work / 1000 * rounds[i].share, rounds[i].kept);
    }
    job_free_scratches(deep->job, deep->scratches);
    return deep->cost < first_cost;
}

bool deep_search(LayoutJob *job, RectList list, DeepGoal goal, int64_t work) {
    DeepSearch deep = {.job = job, .goal = goal, .needs = page_needs(job, list), .cost = INT64_MAX};
    Arena arena = {job->allocator};
    bool found =
        deep.needs.area <= size_area(job->room) && prepare(&deep, &arena, list) && search(&deep, work);
    if (deep.best.count) {
        piece_set_assign(&deep.set, &deep.best, NULL);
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
