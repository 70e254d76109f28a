// inlay check
#include "cli/findings.h"

// One new sprite can move thousands.
enum { MOST_LISTED = 20 };

static inlay_status check(const Job *job, inlay_findings *findings, inlay_log *log) {
    inlay_status status = job_run_builds(job, log);
    return status ? status : inlay_builds_check(job->builds, job->count, findings, log);
}

static inlay_status run(Invocation *invocation) {
    Verdict verdict = {"The outputs are up to date.",
                       "`inlay pack` with the same arguments renews the outputs, if they are within budget.",
                       MOST_LISTED};
    return findings_of_job(invocation, check, verdict);
}

const Command check_command = {
    .name = "check",
    .operands = "[INPUT...] [OPTIONS]",
    .summary = "Tell whether the outputs are stale or wrong, and write nothing",
    .details =
        "It takes the arguments of `inlay pack`, rebuilds each sprite from the outputs on disk and compares\n"
        "it with its source. The exit status is 1 if anything is missing, stale, wrong or over budget.\n\n"
        "Examples:\n"
        "  inlay check                                     Check ./inlay.json\n"
        "  inlay check sprites -o dist/game --budget pages=2,gpu=32MB\n",
    .flags = job_flags,
    .takes_options = true,
    .run = run,
};
