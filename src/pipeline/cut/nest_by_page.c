#include "pipeline/cut/nest_by_page.h"

#include "pack/rect/job.h"

#include <stdlib.h>

enum { NO_PAGE = -1 };

typedef struct Paging {
    Run *run;
    Arrangement *arrangement;
    const Poses *all_poses;
    int *groups;      /**< By group: its number among the pieces of a trial. */
    PackRect *pieces; /**< These three are of a trial. */
    Poses *poses;
    size_t *origins;
    size_t count;
    inlay_size size; /**< Of its first page. */
} Paging;

// Nests the pieces of a page, with those that have none if `takes_loose`. True if one page holds them.
static bool try_page(Paging *paging, int page, bool takes_loose) {
    Arrangement *arrangement = paging->arrangement;
    const Pieces *all = &arrangement->pieces;
    int last_group = 0;
    memset(paging->groups, 0, (all->count + 1) * sizeof *paging->groups);
    paging->count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const PackRect *piece = &all->items[i];
        if (piece->at.page == page || (takes_loose && piece->at.page == NO_PAGE)) {
            int *group = &paging->groups[piece->group];
            *group = *group || !piece->group ? *group : ++last_group;
            paging->pieces[paging->count] = (PackRect){piece->size, piece->may_rotate, *group, *group};
            paging->poses[paging->count] = paging->all_poses[i];
            paging->origins[paging->count++] = i;
        }
    }
    RectLayout layout = {0};
    if (paging->count) {
        arrangement->outcome = nest_pieces(&arrangement->rules, paging->pieces, paging->poses, paging->count,
                                           paging->run->pool, &paging->run->arena, &layout);
    }
    bool has_page = arrangement->outcome == LAYOUT_DONE && layout.page_count > 0;
    paging->size = has_page ? layout.pages[0] : page_around(&arrangement->rules, (inlay_size){0, 0});
    return layout.page_count <= 1;
}

// What the trial has past its first page is left with none.
static void adopt_trial(const Paging *paging, int page) {
    for (size_t i = 0; i < paging->count; i++) {
        inlay_placement *at = &paging->arrangement->pieces.items[paging->origins[i]].at;
        *at = paging->pieces[i].at;
        at->page = at->page ? NO_PAGE : page;
    }
}

// It ends with a trial of just the page's pieces, which the next run will repeat.
static inlay_size fill_page(Paging *paging, int page, bool is_new, bool takes_loose) {
    const LayoutOutcome *outcome = &paging->arrangement->outcome;
    bool fits = try_page(paging, page, takes_loose);
    if (!fits && takes_loose && !is_new && *outcome == LAYOUT_DONE) {
        fits = try_page(paging, page, false);
    }
    for (; *outcome == LAYOUT_DONE; fits = try_page(paging, page, false)) {
        adopt_trial(paging, page);
        if (fits) {
            break;
        }
    }
    return paging->size;
}

// A group goes where its first known member was. Gives the number of those pages.
static int assign_pages(const Run *run, Arrangement *arrangement, int *group_pages) {
    Pieces *pieces = &arrangement->pieces;
    int page_count = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        pieces->items[i].at.page = NO_PAGE;
    }
    for (size_t i = run->sprites.count; i-- > 0;) {
        PackRect *piece = &pieces->items[pieces->piece_of[i]];
        if (arrangement->earlier_pages[i] != NO_PAGE) {
            piece->at.page = arrangement->earlier_pages[i];
            group_pages[piece->group] = piece->at.page + 1;
        }
    }
    for (PackRect *piece = pieces->items; piece < pieces->items + pieces->count; piece++) {
        piece->at.page = piece->group ? group_pages[piece->group] - 1 : piece->at.page;
        page_count = max_int(page_count, piece->at.page + 1);
    }
    return page_count;
}

static bool has_loose(const Pieces *pieces) {
    bool any = false;
    for (size_t i = 0; i < pieces->count; i++) {
        any |= pieces->items[i].at.page == NO_PAGE;
    }
    return any;
}

void nest_by_page(Run *run, const Poses *poses, Arrangement *arrangement) {
    Arena *arena = &run->arena;
    size_t count = arrangement->pieces.count;
    Paging paging = {run,
                     arrangement,
                     poses,
                     ARENA_ARRAY(arena, int, count + 1),
                     ARENA_ARRAY(arena, PackRect, count),
                     ARENA_ARRAY(arena, Poses, count),
                     ARENA_ARRAY(arena, size_t, count)};
    RectLayout *layout = &arrangement->layout;
    *layout = (RectLayout){0};
    arrangement->outcome = LAYOUT_NO_MEMORY;
    if (!paging.groups || !paging.pieces || !paging.poses || !paging.origins) {
        return;
    }
    int earlier_count = assign_pages(run, arrangement, paging.groups);
    if (!(layout->pages = ARENA_ARRAY(arena, inlay_size, (size_t)earlier_count + count + 1))) {
        return;
    }
    arrangement->outcome = LAYOUT_DONE;
    for (int page = 0;
         arrangement->outcome == LAYOUT_DONE && (page < earlier_count || has_loose(&arrangement->pieces));
         page++) {
        layout->pages[layout->page_count++] =
            fill_page(&paging, page, page >= earlier_count, page + 1 >= earlier_count);
    }
    int most = arrangement->rules.max_pages;
    if (arrangement->outcome == LAYOUT_DONE && most && layout->page_count > (size_t)most) {
        arrangement->outcome = LAYOUT_TOO_MANY_PAGES;
    }
}
