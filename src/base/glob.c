// Matching patterns, and indexing many of them. A pattern is applied to the set of all places in the text
// that it may have reached, so nothing is tried twice.
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"

enum { LONGEST_TEXT = 4095, DEEPEST_BRACES = 8, MOST_EXPANSIONS = 64, LARGEST_LISTED_SET = 4 };

static const char WILDCARDS[] = "*?[{";

typedef struct MatchText {
    const char *text;
    size_t length;
} MatchText;

/** Whether the pattern so far can have matched the text up to each byte. */
typedef bool Reach[LONGEST_TEXT + 1];

size_t glob_literal_length(const char *pattern) {
    return strcspn(pattern, WILDCARDS);
}

static size_t read_character(const char *text, int32_t *character) {
    size_t length = utf8_read(text, character);
    *character = length ? *character : (uint8_t)*text;
    return max_size(length, 1);
}

// The closing bracket of the set that opens at `set`, or NULL.
static const char *set_end(const char *set, const char *end) {
    const char *first = set + 1 + (set[1] == '!' || set[1] == '^');
    return first + 1 < end ? memchr(first + 1, ']', (size_t)(end - first - 1)) : NULL;
}

static bool set_holds(const char *set, const char *end, int32_t character) {
    bool inverted = set[1] == '!' || set[1] == '^';
    for (const char *at = set + 1 + inverted; at < end;) {
        int32_t low = 0;
        at += read_character(at, &low);
        int32_t high = low;
        if (*at == '-' && at + 1 < end) {
            at += 1 + read_character(at + 1, &high);
        }
        if (character >= low && character <= high) {
            return !inverted;
        }
    }
    return inverted;
}

// The comma or brace that ends the alternative starting at `at`, or NULL.
static const char *alternative_end(const char *at, const char *end) {
    for (size_t depth = 0; at < end; at++) {
        if (depth == 0 && (*at == ',' || *at == '}')) {
            return at;
        }
        depth += (size_t)(*at == '{') - (size_t)(*at == '}');
    }
    return NULL;
}

static const char *braces_end(const char *at, const char *end) {
    do {
        at = alternative_end(at + 1, end);
    } while (at && *at == ',');
    return at;
}

// With no `set`, any character but a slash will do.
static void step_character(MatchText input, Reach reach, const char *set, const char *end) {
    for (size_t at = input.length + 1; at-- > 0;) {
        bool reached = reach[at];
        reach[at] = false;
        if (reached && at < input.length && input.text[at] != '/') {
            int32_t character = 0;
            size_t next = at + read_character(input.text + at, &character);
            if (next <= input.length && (!set || set_holds(set, end, character))) {
                reach[next] = true;
            }
        }
    }
}

static void step_literal(MatchText input, Reach reach, const char *literal, size_t length) {
    for (size_t at = input.length + 1; at-- > 0;) {
        reach[at] = at >= length && reach[at - length] && !memcmp(input.text + at - length, literal, length);
    }
}

static const char *step_stars(MatchText input, Reach reach, const char *at, const char *end) {
    const char *first = at;
    while (at < end && *at == '*') {
        at++;
    }
    bool crosses_parts = at - first > 1;
    bool whole_parts = crosses_parts && at < end && *at == '/'; // so that a/**/b also matches a/b
    bool running = false;
    for (size_t i = 0; i <= input.length; i++) {
        bool after_slash = i > 0 && input.text[i - 1] == '/';
        bool inside_character = i < input.length && ((uint8_t)input.text[i] & 0xC0) == 0x80;
        running &= crosses_parts || !after_slash;
        reach[i] |= running && (whole_parts ? after_slash : !inside_character);
        running |= reach[i];
    }
    return at + whole_parts;
}

static void step_pattern(MatchText input, Reach reach, const char *at, const char *end, int depth);

static void step_braces(MatchText input, Reach reach, const char *at, const char *close, int depth) {
    Reach before;
    Reach after;
    size_t size = input.length + 1;
    memcpy(before, reach, size);
    memset(reach, 0, size);
    while (at < close) {
        const char *stop = alternative_end(at + 1, close + 1);
        memcpy(after, before, size);
        step_pattern(input, after, at + 1, stop, depth + 1);
        for (size_t i = 0; i < size; i++) {
            reach[i] |= after[i];
        }
        at = stop;
    }
}

static void step_pattern(MatchText input, Reach reach, const char *at, const char *end, int depth) {
    while (at < end && memchr(reach, true, input.length + 1)) {
        const char *close = NULL;
        if (*at == '*') {
            at = step_stars(input, reach, at, end);
        } else if (*at == '?') {
            step_character(input, reach, NULL, NULL);
            at++;
        } else if (*at == '[' && (close = set_end(at, end))) {
            step_character(input, reach, at, close);
            at = close + 1;
        } else if (*at == '{' && depth < DEEPEST_BRACES && (close = braces_end(at, end))) {
            step_braces(input, reach, at, close, depth);
            at = close + 1;
        } else {
            size_t length = min_size(1 + glob_literal_length(at + 1), (size_t)(end - at));
            step_literal(input, reach, at, length);
            at += length;
        }
    }
}

bool glob_match(const char *pattern, const char *text, size_t length) {
    size_t literal = glob_literal_length(pattern);
    if (literal > length || length - literal > LONGEST_TEXT || memcmp(pattern, text, literal) != 0) {
        return false;
    }
    MatchText rest = {text + literal, length - literal};
    Reach reach;
    memset(reach, 0, rest.length + 1);
    reach[0] = true;
    step_pattern(rest, reach, pattern + literal, pattern + strlen(pattern), 0);
    return reach[rest.length];
}

GlobPairs glob_pairs_of_text(const char *text, size_t length) {
    GlobPairs pairs = 0;
    for (size_t i = 1; i < length; i++) {
        uint32_t pair = (uint32_t)(uint8_t)text[i - 1] << 8 | (uint8_t)text[i];
        pairs |= UINT64_C(1) << (pair * UINT32_C(0x9E3779B1) >> 26);
    }
    return pairs;
}

// Whatever lies between the first opening bracket or brace and the last closing one is passed over.
GlobPairs glob_pairs_of_pattern(const char *pattern) {
    const char *first_open = pattern + strcspn(pattern, "[{");
    const char *last_close = first_open;
    for (const char *at = first_open; *at; at++) {
        last_close = *at == ']' || *at == '}' ? at : last_close;
    }
    GlobPairs pairs = 0;
    for (const char *at = pattern; *at;) {
        size_t length = glob_literal_length(at);
        pairs |= glob_pairs_of_text(at, length);
        at = at + length == first_open ? last_close : at + length;
        at += text_starts_with(at, "*/") ? 2 : *at != '\0'; // the slash after two stars may match nothing
    }
    return pairs;
}

char *glob_escape(Arena *arena, const char *text) {
    char *pattern = arena_zeroed(arena, 3 * strlen(text) + 1, 1);
    for (char *out = pattern; pattern && *text; text++) {
        if (strchr(WILDCARDS, *text)) {
            *out++ = '[';
            *out++ = *text;
            *out++ = ']';
        } else {
            *out++ = *text == '\\' || (uint8_t)*text < ' ' ? '?' : *text;
        }
    }
    return pattern;
}

char *glob_unescape(Arena *arena, const char *pattern) {
    char *text = arena_zeroed(arena, strlen(pattern) + 1, 1);
    for (char *out = text; text && *pattern; out++) {
        bool is_escape =
            pattern[0] == '[' && pattern[1] && strchr(WILDCARDS, pattern[1]) && pattern[2] == ']';
        *out = pattern[is_escape];
        pattern += is_escape ? 3 : 1;
    }
    return text;
}

const char *glob_for_file(Arena *arena, const char *file) {
    const char *tidy = path_tidy(arena, file);
    const char *pattern = tidy ? glob_escape(arena, tidy) : NULL;
    return !pattern || strchr(pattern, '/') ? pattern : arena_printf(arena, "./%s", pattern);
}

// The index

#define GLOB_GAP "\1"

/** Writes one expansion of a pattern. */
typedef struct Expansion {
    Buffer *runs;
    size_t number; /**< Each choice takes a digit from it. */
    size_t count;  /**< The product of the choices so far. */
    size_t most;   /**< A choice that would take the count past this becomes a gap. */
} Expansion;

// Which of `count` to take, or SIZE_MAX.
static size_t choose(Expansion *expansion, size_t count) {
    if (count == 0 || count > expansion->most / expansion->count) {
        return SIZE_MAX;
    }
    size_t choice = expansion->number / expansion->count % count;
    expansion->count *= count;
    return choice;
}

static void follow_set(Expansion *expansion, const char *set, const char *close) {
    size_t count = (size_t)(close - set - 1);
    bool is_plain = count <= LARGEST_LISTED_SET && set[1] != '!' && set[1] != '^';
    for (const char *at = set + 1; is_plain && at < close; at++) {
        is_plain = *at != '-' && (uint8_t)*at < 0x80;
    }
    size_t choice = is_plain ? choose(expansion, count) : SIZE_MAX;
    buffer_append(expansion->runs, choice == SIZE_MAX ? GLOB_GAP : set + 1 + choice, 1);
}

static void follow_pattern(Expansion *expansion, const char *at, const char *end, int depth);

// Within an alternative no further choice is made, so that every expansion has the same count.
static void follow_braces(Expansion *expansion, const char *at, const char *close, int depth) {
    size_t count = 0;
    for (const char *stop = at; stop < close; stop = alternative_end(stop + 1, close + 1)) {
        count++;
    }
    size_t choice = choose(expansion, count);
    if (choice == SIZE_MAX) {
        buffer_text(expansion->runs, GLOB_GAP);
        return;
    }
    for (; choice > 0; choice--) {
        at = alternative_end(at + 1, close + 1);
    }
    follow_pattern(&(Expansion){expansion->runs, 0, 1, 1}, at + 1, alternative_end(at + 1, close + 1),
                   depth + 1);
}

static void follow_pattern(Expansion *expansion, const char *at, const char *end, int depth) {
    while (at < end) {
        const char *close = NULL;
        if (*at == '*' || *at == '?') {
            buffer_text(expansion->runs, GLOB_GAP);
            at += *at == '*' && at + 1 < end && at[1] == '/' ? 2 : 1; // "**/" may match no slash
        } else if (*at == '[' && (close = set_end(at, end))) {
            follow_set(expansion, at, close);
            at = close + 1;
        } else if (*at == '{' && depth < DEEPEST_BRACES && (close = braces_end(at, end))) {
            follow_braces(expansion, at, close, depth);
            at = close + 1;
        } else {
            buffer_char(expansion->runs, *at++);
        }
    }
}

/** The first is the root, so 0 also stands for none. */
typedef struct TrieNode {
    uint32_t child, sibling;
    uint32_t users; /**< The entries that hold the run which ends here. */
    char character;
    size_t first_entry; /**< Plus one. */
} TrieNode;

// Each expansion of the pattern's braces and small sets becomes a text, with GLOB_GAP for the other
// wildcards. Whatever the pattern matches holds all the runs between the gaps of one of them.
void pattern_index_add(PatternIndex *index, const char *glob, size_t pattern) {
    for (size_t i = 0, count = 1; i < count && !index->failed; i++) {
        PatternEntry entry = {pattern, index->runs.size};
        Expansion expansion = {&index->runs, i, 1, MOST_EXPANSIONS};
        follow_pattern(&expansion, glob, glob + strlen(glob), 0);
        buffer_char(&index->runs, '\0');
        count = expansion.count;
        index->failed = index->runs.failed || !ARRAY_ADD(index->runs.allocator, index->entries,
                                                         index->entry_count, index->entry_capacity, entry);
    }
}

static uint32_t find_child(const PatternIndex *index, uint32_t node, char character) {
    uint32_t child = index->nodes[node].child;
    while (child && index->nodes[child].character != character) {
        child = index->nodes[child].sibling;
    }
    return child;
}

static uint32_t add_node(PatternIndex *index, TrieNode node) {
    index->failed |=
        index->node_count == UINT32_MAX ||
        !ARRAY_ADD(index->runs.allocator, index->nodes, index->node_count, index->node_capacity, node);
    return index->failed ? 0 : (uint32_t)index->node_count - 1;
}

static uint32_t add_run(PatternIndex *index, const char *run, size_t length) {
    uint32_t node = 0;
    for (size_t i = 0; i < length && !index->failed; i++) {
        char character = char_lower(run[i]);
        uint32_t child = find_child(index, node, character);
        if (!child) {
            child = add_node(index, (TrieNode){.sibling = index->nodes[node].child, .character = character});
            index->nodes[node].child = child;
        }
        node = child;
    }
    return node;
}

// With `counts`, it adds the entry's runs. Otherwise it takes the rarest for the key, and of those the
// longest.
static void pass_over_runs(PatternIndex *index, PatternEntry *entry, bool counts) {
    size_t key_length = 0;
    for (const char *at = (char *)index->runs.data + entry->runs_at; *at && !index->failed;) {
        size_t length = strcspn(at, GLOB_GAP);
        uint32_t node = add_run(index, at, length);
        uint32_t users = index->nodes[node].users;
        uint32_t fewest = index->nodes[entry->key].users;
        index->nodes[node].users += counts;
        if (!counts && node && (!entry->key || users < fewest || (users == fewest && length > key_length))) {
            entry->key = node;
            key_length = length;
        }
        at += max_size(length, 1);
    }
}

bool pattern_index_finish(PatternIndex *index) {
    if (index->entry_count > 0) {
        add_node(index, (TrieNode){0});
    }
    for (size_t i = 0; i < index->entry_count; i++) {
        pass_over_runs(index, &index->entries[i], true);
    }
    for (size_t i = index->entry_count; i-- > 0 && !index->failed;) {
        PatternEntry *entry = &index->entries[i];
        pass_over_runs(index, entry, false);
        entry->next = index->nodes[entry->key].first_entry;
        index->nodes[entry->key].first_entry = i + 1;
    }
    buffer_free(&index->runs);
    return !index->failed;
}

size_t pattern_index_first(const PatternIndex *index, size_t entry) {
    return index->nodes[index->entries[entry].key].first_entry - 1;
}

static void visit_node(const PatternIndex *index, uint32_t node, KeyVisitor *visit, void *context) {
    if (index->nodes[node].first_entry) {
        visit(context, &index->entries[index->nodes[node].first_entry - 1]);
    }
}

void pattern_index_search(const PatternIndex *index, const char *text, KeyVisitor *visit, void *context) {
    if (index->entry_count == 0) {
        return;
    }
    visit_node(index, 0, visit, context);
    for (const char *start = text; *start; start++) {
        uint32_t node = 0;
        for (const char *at = start; *at && (node = find_child(index, node, char_lower(*at))); at++) {
            visit_node(index, node, visit, context);
        }
    }
}

void pattern_index_free(PatternIndex *index) {
    buffer_free(&index->runs);
    memory_free(index->runs.allocator, index->entries);
    memory_free(index->runs.allocator, index->nodes);
    *index = (PatternIndex){index->runs};
}
