// SVG: checks the markup, and has the host's renderer draw it.
#include "base/limits.h"
#include "base/text.h"
#include "codec/read/reader.h"

#include <libdeflate.h>
#include <math.h>

enum { GZIP_FRAME = 18 };

static int64_t whole_pixels(double length) {
    const double slack = 1e-4; // for lengths that were converted from millimetres
    return length > 0 ? (int64_t)fmin(ceil(length - slack), INT32_MAX) : 0;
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
    return READER_REFUSE(reader,
                         "it links to \"%.*s\", but nothing outside an SVG file is read; embed that %s",
                         (int)min_size(strcspn(link, "\"');<\r\n"), 120), link, thing);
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
        return READER_REFUSE(reader, "it is damaged, or past the limit of %d MiB for SVG; export it as PNG",
                             LIMIT_SVG_BYTES >> 20);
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

static inlay_status draw(Reader *reader, SvgDrawing *drawing) {
    double scale = reader->request->scale > 0 ? reader->request->scale : 1;
    inlay_status status =
        reader_set_size(reader, whole_pixels(drawing->w * scale), whole_pixels(drawing->h * scale));
    Pixel *canvas = status ? NULL : reader_clear_canvas(reader);
    if (!canvas) {
        return status ? status : reader_no_memory(reader);
    }
    return reader->decoder->svg->draw(drawing, scale, (Image){canvas, reader->size.w, reader->size.h})
               ? reader_keep_canvas(reader)
               : reader_damaged(reader, drawing->error);
}

static inlay_status render(Reader *reader, Bytes markup, Bytes utf8) {
    const SvgRenderer *renderer = reader->decoder->svg;
    if (!renderer) {
        return reader_lacks_codec(reader);
    }
    SvgDrawing drawing = {0};
    inlay_status status = renderer->open(renderer->takes_utf8 ? utf8 : markup, &drawing);
    if (status == INLAY_NO_CODEC) {
        reader_explain(reader, "%s, or export the image as PNG", drawing.error);
        return status;
    }
    if (status) {
        return status == INLAY_NO_MEMORY ? reader_no_memory(reader) : reader_damaged(reader, drawing.error);
    }
    status = draw(reader, &drawing);
    renderer->close(&drawing);
    return status;
}

static inlay_status read_svg(Reader *reader) {
    Bytes markup = {0};
    inlay_status status = find_markup(reader, &markup);
    if (status) {
        return status;
    }
    Arena arena = {reader->decoder->allocator};
    size_t length = 0;
    const char *text = utf8_from_file(&arena, markup, &length);
    status = !text ? reader_no_memory(reader)
             : strlen(text) != length
                 ? reader_damaged(reader, "it has a zero byte; if it is text, save as UTF-8")
                 : check_links(reader, text);
    status = status ? status : render(reader, markup, (Bytes){(const uint8_t *)text, length});
    arena_free(&arena);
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

const Codec svg_codec = {{"SVG", (const char *const[]){".svg", ".svgz", NULL}, .is_working_file = true},
                         is_svg,
                         INLAY_SVG ? read_svg : NULL};
