// Identifiers and file names that never pass from one sprite to another.
//
// A name keeps what the earlier output gave it. Any other gets its plain spelling, unless a second name has
// or had that spelling; it then ends in a hash of the name, which is the same in every checkout.
#ifndef INLAY_EXPORT_STABLE_NAMES_H
#define INLAY_EXPORT_STABLE_NAMES_H

#include "base/log.h"
#include "export/identifiers.h"

/** An identifier in the earlier output. */
typedef struct Holder {
    const char *identifier;
    const char *owner; /**< NULL if the output does not say. */
} Holder;

/** It starts zeroed, as {0}. Running out of memory sets `failed` for good. */
typedef struct Holders {
    Holder *items;
    size_t count, capacity;
    bool failed;
} Holders;

/** A NULL identifier is taken as a lack of memory. */
void holders_add(Holders *holders, const char *identifier, const char *owner);

typedef struct NameRequest {
    const char *const *names; /**< What is spelled. NULL is taken as a lack of memory. */
    size_t count;
    Spelling spelling;
    const char *const *owners; /**< What each stands for, if that is not its name. */
    Holders earlier;           /**< stable_names frees it. */
    const char *earlier_text;  /**< In place of `earlier`: output of an unknown syntax, to be searched. */
    inlay_log *log;            /**< For a warning about clashes. */
} NameRequest;

/** One identifier for each name, all distinct. NULL if memory runs out. */
const char **stable_names(Arena *arena, NameRequest request);

#endif
