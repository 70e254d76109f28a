// What a command-line program needs from the system. The library itself calls none of this.
#ifndef INLAY_HOST_TERMINAL_H
#define INLAY_HOST_TERMINAL_H

#include "host/system.h"

#include <stdio.h>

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

#endif
