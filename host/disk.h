// The disk, as Files and in the smaller steps that transactions need. Errors are as in base/file.h.
#ifndef INLAY_HOST_DISK_H
#define INLAY_HOST_DISK_H

#include "base/file.h"

extern const Files disk_files;

/** Folders that were made, and can be taken back. It starts zeroed, as {0}. */
typedef struct NewFolders {
    Arena arena;
    struct NewFolder *last;
} NewFolders;

/** Makes the folder and those above it, where they are missing. Gives 0 or an errno value. */
int new_folders_ensure(NewFolders *folders, const char *path, FileId *id);

/** Those that were made stay, or else are removed if they are empty. */
void new_folders_end(NewFolders *folders, bool keeps_them);

// A hidden file is named .inlay-MACHINE-PROCESS-SERIAL.tmp, or that and .old, or that and .lock.
#define HIDDEN_START ".inlay-"
#define HIDDEN_LOCK_END ".lock"

/** Removes the hidden files that a killed process left in a folder, and none that may still be in use. */
void folder_clear_abandoned(const char *folder);

// From each system: host/posix/, host/windows/ or host/wasm/.

typedef union FileHandle {
    void *handle;
    int descriptor;
} FileHandle;

/** Opens a file of any kind, and never waits for a pipe. */
int open_file(const char *path, FileHandle *file, FileInfo *info);

/** Stops short of `capacity` only at the end of the file. Only the first read may start at 0. */
int open_file_read(FileHandle file, uint64_t offset, uint8_t *data, size_t capacity, size_t *size);

void open_file_close(FileHandle file);

/** Writes `parts` to a file that must not exist yet. On failure no file is left. */
int file_write_new(const char *path, const Bytes *parts, size_t part_count);

/**
 * Moves `fresh` to `path`. If a file was there, it ends up at `spare` or at `fresh`, and `*old` says which;
 * otherwise `*old` is NULL. On failure nothing has moved.
 */
int file_swap_in(const char *fresh, const char *path, const char *spare, const char **old);

/** The same in one step that cannot be undone. It may fail where a swap would not. */
int file_replace(const char *fresh, const char *path);

/**
 * Moves a file to `spare`, to make way for `fresh`, which may be NULL. EBUSY if it is held open in a way that
 * forbids that.
 */
int file_set_aside(const char *path, const char *fresh, const char *spare);

int file_rename(const char *from, const char *to);

typedef struct FolderToLock {
    const char *path;
    FileId id;
} FolderToLock;

#ifdef __wasm__
enum { LOCKS_ARE_FILES = true };
#else
enum { LOCKS_ARE_FILES = false };
#endif

// A lock is advisory, and ends with its process. The first function waits
// about a millisecond before it gives EBUSY. Unlock on the same thread.
int system_folder_lock(FolderToLock folder, FileHandle *lock);
void system_folder_unlock(FileHandle lock);

// The methods of disk_files that each system has its own code for. They ignore `fs`.
int disk_info(const Files *fs, const char *path, FileInfo *info);
int disk_list(const Files *fs, const char *path, FolderVisitor visit, void *context);
char *disk_resolve(const Files *fs, Arena *arena, const char *path);
bool disk_is_link(const Files *fs, const char *path);
int disk_remove(const Files *fs, const char *path);
int disk_create_folder(const Files *fs, const char *path);
int disk_enter_folder(const Files *fs, const char *path);

#endif
