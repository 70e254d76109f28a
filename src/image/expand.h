// Rows of stored samples to pixels. No row need be aligned, and none may overlap its result.
#ifndef INLAY_IMAGE_EXPAND_H
#define INLAY_IMAGE_EXPAND_H

#include "base/host.h"
#include "image/pixel.h"

/** Copies RGBA, with every pixel of alpha 0 made all zero. */
void expand_rgba(CpuLevel cpu, const uint8_t *rgba, size_t count, Pixel *pixels);

/** Makes RGB opaque. */
void expand_rgb(CpuLevel cpu, const uint8_t *rgb, size_t count, Pixel *pixels);

void expand_grey_alpha(const uint8_t *samples, size_t count, Pixel *pixels);

void expand_indices(CpuLevel cpu, const uint8_t *indices, size_t count, const Pixel palette[PALETTE_SIZE],
                    Pixel *pixels);

/** Gives each sample of 1, 2, 4 or 8 bits a byte. The first sample of a byte is in its high bits. */
void expand_bits(const uint8_t *packed, size_t count, int depth, uint8_t *samples);

#endif
