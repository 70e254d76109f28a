#include "pack/rect/spread.h"

#include "pack/rect/page_search.h"
#include "pack/rect/paging.h"

#include <stdatomic.h>
#include <stdlib.h>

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

void spread_order_pages(RectList list, RectList *pages, size_t count) {
    list_sort_by_page(list);
    for (size_t i = 0, first = 0; i < count; first += pages[i++].count) {
        pages[i] = list_run(list, first, BOND_PAGE);
    }
    qsort(pages, count - 1, sizeof(RectList), compare_first_pieces);
    for (size_t i = 0; i < count; i++) {
        list_set_page(pages[i], (int)i);
    }
}

size_t spread_lay_out(LayoutJob *job, RectList list, int64_t work) {
    size_t count = paging_share_out(job, list, work / 3);
    Arena arena = {0};
    RectList *pages = JOB_ARRAY(job, &arena, RectList, count);
    if (!job_failed(job)) {
        spread_order_pages(list, pages, count);
        shrink_pages(job, pages, count, work / (int64_t)list.count);
    }
    arena_free(&arena);
    return count;
}
