#include "base/json_write.h"
#include "export/export.h"
#include "export/formats/built_in.h"
#include "export/logic_json.h"

#include <math.h>
#include <stdlib.h>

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
    buffer_text(out, before);
    json_int(out, "{\"frame\":", (int64_t)key->entry);
    json_rect(out, ",\"bounds\":", key->shape.bounds);
    if (key->kind == SLICE_NINE) {
        json_rect(out, ",\"center\":", key->shape.center);
    } else if (key->kind != SLICE_BOX) {
        json_int(out, ",\"pivot\":{\"x\":", key->shape.pivot_x);
        json_int(out, ",\"y\":", key->shape.pivot_y);
        buffer_char(out, '}');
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

static bool aseprite_slices_write(Buffer *out, const Atlas *atlas, IndexList entries, Arena *arena) {
    size_t count = 0;
    for (size_t i = 0; i < entries.count; i++) {
        const inlay_logic *logic = atlas->frames[entries.items[i]].logic;
        count += logic->point_count + logic->box_count + (logic->pivot != NULL) + (logic->slice != NULL);
    }
    SliceKey *keys = ARENA_ARRAY(arena, SliceKey, count);
    if (!keys) {
        return false;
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
    return true;
}

// The JSON that Aseprite exports, with tags and slices.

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
        frames_json_open_frame(out, &atlas->frames[timeline->entries.items[i]], FRAMES_IN_ARRAY);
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
        json_int(out, ",\"from\":", (int64_t)timeline->tag_starts[i]);
        json_int(out, ",\"to\":", (int64_t)(timeline->tag_starts[i] + animation->frame_count - 1));
        json_text(out, ",\"direction\":",
                  animation->direction == INLAY_PINGPONG_REVERSE ? "pingpong_reverse"
                                                                 : direction_names[animation->direction]);
        if (!animation->loop) {
            json_int(out, ",\"repeat\":\"", animation_passes(animation));
            buffer_char(out, '"');
        }
        buffer_text(out, ",\"color\":\"#000000ff\"}");
    }
    buffer_text(out, "\n    ],\n    \"layers\": []");
}

static inlay_status write_aseprite(Export *export) {
    const Atlas *atlas = export->atlas;
    Timeline timeline;
    if (!make_timeline(&timeline, atlas, &export->arena)) {
        return log_no_memory(export->log);
    }
    Buffer *out = export_page_file(export, 0);
    write_entries(out, atlas, &timeline);
    buffer_text(out, FRAMES_JSON_META ",");
    frames_json_image(out, export, 0, IMAGE_BY_NAME);
    write_tags(out, atlas, &timeline);
    if (!aseprite_slices_write(out, atlas, timeline.entries, &export->arena)) {
        return log_no_memory(export->log);
    }
    frames_json_close(out);
    return INLAY_OK;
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
