// The dense method: it shares the pieces out over as few pages as it can, with groups and families whole, and
// then makes each page small.
#include "pack/rect/dense.h"
#include "base/hash.h"
#include "pack/rect/fill.h"
#include "pack/rect/job.h"
#include "pack/rect/page_search.h"

#include <assert.h>
#include <stdatomic.h>
#include <string.h>

/* Distributing pieces over pages of the largest size */

// A piece that takes this share of a page cannot wait to fill what bundles leave over.
enum { LARGE_PIECE_DIVISOR = 16 };
enum { MOST_MISFITS = 10 };

// Pieces that stay together. Until they are given a page, their places show that they fit on one.
typedef struct Bundle {
    RectList list;
    int64_t area;
    size_t next_free; // itself until it has a page; then some later bundle
} Bundle;

typedef struct Paging {
    LayoutJob *job;
    Arena arena;
    int64_t work_for_a_piece;
    Bundle *bundles; // largest first, and a free one of no area past the end
    size_t bundle_count;
    size_t *chosen;
    RectList loose;
    PieceSet set; // of the loose pieces
    Greedy *greedy;
    RectPacking packing;
    Scratch scratch;
    Random random;
    RectList placed; // page after page
    size_t page_count, last_page_start;
} Paging;

static size_t distribute_by(LayoutJob *job, RectList list, GroupBy by, int64_t work_for_a_piece);

static bool fit_on_a_page(Paging *paging, RectList list) {
    return page_search(paging->job, list, PAGE_ANY, paging->work_for_a_piece * (int64_t)list.count / 2);
}

// A group that does not fit is an error, so the best effort tries hard before it says so.
static bool fit_group_with_deep_search(LayoutJob *job, RectList run) {
    return job->rules->effort == EFFORT_BEST && !job->seed && list_run(run, 0, BY_GROUP).count == run.count &&
           deep_search(job, run, DEEP_ANY, deep_work(job->rules, run.count));
}

static void add_bundle(Paging *paging, RectList list) {
    paging->bundles[paging->bundle_count++] = (Bundle){list, list_area(list)};
}

static void add_family_in_parts(Paging *paging, RectList family) {
    distribute_by(paging->job, family, BY_GROUP, paging->work_for_a_piece);
    list_sort_by_page(family);
    for (size_t first = 0; first < family.count;) {
        RectList part = list_run(family, first, BY_PAGE);
        add_bundle(paging, part);
        first += part.count;
    }
}

static int compare_bundles(const void *first, const void *second) {
    const Bundle *a = first;
    const Bundle *b = second;
    if (a->area != b->area) {
        return a->area > b->area ? -1 : 1;
    }
    return (a->list.pieces[0] > b->list.pieces[0]) - (a->list.pieces[0] < b->list.pieces[0]);
}

static void make_bundles(Paging *paging, RectList list, GroupBy by) {
    LayoutJob *job = paging->job;
    bool has_runs = false;
    for (size_t first = 0; first < list.count && !has_runs; first++) {
        has_runs = list_run(list, first, by).count > 1;
    }
    for (size_t first = 0; first < list.count && !job_failed(job);) {
        RectList run = list_run(list, first, by);
        PackRect *piece = run.pieces[0];
        first += run.count;
        if (run.count == 1 &&
            (!has_runs || size_area(piece->size) < size_area(job->room) / LARGE_PIECE_DIVISOR)) {
            paging->loose.pieces[paging->loose.count++] = piece;
        } else if (fit_on_a_page(paging, run) || fit_group_with_deep_search(job, run)) {
            add_bundle(paging, run);
        } else if (!job_failed(job) && list_run(run, 0, BY_GROUP).count < run.count) {
            add_family_in_parts(paging, run);
        } else if (!job_failed(job)) {
            job->outcome = LAYOUT_GROUP_TOO_LARGE;
            job->culprit = piece;
        }
    }
    sort_in_place(paging->bundles, paging->bundle_count, sizeof(Bundle), compare_bundles);
    for (size_t i = 0; i <= paging->bundle_count; i++) {
        paging->bundles[i].next_free = i;
    }
}

// The largest bundle from `first` on that has no page yet and is within `area`; the count if there is none.
static size_t find_bundle(Paging *paging, size_t first, int64_t area) {
    Bundle *bundles = paging->bundles;
    for (size_t end = paging->bundle_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (bundles[middle].area > area) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    while (bundles[first].next_free != first) {
        first = bundles[first].next_free = bundles[bundles[first].next_free].next_free;
    }
    return first;
}

// Adds bundles of up to `*area` in all, if they fit. It leaves the area that was tried in `*area`.
static bool add_bundles_to_page(Paging *paging, RectList *page, int64_t *area) {
    RectList larger = *page;
    size_t count = 0;
    int64_t left = *area;
    for (size_t i = find_bundle(paging, 0, left); i < paging->bundle_count;
         i = find_bundle(paging, i + 1, left)) {
        if (paging->job->seed && count < MOST_MISFITS && random_below(&paging->random, 5) == 0) {
            continue;
        }
        paging->chosen[count++] = i;
        list_append(&larger, paging->bundles[i].list);
        left -= paging->bundles[i].area;
    }
    *area -= left;
    if (!count || !fit_on_a_page(paging, larger)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        paging->bundles[paging->chosen[i]].next_free++;
    }
    *page = larger;
    return true;
}

// Starts with the largest bundle, then tries to add the rest of a page's worth, and less after each misfit.
static void fill_with_bundles(Paging *paging, RectList *page) {
    size_t largest = find_bundle(paging, 0, INT64_MAX);
    if (largest == paging->bundle_count) {
        return;
    }
    list_append(page, paging->bundles[largest].list);
    paging->bundles[largest].next_free++;
    int64_t free_area = size_area(paging->job->room) - paging->bundles[largest].area;
    int64_t area = free_area;
    for (int misfits = 0; area > 0 && misfits < MOST_MISFITS && !job_failed(paging->job);) {
        if (add_bundles_to_page(paging, page, &area)) {
            free_area -= area;
            area = area < free_area ? area : free_area;
        } else {
            misfits++;
            area -= area * misfits * misfits / (misfits * misfits + 25) + 1;
        }
    }
}

// Records a page whose pieces follow those placed before. It joins the page before it if both fit on one.
static void close_page(Paging *paging, RectList page) {
    size_t start = paging->placed.count;
    paging->placed.count += page.count;
    RectList both =
        list_part(paging->placed, paging->last_page_start, paging->placed.count - paging->last_page_start);
    if (!paging->page_count || !fit_on_a_page(paging, both)) {
        paging->last_page_start = start;
        paging->page_count++;
    }
    list_set_page(page, (int)paging->page_count - 1);
}

// A beam search fills the page if the work allows one. The greedy pass then adds whatever still fits.
static void fill_with_loose_pieces(Paging *paging, RectList *page) {
    LayoutJob *job = paging->job;
    PieceSet *set = &paging->set;
    BeamTask task = {set, job->room, .floor = *page, .spare_area = INT64_MAX, .cpu = job->cpu};
    task.breadth = beam_breadth_for(set, 1, paging->work_for_a_piece);
    if (job->seed) {
        task.seed = random_next(&paging->random);
        task.bias.size = (float)random_between(&paging->random, -10, 40) / 10;
        task.breadth = beam_wide_breadth_for(&task, max_int(set->piece_count, 1),
                                             2 * paging->work_for_a_piece * set->piece_count);
    }
    if (task.breadth && set->piece_count) {
        rect_packing_clear(&paging->packing);
        if (beam_fill(&task, &paging->scratch, &paging->packing) < 0) {
            job->outcome = LAYOUT_NO_MEMORY;
        }
        piece_set_assign(set, &paging->packing, page);
        greedy_reset(paging->greedy);
    }
    greedy_fill(paging->greedy, job->room, false, *page, &paging->packing);
    piece_set_assign(set, &paging->packing, page);
}

static void fill_pages(Paging *paging, size_t piece_count) {
    LayoutJob *job = paging->job;
    paging->packing.spots = JOB_ARRAY(job, &paging->arena, Spot, paging->loose.count);
    if (piece_set_create(&paging->set, job, &paging->arena, paging->loose)) {
        paging->greedy = greedy_create(job, &paging->arena, &paging->set);
    }
    while (paging->placed.count < piece_count && job_continues(job)) {
        RectList page = list_part(paging->placed, paging->placed.count, 0);
        fill_with_bundles(paging, &page);
        fill_with_loose_pieces(paging, &page);
        close_page(paging, page);
    }
    scratch_free(&paging->scratch);
}

static size_t distribute_by(LayoutJob *job, RectList list, GroupBy by, int64_t work_for_a_piece) {
    Paging paging = {.job = job,
                     .arena = {job->allocator},
                     .scratch = {job->allocator},
                     .work_for_a_piece = work_for_a_piece,
                     .random = {job->seed}};
    paging.bundles = JOB_ARRAY(job, &paging.arena, Bundle, list.count + 1);
    paging.chosen = JOB_ARRAY(job, &paging.arena, size_t, list.count);
    paging.loose.pieces = JOB_ARRAY(job, &paging.arena, PackRect *, list.count);
    paging.placed.pieces = JOB_ARRAY(job, &paging.arena, PackRect *, list.count);
    if (!job_failed(job)) {
        make_bundles(&paging, list, by);
        fill_pages(&paging, list.count);
    }
    arena_free(&paging.arena);
    return paging.page_count;
}

// Places pieces whose groups and families have been gathered, and returns the number of pages.
static size_t distribute(LayoutJob *job, RectList list, int64_t work) {
    assert(list.count > 0);
    return distribute_by(job, list, BY_FAMILY, work / (int64_t)list.count);
}

/* Shrinking each page */

// With this many pages, workers take a page each instead of sharing the search for one.
enum { MANY_PAGES = 8 };

typedef struct Shrinking {
    const LayoutJob *job;
    const RectList *pages;
    int64_t work_for_a_piece;
    atomic_bool out_of_memory;
} Shrinking;

static void shrink_page(LayoutJob *job, const Shrinking *shrinking, size_t index) {
    RectList page = shrinking->pages[index];
    page_search(job, page, PAGE_SMALLER, shrinking->work_for_a_piece * (int64_t)page.count);
}

static void shrink_page_task(void *context, size_t index, int worker) {
    (void)worker;
    Shrinking *shrinking = context;
    LayoutJob job = *shrinking->job;
    job.pool = NULL;
    shrink_page(&job, shrinking, index);
    if (job_failed(&job)) {
        shrinking->out_of_memory = true;
    }
}

static void shrink_pages(LayoutJob *job, const RectList *pages, size_t count, int64_t work_for_a_piece) {
    Shrinking shrinking = {job, pages, work_for_a_piece, false};
    if (count < MANY_PAGES) {
        for (size_t i = 0; i < count && !job_failed(job); i++) {
            shrink_page(job, &shrinking, i);
        }
    } else if (job_run(job, count, shrink_page_task, &shrinking) && shrinking.out_of_memory) {
        job->outcome = LAYOUT_NO_MEMORY;
    }
}

static int compare_first_pieces(const void *first, const void *second) {
    const PackRect *a = ((const RectList *)first)->pieces[0];
    const PackRect *b = ((const RectList *)second)->pieces[0];
    return (a > b) - (a < b);
}

// Numbers the pages by their first pieces, but for the last, and lists them in `pages`.
static void order_pages(RectList list, RectList *pages, size_t count) {
    list_sort_by_page(list);
    for (size_t i = 0, first = 0; i < count; first += pages[i++].count) {
        pages[i] = list_run(list, first, BY_PAGE);
    }
    sort_in_place(pages, count - 1, sizeof(RectList), compare_first_pieces);
    for (size_t i = 0; i < count; i++) {
        list_set_page(pages[i], (int)i);
    }
}

// Shares a gathered list out over pages, and makes each of them small. It leaves each page's pieces together
// in the list, with the last page last, and returns the number of pages.
static size_t lay_out_pages(LayoutJob *job, RectList list, int64_t work) {
    assert(list.count > 0);
    int64_t work_per_piece = work / (int64_t)list.count;
    size_t count = distribute(job, list, work / 3);
    Arena arena = {job->allocator};
    RectList *pages = JOB_ARRAY(job, &arena, RectList, count);
    if (!job_failed(job)) {
        order_pages(list, pages, count);
        shrink_pages(job, pages, count, work_per_piece);
    }
    arena_free(&arena);
    return count;
}

/* Improving the distribution, at the best effort */

// Each attempt distributes the pieces of the last page and some others again, with a seed of its own. The
// attempts of a round start from the same layout, and the best of them is kept.

enum { ATTEMPTS = 8, ROUNDS = 24, WHOLE_ROUNDS = 2, MOST_PAGES_AT_ONCE = 4 };

// Of a layout, or of the change to one.
typedef struct PageTotals {
    int64_t pages, page_area, last_load;
} PageTotals;

typedef struct Attempt {
    LayoutJob job;
    PackRect *copies;
    PackRect **originals;
    RectList list;
    int *pages; // those taken, in order
    int page_count;
    size_t *marks; // for each page
    int64_t work;
    PageTotals change;
} Attempt;

typedef struct Repaging {
    LayoutJob *job;
    RectList list;
    int page_count;
    int *numbers; // for each page: its number within an attempt, or -1
    int64_t usual_work_for_a_piece, work_left;
    bool empties_last; // it seeks only to save a page, so the pages are not cut to size
    Random random;
    Attempt attempts[ATTEMPTS];
} Repaging;

// Each page's pieces must be together in the list.
static PageTotals totals_of(const LayoutRules *rules, RectList list) {
    PageTotals totals = {0};
    for (size_t first = 0; first < list.count; totals.pages++) {
        RectList page = list_run(list, first, BY_PAGE);
        totals.page_area += size_area(page_around(rules, list_extent(page)));
        totals.last_load = list_area(page);
        first += page.count;
    }
    return totals;
}

static bool is_no_worse(PageTotals a, PageTotals b) {
    return a.pages != b.pages           ? a.pages < b.pages
           : a.page_area != b.page_area ? a.page_area < b.page_area
                                        : a.last_load <= b.last_load;
}

// The pages that each family lies on, summed.
static size_t count_family_parts(Attempt *attempt) {
    size_t parts = 0;
    memset(attempt->marks, 0, attempt->list.count * sizeof(size_t));
    for (size_t i = 0, run = 0; i < attempt->list.count; i++) {
        const PackRect *piece = &attempt->copies[i];
        run += !i || piece->family != piece[-1].family;
        parts += piece->family && attempt->marks[piece->at.page] != run;
        attempt->marks[piece->at.page] = run;
    }
    return parts;
}

static void run_attempt(void *context, size_t index, int worker) {
    (void)worker;
    Repaging *repaging = context;
    Attempt *attempt = &repaging->attempts[index];
    size_t family_parts = count_family_parts(attempt);
    list_sort_by_page(attempt->list);
    PageTotals before = totals_of(attempt->job.rules, attempt->list);
    for (size_t i = 0; i < attempt->list.count; i++) {
        attempt->list.pieces[i] = &attempt->copies[i];
    }
    if (repaging->empties_last) {
        distribute(&attempt->job, attempt->list, attempt->work);
        list_sort_by_page(attempt->list);
    } else {
        lay_out_pages(&attempt->job, attempt->list, attempt->work);
    }
    if (job_failed(&attempt->job) || count_family_parts(attempt) > family_parts) {
        attempt->change = (PageTotals){.pages = 1};
        return;
    }
    PageTotals after = totals_of(attempt->job.rules, attempt->list);
    attempt->change = (PageTotals){after.pages - before.pages,
                                   repaging->empties_last ? 0 : after.page_area - before.page_area,
                                   after.last_load - before.last_load};
}

// Copies the pieces of the last page, and of others drawn at random: `wanted` pages in all.
static void plan_attempt(Repaging *repaging, Attempt *attempt, int wanted) {
    int last = repaging->page_count - 1;
    attempt->page_count = 0;
    for (int page = 0; page <= last; page++) {
        bool taken =
            page == last || random_below(&repaging->random, last - page) < wanted - 1 - attempt->page_count;
        repaging->numbers[page] = taken ? attempt->page_count : -1;
        attempt->pages[attempt->page_count] = page;
        attempt->page_count += taken;
    }
    size_t count = 0;
    for (size_t i = 0; i < repaging->list.count; i++) {
        PackRect *piece = repaging->list.pieces[i];
        if (repaging->numbers[piece->at.page] >= 0) {
            attempt->originals[count] = piece;
            attempt->copies[count] = *piece;
            attempt->copies[count].at.page = repaging->numbers[piece->at.page];
            attempt->list.pieces[count] = &attempt->copies[count];
            count++;
        }
    }
    attempt->list.count = count;
    attempt->job = *repaging->job;
    attempt->job.pool = NULL;
    attempt->job.seed = random_next(&repaging->random) | 1;
}

// With fewer pages than it took, the attempt's last page takes the last number, and the others close up.
static void adopt(Repaging *repaging, const Attempt *attempt) {
    int saved = (int)-attempt->change.pages;
    int last = attempt->page_count - 1 - saved;
    for (size_t i = 0; i < attempt->list.count; i++) {
        inlay_placement at = attempt->copies[i].at;
        at.page = attempt->pages[at.page == last ? attempt->page_count - 1 : at.page];
        attempt->originals[i]->at = at;
    }
    for (int page = 0, gone = 0; page < repaging->page_count; page++) {
        repaging->numbers[page] = page - gone;
        gone += gone < saved && page == attempt->pages[last + gone];
    }
    for (size_t i = 0; i < repaging->list.count; i++) {
        inlay_placement *at = &repaging->list.pieces[i]->at;
        at->page = repaging->numbers[at->page];
    }
    repaging->page_count -= saved;
}

// An attempt gets at least the usual work, or its pages would lose to those that it should replace.
static size_t plan_round(Repaging *repaging, bool takes_all, int64_t work) {
    size_t count = 0;
    for (int i = 0; i < ATTEMPTS; i++) {
        Attempt *attempt = &repaging->attempts[count];
        int some = random_between(&repaging->random, 2, MOST_PAGES_AT_ONCE);
        plan_attempt(repaging, attempt, takes_all ? repaging->page_count : some);
        int64_t usual = repaging->usual_work_for_a_piece * (int64_t)attempt->list.count;
        attempt->work = usual > work / ATTEMPTS ? usual : work / ATTEMPTS;
        if (attempt->work * (takes_all ? ATTEMPTS : 1) <= repaging->work_left) {
            repaging->work_left -= attempt->work;
            count++;
        }
    }
    return count;
}

static void run_round(Repaging *repaging, size_t count) {
    if (!job_run(repaging->job, count, run_attempt, repaging)) {
        return;
    }
    const Attempt *best = NULL;
    for (const Attempt *attempt = repaging->attempts; attempt < repaging->attempts + count; attempt++) {
        if (attempt->job.outcome == LAYOUT_NO_MEMORY) {
            repaging->job->outcome = LAYOUT_NO_MEMORY;
        } else if (is_no_worse(attempt->change, best ? best->change : (PageTotals){0})) {
            best = attempt;
        }
    }
    if (best) {
        adopt(repaging, best);
    }
}

// A long search may get the last page's pieces onto the emptiest of the others.
static void absorb_last_page(Repaging *repaging, RectList *pages, int64_t work) {
    size_t last = (size_t)repaging->page_count - 1;
    order_pages(repaging->list, pages, last + 1);
    size_t emptiest = 0;
    for (size_t i = 1; i < last; i++) {
        emptiest = list_area(pages[i]) < list_area(pages[emptiest]) ? i : emptiest;
    }
    RectList both = {repaging->attempts->originals};
    list_append(&both, pages[emptiest]);
    list_append(&both, pages[last]);
    if (deep_search(repaging->job, both, DEEP_ANY, work)) {
        list_set_page(both, (int)emptiest);
        repaging->page_count--;
    }
}

static bool prepare(Repaging *repaging, Arena *arena) {
    LayoutJob *job = repaging->job;
    size_t count = repaging->list.count;
    repaging->numbers = JOB_ARRAY(job, arena, int, (size_t)repaging->page_count);
    for (Attempt *attempt = repaging->attempts; attempt < repaging->attempts + ATTEMPTS; attempt++) {
        attempt->copies = JOB_ARRAY(job, arena, PackRect, count);
        attempt->originals = JOB_ARRAY(job, arena, PackRect *, count);
        attempt->list.pieces = JOB_ARRAY(job, arena, PackRect *, count);
        attempt->marks = JOB_ARRAY(job, arena, size_t, count);
        attempt->pages = JOB_ARRAY(job, arena, int, (size_t)repaging->page_count);
    }
    return !job_failed(job);
}

static int fewest_pages(const LayoutJob *job, RectList list) {
    return (int)((list_area(list) - 1) / size_area(job->room) + 1);
}

static bool is_over_limit(const LayoutJob *job, int page_count) {
    return job->rules->max_pages && page_count > job->rules->max_pages;
}

static void seek_better_pages(Repaging *repaging, int least_pages, int64_t work) {
    repaging->work_left = work;
    for (int round = 0; round < ROUNDS && repaging->page_count > least_pages && !job_failed(repaging->job);
         round++) {
        bool takes_all = round < WHOLE_ROUNDS;
        int64_t share = takes_all ? work / 3 / WHOLE_ROUNDS : work / 3 * 2 / ROUNDS;
        run_round(repaging, plan_round(repaging, takes_all, share));
    }
}

// Moving pieces off the last page loosens the others, so it is undone unless a page is saved.
static void seek_fewer_pages(Repaging *repaging, Arena *arena, int64_t work) {
    RectList list = repaging->list;
    int fewest = fewest_pages(repaging->job, list);
    if (fewest == repaging->page_count) {
        return;
    }
    inlay_placement *before = JOB_ARRAY(repaging->job, arena, inlay_placement, list.count);
    int page_count = repaging->page_count;
    for (size_t i = 0; before && i < list.count; i++) {
        before[i] = list.pieces[i]->at;
    }
    repaging->empties_last = true;
    seek_better_pages(repaging, fewest, work);
    repaging->empties_last = false;
    for (size_t i = 0; before && repaging->page_count == page_count && i < list.count; i++) {
        list.pieces[i]->at = before[i];
    }
}

static void refine_pages(const Repaging *repaging, const RectList *pages, int64_t work) {
    LayoutJob *job = repaging->job;
    for (int i = 0; i < repaging->page_count && !job_failed(job); i++) {
        int64_t share = work / (int64_t)repaging->list.count * (int64_t)pages[i].count;
        refine_page(job, pages[i], min_int64(share, deep_work(job->rules, pages[i].count)));
    }
}

// Seeks fewer pages for a gathered list that is on `page_count` of them, or else less area, or else less on
// the last page. Then it refines each page. `usual_work` is what that layout was given. No work is spent on a
// layout that is bound to be refused for its number of pages.
static void improve_pages(LayoutJob *job, RectList list, size_t page_count, int64_t usual_work) {
    int64_t work = deep_work(job->rules, list.count);
    Repaging repaging = {job, list, (int)page_count,
                         .usual_work_for_a_piece = usual_work / (int64_t)list.count};
    Arena arena = {job->allocator};
    RectList *pages = JOB_ARRAY(job, &arena, RectList, page_count);
    if (!is_over_limit(job, fewest_pages(job, list)) && prepare(&repaging, &arena)) {
        if (job->rules->max_pages != 1) {
            seek_fewer_pages(&repaging, &arena, work / 4);
            seek_better_pages(&repaging, 1, work / 8 * 3);
        }
        if (repaging.page_count > 1) {
            absorb_last_page(&repaging, pages, repaging.page_count == 2 ? work / 2 : work / 8);
        }
        order_pages(list, pages, (size_t)repaging.page_count);
        if (!is_over_limit(job, repaging.page_count)) {
            refine_pages(&repaging, pages, work);
        }
    }
    arena_free(&arena);
}

/* The method */

// The work allowed follows the time that reading and encoding the same pieces takes.
enum { WORK_FOR_TEN_PIXELS = 7, WORK_FOR_A_SIDE = 1400, WORK_FOR_A_PIECE = 700, WORK_AT_MOST = 350000000 };

// A few pieces have few arrangements, however large they are.
enum { MOST_WORK_FOR_A_PAIR = 5000 };

static int64_t allowed_work(Effort effort, RectList list) {
    int64_t area = list_area(list);
    int64_t count = (int64_t)list.count;
    int64_t work = area * WORK_FOR_TEN_PIXELS / 10 + (int64_t)side_of_square(area) * WORK_FOR_A_SIDE +
                   count * WORK_FOR_A_PIECE;
    work = min_int64(min_int64(work, count * count * MOST_WORK_FOR_A_PAIR), WORK_AT_MOST);
    return effort == EFFORT_FAST ? work / 10 : work;
}

// The best effort goes on from the result of the usual one, so it is never worse.
void dense_lay_out(LayoutJob *job, RectList list) {
    int64_t work = allowed_work(job->rules->effort, list);
    size_t page_count = 1;
    if (!page_search(job, list, PAGE_SMALLEST, work) && !job_failed(job) && list_gather_all(job, list)) {
        page_count = lay_out_pages(job, list, work);
    }
    if (job->rules->effort != EFFORT_BEST || job_failed(job)) {
        return;
    }
    if (page_count == 1) {
        refine_page(job, list, deep_work(job->rules, list.count));
    } else if (list_gather_all(job, list)) {
        improve_pages(job, list, page_count, work);
    }
}
