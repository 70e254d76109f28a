#include "host/terminal.h"

#include "host/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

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
