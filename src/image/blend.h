// Drawing one layer over another, with straight alpha.
#ifndef INLAY_IMAGE_BLEND_H
#define INLAY_IMAGE_BLEND_H

#include "image/pixel.h"

/** Up to BLEND_DIVIDE, the values are those of Aseprite files. */
typedef enum BlendMode {
    BLEND_NORMAL,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_OVERLAY,
    BLEND_DARKEN,
    BLEND_LIGHTEN,
    BLEND_COLOR_DODGE,
    BLEND_COLOR_BURN,
    BLEND_HARD_LIGHT,
    BLEND_SOFT_LIGHT,
    BLEND_DIFFERENCE,
    BLEND_EXCLUSION,
    BLEND_HUE,
    BLEND_SATURATION,
    BLEND_COLOR,
    BLEND_LUMINOSITY,
    BLEND_ADD,
    BLEND_SUBTRACT,
    BLEND_DIVIDE,
    BLEND_LINEAR_BURN,
    BLEND_VIVID_LIGHT,
    BLEND_LINEAR_LIGHT,
    BLEND_PIN_LIGHT,
    BLEND_HARD_MIX,
    BLEND_DARKER_COLOR,
    BLEND_LIGHTER_COLOR
} BlendMode;

typedef struct Blend {
    BlendMode mode;
    int opacity;      /**< From 0 to 255. */
    bool as_aseprite; /**< With its rounding, and its way with translucent backdrops, not the W3C's. */
    bool is_text;     /**< Its edges are mixed with a gamma, as Photoshop does by default. */
} Blend;

/** `a * b / 255`, rounded. */
static inline int byte_product(int a, int b) {
    int product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

void blend_row(Pixel *below, const Pixel *above, size_t count, Blend blend);

/** The pixel of this alpha that gives `whole` when it is laid over `backdrop`. */
Pixel blend_remove_backdrop(Pixel whole, Pixel backdrop, int alpha);

#endif
