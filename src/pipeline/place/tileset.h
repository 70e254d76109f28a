// Sprites as the numbered tiles of a tileset.
#ifndef INLAY_PIPELINE_PLACE_TILESET_H
#define INLAY_PIPELINE_PLACE_TILESET_H

#include "pipeline/place/arrangement.h"

/** If a format numbers tiles, gives each sprite its id, and says whether they can form a grid. */
inlay_status number_tiles(const Plan *plan, const Sprites *sprites, const Files *files, const Work *work,
                          TileNumbers *tiles);

/** Puts each sprite in the cell of its id. False if there is no such grid; `tiles` then says why. */
bool arrange_tiles(const Placer *placer, Lock lock, TileNumbers *tiles, Arrangement *arrangement);

#endif
