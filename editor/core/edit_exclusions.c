// Taking sprites out of an atlas, and putting them back.
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/editing.h"
#include "editor/core/file_kinds.h"

// Room for the patterns of one sprite: its own, and those of the working files behind it.
enum { MOST_PATTERNS_EACH = 8 };

typedef struct Removal {
    Editing *editing;
    Entries patterns;
    TextMap listed;     /**< The patterns. */
    TextMap kept_files; /**< Those that have a sprite which stays, or may come back alone. */
} Removal;

static void exclude(Removal *removal, const char *path) {
    Editing *editing = removal->editing;
    const char *pattern =
        editing_checked(editing, glob_for_file(&editing->arena, editing_checked(editing, path)));
    if (text_map_add(&removal->listed, pattern, removal->patterns.count) >= removal->patterns.count) {
        removal->patterns.items[removal->patterns.count++] = pattern;
    }
}

// With hero.png gone, hero.aseprite would be packed in its place.
static void exclude_working_files(Removal *removal, const char *file) {
    size_t end = removal->patterns.count + MOST_PATTERNS_EACH - 1;
    int stem_length = (int)(path_extension(file) - file);
    for (size_t i = 0; inlay_codec(i); i++) {
        for (const char *const *extension = inlay_codec(i)->extensions;
             inlay_codec(i)->is_working_file && *extension && removal->patterns.count < end; extension++) {
            const char *path =
                arena_printf(&removal->editing->arena, "%.*s%s", stem_length, file, *extension);
            if (path && file_kind(AMBIENT_FILES, path) == FILE_REGULAR) {
                exclude(removal, path);
            }
        }
    }
}

static void note_departures(Removal *removal, const Json *names) {
    Editing *editing = removal->editing;
    TextMap going = {0};
    JSON_EACH (name, names) {
        editing->project->failed |= text_map_add(&going, name->text, 0) == TEXT_MAP_MISSING;
    }
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(editing->subject->build, i)); i++) {
        if (frame->part && text_map_find(&going, frame->name) == TEXT_MAP_MISSING) {
            editing->project->failed |=
                text_map_add(&removal->kept_files, frame->file, 0) == TEXT_MAP_MISSING;
        }
    }
    text_map_free(&going);
}

// Excluding the whole file would keep a part that was taken out earlier from being put back.
static void note_earlier_parts(Removal *removal, const char *pattern) {
    Editing *editing = removal->editing;
    const char *path = editing_checked(editing, glob_unescape(&editing->arena, pattern));
    path += text_starts_with(path, "./") ? 2 : 0;
    for (const char *mark = strchr(path, '#'); mark; mark = strchr(mark + 1, '#')) {
        const char *file = arena_printf(&editing->arena, "%.*s", (int)(mark - path), path);
        editing->project->failed |= !file || text_map_add(&removal->kept_files, file, 0) == TEXT_MAP_MISSING;
    }
}

// One that could not be packed is known only by its message.
static const char *file_with_fault(const Editing *editing, const char *name) {
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(editing->subject->messages, i)); i++) {
        if (message->sprite && message->file && !message->line && text_equal(message->sprite, name)) {
            return message->file;
        }
    }
    return NULL;
}

static inlay_status take_out(Removal *removal, const char *name) {
    Editing *editing = removal->editing;
    const inlay_frame *frame =
        inlay_build_frame(editing->subject->build, text_map_find(&editing->frames, name));
    const char *file = frame ? frame->file : file_with_fault(editing, name);
    if (!file) {
        return log_error(editing->log, INLAY_USAGE, NOWHERE, "there is no sprite \"%s\"", name);
    }
    // An atlas may have further data files, which would take the place of this one.
    if (frame && frame->part &&
        (text_map_find(&removal->kept_files, file) != TEXT_MAP_MISSING || !is_image_name(file))) {
        exclude(removal, arena_printf(&editing->arena, "%s#%s", file, frame->part));
    } else {
        exclude(removal, file);
        exclude_working_files(removal, file);
    }
    return INLAY_OK;
}

inlay_status edit_exclude(Editing *editing, const Json **cursor) {
    const inlay_option_info *option = option_named("exclude");
    const Json *names = editing_argument(editing, *cursor, "names", JSON_ARRAY);
    Removal removal = {editing};
    inlay_status status = names ? editing_bind_durations(editing, names) : INLAY_USAGE;
    status =
        status ? status : read_list(editing, option, MOST_PATTERNS_EACH * names->count, &removal.patterns);
    if (status != INLAY_OK) {
        return status;
    }
    for (size_t i = 0; i < removal.patterns.count; i++) {
        text_map_add(&removal.listed, removal.patterns.items[i], i);
        note_earlier_parts(&removal, removal.patterns.items[i]);
    }
    note_departures(&removal, names);
    for (const Json *name = names->first; name && status == INLAY_OK; name = name->next) {
        status = take_out(&removal, name->text);
    }
    text_map_free(&removal.listed);
    text_map_free(&removal.kept_files);
    set_list(editing, option, removal.patterns);
    return status;
}

// The other atlas's input that has the file; NULL if none has.
static const char *input_elsewhere(Editing *editing, const char *file) {
    const inlay_options *options = NULL;
    for (size_t i = 0; (options = inlay_project_options(editing->subject->project, i)); i++) {
        const char *input = NULL;
        for (size_t j = 0; (input = inlay_options_get(options, "input", j)); j++) {
            if (editing_holds(editing, input, file)) {
                return input;
            }
        }
    }
    return NULL;
}

// Once the rest of its folder has moved to another atlas, this one's inputs may not reach the file.
static inlay_status reach(Editing *editing, const char *pattern) {
    const char *file = editing_checked(editing, glob_unescape(&editing->arena, pattern));
    Entries inputs;
    Entries only;
    inlay_status status = read_list(editing, option_named("input"), 1, &inputs);
    status = status ? status : read_list(editing, option_named("only"), 1, &only);
    if (status != INLAY_OK || file_kind(AMBIENT_FILES, file) != FILE_REGULAR) {
        return status;
    }
    size_t own = 0;
    while (own < inputs.count && !editing_holds(editing, inputs.items[own], file)) {
        own++;
    }
    const char *input = own < inputs.count ? inputs.items[own] : input_elsewhere(editing, file);
    bool is_narrowed = own == inputs.count;
    bool is_reached = !input;
    for (size_t i = 0; input && i < only.count; i++) {
        is_narrowed |= editing_holds(editing, input, only.items[i]);
        is_reached |= editing_holds(editing, only.items[i], file);
    }
    if (is_reached || !is_narrowed) {
        return INLAY_OK;
    }
    if (own == inputs.count) {
        inputs.items[inputs.count++] = input;
        set_list(editing, option_named("input"), inputs);
    }
    only.items[only.count++] = file;
    set_list(editing, option_named("only"), only);
    return editing_apply(editing);
}

static inlay_status reach_all(Editing *editing, const Json *patterns) {
    const EditSubject *subject = editing->subject;
    bool may_have_moved = !subject->flags || !inlay_options_is_set(subject->flags, "input");
    may_have_moved &=
        !inlay_options_get(subject->options, "input", 0) || inlay_options_get(subject->options, "only", 0);
    may_have_moved &= inlay_project_options(subject->project, 1) != NULL;
    inlay_status status = may_have_moved ? editing_apply(editing) : INLAY_OK;
    for (const Json *each = patterns->first; may_have_moved && each && status == INLAY_OK;
         each = each->next) {
        status = reach(editing, each->text);
    }
    return status;
}

inlay_status edit_include(Editing *editing, const Json **cursor) {
    const inlay_option_info *option = option_named("exclude");
    const Json *wanted = editing_argument(editing, *cursor, "patterns", JSON_ARRAY);
    Entries patterns;
    inlay_status status = wanted ? read_list(editing, option, 0, &patterns) : INLAY_USAGE;
    if (status != INLAY_OK) {
        return status;
    }
    TextMap unwanted = {0};
    JSON_EACH (pattern, wanted) {
        editing->project->failed |= text_map_add(&unwanted, pattern->text, 0) == TEXT_MAP_MISSING;
    }
    Entries kept = {patterns.items};
    for (size_t i = 0; i < patterns.count; i++) {
        if (text_map_find(&unwanted, patterns.items[i]) == TEXT_MAP_MISSING) {
            kept.items[kept.count++] = patterns.items[i];
        }
    }
    text_map_free(&unwanted);
    if (kept.count == patterns.count) {
        return INLAY_OK;
    }
    set_list(editing, option, kept);
    return reach_all(editing, wanted);
}
