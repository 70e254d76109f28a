// Fills one page after another. Each is offered a page's worth of area, and keeps what fits. If that would
// split a group or a family, it is offered less.
#include "pack/nest/nest.h"

#include "pack/nest/height_map.h"
#include "pack/nest/search.h"
#include "pack/rect/job.h"

typedef struct Pager {
    LayoutJob job;
    PackRect *pieces; /**< With their padding. */
    ShapedPiece *all; /**< Likewise by piece. */
    RectList left;    /**< Families and groups lie together. */
    ShapedList chosen;
    int64_t chosen_area;
    bool has_ties;    /**< Some of the chosen must share a page. */
    int64_t capacity; /**< About the area that a page has held; 0 until one is full. */
    double work_for_area;
    RectLayout *layout;
} Pager;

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

static void record_page(Pager *pager, inlay_size size) {
    for (size_t i = 0; i < pager->chosen.count; i++) {
        inlay_placement *at = &pager->chosen.items[i].piece->at;
        at->page = at->page == NO_PAGE ? NO_PAGE : (int)pager->layout->page_count;
    }
    pager->layout->pages[pager->layout->page_count++] = size;
    size_t kept = 0;
    for (size_t i = 0; i < pager->left.count; i++) {
        if (pager->left.pieces[i]->at.page == NO_PAGE) {
            pager->left.pieces[kept++] = pager->left.pieces[i];
        }
    }
    pager->left.count = kept;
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
        for (size_t i = 1; i < run.count; i++) {
            if (run.pieces[i]->at.page != run.pieces[0]->at.page) {
                return true;
            }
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
    inlay_size size = nest_on_one_page(&pager->job, pager->chosen, pager->has_ties, work);
    if (job_failed(&pager->job) || splits_a_run(pager)) {
        return false;
    }
    record_page(pager, size);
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

static bool prepare_pager(Pager *pager, const PackRect *given, const Poses *poses, size_t count,
                          Arena *arena) {
    LayoutJob *job = &pager->job;
    int padding = job->rules->padding;
    pager->pieces = JOB_ARRAY(job, arena, PackRect, count);
    pager->all = JOB_ARRAY(job, arena, ShapedPiece, count);
    pager->chosen.items = JOB_ARRAY(job, arena, ShapedPiece, count);
    pager->left = (RectList){JOB_ARRAY(job, arena, PackRect *, count), count};

    int64_t area = 0;
    for (size_t i = 0; i < count && !job_failed(job); i++) {
        PackRect *piece = pager->left.pieces[i] = &pager->pieces[i];
        *piece = given[i];
        piece->size = (inlay_size){piece->size.w + padding, piece->size.h + padding};
        piece->at.page = NO_PAGE;
        pager->all[i] = shaped_piece(piece, &poses[i]);
        area += pager->all[i].area;
    }
    pager->work_for_area = (double)nest_work(job->rules, area) / (double)(area + 1);
    return !job_failed(job) && list_gather_all(job, pager->left);
}

LayoutOutcome nest_pieces(const LayoutRules *rules, PackRect *pieces, const Poses *poses, size_t count,
                          Pool *pool, Arena *arena, RectLayout *layout) {
    *layout = (RectLayout){0};
    Pager pager = {job_start(rules, pool, arena->allocator), .layout = layout};
    if (max_int(pager.job.room.w, pager.job.room.h) > MAP_MOST_SIDE) {
        return LAYOUT_NO_SUCH_PAGE;
    }
    layout->pages = JOB_ARRAY(&pager.job, arena, inlay_size, count);
    Arena own = {arena->allocator};
    prepare_pager(&pager, pieces, poses, count, &own);
    while (!job_failed(&pager.job) && pager.left.count) {
        fill_page(&pager);
    }
    for (size_t i = 0; i < count && !job_failed(&pager.job); i++) {
        inlay_placement at = pager.pieces[i].at;
        pieces[i].at = (inlay_placement){at.page, at.x + rules->border, at.y + rules->border, at.rotated};
    }
    arena_free(&own);
    return pager.job.outcome;
}
