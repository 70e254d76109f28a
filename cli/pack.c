// inlay pack, once or after every change.
#include "base/containers.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "cli/job.h"
#include "cli/report.h"
#include "cli/summary.h"
#include "editor/core/file_kinds.h"
#include "editor/server/watching.h"
#include "host/system.h"
#include "host/watcher.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { BAR_WIDTH = 30, SWEEP_WIDTH = 6 };

static const double FIRST_DELAY = 0.25;
static const double REDRAW_DELAY = 0.08;

/** It appears only on a terminal, and only when the work turns out to be long. */
typedef struct ProgressBar {
    atomic_bool is_busy; /**< Several atlases may report at once. */
    double next_draw;
    unsigned draw_count;
} ProgressBar;

static void draw(unsigned draw_count, inlay_stage stage, size_t done, size_t total) {
    char cells[BAR_WIDTH + 1] = {0};
    for (size_t i = 0; i < BAR_WIDTH; i++) {
        // Work of unknown length gets a block that sweeps along.
        bool is_filled = total ? i * total < done * BAR_WIDTH
                               : (i + BAR_WIDTH - draw_count % BAR_WIDTH) % BAR_WIDTH < SWEEP_WIDTH;
        cells[i] = is_filled ? '#' : '-';
    }
    Buffer line = {0}; // written at once, or it would flicker
    buffer_printf(&line, "\r%-6s [%s]", inlay_stage_name(stage), cells);
    if (total) {
        buffer_printf(&line, " %3zu%%", done * 100 / total);
    }
    buffer_text(&line, "\033[K");
    terminal_write(buffer_string(&line), stderr);
    buffer_free(&line);
}

static bool update(void *user, inlay_stage stage, size_t done, size_t total) {
    ProgressBar *bar = user;
    if (!atomic_exchange(&bar->is_busy, true)) {
        double now = system_seconds();
        if (now >= bar->next_draw) {
            draw(bar->draw_count++, stage, done, total);
            bar->next_draw = now + REDRAW_DELAY;
        }
        bar->is_busy = false;
    }
    return true;
}

// Builds the job's atlases and commits them. Messages stay in the log.
static inlay_status pack_build(Invocation *invocation, const Job *job) {
    invocation->json = job_wants(job, "json");
    invocation->quiet = job_wants(job, "quiet");
    ProgressBar bar = {.next_draw = system_seconds() + FIRST_DELAY};
    for (size_t i = 0; i < job->count; i++) {
        inlay_build_use_cache(job->builds[i], true);
        if (!invocation->quiet && terminal_is_interactive()) {
            inlay_build_on_progress(job->builds[i], update, &bar);
        }
    }
    inlay_status status = job_run_builds(job, invocation->log);
    status = status ? status : inlay_builds_commit(job->builds, job->count, invocation->log);
    if (bar.draw_count) {
        terminal_write("\r\033[K", stderr);
    }
    return status;
}

static inlay_status pack_report(Invocation *invocation, const Job *job, double started) {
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

enum { RECORD_POLL_MILLISECONDS = 100 };

/** All that a job's outputs are made from. */
typedef struct WatchedFiles {
    const char *project; /**< NULL if the inputs are given directly. */
    Watcher *watcher;
    Arena arena;
    PathList others;  /**< Read by the last run, but not noticed by watching the inputs, as scripts are. */
    PathList records; /**< Outputs that are also read, as the lock is. Writing them is no news. */
    uint64_t record_stamps;
    bool failed; /**< Memory ran out. */
} WatchedFiles;

// Somebody may have changed it since the commit, so its stamp counts only if it still has our bytes.
static void add_record(WatchedFiles *files, const inlay_build *build, size_t index) {
    while (index >= inlay_build_summary(build)->output_count) { // it counts through the variants
        index -= inlay_build_summary(build)->output_count;
        build = inlay_build_variant(build, 1);
    }
    const inlay_output *output = inlay_build_output(build, index);
    uint64_t stamp = watch_stamp(output->path);
    uint8_t *bytes = arena_alloc(&files->arena, output->size + 1);
    files->failed |= !bytes || !inlay_build_copy_output(build, index, bytes);
    if (!files->failed &&
        file_is_written(&disk_files, &(FileToWrite){output->path, &(Bytes){bytes, output->size}, 1})) {
        files->record_stamps += stamp;
    }
    path_list_add(&files->records, arena_text(&files->arena, output->path));
}

static void learn_from(WatchedFiles *files, const inlay_build *build, const inlay_options *options,
                       bool was_committed) {
    PathList inputs = {0};
    TextMap outputs = {0};
    watch_list_add_inputs(&inputs, options);
    size_t count = 0;
    for (const inlay_build *own = build; was_committed && own; own = inlay_build_variant(own, 1)) {
        for (size_t i = 0; inlay_build_output(own, i); i++) {
            files->failed |=
                text_map_add(&outputs, inlay_build_output(own, i)->path, count++) == TEXT_MAP_MISSING;
        }
    }
    const char *path = NULL;
    for (size_t i = 0; (path = inlay_build_input(build, i)); i++) {
        size_t output = text_map_find(&outputs, path);
        if (watch_list_covers(&inputs, path)) {
            continue;
        }
        if (output == TEXT_MAP_MISSING) {
            path_list_add(&files->others, arena_text(&files->arena, path));
        } else {
            add_record(files, build, output);
        }
    }
    files->failed |= inputs.failed || files->others.failed || files->records.failed;
    text_map_free(&outputs);
    free(inputs.items);
}

static void watched_files_learn(WatchedFiles *files, const Job *job, bool was_committed) {
    arena_free(&files->arena);
    files->others.count = files->records.count = 0;
    files->record_stamps = 0;
    for (size_t i = 0; i < job->count; i++) {
        learn_from(files, job->builds[i], job->options[i], was_committed);
    }
}

// True if what is watched is not as before, so that a change may have been missed.
static bool watched_files_follow(WatchedFiles *files, const Job *job) {
    PathList roots = {0};
    if (files->project) {
        path_list_add(&roots, files->project);
    }
    for (size_t i = 0; i < job->count; i++) {
        watch_list_add_inputs(&roots, job->options[i]);
    }
    for (size_t i = 0; i < files->others.count; i++) {
        path_list_add(&roots, files->others.items[i]);
    }
    size_t count = texts_sort_unique(roots.items, roots.count);
    files->watcher = files->watcher ? files->watcher : watcher_create(is_image_name);
    uint64_t before = files->watcher ? watcher_roots_hash(files->watcher) : 0;
    files->failed |= roots.failed || !files->watcher || !watcher_watch(files->watcher, roots.items, count);
    free(roots.items);
    return !files->failed && watcher_roots_hash(files->watcher) != before;
}

// Returns after a change or an interrupt.
static void watched_files_wait(WatchedFiles *files) {
    while (!process_was_interrupted() && !watcher_has_changed(files->watcher)) {
        uint64_t stamps = 0;
        for (size_t i = 0; i < files->records.count; i++) {
            stamps += watch_stamp(files->records.items[i]);
        }
        if (stamps != files->record_stamps) {
            process_sleep(RECORD_POLL_MILLISECONDS); // for its writer to finish
            return;
        }
        watcher_wait(files->watcher, RECORD_POLL_MILLISECONDS);
    }
}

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
    inlay_status status = arguments_read(watch->invocation, &round->arguments);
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
        log_append_unseen(watch->notes, notes, "");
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
static void report_round(Watch *watch, inlay_status status, double started) {
    Invocation *invocation = watch->invocation;
    const Job *job = &watch->last.job;
    uint64_t outcome = hash_outcome(invocation->log, status);
    bool is_news = outcome != watch->last_said;
    for (size_t i = 0; i < job->count && status == INLAY_OK; i++) {
        for (const inlay_build *own = job->builds[i]; own; own = inlay_build_variant(own, 1)) {
            is_news |= inlay_build_summary(own)->written_count > 0;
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
static inlay_status run_round(Watch *watch) {
    double started = system_seconds();
    Round round;
    inlay_status status = round_open(watch, &round);
    bool is_open = status == INLAY_OK;
    bool may_have_missed = watched_files_follow(&watch->files, is_open ? &round.job : &watch->last.job);
    if (may_have_missed) {
        inlay_log_clear(watch->invocation->log);
    }
    if (is_open && !may_have_missed) {
        job_take_builds(&round.job, &watch->last.job);
        round_free(&watch->last);
        watch->last = round;
        status = pack_build(watch->invocation, &round.job);
    } else {
        round_free(&round);
    }
    if (may_have_missed || (status == INLAY_USAGE && !watch->files.project && !watch->has_packed)) {
        return may_have_missed ? INLAY_OK : status;
    }
    report_round(watch, status, started);
    watched_files_learn(&watch->files, &watch->last.job, status == INLAY_OK);
    if (!watched_files_follow(&watch->files, &watch->last.job) && !watch->files.failed) {
        watched_files_wait(&watch->files);
    }
    return watch->files.failed ? log_no_memory(watch->invocation->log) : INLAY_OK;
}

static inlay_status pack_and_watch(Invocation *invocation, const char *project) {
    Watch watch = {invocation, {project}};
    inlay_status status = INLAY_OK;
    process_catch_interrupts();
    inlay_log_clear(invocation->log);
    while (status == INLAY_OK && !process_was_interrupted()) {
        status = run_round(&watch);
    }
    inlay_log_destroy(watch.notes);
    round_free(&watch.last);
    watcher_destroy(watch.files.watcher);
    path_list_free(&watch.files.others);
    path_list_free(&watch.files.records);
    arena_free(&watch.files.arena);
    return status;
}

static inlay_status run(Invocation *invocation, Arguments *arguments) {
    double started = system_seconds();
    const char *project = NULL;
    inlay_status status = job_find_project(arguments, &project, invocation->log);
    if (status != INLAY_OK) {
        return status;
    }
    Job job;
    status = job_open(arguments, &job, invocation->log);
    // A project file with a fault in it can be mended while it is watched.
    bool watches = status == INLAY_OK
                       ? job_wants(&job, "watch")
                       : project && file_kind(&disk_files, project) == FILE_REGULAR &&
                             text_equal(inlay_options_get(arguments->options, "watch", 0), "true");
    if (watches) {
        status = pack_and_watch(invocation, project);
    } else {
        memory_prefer_speed();
        status = status ? status : pack_build(invocation, &job);
        status = status ? status : pack_report(invocation, &job, started);
    }
    job_free(&job);
    return status;
}

const Command pack_command = {
    .name = "pack",
    .operands = "[INPUT...] [OPTIONS]",
    .summary = "Pack images into atlas pages and their data",
    .details =
        "An input is a folder, an image, an atlas's data file or a project file. With none, it is "
        "./inlay.json.\n"
        "Flags override the project file, and each switch has a --no- form.\n\n"
        "Examples:\n"
        "  inlay pack sprites                              Write atlas.png and atlas.json\n"
        "  inlay pack sprites -o dist/game --pivot BC      Name the output, and stand sprites on their feet\n"
        "  inlay pack art --exclude '*_old' --max-size 2048 --pot --rotate\n"
        "  inlay pack tiles --layout grid --no-trim --no-dedupe --extrude 1\n",
    .flags = job_flags,
    .takes_options = true,
    .most_operands = SIZE_MAX,
    .run = run,
};
