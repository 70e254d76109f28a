// TexturePacker's JSON as a hash, an array or Phaser's multiatlas, and the many tools that follow it;
// Phaser's animations; and the simpler JSON of Texture Atlas Baker and LogicAtlas.
#include "base/path.h"
#include "base/text.h"
#include "import/readers/readers.h"

#include <assert.h>

static const inlay_insets *read_insets(Parsing *parsing, const Json *value) {
    if (!value) {
        return NULL;
    }
    return imported_insets(parsing, (inlay_insets){as_int(parsing, field(value, "left")),
                                                   as_int(parsing, field(value, "top")),
                                                   as_int(parsing, field(value, "right")),
                                                   as_int(parsing, field(value, "bottom"))});
}

// Another tool may use one of our keys for something else.
static const Json *field_of_type(const Json *object, const char *key, JsonType type) {
    const Json *value = field(object, key);
    return value && value->type == type ? value : NULL;
}

static void read_points_and_boxes(Parsing *parsing, const Json *entry, inlay_logic *logic) {
    const Json *list = field_of_type(entry, "points", JSON_OBJECT);
    inlay_point *points = list ? PARSING_ARRAY(parsing, inlay_point, list->count) : NULL;
    PARSING_EACH (parsing, member, list) {
        assert(points);
        inlay_vector at = as_vector(parsing, member);
        points[logic->point_count++] = (inlay_point){as_key(parsing, member), at.x, at.y};
    }
    list = field_of_type(entry, "boxes", JSON_OBJECT);
    inlay_box *boxes = list ? PARSING_ARRAY(parsing, inlay_box, list->count) : NULL;
    PARSING_EACH (parsing, member, list) {
        assert(boxes);
        inlay_vector at = as_vector(parsing, member);
        double w = as_number(parsing, need(parsing, member, "w"));
        double h = as_number(parsing, need(parsing, member, "h"));
        if (w < 0 || h < 0) {
            parsing_fail(parsing, member, "a box has a negative size; correct it");
        }
        boxes[logic->box_count++] = (inlay_box){as_key(parsing, member), at.x, at.y, w, h};
    }
    logic->points = points;
    logic->boxes = boxes;
}

static const inlay_polygon *read_polygons(Parsing *parsing, const Json *list, size_t *count) {
    inlay_polygon *polygons = list ? PARSING_ARRAY(parsing, inlay_polygon, list->count) : NULL;
    PARSING_EACH (parsing, corners, list) {
        assert(polygons);
        inlay_vector *vertices = PARSING_ARRAY(parsing, inlay_vector, corners->count);
        polygons[(*count)++] = (inlay_polygon){vertices, corners->count};
        PARSING_EACH (parsing, corner, corners) {
            *vertices++ = as_pair(parsing, corner);
        }
    }
    return polygons;
}

static void read_logic(Parsing *parsing, const Json *entry, ImportedFrame *frame) {
    inlay_logic *logic = &frame->logic;
    inlay_size source = frame->frame.source;
    const Json *pivot = field(entry, field(entry, "anchor") ? "anchor" : "pivot");
    if (pivot) {
        logic->pivot = imported_pivot_of_fractions(parsing, as_vector(parsing, pivot), source);
    }
    logic->slice = read_insets(parsing, field(entry, "borders"));
    if (!logic->slice && field(entry, "scale9Borders")) {
        logic->slice =
            imported_insets(parsing, insets_around(as_rect(parsing, field(entry, "scale9Borders")), source));
    }
    logic->content = read_insets(parsing, field_of_type(entry, "content", JSON_OBJECT));
    read_points_and_boxes(parsing, entry, logic);
    logic->outlines =
        read_polygons(parsing, field_of_type(entry, "outlines", JSON_ARRAY), &logic->outline_count);
    if (field(entry, "data")) {
        Buffer text = {parsing->arena->allocator};
        json_write_value(&text, field(entry, "data"));
        logic->data = parsing_got(parsing, buffer_move_text(&text, parsing->arena));
    }
}

static void read_playback(Parsing *parsing, const Json *playback, ImportedAnimation *imported) {
    inlay_animation *animation = &imported->animation;
    animation->loop = !field(playback, "loop") || as_flag(parsing, field(playback, "loop"));
    animation->direction = as_direction(parsing, field(playback, "direction"));
    animation->fps = as_number(parsing, field(playback, "fps"));
    const Json *list = field(playback, "durations");
    if (list && list->count != animation->frame_count) {
        parsing_fail(parsing, list, "there should be one duration for each frame; correct the list");
    }
    double *durations = imported->durations;
    PARSING_EACH (parsing, duration, list) {
        *durations++ = as_number(parsing, duration);
    }
}

// The animation whose repeats were written out, unless the steps have been changed since.
static void roll_up(Parsing *parsing, const Json *before, ImportedAnimation *imported) {
    inlay_animation *steps = &imported->animation;
    inlay_animation rolled = *steps;
    rolled.frame_count = (size_t)max_int(as_int(parsing, field(before, "frameCount")), 1);
    rolled.direction = as_direction(parsing, field(before, "direction"));
    rolled.repeat = as_int(parsing, field(before, "repeat"));
    if (parsing->status != INLAY_OK || steps->loop || steps->direction != INLAY_FORWARD ||
        rolled.repeat < 1 || animation_length(&rolled) != steps->frame_count) {
        return;
    }
    const char **names = PARSING_ARRAY(parsing, const char *, rolled.frame_count);
    double *durations = PARSING_ARRAY(parsing, double, rolled.frame_count);
    for (size_t i = 0; i < steps->frame_count; i++) {
        size_t at = animation_position(&rolled, i);
        double duration = steps->durations[i];
        if (!names || !durations || !imported->frame_names[i] ||
            (names[at] && (!text_equal(names[at], imported->frame_names[i]) || durations[at] != duration))) {
            return;
        }
        names[at] = imported->frame_names[i];
        durations[at] = duration;
    }
    rolled.durations = durations;
    imported->frame_names = names;
    *steps = rolled;
}

static void read_animations(Parsing *parsing, inlay_atlas *atlas, const Json *object) {
    TextMap by_name = {atlas->host->allocator};
    PARSING_EACH (parsing, list, field_of_type(object, "animations", JSON_OBJECT)) {
        ImportedAnimation *animation =
            list->type == JSON_ARRAY ? imported_add_animation(parsing, atlas, list->key, list->count) : NULL;
        if (!animation) {
            continue;
        }
        const char **names = animation->frame_names = PARSING_ARRAY(parsing, const char *, list->count);
        PARSING_EACH (parsing, name, list) {
            *names++ = as_text(parsing, name);
        }
        size_t index = text_map_add(&by_name, list->key, atlas->animation_count - 1);
        parsing_check_memory(parsing, index != TEXT_MAP_MISSING);
    }
    PARSING_EACH (parsing, playback, field_of_type(object, "playback", JSON_OBJECT)) {
        size_t index = text_map_find(&by_name, playback->key);
        if (index != TEXT_MAP_MISSING) {
            read_playback(parsing, playback, &atlas->animations[index]);
            roll_up(parsing, field(playback, "unrolledFrom"), &atlas->animations[index]);
        }
    }
    text_map_free(&by_name);
}

static void read_mesh(Parsing *parsing, const Json *entry, ImportedMesh *mesh) {
    const Json *vertices = need(parsing, entry, "vertices");
    const Json *uvs = need(parsing, entry, "verticesUV");
    const Json *triangles = field(entry, "triangles");
    if (child_count(vertices) != child_count(uvs)) {
        parsing_fail(parsing, uvs, "vertices and verticesUV differ in number; export the file again");
    }
    imported_make_mesh(parsing, mesh, child_count(vertices), 3 * child_count(triangles));
    size_t count = 0;
    PARSING_EACH (parsing, vertex, vertices) {
        mesh->vertices[count++] = as_pair(parsing, vertex);
    }
    count = 0;
    PARSING_EACH (parsing, uv, uvs) {
        mesh->uvs[count++] = as_pair(parsing, uv);
    }
    count = 0;
    PARSING_EACH (parsing, triangle, triangles) {
        if (triangle->count != 3) {
            parsing_fail(parsing, triangle, "a triangle should list three vertices; export the file again");
        }
        PARSING_EACH (parsing, corner, triangle) {
            mesh->corners[count++] = as_int(parsing, corner);
        }
    }
}

static bool is_from_aseprite(const Json *meta, const Json *frames) {
    const Json *app = field(meta, "app");
    return field(meta, "frameTags") || field(first_child(frames), "duration") ||
           (app && app->text && strstr(app->text, "aseprite"));
}

// Aseprite's frame includes its inner padding. For a cell of a grid, it gives the place in the whole canvas.
static void fix_aseprite_frame(Parsing *parsing, const Json *stated, inlay_frame *frame) {
    inlay_size art = {as_int(parsing, field(stated, "w")), as_int(parsing, field(stated, "h"))};
    int spare = frame->trim.w - art.w;
    if (art.w > 0 && art.h > 0 && spare > 0 && spare % 2 == 0 && frame->trim.h - art.h == spare) {
        frame->x += spare / 2;
        frame->y += spare / 2;
        frame->trim.w = art.w;
        frame->trim.h = art.h;
    }
    if (!frame_is_trimmed(frame)) {
        frame->trim.x = frame->trim.y = 0;
    }
}

static void read_frame(Parsing *parsing, inlay_atlas *atlas, const Json *entry, bool is_aseprite) {
    const Json *name = field(entry, "filename") ? field(entry, "filename") : field(entry, "name");
    parsing->sprite = entry->key ? as_key(parsing, entry) : as_text(parsing, name);
    ImportedFrame imported = imported_frame_at(as_rect(parsing, need(parsing, entry, "frame")));
    inlay_frame *frame = &imported.frame;
    frame->rotation = as_flag(parsing, field(entry, "rotated")) ? INLAY_CLOCKWISE : INLAY_UPRIGHT;
    if (field(entry, "sourceSize")) {
        frame->source = as_size(parsing, field(entry, "sourceSize"));
        const Json *trim = field(entry, "spriteSourceSize");
        frame->trim.x = as_int(parsing, field(trim, "x"));
        frame->trim.y = as_int(parsing, field(trim, "y"));
    }
    if (is_aseprite) {
        fix_aseprite_frame(parsing, field(entry, "spriteSourceSize"), frame);
    }
    // Some tools put other things in those two when nothing was cut, and Phaser and Pixi ignore them.
    if (says(field(entry, "trimmed"), "false") && !field(entry, "triangles")) {
        frame->trim.x = frame->trim.y = 0;
        frame->source = (inlay_size){frame->trim.w, frame->trim.h};
    }
    if (field(entry, "triangles")) {
        read_mesh(parsing, entry, &imported.mesh);
    }
    read_logic(parsing, entry, &imported);
    imported_add_frame(parsing, atlas, entry, imported);
}

static void read_page(Parsing *parsing, inlay_atlas *atlas, const Json *meta, const Json *frames) {
    static const char *const companion_keys[PLANE_COUNT] = {NULL, "normalMap", "emissiveMap", "maskMap"};
    imported_add_page(parsing, atlas, field(meta, "image"), as_size(parsing, field(meta, "size")),
                      as_flag(parsing, field(meta, "premultipliedAlpha")));
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        imported_add_companion(parsing, atlas, plane, field(meta, companion_keys[plane]));
    }
    imported_note_scale(parsing, atlas, field(meta, "scale"));
    bool is_aseprite = is_from_aseprite(meta, frames);
    PARSING_EACH (parsing, entry, frames) {
        read_frame(parsing, atlas, entry, is_aseprite);
    }
}

void import_frames_json(Parsing *parsing, inlay_atlas *atlas) {
    const Json *root = parsing->document.root;
    const Json *meta = field(root, "meta");
    const Json *frames = field(root, "frames");
    const Json *links = field(meta, "related_multi_packs");
    bool has_anchors = field(frames->first, "anchor") && !field(frames->first, "pivot");
    atlas->format = frames->type == JSON_ARRAY ? "json-array" : links || has_anchors ? "pixi" : "json-hash";
    if (says(field(meta, "app"), "isometric-ops/sheet-pack.py")) {
        atlas->format = "sheet-pack";
    }
    read_page(parsing, atlas, meta, frames);
    read_animations(parsing, atlas, root);
    if (parsing->status == INLAY_OK && is_from_aseprite(meta, frames)) {
        import_aseprite(parsing, atlas);
    }
    PARSING_EACH (parsing, link, links) {
        imported_link(parsing, atlas, as_text(parsing, link), false);
    }
}

void import_multiatlas(Parsing *parsing, inlay_atlas *atlas) {
    const Json *root = parsing->document.root;
    atlas->format = "phaser";
    if (says(field(field(root, "meta"), "dataformat"), "monogame-extended")) {
        parsing_fail(parsing, NULL, "MonoGame.Extended's own JSON is not read; export it as JSON (hash)");
    }
    PARSING_EACH (parsing, texture, field(root, "textures")) {
        read_page(parsing, atlas, texture, need(parsing, texture, "frames"));
        read_animations(parsing, atlas, texture);
    }
    read_animations(parsing, atlas, root);
    const char *stem = parsing_text(parsing, path_stem(&parsing->scratch, parsing->document.path));
    imported_link(parsing, atlas, SCRATCH_PRINTF(parsing, "%s.anims.json", stem), true);
}

// The file of animations that Phaser loads beside an atlas.

// Phaser's own default.
static const double USUAL_RATE = 24;

// Each field is named once, however many animations have it.
static void warn_of_unused(Parsing *parsing, const Json *animations) {
    static const char *const keys[] = {"delay", "repeatDelay", "showOnStart", "hideOnComplete",
                                       "randomFrame"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        PARSING_EACH (parsing, entry, animations) {
            const Json *value = field(entry, keys[i]);
            if (value && !says(value, "0") && !says(value, "false")) {
                parsing_warn_unused(parsing, value, "Pass it to Phaser's play()");
                break;
            }
        }
    }
}

// Another texture's frames may well have the names of this one's.
static bool has_one_texture(const Json *frames) {
    const Json *first = field(first_child(frames), "key");
    for (const Json *frame = first_child(frames); frame && first && first->text; frame = frame->next) {
        if (field(frame, "key") && !says(field(frame, "key"), first->text)) {
            return false;
        }
    }
    return true;
}

static void read_animation(Parsing *parsing, inlay_atlas *atlas, const Json *entry, double speed) {
    const Json *frames = field(entry, "frames");
    if (frames && (frames->type != JSON_ARRAY || !has_one_texture(frames))) {
        parsing_warn_unused(parsing, frames,
                            "The animation is left out, since it must list frames of one atlas");
        return;
    }
    size_t count = child_count(frames);
    ImportedAnimation *added =
        imported_add_animation(parsing, atlas, as_text(parsing, field(entry, "key")), count);
    if (!added) {
        return;
    }
    inlay_animation *animation = &added->animation;
    double rate = as_number(parsing, field(entry, "frameRate"));
    double length = as_number(parsing, field(entry, "duration"));
    rate = rate > 0 ? rate : length > 0 && count ? 1000 * (double)count / length : USUAL_RATE;
    animation->fps = rate * speed;
    double *durations = added->durations;
    int replays = as_int(parsing, field(entry, "repeat"));
    animation->loop = replays < 0;
    animation->direction = as_flag(parsing, field(entry, "yoyo")) ? INLAY_PINGPONG : INLAY_FORWARD;
    animation->repeat = replays > 0 ? (replays + 1) * (1 + animation_turns(animation)) : 0;
    const char **names = added->frame_names = PARSING_ARRAY(parsing, const char *, count);
    PARSING_EACH (parsing, frame, frames) {
        double own = as_number(parsing, field(frame, "duration"));
        *names++ = as_text(parsing, need(parsing, frame, "frame"));
        *durations++ = (own > 0 ? own : 1000 / rate) / speed;
        animation->fps = own > 0 ? 0 : animation->fps;
    }
}

void import_phaser_animations(Parsing *parsing, inlay_atlas *atlas) {
    const Json *animations = field(parsing->document.root, "anims");
    double speed = as_number(parsing, field(parsing->document.root, "globalTimeScale"));
    PARSING_EACH (parsing, entry, animations) {
        read_animation(parsing, atlas, entry, speed > 0 ? speed : 1);
    }
    warn_of_unused(parsing, animations);
}

// Texture Atlas Baker has a rectangle for each name.
void import_baker(Parsing *parsing, inlay_atlas *atlas) {
    const Json *root = parsing->document.root;
    atlas->format = "baker";
    imported_add_page(parsing, atlas, field(root, "image"),
                      as_size(parsing, field(root, "width") ? root : NULL),
                      as_flag(parsing, field(root, "premultipliedAlpha")));
    PARSING_EACH (parsing, entry, field(root, "sprites")) {
        parsing->sprite = as_key(parsing, entry);
        imported_add_frame(parsing, atlas, entry, imported_frame_at(as_rect(parsing, entry)));
    }
}

// LogicAtlas has a list of rectangles, each with a pivot.
void import_logicatlas(Parsing *parsing, inlay_atlas *atlas) {
    const Json *root = parsing->document.root;
    atlas->format = "logicatlas";
    imported_add_page(parsing, atlas, field(root, "atlas"), (inlay_size){0},
                      as_flag(parsing, field(root, "premultipliedAlpha")));
    PARSING_EACH (parsing, entry, field(root, "sprites")) {
        parsing->sprite = as_text(parsing, field(entry, "name"));
        ImportedFrame frame = imported_frame_at(as_rect(parsing, entry));
        if (field(entry, "pivot_x")) {
            double x = as_number(parsing, field(entry, "pivot_x"));
            inlay_vector pivot = {x, as_number(parsing, need(parsing, entry, "pivot_y"))};
            frame.logic.pivot = imported_pivot_of_fractions(parsing, pivot, frame.frame.source);
        }
        imported_add_frame(parsing, atlas, entry, frame);
    }
}
