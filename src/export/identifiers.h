// Names as identifiers in code or as file names: cleaned, and distinct in the same way on each run.
#ifndef INLAY_EXPORT_IDENTIFIERS_H
#define INLAY_EXPORT_IDENTIFIERS_H

#include "base/arena.h"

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
} Spelling;

/** A name by itself. NULL if memory runs out. */
const char *identifier_of(Arena *arena, const char *name, Spelling spelling);

/** The same for identifiers that a language or a file system takes to be one. NULL if memory runs out. */
const char *identifier_key(Arena *arena, const char *identifier, Spelling spelling);

/**
 * One identifier for each name. Where several would be equal, a name that needed no cleaning keeps it, or
 * else the first does; the others end in _2, _3 and so on. Those numbers shift as names come and go, so what
 * users refer to comes from stable_names.h. NULL if memory runs out.
 */
const char **identifiers_from(Arena *arena, const char *const *names, size_t count, Spelling spelling);

#endif
