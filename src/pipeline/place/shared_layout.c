#include "pipeline/place/shared_layout.h"

#include "geometry/rect.h"
#include "pipeline/run/run.h"

#include <stdlib.h>

static int follow(const Run *run, int pixels) {
    return (int)((int64_t)pixels * run->atlas.scale / run->leader->atlas.scale);
}

static int compare_places(const void *first, const void *second) {
    const Tile *a = first;
    const Tile *b = second;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

// Tiles at one place are equal, so their order does not matter.
static void drop_merged(const Run *run, TileList *tiles, Seating *seating) {
    int padding = run->settings->padding;
    qsort(tiles->items, tiles->count, sizeof(Tile), compare_places);
    size_t kept = 0;
    for (const Tile *tile = tiles->items; tile < tiles->items + tiles->count; tile++) {
        if (kept == 0 || compare_places(&tiles->items[kept - 1], tile) != 0) {
            tiles->items[kept++] = *tile;
            seating->filled += (double)(tile->image.w + padding) * (tile->image.h + padding);
        }
    }
    seating->merged_count += tiles->count - kept;
    tiles->count = kept;
}

bool seat_like_leader(Run *run, Seating *seating) {
    const Atlas *lead = &run->leader->atlas;
    *seating = (Seating){ARENA_ARRAY(&run->arena, inlay_size, lead->page_count),
                         ARENA_ARRAY(&run->arena, TileList, lead->page_count), lead->page_count,
                         ARENA_ARRAY(&run->arena, Seat, lead->frame_count)};
    bool done = seating->pages && seating->page_tiles && seating->seats;
    for (size_t page = 0; done && page < lead->page_count; page++) {
        IndexList frames = lead->page_frames[page];
        TileList *tiles = &seating->page_tiles[page];
        seating->pages[page] =
            (inlay_size){follow(run, lead->pages[page].size.w), follow(run, lead->pages[page].size.h)};
        *tiles = (TileList){ARENA_ARRAY(&run->arena, Tile, frames.count), frames.count};
        if (!tiles->items) {
            return false;
        }
        for (size_t i = 0; i < frames.count; i++) {
            const inlay_frame *frame = &lead->frames[frames.items[i]];
            const Sprite *sprite = &run->sprites.items[frames.items[i]];
            Seat seat = {frame->page, follow(run, frame->x), follow(run, frame->y), frame->rotation};
            seating->seats[frames.items[i]] = seat;
            tiles->items[i] = seated_tile(sprite, seat);
        }
        drop_merged(run, tiles, seating);
    }
    return done;
}
