#include "editor/core/flags.h"

#include "base/path.h"
#include "base/text.h"
#include "editor/core/edits.h"

// A path from the current folder, as seen from `folder`. A final slash, which an output may have, stays.
static const char *seen_from(const Files *fs, Arena *arena, const char *folder, const char *path) {
    const char *parent = path_parent(arena, path);
    const char *base = file_resolve(fs, arena, folder);
    parent = parent ? file_resolve(fs, arena, parent) : NULL;
    const char *whole = parent ? path_join(arena, parent, path_name(path)) : NULL;
    const char *relative = base && whole ? path_relative(arena, base, whole) : NULL;
    relative = relative && path_is_absolute(path) && path_leads_out(relative) ? whole : relative;
    return relative && !*path_name(path) ? path_join(arena, relative, "") : relative;
}

static bool is_built_in_format(const char *name) {
    for (size_t i = 0; inlay_format(i); i++) {
        if (text_same_words(name, inlay_format(i)->name)) {
            return true;
        }
    }
    return false;
}

// The exporters among a list of formats are paths too. Any other comma is part of such a path.
static const char *formats_seen_from(const Files *fs, Arena *arena, const char *folder, const char *list) {
    for (size_t length = strcspn(list, ",");; length += 1 + strcspn(list + length + 1, ",")) {
        const char *first = arena_substring(arena, list, length);
        bool is_exporter = first && text_equal_any_case(path_extension(first), ".lua");
        if (first && !is_exporter && !is_built_in_format(first) && list[length]) {
            continue;
        }
        first = is_exporter ? seen_from(fs, arena, folder, first) : first;
        if (!first || !list[length]) {
            return first;
        }
        const char *rest = formats_seen_from(fs, arena, folder, list + length + 1);
        return rest ? arena_printf(arena, "%s,%s", first, rest) : NULL;
    }
}

// Flags that say how to run, and not what to make, have no place in a project.
static bool belongs_in_project(const inlay_option_info *option) {
    return !text_equal(option->section, "Running");
}

typedef struct Copying {
    const char *left_out; /**< The name of an option, or NULL. */
    bool only_running;
    const char *folder; /**< If not NULL, paths are restated from there. */
} Copying;

static inlay_options *copy_flags(const Host *host, const inlay_options *flags, Copying how) {
    Arena arena = {0};
    inlay_options *copy = inlay_options_create_with(host);
    const inlay_option_info *option = NULL;
    for (size_t i = 0; (option = inlay_option(i)); i++) {
        bool is_kept = inlay_options_is_set(flags, option->name) &&
                       !(how.left_out && text_same_words(option->name, how.left_out)) &&
                       !(how.only_running && belongs_in_project(option));
        const char *value = NULL;
        for (size_t j = 0; copy && is_kept && (value = inlay_options_get(flags, option->name, j)); j++) {
            if (how.folder && option->type == INLAY_OPTION_PATH) {
                value = seen_from(host->files, &arena, how.folder, value);
            } else if (how.folder && option->type == INLAY_OPTION_FORMAT) {
                value = formats_seen_from(host->files, &arena, how.folder, value);
            }
            if (!value || inlay_options_set(copy, option->name, value, NULL) != INLAY_OK) {
                inlay_options_destroy(copy);
                copy = NULL;
            }
        }
    }
    arena_free(&arena);
    return copy;
}

inlay_options *flags_copy(const Host *host, const inlay_options *flags) {
    return copy_flags(host, flags, (Copying){0});
}

void flags_drop(const Host *host, inlay_options **flags, const char *name) {
    inlay_options *fewer = *flags ? copy_flags(host, *flags, (Copying){name}) : NULL;
    inlay_options_destroy(*flags);
    *flags = fewer;
}

inlay_options *flags_seen_from(const Host *host, const inlay_options *flags, const char *folder,
                               bool with_inputs) {
    return folder ? copy_flags(host, flags, (Copying){with_inputs ? NULL : "input", .folder = folder}) : NULL;
}

inlay_options *flags_for_running(const Host *host, const inlay_options *flags) {
    return copy_flags(host, flags, (Copying){.only_running = true});
}

void flags_write_project(Buffer *out, const inlay_options *options) {
    buffer_text(out, "{\n  \"version\": 1");
    const inlay_option_info *option = NULL;
    for (size_t i = 0; (option = inlay_option(i)); i++) {
        if (!inlay_options_is_set(options, option->name) || !belongs_in_project(option)) {
            continue;
        }
        json_text(out, ",\n  ", option->name);
        buffer_text(out, ": ");
        option_write_value(out, options, option);
    }
    buffer_text(out, "\n}\n");
}

bool flags_describe_an_atlas(const inlay_options *flags) {
    bool does = false;
    for (size_t i = 0; inlay_option(i); i++) {
        does |= belongs_in_project(inlay_option(i)) && inlay_options_is_set(flags, inlay_option(i)->name);
    }
    return does;
}
