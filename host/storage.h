// Storing results on a disk that other processes use too.
#ifndef INLAY_HOST_STORAGE_H
#define INLAY_HOST_STORAGE_H

#include "host/disk.h"

/** It locks the folders of a commit, and has the cache. */
extern const struct Storage disk_storage;

typedef struct FolderToLock {
    const char *path;
    FileId id;
} FolderToLock;

// From each system. A lock is advisory, leaves no file and ends with its process. The first function waits
// about a millisecond before it gives EBUSY. Unlock on the same thread.
int system_folder_lock(FolderToLock folder, FileHandle *lock);
void system_folder_unlock(FileHandle lock);

#endif
