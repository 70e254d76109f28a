// For png8: gives each page a palette of its own, unless it already has few enough colours.
#ifndef INLAY_PIPELINE_OUTPUT_QUANTISE_TILES_H
#define INLAY_PIPELINE_OUTPUT_QUANTISE_TILES_H

#include "pipeline/run/run.h"

/** Reduces the stored tiles of each page to 256 colours. */
inlay_status quantise_tiles(Run *run);

#endif
