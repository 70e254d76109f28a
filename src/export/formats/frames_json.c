// The JSON that TexturePacker made common, and its dialects: hash, array, Pixi, Phaser and Aseprite.
#include "base/json.h"
#include "base/text.h"
#include "export/formats/built_in.h"

#include <math.h>
#include <stdlib.h>

/** Opens the member "meta", which is the last. */
#define FRAMES_JSON_META ",\n  \"meta\": {\n    " FRAMES_JSON_MARK ",\n    \"version\": \"1.0\""
#define FRAMES_JSON_END "\n  }\n}\n"
/** The fields of inlay_format_info that all dialects share. */
#define FRAMES_JSON_INFO                                                                          \
    .extension = ".json", .trim = true, .pivots = true, .slices = true, .points_and_boxes = true, \
    .animations = true, .outlines = true, .data = true

enum { USUAL_FRAME_BYTES = 256 };

typedef enum FrameListing { FRAMES_IN_HASH, FRAMES_IN_ARRAY } FrameListing;

static void write_rect(Buffer *out, const char *before, inlay_rect rect) {
    buffer_format(out, "%s{\"x\":%d,\"y\":%d,\"w\":%d,\"h\":%d}", before, rect.x, rect.y, rect.w, rect.h);
}

static void write_insets(Buffer *out, const char *key, const inlay_insets *insets) {
    buffer_format(out, ",\"%s\":{\"left\":%d,\"top\":%d,\"right\":%d,\"bottom\":%d}", key, insets->left,
                  insets->top, insets->right, insets->bottom);
}

static void write_points_and_boxes(Buffer *out, const inlay_logic *logic) {
    for (size_t i = 0; i < logic->point_count; i++) {
        json_text(out, i ? "," : ",\"points\":{", logic->points[i].name);
        buffer_format(out, ":{\"x\":%g,\"y\":%g}", logic->points[i].x, logic->points[i].y);
    }
    buffer_text(out, logic->point_count ? "}" : "");
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        json_text(out, i ? "," : ",\"boxes\":{", box->name);
        buffer_format(out, ":{\"x\":%g,\"y\":%g,\"w\":%g,\"h\":%g}", box->x, box->y, box->w, box->h);
    }
    buffer_text(out, logic->box_count ? "}" : "");
}

static void write_polygons(Buffer *out, const char *before, const inlay_polygon *polygons, size_t count) {
    for (size_t i = 0; i < count; i++) {
        json_pairs(out, i ? "," : before, polygons[i].vertices, polygons[i].vertex_count);
    }
    buffer_text(out, count ? "]" : "");
}

static inlay_rect slice_center(const inlay_frame *frame) {
    const inlay_insets *slice = frame->logic->slice;
    return (inlay_rect){slice->left, slice->top, frame->source.w - slice->left - slice->right,
                        frame->source.h - slice->top - slice->bottom};
}

static void write_logic(Buffer *out, const inlay_frame *frame) {
    const inlay_logic *logic = frame->logic;
    if (logic->pivot) { // Paper2D reads only the first and Pixi only the second
        double x = logic->pivot->x / frame->source.w;
        double y = logic->pivot->y / frame->source.h;
        buffer_format(out, ",\"pivot\":{\"x\":%g,\"y\":%g},\"anchor\":{\"x\":%g,\"y\":%g}", x, y, x, y);
    }
    if (logic->slice) { // for Pixi, and for Phaser
        write_insets(out, "borders", logic->slice);
        write_rect(out, ",\"scale9Borders\":", slice_center(frame));
    }
    if (logic->content) {
        write_insets(out, "content", logic->content);
    }
    write_points_and_boxes(out, logic);
    write_polygons(out, ",\"outlines\":[", logic->outlines, logic->outline_count);
    write_polygons(out, ",\"convexParts\":[", logic->convex_parts, logic->convex_part_count);
    if (logic->data) {
        buffer_format(out, ",\"data\":%s", logic->data);
    }
}

// Those that start on the page.
static void write_animation_frames(Buffer *out, const Atlas *atlas, size_t page) {
    bool is_open = false;
    for (size_t i = 0; i < atlas->animation_count; i++) {
        const inlay_animation *animation = &atlas->animations[i];
        if ((size_t)animation_page(atlas, animation) == page) {
            json_text(out, is_open ? "],\n    " : ",\n  \"animations\": {\n    ", animation->name);
            for (size_t step = 0; step < animation->frame_count; step++) {
                json_text(out, step ? "," : ": [", atlas->frames[animation->frames[step]].name);
            }
            is_open = true;
        }
    }
    buffer_text(out, is_open ? "]\n  }" : "");
}

static void write_playback(Buffer *out, const Atlas *atlas, const inlay_animation *animation) {
    buffer_format(out, ": {\"loop\":%s,\"direction\":\"%s\"", bool_text(animation->loop),
                  direction_names[animation->direction]);
    if (animation->fps > 0) {
        json_number(out, ",\"fps\":", animation->fps);
    }
    for (size_t i = 0; animation->durations && i < animation->frame_count; i++) {
        json_number(out, i ? "," : ",\"durations\":[", animation->durations[i]);
    }
    buffer_text(out, animation->durations ? "]" : "");
    const inlay_animation *before_unrolling = animation_unrolled_from(atlas, animation);
    if (before_unrolling) {
        buffer_format(out, ",\"unrolledFrom\":{\"frameCount\":%zu,\"direction\":\"%s\",\"repeat\":%d",
                      before_unrolling->frame_count, direction_names[before_unrolling->direction],
                      before_unrolling->repeat);
    }
    buffer_text(out, before_unrolling ? "}}" : "}");
}

// For those of them that do more than loop forward.
static void write_playbacks(Buffer *out, const Atlas *atlas, size_t page) {
    bool is_open = false;
    for (size_t i = 0; i < atlas->animation_count; i++) {
        const inlay_animation *animation = &atlas->animations[i];
        bool is_usual = !animation->durations && animation->loop && animation->direction == INLAY_FORWARD;
        if (!is_usual && (size_t)animation_page(atlas, animation) == page) {
            json_text(out, is_open ? ",\n    " : ",\n  \"playback\": {\n    ", animation->name);
            write_playback(out, atlas, animation);
            is_open = true;
        }
    }
    buffer_text(out, is_open ? "\n  }" : "");
}

static void write_mesh(Buffer *out, const inlay_mesh *mesh) {
    json_pairs(out, ",\"vertices\":", mesh->vertices, mesh->vertex_count);
    json_pairs(out, ",\"verticesUV\":", mesh->uvs, mesh->vertex_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        json_int(out, i % 3 ? "," : i ? "],[" : ",\"triangles\":[[", mesh->indices[i]);
    }
    buffer_text(out, "]]");
}

// Leaves out the closing brace. A frame takes one line, so that a change to one sprite is a change to one
// line.
static void open_frame(Buffer *out, const inlay_frame *frame, FrameListing listing) {
    bool as_array = listing == FRAMES_IN_ARRAY;
    json_text(out, as_array ? "    {\"filename\":" : "    ", frame->name);
    buffer_text(out, as_array ? "," : ": {");
    // The size stays upright even when the block on the page is turned.
    write_rect(out, "\"frame\":", (inlay_rect){frame->x, frame->y, frame->trim.w, frame->trim.h});
    json_bool(out, ",\"rotated\":", frame->rotation != INLAY_UPRIGHT);
    json_bool(out, ",\"trimmed\":", frame_is_trimmed(frame));
    write_rect(out, ",\"spriteSourceSize\":", frame->trim);
    buffer_format(out, ",\"sourceSize\":{\"w\":%d,\"h\":%d}", frame->source.w, frame->source.h);
    write_logic(out, frame);
    if (frame->mesh) {
        write_mesh(out, frame->mesh);
    }
}

static void write_frames(Buffer *out, const Atlas *atlas, size_t page, FrameListing listing) {
    IndexList frames = atlas->page_frames[page];
    buffer_reserve(out, frames.count * USUAL_FRAME_BYTES);
    buffer_text(out, listing == FRAMES_IN_ARRAY ? "\"frames\": [\n" : "\"frames\": {\n");
    for (size_t i = 0; i < frames.count; i++) {
        open_frame(out, &atlas->frames[frames.items[i]], listing);
        buffer_text(out, i + 1 < frames.count ? "},\n" : "}\n");
    }
    buffer_text(out, listing == FRAMES_IN_ARRAY ? "  ]" : "  }");
}

// Pixi and Phaser load files by URL.
static const char *file_reference(Export *export, const char *name) {
    bool is_url = export->format == &pixi_format || export->format == &phaser_format;
    return is_url ? web_url(export, name) : name;
}

static void write_image(Buffer *out, Export *export, size_t page) {
    const Atlas *atlas = export->atlas;
    json_text(out, "\n    \"image\": ", file_reference(export, atlas->pages[page].image));
    inlay_size size = atlas->pages[page].size;
    buffer_format(
        out, ",\n    \"format\": \"%s\",\n    \"size\": {\"w\":%d,\"h\":%d},\n    \"scale\": \"%g\"",
        texture_pixel_format_name(&atlas->settings->texture), size.w, size.h, atlas_stated_scale(atlas));
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        if (atlas->companions[plane]) {
            buffer_printf(out, ",\n    \"%sMap\": ", plane_names[plane]);
            json_string(out, file_reference(export, atlas->companions[plane]->pages[page].image));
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
static void write_links(Buffer *out, Export *export, size_t from) {
    const Atlas *atlas = export->atlas;
    buffer_text(out, ",\n    \"related_multi_packs\": [");
    for (size_t page = 1; from == 0 && page < atlas->page_count; page++) {
        const char *file = page_file_name(&export->arena, atlas, page, export->format->info.extension);
        json_text(out, page > 1 ? "," : "", file_reference(export, export_text(export, file)));
    }
    buffer_char(out, ']');
}

static void write_pages(Export *export) {
    const Atlas *atlas = export->atlas;
    for (size_t page = 0; page < atlas->page_count; page++) {
        Buffer *out = export_page_file(export, page);
        buffer_text(out, "{\n  ");
        write_frames(out, atlas, page,
                     export->format == &json_array_format ? FRAMES_IN_ARRAY : FRAMES_IN_HASH);
        write_animation_frames(out, atlas, page);
        write_playbacks(out, atlas, page);
        buffer_text(out, FRAMES_JSON_META ",");
        write_image(out, export, page);
        export_atlas_mark(export, out, page, ",\n    \"atlas\": \"", "\"");
        if (atlas->page_count > 1) {
            write_links(out, export, page);
        }
        buffer_text(out, FRAMES_JSON_END);
    }
}

#define PAGE_FILES_FORMAT(format_name, format_needs, format_description, writer) \
    {                                                                            \
        .info = {.name = (format_name),                                          \
                 .needs = (format_needs),                                        \
                 .description = (format_description),                            \
                 .files = INLAY_FILE_PER_PAGE,                                   \
                 .rotation = INLAY_CLOCKWISE,                                    \
                 .pages = true,                                                  \
                 .polygons = true,                                               \
                 .dice = true,                                                   \
                 FRAMES_JSON_INFO},                                              \
        .write = (writer),                                                       \
    }

const Format json_hash_format =
    PAGE_FILES_FORMAT("json-hash", &json_needs, "TexturePacker-style JSON, frames by name", write_pages);
const Format json_array_format =
    PAGE_FILES_FORMAT("json-array", &json_needs, "TexturePacker-style JSON, frames in a list", write_pages);

// Pixi and Phaser keep sprites as the properties of a JavaScript object.
static const char *property_fault(const char *name) {
    return text_equal(name, "__proto__") ? "has a meaning of its own in JavaScript" : NULL;
}

static void write_pixi(Export *export) {
    write_pages(export);
    export_check_names(export, property_fault);
    export_check_animation_names(export, property_fault);
}

const Format pixi_format = PAGE_FILES_FORMAT(
    "pixi", &pixi_needs, "PixiJS sprite sheet; the first page links the others", write_pixi);

// Phaser's multiatlas, and its file of animations.

// From 3.80, a frame's duration takes the place of the rate's. Before, the two are added, so an animation
// whose frames have durations gets a rate that adds nothing.
static const double NEGLIGIBLE_RATE = 100000;

// Phaser calls this method on the very objects that hold its frames and animations.
static const char *animation_fault(const char *name) {
    return text_equal(name, "hasOwnProperty") ? "hides a method that Phaser needs" : property_fault(name);
}

static const char *sprite_fault(const char *name) {
    return text_equal(name, "__BASE") ? "is Phaser's name for the whole page" : animation_fault(name);
}

static void write_textures(Buffer *out, Export *export) {
    const Atlas *atlas = export->atlas;
    buffer_text(out, "{\n  \"textures\": [");
    for (size_t page = 0; page < atlas->page_count; page++) {
        buffer_text(out, page ? ", {" : "{");
        write_image(out, export, page);
        buffer_text(out, ",\n    ");
        write_frames(out, atlas, page, FRAMES_IN_ARRAY);
        buffer_char(out, '}');
    }
    buffer_text(out, "]" FRAMES_JSON_META FRAMES_JSON_END);
}

static bool is_timed_evenly(const inlay_animation *animation) {
    for (size_t i = 1; animation->durations && i < animation->frame_count; i++) {
        if (animation->durations[i] != animation->durations[0]) {
            return false;
        }
    }
    return true;
}

static void write_animation(Buffer *out, const Atlas *atlas, const inlay_animation *animation) {
    size_t count = animation_step_count(animation);
    bool has_own_durations = !is_timed_evenly(animation);
    json_text(out, "\n    {\"key\":", animation->name);
    json_number(out, ",\"type\":\"frame\",\"frameRate\":",
                has_own_durations ? NEGLIGIBLE_RATE : 1000 / animation_step(animation, 0).milliseconds);
    json_int(out, ",\"repeat\":",
             animation->loop                  ? -1
             : animation_has_count(animation) ? animation->repeat - 1
                                              : 0);
    for (size_t i = 0; i < count; i++) {
        AnimationStep step = animation_step(animation, i);
        json_text(out, i ? ",{\"key\":" : ",\"frames\":[{\"key\":", atlas->base_name);
        json_text(out, ",\"frame\":", atlas->frames[step.frame].name);
        if (has_own_durations) {
            json_number(out, ",\"duration\":", step.milliseconds);
        }
        buffer_char(out, '}');
    }
    buffer_text(out, "]}");
}

// Written even when empty, so that a game that loads it never finds it missing or stale.
static void write_animations(Buffer *out, const Atlas *atlas) {
    buffer_text(out, "{\n  \"anims\": [");
    for (size_t i = 0; i < atlas->animation_count; i++) {
        buffer_text(out, i ? "," : "");
        write_animation(out, atlas, &atlas->animations[i]);
    }
    buffer_text(out, atlas->animation_count ? "\n  ]" FRAMES_JSON_META FRAMES_JSON_END : "\n  ]\n}\n");
}

// The list names no page. An empty one has nothing to lose, and no one types an animation as we write it.
static bool is_own_list(Bytes text, const Allocator *allocator) {
    (void)allocator;
    char start[sizeof "{\"anims\":[]}" + 1] = ""; // less white space
    for (size_t i = 0, length = 0; i < text.size && length + 1 < sizeof start; i++) {
        if (!strchr(" \t\r\n", text.data[i])) {
            start[length++] = (char)text.data[i];
        }
    }
    bool is_empty = text_equal(start, "{\"anims\":[]}");
    bool is_list = text_starts_with(start, "{\"anims\":[");
    return is_empty || (is_list && (bytes_contain(text, FRAMES_JSON_MARK) ||
                                    bytes_contain(text, FRAMES_JSON_TIGHT_MARK) ||
                                    (bytes_contain(text, "\n    {\"key\":\"") &&
                                     bytes_contain(text, "\",\"type\":\"frame\",\"frameRate\":"))));
}

static void write_phaser(Export *export) {
    write_textures(export_atlas_file(export, ".json"), export);
    write_animations(export_atlas_file(export, ".anims.json"), export->atlas);
    export_check_names(export, sprite_fault);
    export_check_animation_names(export, animation_fault);
}

// Phaser accepts rotated frames, but draws them mirrored and squeezed.
const Format phaser_format = {
    .info = {.name = "phaser",
             .needs = &phaser_needs,
             .description = "Phaser 3 and 4 multiatlas, with animations in NAME.anims.json",
             .files = INLAY_FILE_PER_ATLAS,
             .pages = true,
             FRAMES_JSON_INFO},
    .write = write_phaser,
    .repeats = REPEATS_ROUNDS,
    .has_own_content = is_own_list,
};

// Aseprite's dialect. Logic data becomes slices: named rectangles in whole pixels, with a key where one
// changes.

typedef enum SliceKind { SLICE_PIVOT, SLICE_NINE, SLICE_POINT, SLICE_BOX } SliceKind;

typedef struct SliceShape {
    inlay_rect bounds, center;
    int pivot_x, pivot_y;
} SliceShape;

typedef struct SliceKey {
    SliceKind kind;
    const char *name;
    size_t entry;
    SliceShape shape;
} SliceKey;

static int whole(double value) {
    return (int)lround(value);
}

static SliceKey *add_keys(SliceKey *next, const inlay_frame *frame, size_t entry) {
    const inlay_logic *logic = frame->logic;
    inlay_rect canvas = {0, 0, frame->source.w, frame->source.h};
    if (logic->pivot) {
        SliceShape shape = {canvas, .pivot_x = whole(logic->pivot->x), .pivot_y = whole(logic->pivot->y)};
        *next++ = (SliceKey){SLICE_PIVOT, "pivot", entry, shape};
    }
    if (logic->slice) {
        *next++ = (SliceKey){SLICE_NINE, frame->name, entry, {canvas, slice_center(frame)}};
    }
    for (size_t i = 0; i < logic->point_count; i++) {
        const inlay_point *point = &logic->points[i];
        *next++ = (SliceKey){SLICE_POINT, point->name, entry, {{whole(point->x), whole(point->y), 1, 1}}};
    }
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        inlay_rect bounds = {whole(box->x), whole(box->y), whole(box->w), whole(box->h)};
        *next++ = (SliceKey){SLICE_BOX, box->name, entry, {bounds}};
    }
    return next;
}

static int compare_slices(const SliceKey *a, const SliceKey *b) {
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

static int compare_keys(const void *first, const void *second) {
    const SliceKey *a = first;
    const SliceKey *b = second;
    int order = compare_slices(a, b);
    return order ? order : (a->entry > b->entry) - (a->entry < b->entry);
}

static void write_key(Buffer *out, const char *before, const SliceKey *key) {
    buffer_format(out, "%s{\"frame\":%zu", before, key->entry);
    write_rect(out, ",\"bounds\":", key->shape.bounds);
    if (key->kind == SLICE_NINE) {
        write_rect(out, ",\"center\":", key->shape.center);
    } else if (key->kind != SLICE_BOX) {
        buffer_format(out, ",\"pivot\":{\"x\":%d,\"y\":%d}", key->shape.pivot_x, key->shape.pivot_y);
    }
    buffer_char(out, '}');
}

// A key holds until the next one, so an empty key follows each run of entries that have the slice.
static const SliceKey *write_slice(Buffer *out, const SliceKey *first, const SliceKey *end,
                                   size_t entry_count) {
    json_text(out, "\n      {\"name\":", first->name);
    write_key(out, ",\"color\":\"#0000ffff\",\"keys\":[", first);
    for (const SliceKey *key = first, *next = first + 1;; key = next++) {
        bool is_last = next == end || compare_slices(key, next) != 0;
        bool has_gap = key->entry + 1 < (is_last ? entry_count : next->entry);
        if (has_gap) {
            write_key(out, ",", &(SliceKey){.kind = key->kind, .entry = key->entry + 1});
        }
        if (is_last) {
            buffer_text(out, "]}");
            return next;
        }
        if (has_gap || memcmp(&key->shape, &next->shape, sizeof key->shape) != 0) {
            write_key(out, ",", next);
        }
    }
}

static void write_slices(Buffer *out, Export *export, IndexList entries) {
    const Atlas *atlas = export->atlas;
    size_t count = 0;
    for (size_t i = 0; i < entries.count; i++) {
        const inlay_logic *logic = atlas->frames[entries.items[i]].logic;
        count += logic->point_count + logic->box_count + (logic->pivot != NULL) + (logic->slice != NULL);
    }
    SliceKey *keys = ARENA_ARRAY(&export->arena, SliceKey, count);
    if (!export_check_memory(export, keys != NULL)) {
        return;
    }
    SliceKey *end = keys;
    for (size_t i = 0; i < entries.count; i++) {
        end = add_keys(end, &atlas->frames[entries.items[i]], i);
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    buffer_text(out, ",\n    \"slices\": [");
    for (const SliceKey *key = keys; key < end;) {
        buffer_text(out, key > keys ? "," : "");
        key = write_slice(out, key, end, entries.count);
    }
    buffer_text(out, "\n    ]");
}

// A tag is a range of entries. Every sprite has one entry, in natural order; an animation that is no range
// of those, or that times them differently from another, gets repeated entries at the end.
typedef struct Timeline {
    IndexList entries;  /**< Indices of frames. */
    int64_t *durations; /**< For each entry; 0 while no animation has timed it. */
    size_t *tag_starts;
} Timeline;

static int64_t whole_ms(const inlay_animation *animation, size_t position) {
    return animation->durations ? llround(fmax(animation->durations[position], 1)) : USUAL_STEP_MS;
}

static bool plays_in_place(const Timeline *timeline, const inlay_animation *animation) {
    for (size_t i = 0; i < animation->frame_count; i++) {
        int64_t duration = timeline->durations[animation->frames[i]];
        if (animation->frames[i] != animation->frames[0] + i ||
            (duration && duration != whole_ms(animation, i))) {
            return false;
        }
    }
    return true;
}

static size_t add_tag(Timeline *timeline, const inlay_animation *animation) {
    size_t start = animation->frames[0];
    if (!plays_in_place(timeline, animation)) {
        start = timeline->entries.count;
        timeline->entries.count += animation->frame_count;
    }
    for (size_t i = 0; i < animation->frame_count; i++) {
        timeline->entries.items[start + i] = animation->frames[i];
        timeline->durations[start + i] = whole_ms(animation, i);
    }
    return start;
}

static bool make_timeline(Timeline *timeline, const Atlas *atlas, Arena *arena) {
    size_t capacity = atlas->frame_count;
    for (size_t i = 0; i < atlas->animation_count; i++) {
        capacity += atlas->animations[i].frame_count;
    }
    *timeline = (Timeline){{ARENA_ARRAY(arena, size_t, capacity), atlas->frame_count},
                           ARENA_ARRAY(arena, int64_t, capacity),
                           ARENA_ARRAY(arena, size_t, atlas->animation_count)};
    if (!timeline->entries.items || !timeline->durations || !timeline->tag_starts) {
        return false;
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        timeline->entries.items[i] = i;
    }
    for (size_t i = 0; i < atlas->animation_count; i++) {
        timeline->tag_starts[i] = add_tag(timeline, &atlas->animations[i]);
    }
    return true;
}

static void write_entries(Buffer *out, const Atlas *atlas, const Timeline *timeline) {
    buffer_text(out, "{\n  \"frames\": [\n");
    for (size_t i = 0; i < timeline->entries.count; i++) {
        open_frame(out, &atlas->frames[timeline->entries.items[i]], FRAMES_IN_ARRAY);
        json_int(out, ",\"duration\":", timeline->durations[i] ? timeline->durations[i] : USUAL_STEP_MS);
        buffer_text(out, i + 1 < timeline->entries.count ? "},\n" : "}\n");
    }
    buffer_text(out, "  ]");
}

static void write_tags(Buffer *out, const Atlas *atlas, const Timeline *timeline) {
    buffer_text(out, ",\n    \"frameTags\": [");
    for (size_t i = 0; i < atlas->animation_count; i++) {
        const inlay_animation *animation = &atlas->animations[i];
        json_text(out, i ? ",\n      {\"name\":" : "\n      {\"name\":", animation->name);
        size_t from = timeline->tag_starts[i];
        bool is_spelled_apart = animation->direction == INLAY_PINGPONG_REVERSE;
        buffer_format(out, ",\"from\":%zu,\"to\":%zu,\"direction\":\"%s\"", from,
                      from + animation->frame_count - 1,
                      is_spelled_apart ? "pingpong_reverse" : direction_names[animation->direction]);
        if (!animation->loop) {
            buffer_format(out, ",\"repeat\":\"%d\"", animation_passes(animation));
        }
        buffer_text(out, ",\"color\":\"#000000ff\"}");
    }
    buffer_text(out, "\n    ],\n    \"layers\": []");
}

static void write_aseprite(Export *export) {
    const Atlas *atlas = export->atlas;
    Timeline timeline;
    if (!export_check_memory(export, make_timeline(&timeline, atlas, &export->arena))) {
        return;
    }
    Buffer *out = export_page_file(export, 0);
    write_entries(out, atlas, &timeline);
    buffer_text(out, FRAMES_JSON_META ",");
    write_image(out, export, 0);
    write_tags(out, atlas, &timeline);
    write_slices(out, export, timeline.entries);
    buffer_text(out, FRAMES_JSON_END);
}

const Format aseprite_format = {
    .info = {.name = "aseprite",
             .needs = &json_needs,
             .description = "Aseprite's JSON array, with tags, durations and slices",
             .files = INLAY_FILE_PER_ATLAS,
             FRAMES_JSON_INFO},
    .write = write_aseprite,
    .repeats = REPEATS_PASSES,
};
