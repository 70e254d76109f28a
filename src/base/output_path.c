#include "base/output_path.h"

#include "base/path.h"
#include "base/text.h"

// Fixed, and not taken from the formats table, so that a new format never changes what a name means.
static const char *const known_extensions[] = {".png",  ".webp",  ".jpg",   ".jpeg", ".ktx2", ".dds",
                                               ".json", ".atlas", ".plist", ".xml",  ".lua",  ".css",
                                               ".h",    ".tres",  ".tsx",   ".ts"};

static const char SEPARATORS[] = "-_. ";

/** Where a page's number goes. */
typedef struct Numbering {
    const char *start, *end; /**< NULL if there is no such place. */
    size_t first;
} Numbering;

static Numbering find_numbering(const char *text) {
    for (const char *at = text; (at = strstr(at, "{n")); at++) {
        size_t first = at[2] == '1';
        if (at[2 + first] == '}') {
            return (Numbering){at, at + strlen("{n}") + first, first};
        }
    }
    return (Numbering){0};
}

bool output_path_is_valid(const char *output) {
    Numbering numbering = find_numbering(output);
    return !numbering.start || (numbering.start >= path_name(output) && !find_numbering(numbering.end).start);
}

// The number takes one separator with it, so "game-{n}" and "game" are the same atlas.
static const char *name_without_number(Arena *arena, const char *pattern) {
    Numbering numbering = find_numbering(pattern);
    if (!numbering.start) {
        return pattern;
    }
    if (numbering.start > pattern) {
        numbering.start -= strchr(SEPARATORS, numbering.start[-1]) != NULL;
    } else if (*numbering.end) {
        numbering.end += strchr(SEPARATORS, *numbering.end) != NULL;
    }
    const char *name =
        arena_printf(arena, "%.*s%s", (int)(numbering.start - pattern), pattern, numbering.end);
    return !name || *name ? name : "atlas";
}

bool output_path_split(Arena *arena, const char *output, OutputPath *path) {
    const char *name = path_name(output);
    bool is_folder = text_equal(name, ".") || text_equal(name, "..");
    size_t length = is_folder ? 0 : strlen(name);
    for (size_t i = 0; i < COUNT_OF(known_extensions); i++) {
        if (text_equal_any_case(path_extension(name), known_extensions[i])) {
            length -= strlen(known_extensions[i]);
        }
    }
    *path = (OutputPath){is_folder ? output : path_parent(arena, output),
                         .pattern = length ? arena_substring(arena, name, length) : "atlas"};
    path->name = path->pattern ? name_without_number(arena, path->pattern) : NULL;
    path->base_length = path->name ? strlen(path->name) : 0;
    return path->folder && path->name;
}

size_t output_fixed_length(const OutputPath *path) {
    size_t length = 0;
    while (length < path->base_length && path->pattern[length] == path->name[length]) {
        length++;
    }
    return length;
}

const char *output_pattern_renamed(Arena *arena, const OutputPath *path, const char *name) {
    Numbering numbering = find_numbering(path->pattern);
    if (!numbering.start) {
        return name;
    }
    if (numbering.start == path->pattern && *numbering.end) {
        numbering.end += strchr(SEPARATORS, *numbering.end) != NULL;
        return arena_printf(arena, "%.*s%s", (int)(numbering.end - numbering.start), numbering.start, name);
    }
    numbering.start -= numbering.start > path->pattern && strchr(SEPARATORS, numbering.start[-1]);
    return arena_printf(arena, "%s%.*s", name, (int)(numbering.end - numbering.start), numbering.start);
}

char *output_page_stem(Arena *arena, const OutputPath *path, size_t page) {
    Numbering numbering = find_numbering(path->pattern);
    if (!numbering.start && page == 0) {
        return arena_text(arena, path->name);
    }
    int before = numbering.start ? (int)(numbering.start - path->pattern) : 0;
    if (!numbering.start || (before > 1 && numbering.start[-1] == '-' && !*numbering.end)) {
        return arena_printf(arena, "%s-%zu", path->name, page + numbering.first);
    }
    return arena_printf(arena, "%.*s%zu%s%s", before, path->pattern, page + numbering.first, numbering.end,
                        path->name + path->base_length);
}
