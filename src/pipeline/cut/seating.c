#include "pipeline/cut/seating.h"

static bool make_tile_lists(Run *run, const Pieces *pieces, Seating *seating) {
    for (size_t i = 0; i < pieces->count; i++) {
        seating->page_tiles[pieces->items[i].at.page].count++;
    }
    for (TileList *list = seating->page_tiles; list < seating->page_tiles + seating->page_count; list++) {
        *list = (TileList){ARENA_ARRAY(&run->arena, Tile, list->count)};
        if (!list->items) {
            return false;
        }
    }
    return true;
}

bool seat_pieces(Run *run, const Arrangement *arrangement, Seating *seating, Tile **tiles) {
    const Pieces *pieces = &arrangement->pieces;
    const RectLayout *layout = &arrangement->layout;
    int padding = run->settings->padding;
    *seating =
        (Seating){arena_copy(&run->arena, layout->pages, layout->page_count * sizeof(inlay_size)),
                  ARENA_ARRAY(&run->arena, TileList, layout->page_count), layout->page_count,
                  ARENA_ARRAY(&run->arena, Seat, run->sprites.count), run->sprites.count - pieces->count};
    if (!seating->pages || !seating->page_tiles || !seating->seats ||
        !make_tile_lists(run, pieces, seating)) {
        return false;
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        const Sprite *sprite = &run->sprites.items[i];
        inlay_placement at = placement_of(arrangement, i);
        int extrude = sprite_settings(sprite)->extrude;
        seating->seats[i] = (Seat){at.page, at.x + extrude, at.y + extrude,
                                   at.rotated ? run->consumers.rotation : INLAY_UPRIGHT};
        if (pieces->sprite_of[pieces->piece_of[i]] == i) {
            TileList *list = &seating->page_tiles[at.page];
            if (tiles) {
                tiles[pieces->piece_of[i]] = &list->items[list->count];
            }
            Tile tile = seated_tile(sprite, seating->seats[i]);
            list->items[list->count++] = tile;
            seating->filled += (double)(tile.image.w + padding) * (tile.image.h + padding);
        }
    }
    return true;
}
