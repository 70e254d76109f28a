#include "image/resample.h"

#include "image/light.h"
#include "image/vector.h"

#include <math.h>
#include <stdlib.h>

// No two samples are as close in light as this, so a bucket holds at most one boundary between them.
enum { BUCKET = 16, BUCKET_COUNT = 65536 / BUCKET };

/** Red, green and blue light, and alpha. */
typedef float Mix __attribute__((vector_size(16)));

struct Resampler {
    Mix red[256], green[256], blue[256]; /**< A pixel's three add up to its light, with an alpha of 1. */
    uint8_t bucket_samples[BUCKET_COUNT];
    uint16_t most_light[256]; /**< That is nearest to each sample. */
    Scratch columns, rows, pixels;
};

/** The stored columns, or rows, that a new one is mixed from. */
typedef struct Taps {
    int first, count;
    bool is_whole; /**< Nothing that was trimmed away has a share in it. */
    const float *weights;
} Taps;

typedef struct Axis {
    int source, start, length; /**< The original's side, and the part of it that is stored. */
    int new_source;
} Axis;

Resampler *resampler_create(void) {
    Resampler *resampler = calloc(1, sizeof *resampler);
    for (unsigned sample = 0, bucket = 0; resampler && sample < 256; sample++) {
        float light = light_of_srgb[sample];
        resampler->red[sample] = (Mix){light, 0, 0, 1};
        resampler->green[sample] = (Mix){0, light, 0, 0};
        resampler->blue[sample] = (Mix){0, 0, light, 0};
        resampler->most_light[sample] =
            sample < 255 ? (uint16_t)((light_of_srgb[sample] + light_of_srgb[sample + 1]) / 2) : UINT16_MAX;
        for (; bucket * BUCKET <= resampler->most_light[sample]; bucket++) {
            resampler->bucket_samples[bucket] = (uint8_t)sample;
        }
    }
    return resampler;
}

void resampler_destroy(Resampler *resampler) {
    if (resampler) {
        scratch_free(&resampler->columns);
        scratch_free(&resampler->rows);
        scratch_free(&resampler->pixels);
        free(resampler);
    }
}

static Taps taps_by_area(Resampling how, int source, int at, float *weights) {
    int64_t end = (int64_t)source * how.to;
    int64_t low = (int64_t)at * how.from < end ? (int64_t)at * how.from : end - 1;
    int64_t high = low + how.from < end ? low + how.from : end;
    Taps taps = {(int)(low / how.to), .weights = weights};
    for (int64_t from = low, edge = (int64_t)(taps.first + 1) * how.to; from < high; edge += how.to) {
        int64_t to = edge < high ? edge : high;
        weights[taps.count++] = (float)(to - from) / (float)(high - low);
        from = to;
    }
    return taps;
}

static Taps taps_by_centre(Resampling how, int source, int at, float *weights) {
    int64_t pixel = 2 * (int64_t)how.to;
    int64_t centre = (2 * (int64_t)at + 1) * how.from - (how.is_nearest ? 0 : how.to);
    int first = min_int((int)(centre / pixel), source - 1);
    bool is_between = !how.is_nearest && centre > 0 && first < source - 1;
    weights[1] = is_between ? (float)(centre % pixel) / (float)pixel : 0;
    weights[0] = 1 - weights[1];
    return (Taps){first, 1 + is_between, .weights = weights};
}

static Taps within_stored(Taps taps, Axis axis) {
    int first = max_int(taps.first, axis.start);
    int count = min_int(taps.first + taps.count, axis.start + axis.length) - first;
    return count > 0
               ? (Taps){first - axis.start, count, count == taps.count, taps.weights + (first - taps.first)}
               : (Taps){.weights = taps.weights};
}

// Sets the part of the new side that the stored pixels reach, and gives the taps of each. NULL if memory runs
// out.
static const Taps *plan_axis(Scratch *scratch, Resampling how, Axis axis, int *start, int *length) {
    bool grows = how.to > how.from;
    int64_t end = ((int64_t)(axis.start + axis.length + grows) * how.to + how.from - 1) / how.from;
    bool reaches_edge = axis.start + axis.length == axis.source || end > axis.new_source;
    *start = min_int((int)((int64_t)max_int(axis.start - grows, 0) * how.to / how.from), axis.new_source - 1);
    *length = (reaches_edge ? axis.new_source : (int)end) - *start;
    size_t most = (size_t)(how.from / how.to) + 2;
    Taps *all_taps = scratch_reserve(scratch, (size_t)*length * (sizeof(Taps) + most * sizeof(float)));
    for (int i = 0; all_taps && i < *length; i++) {
        float *weights = (float *)(all_taps + *length) + (size_t)i * most;
        all_taps[i] = within_stored(
            (grows || how.is_nearest ? taps_by_centre : taps_by_area)(how, axis.source, *start + i, weights),
            axis);
    }
    return all_taps;
}

static inline unsigned nearest_sample(const Resampler *resampler, float light) {
    unsigned whole = (unsigned)min_int((int)light, UINT16_MAX);
    unsigned sample = resampler->bucket_samples[whole / BUCKET];
    return sample + (whole > resampler->most_light[sample]);
}

static inline Pixel pixel_of(const Resampler *resampler, Mix sum) {
    unsigned alpha = (unsigned)(sum[3] + 0.5F);
    if (alpha == 0) {
        return 0;
    }
    Mix light = sum / sum[3] + 0.5F;
    return pixel_make(nearest_sample(resampler, light[0]), nearest_sample(resampler, light[1]),
                      nearest_sample(resampler, light[2]), alpha);
}

SPECIALISED Pixel mix(const Resampler *resampler, const Pixel *at, size_t stride, const Taps *column,
                      const Taps *row, int w, int h) {
    Pixel differences = 0;
    for (int y = 0; y < h; y++) {
        for (int x = 0; x < w; x++) {
            differences |= at[(size_t)y * stride + (size_t)x] ^ at[0];
        }
    }
    if (!differences && (!at[0] || (column->is_whole && row->is_whole))) {
        return at[0];
    }
    Mix sum = {0};
    for (int y = 0; y < h; y++, at += stride) {
        Mix line = {0};
        for (int x = 0; x < w; x++) {
            line += (resampler->red[at[x] & 255] + resampler->green[at[x] >> 8 & 255] +
                     resampler->blue[at[x] >> 16 & 255]) *
                    ((float)pixel_alpha(at[x]) * column->weights[x]);
        }
        sum += line * row->weights[y];
    }
    return pixel_of(resampler, sum);
}

// Halves and quarters are the usual scales, so their loops are unrolled.
static void mix_row(const Resampler *resampler, Image from, const Taps *row, const Taps *columns, int count,
                    Pixel *out) {
    size_t stride = (size_t)from.w;
    for (const Taps *column = columns; column < columns + count; column++) {
        const Pixel *at = from.pixels + (size_t)row->first * stride + column->first;
        int side = column->count == row->count ? row->count : 0;
        *out++ = side == 2   ? mix(resampler, at, stride, column, row, 2, 2)
                 : side == 4 ? mix(resampler, at, stride, column, row, 4, 4)
                             : mix(resampler, at, stride, column, row, column->count, row->count);
    }
}

// Vectors that cancel out leave a flat surface.
static Mix unit_normal(Mix mean) {
    Mix vector = mean - 127.5F;
    float length = sqrtf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    Mix unit = length < 1 ? (Mix){128, 128, 255} : vector / length * 127.5F + 127.5F;
    unit[3] = mean[3];
    return unit;
}

static Pixel mix_data(Image from, Resampling how, const Taps *column, const Taps *row) {
    Mix sum = {0};
    float total = 0;
    Pixel last = 0;
    bool is_flat = true;
    for (int y = 0; y < row->count; y++) {
        for (int x = 0; x < column->count; x++) {
            size_t at = (size_t)(row->first + y) * (size_t)from.w + (size_t)(column->first + x);
            Pixel pixel = from.pixels[at];
            float weight =
                row->weights[y] * column->weights[x] * (float)(how.guide ? pixel_alpha(how.guide[at]) : 1);
            if (weight > 0 && (pixel || how.content != CONTENT_NORMALS)) {
                sum += (Mix){(float)(pixel & 255), (float)(pixel >> 8 & 255), (float)(pixel >> 16 & 255),
                             (float)(pixel >> 24)} *
                       weight;
                is_flat &= total == 0 || pixel == last;
                total += weight;
                last = pixel;
            }
        }
    }
    if (is_flat) {
        return last;
    }
    Mix mean = (how.content == CONTENT_NORMALS ? unit_normal(sum / total) : sum / total) + 0.5F;
    return mean[3] < 1 && how.content == CONTENT_NORMALS
               ? 0
               : pixel_make((unsigned)mean[0], (unsigned)mean[1], (unsigned)mean[2], (unsigned)mean[3]);
}

bool image_resample(Resampler *resampler, const TrimmedImage *original, Resampling how,
                    TrimmedImage *result) {
    Image from = original->image;
    Image *to = &result->image;
    *result = (TrimmedImage){how.source};
    Axis across = {original->source.w, original->x, from.w, how.source.w};
    Axis down = {original->source.h, original->y, from.h, how.source.h};
    const Taps *columns = plan_axis(&resampler->columns, how, across, &result->x, &to->w);
    const Taps *rows = plan_axis(&resampler->rows, how, down, &result->y, &to->h);
    to->pixels = scratch_reserve(&resampler->pixels, (size_t)to->w * (size_t)to->h * sizeof(Pixel));
    if (!columns || !rows || !to->pixels) {
        return false;
    }
    for (int y = 0; y < to->h; y++) {
        Pixel *out = to->pixels + (size_t)y * (size_t)to->w;
        if (how.content == CONTENT_LIGHT) {
            mix_row(resampler, from, &rows[y], columns, to->w, out);
            continue;
        }
        for (int x = 0; x < to->w; x++) {
            out[x] = mix_data(from, how, &columns[x], &rows[y]);
        }
    }
    return true;
}
