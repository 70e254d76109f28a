#include "base/path.h"

#include "base/text.h"

static bool is_separator(char character) {
    return character == '/' || (PATHS_OF_WINDOWS && character == '\\');
}

static size_t windows_root_length(const char *path) {
    if (char_lower(path[0]) >= 'a' && char_lower(path[0]) <= 'z' && path[1] == ':') {
        return 2 + (size_t)is_separator(path[2]);
    }
    if (!is_separator(path[0]) || !is_separator(path[1])) {
        return is_separator(path[0]);
    }
    size_t length = 2;
    for (int parts = 0; path[length] && parts < 2; length++) {
        parts += is_separator(path[length]);
    }
    return length;
}

size_t path_root_length(const char *path) {
    return PATHS_OF_WINDOWS ? windows_root_length(path) : path[0] == '/';
}

bool path_is_absolute(const char *path) {
    return path_root_length(path) > 0;
}

bool path_starts_with_device(const char *path) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com", "lpt"};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        bool is_numbered = i >= 4;
        if (text_starts_with_any_case(path, devices[i]) && (!is_numbered || char_is_digit(path[3]))) {
            const char *rest = path + 3 + is_numbered;
            return strchr("./", rest[strspn(rest, " ")]) != NULL;
        }
    }
    return false;
}

bool path_is_forbidden_on_windows(const char *path) {
    const char *name = path_name(path);
    return *name && (path_starts_with_device(name) || strpbrk(name, "<>:\"|?*") ||
                     strchr(". ", name[strlen(name) - 1]));
}

const char *path_name(const char *path) {
    const char *name = path + path_root_length(path);
    const char *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;
    const char *backslash = PATHS_OF_WINDOWS ? strrchr(name, '\\') : NULL;
    return backslash ? backslash + 1 : name;
}

const char *path_extension(const char *path) {
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

char *path_stem(Arena *arena, const char *path) {
    return arena_substring(arena, path_name(path), (size_t)(path_extension(path) - path_name(path)));
}

char *path_parent(Arena *arena, const char *path) {
    size_t length = (size_t)(path_name(path) - path);
    while (length > path_root_length(path) && is_separator(path[length - 1])) {
        length--;
    }
    return arena_substring(arena, path, length);
}

char *path_join(Arena *arena, const char *folder, const char *tail) {
    size_t folder_length = path_is_absolute(tail) ? 0 : strlen(folder);
    bool is_bare_drive = folder_length == 2 && path_root_length(folder) == 2;
    size_t slash = folder_length > 0 && !is_separator(folder[folder_length - 1]) && !is_bare_drive;
    size_t tail_size = strlen(tail) + 1;
    char *joined = arena_alloc(arena, folder_length + slash + tail_size);
    if (joined) {
        memcpy(joined, folder, folder_length + 1);
        joined[folder_length] = '/';
        memcpy(joined + folder_length + slash, tail, tail_size);
    }
    return joined;
}

char *path_use_slashes(char *path) {
    for (char *at = path; at && (at = strchr(at, '\\'));) {
        *at = '/';
    }
    return path;
}

char *path_from_system(char *path) {
    return PATHS_OF_WINDOWS ? path_use_slashes(path) : path;
}

char *path_tidy(Arena *arena, const char *path) {
    char *tidy = path_from_system(arena_text(arena, path));
    if (!tidy) {
        return NULL;
    }
    size_t root = path_root_length(tidy);
    size_t kept = root; // what no ".." can undo
    size_t end = root;
    for (const char *part = tidy + root; *(part += strspn(part, "/"));) {
        size_t length = strcspn(part, "/");
        bool is_up = length == 2 && part[0] == '.' && part[1] == '.';
        if (is_up && (end > kept || root)) {
            while (end > kept && tidy[--end] != '/') {
            }
        } else if (length > 1 || part[0] != '.') {
            if (end > root) {
                tidy[end++] = '/';
            }
            memmove(tidy + end, part, length);
            end += length;
            kept = is_up ? end : kept;
        }
        part += length;
    }
    tidy[end] = '\0';
    return tidy;
}

char *path_join_tidy(Arena *arena, const char *folder, const char *tail) {
    const char *joined = folder ? path_join(arena, folder, tail) : NULL;
    return joined ? path_tidy(arena, joined) : NULL;
}

char *path_relative(Arena *arena, const char *folder, const char *path) {
    const char *tidy = path_join_tidy(arena, folder, path);
    const char *from = path_join(arena, folder, "");
    const char *to = tidy ? path_join(arena, tidy, "") : NULL;
    if (!from || !to) {
        return NULL;
    }
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    const char *relative = to + shared;
    for (const char *at = from + shared; shared && relative && (at = strchr(at, '/')); at++) {
        relative = path_join(arena, "..", relative);
    }
    char *result = relative ? path_tidy(arena, relative) : NULL;
    return result && !*result ? arena_text(arena, ".") : result;
}

bool path_starts_at_home(const char *path) {
    return path[0] == '~' && (path[1] == '/' || !path[1]);
}

bool path_leads_out(const char *path) {
    return path_is_absolute(path) || (path[0] == '.' && path[1] == '.' && (!path[2] || path[2] == '/'));
}
