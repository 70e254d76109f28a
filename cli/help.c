#include "cli/help.h"

#include "base/text.h"
#include "cli/report.h"

enum { HELP_COLUMN = 28, LINE_WIDTH = 100 };

void help_print_overview(const Command *const *commands, FILE *stream) {
    fputs("inlay packs sprites into texture atlases.\n\nUsage: inlay COMMAND [ARGUMENTS]\n\nCommands:\n",
          stream);
    for (size_t i = 0; commands[i]; i++) {
        fprintf(stream, "  %-13s%s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\nExamples:\n"
          "  inlay pack sprites -o dist/game    Write dist/game.png and dist/game.json\n"
          "  inlay init sprites && inlay pack   Keep the settings in inlay.json\n\n"
          "`inlay pack --help` lists the options. `inlay --version` gives the version.\n",
          stream);
}

// A flag, and its description wrapped beside it. Both buffers are freed.
static void print_entry(Buffer *label, Buffer *description) {
    int column = printf("  %-*s", HELP_COLUMN - 3, buffer_string(label));
    for (const char *word = buffer_string(description); *word;) {
        int length = (int)strcspn(word, " ");
        if (column + 1 + length > LINE_WIDTH) {
            column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
        }
        column += printf(" %.*s", length, word);
        word += length + (word[length] == ' ');
    }
    putchar('\n');
    buffer_free(label);
    buffer_free(description);
}

bool help_flag(const Command *command, size_t index, inlay_option_info *flag) {
    size_t option_count = 0;
    while (command->takes_options && inlay_option(option_count)) {
        option_count++;
    }
    if (index < option_count) {
        *flag = *inlay_option(index);
        return true;
    }
    const Flag *own = command->flags;
    for (size_t i = option_count; own && own->name && i < index; i++) {
        own++;
    }
    if (own && own->name) {
        *flag =
            (inlay_option_info){.name = own->name,
                                .short_name = own->short_name,
                                .type = own->value_name ? INLAY_OPTION_TEXT : INLAY_OPTION_SWITCH,
                                .section = option_count ? inlay_option(option_count - 1)->section : "Flags",
                                .value_name = own->value_name,
                                .help = own->help};
    }
    return own && own->name;
}

bool help_is_on(const inlay_option_info *flag) {
    return flag->type == INLAY_OPTION_SWITCH && flag->default_value &&
           text_equal(flag->default_value, "true");
}

static void describe_flag(const inlay_option_info *flag, Buffer *label, Buffer *description) {
    bool is_switch = flag->type == INLAY_OPTION_SWITCH;
    bool is_on = help_is_on(flag);
    if (flag->short_name) {
        buffer_printf(label, "-%c, ", flag->short_name);
    }
    buffer_printf(label, "--%s%s %s", is_on ? "[no-]" : "", flag->name, is_switch ? "" : flag->value_name);
    for (size_t i = 0; flag->type == INLAY_OPTION_CHOICE && flag->choices[i]; i++) {
        buffer_printf(description, "%s%s", flag->choices[i], flag->choices[i + 1] ? "|" : ": ");
    }
    buffer_text(description, flag->help);
    if (is_on || (!is_switch && flag->default_value)) {
        buffer_printf(description, " (default: %s)", is_on ? "on" : flag->default_value);
    }
}

void help_print_command(const Command *command) {
    printf("Usage: inlay %s %s\n\n%s.\n", command->name, command->operands, command->summary);
    if (command->details) {
        printf("\n%s", command->details);
    }
    const char *section = "";
    inlay_option_info flag;
    for (size_t i = 0; help_flag(command, i, &flag); i++) {
        if (!text_equal(section, flag.section)) {
            section = flag.section;
            printf("\n%s:\n", section);
        }
        Buffer label = {0};
        Buffer description = {0};
        describe_flag(&flag, &label, &description);
        print_entry(&label, &description);
    }
}

// inlay manual

static const char OPENING[] = ".SH NAME\n"
                              "inlay \\- pack sprites into texture atlases\n"
                              ".SH SYNOPSIS\n"
                              ".B inlay\n"
                              ".I COMMAND\n"
                              ".RI [ ARGUMENTS ]\n"
                              ".SH COMMANDS\n";

static const char ENDING[] = ".SH EXIT STATUS\n"
                             ".TP\n0\nDone.\n"
                             ".TP\n1\nA check found something.\n"
                             ".TP\n2\nWrong usage.\n"
                             ".TP\n3\nAn input was not found.\n"
                             ".TP\n4\nBad input, or the sprites cannot fit.\n"
                             ".TP\n5\nA codec is not available.\n"
                             ".TP\n6\nThe outputs cannot be written.\n"
                             ".SH FILES\n"
                             ".TP\n.I ./inlay.json\n"
                             "The project, if no input is given. Its keys are the names of the long flags.\n";

// Appends `before` as it is, then `text` so that roff prints it as it is, and ends the line.
static void append_line(Buffer *out, const char *before, const char *text) {
    static const char special[] = "\\-'`\"^~";
    static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(dq", "\\(ha", "\\(ti"};
    buffer_text(out, before);
    for (const char *at = text; *at; at++) {
        const char *found = strchr(special, *at);
        if (*at == '.' && (at == text || at[-1] == '\n')) {
            buffer_text(out, "\\&");
        }
        if (found) {
            buffer_text(out, escapes[found - special]);
        } else if (*at != '\n' || at[1]) {
            buffer_char(out, *at);
        }
    }
    buffer_char(out, '\n');
}

static void append_flags(Buffer *out, const Command *command) {
    inlay_option_info flag;
    for (size_t i = 0; help_flag(command, i, &flag); i++) {
        Buffer label = {0};
        Buffer description = {0};
        describe_flag(&flag, &label, &description);
        append_line(out, ".TP\n.B ", buffer_string(&label));
        append_line(out, "", buffer_string(&description));
        out->failed |= label.failed || description.failed;
        buffer_free(&label);
        buffer_free(&description);
    }
}

static inlay_status run(Invocation *invocation, Arguments *arguments) {
    (void)arguments;
    Buffer page = {0};
    const Command *const *commands = invocation->commands;
    buffer_printf(&page, ".TH INLAY 1 \"\" \"inlay %s\" \"User Commands\"\n.ad l\n.nh\n%s", inlay_version(),
                  OPENING);
    for (size_t i = 0; commands[i]; i++) {
        Command own = *commands[i];
        buffer_printf(&page, ".SS inlay %s ", own.name);
        append_line(&page, "", own.operands);
        append_line(&page, "", own.summary);
        if (own.details) {
            append_line(&page, ".PP\n.nf\n", own.details);
            buffer_text(&page, ".fi\n");
        }
        buffer_text(&page, own.takes_options ? ".PP\nIt takes all the OPTIONS below.\n" : "");
        own.takes_options = false;
        append_flags(&page, &own);
    }
    buffer_text(&page, ".SH OPTIONS\n");
    append_flags(&page, &(Command){.takes_options = true});
    buffer_text(&page, ENDING);
    return report_result(invocation, &page);
}

const Command manual_command = {
    .name = "manual",
    .operands = "> inlay.1",
    .summary = "Print the man page",
    .run = run,
};
