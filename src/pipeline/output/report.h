// The "report" option: one web page that shows the atlases and needs no other file.
#ifndef INLAY_PIPELINE_OUTPUT_REPORT_H
#define INLAY_PIPELINE_OUTPUT_REPORT_H

#include "pipeline/run/handle.h"

/** Needs the outputs. Builds that name the same file share it, and the first one's run holds it. */
inlay_status make_reports(inlay_build *const *builds, size_t count, inlay_log *log);

#endif
