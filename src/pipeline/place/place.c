#include "pipeline/place/place.h"

#include <stdlib.h>

/* What the user is told */

enum { MOST_LISTED = 20, MOST_NAMED = 5 };

static const char *raise_word(const Arrangement *arrangement) {
    return arrangement->is_kept ? "Try --repack, or raise" : "Raise";
}

// `*count` is of those that do not fit; only the first few are reported.
static bool check_fit(const LayoutRules *rules, const Sprite *sprite, const PackRect *box, int scale,
                      size_t *count, inlay_log *log) {
    bool fits = layout_piece_fits(rules, box);
    if (!fits && ++*count <= MOST_LISTED) {
        Buffer label = {log_allocator(log)};
        write_scale_prefix(&label, scale);
        buffer_printf(&label, "sprite \"%s\"", sprite->name.text);
        fail_piece_too_large(rules, box, image_size(sprite->trimmed.image), sprite_place(sprite),
                             buffer_string(&label), log);
        buffer_free(&label);
    }
    return fits;
}

static void report_unlisted(size_t count, inlay_log *log) {
    if (count > MOST_LISTED) {
        log_add(log, INLAY_ERROR, INLAY_BAD_INPUT, NOWHERE, "%zu more sprites are too large",
                count - MOST_LISTED);
    }
}

// Shrinking may trim more away, so then only what the reading found too large is known not to fit.
static bool check_fit_at_scale(const View *view, Sprite sprite, int scale, size_t *count, inlay_log *log) {
    Image *image = &sprite.trimmed.image;
    if (scale < SCALE_ONE && !image_is_only_a_size(*image)) {
        return true;
    }
    if (scale != SCALE_ONE && !sprite.trimmed.blank) {
        image->w = max_int((int)((int64_t)image->w * scale / SCALE_ONE), 1);
        image->h = max_int((int)((int64_t)image->h * scale / SCALE_ONE), 1);
    }
    PackRect box = {sprite_box_size(view, &sprite), .may_rotate = sprite_may_rotate(view, &sprite)};
    return check_fit(&view->rules, &sprite, &box, scale, count, log);
}

inlay_status drop_large_sprites(const Plan *plan, int largest_scale, Sprites *sprites, const Work *work) {
    if (plan->settings->shape == SHAPE_DICE) { // pieces may fit where the whole does not
        return INLAY_OK;
    }
    size_t kept = 0;
    size_t count = 0;
    for (size_t i = 0; i < sprites->count; i++) {
        if (check_fit_at_scale(&plan->views[0], sprites->items[i], largest_scale, &count, work->log)) {
            sprites->items[kept++] = sprites->items[i];
        }
    }
    sprites->count = kept;
    report_unlisted(count, work->log);
    return count ? unless_keeping_going(plan, INLAY_BAD_INPUT) : INLAY_OK;
}

static inlay_status fail_large_sprites(const Placer *placer, const Arrangement *arrangement) {
    size_t count = 0;
    for (size_t i = 0; i < placer->count; i++) {
        check_fit(&arrangement->rules, &placer->sprites[i], &arrangement->boxes[arrangement->box_of[i]],
                  SCALE_ONE, &count, placer->work->log);
    }
    report_unlisted(count, placer->work->log);
    if (count == 0) { // each fits, but the cell that holds the widest and the tallest does not
        return log_error(placer->work->log, INLAY_BAD_INPUT, NOWHERE,
                         "the grid's cell does not fit on a page. Raise %s", size_flag(&arrangement->rules));
    }
    return INLAY_BAD_INPUT;
}

static inlay_status fail_large_group(const Placer *placer, const Arrangement *arrangement) {
    const char *group = "";
    for (size_t i = 0; i < placer->count && !*group; i++) {
        const char *own = placer->sprites[i].source->options->group;
        group = own && arrangement->box_of[i] == arrangement->layout.culprit ? own : group;
    }
    inlay_size page = layout_largest_page(&arrangement->rules);
    return log_error(
        placer->work->log, INLAY_BAD_INPUT, NOWHERE,
        "the sprites of group \"%s\" must share a page, but do not fit on one of %dx%d. Raise %s, or "
        "split the group",
        group, page.w, page.h, size_flag(&arrangement->rules));
}

static inlay_status fail_many_pages(const Placer *placer, const Arrangement *arrangement) {
    const LayoutRules *rules = &arrangement->rules;
    inlay_size page = layout_largest_page(rules);
    Buffer text = {placer->scratch->allocator};
    buffer_printf(&text, "the %zu sprites need %zu pages of at most %dx%d, but ", placer->count,
                  arrangement->layout.page_count, page.w, page.h);
    if (placer->view->caps.single_page) {
        buffer_printf(&text, "%s holds only one page", placer->view->caps.single_page->info.name);
    } else {
        buffer_printf(&text, "--max-pages is %d", rules->max_pages);
    }
    size_t left_over = 0;
    for (size_t i = 0; i < placer->count; i++) {
        if (placement_of(arrangement, i).page >= rules->max_pages && ++left_over <= MOST_NAMED) {
            buffer_printf(&text, "%s\"%s\"", left_over == 1 ? ". There is no room for " : ", ",
                          placer->sprites[i].name.text);
        }
    }
    if (left_over > MOST_NAMED) {
        buffer_printf(&text, " and %zu more", left_over - MOST_NAMED);
    }
    log_add(placer->work->log, INLAY_ERROR, INLAY_BAD_INPUT, NOWHERE, "%s. %s %s%s, or pack fewer sprites",
            buffer_string(&text), raise_word(arrangement), size_flag(rules),
            placer->view->caps.single_page ? "" : " or --max-pages");
    buffer_free(&text);
    return INLAY_BAD_INPUT;
}

static void warn_of_split_animations(const Placer *placer, const Arrangement *arrangement) {
    inlay_size page = layout_largest_page(&arrangement->rules);
    size_t count = 0;
    for (size_t i = 0; i < placer->group.views[0].animation_count; i++) {
        const inlay_animation *animation = &placer->group.views[0].animations[i];
        if (animation_is_split(arrangement, animation) && ++count <= MOST_LISTED) {
            log_warning(
                placer->work->log, NOWHERE,
                "animation \"%s\" is split over several pages: its %zu frames find no room together on "
                "one of %dx%d. %s %s; or if it is no animation, turn find-animations off, in a rule or for "
                "all",
                animation->name, animation->frame_count, page.w, page.h, raise_word(arrangement),
                size_flag(&arrangement->rules));
        }
    }
    if (count > MOST_LISTED) {
        log_warning(placer->work->log, NOWHERE, "%zu more animations are split over several pages",
                    count - MOST_LISTED);
    }
}

static void warn_of_idle_layout_options(const Placer *placer) {
    const LayoutRules *rules = &placer->rules;
    if (placer->view->caps.rotation != INLAY_UPRIGHT && !layout_can_turn(rules)) {
        log_warning(
            placer->work->log, NOWHERE,
            "the rows and grid layouts do not rotate sprites. To allow that, use --layout dense or shelf");
    }
    if (rules->method == LAYOUT_DENSE && rules->row_width && rules->row_width != rules->size.w) {
        log_warning(placer->work->log, NOWHERE,
                    "the dense layout has no rows, so --row-width does nothing. Use --max-size WxH, or "
                    "another --layout");
    }
}

static inlay_status explain_arrangement(const Placer *placer, const Arrangement *arrangement) {
    switch (arrangement->outcome) {
    case LAYOUT_DONE:
        return INLAY_OK;
    case LAYOUT_NO_SUCH_PAGE:
    case LAYOUT_PIECE_TOO_LARGE:
        return fail_large_sprites(placer, arrangement);
    case LAYOUT_GROUP_TOO_LARGE:
        return fail_large_group(placer, arrangement);
    case LAYOUT_TOO_MANY_PAGES:
        return fail_many_pages(placer, arrangement);
    case LAYOUT_CANCELLED:
        return INLAY_CANCELLED;
    default:
        return log_no_memory(placer->work->log);
    }
}

/* The order of another tool, for a format whose layouts must match that tool's */

typedef struct OrderKey {
    const char *key, *name;
    size_t sprite;
} OrderKey;

static int compare_keys(const void *first, const void *second) {
    const OrderKey *a = first;
    const OrderKey *b = second;
    int order = strcmp(a->key, b->key);
    return order ? order : strcmp(a->name, b->name);
}

// NULL if memory runs out.
static size_t *order_for(const Placer *placer, const Format *format) {
    OrderKey *keys = ARENA_ARRAY(placer->scratch, OrderKey, placer->count);
    size_t *order = ARENA_ARRAY(placer->work->arena, size_t, placer->count);
    if (!keys || !order) {
        return NULL;
    }
    for (size_t i = 0; i < placer->count; i++) {
        const char *name = placer->sprites[i].name.text;
        keys[i] = (OrderKey){format->order_key(placer->scratch, name), name, i};
        if (!keys[i].key) {
            return NULL;
        }
    }
    qsort(keys, placer->count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < placer->count; i++) {
        order[i] = keys[i].sprite;
    }
    return order;
}

// In a tileset's grid each sprite has a cell of its own. False if memory runs out.
static bool prepare_placer(Placer *placer, bool has_cells) {
    placer->rules.method = has_cells ? LAYOUT_GRID : placer->rules.method;
    placer->twins = has_cells ? sets_create(placer->work->arena, placer->count) : placer->pieces->twins;
    const FormatCaps *caps = &placer->view->caps;
    for (size_t i = 0; i < caps->count && !placer->order; i++) {
        if (caps->formats[i]->order_key && !(placer->order = order_for(placer, caps->formats[i]))) {
            return false;
        }
    }
    return placer->twins && tie_sprites(placer);
}

/* Choosing an arrangement */

// The layout of rectangles may have failed. It stays if it is no worse.
static void apply_shape(const Placer *placer, Arrangement *arrangement) {
    ShapeKind shape = placer->view->settings->shape;
    if (shape == SHAPE_RECT || arrangement_was_stopped(arrangement)) {
        return;
    }
    if (shape == SHAPE_POLYGON) {
        nest_outlines(placer, arrangement);
    } else if (placer->pieces->dice.is_any_fresh) {
        Arrangement diced = arrange_dice(placer, placer->rules.effort);
        diced.is_kept = arrangement->is_kept;
        *arrangement =
            beats_plain(&diced, arrangement) || arrangement_was_stopped(&diced) ? diced : *arrangement;
    }
    if (arrangement->outcome == LAYOUT_DONE && !arrangement->diced && !arrangement->outlines) {
        log_note(placer->work->log, NOWHERE,
                 "--shape %s saves no area here, so the sprites are plain rectangles",
                 shape == SHAPE_DICE ? "dice" : "polygon");
    }
}

static void drop_empty_pages(const Placer *placer, Arrangement *arrangement) {
    RectLayout *layout = &arrangement->layout;
    int *numbers = ARENA_ARRAY(placer->scratch, int, layout->page_count);
    if (!numbers) {
        arrangement->outcome = LAYOUT_NO_MEMORY;
        return;
    }
    for (size_t i = 0; i < arrangement->count; i++) {
        numbers[arrangement->boxes[i].at.page] = 1;
    }
    size_t count = 0;
    for (size_t page = 0; page < layout->page_count; page++) {
        if (numbers[page]) {
            numbers[page] = (int)count;
            layout->pages[count++] = layout->pages[page];
        }
    }
    layout->page_count = count;
    for (size_t i = 0; i < arrangement->count; i++) {
        arrangement->boxes[i].at.page = numbers[arrangement->boxes[i].at.page];
    }
}

// The search may miss a layout as small as the lock's. Layouts that keep an order are repacked for that
// order.
static void prefer_smaller_lock(const Placer *placer, Lock lock, TileNumbers *tiles, Arrangement *fresh) {
    Arrangement kept;
    if (tiles->has_cells
            ? !arrange_tiles(placer, lock, tiles, &kept)
            : placer->rules.method != LAYOUT_DENSE || !arrange_around_lock(placer, lock, &kept)) {
        return;
    }
    if (kept.outcome == LAYOUT_DONE) {
        drop_empty_pages(placer, &kept);
    }
    bool is_smaller = kept.outcome == LAYOUT_DONE &&
                      (fresh->outcome != LAYOUT_DONE || kept.layout.page_count < fresh->layout.page_count ||
                       layout_area(&kept.layout, 0) < layout_area(&fresh->layout, 0));
    if (is_smaller) {
        log_note(placer->work->log, NOWHERE,
                 "a fresh pack would be larger, so --repack keeps the places in the lock");
    }
    *fresh = is_smaller || arrangement_was_stopped(&kept) ? kept : *fresh;
}

static inlay_status arrange(const Placer *placer, Lock lock, const Files *files, TileNumbers *tiles,
                            Arrangement *best) {
    bool repacks = placer->view->settings->repack;
    Lock binding = repacks ? (Lock){0} : lock;
    bool is_fresh =
        !arrange_tiles(placer, binding, tiles, best) && !arrange_around_lock(placer, binding, best);
    if (is_fresh) {
        *best = arrange_afresh(placer);
    }
    if (repacks) {
        apply_shape(placer, best);
        if (lock.count && !arrangement_was_stopped(best)) {
            prefer_smaller_lock(placer, lock, tiles, best);
        }
    }
    EarlierPages earlier;
    inlay_status status = find_earlier_pages(placer, files, best->layout.page_count, &earlier);
    if (status == INLAY_OK && is_fresh && !repacks) {
        keep_pages(placer, files, earlier, best);
        apply_shape(placer, best);
    }
    status = status ? status : explain_arrangement(placer, best);
    if (status == INLAY_OK) {
        warn_of_page_changes(placer, earlier, best);
        warn_of_idle_layout_options(placer);
        warn_of_split_animations(placer, best);
    }
    return status;
}

/* The layout */

// Those that have the list of pieces, and the page, of an earlier one. SIZE_MAX if memory runs out.
static size_t count_merged_dice(const Placer *placer, const Arrangement *arrangement) {
    const Dice *dice = &placer->pieces->dice;
    size_t *latest = ARENA_ARRAY(placer->scratch, size_t, dice->count); // by first piece, a sprite plus one
    size_t *earlier = ARENA_ARRAY(placer->scratch, size_t, placer->count);
    size_t count = 0;
    for (size_t i = 0; latest && earlier && i < placer->count; i++) {
        size_t *list = &latest[arrangement->diced[i].pieces.items - dice->items];
        size_t other = *list;
        while (other && placement_of(arrangement, other - 1).page != placement_of(arrangement, i).page) {
            other = earlier[other - 1];
        }
        count += other > 0;
        earlier[i] = *list;
        *list = other ? *list : i + 1;
    }
    return latest && earlier ? count : SIZE_MAX;
}

// False if memory runs out.
static bool record_layout(const Placer *placer, const Arrangement *arrangement, Layout *layout) {
    Arena *arena = placer->work->arena;
    layout->page_count = arrangement->layout.page_count;
    layout->pages = arena_copy(arena, arrangement->layout.pages, layout->page_count * sizeof(inlay_size));
    layout->count = arrangement->count;
    layout->placements = ARENA_ARRAY(arena, Placement, layout->count);
    for (size_t i = 0; layout->placements && i < layout->count; i++) {
        layout->placements[i] =
            (Placement){arrangement->stored[i], arrangement->outlines ? arrangement->outlines[i] : NULL,
                        arrangement->boxes[i].at};
    }
    layout->placement_of = arena_copy(arena, arrangement->box_of, placer->count * sizeof(size_t));
    layout->diced = arrangement->diced;
    layout->merged_count =
        layout->diced ? count_merged_dice(placer, arrangement) : placer->count - layout->count;
    layout->originals = placer->twins;
    layout->format_order = placer->order;
    return layout->pages && layout->placements && layout->placement_of && layout->merged_count != SIZE_MAX &&
           (!view_keeps_layout(placer->view) || (layout->lock = write_lock(placer, arrangement)).data);
}

inlay_status place(const Plan *plan, SpriteGroup group, const Pieces *pieces, Lock lock, const Files *files,
                   const Work *work, Layout *layout) {
    const Sprites *leader = &group.views[0];
    Arena scratch = {work->arena->allocator};
    Placer placer = {group,  leader->view,        leader->items,       leader->count,
                     pieces, leader->view->rules, .scratch = &scratch, .work = work};
    Arrangement best;
    *layout = (Layout){0};
    inlay_status status = number_tiles(plan, leader, files, work, &layout->tiles);
    status = status || prepare_placer(&placer, layout->tiles.has_cells) ? status : log_no_memory(work->log);
    status = status ? status : arrange(&placer, lock, files, &layout->tiles, &best);
    status = status || record_layout(&placer, &best, layout) ? status : log_no_memory(work->log);
    arena_free(&scratch);
    return status;
}
