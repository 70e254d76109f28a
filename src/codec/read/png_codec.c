// Tells a PNG file, and reads it as one picture or as an animation.
#include "codec/read/orientation.h"
#include "codec/read/png.h"

static inlay_status read_png(Reader *reader) {
    PngFile png = {0};
    inlay_status status = png_read_chunks(reader, &png);
    status = status ? status : png_read_color_space(reader, &png);
    if (status) {
        return status;
    }
    reader->orientation = orientation_from_exif(png.hints[PNG_EXIF]);
    if (reader->decoded->has_more_frames && reader->request->wants_parts) {
        return png_read_animation(reader, &png);
    }
    reader->may_stay_indexed =
        reader->request->takes_indexed && reader->orientation == TOP_LEFT && !reader->decoded->color_space;
    return png_read_pixels(reader, &png);
}

// Half a signature is enough, so that damage to the rest is named as such.
static bool is_png(Bytes file) {
    return BYTES_MATCH(file, 0, "\x89PNG") || BYTES_MATCH(file, 1, "PNG\r\n\x1A") ||
           (BYTES_MATCH(file, 0, "\x89") && BYTES_MATCH(file, 4, "\r\n\x1A\n"));
}

const Codec png_codec = {{"PNG", (const char *const[]){".png", ".apng", NULL}}, is_png, read_png};
