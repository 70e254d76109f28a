// The JSON of three small tools that inlay can replace: Texture Atlas Baker, LogicAtlas and sheet-pack.py.
#include "base/file_recorder.h"
#include "base/json.h"
#include "base/text.h"
#include "export/formats/built_in.h"

static const OptionDefault rgba8_pages[] = {{"pixel-format", "rgba8"}, {NULL}};

// The page's size, and a rectangle for each name.
static void write_baker(Export *export) {
    const Atlas *atlas = export->atlas;
    Buffer *out = export_page_file(export, 0);
    json_ascii_text(out, "{\n    \"image\": ", atlas->pages[0].image);
    buffer_format(out, ",\n    \"width\": %d,\n    \"height\": %d", atlas->pages[0].size.w,
                  atlas->pages[0].size.h);
    buffer_text(out, atlas->settings->texture.premultiply ? ",\n    \"premultipliedAlpha\": true" : "");
    buffer_text(out, ",\n    \"sprites\": {");
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const inlay_frame *frame = &atlas->frames[i];
        json_ascii_text(out, i ? ",\n        " : "\n        ", frame->name);
        buffer_format(out,
                      ": {\n            \"x\": %d,\n            \"y\": %d,\n            \"width\": %d,\n"
                      "            \"height\": %d\n        }",
                      frame->x, frame->y, frame->trim.w, frame->trim.h);
    }
    buffer_text(out, "\n    }\n}\n");
}

const Format baker_format = {
    .info = {.name = "baker",
             .needs = &any_needs,
             .description = "Texture Atlas Baker JSON",
             .extension = ".json"},
    .write = write_baker,
    .signature = "\n    \"sprites\": {",
    .defaults = rgba8_pages,
    .order_key = arena_text,
    .fills_row_width = true,
};

// LogicAtlas: a list of rectangles, each with a pivot.

enum { PIVOT_DECIMALS = 3 };

// The format has no offsets, so a trimmed sprite stays in place through a pivot measured on what is left.
static void write_pivot(Buffer *out, const inlay_frame *frame) {
    inlay_vector pivot = pivot_or_center(frame);
    buffer_text(out, ",\n      \"pivot_x\": ");
    buffer_fixed(out, (pivot.x - frame->trim.x) / frame->trim.w, PIVOT_DECIMALS);
    buffer_text(out, ",\n      \"pivot_y\": ");
    buffer_fixed(out, (pivot.y - frame->trim.y) / frame->trim.h, PIVOT_DECIMALS);
}

static void write_logicatlas(Export *export) {
    const Atlas *atlas = export->atlas;
    Buffer *out = export_page_file(export, 0);
    json_text(out, "{\n  \"atlas\": ", atlas->pages[0].image);
    buffer_text(out, atlas->settings->texture.premultiply ? ",\n  \"premultipliedAlpha\": true" : "");
    buffer_text(out, ",\n  \"sprites\": [");
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const inlay_frame *frame = &atlas->frames[i];
        buffer_text(out, i ? ",\n    {" : "\n    {");
        json_text(out, "\n      \"name\": ", frame->name);
        buffer_format(out, ",\n      \"x\": %d,\n      \"y\": %d,\n      \"w\": %d,\n      \"h\": %d",
                      frame->x, frame->y, frame->trim.w, frame->trim.h);
        write_pivot(out, frame);
        buffer_text(out, "\n    }");
    }
    buffer_text(out, "\n  ]\n}\n");
}

static const OptionDefault logicatlas_defaults[] = {{"pixel-format", "rgba8"}, {"trim", "false"}, {NULL}};

const Format logicatlas_format = {
    .info = {.name = "logicatlas",
             .needs = &any_needs,
             .description = "LogicAtlas JSON; trims only when asked, by moving pivots",
             .extension = ".json",
             .trim = true,
             .pivots = true},
    .write = write_logicatlas,
    .signature = "\n      \"pivot_x\": ",
    .defaults = logicatlas_defaults,
};

// The JSON of sheet-pack.py, byte for byte.

enum { USUAL_FRAME_BYTES = 400 };

static void write_rect(Buffer *out, const char *before, inlay_rect rect) {
    buffer_format(
        out, "%s{\n        \"x\": %d,\n        \"y\": %d,\n        \"w\": %d,\n        \"h\": %d\n      }",
        before, rect.x, rect.y, rect.w, rect.h);
}

static void write_frame(Buffer *out, const inlay_frame *frame) {
    write_rect(out, ": {\n      \"frame\": ", frame_block(frame));
    inlay_size source = frame->source;
    buffer_format(out, ",\n      \"sourceSize\": {\n        \"w\": %d,\n        \"h\": %d\n      }", source.w,
                  source.h);
    write_rect(out, ",\n      \"spriteSourceSize\": ", frame->trim);
    buffer_format(out, ",\n      \"sourceW\": %d,\n      \"sourceH\": %d", source.w, source.h);
    json_bool(out, ",\n      \"trimmed\": ", frame_is_trimmed(frame));
    buffer_text(out, ",\n      \"rotated\": false\n    }");
}

static void write_meta(Buffer *out, const Atlas *atlas, const char *timestamp) {
    buffer_text(out, "{\n  \"meta\": {\n    \"schema\": \"claude-mods.isometric-ops.sheet-pack/v1\"");
    json_ascii_text(out, ",\n    \"image\": ", atlas->pages[0].image);
    json_int(out, ",\n    \"size\": {\n      \"w\": ", atlas->pages[0].size.w);
    json_int(out, ",\n      \"h\": ", atlas->pages[0].size.h);
    json_int(out, "\n    },\n    \"padding\": ", atlas->settings->padding);
    json_bool(out, ",\n    \"trimmed\": ", atlas->settings->sprite.trim);
    json_bool(out, ",\n    \"pot\": ", atlas->settings->pot);
    json_number(out, ",\n    \"scale\": ", atlas_stated_scale(atlas));
    buffer_text(out, atlas->settings->texture.premultiply ? ",\n    \"premultipliedAlpha\": true" : "");
    buffer_text(out, ",\n    \"app\": \"isometric-ops/sheet-pack.py\"");
    json_text(out, ",\n    \"generated_at\": ", timestamp);
    buffer_text(out, "\n  }");
}

static void write_sheet_pack(Export *export) {
    const Atlas *atlas = export->atlas;
    char timestamp[TIMESTAMP_SIZE];
    files_mark_uncacheable(export->host->files);
    if (!host_timestamp(export->host, timestamp)) {
        export->status =
            log_error(export->log, INLAY_USAGE, NOWHERE,
                      "SOURCE_DATE_EPOCH must be a whole number of seconds since 1970; fix it, or unset it");
        return;
    }
    Buffer *out = export_page_file(export, 0);
    buffer_reserve(out, atlas->frame_count * USUAL_FRAME_BYTES);
    write_meta(out, atlas, timestamp);
    buffer_text(out, ",\n  \"frames\": {");
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const inlay_frame *frame = &atlas->frames[atlas->format_order[i]];
        json_ascii_text(out, i ? ",\n    " : "\n    ", frame->name);
        write_frame(out, frame);
    }
    buffer_text(out, "\n  }\n}\n");
}

const Format sheet_pack_format = {
    .info = {.name = "sheet-pack",
             .needs = &any_needs,
             .description = "The JSON of sheet-pack.py",
             .extension = ".json",
             .trim = true},
    .write = write_sheet_pack,
    .signature = "sheet-pack/v1",
    .defaults = rgba8_pages,
    .order_key = unicode_lower,
    .keeps_blanks_whole = true,
};
