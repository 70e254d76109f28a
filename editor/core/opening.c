#include "editor/core/opening.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/converting.h"
#include "editor/core/flags.h"
#include "editor/core/recent.h"

enum { DEEPEST_SEARCH = 4 };

typedef struct Search {
    Arena *arena;
    const char *folder;
    const OldWork *old;
    int depth;
    bool has_found;
} Search;

static bool look_for_image(void *context, const char *name, FileKind kind) {
    Search *search = context;
    if (name[0] == '.') {
        return true;
    }
    Search below = {search->arena, path_join(search->arena, search->folder, name), search->old,
                    search->depth + 1};
    if (kind == FILE_FOLDER && below.folder && below.depth <= DEEPEST_SEARCH) {
        folder_list(AMBIENT_FILES, below.folder, look_for_image, &below);
    }
    search->has_found = kind == FILE_FOLDER ? below.has_found
                                            : is_image_name(name) && !(search->depth == 0 &&
                                                                       old_work_has_page(search->old, name));
    return !search->has_found;
}

// Takes over `options`, which may be NULL for lack of memory. They override a project, or make a new one.
static inlay_status open_with(Workspace *workspace, const char *path, inlay_options *options, bool may_draft,
                              inlay_log *log) {
    Buffer draft = {0};
    bool is_new = options && path && may_draft && file_kind(AMBIENT_FILES, path) == FILE_MISSING;
    if (is_new) {
        flags_write_project(&draft, options);
        inlay_options *rest = flags_for_running(options);
        inlay_options_destroy(options);
        options = rest;
    }
    inlay_status status = path && options && !draft.failed
                              ? workspace_open(workspace, path, buffer_bytes(&draft), options, log)
                              : log_no_memory(log);
    if (status != INLAY_OK) {
        inlay_options_destroy(options);
    }
    buffer_free(&draft);
    return status;
}

static inlay_status draft_for_images(Workspace *workspace, const char *folder, const OldWork *old,
                                     Arena *arena, inlay_log *log) {
    const char *path = path_join(arena, folder, USUAL_PROJECT);
    const char *sprites = path_join(arena, folder, "sprites");
    inlay_options *options = inlay_options_create();
    inlay_status status = INLAY_OK;
    if (options && path && sprites && file_kind(AMBIENT_FILES, path) == FILE_MISSING) {
        Search search = {arena, folder, old};
        if (file_kind(AMBIENT_FILES, sprites) == FILE_FOLDER) {
            status = inlay_options_set(options, "input", "sprites", log);
        } else if (folder_list(AMBIENT_FILES, folder, look_for_image, &search) == 0 && search.has_found) {
            status = inlay_options_set(options, "input", ".", log);
            status = status ? status : old_work_exclude_pages(old, options, arena, log);
        } else if (old->first_atlas) {
            inlay_options_destroy(options);
            return open_converted(workspace, old->first_atlas, NULL, log);
        }
    }
    if (status != INLAY_OK) {
        inlay_options_destroy(options);
        return status;
    }
    return open_with(workspace, path, options, true, log);
}

inlay_status open_folder(Workspace *workspace, const char *folder, inlay_log *log) {
    Arena arena = {0};
    OldWork old;
    inlay_status status = old_work_find(&old, folder, &arena, log);
    if (status == INLAY_OK) {
        status = old.project ? open_converted(workspace, old.project, NULL, log)
                             : draft_for_images(workspace, folder, &old, &arena, log);
    }
    old_work_free(&old);
    arena_free(&arena);
    return status;
}

// Finds the first atlas of the usual project that has this input.
static bool find_atlas_with(const char *input, size_t *atlas) {
    FileInfo wanted;
    FileInfo found;
    inlay_project *project = NULL;
    bool has_it = false;
    if (file_info(AMBIENT_FILES, input, &wanted) == 0 &&
        inlay_project_load(USUAL_PROJECT, &project, NULL) == INLAY_OK) {
        for (size_t i = 0; !has_it && inlay_project_options(project, i); i++) {
            const char *path = NULL;
            for (size_t j = 0; (path = inlay_options_get(inlay_project_options(project, i), "input", j));
                 j++) {
                has_it |= file_info(AMBIENT_FILES, path, &found) == 0 && file_id_equal(found.id, wanted.id);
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
        if (file_kind(AMBIENT_FILES, input) == FILE_MISSING) {
            return log_error(log, INLAY_NOT_FOUND, IN_FILE(input), "no such file or folder; check the path");
        }
        is_known = is_known && find_atlas_with(input, &atlas);
    }
    input = inlay_options_get(flags, "input", 0);
    const char *own = count == 1 && file_kind(AMBIENT_FILES, input) == FILE_FOLDER
                          ? path_join(arena, input, USUAL_PROJECT)
                          : NULL;
    bool has_own = own && file_kind(AMBIENT_FILES, own) != FILE_MISSING;
    if (own && (has_own || (!is_known && file_kind(AMBIENT_FILES, USUAL_PROJECT) != FILE_MISSING))) {
        return open_with(workspace, own, flags_seen_from(flags, input, !has_own), true, log);
    }
    inlay_status status =
        open_with(workspace, USUAL_PROJECT, flags_seen_from(flags, ".", !is_known), true, log);
    return status || !is_known ? status : workspace_choose_atlas(workspace, atlas, log);
}

static inlay_status choose_by_name(Workspace *workspace, const char *wanted, inlay_log *log) {
    const char *name = NULL;
    for (size_t i = 0; workspace->folder && (name = inlay_project_atlas_name(workspace->reading.project, i));
         i++) {
        if (text_equal(name, wanted)) {
            return workspace_choose_atlas(workspace, i, log);
        }
    }
    return log_error(log, INLAY_USAGE, IN_FILE(workspace->file.path),
                     "there is no atlas \"%s\"; check --atlas", wanted);
}

// A folder that holds a TexturePacker project stands for that, unless the project here has it as an input.
static inlay_status find_convertible(const inlay_options *flags, Arena *arena, const char **path,
                                     inlay_log *log) {
    const char *input = inlay_options_get(flags, "input", 1) ? NULL : inlay_options_get(flags, "input", 0);
    *path = input && can_convert(input) ? input : NULL;
    if (!input || file_kind(AMBIENT_FILES, input) != FILE_FOLDER || find_atlas_with(input, &(size_t){0})) {
        return INLAY_OK;
    }
    OldWork old;
    inlay_status status = old_work_find(&old, input, arena, log);
    *path = old.project;
    old_work_free(&old);
    return status;
}

inlay_status open_at_start(Workspace *workspace, const EditorStart *start, inlay_log *log) {
    Arena arena = {0};
    const char *input = NULL;
    inlay_status status = start->project ? INLAY_OK : find_convertible(start->flags, &arena, &input, log);
    const char *converted = input ? file_resolve(AMBIENT_FILES, &arena, input) : NULL;
    if (status != INLAY_OK) {
        arena_free(&arena);
        return status;
    }
    if (start->project) {
        const char *folder = path_parent(&arena, start->project);
        status =
            open_with(workspace, start->project, flags_seen_from(start->flags, folder, true), false, log);
    } else if (input) {
        const char *folder = path_parent(&arena, input);
        inlay_options *flags = flags_seen_from(start->flags, folder, false);
        status = flags ? open_converted(workspace, input, flags, log) : log_no_memory(log);
        if (status != INLAY_OK) {
            inlay_options_destroy(flags);
        }
    } else if (inlay_options_is_set(start->flags, "input")) {
        status = open_inputs(workspace, start->flags, &arena, log);
    } else if (flags_describe_an_atlas(start->flags)) {
        status = open_with(workspace, USUAL_PROJECT, flags_seen_from(start->flags, ".", true), true, log);
    }
    if (status == INLAY_OK) {
        recent_add(converted ? converted : workspace->path);
    }
    arena_free(&arena);
    return status || !start->atlas ? status : choose_by_name(workspace, start->atlas, log);
}
