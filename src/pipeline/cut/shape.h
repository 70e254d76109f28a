// The seam for --shape: a shape turns the run's sprites into pages, tiles and meshes.
#ifndef INLAY_PIPELINE_CUT_SHAPE_H
#define INLAY_PIPELINE_CUT_SHAPE_H

#include "pipeline/cut/seating.h"

typedef struct Shape {
    const char *name;
    size_t ability; /**< The offset in inlay_format_info of the flag that a format needs. */
    /**
     * Fills `seating`, which starts zeroed, and logs nothing. `plain` is the layout as rectangles, which may
     * have failed; it is kept if it is no worse. It fails only for lack of memory, or if it is cancelled.
     */
    inlay_status (*seat)(Run *run, const Arrangement *plain, Seating *seating);
    bool takes_mipmaps; /**< Its meshes hold all that the smaller levels spread beyond the art. */
} Shape;

/** Refuses formats and options that cannot go with the run's shape. */
inlay_status check_shape(const Run *run);

/** Leaves the page count 0 if plain rectangles are wanted, or no worse. */
inlay_status seat_by_shape(Run *run, const Arrangement *plain, Seating *seating);

/** Pieces that do not fit are no failure of a shape. */
static inline inlay_status status_of_layout(LayoutOutcome outcome) {
    return outcome == LAYOUT_NO_MEMORY   ? INLAY_NO_MEMORY
           : outcome == LAYOUT_CANCELLED ? INLAY_CANCELLED
                                         : INLAY_OK;
}

/** Engines cut a nine-slice from a rectangle, so it gets no mesh. */
static inline bool sprite_may_be_shaped(const Sprite *sprite) {
    return !sprite->slice && !sprite->trimmed.blank;
}

#endif
