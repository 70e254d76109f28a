// An animation's own entry in the atlas's "animations". Each change is applied at once, so no Json of the
// project outlasts it, and a text that is passed in must not be in the project's arena.
#ifndef INLAY_EDITOR_CORE_ANIMATION_ENTRY_H
#define INLAY_EDITOR_CORE_ANIMATION_ENTRY_H

#include "editor/core/editing.h"

/** The entry of this name in the atlas's own object; and in the top level, if the atlas builds on that. */
const Json *entry_own(Editing *editing, const char *name);
const Json *entry_inherited(Editing *editing, const char *name);

/** NULL if there is no entry, or it lacks the key. An entry that is only a list stands for its "frames". */
const Json *entry_member(const Json *entry, const char *key);

/** Whether the entry makes an animation, and is not only about those that its name matches. */
static inline bool makes_animation(const Json *entry) {
    return entry_member(entry, "frames") || entry_member(entry, "from");
}

/** The member of the last entry, other than its own, that gives this key to an animation of this name. */
const Json *entry_member_elsewhere(Editing *editing, const char *name, const char *key);

/** Sets a member so that it wins over other entries, and clears what it cannot stand beside. */
inlay_status entry_set(Editing *editing, const char *name, const char *key, const char *text);

/** An entry that is left empty goes too. */
inlay_status entry_clear(Editing *editing, const char *name, const char *key);

/** Removes the entry; with a `text`, adds that as the last. */
inlay_status entry_replace(Editing *editing, const char *name, const char *text);

/** A copy that lasts until all the edits are made. */
static inline const char *editing_keep(Editing *editing, const char *text) {
    return editing_checked(editing, text ? arena_text(&editing->arena, text) : NULL);
}

#endif
