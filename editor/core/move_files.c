// The inputs and exclusions of a move. The other atlas gets the same input folder, narrowed with "only", so
// that names stay as they are.
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/file_kinds.h"
#include "editor/core/move.h"

#include <errno.h>

enum { DEEPEST_LISTING = 32 };

static const char *const suffix_options[] = {"normal-suffix", "emissive-suffix", "mask-suffix"};

typedef struct Lists {
    Entries inputs, only, exclusions;
} Lists;

static const char *tidy(Move *move, const char *path) {
    return editing_checked(&move->from, path_relative(&move->from.arena, move->from.edited->folder, path));
}

static const char *first_holder(Move *move, Entries entries, const char *path) {
    for (size_t i = 0; i < entries.count; i++) {
        if (editing_holds(&move->from, entries.items[i], path)) {
            return entries.items[i];
        }
    }
    return NULL;
}

static bool holds_any(Move *move, const char *input, Entries paths) {
    for (size_t i = 0; i < paths.count; i++) {
        if (editing_holds(&move->from, input, paths.items[i])) {
            return true;
        }
    }
    return false;
}

static inlay_status read_lists(Editing *editing, size_t more, Lists *lists) {
    inlay_status status = read_list(editing, "input", more, &lists->inputs);
    status = status ? status : read_list(editing, "only", more, &lists->only);
    return status ? status : read_list(editing, "exclude", more, &lists->exclusions);
}

static inlay_status write_lists(Editing *editing, const Lists *lists) {
    if (lists->inputs.count > 0) {
        set_list(editing, "input", lists->inputs);
    } else {
        editing_put(editing, editing_scope(editing), "input", "[]");
    }
    set_list(editing, "only", lists->only);
    set_list(editing, "exclude", lists->exclusions);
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

static bool belongs_to_moving_file(const Move *move, const inlay_options *options, const char *path) {
    return text_map_find_start(&move->stems, path, stem_length(options, path)) != TEXT_MAP_MISSING;
}

static void find_extra_images(Move *move) {
    TextMap seen = {0};
    bool *failed = &move->from.project->failed;
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = move_frame(move, i)); i++) {
        editing_add(&move->from, &seen, frame->file);
        if (move->moves[i]) {
            size_t length = (size_t)(path_extension(frame->file) - frame->file);
            editing_add(&move->from, &move->stems, arena_substring(&move->from.arena, frame->file, length));
        }
    }
    const inlay_options *options = move->from.edited->options;
    const char *path = NULL;
    for (size_t i = 0; !*failed && (path = inlay_build_input(move->from.edited->build, i)); i++) {
        if (is_image_name(path) && path[stem_length(options, path)] != '.' &&
            belongs_to_moving_file(move, options, path) && !set_has(&seen, path) &&
            file_kind(editing_files(&move->from), path) == FILE_REGULAR) {
            editing_add(&move->from, &seen, path);
            path_list_add(&move->extra_images, path);
        }
    }
    *failed |= move->extra_images.failed;
    text_map_free(&seen);
}

static const char *excluded_path(Move *move, const char *pattern) {
    return editing_checked(&move->from, exclusion_path(&move->from.arena, pattern));
}

// A moving sprite of the file in "FILE#NAME"; NULL if it has none.
static const inlay_frame *moving_sprite_of_file(const Move *move, const char *path) {
    for (const char *mark = strchr(path, '#'); mark; mark = strchr(mark + 1, '#')) {
        size_t index = text_map_find_start(&move->files, path, (size_t)(mark - path));
        if (index != TEXT_MAP_MISSING) {
            return move_frame(move, index);
        }
    }
    return NULL;
}

// Another part of the same file, whose name has the same folders and prefix.
static inlay_frame part_beside(Move *move, const inlay_frame *other, const char *part) {
    size_t length = strlen(other->name);
    size_t own = strlen(other->part);
    size_t shared = own <= length && text_equal(other->name + length - own, other->part) ? length - own : 0;
    const char *name = editing_printf(&move->from, "%.*s%s", (int)shared, other->name, part);
    return (inlay_frame){.name = name, .file = other->file, .part = part};
}

// What the file, or "FILE#NAME", is called unless the naming options do more than add a prefix.
static inlay_frame sprite_below(Move *move, const char *input, const char *path) {
    Arena *arena = &move->from.arena;
    const char *prefix = inlay_options_get(move->from.edited->options, "prefix", 0);
    const char *folder = tidy(move, input);
    const char *below = tidy(move, path);
    size_t length = strlen(folder);
    below += text_starts_with(below, folder) && below[length] == '/' ? length + 1 : 0;
    const char *mark =
        file_kind(editing_files(&move->from), path) == FILE_MISSING ? strchr(below, '#') : NULL;
    const char *file =
        mark ? editing_checked(&move->from, arena_substring(arena, below, (size_t)(mark - below))) : below;
    const char *end = mark ? path_name(file) : path_extension(file);
    const char *name = editing_printf(&move->from, "%s%.*s%s", prefix ? prefix : "", (int)(end - file), file,
                                      mark ? mark + 1 : "");
    return (inlay_frame){.name = name, .file = file, .part = mark ? mark + 1 : NULL};
}

inlay_status move_find_excluded(Move *move, Buffer *edit) {
    Lists from;
    inlay_status status = read_lists(&move->from, 0, &from);
    if (status != INLAY_OK) {
        return status;
    }
    if (!(move->excluded = ARENA_ARRAY(&move->from.arena, ExcludedSprite, from.exclusions.count + 1))) {
        return log_no_memory(move->from.log);
    }
    buffer_text(edit, ",{\"op\":\"include\",\"patterns\":[");
    for (size_t i = 0, count = 0; i < from.exclusions.count; i++) {
        const char *path = excluded_path(move, from.exclusions.items[i]);
        const inlay_frame *other = moving_sprite_of_file(move, path);
        const char *input = first_holder(move, from.inputs, path);
        if (other && other->part) {
            move->excluded[move->excluded_count++] =
                (ExcludedSprite){part_beside(move, other, path + strlen(other->file) + 1), true};
            if (is_image_name(other->file)) { // an input atlas is only ever excluded by its parts
                json_text(edit, count++ ? "," : "", from.exclusions.items[i]);
            }
        } else if (input) {
            move->excluded[move->excluded_count++] = (ExcludedSprite){sprite_below(move, input, path), false};
        }
    }
    buffer_text(edit, "]}");
    return INLAY_OK;
}

static bool excludes_moving_file(Move *move, const Editing *side, const char *pattern) {
    const char *path = excluded_path(move, pattern);
    return set_has(&move->files, path) || moving_sprite_of_file(move, path) ||
           (is_image_name(path) && belongs_to_moving_file(move, side->edited->options, path));
}

// Whether a file or folder has a sprite that goes, or else one that stays.
static bool has_sprite(Move *move, const char *path, bool moves) {
    bool found = false;
    for (size_t i = 0; !found && move_frame(move, i); i++) {
        found = move->moves[i] == moves && editing_holds(&move->from, path, move_frame(move, i)->file);
    }
    return found;
}

typedef struct Listing {
    Move *move;
    const char *folder;
    int depth;
    PathList *images;
} Listing;

static bool list_entry(void *context, const char *name, FileKind kind) {
    const Listing *listing = context;
    Listing below = *listing;
    below.folder = path_join(&listing->move->from.arena, listing->folder, name);
    if (!below.folder || (name[0] != '.' && kind != FILE_FOLDER && is_image_name(name))) {
        path_list_add(listing->images, below.folder);
    } else if (name[0] != '.' && kind == FILE_FOLDER && ++below.depth <= DEEPEST_LISTING) {
        listing->images->failed |=
            folder_list(editing_files(&listing->move->from), below.folder, list_entry, &below) == ENOMEM;
    }
    return !listing->images->failed;
}

// The caller frees the items.
static PathList images_below(Move *move, const char *folder) {
    PathList images = {0};
    int error =
        folder_list(editing_files(&move->from), folder, list_entry, &(Listing){move, folder, 0, &images});
    move->from.project->failed |= images.failed || error == ENOMEM;
    images.count = texts_sort_unique(images.items, images.count);
    return images;
}

static bool has_only_moving_sprites(Move *move, const char *folder) {
    if (has_sprite(move, folder, false)) {
        return false;
    }
    PathList images = images_below(move, folder);
    bool all_move = true;
    for (size_t i = 0; all_move && i < images.count; i++) {
        all_move = belongs_to_moving_file(move, move->from.edited->options, images.items[i]) &&
                   belongs_to_moving_file(move, move->to.edited->options, images.items[i]);
    }
    path_list_free(&images);
    return all_move;
}

static const char *moving_folder(Move *move, const char *path) {
    return first_holder(move, (Entries){move->folders.items, move->folders.count}, path);
}

// Finds the outermost folders below the inputs that move whole.
static void find_folders(Move *move, Entries inputs) {
    TextMap tried = {0};
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = move_frame(move, i)); i++) {
        const char *input = move->moves[i] ? first_holder(move, inputs, frame->file) : NULL;
        for (const char *slash = frame->file; input && (slash = strchr(slash + 1, '/'));) {
            size_t length = (size_t)(slash - frame->file);
            if (text_map_find_start(&tried, frame->file, length) != TEXT_MAP_MISSING) {
                continue;
            }
            const char *folder =
                editing_checked(&move->from, arena_substring(&move->from.arena, frame->file, length));
            editing_add(&move->from, &tried, folder);
            if (editing_holds(&move->from, input, folder) && !editing_holds(&move->from, folder, input) &&
                !moving_folder(move, folder) && has_only_moving_sprites(move, folder)) {
                path_list_add(&move->folders, folder);
            }
        }
    }
    move->from.project->failed |= move->folders.failed;
    text_map_free(&tried);
}

static const char *pattern_for_path(Move *move, const char *path) {
    return editing_checked(&move->from, glob_for_file(&move->from.arena, path));
}

// An excluded folder that holds a moving file is replaced by its other files.
static void keep_exclusion(Move *move, const char *pattern, PathList *kept) {
    const char *path = excluded_path(move, pattern);
    if (file_kind(editing_files(&move->from), path) != FILE_FOLDER || !has_sprite(move, path, true)) {
        if (!excludes_moving_file(move, &move->to, pattern)) {
            path_list_add(kept, pattern);
        }
        return;
    }
    PathList images = images_below(move, path);
    for (size_t i = 0; i < images.count; i++) {
        if (!belongs_to_moving_file(move, move->to.edited->options, images.items[i])) {
            path_list_add(kept, pattern_for_path(move, images.items[i]));
        }
    }
    path_list_free(&images);
}

// Whether the input folder itself moves, so that art that is added to it later follows.
static bool moves_whole(Move *move, const Lists *from, const char *input) {
    return from->exclusions.count == 0 && !holds_any(move, input, from->only) &&
           !has_sprite(move, input, false);
}

static void add_file(Move *move, const Lists *from, Lists *to, const char *file) {
    const char *input = first_holder(move, from->inputs, file);
    const char *known = first_holder(move, to->inputs, file);
    if (!input || (known && !holds_any(move, known, to->only))) {
        return;
    }
    if (!known ||
        (!text_equal(tidy(move, known), tidy(move, input)) && !editing_holds(&move->from, input, known))) {
        to->inputs.items[to->inputs.count++] = input;
        if (file_kind(editing_files(&move->from), input) != FILE_FOLDER || moves_whole(move, from, input)) {
            return;
        }
    }
    if (!first_holder(move, to->only, file)) {
        to->only.items[to->only.count++] = moving_folder(move, file) ? moving_folder(move, file) : file;
    }
}

inlay_status move_files_in(Move *move) {
    Lists from;
    Lists to;
    find_extra_images(move);
    inlay_status status = read_lists(&move->from, 0, &from);
    status = status ? status : read_lists(&move->to, move->files.count + move->extra_images.count, &to);
    if (status != INLAY_OK) {
        return status;
    }
    find_folders(move, from.inputs);
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = move_frame(move, i)); i++) {
        if (text_map_find(&move->files, frame->file) == i) {
            add_file(move, &from, &to, frame->file);
        }
    }
    for (size_t i = 0; i < move->extra_images.count; i++) {
        if (belongs_to_moving_file(move, move->to.edited->options, move->extra_images.items[i])) {
            add_file(move, &from, &to, move->extra_images.items[i]);
        }
    }
    PathList kept = {0};
    for (size_t i = 0; i < to.exclusions.count; i++) {
        keep_exclusion(move, to.exclusions.items[i], &kept);
    }
    for (size_t i = 0; i < from.exclusions.count; i++) {
        if (moving_sprite_of_file(move, excluded_path(move, from.exclusions.items[i]))) {
            path_list_add(&kept, from.exclusions.items[i]);
        }
    }
    to.exclusions = (Entries){kept.items, kept.count};
    status = kept.failed ? log_no_memory(move->to.log) : write_lists(&move->to, &to);
    path_list_free(&kept);
    return status;
}

// A folder that is left with no sprite may get new art, so it stays unless it moves, or the atlas is empty.
static bool drops_input(Move *move, const Lists *before, const Lists *after, const char *input) {
    bool is_emptied = true;
    for (size_t i = 0; move_frame(move, i); i++) {
        is_emptied &= move->moves[i];
    }
    if (is_emptied || holds_any(move, input, before->only)) {
        return is_emptied || !holds_any(move, input, after->only);
    }
    return has_sprite(move, input, true) && (file_kind(editing_files(&move->from), input) != FILE_FOLDER ||
                                             (!inlay_options_get(move->from.edited->options, "exclude", 0) &&
                                              !has_sprite(move, input, false)));
}

static bool reaches(Move *move, const Lists *lists, const char *path) {
    const char *input = first_holder(move, lists->inputs, path);
    return input && (!holds_any(move, input, lists->only) || first_holder(move, lists->only, path));
}

inlay_status move_files_out(Move *move) {
    Lists before;
    Lists after;
    inlay_status status = read_lists(&move->from, 0, &before);
    status =
        status ? status : read_lists(&move->from, move->extra_images.count + move->folders.count, &after);
    if (status != INLAY_OK) {
        return status;
    }
    after.inputs.count = after.only.count = after.exclusions.count = 0;
    for (size_t i = 0; i < before.only.count; i++) {
        const char *path = before.only.items[i];
        bool is_for_moving_files = is_image_name(path)
                                       ? belongs_to_moving_file(move, move->from.edited->options, path)
                                       : has_sprite(move, path, true);
        if (!is_for_moving_files || has_sprite(move, path, false)) {
            after.only.items[after.only.count++] = path;
        }
    }
    for (size_t i = 0; i < before.inputs.count; i++) {
        if (!drops_input(move, &before, &after, before.inputs.items[i])) {
            after.inputs.items[after.inputs.count++] = before.inputs.items[i];
        }
    }
    after.only.count = after.inputs.count ? after.only.count : 0;
    for (size_t i = 0; i < before.exclusions.count; i++) {
        const char *pattern = before.exclusions.items[i];
        const char *path = excluded_path(move, pattern);
        if (!excludes_moving_file(move, &move->from, pattern) ||
            (reaches(move, &after, path) && !moving_folder(move, path))) {
            after.exclusions.items[after.exclusions.count++] = pattern;
        }
    }
    for (size_t i = 0; i < move->extra_images.count + move->folders.count; i++) {
        bool is_folder = i >= move->extra_images.count;
        const char *path =
            is_folder ? move->folders.items[i - move->extra_images.count] : move->extra_images.items[i];
        if (reaches(move, &after, path) && (is_folder || !moving_folder(move, path))) {
            after.exclusions.items[after.exclusions.count++] = pattern_for_path(move, path);
        }
    }
    return write_lists(&move->from, &after);
}
