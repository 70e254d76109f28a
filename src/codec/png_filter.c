#include "codec/png_filter.h"
#include "codec/deflate/deflate.h"
#include "codec/deflate/format.h"

#include <stdlib.h>

static inline uint8_t index_of(const Palette *palette, Pixel color) {
    return (uint8_t)max_int(palette->slots[palette_slot(palette, color)] - 1, 0);
}

static void find_indices(const Palette *palette, const Pixel *pixels, size_t count, uint8_t *indices) {
    for (size_t x = 0; x < count;) {
        size_t end = min_size(x + PALETTE_STEP, count);
        if (step_is_flat(pixels + x, end - x)) {
            memset(indices + x, index_of(palette, pixels[x]), PALETTE_STEP);
            x = end;
        }
        for (; x < end; x++) {
            indices[x] = index_of(palette, pixels[x]);
        }
    }
}

static inline unsigned join_few(const uint8_t *indices, size_t count, size_t bits) {
    unsigned byte = 0;
    for (size_t i = 0; i < count; i++) {
        byte |= (unsigned)indices[i] << (8 - bits * (i + 1));
    }
    return byte;
}

/** For indices of fewer than 8 bits, in place. */
static inline void join_indices(uint8_t *row, size_t count, size_t bits) {
    size_t per_byte = 8 / bits;
    size_t whole = count / per_byte;
    for (size_t i = 0; i < whole; i++) {
        row[i] = (uint8_t)join_few(row + i * per_byte, per_byte, bits);
    }
    row[whole] = (uint8_t)join_few(row + whole * per_byte, count % per_byte, bits);
}

static void pack_indices(const PngPlan *plan, const Pixel *pixels, uint8_t *packed) {
    size_t count = (size_t)plan->w;
    find_indices(&plan->palette, pixels, count, packed);
    if (plan->pixel_bits == 1) {
        join_indices(packed, count, 1);
    } else if (plan->pixel_bits == 2) {
        join_indices(packed, count, 2);
    } else if (plan->pixel_bits == 4) {
        join_indices(packed, count, 4);
    }
}

/** Keeps `size` bytes of each pixel. A grey pixel's last two are its shade and its alpha. */
static inline void pack_channels(const Pixel *pixels, size_t count, int first, size_t size, uint8_t *packed) {
    for (size_t x = 0; x < count; x++) {
        Pixel kept = pixels[x] >> (8 * first);
        memcpy(packed + x * size, &kept, sizeof kept);
    }
}

PackedRows png_pack_rows(const PngPlan *plan, Pixel *canvas, int count) {
    size_t width = (size_t)plan->w;
    int pixel_size = (plan->pixel_bits + 7) / 8;
    for (int y = 0; y < count && plan->color_type != PNG_WRITE_RGBA; y++) {
        Pixel *row = canvas + (size_t)y * width;
        if (plan->color_type == PNG_WRITE_PALETTE) {
            pack_indices(plan, row, (uint8_t *)row);
        } else {
            pack_channels(row, width, plan->color_type == PNG_WRITE_RGB ? 0 : 2, (size_t)pixel_size,
                          (uint8_t *)row);
        }
    }
    return (PackedRows){(const uint8_t *)canvas, width * sizeof(Pixel), plan->row_size, count, pixel_size};
}

DEFLATE_INLINE uint8_t predict_paeth(uint8_t left, uint8_t above, uint8_t corner) {
    int16_t to_left = (int16_t)abs(above - corner);
    int16_t to_above = (int16_t)abs(left - corner);
    int16_t to_corner = (int16_t)abs(left + above - 2 * corner);
    uint8_t other = to_above <= to_corner ? above : corner;
    return ((to_left <= to_above) & (to_left <= to_corner)) ? left : other;
}

/** Plain loops, which the compiler turns into vector code for each target. */
DEFLATE_INLINE void filter_row(RowFilter filter, const uint8_t *restrict row, const uint8_t *restrict above,
                               size_t size, size_t step, uint8_t *restrict output) {
    switch (filter) {
    case FILTER_SUB:
        memcpy(output, row, step);
        for (size_t i = step; i < size; i++) {
            output[i] = (uint8_t)(row[i] - row[i - step]);
        }
        break;
    case FILTER_UP:
        for (size_t i = 0; i < size; i++) {
            output[i] = (uint8_t)(row[i] - above[i]);
        }
        break;
    case FILTER_AVERAGE:
        for (size_t i = 0; i < step; i++) {
            output[i] = (uint8_t)(row[i] - above[i] / 2);
        }
        for (size_t i = step; i < size; i++) {
            output[i] = (uint8_t)(row[i] - (row[i - step] + above[i]) / 2);
        }
        break;
    case FILTER_PAETH:
        for (size_t i = 0; i < step; i++) {
            output[i] = (uint8_t)(row[i] - above[i]);
        }
        for (size_t i = step; i < size; i++) {
            output[i] = (uint8_t)(row[i] - predict_paeth(row[i - step], above[i], above[i - step]));
        }
        break;
    default:
        memcpy(output, row, size);
    }
}

DEFLATE_INLINE void filter_rows(PackedRows rows, RowFilter filter, uint8_t *output) {
    for (int y = 0; y < rows.count; y++) {
        const uint8_t *row = rows.data + (size_t)y * rows.stride;
        RowFilter used = y == 0 && filter != FILTER_NONE ? FILTER_SUB : filter;
        *output++ = (uint8_t)used;
        filter_row(used, row, y ? row - rows.stride : row, rows.row_size, (size_t)rows.pixel_size, output);
        output += rows.row_size;
    }
}

DEFLATE_AVX2 static void filter_rows_avx2(PackedRows rows, RowFilter filter, uint8_t *output) {
    filter_rows(rows, filter, output);
}

void png_filter_rows(CpuLevel cpu, PackedRows rows, RowFilter filter, uint8_t *output) {
    if (cpu_is(cpu, CPU_AVX2)) {
        filter_rows_avx2(rows, filter, output);
    } else {
        filter_rows(rows, filter, output);
    }
}

// Drawn art repeats its colours exactly, and a filter only multiplies them. Paintings, glows and photographs
// change smoothly, and a filter leaves few and small values. A rough count of bits tells the two apart.

enum {
    PATCH_WIDTH = 32,
    PATCH_ROWS = 4, // the first is only there to be above the second
    PIXELS_FOR_EACH_PATCH = 6000,
    FEWEST_PATCHES = 4,
    MOST_PATCHES = 16,
    SEEN_BITS = 9,
};

/** Rough costs. A sample this small overrates new colours, so a filter has to win by a margin. */
enum { MATCH_BITS = 10, RAW_BYTE_BITS = 7, MARGIN_BITS = 500 };

typedef struct Estimate {
    int bits;
    int literal_count, match_count;
} Estimate;

/** A filtered byte costs a few bits more than its magnitude has. */
static int residue_bits(uint32_t pixel, int pixel_size) {
    int bits = 0;
    for (int i = 0; i < pixel_size; i++) {
        unsigned magnitude = (unsigned)abs((int8_t)(pixel >> (8 * i)));
        bits += 34 - __builtin_clz(2 * magnitude + 1);
    }
    return bits;
}

static void add_patch(Estimate *estimate, PackedRows patch, bool is_filtered, const uint8_t *filtered,
                      uint32_t *seen) {
    size_t step = (size_t)patch.pixel_size;
    size_t stride = patch.row_size + 1;
    uint32_t mask = UINT32_MAX >> (32 - 8 * step);
    for (int y = 1; y < patch.count; y++) {
        const uint8_t *row = filtered + (size_t)y * stride + 1;
        for (size_t x = 2 * step; x < patch.row_size; x += step) {
            uint32_t pixel = deflate_load_32(row + x) & mask;
            if (pixel == (deflate_load_32(row + x - step) & mask)) {
                continue;
            }
            uint32_t *slot = &seen[pixel * 0x9E3779B1U >> (32 - SEEN_BITS)];
            if (pixel == (deflate_load_32(row + x - stride) & mask)) {
                // The match with the row above probably just goes on.
            } else if (*slot == pixel) {
                estimate->bits += MATCH_BITS;
                estimate->match_count++;
            } else {
                estimate->bits +=
                    is_filtered ? residue_bits(pixel, patch.pixel_size) : RAW_BYTE_BITS * patch.pixel_size;
                estimate->literal_count++;
            }
            *slot = pixel;
        }
    }
}

static Estimate estimate_filter(CpuLevel cpu, PackedRows rows, RowFilter filter) {
    int width = (int)rows.row_size / rows.pixel_size;
    int patch_width = min_int(width, PATCH_WIDTH);
    int patch_count =
        min_int(max_int(width * rows.count / PIXELS_FOR_EACH_PATCH, FEWEST_PATCHES), MOST_PATCHES);
    PackedRows patch = {NULL, rows.stride, (size_t)(patch_width * rows.pixel_size),
                        min_int(rows.count, PATCH_ROWS), rows.pixel_size};
    uint32_t seen[1 << SEEN_BITS] = {0};
    uint8_t filtered[PATCH_ROWS * (PATCH_WIDTH + 1) * sizeof(Pixel)] = {0};
    Estimate estimate = {0};
    for (int i = 0; i < patch_count; i++) {
        int x = (width - patch_width) * (2 * i + 1) / (2 * patch_count);
        int y = (rows.count - patch.count) * (i * 5 % 8) / 7;
        patch.data = rows.data + (size_t)y * rows.stride + (size_t)(x * rows.pixel_size);
        png_filter_rows(cpu, patch, filter, filtered);
        add_patch(&estimate, patch, filter != FILTER_NONE, filtered, seen);
    }
    return estimate;
}

RowFilter png_choose_filter(CpuLevel cpu, PackedRows rows) {
    int to_beat = estimate_filter(cpu, rows, FILTER_NONE).bits - MARGIN_BITS;
    if (to_beat <= 0) {
        return FILTER_NONE;
    }
    Estimate up = estimate_filter(cpu, rows, FILTER_UP);
    if (up.bits >= to_beat) {
        return FILTER_NONE;
    }
    // Paeth leaves the smaller values, and up leaves those that repeat more.
    return up.literal_count > 2 * up.match_count ? FILTER_PAETH : FILTER_UP;
}

enum { SLICES = 3, SLICE_DIVISOR = 40, FEWEST_SLICE_ROWS = 8, SMALLEST_SLICE = 32 << 10 };

// A quick compressor cannot tell apart the filters that come this close to the best.
enum { CLOSE_PERCENT = 106 };

size_t png_compress_filtered(FilterTrial trial, struct libdeflate_compressor *compressor, PackedRows rows,
                             RowFilter filter) {
    size_t raw_size = (rows.row_size + 1) * (size_t)rows.count;
    png_filter_rows(trial.cpu, rows, filter, trial.filtered);
    size_t size = libdeflate_deflate_compress(compressor, trial.filtered, raw_size, trial.output,
                                              deflate_bound(raw_size) - SPLICE_ROOM);
    return size ? size : SIZE_MAX;
}

static uint64_t sample_size(FilterTrial trial, struct libdeflate_compressor *compressor, PackedRows rows,
                            RowFilter filter) {
    PackedRows slice = rows;
    slice.count = max_int(max_int(rows.count / SLICE_DIVISOR, FEWEST_SLICE_ROWS),
                          (int)(SMALLEST_SLICE / rows.row_size));
    int slices = SLICES * slice.count < rows.count ? SLICES : 1;
    slice.count = slices == 1 ? rows.count : slice.count;
    uint64_t size = 0;
    for (int i = 0; i < slices; i++) {
        int top = rows.count * (2 * i + 1) / (2 * slices) - slice.count / 2;
        slice.data = rows.data + (size_t)min_int(top, rows.count - slice.count) * rows.stride;
        size += min_size(png_compress_filtered(trial, compressor, slice, filter), UINT32_MAX);
    }
    return size;
}

static RowFilter smallest(const uint64_t *sizes) {
    RowFilter best = FILTER_NONE;
    for (RowFilter filter = FILTER_NONE; filter < FILTER_COUNT; filter++) {
        best = sizes[filter] < sizes[best] ? filter : best;
    }
    return best;
}

RowFilter png_try_filters(FilterTrial trial, PackedRows rows) {
    uint64_t sizes[FILTER_COUNT];
    for (RowFilter filter = FILTER_NONE; filter < FILTER_COUNT; filter++) {
        sizes[filter] = sample_size(trial, trial.quick, rows, filter);
    }
    uint64_t close = sizes[smallest(sizes)] * CLOSE_PERCENT / 100;
    int close_count = 0;
    for (RowFilter filter = FILTER_NONE; filter < FILTER_COUNT; filter++) {
        close_count += sizes[filter] <= close;
    }
    for (RowFilter filter = FILTER_NONE; filter < FILTER_COUNT && close_count > 1; filter++) {
        sizes[filter] = sizes[filter] <= close ? sample_size(trial, trial.careful, rows, filter) : UINT64_MAX;
    }
    return smallest(sizes);
}
