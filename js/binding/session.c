// What js/src/runtime/session.js calls for the package's `pack` and `unpack`. An instance has one session,
// which keeps the builds of its last pack. Requests and answers are JSON; an answer lasts until the next
// call.
#include "base/json.h"
#include "base/memory_files.h"
#include "base/path.h"
#include "cli/job.h"
#include "host/system.h"
#include "host/wasm/imports.h"
#include "project/options.h"

#include <stdlib.h>

/** False cancels. */
bool IMPORTED(progress)(const char *stage, size_t done, size_t total);

/** The bytes are only lent. */
void IMPORTED(take_file)(const char *path, const uint8_t *data, size_t size);

// Messages name the objects that the caller gave as if they were these files.
#define PROJECT_OBJECT "<options>"
#define OVERRIDES_OBJECT "<overrides>"

typedef struct Packing {
    Job job;
    Arena arena;
} Packing;

static Host in_memory;
static Packing last;
static Buffer answer;
static _Thread_local bool is_session_thread;
static atomic_bool is_cancelled;

static const Host *memory_host(void) {
    if (!in_memory.files) {
        in_memory = system_host;
        in_memory.storage = NULL;
        in_memory.files = memory_files_create(NULL);
    }
    return in_memory.files ? &in_memory : NULL;
}

/** A file that has these bytes already is left alone, so that it is not decoded again. */
int EXPORTED(session_put_file)(const char *path, const uint8_t *data, size_t size);
int session_put_file(const char *path, const uint8_t *data, size_t size) {
    FileToWrite file = {path, &(Bytes){data, size}, 1};
    if (!memory_host()) {
        return ENOMEM;
    }
    return file_is_written(in_memory.files, &file)
               ? 0
               : files_write_together(in_memory.files, &file, 1, &(size_t){0});
}

/** Or an empty folder. */
int EXPORTED(session_remove_file)(const char *path);
int session_remove_file(const char *path) {
    return memory_host() ? file_remove(in_memory.files, path) : ENOMEM;
}

// Several atlases tell of their progress on other threads too, which cannot reach the caller.
static bool tell_progress(void *user, inlay_stage stage, size_t done, size_t total) {
    (void)user;
    if (is_session_thread && !js_progress(inlay_stage_name(stage), done, total)) {
        is_cancelled = true;
    }
    return !is_cancelled;
}

static const char *text_of(const Json *request, const char *key) {
    const Json *member = find_member(request, key);
    return member ? member->text : NULL;
}

static inlay_texts texts_of(const Json *request, const char *key, Arena *arena) {
    const Json *list = find_member(request, key);
    const char **items = ARENA_ARRAY(arena, const char *, list->count + 1);
    size_t count = 0;
    for (const Json *item = list->first; items && item; item = item->next) {
        items[count++] = item->text;
    }
    return (inlay_texts){items, count};
}

// A request with no "cwd" is for the files in memory.
static inlay_status open_request(const char *text, Arena *arena, const Json **request, const Host **host,
                                 inlay_log *log) {
    JsonDocument document = {0};
    inlay_status status =
        json_read((Bytes){(const uint8_t *)text, strlen(text)}, PROJECT_OBJECT, arena, &document, log);
    if (status != INLAY_OK) {
        return status;
    }
    *request = document.root;
    const char *folder = text_of(*request, "cwd");
    *host = folder ? &system_host : memory_host();
    int error = folder ? files_enter_folder(&disk_files, folder) : 0;
    if (error) {
        return log_error(log, INLAY_NOT_FOUND, IN_FILE(folder),
                         "cannot be the current folder: %s; give another as \"cwd\"", file_error_text(error));
    }
    return *host ? INLAY_OK : log_no_memory(log);
}

static void start_answer(void) {
    is_session_thread = true;
    is_cancelled = false;
    buffer_free(&answer);
    buffer_char(&answer, '{');
}

// NULL if memory has run out.
static const char *end_answer(inlay_status status, inlay_log *log) {
    json_int(&answer, "\"status\":", status);
    json_text(&answer, ",\"code\":", inlay_status_name(status));
    buffer_text(&answer, ",\"messages\":");
    log_write_json(&answer, log);
    buffer_char(&answer, '}');
    inlay_log_destroy(log);
    const char *text = buffer_string(&answer);
    return answer.failed ? NULL : text;
}

static void next_item(size_t index) {
    buffer_text(&answer, index ? "," : "");
}

// Packing

static inlay_status parse_object(const Host *host, const char *text, const char *name,
                                 inlay_project **project, inlay_log *log) {
    return inlay_project_parse_with(host, text, strlen(text), name, project, log);
}

// They are read as a project, so that values take the same forms. That also settles an output, which must go.
static inlay_status read_overrides(const Host *host, const char *text, inlay_project **overrides,
                                   inlay_log *log) {
    inlay_status status = parse_object(host, text, OVERRIDES_OBJECT, overrides, log);
    if (status != INLAY_OK) {
        return status;
    }
    inlay_options *options = inlay_project_options(*overrides, 0);
    const Json *given = options->project->document.root;
    for (size_t i = 0; option_at(i); i++) {
        if (!find_member(given, option_at(i)->info.name)) {
            options_reset(options, option_at(i));
        }
    }
    static const char *const others[] = {"atlases", "rules", "animations", "name"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (find_member(given, others[i])) {
            return log_error(log, INLAY_USAGE, NOWHERE,
                             "\"overrides\" takes only options; put \"%s\" in the project", others[i]);
        }
    }
    return INLAY_OK;
}

static inlay_status open_job(Packing *packing, const Json *request, inlay_log *log) {
    Job *job = &packing->job;
    const char *path = text_of(request, "path");
    inlay_texts chosen = texts_of(request, "atlases", &packing->arena);
    inlay_project *overrides = NULL;
    inlay_status status =
        !chosen.items ? log_no_memory(log)
        : path        ? inlay_project_load_with(job->host, path, &job->project, log)
               : parse_object(job->host, text_of(request, "project"), PROJECT_OBJECT, &job->project, log);
    status = status ? status : read_overrides(job->host, text_of(request, "overrides"), &overrides, log);
    status = status ? status
                    : job_choose_atlases(job, path ? path : PROJECT_OBJECT, chosen,
                                         inlay_project_options(overrides, 0), &packing->arena, log);
    inlay_project_destroy(overrides);
    return status;
}

static void describe_variant(const inlay_build *variant) {
    json_number(&answer, "{\"scale\":", inlay_build_scale(variant));
    json_text(&answer, ",\"companion\":", inlay_build_companion(variant));
    json_number(&answer, ",\"occupancy\":", inlay_build_summary(variant)->occupancy);
    buffer_text(&answer, ",\"pages\":[");
    for (size_t i = 0; inlay_build_page(variant, i); i++) {
        next_item(i);
        json_text(&answer, "{\"path\":", inlay_build_output(variant, i)->path);
        json_int(&answer, ",\"w\":", inlay_build_page(variant, i)->size.w);
        json_int(&answer, ",\"h\":", inlay_build_page(variant, i)->size.h);
        buffer_char(&answer, '}');
    }
    buffer_text(&answer, "],\"files\":[");
    for (size_t i = 0; inlay_build_output(variant, i); i++) {
        json_text(&answer, i ? "," : "", inlay_build_output(variant, i)->path);
    }
    buffer_text(&answer, "]}");
}

static void describe_atlas(const char *name, const inlay_options *options, const inlay_build *build) {
    json_text(&answer, "{\"name\":", name);
    buffer_text(&answer, ",\"formats\":[");
    for (size_t i = 0; inlay_options_get(options, "format", i); i++) {
        json_text(&answer, i ? "," : "", inlay_options_get(options, "format", i));
    }
    buffer_text(&answer, "],\"sprites\":[");
    for (size_t i = 0; inlay_build_frame(build, i); i++) {
        json_text(&answer, i ? "," : "", inlay_build_frame(build, i)->name);
    }
    buffer_text(&answer, "],\"animations\":[");
    for (size_t i = 0; inlay_build_animation(build, i); i++) {
        json_text(&answer, i ? "," : "", inlay_build_animation(build, i)->name);
    }
    buffer_text(&answer, "],\"variants\":[");
    for (size_t i = 0; inlay_build_variant(build, i); i++) {
        next_item(i);
        describe_variant(inlay_build_variant(build, i));
    }
    buffer_text(&answer, "]}");
}

static void describe_job(const Job *job, bool has_results) {
    buffer_text(&answer, "\"atlases\":[");
    for (size_t i = 0; has_results && i < job->count; i++) {
        next_item(i);
        describe_atlas(job->names[i], job->options[i], job->builds[i]);
    }
    buffer_text(&answer, "],\"inputs\":[");
    for (size_t i = 0, count = 0; i < job->count; i++) {
        for (size_t j = 0; inlay_build_input(job->builds[i], j); j++) {
            json_text(&answer, count++ ? "," : "", inlay_build_input(job->builds[i], j));
        }
    }
    buffer_text(&answer, "],");
}

static inlay_status hand_over_outputs(const Job *job, inlay_log *log) {
    for (size_t i = 0; i < job->count; i++) {
        for (const inlay_build *own = job->builds[i]; own; own = inlay_build_variant(own, 1)) {
            for (size_t j = 0; inlay_build_output(own, j); j++) {
                const inlay_output *output = inlay_build_output(own, j);
                uint8_t *bytes = malloc(output->size + 1);
                if (!bytes) {
                    return log_no_memory(log);
                }
                inlay_build_copy_output(own, j, bytes);
                js_take_file(output->path, bytes, output->size);
                free(bytes);
            }
        }
    }
    return INLAY_OK;
}

static void packing_free(Packing *packing) {
    job_free(&packing->job);
    arena_free(&packing->arena);
}

/** Makes the outputs and hands them over. Nothing is written. */
const char *EXPORTED(session_pack)(const char *text);
const char *session_pack(const char *text) {
    inlay_log *log = inlay_log_create();
    Packing packing = {0};
    const Json *request = NULL;
    start_answer();
    inlay_status status = open_request(text, &packing.arena, &request, &packing.job.host, log);
    status = status ? status : open_job(&packing, request, log);
    if (status != INLAY_OK) {
        packing_free(&packing);
        return end_answer(status, log);
    }
    if (packing.job.host == last.job.host) {
        job_take_builds(&packing.job, &last.job);
    }
    packing_free(&last);
    last = packing;
    for (size_t i = 0; i < last.job.count; i++) {
        inlay_build_on_progress(last.job.builds[i], tell_progress, NULL);
    }
    status = job_run_builds(&last.job, log);
    for (size_t i = 0; i < last.job.count && status == INLAY_OK && !find_member(request, "writes"); i++) {
        status = inlay_build_check_budget(last.job.builds[i], log);
    }
    status = status ? status : hand_over_outputs(&last.job, log);
    describe_job(&last.job, status == INLAY_OK);
    return end_answer(status, log);
}

/** Writes what the last pack made. */
const char *EXPORTED(session_commit)(void);
const char *session_commit(void) {
    inlay_log *log = inlay_log_create();
    start_answer();
    return end_answer(inlay_builds_commit(last.job.builds, last.job.count, log), log);
}

static void describe_options(const inlay_options *options) {
    buffer_text(&answer, ",\"options\":{");
    for (size_t i = 0, count = 0; inlay_option(i); i++) {
        const char *name = inlay_option(i)->name;
        if (inlay_options_is_set(options, name)) {
            json_text(&answer, count++ ? "," : "", name);
            buffer_text(&answer, ":[");
            for (size_t j = 0; inlay_options_get(options, name, j); j++) {
                json_text(&answer, j ? "," : "", inlay_options_get(options, name, j));
            }
            buffer_char(&answer, ']');
        }
    }
    buffer_char(&answer, '}');
}

/** Reads a project file, but none of its art. */
const char *EXPORTED(session_describe)(const char *text);
const char *session_describe(const char *text) {
    inlay_log *log = inlay_log_create();
    Arena arena = {0};
    const Json *request = NULL;
    const Host *host = NULL;
    inlay_project *project = NULL;
    start_answer();
    inlay_status status = open_request(text, &arena, &request, &host, log);
    status = status ? status : inlay_project_load_with(host, text_of(request, "path"), &project, log);
    buffer_text(&answer, "\"atlases\":[");
    for (size_t i = 0; project && inlay_project_atlas_name(project, i); i++) {
        json_text(&answer, i ? ",{\"name\":" : "{\"name\":", inlay_project_atlas_name(project, i));
        describe_options(inlay_project_options(project, i));
        buffer_char(&answer, '}');
    }
    buffer_text(&answer, "],");
    inlay_project_destroy(project);
    arena_free(&arena);
    return end_answer(status, log);
}

// Unpacking

typedef struct Listing {
    const Files *files;
    const char *folder;
    Arena *arena;
    int error;
} Listing;

static bool hand_over_entry(void *context, const char *name, FileKind kind) {
    Listing *listing = context;
    const char *path = path_join(listing->arena, listing->folder, name);
    Bytes content = {0};
    if (!path) {
        listing->error = ENOMEM;
    } else if (kind == FILE_FOLDER) {
        Listing inner = {listing->files, path, listing->arena};
        int error = folder_list(listing->files, path, hand_over_entry, &inner);
        listing->error = error ? error : inner.error;
    } else if (memory_files_content(listing->files, path, &content) == 0) {
        js_take_file(path, content.data, content.size);
    }
    return !listing->error;
}

static void describe_unpacked(const inlay_atlas *atlas) {
    buffer_text(&answer, "\"sprites\":[");
    for (size_t i = 0; inlay_atlas_frame(atlas, i); i++) {
        json_text(&answer, i ? "," : "", inlay_atlas_frame(atlas, i)->name);
    }
    buffer_text(&answer, "],\"animations\":[");
    for (size_t i = 0; inlay_atlas_animation(atlas, i); i++) {
        json_text(&answer, i ? "," : "", inlay_atlas_animation(atlas, i)->name);
    }
    buffer_text(&answer, "],");
}

/** On the disk it writes the sprites. In memory it hands over all that is then in their folder. */
const char *EXPORTED(session_unpack)(const char *text);
const char *session_unpack(const char *text) {
    inlay_log *log = inlay_log_create();
    Arena arena = {0};
    const Json *request = NULL;
    const Host *host = NULL;
    inlay_atlas *atlas = NULL;
    start_answer();
    inlay_status status = open_request(text, &arena, &request, &host, log);
    inlay_texts paths = status ? (inlay_texts){0} : texts_of(request, "paths", &arena);
    status = status         ? status
             : !paths.items ? log_no_memory(log)
                            : inlay_atlas_open_with(host, paths.items, paths.count, &atlas, log);
    if (status == INLAY_OK) {
        Listing listing = {host->files, text_of(request, "output"), &arena};
        status = inlay_atlas_unpack(atlas, listing.folder, find_member(request, "force"), log);
        if (status == INLAY_OK && host == &in_memory &&
            (folder_list(host->files, listing.folder, hand_over_entry, &listing) || listing.error)) {
            status = log_no_memory(log);
        }
        describe_unpacked(atlas);
    }
    inlay_atlas_destroy(atlas);
    arena_free(&arena);
    return end_answer(status, log);
}
