// What each system gives file_common.c for reading files. Errors are as in file.h.
#ifndef INLAY_HOST_OPEN_FILE_H
#define INLAY_HOST_OPEN_FILE_H

#include "base/file.h"

typedef union FileHandle {
    void *handle;
    int descriptor;
} FileHandle;

/** Opens a file of any kind, and never waits for a pipe. */
int open_file(const char *path, FileHandle *file, FileInfo *info);

/** Stops short of `capacity` only at the end of the file. Only the first read may start at 0. */
int open_file_read(FileHandle file, uint64_t offset, uint8_t *data, size_t capacity, size_t *size);

void open_file_close(FileHandle file);

// As their namesakes in file.h, which add to the trace.
int system_file_info(const char *path, FileInfo *info);
char *system_file_resolve(Arena *arena, const char *path);
int system_folder_list(const char *path, FolderVisitor visit, void *context);

#endif
