// A small polygon of few vertices that holds every one of some pixels.
#ifndef INLAY_GEOMETRY_ENCLOSE_H
#define INLAY_GEOMETRY_ENCLOSE_H

#include "geometry/polygon.h"

/** A bit for each pixel, the leftmost lowest. */
typedef struct Bitmap {
    const uint64_t *words;
    size_t stride; /**< In words. */
    int w, h;
} Bitmap;

/**
 * The polygon lies within the bitmap, on the corners of pixels. With `has_margin` it also holds the half
 * pixel around each, into which filtering spreads it. It has no points if the whole box is as good. False if
 * memory runs out.
 */
bool enclose_pixels(Bitmap pixels, bool has_margin, int most_vertices, Arena *arena, Polygon *polygon);

#endif
