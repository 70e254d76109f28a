// Phaser's multiatlas, and its file of animations.
#include "base/json_write.h"
#include "base/text.h"
#include "export/formats/built_in.h"
#include "export/formats/frames_json.h"
#include "export/name_check.h"
#include "export/steps.h"
#include "export/web.h"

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
