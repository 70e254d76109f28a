// Resource files that Godot loads with no plug-in.
// NAME.sprites/ has a texture for each sprite, NAME.styles/ a StyleBoxTexture for each nine-slice, and
// NAME.tres is the SpriteFrames of all the animations. With a filter, NAME.pages/ has a CanvasTexture for
// each page, which they all share so that they are still drawn in one batch.
#include "base/json_write.h"
#include "export/earlier.h"
#include "export/escape.h"
#include "export/formats/built_in.h"
#include "export/formats/godot_import.h"
#include "export/formats/godot_mesh.h"
#include "export/steps.h"

#include <math.h>

#define EXTENSION ".tres"
#define SPRITES ".sprites"
#define STYLES ".styles"
#define PAGES ".pages"

// These bound how often a frame is repeated where it cannot have a duration.
enum { SHORTEST_TICK_MS = 10, MOST_REPEATS = 1000 };

static const GodotDialect godot4 = {
    .format = 3,
    .texture_type = "Texture2D",
    .polygon_type = "PackedVector2Array",
    .id_quote = "\"",
    .name_sign = "&",
    .slice_prefix = "texture_margin",
    .meta_start = "",
    .meta_key_start = "metadata/",
    .meta_key_end = " = ",
    .meta_between = "\n",
    .meta_end = "\n",
    .mipmaps_key = "\nmipmaps/generate=",
    .has_durations = true,
};

static const GodotDialect godot3 = {
    .format = 2,
    .texture_type = "Texture",
    .polygon_type = "PoolVector2Array",
    .id_quote = "",
    .name_sign = "",
    .slice_prefix = "margin",
    .meta_start = "__meta__ = {\n",
    .meta_key_start = "\"",
    .meta_key_end = "\": ",
    .meta_between = ",\n",
    .meta_end = "\n}\n",
    .mipmaps_key = "\nflags/mipmaps=",
};

static const GodotDialect *dialect_of(const Export *export) {
    return export->format == &godot3_format ? &godot3 : &godot4;
}

static void write_mark(Buffer *out, const char *file_name) {
    godot_text(out, "; inlay replaces or removes ", file_name);
}

static Buffer *start_resource(Export *export, const char *name, const char *type, size_t part_count) {
    Buffer *out = export_file(export, name);
    buffer_printf(out, "[gd_resource type=\"%s\" load_steps=%zu format=%d", type, part_count + 1,
                  dialect_of(export)->format);
    godot_copy_uid(export, out, name);
    buffer_text(out, "]\n");
    write_mark(out, name ? name : "");
    buffer_text(out, "\n\n");
    return out;
}

// The path is relative to `from`, so that the output may lie anywhere in a project.
static void write_link(Export *export, Buffer *out, const char *from, const char *to, size_t page) {
    Buffer path = {0};
    for (const char *slash = from ? strchr(from, '/') : NULL; slash; slash = strchr(slash + 1, '/')) {
        buffer_text(&path, "../");
    }
    buffer_text(&path, to ? to : "");
    buffer_printf(out, "[ext_resource type=\"%s\"", dialect_of(export)->texture_type);
    godot_text(out, " path=", buffer_string(&path));
    godot_id(out, dialect_of(export), " id=", page);
    buffer_text(out, "]\n");
    out->failed |= path.failed || !to;
    buffer_free(&path);
}

static bool wraps_pages(const Export *export) {
    return export->format->info.needs->filter && export->atlas->settings->texture.filter;
}

// It holds the page's name, by which a resource is known as ours once the editor has saved it.
static const char *wrapper_name(Export *export, size_t page) {
    return arena_printf(&export->arena, "%s" PAGES "/%s" EXTENSION, export->atlas->name,
                        export->atlas->pages[page].image);
}

static void write_page_link(Export *export, Buffer *out, const char *from, size_t page) {
    write_link(export, out, from,
               wraps_pages(export) ? wrapper_name(export, page) : export->atlas->pages[page].image, page);
}

static void write_wrapper(Export *export, size_t page) {
    const TextureSettings *texture = &export->atlas->settings->texture;
    const char *name = wrapper_name(export, page);
    Buffer *out = start_resource(export, name, "CanvasTexture", 1);
    write_link(export, out, name, export->atlas->pages[page].image, page);
    godot_id(out, dialect_of(export), "\n[resource]\ndiffuse_texture = ExtResource(", page);
    // CanvasItem.TextureFilter: nearest, linear, and both again with mip levels.
    buffer_printf(out, ")\ntexture_filter = %d\n",
                  (texture->filter == PAGE_FILTER_NEAREST ? 1 : 2) + (texture->mipmaps ? 2 : 0));
}

static void write_mesh_part(Export *export, Buffer *out, const inlay_frame *frame, size_t id) {
    if (frame->mesh) {
        godot_id(out, dialect_of(export), "\n[sub_resource type=\"ArrayMesh\" id=", id);
        buffer_text(out, "]\n");
        godot_mesh(out, dialect_of(export), frame, export->atlas->pages[frame->page].size);
    }
}

static Buffer *start_sprite_resource(Export *export, const inlay_frame *frame, const char *folder,
                                     const char *path, const char *type) {
    const char *name = arena_printf(&export->arena, "%s%s/%s" EXTENSION, export->atlas->name, folder, path);
    Buffer *out = start_resource(export, name, type, frame->mesh ? 2 : 1);
    write_page_link(export, out, name, (size_t)frame->page);
    write_mesh_part(export, out, frame, 0);
    godot_text(out, "\n[resource]\nresource_name = ", frame->name);
    buffer_char(out, '\n');
    return out;
}

static void write_insets(Buffer *out, const char *prefix, const inlay_insets *insets) {
    buffer_printf(out, "%s_left = %d.0\n%s_top = %d.0\n%s_right = %d.0\n%s_bottom = %d.0\n", prefix,
                  insets->left, prefix, insets->top, prefix, insets->right, prefix, insets->bottom);
}

static void write_style_box(Buffer *out, const GodotDialect *dialect, const inlay_frame *frame) {
    godot_id(out, dialect, "texture = ExtResource(", (size_t)frame->page);
    godot_rect(out, ")\nregion_rect = ", frame->x, frame->y, frame->trim.w, frame->trim.h);
    buffer_char(out, '\n');
    write_insets(out, dialect->slice_prefix, frame->logic->slice);
    if (frame->logic->content) {
        write_insets(out, "content_margin", frame->logic->content);
    }
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

// Milliseconds for a step of duration 1.
static double tick_of(const GodotDialect *dialect, const inlay_animation *animation) {
    double shortest = INFINITY;
    double longest = 0;
    int64_t divisor = 0;
    for (size_t i = 0; i < animation->frame_count; i++) {
        double milliseconds = animation_step(animation, i).milliseconds;
        shortest = fmin(shortest, milliseconds);
        longest = fmax(longest, milliseconds);
        divisor = common_divisor(divisor, llround(milliseconds));
    }
    if (dialect->has_durations || shortest == longest) {
        return fmax(shortest, 1.0 / MOST_REPEATS); // so that the speed stays a sane number
    }
    return fmax(fmax((double)divisor, fmin(shortest, SHORTEST_TICK_MS)), longest / MOST_REPEATS);
}

static void write_animation(Buffer *out, const GodotDialect *dialect, const inlay_animation *animation) {
    double tick = tick_of(dialect, animation);
    const char *before = "{\n\"frames\": [";
    for (size_t i = 0; i < animation_step_count(animation); i++) {
        AnimationStep step = animation_step(animation, i);
        double ticks = step.milliseconds / tick;
        int repeats = dialect->has_durations ? 1 : max_int((int)lround(ticks), 1);
        for (; repeats > 0; repeats--, before = ",\n") {
            buffer_text(out, before);
            if (dialect->has_durations) {
                json_number(out, "{\"duration\": ", ticks);
                buffer_text(out, ", \"texture\": ");
            }
            godot_id(out, dialect, "SubResource(", step.frame);
            buffer_text(out, dialect->has_durations ? ")}" : ")");
        }
    }
    json_bool(out, "],\n\"loop\": ", animation->loop);
    buffer_text(out, ",\n\"name\": ");
    godot_text(out, dialect->name_sign, animation->name);
    json_number(out, ",\n\"speed\": ", 1000 / tick);
    buffer_text(out, "\n}");
}

/** The frames and pages that animations show. */
typedef struct Cast {
    bool *frames, *pages;
    size_t count;
} Cast;

static bool find_cast(Export *export, Cast *cast) {
    const Atlas *atlas = export->atlas;
    *cast = (Cast){ARENA_ARRAY(&export->arena, bool, atlas->frame_count),
                   ARENA_ARRAY(&export->arena, bool, atlas->page_count)};
    for (size_t i = 0; cast->frames && cast->pages && i < atlas->animation_count; i++) {
        for (size_t j = 0; j < atlas->animations[i].frame_count; j++) {
            size_t frame = atlas->animations[i].frames[j];
            int page = atlas->frames[frame].page;
            size_t part_count = atlas->frames[frame].mesh ? 2 : 1;
            cast->count += (cast->frames[frame] ? 0 : part_count) + (size_t)!cast->pages[page];
            cast->frames[frame] = cast->pages[page] = true;
        }
    }
    return cast->frames && cast->pages;
}

// It holds its own textures, so that loading it opens one file and not one for each frame.
static void write_sprite_frames(Export *export, const Cast *cast) {
    const Atlas *atlas = export->atlas;
    const GodotDialect *dialect = dialect_of(export);
    const char *name = arena_printf(&export->arena, "%s" EXTENSION, atlas->name);
    Buffer *out = start_resource(export, name, "SpriteFrames", cast->count);
    for (size_t page = 0; page < atlas->page_count; page++) {
        if (cast->pages[page]) {
            write_page_link(export, out, name, page);
        }
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        if (cast->frames[i]) {
            write_mesh_part(export, out, &atlas->frames[i], atlas->frame_count + i);
            buffer_printf(out, "\n[sub_resource type=\"%s\"", godot_texture_type(&atlas->frames[i]));
            godot_id(out, dialect, " id=", i);
            buffer_text(out, "]\n");
            godot_texture(out, dialect, &atlas->frames[i], atlas->frame_count + i);
        }
    }
    for (size_t i = 0; i < atlas->animation_count; i++) {
        buffer_text(out, i ? ", " : "\n[resource]\nanimations = [");
        write_animation(out, dialect, &atlas->animations[i]);
    }
    buffer_text(out, "]\n");
}

static inlay_status write_godot(Export *export) {
    const Atlas *atlas = export->atlas;
    const GodotDialect *dialect = dialect_of(export);
    const char **paths = NULL;
    Cast cast;
    inlay_status status =
        find_cast(export, &cast) ? names_for_godot(export, SPRITES, &paths) : log_no_memory(export->log);
    if (status != INLAY_OK) {
        return status;
    }
    if (atlas->animation_count) {
        write_sprite_frames(export, &cast);
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const inlay_frame *frame = &atlas->frames[i];
        godot_texture(start_sprite_resource(export, frame, SPRITES, paths[i], godot_texture_type(frame)),
                      dialect, frame, 0);
        if (frame->logic->slice) {
            write_style_box(start_sprite_resource(export, frame, STYLES, paths[i], "StyleBoxTexture"),
                            dialect, frame);
        }
    }
    for (size_t page = 0; wraps_pages(export) && page < atlas->page_count; page++) {
        write_wrapper(export, page);
    }
    bool has_mipmaps = atlas->settings->texture.mipmaps;
    return export->status || !has_mipmaps ? export->status : godot_import_with_mipmaps(export, dialect);
}

static const char *const places[] = {EXTENSION, SPRITES, STYLES, PAGES, NULL};
static const SpriteFiles sprite_files = {places, SPRITES, PAGES, write_mark};

#define GODOT_FORMAT(format_name, format_needs, format_description)                       \
    {                                                                                     \
        .info = {.name = (format_name),                                                   \
                 .needs = (format_needs),                                                 \
                 .description = (format_description),                                     \
                 .extension = EXTENSION,                                                  \
                 .files = INLAY_FILE_PER_SPRITE,                                          \
                 .trim = true,                                                            \
                 .pages = true,                                                           \
                 .pivots = true,                                                          \
                 .slices = true,                                                          \
                 .points_and_boxes = true,                                                \
                 .animations = true,                                                      \
                 .outlines = true,                                                        \
                 .data = true,                                                            \
                 .polygons = true,                                                        \
                 .dice = true},                                                           \
        .write = write_godot, .sprite_files = &sprite_files, .signature = "[gd_resource", \
        .is_resaved = true, .reads_earlier = true,                                        \
    }

const Format godot_format =
    GODOT_FORMAT("godot", &godot_needs, "Godot 4 textures, style boxes and sprite frames");
const Format godot3_format =
    GODOT_FORMAT("godot3", &godot3_needs, "Godot 3 textures, style boxes and sprite frames");
