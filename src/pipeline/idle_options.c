#include "pipeline/idle_options.h"

#include "base/containers.h"
#include "base/path.h"
#include "base/text.h"
#include "pipeline/judge_options.h"

#include <stdlib.h>

enum { MOST_WARNINGS = 20 };

/** A value that was idle in some atlas. */
typedef struct Suspect {
    Value value;
    const SharedProject *book;
    bool is_used; /**< By another atlas. */
} Suspect;

typedef struct Audit {
    Run *const *runs;
    size_t run_count;
    bool writes;
    Arena arena;
    TextMap by_origin;
    Suspect *suspects;
    size_t count, capacity;
    bool lacks_memory;
} Audit;

// The atlases that share a value have the same place for it, or for a flag none.
static const char *origin_of(Audit *audit, const Value *value) {
    const char *origin =
        arena_printf(&audit->arena, "%p %s %s", (const void *)value->at, value->need->option, value->text);
    audit->lacks_memory |= !origin;
    return origin ? origin : "";
}

static void add_suspect(Audit *audit, const Run *run, const Value *value) {
    size_t index = text_map_add(&audit->by_origin, origin_of(audit, value), audit->count);
    audit->lacks_memory |=
        index == TEXT_MAP_MISSING ||
        !array_make_room(NULL, &audit->suspects, &audit->capacity, audit->count, sizeof(Suspect));
    if (!audit->lacks_memory && index == audit->count) {
        audit->suspects[audit->count++] = (Suspect){*value, run->options->book};
    }
}

static void clear_suspect(Audit *audit, const Run *run, const Value *value) {
    (void)run;
    size_t index = text_map_find(&audit->by_origin, origin_of(audit, value));
    if (index < audit->count) {
        audit->suspects[index].is_used = true;
    }
}

static void visit_values(Audit *audit, ValueUse use, void (*visit)(Audit *, const Run *, const Value *)) {
    for (size_t i = 0; i < audit->run_count && !audit->lacks_memory; i++) {
        Values values = {0};
        audit->lacks_memory = audit->runs[i]->options && !list_values(audit->runs[i]->options, &values);
        for (size_t j = 0; j < values.count && !audit->lacks_memory; j++) {
            if (use_of_value(audit->runs[i], &values, j, audit->writes) == use) {
                visit(audit, audit->runs[i], &values.items[j]);
            }
        }
        free(values.items);
    }
}

// A value of the top level may be meant for an atlas that was not built.
static bool was_tried_everywhere(const Audit *audit, const Suspect *suspect) {
    const SharedProject *book = suspect->book;
    const char *at = suspect->value.at;
    if (!at || (book->atlases.start && at >= book->atlases.start && at < book->atlases.end)) {
        return true;
    }
    size_t count = 0;
    for (size_t i = 0; i < audit->run_count; i++) {
        count += audit->runs[i]->options && audit->runs[i]->options->book == book;
    }
    return count >= book->atlas_count;
}

static void offer(Audit *audit, Suggestion *suggestion, const char *text, size_t length) {
    const char *kept = text[length] ? arena_substring(&audit->arena, text, length) : text;
    if (kept && length > 0 && !text_equal(kept, suggestion->typed)) {
        suggestion_offer(suggestion, kept);
    }
}

// Each folder on the way, unless the path before had it too, and the file, in the form that was typed.
static void offer_path(Audit *audit, Suggestion *suggestion, const char *path, const char *before) {
    const char *typed = suggestion->typed;
    const char *start = path;
    bool is_part = strchr(path, '#') != NULL;
    if (strchr(typed, '#') && !is_part) {
        return;
    }
    for (const char *at = path; *at && *at != '#'; at++) {
        if (*at == '/' && strncmp(path, before, (size_t)(at - path) + 1) != 0) {
            offer(audit, suggestion, start, (size_t)(at - start));
        }
        start = *at == '/' && typed[strcspn(typed, "/#")] != '/' ? at + 1 : start;
    }
    bool keeps_end = is_part || *path_extension(typed);
    offer(audit, suggestion, start, keeps_end ? strlen(start) : (size_t)(path_extension(start) - start));
}

// What follows the last separator in a file's name.
static void offer_ending(Audit *audit, Suggestion *suggestion, const char *path) {
    const char *end = path_extension(path);
    const char *start = end;
    while (start > path_name(path) && char_is_letter_or_digit(start[-1])) {
        start--;
    }
    if (start > path_name(path) && !char_is_digit(*start) && !strchr(path, '#')) {
        offer(audit, suggestion, start - 1, (size_t)(end - start) + 1);
    }
}

static const char *find_nearest(Audit *audit, const Value *value) {
    const Need *need = value->need;
    const char *divider = need->names == NAMES_OF_SPRITES ? strrchr(value->text, '=') : NULL;
    Suggestion suggestion = {
        divider ? arena_substring(&audit->arena, value->text, (size_t)(divider - value->text)) : value->text};
    for (size_t i = 0; i < audit->run_count && suggestion.typed; i++) {
        TextList names = audit->runs[i]->option_use.names[need->names];
        for (size_t j = 0; j < names.count; j++) {
            const char *name = names.items[j];
            if (text_equal(need->option, "exclude")) {
                offer_path(audit, &suggestion, name, j ? names.items[j - 1] : "");
            } else if (need->names == NAMES_OF_FILES) {
                offer_ending(audit, &suggestion, name);
            } else {
                name = need->names == NAMES_OF_LAYERS && !strchr(value->text, '/') ? path_name(name) : name;
                offer(audit, &suggestion, name, strlen(name));
            }
        }
    }
    return suggestion.best;
}

static void warn_of(Audit *audit, const Suspect *suspect, inlay_log *log) {
    const Value *value = &suspect->value;
    const Need *need = value->need;
    const char *initial = option_find(need->option)->info.default_value;
    Buffer text = {0};
    buffer_text(&text, value->at ? "" : initial && text_equal(initial, "true") ? "--no-" : "--");
    buffer_text(&text, need->option);
    if (need->is_pattern) {
        buffer_printf(&text, " \"%s\"", value->text);
    }
    buffer_printf(&text, " %s", need->complaint);
    if (value->rule && need->is_pattern) {
        buffer_text(&text, " in the whole files that this rule matches");
    }
    const char *nearest = need->is_pattern ? find_nearest(audit, value) : NULL;
    if (nearest) {
        buffer_printf(&text, "; the nearest is \"%s\"", nearest);
    }
    if (text.failed) {
        log_mark_incomplete(log);
    } else {
        log_warning(log, value->at ? json_place(&suspect->book->document, value->at) : NOWHERE, "%s",
                    buffer_string(&text));
    }
    buffer_free(&text);
}

void warn_of_idle_values(Run *const *runs, size_t count, bool writes, inlay_log *log) {
    Audit audit = {runs, count, writes};
    visit_values(&audit, VALUE_IDLE, add_suspect);
    if (audit.count > 0) {
        visit_values(&audit, VALUE_USED, clear_suspect);
    }
    size_t idle_count = 0;
    for (size_t i = 0; i < audit.count && !audit.lacks_memory; i++) {
        const Suspect *suspect = &audit.suspects[i];
        if (!suspect->is_used && was_tried_everywhere(&audit, suspect) && ++idle_count <= MOST_WARNINGS) {
            warn_of(&audit, suspect, log);
        }
    }
    if (idle_count > MOST_WARNINGS) {
        log_warning(log, NOWHERE, "%zu more patterns and options do nothing", idle_count - MOST_WARNINGS);
    }
    if (audit.lacks_memory) {
        log_mark_incomplete(log);
    }
    free(audit.suspects);
    text_map_free(&audit.by_origin);
    arena_free(&audit.arena);
}
