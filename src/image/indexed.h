// Pictures that are kept as a byte for each pixel, in a quarter of the memory.
#ifndef INLAY_IMAGE_INDEXED_H
#define INLAY_IMAGE_INDEXED_H

#include "base/arena.h"
#include "image/expand.h"

#include <string.h>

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
