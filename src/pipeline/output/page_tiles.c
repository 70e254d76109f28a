#include "pipeline/output/page_tiles.h"

static void census_add_rim(Census *census, const TileRim *rim) {
    for (size_t i = 0; rim && i < rim->count && !census_is_settled(census); i++) {
        census_add(census, &rim->pixels[i].color, 1);
    }
}

void take_census(TileList tiles, inlay_size size, Census *census) {
    if (tiles.census) {
        *census = *tiles.census;
        return;
    }
    const Pixel clear = 0;
    int64_t uncovered = (int64_t)size.w * size.h;
    for (size_t i = 0; i < tiles.count; i++) {
        inlay_rect bounds = tile_bounds(&tiles.items[i]);
        uncovered -= tiles.items[i].mask ? 0 : (int64_t)bounds.w * bounds.h; // a mask may leave gaps
    }
    census_add(census, &clear, uncovered > 0);
    // Neighbours tend to share their colours, so strides settle most pages sooner.
    enum { STRIDE = 16 };
    for (size_t first = 0; first < STRIDE; first++) {
        for (size_t i = first; i < tiles.count; i += STRIDE) {
            census_add_image(census, tiles.items[i].image);
            census_add_rim(census, tiles.items[i].rim);
        }
    }
}

inlay_status remake_tiles(Run *run, TileList *tiles, PoolTask task, void *context) {
    tiles->census = NULL;
    if (!(tiles->items = arena_copy(&run->arena, tiles->items, tiles->count * sizeof(Tile)))) {
        return INLAY_NO_MEMORY;
    }
    inlay_status status = run_on_pool(run, tiles->count, task, context);
    for (size_t i = 0; i < tiles->count && status == INLAY_OK; i++) {
        status = tiles->items[i].image.pixels || tiles->items[i].rim ? INLAY_OK : INLAY_NO_MEMORY;
    }
    return status;
}
