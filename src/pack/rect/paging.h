// Shares pieces out over as few of the largest pages as it can, with groups and families whole.
#ifndef INLAY_PACK_RECT_PAGING_H
#define INLAY_PACK_RECT_PAGING_H

#include "pack/rect/job.h"

/** Places pieces whose groups and families have been gathered, and returns the number of pages. */
size_t paging_share_out(LayoutJob *job, RectList list, int64_t work);

#endif
