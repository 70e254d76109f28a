#include "export/formats/frames_json.h"

#include "base/json_write.h"
#include "export/formats/built_in.h"
#include "export/logic_json.h"
#include "export/web.h"

enum { USUAL_FRAME_BYTES = 256 };

static void write_mesh(Buffer *out, const inlay_mesh *mesh) {
    json_pairs(out, ",\"vertices\":", mesh->vertices, mesh->vertex_count);
    json_pairs(out, ",\"verticesUV\":", mesh->uvs, mesh->vertex_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        json_int(out, i % 3 ? "," : i ? "],[" : ",\"triangles\":[[", mesh->indices[i]);
    }
    buffer_text(out, "]]");
}

// A frame takes one line, so that a change to one sprite is a change to one line.
void frames_json_open_frame(Buffer *out, const inlay_frame *frame, FrameListing listing) {
    bool as_array = listing == FRAMES_IN_ARRAY;
    json_text(out, as_array ? "    {\"filename\":" : "    ", frame->name);
    buffer_text(out, as_array ? "," : ": {");
    // The size stays upright even when the block on the page is turned.
    json_rect(out, "\"frame\":", (inlay_rect){frame->x, frame->y, frame->trim.w, frame->trim.h});
    json_bool(out, ",\"rotated\":", frame->rotation != INLAY_UPRIGHT);
    json_bool(out, ",\"trimmed\":", frame_is_trimmed(frame));
    json_rect(out, ",\"spriteSourceSize\":", frame->trim);
    json_size(out, ",\"sourceSize\":", frame->source);
    json_logic(out, frame);
    if (frame->mesh) {
        write_mesh(out, frame->mesh);
    }
}

void frames_json_frames(Buffer *out, const Atlas *atlas, size_t page, FrameListing listing) {
    IndexList frames = atlas->page_frames[page];
    buffer_reserve(out, frames.count * USUAL_FRAME_BYTES);
    buffer_text(out, listing == FRAMES_IN_ARRAY ? "\"frames\": [\n" : "\"frames\": {\n");
    for (size_t i = 0; i < frames.count; i++) {
        frames_json_open_frame(out, &atlas->frames[frames.items[i]], listing);
        buffer_text(out, i + 1 < frames.count ? "},\n" : "}\n");
    }
    buffer_text(out, listing == FRAMES_IN_ARRAY ? "  ]" : "  }");
}

void frames_json_image(Buffer *out, Export *export, size_t page, ImageNaming naming) {
    const Atlas *atlas = export->atlas;
    const char *image = atlas->pages[page].image;
    json_text(out, "\n    \"image\": ", naming == IMAGE_BY_URL ? web_url(export, image) : image);
    json_text(out, ",\n    \"format\": ", texture_pixel_format_name(&atlas->settings->texture));
    json_size(out, ",\n    \"size\": ", atlas->pages[page].size);
    json_number(out, ",\n    \"scale\": \"", atlas_stated_scale(atlas));
    buffer_char(out, '"');
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        if (atlas->companions[plane]) {
            image = atlas->companions[plane]->pages[page].image;
            buffer_printf(out, ",\n    \"%sMap\": ", plane_names[plane]);
            json_string(out, naming == IMAGE_BY_URL ? web_url(export, image) : image);
        }
    }
    const TextureSettings *texture = &atlas->settings->texture;
    buffer_text(out, texture->premultiply ? ",\n    \"premultipliedAlpha\": true" : "");
    if (texture->filter) {
        json_text(out, ",\n    \"filter\": ", page_filter_names[texture->filter]);
    }
    buffer_text(out, texture->mipmaps ? ",\n    \"mipmaps\": true" : "");
}

// Only the first page links the others: in Pixi, pages that list each other never arrive if a game asks for
// both at once. The others have an empty list, since Pixi looks in it when they are asked for later.
static void write_links(Buffer *out, Export *export, size_t from, ImageNaming naming) {
    const Atlas *atlas = export->atlas;
    buffer_text(out, ",\n    \"related_multi_packs\": [");
    for (size_t page = 1; from == 0 && page < atlas->page_count; page++) {
        const char *file = page_file_name(&export->arena, atlas, page, export->format->info.extension);
        json_text(out, page > 1 ? "," : "", naming == IMAGE_BY_URL ? web_url(export, file) : file);
    }
    buffer_char(out, ']');
}

void frames_json_open_page(Buffer *out, Export *export, size_t page, FrameListing listing,
                           ImageNaming naming) {
    buffer_text(out, "{\n  ");
    frames_json_frames(out, export->atlas, page, listing);
    json_animations(out, export->atlas, page);
    buffer_text(out, FRAMES_JSON_META ",");
    frames_json_image(out, export, page, naming);
    export_atlas_mark(export, out, page, ",\n    \"atlas\": \"", "\"");
    if (export->atlas->page_count > 1) {
        write_links(out, export, page, naming);
    }
}

void frames_json_close(Buffer *out) {
    buffer_text(out, "\n  }\n}\n");
}

static inlay_status write_pages(Export *export) {
    const Atlas *atlas = export->atlas;
    FrameListing listing = export->format == &json_array_format ? FRAMES_IN_ARRAY : FRAMES_IN_HASH;
    for (size_t page = 0; page < atlas->page_count; page++) {
        Buffer *out = export_page_file(export, page);
        frames_json_open_page(out, export, page, listing, IMAGE_BY_NAME);
        frames_json_close(out);
    }
    return INLAY_OK;
}

#define JSON_FORMAT(format_name, format_description)  \
    {                                                 \
        .info = {.name = (format_name),               \
                 .needs = &json_needs,                \
                 .description = (format_description), \
                 .files = INLAY_FILE_PER_PAGE,        \
                 .rotation = INLAY_CLOCKWISE,         \
                 .pages = true,                       \
                 .polygons = true,                    \
                 .dice = true,                        \
                 FRAMES_JSON_INFO},                   \
        .write = write_pages,                         \
    }

const Format json_hash_format = JSON_FORMAT("json-hash", "TexturePacker-style JSON, frames by name");
const Format json_array_format = JSON_FORMAT("json-array", "TexturePacker-style JSON, frames in a list");
