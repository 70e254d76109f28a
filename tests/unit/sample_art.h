// Image files for the tests of hosts.
#ifndef INLAY_TESTS_SAMPLE_ART_H
#define INLAY_TESTS_SAMPLE_ART_H

#include "base/hash.h"
#include "testing.h"

#include <string.h>

enum { TGA_HEADER = 18 };

/** A TGA file of an ellipse of noise. Each number gives another size. */
static inline Bytes sample_tga(Arena *arena, int number) {
    Random random = {(uint64_t)number};
    int w = 9 + 3 * number;
    int h = random_between(&random, 9, 40);
    size_t size = TGA_HEADER + (size_t)(w * h) * 4;
    uint8_t *file = arena_zeroed(arena, size, 1);
    assert_non_null(file);
    memcpy(file, (uint8_t[TGA_HEADER]){[2] = 2, [12] = (uint8_t)w, 0, (uint8_t)h, 0, 32, 0x28}, TGA_HEADER);
    for (int i = 0; i < w * h; i++) {
        int x = (2 * (i % w) + 1 - w) * h;
        int y = (2 * (i / w) + 1 - h) * w;
        uint32_t pixel = x * x + y * y < w * w * h * h ? (uint32_t)random_next(&random) | 0xFF000000 : 0;
        memcpy(file + TGA_HEADER + (size_t)i * 4, &pixel, 4);
    }
    return (Bytes){file, size};
}

/** Writes run_0.tga, run_1.tga and so on. */
static inline void write_sample_art(inlay_host *host, const char *folder, int count) {
    Arena arena = {0};
    for (int i = 0; i < count; i++) {
        Bytes file = sample_tga(&arena, i);
        const char *path = arena_printf(&arena, "%s/run_%d.tga", folder, i);
        assert_int_equal(inlay_host_write_file(host, path, file.data, file.size, NULL), INLAY_OK);
    }
    arena_free(&arena);
}

#endif
