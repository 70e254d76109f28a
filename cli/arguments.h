// Reading a command's flags and operands.
#ifndef INLAY_CLI_ARGUMENTS_H
#define INLAY_CLI_ARGUMENTS_H

#include "base/memory.h"
#include "cli/command.h"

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

/** Free the arguments whether or not it succeeds. */
inlay_status arguments_read(const Invocation *invocation, size_t most_operands, Arguments *arguments);
void arguments_free(Arguments *arguments);

bool arguments_have(const Arguments *arguments, const char *flag_name);
/** What the flag was last given, or NULL. */
const char *arguments_value(const Arguments *arguments, const char *flag_name);
/** The same as a whole number from 0 to `most`. If the flag was not given, `*number` stays as it is. */
inlay_status arguments_number(const Arguments *arguments, const char *flag_name, int most, int *number,
                              inlay_log *log);

#endif
