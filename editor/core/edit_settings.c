// Settings for a folder, and the layers and tags of working files. Each has one rule, which comes last among
// those that set the same key.
#include "base/glob.h"
#include "base/json_write.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/editing.h"

/** One key of the rule for a folder or a file. */
typedef struct Setting {
    Editing *editing;
    const char *pattern; /**< Of that rule. */
    const char *folder;  /**< With its slash; NULL for a file. */
    const char *file;    /**< Its name. */
    const char *key;
} Setting;

typedef bool PatternTest(const Setting *setting, const char *pattern);

static size_t count_patterns(const Setting *setting, const Json *rule, PatternTest *passes) {
    const Json *match = find_member(rule, "match");
    size_t count = 0;
    for (const Json *item = first_pattern(match); item; item = next_pattern(match, item)) {
        count += passes(setting, editing_path(setting->editing, item->span));
    }
    return count;
}

static bool is_other(const Setting *setting, const char *pattern) {
    return !text_equal(pattern, setting->pattern);
}

static bool leads_outside(const Setting *setting, const char *pattern) {
    return is_other(setting, pattern) && !(setting->folder && text_starts_with(pattern, setting->folder));
}

static bool reaches(const Setting *setting, const char *pattern) {
    if (!setting->folder) {
        return pattern_may_match(pattern, setting->file);
    }
    const inlay_build *build = setting->editing->subject->build;
    if (text_map_find(&setting->editing->frames, pattern) != TEXT_MAP_MISSING) {
        return text_starts_with(pattern, setting->folder);
    }
    inlay_sprite_settings sprite;
    for (size_t i = 0; inlay_build_sprite_settings(build, i, &sprite); i++) {
        const char *name = inlay_build_frame(build, i)->name;
        if (text_starts_with(name, setting->folder) &&
            (pattern_may_match(pattern, name) || pattern_may_match(pattern, sprite.file_name))) {
            return true;
        }
    }
    return false;
}

/** What the rules say of a setting. */
typedef struct Survey {
    const Json *rules;
    const Json *home; /**< Its own rule, unless a later one overrides it. */
    bool inherits;    /**< A wider rule gives it a value. */
} Survey;

static Survey survey_rules(const Setting *setting) {
    Survey survey = {find_member(editing_scope(setting->editing), "rules")};
    const Json *lists[] = {editing_inherited(setting->editing, "rules"), survey.rules};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const Json *rule = lists[i] ? lists[i]->first : NULL; rule; rule = rule->next) {
            bool is_editable = lists[i] == survey.rules;
            if (is_editable && !count_patterns(setting, rule, is_other)) {
                survey.home = rule;
            } else if (find_member(rule, setting->key) &&
                       (!is_editable || count_patterns(setting, rule, leads_outside)) &&
                       count_patterns(setting, rule, reaches)) {
                survey.home = NULL;
                survey.inherits = true;
            }
        }
    }
    return survey;
}

// The key leaves every narrower rule. With no `text` it leaves its own as well.
static inlay_status put_setting(const Setting *setting, const char *text) {
    Editing *editing = setting->editing;
    Survey survey = survey_rules(setting);
    for (const Json *rule = survey.rules ? survey.rules->first : NULL; rule; rule = rule->next) {
        const Json *member = find_member(rule, setting->key);
        if (member && !(text && rule == survey.home) && !count_patterns(setting, rule, leads_outside)) {
            remove_from_rule(editing->project, survey.rules, rule, member);
        }
    }
    if (text && survey.home) {
        editing_put(editing, survey.home, setting->key, text);
    } else if (text) {
        const char *match = editing_checked(editing, json_edit_quote(editing->project, setting->pattern));
        const char *rule =
            arena_printf(&editing->arena, "%s{ \"match\": %s, \"%s\": %s }%s", survey.rules ? "" : "[", match,
                         setting->key, text, survey.rules ? "" : "]");
        json_edit_append(editing->project, survey.rules ? survey.rules : editing_scope(editing),
                         survey.rules ? NULL : "rules", rule);
    }
    return editing_apply(editing);
}

// Over a wider rule, the atlas's own value has to be stated.
static inlay_status set_value(const Setting *setting, const Json *value) {
    Editing *editing = setting->editing;
    if (value->type != JSON_NULL) {
        return put_setting(setting, editing_checked(editing, json_edit_format(editing->project, value)));
    }
    const char *usual = inlay_options_get(editing->subject->options, setting->key, 0);
    return put_setting(setting, !survey_rules(setting).inherits ? NULL
                                : usual ? editing_option_text(editing, option_named(setting->key), usual)
                                        : "null");
}

static inlay_status fail_key(const Editing *editing, const char *key, const char *keys) {
    return log_error(editing->log, INLAY_USAGE, NOWHERE, "this edit sets %s, not \"%s\"", keys, key);
}

inlay_status edit_folder(Editing *editing, const Json **cursor) {
    const Json *folder = editing_argument(editing, *cursor, "folder", JSON_STRING);
    const Json *set = folder ? editing_argument(editing, *cursor, "set", JSON_OBJECT) : NULL;
    if (!set) {
        return INLAY_USAGE;
    }
    const char *start = editing_checked(editing, path_join(&editing->arena, folder->text, ""));
    const char *escaped = editing_checked(editing, glob_escape(&editing->arena, start));
    Setting setting = {editing, editing_checked(editing, arena_printf(&editing->arena, "%s**", escaped)),
                       start};
    if (!reaches(&setting, setting.pattern)) {
        return log_error(editing->log, INLAY_USAGE, NOWHERE, "there is no sprite in a folder \"%s\"",
                         folder->text);
    }
    inlay_status status = INLAY_OK;
    for (const Json *member = set->first; member && status == INLAY_OK; member = member->next) {
        setting.key = member->key;
        status = is_packing_key(member->key)
                     ? set_value(&setting, member)
                     : fail_key(editing, member->key, "trim, extrude, rotate and group");
    }
    return status;
}

// Writes the entries but `entry`, and says whether that was among them.
static bool write_others(Buffer *out, const char *const *entries, size_t count, const char *entry) {
    bool is_there = false;
    for (size_t i = 0; i < count; i++) {
        is_there |= text_equal(entries[i], entry);
        if (!text_equal(entries[i], entry)) {
            json_text(out, out->size ? ", " : "", entries[i]);
        }
    }
    return is_there;
}

static bool write_own_others(Buffer *out, const Setting *setting, const char *entry) {
    const Json *rules = find_member(editing_scope(setting->editing), "rules");
    bool is_there = false;
    for (const Json *rule = rules ? rules->first : NULL; rule; rule = rule->next) {
        const Json *list = find_member(rule, setting->key);
        if (!list || count_patterns(setting, rule, is_other)) {
            continue;
        }
        if (json_list_starts_afresh(list)) {
            out->size = 0;
            buffer_text(out, "null");
        }
        for (const Json *item = first_pattern(list); item; item = next_pattern(list, item)) {
            const char *text = item->type == JSON_STRING ? editing_path(setting->editing, item->span) : NULL;
            is_there |= write_others(out, &text, text != NULL, entry);
        }
    }
    return is_there;
}

// A rule's exclusions add to the others, and its other lists replace them.
static inlay_status change_list(const Setting *setting, inlay_texts now, const char *entry, bool adds) {
    Editing *editing = setting->editing;
    const inlay_option_info *option = option_named(setting->key);
    Buffer list = {0};
    bool is_there = write_others(&list, now.items, now.count, entry);
    bool is_own = is_there;
    if (option->adds_up) {
        list.size = 0;
        is_own = write_own_others(&list, setting, entry);
    }
    if (adds) {
        json_text(&list, list.size ? ", " : "", entry);
    }
    const char *items = editing_checked(editing, json_edit_keep(editing->project, &list));
    if (adds == is_there) {
        return INLAY_OK;
    }
    if (!adds && !is_own) {
        return log_error(
            editing->log, INLAY_USAGE, NOWHERE,
            "\"%s\" is left out by the atlas's settings or by a rule for more files; remove it there", entry);
    }
    bool is_needless =
        !*items && (option->adds_up || !(survey_rules(setting).inherits ||
                                         inlay_options_is_set(editing->subject->options, option->name)));
    return put_setting(
        setting, is_needless ? NULL : editing_checked(editing, arena_printf(&editing->arena, "[%s]", items)));
}

static inlay_status change_file(Editing *editing, const Json *edit, const inlay_sprite_settings *sprite) {
    const char *key = find_member(edit, "key")->text;
    Setting setting = {editing, editing_pattern(editing, sprite->file_name), NULL, sprite->file_name, key};
    const Json *value = find_member(edit, "value");
    if (text_equal(key, "hidden-layers") && value) {
        return set_value(&setting, value);
    }
    for (size_t i = 0; i < FILE_LIST_COUNT; i++) {
        if (text_equal(key, file_list_keys[i])) {
            bool adds = !find_member(edit, "remove");
            const Json *entry = editing_argument(editing, edit, adds ? "add" : "remove", JSON_STRING);
            return entry ? change_list(&setting, file_list(sprite, i), entry->text, adds) : INLAY_USAGE;
        }
    }
    return fail_key(editing, key, "a list of layers, tags or slices, or the value of hidden-layers");
}

inlay_status edit_files(Editing *editing, const Json **cursor) {
    const Json *names = editing_argument(editing, *cursor, "names", JSON_ARRAY);
    inlay_status status =
        names && editing_argument(editing, *cursor, "key", JSON_STRING) ? INLAY_OK : INLAY_USAGE;
    TextMap done = {0};
    for (const Json *name = status ? NULL : names->first; name && status == INLAY_OK; name = name->next) {
        inlay_sprite_settings sprite;
        size_t count = done.count;
        if (!inlay_build_sprite_settings(editing->subject->build, text_map_find(&editing->frames, name->text),
                                         &sprite)) {
            status = log_error(editing->log, INLAY_USAGE, NOWHERE, "there is no sprite \"%s\"", name->text);
        } else if (!sprite.has_layers) {
            status = log_error(editing->log, INLAY_USAGE, NOWHERE,
                               "\"%s\" is not from an Aseprite or Photoshop file", name->text);
        } else if (text_map_add(&done, sprite.file_name, count) >= count) {
            status = change_file(editing, *cursor, &sprite);
        }
    }
    text_map_free(&done);
    return status;
}
