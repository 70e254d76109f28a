#include "codec/decode.h"
#include "base/limits.h"
#include "base/text.h"
#include "codec/read/color.h"

typedef struct Signature {
    size_t offset;
    const char *bytes;
    size_t size;
} Signature;

#define AT(offset, literal) \
    { offset, literal, sizeof(literal) - 1 }

static const struct UnsupportedFormat {
    const char *name;
    const char *extensions[4];
    Signature signatures[3];
} unsupported_formats[] = {
    {"AVIF", {".avif"}, {AT(4, "ftypavif"), AT(4, "ftypavis")}},
    {"HEIC", {".heic", ".heif"}, {AT(4, "ftyphei"), AT(4, "ftypmif1"), AT(4, "ftypmsf1")}},
    {"JPEG XL", {".jxl"}, {AT(0, "\xFF\x0A"), AT(4, "JXL \r\n")}},
    {"JPEG 2000", {".jp2", ".j2k"}, {AT(4, "jP  \r\n"), AT(0, "\xFF\x4F\xFF\x51")}},
    {"GIMP", {".xcf"}, {AT(0, "gimp xcf")}},
    {"Krita", {".kra"}, {AT(38, "application/x-krita")}},
    {"OpenRaster", {".ora"}, {AT(38, "image/openraster")}},
    {"Paint.NET", {".pdn"}, {AT(0, "PDN3")}},
    {"DDS", {".dds"}, {AT(0, "DDS ")}},
    {"KTX", {".ktx", ".ktx2"}, {AT(0, "\xABKTX ")}},
    {"PVR", {".pvr"}, {AT(0, "PVR\3")}},
    {"OpenEXR", {".exr"}, {AT(0, "v/1\1")}},
    {"Radiance HDR", {".hdr"}, {AT(0, "#?RADIANCE"), AT(0, "#?RGBE")}},
    {"Windows icon", {".ico", ".cur"}, {AT(0, "\0\0\1\0")}},
    {"Netpbm", {".ppm", ".pgm", ".pbm"}, {AT(0, "P6\n"), AT(0, "P5\n"), AT(0, "P4\n")}},
    {"PCX", {".pcx"}, {AT(0, "\x0A\5\1")}},
};

const char *codec_unsupported_format(const char *extension) {
    for (size_t i = 0; i < COUNT_OF(unsupported_formats); i++) {
        if (text_is_among_any_case(extension, unsupported_formats[i].extensions)) {
            return unsupported_formats[i].name;
        }
    }
    return NULL;
}

static bool is_web_page(Bytes file) {
    enum { REACH = 1028 };
    return (BYTES_MATCH(file, 0, "<") || BYTES_MATCH(file, 0, "\xEF\xBB\xBF<")) &&
           bytes_contain((Bytes){file.data, min_size(file.size, REACH)}, "<html");
}

static const char *format_by_content(Bytes file) {
    for (size_t i = 0; i < COUNT_OF(unsupported_formats); i++) {
        for (size_t j = 0; j < COUNT_OF(unsupported_formats[i].signatures); j++) {
            Signature signature = unsupported_formats[i].signatures[j];
            if (signature.size && bytes_match(file, signature.offset, signature.bytes, signature.size)) {
                return unsupported_formats[i].name;
            }
        }
    }
    return NULL;
}

// TGA comes last, since it has no signature and is only recognised as plausible.
static const Codec *const codecs[] = {&png_codec,      &jpeg_codec, &webp_codec, &gif_codec,
                                      &bmp_codec,      &tiff_codec, &qoi_codec,  &psd_codec,
                                      &aseprite_codec, &svg_codec,  &tga_codec};

const inlay_codec_info *inlay_codec(size_t index) {
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (codecs[i]->read && index-- == 0) {
            return &codecs[i]->info;
        }
    }
    return NULL;
}

const char *const *codec_extensions(size_t index) {
    return index < COUNT_OF(codecs) ? codecs[index]->info.extensions : NULL;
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

Decoder *decoder_create(const Allocator *allocator, const SvgRenderer *svg) {
    Inflater *inflater = inflater_create(allocator);
    Decoder *decoder = inflater ? memory_alloc(allocator, sizeof *decoder) : NULL;
    if (!decoder) {
        memory_free(allocator, inflater);
        return NULL;
    }
    *decoder = (Decoder){allocator, svg, system_cpu_level(), LIMIT_SOURCE_PIXELS, .inflater = inflater};
    decoder->packed = decoder->samples = decoder->canvas = decoder->screen = decoder->backdrop =
        (Scratch){allocator};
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
    memory_free(decoder->allocator, decoder->inflater);
    converter_free(&decoder->converter);
    memory_free(decoder->allocator, decoder);
}

// Says what the file is instead, where that is known.
static inlay_status refuse_unknown(Reader *reader) {
    Bytes file = reader->file;
    const char *format = format_by_content(file);
    if (file.size == 0) {
        return READER_REFUSE(reader, "the file is empty; export it again, or remove it");
    }
    if (BYTES_MATCH(file, 0, "version https://git-lfs")) {
        return READER_REFUSE(reader, "this is a Git LFS pointer, not the image; run `git lfs pull`");
    }
    if (is_web_page(file)) {
        return READER_REFUSE(reader, "this is a web page, not an image; download the image itself");
    }
    if (format) {
        return READER_REFUSE(reader, "%s files cannot be read; export this one as PNG", format);
    }
    const Codec *named = codec_for_extension(reader->request->extension);
    return READER_REFUSE(reader, "this is not an image%s%s%s; export it again, or remove it",
                         named ? ": its content is neither " : "", named ? named->info.name : "",
                         named ? " nor another known format" : "");
}

inlay_status decoder_read(Decoder *decoder, Bytes file, const char *extension, int trim_threshold,
                          Arena *arena, Decoded *decoded) {
    return decoder_read_request(decoder, file, &(Request){extension, trim_threshold}, arena, decoded);
}

inlay_status decoder_read_request(Decoder *decoder, Bytes file, const Request *request, Arena *arena,
                                  Decoded *decoded) {
    Reader reader = {decoder, file, NULL, request->trim_threshold, arena, decoded, .request = request};
    reader.size_limit = request->size_limit;
    *decoded = (Decoded){0};
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (codecs[i]->recognises(file)) {
            inlay_status status = reader_read_as(&reader, codecs[i]);
            return status ? status : orientation_turn_upright(&reader);
        }
    }
    return refuse_unknown(&reader);
}
