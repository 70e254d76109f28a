// WebP, on libwebp and its demuxer, which gives a still image as a single frame.
#include "codec/read/animation.h"
#include "codec/read/color.h"

#if INLAY_WEBP

#include <webp/demux.h>

// It lies in the file. Empty if there is none.
static Bytes find_chunk(const WebPDemuxer *demuxer, const char *name) {
    WebPChunkIterator found;
    if (!WebPDemuxGetChunk(demuxer, name, 1, &found)) {
        return (Bytes){0};
    }
    Bytes content = {found.chunk.bytes, found.chunk.size};
    WebPDemuxReleaseChunkIterator(&found);
    return content;
}

// Draws it on the canvas, which has the reader's size. The demuxer has checked that it lies within the
// screen.
static inlay_status draw_frame(Reader *reader, const WebPIterator *frame, int x, int y) {
    bool covers_canvas = frame->width == reader->size.w && frame->height == reader->size.h;
    Pixel *canvas = covers_canvas ? reader_canvas(reader) : reader_clear_canvas(reader);
    if (!canvas) {
        return reader_no_memory(reader);
    }
    size_t start = (size_t)y * (size_t)reader->size.w + (size_t)x;
    return WebPDecodeRGBAInto(frame->fragment.bytes, frame->fragment.size, (uint8_t *)(canvas + start),
                              (reader_pixel_count(reader) - start) * sizeof(Pixel),
                              reader->size.w * (int)sizeof(Pixel))
               ? INLAY_OK
               : reader_damaged(reader, "its pixel data cannot be decompressed");
}

static inlay_status read_first_frame(Reader *reader, const WebPDemuxer *demuxer) {
    WebPIterator frame;
    if (!WebPDemuxGetFrame(demuxer, 1, &frame)) {
        return reader_damaged(reader, "it has no picture");
    }
    reader->decoded->has_more_frames = frame.num_frames > 1;
    inlay_status status = draw_frame(reader, &frame, frame.x_offset, frame.y_offset);
    WebPDemuxReleaseIterator(&frame);
    return status ? status : reader_keep_canvas(reader);
}

static inlay_status add_frame(Animation *animation, const WebPDemuxer *demuxer, int number) {
    Reader *reader = animation->reader;
    WebPIterator frame;
    if (!WebPDemuxGetFrame(demuxer, number, &frame)) {
        return reader_damaged(reader, "a frame is missing");
    }
    AnimationFrame placement = {{frame.x_offset, frame.y_offset, frame.width, frame.height},
                                frame.duration,
                                frame.blend_method == WEBP_MUX_BLEND,
                                frame.dispose_method == WEBP_MUX_DISPOSE_BACKGROUND ? DISPOSAL_CLEAR
                                                                                    : DISPOSAL_KEEP};
    inlay_status status = reader_set_size(reader, frame.width, frame.height);
    status = status ? status : draw_frame(reader, &frame, 0, 0);
    WebPDemuxReleaseIterator(&frame);
    return status ? status : animation_add(animation, &placement, reader->decoder->canvas.data);
}

static inlay_status read_frames(Reader *reader, const WebPDemuxer *demuxer) {
    uint32_t count = WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT);
    if (count < 2 || !reader->request->wants_parts) {
        return read_first_frame(reader, demuxer);
    }
    Animation animation;
    inlay_status status = animation_start(&animation, reader, count);
    for (int number = 1; number <= (int)count && !status; number++) {
        status = add_frame(&animation, demuxer, number);
    }
    return status ? status : animation_finish(&animation, WebPDemuxGetI(demuxer, WEBP_FF_LOOP_COUNT));
}

static inlay_status read_webp(Reader *reader) {
    Bytes file = reader->file;
    if (little_endian_32(file.data + 4) > file.size - 8) {
        return reader_cut_short(reader);
    }
    WebPDemuxer *demuxer = WebPDemux(&(WebPData){file.data, file.size});
    if (!demuxer) {
        return reader_damaged(reader, "its chunks are invalid");
    }
    inlay_status status = reader_set_size(reader, WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                                          WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT));
    reader->orientation = orientation_from_exif(find_chunk(demuxer, "EXIF"));
    status = status ? status : color_space_from_icc(reader, find_chunk(demuxer, "ICCP"), 3);
    status = status ? status : read_frames(reader, demuxer);
    WebPDemuxDelete(demuxer);
    return status;
}

#else
#define read_webp NULL
#endif

static bool is_webp(Bytes file) {
    return BYTES_MATCH(file, 0, "RIFF") && BYTES_MATCH(file, 8, "WEBP");
}

const Codec webp_codec = {{"WebP", (const char *const[]){".webp", NULL}}, is_webp, read_webp};
