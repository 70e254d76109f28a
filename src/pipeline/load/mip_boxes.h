// Trimmed boxes for a page with mip levels.
#ifndef INLAY_PIPELINE_LOAD_MIP_BOXES_H
#define INLAY_PIPELINE_LOAD_MIP_BOXES_H

#include "pipeline/run/run.h"

/**
 * Widens each box to whole pixels of the smallest level, counted from the source's corner. Every frame then
 * mixes the same source pixels into each level, however it is trimmed, so what stands still does not shimmer.
 */
inlay_status align_boxes_to_mips(Run *run);

#endif
