#include "cli/wildcards.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"

typedef struct Expansion {
    Arena *arena;
    PathList *paths;
} Expansion;

/** One folder's entries, against the first part of what is left of the pattern. */
typedef struct Level {
    Expansion *expansion;
    const char *folder;
    const char *glob;
    const char *pattern, *rest; /**< With and without that part. */
} Level;

static void expand(Expansion *expansion, const char *folder, const char *pattern);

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
    Expansion *expansion = level->expansion;
    const char *path = path_join(expansion->arena, level->folder, name);
    const char *compared = as_compared(expansion->arena, name);
    if (!path || !compared) {
        expansion->paths->failed = true;
    } else if (name[0] == '.' && level->glob[0] != '.') {
        return true;
    } else if (text_equal(level->glob, "**")) {
        if (kind == FILE_FOLDER && !file_is_link(AMBIENT_FILES, path)) {
            expand(expansion, path, level->pattern);
        }
    } else if (glob_match(level->glob, compared, strlen(compared))) {
        expand(expansion, path, level->rest);
    }
    return !expansion->paths->failed;
}

static void expand(Expansion *expansion, const char *folder, const char *pattern) {
    size_t length = strcspn(pattern, "/");
    const char *rest = pattern + length + strspn(pattern + length, "/");
    if (length == 0) {
        if (file_kind(AMBIENT_FILES, folder) != FILE_MISSING) {
            path_list_add(expansion->paths, folder);
        }
    } else if (strcspn(pattern, "*?") >= length) {
        const char *name = arena_substring(expansion->arena, pattern, length);
        const char *path = name ? path_join(expansion->arena, folder, name) : NULL;
        expansion->paths->failed |= !path;
        if (path) {
            expand(expansion, path, rest);
        }
    } else {
        bool is_any_depth = text_starts_with(pattern, "**/");
        const char *part = text_equal(pattern, "**") ? pattern + 1 : pattern;
        const char *glob = glob_of_part(expansion->arena, part, length - (size_t)(part - pattern));
        expansion->paths->failed |= !glob;
        if (glob && is_any_depth) {
            expand(expansion, folder, rest);
        }
        if (glob) {
            folder_list(AMBIENT_FILES, folder, visit, &(Level){expansion, folder, glob, pattern, rest});
        }
    }
}

bool wildcards_expand(Arena *arena, const char *path, PathList *paths) {
    Expansion expansion = {arena, paths};
    size_t first = paths->count;
    const char *pattern = path_from_system(arena_text(arena, path));
    const char *root = pattern ? arena_substring(arena, pattern, path_root_length(pattern)) : NULL;
    if (!root) {
        return false;
    }
    if (strpbrk(pattern, "*?") && file_kind(AMBIENT_FILES, pattern) == FILE_MISSING) {
        expand(&expansion, root, pattern + strlen(root) + strspn(pattern + strlen(root), "/"));
    }
    if (paths->count == first) {
        path_list_add(paths, pattern);
    } else {
        paths->count = first + texts_sort_unique(paths->items + first, paths->count - first);
    }
    return !paths->failed;
}
