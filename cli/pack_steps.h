// The steps of `inlay pack`, which --watch repeats.
#ifndef INLAY_CLI_PACK_STEPS_H
#define INLAY_CLI_PACK_STEPS_H

#include "cli/job.h"

/** Builds the job's atlases and commits them. Messages stay in the log. */
inlay_status pack_build(Invocation *invocation, const Job *job);
inlay_status pack_report(Invocation *invocation, const Job *job, double started);

#endif
