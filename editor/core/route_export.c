// The routes that make the output files: `export` writes them, and `outputs` lists them and their faults.
// That and `findings` take long, so each stops when a change is waiting.
#include "base/path.h"
#include "base/text.h"
#include "editor/core/routes.h"
#include "editor/core/state.h"
#include "editor/core/tables.h"

bool export_choice_of_query(Exchange *exchange, ExportChoice *choice) {
    *choice = (ExportChoice){exchange_query(exchange, "folder"), exchange_query(exchange, "name"),
                             exchange_query(exchange, "format")};
    exchange->answer.failed |= !choice->folder || !choice->name || !choice->format;
    return !exchange->answer.failed && (*choice->folder || *choice->name || *choice->format);
}

static inlay_status choose_output(const Workspace *workspace, ExportChoice choice, Arena *arena,
                                  inlay_options *chosen, inlay_log *log) {
    const char *folder = NULL;
    const char *name = NULL;
    if (!state_export_place(workspace, arena, &folder, &name)) {
        return log_no_memory(log);
    }
    name = *choice.name ? choice.name : name;
    if (strpbrk(name, "/\\") || text_equal(name, ".") || text_equal(name, "..")) {
        return log_error(log, INLAY_USAGE, NOWHERE, "\"%s\" is not a file's name; leave out the folders",
                         name);
    }
    const char *path = path_join(arena, *choice.folder ? choice.folder : folder, name);
    const char *relative = path ? path_relative(arena, workspace->folder, path) : NULL;
    if (!relative) {
        return log_no_memory(log);
    }
    bool is_inside = !path_leads_out(relative) && !text_equal(relative, ".");
    return inlay_options_set(chosen, "output", is_inside ? relative : path, log);
}

inlay_status export_parse(const Workspace *workspace, ExportChoice choice, ParsedProject *parsed,
                          inlay_log *log) {
    Arena arena = {0};
    *parsed = (ParsedProject){0};
    inlay_options *chosen = inlay_options_create_with(workspace->host);
    inlay_status status = chosen ? choose_output(workspace, choice, &arena, chosen, log) : log_no_memory(log);
    status = status || !*choice.format ? status : inlay_options_set(chosen, "format", choice.format, log);
    // An export asks before replacing a file, by a stricter rule than that of pack.
    status = status ? status : inlay_options_set(chosen, "force", "true", log);
    status = status ? status : workspace_parse(workspace, project_file_text(&workspace->file), parsed, log);
    status = status ? status : inlay_options_override(parsed->options, chosen, log);
    inlay_options_destroy(chosen);
    arena_free(&arena);
    return status;
}

// Makes the files in memory as `inlay pack` does, where one bad file is a failure.
static inlay_status run_strictly(Workspace *workspace, const inlay_options *options, inlay_log *log) {
    workspace->build_is_current = false;
    inlay_build_keep_going(workspace->build, false);
    inlay_status status = inlay_build_run(workspace->build, options, log);
    inlay_build_keep_going(workspace->build, true);
    return status;
}

// The members "files", "bytes" and "messages". With no build, there are no files.
static void export_write_files(Buffer *out, const inlay_build *build, const inlay_log *log) {
    const inlay_output *output = NULL;
    buffer_text(out, "\"files\":[");
    size_t bytes = 0;
    for (const inlay_build *own = build; own; own = inlay_build_variant(own, 1)) {
        bytes += inlay_build_summary(own)->output_bytes;
        for (size_t i = 0; (output = inlay_build_output(own, i)); i++) {
            json_text(out, i || own != build ? ",{\"path\":" : "{\"path\":", output->path);
            json_int(out, ",\"bytes\":", (int64_t)output->size);
            buffer_char(out, '}');
        }
    }
    buffer_text(out, build ? "],\"bytes\":" : "],\"bytes\":null");
    if (build) {
        buffer_int(out, (int64_t)bytes);
    }
    buffer_text(out, ",\"messages\":");
    log_write_json(out, log);
    buffer_char(out, '}');
}

// A page's mark holds only its name, so it cannot tell apart the atlases that are exported under one name.
static const char *other_atlas_at(const Workspace *workspace, const ParsedProject *parsed, const char *place,
                                  bool *lacks_memory) {
    const char *own = inlay_project_atlas_name(parsed->project, parsed->atlas);
    const char *owner = atlas_with_same_output(workspace->fs, parsed, lacks_memory);
    for (const ExportRecord *past = workspace->exports; past && !owner; past = past->earlier) {
        if (text_equal(past->place, place)) {
            return text_equal(past->atlas, own) ? NULL : past->atlas;
        }
    }
    return owner;
}

static inlay_status refuse_foreign_files(const Workspace *workspace, const ParsedProject *parsed,
                                         const char *place, Exchange *exchange) {
    bool lacks_memory = false;
    const char *owner = other_atlas_at(workspace, parsed, place, &lacks_memory);
    size_t count = 0;
    const inlay_output *output = NULL;
    for (const inlay_build *build = workspace->build; build; build = inlay_build_variant(build, 1)) {
        for (size_t i = 0; (output = inlay_build_output(build, i)); i++) {
            if (file_kind(workspace->fs, output->path) != FILE_MISSING &&
                (owner || inlay_build_output_is_taken(build, i))) {
                json_text(&exchange->files, count++ ? "," : "", output->path);
                log_add(exchange->log, INLAY_ERROR, EDITOR_EXISTS, IN_FILE(output->path),
                        "it already exists, and is %s%s%s",
                        owner ? "from the atlas \"" : "not from an earlier export of this atlas",
                        owner ? owner : "", owner ? "\"" : "");
            }
        }
    }
    return lacks_memory ? log_no_memory(exchange->log) : count ? EDITOR_EXISTS : INLAY_OK;
}

static inlay_status write_files(Workspace *workspace, const ParsedProject *parsed, bool may_replace,
                                Exchange *exchange) {
    Arena *arena = &workspace->arena;
    ExportRecord record = {resolved_output(workspace->fs, arena, parsed->options),
                           arena_text(arena, inlay_project_atlas_name(parsed->project, parsed->atlas)),
                           workspace->exports};
    const ExportRecord *kept =
        record.place && record.atlas ? arena_copy(arena, &record, sizeof record) : NULL;
    inlay_status status =
        kept ? run_strictly(workspace, parsed->options, exchange->log) : log_no_memory(exchange->log);
    status = status || may_replace ? status : refuse_foreign_files(workspace, parsed, record.place, exchange);
    status = status ? status : inlay_build_commit(workspace->build, exchange->log);
    workspace->exports = status ? workspace->exports : kept;
    return status;
}

inlay_status route_export(Workspace *workspace, Exchange *exchange) {
    const Json *request = exchange->json;
    ExportChoice choice = {request_text(request, "folder", ""), request_text(request, "name", ""),
                           request_text(request, "format", "")};
    ParsedProject parsed = {0};
    inlay_status status = workspace_require_project(workspace, exchange->log);
    status = status ? status : export_parse(workspace, choice, &parsed, exchange->log);
    workspace->job = exchange_job(exchange);
    status = status ? status : write_files(workspace, &parsed, request_wants(request, "replace"), exchange);
    workspace->job = 0;
    if (status == INLAY_OK) {
        buffer_char(&exchange->answer, '{');
        export_write_files(&exchange->answer, workspace->build, exchange->log);
    }
    inlay_project_destroy(parsed.project);
    return status;
}

// `warnings` may be NULL.
static bool split_messages(const inlay_log *from, inlay_log *errors, inlay_log *warnings) {
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(from, i)); i++) {
        if (message->status != INLAY_CANCELLED) {
            log_repeat(message->status ? errors : warnings, message, "");
        }
    }
    return inlay_log_message(errors, 0) != NULL;
}

// `choice` is NULL for the project's own.
static inlay_status export_dry_run(Workspace *workspace, const ExportChoice *choice, inlay_log *log) {
    ParsedProject chosen = {0};
    inlay_status status = choice ? export_parse(workspace, *choice, &chosen, log) : INLAY_OK;
    const inlay_options *options = choice ? chosen.options : workspace->parsed.options;
    if (status == INLAY_OK) {
        workspace->may_yield = true;
        status = run_strictly(workspace, options, log);
        workspace->may_yield = false;
        workspace->build_is_current = status == INLAY_OK && !choice && starts_at_full_scale(options);
    }
    inlay_project_destroy(chosen.project);
    // The files are worth listing in spite of these.
    if (status == INLAY_OK) {
        inlay_build_check_budget(workspace->build, log);
    }
    if (status == INLAY_OK && !choice) {
        check_output_is_unique(workspace->fs, &workspace->parsed, log);
    }
    return status;
}

static inlay_status write_outputs(Buffer *out, Workspace *workspace, const ExportChoice *choice,
                                  inlay_log *errors) {
    inlay_log *log = inlay_log_create();
    inlay_log *warnings = inlay_log_create();
    out->failed |= !log || !warnings;
    bool is_empty = workspace->build_is_current && inlay_build_summary(workspace->build)->frame_count == 0;
    bool cannot_export = out->failed || !workspace->folder || workspace->is_unreadable || is_empty;
    cannot_export |= (!choice || cannot_export) && split_messages(workspace->messages, errors, NULL);
    inlay_status status = cannot_export ? INLAY_BAD_INPUT : export_dry_run(workspace, choice, log);
    if (!cannot_export) {
        split_messages(log, errors, warnings);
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

inlay_status route_outputs(Workspace *workspace, Exchange *exchange) {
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

inlay_status route_findings(Workspace *workspace, Exchange *exchange) {
    inlay_findings *findings = inlay_findings_create();
    if (!findings) {
        return log_no_memory(exchange->log);
    }
    workspace_refresh(workspace);
    workspace_restore_build(workspace);
    bool has_art = workspace->build_is_current && inlay_build_summary(workspace->build)->frame_count > 0;
    workspace->may_yield = true;
    inlay_status status = has_art ? inlay_build_lint(workspace->build, findings, exchange->log) : INLAY_OK;
    workspace->may_yield = false;
    json_int(&exchange->answer, "{\"revision\":", workspace->revision);
    buffer_text(&exchange->answer, status ? ",\"findings\":null" : ",\"findings\":[");
    for (size_t i = 0; status == INLAY_OK && inlay_findings_item(findings, i); i++) {
        buffer_text(&exchange->answer, i ? "," : "");
        finding_write_json(&exchange->answer, inlay_findings_item(findings, i), true);
    }
    buffer_text(&exchange->answer, status ? "}" : "]}");
    inlay_findings_destroy(findings);
    return status == INLAY_CANCELLED ? INLAY_OK : status;
}
