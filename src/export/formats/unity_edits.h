// Keeping what was set for single sprites in Unity's Sprite Editor. To tell that from what an earlier run
// wrote, the .meta file's userData holds a hash of each pivot, border and shape that we wrote.
#ifndef INLAY_EXPORT_FORMATS_UNITY_EDITS_H
#define INLAY_EXPORT_FORMATS_UNITY_EDITS_H

#include "base/buffer.h"
#include "export/formats/unity_meta.h"

#define USER_KEY "  userData:"

/** What both inlay and the Sprite Editor can set. */
typedef enum SpritePart { PART_PIVOT, PART_BORDER, PART_OUTLINE, PART_PHYSICS_SHAPE, PART_COUNT } SpritePart;

typedef struct UnityEdits {
    const UnityMeta *old;
    TextMap written; /**< The hashes in the old file. */
    bool has_hashes;
    Buffer user_data; /**< For the new file. */
} UnityEdits;

/** False if memory runs out. Free it in any case. */
bool unity_edits_open(UnityEdits *edits, const UnityMeta *old, Arena *arena);
void unity_edits_free(UnityEdits *edits);

/** Whether the line is a userData that is empty, or ours. */
bool unity_is_own_user_data(const char *line);

/**
 * `out` holds our lines for a part from `start` on, each after a line break. If the project leaves that part
 * open and it was set in Unity, Unity's lines take their place.
 */
void unity_edits_merge(UnityEdits *edits, Buffer *out, size_t start, const inlay_frame *frame,
                       SpritePart part, bool is_from_project);

/** Adds the keys of the sprite that only Unity writes, such as its bones, each after a line break. */
void unity_edits_copy_rest(const UnityEdits *edits, Buffer *out, const char *name);

#endif
