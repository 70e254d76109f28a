#include "pack/rect/rows.h"

#include "pack/rect/page_size.h"

#include <stdlib.h>

enum { WIDTHS_TRIED = 64 };

typedef struct Cursor {
    inlay_size limit; // where rows wrap, and where the page ends
    int x, y;
    inlay_size extent;
} Cursor;

// Moves the cursor past the pieces, and places them if `place` is set. False if the page ends first.
static bool flow(Cursor *cursor, RectList list, bool place) {
    for (size_t i = 0; i < list.count; i++) {
        PackRect *piece = list.pieces[i];
        if (cursor->x && cursor->x + piece->size.w > cursor->limit.w) {
            cursor->x = 0;
            cursor->y = cursor->extent.h;
        }
        if (cursor->y + piece->size.h > cursor->limit.h) {
            return false;
        }
        if (place) {
            piece->at.x = cursor->x;
            piece->at.y = cursor->y;
        }
        cursor->extent = size_covering(cursor->extent, cursor->x, cursor->y, piece->size);
        cursor->x += piece->size.w;
    }
    return true;
}

static bool fits(Cursor cursor, RectList list) {
    return flow(&cursor, list, false);
}

static Cursor widest_cursor(const LayoutJob *job) {
    Cursor cursor = {.limit = job->room};
    if (job->rules->row_width) {
        int width = min_int(job->rules->row_width, layout_largest_page(job->rules).w);
        cursor.limit.w = page_room(job->rules, (inlay_size){width, 0}).w;
    }
    return cursor;
}

typedef struct RowChoice {
    int width;
    int64_t cost; // INT64_MAX while nothing fits
    inlay_size page;
} RowChoice;

// Among pages of one cost the squarer wins, then the wider.
static void try_width(const PageNeeds *needs, RectList list, int width, RowChoice *best) {
    Cursor cursor = {.limit = {width, needs->room.h}};
    if (!flow(&cursor, list, false)) {
        return;
    }
    RowChoice choice = {width, page_cost(needs, cursor.extent), page_around(needs->rules, cursor.extent)};
    int longer_by = choice.page.w + choice.page.h - best->page.w - best->page.h;
    if (choice.cost < best->cost ||
        (choice.cost == best->cost && (longer_by < 0 || (!longer_by && choice.page.w > best->page.w)))) {
        *best = choice;
    }
}

static bool has_free_size(const LayoutRules *rules) {
    return !rules->pot && !rules->square && !rules->size.w && !rules->size.h && rules->align == 1;
}

static RowChoice choose_width(const LayoutJob *job, RectList list) {
    const LayoutRules *rules = job->rules;
    PageNeeds needs = page_needs(job, list);
    RowChoice best = {.cost = INT64_MAX};
    if (rules->row_width || rules->size.w) {
        try_width(&needs, list, widest_cursor(job).limit.w, &best);
        return best;
    }
    int usual = min_int(max_int(side_of_square(needs.area * 6 / 5), needs.least.w), job->room.w);
    try_width(&needs, list, page_round_width(&needs, false, usual), &best);
    bool in_shape = best.page.w && best.page.w <= 2 * best.page.h && best.page.h <= 2 * best.page.w;
    if (in_shape && has_free_size(rules) && rules->method != LAYOUT_GRID) {
        return best;
    }
    try_width(&needs, list, job->room.w, &best);
    if (best.cost == INT64_MAX) {
        return best;
    }
    WidthRange range = page_widths(&needs, false, best.cost);
    for (int i = 0, previous = 0; i <= WIDTHS_TRIED; i++) {
        int width = page_round_width(&needs, false, range.low + (range.high - range.low) * i / WIDTHS_TRIED);
        if (width != previous) {
            try_width(&needs, list, width, &best);
        }
        previous = width;
    }
    return best;
}

static int compare_heights(const void *first, const void *second) {
    const PackRect *a = *(PackRect *const *)first;
    const PackRect *b = *(PackRect *const *)second;
    return a->size.h != b->size.h ? b->size.h - a->size.h : (a > b) - (a < b);
}

// Sets the pieces on one page, in the method's order. If they do not fit, they keep their places.
static bool set_page(const LayoutJob *job, RectList list) {
    if (job->rules->method == LAYOUT_SHELF) {
        qsort(list.pieces, list.count, sizeof(PackRect *), compare_heights);
    }
    RowChoice choice = choose_width(job, list);
    return choice.cost != INT64_MAX && flow(&(Cursor){.limit = {choice.width, job->room.h}}, list, true);
}

typedef struct Pager {
    LayoutJob *job;
    Cursor cursor, fresh;
    int page;
} Pager;

// A run that does not fit on this page starts the next. A family too large for that is set in parts.
static void flow_over_pages(Pager *pager, RectList list, Bond bond) {
    for (size_t first = 0; first < list.count && !job_failed(pager->job);) {
        RectList run = list_run(list, first, bond);
        first += run.count;
        if (!fits(pager->cursor, run) && fits(pager->fresh, run)) {
            pager->cursor = pager->fresh;
            pager->page++;
        }
        if (fits(pager->cursor, run)) {
            flow(&pager->cursor, run, true);
            list_set_page(run, pager->page);
        } else if (bond == BOND_FAMILY) {
            flow_over_pages(pager, run, BOND_GROUP);
        } else {
            pager->job->outcome = LAYOUT_GROUP_TOO_LARGE;
            pager->job->culprit = run.pieces[0];
        }
    }
}

void rows_lay_out(LayoutJob *job, RectList list) {
    if (set_page(job, list) || !list_gather(job, list, BOND_GROUP) ||
        (job->rules->method == LAYOUT_SHELF && !list_gather(job, list, BOND_FAMILY))) {
        return;
    }
    Pager pager = {.job = job, .cursor = widest_cursor(job), .fresh = widest_cursor(job)};
    flow_over_pages(&pager, list, BOND_FAMILY);
    list_sort_by_page(list);
    for (size_t first = 0; first < list.count && !job_failed(job);) {
        RectList page = list_run(list, first, BOND_PAGE);
        first += page.count;
        set_page(job, page);
    }
}
