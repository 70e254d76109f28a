// Making, renaming, removing and timing animations, by changing their entries in the atlas's "animations".
// Each change is applied at once, so no Json of the project outlasts it, and a text that is passed in must
// not be in the project's arena.
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/editing.h"

enum { LONGEST_FRAME_MS = 3600000 };
static const double USUAL_DURATION = 100;
#define NO_FRAMES "an animation needs at least one frame"

// A copy that lasts until all the edits are made.
static const char *editing_keep(Editing *editing, const char *text) {
    return editing_checked(editing, text ? arena_text(&editing->arena, text) : NULL);
}

// NULL if there is no entry, or it lacks the key. An entry that is only a list stands for its "frames".
static const Json *entry_member(const Json *entry, const char *key) {
    if (entry && (entry->type == JSON_ARRAY || entry->type == JSON_STRING)) {
        return text_equal(key, "frames") ? entry : NULL;
    }
    return entry && entry->type == JSON_OBJECT ? find_member(entry, key) : NULL;
}

// Whether the entry makes an animation, and is not only about those that its name matches.
static bool makes_animation(const Json *entry) {
    return entry_member(entry, "frames") || entry_member(entry, "from");
}

static const Json *find_entry(Editing *editing, const Json *animations, const char *name) {
    const Json *as_path = NULL;
    for (const Json *entry = animations ? animations->first : NULL; entry; entry = entry->next) {
        if (text_equal(entry->key, name)) {
            return entry;
        }
        as_path = !makes_animation(entry) && text_equal(editing_path(editing, entry->key_span), name)
                      ? entry
                      : as_path;
    }
    return as_path;
}

static const Json *entry_own(Editing *editing, const char *name) {
    return find_entry(editing, editing_own(editing, "animations"), name);
}

static const Json *entry_inherited(Editing *editing, const char *name) {
    return find_entry(editing, editing_inherited(editing, "animations"), name);
}

// The key that decides the same thing in another way, or NULL.
static const char *alternative_key(const char *key) {
    static const char *const pairs[] = {"fps", "durations", "loop", "repeat"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (text_equal(pairs[i], key)) {
            return pairs[i ^ 1];
        }
    }
    return NULL;
}

static bool is_about(Editing *editing, const Json *entry, const char *name) {
    return text_equal(entry->key, name) ||
           (!makes_animation(entry) &&
            glob_match(editing_path(editing, entry->key_span), name, strlen(name)));
}

// The last member from `entry` on that decides what `key` does.
static const Json *last_member_for(Editing *editing, const Json *entry, const Json *skipped, const char *name,
                                   const char *key) {
    const Json *last = NULL;
    for (const char *alternative = alternative_key(key); entry; entry = entry->next) {
        const Json *member = entry_member(entry, key);
        member = member || !alternative ? member : entry_member(entry, alternative);
        last = member && entry != skipped && is_about(editing, entry, name) ? member : last;
    }
    return last;
}

// The member of the last entry, other than its own, that gives this key to an animation of this name.
static const Json *entry_member_elsewhere(Editing *editing, const char *name, const char *key) {
    const Json *own = editing_own(editing, "animations");
    const Json *shared = editing_inherited(editing, "animations");
    const Json *member =
        own ? last_member_for(editing, own->first, entry_own(editing, name), name, key) : NULL;
    return member || !shared ? member : last_member_for(editing, shared->first, NULL, name, key);
}

// Removes the entry; with a `text`, adds that as the last.
static inlay_status entry_replace(Editing *editing, const char *name, const char *text) {
    const Json *entry = entry_own(editing, name);
    if (entry) {
        json_edit_remove(editing->project, editing_own(editing, "animations"), entry);
    } else if (text && !editing_own(editing, "animations")) {
        json_edit_append(editing->project, editing_scope(editing), "animations", "{}");
    }
    inlay_status status = editing_apply(editing);
    if (status != INLAY_OK || !text) {
        return status;
    }
    json_edit_append(editing->project, editing_own(editing, "animations"), name, text);
    return editing_apply(editing);
}

// An entry that is left empty goes too.
static inlay_status entry_clear(Editing *editing, const char *name, const char *key) {
    const Json *entry = entry_own(editing, name);
    const Json *member = entry_member(entry, key);
    if (member && member != entry && (entry->count > 1 || json_edit_has_comment(editing->project, entry))) {
        json_edit_remove(editing->project, entry, member);
    } else if (member) {
        json_edit_remove(editing->project, editing_own(editing, "animations"), entry);
    }
    return editing_apply(editing);
}

static inlay_status make_entry_an_object(Editing *editing, const char *name) {
    const Json *entry = entry_own(editing, name);
    if (!entry || entry->type == JSON_BOOLEAN) {
        return entry_replace(editing, name, "{}");
    }
    if (entry->type != JSON_OBJECT) {
        json_edit_replace(editing->project, entry,
                          editing_printf(editing, "{ \"frames\": %s }", editing_source(editing, entry)));
    }
    return editing_apply(editing);
}

// Members that later entries override are dropped, or moving the entry would make them count again.
static inlay_status move_past_overrides(Editing *editing, const char *name, const char *key) {
    const Json *entry = entry_own(editing, name);
    if (!entry || !last_member_for(editing, entry->next, NULL, name, key)) {
        return editing_apply(editing);
    }
    JSON_EACH (member, entry) {
        const Json *later = last_member_for(editing, entry->next, NULL, name, member->key);
        if (later && later->type != JSON_OBJECT && *member->key != '$') {
            json_edit_remove(editing->project, entry, member);
        }
    }
    inlay_status status = editing_apply(editing);
    entry = status ? NULL : entry_own(editing, name);
    return entry ? entry_replace(editing, name,
                                 editing_keep(editing, json_edit_source(editing->project, entry)))
                 : editing_apply(editing);
}

// Sets a member so that it wins over other entries, and clears what it cannot stand beside.
static inlay_status entry_set(Editing *editing, const char *name, const char *key, const char *text) {
    const Json *entry = entry_own(editing, name);
    if (entry && entry == entry_member(entry, key)) {
        json_edit_replace(editing->project, entry, text);
        return editing_apply(editing);
    }
    inlay_status status = make_entry_an_object(editing, name);
    status = status ? status : move_past_overrides(editing, name, key);
    entry = status ? NULL : entry_own(editing, name);
    if (!entry) {
        return status ? status : editing_apply(editing);
    }
    // Durations by name leave the other frames to the rate.
    const Json *alternative =
        alternative_key(key) && *text != '{' ? find_member(entry, alternative_key(key)) : NULL;
    if (alternative) {
        json_edit_remove(editing->project, entry, alternative);
    }
    editing_put(editing, entry, key, text);
    return editing_apply(editing);
}

/** An item of "frames" that stands for one sprite. */
typedef struct ListedFrame {
    const char *pattern;
    double duration;
    bool is_missing; /**< Its sprite is not in the atlas, and takes this place again when it comes back. */
} ListedFrame;

typedef struct FrameList {
    ListedFrame *items;
    size_t count;
    bool are_listed; /**< They are the items of the project's list. */
} FrameList;

static double duration_at(const inlay_animation *animation, size_t position) {
    return animation->durations ? animation->durations[position] : USUAL_DURATION;
}

static const Json *listing_entry(Editing *editing, const inlay_animation *animation) {
    const Json *own = entry_own(editing, animation->name);
    return animation->origin != INLAY_FROM_PROJECT ? NULL
           : entry_member(own, "frames")           ? own
                                                   : entry_inherited(editing, animation->name);
}

static bool names_sprite(Editing *editing, const char *pattern, const char *name) {
    size_t stem_length = (size_t)(path_extension(name) - name);
    return text_equal(pattern, editing_pattern(editing, name)) ||
           (strncmp(pattern, name, stem_length) == 0 && !pattern[stem_length]);
}

static double missing_duration(const Json *durations, const Json *parallel, const char *pattern,
                               double usual) {
    const Json *value = parallel;
    for (const Json *member = durations && durations->type == JSON_OBJECT ? durations->first : NULL; member;
         member = member->next) {
        value = text_equal(member->key, pattern) ? member : value;
    }
    double duration = 0;
    const char *text = value ? value->text : NULL;
    return text && text_read_number(&text, &duration) ? duration : usual;
}

// False if the list has wildcards, so that its items are not the frames.
static bool read_project_list(Editing *editing, const inlay_animation *animation, const Json *entry,
                              FrameList *listed) {
    const Json *list = entry_member(entry, "frames");
    const Json *durations = entry_member(entry, "durations");
    bool is_parallel = durations && durations->type == JSON_ARRAY && durations->count == list->count;
    const Json *parallel = is_parallel ? durations->first : NULL;
    double usual = animation->fps > 0 ? 1000 / animation->fps : USUAL_DURATION;
    size_t position = 0;
    JSON_EACH (item, list) {
        const char *pattern = editing_keep(editing, editing_path(editing, item->span));
        if (position < animation->frame_count &&
            names_sprite(editing, pattern,
                         animation_frame_name(editing->edited->build, animation, position))) {
            listed->items[listed->count++] = (ListedFrame){pattern, duration_at(animation, position++)};
        } else if (!pattern[glob_literal_length(pattern)]) {
            listed->items[listed->count++] = (ListedFrame){
                pattern, missing_duration(durations, parallel, pattern, usual), .is_missing = true};
        } else {
            return false;
        }
        parallel = parallel ? parallel->next : NULL;
    }
    return position == animation->frame_count;
}

// They are left empty if memory runs out.
static FrameList read_frame_list(Editing *editing, const inlay_animation *animation) {
    const Json *entry = listing_entry(editing, animation);
    const Json *list = entry_member(entry, "frames");
    FrameList listed = {
        ARENA_ARRAY(&editing->arena, ListedFrame, animation->frame_count + (list ? list->count : 0))};
    if (!listed.items) {
        editing->project->failed = true;
        return listed;
    }
    listed.are_listed =
        list && list->type == JSON_ARRAY && read_project_list(editing, animation, entry, &listed);
    for (size_t i = 0; !listed.are_listed && i < animation->frame_count; i++) {
        listed.items[i] = (ListedFrame){
            editing_pattern(editing, animation_frame_name(editing->edited->build, animation, i)),
            duration_at(animation, i)};
    }
    listed.count = listed.are_listed ? listed.count : animation->frame_count;
    return listed;
}

static inlay_status store_text(Editing *editing, const char *name, const char *key, Buffer *text) {
    return entry_set(editing, name, key, editing_checked(editing, buffer_move_text(text, &editing->arena)));
}

static inlay_status store_frame_list(Editing *editing, const char *name, FrameList listed,
                                     bool with_durations) {
    Buffer frames = {0};
    Buffer durations = {0};
    for (size_t i = 0; i < listed.count; i++) {
        json_text(&frames, i ? ", " : "[", listed.items[i].pattern);
        json_number(&durations, i ? ", " : "[", listed.items[i].duration);
    }
    buffer_char(&frames, ']');
    buffer_char(&durations, ']');
    bool is_stored = listed.are_listed && entry_member(entry_own(editing, name), "frames");
    inlay_status status = is_stored ? INLAY_OK : store_text(editing, name, "frames", &frames);
    status = status || !with_durations ? status : store_text(editing, name, "durations", &durations);
    buffer_free(&frames);
    buffer_free(&durations);
    return status;
}

static inlay_status store_playback(Editing *editing, const inlay_animation *animation, const char *key) {
    Buffer text = {0};
    if (text_equal(key, "direction")) {
        json_string(&text, direction_words[animation->direction]);
    } else if (text_equal(key, "fps")) {
        buffer_number(&text, animation->fps);
    } else if (!animation->loop && animation->repeat > 0) {
        key = "repeat";
        buffer_int(&text, animation->repeat);
    } else {
        json_bool(&text, "", animation->loop);
    }
    return store_text(editing, animation->name, key, &text);
}

// A list takes the place of the file's animation, so it must say how that played.
static inlay_status keep_playback_of_file(Editing *editing, const inlay_animation *animation) {
    const char *const keys[] = {animation->fps > 0 ? "fps" : NULL, animation->loop ? NULL : "loop",
                                animation->direction == INLAY_FORWARD ? NULL : "direction"};
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < COUNT_OF(keys) && animation->origin == INLAY_FROM_FILE && !status; i++) {
        status = keys[i] ? store_playback(editing, animation, keys[i]) : INLAY_OK;
    }
    return status;
}

// Whether a sprite that is shown twice lasts as long each time.
static bool has_one_duration_each(Editing *editing, FrameList listed) {
    TextMap seen = {0};
    bool has = true;
    for (size_t i = 0; i < listed.count && has; i++) {
        size_t first = text_map_add(&seen, listed.items[i].pattern, i);
        editing->project->failed |= first == TEXT_MAP_MISSING;
        has = first != TEXT_MAP_MISSING && listed.items[first].duration == listed.items[i].duration;
    }
    text_map_free(&seen);
    return has;
}

// The names that are there stay, before those that change, so that none overrides these.
static inlay_status store_by_name(Editing *editing, const char *name, FrameList listed, const bool *changes) {
    const Json *before = entry_member(entry_own(editing, name), "durations");
    TextMap changed = {0};
    Buffer own = {0};
    for (size_t i = 0; i < listed.count; i++) {
        bool is_needed = changes[i] || (before && before->type == JSON_ARRAY);
        size_t first = is_needed ? text_map_add(&changed, listed.items[i].pattern, i) : listed.count;
        own.failed |= first == TEXT_MAP_MISSING;
        if (first == i) {
            json_text(&own, own.size ? ", " : "", listed.items[i].pattern);
            json_number(&own, ": ", listed.items[i].duration);
        }
    }
    Buffer text = {.failed = own.failed};
    buffer_text(&text, "{ ");
    if (before && before->text) {
        buffer_printf(&text, "\"**\": %s, ", editing_source(editing, before));
    }
    for (const Json *member = before && before->type == JSON_OBJECT ? before->first : NULL; member;
         member = member->next) {
        const char *pattern = editing_path(editing, member->key_span);
        if (!set_has(&changed, pattern)) {
            json_string(&text, pattern);
            buffer_printf(&text, ": %s, ", editing_source(editing, member));
        }
    }
    buffer_printf(&text, "%s }", buffer_string(&own));
    buffer_free(&own);
    text_map_free(&changed);
    return store_text(editing, name, "durations", &text);
}

// Stores a duration for each frame that has one above 0 in `durations`; the others keep theirs. With no
// `durations`, it stores those that the frames have.
static inlay_status store_durations(Editing *editing, const inlay_animation *animation,
                                    const double *durations) {
    FrameList listed = read_frame_list(editing, animation);
    bool *changes = ARENA_ARRAY(&editing->arena, bool, listed.count);
    if (!changes || editing->project->failed) {
        return log_no_memory(editing->log);
    }
    size_t change_count = 0;
    for (size_t i = 0, position = 0; i < listed.count; position += !listed.items[i++].is_missing) {
        changes[i] = !listed.items[i].is_missing && (!durations || durations[position] > 0);
        listed.items[i].duration = changes[i] && durations ? durations[position] : listed.items[i].duration;
        change_count += changes[i];
    }
    const char *name = animation->name;
    const Json *before = entry_member(entry_own(editing, name), "durations");
    if (change_count == 0) {
        return INLAY_OK;
    }
    if ((listed.are_listed && before && before->type == JSON_ARRAY) ||
        !has_one_duration_each(editing, listed)) {
        inlay_status status = keep_playback_of_file(editing, animation);
        return status ? status : store_frame_list(editing, name, listed, true);
    }
    inlay_status status =
        change_count == animation->frame_count ? entry_clear(editing, name, "fps") : INLAY_OK;
    return status ? status : store_by_name(editing, name, listed, changes);
}

// A sprite that is new to the animation lasts as long as the one before it.
static inlay_status read_order(Editing *editing, const inlay_animation *animation, const Json *order,
                               ListedFrame *listed) {
    double duration = duration_at(animation, 0);
    JSON_EACH (item, order) {
        const char *name = item->text;
        double position = 0;
        if (item->type == JSON_NUMBER && text_read_number(&name, &position)) {
            if (position < 0 || position >= (double)animation->frame_count) {
                return fail_edit(editing, "\"%s\" has no frame at %s", animation->name, item->text);
            }
            name = animation_frame_name(editing->edited->build, animation, (size_t)position);
            duration = duration_at(animation, (size_t)position);
        } else if (item->type != JSON_STRING || !set_has(&editing->frames, name)) {
            return fail_no_sprite(editing, name ? name : "");
        }
        *listed++ = (ListedFrame){editing_pattern(editing, name), duration};
    }
    return INLAY_OK;
}

// A missing frame keeps its place in the list, unless it `forgets` those.
static inlay_status reorder(Editing *editing, const inlay_animation *animation, const Json *order,
                            bool forgets, FrameList *listed) {
    ListedFrame *wanted = ARENA_ARRAY(&editing->arena, ListedFrame, order->count);
    FrameList merged = {ARENA_ARRAY(&editing->arena, ListedFrame, order->count + listed->count)};
    inlay_status status =
        wanted && merged.items ? read_order(editing, animation, order, wanted) : log_no_memory(editing->log);
    for (size_t i = 0, next = 0; status == INLAY_OK && (i < listed->count || next < order->count); i++) {
        if (!forgets && i < listed->count && listed->items[i].is_missing) {
            merged.items[merged.count++] = listed->items[i];
        } else if (next < order->count) {
            merged.items[merged.count++] = wanted[next++];
        }
    }
    *listed = merged;
    return status;
}

// Lists the frames in the project. Each item of `order` is a position in the animation, whose duration goes
// along, or a sprite's name. With no `order` they stay as they are.
static inlay_status store_frames(Editing *editing, const inlay_animation *animation, const Json *order,
                                 bool forgets) {
    FrameList listed = read_frame_list(editing, animation);
    inlay_status status = order ? reorder(editing, animation, order, forgets, &listed) : INLAY_OK;
    const Json *before = entry_member(entry_own(editing, animation->name), "durations");
    bool with_durations = animation->durations && animation->fps == 0 && !(before && before->text);
    // A list that a later entry overrides would no longer fit.
    if (status == INLAY_OK && before && !before->text && !with_durations) {
        status = entry_clear(editing, animation->name, "durations");
    }
    status = status ? status : keep_playback_of_file(editing, animation);
    return status ? status : store_frame_list(editing, animation->name, listed, with_durations);
}

// Its durations, if they are a list that says nothing about which frame each is for.
static const Json *durations_by_position(Editing *editing, const inlay_animation *animation) {
    const Json *own = entry_own(editing, animation->name);
    const Json *durations = entry_member(own, "durations");
    durations = durations ? durations : entry_member_elsewhere(editing, animation->name, "durations");
    if (animation->fps > 0 || !durations || durations->type != JSON_ARRAY || durations->count < 2) {
        return NULL;
    }
    bool are_listed = durations == entry_member(listing_entry(editing, animation), "durations") &&
                      read_frame_list(editing, animation).are_listed;
    return are_listed ? NULL : durations;
}

// A list that does not fit is matched by how the other animations are numbered, so any loss may shift it.
inlay_status editing_bind_durations(Editing *editing, const TextMap *excluded, const char *file) {
    const inlay_build *build = editing->edited->build;
    inlay_status status = editing_apply(editing);
    const inlay_animation *animation = NULL;
    for (size_t i = 0; !status && (animation = inlay_build_animation(build, i)); i++) {
        const Json *list = durations_by_position(editing, animation);
        bool may_shift = list && list->count != animation->frame_count;
        for (size_t j = 0; list && j < animation->frame_count && !may_shift; j++) {
            const inlay_frame *frame = inlay_build_frame(build, animation->frames[j]);
            may_shift =
                set_has(excluded, frame->name) || (file && frame->file && text_equal(frame->file, file));
        }
        status = may_shift ? store_durations(editing, animation, NULL) : INLAY_OK;
    }
    return status;
}

// The one that the edit names. NULL, with an error, if there is none.
static const inlay_animation *animation_of_edit(const Editing *editing, const Json *edit) {
    const Json *name = editing_argument(editing, edit, "name", JSON_STRING);
    const inlay_animation *animation = name ? animation_named(editing->edited->build, name->text) : NULL;
    if (name && !animation) {
        log_add(editing->log, INLAY_ERROR, INLAY_USAGE, NOWHERE, "there is no animation \"%s\"", name->text);
    }
    return animation;
}

static inlay_status set_durations(Editing *editing, const inlay_animation *animation, const Json *list) {
    if (list->count != animation->frame_count) {
        return fail_edit(editing, "\"%s\" has %zu frame%s but %zu durations", animation->name,
                         animation->frame_count, plural(animation->frame_count), (size_t)list->count);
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
            return fail_edit(editing, "a frame must last more than 0 ms, and an hour at most");
        }
        next++;
    }
    return store_durations(editing, animation, durations);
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
    return fail_edit(editing, "an animation takes fps, durations, loop, repeat and direction, not \"%s\"",
                     member->key);
}

inlay_status edit_animation(Editing *editing, const Json **cursor) {
    const inlay_animation *animation = animation_of_edit(editing, *cursor);
    const Json *set = animation ? editing_argument(editing, *cursor, "set", JSON_OBJECT) : NULL;
    inlay_status status = set ? INLAY_OK : INLAY_USAGE;
    for (const Json *member = set ? set->first : NULL; member && !status; member = member->next) {
        status = set_member(editing, animation, member);
    }
    return status;
}

inlay_status edit_animation_frames(Editing *editing, const Json **cursor) {
    const inlay_animation *animation = animation_of_edit(editing, *cursor);
    const Json *frames = find_member(*cursor, "frames");
    const Json *forget = find_member(*cursor, "forget");
    bool forgets = forget && forget->type == JSON_BOOLEAN && text_equal(forget->text, "true");
    if (!animation) {
        return INLAY_USAGE;
    }
    return frames && frames->type == JSON_ARRAY && frames->count > 0
               ? store_frames(editing, animation, frames, forgets)
               : fail_edit(editing, NO_FRAMES);
}

static inlay_status check_new_name(Editing *editing, const char *name) {
    if (!name[strspn(name, " ")]) {
        return fail_edit(editing, "an animation needs a name");
    }
    if (animation_named(editing->edited->build, name)) {
        return fail_edit(editing, "there is already an animation \"%s\"", name);
    }
    if (makes_animation(entry_own(editing, name))) {
        return fail_edit(editing, "\"%s\" is the name of an animation whose frames are missing or taken out",
                         name);
    }
    return INLAY_OK;
}

inlay_status edit_add_animation(Editing *editing, const Json **cursor) {
    const Json *name = editing_argument(editing, *cursor, "name", JSON_STRING);
    const Json *frames = name ? editing_argument(editing, *cursor, "frames", JSON_ARRAY) : NULL;
    inlay_status status = !frames              ? INLAY_USAGE
                          : frames->count == 0 ? fail_edit(editing, NO_FRAMES)
                                               : check_new_name(editing, name->text);
    Buffer list = {0};
    for (const Json *frame = status ? NULL : frames->first; frame && !status; frame = frame->next) {
        status = set_has(&editing->frames, frame->text) ? INLAY_OK : fail_no_sprite(editing, frame->text);
        json_text(&list, list.size ? ", " : "[", editing_pattern(editing, frame->text));
    }
    buffer_char(&list, ']');
    const char *text = editing_checked(editing, buffer_move_text(&list, &editing->arena));
    return status ? status : entry_replace(editing, name->text, text);
}

// A wildcard in the name must not take others with it, once that animation's frames are gone.
static inlay_status store_removal(Editing *editing, const char *name) {
    return entry_replace(editing, name[glob_literal_length(name)] ? editing_escape(editing, name) : name,
                         "false");
}

// The name under which it was found, if the project gave it another.
static const char *former_name(Editing *editing, const Json *entry) {
    const Json *from = entry_member(entry, "from");
    return from && from->text ? editing_keep(editing, from->text) : NULL;
}

inlay_status edit_remove_animation(Editing *editing, const Json **cursor) {
    const inlay_animation *animation = animation_of_edit(editing, *cursor);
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

// Before a rename: stores in its own entry what other entries decide for its old name or its new one.
static inlay_status make_self_contained(Editing *editing, const inlay_animation *animation, const char *to) {
    static const char *const keys[] = {"fps", "loop", "direction"};
    const char *name = animation->name;
    bool is_listed_elsewhere =
        animation->origin == INLAY_FROM_PROJECT && !entry_member(entry_own(editing, name), "frames");
    inlay_status status = is_listed_elsewhere ? store_frames(editing, animation, NULL, false) : INLAY_OK;
    for (size_t i = 0; i < COUNT_OF(keys) && status == INLAY_OK; i++) {
        if (!entry_member_elsewhere(editing, name, keys[i]) &&
            !entry_member_elsewhere(editing, to, keys[i])) {
            continue;
        }
        if (!text_equal(keys[i], "fps") || animation->fps > 0) {
            status = store_playback(editing, animation, keys[i]);
        } else if (animation->durations) {
            status = store_durations(editing, animation, NULL);
        }
    }
    return status;
}

inlay_status edit_rename_animation(Editing *editing, const Json **cursor) {
    const inlay_animation *animation = animation_of_edit(editing, *cursor);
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
    if (status == INLAY_OK && source) { // it keeps following the files that it was found from
        status = text_equal(source, to->text)
                     ? entry_clear(editing, name, "from")
                     : entry_set(editing, name, "from",
                                 editing_keep(editing, json_edit_quote(editing->project, source)));
    }
    const Json *entry = status ? NULL : entry_own(editing, name);
    const char *text = entry ? editing_keep(editing, json_edit_source(editing->project, entry)) : NULL;
    status = status ? status : entry_replace(editing, name, NULL);
    status = status || !would_return ? status : store_removal(editing, name);
    return status ? status : entry_replace(editing, to->text, text);
}
