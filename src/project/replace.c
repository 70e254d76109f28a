#include "project/replace.h"

#include "base/pattern_index.h"
#include "project/regex_glob.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#define PCRE2_STATIC
#include <pcre2.h>

enum { LONGEST_NAME = 4096, LONGEST_REASON = 160 };

struct Replacer {
    TextList replacements;
    PatternIndex index;
    uint64_t *candidates; /**< Room for replacer_apply. */
    bool *used;
    pcre2_code *patterns[];
};

// The last = divides the two, since a pattern may hold one, as in (?=x).
static const char *text_of(const char *replacement) {
    const char *divider = strrchr(replacement, '=');
    return divider && divider != replacement ? divider + 1 : NULL;
}

static pcre2_code *compile(const char *replacement, int *error) {
    PCRE2_SIZE offset = 0;
    size_t length = (size_t)(text_of(replacement) - replacement) - 1;
    return pcre2_compile((PCRE2_SPTR)replacement, length, PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C, error, &offset,
                         NULL);
}

bool replacement_check(const char *replacement, Buffer *fault) {
    if (!text_of(replacement)) {
        buffer_printf(fault, "replace must be REGEX=TEXT, such as \"^old_=new_\", not \"%s\"", replacement);
        return false;
    }
    int error = 0;
    pcre2_code *pattern = compile(replacement, &error);
    if (!pattern) {
        PCRE2_UCHAR reason[LONGEST_REASON];
        pcre2_get_error_message(error, reason, sizeof reason);
        buffer_printf(fault, "replace \"%s\" does not start with a valid regular expression: %s", replacement,
                      (const char *)reason);
        fault->failed |= error == PCRE2_ERROR_HEAP_FAILED;
        return false;
    }
    pcre2_code_free(pattern);
    return true;
}

Replacer *replacer_create(TextList replacements, bool *used) {
    Replacer *replacer = calloc(1, sizeof(Replacer) + replacements.count * sizeof(pcre2_code *));
    if (!replacer) {
        return NULL;
    }
    replacer->replacements = replacements;
    replacer->used = used;
    Buffer glob = {0};
    bool done = (replacer->candidates = calloc(replacements.count / 64 + 1, sizeof(uint64_t))) != NULL;
    for (size_t i = 0; i < replacements.count && done; i++) {
        const char *replacement = replacements.items[i];
        int error = 0;
        done = (replacer->patterns[i] = compile(replacement, &error)) != NULL;
        glob.size = 0;
        regex_as_glob(replacement, text_of(replacement) - 1, &glob);
        pattern_index_add(&replacer->index, buffer_string(&glob), i);
    }
    done = done && !glob.failed && pattern_index_finish(&replacer->index);
    buffer_free(&glob);
    if (!done) {
        replacer_destroy(replacer);
    }
    return done ? replacer : NULL;
}

void replacer_destroy(Replacer *replacer) {
    for (size_t i = 0; replacer && i < replacer->replacements.count; i++) {
        pcre2_code_free(replacer->patterns[i]);
    }
    if (replacer) {
        pattern_index_free(&replacer->index);
        free(replacer->candidates);
    }
    free(replacer);
}

/** The replacements that may match one name. */
typedef struct Candidates {
    const PatternIndex *index;
    uint64_t *words; /**< A bit for each replacement. */
} Candidates;

static void mark_candidates(void *context, const PatternEntry *entry) {
    const Candidates *candidates = context;
    for (; entry; entry = pattern_index_next(candidates->index, entry)) {
        candidates->words[entry->pattern / 64] |= UINT64_C(1) << entry->pattern % 64;
    }
}

static inlay_status apply_one(const Replacer *replacer, size_t index, Arena *arena, const char **name,
                              inlay_log *log) {
    const char *replacement = replacer->replacements.items[index];
    PCRE2_UCHAR result[LONGEST_NAME];
    PCRE2_SIZE length = sizeof result;
    int count = pcre2_substitute(
        replacer->patterns[index], (PCRE2_SPTR)*name, PCRE2_ZERO_TERMINATED, 0,
        PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH, NULL, NULL,
        (PCRE2_SPTR)text_of(replacement), PCRE2_ZERO_TERMINATED, result, &length);
    if (count == PCRE2_ERROR_NOMEMORY && length == PCRE2_UNSET) { // else the name is too long
        return log_no_memory(log);
    }
    if (count < 0) {
        pcre2_get_error_message(count, result, LONGEST_REASON);
        return log_error(log, INLAY_USAGE, ((Place){.sprite = *name}),
                         "replace \"%s\" fails on \"%s\": %s. $1 is the first group, and $$ a dollar sign",
                         replacement, *name, (const char *)result);
    }
    if (count > 0 && replacer->used) {
        replacer->used[index] = true;
    }
    if (count > 0 && !(*name = arena_substring(arena, (const char *)result, length))) {
        return log_no_memory(log);
    }
    return INLAY_OK;
}

// A new name may bring in replacements that the old one ruled out.
inlay_status replacer_apply(Replacer *replacer, Arena *arena, const char **name, inlay_log *log) {
    size_t count = replacer->replacements.count;
    Candidates candidates = {&replacer->index, replacer->candidates};
    const char *searched = NULL;
    inlay_status status = INLAY_OK;
    memset(candidates.words, 0, (count / 64 + 1) * sizeof(uint64_t));
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        if (*name != searched) {
            searched = *name;
            pattern_index_search(&replacer->index, searched, mark_candidates, &candidates);
        }
        uint64_t rest = candidates.words[i / 64] >> i % 64;
        i = rest ? i + (size_t)__builtin_ctzll(rest) : i | 63;
        status = rest ? apply_one(replacer, i, arena, name, log) : INLAY_OK;
    }
    return status;
}
