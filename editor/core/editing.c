// What the kinds of edit share: looking things up in the build, the options and the project's text.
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

static void option_write_text(Buffer *out, const inlay_option_info *option, const char *text) {
    size_t digits = strspn(text, "0123456789");
    size_t decimals = text[digits] == '.' ? strspn(text + digits + 1, "0123456789") : 0;
    bool is_number = digits && (*text != '0' || digits == 1) && !text[digits + decimals + (decimals > 0)];
    bool is_truth = text_equal(text, "true") || text_equal(text, "false");
    bool takes_number =
        option->type == INLAY_OPTION_NUMBER ||
        (!decimals && (option->type == INLAY_OPTION_INTEGER || option->type == INLAY_OPTION_SIZE));
    if ((takes_number && is_number) || (option->type == INLAY_OPTION_SWITCH && is_truth)) {
        buffer_text(out, text);
    } else {
        json_string(out, text);
    }
}

void option_write_value(Buffer *out, const inlay_options *options, const inlay_option_info *option) {
    const char *value = NULL;
    size_t count = 0;
    for (; (option->is_list || count == 0) && (value = inlay_options_get(options, option->name, count));
         count++) {
        buffer_text(out, count ? ", " : option->is_list ? "[" : "");
        option_write_text(out, option, value);
    }
    buffer_text(out, count == 0 ? "null" : option->is_list ? "]" : "");
}

bool edit_is(const Json *edit, const char *op) {
    const Json *member = find_member(edit, "op");
    return member && member->type == JSON_STRING && text_equal(member->text, op);
}

const char *const direction_words[] = {"forward", "reverse", "pingpong", "pingpong-reverse"};

const inlay_animation *animation_named(const inlay_build *build, const char *name) {
    size_t index = 0;
    while (inlay_build_animation(build, index) &&
           !text_equal(inlay_build_animation(build, index)->name, name)) {
        index++;
    }
    return inlay_build_animation(build, index);
}

bool index_frames(const inlay_build *build, TextMap *frames) {
    size_t count = inlay_build_summary(build)->frame_count;
    bool has_room = text_map_reserve(frames, count);
    for (size_t i = 0; has_room && i < count; i++) {
        text_map_add(frames, inlay_build_frame(build, i)->name, i);
    }
    return has_room;
}

const char *exclusion_path(Arena *arena, const char *pattern) {
    return glob_unescape(arena, pattern + (text_starts_with(pattern, "./") ? 2 : 0));
}

const Json *atlas_entry(const Json *root, size_t index) {
    const Json *atlases = find_member(root, "atlases");
    const Json *atlas = atlases ? atlases->first : NULL;
    for (size_t i = 0; atlas && i < index; i++) {
        atlas = atlas->next;
    }
    return atlas;
}

void editing_free(Editing *editing) {
    text_map_free(&editing->frames);
    arena_free(&editing->arena);
}

const Json *editing_scope(const Editing *editing) {
    const Json *atlas = atlas_entry(editing->project->document.root, editing->edited->atlas);
    return atlas ? atlas : editing->project->document.root;
}

const Json *editing_own(const Editing *editing, const char *key) {
    return find_member(editing_scope(editing), key);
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

const char *editing_printf(Editing *editing, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&editing->arena, format, arguments);
    va_end(arguments);
    return editing_checked(editing, text);
}

const char *editing_source(Editing *editing, const Json *value) {
    return editing_checked(editing, json_edit_source(editing->project, value));
}

const char *editing_format(Editing *editing, const Json *value) {
    return editing_checked(editing, json_edit_format(editing->project, value));
}

const char *editing_quote(Editing *editing, const char *text) {
    return editing_checked(editing, json_edit_quote(editing->project, text));
}

const char *editing_escape(Editing *editing, const char *text) {
    return editing_checked(editing, text ? glob_escape(&editing->arena, text) : NULL);
}

const char *editing_option_text(Editing *editing, const inlay_option_info *option, const char *text) {
    Buffer out = {0};
    option_write_text(&out, option, text);
    return editing_checked(editing, json_edit_keep(editing->project, &out));
}

TextMap editing_set_of(Editing *editing, const Json *list) {
    TextMap set = {0};
    JSON_EACH (item, list) {
        editing_add(editing, &set, item->text);
    }
    return set;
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

// It is called for many pairs, so it leaves nothing in the edit's arena.
bool editing_holds(Editing *editing, const char *input, const char *path) {
    ArenaStart start;
    Arena arena = arena_on(&start, NULL);
    const char *folder = editing_checked(editing, path_join_tidy(&arena, editing->edited->folder, input));
    const char *whole = editing_checked(editing, path_join(&arena, editing->edited->folder, path));
    bool is_held = !editing->project->failed &&
                   !path_leads_out(editing_checked(editing, path_relative(&arena, folder, whole)));
    arena_free(&arena);
    return is_held;
}

// In a project's patterns, a backslash and the escape of a control character are read as slashes.
const char *editing_pattern(Editing *editing, const char *name) {
    for (const char *at = name; *at; at++) {
        if (*at == '\\' || (uint8_t)*at < ' ') {
            return editing_escape(editing, name);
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
