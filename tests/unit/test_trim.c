#include "decoding.h"
#include "testing.h"

#include "image/expand.h"

#include <string.h>

enum { ROUNDS = 3000 };

typedef struct Scene {
    inlay_size size;
    size_t stride;
    uint8_t *indices;
    Pixel palette[PALETTE_SIZE];
    Image image;
    int threshold;
} Scene;

// A few specks on a background of one or two indices, which are mostly clear.
static void make_scene(Random *random, Arena *arena, Scene *scene) {
    static const int thresholds[] = {TRIM_OFF, 0, 0, 0, 1, 127, 128, 254, 255};
    static const unsigned alphas[] = {0, 0, 1, 2, 127, 128, 129, 255};
    inlay_size size = {random_between(random, 1, 1 << random_below(random, 8)),
                       random_between(random, 1, random_below(random, 4) ? 20 : 90)};
    *scene = (Scene){size, (size_t)size.w + (size_t)random_below(random, 5)};
    scene->threshold = thresholds[random_below(random, COUNT_OF(thresholds))];
    for (size_t i = 0; i < PALETTE_SIZE; i++) {
        scene->palette[i] = (Pixel)random_next(random) >> 8 | alphas[random_below(random, COUNT_OF(alphas))]
                                                                  << 24;
    }
    int backgrounds[] = {random_below(random, 256), random_below(random, 256)};
    scene->palette[backgrounds[0]] &= random_below(random, 8) ? 0xFFFFFF : UINT32_MAX;
    scene->palette[backgrounds[1]] &= 0xFFFFFF;
    int background_count = random_between(random, 1, 2);
    int speck_odds = size.w * size.h / random_between(random, 1, 6) + 1;
    scene->indices = arena_alloc(arena, scene->stride * (size_t)(size.h - 1) + (size_t)size.w);
    scene->image = (Image){ARENA_ARRAY(arena, Pixel, (size_t)(size.w * size.h)), size.w, size.h};
    for (int i = 0; i < size.w * size.h; i++) {
        int index = random_below(random, speck_odds) ? backgrounds[random_below(random, background_count)]
                                                     : random_below(random, 256);
        scene->indices[(size_t)(i / size.w) * scene->stride + (size_t)(i % size.w)] = (uint8_t)index;
        scene->image.pixels[i] = scene->palette[index];
    }
}

/** The same pixels in rows that are not aligned, with bytes between them that would count as visible. */
static const uint8_t *spread_rows(Arena *arena, Image image, size_t stride) {
    size_t row_size = (size_t)image.w * sizeof(Pixel);
    size_t size = 1 + stride * (size_t)(image.h - 1) + row_size;
    uint8_t *rows = (uint8_t *)memset(arena_alloc(arena, size), 255, size) + 1;
    for (int y = 0; y < image.h; y++) {
        memcpy(rows + (size_t)y * stride, image.pixels + y * image.w, row_size);
    }
    return rows;
}

TEST(every_level_trims_as_a_plain_search_does) {
    Random random = {1};
    int indexed_count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Arena arena = {0};
        Scene scene;
        make_scene(&random, &arena, &scene);
        size_t stride = (size_t)scene.size.w * sizeof(Pixel) + (size_t)random_below(&random, 7);
        const uint8_t *rgba = spread_rows(&arena, scene.image, stride);
        for (int level = 0; level < LEVEL_COUNT; level++) {
            TrimmedImage trimmed;
            assert_true(
                image_trim(level_at(level), rgba, scene.size, stride, scene.threshold, &arena, &trimmed));
            assert_trimmed_from(&trimmed, scene.image, scene.threshold);
            assert_true(image_trim_indexed(level_at(level), scene.indices, scene.size, scene.stride,
                                           scene.palette, scene.threshold, round % 2, &arena, &trimmed));
            assert_true(round % 2 || !trimmed.image.indexed);
            indexed_count += trimmed.image.indexed != NULL;
            assert_true(image_expand(&trimmed.image, &arena));
            assert_trimmed_from(&trimmed, scene.image, scene.threshold);
        }
        arena_free(&arena);
    }
    assert_true(indexed_count > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_level_trims_as_a_plain_search_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
