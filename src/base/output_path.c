#include "base/output_path.h"

#include "base/hash.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"

#include <stdio.h>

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

// Finding the data files of pages

#define FIRST "-0"

void atlas_mark(const char *output_name, char mark[ATLAS_MARK_SIZE]) {
    snprintf(mark, ATLAS_MARK_SIZE, ATLAS_MARK_START "%012llx",
             hash_for_mark(output_name, strlen(output_name)));
}

static bool is_numbered_zero(const char *path) {
    const char *extension = path_extension(path);
    return (size_t)(extension - path_name(path)) > strlen(FIRST) &&
           text_starts_with(extension - strlen(FIRST), FIRST);
}

// Without the mark, level-1.xml may well be an atlas of its own.
static bool is_further_page(const Files *fs, const char *path) {
    Scratch scratch = {fs->allocator};
    Bytes text;
    bool is_marked = path && file_read(fs, path, LIMIT_SOURCE_BYTES, &scratch, &text, NULL) == 0 &&
                     bytes_contain(text, ATLAS_MARK_START);
    scratch_free(&scratch);
    return is_marked;
}

bool page_file_is_first(const Files *fs, const char *path) {
    Arena arena = {fs->allocator};
    const char *extension = path_extension(path);
    bool is_first =
        is_numbered_zero(path) ||
        is_further_page(fs, arena_printf(&arena, "%.*s-1%s", (int)(extension - path), path, extension));
    arena_free(&arena);
    return is_first;
}

char *page_files_base(Arena *arena, const char *path) {
    size_t length = (size_t)(path_extension(path) - path);
    return arena_substring(arena, path, length - (is_numbered_zero(path) ? strlen(FIRST) : 0));
}

void page_files_list(const Files *fs, Arena *arena, const char *base, const char *extension,
                     PathList *files) {
    const char *zero = base ? arena_printf(arena, "%s" FIRST "%s", base, extension) : NULL;
    bool numbers_all = !zero || file_kind(fs, zero) == FILE_REGULAR;
    for (size_t page = 0; !files->failed; page++) {
        const char *path = !zero                 ? NULL
                           : page || numbers_all ? arena_printf(arena, "%s-%zu%s", base, page, extension)
                                                 : arena_printf(arena, "%s%s", base, extension);
        if (path &&
            (page && !numbers_all ? !is_further_page(fs, path) : file_kind(fs, path) != FILE_REGULAR)) {
            return;
        }
        path_list_add(files, path);
    }
}

// Where the digits before its extension start.
static const char *last_number(const char *path) {
    const char *number = path_extension(path);
    while (number > path_name(path) && char_is_digit(number[-1])) {
        number--;
    }
    return number;
}

static void empty_unless_among(PathList *files, const char *path) {
    bool is_among = false;
    for (size_t i = 0; i < files->count; i++) {
        is_among |= text_equal(files->items[i], path);
    }
    files->count = is_among ? files->count : 0;
}

void page_files_around(const Files *fs, Arena *arena, const char *path, PathList *files) {
    const char *extension = path_extension(path);
    const char *number = last_number(path);
    bool is_numbered = number < extension && number > path_name(path) && number[-1] == '-';
    const char *base = arena_substring(arena, path, (size_t)((is_numbered ? number - 1 : extension) - path));
    page_files_list(fs, arena, base, extension, files);
    empty_unless_among(files, path);
}

const char *page_files_guess(const Files *fs, Arena *arena, const char *path, PathList *files) {
    int before = (int)(last_number(path) - path);
    bool starts_at_one = false;
    for (size_t number = 0; !files->failed; number++) {
        const char *file = arena_printf(arena, "%.*s%zu%s", before, path, number, path_extension(path));
        if (!file || file_kind(fs, file) == FILE_REGULAR) {
            path_list_add(files, file);
        } else if (number == 0) {
            starts_at_one = true;
        } else {
            break;
        }
    }
    empty_unless_among(files, path);
    if (files->count < 2) {
        files->count = 0;
        return NULL;
    }
    const char *pattern = arena_printf(arena, "%.*s{n%s}", before, path, starts_at_one ? "1" : "");
    files->failed |= !pattern;
    return pattern;
}
