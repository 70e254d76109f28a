// The layouts that set pieces in rows, like text: shelf, rows and grid.
#ifndef INLAY_PACK_RECT_ROWS_H
#define INLAY_PACK_RECT_ROWS_H

#include "pack/rect/job.h"

/** Places all the pieces, which come in name order. For a grid, each has the size of a cell. */
void rows_lay_out(LayoutJob *job, RectList list);

#endif
