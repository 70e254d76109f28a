// Two climbers work side by side in rounds. They first try whole pages of several widths, and then go on with
// the far end of the most promising, where most of its waste lies.
#include "pack/nest/search.h"

#include "pack/nest/climber.h"

enum { CLIMBERS = 2, LEAST_WINDOW = 8, CLIMBING_ROUNDS = 4 };

// In 256ths of the widths that are worth trying. A narrow page has less of the ragged last row.
enum { FIRST_WIDTH_SHARE = 16, WIDEST_SHARE = 80 };

// In percent: the work that goes to whole pages, and the most area that climbing is likely to add.
enum { WIDTHS_SHARE = 25, FEW_PIECES_WIDTHS_SHARE = 70, NEAR_MISS = 3 };

/** In percent of its area, for one try. */
enum { MOST_SQUARE_SHRINKAGE = 8 };

/** With so few pieces a pass costs little, and much depends on which comes first. */
enum { FEW_PIECES = 24 };

/** A few pieces have few arrangements, however large they are. */
enum { MOST_SIDE_FOR_A_PAIR = 4, MOST_SIDE = 3000 };

typedef struct Budget {
    int lanes; /**< The fewest that a typical piece spans. */
    Care care;
    int scorings;        /**< Limits the shapes times the window. */
    int work_for_a_side; /**< Of each climber, for each pixel along a square of the pieces' area. */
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
    Moulds moulds;
    PageNeeds needs;
    Care care;
    Climber climbers[CLIMBERS];
    Attempt attempts[CLIMBERS];
    int64_t work; /**< That each climber is to have done by the end of the round. */
    Heap best;    /**< The smallest that holds every piece; until there is one, the fullest. */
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
    climber_try_width(&search->climbers[index], attempt.is_transposed, attempt.width);
}

static void climb(void *context, size_t index, int worker) {
    (void)worker;
    Search *search = context;
    climber_climb(&search->climbers[index], search->work);
}

// Only this passes between the climbers, so their workers do not matter.
static void share_results(Search *search) {
    Climber *end = search->climbers + CLIMBERS;
    for (const Climber *climber = search->climbers; climber < end; climber++) {
        if (climber->is_out_of_memory) {
            search->job->outcome = LAYOUT_NO_MEMORY;
        } else if (climber->cost < search->cost) {
            search->cost = climber->cost;
            heap_copy(&search->best, &climber->found);
        } else if (climber->current.area > search->best.area) {
            heap_copy(&search->best, &climber->current);
        }
    }
    const Climber *leader = search->climbers;
    for (Climber *climber = search->climbers; climber < end; climber++) {
        climber_aim(climber, search->cost);
        leader = climber->current.area > leader->current.area ? climber : leader;
    }
    for (Climber *climber = search->climbers; climber < end; climber++) {
        if (climber->current.area < leader->current.area) {
            heap_copy(&climber->current, &leader->current);
        }
    }
}

static bool run_round(Search *search, PoolTask task) {
    if (job_run(search->job, CLIMBERS, task, search)) {
        share_results(search);
    }
    return !job_failed(search->job);
}

static bool is_complete(const Search *search) {
    return search->cost != INT64_MAX;
}

static bool has_few_pieces(const Search *search) {
    return search->moulds.piece_count <= FEW_PIECES;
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
    for (int i = 0; i < CLIMBERS; i++) {
        search->attempts[i] = narrow_attempt(search, i % 2, search->moulds.area * 5 / 4, FIRST_WIDTH_SHARE);
    }
    if (!run_round(search, try_width) || is_complete(search)) {
        return;
    }
    bool is_new = false;
    for (int i = 0; i < CLIMBERS; i++) {
        is_new |= search->attempts[i].width != widest_attempt(search, i % 2).width;
        search->attempts[i] = widest_attempt(search, i % 2);
    }
    if (is_new) {
        run_round(search, try_width);
    }
}

static bool try_other_widths(Search *search, int round) {
    Random *random = &search->random;
    int64_t area = size_area(page_around(search->job->rules, heap_page_extent(&search->best)));
    if (search->job->rules->square) { // it cannot shrink along one side alone
        area -= area * random_between(random, 1, MOST_SQUARE_SHRINKAGE) / 100;
    }
    for (int i = 0; i < CLIMBERS; i++) {
        bool transposed =
            search->best.is_transposed != (i && (has_few_pieces(search) || random_below(random, 2)));
        search->attempts[i] =
            is_complete(search) ? narrow_attempt(search, transposed, area, random_below(random, WIDEST_SHARE))
                                : widest_attempt(search, transposed);
        search->climbers[i].care.window = has_few_pieces(search) && round % 2 == 0 ? 1 : search->care.window;
    }
    return run_round(search, try_width);
}

// A page beyond 2:1 earns another try, whatever the work.
static void improve(Search *search, int64_t work) {
    int64_t for_widths = work / 100 * (has_few_pieces(search) ? FEW_PIECES_WIDTHS_SHARE : WIDTHS_SHARE);
    bool is_due = is_complete(search) && !page_is_shapely(&search->needs, heap_page_extent(&search->best));
    for (int round = 0; (is_due && !round) || search->climbers->work < for_widths; round++) {
        if (!try_other_widths(search, round)) {
            return;
        }
    }
    search->work = 0;
    for (Climber *climber = search->climbers; climber < search->climbers + CLIMBERS; climber++) {
        climber->care = search->care;
        climber->work = 0;
    }
    for (int round = 0; round < CLIMBING_ROUNDS && work && !job_failed(search->job); round++) {
        search->work += (work - for_widths) / CLIMBING_ROUNDS;
        run_round(search, climb);
    }
}

static bool prepare_search(Search *search, FigureList figures, Arena *arena) {
    LayoutJob *job = search->job;
    const Budget *budget = &budgets[job->rules->effort];
    const Moulds *moulds = &search->moulds;
    RectList list = {JOB_ARRAY(job, arena, PackRect *, figures.count), figures.count};
    if (!list.pieces || !moulds_create(job, figures, budget->lanes, arena, &search->moulds)) {
        return false;
    }
    for (size_t i = 0; i < figures.count; i++) {
        list.pieces[i] = figures.items[i].piece;
    }
    search->needs = page_needs(job, list);
    search->needs.area = moulds->area;
    search->best = heap_create(job, arena, moulds);
    search->care = budget->care;
    search->care.window =
        max_int(min_int(budget->care.window, budget->scorings / moulds->count), LEAST_WINDOW);
    for (int i = 0; i < CLIMBERS; i++) {
        search->climbers[i] = (Climber){&search->needs,
                                        search->care,
                                        job->cpu,
                                        {(uint64_t)i},
                                        heap_create(job, arena, moulds),
                                        heap_create(job, arena, moulds),
                                        heap_create(job, arena, moulds),
                                        INT64_MAX};
    }
    return !job_failed(job);
}

inlay_size nest_on_one_page(LayoutJob *job, FigureList figures, bool needs_all, int64_t work) {
    Arena arena = {0};
    Search search = {job, .cost = INT64_MAX};
    if (prepare_search(&search, figures, &arena)) {
        find_any_page(&search);
    }
    int64_t side = min_int64((int64_t)(figures.count * figures.count) * MOST_SIDE_FOR_A_PAIR, MOST_SIDE);
    bool is_near = search.best.area >= search.moulds.area - search.moulds.area * NEAR_MISS / 100;
    if (!job_failed(job) && (!needs_all || is_near || has_few_pieces(&search))) {
        improve(&search, min_int64(work, nest_work(job->rules, side * side)));
    }
    if (!job_failed(job)) {
        heap_hand_out(&search.best);
    }
    arena_free(&arena);
    return page_around(job->rules, heap_page_extent(&search.best));
}
