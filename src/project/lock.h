// The layout lock: where each piece of each sprite lies, as text that git can merge.
#ifndef INLAY_PROJECT_LOCK_H
#define INLAY_PROJECT_LOCK_H

#include "base/buffer.h"
#include "base/log.h"
#include "base/memory.h"

#define LOCK_EXTENSION ".lock"

/** How a sprite is stored. */
typedef enum LockForm {
    LOCK_RECT,
    LOCK_OUTLINE, /**< The outline follows from the picture, so it is not recorded. */
    LOCK_DICE,
} LockForm;

typedef struct LockDie {
    inlay_rect rect;    /**< Of the trimmed image. */
    inlay_placement at; /**< Not counting its ring. */
} LockDie;

typedef struct LockEntry {
    const char *name;
    inlay_placement at; /**< Not counting any extrusion. */
    inlay_size size;    /**< Upright. */
    uint32_t hash;      /**< Of its picture, to tell a repainted sprite from an untouched one. */
    LockForm form;
    const LockDie *dice; /**< With none, the sprite lies whole among the dice of others. */
    size_t die_count;
} LockEntry;

/** A name may be there several times, after a merge. Its numbers are only known to be in range. */
typedef struct Lock {
    LockEntry *entries;
    size_t count;
    int version; /**< 0 if no line gives one. */
} Lock;

/** Keeps every line that it can read, and warns of the rest. It fails only on a lock of a later version. */
inlay_status lock_read(Bytes file, const char *path, Arena *arena, Lock *lock, inlay_log *log);

bool lock_has_form(Lock lock, LockForm form);

/** A lock that has only rectangles is of version 1, which every release reads. */
void lock_write_head(Buffer *out, bool has_only_rects);
void lock_write_entry(Buffer *out, const LockEntry *entry);

#endif
