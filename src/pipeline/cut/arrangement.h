// One attempt at laying out a run's sprites.
#ifndef INLAY_PIPELINE_CUT_ARRANGEMENT_H
#define INLAY_PIPELINE_CUT_ARRANGEMENT_H

#include "pipeline/cut/pieces.h"
#include "pipeline/run/run.h"

typedef struct Arrangement {
    LayoutRules rules;
    Pieces pieces;
    RectLayout layout;
    LayoutOutcome outcome;
    bool is_kept;             /**< It was made around the places in a lock. */
    const int *earlier_pages; /**< By sprite, the page that it is to stay on, or -1; NULL if none is. */
} Arrangement;

static inline inlay_placement placement_of(const Arrangement *arrangement, size_t sprite) {
    return arrangement->pieces.items[arrangement->pieces.piece_of[sprite]].at;
}

static inline bool arrangement_was_stopped(const Arrangement *arrangement) {
    return arrangement->outcome == LAYOUT_NO_MEMORY || arrangement->outcome == LAYOUT_CANCELLED;
}

size_t count_split_animations(const Run *run, const Arrangement *arrangement);

/** How many sprites are not on their earlier pages; SIZE_MAX if the arrangement failed. */
size_t count_page_changes(const Run *run, const Arrangement *arrangement, const int *earlier_pages);

/** Whether a shape's pages are allowed, and better than those of plain rectangles. */
bool beats_plain(const Run *run, RectLayout shaped, const Arrangement *plain);

/** Says why it failed, if it did. */
inlay_status explain_arrangement(const Run *run, const Arrangement *arrangement);

/** Needs the atlas's frames. */
void warn_of_split_animations(const Run *run, const Arrangement *arrangement);
/** For options that the layout makes no use of. */
void warn_of_idle_options(const Run *run, const Arrangement *arrangement);

/** For previews: reports the sprites that fit no page, and leaves them out. */
inlay_status drop_large_sprites(Run *run);

#endif
