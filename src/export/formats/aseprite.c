// The JSON that Aseprite exports, with tags and slices.
#include "base/json_write.h"
#include "export/formats/aseprite_slices.h"
#include "export/formats/built_in.h"
#include "export/formats/frames_json.h"
#include "export/steps.h"

#include <math.h>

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
