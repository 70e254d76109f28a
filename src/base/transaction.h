// Replacing several files together or not at all. Each is first written in full under a hidden name beside
// its place; only then are they swapped in, and if one swap fails the others are undone.
#ifndef INLAY_BASE_TRANSACTION_H
#define INLAY_BASE_TRANSACTION_H

#include "base/arena.h"
#include "base/file.h"

typedef struct FileToWrite {
    const char *path; /**< Its folders are created, and a link is written through. */
    const Bytes *parts;
    size_t part_count;
    /** If written alone, it goes the slower way that file systems protect against a power cut. */
    bool is_precious;
} FileToWrite;

/** Gives 0, or an errno value and the index of the file that failed. Interrupts wait until it ends. */
int files_write_together(const Files *fs, const FileToWrite *files, size_t count, size_t *failed);

typedef struct FileChange {
    FileToWrite file;
    const char *bin;   /**< If set, the file is to be removed, and waits in this folder until all is done. */
    bool leaves_first; /**< The old file goes before any new one comes. */
    int removal_error; /**< Set by the call. A file that cannot be removed does not fail the others. */
} FileChange;

typedef struct ChangeFailure {
    size_t index;
    bool is_half_done; /**< The disk refused the way back too, so it is as after a kill. */
} ChangeFailure;

/** Told of each hidden file that is ready, while nothing has changed yet. False gives ECANCELED. */
typedef struct ChangeProgress {
    bool (*tell)(void *context, size_t done, size_t total); /**< May be NULL. */
    void *context;
} ChangeProgress;

/** The same, for changes whose order matters to what a kill leaves. They are made in the order given. */
int files_change_together(const Files *fs, FileChange *changes, size_t count, ChangeProgress progress,
                          ChangeFailure *failure);

/** Whether the file is there already, with exactly these bytes. */
bool file_is_written(const Files *fs, const FileToWrite *file);

/** Removes the hidden files that a killed process left in a folder, and none that may still be in use. */
void folder_clear_abandoned(const Files *fs, const char *folder);

#endif
