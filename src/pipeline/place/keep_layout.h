// Laying out around the places that the lock records, and recording them anew.
#ifndef INLAY_PIPELINE_PLACE_KEEP_LAYOUT_H
#define INLAY_PIPELINE_PLACE_KEEP_LAYOUT_H

#include "pipeline/place/arrangement.h"

/** It is empty if there is none, or the view keeps no layout. With --repack, a fault in it is no error. */
inlay_status load_lock(const View *view, const Files *files, const Work *work, Lock *lock);

/** With the view's shape. False if no sprite can stay where it was. With --repack it says nothing. */
bool arrange_around_lock(const Placer *placer, Lock lock, Arrangement *arrangement);

/** The same with rectangles, for places that the user did not ask to keep, so it says nothing. */
bool arrange_around_places(const Placer *placer, Lock places, Arrangement *arrangement);

/** Where a sprite lies, less any dice. */
LockEntry lock_entry_for(const Placer *placer, const Arrangement *arrangement, size_t sprite);

/** The text of the lock. Its data is NULL if memory runs out. */
Bytes write_lock(const Placer *placer, const Arrangement *arrangement);

#endif
