#include "pipeline/place/pins.h"
#include "base/containers.h"
#include "pack/rect/layout.h"
#include "pipeline/run/run.h"

// Pages keep their numbers when earlier ones are emptied, but a number far past the rest is damage.
enum { MOST_EMPTY_PAGES = 64, MOST_OWNERS_TRIED = 16 };

typedef enum Change { UNTOUCHED, NO_LARGER, LARGER, GONE } Change;

/** For an entry of the lock. */
typedef struct Claim {
    size_t sprite;
    Change change;
} Claim;

typedef struct Pinning {
    Run *run;
    const LayoutRules *rules;
    Pin *pins;
    inlay_size cell;
    Ties ties;
    size_t page_count;
    Occupancy *ground;
    int *group_pages, *family_pages; /**< By leader: the page of the first pinned member, plus one. */
    size_t *latest_owner;  /**< For each picture, the last sprite to get a piece for it, plus one. */
    size_t *earlier_owner; /**< For each such sprite, the one before it, plus one. */
} Pinning;

static Change change_since(const Sprite *sprite, const LockEntry *entry) {
    Image image = sprite->trimmed.image;
    if (image.w > entry->size.w || image.h > entry->size.h) {
        return LARGER;
    }
    return image.w == entry->size.w && image.h == entry->size.h && picture_lock_hash(sprite) == entry->hash
               ? UNTOUCHED
               : NO_LARGER;
}

static Claim *match_entries(const Pinning *pinning, Lock lock, Arena *arena) {
    Sprites sprites = pinning->run->sprites;
    TextMap by_name = {0};
    Claim *claims = text_map_reserve(&by_name, sprites.count) ? ARENA_ARRAY(arena, Claim, lock.count) : NULL;
    for (size_t i = 0; claims && i < sprites.count; i++) {
        text_map_add(&by_name, sprites.items[i].name.text, i);
    }
    for (size_t i = 0; claims && i < lock.count; i++) {
        size_t sprite = text_map_find(&by_name, lock.entries[i].name);
        claims[i] = (Claim){sprite, GONE};
        if (sprite != TEXT_MAP_MISSING) {
            claims[i].change = change_since(&sprites.items[sprite], &lock.entries[i]);
            pinning->pins[sprite].is_untouched |= claims[i].change == UNTOUCHED;
        }
    }
    text_map_free(&by_name);
    return claims;
}

// The pages as they were: a sprite that has grown stays only if it fits within them.
static bool lay_ground(Pinning *pinning, Lock lock, const Claim *claims, Arena *arena) {
    const Run *run = pinning->run;
    size_t most = lock.count + MOST_EMPTY_PAGES;
    most = pinning->rules->max_pages ? min_size(most, (size_t)pinning->rules->max_pages) : most;
    inlay_size *reaches = ARENA_ARRAY(arena, inlay_size, most);
    for (size_t i = 0; reaches && i < lock.count; i++) {
        const LockEntry *entry = &lock.entries[i];
        int extrude = claims[i].change == GONE
                          ? run->settings->sprite.extrude
                          : sprite_settings(&run->sprites.items[claims[i].sprite])->extrude;
        inlay_size size = size_turned(entry->size, entry->at.rotated);
        size = piece_size(run, pinning->rules, size, extrude);
        if ((size_t)entry->at.page < most) {
            inlay_size *reach = &reaches[entry->at.page];
            reach->w = max_int(reach->w, entry->at.x - extrude + max_int(size.w, pinning->cell.w));
            reach->h = max_int(reach->h, entry->at.y - extrude + max_int(size.h, pinning->cell.h));
        }
    }
    for (size_t page = 0, empty = 0; reaches && page < most && empty <= MOST_EMPTY_PAGES; page++) {
        empty += !reaches[page].w;
        pinning->page_count = reaches[page].w ? page + 1 : pinning->page_count;
    }
    pinning->ground = reaches ? occupancy_create(pinning->rules, reaches, pinning->page_count, arena) : NULL;
    return pinning->ground != NULL;
}

static void give_own_piece(Pinning *pinning, size_t index) {
    size_t *latest = &pinning->latest_owner[pinning->pins[index].picture];
    pinning->run->sprites.items[index].picture = index;
    pinning->earlier_owner[index] = *latest;
    *latest = index + 1;
}

static bool have_same_extrusion(const Pinning *pinning, size_t a, size_t b) {
    const Sprite *sprites = pinning->run->sprites.items;
    return sprite_settings(&sprites[a])->extrude == sprite_settings(&sprites[b])->extrude;
}

static bool share_place(const Pinning *pinning, size_t index, inlay_placement at) {
    size_t next = pinning->latest_owner[pinning->pins[index].picture];
    for (; next; next = pinning->earlier_owner[next - 1]) {
        inlay_placement own = pinning->pins[next - 1].at;
        if (own.page == at.page && own.x == at.x && own.y == at.y && own.rotated == at.rotated &&
            have_same_extrusion(pinning, index, next - 1)) {
            pinning->run->sprites.items[index].picture = next - 1;
            return true;
        }
    }
    return false;
}

static void try_pin(Pinning *pinning, size_t index, inlay_placement at) {
    const Sprite *sprite = &pinning->run->sprites.items[index];
    Pin *pin = &pinning->pins[index];
    int *group_page = &pinning->group_pages[sets_find(pinning->ties.groups, index)];
    int *family_page = &pinning->family_pages[sets_find(pinning->ties.families, index)];
    at.x -= sprite_settings(sprite)->extrude;
    at.y -= sprite_settings(sprite)->extrude;
    if (pin->is_set || pin->is_banned || (*group_page && *group_page != at.page + 1) ||
        (at.rotated && !sprite_may_rotate(pinning->run, sprite))) {
        return;
    }
    if (occupancy_claim(pinning->ground, at,
                        pinning->cell.w ? pinning->cell
                                        : sprite_piece_size(pinning->run, pinning->rules, sprite))) {
        give_own_piece(pinning, index);
    } else if (!share_place(pinning, index, at)) {
        return;
    }
    pin->is_set = true;
    pin->at = at;
    *group_page = at.page + 1;
    *family_page = *family_page ? *family_page : *group_page;
}

// The page that it is drawn to, plus one; 0 if there is none.
static int home_of(const Pinning *pinning, size_t index) {
    int page = pinning->group_pages[sets_find(pinning->ties.groups, index)];
    return page ? page : pinning->family_pages[sets_find(pinning->ties.families, index)];
}

// Sharing must not pull a sprite away from its group or animation, nor tie two groups together.
static bool may_share(const Pinning *pinning, size_t index, size_t owner) {
    const Sprite *sprite = &pinning->run->sprites.items[index];
    const Pin *pin = &pinning->pins[owner];
    bool is_grouped = sprite->source->traits->group != NULL;
    int home = home_of(pinning, index);
    if (!have_same_extrusion(pinning, index, owner) ||
        (pin->is_set && pin->at.rotated && !sprite_may_rotate(pinning->run, sprite))) {
        return false;
    }
    if (is_grouped) {
        size_t group = sets_find(pinning->ties.groups, index);
        return pin->is_set ? pinning->group_pages[group] == pin->at.page + 1
                           : group == sets_find(pinning->ties.groups, owner);
    }
    return !home || home == home_of(pinning, owner);
}

static void share_or_own(Pinning *pinning, size_t index) {
    size_t next = pinning->latest_owner[pinning->pins[index].picture];
    for (int tries = 0; next && tries < MOST_OWNERS_TRIED; next = pinning->earlier_owner[next - 1], tries++) {
        if (may_share(pinning, index, next - 1)) {
            pinning->run->sprites.items[index].picture = next - 1;
            return;
        }
    }
    give_own_piece(pinning, index);
}

bool pins_settle(Run *run, const LayoutRules *rules, Lock lock, Pin *pins) {
    size_t count = run->sprites.count;
    Arena arena = {0};
    Pinning pinning = {run,
                       rules,
                       pins,
                       grid_cell(run, rules),
                       .group_pages = ARENA_ARRAY(&arena, int, count),
                       .family_pages = ARENA_ARRAY(&arena, int, count),
                       .latest_owner = ARENA_ARRAY(&arena, size_t, count),
                       .earlier_owner = ARENA_ARRAY(&arena, size_t, count)};
    const Claim *claims = match_entries(&pinning, lock, &arena);
    bool done = claims && pinning.group_pages && pinning.family_pages && pinning.latest_owner &&
                pinning.earlier_owner && tie_sprites(run, &pinning.ties) &&
                lay_ground(&pinning, lock, claims, &arena);
    for (size_t i = 0; i < count; i++) {
        pins[i].is_set = false;
    }
    for (Change turn = UNTOUCHED; done && turn < GONE; turn++) {
        for (size_t i = 0; i < lock.count; i++) {
            if (claims[i].change == turn) {
                try_pin(&pinning, claims[i].sprite, lock.entries[i].at);
            }
        }
    }
    for (size_t i = 0; done && i < count; i++) {
        if (!pins[i].is_set) {
            share_or_own(&pinning, i);
        }
    }
    arena_free(&arena);
    return done;
}
