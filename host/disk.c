// The part of file.h that is the same on every system.
#include "base/file.h"
#include "base/file_trace.h"
#include "host/open_file.h"

#include <errno.h>

int file_info(const Files *fs, const char *path, FileInfo *info) {
    (void)fs;
    int error = system_file_info(path, info);
    file_trace_kind(path, info->kind);
    return error;
}

char *file_resolve(const Files *fs, Arena *arena, const char *path) {
    (void)fs;
    char *real = system_file_resolve(arena, path);
    file_trace_real_path(path, real);
    return real;
}

int folder_list(const Files *fs, const char *path, FolderVisitor visit, void *context) {
    (void)fs;
    return (file_trace_current() ? file_trace_entries : system_folder_list)(path, visit, context);
}

FileKind file_kind(const Files *fs, const char *path) {
    (void)fs;
    FileInfo info;
    file_info(AMBIENT_FILES, path, &info);
    return info.kind;
}

static int open_regular(const char *path, FileHandle *file, FileInfo *info) {
    int error = open_file(path, file, info);
    if (error || info->kind == FILE_REGULAR) {
        return error;
    }
    open_file_close(*file);
    return info->kind == FILE_FOLDER ? EISDIR : ESPIPE;
}

int file_read(const Files *fs, const char *path, uint64_t limit, Scratch *scratch, Bytes *content,
              FileInfo *info) {
    (void)fs;
    FileHandle file = {0};
    FileInfo found = {0};
    *content = (Bytes){0};
    int error = open_regular(path, &file, &found);
    if (error) {
        file_trace_content(path, error, *content, &found);
        return error;
    }
    if (found.size > limit || found.size > SIZE_MAX / 2) {
        error = EFBIG;
    } else {
        uint8_t *data = scratch_reserve(scratch, (size_t)found.size);
        content->data = data;
        error = data ? open_file_read(file, 0, data, (size_t)found.size, &content->size) : ENOMEM;
    }
    open_file_close(file);
    file_trace_content(path, error, *content, &found);
    if (info) {
        *info = found;
    }
    return error;
}

int file_read_start(const Files *fs, const char *path, uint8_t *start, size_t capacity, size_t *size) {
    (void)fs;
    FileHandle file = {0};
    FileInfo info = {0};
    *size = 0;
    int error = open_regular(path, &file, &info);
    if (!error) {
        error = open_file_read(file, 0, start, capacity, size);
        open_file_close(file);
    }
    file_trace_start(path, error, (Bytes){start, *size}, capacity);
    return error;
}

const char *file_error_text(int error) {
    static const struct {
        int error;
        const char *text;
    } texts[] = {
        {ENOENT, "no such file or folder"},
        {EACCES, "permission denied"},
        {EPERM, "permission denied"},
        {ENOTDIR, "a part of the path is a file, not a folder"},
        {EISDIR, "it is a folder"},
        {EEXIST, "a file is in the way"},
        {ESPIPE, "it is a pipe or a device, not a file"},
        {ELOOP, "its links lead in a circle"},
        {ENOSPC, "the disk is full"},
#ifdef EDQUOT
        {EDQUOT, "the disk quota is used up"},
#endif
        {EROFS, "the disk is read-only"},
        {EFBIG, "the file is too large"},
        {ENAMETOOLONG, "the name is too long"},
        {EMFILE, "too many files are open"},
        {ENOMEM, "out of memory"},
        {EBUSY, "another program is using it"},
        {EINVAL, "this system does not allow that name"},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i].error == error) {
            return texts[i].text;
        }
    }
    return "the disk reported an error";
}
