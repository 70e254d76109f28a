#include "host/folder_locks.h"

#include "host/system.h"

#include <errno.h>
#include <stdlib.h>

static int compare_folders(const void *a, const void *b) {
    return file_id_compare(((const FolderToLock *)a)->id, ((const FolderToLock *)b)->id);
}

// The wait has an end, since the holder may be waiting for us, as `flock dist inlay pack` does.
static int wait_for(FolderToLock folder, FileHandle *lock) {
    double deadline = system_seconds() + FOLDER_LOCK_PATIENCE_S;
    int error = system_folder_lock(folder, lock);
    while (error == EBUSY && system_seconds() < deadline) {
        error = system_folder_lock(folder, lock);
    }
    return error;
}

// Every run goes in one order, so that no two wait for each other.
const char *folders_lock(FolderLocks *locks, FolderToLock *folders, size_t count) {
    qsort(folders, count, sizeof *folders, compare_folders);
    for (size_t i = 0; i < count && locks->count < MOST_FOLDER_LOCKS; i++) {
        if (i > 0 && file_id_equal(folders[i].id, folders[i - 1].id)) {
            continue;
        }
        int error = wait_for(folders[i], &locks->handles[locks->count]);
        if (error == EBUSY) {
            return folders[i].path;
        }
        locks->count += !error;
    }
    return NULL;
}

void folders_unlock(FolderLocks *locks) {
    while (locks->count > 0) {
        system_folder_unlock(locks->handles[--locks->count]);
    }
}
