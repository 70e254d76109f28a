// Reading a command's flags and operands, with the wildcards that a shell may have left in them.
#include "cli/command.h"

#include "base/containers.h"
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "host/system.h"

#include <stdlib.h>

/** One folder's entries, against the first part of what is left of the pattern. */
typedef struct Level {
    Arena *arena;
    PathList *paths;
    const char *folder;
    const char *glob;
    const char *pattern, *rest; /**< With and without that part. */
} Level;

static void expand(Arena *arena, PathList *paths, const char *folder, const char *pattern);

static const char *as_compared(Arena *arena, const char *name) {
    return name && PATHS_OF_WINDOWS && utf8_is_valid(name) ? unicode_fold(arena, name) : name;
}

// Brackets and braces are common in names, and mean nothing to Windows.
static const char *glob_of_part(Arena *arena, const char *part, size_t length) {
    Buffer glob = {0};
    for (size_t i = 0; i < length; i++) {
        buffer_printf(&glob, strchr("[{", part[i]) ? "[%c]" : "%c", part[i]);
    }
    return as_compared(arena, buffer_move_text(&glob, arena));
}

static bool visit(void *context, const char *name, FileKind kind) {
    const Level *level = context;
    const char *path = path_join(level->arena, level->folder, name);
    const char *compared = as_compared(level->arena, name);
    if (!path || !compared) {
        level->paths->failed = true;
    } else if (name[0] == '.' && level->glob[0] != '.') {
        return true;
    } else if (text_equal(level->glob, "**")) {
        if (kind == FILE_FOLDER && !file_is_link(&disk_files, path)) {
            expand(level->arena, level->paths, path, level->pattern);
        }
    } else if (glob_match(level->glob, compared, strlen(compared))) {
        expand(level->arena, level->paths, path, level->rest);
    }
    return !level->paths->failed;
}

static void expand(Arena *arena, PathList *paths, const char *folder, const char *pattern) {
    size_t length = strcspn(pattern, "/");
    const char *rest = pattern + length + strspn(pattern + length, "/");
    if (!folder) {
        paths->failed = true;
    } else if (length == 0) {
        if (file_kind(&disk_files, folder) != FILE_MISSING) {
            path_list_add(paths, folder);
        }
    } else if (strcspn(pattern, "*?") >= length) {
        const char *name = arena_substring(arena, pattern, length);
        expand(arena, paths, name ? path_join(arena, folder, name) : NULL, rest);
    } else {
        const char *part = text_equal(pattern, "**") ? pattern + 1 : pattern;
        const char *glob = glob_of_part(arena, part, length - (size_t)(part - pattern));
        paths->failed |= !glob;
        if (text_starts_with(pattern, "**/")) {
            expand(arena, paths, folder, rest);
        }
        if (glob) {
            folder_list(&disk_files, folder, visit, &(Level){arena, paths, folder, glob, pattern, rest});
        }
    }
}

// Windows' shells leave *, ? and ** to the program. This adds the matches in sorted order, or `path` itself
// if it exists or matches nothing. False if memory runs out.
static bool wildcards_expand(Arena *arena, const char *path, PathList *paths) {
    size_t first = paths->count;
    const char *pattern = path_from_system(arena_text(arena, path));
    const char *root = pattern ? arena_substring(arena, pattern, path_root_length(pattern)) : NULL;
    if (!root) {
        return false;
    }
    if (strpbrk(pattern, "*?") && file_kind(&disk_files, pattern) == FILE_MISSING) {
        expand(arena, paths, root, pattern + strlen(root) + strspn(pattern + strlen(root), "/"));
    }
    if (paths->count == first) {
        path_list_add(paths, pattern);
    } else {
        paths->count = first + texts_sort_unique(paths->items + first, paths->count - first);
    }
    return !paths->failed;
}

/** What a flag's name turned out to mean. */
typedef struct Meaning {
    const inlay_option_info *option;
    const Flag *flag;
    bool is_negated;
} Meaning;

static bool can_be_negated(const inlay_option_info *option) {
    return option->type == INLAY_OPTION_SWITCH || text_equal(option->name, "cache");
}

static Meaning find_meaning(const Command *command, const char *name) {
    for (const Flag *flag = command->flags; flag && flag->name; flag++) {
        if (text_equal(name, flag->name)) {
            return (Meaning){.flag = flag};
        }
    }
    const inlay_option_info *option = NULL;
    for (size_t i = 0; command->takes_options && (option = inlay_option(i)); i++) {
        bool is_negated =
            can_be_negated(option) && text_starts_with(name, "no-") && text_equal(name + 3, option->name);
        if (is_negated || text_equal(name, option->name)) {
            return (Meaning){option, NULL, is_negated};
        }
    }
    return (Meaning){0};
}

static Meaning find_short_meaning(const Command *command, char letter) {
    for (const Flag *flag = command->flags; flag && flag->name; flag++) {
        if (flag->short_name == letter) {
            return (Meaning){.flag = flag};
        }
    }
    for (size_t i = 0; command->takes_options && inlay_option(i); i++) {
        if (inlay_option(i)->short_name == letter) {
            return (Meaning){inlay_option(i)};
        }
    }
    return (Meaning){0};
}

static inlay_status fail_unknown_flag(const Invocation *invocation, const char *word, const char *name) {
    const Command *command = invocation->command;
    bool is_negated = text_starts_with(name, "no-");
    Suggestion suggestion = {.typed = is_negated ? name + 3 : name};
    for (const Flag *flag = command->flags; flag && flag->name && !is_negated; flag++) {
        suggestion_offer(&suggestion, flag->name);
    }
    for (size_t i = 0; command->takes_options && inlay_option(i); i++) {
        if (!is_negated || can_be_negated(inlay_option(i))) {
            suggestion_offer(&suggestion, inlay_option(i)->name);
        }
    }
    int length = (int)strcspn(word, "=");
    if (suggestion_is_close(&suggestion)) {
        return log_error(invocation->log, INLAY_USAGE, NOWHERE, "unknown flag %.*s. Did you mean --%s%s?",
                         length, word, is_negated ? "no-" : "", suggestion.best);
    }
    return log_error(invocation->log, INLAY_USAGE, NOWHERE, "unknown flag %.*s; `inlay %s --help` lists them",
                     length, word, command->name);
}

// Reads the flag at `*cursor`, and leaves the cursor on the last word that it used.
static inlay_status read_flag(const Invocation *invocation, char ***cursor, Arguments *arguments) {
    const char *word = **cursor;
    const char *start = word + (word[1] == '-' ? 2 : 1);
    size_t length = strcspn(start, "=");
    const char *name = arena_substring(&arguments->arena, start, length);
    if (!name) {
        return log_no_memory(invocation->log);
    }
    Meaning meaning = find_meaning(invocation->command, name);
    if (word[1] != '-') { // -o, -oPATH or -o=PATH; but -output is a slip
        meaning =
            meaning.option || meaning.flag ? (Meaning){0} : find_short_meaning(invocation->command, *start);
        length = 1;
    }
    if (!meaning.option && !meaning.flag) {
        return fail_unknown_flag(invocation, word, name);
    }
    const char *value = start[length] ? start + length + (start[length] == '=') : NULL;
    const char *value_name = meaning.flag         ? meaning.flag->value_name
                             : meaning.is_negated ? NULL
                                                  : meaning.option->value_name;
    if (value && !value_name && (meaning.flag || meaning.is_negated)) {
        return log_error(invocation->log, INLAY_USAGE, NOWHERE, "--%s takes no value", name);
    }
    if (value_name && !value) {
        if (!(*cursor)[1] || text_starts_with((*cursor)[1], "--")) {
            return log_error(invocation->log, INLAY_USAGE, NOWHERE, "%s needs a value: %s %s", word, word,
                             value_name);
        }
        value = *++*cursor;
    }
    if (meaning.flag) {
        arguments->uses[arguments->use_count++] = (FlagUse){meaning.flag, value};
        return INLAY_OK;
    }
    value = value ? value : meaning.is_negated ? "false" : "true";
    return inlay_options_set(arguments->options, meaning.option->name, value, invocation->log);
}

inlay_status arguments_read(const Invocation *invocation, Arguments *arguments) {
    size_t most_operands = invocation->command->most_operands;
    size_t count = 0;
    while (invocation->words[count]) {
        count++;
    }
    *arguments = (Arguments){.options = inlay_options_create()};
    arguments->uses = ARENA_ARRAY(&arguments->arena, FlagUse, count);
    if (!arguments->options || !arguments->uses) {
        return log_no_memory(invocation->log);
    }
    inlay_status status = INLAY_OK;
    PathList operands = {0};
    bool flags_ended = false;
    for (char **word = invocation->words; *word && status == INLAY_OK; word++) {
        if (!flags_ended && text_equal(*word, "--")) {
            flags_ended = true;
        } else if (!flags_ended && (*word)[0] == '-' && (*word)[1]) {
            status = read_flag(invocation, &word, arguments);
        } else if (!wildcards_expand(&arguments->arena, *word, &operands)) {
            status = log_no_memory(invocation->log);
        } else if (operands.count > most_operands) {
            status = log_error(invocation->log, INLAY_USAGE, NOWHERE,
                               "\"%s\" is one argument too many for `inlay %s`",
                               operands.items[most_operands], invocation->command->name);
        }
    }
    arguments->operands = operands.items;
    arguments->operand_count = operands.count;
    return status;
}

void arguments_free(Arguments *arguments) {
    inlay_options_destroy(arguments->options);
    free(arguments->operands);
    arena_free(&arguments->arena);
}

static const FlagUse *last_use(const Arguments *arguments, const char *flag_name) {
    const FlagUse *last = NULL;
    for (size_t i = 0; i < arguments->use_count; i++) {
        last = text_equal(arguments->uses[i].flag->name, flag_name) ? &arguments->uses[i] : last;
    }
    return last;
}

bool arguments_have(const Arguments *arguments, const char *flag_name) {
    return last_use(arguments, flag_name) != NULL;
}

const char *arguments_value(const Arguments *arguments, const char *flag_name) {
    const FlagUse *use = last_use(arguments, flag_name);
    return use ? use->value : NULL;
}

inlay_status arguments_number(const Arguments *arguments, const char *flag_name, int most, int *number,
                              inlay_log *log) {
    const char *text = arguments_value(arguments, flag_name);
    double given = *number;
    if (text && (!text_to_number(text, &given) || given < 0 || given > most || given != (int)given)) {
        return log_error(log, INLAY_USAGE, NOWHERE, "--%s must be a whole number from 0 to %d, not \"%s\"",
                         flag_name, most, text);
    }
    *number = (int)given;
    return INLAY_OK;
}
