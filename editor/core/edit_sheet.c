// How one picture is cut, as a rule that matches only that picture.
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/editing.h"

static const char *const keys[] = {"grid",       "grid-count", "grid-margin", "grid-spacing",   "islands",
                                   "island-gap", "color-key",  "regions",     "find-animations"};

/** Where a picture's value for one key comes from. */
typedef struct Origin {
    const Json *home; /**< Its own rule, if no later one overrides the key. */
    bool inherits;    /**< The project or another rule gives it a value. */
} Origin;

static bool is_key(const char *name) {
    size_t i = 0;
    while (i < COUNT_OF(keys) && !text_same_words(keys[i], name)) {
        i++;
    }
    return i < COUNT_OF(keys);
}

static bool pattern_matches(const char *pattern, const char *name) {
    size_t stem_length = (size_t)(path_extension(name) - name);
    return text_equal(pattern, name) || glob_match(pattern, name, strlen(name)) ||
           glob_match(pattern, name, stem_length);
}

static bool rule_matches(Editing *editing, const Json *rule, const char *name) {
    const Json *match = find_member(rule, "match");
    bool matches = match->type == JSON_STRING && pattern_matches(editing_path(editing, match->span), name);
    JSON_EACH (pattern, match) {
        matches |= pattern_matches(editing_path(editing, pattern->span), name);
    }
    return matches;
}

static bool is_own_rule(const Json *rule, const char *pattern) {
    const Json *match = find_member(rule, "match");
    match = match->type == JSON_ARRAY && match->count == 1 ? match->first : match;
    return match->type == JSON_STRING && text_equal(match->text, pattern);
}

static Origin find_origin(Editing *editing, const char *name, const char *pattern, const char *key) {
    const Json *lists[] = {editing_inherited(editing, "rules"), find_member(editing_scope(editing), "rules")};
    Origin origin = {.inherits = option_named(key) && inlay_options_is_set(editing->subject->options, key)};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const Json *rule = lists[i] ? lists[i]->first : NULL; rule; rule = rule->next) {
            bool has_key = find_member(rule, key) != NULL;
            bool is_own = i == 1 && is_own_rule(rule, pattern);
            if (is_own ? has_key || !origin.home : has_key && rule_matches(editing, rule, name)) {
                origin.inherits |= !is_own || (origin.home && find_member(origin.home, key));
                origin.home = is_own ? rule : NULL;
            }
        }
    }
    return origin;
}

// A few regions fit on the rule's line. More get a line each, so that they can be read and merged.
static const char *value_text(Editing *editing, const Json *value) {
    enum { MOST_ON_ONE_LINE = 2 };
    JsonEdit *project = editing->project;
    if (value->type != JSON_OBJECT || value->count <= MOST_ON_ONE_LINE) {
        return editing_checked(editing, json_edit_format(project, value));
    }
    const char *line_end = bytes_contain(buffer_bytes(&project->file), "\r") ? "\r\n" : "\n";
    int indent = editing_scope(editing) == project->document.root ? 4 : 8;
    Buffer text = {0};
    JSON_EACH (region, value) {
        buffer_printf(&text, "%s%s%*s%s: %s", region == value->first ? "{" : ",", line_end, indent + 2, "",
                      editing_checked(editing, json_edit_quote(project, region->key)),
                      editing_checked(editing, json_edit_format(project, region)));
    }
    buffer_printf(&text, "%s%*s}", line_end, indent, "");
    return editing_checked(editing, json_edit_keep(project, &text));
}

static bool are_alike(Editing *editing, const Json *a, const Json *b) {
    return text_equal(editing_checked(editing, json_edit_format(editing->project, a)),
                      editing_checked(editing, json_edit_format(editing->project, b)));
}

static inlay_status set_key(Editing *editing, const char *name, const char *key, const Json *value) {
    JsonEdit *project = editing->project;
    const inlay_option_info *option = option_named(key);
    const char *usual = option ? option->default_value : NULL;
    bool is_usual = value->type == JSON_NULL || (usual && value->text && text_equal(value->text, usual));
    const char *pattern = editing_checked(editing, glob_escape(&editing->arena, name));
    Origin origin = find_origin(editing, name, pattern, key);
    const Json *rules = find_member(editing_scope(editing), "rules");
    const Json *member = origin.home ? find_member(origin.home, key) : NULL;
    const char *text =
        is_usual && usual ? editing_option_text(editing, option, usual) : value_text(editing, value);
    if (is_usual && !origin.inherits) {
        if (member && origin.home->count == 2 && !json_edit_has_comment(project, origin.home)) {
            json_edit_remove(project, rules, origin.home);
        } else if (member) {
            json_edit_remove(project, origin.home, member);
        }
    } else if (member && are_alike(editing, member, value)) {
        return INLAY_OK; // its spelling and comments stay
    } else if (origin.home) {
        editing_put(editing, origin.home, key, text);
    } else {
        const char *rule = arena_printf(
            &project->arena, rules ? "{ \"match\": %s, \"%s\": %s }" : "[{ \"match\": %s, \"%s\": %s }]",
            editing_checked(editing, json_edit_quote(project, pattern)), key, text);
        json_edit_append(project, rules ? rules : editing_scope(editing), rules ? NULL : "rules", rule);
    }
    return editing_apply(editing);
}

// Values go in before any is removed, so that the rule keeps its place.
static inlay_status set_keys(Editing *editing, const char *name, const Json *set) {
    inlay_status status = INLAY_OK;
    for (int removes = 0; removes < 2; removes++) {
        for (size_t i = 0; i < COUNT_OF(keys) && !status; i++) {
            const Json *value = find_member(set, keys[i]);
            status = value && (value->type == JSON_NULL) == removes ? set_key(editing, name, keys[i], value)
                                                                    : INLAY_OK;
        }
    }
    return status;
}

inlay_status edit_sheet(Editing *editing, const Json **cursor) {
    const Json *file = editing_argument(editing, *cursor, "file", JSON_STRING);
    const Json *set = file ? editing_argument(editing, *cursor, "set", JSON_OBJECT) : NULL;
    if (!set) {
        return INLAY_USAGE;
    }
    JSON_EACH (member, set) {
        if (!is_key(member->key)) {
            return log_error(editing->log, INLAY_USAGE, NOWHERE, "\"%s\" has no part in cutting a sheet",
                             member->key);
        }
    }
    inlay_sheet *sheet = NULL;
    inlay_status status = inlay_sheet_open(editing->subject->options, file->text, &sheet, editing->log);
    if (!status && editing->frames.count > 0) { // a preview knows no frames
        status = editing_bind_durations_of_file(editing, file->text);
    }
    status = status ? status : set_keys(editing, inlay_sheet_describe(sheet)->name, set);
    const Json *renamed = find_member(*cursor, "renamed");
    if (!status && renamed && renamed->type == JSON_OBJECT) {
        status = editing_follow_renames(editing, file->text, inlay_sheet_describe(sheet)->name, renamed);
    }
    inlay_sheet_destroy(sheet);
    return status;
}

inlay_status edits_apply_to_sheet(const EditSubject *subject, JsonEdit *project, const Json *edit,
                                  inlay_log *log) {
    Editing editing = {subject, project, .log = log};
    inlay_status status = edit_sheet(&editing, &edit);
    arena_free(&editing.arena);
    return status;
}
