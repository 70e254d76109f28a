// The "animations" of a project file.
#include "model/atlas.h"
#include "project/project_reader.h"

enum { FASTEST_RATE = 1000, LONGEST_FRAME_MS = 3600000 };

static bool read_positive(ProjectReader *reader, const Json *value, const char *name, int high,
                          double *number) {
    if (!read_number(reader, value, name, 0, high, number)) {
        return false;
    }
    if (*number < 0.001) {
        reader_fail(reader, value->span.start, "%s must be more than 0", name);
    }
    return true;
}

static void read_frames(ProjectReader *reader, const Json *value, void *target) {
    AnimationRule *rule = target;
    rule->frames = read_patterns(reader, value, &rule->frame_count);
}

static void read_fps(ProjectReader *reader, const Json *value, void *target) {
    read_positive(reader, value, "fps", FASTEST_RATE, &((AnimationRule *)target)->fps);
}

static void read_durations(ProjectReader *reader, const Json *value, void *target) {
    AnimationRule *rule = target;
    bool is_list = value->type == JSON_ARRAY && value->count > 0;
    rule->duration_count = is_list ? value->count : 1;
    double *durations = reader_check_memory(reader, ARENA_ARRAY(reader->arena, double, rule->duration_count));
    const Json *item = is_list ? value->first : value;
    for (size_t i = 0; durations && i < rule->duration_count; i++, item = item->next) {
        read_positive(reader, item, "a duration", LONGEST_FRAME_MS, &durations[i]);
    }
    rule->durations = durations;
}

static void read_loop(ProjectReader *reader, const Json *value, void *target) {
    static const inlay_option_info loop = {.name = "loop", .type = INLAY_OPTION_SWITCH};
    AnimationRule *rule = target;
    rule->sets_loop = read_as_option(reader, &loop, value, &rule->loop);
}

static void read_direction(ProjectReader *reader, const Json *value, void *target) {
    static const inlay_option_info direction = {
        .name = "direction", .type = INLAY_OPTION_CHOICE, .choices = direction_names};
    AnimationRule *rule = target;
    int choice = 0;
    rule->sets_direction = read_as_option(reader, &direction, value, &choice);
    rule->direction = (inlay_direction)choice;
}

static const Key animation_keys[] = {
    {"frames", read_frames,
     "Sprite names or patterns, in order. Without them, this times an animation that was found",
     "\"type\":[\"string\",\"array\"],\"items\":{\"type\":\"string\"},\"minItems\":1"},
    {"fps", read_fps, "Frames a second", "\"type\":\"number\",\"exclusiveMinimum\":0,\"maximum\":1000"},
    {"durations", read_durations, "Milliseconds for each frame, or one number for all",
     "\"type\":[\"number\",\"array\"],\"items\":{\"type\":\"number\",\"exclusiveMinimum\":0}"},
    {"loop", read_loop, "Whether it starts again at its end", "\"type\":\"boolean\",\"default\":true"},
    {"direction", read_direction, "The order in which the frames play",
     "\"enum\":[\"forward\",\"reverse\",\"pingpong\",\"pingpong-reverse\"],\"default\":\"forward\""},
    {"$comment", NULL, "A note for people", NULL},
    {NULL},
};

const Section animation_section = {"an animation", "into an entry of \"animations\"", animation_keys, NULL,
                                   NULL};

static void read_animation(ProjectReader *reader, const Json *member, AnimationRule *rule) {
    rule->name = read_pattern(reader, member->key_span);
    if (!*member->key) {
        reader_fail(reader, member->key_span.start, "an animation's name cannot be empty");
    }
    if (member->type == JSON_ARRAY || member->type == JSON_STRING) {
        read_frames(reader, member, rule);
        return;
    }
    read_section(reader, member, &animation_section, rule);
    if (rule->fps > 0 && rule->durations) {
        reader_fail(reader, member->key_span.start, "\"%s\" has both fps and durations; keep one",
                    member->key);
    }
}

void read_animations(ProjectReader *reader, const Json *value, RuleLists *lists) {
    if (value->type != JSON_OBJECT) {
        reader_fail_type(reader, value, "animations",
                         value->type == JSON_BOOLEAN
                             ? "an object (\"find-animations\" is the switch)"
                             : "an object of names, as {\"hero/walk\": {\"fps\": 12}}");
        return;
    }
    AnimationRule *next = ARENA_ARRAY(reader->arena, AnimationRule, value->count);
    if (!reader_check_memory(reader, next)) {
        return;
    }
    lists->own_animations = next;
    lists->animation_count += value->count;
    JSON_EACH (member, value) {
        read_animation(reader, member, next++);
    }
}
