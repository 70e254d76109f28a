#include "pipeline/place/place.h"

#include "base/containers.h"
#include "pipeline/place/dice_pages.h"
#include "pipeline/place/explain.h"
#include "pipeline/place/keep_layout.h"
#include "pipeline/place/keep_pages.h"
#include "pipeline/place/nesting.h"
#include "pipeline/place/tileset.h"

#include <stdlib.h>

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
