#include "host/terminal.h"

#include "base/text.h"
#include "host/system.h"

#include <signal.h>
#include <unistd.h>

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
