// The disk in WebAssembly, through Node, on whichever system that runs.
#include "host/disk.h"
#include "base/path.h"
#include "base/text.h"
#include "host/wasm/imports.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_LINKS = 40, LONGEST_PATH = 8192 };

/** Node's threads cannot change their process's folder. NULL while it is that one. */
static _Atomic(char *) current_folder;

typedef struct Path {
    char text[LONGEST_PATH];
} Path;

// One that is too long for `room` is so for every system, and is refused as it is.
static const char *from_current_folder(const char *path, Path *room) {
    const char *folder = current_folder;
    if (!folder || path_is_absolute(path)) {
        return *path ? path : ".";
    }
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    snprintf(room->text, sizeof room->text, "%s%s%s", folder, slash, path);
    return room->text;
}

// Unlike `&(Path){0}`, it clears no memory.
#define AT(path) from_current_folder(path, __builtin_alloca(sizeof(Path)))

int disk_enter_folder(const Files *fs, const char *path) {
    char *real = NULL;
    FileInfo info;
    int error = file_info(fs, path, &info);
    error = error ? error : info.kind != FILE_FOLDER ? ENOTDIR : js_real_path(AT(path), &real);
    if (!error) { // the one before is not freed, since other threads may be reading it
        current_folder = path_from_system(real);
    }
    return error;
}

int disk_info(const Files *fs, const char *path, FileInfo *info) {
    (void)fs;
    return js_file_info(AT(path), info);
}

bool disk_is_link(const Files *fs, const char *path) {
    (void)fs;
    char *target = NULL;
    bool is_link = js_read_link(AT(path), &target) == 0;
    free(target);
    return is_link;
}

int open_file(const char *path, FileHandle *file, FileInfo *info) {
    return js_open_file(AT(path), &file->descriptor, info);
}

int open_file_read(FileHandle file, uint64_t offset, uint8_t *data, size_t capacity, size_t *size) {
    return js_read_file(file.descriptor, (double)offset, data, capacity, size);
}

void open_file_close(FileHandle file) {
    js_close_file(file.descriptor);
}

// Text from JavaScript moves into the arena.
static char *take_path(Arena *arena, char *path) {
    char *copy = path ? path_from_system(arena_text(arena, path)) : NULL;
    free(path);
    return copy;
}

static char *resolve(Arena *arena, const char *path, int *links_left) {
    char *found = NULL;
    int error = js_real_path(AT(path), &found);
    if (!error || error == ENOMEM) {
        return take_path(arena, found);
    }
    char *parent = path_parent(arena, path);
    if (parent && text_equal(parent, path)) { // a drive that is not there, or a current folder that has gone
        return path_tidy(arena, path);
    }
    parent = parent ? resolve(arena, parent, links_left) : NULL;
    char *joined = parent ? path_join(arena, parent, path_name(path)) : NULL;
    if (!joined || *links_left == 0 || js_read_link(AT(joined), &found) != 0) {
        return joined ? path_tidy(arena, joined) : NULL;
    }
    --*links_left;
    const char *target = take_path(arena, found);
    const char *followed = target ? path_join(arena, parent, target) : NULL;
    return followed ? resolve(arena, followed, links_left) : NULL;
}

char *disk_resolve(const Files *fs, Arena *arena, const char *path) {
    (void)fs;
    int links_left = MOST_LINKS;
    return resolve(arena, path, &links_left);
}

int disk_list(const Files *fs, const char *path, FolderVisitor visit, void *context) {
    (void)fs;
    char *entries = NULL;
    size_t size = 0;
    int error = js_list_folder(AT(path), &entries, &size);
    for (size_t at = 0; at < size && visit(context, entries + at + 1, (FileKind)entries[at]);) {
        at += strlen(entries + at + 1) + 2;
    }
    free(entries);
    return error;
}

// Making, moving and removing files

static bool is_forbidden(const char *path) {
    return PATHS_OF_WINDOWS && path_is_forbidden_on_windows(path);
}

int file_write_new(const char *path, const Bytes *parts, size_t part_count) {
    return is_forbidden(path) ? EINVAL : js_write_new_file(AT(path), parts, part_count);
}

// Only a regular file is ever replaced, and it passes on its permissions.
static int make_way(const char *path, const char *fresh) {
    if (disk_is_link(NULL, path)) {
        return fresh ? ELOOP : 0;
    }
    FileInfo info = {0};
    int error = is_forbidden(path) ? ENOENT : disk_info(NULL, path, &info);
    if (error || info.kind != FILE_REGULAR) {
        return error ? error : info.kind == FILE_FOLDER ? EISDIR : ESPIPE;
    }
    if (fresh) {
        js_copy_permissions(AT(path), AT(fresh));
    }
    return 0;
}

// Only on a disk that cannot link files is the path missing for a moment.
int file_swap_in(const char *fresh, const char *path, const char *spare, const char **old) {
    *old = NULL;
    int error = make_way(path, fresh);
    if (error) {
        return error == ENOENT ? file_rename(fresh, path) : error;
    }
    bool is_linked = !PATHS_OF_WINDOWS && js_link_file(AT(path), AT(spare)) == 0;
    error = is_linked ? 0 : file_rename(path, spare);
    if (!error && (error = file_rename(fresh, path))) {
        (void)(is_linked ? disk_remove(NULL, spare) : file_rename(spare, path));
    }
    *old = error ? NULL : spare;
    return error;
}

int file_replace(const char *fresh, const char *path) {
    int error = make_way(path, fresh);
    return error ? error : file_rename(fresh, path);
}

int file_set_aside(const char *path, const char *fresh, const char *spare) {
    int error = make_way(path, fresh);
    return error ? error : file_rename(path, spare);
}

int file_rename(const char *from, const char *to) {
    return is_forbidden(to) ? EINVAL : js_rename_file(AT(from), AT(to));
}

int disk_remove(const Files *fs, const char *path) {
    (void)fs;
    return js_remove_file(AT(path));
}

int disk_create_folder(const Files *fs, const char *path) {
    (void)fs;
    return is_forbidden(path) ? EINVAL : js_create_folder(AT(path));
}
