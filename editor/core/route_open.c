// The route that opens a project, or chooses one of its atlases.
#include "base/file.h"
#include "base/json_write.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/converting.h"
#include "editor/core/opening.h"
#include "editor/core/recent.h"
#include "editor/core/routes.h"

static bool note_entry(void *context, const char *name, FileKind kind) {
    (void)kind;
    *(bool *)context |= name[0] != '.';
    return !*(bool *)context;
}

static inlay_status check_unused(const char *path, Exchange *exchange) {
    bool is_used =
        file_kind(AMBIENT_FILES, path) != FILE_MISSING && file_kind(AMBIENT_FILES, path) != FILE_FOLDER;
    folder_list(AMBIENT_FILES, path, note_entry, &is_used);
    if (!is_used) {
        return INLAY_OK;
    }
    const char *project = path_join(&exchange->arena, path, USUAL_PROJECT);
    bool is_project = project && file_kind(AMBIENT_FILES, project) == FILE_REGULAR;
    json_string(&exchange->files, path);
    return log_error(exchange->log, EDITOR_EXISTS, NOWHERE,
                     "there is already a %s named \"%s\" here. Choose another name%s",
                     is_project                                      ? "project"
                     : file_kind(AMBIENT_FILES, path) == FILE_FOLDER ? "folder"
                                                                     : "file",
                     path_name(path), file_kind(AMBIENT_FILES, path) == FILE_FOLDER ? ", or use Open" : "");
}

static inlay_status open_path(Workspace *workspace, const char *path, bool creates, inlay_log *log) {
    int error = creates && file_kind(AMBIENT_FILES, path) == FILE_MISSING ? folder_create(path) : 0;
    if (error) {
        return log_error(log, INLAY_CANNOT_WRITE, IN_FILE(path), "cannot be made: %s",
                         file_error_text(error));
    }
    inlay_status status = file_kind(AMBIENT_FILES, path) == FILE_FOLDER ? open_folder(workspace, path, log)
                          : can_convert(path) ? open_converted(workspace, path, NULL, log)
                                              : workspace_open(workspace, path, (Bytes){0}, NULL, log);
    return status || !creates ? status
                              : project_file_save(&workspace->file, project_file_text(&workspace->file), log);
}

inlay_status route_open(Workspace *workspace, Exchange *exchange, const Json *request) {
    const char *atlas = request_text(request, "atlas", NULL);
    const char *path = request_text(request, "path", atlas ? NULL : ".");
    double index = 0;
    if (atlas && (!text_to_number(atlas, &index) || index < 0 || index > INT32_MAX)) {
        return log_error(exchange->log, INLAY_USAGE, NOWHERE, "\"atlas\" must be an index");
    }
    // Opening changes the current folder.
    const char *whole = path ? file_resolve(AMBIENT_FILES, &exchange->arena, path) : NULL;
    bool is_new = request_wants(request, "new");
    inlay_status status = path && is_new ? check_unused(path, exchange) : INLAY_OK;
    if (status == INLAY_OK && path &&
        (status = open_path(workspace, path, is_new || request_wants(request, "create"), exchange->log)) ==
            INLAY_OK) {
        recent_add(workspace->file.is_saved ? workspace->path : whole);
    }
    status = status ? status : workspace_choose_atlas(workspace, (size_t)index, exchange->log);
    workspace_refresh(workspace);
    return status ? status : route_state_with_notes(workspace, exchange, request);
}
