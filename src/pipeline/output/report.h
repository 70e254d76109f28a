// The "report" option: one web page that shows the atlases and needs no other file.
#ifndef INLAY_PIPELINE_OUTPUT_REPORT_H
#define INLAY_PIPELINE_OUTPUT_REPORT_H

#include "pipeline/result.h"

/** For atlases that all name the same report. It needs their sprites and outputs. */
inlay_status make_report(PackResults results, Arena *arena, inlay_log *log, Output *output);

#endif
