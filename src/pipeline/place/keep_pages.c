#include "pipeline/place/keep_pages.h"

#include "base/file_recorder.h"
#include "pipeline/place/keep_layout.h"

#include <stdlib.h>

typedef struct Keeping {
    Run *run;
    const Arrangement *fresh;
    PackRect *pieces; /**< Room for those of one page. */
    size_t *slots;    /**< For each piece of `fresh`, its index there plus one, or 0. */
    LayoutOutcome outcome;
} Keeping;

// Gives the sprites of one page the places that a fresh pack of them has. If they overflow the page they keep
// the places they have, unless `drops_overflow`: those that find no room then have none.
static void compact_page(Keeping *keeping, LockEntry *places, int page, bool drops_overflow) {
    Run *run = keeping->run;
    const Pieces *all = &keeping->fresh->pieces;
    inlay_size cell = grid_cell(run, &keeping->fresh->rules);
    size_t count = 0;
    memset(keeping->slots, 0, all->count * sizeof *keeping->slots);
    for (size_t i = 0; i < run->sprites.count; i++) {
        const PackRect *piece = &all->items[all->piece_of[i]];
        if (places[i].name && places[i].at.page == page && !keeping->slots[all->piece_of[i]]) {
            keeping->pieces[count] = (PackRect){cell.w ? cell : piece->size, piece->may_rotate};
            keeping->slots[all->piece_of[i]] = ++count;
        }
    }
    LayoutRules rules = keeping->fresh->rules;
    rules.max_pages = 0;
    RectLayout layout;
    keeping->outcome = layout_pieces(&rules, keeping->pieces, count, run->pool, &run->arena, &layout);
    bool is_used = keeping->outcome == LAYOUT_DONE && (layout.page_count == 1 || drops_overflow);
    for (size_t i = 0; is_used && i < run->sprites.count; i++) {
        const Sprite *sprite = &run->sprites.items[i];
        if (places[i].name && places[i].at.page == page) {
            inlay_placement at = keeping->pieces[keeping->slots[all->piece_of[i]] - 1].at;
            int extrude = sprite_settings(sprite)->extrude;
            places[i] = (LockEntry){at.page ? NULL : sprite->name.text,
                                    {page, at.x + extrude, at.y + extrude, at.rotated},
                                    image_size(sprite->trimmed.image)};
        }
    }
}

// `places` is by sprite, and has no name for one that is free to go anywhere.
static Arrangement arrange_by_page(Keeping *keeping, const LockEntry *given, bool drops_overflow) {
    Run *run = keeping->run;
    Arrangement kept = {.outcome = LAYOUT_NO_MEMORY};
    LockEntry *places = given ? arena_copy(&run->arena, given, run->sprites.count * sizeof *given) : NULL;
    int page_count = 0;
    for (size_t i = 0; places && i < run->sprites.count; i++) {
        page_count = max_int(page_count, places[i].at.page + 1);
    }
    keeping->outcome = places ? LAYOUT_DONE : LAYOUT_NO_MEMORY;
    for (int page = 0; page < page_count && keeping->outcome == LAYOUT_DONE; page++) {
        compact_page(keeping, places, page, drops_overflow);
    }
    Lock lock = {places};
    for (size_t i = 0; places && i < run->sprites.count; i++) {
        places[lock.count] = places[i];
        lock.count += places[i].name != NULL;
    }
    if (keeping->outcome != LAYOUT_DONE) {
        kept.outcome = keeping->outcome;
    } else if (!arrange_around_places(run, &keeping->fresh->rules, lock, &kept)) {
        kept.outcome = LAYOUT_NO_SUCH_PAGE;
    }
    return kept;
}

static LockEntry *places_of(Run *run, const Arrangement *arrangement) {
    LockEntry *places = ARENA_ARRAY(&run->arena, LockEntry, run->sprites.count);
    for (size_t i = 0; places && i < run->sprites.count; i++) {
        const Sprite *sprite = &run->sprites.items[i];
        places[i] =
            (LockEntry){sprite->name.text, placement_of(arrangement, i), image_size(sprite->trimmed.image)};
        places[i].at.x += sprite_settings(sprite)->extrude;
        places[i].at.y += sprite_settings(sprite)->extrude;
    }
    return places;
}

// Of two, keeps the one that moves fewer sprites, or `best` if they tie.
static void keep_better(const Run *run, const int *pages, Arrangement tried, Arrangement *best) {
    bool wins = arrangement_was_stopped(&tried) ||
                count_page_changes(run, &tried, pages) < count_page_changes(run, best, pages);
    *best = wins ? tried : *best;
}

void keep_pages(Run *run, EarlierPages earlier, Arrangement *arrangement) {
    arrangement->earlier_pages = earlier.pages;
    size_t changes = count_page_changes(run, arrangement, earlier.pages);
    if (earlier.pages && earlier.format->reads_previous &&
        (changes > 0 || run->settings->shape != SHAPE_RECT)) {
        file_trace_spoil();
    }
    if (arrangement->outcome != LAYOUT_DONE || changes == 0) {
        return;
    }
    Keeping keeping = {run, arrangement, ARENA_ARRAY(&run->arena, PackRect, arrangement->pieces.count),
                       ARENA_ARRAY(&run->arena, size_t, arrangement->pieces.count)};
    Arrangement kept =
        arrange_by_page(&keeping, keeping.pieces && keeping.slots ? earlier.places : NULL, false);
    if (!arrangement_was_stopped(&kept) && count_page_changes(run, &kept, earlier.pages) > 0) {
        keep_better(run, earlier.pages, arrange_by_page(&keeping, earlier.places, true), &kept);
    }
    // With the new sprites among them, so that the next run has nothing to change.
    if (kept.outcome == LAYOUT_DONE) {
        kept = arrange_by_page(&keeping, places_of(run, &kept), false);
    }
    kept.earlier_pages = earlier.pages;
    keep_better(run, earlier.pages, kept, arrangement);
}

void warn_of_page_changes(const Run *run, EarlierPages earlier, const Seating *seating) {
    const Sprite *first = NULL;
    size_t count = 0;
    for (size_t i = run->sprites.count; earlier.pages && i-- > 0;) {
        if (earlier.pages[i] >= 0 && earlier.pages[i] != seating->seats[i].page) {
            first = &run->sprites.items[i];
            count++;
        }
    }
    if (first) {
        log_warning(
            run->log, sprite_place(first),
            "%zu sprite%s had to change page, starting with \"%s\". With %s a game refers to a sprite by its "
            "page, so update what uses %s",
            count, plural(count), first->name.text, earlier.format->info.name, count == 1 ? "it" : "them");
    }
}
