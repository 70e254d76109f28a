// Runs a method with and without rotation and families, and keeps the result that the rules prefer.
#include "pack/rect/layout.h"

#include "base/limits.h"
#include "pack/rect/dense.h"
#include "pack/rect/page_size.h"
#include "pack/rect/rows.h"

#include <stdlib.h>

typedef struct Request {
    LayoutRules rules;
    const PackRect *pieces;
    size_t count;
    Pool *pool;
    bool has_families, has_rotation;
    Arena arena;
} Request;

typedef struct Plan {
    LayoutOutcome outcome;
    size_t culprit;
    PackRect *pieces;
    inlay_size *pages;
    size_t page_count;
    int64_t page_area;
    bool ignores_families;
} Plan;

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

static void pad_pieces(const Request *request, const Plan *plan, RectList list, bool rotate) {
    const LayoutRules *rules = &request->rules;
    inlay_size page = layout_largest_page(rules);
    for (size_t i = 0; i < list.count; i++) {
        const PackRect *given = &request->pieces[i];
        bool turned = starts_turned(rules, page, given, rotate);
        inlay_size size = size_turned(given->size, turned);
        plan->pieces[i] = (PackRect){.size = {size.w + rules->padding, size.h + rules->padding},
                                     .may_rotate = rotate && rules->method == LAYOUT_DENSE && !turned &&
                                                   size.w != size.h && fits_turned(rules, page, given),
                                     .group = given->group,
                                     .family = plan->ignores_families ? 0 : given->family,
                                     .likeness = given->likeness};
        list.pieces[i] = &plan->pieces[i];
    }
    if (rules->method == LAYOUT_GRID) {
        inlay_size cell = list_largest(list);
        for (size_t i = 0; i < list.count; i++) {
            plan->pieces[i].size = cell;
        }
    }
}

// Cuts the pages, and gives each piece its place as the caller means it.
static void cut_pages(Request *request, LayoutJob *job, Plan *plan, bool rotate) {
    const LayoutRules *rules = &request->rules;
    inlay_size largest = layout_largest_page(rules);
    for (size_t i = 0; i < request->count; i++) {
        plan->page_count = max_size(plan->page_count, (size_t)plan->pieces[i].at.page + 1);
    }
    plan->pages = JOB_ARRAY(job, &request->arena, inlay_size, plan->page_count);
    if (!plan->pages) {
        return;
    }
    for (size_t i = 0; i < request->count; i++) {
        inlay_placement *at = &plan->pieces[i].at;
        inlay_size size = size_turned(plan->pieces[i].size, at->rotated);
        plan->pages[at->page] = size_covering(plan->pages[at->page], at->x, at->y, size);
        at->x += rules->border;
        at->y += rules->border;
        at->rotated |= starts_turned(rules, largest, &request->pieces[i], rotate);
    }
    for (size_t i = 0; i < plan->page_count; i++) {
        plan->pages[i] = page_around(rules, plan->pages[i]);
        plan->page_area += size_area(plan->pages[i]);
    }
    if (rules->max_pages && plan->page_count > (size_t)rules->max_pages) {
        job->outcome = LAYOUT_TOO_MANY_PAGES;
    }
}

static Plan make_plan(Request *request, bool rotate, bool ignore_families) {
    const LayoutRules *rules = &request->rules;
    LayoutJob job = {rules, page_room(rules, layout_largest_page(rules)), request->pool,
                     .cpu = system_cpu_level()};
    Plan plan = {.pieces = JOB_ARRAY(&job, &request->arena, PackRect, request->count),
                 .ignores_families = ignore_families};
    RectList list = {JOB_ARRAY(&job, &request->arena, PackRect *, request->count), request->count};
    if (plan.pieces && list.pieces && job_continues(&job)) {
        pad_pieces(request, &plan, list, rotate);
        (rules->method == LAYOUT_DENSE ? dense_lay_out : rows_lay_out)(&job, list);
        if (!job_failed(&job)) {
            cut_pages(request, &job, &plan, rotate);
        }
    }
    plan.outcome = job.outcome;
    plan.culprit = job.culprit ? (size_t)(job.culprit - plan.pieces) : 0;
    return plan;
}

static bool is_complete(const Plan *plan) {
    return plan->outcome == LAYOUT_DONE || plan->outcome == LAYOUT_TOO_MANY_PAGES;
}

static bool was_stopped(const Plan *plan) {
    return plan->outcome == LAYOUT_NO_MEMORY || plan->outcome == LAYOUT_CANCELLED;
}

// Families give way only to the limit on pages.
static Plan weigh_families(Request *request, bool rotate) {
    Plan whole = make_plan(request, rotate, false);
    if (!request->has_families || whole.outcome != LAYOUT_TOO_MANY_PAGES) {
        return whole;
    }
    Plan split = make_plan(request, rotate, true);
    return was_stopped(&split) || (is_complete(&split) && split.page_count < whole.page_count) ? split
                                                                                               : whole;
}

static Plan weigh_rotation(Request *request) {
    Plan upright = weigh_families(request, false);
    if (!request->has_rotation || was_stopped(&upright)) {
        return upright;
    }
    Plan turned = weigh_families(request, true);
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

static LayoutOutcome adopt(const Plan *plan, PackRect *pieces, size_t count, RectLayout *layout) {
    layout->culprit = plan->culprit;
    if (!is_complete(plan)) {
        return plan->outcome;
    }
    layout->pages = calloc(max_size(plan->page_count, 1), sizeof(inlay_size));
    if (!layout->pages) {
        return LAYOUT_NO_MEMORY;
    }
    for (; layout->page_count < plan->page_count; layout->page_count++) {
        layout->pages[layout->page_count] = plan->pages[layout->page_count];
    }
    for (size_t i = 0; i < count; i++) {
        pieces[i].at = plan->pieces[i].at;
    }
    return plan->outcome;
}

LayoutOutcome layout_pieces(const LayoutRules *rules, PackRect *pieces, size_t count, Pool *pool,
                            RectLayout *layout) {
    *layout = (RectLayout){0};
    inlay_size page = layout_largest_page(rules);
    if (!page.w) {
        return LAYOUT_NO_SUCH_PAGE;
    }
    Request request = {.rules = *rules, .pieces = pieces, .count = count, .pool = pool};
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
    Plan plan = weigh_rotation(&request);
    LayoutOutcome outcome = adopt(&plan, pieces, count, layout);
    arena_free(&request.arena);
    return outcome;
}
