// Reducing the pictures of a page to 256 colours. Clear pixels stay clear and opaque ones opaque.
#ifndef INLAY_IMAGE_QUANTISE_QUANTISE_H
#define INLAY_IMAGE_QUANTISE_QUANTISE_H

#include "base/effort.h"
#include "base/memory.h"
#include "base/pool.h"
#include "image/compose.h"
#include "image/quantise/shades.h"

/** Of at most `most` colours. Fails with INLAY_NO_MEMORY or INLAY_CANCELLED. */
inlay_status choose_palette(const Tile *tiles, size_t count, int most, Effort effort, Pool *pool,
                            Shades *palette);

void image_to_palette(Image image, const Shades *palette);

/** Passes each error on to later visible pixels of this image. False if memory runs out. */
bool image_dither_to_palette(Image image, const Shades *palette, Scratch *scratch);

#endif
