// Finding a small page for some pieces.
#ifndef INLAY_PACK_NEST_SEARCH_H
#define INLAY_PACK_NEST_SEARCH_H

#include "pack/nest/packing.h"

/** The work that the rules allow for nesting pieces of this area. */
int64_t nest_work(const LayoutRules *rules, int64_t area);

/**
 * Sorts the pieces, places their pieces on page 0, and gives its size. If no page holds them all, it places
 * as much area as it can, and the others get NO_PAGE; with `needs_all` it then soon gives up. The pieces'
 * area must be within that of the job's room.
 */
inlay_size nest_on_one_page(LayoutJob *job, ShapedList pieces, bool needs_all, int64_t work);

#endif
