// inlay completions: scripts for shells, made from the tables of commands and options.
#include "base/text.h"
#include "cli/help.h"
#include "cli/report.h"

/** How a shell's script is spelled. Each part is written in turn, for every command and each of its flags. */
typedef struct Shell {
    const char *name;
    const char *opening;
    void (*name_command)(Buffer *out, const Command *command);
    const char *before_flags;
    const char *command_opening; /**< What goes after its name; NULL if flags are not grouped. */
    void (*write_flag)(Buffer *out, const Command *command, const char *prefix,
                       const inlay_option_info *flag);
    const char *command_ending;
    const char *ending;
} Shell;

static bool has_choices(const inlay_option_info *flag) {
    return flag->choices || flag->type == INLAY_OPTION_FORMAT;
}

static void append_choices(Buffer *out, const inlay_option_info *flag) {
    for (size_t i = 0; flag->choices && flag->choices[i]; i++) {
        buffer_printf(out, "%s%s", i ? " " : "", flag->choices[i]);
    }
    for (size_t i = 0; flag->type == INLAY_OPTION_FORMAT && inlay_format(i); i++) {
        buffer_printf(out, "%s%s", i ? " " : "", inlay_format(i)->name);
    }
}

static bool takes_path(const inlay_option_info *flag) {
    return flag->type == INLAY_OPTION_PATH || flag->type == INLAY_OPTION_PATTERN ||
           flag->type == INLAY_OPTION_TEXT;
}

// For the inside of single quotes. Each of `special` gets a backslash.
static void append_quoted(Buffer *out, const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\'') {
            buffer_text(out, "'\\''");
        } else {
            buffer_printf(out, strchr(special, *text) ? "\\%c" : "%c", *text);
        }
    }
}

static void bash_command(Buffer *out, const Command *command) {
    buffer_printf(out, " %s", command->name);
}

static void bash_flag(Buffer *out, const Command *command, const char *prefix,
                      const inlay_option_info *flag) {
    (void)command;
    buffer_printf(out, "        flags+=' --%s%s'\n", prefix, flag->name);
    if (has_choices(flag)) {
        buffer_printf(out, "        [[ $previous != --%s ]] || words='", flag->name);
        append_choices(out, flag);
        buffer_text(out, "'\n");
    }
}

static void zsh_command(Buffer *out, const Command *command) {
    buffer_printf(out, "    '%s:", command->name);
    append_quoted(out, command->summary, "");
    buffer_text(out, "'\n");
}

static void zsh_flag(Buffer *out, const Command *command, const char *prefix, const inlay_option_info *flag) {
    (void)command;
    const char *repeat = flag->is_list ? "*" : "";
    if (flag->short_name) {
        buffer_printf(out, "    '%s'{-%c+,--%s=}'[", repeat, flag->short_name, flag->name);
    } else {
        buffer_printf(out, "    '%s--%s%s%s[", repeat, prefix, flag->name, flag->value_name ? "=" : "");
    }
    buffer_text(out, *prefix ? "Do not: " : "");
    append_quoted(out, flag->help, "\\[]:");
    buffer_text(out, flag->value_name ? "]:value:" : "]");
    if (has_choices(flag)) {
        buffer_text(out, flag->type == INLAY_OPTION_FORMAT ? "_values -s , format " : "(");
        append_choices(out, flag);
        buffer_text(out, flag->type == INLAY_OPTION_FORMAT ? "" : ")");
    }
    buffer_text(out, takes_path(flag) ? "_files' \\\n" : "' \\\n");
}

static void fish_command(Buffer *out, const Command *command) {
    buffer_printf(out, "complete -c inlay -n __fish_use_subcommand -f -a %s -d '", command->name);
    append_quoted(out, command->summary, "\\");
    buffer_text(out, "'\n");
}

static void fish_flag(Buffer *out, const Command *command, const char *prefix,
                      const inlay_option_info *flag) {
    buffer_printf(out, "complete -c inlay -n '__inlay_runs %s' -l %s%s", command->name, prefix, flag->name);
    if (flag->short_name) {
        buffer_printf(out, " -s %c", flag->short_name);
    }
    buffer_text(out, !flag->value_name ? "" : takes_path(flag) ? " -r" : " -x");
    if (has_choices(flag)) {
        buffer_text(out, " -a '");
        append_choices(out, flag);
        buffer_char(out, '\'');
    }
    buffer_text(out, *prefix ? " -d 'Do not: " : " -d '");
    append_quoted(out, flag->help, "\\");
    buffer_text(out, "'\n");
}

static const Shell shells[] = {
    {"bash", "_inlay() {\n    local current=$2 previous=$3 words='' flags=--help commands='", bash_command,
     "'\n"
     "    [[ $current != = ]] || current=''\n"
     "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
     "    case ${COMP_WORDS[1]} in\n",
     ")\n", bash_flag, "        ;;\n",
     "    esac\n"
     "    ((COMP_CWORD > 1)) || words=$commands\n"
     "    [[ $current != -* ]] || words=$flags\n"
     "    COMPREPLY=($(compgen -P \"${current%\"${current##*,}\"}\" -W \"$words\" -- \"${current##*,}\"))\n"
     "}\n"
     "complete -o default -F _inlay inlay\n"},
    {"zsh", "#compdef inlay\nlocal -a commands=(\n", zsh_command,
     ")\n"
     "if ((CURRENT == 2)); then\n    _describe command commands\n    return\nfi\n"
     "shift words\n((CURRENT--))\n"
     "case $words[1] in\n",
     ") _arguments \\\n", zsh_flag, "    '*:file:_files' ;;\n", "esac\n"},
    {"fish",
     "function __inlay_runs\n    set -l words (commandline -opc)\n    test \"$words[2]\" = $argv[1]\nend\n",
     fish_command, "", NULL, fish_flag, "", ""},
};

static void write_script(Buffer *out, const Shell *shell, const Command *const *commands) {
    buffer_text(out, shell->opening);
    for (size_t i = 0; commands[i]; i++) {
        shell->name_command(out, commands[i]);
    }
    buffer_text(out, shell->before_flags);
    for (size_t i = 0; commands[i]; i++) {
        if (shell->command_opening) {
            buffer_printf(out, "    %s%s", commands[i]->name, shell->command_opening);
        }
        inlay_option_info flag;
        for (size_t j = 0; help_flag(commands[i], j, &flag); j++) {
            shell->write_flag(out, commands[i], "", &flag);
            if (help_is_on(&flag)) {
                shell->write_flag(out, commands[i], "no-", &flag);
            }
        }
        buffer_text(out, shell->command_ending);
    }
    buffer_text(out, shell->ending);
}

static inlay_status run(Invocation *invocation, Arguments *arguments) {
    for (size_t i = 0; arguments->operand_count > 0 && i < COUNT_OF(shells); i++) {
        if (text_equal(arguments->operands[0], shells[i].name)) {
            Buffer result = {0};
            write_script(&result, &shells[i], invocation->commands);
            return report_result(invocation, &result);
        }
    }
    return log_error(invocation->log, INLAY_USAGE, NOWHERE, "name a shell: bash, zsh or fish");
}

const Command completions_command = {
    .name = "completions",
    .operands = "bash|zsh|fish",
    .summary = "Print a script that completes commands and flags in a shell",
    .most_operands = 1,
    .run = run,
};
