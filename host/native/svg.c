// Draws SVG with librsvg and cairo. They are loaded when a file needs them, and never linked: they are LGPL,
// and would slow the start of every run. Given bytes and no address, librsvg opens no other file and no
// connection.
#include "codec/read/sample.h"
#include "codec/svg_renderer.h"
#include "host/system.h"

#if INLAY_SVG

#define RSVG_DISABLE_DEPRECATION_WARNINGS // nothing else gives the size of a drawing that states none

#include <dlfcn.h>
#include <librsvg/rsvg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#define LIBRARY_FILE "librsvg-2.2.dylib"
#else
#define LIBRARY_FILE "librsvg-2.so.2"
#endif

enum { DOTS_PER_INCH = 96 };

// clang-format off
#define FUNCTIONS(X) \
    X(rsvg_handle_new_from_data) X(rsvg_handle_set_dpi) X(rsvg_handle_get_intrinsic_size_in_pixels) \
    X(rsvg_handle_get_dimensions) X(rsvg_handle_get_intrinsic_dimensions) \
    X(rsvg_handle_get_geometry_for_layer) X(rsvg_handle_render_document) X(g_object_unref) X(g_error_free) \
    X(cairo_image_surface_create_for_data) X(cairo_surface_flush) X(cairo_surface_destroy) X(cairo_create) \
    X(cairo_scale) X(cairo_destroy)
// clang-format on

/** One drawing, with a pointer to each function under its own name and type. */
typedef struct Rsvg {
#define MEMBER(function) __typeof__ (&(function))(function);
    FUNCTIONS(MEMBER)
    RsvgHandle *handle;
} Rsvg;

// The library is never unloaded, since it registers types with GLib, which cannot forget them.
static bool find_functions(Rsvg *rsvg) {
    void *library = dlopen(LIBRARY_FILE, RTLD_LAZY | RTLD_LOCAL);
    bool has_all = library != NULL;
#define FIND(function) \
    has_all =          \
        has_all && (rsvg->function = __extension__(__typeof__(rsvg->function)) dlsym(library, #function));
    FUNCTIONS(FIND)
    return has_all;
}

static void keep_error(const Rsvg *rsvg, GError *error, SvgDrawing *drawing) {
    const char *message = error ? error->message : "it cannot be drawn";
    snprintf(drawing->error, sizeof drawing->error, "%.*s", (int)strcspn(message, "\n"), message);
    if (error) {
        rsvg->g_error_free(error);
    }
}

// Its own size; or else that of its view box; or else as far as it draws.
static RsvgRectangle find_viewport(const Rsvg *rsvg) {
    RsvgRectangle viewport = {0};
    rsvg->rsvg_handle_set_dpi(rsvg->handle, DOTS_PER_INCH);
    if (rsvg->rsvg_handle_get_intrinsic_size_in_pixels(rsvg->handle, &viewport.width, &viewport.height)) {
        return viewport;
    }
    RsvgDimensionData natural = {0};
    gboolean has_view_box = FALSE;
    rsvg->rsvg_handle_get_dimensions(rsvg->handle, &natural);
    rsvg->rsvg_handle_get_intrinsic_dimensions(rsvg->handle, NULL, NULL, NULL, NULL, &has_view_box, NULL);
    viewport = (RsvgRectangle){0, 0, natural.width, natural.height};
    RsvgRectangle ink = {0};
    if (!has_view_box && natural.width > 0 && natural.height > 0 &&
        rsvg->rsvg_handle_get_geometry_for_layer(rsvg->handle, NULL, &viewport, &ink, NULL, NULL)) {
        viewport = (RsvgRectangle){0, 0, ink.x + ink.width, ink.y + ink.height};
    }
    return viewport;
}

static inlay_status open_drawing(Bytes markup, SvgDrawing *drawing) {
    Rsvg *rsvg = malloc(sizeof *rsvg);
    if (!rsvg) {
        return INLAY_NO_MEMORY;
    }
    if (!find_functions(rsvg)) {
        snprintf(drawing->error, sizeof drawing->error,
                 "reading SVG needs librsvg-2 (ABI version 2), which is not installed; install the package "
                 "librsvg2-2 or librsvg (2.52 or later)");
        free(rsvg);
        return INLAY_NO_CODEC;
    }
    GError *error = NULL;
    rsvg->handle = rsvg->rsvg_handle_new_from_data(markup.data, markup.size, &error);
    if (!rsvg->handle) {
        keep_error(rsvg, error, drawing);
        free(rsvg);
        return INLAY_BAD_INPUT;
    }
    RsvgRectangle viewport = find_viewport(rsvg);
    *drawing = (SvgDrawing){rsvg, viewport.width, viewport.height};
    return INLAY_OK;
}

// From cairo's premultiplied B, G, R, A.
static void straighten(Pixel *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (pixel_alpha(pixels[i])) {
            pixels[i] = pixel_straighten(pixel_from_bgr((const uint8_t *)&pixels[i], pixel_alpha(pixels[i])));
        }
    }
}

static bool draw(SvgDrawing *drawing, double scale, Image canvas) {
    const Rsvg *rsvg = drawing->handle;
    cairo_surface_t *surface = rsvg->cairo_image_surface_create_for_data(
        (uint8_t *)canvas.pixels, CAIRO_FORMAT_ARGB32, canvas.w, canvas.h, canvas.w * (int)sizeof(Pixel));
    cairo_t *context = rsvg->cairo_create(surface);
    rsvg->cairo_scale(context, scale, scale);
    GError *error = NULL;
    bool is_drawn = rsvg->rsvg_handle_render_document(rsvg->handle, context,
                                                      &(RsvgRectangle){0, 0, drawing->w, drawing->h}, &error);
    rsvg->cairo_destroy(context);
    rsvg->cairo_surface_flush(surface);
    rsvg->cairo_surface_destroy(surface);
    straighten(canvas.pixels, image_area(canvas));
    if (!is_drawn) {
        keep_error(rsvg, error, drawing);
    }
    return is_drawn;
}

static void close_drawing(SvgDrawing *drawing) {
    Rsvg *rsvg = drawing->handle;
    rsvg->g_object_unref(rsvg->handle);
    free(rsvg);
}

const SvgRenderer system_svg = {open_drawing, draw, close_drawing};

#else

const SvgRenderer system_svg = {0};

#endif
