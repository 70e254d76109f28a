// The one pixel format that every stage shares.
#ifndef INLAY_IMAGE_PIXEL_H
#define INLAY_IMAGE_PIXEL_H

#include "geometry/rect.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "inlay needs a little-endian processor"
#endif

/** The bytes R, G, B, A, with straight alpha. */
typedef uint32_t Pixel;

static inline Pixel pixel_make(unsigned red, unsigned green, unsigned blue, unsigned alpha) {
    return red | green << 8 | blue << 16 | alpha << 24;
}

static inline unsigned pixel_alpha(Pixel pixel) {
    return pixel >> 24;
}

/** The most colours that a palette holds. */
enum { PALETTE_SIZE = 256 };

typedef struct Indexed Indexed;

/** Rows of pixels with nothing between them. */
typedef struct Image {
    Pixel *pixels;
    int w, h;
    const Indexed *indexed; /**< In place of the pixels, only where a reading asked for it. */
} Image;

static inline inlay_size image_size(Image image) {
    return (inlay_size){image.w, image.h};
}

/** What a reading leaves of a picture that can fit no page. */
static inline bool image_is_only_a_size(Image image) {
    return !image.pixels && !image.indexed;
}

static inline size_t image_area(Image image) {
    return (size_t)image.w * (size_t)image.h;
}

static inline size_t image_bytes(Image image) {
    return image_area(image) * sizeof(Pixel);
}

/** How many pixels are not wholly clear. */
static inline size_t image_visible_area(Image image) {
    size_t area = 0;
    for (size_t i = 0; i < image_area(image); i++) {
        area += pixel_alpha(image.pixels[i]) > 0;
    }
    return area;
}

#endif
