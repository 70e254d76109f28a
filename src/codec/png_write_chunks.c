// The chunks before and after the bands.
#include "codec/png_write_chunks.h"

#include "codec/png_write.h"

#include <libdeflate.h>

enum { HEADER_SIZE = 13, ADLER_MODULUS = 65521 };

static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};

/** An iTXt chunk's keyword, then zeros for its end, no compression, no language and no translation. */
static const char mark_prefix[] = "inlay\0\0\0\0";

static void store_big_endian(uint8_t *bytes, uint32_t value) {
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}

void png_frame_chunk(uint8_t *chunk, const char *type, size_t size) {
    store_big_endian(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    store_big_endian(chunk + CHUNK_LEAD + size, libdeflate_crc32(0, chunk + 4, 4 + size));
}

/** Gives where the chunk starts, for end_chunk. */
static size_t start_chunk(Buffer *buffer) {
    size_t start = buffer->size;
    buffer_append(buffer, (uint8_t[CHUNK_LEAD]){0}, CHUNK_LEAD);
    return start;
}

static void end_chunk(Buffer *buffer, size_t start, const char *type) {
    buffer_append(buffer, (uint8_t[4]){0}, 4);
    if (!buffer->failed) {
        png_frame_chunk(buffer->data + start, type, buffer->size - start - CHUNK_FRAME);
    }
}

static void write_chunk(Buffer *buffer, const char *type, const uint8_t *content, size_t size) {
    size_t start = start_chunk(buffer);
    buffer_append(buffer, content, size);
    end_chunk(buffer, start, type);
}

static void write_palette(Buffer *head, const Palette *palette) {
    uint8_t colors[PALETTE_SIZE * 3] = {0};
    uint8_t alphas[PALETTE_SIZE];
    size_t alpha_count = 0;
    for (int i = 0; i < palette->count; i++) {
        memcpy(colors + 3 * i, &palette->colors[i], 3);
        if (pixel_alpha(palette->colors[i]) < 255) { // these come first
            alphas[alpha_count++] = (uint8_t)pixel_alpha(palette->colors[i]);
        }
    }
    write_chunk(head, "PLTE", colors, 3 * (size_t)palette->count);
    if (alpha_count) {
        write_chunk(head, "tRNS", alphas, alpha_count);
    }
}

void png_write_head(Buffer *head, const PngPlan *plan, const char *mark) {
    buffer_append(head, signature, sizeof signature);
    uint8_t header[HEADER_SIZE] = {
        [8] = (uint8_t)min_int(plan->pixel_bits, 8), [9] = (uint8_t)plan->color_type};
    store_big_endian(header, (uint32_t)plan->w);
    store_big_endian(header + 4, (uint32_t)plan->h);
    write_chunk(head, "IHDR", header, sizeof header);
    if (mark) {
        size_t start = start_chunk(head);
        buffer_append(head, mark_prefix, sizeof mark_prefix);
        buffer_text(head, mark);
        end_chunk(head, start, "iTXt");
    }
    if (plan->color_type == PNG_WRITE_PALETTE) {
        write_palette(head, &plan->palette);
    }
    static const uint8_t zlib_header[] = {0x78, 0x5E};
    write_chunk(head, "IDAT", zlib_header, sizeof zlib_header);
}

static uint32_t join_adlers(const PngBand *bands, int count) {
    uint64_t sum = 1;
    uint64_t sum_of_sums = 0;
    for (int i = 0; i < count; i++) {
        // Each band's sums started from 1 instead of from the sum so far.
        uint64_t missed = sum + ADLER_MODULUS - 1;
        sum_of_sums = (sum_of_sums + (bands[i].adler >> 16) + missed * bands[i].raw_size) % ADLER_MODULUS;
        sum = (missed + (bands[i].adler & 0xFFFF)) % ADLER_MODULUS;
    }
    return (uint32_t)(sum_of_sums << 16 | sum);
}

void png_write_tail(Buffer *tail, const PngPlan *plan, const PngBand *bands) {
    uint8_t ending[6] = {0x03, 0x00}; // an empty block, marked as the last
    store_big_endian(ending + 2, join_adlers(bands, plan->band_count));
    write_chunk(tail, "IDAT", ending, sizeof ending);
    end_chunk(tail, start_chunk(tail), "IEND");
}

inlay_size png_find_size(Bytes file_start) {
    size_t at = sizeof signature + CHUNK_LEAD;
    if (file_start.size < at + HEADER_SIZE || memcmp(file_start.data, signature, sizeof signature) != 0) {
        return (inlay_size){0};
    }
    const uint8_t *sides = file_start.data + at; // no page needs more than two bytes for each
    return (inlay_size){sides[2] << 8 | sides[3], sides[6] << 8 | sides[7]};
}

Bytes png_find_mark(Bytes file_start) {
    size_t chunk_start = sizeof signature + CHUNK_FRAME + HEADER_SIZE;
    size_t mark_start = chunk_start + CHUNK_LEAD + sizeof mark_prefix;
    if (file_start.size < mark_start || memcmp(file_start.data, signature, sizeof signature) != 0) {
        return (Bytes){0};
    }
    const uint8_t *chunk = file_start.data + chunk_start;
    size_t size = (size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
    if (memcmp(chunk + 4, "iTXt", 4) != 0 ||
        memcmp(chunk + CHUNK_LEAD, mark_prefix, sizeof mark_prefix) != 0 || size < sizeof mark_prefix ||
        size - sizeof mark_prefix > file_start.size - mark_start) {
        return (Bytes){0};
    }
    return (Bytes){file_start.data + mark_start, size - sizeof mark_prefix};
}
