// Which page each sprite had, where a game refers to it by that: by the page's guid in Unity, or by the
// page's data file in a format whose files do not name each other.
#ifndef INLAY_PIPELINE_PLACE_EARLIER_PAGES_H
#define INLAY_PIPELINE_PLACE_EARLIER_PAGES_H

#include "pipeline/run/run.h"
#include "project/lock.h"

/** Both lists are by sprite, and NULL if no page needs keeping. */
typedef struct EarlierPages {
    int *pages; /**< -1 for a sprite that no file lists. */
    LockEntry *places;
    const Format *format; /**< Whose files they come from. */
} EarlierPages;

/** `page_count` is that of a fresh layout. */
inlay_status find_earlier_pages(Run *run, size_t page_count, EarlierPages *earlier);

#endif
