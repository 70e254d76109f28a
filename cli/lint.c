// inlay lint
#include "cli/findings.h"

// The art is judged as it was drawn, and where it would be placed does not matter.
static inlay_status lint(const Job *job, inlay_findings *findings, inlay_log *log) {
    inlay_options *plain = inlay_options_create();
    inlay_status status = plain ? inlay_options_set(plain, "scale", "1", log) : log_no_memory(log);
    status = status ? status : inlay_options_set(plain, "effort", "fast", log);
    for (size_t i = 0; i < job->count && status == INLAY_OK; i++) {
        status = inlay_options_override(job->options[i], plain, log);
    }
    status = status ? status
                    : inlay_builds_arrange(job->builds, (const inlay_options *const *)job->options,
                                           job->count, log);
    for (size_t i = 0; i < job->count && status == INLAY_OK; i++) {
        status = inlay_build_lint(job->builds[i], findings, log);
    }
    inlay_options_destroy(plain);
    return status;
}

static inlay_status run(Invocation *invocation) {
    Verdict verdict = {"No faults found.", "What is meant can be passed with --allow KIND, or in a rule.",
                       SIZE_MAX};
    return findings_of_job(invocation, lint, verdict);
}

const Command lint_command = {
    .name = "lint",
    .operands = "[INPUT...] [OPTIONS]",
    .summary = "Find faults and waste in the art",
    .details =
        "It takes the arguments of `inlay pack` and writes nothing. It looks for these kinds: stray-pixel,\n"
        "blank, duplicate, gap, frame-size, pivot-jump and name-clash; and on request normal-map,\n"
        "tile-size, halo, edge-contact and colors. The exit status is 1 if it finds any.\n\n"
        "Examples:\n"
        "  inlay lint sprites --allow duplicate\n"
        "  inlay lint tiles --tile-size 32 --max-colors 16 --max-halo 1\n",
    .flags = job_flags,
    .takes_options = true,
    .run = run,
};
