// The layout lock: where each sprite lies, as text that git can merge.
#ifndef INLAY_PROJECT_LOCK_H
#define INLAY_PROJECT_LOCK_H

#include "base/buffer.h"
#include "base/log.h"
#include "base/memory.h"

#define LOCK_EXTENSION ".lock"

typedef struct LockEntry {
    const char *name;
    inlay_placement at; /**< Not counting any extrusion. */
    inlay_size size;    /**< Upright. */
    uint32_t hash;      /**< Of its picture, to tell a repainted sprite from an untouched one. */
} LockEntry;

/** A name may be there several times, after a merge. Its numbers are only known to be in range. */
typedef struct Lock {
    LockEntry *entries;
    size_t count;
    int version; /**< 0 if no line gives one. */
} Lock;

/** Keeps every line that it can read, and warns of the rest. It fails only on a lock of a later version. */
inlay_status lock_read(Bytes file, const char *path, Arena *arena, Lock *lock, inlay_log *log);

void lock_write_head(Buffer *out);
void lock_write_entry(Buffer *out, const LockEntry *entry);

#endif
