// Draws SVG with resvg, which JavaScript loads when a file needs it.
#include "codec/read/sample.h"
#include "codec/svg_renderer.h"
#include "host/system.h"
#include "host/wasm/imports.h"

#include <stdlib.h>

static inlay_status open_drawing(Bytes markup, SvgDrawing *drawing) {
    double size[2];
    inlay_status status =
        js_measure_svg(markup.data, markup.size, size, drawing->error, sizeof drawing->error);
    Bytes *kept = status ? NULL : malloc(sizeof *kept);
    if (!kept) {
        return status ? status : INLAY_NO_MEMORY;
    }
    *kept = markup;
    *drawing = (SvgDrawing){kept, size[0], size[1]};
    return INLAY_OK;
}

static bool draw(SvgDrawing *drawing, double scale, Image canvas) {
    const Bytes *markup = drawing->handle;
    inlay_status status = js_draw_svg(markup->data, markup->size, scale, canvas.pixels, canvas.w, canvas.h,
                                      drawing->error, sizeof drawing->error);
    for (size_t i = 0; i < image_area(canvas); i++) {
        if (pixel_alpha(canvas.pixels[i])) {
            canvas.pixels[i] = pixel_straighten(canvas.pixels[i]);
        }
    }
    return status == INLAY_OK;
}

static void close_drawing(SvgDrawing *drawing) {
    free(drawing->handle);
}

const SvgRenderer system_svg = {open_drawing, draw, close_drawing, .takes_utf8 = true};
