// Flags, numbers and paths as Python reads them, for the commands that follow Python programs.
#ifndef INLAY_CLI_COMPAT_PYTHON_STYLE_H
#define INLAY_CLI_COMPAT_PYTHON_STYLE_H

#include "base/memory.h"
#include "cli/command.h"

/** Where the value of one of the command's flags goes. Exactly one is set. */
typedef struct FlagTarget {
    bool *is_on;
    int *number; /**< One too large for an int becomes INT_MAX or its negative. */
    const char **text;
} FlagTarget;

/**
 * Reads `words` as argparse does. `targets` has an entry for each of the command's flags, and `operand` is
 * NULL if it takes none. False if the run ends here, after help or a complaint, with `*exit_status`.
 */
bool python_read_arguments(const Command *command, char **words, const FlagTarget *targets,
                           const char **operand, int *exit_status);

/** As pathlib prints it, without spare slashes and "." parts; but "" for the current folder. */
char *python_path(Arena *arena, const char *path);

/** As path_extension, except that a final dot is none. */
const char *python_suffix(const char *path);

#endif
