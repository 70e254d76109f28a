// The disk on Windows.
#include "host/disk.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "host/windows/win32.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const int64_t TICKS_BEFORE_1970 = 116444736000000000;

enum { NANOSECONDS_A_TICK = 100, LARGEST_READ = 1 << 30, LONGEST_NAME = MAX_PATH * 3 };

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

// Some network and cloud drives number every file 0.
static uint64_t number_from_path(const char *path) {
    Arena arena = {0};
    const char *resolved = disk_resolve(NULL, &arena, path);
    uint64_t number = hash_text(resolved ? resolved : path);
    arena_free(&arena);
    return number;
}

static int describe(HANDLE file, const char *path, FileInfo *info) {
    if (GetFileType(file) != FILE_TYPE_DISK) {
        *info = (FileInfo){.kind = FILE_SPECIAL};
        return 0;
    }
    BY_HANDLE_FILE_INFORMATION details;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, &details) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)) {
        return win32_error();
    }
    uint64_t number = join_halves(details.nFileIndexHigh, details.nFileIndexLow);
    int64_t ticks = times.ChangeTime.QuadPart ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart;
    *info = (FileInfo){
        .kind = details.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR,
        .id = {details.dwVolumeSerialNumber, number ? number : number_from_path(path)},
        .size = join_halves(details.nFileSizeHigh, details.nFileSizeLow),
        .changed_ns = (int64_t)((uint64_t)(ticks - TICKS_BEFORE_1970) * NANOSECONDS_A_TICK),
    };
    return 0;
}

static int open_and_describe(const char *path, DWORD access, HANDLE *file, FileInfo *info) {
    *file = win32_open(path, access, OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN);
    if (*file == INVALID_HANDLE_VALUE) {
        return win32_error();
    }
    int error = describe(*file, path, info);
    if (error) {
        CloseHandle(*file);
    }
    return error;
}

int disk_info(const Files *fs, const char *path, FileInfo *info) {
    (void)fs;
    HANDLE file = NULL;
    int error = open_and_describe(path, FILE_READ_ATTRIBUTES, &file, info);
    if (!error) {
        CloseHandle(file);
    }
    return error;
}

static FileKind kind_of(const char *path) {
    FileInfo info = {0};
    return disk_info(NULL, path, &info) == 0 ? info.kind : FILE_MISSING;
}

// Cloud folders are made of other reparse points, which stand for no other name.
static bool is_link(DWORD attributes, DWORD tag) {
    return (attributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(tag);
}

bool disk_is_link(const Files *fs, const char *path) {
    (void)fs;
    HANDLE file = win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    FILE_ATTRIBUTE_TAG_INFO details = {0};
    GetFileInformationByHandleEx(file, FileAttributeTagInfo, &details, sizeof details);
    CloseHandle(file);
    return is_link(details.FileAttributes, details.ReparseTag);
}

int open_file(const char *path, FileHandle *file, FileInfo *info) {
    return open_and_describe(path, GENERIC_READ, &file->handle, info);
}

int open_file_read(FileHandle file, uint64_t offset, uint8_t *data, size_t capacity, size_t *size) {
    *size = 0;
    if (offset &&
        !SetFilePointerEx(file.handle, (LARGE_INTEGER){.QuadPart = (LONGLONG)offset}, NULL, FILE_BEGIN)) {
        return win32_error();
    }
    for (DWORD got = 1; *size < capacity && got > 0; *size += got) {
        if (!ReadFile(file.handle, data + *size, (DWORD)min_size(capacity - *size, LARGEST_READ), &got,
                      NULL)) {
            return win32_error();
        }
    }
    return 0;
}

void open_file_close(FileHandle file) {
    CloseHandle(file.handle);
}

static char *plain_path(Arena *arena, const wchar_t *wide) {
    char *path = wide ? path_use_slashes(win32_narrow(arena, wide)) : NULL;
    if (path && text_starts_with(path, "//?/UNC/")) {
        return memset(path + strlen("//?/UN"), '/', 1);
    }
    return path && text_starts_with(path, "//?/") ? path + strlen("//?/") : path;
}

static char *final_path(Arena *arena, const char *path) {
    HANDLE file = win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    DWORD capacity = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    wchar_t *wide = ARENA_ARRAY(arena, wchar_t, capacity);
    DWORD length = wide ? GetFinalPathNameByHandleW(file, wide, capacity, 0) : 0;
    CloseHandle(file);
    return length > 0 && length < capacity ? plain_path(arena, wide) : NULL;
}

static char *resolve_absolute(Arena *arena, const char *path) {
    char *real = final_path(arena, path);
    if (real || !path[path_root_length(path)]) {
        return path_tidy(arena, real ? real : path);
    }
    char *parent = path_parent(arena, path);
    parent = parent ? resolve_absolute(arena, parent) : NULL;
    return parent && *path_name(path) ? path_join(arena, parent, path_name(path)) : parent;
}

char *disk_resolve(const Files *fs, Arena *arena, const char *path) {
    (void)fs;
    const char *absolute = plain_path(arena, win32_path(arena, path));
    return absolute ? resolve_absolute(arena, absolute) : path_tidy(arena, path);
}

static FileKind entry_kind(Arena *arena, const char *folder, const char *name,
                           const WIN32_FIND_DATAW *entry) {
    if (is_link(entry->dwFileAttributes, entry->dwReserved0)) {
        const char *path = path_join(arena, folder, name);
        return path ? kind_of(path) : FILE_MISSING;
    }
    return entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
}

static int list(Arena *arena, const char *path, FolderVisitor visit, void *context) {
    const char *everything = path_join(arena, path, "*");
    const wchar_t *pattern = everything ? win32_path(arena, everything) : NULL;
    if (!pattern) {
        return everything ? win32_error() : ENOMEM;
    }
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(pattern, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL,
                                     FIND_FIRST_EX_LARGE_FETCH);
    if (search == INVALID_HANDLE_VALUE) { // an empty drive has not even "."
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : win32_error();
    }
    int error = 0;
    for (;;) {
        char name[LONGEST_NAME] = "";
        WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL);
        bool is_dots = text_equal(name, ".") || text_equal(name, "..");
        if (!is_dots && !visit(context, name, entry_kind(arena, path, name, &entry))) {
            break;
        }
        if (!FindNextFileW(search, &entry)) {
            error = GetLastError() == ERROR_NO_MORE_FILES ? 0 : win32_error();
            break;
        }
    }
    FindClose(search);
    return error;
}

int disk_list(const Files *fs, const char *path, FolderVisitor visit, void *context) {
    (void)fs;
    Arena arena = {0};
    int error = list(&arena, path, visit, context);
    arena_free(&arena);
    return error;
}

// Making, moving and removing files, which other programs may be holding open.

// Virus scanners and thumbnailers hold each new file for a moment. The waits add up to about two seconds.
enum { FIRST_WAIT_MS = 1, LAST_WAIT_MS = 1024, LARGEST_WRITE = 1 << 30 };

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
    if (path_is_forbidden_on_windows(path)) {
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
        disk_remove(NULL, path);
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

static int read_whole(const char *path, Scratch *scratch, Bytes *content) {
    FileHandle file = {0};
    FileInfo info = {0};
    int error = open_file(path, &file, &info);
    if (!error) {
        uint8_t *data = scratch_reserve(scratch, (size_t)info.size);
        content->data = data;
        error = data ? open_file_read(file, 0, data, (size_t)info.size, &content->size) : ENOMEM;
        open_file_close(file);
    }
    return error;
}

static int copy(const char *from, const char *to) {
    Scratch scratch = {0};
    Bytes content = {0};
    int error = read_whole(from, &scratch, &content);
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
    Bytes content = {0};
    int error = read_whole(from, &scratch, &content);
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
        disk_remove(NULL, from);
    }
    return error;
}

static bool may_be_held(int error) {
    return error == EBUSY || error == EACCES;
}

int file_rename(const char *from, const char *to) {
    if (path_is_forbidden_on_windows(to)) {
        return EINVAL;
    }
    for (DWORD wait = FIRST_WAIT_MS;; wait *= 2) {
        int error = move(from, to);
        if (may_be_held(error) && kind_of(to) == FILE_REGULAR) {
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
        disk_remove(NULL, spare);
    } else if (error) { // some of it may have been written
        file_rename(spare, path);
    }
    return error;
}

int file_swap_in(const char *fresh, const char *path, const char *spare, const char **old) {
    *old = NULL;
    FileKind kind = path_is_forbidden_on_windows(path) ? FILE_MISSING : kind_of(path);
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
    return path_is_forbidden_on_windows(path) ? EINVAL : move(fresh, path);
}

int file_set_aside(const char *path, const char *fresh, const char *spare) {
    (void)fresh;
    FileKind kind = path_is_forbidden_on_windows(path) ? FILE_MISSING : kind_of(path);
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
    int error = tidy && path_is_forbidden_on_windows(tidy) ? EINVAL
                : wide && CreateDirectoryW(wide, NULL)     ? 0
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

// Windows cannot lock a folder, so a mutex is named after it.

int system_folder_lock(FolderToLock folder, FileHandle *lock) {
    char name[64];
    snprintf(name, sizeof name, "Global\\inlay-%" PRIx64 "-%" PRIx64, folder.id.device, folder.id.number);
    lock->handle = CreateMutexA(NULL, FALSE, name);
    if (!lock->handle) {
        return EACCES;
    }
    DWORD outcome = WaitForSingleObject(lock->handle, 1);
    if (outcome == WAIT_OBJECT_0 || outcome == WAIT_ABANDONED) {
        return 0;
    }
    CloseHandle(lock->handle);
    return outcome == WAIT_TIMEOUT ? EBUSY : EIO;
}

void system_folder_unlock(FileHandle lock) {
    ReleaseMutex(lock.handle);
    CloseHandle(lock.handle);
}
