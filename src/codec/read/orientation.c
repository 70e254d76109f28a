#include "codec/read/orientation.h"

Orientation orientation_from_exif(Bytes exif) {
    enum { PREFIX_SIZE = 6, HEADER_SIZE = 8, ENTRY_SIZE = 12, ORIENTATION_TAG = 274, TYPE_LONG = 4 };
    if (BYTES_MATCH(exif, 0, "Exif\0\0")) {
        exif = (Bytes){exif.data + PREFIX_SIZE, exif.size - PREFIX_SIZE};
    }
    bool is_big = BYTES_MATCH(exif, 0, "MM");
    if (exif.size < HEADER_SIZE || !(is_big || BYTES_MATCH(exif, 0, "II"))) {
        return TOP_LEFT;
    }
    uint32_t (*read_16)(const uint8_t *) = is_big ? big_endian_16 : little_endian_16;
    uint32_t (*read_32)(const uint8_t *) = is_big ? big_endian_32 : little_endian_32;
    size_t directory = read_32(exif.data + 4);
    if (directory > exif.size - 2) {
        return TOP_LEFT;
    }
    size_t count = min_size(read_16(exif.data + directory), (exif.size - 2 - directory) / ENTRY_SIZE);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = exif.data + directory + 2 + i * ENTRY_SIZE;
        if (read_16(entry) == ORIENTATION_TAG) {
            return (Orientation)(read_16(entry + 2) == TYPE_LONG ? read_32 : read_16)(entry + 8);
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
