#include "pack/dice/source.h"
#include "image/compose.h"

#include <string.h>

// From a place in the trimmed image to the one that extrusion repeats there.
static int repeated_place(int at, int trim_start, int source_side, int extrude) {
    int in_source = at + trim_start;
    bool is_reached = in_source >= -extrude && in_source < source_side + extrude;
    return is_reached ? min_int(max_int(in_source, 0), source_side - 1) - trim_start : at;
}

static void copy_extruded(const ShapeSource *source, int left, int top, Image copy) {
    const TrimmedImage *trimmed = &source->trimmed;
    Image image = trimmed->image;
    Pixel *out = copy.pixels;
    for (int row = 0; row < copy.h; row++) {
        int y = repeated_place(top + row, trimmed->y, trimmed->source.h, source->extrude);
        for (int column = 0; column < copy.w; column++) {
            int x = repeated_place(left + column, trimmed->x, trimmed->source.w, source->extrude);
            bool is_inside = x >= 0 && y >= 0 && x < image.w && y < image.h;
            *out++ = is_inside ? image.pixels[(size_t)y * (size_t)image.w + (size_t)x] : 0;
        }
    }
}

Image source_copy(const ShapeSource *source, Patch patch, int ring, Pixel *pixels) {
    Image image = source->trimmed.image;
    inlay_size size = patch_size(patch, ring);
    Image copy = {pixels, size.w, size.h};
    int left = patch.left - ring;
    int top = patch.top - ring;
    if (left < 0 || top < 0 || left + size.w > image.w || top + size.h > image.h) {
        if (source->extrude) {
            copy_extruded(source, left, top, copy);
            return copy;
        }
        memset(pixels, 0, (size_t)patch_area(patch, ring) * sizeof(Pixel));
    }
    image_paste(copy, image, -left, -top);
    return copy;
}

static void mark_visible(const Pixel *row, int width, int threshold, uint64_t *words) {
    for (int x = 0; x < width; x += 64) {
        uint8_t flags[64] = {0};
        int count = min_int(width - x, 64);
        for (int i = 0; i < count; i++) {
            flags[i] = (int)pixel_alpha(row[x + i]) > threshold;
        }
        for (int i = 0; i < 64; i += 8) {
            uint64_t eight;
            memcpy(&eight, flags + i, sizeof eight);
            words[x / 64] |= (eight * 0x0102040810204080U >> 56) << i; // the low bit of each byte
        }
    }
}

static void grow_by_a_pixel(Coverage coverage, int height) {
    size_t count = coverage.stride * (size_t)height;
    uint64_t *words = coverage.words;
    uint64_t before = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        uint64_t word = words[i];
        words[i] |= word << 1 | word >> 1 | before >> 63 | words[i + 1] << 63;
        before = word;
    }
    for (size_t i = 0; i + coverage.stride < count; i++) {
        words[i] |= words[i + coverage.stride];
    }
    for (size_t i = count; i-- > coverage.stride;) {
        words[i] |= words[i - coverage.stride];
    }
}

Coverage source_coverage(const ShapeSource *source, Arena *arena) {
    Image image = source->trimmed.image;
    size_t stride = ((size_t)image.w + 63) / 64 + 1;
    Coverage coverage = {ARENA_ARRAY(arena, uint64_t, stride * (size_t)image.h), stride};
    for (size_t y = 0; coverage.words && y < (size_t)image.h; y++) {
        mark_visible(image.pixels + y * (size_t)image.w, image.w, source->threshold,
                     coverage.words + y * stride);
    }
    if (coverage.words && source->ring) { // filtering spreads a pixel into its clear neighbours
        grow_by_a_pixel(coverage, image.h);
    }
    return coverage;
}

Patch coverage_trim(Coverage coverage, Patch within) {
    int shift = within.left % 64;
    uint64_t wanted = UINT64_MAX >> (64 - (within.right - within.left));
    uint64_t columns = 0;
    Patch found = {0};
    for (int y = within.top; y < within.bottom; y++) {
        const uint64_t *words = coverage.words + (size_t)y * coverage.stride + within.left / 64;
        uint64_t bits = (words[0] >> shift | words[1] << 1 << (63 - shift)) & wanted;
        found.top = columns ? found.top : (uint16_t)y;
        found.bottom = bits ? (uint16_t)(y + 1) : found.bottom;
        columns |= bits;
    }
    if (!columns) {
        return (Patch){0};
    }
    found.left = (uint16_t)(within.left + __builtin_ctzll(columns));
    found.right = (uint16_t)(within.left + 64 - __builtin_clzll(columns));
    return found;
}
