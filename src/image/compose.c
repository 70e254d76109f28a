#include "image/compose.h"

#include "base/hash.h"
#include "image/indexed.h"

#include <string.h>

inlay_rect tile_bounds(const Tile *tile) {
    bool upright = tile->rotation == INLAY_UPRIGHT;
    return (inlay_rect){
        .x = tile->x - tile->extrude,
        .y = tile->y - tile->extrude,
        .w = (upright ? tile->image.w : tile->image.h) + 2 * tile->extrude,
        .h = (upright ? tile->image.h : tile->image.w) + 2 * tile->extrude,
    };
}

uint64_t tile_key(const Tile *tile, int top) {
    int32_t place[] = {tile->x, tile->y - top, tile->extrude, (int32_t)tile->rotation};
    uint64_t key = hash_bytes(place, sizeof place, tile->hash);
    if (tile->mask) {
        const Mask *mask = &tile->mask->pixels;
        int32_t start[] = {tile->mask->offset.x, tile->mask->offset.y + mask->top};
        key = hash_bytes(start, sizeof start, key);
        key = hash_bytes(mask->row_starts, ((size_t)mask->row_count + 1) * sizeof(int), key);
        key = hash_bytes(mask->spans, mask_span_count(mask) * sizeof(Span), key);
    }
    return key;
}

void canvas_clear(const Canvas *canvas) {
    for (int row = 0; row < canvas->rows; row++) {
        memset(canvas->pixels + (size_t)row * canvas->stride, 0, (size_t)canvas->w * sizeof(Pixel));
    }
}

// Part of one row of the picture as it is stored on the page. `out` is where the row starts.
static void copy_stored_row(CpuLevel cpu, Pixel *out, const Tile *tile, int row, Span part) {
    const Image *image = &tile->image;
    size_t w = (size_t)image->w;
    size_t h = (size_t)image->h;
    size_t start = (size_t)part.start;
    size_t end = (size_t)part.end;
    if (tile->rotation == INLAY_UPRIGHT) {
        image_copy_pixels(cpu, image, (size_t)row * w + start, end - start, out + start);
    } else if (tile->rotation == INLAY_CLOCKWISE) {
        for (size_t x = start; x < end; x++) {
            out[x] = image_pixel(image, (h - 1 - x) * w + (size_t)row);
        }
    } else {
        for (size_t x = start; x < end; x++) {
            out[x] = image_pixel(image, x * w + w - 1 - (size_t)row);
        }
    }
}

static void copy_masked_row(CpuLevel cpu, Pixel *out, const Tile *tile, int row, int width) {
    const Mask *mask = &tile->mask->pixels;
    Point offset = tile->mask->offset;
    int at = row - offset.y - mask->top;
    if (at < 0 || at >= mask->row_count) {
        return;
    }
    for (int i = mask->row_starts[at]; i < mask->row_starts[at + 1]; i++) {
        Span part = {max_int(mask->spans[i].start + offset.x, 0),
                     min_int(mask->spans[i].end + offset.x, width)};
        if (part.start < part.end) {
            copy_stored_row(cpu, out, tile, row, part);
        }
    }
}

static CpuLevel cpu_for(Image image) {
    return image.indexed ? system_cpu_level() : CPU_PORTABLE; // copying has no kernels
}

static void draw_rim(const Canvas *canvas, const TileRim *rim) {
    int top = canvas->top - rim->area.y;
    size_t first = 0;
    for (size_t end = rim->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (rim->pixels[middle].y < top) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (size_t i = first; i < rim->count && rim->pixels[i].y < top + canvas->rows; i++) {
        RimPixel pixel = rim->pixels[i];
        canvas->pixels[(size_t)(pixel.y - top) * canvas->stride + (size_t)rim->area.x + pixel.x] =
            pixel.color;
    }
}

void canvas_draw(const Canvas *canvas, const Tile *tile) {
    CpuLevel cpu = cpu_for(tile->image);
    inlay_rect bounds = tile_bounds(tile);
    int last_column = bounds.w - 2 * tile->extrude - 1;
    int last_row = bounds.h - 2 * tile->extrude - 1;
    int end = min_int(bounds.y + bounds.h, canvas->top + canvas->rows);
    for (int y = max_int(bounds.y, canvas->top); y < end; y++) {
        Pixel *out = canvas->pixels + (size_t)(y - canvas->top) * canvas->stride + tile->x;
        if (tile->mask) {
            copy_masked_row(cpu, out, tile, y - tile->y, bounds.w);
            continue;
        }
        copy_stored_row(cpu, out, tile, min_int(max_int(y - tile->y, 0), last_row),
                        (Span){0, last_column + 1});
        for (int step = 1; step <= tile->extrude; step++) {
            out[-step] = out[0];
            out[last_column + step] = out[last_column];
        }
    }
    if (tile->rim) {
        draw_rim(canvas, tile->rim);
    }
}

void image_compose(Image page, const Tile *tiles, size_t count) {
    Canvas canvas = {page.pixels, (size_t)page.w, page.w, 0, page.h};
    canvas_clear(&canvas);
    for (size_t i = 0; i < count; i++) {
        canvas_draw(&canvas, &tiles[i]);
    }
}

void image_paste(Image to, Image from, int x, int y) {
    CpuLevel cpu = cpu_for(from);
    int left = max_int(x, 0);
    int width = min_int(x + from.w, to.w) - left;
    for (int row = max_int(y, 0); width > 0 && row < min_int(y + from.h, to.h); row++) {
        image_copy_pixels(cpu, &from, (size_t)(row - y) * (size_t)from.w + (size_t)(left - x), (size_t)width,
                          to.pixels + (size_t)row * (size_t)to.w + left);
    }
}
