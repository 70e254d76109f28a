// The "rules" of a project file.
#include "base/limits.h"
#include "base/text.h"
#include "project/project_reader.h"

#include <math.h>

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
    Buffer text = {0};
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
    Entry *entries = reader_check_memory(reader, ARENA_ARRAY(reader->arena, Entry, count));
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
    read_entries(reader, value, &POINT, &((Rule *)target)->traits.points);
}

static void read_boxes(ProjectReader *reader, const Json *value, void *target) {
    read_entries(reader, value, &BOX, &((Rule *)target)->traits.boxes);
}

static void read_data(ProjectReader *reader, const Json *value, void *target) {
    read_entries(reader, value, NULL, &((Rule *)target)->traits.data);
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
    rule->traits.slice = read_insets(reader, value, "slice");
}

static void read_content(ProjectReader *reader, const Json *value, void *target) {
    Rule *rule = target;
    rule->sets_content = true;
    rule->traits.content = read_insets(reader, value, "content");
}

static void read_group(ProjectReader *reader, const Json *value, void *target) {
    Rule *rule = target;
    rule->sets_group = true;
    if (value->type == JSON_STRING || value->type == JSON_NUMBER) {
        rule->traits.group = value->text;
    } else if (value->type != JSON_NULL) {
        reader_fail_type(reader, value, "group", "a name in quotes");
    }
}

static void read_option_list(ProjectReader *reader, const inlay_option_info *option, const Json *value,
                             TextList *list) {
    size_t count = value->type == JSON_ARRAY ? value->count : 1;
    list->items = reader_check_memory(reader, ARENA_ARRAY(reader->arena, const char *, count));
    const Json *item = value->type == JSON_ARRAY ? value->first : value;
    for (; list->items && list->count < count; item = item->next) {
        list->items[list->count++] = read_option_text(reader, option, item);
    }
}

static void read_rule_option(ProjectReader *reader, const Option *option, const Json *value, void *target) {
    Rule *rule = target;
    bits_add(&rule->options_set, option_index(option));
    bool is_unset = value->type == JSON_NULL && !option->info.default_value;
    void *field = (char *)&rule->traits.settings + option_sprite_offset(option);
    if (!is_unset && option->info.is_list) {
        read_option_list(reader, &option->info, value, field);
    } else if (!is_unset) {
        read_as_option(reader, &option->info, value, field);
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
    {"group", read_group, "Sprites of one group share a page", "\"type\":[\"string\",\"number\",\"null\"]"},
    {"data", read_data, "Any value, passed through to the JSON formats", NULL},
    {"$comment", NULL, "A note for people", NULL},
    {NULL},
};

const Section rule_section = {"a rule", "into an entry of \"rules\"", rule_keys, option_is_for_sprites,
                              read_rule_option};

void read_rules(ProjectReader *reader, const Json *value, RuleLists *lists) {
    if (value->type != JSON_ARRAY) {
        reader_fail_type(reader, value, "rules", "a list, as [{\"match\": \"hero/*\", \"pivot\": \"BC\"}]");
        return;
    }
    Rule *next = reader_check_memory(reader, ARENA_ARRAY(reader->arena, Rule, value->count));
    if (!next) {
        return;
    }
    lists->own_rules = next;
    lists->rule_count += value->count;
    JSON_EACH (item, value) {
        size_t errors_before = reader->error_count;
        read_section(reader, item, &rule_section, next++);
        if (reader->error_count == errors_before && !find_member(item, "match")) {
            reader_fail(reader, item->span.start,
                        "this rule does not say which sprites it is for; add \"match\"");
        }
    }
}
