#include "pipeline/cut/dice_sprites.h"

#include "base/hash.h"
#include "pack/dice/dice.h"
#include "pipeline/run/run.h"

typedef struct Dicing {
    Run *run;
    DicedSet set;
    int margin; /**< What each die keeps around itself. */
    int cell;   /**< Of the texture; each die takes whole ones. */
} Dicing;

static ShapeSource subject_of(const Dicing *dicing, const Sprite *sprite) {
    const SpriteSettings *settings = sprite_settings(sprite);
    return (ShapeSource){sprite->trimmed, settings->trim ? settings->alpha_threshold : 0, settings->extrude,
                         dicing->margin + settings->extrude, dicing->cell / 4};
}

// Extrusion depends on where a picture lies in its source, so equal pictures may then be cut differently.
static bool is_cut_alike(const Dicing *dicing, const Sprite *a, const Sprite *b) {
    ShapeSource first = subject_of(dicing, a);
    ShapeSource second = subject_of(dicing, b);
    bool lies_alike = a->trimmed.x == b->trimmed.x && a->trimmed.y == b->trimmed.y &&
                      a->trimmed.source.w == b->trimmed.source.w &&
                      a->trimmed.source.h == b->trimmed.source.h;
    return sprite_may_be_shaped(a) == sprite_may_be_shaped(b) && first.threshold == second.threshold &&
           first.extrude == second.extrude && (!first.extrude || lies_alike);
}

static inlay_status cut_sprites(Dicing *dicing) {
    Run *run = dicing->run;
    const Sprite *sprites = run->sprites.items;
    ShapeSource *subjects = ARENA_ARRAY(&run->arena, ShapeSource, run->sprites.count);
    size_t *owners = ARENA_ARRAY(&run->arena, size_t, run->sprites.count);
    PatchList *patches = ARENA_ARRAY(&run->arena, PatchList, run->sprites.count);
    if (!subjects || !owners || !patches) {
        return INLAY_NO_MEMORY;
    }
    DiceJob job = {subjects, 0, run->settings->dedupe, (Effort)run->settings->effort, run->pool};
    for (size_t i = 0; i < run->sprites.count; i++) {
        size_t twin =
            is_cut_alike(dicing, &sprites[i], &sprites[sprites[i].picture]) ? sprites[i].picture : i;
        subjects[job.count] = subject_of(dicing, &sprites[i]);
        dicing->set.sprites[i] = (DicedSprite){.ring = subjects[job.count].ring, .twin = twin};
        if (twin == i && sprite_may_be_shaped(&sprites[i])) {
            owners[job.count++] = i;
        }
    }
    inlay_status status = job.count ? dice_sources(&job, &run->arena, patches) : INLAY_OK;
    for (size_t i = 0; i < job.count && !status; i++) {
        dicing->set.sprites[owners[i]].patches = patches[i];
    }
    return status;
}

// Gives every patch a die of its own, for now.
static bool number_dice(Dicing *dicing) {
    Run *run = dicing->run;
    DicedSet *set = &dicing->set;
    for (size_t i = 0; i < run->sprites.count; i++) {
        DicedSprite *sprite = &set->sprites[i];
        if (sprite->twin != i) {
            *sprite = set->sprites[sprite->twin];
            continue;
        }
        if (!(sprite->dice = ARENA_ARRAY(&run->arena, size_t, die_count_of(sprite)))) {
            return false;
        }
        for (size_t j = 0; j < die_count_of(sprite); j++) {
            sprite->dice[j] = set->die_count++;
        }
    }
    return (set->dice = ARENA_ARRAY(&run->arena, Die, set->die_count)) != NULL;
}

// Clear pixels beside the ring would spoil the compression of its blocks, so more neighbours fill them.
static Patch filling_cells(Patch patch, int ring, int cell) {
    inlay_size size = size_in_whole_cells(patch_size(patch, ring), cell);
    return (Patch){patch.left, patch.top, (uint16_t)(patch.left + size.w - 2 * ring),
                   (uint16_t)(patch.top + size.h - 2 * ring)};
}

// Leaves a die's pixels NULL if memory runs out.
static void copy_dice(void *context, size_t index, int worker) {
    const Dicing *dicing = context;
    const Sprite *sprite = &dicing->run->sprites.items[index];
    const DicedSprite *diced = &dicing->set.sprites[index];
    ShapeSource subject = subject_of(dicing, sprite);
    if (diced->twin == index && !diced->patches.count) {
        Tile tile = {sprite->trimmed.image, sprite->hash, .extrude = subject.extrude};
        dicing->set.dice[diced->dice[0]] = (Die){tile, dicing->margin, true};
    }
    for (size_t i = 0; diced->twin == index && i < diced->patches.count; i++) {
        Patch patch = filling_cells(diced->patches.items[i], subject.ring, dicing->cell);
        size_t bytes = (size_t)patch_area(patch, subject.ring) * sizeof(Pixel);
        Pixel *pixels = arena_alloc(&dicing->run->worker_arenas[worker], bytes);
        if (pixels) {
            Image image = source_copy(&subject, patch, subject.ring, pixels);
            dicing->set.dice[diced->dice[i]] =
                (Die){{image, picture_hash(image), .holds_padding = true}, 0, true};
        }
    }
}

static bool dice_equal(const Die *a, const Die *b) {
    return a->tile.hash == b->tile.hash && a->tile.extrude == b->tile.extrude && a->margin == b->margin &&
           images_equal(a->tile.image, b->tile.image);
}

// Points every use of a die at the first that is equal to it.
static bool merge_dice(const Dicing *dicing) {
    Run *run = dicing->run;
    Die *dice = dicing->set.dice;
    size_t mask = hash_table_capacity(dicing->set.die_count) - 1;
    Die **slots = ARENA_ARRAY(&run->arena, Die *, mask + 1);
    for (size_t i = 0; slots && i < run->sprites.count; i++) {
        const DicedSprite *sprite = &dicing->set.sprites[i];
        for (size_t j = 0; j < die_count_of(sprite); j++) {
            Die *die = &dice[sprite->dice[j]];
            if (!die->tile.image.pixels) {
                return false;
            }
            if (run->settings->dedupe && sprite->twin == i) {
                size_t at = die->tile.hash & mask;
                while (slots[at] && !dice_equal(slots[at], die)) {
                    at = (at + 1) & mask;
                }
                die = slots[at] = slots[at] ? slots[at] : die;
                sprite->dice[j] = (size_t)(die - dice);
            }
            die->may_rotate &= sprite_may_rotate(run, &run->sprites.items[i]);
        }
    }
    return slots != NULL;
}

// Half the padding. At the smallest mip level, filtering reaches one and a half of its pixels past an edge.
static int margin_for(const Settings *settings) {
    int texel = texture_texel_side(&settings->texture);
    return max_int((settings->padding + 1) / 2, texel > 1 ? texel * 3 / 2 : 0);
}

inlay_status seat_diced(Run *run, const Arrangement *plain, Seating *seating) {
    Dicing dicing = {run,
                     {ARENA_ARRAY(&run->arena, DicedSprite, run->sprites.count)},
                     margin_for(run->settings),
                     plain->rules.cell};
    inlay_status status = dicing.set.sprites ? cut_sprites(&dicing) : INLAY_NO_MEMORY;
    bool is_any_diced = false;
    for (size_t i = 0; i < run->sprites.count && !status; i++) {
        is_any_diced |= dicing.set.sprites[i].patches.count > 0;
    }
    if (!is_any_diced) {
        return status;
    }
    status =
        number_dice(&dicing) ? run_on_pool(run, run->sprites.count, copy_dice, &dicing) : INLAY_NO_MEMORY;
    status = status || merge_dice(&dicing) ? status : INLAY_NO_MEMORY;
    return status ? status : seat_dice_on_pages(run, &plain->rules, &dicing.set, seating);
}
