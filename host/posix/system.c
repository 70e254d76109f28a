// The machine, the process and the terminal on POSIX.
#include "host/system.h"
#include "base/hash.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

int system_core_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return max_int(CPU_COUNT(&allowed), 1);
    }
#endif
    return max_int((int)sysconf(_SC_NPROCESSORS_ONLN), 1);
}

bool system_process_is_running(long id) {
    return kill((pid_t)id, 0) == 0 || errno != ESRCH;
}

uint32_t system_machine_id(void) {
    char names[512] = {0};
    gethostname(names, sizeof names / 2);
    ssize_t length = readlink("/proc/self/ns/pid", names + sizeof names / 2, sizeof names / 2);
    return (uint32_t)hash_bytes(names, sizeof names, length > 0);
}

void system_without_interrupts(void (*work)(void *context), void *context) {
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        sigaddset(&held, interrupts[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, &before);
    work(context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

#ifdef __APPLE__
extern char **environ;
#endif

// Long-running programs

static atomic_bool was_interrupted;

static void note_interrupt(int number) {
    (void)number;
    was_interrupted = true;
}

void process_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART | SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) { // as under nohup
        sigaction(SIGHUP, &action, NULL);
    }
}

bool process_was_interrupted(void) {
    return was_interrupted;
}

void process_sleep(int milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

const char *process_state_folder(Arena *arena) {
#ifdef __APPLE__
    const char *usual = "Library/Application Support";
#else
    const char *usual = ".local/state";
#endif
    const char *chosen = system_variable("XDG_STATE_HOME");
    const char *home = system_variable("HOME");
    return chosen && *chosen == '/' ? chosen
           : home && *home == '/'   ? arena_printf(arena, "%s/%s", home, usual)
                                    : NULL;
}

bool process_random_bytes(uint8_t *bytes, size_t count) {
    return getentropy(bytes, count) == 0;
}

// In a group of its own and away from our terminal, so that it neither prints there nor gets our Ctrl+C.
static bool start_detached(const char *program, const char *argument) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&files) != 0) {
        return false;
    }
    bool has_attributes = posix_spawnattr_init(&attributes) == 0;
    bool is_ready = has_attributes && posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) == 0;
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        is_ready &= posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0) == 0;
    }
    pid_t child = 0;
    char *words[] = {(char *)program, (char *)argument, NULL};
    bool has_started = is_ready && posix_spawnp(&child, program, &files, &attributes, words, environ) == 0;
    if (has_attributes) {
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&files);
    return has_started;
}

bool process_open_window(const char *address) {
#ifdef __APPLE__
    static const char *const browsers[] = {"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
                                           "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
                                           "/Applications/Chromium.app/Contents/MacOS/Chromium"};
    const char *opener = "open";
#else
    static const char *const browsers[] = {"chromium",       "chromium-browser",
                                           "google-chrome",  "google-chrome-stable",
                                           "microsoft-edge", "microsoft-edge-stable"};
    const char *opener = "xdg-open";
    if (!system_variable("DISPLAY") && !system_variable("WAYLAND_DISPLAY")) {
        return false;
    }
#endif
    char as_app[256];
    snprintf(as_app, sizeof as_app, "--app=%s", address);
    for (size_t i = 0; i < COUNT_OF(browsers); i++) {
        if (start_detached(browsers[i], as_app)) {
            return true;
        }
    }
    return start_detached(opener, address);
}

// The terminal

// NOLINTNEXTLINE(readability-non-const-parameter): Windows changes them
void terminal_prepare(int *count, char ***words) {
    (void)count;
    (void)words;
    signal(SIGXFSZ, SIG_IGN); // NOLINT(performance-no-int-to-ptr): the system's own constant
}

bool terminal_is_own_window(void) {
    return false;
}

void terminal_write(const char *text, FILE *stream) {
    fputs(text, stream);
}

bool terminal_is_interactive(void) {
    const char *kind = system_variable("TERM");
    return isatty(STDERR_FILENO) && !(kind && text_equal(kind, "dumb"));
}
