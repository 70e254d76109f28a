// The search for a dense arrangement of given pieces on one page. A unit of work is about one shape rated.
#ifndef INLAY_PACK_RECT_PAGE_SEARCH_H
#define INLAY_PACK_RECT_PAGE_SEARCH_H

#include "pack/rect/job.h"

typedef enum PageGoal {
    PAGE_ANY,      /**< Any arrangement that fits the largest page. */
    PAGE_SMALLEST, /**< The smallest page. */
    PAGE_SMALLER,  /**< A smaller page than the one that the pieces are on. */
} PageGoal;

/** Whether it found what was asked for. If not, the pieces keep their places. */
bool page_search(LayoutJob *job, RectList list, PageGoal goal, int64_t work);

#endif
