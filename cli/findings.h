// Printing what check, diff and lint find.
#ifndef INLAY_CLI_FINDINGS_H
#define INLAY_CLI_FINDINGS_H

#include "cli/job.h"

typedef struct Verdict {
    const char *all_clear;      /**< The last line if nothing was found. */
    const char *remedy;         /**< Otherwise, what follows the counts. */
    size_t most_of_a_kind;      /**< That the text lists. */
    const char *const *allowed; /**< Kinds to pass over, up to a NULL; or NULL. */
} Verdict;

/** Gives INLAY_CHECK_FAILED if there are any findings. */
inlay_status findings_report(Invocation *invocation, const inlay_findings *findings, Verdict verdict);

typedef inlay_status (*Review)(const Job *job, inlay_findings *findings, inlay_log *log);

/** The whole of a command that takes the arguments of pack, and reports what `review` finds. */
inlay_status findings_of_job(Invocation *invocation, Review review, Verdict verdict);

#endif
