// The "animations" of a project file.
#include "base/limits.h"
#include "base/text.h"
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

static void read_from(ProjectReader *reader, const Json *value, void *target) {
    if (value->type != JSON_STRING) {
        reader_fail_type(reader, value, "from", "an animation's name in quotes");
        return;
    }
    Pattern from = read_pattern(reader, value->span);
    from.text = value->text;
    ((AnimationRule *)target)->from =
        reader_check_memory(reader, arena_copy(reader->arena, &from, sizeof from));
}

static void read_durations(ProjectReader *reader, const Json *value, void *target) {
    AnimationRule *rule = target;
    bool is_by_name = value->type == JSON_OBJECT;
    bool is_list = is_by_name || (value->type == JSON_ARRAY && value->count > 0);
    size_t count = rule->duration_count = is_list ? value->count : 1;
    if (count == 0) {
        return;
    }
    double *durations = reader_check_memory(reader, ARENA_ARRAY(reader->arena, double, count));
    Pattern *names =
        is_by_name ? reader_check_memory(reader, ARENA_ARRAY(reader->arena, Pattern, count)) : NULL;
    const Json *item = is_list ? value->first : value;
    for (size_t i = 0; durations && i < count; i++, item = item->next) {
        read_positive(reader, item, "a duration", LONGEST_FRAME_MS, &durations[i]);
        if (names) {
            names[i] = read_pattern(reader, item->key_span);
        }
    }
    rule->durations = durations;
    rule->timed_frames = names;
}

static void read_repeat(ProjectReader *reader, const Json *value, void *target) {
    static const inlay_option_info repeat = {
        .name = "repeat", .type = INLAY_OPTION_INTEGER, .maximum = LIMIT_REPEAT};
    AnimationRule *rule = target;
    rule->sets_repeat = read_as_option(reader, &repeat, value, &rule->repeat);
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
    {"from", read_from, "An animation that was found, which takes this name", "\"type\":\"string\""},
    {"fps", read_fps, "Frames a second", "\"type\":\"number\",\"exclusiveMinimum\":0,\"maximum\":1000"},
    {"durations", read_durations,
     "Milliseconds: by the names of frames, as a list in their order, or one number for all",
     "\"type\":[\"number\",\"array\",\"object\"],\"items\":{\"type\":\"number\",\"exclusiveMinimum\":0},"
     "\"additionalProperties\":{\"type\":\"number\",\"exclusiveMinimum\":0}"},
    {"loop", read_loop, "Whether it starts again at its end", "\"type\":\"boolean\",\"default\":true"},
    {"repeat", read_repeat, "How many times it plays; each leg of a ping-pong counts as one. 0 loops",
     "\"type\":\"integer\",\"minimum\":0,\"maximum\":1000000"},
    {"direction", read_direction, "The order in which the frames play",
     "\"enum\":[\"forward\",\"reverse\",\"pingpong\",\"pingpong-reverse\"],\"default\":\"forward\""},
    {"$comment", NULL, "A note for people", NULL},
    {NULL},
};

const Section animation_section = {"an animation", "into an entry of \"animations\"", animation_keys, NULL,
                                   NULL};

static void check_timing(ProjectReader *reader, const Json *member, AnimationRule *rule) {
    if (rule->fps > 0 && rule->durations && !rule->timed_frames) {
        reader_fail(reader, member->key_span.start, "\"%s\" has both fps and durations; keep one",
                    member->key);
    }
    if (rule->sets_repeat && rule->sets_loop && rule->loop != (rule->repeat == 0)) {
        reader_fail(reader, member->key_span.start, "\"%s\" has a repeat of %d, but its loop is %s; keep one",
                    member->key, rule->repeat, rule->loop ? "true" : "false");
    }
    if (rule->sets_repeat) {
        rule->sets_loop = true;
        rule->loop = rule->repeat == 0;
    }
}

static void read_animation(ProjectReader *reader, const Json *member, AnimationRule *rule) {
    rule->name = read_pattern(reader, member->key_span);
    rule->name_as_path = rule->name.text;
    rule->name.text = member->key;
    if (!*member->key) {
        reader_fail(reader, member->key_span.start, "an animation's name cannot be empty");
    }
    if (member->type == JSON_BOOLEAN && text_equal(member->text, "false")) {
        rule->removes = true;
    } else if (member->type == JSON_ARRAY || member->type == JSON_STRING) {
        read_frames(reader, member, rule);
    } else {
        read_section(reader, member, &animation_section, rule);
        check_timing(reader, member, rule);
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
