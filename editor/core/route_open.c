// Choosing the project that a command line or the route `open` stands for. A folder of images, or another
// tool's atlas or project, opens as a draft, which is not written until the first edit.
#include "base/glob.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/flags.h"
#include "editor/core/routes.h"

#include <stdlib.h>

/** The data files of every page of an atlas. */
typedef struct Pages {
    PathList files;
    const char *guess; /**< The pattern of their names, if nothing else says that they belong together. */
} Pages;

// Numbered files that cannot be read as one atlas, as when they share a sprite's name, are each their own.
static Pages list_pages(const Host *host, const char *path, Arena *arena) {
    Pages pages = {0};
    PathList *files = &pages.files;
    page_files_around(host->files, arena, path, files);
    if (files->count < 2) {
        files->count = 0;
        pages.guess = page_files_guess(host->files, arena, path, files);
    }
    inlay_atlas *atlas = NULL;
    inlay_status status = files->count ? inlay_atlas_open_with(host, files->items, files->count, &atlas, NULL)
                                       : INLAY_NOT_FOUND;
    inlay_atlas_destroy(atlas);
    files->failed |= status == INLAY_NO_MEMORY;
    if (status != INLAY_OK) {
        files->count = 0;
        pages.guess = NULL;
        path_list_add(files, path);
    }
    return pages;
}

static inlay_status draft_for_atlas(const Host *host, Pages pages, Arena *arena, Buffer *draft,
                                    inlay_log *log) {
    PathList files = pages.files;
    const char *path = files.items[0];
    const char *base = pages.guess ? pages.guess : page_files_base(arena, path);
    bool numbers_all = !pages.guess && files.count > 1 && base && path_extension(path) != path + strlen(base);
    const char *output =
        base ? arena_printf(arena, "packed/%s%s", path_name(base), numbers_all ? "-{n}" : "") : NULL;
    if (pages.guess) {
        log_note(
            log, IN_FILE(path),
            "the %zu files from %s to %s were opened as pages of one atlas. If some are atlases of their "
            "own, remove them from \"Input\" in the settings",
            files.count, path_name(path), path_name(files.items[files.count - 1]));
    }
    json_text(draft, "{\n  \"version\": 1,\n  \"input\": [", path_name(path));
    for (size_t page = 1; page < files.count; page++) {
        json_text(draft, ", ", path_name(files.items[page]));
    }
    draft->failed |= !output;
    json_text(draft, "],\n  \"output\": ", output);
    buffer_text(draft, "\n}\n");
    inlay_atlas *atlas = NULL;
    inlay_status status = inlay_atlas_open_with(host, &path, 1, &atlas, NULL);
    // Its warnings will come with the first pack, so it is read with the log only to say why it is refused.
    status = status ? inlay_atlas_open_with(host, &path, 1, &atlas, log) : status;
    inlay_atlas_destroy(atlas);
    return status;
}

// Opens PATH.inlay.json, or drafts it. What could not be carried over is in the log. It takes over
// `flags`, which may be NULL.
static inlay_status open_converted(Workspace *workspace, const char *path, inlay_options *flags,
                                   inlay_log *log) {
    Arena arena = {0};
    Buffer draft = {0};
    Pages pages = {0};
    const char *project_path = arena_printf(&arena, "%s." USUAL_PROJECT, path);
    if (project_path && file_kind(workspace->fs, project_path) == FILE_MISSING && !is_tps_name(path)) {
        // Only one page can be chosen, and it brings along the rest.
        pages = list_pages(workspace->host, path, &arena);
        project_path =
            pages.files.failed ? NULL : arena_printf(&arena, "%s." USUAL_PROJECT, pages.files.items[0]);
    }
    inlay_status status = project_path ? INLAY_OK : log_no_memory(log);
    if (status == INLAY_OK && file_kind(workspace->fs, project_path) == FILE_MISSING) {
        status = pages.files.count ? draft_for_atlas(workspace->host, pages, &arena, &draft, log)
                                   : project_from_tps(workspace->host, path, project_path, &draft, log);
    }
    status = status || !draft.failed ? status : log_no_memory(log);
    if (status == INLAY_OK) {
        status = workspace_open(workspace, project_path, buffer_bytes(&draft), flags, log);
    } else {
        inlay_options_destroy(flags);
    }
    free(pages.files.items);
    buffer_free(&draft);
    arena_free(&arena);
    return status;
}

/** What other tools have left at the top of a folder that has no project of ours. */
typedef struct ForeignFiles {
    const char *project;     /**< A TexturePacker project, or NULL. */
    const char *first_atlas; /**< Or NULL. */
    PathList pages;          /**< The names of all its atlases' images. */
} ForeignFiles;

typedef struct Listing {
    Arena *arena;
    const char *folder;
    PathList files;
    bool has_project;
} Listing;

static bool note_file(void *context, const char *name, FileKind kind) {
    Listing *listing = context;
    listing->has_project |= text_equal(name, USUAL_PROJECT);
    if (kind == FILE_REGULAR && name[0] != '.' && !is_image_name(name)) {
        path_list_add(&listing->files, path_join(listing->arena, listing->folder, name));
    }
    return !listing->has_project;
}

static bool is_foreign_page(const ForeignFiles *foreign, const char *name) {
    for (size_t i = 0; i < foreign->pages.count; i++) {
        if (text_equal(foreign->pages.items[i], name)) {
            return true;
        }
    }
    return false;
}

static void note_pages(const Host *host, ForeignFiles *foreign, const char *path, Arena *arena) {
    inlay_atlas *atlas = NULL;
    if (inlay_atlas_detect_with(host, path, &foreign->pages.failed)) {
        foreign->pages.failed |= inlay_atlas_open_with(host, &path, 1, &atlas, NULL) == INLAY_NO_MEMORY;
    }
    for (size_t i = 0; atlas && inlay_atlas_page(atlas, i); i++) {
        foreign->first_atlas = foreign->first_atlas ? foreign->first_atlas : path;
        const char *image = inlay_atlas_page(atlas, i)->image;
        if (*image && !is_foreign_page(foreign, image)) {
            path_list_add(&foreign->pages, arena_text(arena, image));
        }
    }
    inlay_atlas_destroy(atlas);
}

// Fails if there are several projects to choose from. Free the items of `pages` either way.
static inlay_status find_foreign_files(const Host *host, ForeignFiles *foreign, const char *folder,
                                       Arena *arena, inlay_log *log) {
    *foreign = (ForeignFiles){0};
    Listing listing = {arena, folder};
    folder_list(host->files, folder, note_file, &listing);
    size_t count = listing.has_project ? 0 : texts_sort_unique(listing.files.items, listing.files.count);
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        const char *path = listing.files.items[i];
        if (!is_tps_name(path)) {
            note_pages(host, foreign, path, arena);
        } else if (!foreign->project) {
            foreign->project = path;
        } else {
            status = log_error(
                log, INLAY_USAGE, IN_FILE(folder),
                "it holds several TexturePacker projects, such as %s and %s. Choose one of those files",
                path_name(foreign->project), path_name(path));
        }
    }
    free(listing.files.items);
    return status || !(listing.files.failed || foreign->pages.failed) ? status : log_no_memory(log);
}

enum { DEEPEST_SEARCH = 4 };

typedef struct Search {
    const Files *fs;
    Arena *arena;
    const char *folder;
    const ForeignFiles *foreign;
    int depth;
    bool has_found;
} Search;

static bool look_for_image(void *context, const char *name, FileKind kind) {
    Search *search = context;
    if (name[0] == '.') {
        return true;
    }
    Search below = {search->fs, search->arena, path_join(search->arena, search->folder, name),
                    search->foreign, search->depth + 1};
    if (kind == FILE_FOLDER && below.folder && below.depth <= DEEPEST_SEARCH) {
        folder_list(search->fs, below.folder, look_for_image, &below);
    }
    search->has_found =
        kind == FILE_FOLDER
            ? below.has_found
            : is_image_name(name) && !(search->depth == 0 && is_foreign_page(search->foreign, name));
    return !search->has_found;
}

// Takes over `options`, which may be NULL for lack of memory. They override a project, or make a new one.
static inlay_status open_with(Workspace *workspace, const char *path, inlay_options *options, bool may_draft,
                              inlay_log *log) {
    Buffer draft = {0};
    if (options && may_draft && file_kind(workspace->fs, path) == FILE_MISSING) {
        flags_write_project(&draft, options);
        inlay_options *rest = draft.failed ? NULL : flags_for_running(workspace->host, options);
        inlay_options_destroy(options);
        options = rest;
    }
    inlay_status status =
        options ? workspace_open(workspace, path, buffer_bytes(&draft), options, log) : log_no_memory(log);
    buffer_free(&draft);
    return status;
}

static inlay_status draft_for_images(Workspace *workspace, const char *folder, const ForeignFiles *foreign,
                                     Arena *arena, inlay_log *log) {
    const char *path = path_join(arena, folder, USUAL_PROJECT);
    const char *sprites = path_join(arena, folder, "sprites");
    inlay_options *options = path && sprites ? inlay_options_create_with(workspace->host) : NULL;
    inlay_status status = INLAY_OK;
    if (options && file_kind(workspace->fs, path) == FILE_MISSING) {
        Search search = {workspace->fs, arena, folder, foreign};
        if (file_kind(workspace->fs, sprites) == FILE_FOLDER) {
            status = inlay_options_set(options, "input", "sprites", log);
        } else if (folder_list(workspace->fs, folder, look_for_image, &search) == 0 && search.has_found) {
            status = inlay_options_set(options, "input", ".", log);
            for (size_t i = 0; i < foreign->pages.count && status == INLAY_OK; i++) {
                const char *pattern = glob_for_file(arena, foreign->pages.items[i]);
                status = pattern ? inlay_options_set(options, "exclude", pattern, log) : log_no_memory(log);
            }
        } else if (foreign->first_atlas) {
            inlay_options_destroy(options);
            return open_converted(workspace, foreign->first_atlas, NULL, log);
        }
    }
    if (status != INLAY_OK) {
        inlay_options_destroy(options);
        return status;
    }
    return open_with(workspace, path, options, true, log);
}

// Opens the folder's project, or else its TexturePacker project, its images or its atlas.
static inlay_status open_folder(Workspace *workspace, const char *folder, inlay_log *log) {
    Arena arena = {0};
    ForeignFiles foreign;
    inlay_status status = find_foreign_files(workspace->host, &foreign, folder, &arena, log);
    if (status == INLAY_OK) {
        status = foreign.project ? open_converted(workspace, foreign.project, NULL, log)
                                 : draft_for_images(workspace, folder, &foreign, &arena, log);
    }
    free(foreign.pages.items);
    arena_free(&arena);
    return status;
}

// Finds the first atlas of the usual project that has this input.
static bool find_atlas_with(const Host *host, const char *input, size_t *atlas) {
    FileInfo wanted;
    FileInfo found;
    inlay_project *project = NULL;
    bool has_it = false;
    if (file_info(host->files, input, &wanted) == 0 &&
        inlay_project_load_with(host, USUAL_PROJECT, &project, NULL) == INLAY_OK) {
        for (size_t i = 0; !has_it && inlay_project_options(project, i); i++) {
            const char *path = NULL;
            for (size_t j = 0; (path = inlay_options_get(inlay_project_options(project, i), "input", j));
                 j++) {
                has_it |= file_info(host->files, path, &found) == 0 && file_id_equal(found.id, wanted.id);
            }
            *atlas = has_it ? i : 0;
        }
    }
    inlay_project_destroy(project);
    return has_it;
}

// The project lies here, as `inlay init` would put it, unless a folder has its own or the one here is for
// other art.
static inlay_status open_inputs(Workspace *workspace, const inlay_options *flags, Arena *arena,
                                inlay_log *log) {
    const char *input = NULL;
    size_t count = 0;
    size_t atlas = 0;
    bool is_known = true;
    for (; (input = inlay_options_get(flags, "input", count)); count++) {
        if (file_kind(workspace->fs, input) == FILE_MISSING) {
            return log_error(log, INLAY_NOT_FOUND, IN_FILE(input), "no such file or folder; check the path");
        }
        is_known = is_known && find_atlas_with(workspace->host, input, &atlas);
    }
    input = inlay_options_get(flags, "input", 0);
    const char *own = count == 1 && file_kind(workspace->fs, input) == FILE_FOLDER
                          ? path_join(arena, input, USUAL_PROJECT)
                          : NULL;
    bool has_own = own && file_kind(workspace->fs, own) != FILE_MISSING;
    if (own && (has_own || (!is_known && file_kind(workspace->fs, USUAL_PROJECT) != FILE_MISSING))) {
        return open_with(workspace, own, flags_seen_from(workspace->host, flags, input, !has_own), true, log);
    }
    inlay_status status = open_with(workspace, USUAL_PROJECT,
                                    flags_seen_from(workspace->host, flags, ".", !is_known), true, log);
    return status || !is_known ? status : workspace_choose_atlas(workspace, atlas, log);
}

static inlay_status choose_by_name(Workspace *workspace, const char *name, inlay_log *log) {
    size_t index = 0;
    if (workspace->folder && find_atlas(workspace->parsed.project, (AtlasAddress){"", name}, &index)) {
        return workspace_choose_atlas(workspace, index, log);
    }
    return log_error(log, INLAY_USAGE, IN_FILE(workspace->file.path),
                     "there is no atlas \"%s\"; check --atlas", name);
}

// A folder that holds a TexturePacker project stands for that, unless the project here has it as an input.
static inlay_status find_convertible(const Host *host, const inlay_options *flags, Arena *arena,
                                     const char **path, inlay_log *log) {
    const char *input = inlay_options_get(flags, "input", 1) ? NULL : inlay_options_get(flags, "input", 0);
    *path = input && can_convert(host, input) ? input : NULL;
    if (!input || file_kind(host->files, input) != FILE_FOLDER ||
        find_atlas_with(host, input, &(size_t){0})) {
        return INLAY_OK;
    }
    ForeignFiles foreign;
    inlay_status status = find_foreign_files(host, &foreign, input, arena, log);
    *path = foreign.project;
    free(foreign.pages.items);
    return status;
}

// `converted` is the file of another tool that the inputs stand for, or NULL.
static inlay_status open_start(Workspace *workspace, const EditorStart *start, const char *converted,
                               Arena *arena, inlay_log *log) {
    const Host *host = workspace->host;
    if (start->project) {
        const char *folder = path_parent(arena, start->project);
        return open_with(workspace, start->project, flags_seen_from(host, start->flags, folder, true), false,
                         log);
    }
    if (converted) {
        inlay_options *flags = flags_seen_from(host, start->flags, path_parent(arena, converted), false);
        return flags ? open_converted(workspace, converted, flags, log) : log_no_memory(log);
    }
    if (inlay_options_is_set(start->flags, "input")) {
        return open_inputs(workspace, start->flags, arena, log);
    }
    return flags_describe_an_atlas(start->flags)
               ? open_with(workspace, USUAL_PROJECT, flags_seen_from(host, start->flags, ".", true), true,
                           log)
               : INLAY_OK;
}

inlay_status open_at_start(Workspace *workspace, const EditorStart *start, inlay_log *log) {
    Arena arena = {0};
    const char *converted = NULL;
    inlay_status status =
        start->project ? INLAY_OK : find_convertible(workspace->host, start->flags, &arena, &converted, log);
    // Opening changes the current folder.
    const char *whole = converted ? file_resolve(workspace->fs, &arena, converted) : NULL;
    status = status ? status : open_start(workspace, start, converted, &arena, log);
    if (status == INLAY_OK) {
        recent_add(workspace, whole ? whole : workspace->path);
    }
    arena_free(&arena);
    return status || !start->atlas ? status : choose_by_name(workspace, start->atlas, log);
}

static bool note_entry(void *context, const char *name, FileKind kind) {
    (void)kind;
    *(bool *)context |= name[0] != '.';
    return !*(bool *)context;
}

static inlay_status check_unused(const Files *fs, const char *path, Exchange *exchange) {
    FileKind kind = file_kind(fs, path);
    bool is_used = kind != FILE_MISSING && kind != FILE_FOLDER;
    folder_list(fs, path, note_entry, &is_used);
    if (!is_used) {
        return INLAY_OK;
    }
    const char *project = path_join(&exchange->arena, path, USUAL_PROJECT);
    bool is_project = project && file_kind(fs, project) == FILE_REGULAR;
    const char *other = kind == FILE_FOLDER ? "folder" : "file";
    json_string(&exchange->files, path);
    return log_error(exchange->log, EDITOR_EXISTS, NOWHERE,
                     "there is already a %s named \"%s\" here. Choose another name%s",
                     is_project ? "project" : other, path_name(path),
                     kind == FILE_FOLDER ? ", or use Open" : "");
}

static inlay_status open_path(Workspace *workspace, const char *path, bool creates, inlay_log *log) {
    int error =
        creates && file_kind(workspace->fs, path) == FILE_MISSING ? folder_create(workspace->fs, path) : 0;
    if (error) {
        return log_error(log, INLAY_CANNOT_WRITE, IN_FILE(path), "cannot be made: %s",
                         file_error_text(error));
    }
    inlay_status status = file_kind(workspace->fs, path) == FILE_FOLDER ? open_folder(workspace, path, log)
                          : can_convert(workspace->host, path)
                              ? open_converted(workspace, path, NULL, log)
                              : workspace_open(workspace, path, (Bytes){0}, NULL, log);
    return status || !creates ? status
                              : project_file_save(&workspace->file, project_file_text(&workspace->file), log);
}

inlay_status route_open(Workspace *workspace, Exchange *exchange) {
    const Json *request = exchange->json;
    const char *atlas = request_text(request, "atlas", NULL);
    const char *path = request_text(request, "path", atlas ? NULL : ".");
    double index = 0;
    if (atlas && (!text_to_number(atlas, &index) || index < 0 || index > INT32_MAX)) {
        return log_error(exchange->log, INLAY_USAGE, NOWHERE, "\"atlas\" must be an index");
    }
    // Opening changes the current folder.
    const char *whole = path ? file_resolve(workspace->fs, &exchange->arena, path) : NULL;
    bool is_new = request_wants(request, "new");
    inlay_status status = path && is_new ? check_unused(workspace->fs, path, exchange) : INLAY_OK;
    bool creates = is_new || request_wants(request, "create");
    status = status || !path ? status : open_path(workspace, path, creates, exchange->log);
    if (status == INLAY_OK && path) {
        recent_add(workspace, workspace->file.is_saved ? workspace->path : whole);
    }
    status = status ? status : workspace_choose_atlas(workspace, (size_t)index, exchange->log);
    workspace_refresh(workspace);
    return status ? status : route_state_with_notes(workspace, exchange);
}
