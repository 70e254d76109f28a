#include "image/color_stats.h"
#include "image/expand.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/** Pixels between two checks of color_stats_are_final. */
enum { CHUNK = 1024 };

static inline bool palette_add(Palette *palette, Pixel color) {
    size_t slot = palette_slot(palette, color);
    if (palette->slots[slot]) {
        return true;
    }
    if (palette->count == PALETTE_SIZE) {
        return false;
    }
    palette->colors[palette->count++] = color;
    palette->slots[slot] = (uint16_t)palette->count;
    return true;
}

static void note_channels(ColorStats *stats, const Pixel *pixels, size_t count) {
    Pixel common = UINT32_MAX;
    Pixel differences = 0;
    for (size_t i = 0; i < count; i++) {
        common &= pixels[i];
        differences |= pixels[i] ^ (pixels[i] >> 8);
    }
    stats->has_alpha |= pixel_alpha(common) != 255;
    stats->has_color |= (differences & 0xFFFF) != 0;
}

static void note_colors(ColorStats *stats, const Pixel *pixels, size_t count) {
    bool has_room = !stats->overflowed;
    for (size_t i = 0; i < count && has_room;) {
        size_t end = min_size(i + PALETTE_STEP, count);
        for (i = step_is_flat(pixels + i, end - i) ? end - 1 : i; i < end; i++) {
            has_room &= palette_add(&stats->seen, pixels[i]);
        }
    }
    stats->overflowed = !has_room;
}

void color_stats_add(ColorStats *stats, const Pixel *pixels, size_t count) {
    for (size_t done = 0; done < count && !color_stats_are_final(stats); done += CHUNK) {
        size_t chunk = min_size(count - done, CHUNK);
        note_channels(stats, pixels + done, chunk);
        note_colors(stats, pixels + done, chunk);
    }
}

// After an overflow only has_alpha and has_color can change, and the palette shows whether they could.
static bool could_change(const ColorStats *stats, const Pixel *palette) {
    ColorStats all = {stats->has_alpha, stats->has_color};
    note_channels(&all, palette, PALETTE_SIZE);
    return !stats->overflowed || all.has_alpha != stats->has_alpha || all.has_color != stats->has_color;
}

void color_stats_add_image(ColorStats *stats, Image image) {
    const Indexed *indexed = image.indexed;
    if (!indexed) {
        color_stats_add(stats, image.pixels, image_area(image));
    } else if (!color_stats_are_final(stats) && could_change(stats, indexed->palette)) {
        bool is_used[PALETTE_SIZE] = {0};
        for (size_t i = 0, count = image_area(image); i < count; i++) {
            is_used[indexed->indices[i]] = true;
        }
        for (int i = 0; i < PALETTE_SIZE; i++) {
            color_stats_add(stats, &indexed->palette[i], is_used[i]);
        }
    }
}

static int compare_pixels(const void *first, const void *second) {
    Pixel a = *(const Pixel *)first;
    Pixel b = *(const Pixel *)second;
    return (a > b) - (a < b);
}

void color_stats_palette(const ColorStats *stats, Palette *palette) {
    assert(!stats->overflowed);
    Pixel sorted[PALETTE_SIZE];
    memcpy(sorted, stats->seen.colors, sizeof sorted);
    qsort(sorted, (size_t)stats->seen.count, sizeof *sorted, compare_pixels);
    *palette = (Palette){0};
    for (int i = 0; i < stats->seen.count; i++) {
        palette_add(palette, sorted[i]);
    }
}
