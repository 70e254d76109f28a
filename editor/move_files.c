// The inputs and exclusions of a move. The other atlas gets the same input folder, narrowed with "only", so
// that names stay as they are.
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/path_list.h"
#include "base/text.h"
#include "file_kinds.h"
#include "move.h"
#include "watch_list.h"

#include <stdlib.h>

static const char *const suffix_options[] = {"normal-suffix", "emissive-suffix", "mask-suffix"};

typedef struct Lists {
    Entries inputs, only, exclusions;
} Lists;

/** Pictures that serve a sprite and are none themselves. */
typedef struct Helpers {
    TextMap stems; /**< Of the files that move. */
    PathList paths;
} Helpers;

static const char *tidy(Move *move, const char *path) {
    return editing_checked(&move->from, path_relative(&move->from.arena, move->from.subject->folder, path));
}

static bool holds(Move *move, const char *folder, const char *path) {
    return input_holds(tidy(move, folder), tidy(move, path));
}

static const char *first_holder(Move *move, Entries entries, const char *path) {
    path = tidy(move, path);
    for (size_t i = 0; i < entries.count; i++) {
        Arena arena = {0};
        const char *entry = path_relative(&arena, move->from.subject->folder, entries.items[i]);
        bool is_holder = input_holds(editing_checked(&move->from, entry), path);
        arena_free(&arena);
        if (is_holder) {
            return entries.items[i];
        }
    }
    return NULL;
}

static bool holds_any(Move *move, const char *input, Entries paths) {
    for (size_t i = 0; i < paths.count; i++) {
        if (holds(move, input, paths.items[i])) {
            return true;
        }
    }
    return false;
}

static inlay_status read_lists(Editing *editing, size_t more, Lists *lists) {
    inlay_status status = read_list(editing, option_named("input"), more, &lists->inputs);
    status = status ? status : read_list(editing, option_named("only"), more, &lists->only);
    return status ? status : read_list(editing, option_named("exclude"), more, &lists->exclusions);
}

static inlay_status write_lists(Editing *editing, const Lists *lists) {
    if (lists->inputs.count > 0) {
        set_list(editing, option_named("input"), lists->inputs);
    } else {
        editing_put(editing, editing_scope(editing), "input", "[]");
    }
    set_list(editing, option_named("only"), lists->only);
    set_list(editing, option_named("exclude"), lists->exclusions);
    return editing_apply(editing);
}

// Without its extension, and any scale or companion's suffix that the atlas has a use for.
static size_t stem_length(const inlay_options *options, const char *path) {
    size_t length = (size_t)(path_extension(path) - path);
    const char *scale = strrchr(path_name(path), '@');
    if (scale && (size_t)(scale - path) < length && inlay_options_get(options, "scale", 0)) {
        length = (size_t)(scale - path);
    }
    for (size_t i = 0; i < COUNT_OF(suffix_options); i++) {
        const char *suffix = inlay_options_get(options, suffix_options[i], 0);
        if (suffix && strlen(suffix) < length && text_starts_with(path + length - strlen(suffix), suffix)) {
            return length - strlen(suffix);
        }
    }
    return length;
}

static bool serves_a_mover(const Helpers *helpers, const inlay_options *options, const char *path) {
    return text_map_find_start(&helpers->stems, path, stem_length(options, path)) != TEXT_MAP_MISSING;
}

static void find_helpers(Move *move, Helpers *helpers) {
    TextMap seen = {0};
    bool *failed = &move->from.project->failed;
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = move_frame(move, i)); i++) {
        *failed |= text_map_add(&seen, frame->file, 0) == TEXT_MAP_MISSING;
        if (move->goes[i]) {
            size_t length = (size_t)(path_extension(frame->file) - frame->file);
            const char *stem = arena_substring(&move->from.arena, frame->file, length);
            *failed |= !stem || text_map_add(&helpers->stems, stem, 0) == TEXT_MAP_MISSING;
        }
    }
    const inlay_options *options = move->from.subject->options;
    const char *path = NULL;
    for (size_t i = 0; !*failed && (path = inlay_build_input(move->from.subject->build, i)); i++) {
        if (is_image_name(path) && path[stem_length(options, path)] != '.' &&
            serves_a_mover(helpers, options, path) && text_map_find(&seen, path) == TEXT_MAP_MISSING &&
            file_kind(path) == FILE_REGULAR) {
            *failed |= text_map_add(&seen, path, 0) == TEXT_MAP_MISSING;
            path_list_add(&helpers->paths, path);
        }
    }
    *failed |= helpers->paths.failed;
    text_map_free(&seen);
}

static void free_helpers(Helpers *helpers) {
    text_map_free(&helpers->stems);
    free(helpers->paths.items);
}

// The file that an exclusion names, if it is one that the editor writes.
static const char *excluded_path(Move *move, const char *pattern) {
    return editing_checked(
        &move->from, glob_unescape(&move->from.arena, pattern + (text_starts_with(pattern, "./") ? 2 : 0)));
}

static bool is_part_of_a_mover(const Move *move, const char *path) {
    for (const char *mark = strchr(path, '#'); mark; mark = strchr(mark + 1, '#')) {
        if (text_map_find_start(&move->files, path, (size_t)(mark - path)) != TEXT_MAP_MISSING) {
            return true;
        }
    }
    return false;
}

static bool hides_a_mover(Move *move, const Helpers *helpers, const Editing *side, const char *pattern) {
    const char *path = excluded_path(move, pattern);
    return text_map_find(&move->files, path) != TEXT_MAP_MISSING || is_part_of_a_mover(move, path) ||
           (is_image_name(path) && serves_a_mover(helpers, side->subject->options, path));
}

static bool keeps_a_sprite(Move *move, const char *path) {
    const char *folder = tidy(move, path);
    for (size_t i = 0; move_frame(move, i); i++) {
        if (!move->goes[i] && input_holds(folder, tidy(move, move_frame(move, i)->file))) {
            return true;
        }
    }
    return false;
}

// Then the folder itself moves, and art that is added to it later follows.
static bool moves_whole(Move *move, const Lists *from, const char *input) {
    return from->exclusions.count == 0 && !holds_any(move, input, from->only) && !keeps_a_sprite(move, input);
}

static void add_file(Move *move, const Lists *from, Lists *to, const char *file) {
    const char *input = first_holder(move, from->inputs, file);
    const char *known = first_holder(move, to->inputs, file);
    if (!input || (known && !holds_any(move, known, to->only))) {
        return;
    }
    if (!known || (!text_equal(tidy(move, known), tidy(move, input)) && !holds(move, input, known))) {
        to->inputs.items[to->inputs.count++] = input;
        if (file_kind(input) != FILE_FOLDER || moves_whole(move, from, input)) {
            return;
        }
    }
    to->only.items[to->only.count++] = file;
}

inlay_status move_files_in(Move *move) {
    Helpers helpers = {0};
    Lists from;
    Lists to;
    find_helpers(move, &helpers);
    inlay_status status = read_lists(&move->from, 0, &from);
    status =
        status ? status
               : read_lists(&move->to, move->files.count + helpers.paths.count + from.exclusions.count, &to);
    if (status != INLAY_OK) {
        free_helpers(&helpers);
        return status;
    }
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = move_frame(move, i)); i++) {
        if (text_map_find(&move->files, frame->file) == i) {
            add_file(move, &from, &to, frame->file);
        }
    }
    for (size_t i = 0; i < helpers.paths.count; i++) {
        if (serves_a_mover(&helpers, move->to.subject->options, helpers.paths.items[i])) {
            add_file(move, &from, &to, helpers.paths.items[i]);
        }
    }
    Entries kept = {to.exclusions.items};
    for (size_t i = 0; i < to.exclusions.count; i++) {
        if (!hides_a_mover(move, &helpers, &move->to, to.exclusions.items[i])) {
            kept.items[kept.count++] = to.exclusions.items[i];
        }
    }
    for (size_t i = 0; i < from.exclusions.count; i++) {
        if (is_part_of_a_mover(move, excluded_path(move, from.exclusions.items[i]))) {
            kept.items[kept.count++] = from.exclusions.items[i];
        }
    }
    to.exclusions = kept;
    free_helpers(&helpers);
    return write_lists(&move->to, &to);
}

static bool gave_a_mover(Move *move, const char *input) {
    const char *folder = tidy(move, input);
    for (size_t i = 0; move_frame(move, i); i++) {
        if (move->goes[i] && input_holds(folder, tidy(move, move_frame(move, i)->file))) {
            return true;
        }
    }
    return false;
}

// A folder that is left with no sprite may get new art, so it stays unless it moves, or the atlas is empty.
static bool drops_input(Move *move, const Lists *before, const Lists *after, const char *input) {
    bool is_emptied = true;
    for (size_t i = 0; move_frame(move, i); i++) {
        is_emptied &= move->goes[i];
    }
    if (is_emptied || holds_any(move, input, before->only)) {
        return is_emptied || !holds_any(move, input, after->only);
    }
    return gave_a_mover(move, input) &&
           (file_kind(input) != FILE_FOLDER ||
            (!inlay_options_get(move->from.subject->options, "exclude", 0) && !keeps_a_sprite(move, input)));
}

inlay_status move_files_out(Move *move) {
    Helpers helpers = {0};
    Lists before;
    Lists after;
    find_helpers(move, &helpers);
    inlay_status status = read_lists(&move->from, 0, &before);
    status = status ? status : read_lists(&move->from, helpers.paths.count, &after);
    if (status != INLAY_OK) {
        free_helpers(&helpers);
        return status;
    }
    after.inputs.count = after.only.count = after.exclusions.count = 0;
    for (size_t i = 0; i < before.only.count; i++) {
        const char *path = before.only.items[i];
        if (!is_image_name(path) ? text_map_find(&move->files, path) == TEXT_MAP_MISSING
                                 : !serves_a_mover(&helpers, move->from.subject->options, path) ||
                                       keeps_a_sprite(move, path)) {
            after.only.items[after.only.count++] = path;
        }
    }
    for (size_t i = 0; i < before.inputs.count; i++) {
        if (!drops_input(move, &before, &after, before.inputs.items[i])) {
            after.inputs.items[after.inputs.count++] = before.inputs.items[i];
        }
    }
    after.only.count = after.inputs.count ? after.only.count : 0;
    for (size_t i = 0; i < before.exclusions.count + helpers.paths.count; i++) {
        const char *pattern =
            i < before.exclusions.count
                ? before.exclusions.items[i]
                : editing_checked(
                      &move->from,
                      glob_for_file(&move->from.arena, helpers.paths.items[i - before.exclusions.count]));
        const char *path = excluded_path(move, pattern);
        const char *input = first_holder(move, after.inputs, path);
        bool is_reached =
            input && (!holds_any(move, input, after.only) || first_holder(move, after.only, path));
        if (is_reached || !hides_a_mover(move, &helpers, &move->from, pattern)) {
            after.exclusions.items[after.exclusions.count++] = pattern;
        }
    }
    free_helpers(&helpers);
    return write_lists(&move->from, &after);
}
