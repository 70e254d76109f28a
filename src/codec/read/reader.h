// What the readers of the formats share.
#ifndef INLAY_CODEC_READ_READER_H
#define INLAY_CODEC_READ_READER_H

#include "codec/decode.h"
#include "codec/read/inflate.h"

#include <string.h>

/** Little CMS's objects, made when they are first needed. */
typedef struct Converter {
    void *context;
    void *transform; /**< From four bytes to the first three of four. */
    uint64_t key;    /**< Of its space. */
} Converter;

struct Decoder {
    const Allocator *allocator;
    const SvgRenderer *svg;
    CpuLevel cpu;
    int most_pixels;  /**< The stated limit, unless a fuzzer has lowered it to stay quick. */
    Scratch packed;   /**< Compressed data, gathered from its pieces. */
    Scratch samples;  /**< Pixels as the format stores them. */
    Scratch canvas;   /**< The whole image, ready to be trimmed. */
    Scratch screen;   /**< What frames or layers are drawn on. */
    Scratch backdrop; /**< What a frame covers. */
    Inflater *inflater;
    Converter converter;
};

void decoder_free_buffers(Decoder *decoder);

/** The reading of one file. */
typedef struct Reader {
    Decoder *decoder;
    Bytes file;
    const char *format;
    int trim_threshold;
    Arena *arena;
    Decoded *decoded;
    inlay_size size;
    const Request *request;
    bool may_stay_indexed;
    SizeLimit size_limit;
    int orientation;       /**< An Orientation. Once it has been read, the result is turned upright. */
    const Converter *inks; /**< For CMYK, or NULL. */
} Reader;

/** How to know a format, and how to read it. */
typedef struct Codec {
    inlay_codec_info info;
    bool (*recognises)(Bytes file);
    inlay_status (*read)(Reader *reader); /**< NULL if the format was left out of the build. */
} Codec;

extern const Codec png_codec, jpeg_codec, webp_codec, gif_codec, bmp_codec, tiff_codec, qoi_codec, tga_codec;
extern const Codec aseprite_codec, psd_codec, svg_codec;

enum { USUAL_FRAME_MILLISECONDS = 100 }; // what browsers give a frame that has no time
enum { ZLIB_HEAD = 2, ZLIB_TAIL = 4, DEFLATE_BEST_RATIO = 1032 };

void reader_explain(Reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

#define READER_REFUSE(reader, ...) (reader_explain(reader, __VA_ARGS__), INLAY_BAD_INPUT)

/** Each of these gives the error its cause and remedy, and returns the status. */
static inline inlay_status reader_damaged(Reader *reader, const char *cause) {
    return READER_REFUSE(reader, "the %s file is damaged (%.160s); restore it or export it again",
                         reader->format, cause);
}

/** `feature` follows "with", as in "with 12 bits a sample". */
static inline inlay_status reader_unsupported(Reader *reader, const char *feature) {
    return READER_REFUSE(reader, "%s with %.160s cannot be read; export it as PNG", reader->format, feature);
}

static inline inlay_status reader_cut_short(Reader *reader) {
    return READER_REFUSE(reader, "the %s file is cut short; copy or export it again", reader->format);
}

static inline inlay_status reader_lacks_codec(Reader *reader) {
    reader_explain(
        reader,
        "this build of inlay cannot read %s; export the image as PNG, or use inlay's npm package or .deb",
        reader->format);
    return INLAY_NO_CODEC;
}

static inline inlay_status reader_no_memory(Reader *reader) {
    reader_explain(reader, OUT_OF_MEMORY ", or make the image smaller");
    return INLAY_NO_MEMORY;
}

static inline inlay_status reader_read_as(Reader *reader, const Codec *codec) {
    reader->format = codec->info.name;
    return codec->read ? codec->read(reader) : reader_lacks_codec(reader);
}

/** Sets the size from a header, unless it is empty or past the limits. */
inlay_status reader_set_size(Reader *reader, int64_t w, int64_t h);

/** Refuses a file whose frames or layers, or the pixels in all of them, are past the limits. */
inlay_status reader_check_frames(Reader *reader, size_t count, uint64_t pixels);

static inline size_t reader_pixel_count(const Reader *reader) {
    return (size_t)reader->size.w * (size_t)reader->size.h;
}

/** Uninitialised room for the whole image, or NULL. */
static inline Pixel *reader_canvas(Reader *reader) {
    return scratch_reserve(&reader->decoder->canvas, reader_pixel_count(reader) * sizeof(Pixel));
}

Pixel *reader_clear_canvas(Reader *reader);

/** Inflates a zlib stream of exactly `size` bytes into the decoder's `samples`. */
inlay_status reader_inflate(Reader *reader, Bytes stream, uint64_t size);

/** Sets every alpha of the canvas to 255. */
void reader_make_opaque(Reader *reader);

/** Whether a picture of this size may fit the request's limit. */
bool reader_fits(const Reader *reader, inlay_size size);

/** Ends a reading with no pixels. */
inlay_status reader_too_large(Reader *reader, inlay_size visible);

/** Each of these ends a reading, by trimming the image into the result. */
inlay_status reader_keep_canvas(Reader *reader);
inlay_status reader_keep_rgba(Reader *reader, const uint8_t *rgba, size_t stride);
inlay_status reader_keep_indexed(Reader *reader, const uint8_t *indices, size_t stride,
                                 const Pixel palette[PALETTE_SIZE]);

static inline bool bytes_match(Bytes bytes, size_t offset, const char *expected, size_t size) {
    return bytes.size >= offset + size && memcmp(bytes.data + offset, expected, size) == 0;
}

/** For a literal, which may hold zeros. */
#define BYTES_MATCH(bytes, offset, literal) bytes_match(bytes, offset, literal, sizeof(literal) - 1)

static inline uint32_t big_endian_16(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

static inline uint32_t big_endian_32(const uint8_t *bytes) {
    return big_endian_16(bytes) << 16 | big_endian_16(bytes + 2);
}

static inline uint32_t little_endian_16(const uint8_t *bytes) {
    return (uint32_t)bytes[1] << 8 | bytes[0];
}

static inline uint32_t little_endian_32(const uint8_t *bytes) {
    return little_endian_16(bytes + 2) << 16 | little_endian_16(bytes);
}

/** Where the first stored row is seen, then the first stored column. The values are TIFF's and EXIF's. */
typedef enum Orientation {
    TOP_LEFT = 1,
    TOP_RIGHT,
    BOTTOM_RIGHT,
    BOTTOM_LEFT,
    LEFT_TOP,
    RIGHT_TOP,
    RIGHT_BOTTOM,
    LEFT_BOTTOM
} Orientation;

/** From an EXIF block, with or without its "Exif" prefix. TOP_LEFT if it does not say. */
Orientation orientation_from_exif(Bytes exif);

/** Turns the reader's picture, or all its parts, by its orientation. An unknown one changes nothing. */
inlay_status orientation_turn_upright(Reader *reader);

#endif
