// The route that writes the output files.
#include "base/file.h"
#include "base/json_write.h"
#include "base/text.h"
#include "editor/core/exporting.h"
#include "editor/core/routes.h"

#include <stdlib.h>

// A page's mark holds only its name, so it cannot tell apart the atlases that are exported under one name.
static const char *other_atlas_at(const Workspace *workspace, const Reading *reading, const char *place,
                                  bool *lacks_memory) {
    const char *own = inlay_project_atlas_name(reading->project, reading->atlas);
    const char *owner = reading_rival(reading, lacks_memory);
    for (const PastExport *past = workspace->exports; past && !owner; past = past->earlier) {
        if (text_equal(past->place, place)) {
            return text_equal(past->atlas, own) ? NULL : past->atlas;
        }
    }
    return owner;
}

static inlay_status refuse_foreign_files(const Workspace *workspace, const Reading *reading,
                                         const char *place, Exchange *exchange) {
    bool lacks_memory = false;
    const char *owner = other_atlas_at(workspace, reading, place, &lacks_memory);
    size_t count = 0;
    const inlay_output *output = NULL;
    for (const inlay_build *build = workspace->build; build; build = inlay_build_variant(build, 1)) {
        for (size_t i = 0; (output = inlay_build_output(build, i)); i++) {
            if (file_kind(AMBIENT_FILES, output->path) != FILE_MISSING &&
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

static inlay_status write_files(Workspace *workspace, const Reading *reading, bool may_replace,
                                Exchange *exchange) {
    Arena *arena = &workspace->arena;
    PastExport record = {output_place(arena, reading->options),
                         arena_text(arena, inlay_project_atlas_name(reading->project, reading->atlas)),
                         workspace->exports};
    const PastExport *kept = record.place && record.atlas ? arena_copy(arena, &record, sizeof record) : NULL;
    inlay_status status =
        kept ? run_strictly(workspace, reading->options, exchange->log) : log_no_memory(exchange->log);
    status =
        status || may_replace ? status : refuse_foreign_files(workspace, reading, record.place, exchange);
    status = status ? status : inlay_build_commit(workspace->build, exchange->log);
    workspace->exports = status ? workspace->exports : kept;
    return status;
}

inlay_status route_export(Workspace *workspace, Exchange *exchange, const Json *request) {
    ExportChoice choice = {request_text(request, "folder", ""), request_text(request, "name", ""),
                           request_text(request, "format", "")};
    Reading reading = {0};
    inlay_status status = workspace_require_project(workspace, exchange->log);
    status = status ? status : export_read(workspace, choice, &reading, exchange->log);
    workspace->job = (int)strtol(request_text(request, "job", "0"), NULL, 10);
    status = status ? status : write_files(workspace, &reading, request_wants(request, "replace"), exchange);
    workspace->job = 0;
    if (status == INLAY_OK) {
        buffer_char(&exchange->answer, '{');
        export_write_files(&exchange->answer, workspace->build, exchange->log);
    }
    inlay_project_destroy(reading.project);
    return status;
}
