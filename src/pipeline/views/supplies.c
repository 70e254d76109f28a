#include "pipeline/views/supplies.h"

#include "base/path.h"
#include "base/text.h"
#include "model/settings.h"
#include "pipeline/load/reading.h"
#include "project/naming.h"
#include "project/scan.h"
#include "project/sprite_options.h"

#include <stdlib.h>

// Their order does not depend on that of a folder, and what is made by hand comes first.
static int rank_of(const Supply *supply) {
    return (supply->is_redrawn * PLANE_COUNT + (int)supply->plane) * (MOST_SCALE + 1) + supply->scale;
}

inlay_status supplies_add(Run *run, Supply kind, Source source) {
    Supply **at = &run->supplies;
    while (*at && rank_of(*at) < rank_of(&kind)) {
        at = &(*at)->next;
    }
    if (!*at || rank_of(*at) != rank_of(&kind)) {
        kind.next = *at;
        Supply *made = arena_copy(&run->arena, &kind, sizeof kind);
        if (!made) {
            return log_no_memory(run->log);
        }
        *at = made;
    }
    source.plane = kind.plane;
    return sources_add(&(*at)->sources, source, run->log);
}

// A sheet's cells might not fall on whole pixels, so its sprites are scaled like any other.
static bool can_be_redrawn(const Source *source) {
    const char *extension = source->path ? path_extension(source->path) : "";
    return (text_equal_any_case(extension, ".svg") || text_equal_any_case(extension, ".svgz")) &&
           !source_is_sheet(source);
}

static inlay_status list_vector_files(Run *run) {
    inlay_status status = INLAY_OK;
    for (const Run *variant = run; variant; variant = next_scale(variant)) {
        int scale = variant->atlas.scale;
        for (size_t i = 0; scale != SCALE_ONE && i < run->sprites.count && status == INLAY_OK; i++) {
            Source source = *run->sprites.items[i].source;
            source.vector_scale = scale;
            if (!source.part && can_be_redrawn(&source)) {
                status = supplies_add(run, (Supply){scale, true}, source);
            }
        }
    }
    return status;
}

static inlay_rect region_at_scale(inlay_rect area, int scale) {
    inlay_size size = size_at_scale((inlay_size){area.w, area.h}, scale);
    inlay_size end = size_at_scale((inlay_size){area.x + area.w, area.y + area.h}, scale);
    return (inlay_rect){end.w - size.w, end.h - size.h, size.w, size.h};
}

static int compare_names(const void *first, const void *second) {
    return name_compare(&((const Source *)first)->name, &((const Source *)second)->name);
}

// The alpha of normals and masks does not show where the sprites are, so they are cut where their colour was.
static bool borrow_islands(Run *run, Source *source, SheetSettings *sheet) {
    bool has_islands = sheet->islands && !sheet->region_count && plane_is_data(source->plane);
    const Source *color =
        has_islands ? bsearch(source, run->sources.items, run->sources.count, sizeof(Source), compare_names)
                    : NULL;
    const Parts *parts = color ? color->parts : NULL;
    if (!parts || !parts->count || *parts->items[parts->count - 1].name != '_') { // layers are cut one by one
        return true;
    }
    inlay_region *regions = ARENA_ARRAY(&run->arena, inlay_region, parts->count);
    for (size_t i = 0; regions && i < parts->count; i++) {
        regions[i] = (inlay_region){parts->items[i].name, parts->items[i].area};
    }
    sheet->regions = regions;
    sheet->region_count = parts->count;
    source->has_borrowed_islands = true;
    return regions != NULL;
}

// Rules measure a sheet's grid at scale 1.
static bool fit_sheet(Run *run, Source *source, int scale) {
    Arena *arena = &run->arena;
    SpriteOptions *traits = arena_copy(arena, source->traits, sizeof *traits);
    if (!traits || !borrow_islands(run, source, &traits->settings.sheet)) {
        return false;
    }
    SheetSettings *sheet = &traits->settings.sheet;
    sheet->cell = size_at_scale(sheet->cell, scale);
    sheet->margin = size_at_scale(sheet->margin, scale);
    sheet->spacing = size_at_scale(sheet->spacing, scale);
    sheet->island_gap = length_at_scale(sheet->island_gap, scale);
    inlay_region *regions = ARENA_ARRAY(arena, inlay_region, sheet->region_count + 1);
    for (size_t i = 0; regions && i < sheet->region_count; i++) {
        regions[i] = (inlay_region){sheet->regions[i].name, region_at_scale(sheet->regions[i].area, scale)};
    }
    sheet->regions = regions;
    source->traits = traits;
    return regions != NULL;
}

static inlay_status name_supply(Run *run, Supply *supply) {
    Sources *sources = &supply->sources;
    inlay_status status = unless_tolerated(
        run, name_sources(run->settings, AMBIENT_FILES, &run->arena, sources, NULL, run->log));
    status = status ? status
                    : assign_sprite_options(run->options, &run->arena, sources, NULL, run->patterns_used,
                                            run->log);
    for (size_t i = 0; i < sources->count && status == INLAY_OK; i++) {
        if (source_is_sheet(&sources->items[i]) && !fit_sheet(run, &sources->items[i], supply->scale)) {
            status = log_no_memory(run->log);
        }
    }
    return status;
}

// No cell of a mask counts as blank, so those beside the colour's blank cells are left over.
static bool is_filler(const Supply *supply, const Sprite *sprite) {
    const Source *whole = sprite->source->whole;
    return supply->plane == PLANE_MASK && whole && source_is_sheet(whole);
}

// Both lists are in natural order.
static inlay_status pair_sprites(Run *run, Supply *supply, Sprites further) {
    Sprites own = run->sprites;
    if (!(supply->for_sprite = ARENA_ARRAY(&run->arena, const Sprite *, own.count))) {
        return log_no_memory(run->log);
    }
    for (size_t i = 0, at = 0; i < further.count; i++) {
        const Sprite *sprite = &further.items[i];
        while (at < own.count && name_compare(&own.items[at].name, &sprite->name) < 0) {
            at++;
        }
        if (at < own.count && text_equal(own.items[at].name.text, sprite->name.text)) {
            supply->for_sprite[at] = sprite;
        } else if (!is_filler(supply, sprite)) {
            log_warning(run->log, sprite_place(sprite),
                        "it is meant for a sprite \"%s\", but there is none, so it is left out",
                        sprite->name.text);
        }
    }
    return INLAY_OK;
}

// The reading is done by a stand-in for the run, which gives back what it allocated.
static inlay_status read_supply(Run *run, Supply *supply, PictureStore *store) {
    inlay_status status = supply->is_redrawn ? INLAY_OK : name_supply(run, supply);
    if (status != INLAY_OK) {
        return status;
    }
    for (size_t i = 0; i < store->count; i++) {
        picture_store_check(store, i);
    }
    Run reader = {.worker_arenas = run->worker_arenas,
                  .worker_count = run->worker_count,
                  .pool = run->pool,
                  .log = inlay_log_create(),
                  .keeps_going = run->keeps_going,
                  .options = run->options,
                  .settings = run->settings,
                  .consumers = run->consumers,
                  .output = run->output,
                  .owner = run->owner,
                  .patterns_used = run->patterns_used,
                  .sources = supply->sources};
    if (!reader.log) {
        return log_no_memory(run->log);
    }
    reader.consumers.allows_trim &= supply->plane == PLANE_COLOR; // the colour trims a companion
    status = read_sprites(&reader, store);
    log_append_unseen(run->log, reader.log, "");
    inlay_log_destroy(reader.log);
    arena_absorb(&run->arena, &reader.arena);
    supply->part_sources = reader.part_sources;
    run->summary.reused_sources += reader.summary.reused_sources;
    return status ? status : pair_sprites(run, supply, reader.sprites);
}

inlay_status read_supplies(inlay_build *build) {
    Run *run = &build->run;
    inlay_status status = list_vector_files(run);
    SupplyStore **store = &build->supply_stores;
    for (Supply *supply = run->supplies; supply && status == INLAY_OK; supply = supply->next) {
        if (!*store && !(*store = calloc(1, sizeof **store))) {
            return log_no_memory(run->log);
        }
        status = read_supply(run, supply, &(*store)->pictures);
        store = &(*store)->next;
    }
    return status;
}

Drawing best_drawing(const Run *first, size_t index, Plane plane, int scale) {
    Drawing best = plane == PLANE_COLOR ? (Drawing){&first->originals.items[index], SCALE_ONE} : (Drawing){0};
    for (const Supply *supply = first->supplies; supply; supply = supply->next) {
        bool is_better = best.scale < scale ? supply->scale > best.scale
                                            : supply->scale >= scale && supply->scale < best.scale;
        if (is_better && supply->plane == plane && supply->for_sprite[index]) {
            best = (Drawing){supply->for_sprite[index], supply->scale};
        }
    }
    return best;
}
