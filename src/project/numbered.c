#include "project/numbered.h"

#include "base/text.h"
#include "base/text_map.h"

#include <stdlib.h>

enum { MOST_NUMBER_DIGITS = 9 };

/** The names that share all that comes before their number. */
typedef struct Series {
    const char *prefix;
    size_t count;
    size_t *frames;
    size_t filled;
} Series;

typedef struct Search {
    NameList names;
    Arena *arena;
    TextMap prefixes;
    Series *series;
    size_t series_count;
    size_t *series_of; /**< For each name, its series plus one. */
} Search;

size_t name_number_start(const Name *name) {
    bool in_brackets = name->stem_length > 0 && name->text[name->stem_length - 1] == ')';
    size_t end = name->stem_length - in_brackets;
    size_t start = end;
    while (start > 0 && char_is_digit(name->text[start - 1])) {
        start--;
    }
    bool is_opened = !in_brackets || (start > 0 && name->text[start - 1] == '(');
    return start < end && is_opened ? start : SIZE_MAX;
}

long name_number(const Name *name) {
    size_t start = name_number_start(name);
    bool is_number = start != SIZE_MAX && strspn(name->text + start, "0123456789") <= MOST_NUMBER_DIGITS;
    return is_number ? strtol(name->text + start, NULL, 10) : -1;
}

static bool sort_into_series(Search *search) {
    for (size_t i = 0; i < search->names.count; i++) {
        const Name *name = name_list_at(search->names, i);
        size_t length = name_number_start(name);
        if (length == SIZE_MAX) {
            continue;
        }
        const char *prefix = arena_substring(search->arena, name->text, length);
        size_t index =
            prefix ? text_map_add(&search->prefixes, prefix, search->series_count) : TEXT_MAP_MISSING;
        if (index == TEXT_MAP_MISSING) {
            return false;
        }
        search->series_count += index == search->series_count;
        search->series[index].prefix = prefix;
        search->series[index].count++;
        search->series_of[i] = index + 1;
    }
    return true;
}

// The prefix less its separators. If run_1 and run-1 both exist, the later series keeps its separator.
static const char *name_series(Search *search, size_t index, const char *fallback) {
    const char *prefix = search->series[index].prefix;
    size_t length = strlen(prefix);
    while (length > 0 && strchr("_-./( #", prefix[length - 1])) {
        length--;
    }
    const char *name = length ? arena_substring(search->arena, prefix, length) : fallback;
    size_t owner = name ? text_map_add(&search->prefixes, name, index) : TEXT_MAP_MISSING;
    if (owner == TEXT_MAP_MISSING) {
        return NULL;
    }
    Series *rival = &search->series[owner];
    if (owner != index && rival->count >= 2) {
        return *prefix ? prefix : "_";
    }
    rival->count = max_size(rival->count, 2); // a lone run1 gives up the name, once
    return name;
}

static bool gather(Search *search, const char *fallback, inlay_animation *found, size_t *count) {
    for (size_t i = 0; i < search->series_count; i++) {
        Series *series = &search->series[i];
        if (series->count >= 2 && !(series->frames = ARENA_ARRAY(search->arena, size_t, series->count))) {
            return false;
        }
    }
    for (size_t i = 0; i < search->names.count; i++) {
        Series *series = search->series_of[i] ? &search->series[search->series_of[i] - 1] : NULL;
        if (series && series->frames) {
            series->frames[series->filled++] = i;
        }
    }
    for (size_t i = 0; i < search->series_count; i++) {
        const Series *series = &search->series[i];
        if (series->frames) {
            found[*count] =
                (inlay_animation){name_series(search, i, fallback), series->frames, series->filled};
            if (!found[(*count)++].name) {
                return false;
            }
        }
    }
    return true;
}

bool find_numbered(NameList names, const char *fallback, Arena *arena, inlay_animation *found,
                   size_t *count) {
    Search search = {
        .names = names,
        .arena = arena,
        .series = ARENA_ARRAY(arena, Series, names.count),
        .series_of = ARENA_ARRAY(arena, size_t, names.count),
    };
    bool done = search.series && search.series_of && sort_into_series(&search) &&
                gather(&search, fallback, found, count);
    text_map_free(&search.prefixes);
    return done;
}
