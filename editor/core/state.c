#include "editor/core/state.h"

#include "base/glob.h"
#include "base/json_write.h"
#include "base/log_write.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"

bool state_export_place(const Workspace *workspace, Arena *arena, const char **folder, const char **name) {
    OutputPath output;
    if (!output_path_split(arena, inlay_options_get(workspace->reading.options, "output", 0), &output)) {
        return false;
    }
    const char *joined = path_join(arena, workspace->folder, output.folder);
    *folder = joined ? path_tidy(arena, joined) : NULL;
    *name = output.pattern;
    return *folder != NULL;
}

static void write_project(Buffer *out, const Workspace *workspace, Arena *arena) {
    bool is_input = false;
    const char *art = workspace_art_folder(workspace, arena, &is_input);
    const char *folder = NULL;
    const char *name = NULL;
    out->failed |= !art || !state_export_place(workspace, arena, &folder, &name);
    json_text(out, "{\"folder\":", workspace->folder);
    json_text(out, ",\"file\":", workspace->file.path);
    json_text(out, ",\"path\":", workspace->path);
    json_bool(out, ",\"saved\":", workspace->file.is_saved);
    json_text(out, ",\"art\":", art);
    for (size_t i = 0; inlay_project_atlas_name(workspace->reading.project, i); i++) {
        json_text(out, i ? "," : ",\"atlases\":[", inlay_project_atlas_name(workspace->reading.project, i));
    }
    json_int(out, "],\"atlas\":", (int64_t)workspace->reading.atlas);
    json_text(out, ",\"export\":{\"folder\":", folder);
    json_text(out, ",\"name\":", name);
    buffer_text(out, "}}");
}

static void write_settings(Buffer *out, const inlay_options *options) {
    const inlay_option_info *option = NULL;
    for (size_t i = 0; (option = inlay_option(i)); i++) {
        json_text(out, i ? "," : ",\"settings\":{", option->name);
        if (!option->is_list) {
            json_text(out, ":", inlay_options_get(options, option->name, 0));
            continue;
        }
        buffer_text(out, ":[");
        for (size_t j = 0; inlay_options_get(options, option->name, j); j++) {
            json_text(out, j ? "," : "", inlay_options_get(options, option->name, j));
        }
        buffer_char(out, ']');
    }
    buffer_text(out, "},\"changed\":[");
    for (size_t i = 0, count = 0; (option = inlay_option(i)); i++) {
        if (inlay_options_is_set(options, option->name) &&
            !text_equal(option->name, "watch")) { // the editor's own
            json_text(out, count++ ? "," : "", option->name);
        }
    }
    buffer_char(out, ']');
}

// The options that the top level of a project with several atlases sets, and what this atlas makes of each.
static void write_shared(Buffer *out, const Workspace *workspace, Arena *arena) {
    const inlay_project *project = workspace->folder ? workspace->reading.project : NULL;
    const char *text = project ? inlay_project_text(project) : "{}";
    JsonDocument document;
    buffer_text(out, ",\"shared\":{");
    bool may_share = strstr(text, "tlases") != NULL; // most projects need not be read again
    out->failed |=
        may_share && json_read((Bytes){(const uint8_t *)text, strlen(text)}, "", arena, &document, NULL);
    const Json *atlases = may_share && !out->failed ? find_member(document.root, "atlases") : NULL;
    const Json *atlas = atlases ? atlases->first : NULL;
    for (size_t i = 0; atlas && i < workspace->reading.atlas; i++) {
        atlas = atlas->next;
    }
    for (size_t i = 0, count = 0; atlas && inlay_option(i); i++) {
        const char *name = inlay_option(i)->name;
        if (find_member(document.root, name)) {
            json_text(out, count++ ? "," : "", name);
            json_text(out, ":", find_member(atlas, name) ? "overridden" : "inherited");
        }
    }
    buffer_char(out, '}');
}

// The files that other atlases name one by one.
static bool list_moved(const Reading *reading, TextMap *moved) {
    static const char *const keys[] = {"input", "only"};
    const inlay_options *other = NULL;
    bool has_memory = true;
    for (size_t i = 0; reading->project && (other = inlay_project_options(reading->project, i)); i++) {
        for (size_t key = 0; i != reading->atlas && key < COUNT_OF(keys); key++) {
            const char *path = NULL;
            for (size_t j = 0; (path = inlay_options_get(other, keys[key], j)); j++) {
                has_memory &= text_map_add(moved, path, 0) != TEXT_MAP_MISSING;
            }
        }
    }
    return has_memory;
}

static void write_excluded(Buffer *out, const Reading *reading, const inlay_options *options, Arena *arena) {
    TextMap moved = {0};
    out->failed |= inlay_options_get(options, "exclude", 0) && !list_moved(reading, &moved);
    buffer_text(out, ",\"excluded\":[");
    const char *pattern = NULL;
    for (size_t i = 0; (pattern = inlay_options_get(options, "exclude", i)); i++) {
        json_text(out, i ? ",{\"pattern\":" : "{\"pattern\":", pattern);
        const char *label = glob_unescape(arena, pattern + (text_starts_with(pattern, "./") ? 2 : 0));
        json_text(out, ",\"label\":", label);
        buffer_text(out,
                    label && text_map_find(&moved, label) != TEXT_MAP_MISSING ? ",\"moved\":true}" : "}");
    }
    text_map_free(&moved);
    buffer_char(out, ']');
}

void state_write_description(Buffer *out, const Workspace *workspace) {
    Arena arena = {0};
    inlay_options *defaults = inlay_options_create();
    const inlay_options *options = workspace->folder ? workspace->reading.options : defaults;
    buffer_text(out, workspace->folder ? ",\"project\":" : ",\"project\":null");
    if (workspace->folder) {
        write_project(out, workspace, &arena);
    }
    json_bool(out, ",\"canUndo\":", workspace->file.current > 0);
    json_bool(out, ",\"canRedo\":", workspace->file.current + 1 < workspace->file.count);
    json_bool(out, ",\"stale\":", workspace->is_stale);
    out->failed |= !options;
    if (options) {
        write_settings(out, options);
        write_shared(out, workspace, &arena);
        write_excluded(out, &workspace->reading, options, &arena);
    }
    buffer_text(out, ",\"messages\":");
    log_write_json(out, workspace->messages);
    inlay_options_destroy(defaults);
    arena_free(&arena);
}

void state_write(Buffer *out, const Workspace *workspace) {
    json_int(out, "{\"revision\":", workspace->revision);
    buffer_append(out, workspace->description.data, workspace->description.size);
    buffer_append(out, workspace->results.data, workspace->results.size);
    buffer_char(out, '}');
    out->failed |= workspace->description.failed || workspace->results.failed;
}

static void write_option(Buffer *out, const inlay_option_info *option) {
    static const char *const types[] = {
        [INLAY_OPTION_SWITCH] = "switch", [INLAY_OPTION_INTEGER] = "integer",
        [INLAY_OPTION_CHOICE] = "choice", [INLAY_OPTION_SIZE] = "size",
        [INLAY_OPTION_PATH] = "path",     [INLAY_OPTION_PATTERN] = "pattern",
        [INLAY_OPTION_FORMAT] = "format", [INLAY_OPTION_PIVOT] = "pivot",
        [INLAY_OPTION_NUMBER] = "number",
    };
    const char *type = (size_t)option->type < COUNT_OF(types) ? types[option->type] : NULL;
    json_text(out, "{\"name\":", option->name);
    json_text(out, ",\"section\":", option->section);
    json_text(out, ",\"help\":", option->help);
    json_bool(out, ",\"list\":", option->is_list);
    json_text(out, ",\"default\":", option->default_value);
    json_text(out, ",\"type\":", type ? type : "text");
    json_text(out, ",\"valueName\":", option->value_name);
    buffer_text(out, ",\"choices\":[");
    for (size_t i = 0; option->choices && option->choices[i]; i++) {
        json_text(out, i ? "," : "", option->choices[i]);
    }
    json_int(out, "],\"minimum\":", option->minimum);
    json_int(out, ",\"maximum\":", option->maximum);
    buffer_char(out, '}');
}

void state_write_tables(Buffer *out, const char *format_tables) {
    json_text(out, "{\"version\":", inlay_version());
    for (size_t i = 0; inlay_option(i); i++) {
        buffer_text(out, i ? "," : ",\"options\":[");
        write_option(out, inlay_option(i));
    }
    buffer_printf(out, "],%s}", format_tables);
}
