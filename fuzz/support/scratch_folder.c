#include "scratch_folder.h"

#include "base/file.h"
#include "base/path.h"
#include "harness.h"
#include "host/system.h"

#include <unistd.h>

static Arena lasting;
static const char *own_path, *former_path;

static bool remove_entry(void *folder, const char *name, FileKind kind) {
    Arena arena = {0};
    char *path = path_join(&arena, folder, name);
    REQUIRE(path);
    if (kind == FILE_FOLDER) {
        folder_list(&disk_files, path, remove_entry, path);
    }
    file_remove(&disk_files, path);
    arena_free(&arena);
    return true;
}

static void remove_own(void) {
    file_remove(&disk_files, own_path);
}

const char *scratch_folder(void) {
    if (!own_path) {
        const char *base = system_variable("TMPDIR");
        char *pattern = path_join(&lasting, base && *base ? base : "/tmp", "inlay-fuzz-XXXXXX");
        REQUIRE(pattern && mkdtemp(pattern));
        own_path = file_resolve(&disk_files, &lasting, pattern);
        former_path = file_resolve(&disk_files, &lasting, ".");
        REQUIRE(own_path && former_path && atexit(remove_own) == 0);
    }
    return own_path;
}

void scratch_folder_enter(void) {
    REQUIRE(files_enter_folder(&disk_files, scratch_folder()) == 0);
}

void scratch_folder_leave(void) {
    REQUIRE(files_enter_folder(&disk_files, former_path) == 0);
    folder_list(&disk_files, own_path, remove_entry, (char *)own_path);
}

void write_file(const char *path, Bytes content) {
    REQUIRE(file_write_new(path, &content, 1) == 0);
}
