// Pivots, slices, points, boxes and animations, as the JSON formats carry them.
#include "base/text.h"
#include "base/text_map.h"
#include "import/project_text.h"
#include "import/readers/readers.h"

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

static void read_points(Parsing *parsing, const Json *list, inlay_logic *logic) {
    inlay_point *points = list ? PARSING_ARRAY(parsing, inlay_point, list->count) : NULL;
    logic->points = points;
    PARSING_EACH (parsing, member, points ? list : NULL) {
        inlay_vector at = as_vector(parsing, member);
        points[logic->point_count++] = (inlay_point){as_key(parsing, member), at.x, at.y};
    }
}

static void read_boxes(Parsing *parsing, const Json *list, inlay_logic *logic) {
    inlay_box *boxes = list ? PARSING_ARRAY(parsing, inlay_box, list->count) : NULL;
    logic->boxes = boxes;
    PARSING_EACH (parsing, member, boxes ? list : NULL) {
        inlay_vector at = as_vector(parsing, member);
        double w = as_number(parsing, need(parsing, member, "w"));
        double h = as_number(parsing, need(parsing, member, "h"));
        if (w < 0 || h < 0) {
            parsing_fail(parsing, member, "a box has a negative size; correct it");
        }
        boxes[logic->box_count++] = (inlay_box){as_key(parsing, member), at.x, at.y, w, h};
    }
}

static const inlay_polygon *read_polygons(Parsing *parsing, const Json *list, size_t *count) {
    inlay_polygon *polygons = list ? PARSING_ARRAY(parsing, inlay_polygon, list->count) : NULL;
    PARSING_EACH (parsing, corners, polygons ? list : NULL) {
        inlay_vector *vertices = PARSING_ARRAY(parsing, inlay_vector, corners->count);
        polygons[(*count)++] = (inlay_polygon){vertices, corners->count};
        PARSING_EACH (parsing, corner, corners) {
            *vertices++ = as_pair(parsing, corner);
        }
    }
    return polygons;
}

static const char *read_data(Parsing *parsing, const Json *value) {
    Buffer text = {0};
    json_write_value(&text, value);
    return parsing_got(parsing, buffer_move_text(&text, parsing->arena));
}

void import_logic(Parsing *parsing, const Json *entry, ImportedFrame *frame) {
    inlay_logic *logic = &frame->logic;
    inlay_size source = frame->frame.source;
    const Json *pivot = field(entry, "anchor") ? field(entry, "anchor") : field(entry, "pivot");
    if (pivot) {
        logic->pivot = imported_pivot_of_fractions(parsing, as_vector(parsing, pivot), source);
    }
    logic->slice = read_insets(parsing, field(entry, "borders"));
    if (!logic->slice && field(entry, "scale9Borders")) {
        logic->slice =
            imported_insets(parsing, insets_around(as_rect(parsing, field(entry, "scale9Borders")), source));
    }
    logic->content = read_insets(parsing, field_of_type(entry, "content", JSON_OBJECT));
    read_points(parsing, field_of_type(entry, "points", JSON_OBJECT), logic);
    read_boxes(parsing, field_of_type(entry, "boxes", JSON_OBJECT), logic);
    logic->outlines =
        read_polygons(parsing, field_of_type(entry, "outlines", JSON_ARRAY), &logic->outline_count);
    logic->data = field(entry, "data") ? read_data(parsing, field(entry, "data")) : NULL;
}

inlay_direction as_direction(Parsing *parsing, const Json *value) {
    const char *text = as_text(parsing, value);
    for (size_t i = 0; text && direction_names[i]; i++) {
        if (text_same_words(text, direction_names[i])) {
            return (inlay_direction)i;
        }
    }
    if (text) {
        parsing_fail(parsing, value, "\"%s\" is not a direction; use forward, reverse or pingpong", text);
    }
    return INLAY_FORWARD;
}

static void read_playback(Parsing *parsing, const Json *playback, inlay_animation *animation) {
    animation->loop = !field(playback, "loop") || as_flag(parsing, field(playback, "loop"));
    animation->direction = as_direction(parsing, field(playback, "direction"));
    animation->fps = as_number(parsing, field(playback, "fps"));
    const Json *list = field(playback, "durations");
    if (list && list->count != animation->frame_count) {
        parsing_fail(parsing, list, "there should be one duration for each frame; correct the list");
    }
    double *durations = list ? PARSING_ARRAY(parsing, double, list->count) : NULL;
    animation->durations = durations;
    PARSING_EACH (parsing, duration, durations ? list : NULL) {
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
        double duration = steps->durations ? steps->durations[i] : 0;
        if (!names || !durations || !imported->frame_names[i] ||
            (names[at] && (!text_equal(names[at], imported->frame_names[i]) || durations[at] != duration))) {
            return;
        }
        names[at] = imported->frame_names[i];
        durations[at] = duration;
    }
    rolled.durations = steps->durations ? durations : NULL;
    imported->frame_names = names;
    *steps = rolled;
}

void import_animations(Parsing *parsing, inlay_atlas *atlas, const Json *holder) {
    TextMap by_name = {0};
    PARSING_EACH (parsing, list, field_of_type(holder, "animations", JSON_OBJECT)) {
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
    PARSING_EACH (parsing, playback, field_of_type(holder, "playback", JSON_OBJECT)) {
        size_t index = text_map_find(&by_name, playback->key);
        if (index != TEXT_MAP_MISSING) {
            read_playback(parsing, playback, &atlas->animations[index].animation);
            roll_up(parsing, field(playback, "unrolledFrom"), &atlas->animations[index]);
        }
    }
    text_map_free(&by_name);
}
