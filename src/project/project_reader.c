#include "project/project_reader.h"

#include "base/path.h"
#include "base/text.h"
#include "export/script/script_format.h"
#include "project/option_value.h"

enum { MOST_ERRORS = 50 };

void reader_fail(ProjectReader *reader, const char *at, const char *format, ...) {
    reader->status = reader->status ? reader->status : INLAY_BAD_INPUT;
    if (++reader->error_count > MOST_ERRORS + 1) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *text = reader->error_count > MOST_ERRORS ? "more faults follow; mend those above first"
                                                         : arena_vprintf(reader->arena, format, arguments);
    va_end(arguments);
    log_add(reader->log, INLAY_ERROR, INLAY_BAD_INPUT, json_place(&reader->project->document, at), "%s",
            text ? text : "this is not valid");
}

void *reader_check_memory(ProjectReader *reader, void *memory) {
    if (!memory && reader->status != INLAY_NO_MEMORY) {
        reader->status = log_no_memory(reader->log);
    }
    return memory;
}

void reader_fail_type(ProjectReader *reader, const Json *value, const char *name, const char *expected) {
    reader_fail(reader, value->span.start, "%s must be %s, not %s", name, expected,
                json_type_name(value->type));
}

void reader_take_fault(ProjectReader *reader, const Json *value, inlay_status status, Buffer *fault) {
    if (status == INLAY_NO_MEMORY || fault->failed) {
        reader_check_memory(reader, NULL);
    } else if (status != INLAY_OK) {
        reader_fail(reader, value->span.start, "%s", buffer_string(fault));
    }
    buffer_free(fault);
}

static const Key *find_key(const Section *section, const char *name) {
    const Key *key = section->keys;
    while (key->name && !text_same_words(name, key->name)) {
        key++;
    }
    return key->name ? key : NULL;
}

static const Section *find_section(const ProjectReader *reader, const char *name) {
    const Option *option = option_find(name);
    for (const Section *const *each = reader->sections; *each; each++) {
        if (find_key(*each, name) || (option && (*each)->takes_option && (*each)->takes_option(option))) {
            return *each;
        }
    }
    return NULL;
}

static void fail_unknown_key(ProjectReader *reader, const Json *member, const Section *section) {
    Suggestion suggestion = {.typed = member->key};
    for (const Key *key = section->keys; key->name; key++) {
        suggestion_offer(&suggestion, key->name);
    }
    for (size_t i = 0; section->takes_option && option_at(i); i++) {
        if (section->takes_option(option_at(i))) {
            suggestion_offer(&suggestion, option_at(i)->info.name);
        }
    }
    const char *at = member->key_span.start;
    const Section *owner = find_section(reader, member->key);
    const Option *negated =
        text_starts_with_any_case(member->key, "no") ? option_find(member->key + 2) : NULL;
    if (negated && negated->info.type == INLAY_OPTION_SWITCH) {
        reader_fail(reader, at, "unknown key \"%s\". Did you mean \"%s\": false?", member->key,
                    negated->info.name);
    } else if (owner) {
        reader_fail(reader, at, "\"%s\" cannot be set in %s; move it %s", member->key, section->name,
                    owner->move_hint);
    } else {
        reader_fail(reader, at,
                    suggestion_is_close(&suggestion) ? "unknown key \"%s\". Did you mean \"%s\"?"
                                                     : "unknown key \"%s\"; remove it. The nearest is \"%s\"",
                    member->key, suggestion.best);
    }
}

void read_section(ProjectReader *reader, const Json *object, const Section *section, void *target) {
    if (object->type != JSON_OBJECT) {
        reader_fail_type(reader, object, section->name, "an object, from { to }");
        return;
    }
    Bits options_seen = {0};
    Bits keys_seen = {0};
    JSON_EACH (member, object) {
        const Key *key = find_key(section, member->key);
        const Option *option = key || !section->takes_option ? NULL : option_find(member->key);
        if (!key && !(option && section->takes_option(option))) {
            fail_unknown_key(reader, member, section);
            continue;
        }
        Bits *seen = key ? &keys_seen : &options_seen;
        size_t row = key ? (size_t)(key - section->keys) : option_index(option);
        if (bits_have(seen, row)) {
            reader_fail(reader, member->key_span.start,
                        "\"%s\" is repeated; \"%s\" above is the same key. Keep one", member->key,
                        find_member(object, member->key)->key);
        } else if (option) {
            section->read_option(reader, option, member, target);
        } else if (key->read) {
            key->read(reader, member, target);
        }
        bits_add(seen, row);
    }
}

// The values of a project file: options, numbers and patterns.

static const char USUAL_OUTLINE[] = "16";

// [a, b], or an object with two given keys, as "a,b".
static const char *read_pair(ProjectReader *reader, const inlay_option_info *option, const Json *value) {
    bool is_size = option->type == INLAY_OPTION_SIZE;
    const Json *first = value->first;
    const Json *second = first ? first->next : NULL;
    if (value->type == JSON_OBJECT) {
        first = find_member(value, is_size ? "w" : "x");
        second = find_member(value, is_size ? "h" : "y");
    }
    if (value->count != 2 || !first || !second || !first->text || !second->text) {
        reader_fail(reader, value->span.start, "%s needs two numbers, as %s", option->name,
                    is_size ? "[2048, 1024]" : "[0.5, 1]");
        return NULL;
    }
    return reader_check_memory(reader, arena_printf(reader->arena, "%s,%s", first->text, second->text));
}

static const char *read_path(ProjectReader *reader, const inlay_option_info *option, const Json *value) {
    char *path = json_path(reader->arena, value->span);
    bool is_relative_to_file =
        path && *path && option->type == INLAY_OPTION_PATH && !path_starts_at_home(path);
    return reader_check_memory(reader,
                               is_relative_to_file ? path_join(reader->arena, reader->folder, path) : path);
}

// Scripts are found from the project file's folder.
static const char *read_formats(ProjectReader *reader, const Json *value) {
    // Without the "./", a folder such as "css,old" would read as a format and a script.
    const char *start = strchr(reader->folder, ',') && !path_is_absolute(reader->folder) ? "./" : "";
    const char *rest = json_path(reader->arena, value->span);
    Buffer list = {reader->arena->allocator, .failed = !rest};
    for (bool has_more = rest != NULL; has_more; rest++) {
        size_t length = option_first_format(rest);
        if (format_is_script(rest, length) && !path_is_absolute(rest) && !path_starts_at_home(rest) &&
            *reader->folder) {
            buffer_printf(&list, "%s%s/", start, reader->folder);
        }
        has_more = rest[length] == ',';
        buffer_append(&list, rest, length + has_more);
        rest += length;
    }
    return reader_check_memory(reader, buffer_move_text(&list, reader->arena));
}

const char *read_option_text(ProjectReader *reader, const inlay_option_info *option, const Json *value) {
    static const char *const expected[] = {
        [INLAY_OPTION_SWITCH] = "true or false",
        [INLAY_OPTION_INTEGER] = "a whole number",
        [INLAY_OPTION_NUMBER] = "a number",
        [INLAY_OPTION_CHOICE] = "a name in quotes",
        [INLAY_OPTION_SIZE] = "a number or \"WxH\"",
        [INLAY_OPTION_TEXT] = "text in quotes",
        [INLAY_OPTION_PATH] = "a path in quotes",
        [INLAY_OPTION_PATTERN] = "a pattern in quotes",
        [INLAY_OPTION_FORMAT] = "a format's name in quotes",
        [INLAY_OPTION_PIVOT] = "[x, y] or a name in quotes",
    };
    inlay_option_type type = option->type;
    if (value->type == JSON_STRING && type == INLAY_OPTION_FORMAT) {
        return read_formats(reader, value);
    }
    if (value->type == JSON_STRING) {
        bool is_path = type == INLAY_OPTION_PATH || type == INLAY_OPTION_PATTERN;
        return is_path ? read_path(reader, option, value) : value->text;
    }
    if (!value->text && (type == INLAY_OPTION_SIZE || type == INLAY_OPTION_PIVOT)) {
        return read_pair(reader, option, value);
    }
    if (value->type == JSON_BOOLEAN && value->text && text_equal(option->name, "outline")) {
        return text_equal(value->text, "true") ? USUAL_OUTLINE : "0";
    }
    bool takes_number = type == INLAY_OPTION_INTEGER || type == INLAY_OPTION_NUMBER ||
                        type == INLAY_OPTION_SIZE || type == INLAY_OPTION_SWITCH ||
                        text_equal(option->name, "scale");
    bool takes_boolean = type == INLAY_OPTION_SWITCH || text_equal(option->name, "cache");
    if ((value->type == JSON_NUMBER && takes_number) || (value->type == JSON_BOOLEAN && takes_boolean)) {
        return value->text;
    }
    reader_fail_type(reader, value, option->name,
                     text_equal(option->name, "scale") ? "a number, or a list of them" : expected[type]);
    return NULL;
}

bool read_as_option(ProjectReader *reader, const inlay_option_info *option, const Json *value, void *field) {
    const char *text = read_option_text(reader, option, value);
    Buffer fault = {reader->arena->allocator};
    bool valid = text && option_parse(option, text, field, &fault);
    reader_take_fault(reader, value, text && !valid ? INLAY_USAGE : INLAY_OK, &fault);
    return valid;
}

bool read_number(ProjectReader *reader, const Json *value, const char *name, int low, int high,
                 double *number) {
    if (value->type != JSON_NUMBER && value->type != JSON_STRING) {
        reader_fail_type(reader, value, name, "a number");
        return false;
    }
    const char *rest = value->text;
    if (!text_read_number(&rest, number) || (*rest && !text_equal_any_case(rest, "px")) || *number < low ||
        *number > high) {
        reader_fail(reader, value->span.start,
                    "%s needs a number from %d to %d, such as 12 or 1.5, not \"%s\"", name, low, high,
                    value->text);
        return false;
    }
    return true;
}

Pattern read_pattern(ProjectReader *reader, JsonSpan span) {
    const char *text = reader_check_memory(reader, json_path(reader->arena, span));
    return (Pattern){text ? text : "", span.start, reader->project->pattern_count++, reader->atlas_count};
}

const Pattern *read_patterns(ProjectReader *reader, const Json *value, size_t *count) {
    bool is_list = value->type == JSON_ARRAY && value->count > 0;
    size_t length = is_list ? value->count : 1;
    Pattern *patterns = READER_ARRAY(reader, Pattern, length);
    const Json *item = is_list ? value->first : value;
    for (size_t i = 0; patterns && i < length; i++, item = item->next) {
        if (item->type != JSON_STRING) {
            reader_fail(reader, item->span.start,
                        "%s needs one or more names or patterns in quotes, as \"hero/*\"",
                        value->key ? value->key : "this");
            return NULL;
        }
        patterns[i] = read_pattern(reader, item->span);
    }
    *count = patterns ? length : 0;
    return patterns;
}
