#include "decoding.h"
#include "testing.h"

#include "base/buffer.h"

#include <spng.h>
#include <zlib.h>

static Image decode_with_spng(Arena *arena, Bytes file) {
    spng_ctx *context = spng_ctx_new(0);
    struct spng_ihdr header;
    assert_int_equal(spng_set_png_buffer(context, file.data, file.size), 0);
    assert_int_equal(spng_get_ihdr(context, &header), 0);
    size_t size = (size_t)header.width * header.height * sizeof(Pixel);
    Image image = {arena_alloc(arena, size), (int)header.width, (int)header.height};
    assert_int_equal(spng_decode_image(context, image.pixels, size, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS), 0);
    spng_ctx_free(context);
    return image;
}

static void assert_reads_as(Decoders *decoders, Bytes file, Image expected, int level, int threshold) {
    Decoded decoded;
    if (decoder_read(decoders->at_level[level], file, ".png", threshold, &decoders->arena, &decoded)) {
        fail_msg("%s", decoded.error);
    }
    assert_trimmed_from(&decoded.trimmed, expected, threshold);
    assert_false(decoded.has_more_frames);
}

static void assert_reads_as_spng(Decoders *decoders, Bytes file) {
    Image expected = decode_with_spng(&decoders->arena, file);
    for (int level = 0; level < LEVEL_COUNT; level++) {
        assert_reads_as(decoders, file, expected, level, TRIM_OFF);
        assert_reads_as(decoders, file, expected, level, 0);
    }
}

static void check_suite_file(Decoders *decoders, const char *name, Bytes file) {
    static const char *const causes[][2] = {{"xc1", "colour type 1"}, {"xc9", "colour type 9"},
                                            {"xcr", "signature"},     {"xlf", "signature"},
                                            {"xs", "signature"},      {"xd0", "bit depth 0"},
                                            {"xd3", "bit depth 3"},   {"xd9", "bit depth 99"},
                                            {"xdt", "no IDAT"},       {"xhd", "checksum of its IHDR"}};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (strncmp(name, causes[i][0], strlen(causes[i][0])) == 0) {
            assert_refused(decoders, file, causes[i][1]);
            return;
        }
    }
    if (strncmp(name, "xcs", 3) == 0) { // only its CRC is wrong, and its Adler-32 proves the pixels
        Image expected = decode_with_spng(
            &decoders->arena,
            test_read_file(&decoders->arena,
                           test_data_path(&decoders->arena, "corpus/formats/png/basn0g01.png")));
        assert_reads_as(decoders, file, expected, 0, TRIM_OFF);
    } else {
        assert_reads_as_spng(decoders, file);
    }
}

TEST(png_suite_reads_as_in_libspng) {
    assert_true(check_test_files("corpus/formats/png", "PNG", check_suite_file) > 170);
}

static void check_sprite(Decoders *decoders, const char *name, Bytes file) {
    (void)name;
    assert_reads_as(decoders, file, decode_with_spng(&decoders->arena, file), LEVEL_COUNT - 1, 0);
}

TEST(real_sprites_read_as_in_libspng) {
    assert_true(check_test_files("corpus/sprites", "PNG", check_sprite) > 10000);
}

/** A PNG's parts, which a test may alter before it joins them. */
typedef struct Draft {
    uint8_t header[13];
    Bytes palette, transparency, stream;
    size_t piece_size; /**< Of each IDAT. */
} Draft;

static void put_32(uint8_t *bytes, uint32_t value) {
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}

static void add_chunk(Buffer *file, const char *name, const uint8_t *content, size_t size) {
    uint8_t number[4];
    put_32(number, (uint32_t)size);
    buffer_append(file, number, 4);
    buffer_text(file, name);
    buffer_append(file, content, size);
    put_32(number, (uint32_t)crc32(0, file->data + file->size - size - 4, (uInt)size + 4));
    buffer_append(file, number, 4);
}

static Bytes join(Arena *arena, const Draft *draft) {
    Buffer file = {0};
    buffer_text(&file, "\x89PNG\r\n\x1A\n");
    add_chunk(&file, "IHDR", draft->header, sizeof draft->header);
    add_chunk(&file, "tEXt", (const uint8_t *)"a\0b", 3);
    if (draft->palette.size) {
        add_chunk(&file, "PLTE", draft->palette.data, draft->palette.size);
    }
    if (draft->transparency.size) {
        add_chunk(&file, "tRNS", draft->transparency.data, draft->transparency.size);
    }
    for (size_t done = 0; done < draft->stream.size; done += draft->piece_size) {
        add_chunk(&file, "IDAT", draft->stream.data + done,
                  min_size(draft->piece_size, draft->stream.size - done));
    }
    add_chunk(&file, "IEND", NULL, 0);
    Bytes joined = {arena_copy(arena, file.data, file.size), file.size};
    buffer_free(&file);
    return joined;
}

static Bytes random_bytes(Random *random, Arena *arena, size_t size) {
    uint8_t *bytes = arena_alloc(arena, size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)random_next(random);
    }
    return (Bytes){bytes, size};
}

// Any bytes are a valid result of any filter, so rows are drawn at random in their filtered form.
static Bytes random_stream(Random *random, Arena *arena, inlay_size size, int pixel_bits, bool interlaced,
                           int surplus) {
    static const int passes[][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                    {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    size_t room = ((size_t)size.w + 1) * (size_t)size.h * 16 + (size_t)surplus;
    uint8_t *rows = arena_alloc(arena, room);
    fill_like_image(random, rows, room);
    int filter_count = random_between(random, 1, 5);
    size_t used = 0;
    for (int pass = interlaced; pass < (interlaced ? 8 : 1); pass++) {
        int w = (size.w - passes[pass][0] + passes[pass][2] - 1) / passes[pass][2];
        for (int y = passes[pass][1]; w && y < size.h; y += passes[pass][3]) {
            rows[used] = (uint8_t)random_below(random, filter_count);
            used += 1 + (size_t)(w * pixel_bits + 7) / 8;
        }
    }
    uLongf packed_size = compressBound(room);
    uint8_t *packed = arena_alloc(arena, packed_size);
    assert_int_equal(compress2(packed, &packed_size, rows, used + (size_t)surplus, random_below(random, 10)),
                     Z_OK);
    return (Bytes){packed, packed_size};
}

static Draft random_draft(Random *random, Arena *arena, int longest_side, int surplus) {
    static const struct {
        uint8_t type, depth, channels;
    } layouts[] = {{0, 1, 1}, {0, 2, 1}, {0, 4, 1}, {0, 8, 1}, {0, 16, 1}, {2, 8, 3},  {2, 16, 3}, {3, 1, 1},
                   {3, 2, 1}, {3, 4, 1}, {3, 8, 1}, {4, 8, 2}, {4, 16, 2}, {6, 16, 4}, {6, 8, 4},  {6, 8, 4}};
    static const uint8_t black[6] = {0};
    int layout = random_below(random, COUNT_OF(layouts));
    int channels = layouts[layout].channels;
    int depth = layouts[layout].depth;
    inlay_size size = {random_between(random, 1, longest_side), random_between(random, 1, longest_side)};
    bool interlaced = random_below(random, 3) == 0;
    Draft draft = {{[8] = (uint8_t)depth, layouts[layout].type, [12] = interlaced}};
    put_32(draft.header, (uint32_t)size.w);
    put_32(draft.header + 4, (uint32_t)size.h);
    if (layouts[layout].type == 3) {
        draft.palette = random_bytes(random, arena, (size_t)3 << depth);
        draft.transparency = (Bytes){black, 1};
        if (random_below(random, 2)) {
            draft.transparency = random_bytes(random, arena, (size_t)random_between(random, 0, 1 << depth));
        }
    } else if (channels % 2 && random_below(random, 2)) {
        draft.transparency = (Bytes){black, 2 * (size_t)channels};
    }
    draft.piece_size = random_below(random, 2) ? SIZE_MAX / 2 : (size_t)random_between(random, 1, 300);
    draft.stream = random_stream(random, arena, size, depth * channels, interlaced, surplus);
    return draft;
}

TEST(random_files_read_as_in_libspng) {
    Random random = {4};
    Decoders decoders = decoders_create();
    for (int round = 0; round < 2500; round++) {
        Draft draft = random_draft(&random, &decoders.arena, 70, round % 10 ? 0 : round);
        assert_reads_as_spng(&decoders, join(&decoders.arena, &draft));
        arena_free(&decoders.arena);
    }
    decoders_destroy(&decoders);
}

enum { TEXT_CONTENT = 41, END_CHUNK_SIZE = 12, CRC_SIZE = 4 };

TEST(a_cut_or_altered_file_is_refused_doubted_or_exact) {
    Random random = {5};
    Decoders decoders = decoders_create();
    for (int round = 0; round < 120; round++) {
        Draft draft = random_draft(&random, &decoders.arena, 10, 0);
        Bytes file = join(&decoders.arena, &draft);
        Image expected = decode_with_spng(&decoders.arena, file);
        for (size_t size = 4; size < file.size; size++) {
            if (size >= file.size - END_CHUNK_SIZE - CRC_SIZE) {
                assert_reads_as(&decoders, (Bytes){file.data, size}, expected, 0, 0);
                continue;
            }
            Decoded decoded;
            if (decoders_read(&decoders, (Bytes){file.data, size}, &decoded) == INLAY_OK) {
                assert_trimmed_from(&decoded.trimmed, expected, TRIM_OFF);
            } else {
                assert_non_null(strstr(decoded.error, "cut short"));
            }
        }
        for (size_t i = 0; i < file.size; i++) {
            uint8_t *altered = arena_copy(&decoders.arena, file.data, file.size);
            altered[i] ^= 1 << random_below(&random, 8);
            Decoded decoded;
            // One flipped bit can leave the Adler-32 of such small images unchanged.
            if (decoders_read(&decoders, (Bytes){altered, file.size}, &decoded) == INLAY_OK &&
                !decoded.warning) {
                assert_trimmed_from(&decoded.trimmed, expected, TRIM_OFF);
            }
        }
        arena_free(&decoders.arena);
    }
    decoders_destroy(&decoders);
}

TEST(harmless_faults_are_accepted) {
    Random random = {6};
    Decoders decoders = decoders_create();
    Arena *arena = &decoders.arena;
    Draft draft = random_draft(&random, arena, 40, 0);
    Bytes file = join(arena, &draft);
    Image expected = decode_with_spng(arena, file);

    uint8_t *altered = memcpy(arena_zeroed(arena, file.size + 100, 1), file.data, file.size);
    assert_reads_as(&decoders, (Bytes){altered, file.size + 100}, expected, 0, 0);
    altered[TEXT_CONTENT] ^= 1;
    assert_reads_as(&decoders, (Bytes){altered, file.size}, expected, 0, 0);
    altered[file.size - END_CHUNK_SIZE - 1] ^= 1;
    assert_reads_as(&decoders, (Bytes){altered, file.size}, expected, 0, 0);
    Decoded decoded;
    assert_int_equal(decoders_read(&decoders, (Bytes){altered, file.size}, &decoded), INLAY_OK);
    assert_non_null(decoded.warning);
    assert_int_equal(decoders_read(&decoders, file, &decoded), INLAY_OK);
    assert_null(decoded.warning);
    altered[file.size - END_CHUNK_SIZE - CRC_SIZE - 1] ^= 1;
    assert_refused(&decoders, (Bytes){altered, file.size}, "checksums");

    ((uint8_t *)draft.stream.data)[draft.stream.size - 1] ^= 1;
    assert_reads_as(&decoders, join(arena, &draft), expected, 0, 0);
    decoders_destroy(&decoders);
}

TEST(a_size_past_the_limits_or_the_data_is_refused) {
    static const struct {
        uint32_t w, h;
        const char *words;
    } cases[] = {{32769, 1, "limit of 32768"},        {UINT32_MAX, UINT32_MAX, "limit of 32768"},
                 {16385, 16384, "268 million"},       {16384, 16384, "too little pixel data"},
                 {32768, 1, "too little pixel data"}, {0, 1, "width or height"}};
    Random random = {7};
    Decoders decoders = decoders_create();
    Draft draft = random_draft(&random, &decoders.arena, 4, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_32(draft.header, cases[i].w);
        put_32(draft.header + 4, cases[i].h);
        assert_refused(&decoders, join(&decoders.arena, &draft), cases[i].words);
    }
    decoders_destroy(&decoders);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_suite_reads_as_in_libspng),
        cmocka_unit_test(real_sprites_read_as_in_libspng),
        cmocka_unit_test(random_files_read_as_in_libspng),
        cmocka_unit_test(a_cut_or_altered_file_is_refused_doubted_or_exact),
        cmocka_unit_test(harmless_faults_are_accepted),
        cmocka_unit_test(a_size_past_the_limits_or_the_data_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
