// Shares shaped pieces out over pages: first the pages that pinned pieces are on, and then new ones.
#include "pack/nest/nest.h"

#include "pack/nest/height_map.h"
#include "pack/nest/search.h"
#include "pack/rect/job.h"

typedef struct Pager {
    LayoutJob job;
    PackRect *pieces; /**< With their padding. */
    ShapedPiece *all; /**< Likewise by piece. */
    RectList left;    /**< Families and groups lie together. */
    size_t count;
    ShapedList chosen;
    int64_t chosen_area;
    bool has_ties;    /**< Some of the chosen must share a page. */
    int64_t capacity; /**< About the area that a page has held; 0 until one is full. */
    double work_for_area;
    RectLayout *layout;
} Pager;

static void drop_placed(RectList *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->pieces[i]->at.page == NO_PAGE) {
            list->pieces[kept++] = list->pieces[i];
        }
    }
    list->count = kept;
}

static bool is_split(RectList run) {
    for (size_t i = 1; i < run.count; i++) {
        if (run.pieces[i]->at.page != run.pieces[0]->at.page) {
            return true;
        }
    }
    return false;
}

// Turns the page 0 that a search gives into the real number.
static void set_chosen_page(const Pager *pager, int page) {
    for (size_t i = 0; i < pager->chosen.count; i++) {
        inlay_placement *at = &pager->chosen.items[i].piece->at;
        at->page = at->page == NO_PAGE ? NO_PAGE : page;
    }
}

/* New pages */

// Each is offered a page's worth of area, and keeps what fits. If that would split a group or a family, it is
// offered less.

// Takes the first run, and the later ones that keep the area within `room`. Returns how many it took.
static size_t choose_runs(Pager *pager, int64_t room) {
    size_t run_count = 0;
    pager->chosen.count = 0;
    pager->chosen_area = 0;
    pager->has_ties = false;
    for (size_t first = 0; first < pager->left.count;) {
        RectList run = list_run(pager->left, first, BY_FAMILY);
        int64_t area = pager->chosen_area;
        for (size_t i = 0; i < run.count; i++) {
            ShapedPiece shaped = pager->all[run.pieces[i] - pager->pieces];
            pager->chosen.items[pager->chosen.count + i] = shaped;
            area += shaped.area;
        }
        if (!first || area <= room) {
            pager->chosen.count += run.count;
            pager->chosen_area = area;
            pager->has_ties |= run.count > 1;
            run_count++;
        }
        first += run.count;
    }
    return run_count;
}

// The first run is too large for a page.
static void split_family(Pager *pager) {
    RectList run = list_run(pager->left, 0, BY_FAMILY);
    if (!run.pieces[0]->family) {
        pager->job.outcome = LAYOUT_GROUP_TOO_LARGE;
        pager->layout->culprit = (size_t)(run.pieces[0] - pager->pieces);
    }
    for (size_t i = 0; i < run.count; i++) {
        run.pieces[i]->family = 0;
    }
}

static bool splits_a_run(const Pager *pager) {
    for (size_t first = 0; first < pager->left.count;) {
        RectList run = list_run(pager->left, first, BY_FAMILY);
        if (is_split(run)) {
            return true;
        }
        first += run.count;
    }
    return false;
}

// Returns the area that had been placed.
static int64_t withdraw_chosen(const Pager *pager) {
    int64_t area = 0;
    for (const ShapedPiece *shaped = pager->chosen.items; shaped < pager->chosen.items + pager->chosen.count;
         shaped++) {
        area += shaped->piece->at.page == NO_PAGE ? 0 : shaped->area;
        shaped->piece->at.page = NO_PAGE;
    }
    return area;
}

// Whether the chosen runs gave a page.
static bool offer_chosen(Pager *pager) {
    if (pager->chosen_area > size_area(pager->job.room)) {
        return false;
    }
    int64_t work = (int64_t)(pager->work_for_area * (double)pager->chosen_area);
    nest_on_one_page(&pager->job, pager->chosen, pager->has_ties, work);
    if (job_failed(&pager->job) || splits_a_run(pager)) {
        return false;
    }
    set_chosen_page(pager, (int)pager->layout->page_count++);
    drop_placed(&pager->left);
    return true;
}

static void fill_page(Pager *pager) {
    int64_t whole = size_area(pager->job.room);
    choose_runs(pager, whole);
    bool is_crowded = pager->has_ties && pager->chosen.count < pager->left.count;
    int64_t room = pager->capacity && is_crowded ? pager->capacity : whole;
    for (int misfits = 0; !job_failed(&pager->job); misfits++) {
        size_t run_count = choose_runs(pager, room);
        if (offer_chosen(pager)) {
            pager->capacity = misfits ? min_int64(room + room / 64, whole) : pager->capacity;
            return;
        }
        int64_t fitting = withdraw_chosen(pager);
        if (run_count == 1 && !job_failed(&pager->job)) {
            split_family(pager);
            return;
        }
        room = min_int64(fitting - fitting * misfits / (misfits + 50), pager->chosen_area - 1);
    }
}

/* Pages that have pinned pieces */

enum { MOST_MISFITS = 8 };

typedef struct OldPages {
    Pager *pager;
    int *group_homes, *family_homes; /**< By number: the page of the first pinned member, plus one. */
    ShapedList fixed;                /**< Room for every piece, as has the next. */
    RectList offered;
} OldPages;

// Adds what fits of the offered pieces that have no place yet.
static void add_to_page(const OldPages *old, int page, RectList offered, bool may_grow) {
    Pager *pager = old->pager;
    pager->chosen.count = 0;
    for (size_t i = 0; i < offered.count; i++) {
        if (offered.pieces[i]->at.page == NO_PAGE) {
            pager->chosen.items[pager->chosen.count++] = pager->all[offered.pieces[i] - pager->pieces];
        }
    }
    if (!pager->chosen.count || !job_continues(&pager->job)) {
        return;
    }
    ShapedList fixed = old->fixed;
    for (size_t i = 0; i < pager->count; i++) {
        if (pager->pieces[i].at.page == page) {
            fixed.items[fixed.count++] = pager->all[i];
        }
    }
    nest_among_fixed(&pager->job, fixed, pager->chosen, may_grow);
    set_chosen_page(pager, page);
}

// Takes back the runs that fit only in part, and moves them to the front of `offered`. Gives that front.
static RectList add_whole_runs(const OldPages *old, int page, RectList offered, GroupBy by, bool may_grow) {
    for (int grows = 0; grows <= may_grow; grows++) {
        add_to_page(old, page, offered, grows);
    }
    RectList split = {offered.pieces};
    for (size_t first = 0; first < offered.count;) {
        RectList run = list_run(offered, first, by);
        first += run.count;
        if (is_split(run)) {
            list_set_page(run, NO_PAGE);
            list_append(&split, run);
        }
    }
    return split;
}

// Offers each page the runs that `homes` ties to it, or all runs if that is NULL. Runs that crowd each other
// out are then offered one at a time.
static void offer_to_old_pages(const OldPages *old, const int *homes, GroupBy by, bool may_grow) {
    Pager *pager = old->pager;
    for (int page = 0; page < (int)pager->layout->page_count; page++) {
        RectList offered = old->offered;
        for (size_t i = 0; i < pager->left.count; i++) {
            PackRect *piece = pager->left.pieces[i];
            if (!homes || homes[homes == old->group_homes ? piece->group : piece->family] == page + 1) {
                offered.pieces[offered.count++] = piece;
            }
        }
        RectList split = add_whole_runs(old, page, offered, by, may_grow);
        for (size_t first = 0, misfits = 0; first < split.count && misfits < MOST_MISFITS;) {
            RectList run = list_run(split, first, by);
            first += run.count;
            misfits += run.count == split.count || add_whole_runs(old, page, run, by, may_grow).count;
        }
        drop_placed(&pager->left);
    }
}

// A group that is pinned to several pages gets a home that is none of them.
static void find_homes(const OldPages *old) {
    const Pager *pager = old->pager;
    for (const PackRect *piece = pager->pieces; piece < pager->pieces + pager->count; piece++) {
        int *group = &old->group_homes[piece->group], *family = &old->family_homes[piece->family];
        if (piece->is_pinned && piece->group) {
            *group = !*group || *group == piece->at.page + 1 ? piece->at.page + 1 : NO_PAGE;
        }
        if (piece->is_pinned && piece->family && !*family) {
            *family = piece->at.page + 1;
        }
    }
}

// A family is split when its page is full, or when no page may be added. A group never is.
static void fill_old_pages(Pager *pager, Arena *arena) {
    LayoutJob *job = &pager->job;
    OldPages old = {pager,
                    JOB_ARRAY(job, arena, int, pager->count + 1),
                    JOB_ARRAY(job, arena, int, pager->count + 1),
                    {JOB_ARRAY(job, arena, ShapedPiece, pager->count)},
                    {JOB_ARRAY(job, arena, PackRect *, pager->count)}};
    if (!old.group_homes || !old.family_homes || !old.fixed.items || !old.offered.pieces) {
        return;
    }
    find_homes(&old);
    offer_to_old_pages(&old, old.group_homes, BY_GROUP, true);
    for (size_t i = 0; i < pager->left.count && !job_failed(job); i++) {
        if (old.group_homes[pager->left.pieces[i]->group]) {
            job->outcome = LAYOUT_GROUP_TOO_LARGE;
            pager->layout->culprit = (size_t)(pager->left.pieces[i] - pager->pieces);
        }
    }
    offer_to_old_pages(&old, old.family_homes, BY_GROUP, true);
    offer_to_old_pages(&old, NULL, BY_FAMILY, false);
    offer_to_old_pages(&old, NULL, BY_FAMILY, true);
    if (job->rules->max_pages && pager->layout->page_count >= (size_t)job->rules->max_pages) {
        offer_to_old_pages(&old, NULL, BY_GROUP, true);
    }
}

/* Both together */

static bool prepare_pager(Pager *pager, const PackRect *given, const Poses *poses, bool keeps_pins,
                          Arena *arena) {
    LayoutJob *job = &pager->job;
    const LayoutRules *rules = job->rules;
    size_t count = pager->count;
    pager->pieces = JOB_ARRAY(job, arena, PackRect, count);
    pager->all = JOB_ARRAY(job, arena, ShapedPiece, count);
    pager->chosen.items = JOB_ARRAY(job, arena, ShapedPiece, count);
    pager->left = (RectList){JOB_ARRAY(job, arena, PackRect *, count), count};
    int64_t area = 0;
    for (size_t i = 0; i < count && !job_failed(job); i++) {
        PackRect *piece = pager->left.pieces[i] = &pager->pieces[i];
        *piece = given[i];
        piece->size = (inlay_size){piece->size.w + rules->padding, piece->size.h + rules->padding};
        piece->at.page = keeps_pins && piece->is_pinned ? piece->at.page : NO_PAGE;
        piece->at.x -= rules->border;
        piece->at.y -= rules->border;
        pager->layout->page_count = max_size(pager->layout->page_count, (size_t)piece->at.page + 1);
        pager->all[i] = shaped_piece(piece, &poses[i]);
        area += piece->at.page == NO_PAGE ? pager->all[i].area : 0;
    }
    pager->work_for_area = (double)nest_work(rules, area) / (double)(area + 1);
    return !job_failed(job) && list_gather_all(job, pager->left);
}

static LayoutOutcome nest(Pager *pager, PackRect *pieces, const Poses *poses, bool keeps_pins, Arena *arena) {
    LayoutJob *job = &pager->job;
    Arena own = {job->allocator};
    if (prepare_pager(pager, pieces, poses, keeps_pins, &own) && pager->layout->page_count) {
        drop_placed(&pager->left);
        fill_old_pages(pager, &own);
    }
    while (!job_failed(job) && pager->left.count) {
        fill_page(pager);
    }
    int border = job->rules->border;
    for (size_t i = 0; i < pager->count && !job_failed(job); i++) {
        inlay_placement at = pager->pieces[i].at;
        pieces[i].at = (inlay_placement){at.page, at.x + border, at.y + border, at.rotated};
    }
    arena_free(&own);
    return job_failed(job) ? job->outcome
                           : pages_around_pieces(job->rules, pieces, pager->count, arena, pager->layout);
}

static bool fits_height_map(const LayoutJob *job) {
    return max_int(job->room.w, job->room.h) <= MAP_MOST_SIDE;
}

LayoutOutcome nest_pieces(const LayoutRules *rules, PackRect *pieces, const Poses *poses, size_t count,
                          Pool *pool, Arena *arena, RectLayout *layout) {
    *layout = (RectLayout){0};
    Pager pager = {job_start(rules, pool, arena->allocator), .count = count, .layout = layout};
    LayoutOutcome outcome =
        fits_height_map(&pager.job) ? nest(&pager, pieces, poses, false, arena) : LAYOUT_NO_SUCH_PAGE;
    return outcome == LAYOUT_TOO_MANY_PAGES ? LAYOUT_DONE : outcome;
}

LayoutOutcome nest_around(const LayoutRules *rules, PackRect *pieces, const Poses *poses, size_t count,
                          Pool *pool, Arena *arena, RectLayout *layout) {
    *layout = (RectLayout){0};
    Pager pager = {job_start(rules, pool, arena->allocator), .count = count, .layout = layout};
    return fits_height_map(&pager.job) ? nest(&pager, pieces, poses, true, arena)
                                       : layout_around(rules, pieces, count, pool, arena, layout);
}
