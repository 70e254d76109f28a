// Taking in a dropped atlas or TexturePacker project. A browser tells no paths, so its files are copied.
#include "base/file.h"
#include "base/json_write.h"
#include "base/path.h"
#include "base/text.h"
#include "base/transaction.h"
#include "editor/core/converting.h"
#include "editor/core/merging.h"
#include "editor/core/newcomer.h"
#include "editor/core/routes.h"

#define IMPORTED "imported"

typedef struct Drop {
    Exchange *exchange;
    const char *folder; /**< New, so nothing in it is replaced. */
    FileToWrite *files;
    size_t count;
    bool lies_in_an_input; /**< The project's own folder is one. */
} Drop;

static const char *new_folder(Arena *arena, const char *first_name) {
    const char *stem = path_stem(arena, first_name);
    const char *folder = stem ? path_join(arena, IMPORTED, stem) : NULL;
    for (size_t number = 2;
         folder && (file_kind(AMBIENT_FILES, folder) != FILE_MISSING || file_is_link(AMBIENT_FILES, folder));
         number++) {
        folder = arena_printf(arena, IMPORTED "/%s-%zu", stem, number);
    }
    return folder;
}

static inlay_status fail_body(const Exchange *exchange) {
    return log_error(
        exchange->log, INLAY_BAD_INPUT, NOWHERE,
        "the body must be a line of JSON that maps each file's path to its size, then the files. "
        "A path has no colon, and no part that starts with a dot");
}

static inlay_status read_body(Drop *drop) {
    Exchange *exchange = drop->exchange;
    Arena *arena = &exchange->arena;
    Bytes rest = buffer_bytes(&exchange->body);
    const uint8_t *line_end = rest.size ? memchr(rest.data, '\n', rest.size) : NULL;
    Bytes line = {rest.data, line_end ? (size_t)(line_end - rest.data) + 1 : 0};
    JsonDocument list;
    inlay_status status = json_read(line, "", arena, &list, NULL);
    if (status != INLAY_OK || list.root->type != JSON_OBJECT || !list.root->first) {
        return status == INLAY_NO_MEMORY ? log_no_memory(exchange->log) : fail_body(exchange);
    }
    rest = (Bytes){rest.data + line.size, rest.size - line.size};
    Bytes *contents = ARENA_ARRAY(arena, Bytes, list.root->count);
    drop->files = ARENA_ARRAY(arena, FileToWrite, list.root->count);
    drop->folder = new_folder(arena, list.root->first->key);
    JSON_EACH (entry, list.root) {
        double size = -1;
        const char *path = drop->folder ? path_join(arena, drop->folder, entry->key) : NULL;
        if (!contents || !drop->files || !path) {
            return log_no_memory(exchange->log);
        }
        if (!is_plain_name(entry->key) || strchr(entry->key, '\\') || !entry->text ||
            !text_to_number(entry->text, &size) || !(size >= 0 && size <= (double)rest.size)) {
            return fail_body(exchange);
        }
        *contents = (Bytes){rest.data, (size_t)size};
        rest = (Bytes){rest.data + contents->size, rest.size - contents->size};
        drop->files[drop->count++] = (FileToWrite){path, contents++, 1};
    }
    return rest.size ? fail_body(exchange) : INLAY_OK;
}

// A folder goes only once it is empty.
static void remove_copy(const Drop *drop, const char *path) {
    while (path && *path && file_remove(AMBIENT_FILES, path) == 0) {
        path = path_parent(&drop->exchange->arena, path);
    }
}

static const char *missing_input(inlay_project *project) {
    for (size_t i = 0; inlay_project_options(project, i); i++) {
        const char *input = NULL;
        for (size_t j = 0; (input = inlay_options_get(inlay_project_options(project, i), "input", j)); j++) {
            if (file_kind(AMBIENT_FILES, input) == FILE_MISSING) {
                return input;
            }
        }
    }
    return NULL;
}

// Whether it is named like a page of this output, at any scale.
static bool is_page_of(const char *path, const inlay_options *options) {
    const char *output = inlay_options_get(options, "output", 0);
    size_t length = strcspn(output, "{");
    if (strncmp(path, output, length) != 0) {
        return false;
    }
    const char *rest = path + length;
    const char *number = rest + (*rest == '-');
    bool has_pages = output[length] || !inlay_options_is_set(options, "max-pages");
    rest = has_pages && char_is_digit(*number) ? number + strspn(number, "0123456789") : rest;
    return rest == path_extension(path) || *rest == '@';
}

// TexturePacker's own pages may lie among the art, where they would be packed as sprites.
static void remove_old_pages(const Drop *drop, inlay_project *project) {
    for (size_t i = 0; inlay_project_options(project, i); i++) {
        for (size_t j = 1; j < drop->count; j++) {
            if (is_page_of(drop->files[j].path, inlay_project_options(project, i))) {
                file_remove(AMBIENT_FILES, drop->files[j].path);
            }
        }
    }
}

static inlay_status add_project(Workspace *workspace, const Drop *drop) {
    inlay_log *log = drop->exchange->log;
    const char *path = drop->files[0].path;
    inlay_project *project = NULL;
    inlay_status status = inlay_project_import(path, workspace->file.path, &project, log);
    const char *missing = status ? NULL : missing_input(project);
    if (missing) {
        inlay_log_clear(log);
        status = log_error(log, INLAY_NOT_FOUND, IN_FILE(path_name(path)),
                           "its art, such as %s, did not come with it. Drop the folder that holds both, or "
                           "choose the file with Open",
                           path_name(missing));
    }
    if (status == INLAY_OK) {
        remove_old_pages(drop, project);
        status = merge_project(workspace, project, drop->folder, log);
    }
    inlay_project_destroy(project);
    return status;
}

// Together with the atlases that the project has, whose names it may clash with.
static inlay_status check_atlas(const inlay_options *current, const char *const *paths, size_t count,
                                inlay_log *log) {
    inlay_options *options = inlay_options_create();
    inlay_build *build = inlay_build_create();
    inlay_status status =
        options && build ? inlay_options_set(options, "effort", "fast", log) : log_no_memory(log);
    status = status ? status : inlay_options_set(options, "max-size", "16384", log);
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        status = inlay_options_set(options, "input", paths[i], log);
    }
    const char *input = NULL;
    bool lacks_memory = false;
    for (size_t i = 0; status == INLAY_OK && (input = inlay_options_get(current, "input", i)); i++) {
        status = inlay_atlas_detect(input, &lacks_memory) ? inlay_options_set(options, "input", input, log)
                                                          : INLAY_OK;
    }
    status = status ? status : lacks_memory ? log_no_memory(log) : inlay_build_arrange(build, options, log);
    inlay_build_destroy(build);
    inlay_options_destroy(options);
    return status;
}

// Whatever has the name of a page or of a data file belongs to the atlas, as hero.ase does to hero.json.
static bool belongs_to_atlas(Arena *arena, const inlay_atlas *atlas, const char *const *paths, size_t count,
                             const char *path, bool *lacks_memory) {
    const char *stem = path_stem(arena, path);
    *lacks_memory |= !stem;
    for (size_t i = 0; stem && (i < count || inlay_atlas_page(atlas, i - count)); i++) {
        const char *own = path_stem(arena, i < count ? paths[i] : inlay_atlas_page(atlas, i - count)->image);
        *lacks_memory |= !own;
        if (own && text_equal_any_case(own, stem)) {
            return true;
        }
    }
    return false;
}

static void write_addition(Buffer *edits, const char *path) {
    buffer_char(edits, edits->size ? ',' : '[');
    json_text(edits, "{\"op\":\"add\",\"path\":", path);
    buffer_char(edits, '}');
}

static const inlay_frame *find_displaced(const Workspace *workspace, const inlay_atlas *atlas,
                                         const Newcomer *newcomer, const char *path) {
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(workspace->build, i)); i++) {
        if (newcomer_displaces(newcomer, path, frame)) {
            return frame;
        }
    }
    for (size_t i = 0; (frame = inlay_atlas_frame(atlas, i)); i++) {
        if (newcomer_displaces(newcomer, path, frame)) {
            return frame;
        }
    }
    return NULL;
}

// One that could not be packed is named in the notes, and no copy of it stays.
static void add_loose_image(const Workspace *workspace, const Drop *drop, const inlay_atlas *atlas,
                            const char *path, Buffer *edits) {
    const char *name = path + strlen(drop->folder) + 1;
    Newcomer newcomer = {0};
    inlay_log *faults = inlay_log_create();
    inlay_status status = faults ? newcomer_try(&newcomer, workspace, path, name, faults) : INLAY_NO_MEMORY;
    const inlay_frame *displaced = status ? NULL : find_displaced(workspace, atlas, &newcomer, path);
    edits->failed |= status == INLAY_NO_MEMORY || (status && !inlay_log_message(faults, 0));
    if (displaced) {
        log_warning(drop->exchange->log, NOWHERE,
                    "%s is left out: there is a sprite \"%s\" already. Add it alone to choose between them",
                    name, displaced->name);
    } else if (status && !edits->failed) {
        log_warning(drop->exchange->log, NOWHERE, "%s is left out: %s", name,
                    inlay_log_message(faults, 0)->text);
    }
    if (displaced || status) {
        remove_copy(drop, path);
    } else if (!drop->lies_in_an_input) {
        write_addition(edits, path);
    }
    inlay_log_destroy(faults);
    newcomer_free(&newcomer);
}

static inlay_status check_names(const Workspace *workspace, const Drop *drop, const inlay_atlas *atlas) {
    TextMap names = {0};
    inlay_status status = INLAY_OK;
    const inlay_frame *frame = NULL;
    for (size_t i = 0; status == INLAY_OK && (frame = inlay_build_frame(workspace->build, i)); i++) {
        status = text_map_add(&names, frame->name, i) == TEXT_MAP_MISSING ? log_no_memory(drop->exchange->log)
                                                                          : INLAY_OK;
    }
    for (size_t i = 0; status == INLAY_OK && (frame = inlay_atlas_frame(atlas, i)); i++) {
        const inlay_frame *own = inlay_build_frame(workspace->build, text_map_find(&names, frame->name));
        if (own) {
            status = log_error(drop->exchange->log, INLAY_BAD_INPUT, IN_FILE(path_name(frame->file)),
                               "it has a sprite named \"%s\", and so has %s. Take that out first, or choose "
                               "this file with Open",
                               frame->name, own->file);
        }
    }
    text_map_free(&names);
    return status;
}

static inlay_status list_additions(const Workspace *workspace, const Drop *drop, const char *const *paths,
                                   size_t count, Buffer *edits) {
    inlay_atlas *atlas = NULL;
    if (inlay_atlas_open(paths, count, &atlas, NULL) != INLAY_OK) { // it was read a moment ago
        return log_no_memory(drop->exchange->log);
    }
    inlay_status status = check_names(workspace, drop, atlas);
    for (size_t i = 0; i < count; i++) {
        write_addition(edits, paths[i]);
    }
    for (size_t i = 0; status == INLAY_OK && i < drop->count; i++) {
        const char *path = drop->files[i].path;
        if (is_image_name(path) &&
            !belongs_to_atlas(&drop->exchange->arena, atlas, paths, count, path, &edits->failed)) {
            add_loose_image(workspace, drop, atlas, path, edits);
        }
    }
    buffer_char(edits, ']');
    inlay_atlas_destroy(atlas);
    return status;
}

static inlay_status add_atlas(Workspace *workspace, const Drop *drop) {
    Exchange *exchange = drop->exchange;
    const char **paths = ARENA_ARRAY(&exchange->arena, const char *, drop->count);
    if (!paths) {
        return log_no_memory(exchange->log);
    }
    size_t count = 0;
    bool lacks_memory = false;
    for (size_t i = 0; i < drop->count; i++) {
        if (inlay_atlas_detect(drop->files[i].path, &lacks_memory)) {
            paths[count++] = drop->files[i].path;
        }
    }
    if (lacks_memory) {
        return log_no_memory(exchange->log);
    }
    inlay_status status =
        count ? check_atlas(workspace->reading.options, paths, count, exchange->log)
              : log_error(exchange->log, INLAY_USAGE, NOWHERE, "none of these files is an atlas");
    Buffer edits = {0};
    status = status ? status : list_additions(workspace, drop, paths, count, &edits);
    status = status ? status : make_edits_from_text(workspace, &edits, exchange);
    buffer_free(&edits);
    return status;
}

inlay_status route_import(Workspace *workspace, Exchange *exchange, const Json *request) {
    Drop drop = {exchange};
    inlay_status status = workspace_require_project(workspace, exchange->log);
    status = status ? status : read_body(&drop);
    if (status != INLAY_OK) {
        return status;
    }
    const char *art = workspace_art_folder(workspace, &exchange->arena, &(bool){0});
    if (!art) {
        return log_no_memory(exchange->log);
    }
    drop.lies_in_an_input = text_equal(art, ".");
    workspace_restore_build(workspace);
    size_t failed = 0;
    int error = files_write_together(AMBIENT_FILES, drop.files, drop.count, &failed);
    if (error) {
        return log_error(exchange->log, INLAY_CANNOT_WRITE, IN_FILE(drop.files[failed].path),
                         "cannot be written: %s", file_error_text(error));
    }
    status = (is_tps_name(drop.files[0].path) ? add_project : add_atlas)(workspace, &drop);
    for (size_t i = 0; status != INLAY_OK && i < drop.count; i++) {
        remove_copy(&drop, drop.files[i].path);
    }
    return status ? status : route_state_with_notes(workspace, exchange, request);
}
