// Node cannot lock a folder. So a run puts a hidden file there, and holds the lock if it then sees no other
// run's. One that a killed process left is cleared as its other hidden files are.
#include "base/path.h"
#include "base/text.h"
#include "host/system.h"
#include "host/wasm/imports.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Rivals {
    const char *own;
    bool exist;
} Rivals;

static bool note_rival(void *context, const char *name, FileKind kind) {
    Rivals *rivals = context;
    rivals->exist = kind == FILE_REGULAR && text_starts_with(name, HIDDEN_START) &&
                    text_equal(path_extension(name), HIDDEN_LOCK_END) && !text_equal(name, rivals->own);
    return !rivals->exist;
}

static bool has_rivals(const char *folder, const char *own) {
    Rivals rivals = {own};
    disk_list(NULL, folder, note_rival, &rivals);
    return rivals.exist;
}

int system_folder_lock(FolderToLock folder, FileHandle *lock) {
    uint32_t serial = js_random_number(); // a process may hold several instances, which share nothing
    Arena arena = {0};
    const char *name = arena_printf(&arena, HIDDEN_START "%" PRIx32 "-%ld-%" PRIu32 ".tmp" HIDDEN_LOCK_END,
                                    system_machine_id(), system_process_id(), serial);
    const char *path = name ? path_join(&arena, folder.path, name) : NULL;
    lock->handle = path ? strdup(path) : NULL;
    int error = !lock->handle ? ENOMEM : has_rivals(folder.path, name) ? EBUSY : 0;
    if (!error) {
        js_hold_interrupts();
        error = file_write_new(path, NULL, 0);
        error = !error && has_rivals(folder.path, name) ? EBUSY : error;
    }
    if (error && lock->handle) {
        system_folder_unlock(*lock);
    }
    if (error == EBUSY) {
        folder_clear_abandoned(folder.path);
        js_pause(1 + (int)(serial % 8)); // or two runs could make way for each other for good
    }
    arena_free(&arena);
    return error;
}

void system_folder_unlock(FileHandle lock) {
    disk_remove(NULL, lock.handle);
    free(lock.handle);
}
