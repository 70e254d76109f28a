// Runs a layout method with and without rotation and families, and keeps the result that the rules prefer.
// The simple methods, which set pieces in rows like text, are here too.
#include "pack/rect/layout.h"
#include "base/limits.h"
#include "pack/rect/dense.h"
#include "pack/rect/job.h"

#include <assert.h>

/* The shelf, rows and grid methods */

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
        sort_in_place(list.pieces, list.count, sizeof(PackRect *), compare_heights);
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
static void flow_over_pages(Pager *pager, RectList list, GroupBy by) {
    for (size_t first = 0; first < list.count && !job_failed(pager->job);) {
        RectList run = list_run(list, first, by);
        first += run.count;
        if (!fits(pager->cursor, run) && fits(pager->fresh, run)) {
            pager->cursor = pager->fresh;
            pager->page++;
        }
        if (fits(pager->cursor, run)) {
            flow(&pager->cursor, run, true);
            list_set_page(run, pager->page);
        } else if (by == BY_FAMILY) {
            flow_over_pages(pager, run, BY_GROUP);
        } else {
            pager->job->outcome = LAYOUT_GROUP_TOO_LARGE;
            pager->job->culprit = run.pieces[0];
        }
    }
}

// Places all the pieces, which come in name order. For a grid, each has the size of a cell.
static void rows_lay_out(LayoutJob *job, RectList list) {
    if (set_page(job, list) || !list_gather(job, list, BY_GROUP) ||
        (job->rules->method == LAYOUT_SHELF && !list_gather(job, list, BY_FAMILY))) {
        return;
    }
    Pager pager = {.job = job, .cursor = widest_cursor(job), .fresh = widest_cursor(job)};
    flow_over_pages(&pager, list, BY_FAMILY);
    list_sort_by_page(list);
    for (size_t first = 0; first < list.count && !job_failed(job);) {
        RectList page = list_run(list, first, BY_PAGE);
        first += page.count;
        set_page(job, page);
    }
}

/* Cells, which keep any two pieces out of one block of a texture */

void layout_use_cells(LayoutRules *rules, int cell) {
    assert(cell <= 1 || (rules->border % cell == 0 && rules->align % cell == 0));
    rules->cell = cell;
    if (cell > 1) {
        rules->cell_padding = rules->padding;
        rules->padding = 0;
    }
}

// A side that spans the whole page needs no padding.
static int side_in_cells(const LayoutRules *rules, int side, int page_side) {
    int room = page_side - 2 * rules->border;
    int padded = round_up(side + rules->cell_padding, rules->cell);
    return side <= room ? min_int(padded, room) : padded;
}

inlay_size layout_piece_size(const LayoutRules *rules, inlay_size picture, bool may_turn) {
    if (rules->cell <= 1) {
        return picture;
    }
    inlay_size page = layout_largest_page(rules);
    if (may_turn) { // either side may then lie along the longer one
        page.w = page.h = max_int(page.w, page.h);
    }
    return (inlay_size){side_in_cells(rules, picture.w, page.w), side_in_cells(rules, picture.h, page.h)};
}

/* Choosing among attempts */

typedef struct Request {
    LayoutRules rules;
    const PackRect *pieces;
    size_t count;
    Pool *pool;
    bool has_families, has_rotation;
    Arena arena;
} Request;

typedef struct Attempt {
    LayoutOutcome outcome;
    size_t culprit;
    PackRect *pieces;
    inlay_size *pages;
    size_t page_count;
    int64_t page_area;
    bool ignores_families;
} Attempt;

static bool fits_upright(const LayoutRules *rules, inlay_size page, inlay_size size) {
    int64_t margin = 2 * (int64_t)rules->border;
    return size.w + margin <= page.w && size.h + margin <= page.h;
}

static bool fits_turned(const LayoutRules *rules, inlay_size page, const PackRect *piece) {
    return piece->may_rotate && layout_can_turn(rules) &&
           fits_upright(rules, page, size_turned(piece->size, true));
}

double layout_area(const RectLayout *layout, int padding) {
    double area = 0;
    for (size_t i = 0; i < layout->page_count; i++) {
        area += (double)(layout->pages[i].w + padding) * (layout->pages[i].h + padding);
    }
    return area;
}

bool layout_piece_fits(const LayoutRules *rules, const PackRect *piece) {
    inlay_size page = layout_largest_page(rules);
    return fits_upright(rules, page, piece->size) || fits_turned(rules, page, piece);
}

// Whether a piece is turned before the method sees it: because it must be, or to lie flat on a shelf.
static bool starts_turned(const LayoutRules *rules, inlay_size page, const PackRect *piece, bool rotate) {
    return !fits_upright(rules, page, piece->size) ||
           (rotate && rules->method == LAYOUT_SHELF && piece->size.h > piece->size.w &&
            fits_turned(rules, page, piece));
}

static void pad_pieces(const Request *request, const Attempt *attempt, RectList list, bool rotate) {
    const LayoutRules *rules = &request->rules;
    inlay_size page = layout_largest_page(rules);
    for (size_t i = 0; i < list.count; i++) {
        const PackRect *given = &request->pieces[i];
        bool turned = starts_turned(rules, page, given, rotate);
        inlay_size size = size_turned(given->size, turned);
        attempt->pieces[i] = (PackRect){.size = {size.w + rules->padding, size.h + rules->padding},
                                        .may_rotate = rotate && rules->method == LAYOUT_DENSE && !turned &&
                                                      size.w != size.h && fits_turned(rules, page, given),
                                        .group = given->group,
                                        .family = attempt->ignores_families ? 0 : given->family,
                                        .likeness = given->likeness};
        list.pieces[i] = &attempt->pieces[i];
    }
    if (rules->method == LAYOUT_GRID) {
        inlay_size cell = list_largest(list);
        for (size_t i = 0; i < list.count; i++) {
            attempt->pieces[i].size = cell;
        }
    }
}

// Cuts the pages, and gives each piece its place as the caller means it.
static void cut_pages(Request *request, LayoutJob *job, Attempt *attempt, bool rotate) {
    const LayoutRules *rules = &request->rules;
    inlay_size largest = layout_largest_page(rules);
    for (size_t i = 0; i < request->count; i++) {
        attempt->page_count = max_size(attempt->page_count, (size_t)attempt->pieces[i].at.page + 1);
    }
    attempt->pages = JOB_ARRAY(job, &request->arena, inlay_size, attempt->page_count);
    if (!attempt->pages) {
        return;
    }
    for (size_t i = 0; i < request->count; i++) {
        inlay_placement *at = &attempt->pieces[i].at;
        inlay_size size = size_turned(attempt->pieces[i].size, at->rotated);
        attempt->pages[at->page] = size_covering(attempt->pages[at->page], at->x, at->y, size);
        at->x += rules->border;
        at->y += rules->border;
        at->rotated |= starts_turned(rules, largest, &request->pieces[i], rotate);
    }
    for (size_t i = 0; i < attempt->page_count; i++) {
        attempt->pages[i] = page_around(rules, attempt->pages[i]);
        attempt->page_area += size_area(attempt->pages[i]);
    }
    if (rules->max_pages && attempt->page_count > (size_t)rules->max_pages) {
        job->outcome = LAYOUT_TOO_MANY_PAGES;
    }
}

static Attempt make_attempt(Request *request, bool rotate, bool ignore_families) {
    const LayoutRules *rules = &request->rules;
    LayoutJob job = job_start(rules, request->pool, request->arena.allocator);
    Attempt attempt = {.pieces = JOB_ARRAY(&job, &request->arena, PackRect, request->count),
                       .ignores_families = ignore_families};
    RectList list = {JOB_ARRAY(&job, &request->arena, PackRect *, request->count), request->count};
    if (attempt.pieces && list.pieces && job_continues(&job)) {
        pad_pieces(request, &attempt, list, rotate);
        (rules->method == LAYOUT_DENSE ? dense_lay_out : rows_lay_out)(&job, list);
        if (!job_failed(&job)) {
            cut_pages(request, &job, &attempt, rotate);
        }
    }
    attempt.outcome = job.outcome;
    attempt.culprit = job.culprit ? (size_t)(job.culprit - attempt.pieces) : 0;
    return attempt;
}

static bool is_complete(const Attempt *attempt) {
    return attempt->outcome == LAYOUT_DONE || attempt->outcome == LAYOUT_TOO_MANY_PAGES;
}

static bool was_stopped(const Attempt *attempt) {
    return attempt->outcome == LAYOUT_NO_MEMORY || attempt->outcome == LAYOUT_CANCELLED;
}

// Families give way only to the limit on pages.
static Attempt try_families(Request *request, bool rotate) {
    Attempt whole = make_attempt(request, rotate, false);
    if (!request->has_families || whole.outcome != LAYOUT_TOO_MANY_PAGES) {
        return whole;
    }
    Attempt split = make_attempt(request, rotate, true);
    return was_stopped(&split) || (is_complete(&split) && split.page_count < whole.page_count) ? split
                                                                                               : whole;
}

static Attempt try_rotation(Request *request) {
    Attempt upright = try_families(request, false);
    if (!request->has_rotation || was_stopped(&upright)) {
        return upright;
    }
    Attempt turned = try_families(request, true);
    if (was_stopped(&turned) || !is_complete(&upright)) {
        return turned;
    }
    bool no_worse = is_complete(&turned) && turned.page_count <= upright.page_count &&
                    turned.page_area <= upright.page_area;
    bool gains =
        turned.page_count < upright.page_count ||
        (turned.page_area < upright.page_area && turned.ignores_families <= upright.ignores_families);
    return no_worse && gains ? turned : upright;
}

static LayoutOutcome adopt(const Attempt *attempt, PackRect *pieces, size_t count, Arena *arena,
                           RectLayout *layout) {
    layout->culprit = attempt->culprit;
    if (!is_complete(attempt)) {
        return attempt->outcome;
    }
    layout->pages = arena_copy(arena, attempt->pages, attempt->page_count * sizeof(inlay_size));
    if (!layout->pages) {
        return LAYOUT_NO_MEMORY;
    }
    layout->page_count = attempt->page_count;
    for (size_t i = 0; i < count; i++) {
        pieces[i].at = attempt->pieces[i].at;
    }
    return attempt->outcome;
}

LayoutOutcome layout_pieces(const LayoutRules *rules, PackRect *pieces, size_t count, Pool *pool,
                            Arena *arena, RectLayout *layout) {
    assert(rules->align >= 1 && rules->padding >= 0 && rules->border >= 0);
    *layout = (RectLayout){0};
    inlay_size page = layout_largest_page(rules);
    if (!page.w) {
        return LAYOUT_NO_SUCH_PAGE;
    }
    Request request = {
        .rules = *rules, .pieces = pieces, .count = count, .pool = pool, .arena = {arena->allocator}};
    request.rules.padding = min_int(rules->padding, LIMIT_PAGE_SIDE - 1); // as good as any more
    for (size_t i = 0; i < count; i++) {
        bool may_turn = fits_turned(rules, page, &pieces[i]);
        if (!may_turn && !fits_upright(rules, page, pieces[i].size)) {
            layout->culprit = i;
            return LAYOUT_PIECE_TOO_LARGE;
        }
        request.has_rotation |= may_turn && pieces[i].size.w != pieces[i].size.h;
        request.has_families |= pieces[i].family != 0;
    }
    if (!count) {
        return LAYOUT_DONE;
    }
    Attempt attempt = try_rotation(&request);
    LayoutOutcome outcome = adopt(&attempt, pieces, count, arena, layout);
    arena_free(&request.arena);
    return outcome;
}
