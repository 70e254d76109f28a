// The names in an atlas, as TypeScript constants and types.
#include "base/containers.h"
#include "base/json.h"
#include "export/formats/built_in.h"
#include "export/previous_output.h"

// No identifier has two underscores in a row, so none is __proto__; keywords are allowed as properties.
static void write_constant(Buffer *out, const char *identifier, const char *name) {
    buffer_format(out, "  %s", identifier);
    json_text(out, ": ", name);
    buffer_text(out, ",\n");
}

static void write_union(Buffer *out, const Atlas *atlas, bool of_boxes) {
    TextMap seen = {out->allocator};
    buffer_text(out, of_boxes ? "export type BoxName = " : "\nexport type PointName = ");
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const inlay_logic *logic = atlas->frames[i].logic;
        for (size_t j = 0; j < (of_boxes ? logic->box_count : logic->point_count); j++) {
            const char *name = of_boxes ? logic->boxes[j].name : logic->points[j].name;
            size_t count = seen.count;
            out->failed |= text_map_add(&seen, name, count) == TEXT_MAP_MISSING;
            if (seen.count > count) {
                json_text(out, count ? " | " : "", name);
            }
        }
    }
    buffer_text(out, seen.count ? ";\n" : "never;\n");
    text_map_free(&seen);
}

static void write_typescript(Export *export) {
    const Atlas *atlas = export->atlas;
    Buffer *out = export_atlas_file(export, ".ts");
    AtlasNames names;
    if (!names_for_typescript(export, &names)) {
        return;
    }
    buffer_text(out, "// " CODE_BANNER "\n\nexport const Sprites = {\n");
    for (size_t i = 0; i < atlas->frame_count; i++) {
        write_constant(out, names.sprites[i], atlas->frames[i].name);
    }
    buffer_text(out, "} as const;\n"
                     "export type SpriteName = (typeof Sprites)[keyof typeof Sprites];\n"
                     "\nexport const Animations = {\n");
    for (size_t i = 0; i < atlas->animation_count; i++) {
        write_constant(out, names.animations[i], atlas->animations[i].name);
    }
    buffer_text(out, "} as const;\n"
                     "export type AnimationName = (typeof Animations)[keyof typeof Animations];\n");
    write_union(out, atlas, false);
    write_union(out, atlas, true);
}

const Format typescript_format = {
    .info = {.name = "typescript",
             .needs = &any_needs,
             .description = "Names only, as TypeScript constants and types; for use beside another format",
             .extension = ".ts",
             .files = INLAY_FILE_PER_ATLAS,
             .rotation = INLAY_CLOCKWISE,
             .trim = true,
             .pages = true},
    .write = write_typescript,
    .reads_previous = true,
    .is_names_only = true,
};
