// Bleeding and premultiplying, sprite by sprite, so that no colour crosses from one to another.

#include "base/hash.h"
#include "image/alpha.h"
#include "pipeline/output/clear_palette.h"
#include "pipeline/output/encode.h"
#include "pipeline/output/page_tiles.h"
#include "pipeline/output/quantise_tiles.h"

typedef struct Worker {
    Scratch picture, bleeding;
    Buffer rim;
} Worker;

typedef struct Finishing {
    Run *run;
    inlay_size page;
    TileList *tiles;
    Worker workers[POOL_MOST_WORKERS];
} Finishing;

// Filtering reaches the next pixel of the smallest level, all of which must have colour.
static int bleed_reach(const TextureSettings *texture) {
    return texture->bleeds_fully ? 0 : 2 * texture_texel_side(texture) - 1;
}

// The tile's half of the padding, in whole pixels of the smallest level: one that is only partly filled would
// mix in black.
static inlay_rect area_to_bleed(const Tile *tile, const Settings *settings, inlay_size page) {
    inlay_rect bounds = tile_bounds(tile);
    int texel = texture_texel_side(&settings->texture);
    int reach = settings->padding / 2 / texel * texel;
    reach = settings->texture.bleeds_fully ? reach : min_int(reach, texel);
    int left = max_int(bounds.x - reach, 0);
    int top = max_int(bounds.y - reach, 0);
    int right = min_int(round_up(bounds.x + bounds.w, texel) + reach, page.w);
    int bottom = min_int(round_up(bounds.y + bounds.h, texel) + reach, page.h);
    return (inlay_rect){left, top, right - left, bottom - top};
}

// An area of the page with only this tile on it. `pixels` may be NULL.
static Image draw_alone(const Tile *tile, inlay_rect area, Pixel *pixels) {
    Canvas canvas = {pixels, (size_t)area.w, area.w, area.y, area.h};
    Tile moved = *tile;
    moved.x -= area.x;
    if (pixels) {
        canvas_clear(&canvas);
        canvas_draw(&canvas, &moved);
    }
    return (Image){pixels, area.w, area.h};
}

static size_t bytes_of(inlay_rect area) {
    return (size_t)area.w * (size_t)area.h * sizeof(Pixel);
}

// Its pixels are NULL if memory runs out.
static Tile flatten(const Tile *tile, inlay_rect area, Arena *arena) {
    Tile flat = {draw_alone(tile, area, arena_alloc(arena, bytes_of(area))), .x = area.x, .y = area.y};
    if (tile->mask) {
        TileMask mask = *tile->mask;
        mask.offset = (Point){mask.offset.x + tile->x - flat.x, mask.offset.y + tile->y - flat.y};
        flat.mask = arena_copy(arena, &mask, sizeof mask);
        flat.image.pixels = flat.mask ? flat.image.pixels : NULL;
    }
    return flat;
}

// NULL if memory runs out.
static const TileRim *find_rim(const Tile *tile, inlay_rect area, Worker *worker, Arena *arena) {
    Image image = draw_alone(tile, area, scratch_reserve(&worker->picture, bytes_of(area)));
    worker->rim.size = 0;
    if (!image.pixels || !image_bleed_rim(image, &worker->bleeding, &worker->rim)) {
        return NULL;
    }
    size_t size = worker->rim.size;
    TileRim rim = {area, size ? arena_copy(arena, worker->rim.data, size) : NULL, size / sizeof(RimPixel)};
    return rim.pixels || !size ? arena_copy(arena, &rim, sizeof rim) : NULL;
}

static void finish_tile(void *context, size_t index, int worker_number) {
    Finishing *finishing = context;
    const Settings *settings = finishing->run->settings;
    Worker *worker = &finishing->workers[worker_number];
    Arena *arena = &finishing->run->worker_arenas[worker_number];
    Tile *tile = &finishing->tiles->items[index];
    bool spreads = settings->texture.bleed && !tile->holds_padding;
    inlay_rect area = spreads ? area_to_bleed(tile, settings, finishing->page) : tile_bounds(tile);
    int reach = settings->texture.premultiply ? -1 : bleed_reach(&settings->texture);
    // The result follows from these, so its pixels need no hashing.
    int32_t recipe[] = {area.x, area.w, area.h, reach};
    uint64_t hash = hash_bytes(recipe, sizeof recipe, tile_key(tile, area.y));
    if (reach == 1 && !tile->mask) {
        tile->rim = find_rim(tile, area, worker, arena);
        tile->image.pixels = tile->rim ? tile->image.pixels : NULL;
    } else {
        *tile = flatten(tile, area, arena);
        if (tile->image.pixels && settings->texture.premultiply) {
            image_premultiply(tile->image);
        } else if (tile->image.pixels && !image_bleed(tile->image, reach, &worker->bleeding)) {
            tile->image.pixels = NULL;
        }
    }
    tile->hash = hash;
}

inlay_status finish_tiles(Run *run) {
    const TextureSettings *texture = &run->settings->texture;
    run->stored_tiles = arena_copy(&run->arena, run->page_tiles, run->atlas.page_count * sizeof(TileList));
    inlay_status status = run->stored_tiles ? INLAY_OK : log_no_memory(run->log);
    status = status || texture->kind != TEXTURE_PNG8 ? status : quantise_tiles(run);
    if (!texture->bleed && !texture_multiplies_color(texture)) {
        return status;
    }
    bool keeps_palette =
        texture->bleed && texture->pixel_format == PIXEL_FORMAT_AUTO &&
        (texture->kind == TEXTURE_PNG8 || (texture->kind == TEXTURE_PNG && !texture->bleeds_fully));
    Finishing finishing = {run};
    for (size_t i = 0; i < run->atlas.page_count && status == INLAY_OK; i++) {
        finishing.page = run->atlas.pages[i].size;
        finishing.tiles = &run->stored_tiles[i];
        TileList plain = *finishing.tiles;
        status = remake_tiles(run, finishing.tiles, finish_tile, &finishing);
        if (status == INLAY_OK && keeps_palette &&
            !fit_clear_colors(run, finishing.page, plain, finishing.tiles)) {
            status = INLAY_NO_MEMORY;
        }
        status = status == INLAY_NO_MEMORY ? log_no_memory(run->log) : status;
    }
    for (int i = 0; i < run->worker_count; i++) {
        scratch_free(&finishing.workers[i].picture);
        scratch_free(&finishing.workers[i].bleeding);
        buffer_free(&finishing.workers[i].rim);
    }
    return status;
}
