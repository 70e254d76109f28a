#include "project/name_search.h"

#include "base/path.h"
#include "base/text.h"

/** The names that hold a key, in order. */
typedef struct NameIndices {
    uint32_t *items;
    size_t count, capacity;
} NameIndices;

void name_index_expect(NameIndex *index, const Pattern *patterns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *text = patterns[i].text;
        if (!text[glob_literal_length(text)]) {
            continue;
        }
        size_t next = index->patterns.entry_count;
        size_t first = text_map_add(&index->first_entries, text, next);
        index->patterns.failed |= first == TEXT_MAP_MISSING;
        if (first == next) {
            pattern_index_add(&index->patterns, text, first);
        }
    }
}

typedef struct IndexedName {
    NameIndex *index;
    uint32_t name;
} IndexedName;

static void add_name(void *context, const PatternEntry *first) {
    const IndexedName *indexed = context;
    NameIndex *index = indexed->index;
    NameIndices *names = &index->names_with_key[first - index->patterns.entries];
    if (names->count == 0 || names->items[names->count - 1] != indexed->name) {
        index->patterns.failed |=
            !ARRAY_ADD(index->arena.allocator, names->items, names->count, names->capacity, indexed->name);
    }
}

bool name_index_finish(NameIndex *index, NameList *list) {
    PatternIndex *patterns = &index->patterns;
    if (!pattern_index_finish(patterns) || patterns->entry_count == 0) {
        return !patterns->failed;
    }
    index->names_with_key = ARENA_ARRAY(&index->arena, NameIndices, patterns->entry_count);
    index->clues = ARENA_ARRAY(&index->arena, GlobPairs, list->count);
    if (!index->names_with_key || !index->clues) {
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        const char *name = name_list_at(*list, i)->text;
        index->clues[i] = glob_pairs_of_text(name, strlen(name));
        pattern_index_search(patterns, name, add_name, &(IndexedName){index, (uint32_t)i});
    }
    list->index = index;
    return !patterns->failed;
}

void name_index_free(NameIndex *index) {
    for (size_t i = 0; index->names_with_key && i < index->patterns.entry_count; i++) {
        memory_free(index->arena.allocator, index->names_with_key[i].items);
    }
    pattern_index_free(&index->patterns);
    text_map_free(&index->first_entries);
    arena_free(&index->arena);
    *index = name_index_start(index->arena.allocator);
}

// The first name from `start` on that has the clues, or else `end`.
static size_t first_candidate(const NameIndex *index, NameIndices names, size_t start, size_t end,
                              GlobPairs clues) {
    size_t low = 0;
    for (size_t high = names.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (names.items[middle] < start) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < names.count && names.items[low] < end; low++) {
        if (glob_may_match(clues, index->clues[names.items[low]])) {
            return names.items[low];
        }
    }
    return end;
}

static size_t next_candidate(const NameSearch *search, size_t start) {
    const NameIndex *index = search->names.index;
    if (search->first_entry == TEXT_MAP_MISSING) {
        return start;
    }
    size_t best = search->end;
    for (size_t i = search->first_entry;
         i < index->patterns.entry_count && index->patterns.entries[i].pattern == search->first_entry; i++) {
        NameIndices names = index->names_with_key[pattern_index_first(&index->patterns, i)];
        best = first_candidate(index, names, start, best, search->clues);
    }
    return best;
}

// The first name whose key, cut to `length`, is not before `key`; with `after`, the first that is past it.
static size_t find_bound(NameList names, const char *key, size_t length, bool after) {
    size_t low = 0;
    for (size_t high = names.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = strncmp(name_list_at(names, middle)->key, key, length);
        if (order < 0 || (after && order == 0)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool matches(const NameSearch *search, const Name *name) {
    const char *pattern = search->pattern;
    if (search->is_literal) {
        return text_equal(pattern, name->text) ||
               (strncmp(pattern, name->text, name->stem_length) == 0 && !pattern[name->stem_length]);
    }
    return glob_match(pattern, name->text, strlen(name->text)) ||
           (name->text[name->stem_length] && glob_match(pattern, name->text, name->stem_length));
}

bool name_search_next(NameSearch *search, size_t *index) {
    for (size_t i = search->next; (i = next_candidate(search, i)) < search->end; i++) {
        if (matches(search, name_list_at(search->names, i))) {
            *index = i;
            search->next = i + 1;
            return true;
        }
    }
    search->next = search->end;
    return false;
}

// Narrows the search to the names whose stems are, or start with, `length` bytes of the pattern.
static bool narrow(NameSearch *search, size_t length, Arena *arena) {
    const char *key = text_natural_key(arena, search->pattern, length);
    if (!key) {
        return false;
    }
    size_t compared = strlen(key) + search->is_literal;
    search->next = find_bound(search->names, key, compared, false);
    search->end = find_bound(search->names, key, compared, true);
    return true;
}

static bool start_as_typed(NameSearch *search, NameList names, const char *pattern, Arena *arena) {
    *search = (NameSearch){names, pattern, .is_literal = true, .first_entry = TEXT_MAP_MISSING};
    size_t stem_lengths[] = {strlen(pattern), (size_t)(path_extension(pattern) - pattern)};
    for (size_t i = 0; i < COUNT_OF(stem_lengths); i++) {
        size_t first = 0;
        if (!narrow(search, stem_lengths[i], arena)) {
            return false;
        }
        if (name_search_next(search, &first)) {
            search->next = first;
            return true;
        }
    }
    size_t length = glob_literal_length(pattern);
    if (!pattern[length]) {
        return true;
    }
    // Keys hold no extensions, and only whole numbers.
    for (size_t at = length; at > 0 && pattern[at - 1] != '/'; at--) {
        length = pattern[at - 1] == '.' ? at - 1 : length;
    }
    while (length > 0 && char_is_digit(pattern[length - 1])) {
        length--;
    }
    search->is_literal = false;
    search->clues = glob_pairs_of_pattern(pattern);
    search->first_entry =
        names.index ? text_map_find(&names.index->first_entries, pattern) : TEXT_MAP_MISSING;
    return narrow(search, length, arena);
}

// An accent may be one character or two, and nobody can see which, so the other form is tried as well.
bool name_search_start(NameSearch *search, NameList names, const char *pattern, Arena *arena) {
    bool has_memory = start_as_typed(search, names, pattern, arena);
    for (int form = 0; form < 2 && has_memory && has_accents(pattern) && !name_search_finds_any(*search);
         form++) {
        const char *other = unicode_normalise(arena, pattern, form == 0);
        has_memory = other && start_as_typed(search, names, other, arena);
    }
    return has_memory;
}

const char *name_nearest(NameList names, const char *pattern) {
    Suggestion suggestion = {.typed = pattern};
    for (size_t i = 0; i < names.count; i++) {
        suggestion_offer(&suggestion, name_list_at(names, i)->text);
    }
    return suggestion.best;
}
