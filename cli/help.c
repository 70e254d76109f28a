#include "cli/help.h"

#include "base/text.h"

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

void help_describe(const inlay_option_info *flag, Buffer *label, Buffer *description) {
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
        help_describe(&flag, &label, &description);
        print_entry(&label, &description);
    }
}
