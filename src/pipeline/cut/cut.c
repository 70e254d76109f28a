#include "pipeline/cut/cut.h"

#include "base/hash.h"
#include "pack/dice/dice.h"

// Engines index vertices with 16 bits.
enum { MOST_DICE_OF_A_SPRITE = UINT16_MAX / 4 };

enum { DICE_IN_A_TASK = 16 };

typedef struct Cutter {
    SpriteGroup group;
    const Sprite *sprites; /**< The leader's. */
    size_t count;
    const Work *work;
    Pieces *pieces;
    size_t *models; /**< By sprite, the first that is cut alike, which is cut for both. */

    /* For dice. */
    int step;   /**< Of the grid, in the leader's pixels. */
    int margin; /**< In steps. */
    Arena scratch[POOL_MOST_WORKERS];
    ShapeSource *sources;      /**< By sprite; set for the models that may be shaped. */
    PatchList *fresh, *locked; /**< By sprite. No patches stand for the whole sprite. */
    DieImage *images;          /**< By die, then by view. */
} Cutter;

bool map_sprite_names(const Sprites *sprites, TextMap *by_name) {
    bool has_memory = text_map_reserve(by_name, sprites->count);
    for (size_t i = 0; has_memory && i < sprites->count; i++) {
        text_map_add(by_name, sprites->items[i].name.text, i);
    }
    return has_memory;
}

size_t *match_lock_entries(SpriteGroup group, Lock lock, Arena *arena) {
    TextMap by_name = {arena->allocator};
    size_t *matches = map_sprite_names(group.views, &by_name) ? ARENA_ARRAY(arena, size_t, lock.count) : NULL;
    for (size_t i = 0; matches && i < lock.count; i++) {
        matches[i] = text_map_find(&by_name, lock.entries[i].name);
    }
    text_map_free(&by_name);
    return matches;
}

/* Equal pieces */

Tile piece_tile(const Piece *piece, SpriteGroup group, size_t view) {
    if (piece->images) {
        return (Tile){piece->images[view].image, piece->images[view].hash, .holds_padding = true};
    }
    const Sprite *sprite = &group.views[view].items[piece->sprite];
    int margin = length_in_view(group, view, piece->margin);
    return (Tile){sprite->trimmed.image, sprite->hash, margin, margin, sprite_settings(sprite)->extrude};
}

static bool pieces_equal(SpriteGroup group, const Piece *a, const Piece *b, bool compares_margins) {
    for (size_t view = 0; view < group.count; view++) {
        Tile first = piece_tile(a, group, view);
        Tile second = piece_tile(b, group, view);
        if (first.hash != second.hash ||
            (compares_margins && (first.x != second.x || first.extrude != second.extrude)) ||
            !images_equal(first.image, second.image)) {
            return false;
        }
    }
    return true;
}

// For each piece, the first that is equal to it. NULL if memory runs out.
static size_t *find_twins(const Cutter *cutter, PieceList pieces, bool compares_margins) {
    size_t *twins = sets_create(cutter->work->arena, pieces.count);
    if (!twins || !cutter->group.views[0].view->settings->dedupe) {
        return twins;
    }
    Arena scratch = {cutter->work->arena->allocator};
    size_t mask = hash_table_capacity(pieces.count) - 1;
    uint32_t *slots = ARENA_ARRAY(&scratch, uint32_t, mask + 1); // an index plus one
    for (size_t i = 0; slots && i < pieces.count; i++) {
        size_t at = 0;
        for (size_t view = 0; view < cutter->group.count; view++) {
            at = (31 * at + piece_tile(&pieces.items[i], cutter->group, view).hash) & mask;
        }
        while (slots[at] && !pieces_equal(cutter->group, &pieces.items[slots[at] - 1], &pieces.items[i],
                                          compares_margins)) {
            at = (at + 1) & mask;
        }
        slots[at] = slots[at] ? slots[at] : (uint32_t)i + 1;
        twins[i] = slots[at] - 1;
    }
    arena_free(&scratch);
    return slots ? twins : NULL;
}

typedef bool (*SpriteComparison)(const Cutter *cutter, size_t a, size_t b);

// For each sprite, the first of its twins that is also alike by `are_alike`. NULL if memory runs out.
static size_t *split_twins(const Cutter *cutter, SpriteComparison are_alike) {
    size_t *firsts = ARENA_ARRAY(cutter->work->arena, size_t, cutter->count);
    size_t *next_kind = ARENA_ARRAY(cutter->work->arena, size_t, cutter->count); // 0 after the last
    for (size_t i = 0; firsts && next_kind && i < cutter->count; i++) {
        size_t first = cutter->pieces->twins[i];
        while (first != i && !are_alike(cutter, first, i)) {
            first = next_kind[first] = next_kind[first] ? next_kind[first] : i;
        }
        firsts[i] = first;
    }
    return next_kind ? firsts : NULL;
}

static bool are_traced_alike(const Cutter *cutter, size_t a, size_t b) {
    return sprite_may_be_shaped(cutter->group, a) == sprite_may_be_shaped(cutter->group, b) &&
           sprite_threshold(&cutter->sprites[a]) == sprite_threshold(&cutter->sprites[b]);
}

/* Outlines */

// A bit for each edge of the source. Only those are extruded.
static unsigned edges_reached(const TrimmedImage *trimmed) {
    return (trimmed->x == 0) | (trimmed->y == 0) << 1 |
           (trimmed->x + trimmed->image.w == trimmed->source.w) << 2 |
           (trimmed->y + trimmed->image.h == trimmed->source.h) << 3;
}

bool reach_same_edges(const Sprite *a, const Sprite *b) {
    return !sprite_settings(a)->extrude || edges_reached(&a->trimmed) == edges_reached(&b->trimmed);
}

static bool have_same_outline(const Cutter *cutter, size_t a, size_t b) {
    const Piece *whole = cutter->pieces->whole;
    return whole[a].outline == whole[b].outline && whole[a].margin == whole[b].margin &&
           (!whole[a].outline || reach_same_edges(&cutter->sprites[a], &cutter->sprites[b]));
}

static bool is_shaped_model(const Cutter *cutter, size_t sprite) {
    return cutter->models[sprite] == sprite && sprite_may_be_shaped(cutter->group, sprite);
}

static bool trace_sprite(void *context, size_t index, int worker) {
    Cutter *cutter = context;
    return !is_shaped_model(cutter, index) ||
           outline_trace(cutter->group, index, &cutter->work->worker_arenas[worker],
                         &cutter->pieces->whole[index].outline);
}

static inlay_status trace_outlines(Cutter *cutter) {
    Pieces *pieces = cutter->pieces;
    cutter->models = split_twins(cutter, are_traced_alike);
    inlay_status status =
        cutter->models ? work_try(cutter->work, cutter->count, trace_sprite, cutter) : INLAY_NO_MEMORY;
    for (size_t i = 0; i < cutter->count && !status; i++) {
        pieces->whole[i].outline = pieces->whole[cutter->models[i]].outline;
    }
    // Merged sprites get an outline that suits them all, so adding a twin could otherwise move a sprite.
    if (!status && view_keeps_layout(cutter->group.views[0].view) &&
        !(pieces->twins = split_twins(cutter, have_same_outline))) {
        return INLAY_NO_MEMORY;
    }
    return status;
}

/* Dice */

// Extrusion depends on where a picture lies in its source, so equal pictures may then be cut differently.
static bool are_diced_alike(const Cutter *cutter, size_t a, size_t b) {
    int extrude = cutter->pieces->whole[a].margin;
    bool are_alike = are_traced_alike(cutter, a, b) && extrude == cutter->pieces->whole[b].margin;
    for (size_t view = 0; view < cutter->group.count && are_alike && extrude; view++) {
        const TrimmedImage *first = &cutter->group.views[view].items[a].trimmed;
        const TrimmedImage *second = &cutter->group.views[view].items[b].trimmed;
        are_alike =
            first->x == second->x && first->y == second->y && sizes_equal(first->source, second->source);
    }
    return are_alike;
}

// Half the padding. At the smallest mip level, filtering reaches one and a half of its pixels past an edge.
static int margin_in_steps(SpriteGroup group) {
    const Settings *settings = group.views[0].view->settings;
    int texel = texture_texel_side(&settings->texture);
    return max_int(divide_up(settings->padding, 2 * grid_step(group, 0)),
                   steps_spanning(group, texel > 1 ? texel * 3 / 2 : 0));
}

static bool prepare_source(void *context, size_t index, int worker) {
    Cutter *cutter = context;
    ShapeSource *source = &cutter->sources[index];
    if (!is_shaped_model(cutter, index)) {
        return true;
    }
    bool done = combine_views(cutter->group, index, &cutter->scratch[worker], source);
    source->extrude = cutter->pieces->whole[index].margin / cutter->step;
    source->ring = cutter->margin + source->extrude;
    source->slack = cutter->group.views[0].view->rules.cell / cutter->step / 4;
    return done;
}

static inlay_status dice_afresh(Cutter *cutter) {
    const Settings *settings = cutter->group.views[0].view->settings;
    ShapeSource *sources = ARENA_ARRAY(cutter->scratch, ShapeSource, cutter->count);
    PatchList *patches = ARENA_ARRAY(cutter->scratch, PatchList, cutter->count);
    if (!sources || !patches) {
        return INLAY_NO_MEMORY;
    }
    DiceJob job = {sources, 0, settings->dedupe, (Effort)settings->effort, cutter->work->pool};
    for (size_t i = 0; i < cutter->count; i++) {
        if (cutter->sources[i].trimmed.image.pixels) {
            sources[job.count++] = cutter->sources[i];
        }
    }
    inlay_status status = job.count ? dice_sources(&job, cutter->scratch, patches) : INLAY_OK;
    for (size_t i = 0; i < cutter->count && !status; i++) {
        cutter->fresh[i] = cutter->sources[i].trimmed.image.pixels ? *patches++ : (PatchList){0};
    }
    return status;
}

static inlay_rect rect_of_patch(const Cutter *cutter, size_t sprite, Patch patch) {
    int step = cutter->step;
    inlay_size size = patch_size(patch, 0);
    return rect_overlap((inlay_rect){patch.left * step, patch.top * step, size.w * step, size.h * step},
                        cutter->pieces->whole[sprite].rect);
}

static bool patch_lists_equal(PatchList a, PatchList b) {
    return a.count == b.count && (!a.count || memcmp(a.items, b.items, a.count * sizeof(Patch)) == 0);
}

// `is_covered` has a cleared flag for each pixel.
static bool patches_cover(PatchList patches, Coverage wanted, inlay_size size, bool *is_covered) {
    for (const Patch *patch = patches.items; patch < patches.items + patches.count; patch++) {
        size_t width = (size_t)patch_size(*patch, 0).w;
        for (size_t y = patch->top; y < patch->bottom; y++) {
            bool *row = is_covered + y * (size_t)size.w + patch->left;
            if (memchr(row, true, width)) {
                return false;
            }
            memset(row, true, width);
        }
    }
    for (size_t y = 0; y < (size_t)size.h; y++) {
        for (size_t x = 0; x < (size_t)size.w; x++) {
            if (!*is_covered++ && wanted.words[y * wanted.stride + x / 64] >> x % 64 & 1) {
                return false;
            }
        }
    }
    return true;
}

// False if a rectangle is off the grid, or outside the image.
static bool read_patches(const Cutter *cutter, size_t sprite, const LockEntry *entry, Patch *patches) {
    int step = cutter->step;
    for (size_t i = 0; i < entry->die_count; i++) {
        inlay_rect rect = entry->dice[i].rect;
        patches[i] =
            (Patch){(uint16_t)(rect.x / step), (uint16_t)(rect.y / step),
                    (uint16_t)divide_up(rect.x + rect.w, step), (uint16_t)divide_up(rect.y + rect.h, step)};
        if (!rects_equal(rect_of_patch(cutter, sprite, patches[i]), rect)) {
            return false;
        }
    }
    return true;
}

// The sprite may have been repainted, or the lock damaged. If its dice will not do, it gets no list.
static bool check_locked_dice(void *context, size_t index, int worker) {
    Cutter *cutter = context;
    const LockEntry *entry = cutter->pieces->dice.locked[index].entry;
    const ShapeSource *source = &cutter->sources[cutter->models[index]];
    if (!entry || (entry->die_count && !source->trimmed.image.pixels) ||
        entry->die_count > MOST_DICE_OF_A_SPRITE) {
        return true;
    }
    PatchList patches = {ARENA_ARRAY(&cutter->scratch[worker], Patch, entry->die_count + 1),
                         entry->die_count};
    bool has_memory = patches.items != NULL;
    bool is_usable = has_memory && read_patches(cutter, index, entry, patches.items);
    if (is_usable && patches.count && !patch_lists_equal(patches, cutter->fresh[cutter->models[index]])) {
        Arena scratch = {cutter->work->arena->allocator};
        Coverage wanted = source_coverage(source, &scratch);
        bool *is_covered = ARENA_ARRAY(&scratch, bool, image_area(source->trimmed.image));
        has_memory = wanted.words && is_covered;
        is_usable =
            has_memory && patches_cover(patches, wanted, image_size(source->trimmed.image), is_covered);
        arena_free(&scratch);
    }
    cutter->locked[index] = is_usable ? patches : (PatchList){0};
    return has_memory;
}

// After a merge a sprite may have several lines, and the one for its picture wins.
static inlay_status dice_as_locked(Cutter *cutter, Lock lock) {
    if (!lock_has_form(lock, LOCK_DICE)) {
        return INLAY_OK;
    }
    LockedDice *locked = cutter->pieces->dice.locked =
        ARENA_ARRAY(cutter->work->arena, LockedDice, cutter->count);
    const size_t *sprites = match_lock_entries(cutter->group, lock, cutter->scratch);
    if (!locked || !sprites) {
        return INLAY_NO_MEMORY;
    }
    for (size_t i = lock.count; i-- > 0;) {
        if (sprites[i] != TEXT_MAP_MISSING && lock.entries[i].form == LOCK_DICE) {
            const LockEntry **best = &locked[sprites[i]].entry;
            bool wins = !*best || is_untouched(cutter->group, sprites[i], &lock.entries[i]) ||
                        !is_untouched(cutter->group, sprites[i], *best);
            *best = wins ? &lock.entries[i] : *best;
        }
    }
    return work_try(cutter->work, cutter->count, check_locked_dice, cutter);
}

// The dice get room for their images, but no pixels yet.
static PieceList add_dice(Cutter *cutter, size_t sprite, PatchList patches) {
    Dice *dice = &cutter->pieces->dice;
    PieceList added = {dice->items + dice->count, max_size(patches.count, 1)};
    for (size_t i = 0; i < added.count; i++, dice->count++) {
        Piece *piece = &dice->items[dice->count];
        *piece = cutter->pieces->whole[sprite];
        piece->margin += cutter->margin * cutter->step;
        if (patches.count) {
            piece->rect = rect_of_patch(cutter, sprite, patches.items[i]);
            piece->images = cutter->images + dice->count * cutter->group.count;
        }
    }
    return added;
}

static bool list_dice(Cutter *cutter) {
    Arena *arena = cutter->work->arena;
    Dice *dice = &cutter->pieces->dice;
    size_t most = 0;
    for (size_t i = 0; i < cutter->count; i++) {
        most += (cutter->models[i] == i ? max_size(cutter->fresh[i].count, 1) : 0) +
                (cutter->locked[i].items ? max_size(cutter->locked[i].count, 1) : 0);
    }
    cutter->images = ARENA_ARRAY(arena, DieImage, most * cutter->group.count);
    dice->items = ARENA_ARRAY(arena, Piece, most);
    dice->fresh = ARENA_ARRAY(arena, PieceList, cutter->count);
    if (!cutter->images || !dice->items || !dice->fresh) {
        return false;
    }
    for (size_t i = 0; i < cutter->count; i++) {
        size_t model = cutter->models[i];
        dice->fresh[i] = model == i ? add_dice(cutter, i, cutter->fresh[i]) : dice->fresh[model];
    }
    dice->fresh_count = dice->count;
    for (size_t i = 0; i < cutter->count; i++) {
        size_t model = cutter->models[i];
        PatchList patches = cutter->locked[i];
        if (!patches.items) {
            continue;
        }
        bool is_as_model =
            model != i && cutter->locked[model].items && patch_lists_equal(patches, cutter->locked[model]);
        dice->locked[i].pieces = patch_lists_equal(patches, cutter->fresh[model]) ? dice->fresh[i]
                                 : is_as_model                                    ? dice->locked[model].pieces
                                               : add_dice(cutter, i, patches);
    }
    return true;
}

// Clear pixels beside the ring would spoil the compression of its blocks, so more neighbours fill the cells.
static bool copy_die(SpriteGroup group, size_t view, const Piece *die, Arena *arena, DieImage *copy) {
    const Sprite *sprite = &group.views[view].items[die->sprite];
    inlay_size box = die_box(die, group, view);
    int ring = length_in_view(group, view, die->margin);
    int left = length_in_view(group, view, die->rect.x);
    int top = length_in_view(group, view, die->rect.y);
    Patch patch = {(uint16_t)left, (uint16_t)top, (uint16_t)(left + box.w - 2 * ring),
                   (uint16_t)(top + box.h - 2 * ring)};
    Pixel *pixels = arena_alloc(arena, (size_t)size_area(box) * sizeof(Pixel));
    if (pixels) {
        ShapeSource source = {sprite->trimmed, .extrude = sprite_settings(sprite)->extrude};
        copy->image = source_copy(&source, patch, ring, pixels);
        copy->hash = picture_hash(copy->image);
    }
    return pixels != NULL;
}

static bool copy_dice(void *context, size_t task, int worker) {
    Cutter *cutter = context;
    const Dice *dice = &cutter->pieces->dice;
    bool done = true;
    for (size_t i = task * DICE_IN_A_TASK; i < min_size((task + 1) * DICE_IN_A_TASK, dice->count); i++) {
        for (size_t view = 0; done && dice->items[i].images && view < cutter->group.count; view++) {
            done = copy_die(cutter->group, view, &dice->items[i], &cutter->work->worker_arenas[worker],
                            &cutter->images[i * cutter->group.count + view]);
        }
    }
    return done;
}

static inlay_status cut_dice(Cutter *cutter, Lock lock) {
    cutter->margin = margin_in_steps(cutter->group);
    cutter->step = grid_step(cutter->group, 0);
    cutter->models = ARENA_ARRAY(cutter->scratch, size_t, cutter->count);
    cutter->sources = ARENA_ARRAY(cutter->scratch, ShapeSource, cutter->count);
    cutter->fresh = ARENA_ARRAY(cutter->scratch, PatchList, cutter->count);
    cutter->locked = ARENA_ARRAY(cutter->scratch, PatchList, cutter->count);
    if (!cutter->models || !cutter->sources || !cutter->fresh || !cutter->locked) {
        return INLAY_NO_MEMORY;
    }
    for (size_t i = 0; i < cutter->count; i++) {
        size_t twin = cutter->pieces->twins[i];
        cutter->models[i] = are_diced_alike(cutter, i, twin) ? twin : i;
    }
    inlay_status status = work_try(cutter->work, cutter->count, prepare_source, cutter);
    status = status ? status : dice_afresh(cutter);
    status = status ? status : dice_as_locked(cutter, lock);
    Dice *dice = &cutter->pieces->dice;
    for (size_t i = 0; i < cutter->count; i++) {
        dice->is_any_fresh |= cutter->fresh[i].count > 0;
    }
    if (status || (!dice->is_any_fresh && !dice->locked)) {
        return status;
    }
    status = list_dice(cutter) ? work_try(cutter->work, dice->count / DICE_IN_A_TASK + 1, copy_dice, cutter)
                               : INLAY_NO_MEMORY;
    dice->twins = status ? NULL : find_twins(cutter, (PieceList){dice->items, dice->count}, true);
    return status || dice->twins ? status : INLAY_NO_MEMORY;
}

/* The stage */

static inlay_status cut_sprites(Cutter *cutter, Lock lock) {
    Pieces *pieces = cutter->pieces;
    *pieces = (Pieces){ARENA_ARRAY(cutter->work->arena, Piece, cutter->count)};
    for (size_t i = 0; pieces->whole && i < cutter->count; i++) {
        const Sprite *sprite = &cutter->sprites[i];
        pieces->whole[i] = (Piece){
            i, {0, 0, sprite->trimmed.image.w, sprite->trimmed.image.h}, sprite_settings(sprite)->extrude};
    }
    if (!pieces->whole ||
        !(pieces->twins = find_twins(cutter, (PieceList){pieces->whole, cutter->count}, false))) {
        return INLAY_NO_MEMORY;
    }
    ShapeKind shape = cutter->group.views[0].view->settings->shape;
    return shape == SHAPE_DICE      ? cut_dice(cutter, lock)
           : shape == SHAPE_POLYGON ? trace_outlines(cutter)
                                    : INLAY_OK;
}

inlay_status cut(SpriteGroup group, Lock lock, const Work *work, Pieces *pieces) {
    Work quiet = *work;
    quiet.log = NULL; // the only fault is a lack of memory, which is reported below
    Cutter cutter = {group, group.views[0].items, group.views[0].count, &quiet, pieces};
    for (int i = 0; i < work->worker_count; i++) {
        cutter.scratch[i] = (Arena){work->arena->allocator};
    }
    inlay_status status = cut_sprites(&cutter, lock);
    for (int i = 0; i < work->worker_count; i++) {
        arena_free(&cutter.scratch[i]);
    }
    return status == INLAY_NO_MEMORY ? log_no_memory(work->log) : status;
}
