// Keeping each sprite on the page that it had, where a game refers to it by that: by the page's guid in
// Unity, or by the page's data file in a format whose files do not name each other.
#ifndef INLAY_PIPELINE_PLACE_KEEP_PAGES_H
#define INLAY_PIPELINE_PLACE_KEEP_PAGES_H

#include "pipeline/place/arrangement.h"

/** Both lists are by sprite, and NULL if no page needs keeping. */
typedef struct EarlierPages {
    int *pages; /**< -1 for a sprite that no file lists. */
    LockEntry *places;
    const Format *format; /**< Whose files they come from. */
} EarlierPages;

/** `page_count` is that of the new layout. */
inlay_status find_earlier_pages(const Placer *placer, const Files *files, size_t page_count,
                                EarlierPages *earlier);

/**
 * If a fresh arrangement moves sprites to other pages, replaces it with one that moves fewer. It reads no
 * files, but tells `files` when the result depends on earlier outputs.
 */
void keep_pages(const Placer *placer, const Files *files, EarlierPages earlier, Arrangement *arrangement);

void warn_of_page_changes(const Placer *placer, EarlierPages earlier, const Arrangement *arrangement);

#endif
