// Resource files that Godot loads with no plug-in.
// NAME.sprites/ has a texture for each sprite, NAME.styles/ a StyleBoxTexture for each nine-slice, and
// NAME.tres is the SpriteFrames of all the animations. With a filter, NAME.pages/ has a CanvasTexture for
// each page, which they all share so that they are still drawn in one batch.
#include "base/file_recorder.h"
#include "base/json.h"
#include "export/formats/built_in.h"
#include "export/previous_output.h"

#include <math.h>

#define EXTENSION ".tres"
#define SPRITES ".sprites"
#define STYLES ".styles"
#define PAGES ".pages"

// These bound how often a frame is repeated where it cannot have a duration.
enum { SHORTEST_TICK_MS = 10, MOST_REPEATS = 1000 };

/** How the spellings of Godot 3 and 4 differ. */
typedef struct GodotDialect {
    int format;
    const char *texture_type, *polygon_type;
    const char *id_quote;
    const char *name_sign;    /**< Before the name of an animation. */
    const char *slice_prefix; /**< Of a style box's borders. */
    const char *meta_start, *meta_key_start, *meta_key_end, *meta_between, *meta_end;
    const char *mipmaps_key; /**< In a page's import settings, from the start of its line. */
    bool has_durations;      /**< A frame of an animation can last longer than the others. */
} GodotDialect;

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

/** How a sprite lies in its texture. */
typedef struct TexturePlacement {
    inlay_vector origin; /**< The point of the source that is the texture's centre. */
    inlay_vector size;
    inlay_vector shift; /**< Where the source's top-left is. */
} TexturePlacement;

static const char *texture_type_of(const inlay_frame *frame) {
    return frame->mesh ? "MeshTexture" : "AtlasTexture";
}

// Writes `before`, then a resource's id. Pages and frames are numbered from 1.
static void write_id(Buffer *out, const GodotDialect *dialect, const char *before, size_t index) {
    buffer_format(out, "%s%s%zu%s", before, dialect->id_quote, index + 1, dialect->id_quote);
}

typedef struct Metadata {
    Buffer *out;
    const GodotDialect *dialect;
    inlay_vector origin; /**< Where a centred node's origin lies in the source. */
    bool is_open;
} Metadata;

static void start_entry(Metadata *meta, const char *key, bool is_present) {
    const GodotDialect *dialect = meta->dialect;
    if (is_present) {
        buffer_format(meta->out, "%s%s%s%s", meta->is_open ? dialect->meta_between : dialect->meta_start,
                      dialect->meta_key_start, key, dialect->meta_key_end);
        meta->is_open = true;
    }
}

static void write_polygons(Metadata *meta, const char *key, const inlay_polygon *polygons, size_t count) {
    start_entry(meta, key, count > 0);
    for (size_t i = 0; i < count; i++) {
        buffer_format(meta->out, "%s%s", i ? ", " : "[", meta->dialect->polygon_type);
        for (size_t j = 0; j < polygons[i].vertex_count; j++) {
            inlay_vector at = polygons[i].vertices[j];
            buffer_format(meta->out, "%s%g, %g", j ? ", " : "(", at.x - meta->origin.x,
                          at.y - meta->origin.y);
        }
        buffer_text(meta->out, i + 1 < count ? ")" : ")]");
    }
}

static void write_metadata(Metadata *meta, const inlay_logic *logic) {
    Buffer *out = meta->out;
    inlay_vector origin = meta->origin;
    if (logic->pivot) {
        start_entry(meta, "pivot", true);
        buffer_format(out, "Vector2(%g, %g)", logic->pivot->x, logic->pivot->y);
    }
    start_entry(meta, "points", logic->point_count > 0);
    for (size_t i = 0; i < logic->point_count; i++) {
        const inlay_point *point = &logic->points[i];
        quote_text(out, LANGUAGE_GODOT, i ? ", " : "{", point->name);
        buffer_format(out, ": Vector2(%g, %g)%s", point->x - origin.x, point->y - origin.y,
                      i + 1 < logic->point_count ? "" : "}");
    }
    start_entry(meta, "boxes", logic->box_count > 0);
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        quote_text(out, LANGUAGE_GODOT, i ? ", " : "{", box->name);
        buffer_format(out, ": Rect2(%g, %g, %g, %g)%s", box->x - origin.x, box->y - origin.y, box->w, box->h,
                      i + 1 < logic->box_count ? "" : "}");
    }
    write_polygons(meta, "outlines", logic->outlines, logic->outline_count);
    write_polygons(meta, "convex_parts", logic->convex_parts, logic->convex_part_count);
    if (logic->data) {
        start_entry(meta, "data", true);
        quote_text(meta->out, LANGUAGE_GODOT, "", logic->data);
    }
    buffer_text(meta->out, meta->is_open ? meta->dialect->meta_end : "");
}

// The least whole size that holds the source when `middle` is its middle.
static double size_around(double middle, int source) {
    const double rounding_error = 1e-6;
    return ceil(2 * fmax(middle, source - middle) - rounding_error);
}

// Godot centres a sprite on its node, so the margin grows until the pivot is the centre. A nine-slice keeps
// its size, from whose edges its borders are measured.
static TexturePlacement place_in_texture(const inlay_frame *frame) {
    const inlay_logic *logic = frame->logic;
    inlay_vector center = {frame->source.w / 2.0, frame->source.h / 2.0};
    inlay_vector origin = logic->pivot && !logic->slice ? *logic->pivot : center;
    inlay_vector size = {size_around(origin.x, frame->source.w), size_around(origin.y, frame->source.h)};
    return (TexturePlacement){origin, size, {size.x / 2 - origin.x, size.y / 2 - origin.y}};
}

// `mesh_id` is that of the ArrayMesh, if the frame has a mesh.
static void write_texture(Buffer *out, const GodotDialect *dialect, const inlay_frame *frame,
                          size_t mesh_id) {
    TexturePlacement placement = place_in_texture(frame);
    inlay_rect trim = frame->trim;
    if (frame->mesh) {
        write_id(out, dialect, "mesh = SubResource(", mesh_id);
        write_id(out, dialect, ")\nbase_texture = ExtResource(", (size_t)frame->page);
        buffer_format(out, ")\nimage_size = Vector2(%g, %g)\n", placement.size.x, placement.size.y);
    } else {
        write_id(out, dialect, "atlas = ExtResource(", (size_t)frame->page);
        buffer_format(
            out, ")\nregion = Rect2(%d, %d, %d, %d)\nmargin = Rect2(%g, %g, %g, %g)\nfilter_clip = true\n",
            frame->x, frame->y, trim.w, trim.h, placement.shift.x + trim.x, placement.shift.y + trim.y,
            placement.size.x - trim.w, placement.size.y - trim.h);
    }
    write_metadata(&(Metadata){out, dialect, placement.origin}, frame->logic);
}

// A mesh is an ArrayMesh, whose surface is saved as the bytes of its GPU buffers: 32-bit floats and 16-bit
// indices, little-endian.

// The flags for flat vertices, texture coordinates and indices. Godot 4's include the layout of 4.2.
#define GODOT3_SURFACE \
    "\"format\": 262417,\n\"primitive\": 4,\n\"blend_shape_data\": [],\n\"skeleton_aabb\": []"
#define GODOT4_SURFACE "\"format\": 34393296913,\n\"primitive\": 3,\n\"2d\": true"

typedef struct Surface {
    Buffer *out;
    const inlay_mesh *mesh;
    inlay_vector shift; /**< From the source to the texture. */
    inlay_size page;
    const char *before; /**< The next byte. */
} Surface;

static void write_bytes(Surface *surface, uint32_t value, int count) {
    for (; count > 0; count--, value >>= 8, surface->before = ", ") {
        json_int(surface->out, surface->before, value & 0xFF);
    }
}

static void write_floats(Surface *surface, double x, double y) {
    float pair[] = {(float)x, (float)y};
    uint32_t bits[2];
    memcpy(bits, pair, sizeof bits);
    write_bytes(surface, bits[0], 4);
    write_bytes(surface, bits[1], 4);
}

static void write_vertices(Surface *surface, const char *opening, bool with_places, bool with_uvs) {
    const inlay_mesh *mesh = surface->mesh;
    surface->before = opening;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (with_places) {
            write_floats(surface, mesh->vertices[i].x + surface->shift.x,
                         mesh->vertices[i].y + surface->shift.y);
        }
        if (with_uvs) {
            write_floats(surface, mesh->uvs[i].x / surface->page.w, mesh->uvs[i].y / surface->page.h);
        }
    }
    buffer_text(surface->out, "),\n");
}

static void write_indices(Surface *surface, const char *opening) {
    surface->before = opening;
    for (size_t i = 0; i < 3 * surface->mesh->triangle_count; i++) {
        write_bytes(surface, surface->mesh->indices[i], 2);
    }
    buffer_text(surface->out, "),\n");
}

static void write_mesh(Buffer *out, const GodotDialect *dialect, const inlay_frame *frame, inlay_size page) {
    TexturePlacement placement = place_in_texture(frame);
    Surface surface = {out, frame->mesh, placement.shift, page};
    bool is_godot3 = dialect->format == 2;
    if (is_godot3) {
        write_vertices(&surface, "surfaces/0 = {\n\"array_data\": PoolByteArray(", true, true);
        write_indices(&surface, "\"array_index_data\": PoolByteArray(");
    } else {
        write_vertices(&surface, "_surfaces = [{\n\"vertex_data\": PackedByteArray(", true, false);
        write_vertices(&surface, "\"attribute_data\": PackedByteArray(", false, true);
        write_indices(&surface, "\"index_data\": PackedByteArray(");
    }
    buffer_format(out, "\"vertex_count\": %zu,\n\"index_count\": %zu,\n\"aabb\": AABB(0, 0, 0, %g, %g",
                  frame->mesh->vertex_count, 3 * frame->mesh->triangle_count, placement.size.x,
                  placement.size.y);
    buffer_text(out, is_godot3 ? ", 0),\n" GODOT3_SURFACE "\n}\n" : ", 0),\n" GODOT4_SURFACE "\n}]\n");
}

// Writes ` uid="…"` if the resource file that has this name below the output's folder has one.
static void copy_uid(Export *export, Buffer *out, const char *name) {
    static const char key[] = " uid=\"uid://";
    const char *header = (const char *)export_read_previous(export, name).data;
    const char *uid = strstr(header, key);
    size_t length = uid ? strlen(key) + strspn(uid + strlen(key), "abcdefghijklmnopqrstuvwxyz0123456789") : 0;
    if (uid && uid < header + strcspn(header, "\n") && uid[length] == '"') {
        buffer_append(out, uid, length + 1);
        files_mark_uncacheable(export->host->files);
    }
}

// The editor fills in all that is left out. Its file ends with the section that has this key.
static void write_import(Export *export, const char *image, const char *key) {
    const char *name = EXPORT_PRINTF(export, "%s.import", image);
    const char *old = (const char *)export_read_previous(export, name).data;
    Buffer *out = export_file(export, name);
    files_mark_uncacheable(export->host->files); // the editor is about to complete it
    const char *line = strstr(old, key);
    if (line) {
        const char *value = line + strlen(key);
        buffer_append(out, old, (size_t)(value - old));
        buffer_format(out, "true%s", value + strcspn(value, "\r\n"));
    } else {
        buffer_format(out, "%s%s%strue\n", *old ? old : "[remap]\n\nimporter=\"texture\"\n",
                      strstr(old, "\n[params]") ? "" : "\n[params]\n", key);
    }
}

// Has the editor make mip levels for each page that it imports, and keeps its other settings.
static void write_imports(Export *export, const GodotDialect *dialect) {
    for (Plane plane = PLANE_COLOR; plane < PLANE_COUNT; plane++) {
        const Atlas *atlas = atlas_of_plane(export->atlas, plane);
        bool is_imported = atlas && !texture_holds_blocks(&atlas->settings->texture);
        for (size_t i = 0; is_imported && i < atlas->page_count; i++) {
            write_import(export, atlas->pages[i].image, dialect->mipmaps_key);
        }
    }
}

static void write_mark(Buffer *out, const char *file_name) {
    quote_text(out, LANGUAGE_GODOT, "; inlay replaces or removes ", file_name);
}

static Buffer *start_resource(Export *export, const char *name, const char *type, size_t part_count) {
    Buffer *out = export_file(export, name);
    buffer_format(out, "[gd_resource type=\"%s\" load_steps=%zu format=%d", type, part_count + 1,
                  dialect_of(export)->format);
    copy_uid(export, out, name);
    buffer_text(out, "]\n");
    write_mark(out, name);
    buffer_text(out, "\n\n");
    return out;
}

// The path is relative to `from`, so that the output may lie anywhere in a project.
static void write_link(Export *export, Buffer *out, const char *from, const char *to, size_t page) {
    Buffer path = {export->arena.allocator};
    for (const char *slash = strchr(from, '/'); slash; slash = strchr(slash + 1, '/')) {
        buffer_text(&path, "../");
    }
    buffer_text(&path, to);
    buffer_format(out, "[ext_resource type=\"%s\"", dialect_of(export)->texture_type);
    quote_text(out, LANGUAGE_GODOT, " path=", buffer_string(&path));
    write_id(out, dialect_of(export), " id=", page);
    buffer_text(out, "]\n");
    out->failed |= path.failed;
    buffer_free(&path);
}

static bool wraps_pages(const Export *export) {
    return export->format->info.needs->filter && export->atlas->settings->texture.filter;
}

// It holds the page's name, by which a resource is known as ours once the editor has saved it.
static const char *wrapper_name(Export *export, size_t page) {
    return EXPORT_PRINTF(export, "%s" PAGES "/%s" EXTENSION, export->atlas->name,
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
    write_id(out, dialect_of(export), "\n[resource]\ndiffuse_texture = ExtResource(", page);
    // CanvasItem.TextureFilter: nearest, linear, and both again with mip levels.
    buffer_format(out, ")\ntexture_filter = %d\n",
                  (texture->filter == PAGE_FILTER_NEAREST ? 1 : 2) + (texture->mipmaps ? 2 : 0));
}

static void write_mesh_part(Export *export, Buffer *out, const inlay_frame *frame, size_t id) {
    if (frame->mesh) {
        write_id(out, dialect_of(export), "\n[sub_resource type=\"ArrayMesh\" id=", id);
        buffer_text(out, "]\n");
        write_mesh(out, dialect_of(export), frame, export->atlas->pages[frame->page].size);
    }
}

static Buffer *start_sprite_resource(Export *export, const inlay_frame *frame, const char *folder,
                                     const char *path, const char *type) {
    const char *name = EXPORT_PRINTF(export, "%s%s/%s" EXTENSION, export->atlas->name, folder, path);
    Buffer *out = start_resource(export, name, type, frame->mesh ? 2 : 1);
    write_page_link(export, out, name, (size_t)frame->page);
    write_mesh_part(export, out, frame, 0);
    quote_text(out, LANGUAGE_GODOT, "\n[resource]\nresource_name = ", frame->name);
    buffer_char(out, '\n');
    return out;
}

static void write_insets(Buffer *out, const char *prefix, const inlay_insets *insets) {
    buffer_format(out, "%s_left = %d.0\n%s_top = %d.0\n%s_right = %d.0\n%s_bottom = %d.0\n", prefix,
                  insets->left, prefix, insets->top, prefix, insets->right, prefix, insets->bottom);
}

static void write_style_box(Buffer *out, const GodotDialect *dialect, const inlay_frame *frame) {
    write_id(out, dialect, "texture = ExtResource(", (size_t)frame->page);
    buffer_format(out, ")\nregion_rect = Rect2(%d, %d, %d, %d)\n", frame->x, frame->y, frame->trim.w,
                  frame->trim.h);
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
                buffer_format(out, "{\"duration\": %g, \"texture\": ", ticks);
            }
            write_id(out, dialect, "SubResource(", step.frame);
            buffer_text(out, dialect->has_durations ? ")}" : ")");
        }
    }
    buffer_format(out, "],\n\"loop\": %s,\n\"name\": ", bool_text(animation->loop));
    quote_text(out, LANGUAGE_GODOT, dialect->name_sign, animation->name);
    buffer_format(out, ",\n\"speed\": %g\n}", 1000 / tick);
}

// It holds its own textures, so that loading it opens one file and not one for each frame.
static void write_sprite_frames(Export *export) {
    const Atlas *atlas = export->atlas;
    const GodotDialect *dialect = dialect_of(export);
    bool *shows_frame = ARENA_ARRAY(&export->arena, bool, atlas->frame_count);
    bool *shows_page = ARENA_ARRAY(&export->arena, bool, atlas->page_count);
    if (!export_check_memory(export, shows_frame && shows_page)) {
        return;
    }
    size_t part_count = 0;
    for (size_t i = 0; i < atlas->animation_count; i++) {
        for (size_t j = 0; j < atlas->animations[i].frame_count; j++) {
            size_t index = atlas->animations[i].frames[j];
            const inlay_frame *frame = &atlas->frames[index];
            part_count += (shows_frame[index] ? 0 : 1 + (frame->mesh != NULL)) + !shows_page[frame->page];
            shows_frame[index] = shows_page[frame->page] = true;
        }
    }
    const char *name = EXPORT_PRINTF(export, "%s" EXTENSION, atlas->name);
    Buffer *out = start_resource(export, name, "SpriteFrames", part_count);
    for (size_t page = 0; page < atlas->page_count; page++) {
        if (shows_page[page]) {
            write_page_link(export, out, name, page);
        }
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        if (shows_frame[i]) {
            write_mesh_part(export, out, &atlas->frames[i], atlas->frame_count + i);
            buffer_format(out, "\n[sub_resource type=\"%s\"", texture_type_of(&atlas->frames[i]));
            write_id(out, dialect, " id=", i);
            buffer_text(out, "]\n");
            write_texture(out, dialect, &atlas->frames[i], atlas->frame_count + i);
        }
    }
    for (size_t i = 0; i < atlas->animation_count; i++) {
        buffer_text(out, i ? ", " : "\n[resource]\nanimations = [");
        write_animation(out, dialect, &atlas->animations[i]);
    }
    buffer_text(out, "]\n");
}

static void write_godot(Export *export) {
    const Atlas *atlas = export->atlas;
    const GodotDialect *dialect = dialect_of(export);
    const char **paths = names_for_godot(export, SPRITES);
    if (!paths) {
        return;
    }
    if (atlas->animation_count) {
        write_sprite_frames(export);
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const inlay_frame *frame = &atlas->frames[i];
        write_texture(start_sprite_resource(export, frame, SPRITES, paths[i], texture_type_of(frame)),
                      dialect, frame, 0);
        if (frame->logic->slice) {
            write_style_box(start_sprite_resource(export, frame, STYLES, paths[i], "StyleBoxTexture"),
                            dialect, frame);
        }
    }
    for (size_t page = 0; wraps_pages(export) && page < atlas->page_count; page++) {
        write_wrapper(export, page);
    }
    if (atlas->settings->texture.mipmaps) {
        write_imports(export, dialect);
    }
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
        .is_resaved = true, .reads_previous = true,                                       \
    }

const Format godot_format =
    GODOT_FORMAT("godot", &godot_needs, "Godot 4 textures, style boxes and sprite frames");
const Format godot3_format =
    GODOT_FORMAT("godot3", &godot3_needs, "Godot 3 textures, style boxes and sprite frames");
