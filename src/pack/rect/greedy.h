// One pass of a best-fit skyline (after Burke, Kendall and Whitwell, 2004), in O(log n) for each piece.
#ifndef INLAY_PACK_RECT_GREEDY_H
#define INLAY_PACK_RECT_GREEDY_H

#include "pack/rect/stock.h"

typedef struct Greedy Greedy;

/** For rooms up to the job's. It starts with all that the stock holds. NULL if memory runs out. */
Greedy *greedy_create(LayoutJob *job, Arena *arena, const Stock *stock);

/** Starts again with all that the stock holds. */
void greedy_restock(Greedy *greedy);

/**
 * Fills a room with as many as it can of the pieces that it has left, clear of those in `floor`. If
 * `transposed`, it works from the left instead of from the top, and takes no floor.
 */
void greedy_fill(Greedy *greedy, inlay_size room, bool transposed, RectList floor, Packing *packing);

#endif
