// Rows of stored samples to pixels. No row need be aligned, and none may overlap its result.
#ifndef INLAY_IMAGE_EXPAND_H
#define INLAY_IMAGE_EXPAND_H

#include "base/host.h"
#include "base/memory.h"
#include "image/pixel.h"

#include <string.h>

/** Copies RGBA, with every pixel of alpha 0 made all zero. */
void expand_rgba(CpuLevel cpu, const uint8_t *rgba, size_t count, Pixel *pixels);

/** Makes RGB opaque. */
void expand_rgb(CpuLevel cpu, const uint8_t *rgb, size_t count, Pixel *pixels);

void expand_grey_alpha(const uint8_t *samples, size_t count, Pixel *pixels);

void expand_indices(CpuLevel cpu, const uint8_t *indices, size_t count, const Pixel palette[PALETTE_SIZE],
                    Pixel *pixels);

/** Gives each sample of 1, 2, 4 or 8 bits a byte. The first sample of a byte is in its high bits. */
void expand_bits(const uint8_t *packed, size_t count, int depth, uint8_t *samples);

/* Indexed pictures: a byte for each pixel, in a quarter of the memory */

/** The palette's colours of alpha 0 are all zero. */
struct Indexed {
    Pixel palette[PALETTE_SIZE];
    uint8_t indices[];
};

/** A picture of fewer pixels gains too little to carry a palette. */
enum { INDEXED_LEAST_AREA = 2048 };

/** The bytes that an image of either kind is held in. */
static inline Bytes image_storage(Image image) {
    return image.indexed ? (Bytes){(const uint8_t *)image.indexed, sizeof(Indexed) + image_area(image)}
                         : (Bytes){(const uint8_t *)image.pixels, image_bytes(image)};
}

/** One pixel of an image of either kind, counted row by row. */
static inline Pixel image_pixel(const Image *image, size_t index) {
    return image->indexed ? image->indexed->palette[image->indexed->indices[index]] : image->pixels[index];
}

/** Likewise `count` pixels, from `start` on. */
static inline void image_copy_pixels(CpuLevel cpu, const Image *image, size_t start, size_t count,
                                     Pixel *pixels) {
    if (image->indexed) {
        expand_indices(cpu, image->indexed->indices + start, count, image->indexed->palette, pixels);
    } else {
        memcpy(pixels, image->pixels + start, count * sizeof(Pixel));
    }
}

/** Gives an indexed image its pixels, in `arena`. False if memory runs out. */
bool image_expand(Image *image, Arena *arena);

#endif
