// Pixels to PNG, in bands that are compressed independently: on any thread, and kept for another run.
// The file is the head, each band's bytes in order, and the tail.
#ifndef INLAY_CODEC_PNG_WRITE_H
#define INLAY_CODEC_PNG_WRITE_H

#include "base/buffer.h"
#include "base/common.h"
#include "base/memory.h"
#include "image/color_stats.h"

/** With the values that a PNG header gives them. */
typedef enum PngColorType {
    PNG_WRITE_GRAY = 0,
    PNG_WRITE_RGB = 2,
    PNG_WRITE_PALETTE = 3,
    PNG_WRITE_GRAY_ALPHA = 4,
    PNG_WRITE_RGBA = 6,
} PngColorType;

/** How one image is encoded. It depends on nothing but png_plan's arguments. */
typedef struct PngPlan {
    int w, h;
    int band_rows; /**< Of every band but the last. */
    int band_count;
    uint64_t key; /**< Plans with equal keys give equal bytes for equal rows. */
    Effort effort;
    PngColorType color_type;
    int pixel_bits;
    size_t row_size; /**< In bytes, without the filter byte. */
    int strip_rows;  /**< The band_rows of EFFORT_GOOD, of which a band holds a whole number. */
    bool is_quantised;
    Palette palette;
} PngPlan;

/** Picks the smallest lossless colour type for `stats`, or 8-bit RGBA if that is NULL. */
void png_plan(PngPlan *plan, inlay_size size, const ColorStats *stats, Effort effort);

/** For a page whose colours were given up for size: spends more on it at EFFORT_GOOD. */
void png_plan_as_quantised(PngPlan *plan);

/** One worker's buffers, reused from band to band. */
typedef struct PngEncoder PngEncoder;

PngEncoder *png_encoder_create(const Allocator *allocator);
void png_encoder_destroy(PngEncoder *encoder);

/** Where to draw the pixels of the next band: `rows` rows, `*stride` pixels apart. NULL without memory. */
Pixel *png_encoder_canvas(PngEncoder *encoder, const PngPlan *plan, int rows, size_t *stride);

typedef struct PngBand {
    Bytes bytes;
    uint32_t adler;
    size_t raw_size;
} PngBand;

/** Compresses the canvas into `arena`. The result does not depend on the band's place in the image. */
bool png_encode_band(PngEncoder *encoder, const PngPlan *plan, int rows, Arena *arena, PngBand *band);

/** Everything before the bands. `mark` goes in a text chunk straight after the header. */
void png_write_head(Buffer *head, const PngPlan *plan, const char *mark);
void png_write_tail(Buffer *tail, const PngPlan *plan, const PngBand *bands);

/** 0 by 0 if it is no PNG file. */
inlay_size png_find_size(Bytes file_start);

/** The start of a file that is enough for png_find_mark, with a mark of up to 600 bytes. */
enum { PNG_MARK_REACH = 1024 };

/** The mark that png_write_head put in a file; its `data` is NULL if there is none. */
Bytes png_find_mark(Bytes file_start);

// A whole image as a PNG file, on one thread.

/** Appends it as 8-bit RGBA, with any mark. False if memory runs out. */
bool png_write_image(PngEncoder *encoder, Image image, const char *mark, Buffer *out);

#endif
