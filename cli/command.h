// The commands, and reading their flags and operands.
#ifndef INLAY_CLI_COMMAND_H
#define INLAY_CLI_COMMAND_H

#include "base/log.h"

/** A flag that belongs to one command and is not in the options table. */
typedef struct Flag {
    const char *name;
    const char *value_name; /**< NULL for a switch. */
    const char *help;
    char short_name; /**< 0 if it has none. */
} Flag;

typedef struct FlagUse {
    const Flag *flag;
    const char *value;
} FlagUse;

typedef struct Arguments {
    inlay_options *options; /**< Those given as flags. */
    const char **operands;
    size_t operand_count;
    FlagUse *uses; /**< Of the command's own flags, in order. */
    size_t use_count;
    Arena arena;
} Arguments;

typedef struct Command Command;

typedef struct Invocation {
    const Command *command;
    char **words; /**< After the command's name; ends with NULL. */
    inlay_log *log;
    bool json, quiet;
    const Command *const *commands; /**< All of them; ends with NULL. */
} Invocation;

struct Command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *details; /**< For its help, or NULL. */
    const Flag *flags;   /**< Ends with a NULL name; NULL if it has none. */
    bool takes_options;  /**< Those of the options table. */
    size_t most_operands;
    /** Prints its own result. The caller prints what is left in the log, and any failure. */
    inlay_status (*run)(Invocation *invocation, Arguments *arguments);
    /** In place of `run`, for a command that follows another tool in all it reads and prints. Gives the exit
     * status. */
    int (*run_alone)(char **words);
};

extern const Command pack_command, edit_command, check_command, lint_command, diff_command, unpack_command,
    init_command, formats_command, schema_command, sheet_pack_command, bake_command, completions_command,
    manual_command;

/** Free the arguments whether or not it succeeds. */
inlay_status arguments_read(const Invocation *invocation, Arguments *arguments);
void arguments_free(Arguments *arguments);

bool arguments_have(const Arguments *arguments, const char *flag_name);
/** What the flag was last given, or NULL. */
const char *arguments_value(const Arguments *arguments, const char *flag_name);
/** The same as a whole number from 0 to `most`. If the flag was not given, `*number` stays as it is. */
inlay_status arguments_number(const Arguments *arguments, const char *flag_name, int most, int *number,
                              inlay_log *log);

#endif
