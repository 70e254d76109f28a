// One layout for all the variants. The largest is laid out on a grid whose lines fall on whole pixels at
// every scale, and the others follow it.
#ifndef INLAY_PIPELINE_PLACE_SHARED_LAYOUT_H
#define INLAY_PIPELINE_PLACE_SHARED_LAYOUT_H

#include "pipeline/cut/seating.h"

/** Refuses what cannot be shared, chooses the leader, and spaces each variant's sprites in proportion. */
inlay_status plan_shared_layout(Run *first);

/** Gives a sprite the same box in every variant, and lets it merge only with one that is equal in all. */
inlay_status share_boxes(Run *first);

/** Seats the sprites as the run's leader has, in proportion. False if memory runs out. */
bool seat_like_leader(Run *run, Seating *seating);

#endif
