// Names as identifiers in code or as file names: cleaned, and distinct in the same way on each run.
#ifndef INLAY_EXPORT_IDENTIFIERS_H
#define INLAY_EXPORT_IDENTIFIERS_H

#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"

typedef enum Spelling {
    /**
     * ASCII letters, digits and underscores; other scripts become code points, so "hero/é" is hero_u00E9.
     * It never starts with a digit, but it may be a keyword.
     */
    SPELL_IDENTIFIER,
    /** The same in capitals, to follow a prefix and an underscore: it starts with a letter or a digit. */
    SPELL_CONSTANT,
    /**
     * A relative path that stays below its folder, is valid on Windows, macOS and Linux, and has room for an
     * extension. No two differ only in case or Unicode form.
     */
    SPELL_PATH,
    /** A word of HTML's class attribute: slashes, spaces and control characters become hyphens. */
    SPELL_CLASS,
    /** Unchanged, so only repeats are numbered.  */
    SPELL_AS_IS,
} Spelling;

/** A name by itself. NULL if memory runs out. */
const char *identifier_of(Arena *arena, const char *name, Spelling spelling);

/**
 * One identifier for each name. Where several would be equal, a name that needed no cleaning keeps it, or
 * else the first does; the others end in _2, _3 and so on. Those numbers shift as names come and go, so what
 * users refer to comes from stable_names. NULL if memory runs out.
 */
const char **identifiers_from(Arena *arena, const char *const *names, size_t count, Spelling spelling);

// Identifiers and file names that never pass from one sprite to another.
//
// A name keeps what the previous output gave it. Any other gets its plain spelling, unless a second name has
// or had that spelling; it then ends in a hash of the name, which is the same in every checkout.

/** An identifier in the previous output. */
typedef struct PreviousName {
    const char *identifier;
    const char *owner; /**< NULL if the output does not say. */
} PreviousName;

/** It starts as {allocator}. Running out of memory sets `failed` for good. */
typedef struct PreviousNames {
    const Allocator *allocator;
    PreviousName *items;
    size_t count, capacity;
    bool failed;
} PreviousNames;

/** A NULL identifier is taken as a lack of memory. */
void previous_names_add(PreviousNames *names, const char *identifier, const char *owner);

typedef struct NameRequest {
    const char *const *names; /**< What is spelled. NULL is taken as a lack of memory. */
    size_t count;
    Spelling spelling;
    const char *const *owners; /**< What each stands for, if that is not its name. */
    PreviousNames previous;    /**< stable_names frees it. */
    const char *previous_text; /**< In place of `previous`: output of an unknown syntax, to be searched. */
    const Files *fs;           /**< Marked uncacheable if the result depends on the previous output.  */
    inlay_log *log;            /**< For a warning about clashes. */
} NameRequest;

/** One identifier for each name, all distinct. NULL if memory runs out. */
const char **stable_names(Arena *arena, NameRequest request);

#endif
