// Looking at files and folders.
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "host/disk.h"
#include "host/windows/win32.h"

#include <errno.h>

static const int64_t TICKS_BEFORE_1970 = 116444736000000000;

enum { NANOSECONDS_A_TICK = 100, LARGEST_READ = 1 << 30, LONGEST_NAME = MAX_PATH * 3 };

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

// Some network and cloud drives number every file 0.
static uint64_t number_from_path(const char *path) {
    Arena arena = {0};
    const char *resolved = file_resolve(&disk_files, &arena, path);
    uint64_t number = hash_text(resolved ? resolved : path);
    arena_free(&arena);
    return number;
}

static int describe(HANDLE file, const char *path, FileInfo *info) {
    if (GetFileType(file) != FILE_TYPE_DISK) {
        *info = (FileInfo){.kind = FILE_SPECIAL};
        return 0;
    }
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, &facts) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)) {
        return win32_error();
    }
    uint64_t number = join_halves(facts.nFileIndexHigh, facts.nFileIndexLow);
    int64_t ticks = times.ChangeTime.QuadPart ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart;
    *info = (FileInfo){
        .kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR,
        .id = {facts.dwVolumeSerialNumber, number ? number : number_from_path(path)},
        .size = join_halves(facts.nFileSizeHigh, facts.nFileSizeLow),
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
    FILE_ATTRIBUTE_TAG_INFO facts = {0};
    GetFileInformationByHandleEx(file, FileAttributeTagInfo, &facts, sizeof facts);
    CloseHandle(file);
    return is_link(facts.FileAttributes, facts.ReparseTag);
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
        FileInfo target;
        return path && file_info(&disk_files, path, &target) == 0 ? target.kind : FILE_MISSING;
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
