// From paths to sprite names.
#ifndef INLAY_PROJECT_NAMING_H
#define INLAY_PROJECT_NAMING_H

#include "base/arena.h"
#include "model/source.h"

// `used` may be NULL. It gets true for each of the replacements that matches a name.

/** Gives each source its final name, sorts them in natural order, and reports names that clash. */
inlay_status name_sources(const Settings *settings, Arena *arena, Sources *sources, bool *used,
                          inlay_log *log);

/** Gives each the final name for what its file calls it. */
inlay_status name_animations(const Settings *settings, Arena *arena, FileAnimations animations, bool *used,
                             inlay_log *log);

/** Reports that two sources have one name. */
inlay_status fail_name_clash(const Source *first, const Source *second, inlay_log *log);

/** Natural order, in which only equal names tie. */
int name_compare(const Name *a, const Name *b);

#endif
