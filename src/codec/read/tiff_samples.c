#include "codec/read/tiff_samples.h"

#include "codec/read/sample.h"

#include <string.h>

enum { FULL = 65535, BYTE_TO_FULL = FULL / 255, MOST_COLORS = 4 };

static unsigned read_bits(const uint8_t *row, size_t index, int depth) {
    unsigned value = 0;
    for (size_t bit = index * (size_t)depth, end = bit + (size_t)depth; bit < end; bit++) {
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    }
    return value;
}

/** From 0 to FULL, such that the high byte is the 8-bit value. */
static inline unsigned read_sample(const TiffSamples *samples, const uint8_t *row, size_t index) {
    if (samples->depth == 8) {
        return row[index] * BYTE_TO_FULL;
    }
    if (samples->is_float) {
        float value = 0;
        memcpy(&value, row + index * sizeof value, sizeof value);
        return value >= 1 ? FULL : value > 0 ? (unsigned)(value * 255 + 0.5F) * BYTE_TO_FULL : 0;
    }
    if (samples->depth >= 16) {
        uint16_t high_half = 0;
        memcpy(&high_half, row + (index + 1) * (size_t)samples->depth / 8 - 2, sizeof high_half);
        return high_half;
    }
    return sample_to_byte(read_bits(row, index, samples->depth), (1U << samples->depth) - 1) * BYTE_TO_FULL;
}

static inline unsigned read_channel(const TiffSamples *samples, const uint8_t *row, size_t x,
                                    size_t channel) {
    size_t index = x * samples->pixel_step + (samples->plane_size ? 0 : channel);
    return read_sample(samples, row + channel * samples->plane_size, index);
}

static inline Pixel read_pixel(const TiffSamples *samples, const uint8_t *row, size_t x) {
    size_t color_count = (size_t)samples->color_count;
    unsigned alpha = samples->has_alpha ? read_channel(samples, row, x, color_count) : FULL;
    if (samples->colors == TIFF_PALETTE) {
        return samples->palette[read_bits(row, x * samples->pixel_step, samples->depth)] | alpha >> 8 << 24;
    }
    unsigned bytes[MOST_COLORS] = {0};
    for (size_t i = 0; i < color_count; i++) {
        unsigned value = read_channel(samples, row, x, i);
        if (samples->is_premultiplied && samples->depth > 8) {
            value = sample_straighten(value, alpha, FULL);
        } else if (samples->is_premultiplied) {
            value = sample_straighten(value >> 8, alpha >> 8, 255) << 8;
        }
        bytes[i] = value >> 8;
    }
    if (samples->colors == TIFF_RGB) {
        return pixel_make(bytes[0], bytes[1], bytes[2], alpha >> 8);
    }
    if (samples->colors == TIFF_INKS) {
        return pixel_from_inks(samples->inks, 255 - bytes[0], 255 - bytes[1], 255 - bytes[2], 255 - bytes[3],
                               alpha >> 8);
    }
    unsigned grey = samples->colors == TIFF_GREY ? bytes[0] : 255 - bytes[0];
    return pixel_make(grey, grey, grey, alpha >> 8);
}

void tiff_samples_to_pixels(const TiffSamples *samples, const uint8_t *row, size_t count, Pixel *pixels) {
    bool is_plain_rgb = samples->colors == TIFF_RGB && samples->depth == 8 && !samples->is_premultiplied;
    if (is_plain_rgb && samples->pixel_step == 4 && samples->has_alpha) {
        memcpy(pixels, row, count * sizeof *pixels);
    } else if (is_plain_rgb && samples->pixel_step == 3) {
        expand_rgb(CPU_PORTABLE, row, count, pixels);
    } else {
        for (size_t x = 0; x < count; x++) {
            pixels[x] = read_pixel(samples, row, x);
        }
    }
}
