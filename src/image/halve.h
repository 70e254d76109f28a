// The next mip level.
#ifndef INLAY_IMAGE_HALVE_H
#define INLAY_IMAGE_HALVE_H

#include "image/pixel.h"

typedef enum Halving {
    HALVE_AS_LIGHT, /**< In linear light, by alpha; colour under four clear pixels lives on. */
    HALVE_EVENLY,   /**< Each channel's plain mean: for premultiplied colour, and for data. */
} Halving;

/** Takes the mean of each 2 by 2 pixels, in place. Sides round down, to no less than 1. */
Image image_halve(Image image, Halving halving);

#endif
