// Companion pages. Each kind, at each scale, is a variant with no data files that follows the colour's
// layout.
#ifndef INLAY_PIPELINE_VIEWS_COMPANIONS_H
#define INLAY_PIPELINE_VIEWS_COMPANIONS_H

#include "pipeline/run/run.h"

/** Refuses suffixes and options that cannot work. */
inlay_status check_companions(const Run *first);

/** Turns a copy of a colour variant into its companion. False if memory runs out. */
bool become_companion(Run *run, Run *color, Plane plane);

/** Gives the companions their sprites, once the colour's have their last boxes and before merging. */
inlay_status make_companions(Run *first);

#endif
