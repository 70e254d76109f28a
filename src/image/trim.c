// Finding the visible part of an image, and copying it out.
#include "image/trim.h"
#include "base/host.h"
#include "image/expand.h"
#include "image/vector.h"
#include "inlay.h"

#include <string.h>

/* The smallest box around the bytes of a grid that pass a test */

// Only the margins are read: whole rows from the top and the bottom, then strips of columns from each side.

/** Rows of `w` bytes, `stride` bytes apart. */
typedef struct ByteGrid {
    const uint8_t *bytes;
    int w, h;
    size_t stride;
} ByteGrid;

/**
 * A byte passes if (byte ^ background) > floor. The four bytes of `floors` apply in turn along a row; unless
 * they are equal, the width must be a multiple of 4.
 */
typedef struct ByteTest {
    uint8_t background;
    uint32_t floors;
} ByteTest;

/** Tests `count` blocks, `step` bytes apart, and one at `last`. Gives a bit for each lane that passes. */
typedef uint32_t (*BlockTester)(const uint8_t *first, size_t step, int count, const uint8_t *last,
                                ByteTest test);

SPECIALISED bool row_passes(BlockTester tester, int block, ByteGrid grid, int y, ByteTest test) {
    const uint8_t *row = grid.bytes + (size_t)y * grid.stride;
    return tester(row, (size_t)block, (grid.w - 1) / block, row + grid.w - block, test) != 0;
}

SPECIALISED uint32_t strip_lanes(BlockTester tester, ByteGrid grid, int x, ByteTest test) {
    const uint8_t *top = grid.bytes + x;
    return tester(top + grid.stride * (grid.h > 1), grid.stride, grid.h - 1, top, test);
}

SPECIALISED inlay_rect find_by_blocks(BlockTester tester, int block, ByteGrid grid, ByteTest test) {
    int top = 0;
    while (!row_passes(tester, block, grid, top, test)) {
        if (++top == grid.h) {
            return (inlay_rect){0};
        }
    }
    grid.bytes += (size_t)top * grid.stride;
    grid.h -= top;
    while (!row_passes(tester, block, grid, grid.h - 1, test)) {
        grid.h--;
    }
    int left = 0;
    uint32_t lanes = 0;
    while (!(lanes = strip_lanes(tester, grid, left, test))) {
        left = min_int(left + block, grid.w - block);
    }
    left += __builtin_ctz(lanes);
    int right = grid.w - block;
    while (!(lanes = strip_lanes(tester, grid, right, test))) {
        right = max_int(right - block, 0);
    }
    right += 32 - __builtin_clz(lanes);
    return (inlay_rect){left, top, right - left, grid.h};
}

static inlay_rect find_portable(ByteGrid grid, ByteTest test) {
    int left = grid.w;
    int right = 0;
    int top = grid.h;
    int bottom = 0;
    uint8_t floors[4];
    memcpy(floors, &test.floors, sizeof floors);
    for (int y = 0; y < grid.h; y++) {
        const uint8_t *row = grid.bytes + (size_t)y * grid.stride;
        int start = 0;
        while (start < grid.w && (row[start] ^ test.background) <= floors[start & 3]) {
            start++;
        }
        if (start == grid.w) {
            continue;
        }
        int end = grid.w;
        while (end > right && (row[end - 1] ^ test.background) <= floors[(end - 1) & 3]) {
            end--;
        }
        left = min_int(left, start);
        right = end;
        top = min_int(top, y);
        bottom = y + 1;
    }
    return right ? (inlay_rect){left, top, right - left, bottom - top} : (inlay_rect){0};
}

#ifdef HAS_VECTORS
static inline uint32_t test_vectors(const uint8_t *first, size_t step, int count, const uint8_t *last,
                                    ByteTest test) {
    ByteVector most = vector_load(last) ^ test.background;
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        most = vector_max_bytes(most, vector_load(first + (size_t)i * step) ^ test.background);
    }
    return vector_bits((ByteVector)(most > vector_repeat(test.floors)));
}
#endif

#ifdef HAS_AVX2
USES_AVX2 static inline uint32_t test_avx2(const uint8_t *first, size_t step, int count, const uint8_t *last,
                                           ByteTest test) {
    __m256i background = _mm256_set1_epi8((char)test.background);
    __m256i floors = _mm256_set1_epi32((int)test.floors);
    __m256i most = _mm256_loadu_si256((const void *)last) ^ background;
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        most =
            _mm256_max_epu8(most, _mm256_loadu_si256((const void *)(first + (size_t)i * step)) ^ background);
    }
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_max_epu8(most, floors), floors));
}

USES_AVX2 static inlay_rect find_avx2(ByteGrid grid, ByteTest test) {
    return find_by_blocks(test_avx2, 32, grid, test);
}
#endif

// The box is empty, with a width of 0, if no byte passes.
static inlay_rect bounds_find(CpuLevel cpu, ByteGrid grid, ByteTest test) {
#ifdef HAS_AVX2
    if (cpu == CPU_AVX2 && grid.w >= 32) {
        return find_avx2(grid, test);
    }
#endif
#ifdef HAS_VECTORS
    if (cpu != CPU_PORTABLE && grid.w >= 16) {
        return find_by_blocks(test_vectors, 16, grid, test);
    }
#endif
    (void)cpu;
    return find_portable(grid, test);
}

/* Trimming */

/** Fills in everything but the pixels of a box that is not empty. */
static bool make_room(inlay_size size, inlay_rect box, Arena *arena, TrimmedImage *trimmed) {
    bool blank = box.w == 0;
    if (blank) {
        box = (inlay_rect){0, 0, 1, 1};
    }
    Pixel *pixels = arena_alloc(arena, (size_t)box.w * (size_t)box.h * sizeof(Pixel));
    if (!pixels) {
        return false;
    }
    pixels[0] = 0;
    *trimmed = (TrimmedImage){size, box.x, box.y, {pixels, box.w, box.h}, blank};
    return true;
}

inlay_rect image_visible_box(CpuLevel cpu, const uint8_t *rgba, inlay_size size, size_t stride,
                             int threshold) {
    if (threshold < 0) {
        return (inlay_rect){0, 0, size.w, size.h};
    }
    ByteTest visible = {.floors = pixel_make(255, 255, 255, (unsigned)min_int(threshold, 255))};
    inlay_rect box = bounds_find(cpu, (ByteGrid){rgba, size.w * 4, size.h, stride}, visible);
    return (inlay_rect){box.x / 4, box.y, (box.w + 3) / 4, box.h};
}

static void keep_pixels(CpuLevel cpu, const uint8_t *rgba, size_t count, int threshold, Pixel *pixels) {
    if (threshold == TRIM_RAW) {
        memcpy(pixels, rgba, count * sizeof(Pixel));
    } else {
        expand_rgba(cpu, rgba, count, pixels);
    }
}

bool image_trim(CpuLevel cpu, const uint8_t *rgba, inlay_size size, size_t stride, int threshold,
                Arena *arena, TrimmedImage *trimmed) {
    inlay_rect box = image_visible_box(cpu, rgba, size, stride, threshold);
    if (!make_room(size, box, arena, trimmed)) {
        return false;
    }
    for (int y = 0; y < box.h; y++) {
        keep_pixels(cpu, rgba + (size_t)(box.y + y) * stride + (size_t)box.x * 4, (size_t)box.w, threshold,
                    trimmed->image.pixels + (size_t)y * (size_t)box.w);
    }
    return true;
}

bool image_trim_further(CpuLevel cpu, TrimmedImage before, int threshold, Arena *arena,
                        TrimmedImage *trimmed) {
    Image image = before.image;
    if (!image_trim(cpu, (const uint8_t *)image.pixels, image_size(image), (size_t)image.w * sizeof(Pixel),
                    threshold, arena, trimmed)) {
        return false;
    }
    trimmed_place(trimmed, before.source, before.x, before.y);
    return true;
}

static bool line_is_clear(const uint8_t *first, size_t step, int count, const Pixel *palette, int threshold) {
    for (int i = 0; i < count; i++) {
        if ((int)pixel_alpha(palette[first[(size_t)i * step]]) > threshold) {
            return false;
        }
    }
    return true;
}

static inlay_rect shrink_box(ByteGrid grid, inlay_rect box, const Pixel *palette, int threshold) {
    const uint8_t *corner = grid.bytes + (size_t)box.y * grid.stride + box.x;
    while (box.h && line_is_clear(corner + (size_t)(box.h - 1) * grid.stride, 1, box.w, palette, threshold)) {
        box.h--;
    }
    if (box.h == 0) {
        return (inlay_rect){0};
    }
    for (; line_is_clear(corner, 1, box.w, palette, threshold); corner += grid.stride) {
        box.y++;
        box.h--;
    }
    for (; line_is_clear(corner, grid.stride, box.h, palette, threshold); corner++) {
        box.x++;
        box.w--;
    }
    while (line_is_clear(corner + box.w - 1, grid.stride, box.h, palette, threshold)) {
        box.w--;
    }
    return box;
}

// A margin starts at one of two opposite corners, and is nearly always of one index, which vectors can skip.
inlay_rect image_visible_box_indexed(CpuLevel cpu, const uint8_t *indices, inlay_size size, size_t stride,
                                     const Pixel palette[PALETTE_SIZE], int threshold) {
    ByteGrid grid = {indices, size.w, size.h, stride};
    uint8_t corner = grid.bytes[0];
    if ((int)pixel_alpha(palette[corner]) > threshold) {
        corner = grid.bytes[(size_t)(grid.h - 1) * grid.stride + (size_t)grid.w - 1];
    }
    if ((int)pixel_alpha(palette[corner]) > threshold) {
        return (inlay_rect){0, 0, grid.w, grid.h};
    }
    return shrink_box(grid, bounds_find(cpu, grid, (ByteTest){.background = corner}), palette, threshold);
}

static bool keep_indices(CpuLevel cpu, ByteGrid grid, inlay_rect box, const Pixel *palette, Arena *arena,
                         TrimmedImage *trimmed) {
    Indexed *kept = arena_alloc(arena, sizeof(Indexed) + rect_area(box));
    if (!kept) {
        return false;
    }
    expand_rgba(cpu, (const uint8_t *)palette, PALETTE_SIZE, kept->palette);
    for (int y = 0; y < box.h; y++) {
        memcpy(kept->indices + (size_t)y * (size_t)box.w,
               grid.bytes + (size_t)(box.y + y) * grid.stride + box.x, (size_t)box.w);
    }
    *trimmed = (TrimmedImage){{grid.w, grid.h}, box.x, box.y, {NULL, box.w, box.h, kept}};
    return true;
}

bool image_trim_indexed(CpuLevel cpu, const uint8_t *indices, inlay_size size, size_t stride,
                        const Pixel palette[PALETTE_SIZE], int threshold, bool may_stay_indexed, Arena *arena,
                        TrimmedImage *trimmed) {
    ByteGrid grid = {indices, size.w, size.h, stride};
    inlay_rect box = image_visible_box_indexed(cpu, indices, size, stride, palette, threshold);
    if (may_stay_indexed && threshold != TRIM_RAW && rect_area(box) >= INDEXED_LEAST_AREA) {
        return keep_indices(cpu, grid, box, palette, arena, trimmed);
    }
    if (!make_room(size, box, arena, trimmed)) {
        return false;
    }
    Pixel colors[PALETTE_SIZE];
    keep_pixels(cpu, (const uint8_t *)palette, PALETTE_SIZE, threshold, colors);
    for (int y = 0; y < box.h; y++) {
        expand_indices(cpu, indices + (size_t)(box.y + y) * stride + box.x, (size_t)box.w, colors,
                       trimmed->image.pixels + (size_t)y * (size_t)box.w);
    }
    return true;
}
