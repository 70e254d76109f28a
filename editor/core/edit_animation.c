// Making, renaming, removing and timing animations.
#include "base/glob.h"
#include "base/json_write.h"
#include "base/text.h"
#include "editor/core/animation_entry.h"
#include "editor/core/animation_frames.h"

enum { LONGEST_FRAME_MS = 3600000 };

static const inlay_animation *find_animation(const Editing *editing, const char *name) {
    const inlay_animation *animation = NULL;
    for (size_t i = 0; (animation = inlay_build_animation(editing->subject->build, i)); i++) {
        if (text_equal(animation->name, name)) {
            break;
        }
    }
    return animation;
}

// The one that the edit names. NULL, with an error, if there is none.
static const inlay_animation *subject_of(const Editing *editing, const Json *edit) {
    const Json *name = editing_argument(editing, edit, "name", JSON_STRING);
    const inlay_animation *animation = name ? find_animation(editing, name->text) : NULL;
    if (name && !animation) {
        log_add(editing->log, INLAY_ERROR, INLAY_USAGE, NOWHERE, "there is no animation \"%s\"", name->text);
    }
    return animation;
}

static inlay_status set_durations(Editing *editing, const inlay_animation *animation, const Json *list) {
    if (list->count != animation->frame_count) {
        return log_error(editing->log, INLAY_USAGE, NOWHERE, "\"%s\" has %zu frame%s but %zu durations",
                         animation->name, animation->frame_count, plural(animation->frame_count),
                         (size_t)list->count);
    }
    double *durations = ARENA_ARRAY(&editing->arena, double, list->count);
    if (!durations) {
        return log_no_memory(editing->log);
    }
    double *next = durations;
    JSON_EACH (item, list) {
        const char *text = item->type == JSON_NUMBER ? item->text : "";
        if (item->type != JSON_NULL &&
            (!text_read_number(&text, next) || *next < 0.001 || *next > LONGEST_FRAME_MS)) {
            return log_error(editing->log, INLAY_USAGE, NOWHERE,
                             "a frame must last more than 0 ms, and an hour at most");
        }
        next++;
    }
    return store_durations(editing, animation, durations);
}

static inlay_status fail_no_frames(const Editing *editing) {
    return log_error(editing->log, INLAY_USAGE, NOWHERE, "an animation needs at least one frame");
}

static inlay_status set_member(Editing *editing, const inlay_animation *animation, const Json *member) {
    static const char *const keys[] = {"fps", "durations", "loop", "repeat", "direction"};
    if (text_equal(member->key, "durations") && member->type == JSON_ARRAY) {
        return set_durations(editing, animation, member);
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (text_equal(keys[i], member->key)) {
            return member->type == JSON_NULL
                       ? entry_clear(editing, animation->name, keys[i])
                       : entry_set(editing, animation->name, keys[i],
                                   editing_keep(editing, json_edit_format(editing->project, member)));
        }
    }
    return log_error(editing->log, INLAY_USAGE, NOWHERE,
                     "an animation takes fps, durations, loop, repeat and direction, not \"%s\"",
                     member->key);
}

inlay_status edit_animation(Editing *editing, const Json **cursor) {
    const inlay_animation *animation = subject_of(editing, *cursor);
    const Json *set = animation ? editing_argument(editing, *cursor, "set", JSON_OBJECT) : NULL;
    inlay_status status = set ? INLAY_OK : INLAY_USAGE;
    for (const Json *member = set ? set->first : NULL; member && !status; member = member->next) {
        status = set_member(editing, animation, member);
    }
    return status;
}

inlay_status edit_animation_frames(Editing *editing, const Json **cursor) {
    const inlay_animation *animation = subject_of(editing, *cursor);
    const Json *frames = find_member(*cursor, "frames");
    const Json *forget = find_member(*cursor, "forget");
    bool forgets = forget && forget->type == JSON_BOOLEAN && text_equal(forget->text, "true");
    if (!animation) {
        return INLAY_USAGE;
    }
    return frames && frames->type == JSON_ARRAY && frames->count > 0
               ? store_frames(editing, animation, frames, forgets)
               : fail_no_frames(editing);
}

static inlay_status check_new_name(Editing *editing, const char *name) {
    if (!name[strspn(name, " ")]) {
        return log_error(editing->log, INLAY_USAGE, NOWHERE, "an animation needs a name");
    }
    if (find_animation(editing, name)) {
        return log_error(editing->log, INLAY_USAGE, NOWHERE, "there is already an animation \"%s\"", name);
    }
    if (makes_animation(entry_own(editing, name))) {
        return log_error(editing->log, INLAY_USAGE, NOWHERE,
                         "\"%s\" is the name of an animation whose frames are missing or taken out", name);
    }
    return INLAY_OK;
}

inlay_status edit_add_animation(Editing *editing, const Json **cursor) {
    const Json *name = editing_argument(editing, *cursor, "name", JSON_STRING);
    const Json *frames = name ? editing_argument(editing, *cursor, "frames", JSON_ARRAY) : NULL;
    inlay_status status = !frames              ? INLAY_USAGE
                          : frames->count == 0 ? fail_no_frames(editing)
                                               : check_new_name(editing, name->text);
    Buffer list = {0};
    for (const Json *frame = status ? NULL : frames->first; frame && !status; frame = frame->next) {
        status = check_sprite_name(editing, frame) ? INLAY_OK : INLAY_USAGE;
        json_text(&list, list.size ? ", " : "[", editing_pattern(editing, frame->text));
    }
    buffer_char(&list, ']');
    const char *text = editing_checked(editing, buffer_move_text(&list, &editing->arena));
    return status ? status : entry_replace(editing, name->text, text);
}

// A wildcard in the name must not take others with it, once that animation's frames are gone.
static inlay_status store_removal(Editing *editing, const char *name) {
    bool is_plain = !name[glob_literal_length(name)];
    return entry_replace(
        editing, is_plain ? name : editing_checked(editing, glob_escape(&editing->arena, name)), "false");
}

// The name under which it was found, if the project gave it another.
static const char *former_name(Editing *editing, const Json *entry) {
    const Json *from = entry_member(entry, "from");
    return from && from->text ? editing_keep(editing, from->text) : NULL;
}

inlay_status edit_remove_animation(Editing *editing, const Json **cursor) {
    const inlay_animation *animation = subject_of(editing, *cursor);
    if (!animation) {
        return INLAY_USAGE;
    }
    const char *name = animation->name;
    const char *former = former_name(editing, entry_own(editing, name));
    bool would_return = animation->name_is_found || makes_animation(entry_inherited(editing, name));
    inlay_status status = entry_replace(editing, name, NULL);
    status = status || !would_return ? status : store_removal(editing, name);
    return status || !former || makes_animation(entry_own(editing, former)) ? status
                                                                            : store_removal(editing, former);
}

// What other entries say about either name must neither stay behind nor come along.
static inlay_status make_self_contained(Editing *editing, const inlay_animation *animation, const char *to) {
    static const char *const keys[] = {"fps", "loop", "direction"};
    const char *name = animation->name;
    bool is_listed_elsewhere =
        animation->origin == INLAY_FROM_PROJECT && !entry_member(entry_own(editing, name), "frames");
    inlay_status status = is_listed_elsewhere ? store_frames(editing, animation, NULL, false) : INLAY_OK;
    for (size_t i = 0; i < COUNT_OF(keys) && status == INLAY_OK; i++) {
        if (entry_member_elsewhere(editing, name, keys[i]) || entry_member_elsewhere(editing, to, keys[i])) {
            status = store_current(editing, animation, keys[i]);
        }
    }
    return status;
}

// One that was found goes on following its files.
static inlay_status store_source(Editing *editing, const char *name, const char *source, const char *to) {
    if (text_equal(source, to)) {
        return entry_clear(editing, name, "from");
    }
    return entry_set(editing, name, "from", editing_keep(editing, json_edit_quote(editing->project, source)));
}

inlay_status edit_rename_animation(Editing *editing, const Json **cursor) {
    const inlay_animation *animation = subject_of(editing, *cursor);
    const Json *to = animation ? editing_argument(editing, *cursor, "to", JSON_STRING) : NULL;
    inlay_status status = to ? check_new_name(editing, to->text) : INLAY_USAGE;
    if (status != INLAY_OK) {
        return status;
    }
    const char *name = animation->name;
    const char *source = former_name(editing, entry_own(editing, name));
    source = source ? source : former_name(editing, entry_inherited(editing, name));
    bool would_return =
        makes_animation(entry_inherited(editing, name)) || (source && animation->name_is_found);
    source = source || !animation->name_is_found ? source : name;
    status = make_self_contained(editing, animation, to->text);
    status = status || !source ? status : store_source(editing, name, source, to->text);
    const Json *entry = status ? NULL : entry_own(editing, name);
    const char *text = entry ? editing_keep(editing, json_edit_source(editing->project, entry)) : NULL;
    status = status ? status : entry_replace(editing, name, NULL);
    status = status || !would_return ? status : store_removal(editing, name);
    return status ? status : entry_replace(editing, to->text, text);
}
