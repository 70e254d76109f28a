#include "image/trim.h"

#include "image/bounds.h"
#include "image/indexed.h"

#include <string.h>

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
