// Dense layouts of several pages.
#ifndef INLAY_PACK_RECT_SPREAD_H
#define INLAY_PACK_RECT_SPREAD_H

#include "pack/rect/job.h"

/**
 * Shares a gathered list out over pages, and makes each of them small. It leaves each page's pieces
 * together in the list, with the last page last, and returns the number of pages.
 */
size_t spread_lay_out(LayoutJob *job, RectList list, int64_t work);

/** Numbers the pages by their first pieces, but for the last, and lists them in `pages`. */
void spread_order_pages(RectList list, RectList *pages, size_t count);

#endif
