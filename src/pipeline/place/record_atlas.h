// From seats to the results that exporters and callers see.
#ifndef INLAY_PIPELINE_PLACE_RECORD_ATLAS_H
#define INLAY_PIPELINE_PLACE_RECORD_ATLAS_H

#include "pipeline/cut/seating.h"

/** Sets the atlas's pages and frames, the run's tiles, and their part of the summary. */
inlay_status record_atlas(Run *run, const Seating *seating);

#endif
