#include "pipeline/place/arrangement.h"

#include "base/hash.h"

#include <stdlib.h>

// The frames of a family are neighbours by name, so the box that a sprite can share is a recent one.
enum { MOST_COPIES_TRIED = 16 };

// Pages keep their numbers when earlier ones are emptied, but a number far past the rest is damage.
enum { MOST_EMPTY_PAGES = 64 };

/* Boxes for whole sprites */

bool tie_sprites(Placer *placer) {
    size_t *groups = sets_create(placer->scratch, placer->count);
    size_t *families = sets_create(placer->scratch, placer->count);
    TextMap first_of_group = {placer->scratch->allocator};
    bool done = groups && families;
    for (size_t i = 0; i < placer->count && done; i++) {
        const char *group = placer->sprites[i].source->options->group;
        families[i] = groups[i] = group ? text_map_add(&first_of_group, group, i) : i;
        done = groups[i] != TEXT_MAP_MISSING;
    }
    text_map_free(&first_of_group);
    if (done) {
        join_animation_frames(placer->group.views, NULL, families);
    }
    for (size_t i = 0; i < placer->count && done; i++) {
        families[i] = sets_find(families, i);
    }
    placer->groups = groups;
    placer->families = families;
    return done;
}

inlay_size grid_cell(const Placer *placer) {
    inlay_size cell = {0, 0};
    for (size_t i = 0; i < placer->count && placer->rules.method == LAYOUT_GRID; i++) {
        cell = size_covering(cell, 0, 0, sprite_box_size(placer->view, &placer->sprites[i]));
    }
    return cell;
}

// Numbers the sets that have several members from 1; the others get 0. Each member names an earlier one.
static int *number_sets(Arena *arena, const size_t *sets, size_t count) {
    int *numbers = ARENA_ARRAY(arena, int, count);
    int last = 0;
    for (size_t i = 0; numbers && i < count; i++) {
        if (sets[i] != i) {
            numbers[i] = numbers[sets[i]] = numbers[sets[i]] ? numbers[sets[i]] : ++last;
        }
    }
    return numbers;
}

// The sets of boxes that follow from sets of sprites, numbered.
static int *number_boxes(const Placer *placer, const Arrangement *arrangement, const size_t *sprite_sets) {
    size_t *sets = sets_create(placer->scratch, arrangement->count);
    for (size_t i = 0; sets && i < placer->count; i++) {
        sets_join(sets, arrangement->box_of[i], arrangement->box_of[sprite_sets[i]]);
    }
    return sets ? number_sets(placer->scratch, sets, arrangement->count) : NULL;
}

typedef struct Merger {
    const size_t *twins;
    const int *homes;     /**< By sprite; only those of one home merge. NULL if all may. */
    size_t *latest_copy;  /**< By first twin, its last box plus one. */
    size_t *earlier_copy; /**< By box, the one before it with the same picture, plus one. */
} Merger;

static size_t find_or_add_box(const Placer *placer, const Merger *merger, size_t sprite,
                              Arrangement *arrangement) {
    const Piece *piece = &placer->pieces->whole[sprite];
    const int *homes = merger->homes;
    size_t *latest = &merger->latest_copy[merger->twins[sprite]];
    size_t copy = *latest;
    for (int tries = 0; copy && tries < MOST_COPIES_TRIED; copy = merger->earlier_copy[copy - 1], tries++) {
        const Piece *stored = arrangement->stored[copy - 1];
        if ((!homes || !homes[sprite] || homes[sprite] == homes[stored->sprite]) &&
            stored->margin == piece->margin) {
            return copy - 1;
        }
    }
    size_t box = arrangement->count++;
    arrangement->boxes[box] =
        (PackRect){sprite_box_size(placer->view, &placer->sprites[sprite]), .may_rotate = true};
    arrangement->stored[box] = piece;
    merger->earlier_copy[box] = *latest;
    *latest = box + 1;
    return box;
}

// With `homes`, a picture is stored again for each of those sets, so that it does not tie them to one page.
static bool make_boxes_within(const Placer *placer, const size_t *twins, const size_t *homes,
                              Arrangement *arrangement) {
    Arena *arena = placer->scratch;
    size_t count = placer->count;
    *arrangement = (Arrangement){placer->rules, ARENA_ARRAY(arena, PackRect, count),
                                 ARENA_ARRAY(arena, const Piece *, count),
                                 .box_of = ARENA_ARRAY(arena, size_t, count), .outcome = LAYOUT_NO_MEMORY};
    Merger merger = {twins, homes ? number_sets(arena, homes, count) : NULL,
                     ARENA_ARRAY(arena, size_t, count), ARENA_ARRAY(arena, size_t, count)};
    if (!arrangement->boxes || !arrangement->stored || !arrangement->box_of || (homes && !merger.homes) ||
        !merger.latest_copy || !merger.earlier_copy) {
        return false;
    }
    for (size_t turn = 0; turn < count; turn++) {
        size_t i = placer->order ? placer->order[turn] : turn;
        arrangement->box_of[i] = find_or_add_box(placer, &merger, i, arrangement);
        arrangement->boxes[arrangement->box_of[i]].may_rotate &=
            sprite_may_rotate(placer->view, &placer->sprites[i]);
    }
    const int *groups = number_boxes(placer, arrangement, placer->groups);
    const int *families = number_boxes(placer, arrangement, placer->families);
    for (size_t i = 0; groups && families && i < arrangement->count; i++) {
        arrangement->boxes[i].group = groups[i];
        arrangement->boxes[i].family = families[i];
    }
    return groups && families;
}

bool make_boxes(const Placer *placer, const size_t *twins, Arrangement *arrangement) {
    return make_boxes_within(placer, twins, NULL, arrangement);
}

/* Which boxes would compress better side by side */

// Deflate sees only a few rows of a page at once, so two pictures help each other if they have the same
// colours in the same rows. Sketches estimate how far they do (one-permutation hashing: Li, Owen and Zhang,
// 2012), and each picture is followed by the most similar one of its height.
enum { SKETCH_SIZE = 128, EMPTY = UINT16_MAX, MOST_CANDIDATES = 2048, LEAST_PERCENT = 8 };

typedef struct ColorSketch {
    uint16_t least[SKETCH_SIZE]; // the least hash in each part of the range
    PackRect *box;
    Image image;
} ColorSketch;

static void add_feature(ColorSketch *sketch, uint64_t feature, int y) {
    uint64_t hash = random_next(&(Random){feature + (uint64_t)y * 0xD6E8FEB86659FD93U});
    uint16_t *least = &sketch->least[hash % SKETCH_SIZE];
    *least = (uint16_t)min_int(*least, (int)(hash >> 48));
}

// A pixel that repeats its neighbour is cheap anyway.
static void draw_sketch(void *context, size_t index, int worker) {
    (void)worker;
    ColorSketch *sketch = (ColorSketch *)context + index;
    Image image = sketch->image;
    memset(sketch->least, 0xFF, sizeof sketch->least);
    for (int y = 0; y < image.h; y++) {
        const Pixel *row = image.pixels + (size_t)y * (size_t)image.w;
        Pixel before = 0;
        for (int x = 0; x < image.w; before = row[x++]) {
            if (row[x] != before && (!y || row[x] != row[x - image.w])) {
                add_feature(sketch, row[x], y);
                add_feature(sketch, (uint64_t)~before << 32 | row[x], y);
            }
        }
    }
}

static int percent_shared(const ColorSketch *a, const ColorSketch *b) {
    uint16_t shared = 0, used = 1;
    for (int i = 0; i < SKETCH_SIZE; i++) {
        shared += (a->least[i] == b->least[i]) & (a->least[i] != EMPTY);
        used += (a->least[i] & b->least[i]) != EMPTY;
    }
    return 100 * shared / used;
}

static int compare_heights(const void *first, const void *second) {
    const PackRect *a = (*(ColorSketch *const *)first)->box;
    const PackRect *b = (*(ColorSketch *const *)second)->box;
    return a->size.h != b->size.h ? a->size.h - b->size.h : (a > b) - (a < b);
}

// Moves the sketch that is most like the first up behind it. False if none is like it.
static bool bring_up_nearest(ColorSketch **order, size_t count) {
    size_t nearest = 0;
    int most = LEAST_PERCENT - 1;
    for (size_t i = 1; i < count && order[i]->box->size.h == order[0]->box->size.h; i++) {
        int shared = percent_shared(order[0], order[i]);
        if (shared > most) {
            most = shared;
            nearest = i;
        }
    }
    if (nearest) {
        ColorSketch *moved = order[nearest];
        memmove(order + 2, order + 1, (nearest - 1) * sizeof(ColorSketch *));
        order[1] = moved;
    }
    return nearest;
}

static void number_alike(ColorSketch **order, size_t count) {
    qsort(order, count, sizeof(ColorSketch *), compare_heights);
    int number = 2;
    bool follows_one = false;
    for (size_t i = 0; i < count; i++) {
        bool is_followed = bring_up_nearest(order + i, min_size(count - i, MOST_CANDIDATES));
        order[i]->box->likeness = follows_one || is_followed ? number : 0;
        number += is_followed ? 1 : 2;
        follows_one = is_followed;
    }
}

static bool find_likeness(const Placer *placer, const Arrangement *arrangement) {
    Arena arena = {placer->scratch->allocator};
    ColorSketch *sketches = ARENA_ARRAY(&arena, ColorSketch, arrangement->count);
    ColorSketch **order = ARENA_ARRAY(&arena, ColorSketch *, arrangement->count);
    for (size_t i = 0; sketches && order && i < arrangement->count; i++) {
        sketches[i].box = &arrangement->boxes[i];
        sketches[i].image = placer->sprites[arrangement->stored[i]->sprite].trimmed.image;
        order[i] = &sketches[i];
    }
    if (sketches && order && pool_run(placer->work->pool, arrangement->count, draw_sketch, sketches)) {
        number_alike(order, arrangement->count);
    }
    arena_free(&arena);
    return sketches && order;
}

/* Laying out */

// `rival` is an earlier attempt, which is not repeated.
static Arrangement attempt(const Placer *placer, const size_t *homes, const Arrangement *rival) {
    const LayoutRules *rules = &placer->rules;
    bool seeks_likeness = rules->effort == EFFORT_BEST && rules->method == LAYOUT_DENSE;
    Arrangement tried;
    if (make_boxes_within(placer, placer->twins, homes, &tried) &&
        (!seeks_likeness || find_likeness(placer, &tried))) {
        tried.outcome = rival && rival->count == tried.count
                            ? LAYOUT_NO_SUCH_PAGE
                            : layout_pieces(rules, tried.boxes, tried.count, placer->work->pool,
                                            placer->scratch, &tried.layout);
    }
    return tried;
}

static bool is_better(const Placer *placer, const Arrangement *tried, const Arrangement *best) {
    if (arrangement_was_stopped(tried)) {
        return true;
    }
    if (best->outcome != LAYOUT_DONE) {
        return tried->outcome != LAYOUT_NO_SUCH_PAGE;
    }
    return tried->outcome == LAYOUT_DONE &&
           count_split_animations(placer, tried) < count_split_animations(placer, best);
}

Arrangement arrange_afresh(const Placer *placer) {
    Arrangement merged = attempt(placer, NULL, NULL);
    bool splits = merged.outcome == LAYOUT_DONE && count_split_animations(placer, &merged) > 0;
    if (!splits && merged.outcome != LAYOUT_GROUP_TOO_LARGE) {
        return merged;
    }
    Arrangement copied = attempt(placer, splits ? placer->families : placer->groups, &merged);
    return is_better(placer, &copied, &merged) ? copied : merged;
}

Arrangement lay_out_again(const Placer *placer, Arrangement copy) {
    Pool *pool = placer->work->pool;
    copy.boxes = arena_copy(placer->scratch, copy.boxes, copy.count * sizeof(PackRect));
    for (size_t i = 0; copy.boxes && i < copy.count; i++) {
        copy.boxes[i].is_pinned = false;
    }
    copy.outcome = !copy.boxes  ? LAYOUT_NO_MEMORY
                   : copy.poses ? nest_pieces(&copy.rules, copy.boxes, copy.poses, copy.count, pool,
                                              placer->scratch, &copy.layout)
                                : layout_pieces(&copy.rules, copy.boxes, copy.count, pool, placer->scratch,
                                                &copy.layout);
    return copy;
}

size_t most_locked_pages(const LayoutRules *rules, size_t entry_count) {
    size_t most = entry_count + MOST_EMPTY_PAGES;
    return rules->max_pages ? min_size(most, (size_t)rules->max_pages) : most;
}

Occupancy *locked_occupancy(const LayoutRules *rules, const inlay_size *reaches, size_t count, Arena *arena) {
    size_t page_count = 0;
    for (size_t page = 0, empty = 0; page < count && empty <= MOST_EMPTY_PAGES; page++) {
        empty += !reaches[page].w;
        page_count = reaches[page].w ? page + 1 : page_count;
    }
    return occupancy_create(rules, reaches, page_count, arena);
}

/* Comparing */

bool animation_is_split(const Arrangement *arrangement, const inlay_animation *animation) {
    for (size_t i = 1; i < animation->frame_count; i++) {
        if (placement_of(arrangement, animation->frames[i]).page !=
            placement_of(arrangement, animation->frames[0]).page) {
            return true;
        }
    }
    return false;
}

size_t count_split_animations(const Placer *placer, const Arrangement *arrangement) {
    const Sprites *sprites = &placer->group.views[0];
    size_t count = 0;
    for (size_t i = 0; i < sprites->animation_count; i++) {
        count += animation_is_split(arrangement, &sprites->animations[i]);
    }
    return count;
}

size_t count_page_changes(const Placer *placer, const Arrangement *arrangement, const int *earlier_pages) {
    if (arrangement->outcome != LAYOUT_DONE) {
        return SIZE_MAX;
    }
    size_t count = 0;
    for (size_t i = 0; earlier_pages && i < placer->count; i++) {
        count += earlier_pages[i] >= 0 && earlier_pages[i] != placement_of(arrangement, i).page;
    }
    return count;
}

// With pages of a fixed size, equal areas are usual; the shape must then save a page.
bool beats_plain(const Arrangement *shaped, const Arrangement *plain) {
    size_t most_pages = (size_t)plain->rules.max_pages;
    if (shaped->outcome != LAYOUT_DONE || (most_pages && shaped->layout.page_count > most_pages)) {
        return false;
    }
    return plain->outcome != LAYOUT_DONE ||
           (shaped->layout.page_count <= plain->layout.page_count &&
            layout_area(&shaped->layout, 0) < layout_area(&plain->layout, 0));
}
