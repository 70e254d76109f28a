// A picture that is to be diced, and what a piece of it costs.
#ifndef INLAY_PACK_DICE_SOURCE_H
#define INLAY_PACK_DICE_SOURCE_H

#include "image/trim.h"

/** The pixels of page that one more quad must save. Its vertices take about as much memory. */
enum { QUAD_PRICE = 32 };

typedef struct ShapeSource {
    TrimmedImage trimmed;
    int threshold; /**< Alpha up to this need not be drawn. */
    int extrude;   /**< How far the edge of the source is repeated into a ring. */
    int ring;      /**< The neighbouring pixels that are stored on each side of a piece. */
    int slack;     /**< What rounding up to whole blocks adds to each side, on average. */
} ShapeSource;

/** Part of a trimmed image, without its right and bottom edges. It is empty if right is 0. */
typedef struct Patch {
    uint16_t left, top, right, bottom;
} Patch;

typedef struct PatchList {
    Patch *items;
    size_t count;
} PatchList;

static inline Patch patch_join(Patch a, Patch b) {
    if (!a.right || !b.right) {
        return a.right ? a : b;
    }
    return (Patch){(uint16_t)min_int(a.left, b.left), (uint16_t)min_int(a.top, b.top),
                   (uint16_t)max_int(a.right, b.right), (uint16_t)max_int(a.bottom, b.bottom)};
}

static inline inlay_size patch_size(Patch patch, int ring) {
    return (inlay_size){patch.right - patch.left + 2 * ring, patch.bottom - patch.top + 2 * ring};
}

static inline int64_t patch_area(Patch patch, int ring) {
    inlay_size size = patch_size(patch, ring);
    return (int64_t)size.w * size.h;
}

static inline int64_t patch_price(Patch patch, int ring) {
    return patch_area(patch, ring) + QUAD_PRICE;
}

static inline Patch source_whole(const ShapeSource *source) {
    return (Patch){0, 0, (uint16_t)source->trimmed.image.w, (uint16_t)source->trimmed.image.h};
}

/** Copies a patch with `ring` pixels around it into `pixels`, which must have room for them. */
Image source_copy(const ShapeSource *source, Patch patch, int ring, Pixel *pixels);

/** A bit for each pixel that a quad must cover. Each row ends with a spare word. */
typedef struct Coverage {
    uint64_t *words;
    size_t stride;
} Coverage;

/** Its words are NULL if memory runs out. */
Coverage source_coverage(const ShapeSource *source, Arena *arena);

/** The smallest patch that holds what must be covered in `within`, which is at most 64 pixels wide. */
Patch coverage_trim(Coverage coverage, Patch within);

#endif
