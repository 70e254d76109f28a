// Image files to trimmed pixels. The content picks the decoder.
#ifndef INLAY_CODEC_DECODE_H
#define INLAY_CODEC_DECODE_H

#include "codec/svg_renderer.h"
#include "model/source.h"

/** One worker's buffers, reused from file to file. */
typedef struct Decoder Decoder;

/** All that is needed to draw the parts of a file, on any threads. */
typedef struct PendingParts PendingParts;

/** What a file's numbers mean. */
typedef struct ColorSpace ColorSpace;

typedef struct Decoded {
    TrimmedImage trimmed;
    Parts *parts;          /**< In place of the picture, if they were asked for and the file has them. */
    PendingParts *pending; /**< If not NULL, the parts have no pixels yet, and the caller must destroy it. */
    Inventory *inventory;  /**< If its layers were read. */
    bool has_more_frames;  /**< The file is animated or has several pages; this is the first. */
    const char *warning;   /**< After success: NULL, or a constant text to warn with. */
    bool is_damaged;       /**< The warning is about the pixels, so most readers would refuse the file. */
    bool is_too_large;     /**< For the request's limit. The trimmed image has a size, but no pixels. */
    bool has_palette;      /**< So it might have come as an indexed image. */
    bool is_not_srgb;      /**< The file says so. */
    const ColorSpace *color_space; /**< If so, and the request converts colours: for decoder_convert. */
    char error[256];               /**< After a failure: the cause and the remedy, without the file's name. */
} Decoded;

/** With no `svg`, SVG files are refused. NULL if memory runs out. */
Decoder *decoder_create(const Allocator *allocator, const SvgRenderer *svg);
void decoder_destroy(Decoder *decoder);

/**
 * Decodes `file` and trims it as image_trim does, keeping the pixels in `arena`. `extension` (with its dot,
 * in any case) matters only for formats that have no signature, and for messages.
 * Fails with INLAY_BAD_INPUT, INLAY_NO_CODEC or INLAY_NO_MEMORY.
 */
inlay_status decoder_read(Decoder *decoder, Bytes file, const char *extension, int trim_threshold,
                          Arena *arena, Decoded *decoded);

/** What a picture must fit, upright or turned. A size of 0 is no limit. */
typedef struct SizeLimit {
    inlay_size size;
    int threshold; /**< Where the picture is trimmed, pixels with alpha up to this do not count either. */
} SizeLimit;

typedef struct Request {
    const char *extension;
    int trim_threshold; /**< Not for parts, except that frames may be kept raw. */
    bool wants_parts;
    Selection selection; /**< Only with parts. */
    double scale;        /**< For a vector drawing; 0 means 1. */
    bool takes_indexed;  /**< The picture, but no part, may come as an indexed image. */
    bool converts_colors;
    SizeLimit size_limit; /**< Not for parts. */
} Request;

/** As decoder_read, with more to ask for. */
inlay_status decoder_read_request(Decoder *decoder, Bytes file, const Request *request, Arena *arena,
                                  Decoded *decoded);

/** Converts an image to sRGB in place. `decoded` only takes the error. */
inlay_status decoder_convert(Decoder *decoder, const ColorSpace *space, Image image, Decoded *decoded);

/** Gives the pixels of one part as `decoded->trimmed`. */
inlay_status pending_parts_draw(Decoder *decoder, const PendingParts *pending, size_t part, Arena *arena,
                                Decoded *decoded);
void pending_parts_destroy(PendingParts *pending);

/** Whether a pattern of a Selection matches a layer, tag or slice. `inventory` may be NULL. */
bool inventory_has_match(const Inventory *inventory, NameKind kind, const char *pattern);

/** Whether the extension is that of a file which artists work in, and export flat images from. */
bool codec_is_for_working_files(const char *extension);

/**
 * Whether the extension (with its dot, in any case) is of an image format of inlay's. That includes one that
 * this build leaves out, so that such a sprite is refused and not passed over.
 */
bool codec_reads_extension(const char *extension);

/** Those extensions, codec by codec; NULL past the last. */
const char *const *codec_extensions(size_t index);

/** For an extension of an image format that cannot be read, that format's name; otherwise NULL. */
const char *codec_unsupported_format(const char *extension);

#endif
