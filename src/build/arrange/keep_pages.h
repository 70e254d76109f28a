// Unity refers to a sprite by its page's guid, so a sprite that a page's .meta lists stays on that page.
#ifndef INLAY_BUILD_ARRANGE_KEEP_PAGES_H
#define INLAY_BUILD_ARRANGE_KEEP_PAGES_H

#include "build/pieces/seating.h"
#include "project/lock.h"

/** Where the .meta files have the run's sprites. Both lists are by sprite, and NULL if no page can change. */
typedef struct EarlierPages {
    int *pages; /**< -1 for a sprite that none lists. */
    LockEntry *places;
} EarlierPages;

/** `page_count` is that of the layout which is in view. */
inlay_status find_earlier_pages(Run *run, size_t page_count, EarlierPages *earlier);

/** If a fresh arrangement moves sprites to other pages, replaces it with one that moves fewer. */
void keep_pages(Run *run, EarlierPages earlier, Arrangement *arrangement);

void warn_of_page_changes(const Run *run, EarlierPages earlier, const Seating *seating);

#endif
