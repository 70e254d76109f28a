#include "editor/core/trial.h"

#include "base/text.h"
#include "editor/core/edits.h"
#include "editor/core/request.h"

static inlay_status build_once(Workspace *workspace, Bytes text, BuildStep *step, bool cheaply,
                               inlay_log *log) {
    static const char *const cheapest[][2] = {
        {"effort", "fast"}, {"texture", "png"}, {"pixel-format", "auto"}};
    Reading reading;
    inlay_status status = workspace_read(workspace, text, &reading, log);
    for (size_t i = 0; cheaply && i < COUNT_OF(cheapest) && status == INLAY_OK; i++) {
        status = inlay_options_set(reading.options, cheapest[i][0], cheapest[i][1], log);
    }
    if (status == INLAY_OK) {
        workspace->build_is_shown = false;
        status = build_for_showing(workspace, text, reading.options, step, log);
    }
    inlay_project_destroy(reading.project);
    return status;
}

// The cheap settings may be the cause of a failure, as with pages that only a better layout fills.
inlay_status trial_build(Workspace *workspace, Bytes text, BuildStep *step, inlay_log *log) {
    inlay_status status = build_once(workspace, text, step, true, NULL);
    return status ? build_once(workspace, text, step, false, log) : INLAY_OK;
}

static bool has_mark(const inlay_build *build, bool is_box, const char *name) {
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(build, i)); i++) {
        const inlay_logic *logic = frame->logic;
        for (size_t j = 0; j < (is_box ? logic->box_count : logic->point_count); j++) {
            if (text_equal(is_box ? logic->boxes[j].name : logic->points[j].name, name)) {
                return true;
            }
        }
    }
    return false;
}

static bool names_new_mark(const inlay_build *build, const Json *set, bool is_box) {
    const Json *marks = set ? find_member(set, is_box ? "boxes" : "points") : NULL;
    for (const Json *mark = marks ? marks->first : NULL; mark; mark = mark->next) {
        if (mark->key && mark->type != JSON_NULL && !has_mark(build, is_box, mark->key)) {
            return true;
        }
    }
    return false;
}

bool edits_may_stop_export(const inlay_build *build, const Json *edits) {
    JSON_EACH (edit, edits) {
        const Json *set = find_member(edit, "set");
        if (edit_is(edit, "add-animation") || edit_is(edit, "rename-animation") || edit_is(edit, "include") ||
            edit_is(edit, "files") || (edit_is(edit, "sheet") && set && find_member(set, "regions")) ||
            (edit_is(edit, "option") && text_equal(request_text(edit, "name", ""), "format")) ||
            names_new_mark(build, set, false) || names_new_mark(build, set, true)) {
            return true;
        }
    }
    return false;
}

inlay_status trial_export(Workspace *workspace, Bytes text, inlay_log *log) {
    inlay_log *faults = inlay_log_create();
    inlay_status status = faults ? trial_build(workspace, text, inlay_build_run, faults) : INLAY_NO_MEMORY;
    inlay_status before =
        status ? trial_build(workspace, project_file_text(&workspace->file), inlay_build_run, NULL)
               : INLAY_OK;
    if (status == INLAY_NO_MEMORY || before == INLAY_NO_MEMORY) {
        status = log_no_memory(log);
    } else if (status != INLAY_OK && before == INLAY_OK) {
        log_append(log, faults);
    } else {
        status = INLAY_OK;
    }
    inlay_log_destroy(faults);
    return status;
}
