// What the kinds of edit share.
#ifndef INLAY_EDITOR_CORE_EDITING_H
#define INLAY_EDITOR_CORE_EDITING_H

#include "editor/core/edits.h"

typedef struct Editing {
    const EditedAtlas *edited;
    JsonEdit *project;
    TextMap frames; /**< By name. */
    Arena arena;    /**< It lasts until all the edits are made. */
    inlay_log *log;
} Editing;

void editing_free(Editing *editing);

/** Makes the edit at `*cursor`, and perhaps some that follow. It leaves the cursor on the last of them. */
typedef inlay_status EditHandler(Editing *editing, const Json **cursor);

EditHandler edit_option, edit_add, edit_exclude, edit_include;
EditHandler edit_sprites;
EditHandler edit_folder, edit_files, edit_sheet;
EditHandler edit_animation, edit_add_animation, edit_rename_animation, edit_remove_animation,
    edit_animation_frames;

static inline const Files *editing_files(const Editing *editing) {
    return editing->edited->host->files;
}

/** The object that describes the atlas: its entry in "atlases", or else the top level. */
const Json *editing_scope(const Editing *editing);

/** A member of that object, or NULL. */
const Json *editing_own(const Editing *editing, const char *key);

/** A member of the top level that the atlas's own object builds on, or NULL. */
const Json *editing_inherited(const Editing *editing, const char *key);

/** Replaces a member's value, or adds the member. */
void editing_put(Editing *editing, const Json *object, const char *key, const char *text);

/** Makes the changes noted so far, after which every Json of the project is gone. */
static inline inlay_status editing_apply(Editing *editing) {
    return json_edit_apply(editing->project, editing->log);
}

/** A member that an edit must have, or NULL with an error. A list must be one of strings. */
const Json *editing_argument(const Editing *editing, const Json *edit, const char *key, JsonType type);

/** Notes a lack of memory, for editing_apply to report, and gives "" in place of NULL. */
const char *editing_checked(Editing *editing, const char *text);

/** Text that lasts until all the edits are made, checked in the same way. */
const char *editing_printf(Editing *editing, const char *format, ...) PRINTF_LIKE(2, 3);

/** These four are checked too. The first three last only until the next editing_apply. */
const char *editing_source(Editing *editing, const Json *value);
const char *editing_format(Editing *editing, const Json *value);
const char *editing_quote(Editing *editing, const char *text);
const char *editing_escape(Editing *editing, const char *text);

/** Adds a key to a set, or notes a lack of memory. */
static inline void editing_add(Editing *editing, TextMap *set, const char *key) {
    editing->project->failed |= !key || text_map_add(set, key, 0) == TEXT_MAP_MISSING;
}

/** The strings of a list as a set, which the caller frees. */
TextMap editing_set_of(Editing *editing, const Json *list);

static inline bool set_has(const TextMap *set, const char *key) {
    return text_map_find(set, key) != TEXT_MAP_MISSING;
}

/** Refuses an edit, with a message. */
#define fail_edit(editing, ...) log_error((editing)->log, INLAY_USAGE, NOWHERE, __VA_ARGS__)

static inline inlay_status fail_no_sprite(const Editing *editing, const char *name) {
    return fail_edit(editing, "there is no sprite \"%s\"", name);
}

/** An option's text as JSON. */
const char *editing_option_text(Editing *editing, const inlay_option_info *option, const char *text);

/** A string of the project as a path or pattern. */
static inline const char *editing_path(Editing *editing, JsonSpan string) {
    return editing_checked(editing, json_path(&editing->project->arena, string));
}

/** Whether the path is the folder or input, or lies below it. Both may be relative to the project. */
bool editing_holds(Editing *editing, const char *input, const char *path);

/** How a project's pattern names this sprite or animation. */
const char *editing_pattern(Editing *editing, const char *name);

/** For going through one pattern or a list of them. */
static inline const Json *first_pattern(const Json *match) {
    return !match || match->type == JSON_STRING ? match : match->first;
}

static inline const Json *next_pattern(const Json *match, const Json *pattern) {
    return pattern == match ? NULL : pattern->next;
}

/** As typed or with its wildcards, and with or without the name's extension. */
bool pattern_may_match(const char *pattern, const char *name);

/** The rule goes too if that leaves it with nothing to say, unless it holds a comment. */
void remove_from_rule(JsonEdit *project, const Json *rules, const Json *rule, const Json *member);

/**
 * Before the sprites in `excluded`, or those of `file`, are taken out: ties their animations' lists of
 * durations to the frames' names. `file` may be NULL.
 */
inlay_status editing_bind_durations(Editing *editing, const TextMap *excluded, const char *file);

/** Paths, patterns or other entries of a list option. */
typedef struct Entries {
    const char **items;
    size_t count;
} Entries;

/** The entries that the text now gives the atlas, with room for `more`. */
inlay_status read_list(Editing *editing, const char *name, size_t more, Entries *entries);

/** Entries that stay are not touched, so their spelling and comments stay too. */
void set_list(Editing *editing, const char *name, Entries entries);

#endif
