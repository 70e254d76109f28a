// The PNG writer, read back by libspng and zlib.
#include "base/hash.h"
#include "codec/deflate/block.h"
#include "codec/png_write.h"
#include "testing.h"

#include <spng.h>
#include <stdlib.h>
#include <zlib.h>

typedef enum Art { ART_NOISE, ART_FLAT, ART_SMOOTH, ART_GRAINY, ART_REPEATS, ART_SKEWED, ART_COUNT } Art;

/** A limit on an image's colours, and the header that it must lead to when all of them occur. */
typedef struct Colors {
    bool is_gray, is_opaque;
    int count; /**< 0 for any number. */
    int color_type, depth;
} Colors;

static const Colors color_limits[] = {
    {false, false, 0, 6, 8},  {false, true, 0, 2, 8},    {true, false, 0, 4, 8},    {true, true, 0, 0, 8},
    {false, false, 1, 3, 1},  {true, true, 2, 3, 1},     {false, true, 3, 3, 2},    {false, false, 4, 3, 2},
    {true, false, 5, 3, 4},   {true, true, 16, 3, 4},    {true, true, 17, 0, 8},    {false, false, 17, 3, 8},
    {true, false, 256, 3, 8}, {false, false, 256, 3, 8}, {false, false, 257, 6, 8},
};

enum { DEPTH_OFFSET = 24, COLOR_TYPE_OFFSET = 25 };

static Pixel draw_pixel(Random *random, Art art, const Pixel *here, int x, int y, int w) {
    Pixel noise = (Pixel)random_next(random);
    int before = y * w + x;
    switch (art) {
    case ART_FLAT:
        return before == 0 || noise % 97 == 0 ? noise & 0x83838383 : here[y > 0 && noise % 31 ? -w : -1];
    case ART_SMOOTH:
        return pixel_make((x + y) & 255, (x * y / 64) & 255, (x / 3) & 255, (y * 3 + x / 5) & 255);
    case ART_GRAINY:
        return (pixel_make((x + y) & 255, y & 255, (2 * x) & 255, 200) & 0xF0F0F0F0) | (noise & 0x0F0F0F0F);
    case ART_REPEATS: { // at distances on either side of the window's size
        int distance = (1 << (before / 700 % 16)) + before / 90 % 3 - 1;
        return distance > 0 && distance <= before && noise % 23 ? here[-distance] : noise;
    }
    case ART_SKEWED: // counts that halve from one byte value to the next ask for very long codes
        return pixel_make(noise & 255, (unsigned)__builtin_ctzll(random_next(random) | 1ULL << 63),
                          noise >> 24, (unsigned)__builtin_ctzll(random_next(random) | 1ULL << 63));
    default:
        return noise;
    }
}

static Pixel limit_color(Pixel pixel, Colors colors) {
    if (colors.count) {
        pixel = pixel % (unsigned)colors.count * 0x01030507U;
    }
    if (colors.is_gray) {
        pixel = (pixel & 0xFF000000) | (pixel & 255) * 0x010101;
    }
    return colors.is_opaque ? pixel | 0xFF000000 : pixel;
}

static Image draw(Arena *arena, Random *random, inlay_size size, Art art, Colors colors) {
    Image image = {ARENA_ARRAY(arena, Pixel, (size_t)size.w * (size_t)size.h), size.w, size.h};
    assert_non_null(image.pixels);
    for (int i = 0; i < size.w * size.h; i++) {
        image.pixels[i] = draw_pixel(random, art, image.pixels + i, i % size.w, i / size.w, size.w);
    }
    for (int i = 0; i < size.w * size.h; i++) {
        image.pixels[i] = limit_color(image.pixels[i], colors);
    }
    return image;
}

typedef struct Settings {
    Effort effort;
    bool is_backwards, forces_rgba;
    const char *mark;
} Settings;

static void encode_band(Arena *arena, PngEncoder *encoder, const PngPlan *plan, Image image, int index,
                        PngBand *band) {
    int top = index * plan->band_rows;
    int rows = min_int(plan->band_rows, image.h - top);
    size_t stride = 0;
    Pixel *canvas = png_encoder_canvas(encoder, plan, rows, &stride);
    assert_non_null(canvas);
    for (int y = 0; y < rows; y++) {
        memcpy(canvas + (size_t)y * stride, image.pixels + (size_t)(top + y) * (size_t)image.w,
               (size_t)image.w * sizeof(Pixel));
    }
    assert_true(png_encode_band(encoder, plan, rows, arena, band));
}

static Bytes encode(Arena *arena, Image image, Settings settings) {
    ColorStats census = {0};
    color_stats_add(&census, image.pixels, (size_t)image.w * (size_t)image.h);
    PngPlan plan;
    png_plan(&plan, (inlay_size){image.w, image.h}, settings.forces_rgba ? NULL : &census, settings.effort);
    PngBand *bands = ARENA_ARRAY(arena, PngBand, (size_t)plan.band_count);
    PngEncoder *encoder = png_encoder_create(NULL);
    assert_true(bands && encoder);
    for (int i = 0; i < plan.band_count; i++) {
        int index = settings.is_backwards ? plan.band_count - 1 - i : i;
        encode_band(arena, encoder, &plan, image, index, bands + index);
    }
    png_encoder_destroy(encoder);

    Buffer file = {0};
    png_write_head(&file, &plan, settings.mark ? settings.mark : "mark");
    for (int i = 0; i < plan.band_count; i++) {
        buffer_append(&file, bands[i].bytes.data, bands[i].bytes.size);
    }
    png_write_tail(&file, &plan, bands);
    Bytes kept = {arena_copy(arena, file.data, file.size), file.size};
    assert_true(kept.data && !file.failed);
    buffer_free(&file);
    return kept;
}

static size_t load_big_endian(const uint8_t *bytes) {
    return (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
}

/** libspng stops at the last pixel, so zlib checks every chunk's checksum and the stream's end. */
static void assert_sound_stream(Arena *arena, Bytes file, size_t most_raw) {
    Buffer stream = {0};
    size_t at = 8;
    while (at < file.size) {
        size_t size = load_big_endian(file.data + at);
        assert_int_equal(crc32(0, file.data + at + 4, (uInt)size + 4),
                         load_big_endian(file.data + at + 8 + size));
        if (memcmp(file.data + at + 4, "IDAT", 4) == 0) {
            buffer_append(&stream, file.data + at + 8, size);
        }
        at += size + 12;
    }
    assert_int_equal(at, file.size);
    uLongf raw_size = most_raw;
    uLong used = stream.size;
    assert_int_equal(uncompress2(arena_alloc(arena, most_raw), &raw_size, stream.data, &used), Z_OK);
    assert_int_equal(used, stream.size);
    buffer_free(&stream);
}

static Bytes round_trip(Arena *arena, Image image, Settings settings) {
    Bytes file = encode(arena, image, settings);
    size_t size = (size_t)image.w * (size_t)image.h * sizeof(Pixel);
    assert_sound_stream(arena, file, size + (size_t)image.h);
    uint8_t *decoded = arena_alloc(arena, size);
    spng_ctx *context = spng_ctx_new(0);
    assert_true(decoded && context);
    assert_int_equal(spng_set_png_buffer(context, file.data, file.size), 0);
    assert_int_equal(spng_decode_image(context, decoded, size, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS), 0);
    spng_ctx_free(context);
    assert_true(memcmp(decoded, image.pixels, size) == 0);
    return file;
}

static void assert_same_bytes(Bytes a, Bytes b) {
    assert_int_equal(a.size, b.size);
    assert_true(memcmp(a.data, b.data, a.size) == 0);
}

TEST(picks_the_smallest_color_type) {
    Arena arena = {0};
    Random random = {1};
    for (size_t i = 0; i < COUNT_OF(color_limits); i++) {
        Image image = draw(&arena, &random, (inlay_size){83, 71}, ART_NOISE, color_limits[i]);
        Bytes file = round_trip(&arena, image, (Settings){EFFORT_GOOD});
        assert_int_equal(file.data[COLOR_TYPE_OFFSET], color_limits[i].color_type);
        assert_int_equal(file.data[DEPTH_OFFSET], color_limits[i].depth);
        file = round_trip(&arena, image, (Settings){EFFORT_GOOD, .forces_rgba = true});
        assert_int_equal(file.data[COLOR_TYPE_OFFSET], 6);
    }
    arena_free(&arena);
}

TEST(keeps_every_pixel_and_best_is_never_larger) {
    Random random = {2};
    for (int i = 0; i < ART_COUNT * (int)COUNT_OF(color_limits); i++) {
        Arena arena = {0};
        inlay_size size = {random_between(&random, 1, i % 7 ? 90 : 300),
                           random_between(&random, 1, i % 7 ? 60 : 300)};
        Image image = draw(&arena, &random, size, (Art)(i % ART_COUNT), color_limits[i / ART_COUNT]);
        round_trip(&arena, image, (Settings){EFFORT_FAST});
        size_t good_size = round_trip(&arena, image, (Settings){EFFORT_GOOD}).size;
        assert_true(round_trip(&arena, image, (Settings){EFFORT_BEST}).size <= good_size);
        arena_free(&arena);
    }
}

TEST(writes_odd_sizes) {
    // Rows on either side of a group, a span and the window.
    static const inlay_size sizes[] = {{1, 1},    {2, 1},     {1, 16384}, {16384, 1}, {64, 3},
                                       {65, 3},   {66, 2},    {4096, 3},  {4097, 3},  {8191, 3},
                                       {8192, 3}, {10923, 3}, {16384, 3}, {32767, 2}};
    Random random = {3};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (int kind = 0; kind < 7 * ART_COUNT; kind++) {
            Arena arena = {0};
            Image image =
                draw(&arena, &random, sizes[i], (Art)(kind % ART_COUNT), color_limits[kind / ART_COUNT]);
            round_trip(&arena, image,
                       (Settings){kind == (int)i ? EFFORT_BEST : (Effort)random_below(&random, 2)});
            arena_free(&arena);
        }
    }
}

TEST(bytes_depend_on_neither_processor_nor_band_order) {
    Random random = {4};
    for (int kind = 0; kind < 6 * ART_COUNT; kind++) {
        Arena arena = {0};
        inlay_size size = {random_between(&random, 200, 400), random_between(&random, 170, 250)};
        Image image = draw(&arena, &random, size, (Art)(kind % ART_COUNT), color_limits[kind / ART_COUNT]);
        Effort effort = kind % 17 == 2 ? EFFORT_BEST : kind % 5 ? EFFORT_GOOD : EFFORT_FAST;
        unsetenv("INLAY_CPU");
        Bytes expected = round_trip(&arena, image, (Settings){effort});
        assert_same_bytes(expected, encode(&arena, image, (Settings){effort, .is_backwards = true}));
        setenv("INLAY_CPU", "sse2", 1);
        assert_same_bytes(expected, encode(&arena, image, (Settings){effort}));
        setenv("INLAY_CPU", "portable", 1);
        assert_same_bytes(expected, encode(&arena, image, (Settings){effort}));
        arena_free(&arena);
    }
    unsetenv("INLAY_CPU");
}

TEST(noise_hardly_grows_and_gradients_are_filtered) {
    Arena arena = {0};
    Random random = {5};
    inlay_size size = {600, 400};
    size_t raw_size = (size_t)size.w * (size_t)size.h * sizeof(Pixel);
    Image noise = draw(&arena, &random, size, ART_NOISE, color_limits[0]);
    Image smooth = draw(&arena, &random, size, ART_SMOOTH, color_limits[0]);
    for (Effort effort = EFFORT_FAST; effort <= EFFORT_GOOD; effort++) {
        assert_true(round_trip(&arena, noise, (Settings){effort}).size < raw_size + raw_size / 500);
        assert_true(round_trip(&arena, smooth, (Settings){effort}).size <
                    raw_size / (effort == EFFORT_FAST ? 5 : 10));
    }
    arena_free(&arena);
}

TEST(palette_and_key_ignore_the_order_of_pixels) {
    Pixel pixels[200];
    Random random = {6};
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        pixels[i] = (Pixel)random_next(&random);
    }
    ColorStats forwards = {0};
    ColorStats backwards = {0};
    color_stats_add(&forwards, pixels, COUNT_OF(pixels));
    for (size_t i = COUNT_OF(pixels); i-- > 0;) {
        color_stats_add(&backwards, pixels + i, 1);
    }
    PngPlan plans[2];
    png_plan(plans, (inlay_size){20, 10}, &forwards, EFFORT_GOOD);
    png_plan(plans + 1, (inlay_size){20, 10}, &backwards, EFFORT_GOOD);
    assert_int_equal(plans[0].palette.count, COUNT_OF(pixels));
    assert_memory_equal(plans[0].palette.colors, plans[1].palette.colors, sizeof pixels);
    assert_int_equal(plans[0].key, plans[1].key);
    color_stats_add(&backwards, (Pixel[]){0}, 1);
    png_plan(plans + 1, (inlay_size){20, 10}, &backwards, EFFORT_GOOD);
    assert_int_not_equal(plans[0].key, plans[1].key);
}

TEST(finds_its_mark_only_when_whole) {
    Arena arena = {0};
    const char *mark = "h\xC3\xA9ros.json";
    Bytes file = round_trip(&arena, (Image){(Pixel[]){0}, 1, 1}, (Settings){EFFORT_GOOD, .mark = mark});
    Bytes found = png_find_mark(file);
    assert_same_bytes(found, (Bytes){(const uint8_t *)mark, strlen(mark)});
    size_t end = (size_t)(found.data - file.data) + found.size;
    for (size_t size = 0; size < end; size++) {
        assert_null(png_find_mark((Bytes){arena_copy(&arena, file.data, size), size}).data);
    }
    uint8_t *foreign = arena_copy(&arena, file.data, file.size);
    assert_non_null(foreign);
    foreign[end - found.size - 6] ^= 1; // the keyword's last letter
    assert_null(png_find_mark((Bytes){foreign, file.size}).data);
    arena_free(&arena);
}

static void assert_complete_code(const uint32_t *counts, int symbol_count, int limit) {
    uint8_t lengths[HUFFMAN_MOST_SYMBOLS];
    huffman_lengths(counts, symbol_count, limit, lengths);
    int space = 0;
    for (int i = 0; i < symbol_count; i++) {
        assert_in_range(lengths[i], counts[i] > 0, limit);
        space += lengths[i] ? 1 << (limit - lengths[i]) : 0;
        for (int other = 0; other < symbol_count; other++) {
            assert_true(!counts[other] || counts[i] <= counts[other] || lengths[i] <= lengths[other]);
        }
    }
    assert_int_equal(space, 1 << limit);
}

TEST(huffman_codes_are_complete_and_within_their_limit) {
    uint32_t counts[HUFFMAN_MOST_SYMBOLS] = {0};
    assert_complete_code(counts, 30, 13);
    for (int i = 0; i < 30; i++) { // Fibonacci's numbers make the deepest tree
        counts[i] = i < 2 ? 1 : counts[i - 1] + counts[i - 2];
        assert_complete_code(counts, 30, 13);
        assert_complete_code(counts, 19, 7);
    }
    Random random = {7};
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < HUFFMAN_MOST_SYMBOLS; i++) {
            counts[i] = (uint32_t)(random_below(&random, 1 << random_below(&random, 15)) + round % 2);
        }
        assert_complete_code(counts, HUFFMAN_MOST_SYMBOLS, random_between(&random, 9, 15));
    }
    uint8_t lengths[5];
    huffman_lengths((uint32_t[]){8, 1, 4, 1, 2}, 5, 15, lengths);
    assert_memory_equal(lengths, ((uint8_t[]){1, 4, 2, 4, 3}), sizeof lengths);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(picks_the_smallest_color_type),
        cmocka_unit_test(keeps_every_pixel_and_best_is_never_larger),
        cmocka_unit_test(writes_odd_sizes),
        cmocka_unit_test(bytes_depend_on_neither_processor_nor_band_order),
        cmocka_unit_test(noise_hardly_grows_and_gradients_are_filtered),
        cmocka_unit_test(palette_and_key_ignore_the_order_of_pixels),
        cmocka_unit_test(finds_its_mark_only_when_whole),
        cmocka_unit_test(huffman_codes_are_complete_and_within_their_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
