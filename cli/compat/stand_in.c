#include "cli/compat/stand_in.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "base/unicode.h"
#include "cli/compat/python_style.h"

#include <stdio.h>

inlay_status stand_in_open(StandIn *job, const Tool *tool) {
    *job = (StandIn){tool, .build = inlay_build_create(), .log = inlay_log_create()};
    return job->build && job->log ? INLAY_OK : log_no_memory(job->log);
}

void stand_in_close(StandIn *job) {
    inlay_build_destroy(job->build);
    inlay_log_destroy(job->log);
    arena_free(&job->arena);
}

static inlay_status set_options(const StandIn *job, SheetSettings settings, inlay_options *options) {
    char padding[16];
    char row_width[16];
    snprintf(padding, sizeof padding, "%d", min_int(settings.padding, LIMIT_PAGE_SIDE));
    snprintf(row_width, sizeof row_width, "%d", min_int(settings.row_width, LIMIT_PAGE_SIDE));
    const char *const pairs[][2] = {
        {"format", job->tool->format},
        {"layout", job->tool->layout},
        {"output", job->sheet_path},
        {"padding", padding},
        {"border", padding},
        {"row-width", row_width},
        {"trim", settings.trim ? "true" : "false"},
        {"pot", settings.pot ? "true" : "false"},
        {"dedupe", "false"},
        {"find-animations", "false"},
        {"force", settings.force ? "true" : "false"},
    };
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < COUNT_OF(pairs) && status == INLAY_OK; i++) {
        status = inlay_options_set(options, pairs[i][0], pairs[i][1], job->log);
    }
    return status;
}

static const char *sprite_name(StandIn *job, const char *path) {
    const char *file_name = path_name(path);
    return arena_substring(&job->arena, file_name, (size_t)(python_suffix(file_name) - file_name));
}

// A file whose name is taken is still read, under a name that no file can have, since damage is told first.
static inlay_status add_files(StandIn *job, inlay_log *clashes) {
    TextMap names = {0};
    inlay_status status = text_map_reserve(&names, job->file_count) ? INLAY_OK : log_no_memory(job->log);
    for (size_t i = 0; i < job->file_count && status == INLAY_OK; i++) {
        const char *name = sprite_name(job, job->files[i]);
        if (name && !utf8_is_valid(name)) {
            status = log_error(job->log, INLAY_BAD_INPUT, IN_FILE(job->files[i]),
                               "its name is not UTF-8; rename the file");
            break;
        }
        size_t first = name ? text_map_add(&names, name, i) : i;
        if (first != i) {
            log_add(clashes, INLAY_ERROR, INLAY_BAD_INPUT, NOWHERE,
                    "duplicate frame name '%s': both %s and %s would have it. Rename one", name,
                    job->files[first], job->files[i]);
            name = arena_printf(&job->arena, "%s/%zu", name, i);
        }
        status =
            name ? inlay_build_add_file(job->build, name, job->files[i], job->log) : log_no_memory(job->log);
    }
    text_map_free(&names);
    return status;
}

// All but the last sentence, which is the remedy.
static int cause_length(const char *text) {
    const char *end = text + strlen(text);
    for (const char *stop = text; (stop = strstr(stop, ". ")); stop++) {
        end = stop;
    }
    return (int)(end - text);
}

static void retell(const StandIn *job, const inlay_message *message, inlay_stage stage) {
    const char *text = message->text;
    bool is_fault = message->severity == INLAY_ERROR && message->status != INLAY_NO_MEMORY;
    if (is_fault && stage == INLAY_STAGE_READ && message->file) {
        const char *advice = strstr(text, "--exclude it");
        log_add(job->log, INLAY_ERROR, message->status, NOWHERE, "unreadable image: %s (%.*s%s)",
                message->file, (int)(advice ? (size_t)(advice - text) : strlen(text)), text,
                advice ? "move it out of the folder" : "");
    } else if (is_fault && stage == INLAY_STAGE_LAYOUT) {
        log_add(job->log, INLAY_ERROR, message->status, IN_FILE(message->file), "%.*s. %s",
                cause_length(text), text, job->tool->size_remedy);
    } else {
        log_add(job->log, message->severity, message->status, IN_FILE(message->file), "%s", text);
    }
}

typedef struct Watch {
    inlay_stage reached;
    bool only_reads;
} Watch;

static bool note_stage(void *context, inlay_stage stage, size_t done, size_t total) {
    (void)done;
    (void)total;
    Watch *watch = context;
    watch->reached = stage;
    return !watch->only_reads || stage <= INLAY_STAGE_READ;
}

static inlay_status run_build(StandIn *job, const inlay_options *options, bool only_reads, inlay_log *said) {
    Watch watch = {INLAY_STAGE_SCAN, only_reads};
    memory_prefer_speed();
    inlay_build_on_progress(job->build, note_stage, &watch);
    inlay_status status = inlay_build_run(job->build, options, said);
    inlay_build_on_progress(job->build, NULL, NULL);
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(said, i)) && message->status != INLAY_CANCELLED; i++) {
        retell(job, message, watch.reached);
        if (message->status == INLAY_USAGE && message->sprite) { // the sheet would replace its source
            status = INLAY_BAD_INPUT;
        }
    }
    return status;
}

inlay_status stand_in_commit(StandIn *job) {
    inlay_log *said = inlay_log_create();
    inlay_status status = said ? inlay_build_commit(job->build, said) : log_no_memory(job->log);
    const inlay_message *message = NULL;
    for (size_t i = 0; said && (message = inlay_log_message(said, i)); i++) {
        const char *advice = strstr(message->text, "replace it with --force");
        log_add(job->log, message->severity, message->status, IN_FILE(message->file), "%.*s%s",
                (int)(advice ? (size_t)(advice - message->text) : strlen(message->text)), message->text,
                advice ? "remove it" : "");
    }
    inlay_log_destroy(said);
    return status;
}

inlay_status stand_in_run(StandIn *job, SheetSettings settings) {
    inlay_options *options = inlay_options_create();
    inlay_log *said = inlay_log_create();
    inlay_log *clashes = inlay_log_create();
    inlay_status status =
        options && said && clashes ? set_options(job, settings, options) : log_no_memory(job->log);
    status = status ? status : add_files(job, clashes);
    bool has_clashes = inlay_log_message(clashes, 0) != NULL;
    status = status ? status : run_build(job, options, has_clashes, said);
    log_append(job->log, clashes);
    inlay_log_destroy(clashes);
    inlay_log_destroy(said);
    inlay_options_destroy(options);
    return has_clashes ? INLAY_BAD_INPUT : status;
}
