// Replacing several files together or not at all. Each is first written in full under a hidden name beside
// its place; only then are they swapped in, and if one swap fails the others are undone.
#ifndef INLAY_HOST_TRANSACTION_H
#define INLAY_HOST_TRANSACTION_H

#include "base/file.h"
#include "host/disk.h"

/** It starts zeroed, as {0}. */
typedef struct NewFolders {
    Arena arena;
    struct NewFolder *last;
} NewFolders;

/** Makes the folder and those above it, where they are missing. Gives 0 or an errno value. */
int new_folders_ensure(NewFolders *folders, const char *path, FileId *id);

/** Those that were made stay, or else are removed if they are empty. */
void new_folders_end(NewFolders *folders, bool keeps_them);

// The methods of disk_files that write. Interrupts wait until a change ends.
int disk_change_together(const Files *fs, FileChange *changes, size_t count, ChangeProgress progress,
                         ChangeFailure *failure);
bool disk_is_written(const Files *fs, const FileToWrite *file);

/** Removes the hidden files that a killed process left in a folder, and none that may still be in use. */
void folder_clear_abandoned(const char *folder);

#endif
