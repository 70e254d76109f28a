// The machine, the process and the terminal on Windows.
#include "host/system.h"
#include "base/hash.h"
#include "host/windows/win32.h"

#include <bcrypt.h>
#include <fcntl.h>
#include <io.h>
#include <objbase.h>
#include <shellapi.h>
#include <stdatomic.h>
#include <stdlib.h>

int system_core_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    return allowed ? __builtin_popcountll(allowed)
                   : max_int((int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

bool system_process_is_running(long id) {
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)id);
    if (!process) {
        return GetLastError() != ERROR_INVALID_PARAMETER;
    }
    bool is_running = WaitForSingleObject(process, 0) != WAIT_OBJECT_0;
    CloseHandle(process);
    return is_running;
}

uint32_t system_machine_id(void) {
    wchar_t name[MAX_COMPUTERNAME_LENGTH + 1] = {0};
    DWORD length = COUNT_OF(name);
    GetComputerNameW(name, &length);
    return (uint32_t)hash_bytes(name, sizeof name, 0);
}

// Windows brings an interrupt on a thread of its own, to a handler with no context, so this is one per
// process.
static SRWLOCK at_work = SRWLOCK_INIT;

static BOOL WINAPI wait_for_work(DWORD event) {
    (void)event;
    AcquireSRWLockExclusive(&at_work);
    ReleaseSRWLockExclusive(&at_work);
    return FALSE; // on to the next handler
}

void system_without_interrupts(void (*work)(void *context), void *context) {
    SetConsoleCtrlHandler(wait_for_work, TRUE);
    AcquireSRWLockShared(&at_work);
    work(context);
    ReleaseSRWLockShared(&at_work);
    SetConsoleCtrlHandler(wait_for_work, FALSE);
}

// Long-running programs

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

const char *process_state_folder(Arena *arena) {
    (void)arena;
    const char *chosen = system_variable("XDG_STATE_HOME");
    return chosen && *chosen ? chosen : system_variable("LOCALAPPDATA");
}

bool process_random_bytes(uint8_t *bytes, size_t count) {
    return BCryptGenRandom(NULL, bytes, (ULONG)count, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}

typedef void (*SystemFunction)(void);

// The shell's libraries are loaded on need, since they would slow the start of every run.
static SystemFunction system_function(const wchar_t *library, const char *name) {
    HMODULE module = LoadLibraryExW(library, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return module ? (SystemFunction)GetProcAddress(module, name) : NULL;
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

// The terminal

// The console is the shell's too, and is left as it was found.
static UINT found_code_page;
static DWORD found_mode;
static bool has_escapes;

static void restore_console(void) {
    SetConsoleOutputCP(found_code_page);
    if (has_escapes) {
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), found_mode);
    }
}

static void restore_at_exit(void) {
    fflush(stdout);
    restore_console();
}

static BOOL WINAPI restore_at_interrupt(DWORD event) {
    (void)event;
    restore_console();
    return FALSE;
}

static void prepare_console(void) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD unused = 0;
    bool errors_are_shown = GetConsoleMode(errors, &found_mode);
    if (!errors_are_shown && !GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &unused)) {
        return;
    }
    found_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    has_escapes = errors_are_shown && SetConsoleMode(errors, found_mode | ENABLE_PROCESSED_OUTPUT |
                                                                 ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    atexit(restore_at_exit);
    SetConsoleCtrlHandler(restore_at_interrupt, TRUE);
}

// The C runtime's own, which no header declares. CommandLineToArgvW would load the whole shell at each start.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***variables, int expands_wildcards, int *new_mode);

// Before version 1903, Windows ignores the manifest's request for UTF-8.
static void read_words(int *count, char ***words) {
    static Arena arena;
    int wide_count = 0;
    wchar_t **wide = NULL;
    wchar_t **variables = NULL;
    __wgetmainargs(&wide_count, &wide, &variables, false, &(int){0});
    char **narrow = wide ? ARENA_ARRAY(&arena, char *, (size_t)wide_count + 1) : NULL;
    int done = 0;
    while (narrow && done < wide_count && (narrow[done] = win32_narrow(&arena, wide[done]))) {
        done++;
    }
    if (narrow && done == wide_count) {
        *count = wide_count;
        *words = narrow;
    }
}

void terminal_prepare(int *count, char ***words) {
    _setmode(_fileno(stdout), _O_BINARY); // the same bytes as on other systems
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0); // or a pipe would get the messages of --watch only at its end
    prepare_console();
    read_words(count, words);
}

bool terminal_is_own_window(void) {
    DWORD processes[2];
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode) &&
           GetConsoleProcessList(processes, COUNT_OF(processes)) == 1;
}

void terminal_write(const char *text, FILE *stream) {
    HANDLE console = GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    Arena arena = {0};
    DWORD unused = 0;
    const wchar_t *wide = GetConsoleMode(console, &unused) ? win32_widen(&arena, text) : NULL;
    if (!wide || fflush(stream) != 0 || !WriteConsoleW(console, wide, (DWORD)lstrlenW(wide), &unused, NULL)) {
        fputs(text, stream);
    }
    arena_free(&arena);
}

bool terminal_is_interactive(void) {
    return has_escapes;
}
