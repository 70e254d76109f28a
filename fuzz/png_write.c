// Draws an image as the input directs, writes it, and reads it back with libdeflate and a plain unfilter.
#include "codec/png_write.h"

#include "support/harness.h"

#include <libdeflate.h>

enum { SETTING_BYTES = 4, MOST_PIXELS = 1 << 16, MOST_PIXELS_AT_BEST = 1 << 11 };

/** Each five bytes add a pixel, or a copy of earlier ones. Gives how many pixels there are. */
static size_t draw(Bytes input, Pixel *pixels, size_t most) {
    size_t count = 0;
    for (size_t at = 0; at + 5 <= input.size && count < most; at += 5) {
        Pixel value = 0;
        memcpy(&value, input.data + at + 1, sizeof value);
        if (input.data[at] < 128 || count == 0) {
            pixels[count++] = value;
            continue;
        }
        size_t distance = (value & 0xFFFF) % count + 1;
        Pixel change = input.data[at] & 1 ? 0x01030507U * (input.data[at] & 126) : 0;
        for (size_t end = min_size(count + (value >> 20), most); count < end; count++) {
            pixels[count] = pixels[count - distance] + change;
        }
    }
    return count;
}

static int predict(int filter, int left, int above, int corner) {
    int guess = left + above - corner;
    int paeth = abs(guess - above) < abs(guess - left) ? above : left;
    paeth = abs(guess - corner) < abs(guess - paeth) ? corner : paeth;
    int predictions[] = {0, left, above, (left + above) / 2, paeth};
    REQUIRE(filter < (int)COUNT_OF(predictions));
    return predictions[filter];
}

static void unfilter(const PngPlan *plan, uint8_t *row, bool has_above) {
    size_t step = ((size_t)plan->pixel_bits + 7) / 8;
    const uint8_t *above = has_above ? row - plan->row_size - 1 : NULL;
    for (size_t i = 0; i < plan->row_size; i++) {
        row[i] += predict(row[-1], i >= step ? row[i - step] : 0, above ? above[i] : 0,
                          above && i >= step ? above[i - step] : 0);
    }
}

static Pixel read_pixel(const PngPlan *plan, const uint8_t *row, int x) {
    int bits = plan->pixel_bits;
    const uint8_t *bytes = row + x * bits / 8;
    if (plan->color_type == PNG_WRITE_PALETTE) {
        return plan->palette.colors[bytes[0] >> (8 - bits - x * bits % 8) & ((1 << bits) - 1)];
    }
    if (bits <= 16) {
        return pixel_make(bytes[0], bytes[0], bytes[0], bits == 16 ? bytes[1] : 255);
    }
    return pixel_make(bytes[0], bytes[1], bytes[2], bits == 32 ? bytes[3] : 255);
}

/** A band must decode by itself, once an empty last block follows it. */
static void check_band(const PngPlan *plan, const PngBand *band, const Pixel *pixels, int rows,
                       Arena *arena) {
    size_t size = band->bytes.size - 12;
    uint8_t *stream = arena_copy(arena, band->bytes.data + 8, size + 2);
    uint8_t *raw = arena_alloc(arena, band->raw_size);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    REQUIRE(stream && raw && decompressor);
    stream[size] = 3;
    stream[size + 1] = 0;
    REQUIRE(libdeflate_deflate_decompress(decompressor, stream, size + 2, raw, band->raw_size, NULL) ==
            LIBDEFLATE_SUCCESS);
    libdeflate_free_decompressor(decompressor);
    REQUIRE(libdeflate_adler32(1, raw, band->raw_size) == band->adler && raw[0] <= 1);
    for (int y = 0; y < rows; y++) {
        uint8_t *row = raw + (size_t)y * (plan->row_size + 1) + 1;
        unfilter(plan, row, y > 0);
        for (int x = 0; x < plan->w; x++) {
            REQUIRE(read_pixel(plan, row, x) == *pixels++);
        }
    }
}

static void check_image(Image image, bool forces_rgba, Effort effort, Arena *arena) {
    ColorStats census = {0};
    color_stats_add(&census, image.pixels, (size_t)image.w * (size_t)image.h);
    PngPlan plan;
    png_plan(&plan, (inlay_size){image.w, image.h}, forces_rgba ? NULL : &census, effort);
    PngEncoder *encoder = png_encoder_create(NULL);
    REQUIRE(encoder);
    for (int top = 0; top < image.h; top += plan.band_rows) {
        int rows = min_int(plan.band_rows, image.h - top);
        const Pixel *pixels = image.pixels + top * image.w;
        size_t stride = 0;
        Pixel *canvas = png_encoder_canvas(encoder, &plan, rows, &stride);
        REQUIRE(canvas);
        for (int i = 0; i < rows * image.w; i++) {
            canvas[(size_t)(i / image.w) * stride + (size_t)(i % image.w)] = pixels[i];
        }
        PngBand band;
        REQUIRE(png_encode_band(encoder, &plan, rows, arena, &band));
        check_band(&plan, &band, pixels, rows, arena);
    }
    png_encoder_destroy(encoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    png_find_mark((Bytes){data, size});
    if (size < SETTING_BYTES + 5) {
        return 0;
    }
    Arena arena = {0};
    Effort effort = (Effort)(data[0] % 3);
    Pixel *pixels = arena_alloc(&arena, MOST_PIXELS * sizeof(Pixel));
    REQUIRE(pixels);
    int count = (int)draw((Bytes){data + SETTING_BYTES, size - SETTING_BYTES}, pixels,
                          effort == EFFORT_BEST ? MOST_PIXELS_AT_BEST : MOST_PIXELS);
    for (int i = 0; i < count; i++) {
        pixels[i] = data[1] & 1 ? (pixels[i] & 0xFF000000) | (pixels[i] & 255) * 0x010101 : pixels[i];
        pixels[i] |= data[1] & 2 ? 0xFF000000 : 0;
    }
    REQUIRE(count > 0);
    int width = (data[2] | data[3] << 8) % count + 1;
    check_image((Image){pixels, width, count / width}, data[1] & 4, effort, &arena);
    arena_free(&arena);
    return 0;
}
