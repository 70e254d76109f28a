#include "editor/core/editing.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"

const inlay_option_info *option_named(const char *name) {
    size_t index = 0;
    while (inlay_option(index) && !text_same_words(inlay_option(index)->name, name)) {
        index++;
    }
    return inlay_option(index);
}

const Json *editing_scope(const Editing *editing) {
    const Json *root = editing->project->document.root;
    const Json *atlases = find_member(root, "atlases");
    const Json *atlas = atlases ? atlases->first : NULL;
    for (size_t i = 0; atlas && i < editing->subject->atlas; i++) {
        atlas = atlas->next;
    }
    return atlas ? atlas : root;
}

const Json *editing_inherited(const Editing *editing, const char *key) {
    const Json *root = editing->project->document.root;
    return editing_scope(editing) == root ? NULL : find_member(root, key);
}

void editing_put(Editing *editing, const Json *object, const char *key, const char *text) {
    const Json *member = find_member(object, key);
    if (member) {
        json_edit_replace(editing->project, member, text);
    } else {
        json_edit_append(editing->project, object, key, text);
    }
}

const char *editing_checked(Editing *editing, const char *text) {
    editing->project->failed |= !text;
    return text ? text : "";
}

const Json *editing_argument(const Editing *editing, const Json *edit, const char *key, JsonType type) {
    const Json *member = find_member(edit, key);
    bool fits = member && member->type == type;
    for (const Json *item = fits && type == JSON_ARRAY ? member->first : NULL; item; item = item->next) {
        fits &= item->type == JSON_STRING;
    }
    if (!fits) {
        log_add(editing->log, INLAY_ERROR, INLAY_USAGE, NOWHERE, "this edit needs \"%s\", %s", key,
                type == JSON_ARRAY ? "a list of names" : json_type_name(type));
    }
    return fits ? member : NULL;
}

// In a project's patterns, a backslash and the escape of a control character are read as slashes.
const char *editing_pattern(Editing *editing, const char *name) {
    for (const char *at = name; *at; at++) {
        if (*at == '\\' || (uint8_t)*at < ' ') {
            return editing_checked(editing, glob_escape(&editing->arena, name));
        }
    }
    return name;
}

bool pattern_may_match(const char *pattern, const char *name) {
    size_t stem_length = (size_t)(path_extension(name) - name);
    return glob_match(pattern, name, strlen(name)) || glob_match(pattern, name, stem_length) ||
           text_equal(pattern, name) || (strncmp(pattern, name, stem_length) == 0 && !pattern[stem_length]);
}

void remove_from_rule(JsonEdit *project, const Json *rules, const Json *rule, const Json *member) {
    if (rule->count > 2 || json_edit_has_comment(project, rule)) {
        json_edit_remove(project, rule, member);
    } else {
        json_edit_remove(project, rules, rule);
    }
}

bool is_packing_key(const char *key) {
    return text_equal(key, "trim") || text_equal(key, "extrude") || text_equal(key, "rotate") ||
           text_equal(key, "group");
}

const char *const file_list_keys[FILE_LIST_COUNT] = {"layers",       "exclude-layers", "split-layers", "tags",
                                                     "exclude-tags", "split-tags",     "split-slices"};

inlay_texts file_list(const inlay_sprite_settings *sprite, size_t index) {
    const inlay_texts lists[FILE_LIST_COUNT] = {
        sprite->layers,       sprite->exclude_layers, sprite->split_layers, sprite->tags,
        sprite->exclude_tags, sprite->split_tags,     sprite->split_slices};
    return lists[index];
}
