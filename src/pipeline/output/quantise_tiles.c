#include "pipeline/output/quantise_tiles.h"

#include "image/quantise/quantise.h"
#include "pipeline/output/clear_palette.h"
#include "pipeline/output/page_tiles.h"
#include "pipeline/run/picture.h"

#include <stdlib.h>

typedef struct Quantising {
    Run *run;
    Shades palette;
    TileList *tiles;
    Scratch scratches[POOL_MOST_WORKERS];
} Quantising;

// Leaves the pixels NULL if memory runs out.
static void remap_tile(void *context, size_t index, int worker) {
    Quantising *quantising = context;
    Tile *tile = &quantising->tiles->items[index];
    Image *image = &tile->image;
    image->pixels = arena_copy(&quantising->run->worker_arenas[worker], image->pixels, image_bytes(*image));
    if (image->pixels && !quantising->run->settings->texture.dither) {
        image_to_palette(*image, &quantising->palette);
    } else if (image->pixels &&
               !image_dither_to_palette(*image, &quantising->palette, &quantising->scratches[worker])) {
        image->pixels = NULL;
    }
    tile->hash = image->pixels ? tile->hash * 3 + picture_hash(*image) : 0;
}

static inlay_status quantise_page(Quantising *quantising, size_t page) {
    Run *run = quantising->run;
    TileList *tiles = quantising->tiles = &run->stored_tiles[page];
    Census *census = ARENA_ARRAY(&run->arena, Census, 1);
    if (!census) {
        return INLAY_NO_MEMORY;
    }
    take_census(*tiles, run->atlas.pages[page].size, census);
    if (!census->overflowed) {
        tiles->census = census;
        return INLAY_OK;
    }
    int most = PALETTE_SIZE - (run->settings->texture.bleed ? LEAST_CLEAR_ENTRIES : 0);
    inlay_status status = choose_palette(tiles->items, tiles->count, most, (Effort)run->settings->effort,
                                         run->pool, &quantising->palette);
    return status ? status : remake_tiles(run, tiles, remap_tile, quantising);
}

inlay_status quantise_tiles(Run *run) {
    Quantising *quantising = calloc(1, sizeof(Quantising));
    if (!quantising) {
        return log_no_memory(run->log);
    }
    quantising->run = run;
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < run->atlas.page_count && status == INLAY_OK; i++) {
        status = quantise_page(quantising, i);
    }
    for (int i = 0; i < run->worker_count; i++) {
        scratch_free(&quantising->scratches[i]);
    }
    free(quantising);
    return status == INLAY_NO_MEMORY ? log_no_memory(run->log) : status;
}
