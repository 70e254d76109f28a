// What the best effort does with several pages.
#ifndef INLAY_PACK_RECT_REPAGE_H
#define INLAY_PACK_RECT_REPAGE_H

#include "pack/rect/job.h"

/**
 * Seeks fewer pages for a gathered list that is on `page_count` of them, or else less area, or else less on
 * the last page. Then it refines each page. `usual_work` is what that layout was given.
 */
void repage(LayoutJob *job, RectList list, size_t page_count, int64_t usual_work);

#endif
