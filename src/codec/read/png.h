// What a PNG file's chunks say, for the code that makes its pixels.
#ifndef INLAY_CODEC_READ_PNG_H
#define INLAY_CODEC_READ_PNG_H

#include "codec/read/reader.h"

typedef enum PngColorType {
    PNG_TYPE_GREY = 0,
    PNG_TYPE_RGB = 2,
    PNG_TYPE_PALETTE = 3,
    PNG_TYPE_GREY_ALPHA = 4,
    PNG_TYPE_RGBA = 6
} PngColorType;

/** The chunks that say how the pixels are to be shown. */
typedef enum PngHint {
    PNG_CODE_POINTS,
    PNG_PROFILE,
    PNG_SRGB,
    PNG_GAMMA,
    PNG_CHROMATICITIES,
    PNG_EXIF,
    PNG_HINT_COUNT
} PngHint;

typedef struct PngFile {
    PngColorType type;
    int depth, channels;
    bool interlaced;
    Bytes palette, transparency; /**< The contents of PLTE and tRNS. */
    Bytes stream;                /**< The contents of every IDAT, joined. */
    bool stream_is_proven;       /**< By the CRC of each IDAT. */
    bool ends_early;             /**< There is no IEND. */
    const uint8_t *animation;    /**< The content of acTL, or NULL. */
    Bytes hints[PNG_HINT_COUNT]; /**< Each is empty if it is missing or damaged. */
} PngFile;

enum { PNG_SIGNATURE_SIZE = 8 };

typedef struct PngChunk {
    const uint8_t *name;
    Bytes content; /**< As much of it as the file holds. */
    bool is_whole;
} PngChunk;

/** Takes the chunk at `*offset` and steps past it. False at the end of the file. */
bool png_next_chunk(Bytes file, size_t *offset, PngChunk *chunk);

static inline bool png_chunk_is(const PngChunk *chunk, const char *name) {
    return memcmp(chunk->name, name, 4) == 0;
}

/** Fails unless it is whole and its CRC is right. */
inlay_status png_check_chunk(Reader *reader, const PngChunk *chunk);

/** Adds the content less its first `skipped` bytes. False if memory runs out. */
bool png_add_to_stream(Reader *reader, const PngChunk *chunk, size_t skipped, PngFile *png);

/** Sets the reader's size, too. */
inlay_status png_read_chunks(Reader *reader, PngFile *png);

inlay_status png_read_color_space(Reader *reader, const PngFile *png);

/** Each of these ends a reading: with the stream as an image of the reader's size, or with all the frames. */
inlay_status png_read_pixels(Reader *reader, const PngFile *png);
inlay_status png_read_animation(Reader *reader, PngFile *png);

#endif
