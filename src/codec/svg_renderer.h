// What draws SVG files. A host supplies it, since the library behind it may have to be loaded.
#ifndef INLAY_CODEC_SVG_RENDERER_H
#define INLAY_CODEC_SVG_RENDERER_H

#include "image/pixel.h"

typedef struct SvgDrawing {
    void *handle;    /**< The renderer's own. */
    double w, h;     /**< In pixels, at a scale of 1. */
    char error[160]; /**< After a failure: what is wrong with the file, or which library to install. */
} SvgDrawing;

/** For any thread. It must read nothing but the markup and the system's fonts. */
typedef struct SvgRenderer {
    /** Fails with INLAY_BAD_INPUT, INLAY_NO_CODEC or INLAY_NO_MEMORY, and then needs no closing. The markup
     * lasts until then. */
    inlay_status (*open)(Bytes markup, SvgDrawing *drawing);
    /** Draws on a clear canvas, with straight alpha. */
    bool (*draw)(SvgDrawing *drawing, double scale, Image canvas);
    void (*close)(SvgDrawing *drawing);
    bool takes_utf8; /**< Otherwise it gets the file as it is, and obeys the encoding that that declares. */
} SvgRenderer;

#endif
