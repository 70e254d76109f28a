// Finding the sprites that have equal pictures.
#ifndef INLAY_BUILD_RUN_TWINS_H
#define INLAY_BUILD_RUN_TWINS_H

#include "pipeline/run/run.h"

/** Sets each sprite's `picture`. */
inlay_status merge_pictures(Run *run);

#endif
