// What the best effort does with one page.
#ifndef INLAY_PACK_RECT_REFINE_H
#define INLAY_PACK_RECT_REFINE_H

#include "pack/rect/job.h"

/** Seeks a smaller page for pieces that are on one, with like ones side by side. It never grows. */
void refine_page(LayoutJob *job, RectList list, int64_t work);

#endif
