// Taking apart a sheet whose sprites are separated by clear pixels.
#ifndef INLAY_IMAGE_COMPONENTS_H
#define INLAY_IMAGE_COMPONENTS_H

#include "base/memory.h"
#include "geometry/polygon.h"
#include "image/pixel.h"

typedef struct Components {
    Image *items;   /**< In reading order. Each has only its own pixels, and no clear margin. */
    Point *corners; /**< Where each lies. */
    size_t count;
    uint64_t pixels;
} Components;

/**
 * Visible pixels are one component if at most `gap` clear ones lie between them, across, down or aslant, and
 * a component takes in those within its box. Past `most` components or `most_pixels`, `items` is left NULL.
 * False if memory runs out.
 */
bool image_find_components(Image image, int gap, size_t most, uint64_t most_pixels, Arena *arena,
                           Components *components);

#endif
