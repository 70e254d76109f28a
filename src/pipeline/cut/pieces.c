#include "pipeline/cut/pieces.h"

#include "base/containers.h"
#include "pipeline/run/run.h"

// The frames of a family are neighbours by name, so the piece that a sprite can share is a recent one.
enum { MOST_COPIES_TRIED = 16 };

bool tie_sprites(Run *run, Ties *ties) {
    size_t count = run->sprites.count;
    *ties = (Ties){sets_create(&run->arena, count), sets_create(&run->arena, count)};
    TextMap first_of_group = {0};
    bool done = ties->groups && ties->families;
    for (size_t i = 0; i < count && done; i++) {
        const char *group = run->sprites.items[i].source->traits->group;
        size_t first = group ? text_map_add(&first_of_group, group, i) : i;
        if ((done = first != TEXT_MAP_MISSING)) {
            sets_join(ties->groups, first, i);
            sets_join(ties->families, first, i);
        }
    }
    text_map_free(&first_of_group);
    if (done) {
        join_animations(run, ties->families, NULL);
    }
    return done;
}

inlay_size grid_cell(const Run *run, const LayoutRules *rules) {
    inlay_size cell = {0, 0};
    for (size_t i = 0; i < run->sprites.count && rules->method == LAYOUT_GRID; i++) {
        inlay_size size = sprite_piece_size(run, rules, &run->sprites.items[i]);
        cell = (inlay_size){max_int(cell.w, size.w), max_int(cell.h, size.h)};
    }
    return cell;
}

// Numbers the sets that have several members from 1; the others get 0.
static int *number_sets(Arena *arena, size_t *sets, size_t count) {
    int *numbers = ARENA_ARRAY(arena, int, count);
    int last = 0;
    for (size_t i = 0; numbers && i < count; i++) {
        size_t leader = sets_find(sets, i);
        if (leader != i) {
            numbers[i] = numbers[leader] = numbers[leader] ? numbers[leader] : ++last;
        }
    }
    return numbers;
}

// The sets of pieces that follow from sets of sprites, numbered.
static int *number_pieces(Run *run, const Pieces *pieces, size_t *sprite_sets) {
    size_t *sets = sets_create(&run->arena, pieces->count);
    for (size_t i = 0; sets && i < run->sprites.count; i++) {
        sets_join(sets, pieces->piece_of[i], pieces->piece_of[sets_find(sprite_sets, i)]);
    }
    return sets ? number_sets(&run->arena, sets, pieces->count) : NULL;
}

typedef struct Cutting {
    const Run *run;
    const LayoutRules *rules;
    Pieces *pieces;
    const int *homes;     /**< For each sprite; only those of one home merge. NULL if all may. */
    size_t *latest_copy;  /**< For each picture, its last piece plus one. */
    size_t *earlier_copy; /**< For each piece, the one before it of its picture, plus one. */
} Cutting;

static size_t find_or_add_piece(const Cutting *cutting, size_t index) {
    const Sprite *sprites = cutting->run->sprites.items;
    const Sprite *sprite = &sprites[index];
    Pieces *pieces = cutting->pieces;
    int extrude = sprite_settings(sprite)->extrude;
    size_t copy = cutting->latest_copy[sprite->picture];
    for (int tries = 0; copy && tries < MOST_COPIES_TRIED; copy = cutting->earlier_copy[copy - 1], tries++) {
        size_t owner = pieces->sprite_of[copy - 1];
        bool is_welcome =
            !cutting->homes || !cutting->homes[index] || cutting->homes[index] == cutting->homes[owner];
        if (is_welcome && sprite_settings(&sprites[owner])->extrude == extrude) {
            return copy - 1;
        }
    }
    pieces->items[pieces->count] =
        (PackRect){sprite_piece_size(cutting->run, cutting->rules, sprite), .may_rotate = true};
    pieces->sprite_of[pieces->count] = index;
    cutting->earlier_copy[pieces->count] = cutting->latest_copy[sprite->picture];
    cutting->latest_copy[sprite->picture] = ++pieces->count;
    return pieces->count - 1;
}

static bool assign_pieces(Run *run, const LayoutRules *rules, const int *homes, Pieces *pieces) {
    size_t count = run->sprites.count;
    Arena *arena = &run->arena;
    *pieces = (Pieces){ARENA_ARRAY(arena, PackRect, count), 0, ARENA_ARRAY(arena, size_t, count),
                       ARENA_ARRAY(arena, size_t, count)};
    Cutting cutting = {
        run, rules, pieces, homes, ARENA_ARRAY(arena, size_t, count), ARENA_ARRAY(arena, size_t, count)};
    if (!pieces->items || !pieces->sprite_of || !pieces->piece_of || !cutting.latest_copy ||
        !cutting.earlier_copy) {
        return false;
    }
    for (size_t turn = 0; turn < count; turn++) {
        size_t i = run->atlas.format_order ? run->atlas.format_order[turn] : turn;
        const Sprite *sprite = &run->sprites.items[i];
        pieces->piece_of[i] = find_or_add_piece(&cutting, i);
        pieces->items[pieces->piece_of[i]].may_rotate &= sprite_may_rotate(run, sprite);
    }
    return true;
}

bool pieces_cut(Run *run, const LayoutRules *rules, MergeScope scope, Pieces *pieces) {
    Ties ties;
    if (!tie_sprites(run, &ties)) {
        return false;
    }
    size_t *home_sets = scope == MERGE_WITHIN_GROUPS ? ties.groups : ties.families;
    const int *homes = scope == MERGE_ALL ? NULL : number_sets(&run->arena, home_sets, run->sprites.count);
    if ((scope != MERGE_ALL && !homes) || !assign_pieces(run, rules, homes, pieces)) {
        return false;
    }
    const int *groups = number_pieces(run, pieces, ties.groups);
    const int *families = number_pieces(run, pieces, ties.families);
    for (size_t i = 0; groups && families && i < pieces->count; i++) {
        pieces->items[i].group = groups[i];
        pieces->items[i].family = families[i];
    }
    return groups && families;
}
