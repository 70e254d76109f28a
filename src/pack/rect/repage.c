// Each attempt shares out the last page and some others afresh, with a seed of its own. The attempts of a
// round start from the same layout, and the best of them is kept.
#include "pack/rect/repage.h"

#include "base/random.h"
#include "pack/rect/deep_search.h"
#include "pack/rect/page_size.h"
#include "pack/rect/paging.h"
#include "pack/rect/refine.h"
#include "pack/rect/spread.h"

#include <string.h>

enum { ATTEMPTS = 8, ROUNDS = 24, WHOLE_ROUNDS = 2, MOST_PAGES_AT_ONCE = 4 };

// Of a layout, or of the change to one.
typedef struct Tally {
    int64_t pages, page_area, last_load;
} Tally;

typedef struct Attempt {
    LayoutJob job;
    PackRect *copies;
    PackRect **originals;
    RectList list;
    int *pages; // those taken, in order
    int page_count;
    size_t *marks; // for each page
    int64_t work;
    Tally change;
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
static Tally tally_of(const LayoutRules *rules, RectList list) {
    Tally tally = {0};
    for (size_t first = 0; first < list.count; tally.pages++) {
        RectList page = list_run(list, first, BOND_PAGE);
        tally.page_area += size_area(page_around(rules, list_extent(page)));
        tally.last_load = list_area(page);
        first += page.count;
    }
    return tally;
}

static bool is_no_worse(Tally a, Tally b) {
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
    Tally before = tally_of(attempt->job.rules, attempt->list);
    for (size_t i = 0; i < attempt->list.count; i++) {
        attempt->list.pieces[i] = &attempt->copies[i];
    }
    if (repaging->empties_last) {
        paging_share_out(&attempt->job, attempt->list, attempt->work);
        list_sort_by_page(attempt->list);
    } else {
        spread_lay_out(&attempt->job, attempt->list, attempt->work);
    }
    if (job_failed(&attempt->job) || count_family_parts(attempt) > family_parts) {
        attempt->change = (Tally){.pages = 1};
        return;
    }
    Tally after = tally_of(attempt->job.rules, attempt->list);
    attempt->change =
        (Tally){after.pages - before.pages, repaging->empties_last ? 0 : after.page_area - before.page_area,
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
        } else if (is_no_worse(attempt->change, best ? best->change : (Tally){0})) {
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
    spread_order_pages(repaging->list, pages, last + 1);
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

static void seek_better_shares(Repaging *repaging, int least_pages, int64_t work) {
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
    seek_better_shares(repaging, fewest, work);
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

// No work is spent on a layout that is bound to be refused for its number of pages.
void repage(LayoutJob *job, RectList list, size_t page_count, int64_t usual_work) {
    int64_t work = deep_work(job->rules, list.count);
    Repaging repaging = {job, list, (int)page_count,
                         .usual_work_for_a_piece = usual_work / (int64_t)list.count};
    Arena arena = {0};
    RectList *pages = JOB_ARRAY(job, &arena, RectList, page_count);
    if (!is_over_limit(job, fewest_pages(job, list)) && prepare(&repaging, &arena)) {
        if (job->rules->max_pages != 1) {
            seek_fewer_pages(&repaging, &arena, work / 4);
            seek_better_shares(&repaging, 1, work / 8 * 3);
        }
        if (repaging.page_count > 1) {
            absorb_last_page(&repaging, pages, repaging.page_count == 2 ? work / 2 : work / 8);
        }
        spread_order_pages(list, pages, (size_t)repaging.page_count);
        if (!is_over_limit(job, repaging.page_count)) {
            refine_pages(&repaging, pages, work);
        }
    }
    arena_free(&arena);
}
