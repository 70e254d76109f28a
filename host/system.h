// The machine, the process and the terminal that inlay runs in.
#ifndef INLAY_HOST_SYSTEM_H
#define INLAY_HOST_SYSTEM_H

#include "base/host.h"
#include "host/disk.h"

#include <stdio.h>

/** The disk, threads of our own, the clock and the environment. */
extern const Host system_host;
extern const Workers system_workers;
extern const struct Storage disk_storage;   /**< It locks the folders of a commit, and has the cache. */
extern const struct SvgRenderer system_svg; /**< Empty in a build without SVG. */

/** The cores that this process may use. */
int system_core_count(void);

/** A steady clock, for measuring. */
double system_seconds(void);

/** Nanoseconds since 1970, as in file stamps. */
int64_t system_time_ns(void);

long system_process_id(void);
bool system_process_is_running(long id);

/** Differs between machines, and between containers that number their processes apart. */
uint32_t system_machine_id(void);

/** Runs `work` with interrupts, such as Ctrl+C, put off. Threads that it starts never get any. */
void system_without_interrupts(void (*work)(void *context), void *context);

/** The value of an environment variable, or NULL. */
const char *system_variable(const char *name);

// What a long-running program needs from the system. The library itself calls none of this.

/** From now on Ctrl+C and requests to end are only noted. A second one ends the program as usual. */
void process_catch_interrupts(void);
bool process_was_interrupted(void);

/** An interrupt cuts it short. */
void process_sleep(int milliseconds);

/** Where programs keep what they remember for the user, or NULL. XDG_STATE_HOME comes first everywhere. */
const char *process_state_folder(Arena *arena);

/** Bytes that nobody can guess. */
bool process_random_bytes(uint8_t *bytes, size_t count);

/** Shows an address in a window of its own where a browser can do that, or else in the default browser. */
bool process_open_window(const char *address);

// What a command-line program needs from the system. The library itself calls none of this.

/**
 * Call first, with main's arguments, which it leaves in UTF-8. A write past the limit on file size then
 * fails, where it would have ended the program.
 */
void terminal_prepare(int *count, char ***words);

/** Whether a window was opened for this program alone, as by a double click, and will close when it ends. */
bool terminal_is_own_window(void);

/** As fputs to standard output or error, but a console gets it in one piece, whatever its code page. */
void terminal_write(const char *text, FILE *stream);

/** Whether standard error is a terminal that can redraw a line. */
bool terminal_is_interactive(void);

/** Whether it also wants colour, which NO_COLOR turns off. */
static inline bool terminal_wants_color(void) {
    const char *refusal = system_variable("NO_COLOR");
    return terminal_is_interactive() && !(refusal && *refusal);
}

/**
 * For a program that runs long on many threads: what it frees goes back to the system, where the allocator
 * would keep a share for each thread. Call it before starting any.
 */
void memory_prefer_small_footprint(void);

/**
 * For a program that runs once and ends: the heap starts on huge pages, which spares some hundreds of page
 * faults. Call it before starting any thread.
 */
void memory_prefer_speed(void);

#endif
