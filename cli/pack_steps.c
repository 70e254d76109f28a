#include "cli/pack_steps.h"

#include "base/system.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/summary.h"

inlay_status pack_build(Invocation *invocation, const Job *job) {
    invocation->json = job_wants(job, "json");
    invocation->quiet = job_wants(job, "quiet");
    for (size_t i = 0; i < job->count; i++) {
        inlay_build_use_cache(job->builds[i], true);
    }
    ProgressBar bar = {0};
    progress_start(&bar, job->builds, invocation->quiet ? 0 : job->count);
    inlay_status status = job_run_builds(job, invocation->log);
    status = status ? status : inlay_builds_commit(job->builds, job->count, invocation->log);
    progress_erase(&bar);
    return status;
}

inlay_status pack_report(Invocation *invocation, const Job *job, double started) {
    Buffer result = {0};
    if (invocation->json) {
        summary_as_json(&result, job, system_seconds() - started, invocation->log);
    } else if (!invocation->quiet) {
        summary_as_text(&result, job, system_seconds() - started);
    }
    if (job_wants(job, "timings")) {
        summary_print_timings(job);
    }
    return report_result(invocation, &result);
}
