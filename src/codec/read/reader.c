#include "codec/read/reader.h"
#include "base/limits.h"
#include "codec/deflate/adler32.h"
#include "codec/read/cursor.h"

#include <stdio.h>

void reader_explain(Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->decoded->error, sizeof reader->decoded->error, format, arguments);
    va_end(arguments);
}

inlay_status reader_set_size(Reader *reader, int64_t w, int64_t h) {
    if (w <= 0 || h <= 0) {
        return reader_damaged(reader, "its width or height is not positive");
    }
    if (w > LIMIT_SOURCE_SIDE || h > LIMIT_SOURCE_SIDE || w * h > reader->decoder->most_pixels) {
        return READER_REFUSE(
            reader,
            "the image is %lldx%lld, past the limit of %d pixels a side and %d million in all; "
            "scale it down or split it",
            (long long)w, (long long)h, LIMIT_SOURCE_SIDE, LIMIT_SOURCE_PIXELS / 1000000);
    }
    reader->size = (inlay_size){(int)w, (int)h};
    return INLAY_OK;
}

inlay_status reader_check_frames(Reader *reader, size_t count, uint64_t pixels) {
    if (count > LIMIT_FRAMES) {
        return READER_REFUSE(reader, "it gives %zu pictures, past the limit of %d for one file; split it",
                             count, LIMIT_FRAMES);
    }
    if (pixels > (uint64_t)reader->decoder->most_pixels * LIMIT_FILE_SOURCES) {
        return READER_REFUSE(
            reader,
            "its pictures hold %llu million pixels, past the limit of %d million for one file; "
            "scale it down or split it",
            (unsigned long long)pixels / 1000000, LIMIT_SOURCE_PIXELS * LIMIT_FILE_SOURCES / 1000000);
    }
    return INLAY_OK;
}

Pixel *reader_clear_canvas(Reader *reader) {
    Pixel *canvas = reader_canvas(reader);
    return canvas ? memset(canvas, 0, reader_pixel_count(reader) * sizeof(Pixel)) : NULL;
}

inlay_status reader_inflate(Reader *reader, Bytes stream, uint64_t size) {
    if (stream.size <= ZLIB_HEAD + ZLIB_TAIL || size / DEFLATE_BEST_RATIO > stream.size) {
        return reader_damaged(reader, "it has too little pixel data for its size");
    }
    Decoder *decoder = reader->decoder;
    uint8_t *samples = scratch_reserve(&decoder->samples, size + INFLATE_SLACK);
    if (!samples) {
        return reader_no_memory(reader);
    }
    Bytes deflated = {stream.data + ZLIB_HEAD, stream.size - ZLIB_HEAD};
    Inflated inflated = inflater_run(decoder->inflater, decoder->cpu, deflated, samples, size);
    if (inflated.status != INFLATE_DONE || inflated.made != size) {
        return reader_damaged(reader, "its pixel data cannot be decompressed");
    }
    bool has_good_checksum = inflated.used + ZLIB_TAIL <= deflated.size &&
                             adler32_update(1, samples, size) == big_endian_32(deflated.data + inflated.used);
    return has_good_checksum ? INLAY_OK : reader_damaged(reader, "the checksum of its pixel data is wrong");
}

void reader_make_opaque(Reader *reader) {
    Pixel *canvas = reader->decoder->canvas.data;
    for (size_t i = 0, count = reader_pixel_count(reader); i < count; i++) {
        canvas[i] |= pixel_make(0, 0, 0, 255);
    }
}

inlay_status reader_keep_canvas(Reader *reader) {
    return reader_keep_rgba(reader, reader->decoder->canvas.data, (size_t)reader->size.w * sizeof(Pixel));
}

bool reader_fits(const Reader *reader, inlay_size size) {
    inlay_size room = reader->size_limit.size;
    return !room.w || (max_int(size.w, size.h) <= max_int(room.w, room.h) &&
                       min_int(size.w, size.h) <= min_int(room.w, room.h));
}

inlay_status reader_too_large(Reader *reader, inlay_size visible) {
    reader->decoded->trimmed = (TrimmedImage){reader->size, .image = {NULL, visible.w, visible.h}};
    reader->decoded->is_too_large = true;
    return INLAY_OK;
}

static int threshold_for_limit(const Reader *reader) {
    return reader->trim_threshold < 0 ? TRIM_OFF
                                      : max_int(reader->trim_threshold, reader->size_limit.threshold);
}

inlay_status reader_keep_rgba(Reader *reader, const uint8_t *rgba, size_t stride) {
    CpuLevel cpu = reader->decoder->cpu;
    if (!reader_fits(reader, reader->size)) {
        inlay_rect box = image_visible_box(cpu, rgba, reader->size, stride, threshold_for_limit(reader));
        if (!reader_fits(reader, (inlay_size){box.w, box.h})) {
            return reader_too_large(reader, (inlay_size){box.w, box.h});
        }
    }
    bool kept = image_trim(cpu, rgba, reader->size, stride, reader->trim_threshold, reader->arena,
                           &reader->decoded->trimmed);
    return kept ? INLAY_OK : reader_no_memory(reader);
}

inlay_status reader_keep_indexed(Reader *reader, const uint8_t *indices, size_t stride,
                                 const Pixel palette[PALETTE_SIZE]) {
    CpuLevel cpu = reader->decoder->cpu;
    if (!reader_fits(reader, reader->size)) {
        inlay_rect box = image_visible_box_indexed(cpu, indices, reader->size, stride, palette,
                                                   threshold_for_limit(reader));
        if (!reader_fits(reader, (inlay_size){box.w, box.h})) {
            return reader_too_large(reader, (inlay_size){box.w, box.h});
        }
    }
    reader->decoded->has_palette = true;
    bool kept = image_trim_indexed(cpu, indices, reader->size, stride, palette, reader->trim_threshold,
                                   reader->may_stay_indexed, reader->arena, &reader->decoded->trimmed);
    return kept ? INLAY_OK : reader_no_memory(reader);
}

Orientation orientation_from_exif(Bytes exif) {
    enum { PREFIX_SIZE = 6, ENTRY_SIZE = 12, ORIENTATION_TAG = 274, TYPE_LONG = 4 };
    Cursor rest = {exif};
    cursor_bytes(&rest, BYTES_MATCH(exif, 0, "Exif\0\0") ? PREFIX_SIZE : 0);
    rest.is_big_endian = BYTES_MATCH(rest.rest, 0, "MM");
    if (!rest.is_big_endian && !BYTES_MATCH(rest.rest, 0, "II")) {
        return TOP_LEFT;
    }
    Cursor header = rest;
    cursor_bytes(&header, 4);
    cursor_bytes(&rest, cursor_u32(&header));
    for (int left = cursor_u16(&rest); left > 0 && rest.rest.size >= ENTRY_SIZE; left--) {
        Cursor entry = cursor_section(&rest, ENTRY_SIZE);
        if (cursor_u16(&entry) == ORIENTATION_TAG) {
            size_t width = cursor_u16(&entry) == TYPE_LONG ? 4 : 2;
            cursor_u32(&entry);
            return (Orientation)cursor_number(&entry, width);
        }
    }
    return TOP_LEFT;
}

typedef struct Storage {
    bool columns_reversed, rows_reversed, is_sideways;
} Storage;

static void turn_pixels(Image image, Storage storage, const Pixel *stored) {
    ptrdiff_t column_step = storage.columns_reversed ? -1 : 1;
    ptrdiff_t row_step = storage.rows_reversed ? -image.w : image.w;
    const Pixel *corner =
        stored + (column_step < 0 ? image.w - 1 : 0) + (row_step < 0 ? -row_step * (image.h - 1) : 0);
    ptrdiff_t step_x = storage.is_sideways ? row_step : column_step;
    ptrdiff_t step_y = storage.is_sideways ? column_step : row_step;
    inlay_size upright = storage.is_sideways ? (inlay_size){image.h, image.w} : image_size(image);
    for (int y = 0; y < upright.h; y++) {
        for (int x = 0; x < upright.w; x++) {
            *image.pixels++ = corner[y * step_y + x * step_x];
        }
    }
}

static bool turn(Scratch *scratch, Storage storage, TrimmedImage *trimmed) {
    Image image = trimmed->image;
    if (image.pixels) {
        Pixel *stored = scratch_reserve(scratch, image_bytes(image));
        if (!stored) {
            return false;
        }
        turn_pixels(image, storage, memcpy(stored, image.pixels, image_bytes(image)));
    }
    inlay_size source = trimmed->source;
    int x = storage.columns_reversed && !trimmed->blank ? source.w - trimmed->x - image.w : trimmed->x;
    int y = storage.rows_reversed && !trimmed->blank ? source.h - trimmed->y - image.h : trimmed->y;
    *trimmed =
        storage.is_sideways
            ? (TrimmedImage){{source.h, source.w}, y, x, {image.pixels, image.h, image.w}, trimmed->blank}
            : (TrimmedImage){source, x, y, image, trimmed->blank};
    return true;
}

inlay_status orientation_turn_upright(Reader *reader) {
    static const Storage storages[] = {
        [TOP_RIGHT] = {true, false},        [BOTTOM_RIGHT] = {true, true},
        [BOTTOM_LEFT] = {false, true},      [LEFT_TOP] = {false, false, true},
        [RIGHT_TOP] = {false, true, true},  [RIGHT_BOTTOM] = {true, true, true},
        [LEFT_BOTTOM] = {true, false, true}};
    if (reader->orientation <= TOP_LEFT || reader->orientation > LEFT_BOTTOM) {
        return INLAY_OK;
    }
    Decoded *decoded = reader->decoded;
    for (size_t i = 0; i < (decoded->parts ? decoded->parts->count : 1); i++) {
        if (!turn(&reader->decoder->canvas, storages[reader->orientation],
                  decoded->parts ? &decoded->parts->items[i].trimmed : &decoded->trimmed)) {
            return reader_no_memory(reader);
        }
    }
    return INLAY_OK;
}
