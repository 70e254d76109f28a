// Copying a dropped image into the project's art folder.
#include "base/file.h"
#include "base/glob.h"
#include "base/json_write.h"
#include "base/path.h"
#include "base/system.h"
#include "base/text.h"
#include "base/transaction.h"
#include "editor/core/newcomer.h"
#include "editor/core/routes.h"

static inlay_status check_place(Exchange *exchange, const char *art, const char *name, const char *path) {
    if (!is_plain_name(name)) {
        return log_error(
            exchange->log, INLAY_USAGE, IN_FILE(*name ? name : NULL),
            "a name must be a path below the art folder, with no colon and no part that starts with a dot");
    }
    if (!is_image_name(name)) {
        return log_error(exchange->log, INLAY_BAD_INPUT, IN_FILE(name),
                         "it is not an image that inlay reads. Export it as PNG");
    }
    const char *real_art = file_resolve(AMBIENT_FILES, &exchange->arena, art);
    const char *real_path = file_resolve(AMBIENT_FILES, &exchange->arena, path);
    const char *below = real_art && real_path ? path_relative(&exchange->arena, real_art, real_path) : NULL;
    if (below && path_leads_out(below)) {
        return log_error(exchange->log, INLAY_USAGE, IN_FILE(path),
                         "a link would take it out of the art folder. Copy it there yourself");
    }
    return below ? INLAY_OK : log_no_memory(exchange->log);
}

static inlay_status write_body(Exchange *exchange, const char *path) {
    Bytes body = buffer_bytes(&exchange->body);
    size_t failed = 0;
    int error = files_write_together(AMBIENT_FILES, &(FileToWrite){path, &body, 1}, 1, &failed);
    return error ? log_error(exchange->log, INLAY_CANNOT_WRITE, IN_FILE(path), "cannot be written: %s",
                             file_error_text(error))
                 : INLAY_OK;
}

// It is tried in a hidden folder, so that one which cannot be read replaces and stops nothing. The path below
// that is the same, and so are its sprites' names.
static inlay_status try_image(Newcomer *newcomer, const Workspace *workspace, Exchange *exchange,
                              const char *art, const char *name) {
    Arena *arena = &exchange->arena;
    const char *real_art = file_resolve(AMBIENT_FILES, arena, art);
    const char *folder =
        real_art ? arena_printf(arena, ".inlay-%ld.upload/%s", system_process_id(), path_name(real_art))
                 : NULL;
    char *path = folder ? path_join(arena, folder, name) : NULL;
    char *emptied = path ? arena_text(arena, path) : NULL;
    if (!emptied) {
        return log_no_memory(exchange->log);
    }
    char *guides = strstr(path + (path_name(path) - path), ".9.");
    if (guides) { // without its neighbours, the ninth frame would be taken for a nine-patch
        *guides = '_';
    }
    inlay_status status = write_body(exchange, path);
    status = status ? status : newcomer_try(newcomer, workspace, folder, name, exchange->log);
    file_remove(AMBIENT_FILES, path);
    for (char *slash = NULL; (slash = strrchr(emptied, '/'));) {
        *slash = '\0';
        file_remove(AMBIENT_FILES, emptied);
    }
    return status;
}

static bool has_namesake_on_disk(const char *path, Arena *arena) {
    for (size_t i = 0; inlay_codec(i); i++) {
        for (const char *const *extension = inlay_codec(i)->extensions; *extension; extension++) {
            const char *other =
                arena_printf(arena, "%.*s%s", (int)(path_extension(path) - path), path, *extension);
            if (!other || (!text_equal(other, path) && file_kind(AMBIENT_FILES, other) == FILE_REGULAR)) {
                return true;
            }
        }
    }
    return false;
}

// Lists their files in the exchange, and the edit that takes them out in `edits`. A file that came `along`
// with the upload is meant to lie beside it.
static void find_displaced(Workspace *workspace, Exchange *exchange, const Newcomer *newcomer,
                           const char *path, const char *along, Buffer *edits) {
    if (has_namesake_on_disk(path, &exchange->arena)) { // it may be of this very series of uploads
        workspace_refresh(workspace);
    }
    workspace_restore_build(workspace);
    TextMap files = {0};
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(workspace->build, i)); i++) {
        if (!newcomer_displaces(newcomer, path, frame) ||
            (have_one_stem(path, frame->file) && text_equal(path_name(frame->file), along))) {
            continue;
        }
        json_text(edits, edits->size ? "," : "[{\"op\":\"exclude\",\"names\":[", frame->name);
        size_t first = text_map_add(&files, frame->file, i);
        edits->failed |= first == TEXT_MAP_MISSING;
        if (first == i) {
            json_text(&exchange->files, exchange->files.size ? "," : "", frame->file);
        }
    }
    if (edits->size) {
        buffer_text(edits, "]}]");
    }
    text_map_free(&files);
}

static inlay_status make_way(Workspace *workspace, Exchange *exchange, const Newcomer *newcomer,
                             const char *path) {
    const char *replace = http_query(exchange, "replace");
    const char *along = http_query(exchange, "along");
    if (!replace || !along) {
        return log_no_memory(exchange->log);
    }
    bool exists = file_kind(AMBIENT_FILES, path) != FILE_MISSING;
    if (exists) {
        json_string(&exchange->files, path);
    }
    Buffer edits = {0};
    find_displaced(workspace, exchange, newcomer, path, along, &edits);
    if (!edits.failed && (exists || edits.size) && !text_equal(replace, "true")) {
        buffer_free(&edits);
        return log_error(exchange->log, EDITOR_EXISTS, IN_FILE(path), "%s",
                         exists ? "it already exists" : "it would take the place of another file's sprites");
    }
    buffer_free(&exchange->files);
    workspace->awaits_upload = true;
    inlay_status status =
        edits.size || edits.failed ? make_edits_from_text(workspace, &edits, exchange) : INLAY_OK;
    workspace->awaits_upload = false;
    return status;
}

static bool is_excluded_by(const inlay_options *options, const char *pattern) {
    const char *entry = NULL;
    for (size_t i = 0; (entry = inlay_options_get(options, "exclude", i)); i++) {
        if (text_equal(entry, pattern)) {
            return true;
        }
    }
    return false;
}

// Makes sure that the atlas has the file: its folder may not be an input yet, or it may have been taken out.
static inlay_status take_in(Workspace *workspace, Exchange *exchange, const char *new_input,
                            const char *path) {
    const char *exclusion = glob_for_file(&exchange->arena, path);
    const char *pattern =
        exclusion && is_excluded_by(workspace->reading.options, exclusion) ? exclusion : NULL;
    if (!exclusion || (!new_input && !pattern)) {
        return exclusion ? INLAY_OK : log_no_memory(exchange->log);
    }
    Buffer text = {0};
    buffer_char(&text, '[');
    if (new_input) {
        json_text(&text, "{\"op\":\"add\",\"path\":", new_input);
        buffer_text(&text, pattern ? "}," : "}");
    }
    if (pattern) {
        json_text(&text, "{\"op\":\"include\",\"patterns\":[", pattern);
        buffer_text(&text, "]}");
    }
    buffer_char(&text, ']');
    return make_edits_from_text(workspace, &text, exchange);
}

inlay_status route_upload(Workspace *workspace, Exchange *exchange, const Json *request) {
    (void)request;
    inlay_log *log = exchange->log;
    // Packing again is left until a series of uploads has ended.
    inlay_status status =
        workspace->folder && !workspace->is_broken ? INLAY_OK : workspace_require_project(workspace, log);
    if (status != INLAY_OK) {
        return status;
    }
    bool is_input = false;
    const char *art = workspace_art_folder(workspace, &exchange->arena, &is_input);
    const char *name = path_use_slashes(http_query(exchange, "name"));
    const char *path =
        art && name ? path_join(&exchange->arena, text_equal(art, ".") ? "" : art, name) : NULL;
    Newcomer newcomer = {0};
    status = path ? check_place(exchange, art, name, path) : log_no_memory(log);
    status = status ? status : try_image(&newcomer, workspace, exchange, art, name);
    status = status ? status : make_way(workspace, exchange, &newcomer, path);
    newcomer_free(&newcomer);
    status = status ? status : write_body(exchange, path);
    workspace->is_due |= status == INLAY_OK;
    status = status ? status : take_in(workspace, exchange, is_input ? NULL : art, path);
    json_text(&exchange->answer, "{\"path\":", path);
    buffer_text(&exchange->answer, newcomer.needs_cutting ? ",\"needsCutting\":true}" : "}");
    return status;
}
