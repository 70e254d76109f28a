// Finding the command that the first argument names, and running it.
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/help.h"
#include "cli/report.h"
#include "host/system.h"

#include <stdio.h>

static const Command *const commands[] = {&pack_command,   &edit_command,
                                          &check_command,  &lint_command,
                                          &diff_command,   &unpack_command,
                                          &init_command,   &formats_command,
                                          &schema_command, &sheet_pack_command,
                                          &bake_command,   &completions_command,
                                          &manual_command, NULL};

static const Command *find_command(const char *name) {
    for (size_t i = 0; commands[i]; i++) {
        if (text_equal(name, commands[i]->name)) {
            return commands[i];
        }
    }
    return NULL;
}

static bool has_flag(char **words, const char *flag) {
    for (; *words && !text_equal(*words, "--"); words++) {
        if (text_equal(*words, flag)) {
            return true;
        }
    }
    return false;
}

static inlay_status fail_unknown_command(const char *name, inlay_log *log) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; commands[i]; i++) {
        suggestion_offer(&suggestion, commands[i]->name);
    }
    if (*name && file_kind(&disk_files, name) != FILE_MISSING) {
        return log_error(log, INLAY_USAGE, NOWHERE, "\"%s\" is not a command. Did you mean `inlay pack %s`?",
                         name, name);
    }
    if (suggestion_is_close(&suggestion)) {
        return log_error(log, INLAY_USAGE, NOWHERE, "\"%s\" is not a command. Did you mean `inlay %s`?", name,
                         suggestion.best);
    }
    return log_error(log, INLAY_USAGE, NOWHERE, "\"%s\" is not a command; `inlay --help` lists them", name);
}

static inlay_status show_help(const char *topic, inlay_log *log) {
    const Command *command = topic ? find_command(topic) : NULL;
    if (topic && !command) {
        return fail_unknown_command(topic, log);
    }
    if (!command) {
        help_print_overview(commands, stdout);
    } else if (command->run_alone) {
        command->run_alone((char *[]){"--help", NULL});
    } else {
        help_print_command(command);
    }
    return INLAY_OK;
}

static inlay_status dispatch(const char *name, Invocation *invocation) {
    if (text_equal(name, "--version") || text_equal(name, "-V") || text_equal(name, "version")) {
        printf("inlay %s\n", inlay_version());
        return INLAY_OK;
    }
    if (text_equal(name, "--help") || text_equal(name, "-h") || text_equal(name, "help")) {
        return show_help(invocation->words[0], invocation->log);
    }
    if (!invocation->command) {
        return fail_unknown_command(name, invocation->log);
    }
    if (has_flag(invocation->words, "--help") || has_flag(invocation->words, "-h")) {
        return show_help(name, invocation->log);
    }
    for (char **word = invocation->words; *word; word++) {
        if (!utf8_is_valid(*word)) {
            return log_error(
                invocation->log, INLAY_USAGE, NOWHERE,
                "the argument \"%s\" is not UTF-8; rename the file, or set the terminal or script to UTF-8",
                *word);
        }
    }
    Arguments arguments;
    inlay_status status = arguments_read(invocation, &arguments);
    status = status ? status : invocation->command->run(invocation, &arguments);
    arguments_free(&arguments);
    return status;
}

static bool is_named_sheet_pack(const char *program) {
    const char *name = path_name(program);
    return text_equal_any_case(name, "sheet-pack") || text_equal_any_case(name, "sheet-pack.py") ||
           text_equal_any_case(name, "sheet-pack.exe");
}

static int run_command(const char *name, char **words) {
    const Command *command = find_command(name);
    if (command && command->run_alone) {
        return command->run_alone(words);
    }
    // Known before the flags are read, so that a mistake in them is also reported as JSON.
    bool json = text_equal(name, "--json") || has_flag(words, "--json");
    Invocation invocation = {command, words, inlay_log_create(), json, .commands = commands};
    inlay_status status = invocation.log ? dispatch(name, &invocation) : INLAY_NO_MEMORY;
    int exit_status = report_end(&invocation, status);
    inlay_log_destroy(invocation.log);
    return exit_status;
}

// A double click gives no arguments, and dropping files on the program gives their whole paths.
static bool was_started_from_desktop(char **words) {
    return (!words[0] || path_is_absolute(words[0])) && terminal_is_own_window();
}

// A new project belongs beside what was dropped, not beside the program.
static int edit_from_desktop(char **dropped) {
    Arena arena = {0};
    const char *beside = dropped[0] ? path_parent(&arena, dropped[0]) : NULL;
    if (beside) {
        files_enter_folder(&disk_files, beside);
    }
    arena_free(&arena);
    int exit_status = run_command(edit_command.name, dropped);
    if (exit_status != 0) {
        fputs("Press Enter to close this window.\n", stderr);
        getchar();
    }
    return exit_status;
}

int main(int count, char **words) {
    terminal_prepare(&count, &words);
    if (count > 0 && is_named_sheet_pack(words[0])) {
        return sheet_pack_command.run_alone(words + 1);
    }
    if (count > 0 && was_started_from_desktop(words + 1)) {
        return edit_from_desktop(words + 1);
    }
    if (count < 2) {
        help_print_overview(commands, stderr);
        return INLAY_USAGE;
    }
    return run_command(words[1], words + 2);
}
