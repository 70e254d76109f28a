// Giving each edit to its handler, and the edits that add, rename and remove whole atlases.
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/editing.h"
#include "editor/core/file_kinds.h"
#include "editor/core/request.h"

#include <assert.h>

/** What a project's only atlas keeps to itself once there are others. They share the rest. */
static const char *const own_keys[] = {"input",   "only",     "exclude", "output",    "report",
                                       "depfile", "manifest", "rules",   "animations"};

// The name also becomes that of files, on any system. `own` is the atlas that may have it already.
static inlay_status read_name(Editing *editing, const Json *edit, size_t own, const char **name) {
    const Json *member = editing_argument(editing, edit, "name", JSON_STRING);
    if (!member) {
        return INLAY_USAGE;
    }
    *name = member->text;
    if (!is_plain_name(*name) || strpbrk(*name, "/\\*?\"<>|{}~") || path_starts_with_device(*name)) {
        return fail_edit(editing, "\"%s\" cannot name an atlas's files. Use letters, digits, - and _", *name);
    }
    const char *other = NULL;
    for (size_t i = 0; (other = inlay_project_atlas_name(editing->edited->project, i)); i++) {
        if (i != own && text_equal_any_case(other, *name)) {
            return fail_edit(editing, "there is an atlas \"%s\" already. Choose another name", other);
        }
    }
    const inlay_options *flags = editing->edited->flags;
    if (flags && (inlay_options_is_set(flags, "input") || inlay_options_is_set(flags, "output"))) {
        return fail_edit(editing,
                         "the command line sets the input or output of every atlas. Start the editor on the "
                         "project alone");
    }
    return INLAY_OK;
}

static const char *current_name(const Editing *editing) {
    return inlay_project_atlas_name(editing->edited->project, editing->edited->atlas);
}

static OutputPath current_output(Editing *editing) {
    OutputPath output = {"", "", ""};
    editing->project->failed |= !output_path_split(
        &editing->arena, inlay_options_get(editing->edited->options, "output", 0), &output);
    return editing->project->failed ? (OutputPath){"", "", ""} : output;
}

static const char *quote_output(Editing *editing, const char *name) {
    const char *path = path_join(&editing->arena, current_output(editing).folder, name);
    return editing_quote(editing, editing_checked(editing, path));
}

// As the project reader has it.
static bool output_follows_name(Editing *editing) {
    const Json *shared = editing_inherited(editing, "output");
    return !editing_own(editing, "output") &&
           (!shared || shared->type != JSON_STRING || !*path_name(editing_path(editing, shared->span)));
}

// Two levels deeper, with its comments and line breaks.
static void write_nested(Buffer *out, const char *source) {
    for (; *source; source++) {
        if (*source == '\n') {
            buffer_text(out, "\n    ");
        } else if (*source != '\r') {
            buffer_char(out, *source);
        }
    }
}

static void make_first_entry(Editing *editing) {
    JsonEdit *project = editing->project;
    const Json *root = project->document.root;
    Buffer out = {0};
    json_text(&out, "[\n    {\n      \"name\": ", current_name(editing));
    for (size_t i = 0; i < COUNT_OF(own_keys); i++) {
        const Json *member = find_member(root, own_keys[i]);
        if (member) {
            buffer_printf(&out, ",\n      \"%s\": ", own_keys[i]);
            write_nested(&out, editing_source(editing, member));
            json_edit_remove(project, root, member);
        }
    }
    buffer_text(&out, "\n    }\n  ]");
    if (find_member(root, "name")) {
        json_edit_remove(project, root, find_member(root, "name"));
    }
    json_edit_append(project, root, "atlases", json_edit_keep(project, &out));
}

static inlay_status edit_add_atlas(Editing *editing, const Json **cursor) {
    JsonEdit *project = editing->project;
    const char *name = NULL;
    inlay_status status = read_name(editing, *cursor, SIZE_MAX, &name);
    if (status == INLAY_OK && !find_member(project->document.root, "atlases")) {
        make_first_entry(editing);
        status = editing_apply(editing);
    }
    if (status != INLAY_OK) {
        return status;
    }
    Buffer entry = {0};
    json_text(&entry, "{\"name\": ", name);
    buffer_text(&entry, ", \"input\": []");
    if (!output_follows_name(editing)) {
        buffer_printf(&entry, ", \"output\": %s", quote_output(editing, name));
    }
    buffer_char(&entry, '}');
    json_edit_append(project, find_member(project->document.root, "atlases"), NULL,
                     json_edit_keep(project, &entry));
    return INLAY_OK;
}

static inlay_status edit_rename_atlas(Editing *editing, const Json **cursor) {
    const char *name = NULL;
    inlay_status status = read_name(editing, *cursor, editing->edited->atlas, &name);
    if (status != INLAY_OK || text_equal(name, current_name(editing))) {
        return status;
    }
    const Json *scope = editing_scope(editing);
    OutputPath output = current_output(editing);
    bool renames_files = request_wants(*cursor, "files");
    if (renames_files != output_follows_name(editing)) {
        const char *pattern =
            renames_files ? output_pattern_renamed(&editing->arena, &output, name) : output.pattern;
        editing_put(editing, scope, "output", quote_output(editing, editing_checked(editing, pattern)));
    }
    editing_put(editing, scope, "name", json_edit_quote(editing->project, name));
    return INLAY_OK;
}

static inlay_status edit_remove_atlas(Editing *editing, const Json **cursor) {
    if ((*cursor)->next) { // it would change the atlas that takes this one's place
        return fail_edit(editing, "remove-atlas must be the last edit of its list");
    }
    const Json *atlases = find_member(editing->project->document.root, "atlases");
    if (!atlases || atlases->count < 2) {
        return fail_edit(editing, "a project keeps at least one atlas");
    }
    const inlay_options *other = NULL;
    bool leaves_art = !inlay_options_get(editing->edited->options, "input", 0);
    for (size_t i = 0; (other = inlay_project_options(editing->edited->project, i)); i++) {
        leaves_art |= i != editing->edited->atlas && inlay_options_get(other, "input", 0);
    }
    if (!leaves_art) {
        return fail_edit(
            editing, "no other atlas has any art, so nothing would be left to pack. Add some to one first");
    }
    json_edit_remove(editing->project, atlases, editing_scope(editing));
    return INLAY_OK;
}

static inlay_status make_edit(Editing *editing, const Json **cursor) {
    static const struct {
        const char *op;
        EditHandler *handler;
    } kinds[] = {
        {"option", edit_option},
        {"sprites", edit_sprites},
        {"folder", edit_folder},
        {"files", edit_files},
        {"animation", edit_animation},
        {"sheet", edit_sheet},
        {"add", edit_add},
        {"exclude", edit_exclude},
        {"include", edit_include},
        {"add-atlas", edit_add_atlas},
        {"rename-atlas", edit_rename_atlas},
        {"remove-atlas", edit_remove_atlas},
        {"add-animation", edit_add_animation},
        {"rename-animation", edit_rename_animation},
        {"remove-animation", edit_remove_animation},
        {"animation-frames", edit_animation_frames},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (edit_is(*cursor, kinds[i].op)) {
            inlay_status status = kinds[i].handler(editing, cursor);
            return status ? status : editing_apply(editing);
        }
    }
    return fail_edit(editing,
                     "an edit's \"op\" must be one that the manual lists, such as option or sprites");
}

static inlay_status make_all(const EditedAtlas *edited, JsonEdit *project, const Json *edits,
                             inlay_log *log) {
    Editing editing = {edited, project, .log = log};
    inlay_status status = index_frames(edited->build, &editing.frames) ? INLAY_OK : log_no_memory(log);
    for (const Json *edit = edits->first; edit && status == INLAY_OK; edit = edit->next) {
        status = make_edit(&editing, &edit);
    }
    if (status != INLAY_OK && project->failed) { // a refusal may rest on what could not be read
        inlay_log_clear(log);
        status = log_no_memory(log);
    }
    editing_free(&editing);
    return status;
}

// Doubles the last backslash of a string such as "dist\", which otherwise ends there only while no other
// quote follows on its line.
static void escape_final_backslash(JsonEdit *project, JsonSpan string) {
    int length = (int)(string.end - string.start) - 1; // up to the closing quote
    int backslashes = 0;
    while (backslashes < length && string.start[length - 1 - backslashes] == '\\') {
        backslashes++;
    }
    if (backslashes % 2 == 1) {
        const Json *place = arena_copy(&project->arena, &(Json){.span = string}, sizeof(Json));
        project->failed |= !place;
        if (place) {
            json_edit_replace(project, place,
                              arena_printf(&project->arena, "%.*s\\%c", length, string.start, *string.start));
        }
    }
}

static void escape_final_backslashes(JsonEdit *project, const Json *parent) {
    JSON_EACH (child, parent) {
        if (child->key) {
            escape_final_backslash(project, child->key_span);
        }
        if (child->type == JSON_STRING) {
            escape_final_backslash(project, child->span);
        }
        escape_final_backslashes(project, child);
    }
}

// Whether the edits would put a quote after such a string, and so leave a text that cannot be read.
static bool would_break_text(const EditedAtlas *edited, const JsonEdit *project, const Json *edits) {
    if (!strstr(project->document.text, "\\\"") && !strstr(project->document.text, "\\'")) {
        return false;
    }
    JsonEdit copy;
    inlay_status status = json_edit_open(&copy, buffer_bytes(&project->file), project->path, NULL);
    status = status ? status : make_all(edited, &copy, edits, NULL);
    json_edit_free(&copy);
    return status == INLAY_BAD_INPUT;
}

inlay_status edits_apply(const EditedAtlas *edited, JsonEdit *project, const Json *edits, inlay_log *log) {
    assert(edits->type == JSON_ARRAY);
    if (would_break_text(edited, project, edits)) {
        escape_final_backslashes(project, project->document.root);
    }
    inlay_status status = json_edit_apply(project, log);
    return status ? status : make_all(edited, project, edits, log);
}

inlay_status edits_parse(Buffer *text, Arena *arena, const Json **edits, inlay_log *log) {
    JsonDocument document = {0};
    const char *list = arena_printf(arena, "[%s]", text->size ? buffer_string(text) + 1 : "");
    inlay_status status = list && !text->failed ? json_read((Bytes){(const uint8_t *)list, strlen(list)},
                                                            "the edits", arena, &document, log)
                                                : log_no_memory(log);
    buffer_free(text);
    *edits = document.root;
    return status;
}

inlay_status edits_apply_text(const EditedAtlas *edited, JsonEdit *project, Buffer *text, inlay_log *log) {
    Arena arena = {0};
    const Json *edits = NULL;
    inlay_status status = edits_parse(text, &arena, &edits, log);
    status = status ? status : edits_apply(edited, project, edits, log);
    arena_free(&arena);
    return status;
}

inlay_status edits_apply_to_sheet(const EditedAtlas *edited, JsonEdit *project, const Json *edit,
                                  inlay_log *log) {
    Editing editing = {edited, project, .log = log};
    escape_final_backslashes(project, project->document.root); // this text is never saved
    inlay_status status = editing_apply(&editing);
    status = status ? status : edit_sheet(&editing, &edit);
    editing_free(&editing);
    return status;
}
