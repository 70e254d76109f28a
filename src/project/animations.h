// An atlas's animations: those found from names, those that files hold, and what the project file says.
#ifndef INLAY_PROJECT_ANIMATIONS_H
#define INLAY_PROJECT_ANIMATIONS_H

#include "model/atlas.h"
#include "project/name_search.h"
#include "project/options.h"

/** Sets the atlas's animations, and `used[pattern.number]` for each pattern that matches something. */
inlay_status resolve_animations(const inlay_options *options, NameList sprites, FileAnimations from_files,
                                Arena *arena, Atlas *atlas, bool *used, inlay_log *log);

/** Where the final number starts; SIZE_MAX if there is none. */
size_t name_number_start(const Name *name);

/** The final number; -1 if there is none, or it is too long to be a frame's. */
long name_number(const Name *name);

#endif
