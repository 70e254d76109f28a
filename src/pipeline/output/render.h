// Work on all the tiles of a page.
#ifndef INLAY_PIPELINE_OUTPUT_RENDER_H
#define INLAY_PIPELINE_OUTPUT_RENDER_H

#include "image/color_stats.h"
#include "pipeline/run/run.h"

/** Fills in a zeroed census for a page that has these tiles. */
void take_census(TileList tiles, inlay_size size, ColorStats *census);

#endif
