#include "host/windows/win32.h"

#include <errno.h>
#include <wchar.h>

// A folder's path must leave room for a short name within MAX_PATH.
enum { LONGEST_PLAIN_PATH = MAX_PATH - 14 };

static void *allocate(Arena *arena, size_t count, size_t item_size) {
    void *memory = count ? arena_alloc(arena, count * item_size) : NULL;
    if (count && !memory) {
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    }
    return memory;
}

wchar_t *win32_widen(Arena *arena, const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = allocate(arena, (size_t)count, sizeof *wide);
    return wide && MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count) ? wide : NULL;
}

char *win32_narrow(Arena *arena, const wchar_t *text) {
    int count = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = allocate(arena, (size_t)count, 1);
    return narrow && WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, count, NULL, NULL) ? narrow : NULL;
}

// `path` has room before it for the longer prefix.
static wchar_t *with_long_prefix(wchar_t *path) {
    bool is_on_server = path[0] == L'\\';
    if (is_on_server && (path[2] == L'?' || path[2] == L'.') && path[3] == L'\\') {
        return path;
    }
    const wchar_t *prefix = is_on_server ? L"\\\\?\\UNC" : L"\\\\?\\";
    return wmemcpy(path + is_on_server - wcslen(prefix), prefix, wcslen(prefix));
}

wchar_t *win32_path(Arena *arena, const char *path) {
    enum { PREFIX_ROOM = 8 };
    const wchar_t *given = win32_widen(arena, *path ? path : ".");
    DWORD capacity = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    wchar_t *room = capacity ? allocate(arena, capacity + PREFIX_ROOM, sizeof *room) : NULL;
    DWORD length = room ? GetFullPathNameW(given, capacity, room + PREFIX_ROOM, NULL) : 0;
    if (length == 0 || length >= capacity) {
        return NULL;
    }
    return length > LONGEST_PLAIN_PATH ? with_long_prefix(room + PREFIX_ROOM) : room + PREFIX_ROOM;
}

HANDLE win32_open(const char *path, DWORD access, DWORD disposition, DWORD flags) {
    Arena arena = {0};
    const wchar_t *wide = win32_path(&arena, path);
    HANDLE file = wide ? CreateFileW(wide, access, SHARE_ALL, NULL, disposition,
                                     flags | FILE_FLAG_BACKUP_SEMANTICS, NULL)
                       : INVALID_HANDLE_VALUE;
    DWORD cause = GetLastError();
    arena_free(&arena);
    SetLastError(cause);
    return file;
}

int win32_error(void) {
    static const struct {
        DWORD cause;
        int error;
    } errors[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},       {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_NAME, ENOENT},         {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_PATHNAME, ENOENT},         {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},         {ERROR_NOT_READY, ENOENT},
        {ERROR_DIRECTORY, ENOTDIR},           {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_FILE_EXISTS, EEXIST},          {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_SHARING_VIOLATION, EBUSY},     {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_USER_MAPPED_FILE, EBUSY},      {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},     {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_FILE_TOO_LARGE, EFBIG},        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_CANT_RESOLVE_FILENAME, ELOOP}, {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},    {ERROR_OUTOFMEMORY, ENOMEM},
    };
    DWORD cause = GetLastError();
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        if (errors[i].cause == cause) {
            return errors[i].error;
        }
    }
    return EIO;
}
