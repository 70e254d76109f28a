#include "host/process.h"

#include "base/library.h"
#include "host/system.h"
#include "host/windows/win32.h"

#include <bcrypt.h>
#include <objbase.h>
#include <shellapi.h>
#include <stdatomic.h>

static atomic_bool was_interrupted;

static BOOL WINAPI note_interrupt(DWORD event) {
    return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && !atomic_exchange(&was_interrupted, true);
}

void process_catch_interrupts(void) {
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool process_was_interrupted(void) {
    return was_interrupted;
}

void process_sleep(int milliseconds) {
    enum { STEP_MS = 50 };
    for (; milliseconds > 0 && !was_interrupted; milliseconds -= STEP_MS) {
        Sleep((DWORD)min_int(milliseconds, STEP_MS));
    }
}

const char *process_home_folder(void) {
    return system_variable("USERPROFILE");
}

const char *process_state_folder(Arena *arena) {
    (void)arena;
    const char *chosen = system_variable("XDG_STATE_HOME");
    return chosen && *chosen ? chosen : system_variable("LOCALAPPDATA");
}

bool process_random_bytes(uint8_t *bytes, size_t count) {
    return BCryptGenRandom(NULL, bytes, (ULONG)count, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}

// The shell's libraries are loaded on need, since they would slow the start of every run.
static LibraryFunction system_function(const wchar_t *library, const char *name) {
    HMODULE module = LoadLibraryExW(library, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return module ? (LibraryFunction)GetProcAddress(module, name) : NULL;
}

#define FROM(library, function) ((__typeof__(&(function)))system_function(library, #function))

static bool shell_open(const wchar_t *file, const wchar_t *argument) {
    __typeof__(&CoInitializeEx) prepare = FROM(L"ole32.dll", CoInitializeEx);
    __typeof__(&ShellExecuteExW) execute = FROM(L"shell32.dll", ShellExecuteExW);
    if (!prepare || !execute) {
        return false;
    }
    prepare(NULL, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
    SHELLEXECUTEINFOW request = {.cbSize = sizeof request,
                                 .fMask = SEE_MASK_FLAG_NO_UI | SEE_MASK_NOASYNC,
                                 .lpFile = file,
                                 .lpParameters = argument,
                                 .nShow = SW_SHOWNORMAL};
    return execute(&request);
}

// By its registered path, since a bare name would first be looked for in the project's folder.
static bool start_registered(const wchar_t *key, const wchar_t *argument) {
    const HKEY owners[] = {HKEY_CURRENT_USER, HKEY_LOCAL_MACHINE}; // NOLINT(performance-no-int-to-ptr)
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        wchar_t program[MAX_PATH];
        DWORD size = sizeof program;
        if (RegGetValueW(owners[i], key, NULL, RRF_RT_REG_SZ, NULL, program, &size) == ERROR_SUCCESS &&
            shell_open(program, argument)) {
            return true;
        }
    }
    return false;
}

#define REGISTERED(program) L"Software\\Microsoft\\Windows\\CurrentVersion\\App Paths\\" program

bool process_open_window(const char *address) {
    Arena arena = {0};
    const char *flag = arena_printf(&arena, "--app=%s", address);
    const wchar_t *as_app = flag ? win32_widen(&arena, flag) : NULL;
    const wchar_t *plain = win32_widen(&arena, address);
    bool has_opened = as_app && plain &&
                      (start_registered(REGISTERED(L"msedge.exe"), as_app) ||
                       start_registered(REGISTERED(L"chrome.exe"), as_app) || shell_open(plain, NULL));
    arena_free(&arena);
    return has_opened;
}
