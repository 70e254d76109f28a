// Which colours a page holds, as far as that decides its smallest lossless colour type.
#ifndef INLAY_IMAGE_COLOR_STATS_H
#define INLAY_IMAGE_COLOR_STATS_H

#include "image/pixel.h"

#include <string.h>

enum { PALETTE_SLOT_BITS = 12, PALETTE_SLOTS = 1 << PALETTE_SLOT_BITS };

/** Distinct colours, with a hash table that finds each. It starts zeroed, as {0}. */
typedef struct Palette {
    int count;
    Pixel colors[PALETTE_SIZE];
    uint16_t slots[PALETTE_SLOTS]; /**< A colour's index plus one, or 0 for a free slot. */
} Palette;

/** The slot that holds `color`, or else the free one where it belongs. */
static inline size_t palette_slot(const Palette *palette, Pixel color) {
    size_t slot = color * 0x9E3779B1U >> (32 - PALETTE_SLOT_BITS);
    while (palette->slots[slot] && palette->colors[palette->slots[slot] - 1] != color) {
        slot = (slot + 1) % PALETTE_SLOTS;
    }
    return slot;
}

/** Repeats are looked for in this many pixels at once: a test of each would be mispredicted too often. */
enum { PALETTE_STEP = 16 };

static inline bool step_is_flat(const Pixel *pixels, size_t count) {
    Pixel differences = count != PALETTE_STEP;
    for (size_t i = 0; count == PALETTE_STEP && i < PALETTE_STEP; i++) {
        differences |= pixels[i] ^ pixels[0];
    }
    return !differences;
}

/** It starts zeroed, as {0}. */
typedef struct ColorStats {
    bool has_alpha, has_color;
    bool overflowed; /**< There are more colours than a palette holds. */
    Palette seen;
} ColorStats;

/** Whether no further pixel could change them. */
static inline bool color_stats_are_final(const ColorStats *stats) {
    return stats->overflowed && stats->has_alpha && stats->has_color;
}

/** Returns at once if they are final. */
void color_stats_add(ColorStats *stats, const Pixel *pixels, size_t count);

/** Likewise for a whole image, which may be indexed. */
void color_stats_add_image(ColorStats *stats, Image image);

/** The colours, if they have not overflowed, by rising alpha, in whatever order they were added. */
void color_stats_palette(const ColorStats *stats, Palette *palette);

#endif
