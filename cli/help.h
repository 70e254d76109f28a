// Help text and the man page, made from the tables of commands and options.
#ifndef INLAY_CLI_HELP_H
#define INLAY_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

void help_print_overview(const Command *const *commands, FILE *stream);
void help_print_command(const Command *command);

/** The options that a command takes, then its own flags in the same form. False past the last. */
bool help_flag(const Command *command, size_t index, inlay_option_info *flag);

/** Whether it is a switch that is on by default. */
bool help_is_on(const inlay_option_info *flag);

#endif
