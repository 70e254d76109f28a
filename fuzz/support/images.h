// What the targets that read image files share.
#ifndef INLAY_FUZZ_IMAGES_H
#define INLAY_FUZZ_IMAGES_H

#include "codec/read/reader.h"
#include "harness.h"

#include <libdeflate.h>

enum { QUICK_PIXELS = 1 << 15 };

/** It has no buffers yet, so they get the exact size, and the sanitiser sees overruns. */
static inline Decoder *fresh_decoder(void) {
    static Decoder *decoder;
    decoder =
        decoder ? decoder : decoder_create(NULL, NULL); // our own look at an SVG is fuzzed, not its drawing
    REQUIRE(decoder);
    decoder->most_pixels = QUICK_PIXELS;
    decoder_free_buffers(decoder);
    return decoder;
}

static inline void put_big_endian_32(uint8_t *at, uint32_t value) {
    value = __builtin_bswap32(value);
    memcpy(at, &value, sizeof value);
}

/** Only streams of one stored block, in which a changed byte is a changed sample. */
static inline void mend_zlib_streams(uint8_t *file, size_t size) {
    enum { STORED_HEAD = 7 };
    for (uint8_t *at = file; (at = memmem(at, size - (size_t)(at - file), "\x78\x01\x01", 3)); at++) {
        size_t left = size - (size_t)(at - file);
        size_t length = left >= STORED_HEAD ? little_endian_16(at + 3) : left;
        if (STORED_HEAD + length + ZLIB_TAIL <= left) {
            at[5] = (uint8_t)~at[3];
            at[6] = (uint8_t)~at[4];
            put_big_endian_32(at + STORED_HEAD + length, libdeflate_adler32(1, at + STORED_HEAD, length));
        }
    }
}

static inline void mend_png_chunks(uint8_t *file, size_t size) {
    for (size_t at = 8; at + 12 <= size && big_endian_32(file + at) <= size - at - 12;) {
        size_t end = at + 8 + big_endian_32(file + at);
        put_big_endian_32(file + end, libdeflate_crc32(0, file + at + 4, end - at - 4));
        at = end + 4;
    }
}

/** Most copies get right checksums, without which few changes would get past the first check. */
static inline Bytes prepare_file(Arena *arena, const uint8_t *data, size_t size) {
    uint8_t *copy = arena_copy(arena, data, size);
    Bytes file = {copy, size};
    REQUIRE(copy);
    if (size % 16 != 15) {
        mend_zlib_streams(copy, size);
        mend_png_chunks(copy, BYTES_MATCH(file, 1, "PNG") ? size : 0);
    }
    return file;
}

#endif
