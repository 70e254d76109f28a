// What a long-running program needs from the system. The library itself asks only for the home folder.
#ifndef INLAY_HOST_PROCESS_H
#define INLAY_HOST_PROCESS_H

#include "base/arena.h"

/** From now on Ctrl+C and requests to end are only noted. A second one ends the program as usual. */
void process_catch_interrupts(void);
bool process_was_interrupted(void);

/** An interrupt cuts it short. */
void process_sleep(int milliseconds);

/** The user's home folder, or NULL. */
const char *process_home_folder(void);

/** Where programs keep what they remember for the user. XDG_STATE_HOME comes first on every system. May be
 * NULL. */
const char *process_state_folder(Arena *arena);

/** Bytes that nobody can guess. */
bool process_random_bytes(uint8_t *bytes, size_t count);

/** Shows an address in a window of its own where a browser can do that, or else in the default browser. */
bool process_open_window(const char *address);

#endif
