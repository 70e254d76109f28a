// Two cures for the dark rims that filtering draws from clear pixels.
#ifndef INLAY_IMAGE_ALPHA_H
#define INLAY_IMAGE_ALPHA_H

#include "base/memory.h"
#include "image/pixel.h"

void image_premultiply(Image image);

/**
 * Gives each clear pixel the colour of the nearest visible one, if that is within `reach` pixels in both
 * directions; 0 is for any distance. With a reach of 1 the colour is only near enough to draw the same. False
 * if memory runs out.
 */
bool image_bleed(Image image, int reach, Scratch *scratch);

#endif
