// Finding the image files among the inputs.
#ifndef INLAY_PROJECT_SCAN_H
#define INLAY_PROJECT_SCAN_H

#include "base/arena.h"
#include "base/pool.h"
#include "model/source.h"

#include <stdatomic.h>

/** Adds a source for each, in no set order. For now its name is its path below its input. `pool` may be NULL.
 * `exclusions_used` gets true for each pattern that matches something.
 */
inlay_status scan_inputs(const Settings *settings, Pool *pool, Arena *arena, Sources *sources,
                         atomic_bool *exclusions_used, inlay_log *log);

/** Fails, blaming the file at `path`, if `count` is past the limit on sprites. */
inlay_status check_sprite_count(size_t count, const char *path, inlay_log *log);

/** Adds a source, unless that passes the limit on sprites. */
inlay_status sources_add(Sources *sources, Source source, inlay_log *log);

/** They must all be files. */
void sources_sort_by_path(Sources *sources);

#endif
