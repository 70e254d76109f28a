// From the atlas to its files, in memory.
#ifndef INLAY_PIPELINE_OUTPUT_OUTPUTS_H
#define INLAY_PIPELINE_OUTPUT_OUTPUTS_H

#include "pipeline/output/band_store.h"
#include "pipeline/run/run.h"

/** Page tiles to stored tiles. */
inlay_status finish_tiles(Run *run);

/** The atlas to outputs. */
inlay_status make_outputs(Run *run, BandStore *store);

#endif
