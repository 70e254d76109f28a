// Reducing the pictures of a page to 256 colours. Clear pixels stay clear and opaque ones opaque.
#ifndef INLAY_IMAGE_QUANTISE_H
#define INLAY_IMAGE_QUANTISE_H

#include "base/common.h"
#include "base/memory.h"
#include "base/pool.h"
#include "image/color_stats.h"
#include "image/compose.h"

enum { COLOR_AXES = 4, COLOR_SCALE = 8, COLOR_OPAQUE = 255 * COLOR_SCALE };

/**
 * A colour as its difference from the mid grey that it is drawn on, and its alpha. Squared distance then
 * stands for the mean of its errors on black and on white.
 */
typedef struct ColorPoint {
    int16_t at[COLOR_AXES];
} ColorPoint;

/** Entry 0 is clear. */
typedef struct QuantPalette {
    int count;
    Pixel pixels[PALETTE_SIZE];
    ColorPoint points[PALETTE_SIZE];
    int an_opaque; /**< 0 if there is none. */
    /** For each entry, all entries by rising distance, which is above their low byte. */
    uint64_t neighbours[PALETTE_SIZE][PALETTE_SIZE];
} QuantPalette;

/** Of at most `most` colours. Fails with INLAY_NO_MEMORY or INLAY_CANCELLED. */
inlay_status choose_palette(const Tile *tiles, size_t count, int most, Effort effort, Pool *pool,
                            const Allocator *allocator, QuantPalette *palette);

void image_to_palette(Image image, const QuantPalette *palette);

/** Passes each error on to later visible pixels of this image. False if memory runs out. */
bool image_dither_to_palette(Image image, const QuantPalette *palette, Scratch *scratch);

#endif
