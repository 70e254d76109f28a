// Placing pieces around pinned ones: in the holes that fit them best, else where a page grows least, else on
// new pages.
#include "pack/rect/holes.h"
#include "pack/rect/page_size.h"

#include <stdlib.h>

enum { NO_PAGE = -1, SEVERAL_PAGES = -2 };

/** Lower is better. */
typedef struct Score {
    int64_t growth, slack;
} Score;

/** The best place that a page had for the last piece that was tried alone. All zero once the page changes. */
typedef struct Offer {
    PackRect piece;
    Score score;
} Offer;

typedef struct Filling {
    LayoutJob job;
    PageNeeds needs;
    Holes *pages;
    Offer *offers;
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
static const Offer *find_offer(Filling *filling, int page, const PackRect *piece) {
    Offer *offer = &filling->offers[page];
    if (!sizes_equal(offer->piece.size, piece->size) || offer->piece.may_rotate != piece->may_rotate) {
        offer->piece = *piece;
        offer->score = try_piece(filling, &filling->pages[page], &offer->piece);
    }
    return offer;
}

static Score try_page(Filling *filling, int page, RectList list) {
    if (list.count == 1) {
        return find_offer(filling, page, list.pieces[0])->score;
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

// They are known to fit.
static void put_on_page(Filling *filling, int page, RectList list) {
    for (size_t i = 0; i < list.count && !job_failed(&filling->job); i++) {
        list.pieces[i]->at = find_offer(filling, page, list.pieces[i])->piece.at;
        take(filling, &filling->pages[page], list.pieces[i]);
        filling->offers[page] = (Offer){0};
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

// A family gives way when its page is full, or when no page may be added. A group never does.
static void place_run(Filling *filling, RectList run, Bond bond) {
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
    qsort(loose.pieces, loose.count, sizeof(PackRect *), compare_listed);
    bool is_group_torn = bond == BOND_GROUP && home == SEVERAL_PAGES;
    if (!is_group_torn && (loose.count == 0 || place_together(filling, loose, home))) {
        return;
    }
    bool may_add_page = filling->page_count != (size_t)filling->job.rules->max_pages;
    if (bond == BOND_FAMILY && (home != NO_PAGE || !may_add_page)) {
        for (size_t first = 0; first < run.count && !job_failed(&filling->job);) {
            RectList group = list_run(run, first, BOND_GROUP);
            place_run(filling, group, BOND_GROUP);
            first += group.count;
        }
    } else if (home != NO_PAGE && !job_failed(&filling->job)) {
        filling->job.outcome = LAYOUT_GROUP_TOO_LARGE;
        filling->job.culprit = run.pieces[0];
    }
}

typedef struct Turn {
    RectList run;
    const PackRect *largest; /**< Of those that are not pinned. */
} Turn;

static int compare_turns(const void *first, const void *second) {
    return compare_pieces(((const Turn *)first)->largest, ((const Turn *)second)->largest);
}

static void place_runs(Filling *filling, RectList list, Turn *turns) {
    size_t count = 0;
    for (size_t first = 0; first < list.count;) {
        Turn turn = {list_run(list, first, BOND_FAMILY), NULL};
        for (size_t i = 0; i < turn.run.count; i++) {
            const PackRect *piece = turn.run.pieces[i];
            if (!piece->is_pinned && (!turn.largest || compare_pieces(piece, turn.largest) < 0)) {
                turn.largest = piece;
            }
        }
        turns[count] = turn;
        count += turn.largest != NULL;
        first += turn.run.count;
    }
    qsort(turns, count, sizeof(Turn), compare_turns);
    for (size_t i = 0; i < count && !job_failed(&filling->job); i++) {
        place_run(filling, turns[i].run, BOND_FAMILY);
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
        RectList placed = is_empty ? list_part(list, first, 0) : list_run(list, first, BOND_PAGE);
        if (!holes_find(&filling->pages[page], filling->job.room, placed, least)) {
            filling->job.outcome = LAYOUT_NO_MEMORY;
        }
        first += placed.count;
    }
}

static void fill_pages(Filling *filling, PackRect *padded, size_t count, Arena *arena) {
    LayoutJob *job = &filling->job;
    RectList list = {JOB_ARRAY(job, arena, PackRect *, count), count};
    Turn *turns = JOB_ARRAY(job, arena, Turn, count);
    filling->loose = JOB_ARRAY(job, arena, PackRect *, count);
    filling->pages = JOB_ARRAY(job, arena, Holes, filling->page_count);
    filling->offers = JOB_ARRAY(job, arena, Offer, filling->page_count);
    if (!list.pieces || !turns || !filling->offers || !filling->loose || !filling->pages) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        list.pieces[i] = &padded[i];
    }
    filling->needs = page_needs(job, list);
    find_holes(filling, list);
    if (!job_failed(job) && list_gather(job, list, BOND_GROUP) && list_gather(job, list, BOND_FAMILY)) {
        place_runs(filling, list, turns);
    }
    for (size_t i = 0; i < filling->page_count; i++) {
        free(filling->pages[i].rects);
    }
    free(filling->trial.rects);
}

// Pieces that find no room are left on NO_PAGE.
static LayoutOutcome use_old_pages(const LayoutRules *rules, PackRect *pieces, size_t count,
                                   RectLayout *layout, Arena *arena) {
    Filling filling = {.job = {rules, page_room(rules, layout_largest_page(rules))},
                       .page_count = layout->page_count};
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
    LayoutOutcome outcome = layout_pieces(&own, rest, rest_count, pool, &added);
    free(added.pages);
    for (size_t i = 0; i < rest_count; i++) {
        pieces[origins[i]].at = rest[i].at;
        pieces[origins[i]].at.page += (int)layout->page_count;
    }
    layout->culprit = origins[added.culprit];
    layout->page_count += added.page_count;
    return outcome;
}

static LayoutOutcome cut_pages(const LayoutRules *rules, const PackRect *pieces, size_t count,
                               RectLayout *layout) {
    if (!(layout->pages = calloc(layout->page_count + 1, sizeof(inlay_size)))) {
        return LAYOUT_NO_MEMORY;
    }
    int gain = rules->padding - rules->border;
    for (const PackRect *piece = pieces; piece < pieces + count; piece++) {
        inlay_size *page = &layout->pages[piece->at.page];
        *page = size_covering(*page, piece->at.x + gain, piece->at.y + gain,
                              size_turned(piece->size, piece->at.rotated));
    }
    for (size_t i = 0; i < layout->page_count; i++) {
        layout->pages[i] = page_around(rules, layout->pages[i]);
    }
    return rules->max_pages && layout->page_count > (size_t)rules->max_pages ? LAYOUT_TOO_MANY_PAGES
                                                                             : LAYOUT_DONE;
}

LayoutOutcome layout_around(const LayoutRules *rules, PackRect *pieces, size_t count, Pool *pool,
                            RectLayout *layout) {
    *layout = (RectLayout){0};
    bool are_all_pinned = true;
    for (size_t i = 0; i < count; i++) {
        are_all_pinned &= pieces[i].is_pinned;
        layout->page_count = max_size(layout->page_count, pieces[i].is_pinned ? pieces[i].at.page + 1U : 0);
    }
    Arena arena = {0};
    LayoutOutcome outcome =
        are_all_pinned ? LAYOUT_DONE : use_old_pages(rules, pieces, count, layout, &arena);
    if (!are_all_pinned && outcome == LAYOUT_DONE) {
        outcome = use_new_pages(rules, pieces, count, pool, layout, &arena);
    }
    arena_free(&arena);
    bool is_complete = outcome == LAYOUT_DONE || outcome == LAYOUT_TOO_MANY_PAGES;
    return is_complete ? cut_pages(rules, pieces, count, layout) : outcome;
}
