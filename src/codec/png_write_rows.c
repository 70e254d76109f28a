#include "codec/png_write_rows.h"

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
    if (cpu == CPU_AVX2) {
        filter_rows_avx2(rows, filter, output);
    } else {
        filter_rows(rows, filter, output);
    }
}
