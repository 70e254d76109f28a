#include "pipeline/output/clear_palette.h"

#include "base/hash.h"
#include "pipeline/output/page_tiles.h"

static int distance_between(Pixel a, Pixel b) {
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int difference = (int)(a >> shift & 255) - (int)(b >> shift & 255);
        sum += difference * difference;
    }
    return sum;
}

// Starts from black, which the space between sprites has, and adds the colour that is served worst (Gonzalez,
// "Clustering to Minimize the Maximum Intercluster Distance", 1985).
static void choose_clear_colors(const Palette *wanted, int room, Pixel *nearest) {
    int distances[PALETTE_SIZE] = {0};
    Pixel added = 0;
    for (int count = 0; count < room; count++) {
        int worst = 0;
        for (int i = 0; i < wanted->count; i++) {
            int distance = distance_between(wanted->colors[i], added);
            if (count == 0 || distance < distances[i]) {
                distances[i] = distance;
                nearest[i] = added;
            }
            worst = distances[i] > distances[worst] ? i : worst;
        }
        added = wanted->colors[worst];
    }
}

static void round_color(Pixel *pixel, const Palette *wanted, const Pixel *nearest) {
    if (*pixel && !pixel_alpha(*pixel)) {
        int entry = wanted->slots[palette_slot(wanted, *pixel)];
        *pixel = entry ? nearest[entry - 1] : 0;
    }
}

// A tile has either a rim, or a bled copy of its picture.
static void round_clear_colors(TileList tiles, const Palette *wanted, const Pixel *nearest) {
    size_t size = (size_t)wanted->count * sizeof(Pixel);
    uint64_t rounding = hash_bytes(nearest, size, hash_bytes(wanted->colors, size, 0));
    for (Tile *tile = tiles.items; tile < tiles.items + tiles.count; tile++) {
        size_t count = tile->rim ? tile->rim->count : image_area(tile->image);
        for (size_t i = 0; i < count; i++) {
            round_color(tile->rim ? &tile->rim->pixels[i].color : &tile->image.pixels[i], wanted, nearest);
        }
        tile->hash += rounding;
    }
}

bool fit_clear_colors(Run *run, inlay_size page, TileList plain, TileList *bled) {
    enum { PLAIN, BLED, CLEAR, CENSUS_COUNT };
    Census *censuses = ARENA_ARRAY(&run->arena, Census, CENSUS_COUNT);
    if (!censuses) {
        return false;
    }
    take_census(*bled, page, &censuses[BLED]);
    bled->census = &censuses[BLED];
    if (!censuses[BLED].overflowed) {
        return true;
    }
    take_census(plain, page, &censuses[PLAIN]);
    const Palette *seen = &censuses[PLAIN].seen;
    int room = PALETTE_SIZE;
    for (int i = 0; i < seen->count; i++) {
        room -= pixel_alpha(seen->colors[i]) > 0;
        census_add(&censuses[CLEAR], &(Pixel){seen->colors[i] & pixel_make(255, 255, 255, 0)}, 1);
    }
    if (censuses[PLAIN].overflowed ||
        room < (run->settings->texture.kind == TEXTURE_PNG8 ? 1 : LEAST_CLEAR_ENTRIES)) {
        return true;
    }
    Palette wanted;
    Pixel nearest[PALETTE_SIZE] = {0};
    census_palette(&censuses[CLEAR], &wanted);
    choose_clear_colors(&wanted, room, nearest);
    round_clear_colors(*bled, &wanted, nearest);
    bled->census = NULL;
    return true;
}
