// Walks a PNG file's chunks. Only those that decide the pixels are checked, so damage to others does no harm.
#include "codec/read/png.h"

#include <libdeflate.h>
#include <stdio.h>

enum { CHUNK_HEAD = 8, CHUNK_FRAME = 12, HEADER_SIZE = 13, ANIMATION_SIZE = 8 };

bool png_next_chunk(Bytes file, size_t *offset, PngChunk *chunk) {
    size_t left = file.size - *offset;
    if (left < CHUNK_HEAD) {
        return false;
    }
    const uint8_t *start = file.data + *offset;
    uint64_t length = big_endian_32(start);
    *chunk = (PngChunk){
        start + 4, {start + CHUNK_HEAD, min_size(length, left - CHUNK_HEAD)}, length + CHUNK_FRAME <= left};
    *offset += chunk->is_whole ? length + CHUNK_FRAME : left;
    return true;
}

static bool chunk_is_proven(const PngChunk *chunk) {
    return chunk->is_whole && libdeflate_crc32(0, chunk->name, chunk->content.size + 4) ==
                                  big_endian_32(chunk->content.data + chunk->content.size);
}

inlay_status png_check_chunk(Reader *reader, const PngChunk *chunk) {
    if (chunk_is_proven(chunk)) {
        return INLAY_OK;
    }
    char cause[48];
    snprintf(cause, sizeof cause, "the checksum of its %.4s chunk is wrong", (const char *)chunk->name);
    return chunk->is_whole ? reader_damaged(reader, cause) : reader_cut_short(reader);
}

static inlay_status read_pixel_layout(Reader *reader, const uint8_t *header, PngFile *png) {
    static const struct {
        int channels, least_depth, most_depth;
    } types[] = {[PNG_TYPE_GREY] = {1, 1, 16},
                 [PNG_TYPE_RGB] = {3, 8, 16},
                 [PNG_TYPE_PALETTE] = {1, 1, 8},
                 [PNG_TYPE_GREY_ALPHA] = {2, 8, 16},
                 [PNG_TYPE_RGBA] = {4, 8, 16}};
    char cause[64];
    int depth = header[8];
    size_t type = header[9];
    if (type >= COUNT_OF(types) || !types[type].channels) {
        snprintf(cause, sizeof cause, "there is no colour type %d", header[9]);
        return reader_damaged(reader, cause);
    }
    if (depth < types[type].least_depth || depth > types[type].most_depth || (depth & (depth - 1))) {
        snprintf(cause, sizeof cause, "colour type %d has no bit depth %d", header[9], depth);
        return reader_damaged(reader, cause);
    }
    if (header[10] || header[11] || header[12] > 1) {
        return reader_damaged(reader, "its compression, filter or interlace method is unknown");
    }
    *png = (PngFile){(PngColorType)type, depth, types[type].channels, header[12] == 1};
    return INLAY_OK;
}

static inlay_status read_header(Reader *reader, size_t *offset, PngFile *png) {
    PngChunk chunk;
    if (reader->file.size < PNG_SIGNATURE_SIZE + CHUNK_FRAME + HEADER_SIZE) {
        return reader_cut_short(reader);
    }
    if (!BYTES_MATCH(reader->file, 0, "\x89PNG\r\n\x1A\n")) {
        reader_explain(reader, "the PNG signature is damaged, as by a transfer in text mode; copy the file "
                               "again as binary (for Git, put \"*.png binary\" in .gitattributes)");
        return INLAY_BAD_INPUT;
    }
    bool found = png_next_chunk(reader->file, offset, &chunk);
    if (found && png_chunk_is(&chunk, "CgBI")) {
        reader_explain(reader, "this is Apple's CgBI variant of PNG, which cannot be read; use the original "
                               "file, or run `pngcrush -revert-iphone-optimizations`");
        return INLAY_BAD_INPUT;
    }
    if (!found || !png_chunk_is(&chunk, "IHDR") || chunk.content.size != HEADER_SIZE) {
        return reader_damaged(reader, "it does not start with an IHDR chunk");
    }
    const uint8_t *header = chunk.content.data;
    inlay_status status = png_check_chunk(reader, &chunk);
    status = status ? status : read_pixel_layout(reader, header, png);
    return status ? status : reader_set_size(reader, big_endian_32(header), big_endian_32(header + 4));
}

/** A lone chunk stays where it is. */
bool png_add_to_stream(Reader *reader, const PngChunk *chunk, size_t skipped, PngFile *png) {
    Bytes content = {chunk->content.data + skipped, chunk->content.size - skipped};
    bool is_first = !png->stream.data;
    png->stream_is_proven = (is_first || png->stream_is_proven) && chunk_is_proven(chunk);
    if (is_first) {
        png->stream = content;
        return true;
    }
    uint8_t *joined = scratch_reserve(&reader->decoder->packed, reader->file.size);
    if (!joined) {
        return false;
    }
    if (png->stream.data != joined) {
        png->stream.data = memcpy(joined, png->stream.data, png->stream.size);
    }
    memcpy(joined + png->stream.size, content.data, content.size);
    png->stream.size += content.size;
    return true;
}

// Damage to the name of tRNS must not pass for a chunk that can be ignored: the image would turn opaque.
static bool is_nearly_transparency(const PngChunk *chunk) {
    int same = 0;
    for (int i = 0; i < 4; i++) {
        same += chunk->name[i] == (uint8_t) "tRNS"[i];
    }
    return same == 3;
}

static void note_hint(const PngChunk *chunk, PngFile *png) {
    static const char names[PNG_HINT_COUNT][5] = {"cICP", "iCCP", "sRGB", "gAMA", "cHRM", "eXIf"};
    for (size_t i = 0; i < PNG_HINT_COUNT; i++) {
        if (png_chunk_is(chunk, names[i]) && !png->hints[i].size && chunk_is_proven(chunk)) {
            png->hints[i] = chunk->content;
        }
    }
}

static inlay_status read_chunk(Reader *reader, const PngChunk *chunk, PngFile *png) {
    if (png_chunk_is(chunk, "IDAT")) {
        return png_add_to_stream(reader, chunk, 0, png) ? INLAY_OK : reader_no_memory(reader);
    }
    if (png_chunk_is(chunk, "PLTE") && png->type == PNG_TYPE_PALETTE && !png->palette.data) {
        png->palette = chunk->content;
        return png_check_chunk(reader, chunk);
    }
    bool has_alpha = png->type == PNG_TYPE_GREY_ALPHA || png->type == PNG_TYPE_RGBA;
    if (png_chunk_is(chunk, "tRNS") && !has_alpha && !png->transparency.data) {
        png->transparency = chunk->content;
        return png_check_chunk(reader, chunk);
    }
    note_hint(chunk, png);
    bool is_lost = !has_alpha && is_nearly_transparency(chunk) && !chunk_is_proven(chunk);
    return is_lost ? reader_damaged(reader, "the checksum of its tRNS chunk is wrong") : INLAY_OK;
}

inlay_status png_read_chunks(Reader *reader, PngFile *png) {
    size_t offset = PNG_SIGNATURE_SIZE;
    inlay_status status = read_header(reader, &offset, png);
    png->ends_early = true;
    for (PngChunk chunk; !status && png->ends_early && png_next_chunk(reader->file, &offset, &chunk);) {
        png->ends_early = !png_chunk_is(&chunk, "IEND");
        if (png_chunk_is(&chunk, "acTL") && !png->stream.data && chunk.content.size == ANIMATION_SIZE) {
            png->animation = chunk.content.data;
            reader->decoded->has_more_frames |= big_endian_32(png->animation) > 1;
        }
        reader->decoded->has_more_frames |= png->animation && png_chunk_is(&chunk, "fdAT");
        status = read_chunk(reader, &chunk, png);
    }
    if (status) {
        return status;
    }
    if (!png->stream.data) {
        return png->ends_early ? reader_cut_short(reader) : reader_damaged(reader, "it has no IDAT chunk");
    }
    if (png->type == PNG_TYPE_PALETTE && png->palette.size < 3) {
        return reader_damaged(reader, "it has no palette");
    }
    return INLAY_OK;
}
