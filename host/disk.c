// The part of the disk that is the same on every system.
#include "host/disk.h"

#include "host/transaction.h"

#include <errno.h>

static int open_regular(const char *path, FileHandle *file, FileInfo *info) {
    int error = open_file(path, file, info);
    if (error || info->kind == FILE_REGULAR) {
        return error;
    }
    open_file_close(*file);
    return info->kind == FILE_FOLDER ? EISDIR : ESPIPE;
}

static int disk_read(const Files *fs, const char *path, uint64_t limit, Scratch *scratch, Bytes *content,
                     FileInfo *info) {
    (void)fs;
    FileHandle file = {0};
    int error = open_regular(path, &file, info);
    if (error) {
        return error;
    }
    if (info->size > limit) {
        error = EFBIG;
    } else {
        uint8_t *data = scratch_reserve(scratch, (size_t)info->size);
        content->data = data;
        error = data ? open_file_read(file, 0, data, (size_t)info->size, &content->size) : ENOMEM;
    }
    open_file_close(file);
    return error;
}

static int disk_read_start(const Files *fs, const char *path, uint8_t *start, size_t capacity, size_t *size) {
    (void)fs;
    FileHandle file = {0};
    int error = open_regular(path, &file, &(FileInfo){0});
    if (!error) {
        error = open_file_read(file, 0, start, capacity, size);
        open_file_close(file);
    }
    return error;
}

const Files disk_files = {
    .info = disk_info,
    .read = disk_read,
    .read_start = disk_read_start,
    .list = disk_list,
    .resolve = disk_resolve,
    .is_link = disk_is_link,
    .is_written = disk_is_written,
    .change_together = disk_change_together,
    .remove = disk_remove,
    .create_folder = disk_create_folder,
    .enter_folder = disk_enter_folder,
};
