#include "pack/rect/paging.h"

#include "base/random.h"
#include "pack/rect/beam.h"
#include "pack/rect/deep_search.h"
#include "pack/rect/greedy.h"
#include "pack/rect/page_search.h"

#include <stdlib.h>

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
    Stock stock; // of the loose pieces
    Greedy *greedy;
    Packing packing;
    Scratch scratch;
    Random random;
    RectList placed; // page after page
    size_t page_count, last_page_start;
} Paging;

static size_t share_out(LayoutJob *job, RectList list, Bond bond, int64_t work_for_a_piece);

static bool fit_on_a_page(Paging *paging, RectList list) {
    return page_search(paging->job, list, PAGE_ANY, paging->work_for_a_piece * (int64_t)list.count / 2);
}

// A group that does not fit is an error, so the best effort tries hard before it says so.
static bool fit_group_by_all_means(LayoutJob *job, RectList run) {
    return job->rules->effort == EFFORT_BEST && !job->seed &&
           list_run(run, 0, BOND_GROUP).count == run.count &&
           deep_search(job, run, DEEP_ANY, deep_work(job->rules, run.count));
}

static void add_bundle(Paging *paging, RectList list) {
    paging->bundles[paging->bundle_count++] = (Bundle){list, list_area(list)};
}

static void add_family_in_parts(Paging *paging, RectList family) {
    share_out(paging->job, family, BOND_GROUP, paging->work_for_a_piece);
    list_sort_by_page(family);
    for (size_t first = 0; first < family.count;) {
        RectList part = list_run(family, first, BOND_PAGE);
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

static void make_bundles(Paging *paging, RectList list, Bond bond) {
    LayoutJob *job = paging->job;
    bool has_runs = false;
    for (size_t first = 0; first < list.count && !has_runs; first++) {
        has_runs = list_run(list, first, bond).count > 1;
    }
    for (size_t first = 0; first < list.count && !job_failed(job);) {
        RectList run = list_run(list, first, bond);
        PackRect *piece = run.pieces[0];
        first += run.count;
        if (run.count == 1 &&
            (!has_runs || size_area(piece->size) < size_area(job->room) / LARGE_PIECE_DIVISOR)) {
            paging->loose.pieces[paging->loose.count++] = piece;
        } else if (fit_on_a_page(paging, run) || fit_group_by_all_means(job, run)) {
            add_bundle(paging, run);
        } else if (!job_failed(job) && list_run(run, 0, BOND_GROUP).count < run.count) {
            add_family_in_parts(paging, run);
        } else if (!job_failed(job)) {
            job->outcome = LAYOUT_GROUP_TOO_LARGE;
            job->culprit = piece;
        }
    }
    qsort(paging->bundles, paging->bundle_count, sizeof(Bundle), compare_bundles);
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
    Stock *stock = &paging->stock;
    BeamTask task = {stock, job->room, .floor = *page, .spare_area = INT64_MAX, .cpu = job->cpu};
    task.breadth = beam_breadth_for(stock, 1, paging->work_for_a_piece);
    if (job->seed) {
        task.seed = random_next(&paging->random);
        task.leanings.size = (float)random_between(&paging->random, -10, 40) / 10;
        task.breadth = beam_wide_breadth_for(&task, max_int(stock->piece_count, 1),
                                             2 * paging->work_for_a_piece * stock->piece_count);
    }
    if (task.breadth && stock->piece_count) {
        packing_clear(&paging->packing);
        if (beam_fill(&task, &paging->scratch, &paging->packing) < 0) {
            job->outcome = LAYOUT_NO_MEMORY;
        }
        stock_hand_out(stock, &paging->packing, page);
        greedy_restock(paging->greedy);
    }
    greedy_fill(paging->greedy, job->room, false, *page, &paging->packing);
    stock_hand_out(stock, &paging->packing, page);
}

static void fill_pages(Paging *paging, size_t piece_count) {
    LayoutJob *job = paging->job;
    paging->packing.spots = JOB_ARRAY(job, &paging->arena, Spot, paging->loose.count);
    if (stock_create(&paging->stock, job, &paging->arena, paging->loose)) {
        paging->greedy = greedy_create(job, &paging->arena, &paging->stock);
    }
    while (paging->placed.count < piece_count && job_continues(job)) {
        RectList page = list_part(paging->placed, paging->placed.count, 0);
        fill_with_bundles(paging, &page);
        fill_with_loose_pieces(paging, &page);
        close_page(paging, page);
    }
    scratch_free(&paging->scratch);
}

static size_t share_out(LayoutJob *job, RectList list, Bond bond, int64_t work_for_a_piece) {
    Paging paging = {.job = job, .work_for_a_piece = work_for_a_piece, .random = {job->seed}};
    paging.bundles = JOB_ARRAY(job, &paging.arena, Bundle, list.count + 1);
    paging.chosen = JOB_ARRAY(job, &paging.arena, size_t, list.count);
    paging.loose.pieces = JOB_ARRAY(job, &paging.arena, PackRect *, list.count);
    paging.placed.pieces = JOB_ARRAY(job, &paging.arena, PackRect *, list.count);
    if (!job_failed(job)) {
        make_bundles(&paging, list, bond);
        fill_pages(&paging, list.count);
    }
    arena_free(&paging.arena);
    return paging.page_count;
}

size_t paging_share_out(LayoutJob *job, RectList list, int64_t work) {
    return share_out(job, list, BOND_FAMILY, work / (int64_t)list.count);
}
