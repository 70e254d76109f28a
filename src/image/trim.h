// Cutting an image down to its visible part.
#ifndef INLAY_IMAGE_TRIM_H
#define INLAY_IMAGE_TRIM_H

#include "base/memory.h"
#include "image/expand.h"

/** Thresholds that cut nothing. With the second, pixels of alpha 0 also keep their colours. */
enum { TRIM_OFF = -1, TRIM_RAW = -2 };

/** What is kept of a source. Its pixels of alpha 0 are all zero, unless it was kept raw. */
typedef struct TrimmedImage {
    inlay_size source;
    int x, y; /**< Of the kept part, within the source. */
    Image image;
    bool blank; /**< Trimming left nothing, so the image is one clear pixel at 0, 0. */
} TrimmedImage;

/**
 * Copies to `arena` the smallest box that holds every pixel with alpha above `threshold`.
 * The rows of `rgba` are `stride` bytes apart and need not be aligned. False if memory runs out.
 */
bool image_trim(CpuLevel cpu, const uint8_t *rgba, inlay_size size, size_t stride, int threshold,
                Arena *arena, TrimmedImage *trimmed);

/** The box that image_trim would keep, or image_trim_indexed; it is empty if nothing is visible. */
inlay_rect image_visible_box(CpuLevel cpu, const uint8_t *rgba, inlay_size size, size_t stride,
                             int threshold);
inlay_rect image_visible_box_indexed(CpuLevel cpu, const uint8_t *indices, inlay_size size, size_t stride,
                                     const Pixel palette[PALETTE_SIZE], int threshold);

/** The part of the source that is kept. */
static inline inlay_rect trimmed_box(const TrimmedImage *trimmed) {
    return (inlay_rect){trimmed->x, trimmed->y, trimmed->image.w, trimmed->image.h};
}

/** Makes what was trimmed from a piece of a source into a part of that source. The piece lies at x, y. */
static inline void trimmed_place(TrimmedImage *trimmed, inlay_size source, int x, int y) {
    trimmed->source = source;
    trimmed->x += trimmed->blank ? 0 : x;
    trimmed->y += trimmed->blank ? 0 : y;
}

/** As image_trim, for an image that may have been trimmed before. */
bool image_trim_further(CpuLevel cpu, TrimmedImage before, int threshold, Arena *arena,
                        TrimmedImage *trimmed);

/** As image_trim, for one byte a pixel; only the part that is kept is looked up in `palette`. */
bool image_trim_indexed(CpuLevel cpu, const uint8_t *indices, inlay_size size, size_t stride,
                        const Pixel palette[PALETTE_SIZE], int threshold, bool may_stay_indexed, Arena *arena,
                        TrimmedImage *trimmed);

#endif
