// Greedy passes give a first page. Rounds of beam searches then try new widths, and last of all pack the far
// end of the best page again, where most of its waste lies.
#include "pack/rect/page_search.h"
#include "base/hash.h"
#include "pack/rect/fill.h"
#include "pack/rect/job.h"

enum { GREEDY_WORK_FOR_A_PIECE = 120, MOST_GREEDY_WIDTHS = 8, FEW_PIECES = 8 };
enum { FULL_SEARCHES = 14, TAIL_BREADTH = 8, TAIL_PERCENT = 40 };
enum { MOST_TRIALS = 8, WORK_FOR_A_TRIAL = 4000000, MOST_DRAWS = 24 };

// In thousandths of the area. Work is cut back as the waste falls from the first to the second.
enum { LARGE_WASTE = 8, TINY_WASTE = 2 };

typedef struct Trial {
    BeamTask task;
    Greedy *greedy;
    RectPacking packing;
    int64_t work;  // -1 if memory ran out
    int64_t waste; // that the room is meant to allow
    bool on_tail;
} Trial;

typedef struct Search {
    LayoutJob *job;
    PageGoal goal;
    PageNeeds needs;
    PieceSet set;
    RectPacking best;
    bool best_transposed;
    int64_t cost; // of the best, or of the page to beat
    int64_t work_allowed, work_done;
    Random random;
    Trial trials[MOST_TRIALS];
    size_t trial_count, planned_count; // of a round
    Scratch *scratches;                // one for each worker
} Search;

static void keep_if_better(Search *search, RectPacking *packing, bool transposed) {
    if (packing->count == search->set.piece_count &&
        page_cost(&search->needs, packing->extent) < search->cost) {
        RectPacking spare = search->best;
        search->best = *packing;
        *packing = spare;
        search->best_transposed = transposed;
        search->cost = page_cost(&search->needs, search->best.extent);
    }
}

static bool is_finished(const Search *search) {
    return job_failed(search->job) || (search->goal == PAGE_ANY && search->best.count);
}

static int64_t work_worth_doing(const Search *search) {
    int64_t waste =
        min_int64(search->cost - search->needs.area, search->needs.area) * 1000 / search->needs.area;
    return waste < TINY_WASTE ? 0 : search->work_allowed / LARGE_WASTE * min_int64(waste, LARGE_WASTE);
}

// The trials of one round start from the same best page, so their order and their workers do not matter.
static void run_round(Search *search, PoolTask run) {
    size_t count = search->planned_count;
    search->planned_count = 0;
    if (!count || !job_run(search->job, count, run, search)) {
        return;
    }
    for (Trial *trial = search->trials; trial < search->trials + count; trial++) {
        if (trial->work < 0) {
            search->job->outcome = LAYOUT_NO_MEMORY;
        }
        search->work_done += trial->work;
        keep_if_better(search, &trial->packing, trial->task.transposed);
    }
}

static void run_greedy(void *context, size_t index, int worker) {
    (void)worker;
    Trial *trial = &((Search *)context)->trials[index];
    greedy_reset(trial->greedy);
    greedy_fill(trial->greedy, trial->task.room, trial->task.transposed, (RectList){0}, &trial->packing);
    trial->work = (int64_t)trial->packing.count * GREEDY_WORK_FOR_A_PIECE;
}

// The pass waits for a round to fill.
static void plan_greedy(Search *search, bool transposed, int width) {
    int height = page_height_below(&search->needs, transposed, width, search->cost);
    if (is_finished(search) || (int64_t)width * height < search->needs.area) {
        return;
    }
    BeamTask *task = &search->trials[search->planned_count++].task;
    task->transposed = transposed;
    task->room = size_turned((inlay_size){width, height}, transposed);
    if (search->planned_count == (search->goal == PAGE_ANY ? 1 : search->trial_count)) {
        run_round(search, run_greedy);
    }
}

static void try_largest_page(Search *search) {
    plan_greedy(search, false, search->needs.room.w);
    plan_greedy(search, true, search->needs.room.h);
    run_round(search, run_greedy);
}

// It gets a small share of the work, or most of it where a beam search would take too long.
static void try_greedy_widths(Search *search) {
    int pieces = search->set.piece_count;
    if (pieces <= FEW_PIECES) { // one row or column may be best
        try_largest_page(search);
    }
    bool alone = !beam_breadth_for(&search->set, pieces, search->work_allowed / FULL_SEARCHES);
    int64_t passes = search->work_allowed / (alone ? 4 : 50) / GREEDY_WORK_FOR_A_PIECE / pieces;
    int count = (int)min_int64(passes, alone ? 50 * MOST_GREEDY_WIDTHS : MOST_GREEDY_WIDTHS) + 1;
    WidthRange ranges[] = {page_widths(&search->needs, false, search->needs.area * 9 / 8),
                           page_widths(&search->needs, true, search->needs.area * 9 / 8)};
    int previous[2] = {0};
    for (int i = 0;
         i < count && search->goal != PAGE_ANY && search->work_done <= work_worth_doing(search) / 2; i++) {
        for (int transposed = 0; transposed < 2; transposed++) {
            WidthRange range = ranges[transposed];
            int width = range.high - (range.high - range.low) * (2 * i + 1) / (2 * count);
            width = page_round_width(&search->needs, transposed, width);
            if (width != previous[transposed]) {
                plan_greedy(search, transposed, width);
            }
            previous[transposed] = width;
        }
    }
    run_round(search, run_greedy);
    if (search->cost == INT64_MAX) {
        try_largest_page(search);
    }
}

// Gives the trial a room of this width that allows its waste, or less if that is needed to beat the best.
static bool set_room(const Search *search, Trial *trial, int width) {
    const PageNeeds *needs = &search->needs;
    int64_t height = (needs->area + trial->waste + width - 1) / width;
    return page_room_to_beat(needs, trial->task.transposed, width, height, search->cost, &trial->task.room);
}

// Copies `from` to the trial, less about `rows` rows of pieces at its far end. The two may be the same.
static void drop_tail(const Search *search, Trial *trial, RectPacking from, float rows) {
    bool transposed = trial->task.transposed;
    inlay_size room = size_turned(trial->task.room, transposed);
    float row = (float)room.h / (float)side_of_square(search->set.piece_count);
    int cut = size_turned(from.extent, transposed).h - (int)(rows * row);
    rect_packing_cut(&trial->packing, from, &search->set, trial->task.room, transposed, cut);
}

// After a near miss, it keeps most of the page and tries the rest in a longer room.
static bool relax(const Search *search, Trial *trial) {
    inlay_size room = trial->task.room;
    int width = size_turned(room, trial->task.transposed).w;
    int64_t allowed = size_area(room) - search->needs.area;
    trial->waste = allowed + allowed / 4 + 1;
    if (trial->on_tail || !set_room(search, trial, width) || size_area(trial->task.room) <= size_area(room)) {
        return false;
    }
    drop_tail(search, trial, trial->packing, 2);
    trial->task.breadth = min_int(trial->task.breadth, TAIL_BREADTH);
    return true;
}

static void run_beam(void *context, size_t index, int worker) {
    Search *search = context;
    Trial *trial = &search->trials[index];
    do {
        int64_t work = beam_fill(&trial->task, &search->scratches[worker], &trial->packing);
        trial->work = work < 0 ? -1 : trial->work + work;
    } while (trial->work >= 0 && trial->work < search->work_allowed / 2 &&
             trial->packing.count < search->set.piece_count && relax(search, trial));
}

// Aims a little beyond the best so far, and at least at what so many pieces usually reach.
static bool plan_new_width(Search *search, Trial *trial) {
    PageNeeds needs = search->needs;
    int pieces = search->set.piece_count;
    trial->task.transposed = random_below(&search->random, 2);
    trial->task.breadth = beam_breadth_for(&search->set, pieces, search->work_allowed / FULL_SEARCHES);
    int64_t usual_waste = needs.area * random_between(&search->random, 22, 42) / 100 / side_of_square(pieces);
    trial->waste = min_int64((search->cost - needs.area) / 6 * 5, usual_waste);
    trial->waste = search->goal == PAGE_ANY ? size_area(needs.room) - needs.area : trial->waste;
    needs.area += trial->waste;
    WidthRange range = page_widths(&needs, trial->task.transposed, needs.area);
    int width = range.low + random_below(&search->random, (range.high - range.low) / 2 + 1);
    rect_packing_clear(&trial->packing);
    return trial->task.breadth &&
           set_room(search, trial, page_round_width(&needs, trial->task.transposed, width));
}

static bool plan_tail(Search *search, Trial *trial) {
    bool transposed = trial->task.transposed = search->best_transposed;
    int64_t waste = search->cost - search->needs.area;
    trial->waste = waste - waste / 100 * random_below(&search->random, 10);
    int width = size_turned(search->best.extent, transposed).w;
    if (!set_room(search, trial, page_round_width(&search->needs, transposed, width))) {
        return false;
    }
    drop_tail(search, trial, search->best, (float)random_between(&search->random, 12, 40) / 10);
    int64_t pieces = search->set.piece_count - trial->packing.count;
    int64_t affordable = search->work_allowed / FULL_SEARCHES / (pieces * (pieces + 300) + 1);
    trial->task.breadth = (int)min_int64(affordable, TAIL_BREADTH);
    return affordable > 0;
}

static bool plan_trial(Search *search, Trial *trial, bool prefer_tail) {
    trial->work = 0;
    trial->task.seed = random_next(&search->random);
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        trial->on_tail = search->best.count && prefer_tail == (draw < MOST_DRAWS / 2);
        if (trial->on_tail ? plan_tail(search, trial) : plan_new_width(search, trial)) {
            return true;
        }
    }
    return false;
}

static void try_beams(Search *search) {
    while (!is_finished(search) && search->work_done < work_worth_doing(search)) {
        bool late = search->work_done > work_worth_doing(search) / 100 * (100 - TAIL_PERCENT);
        while (search->planned_count < search->trial_count &&
               plan_trial(search, &search->trials[search->planned_count], late)) {
            search->planned_count++;
        }
        if (!search->planned_count) {
            return;
        }
        run_round(search, run_beam);
    }
}

static void search_page(Search *search, Arena *arena) {
    LayoutJob *job = search->job;
    size_t pieces = (size_t)search->set.piece_count;
    search->trial_count = (size_t)min_int64(2 + search->work_allowed / WORK_FOR_A_TRIAL / 4 * 2, MOST_TRIALS);
    search->best.spots = JOB_ARRAY(job, arena, Spot, pieces);
    for (size_t i = 0; i < search->trial_count; i++) {
        search->trials[i].task = (BeamTask){.set = &search->set, .cpu = job->cpu};
        search->trials[i].packing.spots = JOB_ARRAY(job, arena, Spot, pieces);
        search->trials[i].greedy = greedy_create(job, arena, &search->set);
    }
    search->scratches = job_create_scratches(job, arena);
    if (job_failed(job)) {
        return;
    }
    try_greedy_widths(search);
    try_beams(search);
    job_free_scratches(job, search->scratches);
    piece_set_assign(&search->set, &search->best, NULL);
}

bool page_search(LayoutJob *job, RectList list, PageGoal goal, int64_t work) {
    Search search = {.job = job, .goal = goal, .needs = page_needs(job, list), .cost = INT64_MAX};
    if (search.needs.area > size_area(job->room)) {
        return false;
    }
    if (goal == PAGE_SMALLER) {
        search.cost = page_cost(&search.needs, list_extent(list));
    }
    search.work_allowed = work;
    search.random.state = job->seed;
    Arena arena = {job->allocator};
    if (piece_set_create(&search.set, job, &arena, list)) {
        search_page(&search, &arena);
    }
    arena_free(&arena);
    return search.best.count > 0;
}
