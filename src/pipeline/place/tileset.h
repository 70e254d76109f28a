// Sprites as the numbered tiles of a tileset.
#ifndef INLAY_PIPELINE_PLACE_TILESET_H
#define INLAY_PIPELINE_PLACE_TILESET_H

#include "pipeline/cut/arrangement.h"
#include "project/lock.h"

/** Sets the atlas's tiles, if a format numbers them. Where they can form a grid, it chooses that layout. */
inlay_status number_tiles(Run *run);

/** Puts each sprite in the cell of its id. False if there is no such grid, so another layout is needed. */
bool arrange_tiles(Run *run, const LayoutRules *rules, Lock lock, Arrangement *arrangement);

#endif
