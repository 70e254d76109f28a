// LogicAtlas: a list of rectangles, each with a pivot.
#include "base/json_write.h"
#include "export/formats/built_in.h"

enum { PIVOT_DECIMALS = 3 };

// The format has no offsets, so a trimmed sprite stays in place through a pivot measured on what is left.
static void write_pivot(Buffer *out, const inlay_frame *frame) {
    inlay_vector pivot = pivot_or_center(frame);
    buffer_text(out, ",\n      \"pivot_x\": ");
    buffer_fixed(out, (pivot.x - frame->trim.x) / frame->trim.w, PIVOT_DECIMALS);
    buffer_text(out, ",\n      \"pivot_y\": ");
    buffer_fixed(out, (pivot.y - frame->trim.y) / frame->trim.h, PIVOT_DECIMALS);
}

static inlay_status write_logicatlas(Export *export) {
    const Atlas *atlas = export->atlas;
    Buffer *out = export_page_file(export, 0);
    json_text(out, "{\n  \"atlas\": ", atlas->pages[0].image);
    buffer_text(out, atlas->settings->texture.premultiply ? ",\n  \"premultipliedAlpha\": true" : "");
    buffer_text(out, ",\n  \"sprites\": [");
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const inlay_frame *frame = &atlas->frames[i];
        buffer_text(out, i ? ",\n    {" : "\n    {");
        json_text(out, "\n      \"name\": ", frame->name);
        json_int(out, ",\n      \"x\": ", frame->x);
        json_int(out, ",\n      \"y\": ", frame->y);
        json_int(out, ",\n      \"w\": ", frame->trim.w);
        json_int(out, ",\n      \"h\": ", frame->trim.h);
        write_pivot(out, frame);
        buffer_text(out, "\n    }");
    }
    buffer_text(out, "\n  ]\n}\n");
    return INLAY_OK;
}

static const OptionDefault defaults[] = {{"pixel-format", "rgba8"}, {"trim", "false"}, {NULL}};

const Format logicatlas_format = {
    .info = {.name = "logicatlas",
             .needs = &any_needs,
             .description = "LogicAtlas JSON; trims only when asked, by moving pivots",
             .extension = ".json",
             .trim = true,
             .pivots = true},
    .write = write_logicatlas,
    .signature = "\n      \"pivot_x\": ",
    .defaults = defaults,
};
