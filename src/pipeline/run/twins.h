// Finding the sprites that have equal pictures.
#ifndef INLAY_PIPELINE_RUN_TWINS_H
#define INLAY_PIPELINE_RUN_TWINS_H

#include "pipeline/run/run.h"

/** Sets each sprite's `picture`. */
inlay_status merge_pictures(Run *run);

#endif
