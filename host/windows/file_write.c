// Making, moving and removing files, which other programs may be holding open.
#include "base/path.h"
#include "host/disk.h"
#include "host/windows/win32.h"

#include <errno.h>
#include <string.h>

// Virus scanners and thumbnailers hold each new file for a moment. The waits add up to about two seconds.
enum { FIRST_WAIT_MS = 1, LAST_WAIT_MS = 1024, LARGEST_WRITE = 1 << 30 };

// Windows would write to a device or a hidden stream, or under another name.
static bool is_forbidden(const char *path) {
    const char *name = path_name(path);
    return *name && (path_starts_with_device(name) || strpbrk(name, "<>:\"|?*") ||
                     strchr(". ", name[strlen(name) - 1]));
}

static int write_all(HANDLE file, Bytes bytes) {
    DWORD wrote = 0;
    for (size_t done = 0; done < bytes.size; done += wrote) {
        DWORD size = (DWORD)min_size(bytes.size - done, LARGEST_WRITE);
        if (!WriteFile(file, bytes.data + done, size, &wrote, NULL)) {
            return win32_error();
        }
    }
    return 0;
}

int file_write_new(const char *path, const Bytes *parts, size_t part_count) {
    if (is_forbidden(path)) {
        return EINVAL;
    }
    HANDLE file = win32_open(path, GENERIC_WRITE, CREATE_NEW, 0);
    if (file == INVALID_HANDLE_VALUE) {
        return win32_error();
    }
    int error = 0;
    for (size_t i = 0; i < part_count && !error; i++) {
        error = write_all(file, parts[i]);
    }
    CloseHandle(file);
    if (error) {
        file_remove(&disk_files, path);
    }
    return error;
}

static int move(const char *from, const char *to) {
    Arena arena = {0};
    const wchar_t *wide_from = win32_path(&arena, from);
    const wchar_t *wide_to = wide_from ? win32_path(&arena, to) : NULL;
    int error = wide_to && MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING) ? 0 : win32_error();
    arena_free(&arena);
    return error;
}

static int copy(const char *from, const char *to) {
    Scratch scratch = {0};
    Bytes content;
    int error = file_read(&disk_files, from, UINT64_MAX, &scratch, &content, NULL);
    error = error ? error : file_write_new(to, &content, 1);
    scratch_free(&scratch);
    return error;
}

// A viewer that forbids replacing its file often allows writing into it.
static int move_content(const char *from, const char *to) {
    HANDLE file = win32_open(to, GENERIC_WRITE, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) {
        return win32_error();
    }
    Scratch scratch = {0};
    Bytes content;
    int error = file_read(&disk_files, from, UINT64_MAX, &scratch, &content, NULL);
    // The size comes first: it is what a full disk or a mapped file refuses, and then nothing has changed.
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)content.size};
    if (!error) {
        error = SetFileInformationByHandle(file, FileEndOfFileInfo, &end, sizeof end)
                    ? write_all(file, content)
                    : win32_error();
    }
    CloseHandle(file);
    scratch_free(&scratch);
    if (!error) {
        file_remove(&disk_files, from);
    }
    return error;
}

static bool may_be_held(int error) {
    return error == EBUSY || error == EACCES;
}

int file_rename(const char *from, const char *to) {
    if (is_forbidden(to)) {
        return EINVAL;
    }
    for (DWORD wait = FIRST_WAIT_MS;; wait *= 2) {
        int error = move(from, to);
        if (may_be_held(error) && file_kind(&disk_files, to) == FILE_REGULAR) {
            error = move_content(from, to);
        }
        if (!may_be_held(error) || wait > LAST_WAIT_MS) {
            return error;
        }
        Sleep(wait);
    }
}

// Whatever is at `path` stays there while a copy is put aside.
static int swap_into_held(const char *fresh, const char *path, const char *spare) {
    int error = copy(path, spare);
    for (DWORD wait = FIRST_WAIT_MS; error == EBUSY && wait <= LAST_WAIT_MS; wait *= 2) {
        Sleep(wait);
        error = copy(path, spare);
    }
    if (error) {
        return error;
    }
    error = file_rename(fresh, path);
    if (may_be_held(error)) {
        file_remove(&disk_files, spare);
    } else if (error) { // some of it may have been written
        file_rename(spare, path);
    }
    return error;
}

int file_swap_in(const char *fresh, const char *path, const char *spare, const char **old) {
    *old = NULL;
    FileKind kind = is_forbidden(path) ? FILE_MISSING : file_kind(&disk_files, path);
    if (kind == FILE_MISSING || kind == FILE_FOLDER) {
        return kind == FILE_FOLDER ? EISDIR : file_rename(fresh, path);
    }
    int error = move(path, spare);
    if (may_be_held(error)) {
        error = swap_into_held(fresh, path, spare);
    } else if (!error && (error = file_rename(fresh, path))) {
        file_rename(spare, path);
    }
    *old = error ? NULL : spare;
    return error;
}

int file_replace(const char *fresh, const char *path) {
    return is_forbidden(path) ? EINVAL : move(fresh, path);
}

int file_set_aside(const char *path, const char *fresh, const char *spare) {
    (void)fresh;
    FileKind kind = is_forbidden(path) ? FILE_MISSING : file_kind(&disk_files, path);
    if (kind == FILE_MISSING || kind == FILE_FOLDER) {
        return kind == FILE_FOLDER ? EISDIR : ENOENT;
    }
    int error = move(path, spare);
    return may_be_held(error) ? EBUSY : error;
}

static bool remove_wide(const wchar_t *path) {
    DWORD attributes = GetFileAttributesW(path);
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        return false;
    }
    if (attributes & FILE_ATTRIBUTE_READONLY) { // as version control may leave an output
        SetFileAttributesW(path, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    }
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW(path) : DeleteFileW(path);
}

int disk_remove(const Files *fs, const char *path) {
    (void)fs;
    Arena arena = {0};
    const wchar_t *wide = win32_path(&arena, path);
    int error = wide && remove_wide(wide) ? 0 : win32_error();
    for (DWORD wait = FIRST_WAIT_MS; wide && error == EBUSY && wait < LAST_WAIT_MS / 4; wait *= 2) {
        Sleep(wait);
        error = remove_wide(wide) ? 0 : win32_error();
    }
    arena_free(&arena);
    return error;
}

int disk_create_folder(const Files *fs, const char *path) {
    (void)fs;
    Arena arena = {0};
    const wchar_t *wide = win32_path(&arena, path);
    const char *tidy = path_tidy(&arena, path);
    int error = tidy && is_forbidden(tidy)             ? EINVAL
                : wide && CreateDirectoryW(wide, NULL) ? 0
                                                       : win32_error();
    arena_free(&arena);
    return error;
}

int disk_enter_folder(const Files *fs, const char *path) {
    (void)fs;
    Arena arena = {0};
    const wchar_t *wide = win32_widen(&arena, path);
    int error = wide && SetCurrentDirectoryW(wide) ? 0 : win32_error();
    arena_free(&arena);
    return error;
}
