// The frames of an animated PNG. A break in their order is refused, since frames may have been lost.
#include "codec/read/film.h"
#include "codec/read/png.h"

enum { SEQUENCE_SIZE = 4, CONTROL_SIZE = 26 };

typedef struct Apng {
    Reader *reader;
    PngFile *png; /**< Its stream is that of the open frame. */
    Film film;
    Shot shot;
    bool is_open; /**< A frame's control chunk has been read. */
    uint32_t sequence, frame_count, frames_started;
} Apng;

static inlay_status close_frame(Apng *apng) {
    if (!apng->is_open) {
        return INLAY_OK;
    }
    Arena arena = {0};
    Reader frame = *apng->reader;
    frame.arena = &arena;
    frame.trim_threshold = TRIM_RAW;
    frame.room = (Room){0};
    frame.size = (inlay_size){apng->shot.area.w, apng->shot.area.h};
    inlay_status status = png_read_pixels(&frame, apng->png);
    status = status ? status : film_add(&apng->film, &apng->shot, frame.decoded->trimmed.image.pixels);
    frame.decoded->trimmed = (TrimmedImage){0};
    arena_free(&arena);
    return status;
}

static inlay_status check_sequence(Apng *apng, const PngChunk *chunk, size_t least_size) {
    inlay_status status = png_check_chunk(apng->reader, chunk);
    if (!status &&
        (chunk->content.size < least_size || big_endian_32(chunk->content.data) != apng->sequence++)) {
        return reader_damaged(apng->reader,
                              "the chunks of its animation are out of order, or one is missing");
    }
    return status;
}

static inlay_status open_frame(Apng *apng, const uint8_t *control) {
    static const Disposal disposals[] = {DISPOSAL_KEEP, DISPOSAL_CLEAR, DISPOSAL_RESTORE};
    uint64_t w = big_endian_32(control + 4);
    uint64_t h = big_endian_32(control + 8);
    uint64_t x = big_endian_32(control + 12);
    uint64_t y = big_endian_32(control + 16);
    if (!w || !h || x + w > (uint64_t)apng->reader->size.w || y + h > (uint64_t)apng->reader->size.h ||
        control[24] >= COUNT_OF(disposals) || control[25] > 1) {
        return reader_damaged(apng->reader, "a frame's area, disposal or blending is invalid");
    }
    if (apng->frames_started++ == apng->frame_count) {
        return reader_damaged(apng->reader, "it has more frames than it declares");
    }
    uint32_t denominator = big_endian_16(control + 22);
    double milliseconds = 1000.0 * big_endian_16(control + 20) / (denominator ? denominator : 100);
    apng->shot =
        (Shot){{(int)x, (int)y, (int)w, (int)h}, milliseconds, control[25] == 1, disposals[control[24]]};
    apng->is_open = true;
    apng->png->stream = (Bytes){0};
    return INLAY_OK;
}

static inlay_status take_chunk(Apng *apng, const PngChunk *chunk) {
    if (png_chunk_is(chunk, "fcTL")) {
        inlay_status status = check_sequence(apng, chunk, CONTROL_SIZE);
        status = status ? status : close_frame(apng);
        return status ? status : open_frame(apng, chunk->content.data);
    }
    if (png_chunk_is(chunk, "acTL")) {
        return chunk->content.data == apng->png->animation
                   ? png_check_chunk(apng->reader, chunk)
                   : reader_damaged(apng->reader, "it has two acTL chunks");
    }
    bool is_numbered = png_chunk_is(chunk, "fdAT");
    inlay_status status = is_numbered ? check_sequence(apng, chunk, SEQUENCE_SIZE) : INLAY_OK;
    // A still image before the first control chunk is only for viewers that cannot animate.
    if (status || !apng->is_open || !(is_numbered || png_chunk_is(chunk, "IDAT"))) {
        return status;
    }
    return png_add_to_stream(apng->reader, chunk, is_numbered ? SEQUENCE_SIZE : 0, apng->png)
               ? INLAY_OK
               : reader_no_memory(apng->reader);
}

inlay_status png_read_animation(Reader *reader, PngFile *png) {
    // The still image fills the canvas, so its length shows whether so large a one is worth clearing.
    size_t least_size = reader_pixel_count(reader) * (size_t)(png->channels * png->depth) / 8;
    if (least_size / DEFLATE_BEST_RATIO > png->stream.size) {
        return png->ends_early ? reader_cut_short(reader)
                               : reader_damaged(reader, "it has too little pixel data for its size");
    }
    Apng apng = {reader, png, .frame_count = big_endian_32(png->animation)};
    inlay_status status = film_start(&apng.film, reader, apng.frame_count);
    size_t offset = PNG_SIGNATURE_SIZE;
    for (PngChunk chunk;
         !status && png_next_chunk(reader->file, &offset, &chunk) && !png_chunk_is(&chunk, "IEND");) {
        status = take_chunk(&apng, &chunk);
    }
    status = status ? status : close_frame(&apng);
    if (!status && (apng.frames_started < apng.frame_count || !apng.is_open)) {
        return png->ends_early ? reader_cut_short(reader)
                               : reader_damaged(reader, "it has fewer frames than it declares");
    }
    return status ? status : film_finish(&apng.film, big_endian_32(png->animation + 4));
}
