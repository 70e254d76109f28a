// The property list of cocos2d-x and Axmol, in its format 3.
#include "base/json.h"
#include "base/text.h"
#include "export/formats/built_in.h"
#include "export/xml_tree.h"

#include <stdlib.h>

enum { USUAL_FRAME_BYTES = 384 };

static const char *name_fault(const char *name) {
    static const char nine_patch[] = ".9.png";
    size_t length = strlen(name);
    if (length >= strlen(nine_patch) && text_equal(name + length - strlen(nine_patch), nine_patch)) {
        return "ends in .9.png, so the engine would take its edge pixels for nine-patch guides";
    }
    return xml_fault(name);
}

static void write_points(Buffer *out, const char *before, const inlay_vector *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, "%s%g %g", i ? " " : before, points[i].x, points[i].y);
    }
}

static void write_mesh(Buffer *out, const inlay_mesh *mesh) {
    write_points(out, "<key>vertices</key><string>", mesh->vertices, mesh->vertex_count);
    write_points(out, "</string><key>verticesUV</key><string>", mesh->uvs, mesh->vertex_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        json_int(out, i ? " " : "</string><key>triangles</key><string>", mesh->indices[i]);
    }
    buffer_text(out, "</string>");
}

static void write_frame(Buffer *out, const inlay_frame *frame) {
    inlay_rect trim = frame->trim;
    inlay_size source = frame->source;
    xml_content(out, "\t\t<key>", frame->name);
    // The offset is from the centre of the source to the centre of what is stored, y up.
    buffer_format(
        out,
        "</key>\n\t\t<dict><key>aliases</key><array/><key>spriteOffset</key><string>{%g,%g}</string>"
        "<key>spriteSize</key><string>{%d,%d}</string><key>spriteSourceSize</key><string>{%d,%d}</string>"
        "<key>textureRect</key><string>{{%d,%d},{%d,%d}}</string><key>textureRotated</key><%s/>",
        trim.x + (trim.w - source.w) / 2.0, (source.h - trim.h) / 2.0 - trim.y, trim.w, trim.h, source.w,
        source.h, frame->x, frame->y, trim.w, trim.h, bool_text(frame->rotation != INLAY_UPRIGHT));
    const inlay_vector *pivot = frame->logic->pivot;
    if (pivot) {
        buffer_format(out, "<key>anchor</key><string>{%g,%g}</string>", pivot->x / source.w,
                      1 - pivot->y / source.h);
    }
    if (frame->mesh) {
        write_mesh(out, frame->mesh);
    }
    buffer_text(out, "</dict>\n");
}

static void write_page(Buffer *out, Export *export, size_t page) {
    const Atlas *atlas = export->atlas;
    IndexList frames = atlas->page_frames[page];
    buffer_reserve(out, frames.count * USUAL_FRAME_BYTES);
    buffer_text(out, XML_DECLARATION "<!DOCTYPE plist PUBLIC \"-//Apple//DTD PLIST 1.0//EN\" "
                                     "\"http://www.apple.com/DTDs/PropertyList-1.0.dtd\">\n" XML_MARK "\n");
    export_atlas_mark(export, out, page, "<!-- ", " -->\n");
    buffer_text(out, "<plist version=\"1.0\">\n<dict>\n\t<key>frames</key>\n\t<dict>\n");
    for (size_t i = 0; i < frames.count; i++) {
        write_frame(out, &atlas->frames[frames.items[i]]);
    }
    buffer_text(out, "\t</dict>\n\t<key>metadata</key>\n\t<dict>\n"
                     "\t\t<key>format</key><integer>3</integer>\n"
                     "\t\t<key>pixelFormat</key><string>");
    buffer_text(out, texture_pixel_format_name(&atlas->settings->texture));
    buffer_text(out, "</string>\n\t\t<key>premultiplyAlpha</key><false/>\n");
    const inlay_page *image = &atlas->pages[page];
    xml_content(out, "\t\t<key>realTextureFileName</key><string>", image->image);
    buffer_format(out, "</string>\n\t\t<key>size</key><string>{%d,%d}", image->size.w, image->size.h);
    xml_content(out, "</string>\n\t\t<key>textureFileName</key><string>", image->image);
    buffer_text(out, "</string>\n\t</dict>\n</dict>\n</plist>\n");
}

static void write_cocos2d(Export *export) {
    export_check_names(export, name_fault);
    for (size_t page = 0; page < export->atlas->page_count; page++) {
        write_page(export_page_file(export, page), export, page);
    }
}

// NULL if there is none. `dict` may be NULL.
static const XmlNode *value_in(const XmlNode *dict, const char *key) {
    const XmlNode *node = xml_first(dict);
    while (node && !(xml_is(node, "key") && node->text && text_equal(node->text, key))) {
        node = node->next;
    }
    return node ? node->next : NULL;
}

static void list_frames(const XmlNode *document, FrameVisitor visit, void *context) {
    const XmlNode *frames = value_in(xml_child(xml_child(document, "plist"), "dict"), "frames");
    XML_EACH (key, frames) {
        const XmlNode *rect = xml_is(key, "key") && key->text ? value_in(key->next, "textureRect") : NULL;
        if (!rect || !rect->text) {
            continue;
        }
        int numbers[4];
        const char *at = rect->text;
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            at += strspn(at, "{}, ");
            numbers[i] = (int)min_size(strtoul(at, NULL, 10), INT32_MAX);
            at += strcspn(at, "{}, ");
        }
        const XmlNode *turned = value_in(key->next, "textureRotated");
        bool is_turned = turned && xml_is(turned, "true");
        visit(context, key->text,
              (inlay_rect){numbers[0], numbers[1], numbers[2 + is_turned], numbers[3 - is_turned]},
              is_turned);
    }
}

const Format cocos2d_format = {
    .info = {.name = "cocos2d",
             .needs = &cocos2d_needs,
             .description = "cocos2d-x property list, format 3",
             .extension = ".plist",
             .files = INLAY_FILE_PER_PAGE,
             .rotation = INLAY_CLOCKWISE,
             .trim = true,
             .pages = true,
             .pivots = true,
             .polygons = true,
             .dice = true},
    .write = write_cocos2d,
    .list_frames = list_frames,
    .reads_previous = true,
};
