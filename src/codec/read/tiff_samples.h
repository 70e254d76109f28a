// TIFF's decompressed samples to pixels. libtiff's own conversion multiplies by alpha, which loses colour.
#ifndef INLAY_CODEC_READ_TIFF_SAMPLES_H
#define INLAY_CODEC_READ_TIFF_SAMPLES_H

#include "codec/read/color_convert.h"
#include "image/expand.h"

typedef enum TiffColors { TIFF_GREY, TIFF_INVERTED_GREY, TIFF_PALETTE, TIFF_RGB, TIFF_INKS } TiffColors;

typedef struct TiffSamples {
    TiffColors colors;
    int color_count; /**< Samples of colour in a pixel. Alpha follows them. */
    int depth;     /**< 1 to 16, or 32; at most 8 with a palette. Wide samples are in this machine's order. */
    bool is_float; /**< Only at a depth of 32. */
    bool has_alpha, is_premultiplied;
    size_t pixel_step; /**< Samples from one pixel to the next. */
    size_t plane_size; /**< Bytes from one channel's row to the next one's; 0 if channels are interleaved. */
    Pixel palette[PALETTE_SIZE];
    const Converter *inks;
} TiffSamples;

void tiff_samples_to_pixels(const TiffSamples *samples, const uint8_t *row, size_t count, Pixel *pixels);

#endif
