// What the options and rules come to for each sprite and each working file, as the state gives it.
#ifndef INLAY_EDITOR_CORE_SPRITE_SETTINGS_H
#define INLAY_EDITOR_CORE_SPRITE_SETTINGS_H

#include "base/buffer.h"
#include "inlay.h"

enum { FILE_LIST_COUNT = 7 };

/** The options that list layers, tags or slices. */
extern const char *const file_list_keys[FILE_LIST_COUNT];

/** By the index of its key. */
inlay_texts file_list(const inlay_sprite_settings *sprite, size_t index);

/** Whether it is one of a rule's keys that say only how a sprite is packed. */
bool is_packing_key(const char *key);

/** Writes the members "packing" and "files" of the state, each after a comma. */
void state_write_sprite_settings(Buffer *out, const inlay_build *build);

#endif
