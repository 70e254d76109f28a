// inlay pack --watch
#include "cli/watch.h"
#include "base/hash.h"
#include "base/system.h"
#include "base/text.h"
#include "cli/pack_steps.h"
#include "cli/report.h"
#include "cli/watched_files.h"
#include "host/process.h"

#include <stdio.h>

/** The arguments and the project file are read afresh each time. */
typedef struct Round {
    Arguments arguments;
    Job job;
} Round;

typedef struct Watch {
    Invocation *invocation;
    WatchedFiles files;
    Round last; /**< The last that was built. Its builds hold the decoded pictures and compressed bands. */
    uint64_t last_said;
    inlay_log *notes; /**< Those of the last round that succeeded. */
    bool has_packed;
} Watch;

static void round_free(Round *round) {
    job_free(&round->job);
    arguments_free(&round->arguments);
}

static inlay_status round_open(const Watch *watch, Round *round) {
    inlay_log *log = watch->invocation->log;
    *round = (Round){0};
    inlay_status status = arguments_read(watch->invocation, SIZE_MAX, &round->arguments);
    status = status ? status : inlay_options_set(round->arguments.options, "watch", "true", log);
    status = status ? status : job_open(&round->arguments, &round->job, log);
    for (size_t i = 0; i < round->job.count && watch->has_packed && status == INLAY_OK; i++) {
        inlay_options *options = round->job.options[i];
        if (text_equal(inlay_options_get(options, "repack", 0), "true")) {
            status = inlay_options_set(options, "repack", "false", log);
            status = status ? status : inlay_options_set(options, "keep-layout", "true", log);
        }
    }
    return status;
}

// Any build gives the right result; the one at the same place in the project most likely has the most to
// offer.
static void take_over_builds(Job *job, Job *earlier) {
    for (size_t i = 0; i < min_size(job->count, earlier->count); i++) {
        inlay_build *fresh = job->builds[i];
        job->builds[i] = earlier->builds[i];
        earlier->builds[i] = fresh;
    }
}

static uint64_t hash_outcome(const inlay_log *log, inlay_status status) {
    Buffer text = {0};
    log_write_json(&text, log);
    uint64_t hash = hash_bytes(text.data, text.size, (uint64_t)status);
    buffer_free(&text);
    return hash;
}

// A note that still holds is not repeated at every save. Warnings are, until they are mended.
static void drop_old_notes(Watch *watch) {
    inlay_log *log = watch->invocation->log;
    inlay_log *notes = inlay_log_create();
    inlay_log *others = inlay_log_create();
    const inlay_message *message = NULL;
    for (size_t i = 0; notes && others && (message = inlay_log_message(log, i)); i++) {
        log_repeat(message->severity == INLAY_NOTE ? notes : others, message, "");
    }
    if (notes && others && watch->notes) {
        size_t first_new = 0;
        while (inlay_log_message(watch->notes, first_new)) {
            first_new++;
        }
        log_append_news(watch->notes, notes, "");
        inlay_log_clear(log);
        log_append(log, others);
        while ((message = inlay_log_message(watch->notes, first_new++))) {
            log_repeat(log, message, "");
        }
    }
    inlay_log_destroy(others);
    inlay_log_destroy(watch->notes);
    watch->notes = notes;
}

// A round that wrote nothing, and has nothing new to say, is passed over in silence.
static void tell(Watch *watch, inlay_status status, double started) {
    Invocation *invocation = watch->invocation;
    const Job *job = &watch->last.job;
    uint64_t outcome = hash_outcome(invocation->log, status);
    bool is_news = outcome != watch->last_said;
    for (size_t i = 0; i < job->count && status == INLAY_OK; i++) {
        const inlay_build *variant = NULL;
        for (size_t j = 0; (variant = inlay_build_variant(job->builds[i], j)); j++) {
            is_news |= inlay_build_summary(variant)->written_count > 0;
        }
    }
    if (status == INLAY_OK && !invocation->json) {
        drop_old_notes(watch);
    }
    if (is_news) {
        report_end(invocation, status ? status : pack_report(invocation, job, started));
    }
    bool is_talkative = is_news && !invocation->quiet && !invocation->json;
    if (is_talkative && status != INLAY_OK) {
        fputs("The outputs were left as they were. Waiting for a change.\n", stderr);
    } else if (is_talkative && !watch->has_packed) {
        fputs("Watching for changes. Ctrl+C ends it.\n", stderr);
    }
    watch->has_packed |= status == INLAY_OK;
    watch->last_said = outcome;
    inlay_log_clear(invocation->log);
}

// Gives a failure only if no change to a file can mend it.
static inlay_status go_round(Watch *watch) {
    double started = system_seconds();
    Round round;
    inlay_status status = round_open(watch, &round);
    bool is_open = status == INLAY_OK;
    bool may_have_missed = watched_files_follow(&watch->files, is_open ? &round.job : &watch->last.job);
    if (may_have_missed) {
        inlay_log_clear(watch->invocation->log);
    }
    if (is_open && !may_have_missed) {
        take_over_builds(&round.job, &watch->last.job);
        round_free(&watch->last);
        watch->last = round;
        status = pack_build(watch->invocation, &round.job);
    } else {
        round_free(&round);
    }
    if (may_have_missed || (status == INLAY_USAGE && !watch->files.project && !watch->has_packed)) {
        return may_have_missed ? INLAY_OK : status;
    }
    tell(watch, status, started);
    watched_files_learn(&watch->files, &watch->last.job, status == INLAY_OK);
    if (!watched_files_follow(&watch->files, &watch->last.job) && !watch->files.failed) {
        watched_files_wait(&watch->files);
    }
    return watch->files.failed ? log_no_memory(watch->invocation->log) : INLAY_OK;
}

inlay_status pack_and_watch(Invocation *invocation, const char *project) {
    Watch watch = {invocation, {project}};
    inlay_status status = INLAY_OK;
    process_catch_interrupts();
    inlay_log_clear(invocation->log);
    while (status == INLAY_OK && !process_was_interrupted()) {
        status = go_round(&watch);
    }
    inlay_log_destroy(watch.notes);
    round_free(&watch.last);
    watched_files_free(&watch.files);
    return status;
}
