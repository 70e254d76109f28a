// Which page sizes the rules allow, and which of them are preferred.
#ifndef INLAY_PACK_RECT_PAGE_SIZE_H
#define INLAY_PACK_RECT_PAGE_SIZE_H

#include "pack/rect/job.h"

/** The room for padded pieces on a page. */
inlay_size page_room(const LayoutRules *rules, inlay_size page);

/** The smallest legal page with room for `extent`, which must fit on the largest. */
inlay_size page_around(const LayoutRules *rules, inlay_size extent);

/** What decides between the pages that could hold some pieces. */
typedef struct PageNeeds {
    const LayoutRules *rules;
    inlay_size room;  /**< Of the largest page. */
    int64_t area;     /**< Of the pieces. */
    inlay_size least; /**< No smaller room holds each piece, even by itself. */
    int forced_side;  /**< A page no longer than this may have any shape. */
} PageNeeds;

PageNeeds page_needs(const LayoutJob *job, RectList list);

/** Whether the page around `extent` is within 2:1, or has reason not to be. */
bool page_is_shapely(const PageNeeds *needs, inlay_size extent);

/** The area of the page around `extent`, with its padding; much more if it is needlessly beyond 2:1. */
int64_t page_cost(const PageNeeds *needs, inlay_size extent);

// In what follows, `transposed` exchanges the meanings of width and height.

typedef struct WidthRange {
    int low, high;
} WidthRange;

/** The widths of room that are worth trying, to beat `cost`. There is always one. */
WidthRange page_widths(const PageNeeds *needs, bool transposed, int64_t cost);

/** `width`, and the room that rounding the page up would add to it anyway. */
int page_round_width(const PageNeeds *needs, bool transposed, int width);

/** The greatest height of room at which a page of this width has less area than `cost`; 0 if none. */
int page_height_below(const PageNeeds *needs, bool transposed, int width, int64_t cost);

/** The room of the page around this size, or a lower one to beat `cost`. False if it is no use. */
bool page_room_to_beat(const PageNeeds *needs, bool transposed, int width, int64_t height, int64_t cost,
                       inlay_size *room);

#endif
