// Tables as source code, for frameworks that have no atlas format and draw a block of a page about an origin.
#ifndef INLAY_EXPORT_FORMATS_CODE_TABLES_H
#define INLAY_EXPORT_FORMATS_CODE_TABLES_H

#include "inlay.h"

/** The top-left where none is set, as in these frameworks. */
static inline inlay_vector pivot_or_corner(const inlay_frame *frame) {
    return frame->logic->pivot ? *frame->logic->pivot : (inlay_vector){0, 0};
}

/** Where the pivot lies, from the top-left of the block as it is stored: upright, or turned clockwise. */
static inline inlay_vector block_origin(const inlay_frame *frame) {
    inlay_vector pivot = pivot_or_corner(frame);
    inlay_vector upright = {pivot.x - frame->trim.x, pivot.y - frame->trim.y};
    return frame->rotation == INLAY_UPRIGHT ? upright : (inlay_vector){frame->trim.h - upright.y, upright.x};
}

#define CODE_TABLE_INFO(format_name, format_needs, format_description, format_extension)                \
    {                                                                                                   \
        .name = (format_name), .needs = (format_needs), .description = (format_description),            \
        .extension = (format_extension), .rotation = INLAY_CLOCKWISE, .trim = true, .pages = true,      \
        .pivots = true, .slices = true, .points_and_boxes = true, .animations = true, .outlines = true, \
        .data = true, .polygons = true, .dice = true                                                    \
    }

#endif
