// The options table. Flags, project keys, help and the schema are all made from it.
#ifndef INLAY_PROJECT_OPTION_TABLE_H
#define INLAY_PROJECT_OPTION_TABLE_H

#include "base/containers.h"
#include "base/log.h"
#include "model/settings.h"

enum { MOST_OPTIONS = BITS_CAPACITY };

typedef struct Option {
    inlay_option_info info;
    size_t offset, size; /**< Of its field in Settings. */
} Option;

/** NULL past the last. */
const Option *option_at(size_t index);
size_t option_index(const Option *option);

/** By name, however its words are joined or cased. NULL if there is none. */
const Option *option_find(const char *name);

/** Whether a rule can set it. */
bool option_is_for_sprites(const Option *option);

/** Where such an option lies in a SpriteSettings. */
static inline size_t option_sprite_offset(const Option *option) {
    return option->offset - offsetof(Settings, sprite);
}

#endif
