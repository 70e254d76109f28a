// The routes that look for faults once the atlas is drawn. They take long, so each gives way to a change.
#include "base/json_write.h"
#include "base/log_write.h"
#include "editor/core/exporting.h"
#include "editor/core/routes.h"
#include "editor/core/showing.h"
#include "editor/core/state.h"

static void copy_message(inlay_log *log, const inlay_message *message) {
    log_add(log, message->severity, message->status,
            (Place){message->file, message->sprite, message->line, message->column}, "%s", message->text);
}

// `warnings` may be NULL.
static bool sort_messages(const inlay_log *from, inlay_log *errors, inlay_log *warnings) {
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(from, i)); i++) {
        if (message->status != INLAY_CANCELLED) {
            copy_message(message->status ? errors : warnings, message);
        }
    }
    return inlay_log_message(errors, 0) != NULL;
}

// `choice` is NULL for the project's own.
static inlay_status rehearse(Workspace *workspace, const ExportChoice *choice, inlay_log *log) {
    Reading chosen = {0};
    inlay_status status = choice ? export_read(workspace, *choice, &chosen, log) : INLAY_OK;
    const inlay_options *options = choice ? chosen.options : workspace->reading.options;
    if (status == INLAY_OK) {
        workspace->gives_way = true;
        status = run_strictly(workspace, options, log);
        workspace->gives_way = false;
        workspace->build_is_shown = status == INLAY_OK && !choice && starts_at_full_scale(options);
    }
    inlay_project_destroy(chosen.project);
    // The files are worth listing in spite of these.
    if (status == INLAY_OK) {
        inlay_build_check_budget(workspace->build, log);
    }
    if (status == INLAY_OK && !choice) {
        reading_check_output(&workspace->reading, log);
    }
    return status;
}

static inlay_status write_outputs(Buffer *out, Workspace *workspace, const ExportChoice *choice,
                                  inlay_log *errors) {
    inlay_log *log = inlay_log_create();
    inlay_log *warnings = inlay_log_create();
    out->failed |= !log || !warnings;
    bool is_empty = workspace->build_is_shown && inlay_build_summary(workspace->build)->frame_count == 0;
    bool is_hopeless = out->failed || !workspace->folder || workspace->is_broken || is_empty;
    is_hopeless |= (!choice || is_hopeless) && sort_messages(workspace->messages, errors, NULL);
    inlay_status status = is_hopeless ? INLAY_BAD_INPUT : rehearse(workspace, choice, log);
    if (!is_hopeless) {
        sort_messages(log, errors, warnings);
    }
    json_int(out, "{\"revision\":", workspace->revision);
    state_write_pages(out, status ? NULL : workspace->build);
    buffer_text(out, ",\"warnings\":");
    log_write_json(out, warnings);
    buffer_char(out, ',');
    export_write_files(out, status ? NULL : workspace->build, errors);
    inlay_log_destroy(log);
    inlay_log_destroy(warnings);
    return status;
}

inlay_status route_outputs(Workspace *workspace, Exchange *exchange, const Json *request) {
    (void)request;
    workspace_refresh(workspace);
    ExportChoice choice;
    if (export_choice_of_query(exchange, &choice)) {
        write_outputs(&exchange->answer, workspace, &choice, exchange->log);
        return INLAY_OK;
    }
    Buffer *known = &workspace->outputs;
    inlay_status status = known->size ? INLAY_OK : write_outputs(known, workspace, NULL, exchange->log);
    buffer_append(&exchange->answer, known->data, known->size);
    exchange->answer.failed |= known->failed;
    if (status == INLAY_CANCELLED || status == INLAY_NO_MEMORY || known->failed) {
        buffer_free(known);
    }
    return INLAY_OK;
}

static void write_findings(Buffer *out, const inlay_findings *findings) {
    const inlay_finding *finding = NULL;
    buffer_char(out, '[');
    for (size_t i = 0; (finding = inlay_findings_item(findings, i)); i++) {
        json_text(out, i ? ",{\"kind\":" : "{\"kind\":", finding->kind);
        json_text(out, ",\"message\":", finding->text);
        json_text(out, ",\"file\":", finding->file);
        json_text(out, ",\"sprite\":", finding->sprite);
        json_text(out, ",\"animation\":", finding->animation);
        buffer_char(out, '}');
    }
    buffer_char(out, ']');
}

inlay_status route_findings(Workspace *workspace, Exchange *exchange, const Json *request) {
    (void)request;
    inlay_findings *findings = inlay_findings_create();
    if (!findings) {
        return log_no_memory(exchange->log);
    }
    workspace_refresh(workspace);
    workspace_restore_build(workspace);
    bool has_art = workspace->build_is_shown && inlay_build_summary(workspace->build)->frame_count > 0;
    workspace->gives_way = true;
    inlay_status status = has_art ? inlay_build_lint(workspace->build, findings, exchange->log) : INLAY_OK;
    workspace->gives_way = false;
    json_int(&exchange->answer, "{\"revision\":", workspace->revision);
    buffer_text(&exchange->answer, status ? ",\"findings\":null" : ",\"findings\":");
    if (status == INLAY_OK) {
        write_findings(&exchange->answer, findings);
    }
    buffer_char(&exchange->answer, '}');
    inlay_findings_destroy(findings);
    return status == INLAY_CANCELLED ? INLAY_OK : status;
}
