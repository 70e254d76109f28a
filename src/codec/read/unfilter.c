#include "codec/read/unfilter.h"

#include "image/vector.h"

#include <stdlib.h>

enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

static void undo_sub(uint8_t *row, size_t from, size_t size, size_t pixel_size) {
    for (size_t i = max_size(from, pixel_size); i < size; i++) {
        row[i] += row[i - pixel_size];
    }
}

static int paeth(int left, int up, int corner) {
    int to_left = abs(up - corner);
    int to_up = abs(left - corner);
    int to_corner = abs(left + up - 2 * corner);
    int nearer = to_up <= to_corner ? up : corner;
    return to_left <= min_int(to_up, to_corner) ? left : nearer;
}

/** Does the bytes from `from` on. */
static void undo_portable(int filter, uint8_t *restrict row, const uint8_t *restrict above, size_t from,
                          size_t size, size_t pixel_size) {
    if (filter == FILTER_SUB) {
        undo_sub(row, from, size, pixel_size);
        return;
    }
    size_t i = from;
    for (size_t end = filter == FILTER_UP ? size : pixel_size; i < end; i++) {
        row[i] += filter == FILTER_AVERAGE ? above[i] / 2 : above[i];
    }
    for (; i < size && filter == FILTER_AVERAGE; i++) {
        row[i] += (row[i - pixel_size] + above[i]) / 2;
    }
    for (; i < size; i++) {
        row[i] += paeth(row[i - pixel_size], above[i], above[i - pixel_size]);
    }
}

/** The row above the first counts as zeros. */
static void undo_first_row(int filter, uint8_t *row, size_t size, size_t pixel_size) {
    if (filter == FILTER_SUB || filter == FILTER_PAETH) {
        undo_sub(row, 0, size, pixel_size);
    }
    for (size_t i = pixel_size; i < size && filter == FILTER_AVERAGE; i++) {
        row[i] += row[i - pixel_size] / 2;
    }
}

#ifdef HAS_VECTORS
static size_t up_vectors(uint8_t *row, const uint8_t *above, size_t size) {
    size_t i = 0;
    for (; i + 16 <= size; i += 16) {
        vector_store(row + i, vector_load(row + i) + vector_load(above + i));
    }
    return i;
}

/** The running sum of four pixels. */
static inline ByteVector sum_pixels(ByteVector pixels) {
    pixels += VECTOR_SHIFT_UP(pixels, 4);
    return pixels + VECTOR_SHIFT_UP(pixels, 8);
}

static size_t sub_vectors(uint8_t *row, size_t size) {
    ByteVector left = {0};
    size_t i = 0;
    for (; i + 16 <= size; i += 16) {
        ByteVector sums = sum_pixels(vector_load(row + i));
        vector_store(row + i, sums + left);
        left += vector_repeat(((WordVector)sums)[3]);
    }
    return i;
}

static inline uint32_t load_word(const uint8_t *bytes) {
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline ShortVector load_pixel(const uint8_t *bytes) {
    return vector_widen((ByteVector)(WordVector){load_word(bytes)});
}

static inline ShortVector choose(ShortVector mask, ShortVector if_set, ShortVector otherwise) {
    return (mask & if_set) | (~mask & otherwise);
}

// The same choice as paeth(), from where 3 * corner - left - up lies against the lower and the higher of the
// two.
static inline ShortVector paeth_vector(ShortVector left, ShortVector up, ShortVector corner) {
    ShortVector pivot = corner * 3 - up - left;
    ShortVector low = vector_min_shorts(left, up);
    ShortVector high = vector_max_shorts(left, up);
    return choose(pivot > low, choose(high > pivot, corner, low), high);
}

// Each pixel needs the one before it, so a vector holds the channels of one pixel.
SPECIALISED size_t chain_vectors(int filter, uint8_t *row, const uint8_t *above, size_t from, size_t end,
                                 size_t pixel_size) {
    ShortVector left = from ? load_pixel(row + from - pixel_size) : (ShortVector){0};
    ShortVector corner = from ? load_pixel(above + from - pixel_size) : (ShortVector){0};
    size_t i = from;
    for (; i + 4 <= end; i += pixel_size) {
        ShortVector up = load_pixel(above + i);
        ShortVector guess = filter == FILTER_PAETH     ? paeth_vector(left, up, corner)
                            : filter == FILTER_AVERAGE ? (left + up) >> 1
                                                       : left;
        left = (ShortVector)((ByteVector)guess + (ByteVector)load_pixel(row + i));
        corner = up;
        uint32_t word = ((WordVector)vector_narrow(left))[0];
        memcpy(row + i, &word, pixel_size);
    }
    return i;
}

// Below a flat stretch, such as a margin, Paeth always guesses the left pixel: a running sum.
static size_t paeth_vectors(uint8_t *row, const uint8_t *above, size_t size) {
    size_t i = chain_vectors(FILTER_PAETH, row, above, 0, 4, 4);
    for (; i + 32 <= size; i += 32) {
        ByteVector is_flat = (ByteVector)(vector_load(above + i) == vector_load(above + i - 4)) &
                             (ByteVector)(vector_load(above + i + 16) == vector_load(above + i + 12));
        if (vector_bits(is_flat) != 0xFFFF) {
            chain_vectors(FILTER_PAETH, row, above, i, i + 32, 4);
            continue;
        }
        ByteVector first = sum_pixels(vector_load(row + i)) + vector_repeat(load_word(row + i - 4));
        vector_store(row + i, first);
        vector_store(row + i + 16,
                     sum_pixels(vector_load(row + i + 16)) + vector_repeat(((WordVector)first)[3]));
    }
    return chain_vectors(FILTER_PAETH, row, above, i, size, 4);
}

SPECIALISED size_t chain_row(int filter, uint8_t *row, const uint8_t *above, size_t size, size_t pixel_size) {
    return filter == FILTER_PAETH     ? chain_vectors(FILTER_PAETH, row, above, 0, size, pixel_size)
           : filter == FILTER_AVERAGE ? chain_vectors(FILTER_AVERAGE, row, above, 0, size, pixel_size)
                                      : chain_vectors(FILTER_SUB, row, above, 0, size, pixel_size);
}

/** Does as much of a row as it can, and returns how much. */
static size_t undo_vectors(int filter, uint8_t *row, const uint8_t *above, size_t size, size_t pixel_size) {
    if (filter == FILTER_UP) {
        return up_vectors(row, above, size);
    }
    if (pixel_size == 4) {
        return filter == FILTER_PAETH     ? paeth_vectors(row, above, size)
               : filter == FILTER_AVERAGE ? chain_vectors(FILTER_AVERAGE, row, above, 0, size, 4)
                                          : sub_vectors(row, size);
    }
    return pixel_size == 3   ? chain_row(filter, row, above, size, 3)
           : pixel_size == 2 ? chain_row(filter, row, above, size, 2)
           : pixel_size == 1 ? chain_row(filter, row, above, size, 1)
                             : 0;
}
#endif

bool unfilter_rows(CpuLevel cpu, uint8_t *rows, int count, size_t row_size, size_t pixel_size) {
    for (int y = 0; y < count; y++) {
        uint8_t *row = rows + (size_t)y * (row_size + 1) + 1;
        int filter = row[-1];
        if (filter == FILTER_NONE) {
            continue;
        }
        if (filter > FILTER_PAETH) {
            return false;
        }
        if (y == 0) {
            undo_first_row(filter, row, row_size, pixel_size);
            continue;
        }
        const uint8_t *above = row - row_size - 1;
        size_t done = 0;
#ifdef HAS_VECTORS
        done = cpu == CPU_PORTABLE ? 0 : undo_vectors(filter, row, above, row_size, pixel_size);
#endif
        if (done < row_size) {
            undo_portable(filter, row, above, done, row_size, pixel_size);
        }
    }
    (void)cpu;
    return true;
}
