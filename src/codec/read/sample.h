// Arithmetic on samples that several formats need.
#ifndef INLAY_CODEC_READ_SAMPLE_H
#define INLAY_CODEC_READ_SAMPLE_H

#include "image/pixel.h"

/** From 0..most to the nearest of 0..255. */
static inline unsigned sample_to_byte(uint32_t value, uint32_t most) {
    return most == 255 ? value : (unsigned)(((uint64_t)value * 255 + most / 2) / most);
}

/** Undoes a multiplication by alpha. Both are from 0 to `most`, which is at most 65535. */
static inline unsigned sample_straighten(unsigned color, unsigned alpha, unsigned most) {
    return color >= alpha ? most : (color * most + alpha / 2) / alpha;
}

static inline Pixel pixel_straighten(Pixel pixel) {
    unsigned alpha = pixel_alpha(pixel);
    return pixel_make(sample_straighten(pixel & 255, alpha, 255),
                      sample_straighten(pixel >> 8 & 255, alpha, 255),
                      sample_straighten(pixel >> 16 & 255, alpha, 255), alpha);
}

static inline Pixel pixel_from_bgr(const uint8_t *bgr, unsigned alpha) {
    return pixel_make(bgr[2], bgr[1], bgr[0], alpha);
}

#endif
