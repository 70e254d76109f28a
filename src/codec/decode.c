#include "codec/decode.h"

#include "base/limits.h"
#include "base/text.h"
#include "codec/read/color_convert.h"
#include "codec/read/orientation.h"
#include "codec/read/unread.h"

#include <stdlib.h>

// TGA comes last, since it has no signature and is only recognised as plausible.
static const Codec *const codecs[] = {&png_codec,      &jpeg_codec, &webp_codec, &gif_codec,
                                      &bmp_codec,      &tiff_codec, &qoi_codec,  &psd_codec,
                                      &aseprite_codec, &svg_codec,  &tga_codec};

const inlay_codec_info *inlay_codec(size_t index) {
    return index < COUNT_OF(codecs) ? &codecs[index]->info : NULL;
}

static const Codec *codec_for_extension(const char *extension) {
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (text_is_among_any_case(extension, codecs[i]->info.extensions)) {
            return codecs[i];
        }
    }
    return NULL;
}

bool codec_reads_extension(const char *extension) {
    return codec_for_extension(extension) != NULL;
}

bool codec_is_for_working_files(const char *extension) {
    const Codec *codec = codec_for_extension(extension);
    return codec && codec->info.is_working_file;
}

Decoder *decoder_create(void) {
    Inflater *inflater = inflater_create();
    Decoder *decoder = inflater ? malloc(sizeof *decoder) : NULL;
    if (!decoder) {
        free(inflater);
        return NULL;
    }
    *decoder = (Decoder){.cpu = system_cpu_level(), .most_pixels = LIMIT_SOURCE_PIXELS, .inflater = inflater};
    return decoder;
}

void decoder_free_buffers(Decoder *decoder) {
    scratch_free(&decoder->packed);
    scratch_free(&decoder->samples);
    scratch_free(&decoder->canvas);
    scratch_free(&decoder->screen);
    scratch_free(&decoder->backdrop);
}

void decoder_destroy(Decoder *decoder) {
    if (!decoder) {
        return;
    }
    decoder_free_buffers(decoder);
    free(decoder->inflater);
    converter_destroy(decoder->converter);
    for (size_t i = 0; i < LIBRARY_COUNT; i++) {
        // librsvg registers types with GLib, which can never forget them.
        library_close(i == LIBRARY_SVG ? NULL : decoder->libraries[i]);
    }
    free(decoder);
}

inlay_status decoder_read(Decoder *decoder, Bytes file, const char *extension, int trim_threshold,
                          Arena *arena, Decoded *decoded) {
    return decoder_read_request(decoder, file, &(Request){extension, trim_threshold}, arena, decoded);
}

inlay_status decoder_read_request(Decoder *decoder, Bytes file, const Request *request, Arena *arena,
                                  Decoded *decoded) {
    Reader reader = {decoder,
                     file,
                     NULL,
                     request->trim_threshold,
                     arena,
                     decoded,
                     .request = request,
                     .room = request->room};
    *decoded = (Decoded){0};
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (codecs[i]->recognises(file)) {
            reader.format = codecs[i]->info.name;
            inlay_status status = codecs[i]->read(&reader);
            return status ? status : orientation_turn_upright(&reader);
        }
    }
    if (unread_explain(&reader)) {
        return INLAY_BAD_INPUT;
    }
    const Codec *named = codec_for_extension(request->extension);
    reader_explain(&reader, "this is not an image%s%s%s; export it again, or remove it",
                   named ? ": its content is neither " : "", named ? named->info.name : "",
                   named ? " nor another known format" : "");
    return INLAY_BAD_INPUT;
}
