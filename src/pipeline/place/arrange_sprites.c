// Chooses among the ways to lay out a run's sprites.
#include "pipeline/cut/likeness.h"
#include "pipeline/cut/shape.h"
#include "pipeline/place/arrange.h"
#include "pipeline/place/keep_layout.h"
#include "pipeline/place/keep_pages.h"
#include "pipeline/place/record_atlas.h"
#include "pipeline/place/shared_layout.h"
#include "pipeline/place/tileset.h"

#include <stdlib.h>

// `rival` is an earlier attempt, which is not repeated.
static Arrangement attempt(Run *run, const LayoutRules *rules, MergeScope scope, const Arrangement *rival) {
    Arrangement tried = {.rules = *rules, .outcome = LAYOUT_NO_MEMORY};
    bool seeks_likeness = rules->effort == EFFORT_BEST && rules->method == LAYOUT_DENSE;
    if (pieces_cut(run, rules, scope, &tried.pieces) &&
        (!seeks_likeness || find_likeness(run, &tried.pieces))) {
        tried.outcome = rival && rival->pieces.count == tried.pieces.count
                            ? LAYOUT_NO_SUCH_PAGE
                            : layout_pieces(rules, tried.pieces.items, tried.pieces.count, run->pool,
                                            &run->arena, &tried.layout);
    }
    return tried;
}

static bool is_better(const Run *run, const Arrangement *tried, const Arrangement *best) {
    if (tried->outcome == LAYOUT_NO_MEMORY || tried->outcome == LAYOUT_CANCELLED) {
        return true;
    }
    if (best->outcome != LAYOUT_DONE) {
        return tried->outcome != LAYOUT_NO_SUCH_PAGE;
    }
    return tried->outcome == LAYOUT_DONE &&
           count_split_animations(run, tried) < count_split_animations(run, best);
}

static void try_instead(Run *run, MergeScope scope, Arrangement *best) {
    Arrangement tried = attempt(run, &best->rules, scope, best);
    bool wins = is_better(run, &tried, best);
    *best = wins ? tried : *best;
}

static Arrangement arrange_afresh(Run *run, const LayoutRules *rules) {
    Arrangement best = attempt(run, rules, MERGE_ALL, NULL);
    if (best.outcome == LAYOUT_GROUP_TOO_LARGE) {
        try_instead(run, MERGE_WITHIN_GROUPS, &best);
    } else if (best.outcome == LAYOUT_DONE && count_split_animations(run, &best) > 0) {
        try_instead(run, MERGE_WITHIN_FAMILIES, &best);
    }
    return best;
}

static bool drop_empty_pages(Run *run, Arrangement *arrangement) {
    RectLayout *layout = &arrangement->layout;
    const Pieces *pieces = &arrangement->pieces;
    int *numbers = ARENA_ARRAY(&run->arena, int, layout->page_count);
    if (!numbers) {
        return false;
    }
    for (size_t i = 0; i < pieces->count; i++) {
        numbers[pieces->items[i].at.page] = 1;
    }
    size_t count = 0;
    for (size_t page = 0; page < layout->page_count; page++) {
        if (numbers[page]) {
            numbers[page] = (int)count;
            layout->pages[count++] = layout->pages[page];
        }
    }
    layout->page_count = count;
    for (size_t i = 0; i < pieces->count; i++) {
        pieces->items[i].at.page = numbers[pieces->items[i].at.page];
    }
    return true;
}

// The search may miss a layout as small as the lock's. Layouts that keep an order are repacked for that
// order.
static void prefer_smaller_lock(Run *run, const LayoutRules *rules, Lock lock, Arrangement *fresh) {
    Arrangement kept = {0};
    bool is_made = run->atlas.tiles.has_cells
                       ? arrange_tiles(run, rules, lock, &kept)
                       : rules->method == LAYOUT_DENSE && arrange_around_places(run, rules, lock, &kept);
    if (is_made && kept.outcome == LAYOUT_DONE && !drop_empty_pages(run, &kept)) {
        kept.outcome = LAYOUT_NO_MEMORY;
    }
    bool is_smaller = is_made && kept.outcome == LAYOUT_DONE &&
                      (fresh->outcome != LAYOUT_DONE || kept.layout.page_count < fresh->layout.page_count ||
                       layout_area(&kept.layout, 0) < layout_area(&fresh->layout, 0));
    if (is_smaller) {
        log_note(run->log, NOWHERE, "a fresh pack would be larger, so --repack keeps the places in the lock");
    }
    bool wins = is_smaller || (is_made && arrangement_was_stopped(&kept));
    *fresh = wins ? kept : *fresh;
}

static inlay_status arrange_plain(Run *run, const LayoutRules *rules, Lock lock, Arrangement *plain,
                                  EarlierPages *earlier) {
    bool repacks = run->settings->repack;
    Lock binding = repacks ? (Lock){0} : lock;
    bool is_fixed =
        arrange_tiles(run, rules, binding, plain) || arrange_around_lock(run, rules, binding, plain);
    if (!is_fixed) {
        *plain = arrange_afresh(run, rules);
    }
    if (repacks && lock.count && !arrangement_was_stopped(plain)) {
        prefer_smaller_lock(run, rules, lock, plain);
    }
    inlay_status status = find_earlier_pages(run, plain->layout.page_count, earlier);
    if (status == INLAY_OK && !is_fixed && !repacks) {
        keep_pages(run, *earlier, plain);
    }
    return status;
}

static inlay_status seat_sprites(Run *run, const Arrangement *plain, Seating *seating) {
    inlay_status status = seat_by_shape(run, plain, seating);
    if (status != INLAY_OK || seating->page_count) {
        return status;
    }
    status = explain_arrangement(run, plain);
    return status || seat_pieces(run, plain, seating, NULL) ? status : log_no_memory(run->log);
}

static inlay_status follow_leader(Run *run) {
    Seating seating;
    return seat_like_leader(run, &seating) ? record_atlas(run, &seating) : log_no_memory(run->log);
}

inlay_status arrange_sprites(Run *run) {
    if (run->leader) {
        return follow_leader(run);
    }
    LayoutRules rules;
    Lock lock;
    inlay_status status = layout_rules_from(run->options, &rules, run->log);
    status = status ? status : load_lock(run, &lock);
    if (status != INLAY_OK) {
        return status;
    }
    layout_use_cells(&rules, texture_cell_side(&run->settings->texture));
    Arrangement plain;
    EarlierPages earlier;
    Seating seating;
    status = arrange_plain(run, &rules, lock, &plain, &earlier);
    status = status ? status : seat_sprites(run, &plain, &seating);
    status = status ? status : record_atlas(run, &seating);
    if (status == INLAY_OK) {
        warn_of_page_changes(run, earlier, &seating);
        warn_of_idle_options(run, &plain);
        warn_of_split_animations(run, &plain);
    }
    return status;
}
