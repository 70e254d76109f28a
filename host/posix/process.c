#include "host/process.h"

#include "host/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
extern char **environ;
#endif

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

const char *process_home_folder(void) {
    return system_variable("HOME");
}

const char *process_state_folder(Arena *arena) {
#ifdef __APPLE__
    const char *usual = "Library/Application Support";
#else
    const char *usual = ".local/state";
#endif
    const char *chosen = system_variable("XDG_STATE_HOME");
    const char *home = process_home_folder();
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
