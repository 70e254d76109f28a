// A fast deflate writer for rows of pixels.
#ifndef INLAY_CODEC_DEFLATE_DEFLATE_H
#define INLAY_CODEC_DEFLATE_DEFLATE_H

#include "base/common.h"
#include "base/host.h"
#include "base/memory.h"

/** The bytes after the last row that must be there, and are overwritten. */
enum { DEFLATE_MARGIN = 320 };

/** Rows with nothing between them, each one leading byte and then pixels. */
typedef struct DeflateRows {
    uint8_t *data;
    size_t row_size; /**< With the leading byte. */
    int count;
    int pixel_size;          /**< From 1 to 4 bytes. */
    bool has_cheap_literals; /**< So one pixel is not worth a match, unless that is very near. */
    bool is_fast;            /**< Fewer matches are tried: quicker, and larger. */
    bool seeks_diagonals;    /**< Also tries either side of the pixel above, which follows sloping edges. */
} DeflateRows;

/** Working memory. Nothing in it carries over from one call to the next. */
typedef struct Deflater Deflater;

Deflater *deflater_create(const Allocator *allocator, CpuLevel cpu);
void deflater_destroy(const Allocator *allocator, Deflater *deflater);

/** The room that the output needs, which includes that for a block that is then stored instead. */
static inline size_t deflate_bound(size_t size) {
    return size + size / 512 + (256 << 10);
}

/** Writes blocks that end on a byte boundary, none of them marked as the last, and gives their size. */
size_t deflate_rows(Deflater *deflater, DeflateRows rows, uint8_t *output);

enum { SPLICE_ROOM = 16 };

/**
 * Lets more blocks follow a finished stream: unmarks the last block, ends the stream on a byte boundary and
 * gives its new size. The stream must be
 * valid, straight from a compressor, and have SPLICE_ROOM bytes after it.
 */
size_t splice_open_end(uint8_t *stream);

#endif
