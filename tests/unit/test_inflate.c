#include "decoding.h"
#include "testing.h"

#include "codec/read/inflate.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum { RAW_DEFLATE = -15 };

static Bytes random_data(Random *random, Arena *arena, int size_bits) {
    size_t size = (size_t)random_below(random, 1 << random_between(random, 1, size_bits));
    uint8_t *data = arena_alloc(arena, size);
    fill_like_image(random, data, size);
    return (Bytes){data, size};
}

/** By zlib with any level and strategy, in blocks of any size, or by libdeflate. */
static Bytes compress_somehow(Random *random, Arena *arena, Bytes data) {
    size_t room = data.size * 2 + 1024;
    uint8_t *packed = arena_alloc(arena, room);
    size_t size = 0;
    if (random_below(random, 4) == 0) {
        struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(random_between(random, 1, 10));
        size = libdeflate_deflate_compress(compressor, data.data, data.size, packed, room);
        libdeflate_free_compressor(compressor);
    } else {
        z_stream zlib = {.next_in = data.data, .next_out = packed, .avail_out = (uInt)room};
        int level = random_below(random, 10);
        int memory = random_between(random, 1, 9);
        int strategy = random_between(random, Z_DEFAULT_STRATEGY, Z_FIXED);
        assert_int_equal(deflateInit2(&zlib, level, Z_DEFLATED, RAW_DEFLATE, memory, strategy), Z_OK);
        zlib.avail_in = (uInt)random_between(random, 0, (int)data.size);
        assert_int_equal(deflate(&zlib, random_below(random, 2) ? Z_SYNC_FLUSH : Z_PARTIAL_FLUSH), Z_OK);
        zlib.avail_in = (uInt)(data.size - zlib.total_in);
        assert_int_equal(deflate(&zlib, Z_FINISH), Z_STREAM_END);
        size = zlib.total_out;
        deflateEnd(&zlib);
    }
    return (Bytes){arena_copy(arena, packed, size), size};
}

static Inflated inflate_into(Inflater *inflater, int level, Bytes stream, size_t room, Arena *arena,
                             uint8_t **output) {
    *output = arena_alloc(arena, room + INFLATE_SLACK);
    return inflater_run(inflater, level_at(level), stream, *output, room);
}

TEST(streams_of_other_compressors_come_back) {
    Random random = {2};
    Inflater *inflater = inflater_create(NULL);
    for (int round = 0; round < 900; round++) {
        Arena arena = {0};
        Bytes data = random_data(&random, &arena, 18);
        Bytes stream = compress_somehow(&random, &arena, data);
        for (int level = 0; level < LEVEL_COUNT; level++) {
            uint8_t *output = NULL;
            Inflated inflated = inflate_into(inflater, level, stream, data.size, &arena, &output);
            assert_int_equal(inflated.status, INFLATE_DONE);
            assert_int_equal(inflated.used, stream.size);
            assert_int_equal(inflated.made, data.size);
            assert_true(memcmp(output, data.data, data.size) == 0);
            if (data.size) {
                size_t room = (size_t)random_below(&random, (int)data.size);
                inflated = inflate_into(inflater, level, stream, room, &arena, &output);
                assert_int_equal(inflated.status, INFLATE_NEEDS_ROOM);
            }
            size_t part = (size_t)random_below(&random, (int)stream.size);
            Bytes cut = {arena_copy(&arena, stream.data, part), part};
            assert_int_equal(inflate_into(inflater, level, cut, data.size, &arena, &output).status,
                             INFLATE_INVALID);
        }
        arena_free(&arena);
    }
    free(inflater);
}

// zlib also refuses codes that are merely incomplete, so only what it accepts can be compared.
TEST(altered_streams_that_zlib_accepts_give_the_same_bytes) {
    enum { ROOM = 8192 };
    Random random = {3};
    Inflater *inflater = inflater_create(NULL);
    int accepted = 0;
    for (int round = 0; round < 6000; round++) {
        Arena arena = {0};
        Bytes stream = compress_somehow(&random, &arena, random_data(&random, &arena, 12));
        ((uint8_t *)stream.data)[random_below(&random, (int)stream.size)] ^= 1 << random_below(&random, 8);
        uint8_t expected[ROOM];
        z_stream zlib = {stream.data, (uInt)stream.size, .next_out = expected, .avail_out = ROOM};
        assert_int_equal(inflateInit2(&zlib, RAW_DEFLATE), Z_OK);
        uint8_t *output = NULL;
        Inflated inflated = inflate_into(inflater, round % LEVEL_COUNT, stream, ROOM, &arena, &output);
        if (inflate(&zlib, Z_FINISH) == Z_STREAM_END) {
            assert_int_equal(inflated.status, INFLATE_DONE);
            assert_int_equal(inflated.made, zlib.total_out);
            assert_true(memcmp(output, expected, inflated.made) == 0);
            accepted++;
        }
        inflateEnd(&zlib);
        arena_free(&arena);
    }
    assert_in_range(accepted, 1000, 5000);
    free(inflater);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_of_other_compressors_come_back),
        cmocka_unit_test(altered_streams_that_zlib_accepts_give_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
