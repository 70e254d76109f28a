#include "image/indexed.h"

bool image_expand(Image *image, Arena *arena) {
    if (!image->indexed) {
        return true;
    }
    Pixel *pixels = arena_alloc(arena, image_bytes(*image));
    if (pixels) {
        image_copy_pixels(system_cpu_level(), image, 0, image_area(*image), pixels);
        *image = (Image){pixels, image->w, image->h};
    }
    return pixels != NULL;
}
