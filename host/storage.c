// Storing results on a disk that other processes use too.
#include "base/path.h"
#include "host/cache.h"
#include "host/system.h"

#include <stdlib.h>

/** Each lock takes a file descriptor, and runs of one project exclude each other with any number. */
enum { MOST_FOLDER_LOCKS = 64, LOCK_TIMEOUT_S = 60 };

typedef struct FolderLocks {
    FileHandle handles[MOST_FOLDER_LOCKS];
    size_t count;
} FolderLocks;

static int compare_folders(const void *a, const void *b) {
    return file_id_compare(((const FolderToLock *)a)->id, ((const FolderToLock *)b)->id);
}

// The wait has an end, since the holder may be waiting for us, as `flock dist inlay pack` does.
static int wait_for(FolderToLock folder, FileHandle *lock) {
    double deadline = system_seconds() + LOCK_TIMEOUT_S;
    int error = system_folder_lock(folder, lock);
    while (error == EBUSY && system_seconds() < deadline) {
        error = system_folder_lock(folder, lock);
    }
    return error;
}

// Gives NULL, or the one that stayed busy. Every run goes in one order, so that no two wait for each other.
// A folder that the system cannot lock is passed over.
static const char *lock_folders(FolderLocks *locks, FolderToLock *folders, size_t count) {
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

static void unlock_folders(FolderLocks *locks) {
    while (locks->count > 0) {
        system_folder_unlock(locks->handles[--locks->count]);
    }
}

static inlay_status make_and_lock_folders(OutputSets *sets, NewFolders *new_folders, FolderLocks *locks,
                                          inlay_log *log) {
    FolderToLock *folders = ARENA_ARRAY(&sets->arena, FolderToLock, sets->count);
    if (!folders) {
        return log_no_memory(log);
    }
    for (size_t i = 0; i < sets->count; i++) {
        folders[i].path = sets->items[i].view->output.folder;
        int error = new_folders_ensure(new_folders, folders[i].path, &folders[i].id);
        if (error) {
            return fail_to_write(sets->items[i].files[0].info.path, error, false, log);
        }
    }
    const char *busy = lock_folders(locks, folders, sets->count);
    if (busy) {
        return log_error(
            log, INLAY_CANNOT_WRITE, IN_FILE(*busy ? busy : "."),
            "another program has kept this folder locked for %d seconds. Nothing was changed; let "
            "it end, and pack again",
            LOCK_TIMEOUT_S);
    }
    return INLAY_OK;
}

static void clear_abandoned(OutputSets *sets) {
    TextMap folders = {0};
    for (const OutputSet *set = sets->items; set < sets->items + sets->count; set++) {
        for (size_t i = 0; i < set->count; i++) {
            const char *folder = path_parent(&sets->arena, set->files[i].info.path);
            size_t next = folders.count;
            if (folder && text_map_add(&folders, folder, next) == next) {
                folder_clear_abandoned(folder);
            }
        }
    }
    text_map_free(&folders);
}

static inlay_status commit_to_disk(OutputSets *sets, ChangeProgress progress, inlay_log *log) {
    NewFolders new_folders = {{sets->arena.allocator}};
    FolderLocks locks = {0};
    inlay_status status = make_and_lock_folders(sets, &new_folders, &locks, log);
    if (status == INLAY_OK) {
        clear_abandoned(sets); // first, since they may be what fills the disk
        status = commit_outputs(sets, progress, log);
    }
    if (LOCKS_ARE_FILES) { // they would keep a new folder from being taken back
        unlock_folders(&locks);
    }
    new_folders_end(&new_folders, status == INLAY_OK);
    unlock_folders(&locks);
    if (status == INLAY_OK) {
        cache_store(sets->results, log);
    }
    return status;
}

const Storage disk_storage = {cache_load, cache_prepare, commit_to_disk};
