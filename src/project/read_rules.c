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

static inlay_polygon read_polygon(ProjectReader *reader, const Json *value) {
    if (value->type != JSON_ARRAY) {
        reader_fail_type(reader, value, "an outline", "a list of vertices, as [[0, 0], [9, 0], [9, 9]]");
        return (inlay_polygon){0};
    }
    inlay_vector *vertices =
        reader_check_memory(reader, ARENA_ARRAY(reader->arena, inlay_vector, value->count + 1));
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
    Outlines *outlines = reader_check_memory(reader, ARENA_ARRAY(reader->arena, Outlines, 1));
    inlay_polygon *polygons =
        reader_check_memory(reader, ARENA_ARRAY(reader->arena, inlay_polygon, count + 1));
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
    rule->traits.outlines = outlines;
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

static inlay_region read_region(ProjectReader *reader, const Json *value) {
    double box[4] = {0};
    if (!is_region_name(value->key)) {
        reader_fail(
            reader, value->span.start,
            "a region needs a name such as \"door\" or \"doors/open\", with no backslash, and no part that "
            "is empty or only dots");
    } else if (read_tuple(reader, value, &BOX, box)) {
        bool is_valid = true;
        for (size_t i = 0; i < COUNT_OF(box); i++) {
            is_valid &= box[i] == floor(box[i]) && box[i] >= (i < 2 ? 0 : 1) && box[i] <= LIMIT_SOURCE_SIDE;
        }
        if (!is_valid) {
            reader_fail(
                reader, value->span.start,
                "%s needs whole numbers of pixels up to %d, as %s: x and y from 0, and w and h from 1",
                value->key, LIMIT_SOURCE_SIDE, BOX.example);
        } else {
            return (inlay_region){value->key, {(int)box[0], (int)box[1], (int)box[2], (int)box[3]}};
        }
    }
    return (inlay_region){value->key};
}

static void read_regions(ProjectReader *reader, const Json *value, void *target) {
    Rule *rule = target;
    SheetSettings *sheet = &rule->traits.settings.sheet;
    rule->sets_regions = true;
    if (value->type != JSON_OBJECT) {
        if (value->type != JSON_NULL) {
            reader_fail_type(reader, value, "regions", "an object of names, as {\"door\": [x, y, w, h]}");
        }
        return;
    }
    inlay_region *regions =
        reader_check_memory(reader, ARENA_ARRAY(reader->arena, inlay_region, value->count + 1));
    for (const Json *member = value->first; regions && member; member = member->next) {
        regions[sheet->region_count++] = read_region(reader, member);
    }
    sheet->regions = regions;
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
    const Json *item = value->type == JSON_ARRAY ? first_list_item(option, value) : value;
    for (; list->items && item && list->count < count; item = item->next) {
        list->items[list->count++] = read_option_text(reader, option, item);
    }
}

static void read_rule_option(ProjectReader *reader, const Option *option, const Json *value, void *target) {
    Rule *rule = target;
    bits_add(&rule->options_set, option_index(option));
    if (option->info.adds_up && !json_list_starts_afresh(value)) {
        bits_add(&rule->options_added, option_index(option));
    }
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
        next->at = item->span.start;
        read_section(reader, item, &rule_section, next++);
        if (reader->error_count == errors_before && !find_member(item, "match")) {
            reader_fail(reader, item->span.start,
                        "this rule does not say which sprites it is for; add \"match\"");
        }
    }
}
