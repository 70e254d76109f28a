#include "editor/core/animation_frames.h"

#include "base/glob.h"
#include "base/json_write.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/animation_entry.h"

static const double USUAL_DURATION = 100;

/** An item of "frames" that stands for one sprite. */
typedef struct Slot {
    const char *pattern;
    double duration;
    bool is_away; /**< Its sprite is not in the atlas, and takes this place again when it comes back. */
} Slot;

typedef struct Slots {
    Slot *items;
    size_t count;
    bool are_listed; /**< They are the items of the project's list. */
} Slots;

static const char *frame_name(const Editing *editing, const inlay_animation *animation, size_t position) {
    return inlay_build_frame(editing->subject->build, animation->frames[position])->name;
}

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

static double away_duration(const Json *durations, const Json *parallel, const char *pattern, double usual) {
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
static bool read_listed_slots(Editing *editing, const inlay_animation *animation, const Json *entry,
                              Slots *slots) {
    const Json *list = entry_member(entry, "frames");
    const Json *durations = entry_member(entry, "durations");
    bool is_parallel = durations && durations->type == JSON_ARRAY && durations->count == list->count;
    const Json *parallel = is_parallel ? durations->first : NULL;
    double usual = animation->fps > 0 ? 1000 / animation->fps : USUAL_DURATION;
    size_t position = 0;
    JSON_EACH (item, list) {
        const char *pattern = editing_keep(editing, editing_path(editing, item->span));
        if (position < animation->frame_count &&
            names_sprite(editing, pattern, frame_name(editing, animation, position))) {
            slots->items[slots->count++] = (Slot){pattern, duration_at(animation, position++)};
        } else if (!pattern[glob_literal_length(pattern)]) {
            slots->items[slots->count++] =
                (Slot){pattern, away_duration(durations, parallel, pattern, usual), .is_away = true};
        } else {
            return false;
        }
        parallel = parallel ? parallel->next : NULL;
    }
    return position == animation->frame_count;
}

// They are left empty if memory runs out.
static Slots read_slots(Editing *editing, const inlay_animation *animation) {
    const Json *entry = listing_entry(editing, animation);
    const Json *list = entry_member(entry, "frames");
    Slots slots = {ARENA_ARRAY(&editing->arena, Slot, animation->frame_count + (list ? list->count : 0))};
    if (!slots.items) {
        editing->project->failed = true;
        return slots;
    }
    slots.are_listed =
        list && list->type == JSON_ARRAY && read_listed_slots(editing, animation, entry, &slots);
    for (size_t i = 0; !slots.are_listed && i < animation->frame_count; i++) {
        slots.items[i] =
            (Slot){editing_pattern(editing, frame_name(editing, animation, i)), duration_at(animation, i)};
    }
    slots.count = slots.are_listed ? slots.count : animation->frame_count;
    return slots;
}

static inlay_status store_text(Editing *editing, const char *name, const char *key, Buffer *text) {
    return entry_set(editing, name, key, editing_checked(editing, buffer_move_text(text, &editing->arena)));
}

static inlay_status store_slots(Editing *editing, const char *name, Slots slots, bool with_durations) {
    Buffer frames = {0};
    Buffer durations = {0};
    for (size_t i = 0; i < slots.count; i++) {
        json_text(&frames, i ? ", " : "[", slots.items[i].pattern);
        json_number(&durations, i ? ", " : "[", slots.items[i].duration);
    }
    buffer_char(&frames, ']');
    buffer_char(&durations, ']');
    bool is_stored = slots.are_listed && entry_member(entry_own(editing, name), "frames");
    inlay_status status = is_stored ? INLAY_OK : store_text(editing, name, "frames", &frames);
    status = status || !with_durations ? status : store_text(editing, name, "durations", &durations);
    buffer_free(&frames);
    buffer_free(&durations);
    return status;
}

static inlay_status store_playback(Editing *editing, const inlay_animation *animation, const char *key) {
    static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong-reverse"};
    Buffer text = {0};
    if (text_equal(key, "direction")) {
        json_string(&text, directions[animation->direction]);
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
static bool has_one_duration_each(Editing *editing, Slots slots) {
    TextMap seen = {0};
    bool has = true;
    for (size_t i = 0; i < slots.count && has; i++) {
        size_t first = text_map_add(&seen, slots.items[i].pattern, i);
        editing->project->failed |= first == TEXT_MAP_MISSING;
        has = first != TEXT_MAP_MISSING && slots.items[first].duration == slots.items[i].duration;
    }
    text_map_free(&seen);
    return has;
}

// The names that are there stay, before those that change, so that none overrides these.
static inlay_status store_by_name(Editing *editing, const char *name, Slots slots, const bool *changes) {
    const Json *before = entry_member(entry_own(editing, name), "durations");
    TextMap changed = {0};
    Buffer own = {0};
    for (size_t i = 0; i < slots.count; i++) {
        bool is_needed = changes[i] || (before && before->type == JSON_ARRAY);
        size_t first = is_needed ? text_map_add(&changed, slots.items[i].pattern, i) : slots.count;
        own.failed |= first == TEXT_MAP_MISSING;
        if (first == i) {
            json_text(&own, own.size ? ", " : "", slots.items[i].pattern);
            json_number(&own, ": ", slots.items[i].duration);
        }
    }
    Buffer text = {.failed = own.failed};
    buffer_text(&text, "{ ");
    if (before && before->text) {
        buffer_printf(&text, "\"**\": %s, ",
                      editing_checked(editing, json_edit_source(editing->project, before)));
    }
    for (const Json *member = before && before->type == JSON_OBJECT ? before->first : NULL; member;
         member = member->next) {
        const char *pattern = editing_path(editing, member->key_span);
        if (text_map_find(&changed, pattern) == TEXT_MAP_MISSING) {
            json_string(&text, pattern);
            buffer_printf(&text, ": %s, ",
                          editing_checked(editing, json_edit_source(editing->project, member)));
        }
    }
    buffer_printf(&text, "%s }", buffer_string(&own));
    buffer_free(&own);
    text_map_free(&changed);
    return store_text(editing, name, "durations", &text);
}

inlay_status store_durations(Editing *editing, const inlay_animation *animation, const double *durations) {
    Slots slots = read_slots(editing, animation);
    bool *changes = ARENA_ARRAY(&editing->arena, bool, slots.count);
    if (!changes || editing->project->failed) {
        return log_no_memory(editing->log);
    }
    size_t change_count = 0;
    for (size_t i = 0, position = 0; i < slots.count; position += !slots.items[i++].is_away) {
        changes[i] = !slots.items[i].is_away && (!durations || durations[position] > 0);
        slots.items[i].duration = changes[i] && durations ? durations[position] : slots.items[i].duration;
        change_count += changes[i];
    }
    const char *name = animation->name;
    const Json *before = entry_member(entry_own(editing, name), "durations");
    if (change_count == 0) {
        return INLAY_OK;
    }
    if ((slots.are_listed && before && before->type == JSON_ARRAY) ||
        !has_one_duration_each(editing, slots)) {
        inlay_status status = keep_playback_of_file(editing, animation);
        return status ? status : store_slots(editing, name, slots, true);
    }
    inlay_status status =
        change_count == animation->frame_count ? entry_clear(editing, name, "fps") : INLAY_OK;
    return status ? status : store_by_name(editing, name, slots, changes);
}

inlay_status store_current(Editing *editing, const inlay_animation *animation, const char *key) {
    if (text_equal(key, "fps") && animation->fps == 0) {
        return animation->durations ? store_durations(editing, animation, NULL) : INLAY_OK;
    }
    return store_playback(editing, animation, key);
}

bool check_sprite_name(const Editing *editing, const Json *name) {
    if (name->type == JSON_STRING && text_map_find(&editing->frames, name->text) != TEXT_MAP_MISSING) {
        return true;
    }
    log_add(editing->log, INLAY_ERROR, INLAY_USAGE, NOWHERE, "there is no sprite \"%s\"",
            name->text ? name->text : "");
    return false;
}

// A sprite that is new to the animation lasts as long as the one before it.
static inlay_status read_order(Editing *editing, const inlay_animation *animation, const Json *order,
                               Slot *slots) {
    double duration = duration_at(animation, 0);
    JSON_EACH (item, order) {
        const char *name = item->text;
        double position = 0;
        if (item->type == JSON_NUMBER && text_read_number(&name, &position)) {
            if (position < 0 || position >= (double)animation->frame_count) {
                return log_error(editing->log, INLAY_USAGE, NOWHERE, "\"%s\" has no frame at %s",
                                 animation->name, item->text);
            }
            name = frame_name(editing, animation, (size_t)position);
            duration = duration_at(animation, (size_t)position);
        } else if (!check_sprite_name(editing, item)) {
            return INLAY_USAGE;
        }
        *slots++ = (Slot){editing_pattern(editing, name), duration};
    }
    return INLAY_OK;
}

// A frame that is away keeps its place in the list.
static inlay_status reorder(Editing *editing, const inlay_animation *animation, const Json *order,
                            Slots *slots) {
    Slot *wanted = ARENA_ARRAY(&editing->arena, Slot, order->count);
    Slots merged = {ARENA_ARRAY(&editing->arena, Slot, order->count + slots->count)};
    inlay_status status =
        wanted && merged.items ? read_order(editing, animation, order, wanted) : log_no_memory(editing->log);
    for (size_t i = 0, next = 0; status == INLAY_OK && (i < slots->count || next < order->count); i++) {
        if (i < slots->count && slots->items[i].is_away) {
            merged.items[merged.count++] = slots->items[i];
        } else if (next < order->count) {
            merged.items[merged.count++] = wanted[next++];
        }
    }
    *slots = merged;
    return status;
}

static void forget_missing(Slots *slots) {
    size_t kept = 0;
    for (size_t i = 0; i < slots->count; i++) {
        if (!slots->items[i].is_away) {
            slots->items[kept++] = slots->items[i];
        }
    }
    *slots = (Slots){slots->items, kept};
}

inlay_status store_frames(Editing *editing, const inlay_animation *animation, const Json *order,
                          bool forgets) {
    Slots slots = read_slots(editing, animation);
    if (forgets) {
        forget_missing(&slots);
    }
    inlay_status status = order ? reorder(editing, animation, order, &slots) : INLAY_OK;
    const Json *before = entry_member(entry_own(editing, animation->name), "durations");
    bool with_durations = animation->durations && animation->fps == 0 && !(before && before->text);
    // A list that a later entry overrides would no longer fit.
    if (status == INLAY_OK && before && !before->text && !with_durations) {
        status = entry_clear(editing, animation->name, "durations");
    }
    status = status ? status : keep_playback_of_file(editing, animation);
    return status ? status : store_slots(editing, animation->name, slots, with_durations);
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
                      read_slots(editing, animation).are_listed;
    return are_listed ? NULL : durations;
}

// A list that does not fit is matched by how the other animations are numbered, so any loss may shift it.
static inlay_status bind_durations(Editing *editing, const TextMap *going, const char *file) {
    const inlay_build *build = editing->subject->build;
    inlay_status status = editing_apply(editing);
    const inlay_animation *animation = NULL;
    for (size_t i = 0; !status && (animation = inlay_build_animation(build, i)); i++) {
        const Json *list = durations_by_position(editing, animation);
        bool may_shift = list && list->count != animation->frame_count;
        for (size_t j = 0; list && j < animation->frame_count && !may_shift; j++) {
            const inlay_frame *frame = inlay_build_frame(build, animation->frames[j]);
            may_shift = text_map_find(going, frame->name) != TEXT_MAP_MISSING ||
                        (file && frame->file && text_equal(frame->file, file));
        }
        status = may_shift ? store_durations(editing, animation, NULL) : INLAY_OK;
    }
    return status;
}

inlay_status editing_bind_durations_of_file(Editing *editing, const char *file) {
    return bind_durations(editing, &(TextMap){0}, file);
}

inlay_status editing_bind_durations(Editing *editing, const Json *names) {
    TextMap going = {0};
    JSON_EACH (name, names) {
        editing->project->failed |= text_map_add(&going, name->text, 0) == TEXT_MAP_MISSING;
    }
    inlay_status status = bind_durations(editing, &going, NULL);
    text_map_free(&going);
    return status;
}
