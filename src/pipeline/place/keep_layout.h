// Laying out around the places that the lock records, and recording them anew.
#ifndef INLAY_PIPELINE_PLACE_KEEP_LAYOUT_H
#define INLAY_PIPELINE_PLACE_KEEP_LAYOUT_H

#include "pipeline/cut/arrangement.h"
#include "project/lock.h"

/** The lock is left empty if there is none, or the options do not keep the layout. With --repack a fault in
 * it is no error. */
inlay_status load_lock(Run *run, Lock *lock);

/** False, with nothing done, if no sprite can stay where it was. */
bool arrange_around_lock(Run *run, const LayoutRules *rules, Lock lock, Arrangement *arrangement);

/** The same for places that the user did not ask to keep, so it says nothing. */
bool arrange_around_places(Run *run, const LayoutRules *rules, Lock places, Arrangement *arrangement);

/** The text of the lock for the run's atlas. */
void write_lock(const Run *run, Buffer *out);

#endif
