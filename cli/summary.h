// What a pack made, for people and for scripts.
#ifndef INLAY_CLI_SUMMARY_H
#define INLAY_CLI_SUMMARY_H

#include "cli/job.h"

/** One line for each atlas. */
void summary_as_text(Buffer *out, const Job *job, double seconds);
void summary_as_json(Buffer *out, const Job *job, double seconds, const inlay_log *log);
void summary_print_timings(const Job *job);

#endif
