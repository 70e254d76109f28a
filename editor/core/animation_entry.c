#include "editor/core/animation_entry.h"

#include "base/glob.h"
#include "base/text.h"

static const Json *own_animations(const Editing *editing) {
    return find_member(editing_scope(editing), "animations");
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

const Json *entry_own(Editing *editing, const char *name) {
    return find_entry(editing, own_animations(editing), name);
}

const Json *entry_inherited(Editing *editing, const char *name) {
    return find_entry(editing, editing_inherited(editing, "animations"), name);
}

const Json *entry_member(const Json *entry, const char *key) {
    if (entry && (entry->type == JSON_ARRAY || entry->type == JSON_STRING)) {
        return text_equal(key, "frames") ? entry : NULL;
    }
    return entry && entry->type == JSON_OBJECT ? find_member(entry, key) : NULL;
}

// The other way of saying the same thing.
static const char *rival_of(const char *key) {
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
static const Json *find_deciding(Editing *editing, const Json *entry, const Json *skipped, const char *name,
                                 const char *key) {
    const Json *deciding = NULL;
    for (const char *rival = rival_of(key); entry; entry = entry->next) {
        const Json *member = entry_member(entry, key);
        member = member || !rival ? member : entry_member(entry, rival);
        deciding = member && entry != skipped && is_about(editing, entry, name) ? member : deciding;
    }
    return deciding;
}

const Json *entry_member_elsewhere(Editing *editing, const char *name, const char *key) {
    const Json *own = own_animations(editing);
    const Json *shared = editing_inherited(editing, "animations");
    const Json *member = own ? find_deciding(editing, own->first, entry_own(editing, name), name, key) : NULL;
    return member || !shared ? member : find_deciding(editing, shared->first, NULL, name, key);
}

inlay_status entry_replace(Editing *editing, const char *name, const char *text) {
    const Json *entry = entry_own(editing, name);
    if (entry) {
        json_edit_remove(editing->project, own_animations(editing), entry);
    } else if (text && !own_animations(editing)) {
        json_edit_append(editing->project, editing_scope(editing), "animations", "{}");
    }
    inlay_status status = editing_apply(editing);
    if (status != INLAY_OK || !text) {
        return status;
    }
    json_edit_append(editing->project, own_animations(editing), name, text);
    return editing_apply(editing);
}

inlay_status entry_clear(Editing *editing, const char *name, const char *key) {
    const Json *entry = entry_own(editing, name);
    const Json *member = entry_member(entry, key);
    if (member && member != entry && (entry->count > 1 || json_edit_has_comment(editing->project, entry))) {
        json_edit_remove(editing->project, entry, member);
    } else if (member) {
        json_edit_remove(editing->project, own_animations(editing), entry);
    }
    return editing_apply(editing);
}

static inlay_status make_entry_an_object(Editing *editing, const char *name) {
    const Json *entry = entry_own(editing, name);
    if (!entry || entry->type == JSON_BOOLEAN) {
        return entry_replace(editing, name, "{}");
    }
    if (entry->type != JSON_OBJECT) {
        const char *frames = editing_checked(editing, json_edit_source(editing->project, entry));
        json_edit_replace(editing->project, entry,
                          arena_printf(&editing->arena, "{ \"frames\": %s }", frames));
    }
    return editing_apply(editing);
}

// Members that later entries override are dropped, or the move would bring them back to life.
static inlay_status move_past_overrides(Editing *editing, const char *name, const char *key) {
    const Json *entry = entry_own(editing, name);
    if (!entry || !find_deciding(editing, entry->next, NULL, name, key)) {
        return editing_apply(editing);
    }
    JSON_EACH (member, entry) {
        const Json *later = find_deciding(editing, entry->next, NULL, name, member->key);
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

inlay_status entry_set(Editing *editing, const char *name, const char *key, const char *text) {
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
    const Json *rival = rival_of(key) && *text != '{' ? find_member(entry, rival_of(key)) : NULL;
    if (rival) {
        json_edit_remove(editing->project, entry, rival);
    }
    editing_put(editing, entry, key, text);
    return editing_apply(editing);
}
