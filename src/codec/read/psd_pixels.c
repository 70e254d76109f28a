// The channels of a Photoshop file: of the merged picture, of layers, and of masks.
#include "codec/read/color_convert.h"
#include "codec/read/psd.h"
#include "codec/read/sample.h"

enum { METHOD_RAW, METHOD_RUNS, METHOD_ZIP, METHOD_ZIP_DELTAS, RUNS_BEST_RATIO = 64 };

static bool unpack_runs(Cursor packed, uint8_t *row, size_t size) {
    size_t done = 0;
    while (done < size && !packed.ran_out) {
        int code = cursor_u8(&packed);
        size_t count = code == 128 ? 0 : (size_t)(code < 128 ? code + 1 : 257 - code);
        Bytes given = cursor_bytes(&packed, code > 128 ? 1 : count);
        count = packed.ran_out ? 0 : min_size(count, size - done);
        if (count && code > 128) {
            memset(row + done, *given.data, count);
        } else if (count) {
            memcpy(row + done, given.data, count);
        }
        done += count;
    }
    return done == size;
}

static inlay_status read_runs(Reader *reader, const PsdFile *file, Cursor data, size_t row_size,
                              size_t stored_rows, size_t rows) {
    size_t width = file->is_big ? 4 : 2;
    Cursor sizes = cursor_section(&data, stored_rows * width);
    if (data.ran_out || row_size * rows / RUNS_BEST_RATIO > data.rest.size) {
        return reader_cut_short(reader);
    }
    uint8_t *samples = scratch_reserve(&reader->decoder->samples, row_size * rows);
    for (size_t y = 0; samples && y < rows; y++) {
        if (!unpack_runs(cursor_section(&data, cursor_number(&sizes, width)), samples + y * row_size,
                         row_size)) {
            return data.ran_out ? reader_cut_short(reader)
                                : reader_damaged(reader, "a row has too few pixels");
        }
    }
    return samples ? INLAY_OK : reader_no_memory(reader);
}

static void add_up_deltas(uint8_t *row, size_t size, int depth) {
    for (size_t i = 1; depth == 8 && i < size; i++) {
        row[i] += row[i - 1];
    }
    for (size_t i = 2; depth == 16 && i < size; i += 2) {
        uint32_t sum = big_endian_16(row + i) + big_endian_16(row + i - 2);
        row[i] = (uint8_t)(sum >> 8);
        row[i + 1] = (uint8_t)sum;
    }
}

static size_t row_size_of(const PsdFile *file, int w) {
    return ((size_t)w * (size_t)file->depth + 7) / 8;
}

/** Gives the first `rows` of the `stored_rows` in `channel`. They may lie in the decoder's `samples`. */
static inlay_status read_rows(Reader *reader, const PsdFile *file, Bytes channel, int w, size_t stored_rows,
                              size_t rows, const uint8_t **samples) {
    Cursor data = {channel, .is_big_endian = true};
    int method = cursor_u16(&data);
    size_t row_size = row_size_of(file, w);
    if (method == METHOD_RAW) {
        *samples = cursor_bytes(&data, row_size * rows).data;
        return data.ran_out ? reader_cut_short(reader) : INLAY_OK;
    }
    inlay_status status = method == METHOD_RUNS ? read_runs(reader, file, data, row_size, stored_rows, rows)
                          : method > METHOD_ZIP_DELTAS
                              ? reader_damaged(reader, "a channel's compression is unknown")
                              : reader_inflate(reader, data.rest, row_size * stored_rows);
    uint8_t *own = reader->decoder->samples.data;
    for (size_t y = 0; !status && method == METHOD_ZIP_DELTAS && y < rows; y++) {
        add_up_deltas(own + y * row_size, row_size, file->depth);
    }
    *samples = own;
    return status;
}

static unsigned sample_at(const PsdFile *file, const uint8_t *row, size_t x) {
    return file->depth == 1 ? (row[x / 8] << x % 8 & 0x80 ? 0 : 255) : row[x * (size_t)file->depth / 8];
}

// Channels come in order, colours first and then alpha. The first makes the pixels opaque.
static Pixel add_sample(const PsdFile *file, Pixel pixel, int channel, unsigned value) {
    if (channel == 0) {
        return file->mode == PSD_INDEXED ? file->palette[value] : pixel_make(value, value, value, 255);
    }
    if (channel == 3 && file->mode == PSD_CMYK) {
        return pixel_from_inks(file->inks, pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255, value, 255);
    }
    int shift = channel == file->color_count ? 24 : 8 * channel;
    return (pixel & ~(255U << shift)) | value << shift;
}

static void add_channel(const PsdFile *file, int channel, const uint8_t *samples, Image image) {
    Pixel *pixel = image.pixels;
    for (int y = 0; y < image.h; y++, samples += row_size_of(file, image.w)) {
        for (size_t x = 0; x < (size_t)image.w; x++, pixel++) {
            *pixel = add_sample(file, channel ? *pixel : 0, channel, sample_at(file, samples, x));
        }
    }
}

// The merged colours are stored as they look on white paper.
static void remove_paper(Pixel *pixels, size_t count) {
    const Pixel white = pixel_make(255, 255, 255, 0);
    for (size_t i = 0; i < count; i++) {
        unsigned alpha = pixel_alpha(pixels[i]);
        if (alpha < 255) {
            pixels[i] = alpha ? pixel_straighten(pixels[i] ^ white) ^ white : 0;
        }
    }
}

inlay_status psd_read_merged(Reader *reader, const PsdFile *file) {
    bool has_extra = file->channel_count > file->color_count;
    bool has_alpha = has_extra && (file->declares_alpha || !file->has_saved_selection);
    // A saved selection is where an artist paints the fourth number of a mask.
    int count = file->color_count + (has_alpha || (has_extra && reader->trim_threshold == TRIM_RAW));
    size_t h = (size_t)file->size.h;
    const uint8_t *samples = NULL;
    reader->size = file->size;
    inlay_status status = read_rows(reader, file, file->merged.rest, file->size.w,
                                    h * (size_t)file->channel_count, h * (size_t)count, &samples);
    Image image = {status ? NULL : reader_canvas(reader), file->size.w, file->size.h};
    if (!image.pixels) {
        return status ? status : reader_no_memory(reader);
    }
    for (int channel = 0; channel < count; channel++) {
        add_channel(file, channel, samples + (size_t)channel * h * row_size_of(file, image.w), image);
    }
    remove_paper(image.pixels, has_alpha ? reader_pixel_count(reader) : 0);
    return reader_keep_canvas(reader);
}

static inlay_status load_fill(Reader *reader, const PsdLayer *layer, Pixel **pixels) {
    *pixels = scratch_reserve(&reader->decoder->canvas, rect_area(layer->area) * sizeof(Pixel));
    for (size_t i = 0; *pixels && i < rect_area(layer->area); i++) {
        (*pixels)[i] = layer->fill;
    }
    return *pixels ? INLAY_OK : reader_no_memory(reader);
}

static inlay_status load_layer(Reader *reader, const Scene *scene, const Cel *cel, Pixel **pixels) {
    const PsdFile *file = scene->context;
    const PsdLayer *layer = &file->layers[cel->layer];
    inlay_rect area = layer->area;
    if (layer->fill) {
        return load_fill(reader, layer, pixels);
    }
    for (int channel = 0; channel < file->color_count + (layer->alpha.data != NULL); channel++) {
        Bytes bytes = channel < file->color_count ? layer->colors[channel] : layer->alpha;
        const uint8_t *samples = NULL;
        inlay_status status =
            read_rows(reader, file, bytes, area.w, (size_t)area.h, (size_t)area.h, &samples);
        if (status ||
            !(*pixels = scratch_reserve(&reader->decoder->canvas, rect_area(area) * sizeof(Pixel)))) {
            return status ? status : reader_no_memory(reader);
        }
        add_channel(file, channel, samples, (Image){*pixels, area.w, area.h});
    }
    return INLAY_OK;
}

static inlay_status apply_mask(Reader *reader, const PsdFile *file, const PsdMask *mask, Pixel *pixels,
                               inlay_rect area) {
    inlay_rect own = mask->area;
    const uint8_t *samples = NULL;
    inlay_status status =
        rect_area(own) ? read_rows(reader, file, mask->channel, own.w, (size_t)own.h, (size_t)own.h, &samples)
                       : INLAY_OK;
    for (int y = area.y; !status && y < area.y + area.h; y++) {
        bool has_row = samples && y >= own.y && y < own.y + own.h;
        const uint8_t *row = has_row ? samples + (size_t)(y - own.y) * row_size_of(file, own.w) : NULL;
        for (int x = area.x - own.x; x < area.x - own.x + area.w; x++, pixels++) {
            int value = row && x >= 0 && x < own.w ? (int)sample_at(file, row, (size_t)x) : mask->outside;
            int share = 255 - byte_product(255 - value, mask->density);
            *pixels = add_sample(file, *pixels, file->color_count,
                                 (unsigned)byte_product((int)pixel_alpha(*pixels), share));
        }
    }
    return status;
}

static void clear_outside(inlay_rect frame, Pixel *pixels, inlay_rect area) {
    for (int y = area.y; y < area.y + area.h; y++) {
        for (int x = area.x; x < area.x + area.w; x++, pixels++) {
            *pixels = rect_area(rect_overlap(frame, (inlay_rect){x, y, 1, 1})) ? *pixels : 0;
        }
    }
}

static inlay_status apply_masks(Reader *reader, const Scene *scene, int index, Pixel *pixels,
                                inlay_rect area) {
    const PsdFile *file = scene->context;
    const PsdLayer *layer = &file->layers[index];
    inlay_status status = INLAY_OK;
    for (const PsdMask *mask = layer->masks; mask < layer->masks + PSD_MOST_MASKS && !status; mask++) {
        status = mask->channel.data ? apply_mask(reader, file, mask, pixels, area) : INLAY_OK;
    }
    if (layer->is_artboard) {
        clear_outside(layer->frame, pixels, area);
    }
    return status;
}

Scene psd_scene(const PsdFile *file, int view) {
    inlay_rect window = {0, 0, file->size.w, file->size.h};
    return (Scene){&file->stack, file->cels, file->cel_count, view, window, file, load_layer, apply_masks};
}
