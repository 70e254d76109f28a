// From a command's arguments to the atlases that they describe.
#ifndef INLAY_CLI_JOB_H
#define INLAY_CLI_JOB_H

#include "cli/command.h"

typedef struct Job {
    const inlay_host *host;
    inlay_project *project; /**< NULL if the inputs were given directly. */
    size_t count;
    const char **names; /**< NULL entries without a project. */
    inlay_options **options;
    inlay_build **builds;
} Job;

/** The flags that job_open reads. */
extern const Flag job_flags[];

/** Sets `*path` to the project file that is named, or with no operands to the usual one if it exists. */
inlay_status job_find_project(const Arguments *arguments, const char **path, inlay_log *log);

/** Adds the operands to the option "input". */
inlay_status job_set_inputs(Arguments *arguments, inlay_log *log);

/** Free the job, before its arguments, whether or not it succeeds. */
inlay_status job_open(Arguments *arguments, Job *job, inlay_log *log);
void job_free(Job *job);

/**
 * For a job that has only its host and project, which is at `path`: adds the atlases of these names, or with
 * none all. Free the job before the arena.
 */
inlay_status job_choose_atlases(Job *job, const char *path, inlay_texts chosen,
                                const inlay_options *overrides, Arena *arena, inlay_log *log);

/** Swaps builds with an earlier job, whose builds hold its decoded pictures and compressed bands. */
void job_take_builds(Job *job, Job *earlier);

/** Runs all its builds. Nothing is written. */
inlay_status job_run_builds(const Job *job, inlay_log *log);

/** Whether a switch, such as "quiet", is on. */
bool job_wants(const Job *job, const char *name);

#endif
