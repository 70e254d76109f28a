#include "pipeline/unused_patterns.h"

#include "base/containers.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

enum { MOST_WARNINGS = 20, REPAIR_COUNT = 4 };

typedef enum PatternKind { PATTERN_RULE, PATTERN_LISTED, PATTERN_TIMING } PatternKind;

typedef struct Audit {
    Run *const *runs;
    size_t run_count;
    const SharedProject *book;
    size_t *misses; /**< For each pattern, the atlases so far in which it matched nothing. */
    size_t warning_count;
    inlay_log *log;
} Audit;

/** What a pattern that matches nothing may have meant. */
typedef struct Guess {
    Suggestion nearest;
    const char *repairs[REPAIR_COUNT];
    const char *repair, *repaired_name; /**< The first that matches a name, and that name. */
} Guess;

// The usual slips: a file's extension, a bare folder, the input folder in front, and the folders left off.
static Guess guess_start(Arena *arena, const char *text) {
    int stem = (int)(path_extension(text) - text);
    const char *slash = strchr(text, '/');
    const char *below = slash && slash - text < stem && glob_literal_length(slash + 1) > 0 ? slash + 1 : text;
    return (Guess){{.typed = text},
                   {arena_printf(arena, "%.*s", stem, text),
                    arena_printf(arena, "%s%s**", text, *path_name(text) ? "/" : ""),
                    arena_printf(arena, "%.*s", stem - (int)(below - text), below),
                    arena_printf(arena, "**/%.*s", stem, text)}};
}

static void guess_offer(Guess *guess, const char *name) {
    suggestion_offer(&guess->nearest, name);
    for (size_t i = 0; i < REPAIR_COUNT && !guess->repair; i++) {
        if (guess->repairs[i] && glob_match(guess->repairs[i], name, strlen(name))) {
            guess->repair = guess->repairs[i];
            guess->repaired_name = name;
        }
    }
}

static void offer_names(const Audit *audit, PatternKind kind, Guess *guess) {
    for (size_t i = 0; i < audit->run_count; i++) {
        const Atlas *atlas = &audit->runs[i]->atlas;
        size_t count = kind == PATTERN_TIMING ? atlas->animation_count : atlas->frame_count;
        for (size_t j = 0; j < count && audit->runs[i]->options->book == audit->book; j++) {
            guess_offer(guess, kind == PATTERN_TIMING ? atlas->animations[j].name : atlas->frames[j].name);
        }
        const Run *entry = audit->runs[i];
        TextList recalled = kind == PATTERN_TIMING ? entry->animation_names : entry->sprite_names;
        for (size_t j = 0; count == 0 && j < recalled.count && audit->runs[i]->options->book == audit->book;
             j++) {
            guess_offer(guess, recalled.items[j]);
        }
    }
}

// `shown` is the pattern that the warning points at.
static void audit_pattern(Audit *audit, const Run *run, const Pattern *pattern, const Pattern *shown,
                          PatternKind kind) {
    if (run->patterns_used[pattern->number] || ++audit->misses[pattern->number] != pattern->atlas_count ||
        ++audit->warning_count > MOST_WARNINGS) {
        return;
    }
    Place place = json_place(&audit->book->document, shown->at);
    const char *thing = kind == PATTERN_TIMING ? "animation" : "sprite";
    Arena arena = {0};
    Guess guess = guess_start(&arena, shown->text);
    offer_names(audit, kind, &guess);
    if (guess.repair && strchr(guess.repair, '*')) {
        log_warning(audit->log, place,
                    "\"%s\" matches no %s; the nearest name is \"%s\". Did you mean \"%s\"?", shown->text,
                    thing, guess.repaired_name, guess.repair);
    } else if (guess.nearest.best) {
        log_warning(audit->log, place, "\"%s\" matches no %s; the nearest name is \"%s\"", shown->text, thing,
                    guess.repair ? guess.repaired_name : guess.nearest.best);
    } else {
        log_warning(audit->log, place,
                    "\"%s\" matches no animation, since there are none; list its \"frames\"", shown->text);
    }
    arena_free(&arena);
}

// The names that "exclude" may have kept out: each tail of its paths, with and without the extension, and
// each part of a file. If memory runs out, there is at worst a needless warning.
static void list_excluded_names(const Run *run, Arena *arena, TextMap *names) {
    TextList patterns = run->settings->exclude;
    for (size_t i = 0; i < patterns.count; i++) {
        const char *path = glob_unescape(arena, patterns.items[i]);
        const char *stem =
            path ? arena_printf(arena, "%.*s", (int)(path_extension(path) - path), path) : NULL;
        for (size_t at = 0; stem && path[at]; at++) {
            if (at == 0 || path[at - 1] == '/' || path[at - 1] == '#') {
                text_map_add(names, path + at, 0);
                text_map_add(names, stem + min_size(at, strlen(stem)), 0);
            }
        }
    }
}

// The rules of a sprite that is taken out wait for its return.
static void audit_rules(Audit *audit, const Run *run) {
    const RuleLists *lists = &run->options->lists;
    Arena arena = {0};
    TextMap excluded = {0};
    if (lists->rule_count > 0) {
        list_excluded_names(run, &arena, &excluded);
    }
    for (size_t i = 0; i < lists->rule_count; i++) {
        const Rule *rule = rule_at(lists, i);
        for (const Pattern *each = rule->patterns; each < rule->patterns + rule->pattern_count; each++) {
            if (text_map_find(&excluded, each->text) == TEXT_MAP_MISSING) {
                audit_pattern(audit, run, each, each, PATTERN_RULE);
            }
        }
    }
    text_map_free(&excluded);
    arena_free(&arena);
}

static void audit_run(Audit *audit, const Run *run) {
    const RuleLists *lists = &run->options->lists;
    audit_rules(audit, run);
    for (size_t i = 0; i < lists->animation_count; i++) {
        const AnimationRule *rule = animation_rule_at(lists, i);
        audit_pattern(audit, run, &rule->name,
                      rule->frames ? rule->frames
                      : rule->from ? rule->from
                                   : &rule->name,
                      rule->frames ? PATTERN_LISTED : PATTERN_TIMING);
    }
}

static void audit_book(Audit audit) {
    audit.misses = calloc(audit.book->pattern_count + 1, sizeof(size_t));
    if (!audit.misses) {
        log_mark_incomplete(audit.log);
    }
    for (size_t i = 0; audit.misses && i < audit.run_count; i++) {
        if (audit.runs[i]->options->book == audit.book) {
            audit_run(&audit, audit.runs[i]);
        }
    }
    if (audit.warning_count > MOST_WARNINGS) {
        log_warning(audit.log, IN_FILE(audit.book->document.path), "%zu more patterns match nothing",
                    audit.warning_count - MOST_WARNINGS);
    }
    free(audit.misses);
}

void warn_of_unused_patterns(Run *const *runs, size_t count, inlay_log *log) {
    for (size_t i = 0; i < count; i++) {
        const SharedProject *book = runs[i]->options->book;
        size_t first = 0;
        while (runs[first]->options->book != book) {
            first++;
        }
        if (book && first == i) {
            audit_book((Audit){runs, count, book, .log = log});
        }
    }
}
