// Merging the cells that are not shared into the cheapest pieces.
#ifndef INLAY_PACK_DICE_MERGE_H
#define INLAY_PACK_DICE_MERGE_H

#include "base/memory.h"
#include "pack/dice/cells.h"

typedef struct PatchList {
    Patch *items;
    size_t count;
} PatchList;

/**
 * Adds pieces that cover those cells, overlap nothing and keep out of the shared ones. The list needs room
 * for one for each such cell. Gives their price, or -1 if memory runs out.
 */
int64_t merge_cells(const Grid *grid, Scratch *scratch, PatchList *pieces);

#endif
