// Two cures for the dark rims that filtering draws from clear pixels.
#ifndef INLAY_IMAGE_ALPHA_H
#define INLAY_IMAGE_ALPHA_H

#include "base/buffer.h"
#include "base/memory.h"
#include "image/pixel.h"

void image_premultiply(Image image);

/**
 * Gives each clear pixel the colour of the nearest visible one, if that is within `reach` pixels in both
 * directions; 0 is for any distance. With a reach of 1 the colour is only near enough to draw the same. False
 * if memory runs out.
 */
bool image_bleed(Image image, int reach, Scratch *scratch);

typedef struct RimPixel {
    uint16_t x, y;
    Pixel color;
} RimPixel;

/** The same with a reach of 1. Unless `rim` is NULL, it gets a RimPixel for each that changes. */
bool image_bleed_rim(Image image, Scratch *scratch, Buffer *rim);

#endif
