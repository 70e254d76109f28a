#include "editor/core/converting.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/json_write.h"
#include "base/page_files.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

bool can_convert(const char *path) {
    return is_tps_name(path) ? file_kind(AMBIENT_FILES, path) == FILE_REGULAR
                             : inlay_atlas_detect(path, NULL);
}

/** The data files of every page of an atlas. */
typedef struct Pages {
    PathList files;
    const char *guess; /**< The pattern of their names, if nothing else says that they belong together. */
} Pages;

// Numbered files that cannot be read as one atlas, as when they share a sprite's name, are each their own.
static Pages list_pages(const char *path, Arena *arena) {
    Pages pages = {0};
    PathList *files = &pages.files;
    page_files_around(AMBIENT_FILES, arena, path, files);
    if (files->count < 2) {
        files->count = 0;
        pages.guess = page_files_guess(AMBIENT_FILES, arena, path, files);
    }
    inlay_atlas *atlas = NULL;
    inlay_status status =
        files->count ? inlay_atlas_open(files->items, files->count, &atlas, NULL) : INLAY_NOT_FOUND;
    inlay_atlas_destroy(atlas);
    files->failed |= status == INLAY_NO_MEMORY;
    if (status != INLAY_OK) {
        files->count = 0;
        pages.guess = NULL;
        path_list_add(files, path);
    }
    return pages;
}

static inlay_status draft_for_atlas(Pages pages, Arena *arena, Buffer *draft, inlay_log *log) {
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
    inlay_status status = inlay_atlas_open(&path, 1, &atlas, NULL);
    // Its warnings will come with the first pack, so it is read aloud only to say why it is refused.
    status = status ? inlay_atlas_open(&path, 1, &atlas, log) : status;
    inlay_atlas_destroy(atlas);
    return status;
}

static inlay_status draft_for_tps(const char *path, const char *project_path, Buffer *draft, inlay_log *log) {
    inlay_project *project = NULL;
    inlay_status status = inlay_project_import(path, project_path, &project, log);
    buffer_text(draft, project ? inlay_project_text(project) : "");
    inlay_project_destroy(project);
    return status;
}

inlay_status open_converted(Workspace *workspace, const char *path, inlay_options *flags, inlay_log *log) {
    Arena arena = {0};
    Buffer draft = {0};
    Pages pages = {0};
    const char *project_path = arena_printf(&arena, "%s." USUAL_PROJECT, path);
    if (project_path && file_kind(AMBIENT_FILES, project_path) == FILE_MISSING && !is_tps_name(path)) {
        pages = list_pages(path, &arena); // only one can be chosen, and it brings along the rest
        project_path =
            pages.files.failed ? NULL : arena_printf(&arena, "%s." USUAL_PROJECT, pages.files.items[0]);
    }
    inlay_status status = project_path ? INLAY_OK : log_no_memory(log);
    if (status == INLAY_OK && file_kind(AMBIENT_FILES, project_path) == FILE_MISSING) {
        status = pages.files.count ? draft_for_atlas(pages, &arena, &draft, log)
                                   : draft_for_tps(path, project_path, &draft, log);
    }
    status = status || !draft.failed ? status : log_no_memory(log);
    status = status ? status : workspace_open(workspace, project_path, buffer_bytes(&draft), flags, log);
    free(pages.files.items);
    buffer_free(&draft);
    arena_free(&arena);
    return status;
}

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

static void note_pages(OldWork *old, const char *path, Arena *arena) {
    inlay_atlas *atlas = NULL;
    if (inlay_atlas_detect(path, &old->pages.failed)) {
        old->pages.failed |= inlay_atlas_open(&path, 1, &atlas, NULL) == INLAY_NO_MEMORY;
    }
    for (size_t i = 0; atlas && inlay_atlas_page(atlas, i); i++) {
        old->first_atlas = old->first_atlas ? old->first_atlas : path;
        if (!old_work_has_page(old, inlay_atlas_page(atlas, i)->image)) {
            path_list_add(&old->pages, arena_text(arena, inlay_atlas_page(atlas, i)->image));
        }
    }
    inlay_atlas_destroy(atlas);
}

inlay_status old_work_find(OldWork *old, const char *folder, Arena *arena, inlay_log *log) {
    *old = (OldWork){0};
    Listing listing = {arena, folder};
    folder_list(AMBIENT_FILES, folder, note_file, &listing);
    size_t count = listing.has_project || !listing.files.count
                       ? 0
                       : texts_sort_unique(listing.files.items, listing.files.count);
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        const char *path = listing.files.items[i];
        if (!is_tps_name(path)) {
            note_pages(old, path, arena);
        } else if (!old->project) {
            old->project = path;
        } else {
            status = log_error(
                log, INLAY_USAGE, IN_FILE(folder),
                "it holds several TexturePacker projects, such as %s and %s. Choose one of those files",
                path_name(old->project), path_name(path));
        }
    }
    free(listing.files.items);
    return status || !(listing.files.failed || old->pages.failed) ? status : log_no_memory(log);
}

void old_work_free(OldWork *old) {
    free(old->pages.items);
}

bool old_work_has_page(const OldWork *old, const char *name) {
    for (size_t i = 0; i < old->pages.count; i++) {
        if (text_equal(old->pages.items[i], name)) {
            return true;
        }
    }
    return false;
}

inlay_status old_work_exclude_pages(const OldWork *old, inlay_options *options, Arena *arena,
                                    inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < old->pages.count && status == INLAY_OK; i++) {
        const char *pattern = *old->pages.items[i] ? glob_for_file(arena, old->pages.items[i]) : "";
        status = !pattern   ? log_no_memory(log)
                 : *pattern ? inlay_options_set(options, "exclude", pattern, log)
                            : INLAY_OK;
    }
    return status;
}
