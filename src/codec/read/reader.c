#include "codec/read/reader.h"

#include "base/limits.h"

#include <libdeflate.h>
#include <stdio.h>

void reader_explain(Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->decoded->fault, sizeof reader->decoded->fault, format, arguments);
    va_end(arguments);
}

void reader_explain_damage(Reader *reader, const char *cause) {
    reader_explain(reader, "the %s file is damaged (%.160s); restore it or export it again", reader->format,
                   cause);
}

void reader_explain_unread(Reader *reader, const char *feature) {
    reader_explain(reader, "%s with %.160s cannot be read; export it as PNG", reader->format, feature);
}

void reader_explain_library(Reader *reader, const Binding *binding, const char *package) {
#ifdef INLAY_LINK_CODECS
    (void)binding;
    (void)package;
    reader_explain(reader, "this build of inlay cannot read %s; export the image as PNG", reader->format);
#else
    reader_explain(reader,
                   "reading %s needs lib%s (ABI version %d), which is not installed; install the package "
                   "%s, or export the image as PNG",
                   reader->format, binding->name, binding->version, package);
#endif
}

inlay_status reader_set_size(Reader *reader, int64_t w, int64_t h) {
    if (w <= 0 || h <= 0) {
        return reader_damaged(reader, "its width or height is not positive");
    }
    if (w > LIMIT_SOURCE_SIDE || h > LIMIT_SOURCE_SIDE || w * h > reader->decoder->most_pixels) {
        reader_explain(reader,
                       "the image is %lldx%lld, past the limit of %d pixels a side and %d million in all; "
                       "scale it down or split it",
                       (long long)w, (long long)h, LIMIT_SOURCE_SIDE, LIMIT_SOURCE_PIXELS / 1000000);
        return INLAY_BAD_INPUT;
    }
    reader->size = (inlay_size){(int)w, (int)h};
    return INLAY_OK;
}

inlay_status reader_check_frames(Reader *reader, size_t count, uint64_t pixels) {
    if (count > LIMIT_FRAMES) {
        reader_explain(reader, "it gives %zu pictures, past the limit of %d for one file; split it", count,
                       LIMIT_FRAMES);
        return INLAY_BAD_INPUT;
    }
    if (pixels > (uint64_t)reader->decoder->most_pixels * LIMIT_FILE_SOURCES) {
        reader_explain(reader,
                       "its pictures hold %llu million pixels, past the limit of %d million for one file; "
                       "scale it down or split it",
                       (unsigned long long)pixels / 1000000,
                       LIMIT_SOURCE_PIXELS * LIMIT_FILE_SOURCES / 1000000);
        return INLAY_BAD_INPUT;
    }
    return INLAY_OK;
}

Pixel *reader_clear_canvas(Reader *reader) {
    Pixel *canvas = reader_canvas(reader);
    return canvas ? memset(canvas, 0, reader_pixel_count(reader) * sizeof(Pixel)) : NULL;
}

inlay_status reader_inflate(Reader *reader, Bytes stream, size_t size) {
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
    bool is_proven = inflated.used + ZLIB_TAIL <= deflated.size &&
                     libdeflate_adler32(1, samples, size) == big_endian_32(deflated.data + inflated.used);
    return is_proven ? INLAY_OK : reader_damaged(reader, "the checksum of its pixel data is wrong");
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
    inlay_size room = reader->room.size;
    return !room.w || (max_int(size.w, size.h) <= max_int(room.w, room.h) &&
                       min_int(size.w, size.h) <= min_int(room.w, room.h));
}

inlay_status reader_too_large(Reader *reader, inlay_size visible) {
    reader->decoded->trimmed = (TrimmedImage){reader->size, .image = {NULL, visible.w, visible.h}};
    reader->decoded->is_too_large = true;
    return INLAY_OK;
}

static int threshold_for_room(const Reader *reader) {
    return reader->trim_threshold < 0 ? TRIM_OFF : max_int(reader->trim_threshold, reader->room.threshold);
}

inlay_status reader_keep_rgba(Reader *reader, const uint8_t *rgba, size_t stride) {
    CpuLevel cpu = reader->decoder->cpu;
    if (!reader_fits(reader, reader->size)) {
        inlay_rect box = image_visible_box(cpu, rgba, reader->size, stride, threshold_for_room(reader));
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
                                                   threshold_for_room(reader));
        if (!reader_fits(reader, (inlay_size){box.w, box.h})) {
            return reader_too_large(reader, (inlay_size){box.w, box.h});
        }
    }
    reader->decoded->has_palette = true;
    bool kept = image_trim_indexed(cpu, indices, reader->size, stride, palette, reader->trim_threshold,
                                   reader->may_stay_indexed, reader->arena, &reader->decoded->trimmed);
    return kept ? INLAY_OK : reader_no_memory(reader);
}
