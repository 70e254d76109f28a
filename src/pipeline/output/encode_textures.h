// Pages to files of any kind but PNG. Each page is drawn whole.
#ifndef INLAY_PIPELINE_OUTPUT_ENCODE_TEXTURES_H
#define INLAY_PIPELINE_OUTPUT_ENCODE_TEXTURES_H

#include "pipeline/run/run.h"

/** Sets `*files`, one for each page, in the run's arenas. */
inlay_status encode_textures(Run *run, Bytes **files);

#endif
