// Edits that are stored as one rule for a folder or a file: a folder's packing, the layers and tags of a
// working file, and how a sheet is cut. The rule comes last among those that set the same key.
#include "base/glob.h"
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
    const inlay_build *build = setting->editing->edited->build;
    if (set_has(&setting->editing->frames, pattern)) {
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
typedef struct RuleSearch {
    const Json *rules;
    const Json *own_rule; /**< Its own rule, unless a later one overrides it. */
    bool inherits;        /**< A wider rule gives it a value. */
} RuleSearch;

static RuleSearch search_rules(const Setting *setting) {
    RuleSearch search = {editing_own(setting->editing, "rules")};
    const Json *lists[] = {editing_inherited(setting->editing, "rules"), search.rules};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const Json *rule = lists[i] ? lists[i]->first : NULL; rule; rule = rule->next) {
            bool is_editable = lists[i] == search.rules;
            if (is_editable && !count_patterns(setting, rule, is_other)) {
                search.own_rule = rule;
            } else if (find_member(rule, setting->key) &&
                       (!is_editable || count_patterns(setting, rule, leads_outside)) &&
                       count_patterns(setting, rule, reaches)) {
                search.own_rule = NULL;
                search.inherits = true;
            }
        }
    }
    return search;
}

static void append_rule(Editing *editing, const char *pattern, const char *key, const char *text) {
    const Json *rules = editing_own(editing, "rules");
    const char *rule =
        editing_printf(editing, "{ \"match\": %s, \"%s\": %s }", editing_quote(editing, pattern), key, text);
    if (rules) {
        json_edit_append(editing->project, rules, NULL, rule);
    } else {
        json_edit_append(editing->project, editing_scope(editing), "rules",
                         editing_printf(editing, "[%s]", rule));
    }
}

// The key leaves every narrower rule. With no `text` it leaves its own as well.
static inlay_status put_setting(const Setting *setting, const char *text) {
    Editing *editing = setting->editing;
    RuleSearch search = search_rules(setting);
    for (const Json *rule = search.rules ? search.rules->first : NULL; rule; rule = rule->next) {
        const Json *member = find_member(rule, setting->key);
        if (member && !(text && rule == search.own_rule) && !count_patterns(setting, rule, leads_outside)) {
            remove_from_rule(editing->project, search.rules, rule, member);
        }
    }
    if (text && search.own_rule) {
        editing_put(editing, search.own_rule, setting->key, text);
    } else if (text) {
        append_rule(editing, setting->pattern, setting->key, text);
    }
    return editing_apply(editing);
}

// Over a wider rule, the atlas's own value has to be stated.
static inlay_status set_value(const Setting *setting, const Json *value) {
    Editing *editing = setting->editing;
    if (value->type != JSON_NULL) {
        return put_setting(setting, editing_format(editing, value));
    }
    const char *usual = inlay_options_get(editing->edited->options, setting->key, 0);
    return put_setting(setting, !search_rules(setting).inherits ? NULL
                                : usual ? editing_option_text(editing, option_named(setting->key), usual)
                                        : "null");
}

inlay_status edit_folder(Editing *editing, const Json **cursor) {
    const Json *folder = editing_argument(editing, *cursor, "folder", JSON_STRING);
    const Json *set = folder ? editing_argument(editing, *cursor, "set", JSON_OBJECT) : NULL;
    if (!set) {
        return INLAY_USAGE;
    }
    const char *start = editing_checked(editing, path_join(&editing->arena, folder->text, ""));
    Setting setting = {editing, editing_printf(editing, "%s**", editing_escape(editing, start)), start};
    if (!reaches(&setting, setting.pattern)) {
        return fail_edit(editing, "there is no sprite in a folder \"%s\"", folder->text);
    }
    inlay_status status = INLAY_OK;
    for (const Json *member = set->first; member && status == INLAY_OK; member = member->next) {
        setting.key = member->key;
        status = is_packing_key(member->key)
                     ? set_value(&setting, member)
                     : fail_edit(editing, "this edit sets trim, extrude, rotate and group, not \"%s\"",
                                 member->key);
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
    const Json *rules = editing_own(setting->editing, "rules");
    bool is_there = false;
    for (const Json *rule = rules ? rules->first : NULL; rule; rule = rule->next) {
        const Json *list = find_member(rule, setting->key);
        if (!list || count_patterns(setting, rule, is_other)) {
            continue;
        }
        if (json_list_replaces(list)) {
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
        return fail_edit(
            editing,
            "\"%s\" is left out by the atlas's settings or by a rule for more files; remove it there", entry);
    }
    bool is_needless =
        !*items && (option->adds_up || !(search_rules(setting).inherits ||
                                         inlay_options_is_set(editing->edited->options, option->name)));
    return put_setting(setting, is_needless ? NULL : editing_printf(editing, "[%s]", items));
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
    return fail_edit(
        editing, "this edit sets a list of layers, tags or slices, or the value of hidden-layers, not \"%s\"",
        key);
}

inlay_status edit_files(Editing *editing, const Json **cursor) {
    const Json *names = editing_argument(editing, *cursor, "names", JSON_ARRAY);
    inlay_status status =
        names && editing_argument(editing, *cursor, "key", JSON_STRING) ? INLAY_OK : INLAY_USAGE;
    TextMap done = {0};
    for (const Json *name = status ? NULL : names->first; name && status == INLAY_OK; name = name->next) {
        inlay_sprite_settings sprite;
        size_t count = done.count;
        if (!inlay_build_sprite_settings(editing->edited->build, text_map_find(&editing->frames, name->text),
                                         &sprite)) {
            status = fail_no_sprite(editing, name->text);
        } else if (!sprite.has_layers) {
            status = fail_edit(editing, "\"%s\" is not from an Aseprite or Photoshop file", name->text);
        } else if (text_map_add(&done, sprite.file_name, count) >= count) {
            status = change_file(editing, *cursor, &sprite);
        }
    }
    text_map_free(&done);
    return status;
}

/** When a region is renamed, its sprite's rules, animations and exclusions follow it. */
typedef struct Renaming {
    Editing *editing;
    const char *file;
    TextMap sprites, parts; /**< Old names, plain and as patterns, to indices of `new_names`. */
    const char **new_names;
    size_t count;
} Renaming;

static void note_name(Renaming *renaming, TextMap *map, const char *sheet, const Json *change) {
    Editing *editing = renaming->editing;
    const char *name = editing_printf(editing, "%s/%s", sheet, change->key);
    const char *renamed = editing_printf(editing, "%s/%s", sheet, change->text);
    renaming->new_names[renaming->count] = editing_escape(editing, renamed);
    editing->project->failed |=
        text_map_add(map, name, renaming->count) == TEXT_MAP_MISSING ||
        text_map_add(map, editing_escape(editing, name), renaming->count) == TEXT_MAP_MISSING;
    renaming->count++;
}

static const char *new_name(const Renaming *renaming, const TextMap *map, const char *name) {
    size_t index = text_map_find(map, name);
    return index == TEXT_MAP_MISSING ? NULL : renaming->new_names[index];
}

// A name or a list of them.
static void rename_sprites(const Renaming *renaming, const Json *value) {
    JsonEdit *project = renaming->editing->project;
    const char *renamed =
        value && value->type == JSON_STRING ? new_name(renaming, &renaming->sprites, value->text) : NULL;
    if (renamed) {
        json_edit_replace(project, value, json_edit_quote(project, renamed));
    }
    for (const Json *item = value && value->type == JSON_ARRAY ? value->first : NULL; item;
         item = item->next) {
        rename_sprites(renaming, item);
    }
}

static void rename_in_animation(const Renaming *renaming, const Json *animation) {
    JsonEdit *project = renaming->editing->project;
    bool is_object = animation->type == JSON_OBJECT;
    rename_sprites(renaming, is_object ? find_member(animation, "frames") : animation);
    const Json *durations = is_object ? find_member(animation, "durations") : NULL;
    for (const Json *each = durations ? durations->first : NULL; each && each->key; each = each->next) {
        const char *renamed = new_name(renaming, &renaming->sprites, each->key);
        if (renamed) {
            json_edit_remove(project, durations, each);
            json_edit_append(project, durations, renamed, json_edit_source(project, each));
        }
    }
}

static void rename_exclusion(const Renaming *renaming, const Json *pattern) {
    Editing *editing = renaming->editing;
    const char *own = editing_checked(editing, glob_for_file(&editing->arena, renaming->file));
    const char *part =
        pattern->text && text_starts_with(pattern->text, own) ? pattern->text + strlen(own) : "";
    const char *renamed = *part == '#' ? new_name(renaming, &renaming->parts, part + 1) : NULL;
    if (renamed) {
        const char *text = editing_printf(editing, "%s#%s", own, renamed);
        json_edit_replace(editing->project, pattern, json_edit_quote(editing->project, text));
    }
}

// `renamed` maps old names of regions to new ones, in the picture `file`, whose own name is `name`.
static inlay_status follow_renames(Editing *editing, const char *file, const char *name,
                                   const Json *renamed) {
    Renaming renaming = {editing, file,
                         .new_names = ARENA_ARRAY(&editing->arena, const char *, 2 * renamed->count + 1)};
    const char *stem = path_stem(&editing->arena, file);
    if (!renaming.new_names || !stem) {
        return log_no_memory(editing->log);
    }
    JSON_EACH (change, renamed) {
        if (change->type == JSON_STRING) {
            note_name(&renaming, &renaming.sprites, name, change);
            note_name(&renaming, &renaming.parts, stem, change);
        }
    }
    const Json *rules = editing_own(editing, "rules");
    const Json *animations = editing_own(editing, "animations");
    const Json *exclude = editing_own(editing, "exclude");
    for (const Json *rule = rules ? rules->first : NULL; rule; rule = rule->next) {
        rename_sprites(&renaming, find_member(rule, "match"));
    }
    for (const Json *animation = animations ? animations->first : NULL; animation;
         animation = animation->next) {
        rename_in_animation(&renaming, animation);
    }
    for (const Json *item = first_pattern(exclude); item; item = next_pattern(exclude, item)) {
        rename_exclusion(&renaming, item);
    }
    text_map_free(&renaming.sprites);
    text_map_free(&renaming.parts);
    return editing_apply(editing);
}

static const char *const sheet_keys[] = {"grid",         "grid-count", "grid-margin",
                                         "grid-spacing", "islands",    "island-gap",
                                         "color-key",    "regions",    "find-animations"};

static bool is_own_rule(const Json *rule, const char *pattern) {
    const Json *match = find_member(rule, "match");
    match = match->type == JSON_ARRAY && match->count == 1 ? match->first : match;
    return match->type == JSON_STRING && text_equal(match->text, pattern);
}

// As search_rules, for a picture that need not be in the atlas. The atlas's options count as a wider rule.
static RuleSearch search_sheet_rules(const Setting *setting) {
    Editing *editing = setting->editing;
    const char *key = setting->key;
    RuleSearch search = {editing_own(editing, "rules"),
                         .inherits =
                             option_named(key) && inlay_options_is_set(editing->edited->options, key)};
    const Json *lists[] = {editing_inherited(editing, "rules"), search.rules};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const Json *rule = lists[i] ? lists[i]->first : NULL; rule; rule = rule->next) {
            bool has_key = find_member(rule, key) != NULL;
            bool is_own = i == 1 && is_own_rule(rule, setting->pattern);
            if (is_own ? has_key || !search.own_rule : has_key && count_patterns(setting, rule, reaches)) {
                search.inherits |= !is_own || (search.own_rule && find_member(search.own_rule, key));
                search.own_rule = is_own ? rule : NULL;
            }
        }
    }
    return search;
}

// A few regions fit on the rule's line. More get a line each, so that they can be read and merged.
static const char *value_text(Editing *editing, const Json *value) {
    enum { MOST_ON_ONE_LINE = 2 };
    JsonEdit *project = editing->project;
    if (value->type != JSON_OBJECT || value->count <= MOST_ON_ONE_LINE) {
        return editing_format(editing, value);
    }
    const char *line_end = bytes_contain(buffer_bytes(&project->file), "\r") ? "\r\n" : "\n";
    int indent = editing_scope(editing) == project->document.root ? 4 : 8;
    Buffer text = {0};
    JSON_EACH (region, value) {
        buffer_printf(&text, "%s%s%*s%s: %s", region == value->first ? "{" : ",", line_end, indent + 2, "",
                      editing_quote(editing, region->key), editing_format(editing, region));
    }
    buffer_printf(&text, "%s%*s}", line_end, indent, "");
    return editing_checked(editing, json_edit_keep(project, &text));
}

static inlay_status set_key(Editing *editing, const char *name, const char *key, const Json *value) {
    const inlay_option_info *option = option_named(key);
    const char *usual = option ? option->default_value : NULL;
    bool is_usual = value->type == JSON_NULL || (usual && value->text && text_equal(value->text, usual));
    const char *pattern = editing_escape(editing, name);
    RuleSearch search = search_sheet_rules(&(Setting){editing, pattern, NULL, name, key});
    const Json *member = search.own_rule ? find_member(search.own_rule, key) : NULL;
    const char *text =
        is_usual && usual ? editing_option_text(editing, option, usual) : value_text(editing, value);
    if (is_usual && !search.inherits) {
        if (member) {
            remove_from_rule(editing->project, search.rules, search.own_rule, member);
        }
    } else if (member && text_equal(editing_format(editing, member), editing_format(editing, value))) {
        return INLAY_OK; // its spelling and comments stay
    } else if (search.own_rule) {
        editing_put(editing, search.own_rule, key, text);
    } else {
        append_rule(editing, pattern, key, text);
    }
    return editing_apply(editing);
}

inlay_status edit_sheet(Editing *editing, const Json **cursor) {
    const Json *file = editing_argument(editing, *cursor, "file", JSON_STRING);
    const Json *set = file ? editing_argument(editing, *cursor, "set", JSON_OBJECT) : NULL;
    if (!set) {
        return INLAY_USAGE;
    }
    JSON_EACH (member, set) {
        bool is_known = false;
        for (size_t i = 0; i < COUNT_OF(sheet_keys); i++) {
            is_known |= text_same_words(sheet_keys[i], member->key);
        }
        if (!is_known) {
            return fail_edit(editing, "\"%s\" has no part in cutting a sheet", member->key);
        }
    }
    inlay_sheet *sheet = NULL;
    inlay_status status = inlay_sheet_open_with(editing->edited->host, editing->edited->options, file->text,
                                                &sheet, editing->log);
    if (!status && editing->frames.count > 0) { // a preview knows no frames
        status = editing_bind_durations(editing, &(TextMap){0}, file->text);
    }
    // Values go in before any is removed, so that the rule keeps its place.
    for (int removes = 0; removes < 2; removes++) {
        for (size_t i = 0; i < COUNT_OF(sheet_keys) && !status; i++) {
            const Json *value = find_member(set, sheet_keys[i]);
            if (value && (value->type == JSON_NULL) == removes) {
                status = set_key(editing, inlay_sheet_describe(sheet)->name, sheet_keys[i], value);
            }
        }
    }
    const Json *renamed = find_member(*cursor, "renamed");
    if (!status && renamed && renamed->type == JSON_OBJECT) {
        status = follow_renames(editing, file->text, inlay_sheet_describe(sheet)->name, renamed);
    }
    inlay_sheet_destroy(sheet);
    return status;
}
