// Finding a small page for some pieces.
#ifndef INLAY_PACK_NEST_SEARCH_H
#define INLAY_PACK_NEST_SEARCH_H

#include "pack/nest/packing.h"

/** The work that the rules allow for nesting pieces of this area. */
int64_t nest_work(const LayoutRules *rules, int64_t area);

/**
 * Sorts the pieces, and places them on page 0. If no page holds them all, it places
 * as much area as it can, and the others get NO_PAGE; with `needs_all` it then soon gives up. The pieces'
 * area must be within that of the job's room.
 */
void nest_on_one_page(LayoutJob *job, ShapedList pieces, bool needs_all, int64_t work);

/**
 * Sorts the pieces, and places as much of their area as it can on the page of the `fixed` ones: within the
 * size that those give it, or, with `may_grow`, on the smallest larger page that it finds. They get page 0,
 * and the others NO_PAGE.
 */
void nest_among_fixed(LayoutJob *job, ShapedList fixed, ShapedList pieces, bool may_grow);

#endif
