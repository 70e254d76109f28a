#include "base/json_write.h"
#include "base/text.h"
#include "export/export.h"
#include "export/formats/built_in.h"
#include "export/logic_json.h"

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

// PixiJS sprite sheets: one for each page, which the first one links.

static inlay_status write_pixi(Export *export) {
    const Atlas *atlas = export->atlas;
    for (size_t page = 0; page < atlas->page_count; page++) {
        Buffer *out = export_page_file(export, page);
        frames_json_open_page(out, export, page, FRAMES_IN_HASH, IMAGE_BY_URL);
        frames_json_close(out);
    }
    inlay_status status = export_check_names(export, web_property_fault);
    return status ? status : export_check_animation_names(export, web_property_fault);
}

const Format pixi_format = {
    .info = {.name = "pixi",
             .needs = &pixi_needs,
             .description = "PixiJS sprite sheet; the first page links the others",
             .files = INLAY_FILE_PER_PAGE,
             .rotation = INLAY_CLOCKWISE,
             .pages = true,
             .polygons = true,
             .dice = true,
             FRAMES_JSON_INFO},
    .write = write_pixi,
};

// Phaser's multiatlas, and its file of animations.

// From 3.80, a frame's duration takes the place of the rate's. Before, the two are added, so an animation
// whose frames have durations gets a rate that adds nothing.
static const double NEGLIGIBLE_RATE = 100000;

// Phaser calls this method on the very objects that hold its frames and animations.
static const char *animation_fault(const char *name) {
    return text_equal(name, "hasOwnProperty") ? "hides a method that Phaser needs" : web_property_fault(name);
}

static const char *sprite_fault(const char *name) {
    return text_equal(name, "__BASE") ? "is Phaser's name for the whole page" : animation_fault(name);
}

static void write_textures(Buffer *out, Export *export) {
    const Atlas *atlas = export->atlas;
    buffer_text(out, "{\n  \"textures\": [");
    for (size_t page = 0; page < atlas->page_count; page++) {
        buffer_text(out, page ? ", {" : "{");
        frames_json_image(out, export, page, IMAGE_BY_URL);
        buffer_text(out, ",\n    ");
        frames_json_frames(out, atlas, page, FRAMES_IN_ARRAY);
        buffer_char(out, '}');
    }
    buffer_text(out, "]" FRAMES_JSON_META);
    frames_json_close(out);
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
    buffer_text(out, atlas->animation_count ? "\n  ]" FRAMES_JSON_META "\n  }\n}\n" : "\n  ]\n}\n");
}

// The list names no page. An empty one has nothing to lose, and no one types an animation as we write it.
static bool is_own_list(Bytes text) {
    Buffer line = {0};
    for (size_t i = 0; i < text.size && line.size < sizeof "{\"anims\":[]}"; i++) {
        buffer_append(&line, &text.data[i], !strchr(" \t\r\n", text.data[i]));
    }
    bool is_empty = text_equal(buffer_string(&line), "{\"anims\":[]}");
    bool is_list = text_starts_with(buffer_string(&line), "{\"anims\":[");
    buffer_free(&line);
    return is_empty || (is_list && (bytes_contain(text, FRAMES_JSON_MARK) ||
                                    bytes_contain(text, FRAMES_JSON_TIGHT_MARK) ||
                                    (bytes_contain(text, "\n    {\"key\":\"") &&
                                     bytes_contain(text, "\",\"type\":\"frame\",\"frameRate\":"))));
}

static inlay_status write_phaser(Export *export) {
    write_textures(export_atlas_file(export, ".json"), export);
    write_animations(export_atlas_file(export, ".anims.json"), export->atlas);
    inlay_status status = export_check_names(export, sprite_fault);
    return status ? status : export_check_animation_names(export, animation_fault);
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
