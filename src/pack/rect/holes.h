// The free space of a page as its maximal empty rectangles, which overlap (Jylänki, "A Thousand Ways to Pack
// the Bin", 2010).
#ifndef INLAY_PACK_RECT_HOLES_H
#define INLAY_PACK_RECT_HOLES_H

#include "pack/rect/job.h"

/** It starts zeroed, as {0}. A function that returns a bool gives false if memory runs out. */
typedef struct Holes {
    inlay_rect *rects; /**< From malloc. */
    size_t count, capacity;
    inlay_size least;  /**< Smaller holes are of no use, and are left out. */
    inlay_size extent; /**< Of what is taken. */
} Holes;

/** What `placed`, which it sorts, leaves free of `room`. */
bool holes_find(Holes *holes, inlay_size room, RectList placed, inlay_size least);

bool holes_take(Holes *holes, inlay_rect taken);
bool holes_copy(Holes *copy, const Holes *holes);

#endif
