// Between our UTF-8 and errno values, and the UTF-16 and error codes of Windows.
#ifndef INLAY_HOST_WINDOWS_WIN32_H
#define INLAY_HOST_WINDOWS_WIN32_H

#include "base/memory.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/** Never stand in another program's way. */
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/** These give NULL on failure, and win32_error says why. */
wchar_t *win32_widen(Arena *arena, const char *text);
char *win32_narrow(Arena *arena, const wchar_t *text);

/** Absolute, and in the form that lifts the limit of 260 characters if it needs that. */
wchar_t *win32_path(Arena *arena, const char *path);

/** Opens a file or a folder. INVALID_HANDLE_VALUE on failure. */
HANDLE win32_open(const char *path, DWORD access, DWORD disposition, DWORD flags);

/** The errno value nearest to this thread's last error. Never 0. */
int win32_error(void);

#endif
