// Premultiplying, bleeding, and drawing tiles.
#include "image/compose.h"
#include "base/hash.h"
#include "image/expand.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// Steps of 2 and 3 come close to true distances (Borgefors, "Distance Transformations in Digital Images",
// 1986).
enum { STRAIGHT_STEP = 2, DIAGONAL_STEP = 3, FAR = UINT16_MAX, COLOR_BITS = 0xFFFFFF };

void image_premultiply(Image image) {
    for (size_t i = 0; i < image_area(image); i++) {
        Pixel pixel = image.pixels[i];
        unsigned alpha = pixel_alpha(pixel);
        image.pixels[i] =
            pixel_make(((pixel & 255) * alpha + 127) / 255, ((pixel >> 8 & 255) * alpha + 127) / 255,
                       ((pixel >> 16 & 255) * alpha + 127) / 255, alpha);
    }
}

static inline void offer(Pixel *pixel, uint16_t *distance, ptrdiff_t offset, int step) {
    if (distance[offset] + step < *distance) {
        *distance = (uint16_t)(distance[offset] + step);
        *pixel = pixel[offset] & COLOR_BITS;
    }
}

// From the first pixel if `way` is 1, or from the last if it is -1, taking from the neighbours already
// passed.
static void sweep(Image image, uint16_t *distances, ptrdiff_t way) {
    ptrdiff_t at = way > 0 ? 0 : (ptrdiff_t)image.w * image.h - 1;
    ptrdiff_t behind = -way * image.w;
    for (int row = 0; row < image.h; row++) {
        for (int column = 0; column < image.w; column++, at += way) {
            if (distances[at] == 0) {
                continue;
            }
            if (column > 0) {
                offer(image.pixels + at, distances + at, -way, STRAIGHT_STEP);
            }
            for (int side = -(column > 0); row > 0 && side <= (column + 1 < image.w); side++) {
                offer(image.pixels + at, distances + at, behind + side * way,
                      side ? DIAGONAL_STEP : STRAIGHT_STEP);
            }
        }
    }
}

// A clear pixel's error shows by at most a quarter, times the alpha of the pixel at its side; and by a
// quarter of that at a corner. The colours of a soft edge are noise to a compressor, so black is kept where
// that shows by one level in 255, and an earlier colour is used again where it shows by two.
enum { SIDE_WEIGHT = 4, ONE_LEVEL = 4 * SIDE_WEIGHT * 255, RECENT_COUNT = 8 };

typedef struct RecentColors {
    Pixel items[RECENT_COUNT];
    unsigned last;
} RecentColors;

static bool is_near(Pixel a, Pixel b, int weight, int levels) {
    int error = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        error = max_int(error, abs((int)(a >> shift & 255) - (int)(b >> shift & 255)));
    }
    return error * weight <= levels * ONE_LEVEL;
}

static Pixel color_beside(const Pixel *const *rows, int x, int w, RecentColors *recent) {
    int left = max_int(x - 1, 0);
    int right = min_int(x + 1, w - 1);
    const Pixel around[] = {rows[1][left], rows[1][right], rows[0][x],    rows[2][x],
                            rows[0][left], rows[0][right], rows[2][left], rows[2][right]};
    Pixel wanted = 0;
    int weight = 0;
    for (size_t i = 0; i < COUNT_OF(around); i++) {
        int own = (int)pixel_alpha(around[i]) * (i < COUNT_OF(around) / 2 ? SIDE_WEIGHT : 1);
        wanted = own > weight ? around[i] & COLOR_BITS : wanted;
        weight = max_int(weight, own);
    }
    if (is_near(0, wanted, weight, 1)) {
        return 0;
    }
    for (unsigned i = 0; i < 2 + RECENT_COUNT; i++) {
        Pixel known = i == 0   ? rows[1][left]
                      : i == 1 ? rows[0][x]
                               : recent->items[(recent->last + 2 - i) % RECENT_COUNT];
        if (known && !pixel_alpha(known) && is_near(known, wanted, weight, 2)) {
            return known;
        }
    }
    return recent->items[++recent->last % RECENT_COUNT] = wanted;
}

// Few pixels lie on an edge, so each row is first reduced to a byte for each pixel, in loops that vectorise.
bool image_bleed_rim(Image image, Scratch *scratch, Buffer *rim) {
    size_t w = (size_t)image.w;
    uint8_t *restrict columns = scratch_reserve(scratch, 2 * w + 2);
    if (!columns) {
        return false;
    }
    uint8_t *restrict is_edge = columns + w + 2;
    RecentColors recent = {0};
    columns[0] = columns[w + 1] = 0;
    for (int y = 0; y < image.h; y++) {
        Pixel *row = image.pixels + (size_t)y * w;
        const Pixel *rows[] = {y > 0 ? row - w : row, row, y + 1 < image.h ? row + w : row};
        for (size_t x = 0; x < w; x++) {
            columns[x + 1] = (uint8_t)((rows[0][x] | row[x] | rows[2][x]) >> 24);
        }
        for (size_t x = 0; x < w; x++) {
            is_edge[x] = (row[x] >> 24 == 0) & ((columns[x] | columns[x + 1] | columns[x + 2]) != 0);
        }
        for (uint8_t *at = is_edge; (at = memchr(at, 1, (size_t)(is_edge + w - at))); at++) {
            int x = (int)(at - is_edge);
            row[x] = color_beside(rows, x, image.w, &recent);
            if (rim && row[x]) {
                RimPixel pixel = {(uint16_t)x, (uint16_t)y, row[x]};
                buffer_append(rim, &pixel, sizeof pixel);
            }
        }
    }
    return !rim || !rim->failed;
}

bool image_bleed(Image image, int reach, Scratch *scratch) {
    if (reach == 1) {
        return image_bleed_rim(image, scratch, NULL);
    }
    size_t count = image_area(image);
    uint16_t *distances = scratch_reserve(scratch, count * sizeof(uint16_t));
    if (!distances) {
        return false;
    }
    uint16_t too_far = reach ? (uint16_t)(reach * DIAGONAL_STEP + 1) : FAR;
    for (size_t i = 0; i < count; i++) {
        distances[i] = pixel_alpha(image.pixels[i]) ? 0 : too_far;
    }
    sweep(image, distances, 1);
    sweep(image, distances, -1);
    return true;
}

/* Drawing */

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
    assert(!tile->mask || tile->extrude == 0);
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
