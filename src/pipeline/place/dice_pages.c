// Shares out diced sprites over pages, each with all its pieces on one. Shared dice would tie most sprites to
// one page, so the sprites go first, by area, and a die is stored again on each page that needs it. A lock
// only means that pages do not start empty.
#include "pipeline/place/arrangement.h"

#include <assert.h>

// The search for more that fits on a page ends after this many batches whose area is too large,
enum { MOST_MISFITS = 256 };
// and on a page of the lock, after this many that find no room between its dice.
enum { MOST_REFUSALS = 8 };

enum { SPRITES_FOR_ALL_WORK = 128 };

#define NO_BOX SIZE_MAX

/** Sprites that go on a page together: a family, or the groups of one that is too large or partly pinned. */
typedef struct Batch {
    bool is_group; /**< It cannot be split. */
    bool is_due;   /**< A sprite of it has no place yet. */
    int home;      /**< The page that the lock draws it to, plus one. */
} Batch;

/** A die on the page that is being filled. */
typedef struct Slot {
    size_t die;
    size_t box;    /**< NO_BOX until it has a place. */
    size_t hidden; /**< What `slot_of` held for the die before. */
} Slot;

typedef struct Pager {
    const Placer *placer;
    const Dice *dice;
    LayoutRules rules; /**< For one page. */
    Arrangement *result;
    bool *is_placed;     /**< By sprite. */
    size_t *next;        /**< By sprite, the next of its batch, or 0. */
    Batch *batches;      /**< At the index of their first sprites. */
    bool *stays_upright; /**< By die. */

    /* The page that is being filled. */
    int page;
    bool takes_only_own; /**< Batches that have their home elsewhere, or none, must wait. */
    size_t *chosen, chosen_count;
    Slot *slots;
    size_t slot_count, fixed_count; /**< Those that have their places come first. */
    size_t *slot_of;                /**< By die, its last slot plus one. */
    int64_t area;
    PackRect *boxes; /**< By slot. */
} Pager;

static size_t die_of(const Pager *pager, const Piece *piece) {
    return pager->dice->twins[piece - pager->dice->items];
}

static inlay_size die_size(const Pager *pager, size_t die) {
    return die_box(&pager->dice->items[die], pager->placer->group, 0);
}

static bool may_rotate(const Pager *pager, size_t sprite) {
    return sprite_may_rotate(pager->placer->view, &pager->placer->sprites[sprite]);
}

static size_t add_box(Pager *pager, size_t die, inlay_placement at) {
    Arrangement *result = pager->result;
    result->boxes[result->count] = (PackRect){die_size(pager, die), at.rotated, .at = at, .is_pinned = true};
    result->stored[result->count] = &pager->dice->items[die];
    return result->count++;
}

/* Batches */

// The first sprite of the set must have joined before.
static void join_batch(Pager *pager, const size_t *sets, size_t sprite) {
    size_t first = sets[sprite];
    pager->batches[sprite] = (Batch){sets == pager->placer->groups};
    pager->batches[first].is_due |= !pager->is_placed[sprite];
    pager->next[sprite] = first == sprite ? 0 : pager->next[first];
    pager->next[first] = first == sprite ? 0 : sprite;
}

static void split_family(Pager *pager, size_t first) {
    for (size_t i = first; i < pager->placer->count; i++) {
        if (pager->placer->families[i] == first) {
            join_batch(pager, pager->placer->groups, i);
        }
    }
}

static bool is_wanted(const Pager *pager, size_t batch) {
    return pager->batches[batch].is_due &&
           (!pager->takes_only_own || pager->batches[batch].home == pager->page + 1);
}

/* One page */

static void add_slot(Pager *pager, size_t die, size_t box) {
    pager->slots[pager->slot_count++] = (Slot){die, box, pager->slot_of[die]};
    pager->slot_of[die] = pager->slot_count;
    pager->area += size_area(die_size(pager, die));
}

static void drop_slots_from(Pager *pager, size_t count) {
    while (pager->slot_count > count) {
        Slot slot = pager->slots[--pager->slot_count];
        pager->slot_of[slot.die] = slot.hidden;
        pager->area -= size_area(die_size(pager, slot.die));
    }
}

static void open_page(Pager *pager, int page, bool is_new) {
    const Arrangement *result = pager->result;
    drop_slots_from(pager, 0);
    for (size_t box = 0; !is_new && box < result->count; box++) {
        if (result->boxes[box].at.page == page) {
            add_slot(pager, die_of(pager, result->stored[box]), box);
        }
    }
    pager->page = page;
    pager->fixed_count = pager->slot_count;
}

// The lock may have a die turned, which is no use to a new sprite that must stay upright.
static bool page_has_die(const Pager *pager, size_t die, size_t sprite) {
    size_t slot = pager->slot_of[die];
    return slot > pager->fixed_count ||
           (slot &&
            (!pager->result->boxes[pager->slots[slot - 1].box].at.rotated || may_rotate(pager, sprite)));
}

static void add_slots_of(Pager *pager, size_t batch) {
    size_t sprite = batch;
    do {
        PieceList pieces = pager->result->diced[sprite].pieces;
        for (size_t i = 0; i < pieces.count && !pager->is_placed[sprite]; i++) {
            size_t die = die_of(pager, &pieces.items[i]);
            if (!page_has_die(pager, die, sprite)) {
                add_slot(pager, die, NO_BOX);
            }
        }
    } while ((sprite = pager->next[sprite]));
}

// Takes the batch `first`, and the later ones that keep the area within `room`.
static void choose_batches(Pager *pager, size_t first, int64_t room) {
    drop_slots_from(pager, pager->fixed_count);
    pager->chosen_count = 0;
    for (size_t i = first, misfits = 0; i < pager->placer->count && misfits < MOST_MISFITS; i++) {
        size_t count_before = pager->slot_count;
        if (!is_wanted(pager, i)) {
            continue;
        }
        add_slots_of(pager, i);
        if (i == first || pager->area <= room) {
            pager->chosen[pager->chosen_count++] = i;
        } else {
            drop_slots_from(pager, count_before);
            misfits++;
        }
    }
}

// The pages share the best effort's work. A few sprites get less, however many dice they have.
static int share_of_work(const Pager *pager) {
    size_t per_mille = 1000 * min_size(pager->placer->count, SPRITES_FOR_ALL_WORK) / SPRITES_FOR_ALL_WORK;
    size_t die_count = max_size(pager->dice->fresh_count, pager->slot_count);
    return max_int((int)(per_mille * pager->slot_count / die_count), 1);
}

static LayoutOutcome lay_out_with(Pager *pager, Effort effort) {
    LayoutRules rules = pager->rules;
    rules.effort = effort;
    rules.work_per_mille = share_of_work(pager);
    for (size_t i = 0; i < pager->slot_count; i++) {
        Slot slot = pager->slots[i];
        pager->boxes[i] = slot.box == NO_BOX
                              ? (PackRect){die_size(pager, slot.die), !pager->stays_upright[slot.die]}
                              : pager->result->boxes[slot.box];
        pager->boxes[i].at.page = 0;
    }
    RectLayout layout;
    return (pager->fixed_count ? layout_around : layout_pieces)(
        &rules, pager->boxes, pager->slot_count, pager->placer->work->pool, pager->placer->scratch, &layout);
}

// The best effort is too slow to spend on finding out what fits.
static LayoutOutcome lay_out_page(Pager *pager) {
    if (pager->rules.effort != EFFORT_BEST) {
        return lay_out_with(pager, pager->rules.effort);
    }
    LayoutOutcome outcome = lay_out_with(pager, EFFORT_GOOD);
    if (outcome != LAYOUT_DONE || pager->fixed_count) {
        return outcome;
    }
    outcome = lay_out_with(pager, EFFORT_BEST);
    return outcome == LAYOUT_TOO_MANY_PAGES ? lay_out_with(pager, EFFORT_GOOD) : outcome;
}

static void record_page(Pager *pager) {
    for (size_t i = pager->fixed_count; i < pager->slot_count; i++) {
        pager->boxes[i].at.page = pager->page;
        pager->slots[i].box = add_box(pager, pager->slots[i].die, pager->boxes[i].at);
    }
    pager->fixed_count = pager->slot_count;
    for (size_t i = 0; i < pager->chosen_count; i++) {
        size_t sprite = pager->chosen[i];
        pager->batches[sprite].is_due = false;
        do {
            DicedSprite *diced = &pager->result->diced[sprite];
            for (size_t j = 0; j < diced->pieces.count && !pager->is_placed[sprite]; j++) {
                diced->boxes[j] =
                    pager->slots[pager->slot_of[die_of(pager, &diced->pieces.items[j])] - 1].box;
            }
            pager->is_placed[sprite] = true;
        } while ((sprite = pager->next[sprite]));
    }
}

// Tries a page's worth of area, and less after each misfit. Gives LAYOUT_TOO_MANY_PAGES if the page has dice
// already, and no room for the batch `first`.
static LayoutOutcome fill_page(Pager *pager, size_t first) {
    inlay_size largest = layout_largest_page(&pager->rules);
    int margin = 2 * pager->rules.border;
    int64_t whole = (int64_t)(largest.w - margin) * (largest.h - margin);
    int64_t room = whole;
    for (int misfits = 1;; misfits++) {
        choose_batches(pager, first, room);
        LayoutOutcome outcome = pager->area > whole ? LAYOUT_TOO_MANY_PAGES : lay_out_page(pager);
        if (outcome == LAYOUT_DONE) {
            record_page(pager);
        }
        if (outcome != LAYOUT_TOO_MANY_PAGES || (pager->chosen_count == 1 && pager->fixed_count)) {
            return outcome;
        }
        if (pager->chosen_count > 1) {
            room = pager->area - pager->area * misfits * misfits / (misfits * misfits + 100) - 1;
        } else if (pager->batches[first].is_group) {
            return LAYOUT_GROUP_TOO_LARGE;
        } else {
            split_family(pager, first);
            room = whole;
            misfits = 0;
        }
    }
}

/* All the pages */

// Each sprite starts with its fresh cut. False if memory runs out.
static bool start_pager(Pager *pager, const Placer *placer, Arrangement *result) {
    Arena *arena = placer->scratch;
    const Dice *dice = &placer->pieces->dice;
    *result =
        (Arrangement){placer->rules, .diced = ARENA_ARRAY(placer->work->arena, DicedSprite, placer->count),
                      .outcome = LAYOUT_NO_MEMORY};
    *pager =
        (Pager){placer, dice, placer->rules, result, .stays_upright = ARENA_ARRAY(arena, bool, dice->count)};
    pager->rules.padding = 0;
    pager->rules.max_pages = 1;
    size_t most = 0; // a sprite may leave the boxes that it had pinned, and need as many on another page
    for (size_t i = 0; i < placer->count; i++) {
        size_t locked_count = dice->locked ? dice->locked[i].pieces.count : 0;
        size_t count = max_size(dice->fresh[i].count, locked_count);
        if (!result->diced || !(result->diced[i].boxes = ARENA_ARRAY(placer->work->arena, size_t, count))) {
            return false;
        }
        result->diced[i].pieces = dice->fresh[i];
        most += count + locked_count;
    }
    return pager->stays_upright && (result->boxes = ARENA_ARRAY(arena, PackRect, most)) &&
           (result->stored = ARENA_ARRAY(arena, const Piece *, most)) &&
           (result->box_of = ARENA_ARRAY(arena, size_t, placer->count)) &&
           (pager->is_placed = ARENA_ARRAY(arena, bool, placer->count)) &&
           (pager->next = ARENA_ARRAY(arena, size_t, placer->count)) &&
           (pager->batches = ARENA_ARRAY(arena, Batch, placer->count)) &&
           (pager->chosen = ARENA_ARRAY(arena, size_t, placer->count)) &&
           (pager->slots = ARENA_ARRAY(arena, Slot, most)) &&
           (pager->slot_of = ARENA_ARRAY(arena, size_t, dice->count)) &&
           (pager->boxes = ARENA_ARRAY(arena, PackRect, most));
}

static void find_upright_dice(Pager *pager) {
    for (size_t i = 0; i < pager->placer->count; i++) {
        PieceList pieces = pager->result->diced[i].pieces;
        for (size_t j = 0; j < pieces.count && !may_rotate(pager, i); j++) {
            pager->stays_upright[die_of(pager, &pieces.items[j])] = true;
        }
    }
}

static LayoutOutcome fill_new_pages(Pager *pager, int page) {
    LayoutOutcome outcome = LAYOUT_DONE;
    for (size_t i = 0; i < pager->placer->count && outcome == LAYOUT_DONE; i++) {
        if (pager->batches[i].is_due) {
            open_page(pager, page++, true);
            outcome = fill_page(pager, i);
        }
    }
    return outcome;
}

// Drops the boxes that were pinned for sprites which then went elsewhere, and cuts each page to its boxes.
static void finish_pages(const Pager *pager) {
    const Placer *placer = pager->placer;
    Arrangement *result = pager->result;
    size_t *numbers = ARENA_ARRAY(placer->scratch, size_t, result->count);
    if (!numbers) {
        result->outcome = LAYOUT_NO_MEMORY;
        return;
    }
    for (const DicedSprite *diced = result->diced; diced < result->diced + placer->count; diced++) {
        for (size_t i = 0; i < diced->pieces.count; i++) {
            numbers[diced->boxes[i]] = 1;
        }
    }
    size_t count = 0;
    for (size_t box = 0; box < result->count; box++) {
        if (numbers[box]) {
            result->boxes[count] = result->boxes[box];
            result->stored[count] = result->stored[box];
            numbers[box] = count++;
        }
    }
    result->count = count;
    for (size_t sprite = 0; sprite < placer->count; sprite++) {
        DicedSprite *diced = &result->diced[sprite];
        assert(pager->is_placed[sprite]);
        for (size_t i = 0; i < diced->pieces.count; i++) {
            diced->boxes[i] = numbers[diced->boxes[i]];
        }
        result->box_of[sprite] = diced->boxes[0];
    }
    LayoutRules rules = pager->rules;
    rules.max_pages = placer->rules.max_pages;
    result->outcome =
        layout_around(&rules, result->boxes, count, placer->work->pool, placer->scratch, &result->layout);
}

Arrangement arrange_dice(const Placer *placer, Effort effort) {
    Arrangement result;
    Pager pager;
    if (!start_pager(&pager, placer, &result)) {
        return result;
    }
    pager.rules.effort = effort;
    find_upright_dice(&pager);
    for (size_t i = 0; i < placer->count; i++) {
        join_batch(&pager, placer->families, i);
    }
    if ((result.outcome = fill_new_pages(&pager, 0)) == LAYOUT_DONE) {
        finish_pages(&pager);
    }
    return result;
}

/* Around a lock */

typedef struct Pinner {
    Pager *pager;
    Occupancy *occupancy;
    size_t *latest_box;              /**< By die, its last box plus one. */
    size_t *earlier_box;             /**< By box, the one before it with the same die, plus one. */
    int *group_pages, *family_pages; /**< By first sprite: the page of the first pinned member, plus one. */
} Pinner;

// Of the box.
static inlay_placement locked_place(const LockedDice *locked, size_t index) {
    inlay_placement at = locked->entry->die_count ? locked->entry->dice[index].at : locked->entry->at;
    int margin = locked->pieces.items[index].margin;
    return (inlay_placement){at.page, at.x - margin, at.y - margin, at.rotated};
}

static Occupancy *occupancy_for_dice(const Pager *pager, Lock lock, Arena *arena) {
    const Placer *placer = pager->placer;
    size_t most = most_locked_pages(&placer->rules, lock.count);
    inlay_size *reaches = ARENA_ARRAY(arena, inlay_size, most);
    for (size_t i = 0; reaches && i < placer->count; i++) {
        const LockedDice *locked = &pager->dice->locked[i];
        for (size_t j = 0; j < locked->pieces.count && (size_t)locked->entry->at.page < most; j++) {
            inlay_placement at = locked_place(locked, j);
            inlay_size size = size_turned(die_box(&locked->pieces.items[j], placer->group, 0), at.rotated);
            reaches[at.page] = size_covering(reaches[at.page], at.x, at.y, size);
        }
    }
    return reaches ? locked_occupancy(&pager->rules, reaches, most, arena) : NULL;
}

// The box that the die has there, or can be given. NO_BOX if the place is taken, or breaks a rule.
static size_t pin_die(Pinner *pinner, size_t die, inlay_placement at) {
    Pager *pager = pinner->pager;
    for (size_t box = pinner->latest_box[die]; box; box = pinner->earlier_box[box - 1]) {
        if (placements_equal(pager->result->boxes[box - 1].at, at)) {
            return box - 1;
        }
    }
    if (!occupancy_claim(pinner->occupancy, at, die_size(pager, die))) {
        return NO_BOX;
    }
    size_t box = add_box(pager, die, at);
    pinner->earlier_box[box] = pinner->latest_box[die];
    pinner->latest_box[die] = box + 1;
    return box;
}

// A sprite that keeps any piece keeps its cut, and the others are then placed on that page if they can be.
static void pin_sprite(Pinner *pinner, size_t sprite) {
    Pager *pager = pinner->pager;
    const LockedDice *locked = &pager->dice->locked[sprite];
    DicedSprite *diced = &pager->result->diced[sprite];
    int *group_page = &pinner->group_pages[pager->placer->groups[sprite]];
    int *family_page = &pinner->family_pages[pager->placer->families[sprite]];
    if (*group_page && *group_page != locked->entry->at.page + 1) {
        return;
    }
    size_t pinned = 0;
    for (size_t i = 0; i < locked->pieces.count; i++) {
        inlay_placement at = locked_place(locked, i);
        bool is_allowed = !at.rotated || may_rotate(pager, sprite);
        diced->boxes[i] = is_allowed ? pin_die(pinner, die_of(pager, &locked->pieces.items[i]), at) : NO_BOX;
        pinned += diced->boxes[i] != NO_BOX;
    }
    if (pinned) {
        diced->pieces = locked->pieces;
        pager->is_placed[sprite] = pinned == locked->pieces.count;
        *group_page = locked->entry->at.page + 1;
        *family_page = *family_page ? *family_page : *group_page;
    }
}

static void form_batches_around_pins(const Pinner *pinner) {
    Pager *pager = pinner->pager;
    const Placer *placer = pager->placer;
    for (size_t i = 0; i < placer->count; i++) {
        int family_page = pinner->family_pages[placer->families[i]];
        join_batch(pager, family_page ? placer->groups : placer->families, i);
        pager->batches[i].home = pinner->group_pages[i] ? pinner->group_pages[i] : family_page;
    }
}

// Untouched sprites come first. False if memory runs out.
static bool pin_sprites(Pager *pager, Lock lock, const bool *is_banned) {
    const Placer *placer = pager->placer;
    const LockedDice *locked = pager->dice->locked;
    size_t locked_count = 0;
    for (size_t i = 0; i < placer->count; i++) {
        locked_count += locked[i].pieces.count;
    }
    Arena arena = {placer->scratch->allocator};
    Pinner pinner = {pager,
                     occupancy_for_dice(pager, lock, &arena),
                     ARENA_ARRAY(&arena, size_t, pager->dice->count),
                     ARENA_ARRAY(&arena, size_t, locked_count),
                     ARENA_ARRAY(&arena, int, placer->count),
                     ARENA_ARRAY(&arena, int, placer->count)};
    bool done = pinner.occupancy && pinner.latest_box && pinner.earlier_box && pinner.group_pages &&
                pinner.family_pages;
    for (int turn = 0; done && turn < 2; turn++) {
        for (size_t i = 0; i < placer->count; i++) {
            if (locked[i].entry && !is_banned[i] &&
                is_untouched(placer->group, i, locked[i].entry) == (turn == 0)) {
                pin_sprite(&pinner, i);
            }
        }
    }
    if (done) {
        form_batches_around_pins(&pinner);
    }
    arena_free(&arena);
    return done;
}

// Offers each page of the lock the batches that it wants.
static LayoutOutcome fill_locked_pages(Pager *pager, int page_count, bool takes_only_own) {
    LayoutOutcome outcome = LAYOUT_DONE;
    pager->takes_only_own = takes_only_own;
    for (int page = 0; page < page_count && outcome == LAYOUT_DONE; page++) {
        bool is_open = false;
        int refusals = 0;
        pager->page = page;
        for (size_t i = 0; i < pager->placer->count && outcome == LAYOUT_DONE && refusals < MOST_REFUSALS;
             i++) {
            if (!is_wanted(pager, i)) {
                continue;
            }
            if (!is_open) {
                open_page(pager, page, false);
                is_open = true;
            }
            outcome = fill_page(pager, i);
            refusals += outcome == LAYOUT_TOO_MANY_PAGES && !takes_only_own;
            outcome = outcome == LAYOUT_TOO_MANY_PAGES ? LAYOUT_DONE : outcome;
        }
    }
    return outcome;
}

// A group that has outgrown its page moves as a whole. False if there is none.
static bool release_groups(const Pager *pager, bool *is_banned) {
    const Placer *placer = pager->placer;
    bool is_any = false;
    for (size_t i = 0; i < placer->count; i++) {
        if (pager->is_placed[i] && pager->batches[placer->groups[i]].is_due) {
            is_banned[i] = is_any = true;
        }
    }
    return is_any;
}

bool arrange_dice_around_lock(const Placer *placer, Lock lock, bool *stays, Arrangement *arrangement) {
    bool *is_banned = ARENA_ARRAY(placer->scratch, bool, placer->count);
    Pager pager;
    int page_count = 0;
    do {
        if (!start_pager(&pager, placer, arrangement) || !is_banned ||
            !pin_sprites(&pager, lock, is_banned)) {
            return true;
        }
        memcpy(stays, pager.is_placed, placer->count);
        page_count = 0;
        for (size_t box = 0; box < arrangement->count; box++) {
            page_count = max_int(page_count, arrangement->boxes[box].at.page + 1);
        }
        if (!page_count) {
            return false;
        }
        find_upright_dice(&pager);
        arrangement->outcome = fill_locked_pages(&pager, page_count, true);
    } while (arrangement->outcome == LAYOUT_DONE && release_groups(&pager, is_banned));
    LayoutOutcome outcome = arrangement->outcome;
    outcome = outcome == LAYOUT_DONE ? fill_locked_pages(&pager, page_count, false) : outcome;
    arrangement->outcome = outcome == LAYOUT_DONE ? fill_new_pages(&pager, page_count) : outcome;
    arrangement->is_kept = true;
    if (arrangement->outcome == LAYOUT_DONE) {
        finish_pages(&pager);
        return true;
    }
    memset(stays, false, placer->count); // something fits on no page, which is for a fresh layout to explain
    return arrangement_was_stopped(arrangement);
}
