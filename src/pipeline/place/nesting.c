// Laying out pieces by their outlines, for --shape polygon.
#include "pipeline/place/arrangement.h"

#include "pack/rect/job.h"

enum { NO_PAGE = -1 };

/* Outlines and poses */

// The lowest threshold has the outline that holds all that the others show.
static bool choose_outlines(const Placer *placer, Arrangement *arrangement) {
    const Outline **outlines = ARENA_ARRAY(placer->scratch, const Outline *, arrangement->count);
    const Sprite **chosen = ARENA_ARRAY(placer->scratch, const Sprite *, arrangement->count);
    bool *is_plain = ARENA_ARRAY(placer->scratch, bool, arrangement->count);
    if (!outlines || !chosen || !is_plain) {
        return false;
    }
    for (size_t i = 0; i < placer->count; i++) {
        const Sprite *sprite = &placer->sprites[i];
        size_t box = arrangement->box_of[i];
        if (!chosen[box] || sprite_threshold(sprite) < sprite_threshold(chosen[box])) {
            chosen[box] = sprite;
            outlines[box] = placer->pieces->whole[i].outline;
        }
        is_plain[box] |= !sprite_may_be_shaped(placer->group, i) ||
                         !reach_same_edges(sprite, &placer->sprites[arrangement->stored[box]->sprite]);
    }
    for (size_t box = 0; box < arrangement->count; box++) {
        outlines[box] = is_plain[box] ? NULL : outlines[box];
        arrangement->outlines = outlines[box] ? outlines : arrangement->outlines;
    }
    return true;
}

typedef struct Poser {
    const Placer *placer;
    const Arrangement *arrangement;
    Poses *poses;
} Poser;

// Where each row of the footprint starts and ends; or transposed, each column. NULL if memory runs out.
static const Span *measure_lines(const Poser *poser, size_t box, inlay_rotation rotation, bool is_transposed,
                                 Arena *arena) {
    const Arrangement *arrangement = poser->arrangement;
    inlay_size size = padded_size(&arrangement->rules, arrangement->boxes[box].size);
    Span *lines = ARENA_ARRAY(arena, Span, size_turned(size, (rotation != INLAY_UPRIGHT) != is_transposed).h);
    Arena scratch = {arena->allocator};
    Footprint footprint =
        outline_footprint(arrangement->outlines[box], poser->placer->group, arrangement->stored[box]->sprite,
                          size, rotation, is_transposed, &scratch);
    for (size_t i = 0; lines && i < footprint.count; i++) {
        inlay_rect part = footprint.parts[i];
        for (int line = part.y; line < part.y + part.h; line++) {
            lines[line] = span_join(lines[line], (Span){part.x, part.x + part.w});
        }
    }
    arena_free(&scratch);
    return footprint.parts ? lines : NULL;
}

static bool measure_silhouette(const Poser *poser, size_t box, inlay_rotation rotation, Arena *arena,
                               Silhouette *silhouette) {
    *silhouette = (Silhouette){measure_lines(poser, box, rotation, false, arena),
                               measure_lines(poser, box, rotation, true, arena)};
    return silhouette->rows && silhouette->columns;
}

static bool pose_box(void *context, size_t box, int worker) {
    Poser *poser = context;
    Arena *arena = &poser->placer->work->worker_arenas[worker];
    Poses *poses = &poser->poses[box];
    inlay_rotation rotation = poser->placer->view->caps.rotation;
    return !poser->arrangement->outlines[box] ||
           (measure_silhouette(poser, box, INLAY_UPRIGHT, arena, &poses->upright) &&
            (!poser->arrangement->boxes[box].may_rotate ||
             measure_silhouette(poser, box, rotation, arena, &poses->turned)));
}

bool add_outlines(const Placer *placer, Arrangement *arrangement) {
    Poser poser = {placer, arrangement, ARENA_ARRAY(placer->scratch, Poses, arrangement->count)};
    inlay_status status = poser.poses && choose_outlines(placer, arrangement) ? INLAY_OK : INLAY_NO_MEMORY;
    if (status == INLAY_OK && arrangement->outlines && placer_nests(placer)) {
        arrangement->poses = poser.poses;
        status = work_try(&(Work){.pool = placer->work->pool}, arrangement->count, pose_box, &poser);
    }
    if (status != INLAY_OK) {
        arrangement->outcome = status == INLAY_CANCELLED ? LAYOUT_CANCELLED : LAYOUT_NO_MEMORY;
    }
    return status == INLAY_OK;
}

/* Nesting sprites that are to stay on the pages where they were */

/** Some of an arrangement's boxes, nested by themselves. */
typedef struct Trial {
    const Placer *placer;
    Arrangement *whole;
    int *groups; /**< By the arrangement's group, its number here. */
    PackRect *boxes;
    Poses *poses;
    size_t *origins;
    size_t count;
} Trial;

// Nests the boxes of a page, with those that have none if `takes_loose`. True if one page holds them.
static bool try_page(Trial *trial, int page, bool takes_loose) {
    Arrangement *whole = trial->whole;
    int last_group = 0;
    memset(trial->groups, 0, (whole->count + 1) * sizeof *trial->groups);
    trial->count = 0;
    for (size_t i = 0; i < whole->count; i++) {
        const PackRect *box = &whole->boxes[i];
        if (box->at.page == page || (takes_loose && box->at.page == NO_PAGE)) {
            int *group = &trial->groups[box->group];
            *group = *group || !box->group ? *group : ++last_group;
            trial->boxes[trial->count] = (PackRect){box->size, box->may_rotate, *group, *group};
            trial->poses[trial->count] = whole->poses[i];
            trial->origins[trial->count++] = i;
        }
    }
    RectLayout layout = {0};
    if (trial->count) {
        whole->outcome = nest_pieces(&whole->rules, trial->boxes, trial->poses, trial->count,
                                     trial->placer->work->pool, trial->placer->scratch, &layout);
    }
    bool has_page = whole->outcome == LAYOUT_DONE && layout.page_count > 0;
    whole->layout.pages[page] = has_page ? layout.pages[0] : page_around(&whole->rules, (inlay_size){0, 0});
    return layout.page_count <= 1;
}

// It ends with a trial of just the page's boxes, which the next run will repeat.
static void fill_page(Trial *trial, int page, bool is_new, bool takes_loose) {
    const LayoutOutcome *outcome = &trial->whole->outcome;
    bool fits = try_page(trial, page, takes_loose);
    if (!fits && takes_loose && !is_new && *outcome == LAYOUT_DONE) {
        fits = try_page(trial, page, false);
    }
    for (; *outcome == LAYOUT_DONE; fits = try_page(trial, page, false)) {
        for (size_t i = 0; i < trial->count; i++) {
            inlay_placement *at = &trial->whole->boxes[trial->origins[i]].at;
            *at = trial->boxes[i].at;
            at->page = at->page ? NO_PAGE : page;
        }
        if (fits) {
            break;
        }
    }
}

// A group goes where its first known member was. Gives the number of those pages.
static int assign_pages(const Placer *placer, Arrangement *arrangement, int *group_pages) {
    int page_count = 0;
    for (size_t i = 0; i < arrangement->count; i++) {
        arrangement->boxes[i].at.page = NO_PAGE;
    }
    for (size_t i = placer->count; i-- > 0;) {
        PackRect *box = &arrangement->boxes[arrangement->box_of[i]];
        if (arrangement->earlier_pages[i] != NO_PAGE) {
            box->at.page = arrangement->earlier_pages[i];
            group_pages[box->group] = box->at.page + 1;
        }
    }
    for (PackRect *box = arrangement->boxes; box < arrangement->boxes + arrangement->count; box++) {
        box->at.page = box->group ? group_pages[box->group] - 1 : box->at.page;
        page_count = max_int(page_count, box->at.page + 1);
    }
    return page_count;
}

static bool has_loose(const Arrangement *arrangement) {
    bool any = false;
    for (size_t i = 0; i < arrangement->count; i++) {
        any |= arrangement->boxes[i].at.page == NO_PAGE;
    }
    return any;
}

static void nest_by_page(const Placer *placer, Arrangement *arrangement) {
    Arena *arena = placer->scratch;
    size_t count = arrangement->count;
    Trial trial = {placer,
                   arrangement,
                   ARENA_ARRAY(arena, int, count + 1),
                   ARENA_ARRAY(arena, PackRect, count),
                   ARENA_ARRAY(arena, Poses, count),
                   ARENA_ARRAY(arena, size_t, count)};
    arrangement->outcome = LAYOUT_NO_MEMORY;
    if (!trial.groups || !trial.boxes || !trial.poses || !trial.origins) {
        return;
    }
    int earlier_count = assign_pages(placer, arrangement, trial.groups);
    RectLayout *layout = &arrangement->layout;
    *layout = (RectLayout){ARENA_ARRAY(arena, inlay_size, (size_t)earlier_count + count + 1)};
    arrangement->outcome = layout->pages ? LAYOUT_DONE : LAYOUT_NO_MEMORY;
    for (int page = 0;
         arrangement->outcome == LAYOUT_DONE && (page < earlier_count || has_loose(arrangement)); page++) {
        fill_page(&trial, page, page >= earlier_count, page + 1 >= earlier_count);
        layout->page_count++;
    }
    int most = arrangement->rules.max_pages;
    if (arrangement->outcome == LAYOUT_DONE && most && layout->page_count > (size_t)most) {
        arrangement->outcome = LAYOUT_TOO_MANY_PAGES;
    }
}

/* Choosing between nested outlines and rectangles */

// Staying on their earlier pages matters more than area, so this may nest them anew.
static bool nesting_wins(const Placer *placer, Arrangement *nested, const Arrangement *plain) {
    bool wins = beats_plain(nested, plain) &&
                (plain->outcome != LAYOUT_DONE ||
                 count_split_animations(placer, nested) <= count_split_animations(placer, plain));
    const int *pages = plain->earlier_pages;
    if (nested->outcome != LAYOUT_DONE || !pages ||
        (!plain->is_kept && count_page_changes(placer, wins ? nested : plain, pages) == 0)) {
        return wins;
    }
    if (count_page_changes(placer, nested, pages) > 0) {
        nest_by_page(placer, nested);
    }
    return nested->outcome == LAYOUT_DONE &&
           count_page_changes(placer, nested, pages) <= count_page_changes(placer, plain, pages);
}

void nest_outlines(const Placer *placer, Arrangement *arrangement) {
    if (arrangement->outcome == LAYOUT_NO_SUCH_PAGE || arrangement->outcome == LAYOUT_PIECE_TOO_LARGE ||
        !add_outlines(placer, arrangement) || !arrangement->poses) {
        return;
    }
    Arrangement nested = lay_out_again(placer, *arrangement);
    if (nesting_wins(placer, &nested, arrangement) || arrangement_was_stopped(&nested)) {
        *arrangement = nested;
    }
}
