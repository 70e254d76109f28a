// The dense layout: shares pieces out over pages, then makes each page as small as it can.
#ifndef INLAY_PACK_RECT_DENSE_H
#define INLAY_PACK_RECT_DENSE_H

#include "pack/rect/job.h"

/** Places all the pieces, which come in name order. */
void dense_lay_out(LayoutJob *job, RectList list);

#endif
