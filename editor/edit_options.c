// Edits to an atlas's options, its inputs among them.
#include "base/json_write.h"
#include "base/path.h"
#include "base/text.h"
#include "editing.h"

void option_write_text(Buffer *out, const inlay_option_info *option, const char *text) {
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

const char *editing_option_text(Editing *editing, const inlay_option_info *option, const char *text) {
    Buffer out = {0};
    option_write_text(&out, option, text);
    return json_edit_keep(editing->project, &out);
}

static const char *entry_text(Editing *editing, const inlay_option_info *option, const Json *item) {
    bool is_path = option->type == INLAY_OPTION_PATH || option->type == INLAY_OPTION_PATTERN;
    return item->type != JSON_STRING ? "" : is_path ? editing_path(editing, item->span) : item->text;
}

static void write_list(Editing *editing, const inlay_option_info *option, Entries entries) {
    Buffer out = {0};
    buffer_char(&out, '[');
    for (size_t i = 0; i < entries.count; i++) {
        json_text(&out, i ? ", " : "", entries.items[i]);
    }
    buffer_char(&out, ']');
    editing_put(editing, editing_scope(editing), option->name, json_edit_keep(editing->project, &out));
}

void set_list(Editing *editing, const inlay_option_info *option, Entries entries) {
    const Json *scope = editing_scope(editing);
    const Json *list = find_member(scope, option->name);
    if (entries.count == 0 && !editing_inherited(editing, option->name) &&
        !(list && json_edit_has_comment(editing->project, list))) {
        if (list) {
            json_edit_remove(editing->project, scope, list);
        }
        return;
    }
    if (!list || list->type != JSON_ARRAY) {
        if (!list || entries.count != 1 || !text_equal(entry_text(editing, option, list), entries.items[0])) {
            write_list(editing, option, entries);
        }
        return;
    }
    size_t next = 0;
    JSON_EACH (item, list) {
        if (next < entries.count && text_equal(entry_text(editing, option, item), entries.items[next])) {
            next++;
        } else {
            json_edit_remove(editing->project, list, item);
        }
    }
    for (; next < entries.count; next++) {
        json_edit_append(editing->project, list, NULL,
                         json_edit_quote(editing->project, entries.items[next]));
    }
}

static inlay_status set_list_from(Editing *editing, const inlay_option_info *option, const Json *edit) {
    const Json *value = find_member(edit, "value");
    bool is_one = value->type == JSON_STRING;
    if (!is_one && !editing_argument(editing, edit, "value", JSON_ARRAY)) {
        return INLAY_USAGE;
    }
    Entries entries = {ARENA_ARRAY(&editing->arena, const char *, value->count + 1)};
    if (!entries.items) {
        return log_no_memory(editing->log);
    }
    for (const Json *item = is_one ? value : value->first; item; item = is_one ? NULL : item->next) {
        entries.items[entries.count++] = item->text;
    }
    set_list(editing, option, entries);
    return INLAY_OK;
}

inlay_status edit_option(Editing *editing, const Json **cursor) {
    const Json *name = editing_argument(editing, *cursor, "name", JSON_STRING);
    const Json *value = find_member(*cursor, "value");
    const inlay_option_info *option = name ? option_named(name->text) : NULL;
    if (!option || !value) {
        return log_error(editing->log, INLAY_USAGE, NOWHERE, "this edit needs an option's name and a value");
    }
    const Json *scope = editing_scope(editing);
    const Json *member = find_member(scope, option->name);
    bool clears = value->type == JSON_NULL || (value->type == JSON_STRING && !*value->text);
    if (clears && editing_inherited(editing, option->name)) {
        editing_put(editing, scope, option->name, "null");
    } else if (clears && member) {
        json_edit_remove(editing->project, scope, member);
    } else if (!clears && option->is_list) {
        return set_list_from(editing, option, *cursor);
    } else if (!clears) {
        editing_put(editing, scope, option->name,
                    value->type == JSON_STRING ? editing_option_text(editing, option, value->text)
                                               : json_edit_format(editing->project, value));
    }
    return INLAY_OK;
}

inlay_status read_list(Editing *editing, const inlay_option_info *option, size_t more, Entries *entries) {
    if (editing->subject->flags && inlay_options_is_set(editing->subject->flags, option->name)) {
        return log_error(
            editing->log, INLAY_USAGE, NOWHERE,
            "the command line sets \"%s\", which would hide this change. Start the editor on the "
            "project alone",
            option->name);
    }
    const Json *list = find_member(editing_scope(editing), option->name);
    list = list ? list : editing_inherited(editing, option->name);
    *entries = (Entries){ARENA_ARRAY(&editing->arena, const char *, (list ? list->count : 0) + 1 + more)};
    if (!entries->items) {
        return log_no_memory(editing->log);
    }
    if (list && list->type == JSON_STRING) {
        entries->items[entries->count++] = entry_text(editing, option, list);
    }
    for (const Json *item = list ? list->first : NULL; item; item = item->next) {
        entries->items[entries->count++] = entry_text(editing, option, item);
    }
    return INLAY_OK;
}

// A path inside the project, or beside it, is kept relative, so that the project can be moved.
static const char *portable_path(Editing *editing, const char *path) {
    const char *relative =
        editing_checked(editing, path_relative(&editing->arena, editing->subject->folder, path));
    bool is_far = path_is_absolute(path) && text_starts_with(relative, "../../");
    return is_far ? editing_checked(editing, path_tidy(&editing->arena, path)) : relative;
}

static bool holds(Editing *editing, const char *input, const char *path) {
    Arena *arena = &editing->arena;
    const char *folder = editing->subject->folder;
    const char *joined = editing_checked(editing, path_join(arena, folder, input));
    const char *below = path_relative(arena, editing_checked(editing, path_tidy(arena, joined)),
                                      editing_checked(editing, path_join(arena, folder, path)));
    return !path_leads_out(editing_checked(editing, below));
}

inlay_status edit_add(Editing *editing, const Json **cursor) {
    const inlay_option_info *option = option_named("input");
    const Json *path = editing_argument(editing, *cursor, "path", JSON_STRING);
    Entries inputs;
    inlay_status status = path ? read_list(editing, option, 1, &inputs) : INLAY_USAGE;
    if (status != INLAY_OK) {
        return status;
    }
    for (size_t i = 0; i < inputs.count; i++) {
        // An atlas is not packed just by lying in a folder.
        if (holds(editing, inputs.items[i], path->text) &&
            !(inlay_atlas_detect(path->text, &editing->project->failed) &&
              !inlay_atlas_detect(inputs.items[i], &editing->project->failed))) {
            return log_error(editing->log, INLAY_USAGE, IN_FILE(path->text),
                             "the atlas already has it, through the input \"%s\"", inputs.items[i]);
        }
    }
    inputs.items[inputs.count++] = portable_path(editing, path->text);
    set_list(editing, option, inputs);
    return INLAY_OK;
}
