// Edits that give moved sprites and their animations the logic data and timing that they had.
#include "base/json_write.h"
#include "base/text.h"
#include "editor/core/move.h"

static const inlay_frame *mover_named(const Move *move, const char *name) {
    size_t index = text_map_find(&move->from.frames, name);
    return index != TEXT_MAP_MISSING && move->goes[index] ? move_frame(move, index) : NULL;
}

static void write_insets(Buffer *out, const inlay_insets *insets) {
    if (insets) {
        buffer_printf(out, "[%d,%d,%d,%d]", insets->left, insets->top, insets->right, insets->bottom);
    } else {
        buffer_text(out, "null");
    }
}

// Each writes a value of `logic` as in a rule. `other` gives the names that must be removed.
static void write_pivot(Buffer *out, const inlay_logic *logic, const inlay_logic *other) {
    (void)other;
    if (logic->pivot) {
        json_number(out, "\"", logic->pivot->x);
        json_number(out, "px,", logic->pivot->y);
    }
    buffer_text(out, logic->pivot ? "px\"" : "null");
}

static void write_slice(Buffer *out, const inlay_logic *logic, const inlay_logic *other) {
    (void)other;
    write_insets(out, logic->slice);
}

// A point is a box with no size. False past the last.
static bool mark_at(const inlay_logic *logic, bool is_box, size_t index, inlay_box *mark) {
    if (index >= (is_box ? logic->box_count : logic->point_count)) {
        return false;
    }
    const inlay_point *point = is_box ? NULL : &logic->points[index];
    *mark = point ? (inlay_box){point->name, point->x, point->y} : logic->boxes[index];
    return true;
}

static void write_marks(Buffer *out, const inlay_logic *logic, const inlay_logic *other, bool is_box) {
    inlay_box mark;
    size_t count = 0;
    buffer_char(out, '{');
    for (; mark_at(logic, is_box, count, &mark); count++) {
        const double numbers[] = {mark.x, mark.y, mark.w, mark.h};
        json_text(out, count ? "," : "", mark.name);
        for (size_t i = 0; i < (is_box ? 4U : 2U); i++) {
            json_number(out, i ? "," : ":[", numbers[i]);
        }
        buffer_char(out, ']');
    }
    inlay_box extra;
    for (size_t i = 0; mark_at(other, is_box, i, &extra); i++) {
        bool is_own = false;
        for (size_t j = 0; mark_at(logic, is_box, j, &mark); j++) {
            is_own |= text_equal(mark.name, extra.name);
        }
        if (!is_own) {
            json_text(out, count++ ? "," : "", extra.name);
            buffer_text(out, ":null");
        }
    }
    buffer_char(out, '}');
}

static void write_points(Buffer *out, const inlay_logic *logic, const inlay_logic *other) {
    write_marks(out, logic, other, false);
}

static void write_boxes(Buffer *out, const inlay_logic *logic, const inlay_logic *other) {
    write_marks(out, logic, other, true);
}

static void mend_sprite(Buffer *out, const inlay_frame *before, const inlay_frame *after) {
    static const struct {
        const char *key;
        void (*write)(Buffer *out, const inlay_logic *logic, const inlay_logic *other);
    } values[] = {
        {"pivot", write_pivot}, {"slice", write_slice}, {"points", write_points}, {"boxes", write_boxes}};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        Buffer wanted = {0};
        Buffer found = {0};
        values[i].write(&wanted, before->logic, after->logic);
        values[i].write(&found, after->logic, after->logic);
        if (!text_equal(buffer_string(&wanted), buffer_string(&found))) {
            json_text(out, ",{\"op\":\"sprites\",\"names\":[", after->name);
            buffer_printf(out, "],\"set\":{\"%s\":%s}}", values[i].key, buffer_string(&wanted));
        }
        out->failed |= wanted.failed || found.failed;
        buffer_free(&wanted);
        buffer_free(&found);
    }
}

static const inlay_animation *animation_named(const inlay_build *build, const char *name) {
    size_t index = 0;
    while (inlay_build_animation(build, index) &&
           !text_equal(inlay_build_animation(build, index)->name, name)) {
        index++;
    }
    return inlay_build_animation(build, index);
}

static const char *frame_name(const inlay_build *build, const inlay_animation *animation, size_t position) {
    return inlay_build_frame(build, animation->frames[position])->name;
}

static bool has_only_movers(const Move *move, const inlay_build *build, const inlay_animation *animation) {
    size_t i = 0;
    while (i < animation->frame_count && mover_named(move, frame_name(build, animation, i))) {
        i++;
    }
    return i == animation->frame_count;
}

static void mend_frames(Buffer *out, const Move *move, const inlay_animation *before,
                        const inlay_build *arrived) {
    const inlay_build *build = move->from.subject->build;
    const inlay_animation *after = animation_named(arrived, before->name);
    bool is_same = after && after->frame_count == before->frame_count;
    for (size_t i = 0; is_same && i < before->frame_count; i++) {
        is_same = text_equal(frame_name(build, before, i), frame_name(arrived, after, i));
    }
    if (is_same || (after && !has_only_movers(move, arrived, after))) { // it has joined one that was there
        return;
    }
    buffer_printf(out, ",{\"op\":\"%s\"", after ? "animation-frames" : "add-animation");
    json_text(out, ",\"name\":", before->name);
    for (size_t i = 0; i < before->frame_count; i++) {
        json_text(out, i ? "," : ",\"frames\":[", frame_name(build, before, i));
    }
    buffer_text(out, "]}");
}

void move_write_sprite_edits(Buffer *out, const Move *move, const inlay_build *arrived) {
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(arrived, i)); i++) {
        if (mover_named(move, frame->name)) {
            mend_sprite(out, mover_named(move, frame->name), frame);
        }
    }
}

void move_write_frame_edits(Buffer *out, const Move *move, const inlay_build *arrived) {
    const inlay_animation *animation = NULL;
    for (size_t i = 0; (animation = inlay_build_animation(move->from.subject->build, i)); i++) {
        if (move_takes_all(move, animation)) {
            mend_frames(out, move, animation, arrived);
        }
    }
    for (size_t i = 0; (animation = inlay_build_animation(arrived, i)); i++) {
        if (has_only_movers(move, arrived, animation) &&
            !animation_named(move->from.subject->build, animation->name)) {
            json_text(out, ",{\"op\":\"remove-animation\",\"name\":", animation->name);
            buffer_char(out, '}');
        }
    }
}

// What a frame had in the animation of the same name; 0 if it had no timing, or did not move. Each showing
// of a repeated frame has its own.
static double duration_before(const Move *move, const inlay_animation *before, const inlay_build *arrived,
                              const inlay_animation *after, size_t position) {
    const char *name = frame_name(arrived, after, position);
    size_t showing = 0;
    for (size_t i = 0; i < position; i++) {
        showing += after->frames[i] == after->frames[position];
    }
    for (size_t i = 0; before->durations && mover_named(move, name) && i < before->frame_count; i++) {
        if (text_equal(frame_name(move->from.subject->build, before, i), name) && showing-- == 0) {
            return before->durations[i];
        }
    }
    return 0;
}

static void mend_durations(Buffer *out, const Move *move, const inlay_animation *before,
                           const inlay_build *arrived, const inlay_animation *after) {
    size_t start = out->size;
    bool differs = false;
    json_text(out, ",{\"op\":\"animation\",\"name\":", after->name);
    for (size_t i = 0; i < after->frame_count; i++) {
        double wanted = duration_before(move, before, arrived, after, i);
        differs |= wanted > 0 && (!after->durations || after->durations[i] != wanted);
        buffer_text(out, i ? "," : ",\"set\":{\"durations\":[");
        if (wanted > 0) {
            json_number(out, "", wanted);
        } else {
            buffer_text(out, "null");
        }
    }
    buffer_text(out, "]}}");
    out->size = differs || out->failed ? out->size : start;
}

static void mend_value(Buffer *out, const inlay_animation *animation, const char *key) {
    json_text(out, ",{\"op\":\"animation\",\"name\":", animation->name);
    buffer_printf(out, ",\"set\":{\"%s\":", key);
}

static void mend_playback(Buffer *out, const inlay_animation *before, const inlay_animation *after) {
    static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong-reverse"};
    if (before->fps > 0 && before->fps != after->fps) {
        mend_value(out, after, "fps");
        json_number(out, "", before->fps);
        buffer_text(out, "}}");
    }
    if (before->loop != after->loop || before->repeat != after->repeat) {
        mend_value(out, after, before->repeat ? "repeat" : "loop");
        if (before->repeat) {
            buffer_printf(out, "%d}}", before->repeat);
        } else {
            buffer_text(out, before->loop ? "true}}" : "false}}");
        }
    }
    if (before->direction != after->direction) {
        mend_value(out, after, "direction");
        buffer_printf(out, "\"%s\"}}", directions[before->direction]);
    }
}

void move_write_timing_edits(Buffer *out, const Move *move, const inlay_build *arrived) {
    const inlay_animation *after = NULL;
    for (size_t i = 0; (after = inlay_build_animation(arrived, i)); i++) {
        const inlay_animation *before = animation_named(move->from.subject->build, after->name);
        bool is_new = before && has_only_movers(move, arrived, after);
        if (is_new) {
            mend_playback(out, before, after);
        }
        if (before && !(is_new && before->fps > 0)) {
            mend_durations(out, move, before, arrived, after);
        }
    }
}
