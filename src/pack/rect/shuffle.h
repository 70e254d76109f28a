// A search for the page of a few pieces. Skylines suit those badly, since so much hangs on the exact room.
#ifndef INLAY_PACK_RECT_SHUFFLE_H
#define INLAY_PACK_RECT_SHUFFLE_H

#include "pack/rect/job.h"

bool shuffle_suits(const LayoutRules *rules, size_t count);

/** Moves the pieces of a page that it suits, if it finds a smaller one. Work is counted as in page_search. */
void shuffle_page(LayoutJob *job, RectList list, int64_t work);

#endif
