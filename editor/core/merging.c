#include "editor/core/merging.h"

#include "base/glob.h"
#include "base/json_edit.h"
#include "base/json_write.h"
#include "base/path.h"
#include "base/text.h"

typedef struct Merge {
    Workspace *workspace;
    JsonEdit project, converted;
    const char *folder;
    inlay_log *log;
} Merge;

static bool is_of_an_atlas(const Json *member) {
    return *member->key != '$' && !text_same_words(member->key, "version") &&
           !text_same_words(member->key, "atlases");
}

// The old outputs lie in a game that was not copied, or on top of the copied art.
static void move_output(Merge *merge, const Json *object, const char *folder) {
    JsonEdit *edit = &merge->converted;
    const Json *output = find_member(object, "output");
    if (output) {
        const char *path = folder ? path_join(&edit->arena, folder, path_name(output->text)) : NULL;
        json_edit_replace(edit, output, path ? json_edit_quote(edit, path) : NULL);
    }
}

static inlay_status move_outputs(Merge *merge, const char *folder) {
    const Json *root = merge->converted.document.root;
    const Json *sheets = find_member(root, "atlases");
    move_output(merge, root, folder);
    for (const Json *sheet = sheets ? sheets->first : NULL; sheet; sheet = sheet->next) {
        move_output(merge, sheet, folder);
    }
    return json_edit_apply(&merge->converted, merge->log);
}

// An output that the user has chosen stays.
static inlay_status take_over(Merge *merge) {
    inlay_status status = move_outputs(merge, "");
    const Json *root = merge->project.document.root;
    for (const Json *member = status ? NULL : merge->converted.document.root->first; member;
         member = member->next) {
        const Json *own = find_member(root, member->key);
        const char *text = json_edit_source(&merge->converted, member);
        if (!own) {
            json_edit_append(&merge->project, root, member->key, text);
        } else if (!text_equal(member->key, "output")) {
            json_edit_replace(&merge->project, own, text);
        }
    }
    return status;
}

// As they were typed, with the comments inside them.
static void write_members(Buffer *out, const Json *object, const char *more_indent, const char **before) {
    JSON_EACH (member, object) {
        if (!is_of_an_atlas(member)) {
            continue;
        }
        buffer_text(out, *before);
        for (const char *at = member->key_span.start; at < member->span.end; at++) {
            buffer_char(out, *at);
            buffer_text(out, *at == '\n' ? more_indent : "");
        }
        *before = ",\n      ";
    }
}

// What the top level says goes into an atlas of its own, so that the new ones do not inherit it.
static inlay_status list_the_atlas(Merge *merge) {
    JsonEdit *project = &merge->project;
    const Json *root = project->document.root;
    Buffer text = {0};
    const char *before = "\n      ";
    buffer_text(&text, "[\n    {");
    write_members(&text, root, "    ", &before);
    buffer_text(&text, "\n    }\n  ]");
    JSON_EACH (member, root) {
        if (is_of_an_atlas(member)) {
            json_edit_remove(project, root, member);
        }
    }
    json_edit_append(project, root, "atlases", json_edit_keep(project, &text));
    return json_edit_apply(project, merge->log);
}

// An atlas whose input is the project's own folder would pack the copied art too.
static void hide_the_copy(Merge *merge, const Json *atlas) {
    JsonEdit *project = &merge->project;
    const inlay_options *options = merge->workspace->reading.options;
    const char *art = workspace_art_folder(merge->workspace, &project->arena, &(bool){0});
    project->failed |= !art;
    if (!art || !text_equal(art, ".")) {
        return;
    }
    const Json *old = find_member(atlas, "exclude");
    Buffer text = {0};
    buffer_text(&text, old && json_list_starts_afresh(old) ? "[null, " : "[");
    for (size_t i = 0; inlay_options_get(options, "exclude", i); i++) {
        json_string(&text, inlay_options_get(options, "exclude", i));
        buffer_text(&text, ", ");
    }
    const char *pattern = glob_escape(&project->arena, merge->folder);
    project->failed |= !pattern;
    json_string(&text, pattern);
    buffer_char(&text, ']');
    if (old) {
        json_edit_replace(project, old, json_edit_keep(project, &text));
    } else {
        json_edit_append(project, atlas, "exclude", json_edit_keep(project, &text));
    }
}

// A sheet's own name could be taken, so each goes by its output.
static inlay_status add_atlases(Merge *merge) {
    JsonEdit *project = &merge->project;
    const Json *sheets = find_member(merge->converted.document.root, "atlases");
    for (const Json *sheet = sheets ? sheets->first : NULL; sheet; sheet = sheet->next) {
        json_edit_remove(&merge->converted, sheet, find_member(sheet, "name"));
    }
    inlay_status status = move_outputs(merge, path_join(&merge->converted.arena, merge->folder, "packed"));
    status = status || find_member(project->document.root, "atlases") ? status : list_the_atlas(merge);
    if (status != INLAY_OK) {
        return status;
    }
    const Json *list = find_member(project->document.root, "atlases");
    const Json *shown = list->first;
    for (size_t i = 0; i < merge->workspace->reading.atlas && shown->next; i++) {
        shown = shown->next;
    }
    hide_the_copy(merge, shown);
    const Json *root = merge->converted.document.root;
    sheets = find_member(root, "atlases");
    const Json *sheet = sheets ? sheets->first : NULL;
    do {
        Buffer text = {0};
        const char *before = "{\n      ";
        write_members(&text, root, "    ", &before);
        if (sheet) {
            write_members(&text, sheet, "", &before);
        }
        buffer_text(&text, "\n    }");
        json_edit_append(project, list, NULL, json_edit_keep(project, &text));
    } while (sheet && (sheet = sheet->next));
    return INLAY_OK;
}

inlay_status merge_project(Workspace *workspace, const inlay_project *converted, const char *folder,
                           inlay_log *log) {
    Merge merge = {workspace, .folder = folder, .log = log};
    const char *text = inlay_project_text(converted);
    const char *path = workspace->file.path;
    inlay_status status = json_edit_open(&merge.project, project_file_text(&workspace->file), path, log);
    status = status
                 ? status
                 : json_edit_open(&merge.converted, (Bytes){(const uint8_t *)text, strlen(text)}, path, log);
    size_t first_new = 0;
    if (status == INLAY_OK && (inlay_options_get(workspace->reading.options, "input", 0) ||
                               find_member(merge.project.document.root, "atlases"))) {
        while (inlay_project_options(workspace->reading.project, first_new)) {
            first_new++;
        }
    }
    status = status ? status : first_new ? add_atlases(&merge) : take_over(&merge);
    status = status ? status : json_edit_apply(&merge.project, log);
    status = status ? status : workspace_change(workspace, buffer_bytes(&merge.project.file), true, log);
    json_edit_free(&merge.project);
    json_edit_free(&merge.converted);
    return status ? status : workspace_choose_atlas(workspace, first_new, log);
}
