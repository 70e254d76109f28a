// Scaling a picture, and making mip levels. New pixels are counted from the untrimmed top-left at the exact
// ratio, so neither trimming nor an odd size moves the art.
#ifndef INLAY_IMAGE_RESAMPLE_H
#define INLAY_IMAGE_RESAMPLE_H

#include "base/common.h"
#include "base/memory.h"
#include "image/pixel.h"
#include "image/trim.h"

/** The linear light of each sRGB sample, from 0 to 65535. */
extern const uint16_t linear_of_srgb[256];

/** One worker's tables and buffers. */
typedef struct Resampler Resampler;

/** NULL if memory runs out. */
Resampler *resampler_create(const Allocator *allocator);
void resampler_destroy(Resampler *resampler);

typedef enum Content { CONTENT_COLOR, CONTENT_DATA, CONTENT_NORMALS } Content;

typedef struct Resampling {
    int to, from;      /**< The ratio. */
    inlay_size source; /**< Of the result. Where that reaches past the original, its edge is repeated. */
    bool is_nearest;
    Content content;
    const Pixel *guide; /**< Not for light. NULL, or pixels like the original's, whose alpha weighs them. */
} Resampling;

/**
 * Mixes by area to shrink, and bilinearly to grow; colour in linear light and by alpha. The result may have
 * clear margins, and its pixels last until the next call. False if memory runs out.
 */
bool image_resample(Resampler *resampler, const TrimmedImage *original, Resampling how, TrimmedImage *result);

typedef enum Halving {
    HALVE_IN_LINEAR_LIGHT, /**< In linear light, by alpha; colour under four clear pixels lives on. */
    HALVE_EVENLY,          /**< Each channel's plain mean: for premultiplied colour, and for data. */
} Halving;

/** Takes the mean of each 2 by 2 pixels, in place. Sides round down, to no less than 1. */
Image image_halve(Image image, Halving halving);

#endif
