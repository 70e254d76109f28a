// Edits to an atlas's options, and to the lists among them: adding inputs, taking sprites out and putting
// them back.
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/editing.h"
#include "editor/core/file_kinds.h"

static const char *entry_text(Editing *editing, const inlay_option_info *option, const Json *item) {
    bool is_path = option->type == INLAY_OPTION_PATH || option->type == INLAY_OPTION_PATTERN;
    return item->type != JSON_STRING ? "" : is_path ? editing_path(editing, item->span) : item->text;
}

// Appends the entries of `list`, which may be NULL.
static void take_entries(Editing *editing, const inlay_option_info *option, const Json *list,
                         Entries *entries) {
    for (const Json *item = first_pattern(list); item; item = next_pattern(list, item)) {
        if (item->type != JSON_NULL) {
            entries->items[entries->count++] = entry_text(editing, option, item);
        }
    }
}

// The top level's list, if the atlas's own adds to it.
static const Json *added_to(const Editing *editing, const Json *atlas, const inlay_option_info *option) {
    const Json *own = find_member(atlas, option->name);
    return option->adds_up && !(own && json_list_replaces(own)) ? editing_inherited(editing, option->name)
                                                                : NULL;
}

static void write_list(Editing *editing, const Json *scope, const inlay_option_info *option,
                       Entries entries) {
    const Json *own = find_member(scope, option->name);
    bool stays_apart = option->adds_up && own && json_list_replaces(own) && entries.count > 0 &&
                       scope != editing->project->document.root && editing_inherited(editing, option->name);
    Buffer out = {0};
    buffer_text(&out, stays_apart ? "[null, " : "[");
    for (size_t i = 0; i < entries.count; i++) {
        json_text(&out, i ? ", " : "", entries.items[i]);
    }
    buffer_char(&out, ']');
    editing_put(editing, scope, option->name, json_edit_keep(editing->project, &out));
}

// `replaces` is whether an empty list has to stay, to hide that of the top level.
static void put_list(Editing *editing, const Json *scope, const inlay_option_info *option, Entries entries,
                     bool replaces) {
    const Json *list = find_member(scope, option->name);
    if (entries.count == 0 && !replaces && !(list && json_edit_has_comment(editing->project, list))) {
        if (list) {
            json_edit_remove(editing->project, scope, list);
        }
        return;
    }
    if (!list || list->type != JSON_ARRAY || list->count == 0) {
        if (!list || entries.count != 1 || !text_equal(entry_text(editing, option, list), entries.items[0])) {
            write_list(editing, scope, option, entries);
        }
        return;
    }
    size_t next = 0;
    JSON_EACH (item, list) {
        if (next < entries.count && text_equal(entry_text(editing, option, item), entries.items[next])) {
            next++;
        } else if (item->type != JSON_NULL) {
            json_edit_remove(editing->project, list, item);
        }
    }
    for (; next < entries.count; next++) {
        json_edit_append(editing->project, list, NULL,
                         json_edit_quote(editing->project, entries.items[next]));
    }
}

static Entries allocate_entries(Editing *editing, size_t count) {
    Entries entries = {ARENA_ARRAY(&editing->arena, const char *, count + 1)};
    editing->project->failed |= !entries.items;
    return entries;
}

static size_t length_of(const Json *list) {
    return list ? list->count + 1 : 0;
}

// Those of `entries` that are among `others`, or those that are not.
static Entries filter_entries(Editing *editing, Entries entries, Entries others, bool are_among) {
    Entries kept = allocate_entries(editing, entries.count);
    TextMap set = {0};
    editing->project->failed |= !text_map_reserve(&set, others.count);
    for (size_t i = 0; i < others.count; i++) {
        text_map_add(&set, others.items[i], 0);
    }
    for (size_t i = 0; kept.items && i < entries.count; i++) {
        if (set_has(&set, entries.items[i]) == are_among) {
            kept.items[kept.count++] = entries.items[i];
        }
    }
    text_map_free(&set);
    return kept;
}

// Exclusions that this atlas no longer shares go from the top level to each of the others.
static void copy_to_other_atlases(Editing *editing, const inlay_option_info *option, Entries unshared) {
    const Json *atlases = editing_inherited(editing, "atlases");
    const Json *scope = editing_scope(editing);
    JSON_EACH (atlas, atlases) {
        const Json *own = find_member(atlas, option->name);
        Entries entries = allocate_entries(editing, length_of(own) + unshared.count);
        if (atlas != scope && entries.items && added_to(editing, atlas, option)) {
            take_entries(editing, option, own, &entries);
            Entries additions = filter_entries(editing, unshared, entries, false);
            for (size_t i = 0; i < additions.count; i++) {
                entries.items[entries.count++] = additions.items[i];
            }
            put_list(editing, atlas, option, entries, false);
        }
    }
}

void set_list(Editing *editing, const char *name, Entries entries) {
    const inlay_option_info *option = option_named(name);
    const Json *scope = editing_scope(editing);
    const Json *base = added_to(editing, scope, option);
    Entries shared = allocate_entries(editing, length_of(base));
    if (!base || !shared.items) {
        put_list(editing, scope, option, entries, editing_inherited(editing, option->name) != NULL);
        return;
    }
    take_entries(editing, option, base, &shared);
    Entries unshared = filter_entries(editing, shared, entries, false);
    if (unshared.count > 0) {
        copy_to_other_atlases(editing, option, unshared);
        put_list(editing, editing->project->document.root, option,
                 filter_entries(editing, shared, entries, true), false);
    }
    put_list(editing, scope, option, filter_entries(editing, entries, shared, false), false);
}

static inlay_status set_list_from(Editing *editing, const inlay_option_info *option, const Json *edit) {
    const Json *value = find_member(edit, "value");
    if (value->type != JSON_STRING && !editing_argument(editing, edit, "value", JSON_ARRAY)) {
        return INLAY_USAGE;
    }
    Entries entries = allocate_entries(editing, value->count);
    for (const Json *item = first_pattern(value); item && entries.items; item = next_pattern(value, item)) {
        entries.items[entries.count++] = item->text;
    }
    set_list(editing, option->name, entries);
    return INLAY_OK;
}

inlay_status edit_option(Editing *editing, const Json **cursor) {
    const Json *name = editing_argument(editing, *cursor, "name", JSON_STRING);
    const Json *value = find_member(*cursor, "value");
    const inlay_option_info *option = name ? option_named(name->text) : NULL;
    if (!option || !value) {
        return fail_edit(editing, "this edit needs an option's name and a value");
    }
    const Json *scope = editing_scope(editing);
    const Json *member = find_member(scope, option->name);
    bool clears = value->type == JSON_NULL || (value->type == JSON_STRING && !*value->text);
    if (clears && member) {
        json_edit_remove(editing->project, scope, member);
    } else if (clears && value->type == JSON_STRING && editing_inherited(editing, option->name)) {
        editing_put(editing, scope, option->name, "null"); // emptying the shared value asks for the default
    } else if (!clears && option->is_list) {
        return set_list_from(editing, option, *cursor);
    } else if (!clears) {
        editing_put(editing, scope, option->name,
                    value->type == JSON_STRING ? editing_option_text(editing, option, value->text)
                                               : json_edit_format(editing->project, value));
    }
    return INLAY_OK;
}

inlay_status read_list(Editing *editing, const char *name, size_t more, Entries *entries) {
    const inlay_option_info *option = option_named(name);
    if (editing->edited->flags && inlay_options_is_set(editing->edited->flags, option->name)) {
        return fail_edit(
            editing,
            "the command line sets \"%s\", so it cannot be changed here. Start the editor on the "
            "project alone",
            option->name);
    }
    const Json *list = editing_own(editing, option->name);
    const Json *base =
        list ? added_to(editing, editing_scope(editing), option) : editing_inherited(editing, option->name);
    *entries = allocate_entries(editing, length_of(base) + length_of(list) + more);
    if (!entries->items) {
        return log_no_memory(editing->log);
    }
    take_entries(editing, option, base, entries);
    take_entries(editing, option, list, entries);
    return INLAY_OK;
}

// A path inside the project, or beside it, is kept relative, so that the project can be moved.
static const char *portable_path(Editing *editing, const char *path) {
    const char *relative =
        editing_checked(editing, path_relative(&editing->arena, editing->edited->folder, path));
    bool is_far = path_is_absolute(path) && text_starts_with(relative, "../../");
    return is_far ? editing_checked(editing, path_tidy(&editing->arena, path)) : relative;
}

inlay_status edit_add(Editing *editing, const Json **cursor) {
    const Json *path = editing_argument(editing, *cursor, "path", JSON_STRING);
    Entries inputs;
    inlay_status status = path ? read_list(editing, "input", 1, &inputs) : INLAY_USAGE;
    if (status != INLAY_OK) {
        return status;
    }
    for (size_t i = 0; i < inputs.count; i++) {
        // An atlas is not packed just by lying in a folder.
        if (editing_holds(editing, inputs.items[i], path->text) &&
            !(inlay_atlas_detect_with(editing->edited->host, path->text, &editing->project->failed) &&
              !inlay_atlas_detect_with(editing->edited->host, inputs.items[i], &editing->project->failed))) {
            return log_error(editing->log, INLAY_USAGE, IN_FILE(path->text),
                             "the atlas already has it, through the input \"%s\"", inputs.items[i]);
        }
    }
    inputs.items[inputs.count++] = portable_path(editing, path->text);
    set_list(editing, "input", inputs);
    return INLAY_OK;
}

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
            if (path && file_kind(editing_files(removal->editing), path) == FILE_REGULAR) {
                exclude(removal, path);
            }
        }
    }
}

// Excluding the whole file would keep a part that was taken out earlier from being put back.
static void keep_file_of_part(Removal *removal, const char *pattern) {
    Editing *editing = removal->editing;
    const char *path = editing_checked(editing, exclusion_path(&editing->arena, pattern));
    for (const char *mark = strchr(path, '#'); mark; mark = strchr(mark + 1, '#')) {
        editing_add(editing, &removal->kept_files,
                    arena_substring(&editing->arena, path, (size_t)(mark - path)));
    }
}

// A sprite that could not be packed has no frame, so its file is taken from its error.
static const char *file_with_error(const Editing *editing, const char *name) {
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(editing->edited->messages, i)); i++) {
        if (message->sprite && message->file && !message->line && text_equal(message->sprite, name)) {
            return message->file;
        }
    }
    return NULL;
}

static inlay_status exclude_sprite(Removal *removal, const char *name) {
    Editing *editing = removal->editing;
    const inlay_frame *frame =
        inlay_build_frame(editing->edited->build, text_map_find(&editing->frames, name));
    const char *file = frame ? frame->file : file_with_error(editing, name);
    if (!file) {
        return fail_no_sprite(editing, name);
    }
    // An atlas may have further data files, which would take the place of this one.
    if (frame && frame->part && (set_has(&removal->kept_files, file) || !is_image_name(file))) {
        exclude(removal, arena_printf(&editing->arena, "%s#%s", file, frame->part));
    } else {
        exclude(removal, file);
        exclude_working_files(removal, file);
    }
    return INLAY_OK;
}

inlay_status edit_exclude(Editing *editing, const Json **cursor) {
    const Json *names = editing_argument(editing, *cursor, "names", JSON_ARRAY);
    if (!names) {
        return INLAY_USAGE;
    }
    TextMap excluded = editing_set_of(editing, names);
    Removal removal = {editing};
    inlay_status status = editing_bind_durations(editing, &excluded, NULL);
    status =
        status ? status
               : read_list(editing, "exclude", MOST_PATTERNS_EACH * (size_t)names->count, &removal.patterns);
    for (size_t i = 0; i < removal.patterns.count; i++) {
        text_map_add(&removal.listed, removal.patterns.items[i], i);
        keep_file_of_part(&removal, removal.patterns.items[i]);
    }
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(editing->edited->build, i)); i++) {
        if (frame->part && !set_has(&excluded, frame->name)) {
            editing_add(editing, &removal.kept_files, frame->file);
        }
    }
    for (const Json *name = names->first; name && status == INLAY_OK; name = name->next) {
        status = exclude_sprite(&removal, name->text);
    }
    if (status == INLAY_OK) {
        set_list(editing, "exclude", removal.patterns);
    }
    text_map_free(&excluded);
    text_map_free(&removal.listed);
    text_map_free(&removal.kept_files);
    return status;
}

// The other atlas's input that has the file; NULL if none has.
static const char *input_elsewhere(Editing *editing, const char *file) {
    const inlay_options *options = NULL;
    for (size_t i = 0; (options = inlay_project_options(editing->edited->project, i)); i++) {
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
static inlay_status make_input_reach(Editing *editing, const char *pattern) {
    const char *file = editing_checked(editing, glob_unescape(&editing->arena, pattern));
    Entries inputs;
    Entries only;
    inlay_status status = read_list(editing, "input", 1, &inputs);
    status = status ? status : read_list(editing, "only", 1, &only);
    if (status != INLAY_OK || file_kind(editing_files(editing), file) != FILE_REGULAR) {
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
        set_list(editing, "input", inputs);
    }
    only.items[only.count++] = file;
    set_list(editing, "only", only);
    return editing_apply(editing);
}

inlay_status edit_include(Editing *editing, const Json **cursor) {
    const Json *wanted = editing_argument(editing, *cursor, "patterns", JSON_ARRAY);
    Entries patterns;
    inlay_status status = wanted ? read_list(editing, "exclude", 0, &patterns) : INLAY_USAGE;
    if (status != INLAY_OK) {
        return status;
    }
    TextMap unwanted = editing_set_of(editing, wanted);
    Entries kept = {patterns.items};
    for (size_t i = 0; i < patterns.count; i++) {
        if (!set_has(&unwanted, patterns.items[i])) {
            kept.items[kept.count++] = patterns.items[i];
        }
    }
    text_map_free(&unwanted);
    if (kept.count == patterns.count) {
        return INLAY_OK;
    }
    set_list(editing, "exclude", kept);
    const EditedAtlas *edited = editing->edited;
    bool may_have_moved =
        inlay_project_options(edited->project, 1) &&
        !(edited->flags && inlay_options_is_set(edited->flags, "input")) &&
        (!inlay_options_get(edited->options, "input", 0) || inlay_options_get(edited->options, "only", 0));
    status = editing_apply(editing);
    for (const Json *each = wanted->first; may_have_moved && each && status == INLAY_OK; each = each->next) {
        status = make_input_reach(editing, each->text);
    }
    return status;
}
