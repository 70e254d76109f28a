// Finding the image files among the inputs, less what "exclude" leaves out.
#ifndef INLAY_PROJECT_SCAN_H
#define INLAY_PROJECT_SCAN_H

#include "base/containers.h"
#include "base/glob.h"
#include "base/memory.h"
#include "base/pool.h"
#include "model/source.h"

#include <stdatomic.h>

typedef struct Exclusion {
    const char *pattern;
    size_t number; /**< Its place in the option's list. */
    bool has_folder;
    GlobPairs clues;
    const struct Exclusion *repeat; /**< Another with the same plain text. */
} Exclusion;

/** They match files and folders, or with FILE#NAME the parts of a file. */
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

/**
 * Adds a source for each image file, in no set order. For now its name is its path below its input. `pool`
 * may be NULL. `exclusions_used` gets true for each pattern that matches something.
 */
inlay_status scan_inputs(const Settings *settings, const Files *fs, Pool *pool, Arena *arena,
                         Sources *sources, atomic_bool *exclusions_used, inlay_log *log);

/** Fails, blaming the file at `path`, if `count` is past the limit on sprites. */
inlay_status check_sprite_count(size_t count, const char *path, inlay_log *log);

/** Adds a source, unless that passes the limit on sprites. */
inlay_status sources_add(Sources *sources, Source source, inlay_log *log);

/** They must all be files. */
void sources_sort_by_path(Sources *sources);

#endif
