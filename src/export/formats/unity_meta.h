// Reading the .meta file that Unity keeps beside a texture. It is YAML, in the one layout that Unity writes.
#ifndef INLAY_EXPORT_FORMATS_UNITY_META_H
#define INLAY_EXPORT_FORMATS_UNITY_META_H

#include "base/containers.h"
#include "base/log.h"

enum { MOST_META_BYTES = 1 << 30 };

/** Scenes and prefabs refer to a sprite by these. Either is NULL if the file lacks it. */
typedef struct SpriteIds {
    const char *internal_id, *sprite_id;
    const char *name;
    size_t line; /**< The first of its entry. */
} SpriteIds;

typedef struct UnityMeta {
    const char **lines;
    size_t line_count;
    TextMap sprite_names; /**< To an index of `ids`. The caller frees it. */
    SpriteIds *ids;
    inlay_rect *rects; /**< In the order of `ids`; y is up. */
    size_t id_count;
} UnityMeta;

inlay_status unity_meta_read(Bytes file, const char *path, Arena *arena, UnityMeta *meta, inlay_log *log);

/** The first line from `start` on that begins with `key`, indentation included; line_count if none does. */
size_t unity_meta_find(const UnityMeta *meta, size_t start, const char *key);

/** The line after the key on line `start` and all that belongs to it. */
size_t unity_meta_block_end(const UnityMeta *meta, size_t start);

/** What follows the first colon of a line and the spaces after it. */
const char *unity_meta_value(const char *line);

#endif
