// The JSON of sheet-pack.py, byte for byte.
#include "base/json_write.h"
#include "base/system.h"
#include "base/unicode.h"
#include "export/formats/built_in.h"

enum { USUAL_FRAME_BYTES = 400 };

static void write_size_members(Buffer *out, int w, int h) {
    json_int(out, "\n        \"w\": ", w);
    json_int(out, ",\n        \"h\": ", h);
    buffer_text(out, "\n      }");
}

static void write_rect(Buffer *out, const char *before, inlay_rect rect) {
    buffer_text(out, before);
    json_int(out, "{\n        \"x\": ", rect.x);
    json_int(out, ",\n        \"y\": ", rect.y);
    buffer_char(out, ',');
    write_size_members(out, rect.w, rect.h);
}

static void write_frame(Buffer *out, const inlay_frame *frame) {
    write_rect(out, ": {\n      \"frame\": ", frame_block(frame));
    buffer_text(out, ",\n      \"sourceSize\": {");
    write_size_members(out, frame->source.w, frame->source.h);
    write_rect(out, ",\n      \"spriteSourceSize\": ", frame->trim);
    json_int(out, ",\n      \"sourceW\": ", frame->source.w);
    json_int(out, ",\n      \"sourceH\": ", frame->source.h);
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

static inlay_status write_sheet_pack(Export *export) {
    const Atlas *atlas = export->atlas;
    char timestamp[TIMESTAMP_SIZE];
    if (!system_timestamp(timestamp)) {
        return log_error(
            export->log, INLAY_USAGE, NOWHERE,
            "SOURCE_DATE_EPOCH must be a whole number of seconds since 1970; fix it, or unset it");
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
    return INLAY_OK;
}

static const OptionDefault defaults[] = {{"pixel-format", "rgba8"}, {NULL}};

const Format sheet_pack_format = {
    .info = {.name = "sheet-pack",
             .needs = &any_needs,
             .description = "The JSON of sheet-pack.py",
             .extension = ".json",
             .trim = true},
    .write = write_sheet_pack,
    .signature = "sheet-pack/v1",
    .defaults = defaults,
    .order_key = unicode_lower,
    .keeps_blanks_whole = true,
};
