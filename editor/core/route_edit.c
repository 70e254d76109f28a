// The routes that change the project.
#include "base/file.h"
#include "base/text.h"
#include "editor/core/edits.h"
#include "editor/core/flags.h"
#include "editor/core/routes.h"
#include "editor/core/shared_pivots.h"
#include "editor/core/trial.h"

// A flag would hide an edit of its option, so the edit takes its place. `*flags` is a copy.
static inlay_status drop_edited_flags(const Json *edits, inlay_options **flags, inlay_log *log) {
    JSON_EACH (edit, edits) {
        const char *name = request_text(edit, "name", "");
        if (edit_is(edit, "option") && inlay_options_is_set(*flags, name)) {
            inlay_options *fewer = flags_without(*flags, name);
            inlay_options_destroy(*flags);
            if (!(*flags = fewer)) {
                break;
            }
        }
    }
    return *flags ? INLAY_OK : log_no_memory(log);
}

static inlay_status check_added_paths(const Json *edits, inlay_log *log) {
    JSON_EACH (edit, edits) {
        const char *path = edit_is(edit, "add") ? request_text(edit, "path", NULL) : NULL;
        if (path && file_kind(AMBIENT_FILES, path) == FILE_MISSING) {
            return log_error(log, INLAY_NOT_FOUND, IN_FILE(path), "no such file or folder; check the path");
        }
        bool lacks_memory = false;
        if (path && file_kind(AMBIENT_FILES, path) != FILE_FOLDER && !is_image_name(path) &&
            !inlay_atlas_detect(path, &lacks_memory)) {
            return lacks_memory ? log_no_memory(log)
                                : log_error(log, INLAY_BAD_INPUT, IN_FILE(path),
                                            "it is neither a folder nor an image, nor an atlas");
        }
    }
    return INLAY_OK;
}

// Faults that come in with art are shown beside it. One in a typed slice, timing or page size is a slip,
// and is refused.
static bool must_fit_the_art(const Json *edits) {
    JSON_EACH (edit, edits) {
        const inlay_option_info *option =
            edit_is(edit, "option") ? option_named(request_text(edit, "name", "")) : NULL;
        if (edit_is(edit, "sprites") || edit_is(edit, "sheet") || edit_is(edit, "folder") ||
            edit_is(edit, "files") || edit_is(edit, "animation") ||
            (option && text_equal(option->section, "Pages"))) {
            return true;
        }
    }
    return false;
}

static inlay_status change_text(Workspace *workspace, const Json *edits, inlay_log *log) {
    EditSubject subject = workspace_subject(workspace);
    JsonEdit project;
    inlay_status status =
        json_edit_open(&project, project_file_text(&workspace->file), workspace->file.path, log);
    status = status ? status : pin_shared_pivots(workspace, &subject, &project, edits, log);
    status = status ? status : edits_apply(&subject, &project, edits, log);
    if (status == INLAY_OK && edits_may_stop_export(workspace->build, edits)) {
        status = trial_export(workspace, buffer_bytes(&project.file), log);
    }
    status = status ? status
                    : workspace_change(workspace, buffer_bytes(&project.file), !must_fit_the_art(edits), log);
    json_edit_free(&project);
    return status;
}

inlay_status make_edits(Workspace *workspace, const Json *edits, inlay_log *log) {
    if (!edits || edits->type != JSON_ARRAY) {
        return log_error(log, INLAY_USAGE, NOWHERE, "\"edits\" must be a list");
    }
    inlay_status status = workspace_require_project(workspace, log);
    status = status ? status : check_added_paths(edits, log);
    if (status != INLAY_OK) {
        return status;
    }
    workspace_restore_build(workspace);
    inlay_options *before = workspace->flags;
    if (before) {
        workspace->flags = flags_without(before, NULL);
        status = workspace->flags ? drop_edited_flags(edits, &workspace->flags, log) : log_no_memory(log);
    }
    status = status ? status : change_text(workspace, edits, log);
    inlay_options_destroy(status ? workspace->flags : before);
    workspace->flags = status ? before : workspace->flags;
    return status;
}

inlay_status make_edits_from_text(Workspace *workspace, Buffer *text, Exchange *exchange) {
    JsonDocument edits;
    inlay_status status =
        text->failed ? log_no_memory(exchange->log)
                     : json_read(buffer_bytes(text), "the edits", &exchange->arena, &edits, exchange->log);
    buffer_free(text);
    return status ? status : make_edits(workspace, edits.root, exchange->log);
}

inlay_status route_edit(Workspace *workspace, Exchange *exchange, const Json *request) {
    inlay_status status = make_edits(workspace, find_member(request, "edits"), exchange->log);
    return status ? status : route_state(workspace, exchange, request);
}

static inlay_status step(Workspace *workspace, Exchange *exchange, int direction) {
    inlay_status status = workspace_require_project(workspace, exchange->log);
    status = status ? status : project_file_step(&workspace->file, direction, exchange->log);
    workspace->is_due = true;
    return status ? status : route_state(workspace, exchange, NULL);
}

inlay_status route_undo(Workspace *workspace, Exchange *exchange, const Json *request) {
    (void)request;
    return step(workspace, exchange, -1);
}

inlay_status route_redo(Workspace *workspace, Exchange *exchange, const Json *request) {
    (void)request;
    return step(workspace, exchange, 1);
}
