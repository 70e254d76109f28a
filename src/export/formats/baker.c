// Texture Atlas Baker: the page's size, and a rectangle for each name.
#include "base/json_write.h"
#include "export/formats/built_in.h"

static inlay_status write_baker(Export *export) {
    const Atlas *atlas = export->atlas;
    Buffer *out = export_page_file(export, 0);
    json_ascii_text(out, "{\n    \"image\": ", atlas->pages[0].image);
    json_int(out, ",\n    \"width\": ", atlas->pages[0].size.w);
    json_int(out, ",\n    \"height\": ", atlas->pages[0].size.h);
    buffer_text(out, atlas->settings->texture.premultiply ? ",\n    \"premultipliedAlpha\": true" : "");
    buffer_text(out, ",\n    \"sprites\": {");
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const inlay_frame *frame = &atlas->frames[i];
        json_ascii_text(out, i ? ",\n        " : "\n        ", frame->name);
        json_int(out, ": {\n            \"x\": ", frame->x);
        json_int(out, ",\n            \"y\": ", frame->y);
        json_int(out, ",\n            \"width\": ", frame->trim.w);
        json_int(out, ",\n            \"height\": ", frame->trim.h);
        buffer_text(out, "\n        }");
    }
    buffer_text(out, "\n    }\n}\n");
    return INLAY_OK;
}

static const OptionDefault defaults[] = {{"pixel-format", "rgba8"}, {NULL}};

const Format baker_format = {
    .info = {.name = "baker",
             .needs = &any_needs,
             .description = "Texture Atlas Baker JSON",
             .extension = ".json"},
    .write = write_baker,
    .signature = "\n    \"sprites\": {",
    .defaults = defaults,
    .order_key = arena_text,
    .fills_row_width = true,
};
