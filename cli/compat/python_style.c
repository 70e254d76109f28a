#include "cli/compat/python_style.h"

#include "base/path.h"
#include "base/text.h"
#include "cli/help.h"
#include "cli/report.h"

#include <limits.h>
#include <stdio.h>

typedef enum WordKind { WORD_PLAIN, WORD_FLAG, WORD_HELP, WORD_UNKNOWN, WORD_AMBIGUOUS } WordKind;

typedef struct Word {
    WordKind kind;
    size_t flag;
    const char *value; /**< Joined to the flag, or NULL. */
} Word;

typedef struct Parser {
    const Command *command;
    const FlagTarget *targets;
    const char **operand;
    const char *stray; /**< The first word that has no place. It is no fault if help follows. */
    bool wants_help;
    inlay_log *log;
} Parser;

// Moves past a digit of any script and gives its value, or gives -1.
static int take_digit(const char **text) {
    int32_t character = 0;
    size_t length = utf8_read(*text, &character);
    int digit = length ? unicode_digit_value(character) : -1;
    *text += digit >= 0 ? length : 0;
    return digit;
}

static const char *skip_spaces(const char *text) {
    int32_t character = 0;
    for (size_t length = 0; (length = utf8_read(text, &character)) && unicode_is_space(character);) {
        text += length;
    }
    return text;
}

static bool read_integer(const char *text, int *number) {
    text = skip_spaces(text);
    int sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    int value = 0;
    bool needs_digit = true;
    for (int digit = 0; (digit = take_digit(&text)) >= 0;) {
        value = value > (INT_MAX - digit) / 10 ? INT_MAX : value * 10 + digit;
        needs_digit = *text == '_';
        text += needs_digit;
    }
    *number = sign * value;
    return !needs_digit && !*skip_spaces(text);
}

static bool skip_digits(const char **text) {
    const char *start = *text;
    while (take_digit(text) >= 0) {
    }
    return *text != start;
}

static bool is_unsigned_decimal(const char *text) {
    bool ends_in_digit = skip_digits(&text);
    if (*text == '.') {
        text++;
        ends_in_digit = skip_digits(&text);
    }
    return ends_in_digit && !*text;
}

// No flag's name starts another's, so a whole name is never ambiguous.
static Word match_long_flag(const Command *command, const char *name) {
    size_t length = strcspn(name, "=");
    Word word = {strncmp("help", name, length) == 0 ? WORD_HELP : WORD_UNKNOWN, 0,
                 name[length] ? name + length + 1 : NULL};
    for (size_t i = 0; command->flags[i].name; i++) {
        if (strncmp(command->flags[i].name, name, length) == 0) {
            word.kind = word.kind == WORD_UNKNOWN ? WORD_FLAG : WORD_AMBIGUOUS;
            word.flag = i;
        }
    }
    return word;
}

static Word classify(const Command *command, const char *text) {
    if (text[0] != '-' || !text[1]) {
        return (Word){WORD_PLAIN};
    }
    if (text[1] == 'h') {
        const char *rest = text + 1 + strspn(text + 1, "h");
        return (Word){WORD_HELP, 0, *rest ? rest : NULL};
    }
    Word word = text[1] == '-' ? match_long_flag(command, text + 2) : (Word){WORD_UNKNOWN};
    bool is_plain = word.kind == WORD_UNKNOWN && (is_unsigned_decimal(text + 1) || strchr(text, ' '));
    return is_plain ? (Word){WORD_PLAIN} : word;
}

// Leaves the cursor on the last word that it used.
static inlay_status read_flag(Parser *parser, Word word, char ***cursor) {
    const char *name = word.kind == WORD_HELP ? "help" : parser->command->flags[word.flag].name;
    FlagTarget target =
        word.kind == WORD_HELP ? (FlagTarget){&parser->wants_help} : parser->targets[word.flag];
    if (target.is_on) {
        *target.is_on = true;
        return word.value ? log_error(parser->log, INLAY_USAGE, NOWHERE, "--%s takes no value", name)
                          : INLAY_OK;
    }
    const char *next = (*cursor)[1];
    if (!word.value && (!next || classify(parser->command, next).kind != WORD_PLAIN)) {
        return log_error(parser->log, INLAY_USAGE, NOWHERE,
                         "--%s needs a value; join one that starts with a hyphen by =", name);
    }
    const char *value = word.value ? word.value : *++*cursor;
    if (target.text) {
        *target.text = value;
    } else if (!read_integer(value, target.number)) {
        return log_error(parser->log, INLAY_USAGE, NOWHERE, "--%s needs a whole number, not \"%s\"", name,
                         value);
    }
    return INLAY_OK;
}

static inlay_status read_words(Parser *parser, char **words) {
    inlay_status status = INLAY_OK;
    bool flags_ended = false;
    for (char **cursor = words; *cursor && status == INLAY_OK && !parser->wants_help; cursor++) {
        Word word = flags_ended ? (Word){WORD_PLAIN} : classify(parser->command, *cursor);
        if (!flags_ended && text_equal(*cursor, "--")) {
            flags_ended = true;
        } else if (word.kind == WORD_FLAG || word.kind == WORD_HELP) {
            status = read_flag(parser, word, &cursor);
        } else if (word.kind == WORD_PLAIN && parser->operand && !*parser->operand) {
            *parser->operand = *cursor;
        } else if (!parser->stray) {
            parser->stray = *cursor;
        }
    }
    return status;
}

static inlay_status parse(Parser *parser, char **words) {
    for (char **word = words; *word && !text_equal(*word, "--"); word++) {
        if (classify(parser->command, *word).kind == WORD_AMBIGUOUS) {
            return log_error(parser->log, INLAY_USAGE, NOWHERE, "%s is ambiguous; spell more of the flag",
                             *word);
        }
    }
    inlay_status status = read_words(parser, words);
    if (status != INLAY_OK || parser->wants_help) {
        return status;
    }
    if (parser->stray) {
        return log_error(parser->log, INLAY_USAGE, NOWHERE,
                         "unrecognised argument \"%s\"; --help lists the flags", parser->stray);
    }
    bool lacks_operand = parser->operand && !*parser->operand;
    return lacks_operand ? log_error(parser->log, INLAY_USAGE, NOWHERE, "name the folder to pack") : INLAY_OK;
}

bool python_read_arguments(const Command *command, char **words, const FlagTarget *targets,
                           const char **operand, int *exit_status) {
    Parser parser = {command, targets, operand, .log = inlay_log_create()};
    inlay_status status = parse(&parser, words);
    if (status != INLAY_OK) {
        fprintf(stderr, "usage: inlay %s %s\n", command->name, command->operands);
    } else if (parser.wants_help) {
        help_print_command(command);
    }
    *exit_status = report_end(&(Invocation){.log = parser.log}, status);
    inlay_log_destroy(parser.log);
    return status == INLAY_OK && !parser.wants_help;
}

char *python_path(Arena *arena, const char *path) {
    char *tidy = path_from_system(arena_text(arena, path));
    if (!tidy) {
        return NULL;
    }
    size_t root = strspn(tidy, "/") == 2 ? 2 : path_root_length(tidy); // two slashes mean something else
    size_t end = root;
    path = tidy + root;
    for (size_t length = 0; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length > 1 || *path != '.') {
            if (end > root) {
                tidy[end++] = '/';
            }
            memmove(tidy + end, path, length);
            end += length;
        }
    }
    tidy[end] = '\0';
    return tidy;
}

const char *python_suffix(const char *path) {
    const char *extension = path_extension(path);
    return extension + text_equal(extension, ".");
}
