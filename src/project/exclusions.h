// What "exclude" leaves out: files and folders, and with FILE#NAME the parts of a file.
#ifndef INLAY_PROJECT_EXCLUSIONS_H
#define INLAY_PROJECT_EXCLUSIONS_H

#include "base/arena.h"
#include "base/glob.h"
#include "base/pattern_index.h"
#include "base/text_map.h"
#include "model/source.h"

#include <stdatomic.h>

typedef struct Exclusion {
    const char *pattern;
    size_t number; /**< Its place in the option's list. */
    bool has_folder;
    GlobClues clues;
    const struct Exclusion *repeat; /**< Another with the same plain text. */
} Exclusion;

typedef struct Exclusions {
    Arena *arena;
    bool for_parts;
    TextMap paths;      /**< Plain paths, of which the editor may list thousands. */
    TextMap names;      /**< Plain names, which match at any depth. */
    PatternIndex index; /**< The others. */
    Exclusion *items;
    size_t count;
    atomic_bool *used; /**< If the caller sets it, it gets true for each pattern that matches something. */
} Exclusions;

/** For parts, only patterns with a # count. False if memory runs out; free it either way. */
bool exclusions_read(Exclusions *exclusions, TextList patterns, bool for_parts, Arena *arena);
void exclusions_free(Exclusions *exclusions);

/** `below_input` points into `path`. */
bool is_excluded(const Exclusions *exclusions, const char *path, const char *below_input);

/** `*excluded` is set unless memory runs out, which gives false. */
bool find_if_part_is_excluded(const Exclusions *exclusions, const Source *part, bool *excluded);

#endif
