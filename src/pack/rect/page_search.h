// Searches for a dense arrangement of given pieces on one page. A unit of work is about one shape rated.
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

/* The long searches of the best effort */

typedef enum DeepGoal {
    DEEP_ANY,          /**< Any arrangement that fits the largest page. */
    DEEP_FROM_THE_TOP, /**< The smallest page that is filled from the top, which makes it tall. */
    DEEP_SMALLER,      /**< A smaller page than the one that the pieces are on. */
    DEEP_FAR_END,      /**< The same, moving only the pieces near the bottom. */
} DeepGoal;

/** The work that the best effort may spend on this many pieces. */
int64_t deep_work(const LayoutRules *rules, size_t count);

/**
 * Whether it found what was asked for. If not, the places stay, though pieces of one size may exchange them.
 * It ends early if no smaller page has the area for them.
 */
bool deep_search(LayoutJob *job, RectList list, DeepGoal goal, int64_t work);

/** Seeks a smaller page for pieces that are on one, with like ones side by side. It never grows. */
void refine_page(LayoutJob *job, RectList list, int64_t work);

#endif
