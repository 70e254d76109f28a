// Scaling and halving pictures. Colours are mixed in linear light.
#include "image/resample.h"
#include "image/vector.h"

#include <assert.h>
#include <math.h>

// The curve of IEC 61966-2-1, as a table so that no maths library has a say in the result.
const uint16_t linear_of_srgb[256] = {
    0,     20,    40,    60,    80,    99,    119,   139,   159,   179,   199,   219,   241,   264,   288,
    313,   340,   367,   396,   427,   458,   491,   526,   562,   599,   637,   677,   718,   761,   805,
    851,   898,   947,   997,   1048,  1101,  1156,  1212,  1270,  1330,  1391,  1453,  1517,  1583,  1651,
    1720,  1790,  1863,  1937,  2013,  2090,  2170,  2250,  2333,  2418,  2504,  2592,  2681,  2773,  2866,
    2961,  3058,  3157,  3258,  3360,  3464,  3570,  3678,  3788,  3900,  4014,  4129,  4247,  4366,  4488,
    4611,  4736,  4864,  4993,  5124,  5257,  5392,  5530,  5669,  5810,  5953,  6099,  6246,  6395,  6547,
    6700,  6856,  7014,  7174,  7335,  7500,  7666,  7834,  8004,  8177,  8352,  8528,  8708,  8889,  9072,
    9258,  9445,  9635,  9828,  10022, 10219, 10417, 10619, 10822, 11028, 11235, 11446, 11658, 11873, 12090,
    12309, 12530, 12754, 12980, 13209, 13440, 13673, 13909, 14146, 14387, 14629, 14874, 15122, 15371, 15623,
    15878, 16135, 16394, 16656, 16920, 17187, 17456, 17727, 18001, 18277, 18556, 18837, 19121, 19407, 19696,
    19987, 20281, 20577, 20876, 21177, 21481, 21787, 22096, 22407, 22721, 23038, 23357, 23678, 24002, 24329,
    24658, 24990, 25325, 25662, 26001, 26344, 26688, 27036, 27386, 27739, 28094, 28452, 28813, 29176, 29542,
    29911, 30282, 30656, 31033, 31412, 31794, 32179, 32567, 32957, 33350, 33745, 34143, 34544, 34948, 35355,
    35764, 36176, 36591, 37008, 37429, 37852, 38278, 38706, 39138, 39572, 40009, 40449, 40891, 41337, 41785,
    42236, 42690, 43147, 43606, 44069, 44534, 45002, 45473, 45947, 46423, 46903, 47385, 47871, 48359, 48850,
    49344, 49841, 50341, 50844, 51349, 51858, 52369, 52884, 53401, 53921, 54445, 54971, 55500, 56032, 56567,
    57105, 57646, 58190, 58737, 59287, 59840, 60396, 60955, 61517, 62082, 62650, 63221, 63795, 64372, 64952,
    65535};

/* Scaling */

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

Resampler *resampler_create(const Allocator *allocator) {
    Resampler *resampler = memory_zeroed(allocator, 1, sizeof *resampler);
    if (!resampler) {
        return NULL;
    }
    resampler->columns = resampler->rows = resampler->pixels = (Scratch){allocator};
    for (unsigned sample = 0, bucket = 0; sample < 256; sample++) {
        float light = linear_of_srgb[sample];
        resampler->red[sample] = (Mix){light, 0, 0, 1};
        resampler->green[sample] = (Mix){0, light, 0, 0};
        resampler->blue[sample] = (Mix){0, 0, light, 0};
        resampler->most_light[sample] =
            sample < 255 ? (uint16_t)((linear_of_srgb[sample] + linear_of_srgb[sample + 1]) / 2) : UINT16_MAX;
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
        memory_free(resampler->pixels.allocator, resampler);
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
    assert(how.to > 0 && how.from > 0);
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
        if (how.content == CONTENT_COLOR) {
            mix_row(resampler, from, &rows[y], columns, to->w, out);
            continue;
        }
        for (int x = 0; x < to->w; x++) {
            out[x] = mix_data(from, how, &columns[x], &rows[y]);
        }
    }
    return true;
}

/* Mip levels */

/** The nearest sample. */
static inline unsigned srgb_of_linear(unsigned light) {
    unsigned sample = 0;
    for (unsigned step = 128; step; step /= 2) {
        sample += 2 * light > (unsigned)linear_of_srgb[sample + step - 1] + linear_of_srgb[sample + step]
                      ? step
                      : 0;
    }
    return sample;
}

static Pixel mean_of_four(const Pixel *four, Halving halving) {
    unsigned coverage =
        pixel_alpha(four[0]) + pixel_alpha(four[1]) + pixel_alpha(four[2]) + pixel_alpha(four[3]);
    Pixel mean = (coverage + 2) / 4 << 24;
    for (int shift = 0; shift < 24; shift += 8) {
        unsigned plain = 0;
        unsigned light = 0;
        for (int i = 0; i < 4; i++) {
            plain += four[i] >> shift & 255;
            light += linear_of_srgb[four[i] >> shift & 255] * pixel_alpha(four[i]);
        }
        bool is_plain = halving == HALVE_EVENLY || coverage == 0;
        mean |= (is_plain ? (plain + 2) / 4 : srgb_of_linear((light + coverage / 2) / coverage)) << shift;
    }
    return mean;
}

// An odd side skips its middle, so that the level stays centred.
static int first_of_pair(int index, int side) {
    return 2 * index + (side % 2 && side > 1 && index >= (side + 2) / 4);
}

Image image_halve(Image image, Halving halving) {
    Image half = {image.pixels, max_int(image.w / 2, 1), max_int(image.h / 2, 1)};
    Pixel *out = image.pixels;
    int across = image.w > 1;
    for (int y = 0; y < half.h; y++) {
        const Pixel *upper = image.pixels + (size_t)first_of_pair(y, image.h) * (size_t)image.w;
        const Pixel *lower = image.h > 1 ? upper + image.w : upper;
        for (int column = 0; column < half.w; column++) {
            int x = first_of_pair(column, image.w);
            Pixel four[] = {upper[x], upper[x + across], lower[x], lower[x + across]};
            bool is_flat = four[0] == four[1] && four[0] == four[2] && four[0] == four[3];
            *out++ = is_flat ? four[0] : mean_of_four(four, halving);
        }
    }
    return half;
}
