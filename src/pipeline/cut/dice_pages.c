// Fills one page after another with diced sprites. Shared dice would tie most sprites to one page, so the
// sprites are shared out first, by area, and a die is stored again on each page that needs it.
#include "base/containers.h"
#include "pipeline/cut/dice_sprites.h"

#include <stdlib.h>

// The search for more that fits on a page ends after this many parties that do not.
enum { MOST_MISFITS = 256 };

enum { SPRITES_FOR_ALL_WORK = 128 };

/** Sprites that go on a page together: a family, or the groups of one that is too large. */
typedef struct Party {
    bool is_group; /**< It cannot be split. */
    bool is_seated;
} Party;

typedef struct Pager {
    Run *run;
    LayoutRules rules;
    const DicedSet *set;
    Seating *seating;
    Ties ties;
    size_t *next;   /**< For each sprite, the next of its party, or 0. */
    Party *parties; /**< At the index of their first sprites; the other entries count as seated. */

    /* The page that is being filled. */
    size_t *chosen, chosen_count; /**< Parties. */
    size_t *dice, die_count;
    bool *is_on_page; /**< By die. */
    int64_t area;
    PackRect *pieces; /**< In the order of `dice`. */
    Tile *tiles;      /**< By die. */
    int *twin_page;   /**< For the first of equal sprites: the last page, from 1, that holds one of them. */
} Pager;

static inlay_size die_size(const Pager *pager, size_t index) {
    const Die *die = &pager->set->dice[index];
    inlay_rect bounds = tile_bounds(&die->tile);
    return size_in_whole_cells((inlay_size){bounds.w + 2 * die->margin, bounds.h + 2 * die->margin},
                               pager->rules.cell);
}

static int64_t die_area(const Pager *pager, size_t index) {
    inlay_size size = die_size(pager, index);
    return (int64_t)size.w * size.h;
}

// Puts a sprite in the party of its set's leader, which must have been put in before.
static void join_party(Pager *pager, size_t *sets, size_t sprite) {
    size_t leader = sets_find(sets, sprite);
    pager->parties[sprite] = (Party){sets == pager->ties.groups, leader != sprite};
    pager->next[sprite] = leader == sprite ? 0 : pager->next[leader];
    pager->next[leader] = leader == sprite ? 0 : sprite;
}

static void split_family(Pager *pager, size_t leader) {
    for (size_t i = leader; i < pager->run->sprites.count; i++) {
        if (sets_find(pager->ties.families, i) == leader) {
            join_party(pager, pager->ties.groups, i);
        }
    }
}

static void drop_dice_from(Pager *pager, size_t count) {
    while (pager->die_count > count) {
        size_t die = pager->dice[--pager->die_count];
        pager->is_on_page[die] = false;
        pager->area -= die_area(pager, die);
    }
}

static void add_dice_of(Pager *pager, size_t party) {
    size_t member = party;
    do {
        const DicedSprite *sprite = &pager->set->sprites[member];
        for (size_t i = 0; i < die_count_of(sprite); i++) {
            size_t die = sprite->dice[i];
            if (!pager->is_on_page[die]) {
                pager->is_on_page[die] = true;
                pager->dice[pager->die_count++] = die;
                pager->area += die_area(pager, die);
            }
        }
    } while ((member = pager->next[member]));
}

// Takes the party `first`, and the later ones that keep the area within `room`.
static void choose_parties(Pager *pager, size_t first, int64_t room) {
    drop_dice_from(pager, 0);
    pager->chosen_count = 0;
    for (size_t i = first, misfits = 0; i < pager->run->sprites.count && misfits < MOST_MISFITS; i++) {
        size_t count_before = pager->die_count;
        if (pager->parties[i].is_seated) {
            continue;
        }
        add_dice_of(pager, i);
        if (i == first || pager->area <= room) {
            pager->chosen[pager->chosen_count++] = i;
        } else {
            drop_dice_from(pager, count_before);
            misfits++;
        }
    }
}

// The pages share the best effort's work. A few sprites get less, however many dice they have.
static int share_of_work(const Pager *pager) {
    size_t per_mille =
        1000 * min_size(pager->run->sprites.count, SPRITES_FOR_ALL_WORK) / SPRITES_FOR_ALL_WORK;
    return max_int((int)(per_mille * pager->die_count / pager->set->die_count), 1);
}

static LayoutOutcome lay_out_with(Pager *pager, Effort effort) {
    LayoutRules rules = pager->rules;
    rules.effort = effort;
    rules.work_per_mille = share_of_work(pager);
    for (size_t i = 0; i < pager->die_count; i++) {
        size_t die = pager->dice[i];
        pager->pieces[i] = (PackRect){die_size(pager, die), pager->set->dice[die].may_rotate};
    }
    RectLayout layout;
    LayoutOutcome outcome =
        layout_pieces(&rules, pager->pieces, pager->die_count, pager->run->pool, &pager->run->arena, &layout);
    if (outcome == LAYOUT_DONE) {
        pager->seating->pages[pager->seating->page_count] = layout.pages[0];
    }
    return outcome;
}

// The best effort is too slow to spend on finding out what fits.
static LayoutOutcome lay_out_page(Pager *pager) {
    if (pager->rules.effort != EFFORT_BEST) {
        return lay_out_with(pager, pager->rules.effort);
    }
    LayoutOutcome outcome = lay_out_with(pager, EFFORT_GOOD);
    if (outcome != LAYOUT_DONE) {
        return outcome;
    }
    outcome = lay_out_with(pager, EFFORT_BEST);
    return outcome == LAYOUT_TOO_MANY_PAGES ? lay_out_with(pager, EFFORT_GOOD) : outcome;
}

static bool record_tiles(Pager *pager, TileList *list) {
    *list = (TileList){ARENA_ARRAY(&pager->run->arena, Tile, pager->die_count), pager->die_count};
    for (size_t i = 0; list->items && i < list->count; i++) {
        const Die *die = &pager->set->dice[pager->dice[i]];
        inlay_placement at = pager->pieces[i].at;
        Tile tile = die->tile;
        tile.x = at.x + die->margin + tile.extrude;
        tile.y = at.y + die->margin + tile.extrude;
        tile.rotation = at.rotated ? pager->run->consumers.rotation : INLAY_UPRIGHT;
        list->items[i] = pager->tiles[pager->dice[i]] = tile;
    }
    return list->items != NULL;
}

static bool record_page(Pager *pager) {
    Seating *seating = pager->seating;
    int page = (int)seating->page_count++;
    bool done = record_tiles(pager, &seating->page_tiles[page]);
    seating->filled += (double)pager->area;
    for (size_t i = 0; done && i < pager->chosen_count; i++) {
        size_t member = pager->chosen[i];
        pager->parties[member].is_seated = true;
        do {
            int *twin_page = &pager->twin_page[pager->set->sprites[member].twin];
            seating->merged_count += *twin_page == page + 1;
            *twin_page = page + 1;
            done = seat_diced_sprite(pager->run, pager->set, member, pager->tiles, &seating->seats[member]);
            seating->seats[member].page = page;
        } while (done && (member = pager->next[member]));
    }
    return done;
}

// Tries a page's worth of area, and less after each misfit.
static LayoutOutcome fill_page(Pager *pager, size_t first) {
    inlay_size largest = layout_largest_page(&pager->rules);
    int margin = 2 * pager->rules.border;
    int64_t whole = (int64_t)(largest.w - margin) * (largest.h - margin);
    int64_t room = whole;
    for (int misfits = 1;; misfits++) {
        choose_parties(pager, first, room);
        LayoutOutcome outcome = pager->area > whole ? LAYOUT_TOO_MANY_PAGES : lay_out_page(pager);
        if (outcome != LAYOUT_TOO_MANY_PAGES) {
            return outcome == LAYOUT_DONE && !record_page(pager) ? LAYOUT_NO_MEMORY : outcome;
        }
        if (pager->chosen_count > 1) {
            room = pager->area - pager->area * misfits * misfits / (misfits * misfits + 100) - 1;
        } else if (pager->parties[first].is_group) {
            return LAYOUT_GROUP_TOO_LARGE;
        } else {
            split_family(pager, first);
            room = whole;
            misfits = 0;
        }
    }
}

static bool prepare_pager(Pager *pager) {
    Arena *arena = &pager->run->arena;
    Seating *seating = pager->seating;
    size_t sprite_count = pager->run->sprites.count;
    size_t die_count = pager->set->die_count;
    return (seating->pages = ARENA_ARRAY(arena, inlay_size, sprite_count)) &&
           (seating->page_tiles = ARENA_ARRAY(arena, TileList, sprite_count)) &&
           (seating->seats = ARENA_ARRAY(arena, Seat, sprite_count)) &&
           (pager->next = ARENA_ARRAY(arena, size_t, sprite_count)) &&
           (pager->parties = ARENA_ARRAY(arena, Party, sprite_count)) &&
           (pager->chosen = ARENA_ARRAY(arena, size_t, sprite_count)) &&
           (pager->twin_page = ARENA_ARRAY(arena, int, sprite_count)) &&
           (pager->dice = ARENA_ARRAY(arena, size_t, die_count)) &&
           (pager->is_on_page = ARENA_ARRAY(arena, bool, die_count)) &&
           (pager->pieces = ARENA_ARRAY(arena, PackRect, die_count)) &&
           (pager->tiles = ARENA_ARRAY(arena, Tile, die_count)) && tie_sprites(pager->run, &pager->ties);
}

inlay_status seat_dice_on_pages(Run *run, const LayoutRules *rules, const DicedSet *set, Seating *seating) {
    Pager pager = {run, *rules, set, seating};
    pager.rules.padding = 0;
    pager.rules.max_pages = 1;
    if (!prepare_pager(&pager)) {
        return INLAY_NO_MEMORY;
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        join_party(&pager, pager.ties.families, i);
    }
    LayoutOutcome outcome = LAYOUT_DONE;
    for (size_t i = 0; i < run->sprites.count && outcome == LAYOUT_DONE; i++) {
        outcome = pager.parties[i].is_seated ? LAYOUT_DONE : fill_page(&pager, i);
    }
    seating->page_count = outcome == LAYOUT_DONE ? seating->page_count : 0;
    return status_of_layout(outcome);
}
