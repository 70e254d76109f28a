#include "image/census.h"

#include "image/indexed.h"

#include <stdlib.h>
#include <string.h>

/** Pixels between two looks at whether the outcome is settled. */
enum { STRETCH = 1024 };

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

static void note_channels(Census *census, const Pixel *pixels, size_t count) {
    Pixel common = UINT32_MAX;
    Pixel differences = 0;
    for (size_t i = 0; i < count; i++) {
        common &= pixels[i];
        differences |= pixels[i] ^ (pixels[i] >> 8);
    }
    census->has_alpha |= pixel_alpha(common) != 255;
    census->has_color |= (differences & 0xFFFF) != 0;
}

static void note_colors(Census *census, const Pixel *pixels, size_t count) {
    bool has_room = !census->overflowed;
    for (size_t i = 0; i < count && has_room;) {
        size_t end = min_size(i + PALETTE_STEP, count);
        for (i = step_is_flat(pixels + i, end - i) ? end - 1 : i; i < end; i++) {
            has_room &= palette_add(&census->seen, pixels[i]);
        }
    }
    census->overflowed = !has_room;
}

void census_add(Census *census, const Pixel *pixels, size_t count) {
    for (size_t done = 0; done < count && !census_is_settled(census); done += STRETCH) {
        size_t stretch = min_size(count - done, STRETCH);
        note_channels(census, pixels + done, stretch);
        note_colors(census, pixels + done, stretch);
    }
}

// Past the count of colours, only alpha and colour are news, and a palette shows whether there can be any.
static bool could_change(const Census *census, const Pixel *palette) {
    Census all = {census->has_alpha, census->has_color};
    note_channels(&all, palette, PALETTE_SIZE);
    return !census->overflowed || all.has_alpha != census->has_alpha || all.has_color != census->has_color;
}

void census_add_image(Census *census, Image image) {
    const Indexed *indexed = image.indexed;
    if (!indexed) {
        census_add(census, image.pixels, image_area(image));
    } else if (!census_is_settled(census) && could_change(census, indexed->palette)) {
        bool is_used[PALETTE_SIZE] = {0};
        for (size_t i = 0, count = image_area(image); i < count; i++) {
            is_used[indexed->indices[i]] = true;
        }
        for (int i = 0; i < PALETTE_SIZE; i++) {
            census_add(census, &indexed->palette[i], is_used[i]);
        }
    }
}

static int compare_pixels(const void *first, const void *second) {
    Pixel a = *(const Pixel *)first;
    Pixel b = *(const Pixel *)second;
    return (a > b) - (a < b);
}

void census_palette(const Census *census, Palette *palette) {
    Pixel sorted[PALETTE_SIZE];
    memcpy(sorted, census->seen.colors, sizeof sorted);
    qsort(sorted, (size_t)census->seen.count, sizeof *sorted, compare_pixels);
    *palette = (Palette){0};
    for (int i = 0; i < census->seen.count; i++) {
        palette_add(palette, sorted[i]);
    }
}
