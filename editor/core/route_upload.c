// The routes that take dropped files. A browser tells no paths, so the files are copied: an image into the
// art folder, and an atlas or a TexturePacker project into a new folder, whose atlases then join the project.
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/editing.h"
#include "editor/core/flags.h"
#include "editor/core/routes.h"
#include "editor/core/state.h"

/** A file that is packed alone before it joins the atlas, to learn which sprites it would replace. */
typedef struct NewImage {
    inlay_build *build;
    TextMap names;      /**< Of its sprites. */
    bool needs_cutting; /**< It can be read, but fits no page. */
} NewImage;

typedef struct Override {
    const char *name, *value; /**< A NULL value clears the option. */
} Override;

static inlay_status pack_alone(const Host *host, inlay_build *build, const inlay_options *settings,
                               const Override *overrides, size_t count, inlay_log *log) {
    inlay_options *options = flags_copy(host, settings);
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < count && options && status == INLAY_OK; i++) {
        flags_drop(host, &options, overrides[i].name);
        if (options && overrides[i].value) {
            status = inlay_options_set(options, overrides[i].name, overrides[i].value, log);
        }
    }
    status = status ? status : options ? inlay_build_arrange(build, options, log) : log_no_memory(log);
    inlay_options_destroy(options);
    return status;
}

// Packs this input alone, with the atlas's options. Only errors reach the log, under the name `label`.
static inlay_status new_image_pack(NewImage *image, const Workspace *workspace, const char *input,
                                   const char *label, inlay_log *log) {
    // The last three make room for the largest picture that can be read.
    const Override overrides[] = {{"input", input}, {"exclude"}, {"effort", "fast"},
                                  {"keep-layout"},  {"size"},    {"max-size", "16384"},
                                  {"scale", "0.25"}};
    const inlay_options *options = workspace->parsed.options;
    inlay_log *own = inlay_log_create();
    image->build = own ? inlay_build_create_with(workspace->host) : NULL;
    inlay_status status = image->build ? pack_alone(workspace->host, image->build, options, overrides,
                                                    COUNT_OF(overrides) - 3, own)
                                       : INLAY_NO_MEMORY;
    if (status != INLAY_OK && status != INLAY_NO_MEMORY) {
        inlay_status again =
            pack_alone(workspace->host, image->build, options, overrides, COUNT_OF(overrides), NULL);
        image->needs_cutting = again == INLAY_OK;
        status = again == INLAY_OK || again == INLAY_NO_MEMORY ? again : status;
    }
    status = status || index_frames(image->build, &image->names) ? status : INLAY_NO_MEMORY;
    const inlay_message *message = NULL;
    for (size_t i = 0; status && status != INLAY_NO_MEMORY && (message = inlay_log_message(own, i)); i++) {
        if (message->severity == INLAY_ERROR) {
            log_add(log, INLAY_ERROR, status, IN_FILE(label), "%s", message->text);
        }
    }
    inlay_log_destroy(own);
    return status == INLAY_NO_MEMORY ? log_no_memory(log) : status;
}

static void new_image_free(NewImage *image) {
    text_map_free(&image->names);
    inlay_build_destroy(image->build);
}

static bool have_same_stem(const char *a, const char *b) {
    size_t length = (size_t)(path_extension(a) - a);
    return length == (size_t)(path_extension(b) - b) && strncmp(a, b, length) == 0;
}

// Whether a sprite of the atlas could not stay once the file lies at `path`. Beside hero.png, hero.aseprite
// is not packed at all, whatever its sprites are called.
static bool new_image_replaces(const NewImage *image, const char *path, const inlay_frame *frame) {
    if (!frame->file || text_equal(frame->file, path)) {
        return false;
    }
    return text_map_find(&image->names, frame->name) != TEXT_MAP_MISSING ||
           (have_same_stem(path, frame->file) && is_image_name(frame->file) &&
            is_working_file_name(path) != is_working_file_name(frame->file));
}

static inlay_status check_place(const Files *fs, Exchange *exchange, const char *art, const char *name,
                                const char *path) {
    if (!is_plain_name(name)) {
        return log_error(
            exchange->log, INLAY_USAGE, IN_FILE(*name ? name : NULL),
            "a name must be a path below the art folder, with no colon and no part that starts with a dot");
    }
    if (!is_image_name(name)) {
        return log_error(exchange->log, INLAY_BAD_INPUT, IN_FILE(name),
                         "it is not an image that inlay reads. Export it as PNG");
    }
    const char *real_art = file_resolve(fs, &exchange->arena, art);
    const char *real_path = file_resolve(fs, &exchange->arena, path);
    const char *below = real_art && real_path ? path_relative(&exchange->arena, real_art, real_path) : NULL;
    if (below && path_leads_out(below)) {
        return log_error(exchange->log, INLAY_USAGE, IN_FILE(path),
                         "a link would take it out of the art folder. Copy it there yourself");
    }
    return below ? INLAY_OK : log_no_memory(exchange->log);
}

// `wanted`, or that with a number. NULL if memory runs out, or `wanted` is NULL.
static const char *unused_path(const Files *fs, Arena *arena, const char *wanted) {
    const char *path = wanted;
    for (size_t number = 2; path && (file_kind(fs, path) != FILE_MISSING || file_is_link(fs, path));
         number++) {
        path = arena_printf(arena, "%s-%zu", wanted, number);
    }
    return path;
}

static inlay_status write_body(const Files *fs, const Exchange *exchange, const char *path) {
    return write_all_files(fs, &(FileToWrite){path, &exchange->request->body, 1}, 1, exchange->log);
}

// It is tried in a hidden folder, so that one which cannot be read replaces and stops nothing. The path below
// that is the same, and so are its sprites' names.
static inlay_status try_image(NewImage *image, const Workspace *workspace, Exchange *exchange,
                              const char *art, const char *name) {
    Arena *arena = &exchange->arena;
    const char *real_art = file_resolve(workspace->fs, arena, art);
    const char *hidden = unused_path(workspace->fs, arena, ".inlay-upload");
    const char *folder = real_art && hidden ? path_join(arena, hidden, path_name(real_art)) : NULL;
    char *path = folder ? path_join(arena, folder, name) : NULL;
    char *parents = path ? arena_text(arena, path) : NULL; // copied now, so that cleaning up needs no memory
    if (!parents) {
        return log_no_memory(exchange->log);
    }
    char *guides = strstr(path + (path_name(path) - path), ".9.");
    if (guides) { // without its neighbours, the ninth frame would be taken for a nine-patch
        *guides = '_';
    }
    inlay_status status = write_body(workspace->fs, exchange, path);
    status = status ? status : new_image_pack(image, workspace, folder, name, exchange->log);
    file_remove(workspace->fs, path);
    for (char *slash = NULL; (slash = strrchr(parents, '/'));) {
        *slash = '\0';
        file_remove(workspace->fs, parents);
    }
    return status;
}

static bool has_file_with_same_stem(const Files *fs, const char *path, Arena *arena) {
    for (size_t i = 0; inlay_codec(i); i++) {
        for (const char *const *extension = inlay_codec(i)->extensions; *extension; extension++) {
            const char *other =
                arena_printf(arena, "%.*s%s", (int)(path_extension(path) - path), path, *extension);
            if (!other || (!text_equal(other, path) && file_kind(fs, other) == FILE_REGULAR)) {
                return true;
            }
        }
    }
    return false;
}

// Lists their files in the exchange, and the edit that takes them out in `edits`. A file that came `along`
// with the upload is meant to lie beside it.
static void list_replaced(Workspace *workspace, Exchange *exchange, const NewImage *image, const char *path,
                          const char *along, Buffer *edits) {
    // Such a file may have come in this series of uploads, and not be packed yet.
    if (has_file_with_same_stem(workspace->fs, path, &exchange->arena)) {
        workspace_refresh(workspace);
    }
    workspace_restore_build(workspace);
    TextMap files = {0};
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(workspace->build, i)); i++) {
        if (!new_image_replaces(image, path, frame) ||
            (have_same_stem(path, frame->file) && text_equal(path_name(frame->file), along))) {
            continue;
        }
        json_text(edits, edits->size ? "," : ",{\"op\":\"exclude\",\"names\":[", frame->name);
        size_t first = text_map_add(&files, frame->file, i);
        edits->failed |= first == TEXT_MAP_MISSING;
        if (first == i) {
            json_text(&exchange->files, exchange->files.size ? "," : "", frame->file);
        }
    }
    if (edits->size) {
        buffer_text(edits, "]}");
    }
    text_map_free(&files);
}

static inlay_status exclude_replaced(Workspace *workspace, Exchange *exchange, const NewImage *image,
                                     const char *path) {
    const char *replace = exchange_query(exchange, "replace");
    const char *along = exchange_query(exchange, "along");
    if (!replace || !along) {
        return log_no_memory(exchange->log);
    }
    bool exists = file_kind(workspace->fs, path) != FILE_MISSING;
    if (exists) {
        json_string(&exchange->files, path);
    }
    Buffer edits = {0};
    list_replaced(workspace, exchange, image, path, along, &edits);
    if (!edits.failed && (exists || edits.size) && !text_equal(replace, "true")) {
        buffer_free(&edits);
        return log_error(exchange->log, EDITOR_EXISTS, IN_FILE(path), "%s",
                         exists ? "it already exists" : "it would take the place of another file's sprites");
    }
    buffer_free(&exchange->files);
    workspace->may_become_empty = true;
    inlay_status status =
        edits.size || edits.failed ? make_edits_from_text(workspace, &edits, exchange) : INLAY_OK;
    workspace->may_become_empty = false;
    return status;
}

static void write_addition(Buffer *edits, const char *path) {
    json_text(edits, ",{\"op\":\"add\",\"path\":", path);
    buffer_char(edits, '}');
}

// Makes sure that the atlas has the file: its folder may not be an input yet, or it may have been taken out.
static inlay_status include_upload(Workspace *workspace, Exchange *exchange, const char *new_input,
                                   const char *path) {
    const char *pattern = glob_for_file(&exchange->arena, path);
    Buffer text = {.failed = !pattern};
    if (new_input) {
        write_addition(&text, new_input);
    }
    const char *entry = NULL;
    for (size_t i = 0; pattern && (entry = inlay_options_get(workspace->parsed.options, "exclude", i)); i++) {
        if (text_equal(entry, pattern)) {
            json_text(&text, ",{\"op\":\"include\",\"patterns\":[", pattern);
            buffer_text(&text, "]}");
            break;
        }
    }
    return text.size || text.failed ? make_edits_from_text(workspace, &text, exchange) : INLAY_OK;
}

inlay_status route_upload(Workspace *workspace, Exchange *exchange) {
    inlay_log *log = exchange->log;
    // Packing again is left until a series of uploads has ended.
    inlay_status status =
        workspace->folder && !workspace->is_unreadable ? INLAY_OK : workspace_require_project(workspace, log);
    if (status != INLAY_OK) {
        return status;
    }
    bool is_input = false;
    const char *art = workspace_art_folder(workspace, &exchange->arena, &is_input);
    const char *name = path_use_slashes(exchange_query(exchange, "name"));
    const char *path =
        art && name ? path_join(&exchange->arena, text_equal(art, ".") ? "" : art, name) : NULL;
    NewImage image = {0};
    status = path ? check_place(workspace->fs, exchange, art, name, path) : log_no_memory(log);
    status = status ? status : try_image(&image, workspace, exchange, art, name);
    status = status ? status : exclude_replaced(workspace, exchange, &image, path);
    new_image_free(&image);
    status = status ? status : write_body(workspace->fs, exchange, path);
    workspace->needs_refresh |= status == INLAY_OK;
    status = status ? status : include_upload(workspace, exchange, is_input ? NULL : art, path);
    json_text(&exchange->answer, "{\"path\":", path);
    buffer_text(&exchange->answer, image.needs_cutting ? ",\"needsCutting\":true}" : "}");
    return status;
}

/** Bringing a converted TexturePacker project into the open one. */
typedef struct Merge {
    Workspace *workspace;
    JsonEdit project, converted;
    const char *folder;
    inlay_log *log;
} Merge;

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
    move_output(merge, root, folder);
    for (const Json *sheet = atlas_entry(root, 0); sheet; sheet = sheet->next) {
        move_output(merge, sheet, folder);
    }
    return json_edit_apply(&merge->converted, merge->log);
}

// An output that the user has chosen stays.
static inlay_status adopt_settings(Merge *merge) {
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

// What the top level says goes into an atlas of its own, so that the new ones do not inherit it.
static inlay_status nest_only_atlas(Merge *merge) {
    JsonEdit *project = &merge->project;
    const Json *root = project->document.root;
    Buffer text = {0};
    buffer_text(&text, "[\n    ");
    project_write_atlas(&text, root, NULL);
    buffer_text(&text, "\n  ]");
    JSON_EACH (member, root) {
        if (project_key_is_for_atlas(member->key)) {
            json_edit_remove(project, root, member);
        }
    }
    json_edit_append(project, root, "atlases", json_edit_keep(project, &text));
    return json_edit_apply(project, merge->log);
}

// An atlas whose input is the project's own folder would pack the copied art too.
static void exclude_copied_art(Merge *merge, const Json *atlas) {
    JsonEdit *project = &merge->project;
    const inlay_options *options = merge->workspace->parsed.options;
    const char *art = workspace_art_folder(merge->workspace, &project->arena, &(bool){0});
    project->failed |= !art;
    if (!art || !text_equal(art, ".")) {
        return;
    }
    const Json *old = find_member(atlas, "exclude");
    Buffer text = {0};
    buffer_text(&text, old && json_list_replaces(old) ? "[null, " : "[");
    for (size_t i = 0; inlay_options_get(options, "exclude", i); i++) {
        json_string(&text, inlay_options_get(options, "exclude", i));
        buffer_text(&text, ", ");
    }
    const char *pattern = glob_escape(&project->arena, merge->folder);
    project->failed |= !pattern;
    json_string(&text, pattern);
    buffer_char(&text, ']');
    editing_put(&(Editing){.project = project}, atlas, "exclude", json_edit_keep(project, &text));
}

// Each goes by the name of its output.
static inlay_status add_atlases(Merge *merge) {
    JsonEdit *project = &merge->project;
    inlay_status status = move_outputs(merge, path_join(&merge->converted.arena, merge->folder, "packed"));
    status = status || find_member(project->document.root, "atlases") ? status : nest_only_atlas(merge);
    if (status != INLAY_OK) {
        return status;
    }
    exclude_copied_art(merge, atlas_entry(project->document.root, merge->workspace->parsed.atlas));
    const Json *sheet = atlas_entry(merge->converted.document.root, 0);
    do {
        Buffer text = {0};
        project_write_atlas(&text, merge->converted.document.root, sheet);
        json_edit_append(project, find_member(project->document.root, "atlases"), NULL,
                         json_edit_keep(project, &text));
    } while (sheet && (sheet = sheet->next));
    return INLAY_OK;
}

// A project with no inputs takes over the converted one's settings; any other gains its atlases, and switches
// to the first. `folder` holds its art. It is one step to undo.
static inlay_status merge_project(Workspace *workspace, const inlay_project *converted, const char *folder,
                                  inlay_log *log) {
    Merge merge = {workspace, .folder = folder, .log = log};
    const char *text = inlay_project_text(converted);
    const char *path = workspace->file.path;
    inlay_status status = workspace_edit_text(workspace, &merge.project, log);
    status = status
                 ? status
                 : json_edit_open(&merge.converted, (Bytes){(const uint8_t *)text, strlen(text)}, path, log);
    size_t first_new = 0;
    if (status == INLAY_OK && (inlay_options_get(workspace->parsed.options, "input", 0) ||
                               find_member(merge.project.document.root, "atlases"))) {
        while (inlay_project_options(workspace->parsed.project, first_new)) {
            first_new++;
        }
    }
    status = status ? status : first_new ? add_atlases(&merge) : adopt_settings(&merge);
    status = status ? status : json_edit_apply(&merge.project, log);
    status = status ? status : workspace_change(workspace, buffer_bytes(&merge.project.file), true, log);
    json_edit_free(&merge.project);
    json_edit_free(&merge.converted);
    return status ? status : workspace_choose_atlas(workspace, first_new, log);
}

/** The files of one `import`, and where they are copied. */
typedef struct Drop {
    const Host *host;
    Exchange *exchange;
    const char *folder; /**< New, so nothing in it is replaced. */
    FileToWrite *files;
    size_t count;
    bool lies_in_an_input; /**< The project's own folder is one. */
} Drop;

static inlay_status fail_body(const Exchange *exchange) {
    return log_error(
        exchange->log, INLAY_BAD_INPUT, NOWHERE,
        "the body must be a line of JSON that maps each file's path to its size, then the files. "
        "A path has no colon, and no part that starts with a dot");
}

static inlay_status read_body(Drop *drop) {
    Exchange *exchange = drop->exchange;
    Arena *arena = &exchange->arena;
    Bytes rest = exchange->request->body;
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
    const char *stem = path_stem(arena, list.root->first->key);
    drop->folder = stem ? unused_path(drop->host->files, arena, path_join(arena, "imported", stem)) : NULL;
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

// Also removes each folder above it that this leaves empty.
static void remove_copy(const Drop *drop, const char *path) {
    while (path && *path && file_remove(drop->host->files, path) == 0) {
        path = path_parent(&drop->exchange->arena, path);
    }
}

static const char *missing_input(const Files *fs, inlay_project *project) {
    for (size_t i = 0; inlay_project_options(project, i); i++) {
        const char *input = NULL;
        for (size_t j = 0; (input = inlay_options_get(inlay_project_options(project, i), "input", j)); j++) {
            if (file_kind(fs, input) == FILE_MISSING) {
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
                file_remove(drop->host->files, drop->files[j].path);
            }
        }
    }
}

static inlay_status add_project(Workspace *workspace, const Drop *drop) {
    inlay_log *log = drop->exchange->log;
    const char *path = drop->files[0].path;
    inlay_project *project = NULL;
    inlay_status status =
        inlay_project_import_with(workspace->host, path, workspace->file.path, &project, log);
    const char *missing = status ? NULL : missing_input(workspace->fs, project);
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
static inlay_status check_atlas(const Host *host, const inlay_options *current, const char *const *paths,
                                size_t count, inlay_log *log) {
    inlay_options *options = inlay_options_create_with(host);
    inlay_build *build = inlay_build_create_with(host);
    inlay_status status =
        options && build ? inlay_options_set(options, "effort", "fast", log) : log_no_memory(log);
    status = status ? status : inlay_options_set(options, "max-size", "16384", log);
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        status = inlay_options_set(options, "input", paths[i], log);
    }
    const char *input = NULL;
    bool lacks_memory = false;
    for (size_t i = 0; status == INLAY_OK && (input = inlay_options_get(current, "input", i)); i++) {
        status = inlay_atlas_detect_with(host, input, &lacks_memory)
                     ? inlay_options_set(options, "input", input, log)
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

static const inlay_frame *find_replaced(const Workspace *workspace, const inlay_atlas *atlas,
                                        const NewImage *image, const char *path) {
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(workspace->build, i)); i++) {
        if (new_image_replaces(image, path, frame)) {
            return frame;
        }
    }
    for (size_t i = 0; (frame = inlay_atlas_frame(atlas, i)); i++) {
        if (new_image_replaces(image, path, frame)) {
            return frame;
        }
    }
    return NULL;
}

// One that could not be packed is named in the notes, and no copy of it stays.
static void add_loose_image(const Workspace *workspace, const Drop *drop, const inlay_atlas *atlas,
                            const char *path, Buffer *edits) {
    const char *name = path + strlen(drop->folder) + 1;
    NewImage image = {0};
    inlay_log *errors = inlay_log_create();
    inlay_status status = errors ? new_image_pack(&image, workspace, path, name, errors) : INLAY_NO_MEMORY;
    const inlay_frame *replaced = status ? NULL : find_replaced(workspace, atlas, &image, path);
    edits->failed |= status == INLAY_NO_MEMORY || (status && !inlay_log_message(errors, 0));
    if (replaced) {
        log_warning(drop->exchange->log, NOWHERE,
                    "%s is left out: there is a sprite \"%s\" already. Add it alone to choose between them",
                    name, replaced->name);
    } else if (status && !edits->failed) {
        log_warning(drop->exchange->log, NOWHERE, "%s is left out: %s", name,
                    inlay_log_message(errors, 0)->text);
    }
    if (replaced || status) {
        remove_copy(drop, path);
    } else if (!drop->lies_in_an_input) {
        write_addition(edits, path);
    }
    inlay_log_destroy(errors);
    new_image_free(&image);
}

static inlay_status check_names(const Workspace *workspace, const Drop *drop, const inlay_atlas *atlas) {
    TextMap names = {0};
    inlay_status status =
        index_frames(workspace->build, &names) ? INLAY_OK : log_no_memory(drop->exchange->log);
    const inlay_frame *frame = NULL;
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
    if (inlay_atlas_open_with(workspace->host, paths, count, &atlas, NULL) != INLAY_OK) {
        return log_no_memory(drop->exchange->log); // it was read a moment ago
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
    inlay_atlas_destroy(atlas);
    return status;
}

static inlay_status add_atlas(Workspace *workspace, const Drop *drop) {
    Exchange *exchange = drop->exchange;
    const char **paths = ARENA_ARRAY(&exchange->arena, const char *, drop->count);
    size_t count = 0;
    bool lacks_memory = !paths;
    for (size_t i = 0; paths && i < drop->count; i++) {
        if (inlay_atlas_detect_with(workspace->host, drop->files[i].path, &lacks_memory)) {
            paths[count++] = drop->files[i].path;
        }
    }
    inlay_status status =
        lacks_memory ? log_no_memory(exchange->log)
        : count      ? check_atlas(workspace->host, workspace->parsed.options, paths, count, exchange->log)
                     : log_error(exchange->log, INLAY_USAGE, NOWHERE, "none of these files is an atlas");
    Buffer edits = {0};
    status = status ? status : list_additions(workspace, drop, paths, count, &edits);
    status = status ? status : make_edits_from_text(workspace, &edits, exchange);
    buffer_free(&edits);
    return status;
}

inlay_status route_import(Workspace *workspace, Exchange *exchange) {
    Drop drop = {workspace->host, exchange};
    inlay_status status = workspace_require_project(workspace, exchange->log);
    status = status ? status : read_body(&drop);
    const char *art = status ? NULL : workspace_art_folder(workspace, &exchange->arena, &(bool){0});
    if (!art) {
        return status ? status : log_no_memory(exchange->log);
    }
    drop.lies_in_an_input = text_equal(art, ".");
    workspace_restore_build(workspace);
    status = write_all_files(workspace->fs, drop.files, drop.count, exchange->log);
    if (status != INLAY_OK) {
        return status;
    }
    status = (is_tps_name(drop.files[0].path) ? add_project : add_atlas)(workspace, &drop);
    for (size_t i = 0; status != INLAY_OK && i < drop.count; i++) {
        remove_copy(&drop, drop.files[i].path);
    }
    return status ? status : route_state_with_notes(workspace, exchange);
}
