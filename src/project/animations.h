// An atlas's animations: those found from names, those that files hold, and what the project file says.
#ifndef INLAY_PROJECT_ANIMATIONS_H
#define INLAY_PROJECT_ANIMATIONS_H

#include "model/atlas.h"
#include "project/name_search.h"
#include "project/options.h"

/** Sets the atlas's animations, and `used[pattern.number]` for each pattern that matches something. */
inlay_status resolve_animations(const inlay_options *options, NameList sprites, FileAnimations from_files,
                                Arena *arena, Atlas *atlas, bool *used, inlay_log *log);

/**
 * Writes an animation for each set of two or more names that differ only in a final number (run_1, run-01,
 * run1, run/1, "run (1)"), in no set order. `found` needs room for half the names. Names that are only
 * numbers give one called `fallback`. False if memory runs out.
 */
bool find_numbered(NameList names, const char *fallback, Arena *arena, inlay_animation *found, size_t *count);

/** Where the final number starts; SIZE_MAX if there is none. */
size_t name_number_start(const Name *name);

/** The final number; -1 if there is none, or it is too long to be a frame's. */
long name_number(const Name *name);

#endif
