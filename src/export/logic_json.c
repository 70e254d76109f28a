#include "export/logic_json.h"

#include "base/json_write.h"

void json_rect(Buffer *out, const char *before, inlay_rect rect) {
    buffer_text(out, before);
    json_int(out, "{\"x\":", rect.x);
    json_int(out, ",\"y\":", rect.y);
    json_int(out, ",\"w\":", rect.w);
    json_int(out, ",\"h\":", rect.h);
    buffer_char(out, '}');
}

void json_size(Buffer *out, const char *before, inlay_size size) {
    buffer_text(out, before);
    json_int(out, "{\"w\":", size.w);
    json_int(out, ",\"h\":", size.h);
    buffer_char(out, '}');
}

static void write_vector(Buffer *out, const char *before, double x, double y) {
    buffer_text(out, before);
    json_number(out, "{\"x\":", x);
    json_number(out, ",\"y\":", y);
    buffer_char(out, '}');
}

static void write_insets(Buffer *out, const char *before, const inlay_insets *insets) {
    buffer_text(out, before);
    json_int(out, "{\"left\":", insets->left);
    json_int(out, ",\"top\":", insets->top);
    json_int(out, ",\"right\":", insets->right);
    json_int(out, ",\"bottom\":", insets->bottom);
    buffer_char(out, '}');
}

static void write_points_and_boxes(Buffer *out, const inlay_logic *logic) {
    for (size_t i = 0; i < logic->point_count; i++) {
        json_text(out, i ? "," : ",\"points\":{", logic->points[i].name);
        write_vector(out, ":", logic->points[i].x, logic->points[i].y);
    }
    buffer_text(out, logic->point_count ? "}" : "");
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        json_text(out, i ? "," : ",\"boxes\":{", box->name);
        json_number(out, ":{\"x\":", box->x);
        json_number(out, ",\"y\":", box->y);
        json_number(out, ",\"w\":", box->w);
        json_number(out, ",\"h\":", box->h);
        buffer_char(out, '}');
    }
    buffer_text(out, logic->box_count ? "}" : "");
}

void json_pairs(Buffer *out, const char *before, const inlay_vector *points, size_t count) {
    buffer_text(out, before);
    for (size_t i = 0; i < count; i++) {
        json_number(out, i ? "],[" : "[[", points[i].x);
        json_number(out, ",", points[i].y);
    }
    buffer_text(out, count ? "]]" : "[]");
}

static void write_polygons(Buffer *out, const char *before, const inlay_polygon *polygons, size_t count) {
    for (size_t i = 0; i < count; i++) {
        json_pairs(out, i ? "," : before, polygons[i].vertices, polygons[i].vertex_count);
    }
    buffer_text(out, count ? "]" : "");
}

inlay_rect slice_center(const inlay_frame *frame) {
    const inlay_insets *slice = frame->logic->slice;
    return (inlay_rect){slice->left, slice->top, frame->source.w - slice->left - slice->right,
                        frame->source.h - slice->top - slice->bottom};
}

void json_logic(Buffer *out, const inlay_frame *frame) {
    const inlay_logic *logic = frame->logic;
    inlay_size source = frame->source;
    if (logic->pivot) { // Paper2D reads only the first and Pixi only the second
        write_vector(out, ",\"pivot\":", logic->pivot->x / source.w, logic->pivot->y / source.h);
        write_vector(out, ",\"anchor\":", logic->pivot->x / source.w, logic->pivot->y / source.h);
    }
    if (logic->slice) { // for Pixi, and for Phaser
        write_insets(out, ",\"borders\":", logic->slice);
        json_rect(out, ",\"scale9Borders\":", slice_center(frame));
    }
    if (logic->content) {
        write_insets(out, ",\"content\":", logic->content);
    }
    write_points_and_boxes(out, logic);
    write_polygons(out, ",\"outlines\":[", logic->outlines, logic->outline_count);
    write_polygons(out, ",\"convexParts\":[", logic->convex_parts, logic->convex_part_count);
    if (logic->data) {
        buffer_text(out, ",\"data\":");
        buffer_text(out, logic->data);
    }
}

static bool write_frame_names(Buffer *out, const char *before, const Atlas *atlas,
                              const inlay_animation *animation) {
    json_text(out, before, animation->name);
    for (size_t i = 0; i < animation->frame_count; i++) {
        json_text(out, i ? "," : ": [", atlas->frames[animation->frames[i]].name);
    }
    buffer_char(out, ']');
    return true;
}

static bool write_playback(Buffer *out, const char *before, const Atlas *atlas,
                           const inlay_animation *animation) {
    if (!animation->durations && animation->loop && animation->direction == INLAY_FORWARD) {
        return false;
    }
    json_text(out, before, animation->name);
    json_bool(out, ": {\"loop\":", animation->loop);
    json_text(out, ",\"direction\":", direction_names[animation->direction]);
    if (animation->fps > 0) {
        json_number(out, ",\"fps\":", animation->fps);
    }
    for (size_t i = 0; animation->durations && i < animation->frame_count; i++) {
        json_number(out, i ? "," : ",\"durations\":[", animation->durations[i]);
    }
    buffer_text(out, animation->durations ? "]" : "");
    const inlay_animation *before_unrolling = animation_unrolled_from(atlas, animation);
    if (before_unrolling) {
        json_int(out, ",\"unrolledFrom\":{\"frameCount\":", (int64_t)before_unrolling->frame_count);
        json_text(out, ",\"direction\":", direction_names[before_unrolling->direction]);
        json_int(out, ",\"repeat\":", before_unrolling->repeat);
    }
    buffer_text(out, before_unrolling ? "}}" : "}");
    return true;
}

/** Writes `before` and one member, or returns false if it has nothing to say. */
typedef bool (*AnimationWriter)(Buffer *out, const char *before, const Atlas *atlas,
                                const inlay_animation *animation);

static void write_section(Buffer *out, const char *opening, const Atlas *atlas, size_t page,
                          AnimationWriter write) {
    bool is_open = false;
    for (size_t i = 0; i < atlas->animation_count; i++) {
        if ((size_t)animation_page(atlas, &atlas->animations[i]) == page) {
            is_open |= write(out, is_open ? ",\n    " : opening, atlas, &atlas->animations[i]);
        }
    }
    buffer_text(out, is_open ? "\n  }" : "");
}

void json_animations(Buffer *out, const Atlas *atlas, size_t page) {
    write_section(out, ",\n  \"animations\": {\n    ", atlas, page, write_frame_names);
    write_section(out, ",\n  \"playback\": {\n    ", atlas, page, write_playback);
}
