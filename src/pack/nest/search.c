// Two independent searches for a small page run side by side in rounds. They first try whole pages of several
// widths, and then refill the far end of the best, where most of its waste lies.
#include "pack/nest/search.h"
#include "base/hash.h"
#include "pack/nest/packing.h"
#include "pack/rect/job.h"

/** It holds a room that would beat the best page, and the fullest packing in such a room so far. */
typedef struct SearchWorker {
    const PageNeeds *needs;
    PassLimits limits;
    const LayoutJob *job;
    Random random;
    Packing current; /**< Empty if it has no such room. */
    Packing trial;
    Packing found; /**< The last that held every piece and beat the cost. */
    int64_t cost;  /**< To beat; INT64_MAX until some page holds every piece. */
    int64_t work;  /**< Done so far. */
    bool is_out_of_memory;
} SearchWorker;

enum { WORK_FOR_A_ROOM = 2000, PIECES_IN_A_ROW = 16 };

// What is filled again, in percent: its depth of a row's, and its reach each way of the room's width.
enum { LEAST_DEPTH = 50, MOST_DEPTH = 250, LEAST_REACH = 10, MOST_REACH = 70 };

// Shortens the room until it beats the cost, and drops what sticks out. If no room can, it drops everything.
static bool shorten_room(const SearchWorker *searcher, Packing *packing) {
    inlay_size room;
    bool can_win =
        packing->room.w && page_room_to_beat(searcher->needs, packing->is_transposed, packing->room.w,
                                             packing->room.h, searcher->cost, &room);
    packing->room = can_win ? (inlay_size){packing->room.w, size_turned(room, packing->is_transposed).h}
                            : (inlay_size){0, 0};
    packing_cut(packing, (Span){0, INT32_MAX}, packing->room.h);
    return can_win;
}

// Sets the cost to beat, and shortens the room to suit.
static void searcher_aim(SearchWorker *searcher, int64_t cost) {
    searcher->cost = cost;
    shorten_room(searcher, &searcher->current);
}

static void fill_trial(SearchWorker *searcher, int cut) {
    Packing *trial = &searcher->trial;
    int64_t work =
        pass_run((Pass){searcher->job, searcher->limits, random_next(&searcher->random), cut}, trial);
    searcher->is_out_of_memory |= work < 0;
    searcher->work += work;
    bool is_complete = packing_is_complete(trial);
    if (is_complete) {
        int64_t cost = page_cost(searcher->needs, packing_page_extent(trial));
        if (cost < searcher->cost) {
            packing_copy(&searcher->found, trial);
            searcher_aim(searcher, cost);
        }
        shorten_room(searcher, trial);
    }
    if ((is_complete && trial->count) || trial->area >= searcher->current.area) {
        packing_copy(&searcher->current, trial);
    }
}

// Fills a new room from nothing, if it could beat the cost, and moves there if it holds more.
static void searcher_try_width(SearchWorker *searcher, bool is_transposed, int width) {
    packing_reset(&searcher->trial, is_transposed, (inlay_size){width, INT32_MAX});
    searcher->work += WORK_FOR_A_ROOM;
    if (shorten_room(searcher, &searcher->trial)) {
        fill_trial(searcher, 0);
    }
}

// The mean length of the pieces that were placed last.
static int row_depth(const Packing *packing) {
    int count = min_int(packing->count, PIECES_IN_A_ROW), sum = 0;
    for (int i = packing->count - count; i < packing->count; i++) {
        sum += packing_profile(packing, packing->items[i])->size.h;
    }
    return sum / max_int(count, 1);
}

// Fills parts of the room's far end again, until it has done this much work in all.
static void searcher_refill(SearchWorker *searcher, int64_t work) {
    const Packing *current = &searcher->current;
    Random *random = &searcher->random;
    while (searcher->work < work && current->count && !searcher->is_out_of_memory) {
        int strip_count = current->room.w / current->classes->strip_width;
        int middle = random_below(random, strip_count);
        int reach = strip_count * random_between(random, LEAST_REACH, MOST_REACH) / 100;
        int cut =
            current->room.h - row_depth(current) * random_between(random, LEAST_DEPTH, MOST_DEPTH) / 100;
        packing_copy(&searcher->trial, current);
        packing_cut(&searcher->trial, (Span){middle - reach, middle + reach}, cut);
        fill_trial(searcher, cut);
    }
}

/* The rounds */

enum { SEARCHERS = 2, LEAST_WINDOW = 8, REFILL_ROUNDS = 4 };

// In 256ths of the widths that are worth trying. A narrow page has less of the ragged last row.
enum { FIRST_WIDTH_SHARE = 16, WIDEST_SHARE = 80 };

// In percent: the work that goes to whole pages, and the most area that refilling is likely to add.
enum { WIDTHS_SHARE = 25, FEW_PIECES_WIDTHS_SHARE = 70, NEAR_MISS = 3 };

/** In percent of its area, for one try. */
enum { MOST_SQUARE_SHRINKAGE = 8 };

/** With so few pieces a pass costs little, and much depends on which comes first. */
enum { FEW_PIECES = 24 };

/** A few pieces have few arrangements, however large they are. */
enum { MOST_SIDE_FOR_A_PAIR = 4, MOST_SIDE = 3000 };

typedef struct Budget {
    int strips; /**< The fewest that a typical piece spans. */
    PassLimits limits;
    int scorings;        /**< Limits the shapes times the window. */
    int work_for_a_side; /**< Of each searcher, for each pixel along a square of the pieces' area. */
} Budget;

static const Budget budgets[] = {
    [EFFORT_FAST] = {48, {32, 8}, 60000, 0},
    [EFFORT_GOOD] = {96, {256, 48}, 450000, 7000},
    [EFFORT_BEST] = {192, {512, 96}, 3000000, 100000},
};

typedef struct Attempt {
    bool is_transposed;
    int width;
} Attempt;

typedef struct Search {
    LayoutJob *job;
    ShapeClasses classes;
    PageNeeds needs;
    PassLimits limits;
    SearchWorker searchers[SEARCHERS];
    Attempt attempts[SEARCHERS];
    int64_t work; /**< That each searcher is to have done by the end of the round. */
    Packing best; /**< The smallest that holds every piece; until there is one, the fullest. */
    int64_t cost; /**< Of the best; INT64_MAX until it is complete. */
    Random random;
} Search;

int64_t nest_work(const LayoutRules *rules, int64_t area) {
    int64_t work = budgets[rules->effort].work_for_a_side * min_int64(side_of_square(area), MOST_SIDE);
    return rules->effort == EFFORT_BEST ? best_effort_share(rules, work) : work;
}

static void try_width(void *context, size_t index, int worker) {
    (void)worker;
    Search *search = context;
    Attempt attempt = search->attempts[index];
    searcher_try_width(&search->searchers[index], attempt.is_transposed, attempt.width);
}

static void refill(void *context, size_t index, int worker) {
    (void)worker;
    Search *search = context;
    searcher_refill(&search->searchers[index], search->work);
}

// Only this passes between the searchers, so the number of threads changes nothing.
static void share_results(Search *search) {
    SearchWorker *end = search->searchers + SEARCHERS;
    for (const SearchWorker *searcher = search->searchers; searcher < end; searcher++) {
        if (searcher->is_out_of_memory) {
            search->job->outcome = LAYOUT_NO_MEMORY;
        } else if (searcher->cost < search->cost) {
            search->cost = searcher->cost;
            packing_copy(&search->best, &searcher->found);
        } else if (searcher->current.area > search->best.area) {
            packing_copy(&search->best, &searcher->current);
        }
    }
    const SearchWorker *leader = search->searchers;
    for (SearchWorker *searcher = search->searchers; searcher < end; searcher++) {
        searcher_aim(searcher, search->cost);
        leader = searcher->current.area > leader->current.area ? searcher : leader;
    }
    for (SearchWorker *searcher = search->searchers; searcher < end; searcher++) {
        if (searcher->current.area < leader->current.area) {
            packing_copy(&searcher->current, &leader->current);
        }
    }
}

static bool run_round(Search *search, PoolTask task) {
    if (job_run(search->job, SEARCHERS, task, search)) {
        share_results(search);
    }
    return !job_failed(search->job);
}

static bool is_complete(const Search *search) {
    return search->cost != INT64_MAX;
}

static bool has_few_pieces(const Search *search) {
    return search->classes.piece_count <= FEW_PIECES;
}

static Attempt narrow_attempt(const Search *search, bool transposed, int64_t area, int share) {
    PageNeeds needs = search->needs;
    needs.area = area;
    WidthRange range = page_widths(&needs, transposed, area);
    return (Attempt){
        transposed, page_round_width(&needs, transposed, range.low + (range.high - range.low) * share / 256)};
}

static Attempt widest_attempt(const Search *search, bool transposed) {
    return (Attempt){transposed, size_turned(search->job->room, transposed).w};
}

static void find_any_page(Search *search) {
    for (int i = 0; i < SEARCHERS; i++) {
        search->attempts[i] = narrow_attempt(search, i % 2, search->classes.area * 5 / 4, FIRST_WIDTH_SHARE);
    }
    if (!run_round(search, try_width) || is_complete(search)) {
        return;
    }
    bool is_new = false;
    for (int i = 0; i < SEARCHERS; i++) {
        is_new |= search->attempts[i].width != widest_attempt(search, i % 2).width;
        search->attempts[i] = widest_attempt(search, i % 2);
    }
    if (is_new) {
        run_round(search, try_width);
    }
}

static bool try_other_widths(Search *search, int round) {
    Random *random = &search->random;
    int64_t area = size_area(page_around(search->job->rules, packing_page_extent(&search->best)));
    if (search->job->rules->square) { // it cannot shrink along one side alone
        area -= area * random_between(random, 1, MOST_SQUARE_SHRINKAGE) / 100;
    }
    for (int i = 0; i < SEARCHERS; i++) {
        bool transposed =
            search->best.is_transposed != (i && (has_few_pieces(search) || random_below(random, 2)));
        search->attempts[i] =
            is_complete(search) ? narrow_attempt(search, transposed, area, random_below(random, WIDEST_SHARE))
                                : widest_attempt(search, transposed);
        search->searchers[i].limits.window =
            has_few_pieces(search) && round % 2 == 0 ? 1 : search->limits.window;
    }
    return run_round(search, try_width);
}

// A page beyond 2:1 gets another try, whatever the work.
static void improve(Search *search, int64_t work) {
    int64_t for_widths = work / 100 * (has_few_pieces(search) ? FEW_PIECES_WIDTHS_SHARE : WIDTHS_SHARE);
    bool is_due =
        is_complete(search) && !page_has_good_aspect(&search->needs, packing_page_extent(&search->best));
    for (int round = 0; (is_due && !round) || search->searchers->work < for_widths; round++) {
        if (!try_other_widths(search, round)) {
            return;
        }
    }
    search->work = 0;
    for (SearchWorker *searcher = search->searchers; searcher < search->searchers + SEARCHERS; searcher++) {
        searcher->limits = search->limits;
        searcher->work = 0;
    }
    for (int round = 0; round < REFILL_ROUNDS && work && !job_failed(search->job); round++) {
        search->work += (work - for_widths) / REFILL_ROUNDS;
        run_round(search, refill);
    }
}

static bool prepare_search(Search *search, ShapedList pieces, Arena *arena) {
    LayoutJob *job = search->job;
    const Budget *budget = &budgets[job->rules->effort];
    const ShapeClasses *classes = &search->classes;
    RectList list = {JOB_ARRAY(job, arena, PackRect *, pieces.count), pieces.count};
    if (!list.pieces || !shape_classes_create(job, pieces, budget->strips, arena, &search->classes)) {
        return false;
    }
    for (size_t i = 0; i < pieces.count; i++) {
        list.pieces[i] = pieces.items[i].piece;
    }
    search->needs = page_needs(job, list);
    search->needs.area = classes->area;
    search->best = packing_create(job, arena, classes);
    search->limits = budget->limits;
    search->limits.window =
        max_int(min_int(budget->limits.window, budget->scorings / classes->count), LEAST_WINDOW);
    for (int i = 0; i < SEARCHERS; i++) {
        search->searchers[i] = (SearchWorker){&search->needs,
                                              search->limits,
                                              job,
                                              {(uint64_t)i},
                                              packing_create(job, arena, classes),
                                              packing_create(job, arena, classes),
                                              packing_create(job, arena, classes),
                                              INT64_MAX};
    }
    return !job_failed(job);
}

void nest_on_one_page(LayoutJob *job, ShapedList pieces, bool needs_all, int64_t work) {
    Arena arena = {job->allocator};
    Search search = {job, .cost = INT64_MAX};
    if (prepare_search(&search, pieces, &arena)) {
        find_any_page(&search);
    }
    int64_t side = min_int64((int64_t)(pieces.count * pieces.count) * MOST_SIDE_FOR_A_PAIR, MOST_SIDE);
    bool is_near = search.best.area >= search.classes.area - search.classes.area * NEAR_MISS / 100;
    if (!job_failed(job) && (!needs_all || is_near || has_few_pieces(&search))) {
        improve(&search, min_int64(work, nest_work(job->rules, side * side)));
    }
    if (!job_failed(job)) {
        packing_assign(&search.best);
    }
    arena_free(&arena);
}

/* Adding to a page that has fixed pieces */

typedef struct Addition {
    Search search;
    ShapedList fixed;
    inlay_size extent; /**< Of the fixed pieces. */
} Addition;

// More area wins, and then a smaller page.
static void try_room(Addition *addition, bool transposed, inlay_size room) {
    Search *search = &addition->search;
    Packing *trial = &search->searchers->trial;
    if (job_failed(search->job) || !room.w || !room.h) {
        return;
    }
    packing_reset(trial, transposed, room);
    if (pass_run((Pass){search->job, search->limits, .fixed = addition->fixed}, trial) < 0) {
        search->job->outcome = LAYOUT_NO_MEMORY;
    }
    int64_t cost =
        page_cost(&search->needs, size_covering(addition->extent, 0, 0, packing_page_extent(trial)));
    if (trial->area > search->best.area || (trial->area == search->best.area && cost < search->cost)) {
        packing_copy(&search->best, trial);
        search->cost = cost;
    }
}

// The page grows along one side only, or towards a square, or as a last resort to any size.
static void try_larger_rooms(Addition *addition) {
    Search *search = &addition->search;
    inlay_size extent = addition->extent;
    int square = side_of_square(size_area(extent) + search->classes.area * 5 / 4);
    int tried[2] = {0, 0};
    for (int round = 0; round < 2 || (round == 2 && !packing_is_complete(&search->best)); round++) {
        for (int transposed = 0; transposed < 2; transposed++) {
            inlay_size most = size_turned(search->job->room, transposed);
            int least = size_turned(size_covering(extent, 0, 0, search->needs.least), transposed).w;
            int wanted[] = {least, max_int(least, square), most.w};
            int width = page_round_width(&search->needs, transposed, min_int(wanted[round], most.w));
            if (width != tried[transposed]) {
                try_room(addition, transposed, (inlay_size){width, most.h});
            }
            tried[transposed] = width;
        }
    }
}

void nest_among_fixed(LayoutJob *job, ShapedList fixed, ShapedList pieces, bool may_grow) {
    Arena arena = {job->allocator};
    Addition addition = {{job, .cost = INT64_MAX}, fixed};
    for (size_t i = 0; i < fixed.count; i++) {
        inlay_rect box = piece_rect(fixed.items[i].piece);
        addition.extent = size_covering(addition.extent, box.x, box.y, (inlay_size){box.w, box.h});
    }
    if (prepare_search(&addition.search, pieces, &arena)) {
        inlay_size room = page_room(job->rules, page_around(job->rules, addition.extent));
        if (may_grow) {
            try_larger_rooms(&addition);
        }
        for (int transposed = 0; transposed < 2 && !may_grow && !packing_is_complete(&addition.search.best);
             transposed++) {
            try_room(&addition, transposed, size_turned(room, transposed));
        }
        packing_assign(&addition.search.best);
    }
    arena_free(&arena);
}
