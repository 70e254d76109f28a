// SVG, on librsvg and cairo. Given bytes and no address, librsvg opens no other file and no connection.
#include "base/limits.h"
#include "base/text.h"
#include "codec/read/reader.h"
#include "codec/read/sample.h"

#include <libdeflate.h>
#include <math.h>

enum { DOTS_PER_INCH = 96, CAIRO_ARGB32 = 0, GZIP_FRAME = 18 };

// Declared here, since their headers would make GLib and all that it needs a dependency of every build.
typedef struct SvgError {
    uint32_t domain;
    int code;
    const char *message;
} SvgError;

typedef struct SvgDimensions {
    int w, h;
    double em, ex;
} SvgDimensions;

typedef struct SvgViewport {
    double x, y, w, h;
} SvgViewport;

// clang-format off
#define SVG_FUNCTIONS(X) \
    X(void *, rsvg_handle_new_from_data, (const uint8_t *, size_t, SvgError **)) \
    X(void, rsvg_handle_set_dpi, (void *, double)) \
    X(int, rsvg_handle_get_intrinsic_size_in_pixels, (void *, double *, double *)) \
    X(void, rsvg_handle_get_dimensions, (void *, SvgDimensions *)) \
    X(void, rsvg_handle_get_intrinsic_dimensions, (void *, int *, void *, int *, void *, int *, void *)) \
    X(int, rsvg_handle_get_geometry_for_layer, \
      (void *, const char *, const SvgViewport *, SvgViewport *, SvgViewport *, SvgError **)) \
    X(int, rsvg_handle_render_document, (void *, void *, const SvgViewport *, SvgError **)) \
    X(void, g_object_unref, (void *)) \
    X(void, g_error_free, (SvgError *)) \
    X(void *, cairo_image_surface_create_for_data, (uint8_t *, int, int, int, int)) \
    X(void, cairo_surface_flush, (void *)) \
    X(void, cairo_surface_destroy, (void *)) \
    X(void *, cairo_create, (void *)) \
    X(void, cairo_scale, (void *, double, double)) \
    X(void, cairo_destroy, (void *))
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration
#define SVG_MEMBER(result, name, parameters) result(*name) parameters;
#define SVG_FIND(result, name, parameters) (__typeof__(api.name))binding_find(&binding, #name),
// clang-format on

typedef struct SvgApi {
    SVG_FUNCTIONS(SVG_MEMBER)
} SvgApi;

static inlay_status explain(Reader *reader, const SvgApi *api, SvgError *error) {
    char cause[160] = "it cannot be drawn";
    if (error) {
        size_t length = min_size(strcspn(error->message, "\n"), sizeof cause - 1);
        memcpy(cause, error->message, length);
        cause[length] = '\0';
        api->g_error_free(error);
    }
    return reader_damaged(reader, cause);
}

// From cairo's premultiplied B, G, R, A.
static void straighten(Pixel *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (pixel_alpha(pixels[i])) {
            pixels[i] = pixel_straighten(pixel_from_bgr((const uint8_t *)&pixels[i], pixel_alpha(pixels[i])));
        }
    }
}

static int64_t whole_pixels(double length) {
    const double slack = 1e-4; // for lengths that were converted from millimetres
    return length > 0 ? (int64_t)fmin(ceil(length - slack), INT32_MAX) : 0;
}

// Its own size; or else that of its view box; or else as far as it draws.
static SvgViewport find_viewport(const SvgApi *api, void *handle) {
    SvgViewport viewport = {0};
    api->rsvg_handle_set_dpi(handle, DOTS_PER_INCH);
    if (api->rsvg_handle_get_intrinsic_size_in_pixels(handle, &viewport.w, &viewport.h)) {
        return viewport;
    }
    SvgDimensions natural = {0};
    int has_view_box = 0;
    api->rsvg_handle_get_dimensions(handle, &natural);
    api->rsvg_handle_get_intrinsic_dimensions(handle, NULL, NULL, NULL, NULL, &has_view_box, NULL);
    viewport = (SvgViewport){0, 0, natural.w, natural.h};
    SvgViewport ink = {0};
    if (!has_view_box && natural.w > 0 && natural.h > 0 &&
        api->rsvg_handle_get_geometry_for_layer(handle, NULL, &viewport, &ink, NULL, NULL)) {
        viewport = (SvgViewport){0, 0, ink.x + ink.w, ink.y + ink.h};
    }
    return viewport;
}

static inlay_status draw(Reader *reader, const SvgApi *api, void *handle) {
    SvgViewport viewport = find_viewport(api, handle);
    double scale = reader->request->scale > 0 ? reader->request->scale : 1;
    inlay_status status =
        reader_set_size(reader, whole_pixels(viewport.w * scale), whole_pixels(viewport.h * scale));
    Pixel *canvas = status ? NULL : reader_clear_canvas(reader);
    if (!canvas) {
        return status ? status : reader_no_memory(reader);
    }
    void *surface = api->cairo_image_surface_create_for_data(
        (uint8_t *)canvas, CAIRO_ARGB32, reader->size.w, reader->size.h, reader->size.w * (int)sizeof(Pixel));
    void *context = api->cairo_create(surface);
    api->cairo_scale(context, scale, scale);
    SvgError *error = NULL;
    bool is_drawn = api->rsvg_handle_render_document(handle, context, &viewport, &error);
    api->cairo_destroy(context);
    api->cairo_surface_flush(surface);
    api->cairo_surface_destroy(surface);
    straighten(canvas, reader_pixel_count(reader));
    return is_drawn ? reader_keep_canvas(reader) : explain(reader, api, error);
}

static const char *after(const char *text, const char *end) {
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

// The value of a tag's href, if that leads out of the file.
static const char *outside_link(const char *tag) {
    static const char *const space = " \t\r\n";
    const char *end = tag + strcspn(tag, "<>");
    for (const char *at = tag; at < end; at++) {
        if (!text_starts_with(at, "href") || !strchr(" \t\r\n:", at[-1])) {
            continue;
        }
        const char *value = at + strlen("href");
        value += strspn(value, " \t\r\n=");
        value += *value == '"' || *value == '\'';
        value += strspn(value, space);
        if (!strchr("#\"'&", *value) && !text_starts_with_any_case(value, "data:")) {
            return value;
        }
    }
    return NULL;
}

static inlay_status refuse_link(Reader *reader, const char *link, const char *thing) {
    reader_explain(reader, "it links to \"%.*s\", but nothing outside an SVG file is read; embed that %s",
                   (int)min_size(strcspn(link, "\"');<\r\n"), 120), link, thing);
    return INLAY_BAD_INPUT;
}

// What an @import of a style element leads to, if that is a file. Web fonts are imported by address,
// and text falls back on the system's.
static const char *imported_style(const char *tag) {
    for (const char *at = tag; *at && (*at != '<' || at[1] == '!'); at++) {
        if (!text_starts_with(at, "@import")) {
            continue;
        }
        const char *link = at + strlen("@import");
        link += strspn(link, " \t\r\n");
        link += text_starts_with(link, "url(") ? strlen("url(") : 0;
        link += strspn(link, " \"'");
        if (!text_starts_with(link, "data:") && !text_starts_with(link, "http")) {
            return link;
        }
    }
    return NULL;
}

// librsvg would leave a linked picture or style sheet out without a word.
static inlay_status check_links(Reader *reader, const char *text) {
    static const char *const linking_tags[] = {"image", "use", "feImage", "svg:image", "svg:use"};
    for (const char *tag = after(text, "<"); *tag; tag = after(tag, "<")) {
        tag = text_starts_with(tag, "!--") ? after(tag, "-->") : tag;
        for (size_t i = 0; i < COUNT_OF(linking_tags); i++) {
            const char *link = text_starts_with(tag, linking_tags[i]) ? outside_link(tag) : NULL;
            if (link) {
                return refuse_link(reader, link, "picture");
            }
        }
        const char *style = text_starts_with(tag, "?xml-stylesheet") ? outside_link(tag)
                            : text_starts_with(tag, "style")         ? imported_style(tag)
                                                                     : NULL;
        if (style) {
            return refuse_link(reader, style, "style sheet");
        }
    }
    return INLAY_OK;
}

static bool is_gzip(Bytes file) {
    return BYTES_MATCH(file, 0, "\x1F\x8B\x08") && file.size >= GZIP_FRAME;
}

static inlay_status find_markup(Reader *reader, Bytes *markup) {
    Bytes file = reader->file;
    size_t size = is_gzip(file) ? little_endian_32(file.data + file.size - 4) : file.size;
    if (size > LIMIT_SVG_BYTES) {
        reader_explain(reader, "it is damaged, or past the limit of %d MiB for SVG; export it as PNG",
                       LIMIT_SVG_BYTES >> 20);
        return INLAY_BAD_INPUT;
    }
    *markup = file;
    if (!is_gzip(file)) {
        return INLAY_OK;
    }
    uint8_t *plain = scratch_reserve(&reader->decoder->packed, size + 1);
    struct libdeflate_decompressor *inflater = plain ? libdeflate_alloc_decompressor() : NULL;
    if (!inflater) {
        return reader_no_memory(reader);
    }
    bool is_whole =
        libdeflate_gzip_decompress(inflater, file.data, file.size, plain, size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    *markup = (Bytes){plain, size};
    return is_whole ? INLAY_OK : reader_damaged(reader, "it cannot be decompressed");
}

static inlay_status read_svg(Reader *reader) {
    Bytes markup = {0};
    inlay_status status = find_markup(reader, &markup);
    if (status) {
        return status;
    }
    Arena arena = {0};
    size_t length = 0;
    const char *text = utf8_from_file(&arena, markup, &length);
    status = !text ? reader_no_memory(reader)
             : strlen(text) != length
                 ? reader_damaged(reader, "it has a zero byte; if it is text, save as UTF-8")
                 : check_links(reader, text);
    arena_free(&arena);
    if (status) {
        return status;
    }
    Binding binding = {"rsvg-2", 2, &reader->decoder->libraries[LIBRARY_SVG]};
    SvgApi api = {SVG_FUNCTIONS(SVG_FIND)};
    if (binding.lacks_function) {
        return reader_lacks_library(reader, &binding, "librsvg2-2 or librsvg (2.52 or later)");
    }
    SvgError *error = NULL;
    void *handle = api.rsvg_handle_new_from_data(markup.data, markup.size, &error);
    if (!handle) {
        return explain(reader, &api, error);
    }
    status = draw(reader, &api, handle);
    api.g_object_unref(handle);
    return status;
}

// Its first element is svg. UTF-16 is seen through by leaving out zeros.
static bool is_svg(Bytes file) {
    enum { REACH = 4096 };
    char start[REACH + 1];
    size_t length = 0;
    for (size_t i = 0; i < min_size(file.size, REACH); i++) {
        start[length] = (char)file.data[i];
        length += file.data[i] != 0;
    }
    start[length] = '\0';
    const char *tag = start + strspn(start, "\xEF\xBB\xBF\xFE\xFF \t\r\n");
    if (*tag++ != '<') {
        return is_gzip(file);
    }
    while (*tag == '?' || (*tag == '!' && !text_starts_with(tag, "!DOCTYPE svg"))) {
        tag = after(text_starts_with(tag, "!--") ? after(tag, "-->") : tag, "<");
    }
    return text_starts_with(tag, "svg") || *tag == '!' || (!*tag && file.size > REACH);
}

const Codec svg_codec = {
    {"SVG", (const char *const[]){".svg", ".svgz", NULL}, .is_working_file = true}, is_svg, read_svg};
