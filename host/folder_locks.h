// Taking turns at folders with other runs. The locks are advisory, leave no file, and end with their process.
#ifndef INLAY_HOST_FOLDER_LOCKS_H
#define INLAY_HOST_FOLDER_LOCKS_H

#include "host/disk.h"

/** Each lock takes a file descriptor, and runs of one project exclude each other with any number. */
enum { MOST_FOLDER_LOCKS = 64, FOLDER_LOCK_PATIENCE_S = 60 };

typedef struct FolderToLock {
    const char *path;
    FileId id;
} FolderToLock;

/** It starts zeroed, as {0}. */
typedef struct FolderLocks {
    FileHandle handles[MOST_FOLDER_LOCKS];
    size_t count;
} FolderLocks;

/**
 * Waits for each folder, and gives NULL or the one that stayed busy. A folder that the system cannot lock is
 * passed over. The list is sorted. Release the locks in any case, on the same thread.
 */
const char *folders_lock(FolderLocks *locks, FolderToLock *folders, size_t count);
void folders_unlock(FolderLocks *locks);

// From each system. The first waits about a millisecond before it gives EBUSY.
int system_folder_lock(FolderToLock folder, FileHandle *lock);
void system_folder_unlock(FileHandle lock);

#endif
