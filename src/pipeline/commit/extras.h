// The files that describe atlases and are no part of them. Each is made for all the atlases that name it.
#ifndef INLAY_PIPELINE_COMMIT_EXTRAS_H
#define INLAY_PIPELINE_COMMIT_EXTRAS_H

#include "pipeline/result.h"

inlay_status make_depfile(PackResults results, Arena *arena, inlay_log *log, Output *output);
inlay_status make_report(PackResults results, Arena *arena, inlay_log *log, Output *output);

#endif
