// Placing pieces around pinned ones: in the holes that fit them best, else where a page grows least, else on
// new pages.
#include "base/memory.h"
#include "pack/rect/job.h"

/* Holes */

// The free space of a page as its maximal empty rectangles, which overlap (Jylänki, "A Thousand Ways to Pack
// the Bin", 2010).

/** It starts as {allocator}. A function that returns a bool gives false if memory runs out. */
typedef struct Holes {
    const Allocator *allocator;
    inlay_rect *rects;
    size_t count, capacity;
    inlay_size least;  /**< Smaller holes are of no use, and are left out. */
    inlay_size extent; /**< Of what is taken. */
} Holes;

// Past this many the smaller half is forgotten, so that placing many pieces is not quadratic.
enum { MOST_HOLES = 8192 };

static bool overlap(inlay_rect a, inlay_rect b) {
    return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

// Whether they neither overlap nor touch. Nearly all holes are apart, but on which side cannot be predicted,
// so the four gaps share one test of their signs.
static bool are_apart(inlay_rect a, inlay_rect b) {
    return ((b.x + b.w - a.x) | (a.x + a.w - b.x) | (b.y + b.h - a.y) | (a.y + a.h - b.y)) < 0;
}

static bool lies_in_any(inlay_rect inner, const inlay_rect *first, const inlay_rect *end) {
    for (const inlay_rect *outer = first; outer < end; outer++) {
        if (outer->x <= inner.x && outer->y <= inner.y && inner.x + inner.w <= outer->x + outer->w &&
            inner.y + inner.h <= outer->y + outer->h) {
            return true;
        }
    }
    return false;
}

static bool add(Holes *holes, inlay_rect rect) {
    if (rect.w < holes->least.w || rect.h < holes->least.h) {
        return true;
    }
    if (!array_make_room(holes->allocator, &holes->rects, &holes->capacity, holes->count, sizeof rect)) {
        return false;
    }
    holes->rects[holes->count++] = rect;
    return true;
}

static bool add_parts(Holes *holes, inlay_rect hole, inlay_rect taken) {
    int right = taken.x + taken.w;
    int bottom = taken.y + taken.h;
    return add(holes, (inlay_rect){hole.x, hole.y, taken.x - hole.x, hole.h}) &&
           add(holes, (inlay_rect){hole.x, hole.y, hole.w, taken.y - hole.y}) &&
           add(holes, (inlay_rect){right, hole.y, hole.x + hole.w - right, hole.h}) &&
           add(holes, (inlay_rect){hole.x, bottom, hole.w, hole.y + hole.h - bottom});
}

// Of the parts from `first` on, keeps those that lie in no other.
static void drop_inner_parts(Holes *holes, size_t first) {
    inlay_rect *rects = holes->rects;
    size_t kept = first;
    for (size_t i = first; i < holes->count; i++) {
        if (!lies_in_any(rects[i], rects + i + 1, rects + holes->count) &&
            !lies_in_any(rects[i], rects + first, rects + kept)) {
            rects[kept++] = rects[i];
        }
    }
    holes->count = kept;
}

static void drop_parts_within(Holes *holes, size_t first, inlay_rect outer) {
    size_t kept = first;
    for (size_t i = first; i < holes->count; i++) {
        holes->rects[kept] = holes->rects[i];
        kept += !lies_in_any(holes->rects[i], &outer, &outer + 1);
    }
    holes->count = kept;
}

// The holes before `first` are known to be out of reach. A part touches `taken`, so any hole that holds it
// does too.
static bool cut(Holes *holes, size_t first, inlay_rect taken) {
    size_t first_part = holes->count;
    size_t first_near = first_part;
    for (size_t i = first; i < first_part; i++) {
        inlay_rect hole = holes->rects[i];
        if (!are_apart(hole, taken)) {
            first_near = min_size(first_near, i);
            if (overlap(hole, taken) && !add_parts(holes, hole, taken)) {
                return false;
            }
        }
    }
    drop_inner_parts(holes, first_part);
    inlay_rect *rects = holes->rects;
    size_t kept = first_near;
    for (size_t i = first_near; i < first_part; i++) {
        if (are_apart(rects[i], taken)) {
            rects[kept++] = rects[i];
        } else if (!overlap(rects[i], taken)) {
            drop_parts_within(holes, first_part, rects[i]);
            rects[kept++] = rects[i];
        }
    }
    for (size_t i = first_part; i < holes->count; i++) {
        rects[kept++] = rects[i];
    }
    holes->count = kept;
    holes->extent = size_covering(holes->extent, taken.x, taken.y, (inlay_size){taken.w, taken.h});
    return true;
}

static int compare_places(inlay_rect a, inlay_rect b) {
    return a.y != b.y ? a.y - b.y : a.x != b.x ? a.x - b.x : a.w - b.w;
}

static int compare_tops(const void *first, const void *second) {
    return compare_places(piece_rect(*(PackRect *const *)first), piece_rect(*(PackRect *const *)second));
}

// What `placed`, which it sorts, leaves free of `room`.
// Going down the page, only the few holes that reach the current row need a look.
static bool holes_find(Holes *holes, inlay_size room, RectList placed, inlay_size least) {
    holes->least = least;
    bool done = add(holes, (inlay_rect){0, 0, room.w, room.h});
    sort_in_place(placed.pieces, placed.count, sizeof(PackRect *), compare_tops);
    for (size_t i = 0, passed = 0; i < placed.count && done; i++) {
        inlay_rect taken = piece_rect(placed.pieces[i]);
        for (size_t j = passed; j < holes->count; j++) {
            inlay_rect hole = holes->rects[j];
            if (hole.y + hole.h < taken.y) {
                holes->rects[j] = holes->rects[passed];
                holes->rects[passed++] = hole;
            }
        }
        done = cut(holes, passed, taken);
    }
    return done;
}

static int compare_areas(const void *first, const void *second) {
    inlay_rect a = *(const inlay_rect *)first;
    inlay_rect b = *(const inlay_rect *)second;
    int64_t difference = (int64_t)b.w * b.h - (int64_t)a.w * a.h;
    return difference ? (difference > 0) - (difference < 0) : compare_places(a, b);
}

static bool holes_take(Holes *holes, inlay_rect taken) {
    bool done = cut(holes, 0, taken);
    if (holes->count > MOST_HOLES) {
        sort_in_place(holes->rects, holes->count, sizeof(inlay_rect), compare_areas);
        holes->count = MOST_HOLES / 2;
    }
    return done;
}

static bool holes_copy(Holes *copy, const Holes *holes) {
    *copy = (Holes){holes->allocator, copy->rects, 0, copy->capacity, holes->least, holes->extent};
    bool done = true;
    for (size_t i = 0; i < holes->count && done; i++) {
        done = add(copy, holes->rects[i]);
    }
    return done;
}

/* Filling the holes */

enum { NO_PAGE = -1, SEVERAL_PAGES = -2 };

/** Lower is better. */
typedef struct Score {
    int64_t growth, slack;
} Score;

/** The best place that a page had for the last piece that was tried alone. All zero once the page changes. */
typedef struct CachedFit {
    PackRect piece;
    Score score;
} CachedFit;

typedef struct Filling {
    LayoutJob job;
    PageNeeds needs;
    Holes *pages;
    CachedFit *fits;
    size_t page_count;
    Holes trial;
    PackRect **loose; /**< Room for the pieces of one run that are not pinned. */
} Filling;

static const Score NO_FIT = {INT64_MAX, INT64_MAX};

static bool is_better(Score a, Score b) {
    return a.growth != b.growth ? a.growth < b.growth : a.slack < b.slack;
}

// Sets the piece at the corner of its best hole.
static Score try_piece(const Filling *filling, const Holes *holes, PackRect *piece) {
    int64_t cost = page_cost(&filling->needs, holes->extent);
    inlay_size room = page_room(filling->job.rules, page_around(filling->job.rules, holes->extent));
    Score best = NO_FIT;
    int64_t area_to_beat = INT64_MAX; // by a hole that lies within the page as it is
    for (int turned = 0; turned <= piece->may_rotate; turned++) {
        inlay_size size = size_turned(piece->size, turned);
        for (const inlay_rect *hole = holes->rects; hole < holes->rects + holes->count; hole++) {
            // Signs are joined, since few holes pass and separate branches could not be predicted.
            int64_t overhang = (room.w - hole->x - hole->w) | (room.h - hole->y - hole->h);
            int64_t gain = (int64_t)hole->w * hole->h - area_to_beat;
            if (((hole->w - size.w) | (hole->h - size.h) | ~(overhang | gain)) < 0) {
                continue;
            }
            inlay_size grown = size_covering(room, hole->x, hole->y, size);
            inlay_size inside = {min_int(hole->w, grown.w - hole->x), min_int(hole->h, grown.h - hole->y)};
            Score score = {size_within(grown, room) ? 0 : page_cost(&filling->needs, grown) - cost,
                           size_area(inside) - size_area(size)};
            if (is_better(score, best)) {
                best = score;
                area_to_beat = score.growth > 0 ? INT64_MAX : size_area(inside);
                piece->at = (inlay_placement){NO_PAGE, hole->x, hole->y, turned};
            }
        }
    }
    return best;
}

static bool take(Filling *filling, Holes *holes, const PackRect *piece) {
    if (!holes_take(holes, piece_rect(piece))) {
        filling->job.outcome = LAYOUT_NO_MEMORY;
    }
    return !job_failed(&filling->job);
}

// Pieces of one size come in a row, and each changes only one page, so the others need no new search.
static const CachedFit *find_fit(Filling *filling, int page, const PackRect *piece) {
    CachedFit *fit = &filling->fits[page];
    if (!sizes_equal(fit->piece.size, piece->size) || fit->piece.may_rotate != piece->may_rotate) {
        fit->piece = *piece;
        fit->score = try_piece(filling, &filling->pages[page], &fit->piece);
    }
    return fit;
}

static Score try_page(Filling *filling, int page, RectList list) {
    if (list.count == 1) {
        return find_fit(filling, page, list.pieces[0])->score;
    }
    if (!holes_copy(&filling->trial, &filling->pages[page])) {
        filling->job.outcome = LAYOUT_NO_MEMORY;
        return NO_FIT;
    }
    Score total = {0, 0};
    for (size_t i = 0; i < list.count; i++) {
        Score score = try_piece(filling, &filling->trial, list.pieces[i]);
        if (!is_better(score, NO_FIT) ||
            (i + 1 < list.count && !take(filling, &filling->trial, list.pieces[i]))) {
            return NO_FIT;
        }
        total = (Score){total.growth + score.growth, total.slack + score.slack};
    }
    return total;
}

// try_page has shown that they fit.
static void put_on_page(Filling *filling, int page, RectList list) {
    for (size_t i = 0; i < list.count && !job_failed(&filling->job); i++) {
        list.pieces[i]->at = find_fit(filling, page, list.pieces[i])->piece.at;
        take(filling, &filling->pages[page], list.pieces[i]);
        filling->fits[page] = (CachedFit){0};
    }
    list_set_page(list, page);
}

// On the page `home`, or on any if that is NO_PAGE.
static bool place_together(Filling *filling, RectList list, int home) {
    Score best = NO_FIT;
    int chosen = NO_PAGE;
    for (int page = 0; page < (int)filling->page_count; page++) {
        Score score = home == NO_PAGE || home == page ? try_page(filling, page, list) : NO_FIT;
        if (is_better(score, best)) {
            best = score;
            chosen = page;
        }
    }
    if (chosen != NO_PAGE) {
        put_on_page(filling, chosen, list);
    }
    return chosen != NO_PAGE;
}

static int compare_pieces(const PackRect *a, const PackRect *b) {
    int64_t difference = size_area(b->size) - size_area(a->size);
    difference = difference ? difference : b->size.h - a->size.h;
    return difference ? (difference > 0) - (difference < 0) : (a > b) - (a < b);
}

static int compare_listed(const void *first, const void *second) {
    return compare_pieces(*(PackRect *const *)first, *(PackRect *const *)second);
}

// A family is split when its page is full, or when no page may be added. A group never is.
static void place_run(Filling *filling, RectList run, GroupBy by) {
    RectList loose = {filling->loose, 0};
    int home = NO_PAGE;
    for (size_t i = 0; i < run.count; i++) {
        PackRect *piece = run.pieces[i];
        if (piece->is_pinned) {
            home = home == NO_PAGE || home == piece->at.page ? piece->at.page : SEVERAL_PAGES;
        } else {
            loose.pieces[loose.count++] = piece;
        }
    }
    sort_in_place(loose.pieces, loose.count, sizeof(PackRect *), compare_listed);
    bool is_group_split = by == BY_GROUP && home == SEVERAL_PAGES;
    if (!is_group_split && (loose.count == 0 || place_together(filling, loose, home))) {
        return;
    }
    bool may_add_page = filling->page_count != (size_t)filling->job.rules->max_pages;
    if (by == BY_FAMILY && (home != NO_PAGE || !may_add_page)) {
        for (size_t first = 0; first < run.count && !job_failed(&filling->job);) {
            RectList group = list_run(run, first, BY_GROUP);
            place_run(filling, group, BY_GROUP);
            first += group.count;
        }
    } else if (home != NO_PAGE && !job_failed(&filling->job)) {
        filling->job.outcome = LAYOUT_GROUP_TOO_LARGE;
        filling->job.culprit = run.pieces[0];
    }
}

typedef struct PendingRun {
    RectList run;
    const PackRect *largest; /**< Of those that are not pinned. */
} PendingRun;

static int compare_runs(const void *first, const void *second) {
    return compare_pieces(((const PendingRun *)first)->largest, ((const PendingRun *)second)->largest);
}

static void place_runs(Filling *filling, RectList list, PendingRun *runs) {
    size_t count = 0;
    for (size_t first = 0; first < list.count;) {
        PendingRun pending = {list_run(list, first, BY_FAMILY), NULL};
        for (size_t i = 0; i < pending.run.count; i++) {
            const PackRect *piece = pending.run.pieces[i];
            if (!piece->is_pinned && (!pending.largest || compare_pieces(piece, pending.largest) < 0)) {
                pending.largest = piece;
            }
        }
        runs[count] = pending;
        count += pending.largest != NULL;
        first += pending.run.count;
    }
    sort_in_place(runs, count, sizeof(PendingRun), compare_runs);
    for (size_t i = 0; i < count && !job_failed(&filling->job); i++) {
        place_run(filling, runs[i].run, BY_FAMILY);
    }
}

static void find_holes(Filling *filling, RectList list) {
    inlay_size least = {INT32_MAX, INT32_MAX};
    for (size_t i = 0; i < list.count; i++) {
        const PackRect *piece = list.pieces[i];
        inlay_size turned = size_turned(piece->size, piece->may_rotate);
        if (!piece->is_pinned) {
            least.w = min_int(least.w, min_int(piece->size.w, turned.w));
            least.h = min_int(least.h, min_int(piece->size.h, turned.h));
        }
    }
    list_sort_by_page(list);
    size_t first = 0;
    while (first < list.count && !list.pieces[first]->is_pinned) {
        first++;
    }
    for (size_t page = 0; page < filling->page_count; page++) {
        bool is_empty = list.pieces[first]->at.page != (int)page;
        RectList placed = is_empty ? list_part(list, first, 0) : list_run(list, first, BY_PAGE);
        filling->pages[page].allocator = filling->job.allocator;
        if (!holes_find(&filling->pages[page], filling->job.room, placed, least)) {
            filling->job.outcome = LAYOUT_NO_MEMORY;
        }
        first += placed.count;
    }
}

static void fill_pages(Filling *filling, PackRect *padded, size_t count, Arena *arena) {
    LayoutJob *job = &filling->job;
    RectList list = {JOB_ARRAY(job, arena, PackRect *, count), count};
    PendingRun *runs = JOB_ARRAY(job, arena, PendingRun, count);
    filling->loose = JOB_ARRAY(job, arena, PackRect *, count);
    filling->pages = JOB_ARRAY(job, arena, Holes, filling->page_count);
    filling->fits = JOB_ARRAY(job, arena, CachedFit, filling->page_count);
    if (!list.pieces || !runs || !filling->fits || !filling->loose || !filling->pages) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        list.pieces[i] = &padded[i];
    }
    filling->needs = page_needs(job, list);
    find_holes(filling, list);
    if (!job_failed(job) && list_gather_all(job, list)) {
        place_runs(filling, list, runs);
    }
    for (size_t i = 0; i < filling->page_count; i++) {
        memory_free(job->allocator, filling->pages[i].rects);
    }
    memory_free(job->allocator, filling->trial.rects);
}

// Pieces that find no room are left on NO_PAGE.
static LayoutOutcome use_old_pages(const LayoutRules *rules, PackRect *pieces, size_t count,
                                   RectLayout *layout, Arena *arena) {
    Filling filling = {.job = job_start(rules, NULL, arena->allocator), .page_count = layout->page_count};
    PackRect *padded = arena_copy(arena, pieces, count * sizeof(PackRect));
    if (!padded) {
        return LAYOUT_NO_MEMORY;
    }
    for (PackRect *piece = padded; piece < padded + count; piece++) {
        piece->size = (inlay_size){piece->size.w + rules->padding, piece->size.h + rules->padding};
        piece->may_rotate &= layout_can_turn(rules);
        piece->at.page = piece->is_pinned ? piece->at.page : NO_PAGE;
        piece->at.x -= rules->border;
        piece->at.y -= rules->border;
    }
    fill_pages(&filling, padded, count, arena);
    for (size_t i = 0; i < count; i++) {
        inlay_placement at = padded[i].at;
        pieces[i].at = (inlay_placement){at.page, at.x + rules->border, at.y + rules->border, at.rotated};
    }
    layout->culprit = filling.job.culprit ? (size_t)(filling.job.culprit - padded) : 0;
    return filling.job.outcome;
}

static int renumber(int *numbers, int *last, int label) {
    if (label && !numbers[label]) {
        numbers[label] = ++*last;
    }
    return numbers[label];
}

static LayoutOutcome use_new_pages(const LayoutRules *rules, PackRect *pieces, size_t count, Pool *pool,
                                   RectLayout *layout, Arena *arena) {
    PackRect *rest = ARENA_ARRAY(arena, PackRect, count);
    size_t *origins = ARENA_ARRAY(arena, size_t, count);
    int *groups = ARENA_ARRAY(arena, int, count + 1);
    int *families = ARENA_ARRAY(arena, int, count + 1);
    if (!rest || !origins || !groups || !families) {
        return LAYOUT_NO_MEMORY;
    }
    size_t rest_count = 0;
    int last_group = 0;
    int last_family = 0;
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].at.page == NO_PAGE) {
            origins[rest_count] = i;
            rest[rest_count++] = (PackRect){pieces[i].size, pieces[i].may_rotate,
                                            renumber(groups, &last_group, pieces[i].group),
                                            renumber(families, &last_family, pieces[i].family)};
        }
    }
    LayoutRules own = *rules;
    own.max_pages = rules->max_pages ? max_int(rules->max_pages - (int)layout->page_count, 1) : 0;
    RectLayout added;
    LayoutOutcome outcome = layout_pieces(&own, rest, rest_count, pool, arena, &added);
    for (size_t i = 0; i < rest_count; i++) {
        pieces[origins[i]].at = rest[i].at;
        pieces[origins[i]].at.page += (int)layout->page_count;
    }
    layout->culprit = origins[added.culprit];
    layout->page_count += added.page_count;
    return outcome;
}

LayoutOutcome layout_around(const LayoutRules *rules, PackRect *pieces, size_t count, Pool *pool,
                            Arena *arena, RectLayout *layout) {
    *layout = (RectLayout){0};
    bool are_all_pinned = true;
    for (size_t i = 0; i < count; i++) {
        are_all_pinned &= pieces[i].is_pinned;
        layout->page_count = max_size(layout->page_count, pieces[i].is_pinned ? pieces[i].at.page + 1U : 0);
    }
    Arena own = {arena->allocator};
    LayoutOutcome outcome = are_all_pinned ? LAYOUT_DONE : use_old_pages(rules, pieces, count, layout, &own);
    if (!are_all_pinned && outcome == LAYOUT_DONE) {
        outcome = use_new_pages(rules, pieces, count, pool, layout, &own);
    }
    arena_free(&own);
    bool is_complete = outcome == LAYOUT_DONE || outcome == LAYOUT_TOO_MANY_PAGES;
    return is_complete ? pages_around_pieces(rules, pieces, count, arena, layout) : outcome;
}
