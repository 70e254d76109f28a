#include "project/exclusions.h"

#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "codec/decode.h"
#include "project/name_search.h"

static bool add_pattern(Exclusions *exclusions, Exclusion exclusion) {
    Exclusion *items = exclusions->items;
    const char *pattern = exclusion.pattern;
    size_t index = exclusions->count++;
    items[index] = exclusion;
    items[index].clues = glob_clues_of_pattern(pattern);
    if (pattern[glob_literal_length(pattern)]) {
        pattern_index_add(&exclusions->index, pattern, index);
        return true;
    }
    size_t first =
        text_map_add(exclusion.has_folder ? &exclusions->paths : &exclusions->names, pattern, index);
    if (first != index && first != TEXT_MAP_MISSING) {
        items[index].repeat = items[first].repeat;
        items[first].repeat = &items[index];
    }
    return first != TEXT_MAP_MISSING;
}

// An accent may be one character or two, and nobody can see which, so both forms are excluded.
static bool add_each_form(Exclusions *exclusions, Exclusion exclusion) {
    const char *typed = exclusion.pattern;
    bool done = add_pattern(exclusions, exclusion);
    for (int form = 0; form < 2 && done && has_accents(typed); form++) {
        exclusion.pattern = unicode_normalise(exclusions->arena, typed, form == 0);
        done =
            exclusion.pattern && (text_equal(exclusion.pattern, typed) || add_pattern(exclusions, exclusion));
    }
    return done;
}

bool exclusions_read(Exclusions *exclusions, TextList patterns, bool for_parts, Arena *arena) {
    *exclusions = (Exclusions){arena, for_parts, .items = ARENA_ARRAY(arena, Exclusion, 3 * patterns.count)};
    for (size_t i = 0; exclusions->items && i < patterns.count; i++) {
        if (for_parts && !strchr(patterns.items[i], '#')) {
            continue;
        }
        const char *typed = path_use_slashes(arena_text(arena, patterns.items[i]));
        const char *pattern = typed ? path_tidy(arena, typed) : NULL;
        if (!pattern) {
            return false;
        }
        bool has_folder = memchr(typed, '/', for_parts ? strcspn(typed, "#") : strlen(typed)) &&
                          (strchr(pattern, '/') || text_starts_with(typed, "./"));
        if (!add_each_form(exclusions, (Exclusion){pattern, i, has_folder})) {
            return false;
        }
    }
    return exclusions->items && pattern_index_finish(&exclusions->index);
}

void exclusions_free(Exclusions *exclusions) {
    text_map_free(&exclusions->paths);
    text_map_free(&exclusions->names);
    pattern_index_free(&exclusions->index);
}

/** One text, to try with the patterns that have a folder, or with those that have none. */
typedef struct Trial {
    const Exclusions *exclusions;
    const char *text;
    size_t length, stem_length;
    GlobClues clues;
    bool has_folder;
    bool is_matched;
} Trial;

static void note_match(Trial *trial, size_t index) {
    const Exclusions *exclusions = trial->exclusions;
    if (index == TEXT_MAP_MISSING) {
        return;
    }
    trial->is_matched = true;
    for (const Exclusion *each = &exclusions->items[index]; each && exclusions->used; each = each->repeat) {
        exclusions->used[each->number] = true;
    }
}

// After a match, a pattern is tried only to learn whether it is of any use.
static void try_patterns(void *context, const PatternEntry *entry) {
    Trial *trial = context;
    const Exclusions *exclusions = trial->exclusions;
    for (; entry; entry = pattern_index_next(&exclusions->index, entry)) {
        const Exclusion *exclusion = &exclusions->items[entry->pattern];
        if (exclusion->has_folder == trial->has_folder && glob_may_match(exclusion->clues, trial->clues) &&
            (!trial->is_matched || (exclusions->used && !exclusions->used[exclusion->number])) &&
            (glob_match(exclusion->pattern, trial->text, trial->length) ||
             glob_match(exclusion->pattern, trial->text, trial->stem_length))) {
            note_match(trial, entry->pattern);
        }
    }
}

// A path that ends in an image's extension is that of one file, so "./a.png" keeps "a.png.png".
static size_t length_without_extension(const char *text, bool has_folder) {
    const char *end = path_extension(text);
    const char *dot = end;
    while (has_folder && dot > text && *--dot != '.' && *dot != '/') {
    }
    char inner[16];
    bool is_doubled = dot != end && *dot == '.' && (size_t)(end - dot) < sizeof inner;
    if (is_doubled) {
        memcpy(inner, dot, (size_t)(end - dot));
        inner[end - dot] = '\0';
    }
    return is_doubled && codec_reads_extension(inner) ? strlen(text) : (size_t)(end - text);
}

// A part is named in full, so that leaving out "gem" keeps "gem.1".
static bool is_matched(const Exclusions *exclusions, const char *text, bool has_folder) {
    size_t length = strlen(text);
    size_t stem_length = exclusions->for_parts ? length : length_without_extension(text, has_folder);
    Trial trial = {exclusions, text, length, stem_length, .has_folder = has_folder};
    if (exclusions->index.entry_count > 0) {
        trial.clues = glob_clues_of_text(text, length);
        pattern_index_search(&exclusions->index, text, try_patterns, &trial);
    }
    const TextMap *plain = has_folder ? &exclusions->paths : &exclusions->names;
    if (plain->count > 0) {
        note_match(&trial, text_map_find(plain, text));
        note_match(&trial, text_map_find_start(plain, text, stem_length));
    }
    return trial.is_matched;
}

// A pattern may also be written from above the input, as in sprites/old/*.
static bool any_tail_is_excluded(const Exclusions *exclusions, const char *path, const char *below_input,
                                 const char *name) {
    bool is_found = is_matched(exclusions, name, false);
    for (const char *tail = path; tail <= below_input; tail++) {
        is_found |= (tail == path || tail[-1] == '/') && is_matched(exclusions, tail, true);
    }
    return is_found;
}

bool is_excluded(const Exclusions *exclusions, const char *path, const char *below_input) {
    return exclusions->count > 0 && any_tail_is_excluded(exclusions, path, below_input, path_name(path));
}

bool find_if_part_is_excluded(const Exclusions *exclusions, const Source *part, bool *excluded) {
    *excluded = false;
    if (exclusions->count == 0) {
        return true;
    }
    const char *path = arena_printf(exclusions->arena, "%s#%s", part->path, part->part_name);
    *excluded = path && any_tail_is_excluded(exclusions, path, path + part->whole->input_length,
                                             path + (path_name(part->path) - part->path));
    return path != NULL;
}
