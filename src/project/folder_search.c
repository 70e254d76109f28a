#include "project/folder_search.h"

#include "base/limits.h"
#include "base/path.h"
#include "codec/decode.h"

#include <errno.h>
#include <string.h>

typedef struct Listing {
    Searcher *searcher;
    const Folder *folder;
} Listing;

bool remarks_add(Remarks *remarks, Remark remark) {
    if (!remark.text ||
        !array_make_room(&remarks->items, &remarks->capacity, remarks->count, sizeof remark)) {
        return false;
    }
    remarks->items[remarks->count++] = remark;
    return true;
}

static void remark(Searcher *searcher, inlay_status status, const char *path, const char *text) {
    searcher->lacks_memory |= !remarks_add(&searcher->remarks, (Remark){path, text, status});
}

void searcher_remark_unreadable(Searcher *searcher, const char *path, int error) {
    if (error == ENOMEM) {
        searcher->lacks_memory = true;
    } else if (error == ENOENT || error == ENOTDIR) {
        remark(searcher, INLAY_NOT_FOUND, path,
               strchr(path, '*') ? "no such file or folder; an input is not a pattern. Name the folder, and "
                                   "leave files out with exclude"
                                 : "no such file or folder; check the path");
    } else {
        remark(searcher, INLAY_BAD_INPUT, path,
               arena_printf(&searcher->arena, "cannot be read: %s. Fix that, or leave it out with --exclude",
                            file_error_text(error)));
    }
}

static void add_image(Searcher *searcher, const Folder *folder, const char *path, FileKind kind) {
    if (kind == FILE_MISSING && file_info(AMBIENT_FILES, path, &(FileInfo){0}) == EACCES) {
        searcher_remark_unreadable(searcher, path, EACCES);
        return;
    }
    if (kind != FILE_REGULAR) {
        remark(searcher, INLAY_OK, path,
               kind == FILE_MISSING ? "skipped: it is a link that leads nowhere"
                                    : "skipped: it is a pipe or a device, not a file");
        return;
    }
    const char *below = path + folder->input_length;
    const char *name = *folder->input_name ? path_join(&searcher->arena, folder->input_name, below) : below;
    Sources *found = &searcher->found;
    if (name && array_make_room(&found->items, &found->capacity, found->count, sizeof(Source))) {
        found->items[found->count++] =
            (Source){.name.text = name, .path = path, .input_length = folder->input_length};
    } else {
        searcher->lacks_memory = true;
    }
}

static void add_subfolder(Searcher *searcher, const Folder *parent, const char *path) {
    Folder folder = {path, parent->input_length, parent->input_name, parent, searcher->subfolders};
    Folder *kept = arena_copy(&searcher->arena, &folder, sizeof folder);
    searcher->subfolders = kept ? kept : searcher->subfolders;
    searcher->lacks_memory |= !kept;
    searcher->link_count += file_is_link(AMBIENT_FILES, path);
}

static bool goes_on(const Searcher *searcher) {
    return !searcher->lacks_memory && searcher->found.count <= LIMIT_SPRITES &&
           searcher->link_count <= LIMIT_FOLDER_LINKS;
}

static bool visit_entry(void *context, const char *name, FileKind kind) {
    Searcher *searcher = ((Listing *)context)->searcher;
    const Folder *folder = ((Listing *)context)->folder;
    bool is_image = kind != FILE_FOLDER && codec_reads_extension(path_extension(name));
    const char *unread = kind == FILE_REGULAR && !is_image ? codec_unread_format(path_extension(name)) : NULL;
    bool is_ignored = name[0] == '.' || (kind != FILE_FOLDER && !is_image && !unread);
    if (is_ignored && searcher->exclusions->count == 0) { // an exclusion that matches it is no typo
        return true;
    }
    const char *path = path_join(&searcher->arena, folder->path, name);
    if (!path) {
        searcher->lacks_memory = true;
    } else if (is_excluded(searcher->exclusions, path, path + folder->input_length) || is_ignored) {
        return true;
    } else if (kind == FILE_FOLDER) {
        add_subfolder(searcher, folder, path);
    } else if (is_image) {
        add_image(searcher, folder, path, kind);
    } else {
        remark(searcher, INLAY_OK, path,
               arena_printf(&searcher->arena,
                            "skipped: %s files are not read. Export it as PNG, or --exclude it", unread));
    }
    return goes_on(searcher);
}

void searcher_list(Searcher *searcher, Folder *folder) {
    if (!goes_on(searcher)) {
        return;
    }
    FileInfo info;
    int error = file_info(AMBIENT_FILES, folder->path, &info);
    folder->id = info.id;
    for (const Folder *above = folder->parent; above && !error; above = above->parent) {
        if (file_id_equal(above->id, folder->id)) {
            remark(searcher, INLAY_OK, folder->path, "skipped: it is a link to a folder that holds it");
            return;
        }
    }
    if (error ||
        (error = folder_list(AMBIENT_FILES, folder->path, visit_entry, &(Listing){searcher, folder}))) {
        searcher_remark_unreadable(searcher, folder->path, error);
    }
}
