// Work on all the tiles of a page.
#ifndef INLAY_PIPELINE_OUTPUT_PAGE_TILES_H
#define INLAY_PIPELINE_OUTPUT_PAGE_TILES_H

#include "image/census.h"
#include "pipeline/run/run.h"

/** Fills in a zeroed census for a page that has these tiles. */
void take_census(TileList tiles, inlay_size size, Census *census);

/** Runs `task` on a copy of each tile; it leaves no pixels and no rim if memory runs out. Logs nothing. */
inlay_status remake_tiles(Run *run, TileList *tiles, PoolTask task, void *context);

#endif
