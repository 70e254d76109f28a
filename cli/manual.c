// inlay manual: the man page, made from the tables of commands and options.
#include "base/text.h"
#include "cli/help.h"
#include "cli/report.h"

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
        help_describe(&flag, &label, &description);
        append_line(out, ".TP\n.B ", buffer_string(&label));
        append_line(out, "", buffer_string(&description));
        out->failed |= label.failed || description.failed;
        buffer_free(&label);
        buffer_free(&description);
    }
}

static void write_manual(Buffer *out, const Invocation *invocation) {
    const Command *const *commands = invocation->commands;
    buffer_printf(out, ".TH INLAY 1 \"\" \"inlay %s\" \"User Commands\"\n.ad l\n.nh\n%s", inlay_version(),
                  OPENING);
    for (size_t i = 0; commands[i]; i++) {
        Command own = *commands[i];
        buffer_printf(out, ".SS inlay %s ", own.name);
        append_line(out, "", own.operands);
        append_line(out, "", own.summary);
        if (own.details) {
            append_line(out, ".PP\n.nf\n", own.details);
            buffer_text(out, ".fi\n");
        }
        buffer_text(out, own.takes_options ? ".PP\nIt takes all the OPTIONS below.\n" : "");
        own.takes_options = false;
        append_flags(out, &own);
    }
    buffer_text(out, ".SH OPTIONS\n");
    append_flags(out, &(Command){.takes_options = true});
    buffer_text(out, ENDING);
}

static inlay_status run(Invocation *invocation) {
    return report_plainly(invocation, write_manual);
}

const Command manual_command = {
    .name = "manual",
    .operands = "> inlay.1",
    .summary = "Print the man page",
    .run = run,
};
