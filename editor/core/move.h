// Moving sprites from one atlas to another. No file moves, and the sprites keep their names.
#ifndef INLAY_EDITOR_CORE_MOVE_H
#define INLAY_EDITOR_CORE_MOVE_H

#include "editor/core/editing.h"

/** A sprite that is taken out. It keeps its rules, for when it is put back. */
typedef struct ExcludedSprite {
    inlay_frame frame; /**< Only its name, file and part. */
    bool moves;        /**< It is part of a file that moves. */
} ExcludedSprite;

/** Both sides edit one text. Each has the build and the `frames` of its atlas before the move. */
typedef struct Move {
    Editing from, to;
    bool *moves;           /**< By frame of `from`. All the sprites of a file go together. */
    TextMap files;         /**< Theirs. */
    PathList folders;      /**< Those that go whole, so that art which is added to them later follows. */
    TextMap stems;         /**< Those files less their extensions. */
    PathList extra_images; /**< Their companions and other scales, which are no sprites themselves. */
    ExcludedSprite *excluded;
    size_t excluded_count;
} Move;

static inline const inlay_frame *move_frame(const Move *move, size_t index) {
    return inlay_build_frame(move->from.edited->build, index);
}

static inline bool move_takes_animation(const Move *move, const inlay_animation *animation) {
    size_t i = 0;
    while (i < animation->frame_count && move->moves[animation->frames[i]]) {
        i++;
    }
    return i == animation->frame_count;
}

/** Fills `excluded`, and writes the edit that puts back those of moving files, which then move whole. */
inlay_status move_find_excluded(Move *move, Buffer *edit);

/** Makes the files a part of the other atlas. */
inlay_status move_files_in(Move *move);

/** Once the sprites are excluded: drops the inputs that served only them, and so their exclusions. */
inlay_status move_files_out(Move *move);

/** Takes along the rules and the entries of "animations". */
inlay_status move_rules(Move *move);

#endif
