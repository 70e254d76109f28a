// Reading a project file: its rules, its animations, its atlases and its top level.
#include "base/hash.h"
#include "base/limits.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "model/atlas.h"
#include "project/project_reader.h"

#include <math.h>

typedef struct ProjectAtlas {
    const char *name;
    inlay_options *options;
} ProjectAtlas;

// Rules

/** Numbers that may be written as a list or by name. */
typedef struct Tuple {
    size_t count;
    const char *names[4];
    const char *example;
} Tuple;

static const Tuple POINT = {2, {"x", "y"}, "[x, y]"};
static const Tuple BOX = {4, {"x", "y", "w", "h"}, "[x, y, w, h]"};
static const Tuple SLICE = {4, {"left", "top", "right", "bottom"}, "[left, top, right, bottom]"};

static const Json *find_part(const Json *object, const char *name) {
    const Json *part = find_member(object, name);
    if (!part && (text_equal(name, "w") || text_equal(name, "h"))) {
        return find_member(object, *name == 'w' ? "width" : "height");
    }
    return part;
}

static bool read_tuple(ProjectReader *reader, const Json *value, const Tuple *tuple, double *numbers) {
    const Json *item = value->first;
    for (size_t i = 0; i < tuple->count; i++, item = item->next) {
        item = value->type == JSON_OBJECT ? find_part(value, tuple->names[i]) : item;
        if (!item || value->count != tuple->count) {
            reader_fail(reader, value->span.start, "%s needs %zu numbers of pixels, as %s", value->key,
                        tuple->count, tuple->example);
            return false;
        }
        bool is_length = tuple == &SLICE || i >= 2;
        if (!read_number(reader, item, value->key, is_length ? 0 : -LIMIT_COORDINATE, LIMIT_COORDINATE,
                         &numbers[i])) {
            return false;
        }
    }
    return true;
}

static const char *compact_json(ProjectReader *reader, const Json *value) {
    Buffer text = {reader->arena->allocator};
    json_write_value(&text, value);
    return reader_check_memory(reader, buffer_move_text(&text, reader->arena));
}

// Each member is a `tuple`, or any JSON if that is NULL.
static void read_entries(ProjectReader *reader, const Json *value, const Tuple *tuple, EntryList *list) {
    bool is_object = value->type == JSON_OBJECT;
    *list = (EntryList){.is_set = true, .replaces = !is_object};
    if (value->type == JSON_NULL) {
        return;
    }
    if (!is_object && tuple) {
        reader_fail(reader, value->span.start, "%s must be an object of names, as {\"name\": %s}, not %s",
                    value->key, tuple->example, json_type_name(value->type));
        return;
    }
    size_t count = is_object ? value->count : 1;
    Entry *entries = READER_ARRAY(reader, Entry, count);
    const Json *member = is_object ? value->first : value;
    for (size_t i = 0; entries && i < count; i++, member = member->next) {
        entries[i].name = is_object ? member->key : NULL;
        entries[i].removed = tuple && member->type == JSON_NULL;
        if (!tuple) {
            entries[i].json = compact_json(reader, member);
        } else if (!entries[i].removed) {
            read_tuple(reader, member, tuple, entries[i].numbers);
        }
    }
    list->items = entries;
    list->count = entries ? count : 0;
}

static void read_match(ProjectReader *reader, const Json *value, void *target) {
    Rule *rule = target;
    rule->patterns = read_patterns(reader, value, &rule->pattern_count);
}

static void read_points(ProjectReader *reader, const Json *value, void *target) {
    read_entries(reader, value, &POINT, &((Rule *)target)->options.points);
}

static void read_boxes(ProjectReader *reader, const Json *value, void *target) {
    read_entries(reader, value, &BOX, &((Rule *)target)->options.boxes);
}

static void read_data(ProjectReader *reader, const Json *value, void *target) {
    read_entries(reader, value, NULL, &((Rule *)target)->options.data);
}

static const inlay_insets *read_insets(ProjectReader *reader, const Json *value, const char *name) {
    double sides[4] = {0};
    if (value->type == JSON_NULL ||
        !(value->text ? read_number(reader, value, name, 0, LIMIT_COORDINATE, sides)
                      : read_tuple(reader, value, &SLICE, sides))) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        sides[i] = value->text ? sides[0] : sides[i];
        if (sides[i] != floor(sides[i])) {
            reader_fail(reader, value->span.start, "%s needs whole numbers of pixels, as %s", name,
                        SLICE.example);
            return NULL;
        }
    }
    inlay_insets insets = {(int)sides[0], (int)sides[1], (int)sides[2], (int)sides[3]};
    return reader_check_memory(reader, arena_copy(reader->arena, &insets, sizeof insets));
}

static void read_slice(ProjectReader *reader, const Json *value, void *target) {
    Rule *rule = target;
    rule->sets_slice = true;
    rule->options.slice = read_insets(reader, value, "slice");
}

static void read_content(ProjectReader *reader, const Json *value, void *target) {
    Rule *rule = target;
    rule->sets_content = true;
    rule->options.content = read_insets(reader, value, "content");
}

static inlay_polygon read_polygon(ProjectReader *reader, const Json *value) {
    if (value->type != JSON_ARRAY) {
        reader_fail_type(reader, value, "an outline", "a list of vertices, as [[0, 0], [9, 0], [9, 9]]");
        return (inlay_polygon){0};
    }
    inlay_vector *vertices = READER_ARRAY(reader, inlay_vector, value->count + 1);
    size_t count = 0;
    for (const Json *item = value->first; vertices && item; item = item->next) {
        Json named = *item;
        named.key = "a vertex";
        double at[2];
        if (!read_tuple(reader, &named, &POINT, at)) {
            break;
        }
        vertices[count++] = (inlay_vector){at[0], at[1]};
    }
    return (inlay_polygon){vertices, count};
}

static void report_outline(ProjectReader *reader, const char *at, OutlineFault fault) {
    if (fault == OUTLINE_TOO_FEW) {
        reader_fail(reader, at, "an outline needs at least %d different vertices", OUTLINE_FEWEST_VERTICES);
    } else if (fault == OUTLINE_TOO_MANY) {
        reader_fail(reader, at, "a sprite's outlines may have %d vertices in all; remove some",
                    OUTLINE_MOST_VERTICES);
    } else if (fault == OUTLINE_TOO_FAR) {
        reader_fail(reader, at, "a vertex must lie within %d pixels of the sprite's corner",
                    OUTLINE_FARTHEST);
    } else if (fault == OUTLINE_CROSSES) {
        reader_fail(reader, at, "an outline may not cross or touch itself; keep its edges apart");
    } else if (fault == OUTLINE_NO_MEMORY) {
        reader_check_memory(reader, NULL);
    }
}

// One polygon may stand without the list around it.
static void read_outlines(ProjectReader *reader, const Json *value, void *target) {
    Rule *rule = target;
    rule->sets_outlines = true;
    if (value->type != JSON_ARRAY) {
        if (value->type != JSON_NULL) {
            reader_fail(reader, value->span.start,
                        "outlines must be a list of polygons, as [[[0, 0], [9, 0], [9, 9]]]. To trace one, "
                        "give \"outline\" a number of vertices");
        }
        return;
    }
    const Json *inner = value->first ? value->first->first : NULL;
    bool is_one = inner && inner->text;
    size_t count = is_one ? 1 : value->count;
    size_t errors_before = reader->error_count;
    Outlines *outlines = READER_ARRAY(reader, Outlines, 1);
    inlay_polygon *polygons = READER_ARRAY(reader, inlay_polygon, count + 1);
    const Json *first = is_one ? value : value->first;
    const Json *item = first;
    for (size_t i = 0; polygons && item && i < count; i++, item = item->next) {
        polygons[i] = read_polygon(reader, item);
    }
    if (!outlines || !polygons || reader->error_count != errors_before) {
        return;
    }
    OutlineFault fault = outlines_from_polygons(polygons, count, reader->arena, outlines);
    for (size_t i = 0; fault && first && i < outlines->outline_count; i++) {
        first = first->next;
    }
    report_outline(reader, (first ? first : value)->span.start, fault);
    rule->options.outlines = outlines;
}

// It becomes the end of a sprite's name, which some formats make a path of.
static bool is_region_name(const char *name) {
    for (const char *at = name; *at; at++) {
        if (*at == '\\' || (uint8_t)*at < ' ') {
            return false;
        }
    }
    for (const char *part = name;; part += strcspn(part, "/") + 1) {
        size_t length = strcspn(part, "/");
        if (strspn(part, ". ") >= length) {
            return false;
        }
        if (!part[length]) {
            return true;
        }
    }
}

static inlay_rect read_region(ProjectReader *reader, const Json *value) {
    double box[4] = {0};
    if (!is_region_name(value->key)) {
        reader_fail(
            reader, value->span.start,
            "a region needs a name such as \"door\" or \"doors/open\", with no backslash, and no part that "
            "is empty or only dots");
        return (inlay_rect){0};
    }
    bool is_valid = read_tuple(reader, value, &BOX, box);
    for (size_t i = 0; is_valid && i < COUNT_OF(box); i++) {
        if (!(is_valid =
                  box[i] == floor(box[i]) && box[i] >= (i < 2 ? 0 : 1) && box[i] <= LIMIT_SOURCE_SIDE)) {
            reader_fail(
                reader, value->span.start,
                "%s needs whole numbers of pixels up to %d, as %s: x and y from 0, and w and h from 1",
                value->key, LIMIT_SOURCE_SIDE, BOX.example);
        }
    }
    return is_valid ? (inlay_rect){(int)box[0], (int)box[1], (int)box[2], (int)box[3]} : (inlay_rect){0};
}

static void read_regions(ProjectReader *reader, const Json *value, void *target) {
    Rule *rule = target;
    SheetSettings *sheet = &rule->options.settings.sheet;
    rule->sets_regions = true;
    if (value->type != JSON_OBJECT) {
        if (value->type != JSON_NULL) {
            reader_fail_type(reader, value, "regions", "an object of names, as {\"door\": [x, y, w, h]}");
        }
        return;
    }
    inlay_region *regions = READER_ARRAY(reader, inlay_region, value->count + 1);
    for (const Json *member = value->first; regions && member; member = member->next) {
        regions[sheet->region_count++] = (inlay_region){member->key, read_region(reader, member)};
    }
    sheet->regions = regions;
}

static void read_group(ProjectReader *reader, const Json *value, void *target) {
    Rule *rule = target;
    rule->sets_group = true;
    if (value->type == JSON_STRING || value->type == JSON_NUMBER) {
        rule->options.group = value->text;
    } else if (value->type != JSON_NULL) {
        reader_fail_type(reader, value, "group", "a name in quotes");
    }
}

static void read_rule_option(ProjectReader *reader, const Option *option, const Json *value, void *target) {
    Rule *rule = target;
    bits_add(&rule->options_set, option_index(option));
    if (option->info.adds_up && !json_list_replaces(value)) {
        bits_add(&rule->options_added, option_index(option));
    }
    if (value->type == JSON_NULL && !option->info.default_value) {
        return;
    }
    void *field = (char *)&rule->options.settings + option_sprite_offset(option);
    if (!option->info.is_list) {
        read_as_option(reader, &option->info, value, field);
        return;
    }
    TextList *list = field;
    size_t count = value->type == JSON_ARRAY ? value->count : 1;
    list->items = READER_ARRAY(reader, const char *, count);
    const Json *item = value->type == JSON_ARRAY ? first_list_item(&option->info, value) : value;
    for (; list->items && item && list->count < count; item = item->next) {
        list->items[list->count++] = read_option_text(reader, &option->info, item);
    }
}

#define NUMBERS(count)                                                                               \
    "{\"type\":[\"array\",\"object\",\"null\"],\"items\":{\"type\":\"number\"},\"minItems\":" #count \
    ",\"maxItems\":" #count "}"

static const Key rule_keys[] = {
    {"match", read_match, "The sprites that the rule is for: names, or patterns such as hero/**",
     "\"type\":[\"string\",\"array\"],\"items\":{\"type\":\"string\"},\"minItems\":1"},
    {"points", read_points, "Named points, each [x, y] in source pixels",
     "\"type\":[\"object\",\"null\"],\"additionalProperties\":" NUMBERS(2)},
    {"boxes", read_boxes, "Named boxes, each [x, y, w, h] in source pixels",
     "\"type\":[\"object\",\"null\"],\"additionalProperties\":" NUMBERS(4)},
    {"slice", read_slice, "Nine-slice borders: [left, top, right, bottom], or one number for all",
     "\"anyOf\":[{\"type\":\"integer\",\"minimum\":0}," NUMBERS(4) "]"},
    {"content", read_content, "Margins around a nine-slice's content, given like slice",
     "\"anyOf\":[{\"type\":\"integer\",\"minimum\":0}," NUMBERS(4) "]"},
    {"outlines", read_outlines,
     "Collision polygons, each a list of [x, y] in source pixels, in place of traced ones",
     "\"type\":[\"array\",\"null\"],\"items\":{\"type\":[\"array\",\"object\"],"
     "\"items\":{\"anyOf\":[{\"type\":\"number\"}," NUMBERS(2) "]}}"},
    {"regions", read_regions, "Cuts a picture into named sprites, each [x, y, w, h] in its pixels",
     "\"type\":[\"object\",\"null\"],\"additionalProperties\":" NUMBERS(4)},
    {"group", read_group, "Sprites of one group share a page", "\"type\":[\"string\",\"number\",\"null\"]"},
    {"data", read_data, "Any value, passed through to the JSON formats", NULL},
    {"$comment", NULL, "A note for people", NULL},
    {NULL},
};

const Section rule_section = {"a rule", "into an entry of \"rules\"", rule_keys, option_is_for_sprites,
                              read_rule_option};

static void read_rules(ProjectReader *reader, const Json *value, void *target) {
    RuleLists *lists = &((ProjectAtlas *)target)->options->lists;
    if (value->type != JSON_ARRAY) {
        reader_fail_type(reader, value, "rules", "a list, as [{\"match\": \"hero/*\", \"pivot\": \"BC\"}]");
        return;
    }
    Rule *next = READER_ARRAY(reader, Rule, value->count);
    if (!next) {
        return;
    }
    lists->own_rules = next;
    lists->rule_count += value->count;
    JSON_EACH (item, value) {
        size_t errors_before = reader->error_count;
        next->at = item->span.start;
        read_section(reader, item, &rule_section, next++);
        if (reader->error_count == errors_before && !find_member(item, "match")) {
            reader_fail(reader, item->span.start,
                        "this rule does not say which sprites it is for; add \"match\"");
        }
    }
}

// Animations

enum { FASTEST_RATE = 1000, LONGEST_FRAME_MS = 3600000 };

static void read_positive(ProjectReader *reader, const Json *value, const char *name, int high,
                          double *number) {
    if (read_number(reader, value, name, 0, high, number) && *number < 0.001) {
        reader_fail(reader, value->span.start, "%s must be more than 0", name);
    }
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
    double *durations = READER_ARRAY(reader, double, count);
    Pattern *names = is_by_name ? READER_ARRAY(reader, Pattern, count) : NULL;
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

static void read_animations(ProjectReader *reader, const Json *value, void *target) {
    RuleLists *lists = &((ProjectAtlas *)target)->options->lists;
    if (value->type != JSON_OBJECT) {
        reader_fail_type(reader, value, "animations",
                         value->type == JSON_BOOLEAN
                             ? "an object (\"find-animations\" is the switch)"
                             : "an object of names, as {\"hero/walk\": {\"fps\": 12}}");
        return;
    }
    AnimationRule *next = READER_ARRAY(reader, AnimationRule, value->count);
    if (!next) {
        return;
    }
    lists->own_animations = next;
    lists->animation_count += value->count;
    JSON_EACH (member, value) {
        read_animation(reader, member, next++);
    }
}

// The top level and its atlases

enum { MOST_ATLASES = 10000 };

struct inlay_project {
    SharedProject *shared;
    ProjectAtlas *atlases;
    size_t atlas_count;
};

static void assign(ProjectReader *reader, inlay_options *options, const Option *option, const Json *value,
                   const char *text) {
    Buffer fault = {reader->arena->allocator};
    if (text) {
        reader_take_fault(reader, value, options_assign(options, option, text, value->span.start, &fault),
                          &fault);
    }
}

static void read_atlas_option(ProjectReader *reader, const Option *option, const Json *value, void *target) {
    inlay_options *options = ((ProjectAtlas *)target)->options;
    if (!option->info.adds_up || json_list_replaces(value)) {
        options_reset(options, option);
    }
    if (option->info.is_list && value->type == JSON_ARRAY) {
        for (const Json *item = first_list_item(&option->info, value); item; item = item->next) {
            assign(reader, options, option, item, read_option_text(reader, &option->info, item));
        }
    } else if (value->type != JSON_NULL) {
        assign(reader, options, option, value, read_option_text(reader, &option->info, value));
    }
}

static void read_name(ProjectReader *reader, const Json *value, void *target) {
    if (value->type == JSON_STRING && *value->text) {
        ((ProjectAtlas *)target)->name = value->text;
    } else {
        reader_fail(reader, value->span.start, "name must be text in quotes, as \"ui\"");
    }
}

static bool takes_any_option(const Option *option) {
    return option != NULL;
}

// The last keys are those of an atlas.
static const Key project_keys[] = {
    {"$schema", NULL, "Where editors find this schema", "\"type\":\"string\""},
    {"version", NULL, "The version of the project format", "\"const\":1"},
    {"atlases", NULL, "Several atlases, each of which overrides the top level",
     "\"type\":\"array\",\"minItems\":1,\"items\":{\"$ref\":\"#/definitions/atlas\"}"},
    {"name", read_name, "The atlas's name for --atlas; by default that of its output", "\"type\":\"string\""},
    {"rules", read_rules, "Settings for particular sprites. Later rules override earlier ones",
     "\"type\":\"array\",\"items\":{\"$ref\":\"#/definitions/rule\"}"},
    {"animations", read_animations, "Timing for animations that were found, and animations listed by hand",
     "\"type\":\"object\",\"additionalProperties\":{\"anyOf\":[{\"$ref\":\"#/definitions/animation\"},"
     "{\"type\":[\"string\",\"array\"],\"items\":{\"type\":\"string\"}},{\"const\":false}]}"},
    {"$comment", NULL, "A note for people", NULL},
    {NULL},
};

const Section project_section = {"a project", "to the top level", project_keys, takes_any_option,
                                 read_atlas_option};
const Section atlas_section = {"an atlas", NULL, project_keys + 3, takes_any_option, read_atlas_option};

// Comes first, since a newer file may hold anything.
static bool check_version(ProjectReader *reader, const Json *root) {
    static const inlay_option_info version_info = {
        .name = "version", .type = INLAY_OPTION_INTEGER, .minimum = 1, .maximum = INT32_MAX};
    const Json *member = find_member(root, "version");
    int version = PROJECT_VERSION;
    if (member && read_as_option(reader, &version_info, member, &version) && version > PROJECT_VERSION) {
        reader_fail(reader, member->span.start,
                    "this project has version %d, which is newer than the version %d that inlay %s reads. "
                    "Upgrade inlay",
                    version, PROJECT_VERSION, INLAY_VERSION);
    }
    if (find_member(root, "meta") && find_member(root, "frames")) {
        reader_fail(reader, root->span.start,
                    "this is an atlas's data, not a project. `inlay init DIR` writes one");
    }
    return reader->status == INLAY_OK;
}

// An atlas with a name, and no output of its own, is written under that name.
static void choose_name_and_output(ProjectReader *reader, const Json *object, ProjectAtlas *atlas) {
    const Option *option = option_find("output");
    const char *output = options_was_set(atlas->options, "output") ? atlas->options->settings.output : NULL;
    if (!output || (atlas->name && !*path_name(output) && !find_member(object, "output"))) {
        const char *name = atlas->name ? atlas->name : option->info.default_value;
        output = path_join(reader->arena, output ? output : reader->folder, name);
        assign(reader, atlas->options, option, object, reader_check_memory(reader, (char *)output));
    }
    OutputPath path = {0};
    if (!atlas->name && output) {
        output_path_split(reader->arena, output, &path);
        atlas->name = reader_check_memory(reader, (char *)path.name);
    }
}

static void read_atlases(ProjectReader *reader, const Json *list, const inlay_options *common,
                         inlay_project *project) {
    TextMap names = {reader->arena->allocator};
    reader->atlas_count = 1;
    JSON_EACH (item, list) {
        ProjectAtlas *atlas = &project->atlases[project->atlas_count];
        if (!(atlas->options = reader_check_memory(reader, options_copy(common)))) {
            break;
        }
        size_t index = project->atlas_count++;
        read_section(reader, item, &atlas_section, atlas);
        choose_name_and_output(reader, item, atlas);
        // Atlases that differ in the folder of their output may share its last part.
        size_t first =
            atlas->name && find_member(item, "name") ? text_map_add(&names, atlas->name, index) : index;
        if (first == TEXT_MAP_MISSING) {
            reader_check_memory(reader, NULL);
        } else if (first != index) {
            reader_fail(reader, item->span.start, "two atlases are named \"%s\"; rename one", atlas->name);
        }
    }
    text_map_free(&names);
}

static void read_project(ProjectReader *reader, const Json *root, inlay_project *project) {
    const Json *list = find_member(root, "atlases");
    if (list && (list->type != JSON_ARRAY || list->count == 0 || list->count > MOST_ATLASES)) {
        reader_fail(
            reader, list->span.start,
            "atlases must be a list of 1 to %d objects, as [{\"name\": \"ui\", \"input\": \"art/ui\"}]",
            MOST_ATLASES);
        list = NULL;
    }
    reader->project->atlas_count = reader->atlas_count = list ? list->count : 1;
    reader->project->atlases = list ? list->span : (JsonSpan){0};
    project->atlases = READER_ARRAY(reader, ProjectAtlas, reader->atlas_count);
    ProjectAtlas common = {
        .options =
            project->atlases ? reader_check_memory(reader, inlay_options_create_with(reader->host)) : NULL};
    if (!common.options) {
        return;
    }
    common.options->project = shared_project_retain(reader->project);
    read_section(reader, root, &project_section, &common);
    if (list) {
        if (reader_check_memory(reader, options_share(common.options) ? common.options : NULL)) {
            read_atlases(reader, list, common.options, project);
        }
        inlay_options_destroy(common.options);
    } else {
        choose_name_and_output(reader, root, &common);
        project->atlases[project->atlas_count++] = common;
    }
}

static inlay_status fail_to_read(const char *path, int error, inlay_log *log) {
    if (error == ENOENT || error == ENOTDIR) {
        return log_error(log, INLAY_NOT_FOUND, IN_FILE(path),
                         "no such project file; `inlay init DIR` writes one");
    }
    if (error == EFBIG) {
        return log_error(
            log, INLAY_BAD_INPUT, IN_FILE(path),
            "it is larger than the limit of %d MiB for a project file; use patterns in its rules",
            LIMIT_PROJECT_BYTES >> 20);
    }
    return error == ENOMEM
               ? log_no_memory(log)
               : log_error(log, INLAY_BAD_INPUT, IN_FILE(path), "cannot be read: %s", file_error_text(error));
}

static inlay_status parse(const Host *host, Bytes text, const char *path, inlay_project *project,
                          inlay_log *log) {
    static const Section *const sections[] = {&project_section, &rule_section, &animation_section, NULL};
    SharedProject *shared = project->shared;
    ProjectReader reader = {host,     shared,    &shared->arena, path_parent(&shared->arena, path),
                            sections, .log = log};
    inlay_status status =
        reader.folder ? json_read(text, path, &shared->arena, &shared->document, log) : log_no_memory(log);
    if (status == INLAY_OK && check_version(&reader, shared->document.root)) {
        shared->text_hash = hash_text(shared->document.text);
        read_project(&reader, shared->document.root, project);
    }
    return status ? status : reader.status;
}

inlay_status inlay_project_parse_with(const Host *host, const void *text, size_t size, const char *path,
                                      inlay_project **project, inlay_log *log) {
    *project = NULL;
    if (size > LIMIT_PROJECT_BYTES) {
        return fail_to_read(path, EFBIG, log);
    }
    SharedProject *shared = shared_project_retain(memory_zeroed(host->allocator, 1, sizeof *shared));
    if (!shared) {
        return log_no_memory(log);
    }
    shared->arena.allocator = host->allocator;
    inlay_project made = {shared};
    inlay_status status = parse(host, (Bytes){text, size}, path, &made, log);
    if (status == INLAY_OK && !(*project = arena_copy(&shared->arena, &made, sizeof made))) {
        status = log_no_memory(log);
    }
    if (status != INLAY_OK) {
        inlay_project_destroy(&made);
    }
    return status;
}

inlay_status inlay_project_load_with(const Host *host, const char *path, inlay_project **project,
                                     inlay_log *log) {
    Scratch scratch = {host->allocator};
    Bytes text;
    *project = NULL;
    int error = file_read(host->files, path, LIMIT_PROJECT_BYTES, &scratch, &text, NULL);
    inlay_status status = error ? fail_to_read(path, error, log)
                                : inlay_project_parse_with(host, text.data, text.size, path, project, log);
    scratch_free(&scratch);
    return status;
}

void inlay_project_destroy(inlay_project *project) {
    if (!project) {
        return;
    }
    for (size_t i = 0; i < project->atlas_count; i++) {
        inlay_options_destroy(project->atlases[i].options);
    }
    shared_project_release(project->shared); // the handle itself is in its arena
}

const char *inlay_project_text(const inlay_project *project) {
    return project->shared->document.text;
}

const char *inlay_project_atlas_name(const inlay_project *project, size_t index) {
    return index < project->atlas_count ? project->atlases[index].name : NULL;
}

inlay_options *inlay_project_options(inlay_project *project, size_t index) {
    return index < project->atlas_count ? project->atlases[index].options : NULL;
}
