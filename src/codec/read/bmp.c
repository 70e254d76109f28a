// Windows and OS/2 bitmaps.
#include "codec/read/color.h"
#include "codec/read/cursor.h"
#include "codec/read/sample.h"

#include <stdio.h>
#include <stdlib.h>

enum { FILE_HEAD = 14, CORE_HEADER = 12, INFO_HEADER = 40, ALPHA_HEADER = 56, LONGEST_HEADER = 124 };
enum { STORED_PLAIN, STORED_RLE8, STORED_RLE4, STORED_MASKS, STORED_JPEG, STORED_PNG, STORED_ALPHA_MASKS };
enum { RED, GREEN, BLUE, ALPHA, CHANNEL_COUNT };

typedef struct Bmp {
    size_t header_size;
    int64_t w, h; /**< The height is negative if the top row comes first. */
    int depth;
    uint32_t storage;
    uint32_t color_count;
    uint32_t masks[CHANNEL_COUNT];
    Bytes data;
    Pixel palette[PALETTE_SIZE];
} Bmp;

static bool is_windows_header(size_t size) {
    return size == INFO_HEADER || size == 52 || size == ALPHA_HEADER || size == 108 || size == LONGEST_HEADER;
}

static bool is_bmp(Bytes file) {
    if (!BYTES_MATCH(file, 0, "BM") || file.size < FILE_HEAD + 4) {
        return false;
    }
    size_t size = little_endian_32(file.data + FILE_HEAD);
    return size == CORE_HEADER || (size >= 16 && size <= LONGEST_HEADER);
}

static void read_masks(const uint8_t *header, Bmp *bmp) {
    static const uint32_t narrow[] = {0x7C00, 0x03E0, 0x001F};
    static const uint32_t wide[] = {0xFF0000, 0x00FF00, 0x0000FF};
    for (size_t i = 0; i < CHANNEL_COUNT; i++) {
        bmp->masks[i] = little_endian_32(header + INFO_HEADER + 4 * i);
    }
    bool has_alpha_mask = is_windows_header(bmp->header_size) && bmp->header_size >= ALPHA_HEADER;
    if (bmp->storage == STORED_PLAIN) {
        memcpy(bmp->masks, bmp->depth == 16 ? narrow : wide, sizeof wide);
        has_alpha_mask &= bmp->depth == 32 && bmp->masks[ALPHA] == 0xFF000000;
    }
    if (!has_alpha_mask && bmp->storage != STORED_ALPHA_MASKS) {
        bmp->masks[ALPHA] = 0;
    }
}

static inlay_status read_header(Reader *reader, Bmp *bmp) {
    Bytes file = reader->file;
    size_t size = little_endian_32(file.data + FILE_HEAD);
    size_t offset = little_endian_32(file.data + 10);
    if (FILE_HEAD + size > file.size || offset >= file.size) {
        return reader_cut_short(reader);
    }
    if (offset < FILE_HEAD + size) {
        return reader_damaged(reader, "its pixels overlap its header");
    }
    // Fields that a short header leaves out are 0, but masks may follow the Windows one.
    uint8_t header[LONGEST_HEADER] = {0};
    memcpy(header, file.data + FILE_HEAD,
           size == INFO_HEADER ? min_size(offset - FILE_HEAD, ALPHA_HEADER) : size);
    bool is_core = size == CORE_HEADER;
    bmp->header_size = size;
    bmp->w = is_core ? (int32_t)little_endian_16(header + 4) : (int32_t)little_endian_32(header + 4);
    bmp->h = is_core ? (int32_t)little_endian_16(header + 6) : (int32_t)little_endian_32(header + 8);
    bmp->depth = (int)little_endian_16(header + (is_core ? 10 : 14));
    bmp->storage = little_endian_32(header + 16);
    bmp->color_count = little_endian_32(header + 32);
    bmp->data = (Bytes){file.data + offset, file.size - offset};
    read_masks(header, bmp);
    return INLAY_OK;
}

static inlay_status check_storage(Reader *reader, const Bmp *bmp) {
    int depth = bmp->depth;
    bool has_masks = bmp->storage == STORED_MASKS || bmp->storage == STORED_ALPHA_MASKS;
    bool is_plain_depth = depth == 24 || (depth >= 1 && depth <= 32 && !(depth & (depth - 1)));
    if ((bmp->storage == STORED_PLAIN && is_plain_depth) || (bmp->storage == STORED_RLE8 && depth == 8) ||
        (bmp->storage == STORED_RLE4 && depth == 4)) {
        return INLAY_OK;
    }
    if (has_masks && is_plain_depth && depth >= 16) {
        bool has_color = bmp->masks[RED] || bmp->masks[GREEN] || bmp->masks[BLUE];
        return has_color ? INLAY_OK : reader_damaged(reader, "its colour masks are empty");
    }
    char feature[80];
    snprintf(feature, sizeof feature, "%d bits a pixel and compression method %lu", depth,
             (unsigned long)bmp->storage);
    return reader_unsupported(reader, feature);
}

static inlay_status read_palette(Reader *reader, Bmp *bmp) {
    const uint8_t *entries = reader->file.data + FILE_HEAD + bmp->header_size;
    size_t entry_size = bmp->header_size == CORE_HEADER ? 3 : 4;
    size_t count = min_size((size_t)(bmp->data.data - entries) / entry_size,
                            bmp->color_count ? bmp->color_count : PALETTE_SIZE);
    for (size_t i = 0; i < PALETTE_SIZE; i++) {
        bmp->palette[i] =
            i < count ? pixel_from_bgr(entries + i * entry_size, 255) : pixel_make(0, 0, 0, 255);
    }
    return count ? INLAY_OK : reader_damaged(reader, "it has no palette");
}

static Pixel *canvas_row(const Reader *reader, const Bmp *bmp, size_t stored_row) {
    size_t y = bmp->h < 0 ? stored_row : (size_t)reader->size.h - 1 - stored_row;
    return (Pixel *)reader->decoder->canvas.data + y * (size_t)reader->size.w;
}

static inline unsigned masked_sample(uint32_t bits, uint32_t mask, unsigned if_absent) {
    return mask ? sample_to_byte((bits & mask) >> __builtin_ctz(mask), mask >> __builtin_ctz(mask))
                : if_absent;
}

static void read_masked_row(const Bmp *bmp, const uint8_t *row, Pixel *pixels) {
    for (int x = 0; x < bmp->w; x++, row += bmp->depth / 8) {
        uint32_t bits = bmp->depth == 32   ? little_endian_32(row)
                        : bmp->depth == 24 ? little_endian_16(row) | (uint32_t)row[2] << 16
                                           : little_endian_16(row);
        pixels[x] =
            pixel_make(masked_sample(bits, bmp->masks[RED], 0), masked_sample(bits, bmp->masks[GREEN], 0),
                       masked_sample(bits, bmp->masks[BLUE], 0), masked_sample(bits, bmp->masks[ALPHA], 255));
    }
}

static inlay_status read_rows(Reader *reader, const Bmp *bmp) {
    size_t w = (size_t)reader->size.w;
    size_t row_size = (w * (size_t)bmp->depth + 7) / 8;
    size_t stride = (row_size + 3) / 4 * 4;
    if (stride * (size_t)(reader->size.h - 1) + row_size > bmp->data.size) {
        return reader_cut_short(reader);
    }
    uint8_t *indices = scratch_reserve(&reader->decoder->samples, w);
    if (!indices || !reader_canvas(reader)) {
        return reader_no_memory(reader);
    }
    for (size_t y = 0; y < (size_t)reader->size.h; y++) {
        const uint8_t *row = bmp->data.data + y * stride;
        if (bmp->depth > 8) {
            read_masked_row(bmp, row, canvas_row(reader, bmp, y));
        } else {
            expand_bits(row, w, bmp->depth, indices);
            expand_indices(reader->decoder->cpu, indices, w, bmp->palette, canvas_row(reader, bmp, y));
        }
    }
    return INLAY_OK;
}

/** `step` is 0 to repeat one byte. Writers pad rows, so what passes the right edge is dropped. */
static void draw_run(const Bmp *bmp, const uint8_t *bytes, size_t step, size_t count, Pixel *row, size_t x) {
    for (size_t i = 0; i < count && x + i < (size_t)bmp->w; i++) {
        size_t index = bmp->depth == 8 ? bytes[i * step] : bytes[i / 2 * step] >> (i % 2 ? 0 : 4) & 15;
        row[x + i] = bmp->palette[index];
    }
}

// Pixels that the runs skip stay clear, as in browsers.
static inlay_status read_runs(Reader *reader, const Bmp *bmp) {
    enum { END_OF_ROW, END_OF_IMAGE, MOVE };
    if (!reader_clear_canvas(reader)) {
        return reader_no_memory(reader);
    }
    size_t h = (size_t)reader->size.h;
    size_t x = 0;
    size_t y = 0;
    for (size_t offset = 0; y + 1 < h || (y + 1 == h && x < (size_t)bmp->w);) {
        if (offset + 2 > bmp->data.size) {
            return reader_cut_short(reader);
        }
        const uint8_t *op = bmp->data.data + offset;
        bool is_literal = !op[0] && op[1] > MOVE;
        offset += is_literal ? 2 + ((size_t)op[1] * (size_t)bmp->depth + 15) / 16 * 2 : 2;
        offset += !op[0] && op[1] == MOVE ? 2 : 0;
        if (offset > bmp->data.size) {
            return reader_cut_short(reader);
        }
        if (op[0] || is_literal) {
            draw_run(bmp, op + 1 + is_literal, is_literal, op[is_literal], canvas_row(reader, bmp, y), x);
            x += op[is_literal];
        } else if (op[1] == MOVE) {
            x += op[2];
            y += op[3];
        } else {
            x = 0;
            y = op[1] == END_OF_IMAGE ? h : y + 1;
        }
    }
    return INLAY_OK;
}

static inlay_status read_embedded(Reader *reader, const Bmp *bmp) {
    const Codec *codec = bmp->storage == STORED_PNG ? &png_codec : &jpeg_codec;
    if (!codec->recognises(bmp->data)) {
        return bmp->data.size < sizeof(uint64_t)
                   ? reader_cut_short(reader)
                   : reader_damaged(reader, "the PNG or JPEG that it should wrap is missing");
    }
    reader->file = bmp->data;
    return reader_read_as(reader, codec);
}

// Only the longest header can lead to one.
static Bytes find_profile(Bytes file, const Bmp *bmp) {
    enum { SPACE_FIELD = FILE_HEAD + 56, PLACE_FIELD = FILE_HEAD + 112 };
    if (bmp->header_size != LONGEST_HEADER || !BYTES_MATCH(file, SPACE_FIELD, "DEBM")) {
        return (Bytes){0};
    }
    Cursor rest = {file};
    cursor_bytes(&rest, FILE_HEAD + (uint64_t)little_endian_32(file.data + PLACE_FIELD));
    return cursor_bytes(&rest, little_endian_32(file.data + PLACE_FIELD + 4));
}

static inlay_status read_bmp(Reader *reader) {
    Bmp bmp = {0};
    inlay_status status = read_header(reader, &bmp);
    if (status) {
        return status;
    }
    if (bmp.depth == 0 && (bmp.storage == STORED_JPEG || bmp.storage == STORED_PNG)) {
        return read_embedded(reader, &bmp);
    }
    status = check_storage(reader, &bmp);
    status = status ? status : reader_set_size(reader, bmp.w, llabs(bmp.h));
    status = status ? status : color_space_from_icc(reader, find_profile(reader->file, &bmp), 3);
    status = status || bmp.depth > 8 ? status : read_palette(reader, &bmp);
    bool has_runs = bmp.storage == STORED_RLE8 || bmp.storage == STORED_RLE4;
    status = status ? status : (has_runs ? read_runs : read_rows)(reader, &bmp);
    return status ? status : reader_keep_canvas(reader);
}

const Codec bmp_codec = {{"BMP", (const char *const[]){".bmp", ".dib", NULL}}, is_bmp, read_bmp};
