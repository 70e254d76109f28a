#include "cli/compat/single_sheet.h"

#include "base/containers.h"
#include "base/file.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/compat/python_style.h"
#include "host/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { PNG_WIDTH_AT = 16, PNG_HEIGHT_AT = 20, PNG_SIZE_END = 24 };

typedef struct Entry {
    const char *path;
    FileKind kind;
} Entry;

typedef struct Listing {
    SheetJob *job;
    Entry *entries;
    size_t count, capacity;
    bool lacks_memory;
} Listing;

inlay_status sheet_job_choose_folder(SheetJob *job, const char *typed) {
    if (!(job->folder = python_path(&job->arena, typed))) {
        return log_no_memory(job->log);
    }
    return file_kind(&disk_files, job->folder) == FILE_FOLDER
               ? INLAY_OK
               : log_error(job->log, INLAY_NOT_FOUND, NOWHERE, "not a directory: %s",
                           sheet_job_folder_label(job));
}

static bool has_suffix_among(const char *path, const char *const *suffixes) {
    return text_is_among_any_case(python_suffix(path), suffixes);
}

static bool is_named_like_an_image(const char *name) {
    size_t i = 0;
    while (inlay_codec(i) && !has_suffix_among(name, inlay_codec(i)->extensions)) {
        i++;
    }
    // macOS keeps a file's attributes under a name that starts with "._".
    return inlay_codec(i) && !inlay_codec(i)->is_working_file && !text_starts_with(name, "._");
}

static bool note_entry(void *context, const char *name, FileKind kind) {
    Listing *listing = context;
    if (kind == FILE_FOLDER || !is_named_like_an_image(name)) {
        return true;
    }
    const char *path = path_join(&listing->job->arena, listing->job->folder, name);
    listing->lacks_memory =
        !path || !ARRAY_ADD(NULL, listing->entries, listing->count, listing->capacity, (Entry){path, kind});
    return !listing->lacks_memory;
}

static bool json_has(const Json *value, const char *keys, const char *wanted) {
    while (value && *keys) {
        size_t length = strcspn(keys, "/");
        value = value->type == JSON_OBJECT ? value->first : NULL;
        while (value && (strncmp(value->key, keys, length) != 0 || value->key[length])) {
            value = value->next;
        }
        keys += length + (keys[length] == '/');
    }
    return value && (!wanted || (value->text && text_equal(value->text, wanted)));
}

static bool json_has_side(const Json *root, const char *keys, const uint8_t *big_endian) {
    char digits[16];
    uint32_t side = 0;
    for (size_t i = 0; i < sizeof side; i++) {
        side = side << 8 | big_endian[i];
    }
    snprintf(digits, sizeof digits, "%lu", (unsigned long)side);
    return json_has(root, keys, digits);
}

// The original tools leave no mark in their sheets, so the JSON beside one must vouch for it.
static bool is_old_sheet(const SheetJob *job) {
    const SheetKeys *keys = &job->tool->keys;
    uint8_t start[PNG_SIZE_END] = {0};
    size_t size = 0;
    Scratch scratch = {0};
    Arena arena = {0};
    Bytes text;
    JsonDocument data;
    bool is_old = file_read_start(&disk_files, job->sheet_path, start, sizeof start, &size) == 0 &&
                  file_read(&disk_files, job->data_path, INT32_MAX, &scratch, &text, NULL) == 0 &&
                  json_read(text, job->data_path, &arena, &data, NULL) == INLAY_OK &&
                  json_has(data.root, keys->mark, keys->mark_text) &&
                  json_has(data.root, keys->image, path_name(job->sheet_path)) &&
                  json_has_side(data.root, keys->width, start + PNG_WIDTH_AT) &&
                  json_has_side(data.root, keys->height, start + PNG_HEIGHT_AT);
    arena_free(&arena);
    scratch_free(&scratch);
    return is_old;
}

// A link to the sheet under another name is left to the build's own guard.
static bool is_the_sheet(const SheetJob *job, const char *path) {
    FileInfo sheet;
    FileInfo file;
    return text_equal_any_case(path_name(path), path_name(job->sheet_path)) &&
           file_info(&disk_files, job->sheet_path, &sheet) == 0 && file_info(&disk_files, path, &file) == 0 &&
           file_id_equal(sheet.id, file.id);
}

static inlay_status consider(SheetJob *job, Entry entry) {
    if (!has_suffix_among(entry.path, job->tool->suffixes)) {
        log_warning(job->log, IN_FILE(entry.path),
                    "skipped: this command leaves out %s files. Save it as PNG, or use `inlay pack`",
                    python_suffix(entry.path));
    } else if (entry.kind != FILE_REGULAR) {
        log_warning(job->log, IN_FILE(entry.path), "skipped: %s",
                    entry.kind == FILE_MISSING ? "it is a link that leads nowhere" : file_error_text(ESPIPE));
    } else if (!is_the_sheet(job, entry.path)) {
        job->files[job->file_count++] = entry.path;
    } else if (!is_old_sheet(job)) {
        return log_error(job->log, INLAY_BAD_INPUT, IN_FILE(entry.path),
                         "the sheet would overwrite this source image. Choose another output; or if it is an "
                         "old sheet, remove it");
    }
    return INLAY_OK;
}

static inlay_status fail_no_files(const SheetJob *job) {
    Buffer suffixes = {0};
    for (size_t i = 0; job->tool->suffixes[i]; i++) {
        buffer_printf(&suffixes, "%s%s", i ? ", " : "", job->tool->suffixes[i]);
    }
    log_add(job->log, INLAY_ERROR, INLAY_BAD_INPUT, NOWHERE,
            "no images (%s) lie directly in %s. Check the folder; `inlay pack` also searches subfolders",
            buffer_string(&suffixes), sheet_job_folder_label(job));
    buffer_free(&suffixes);
    return INLAY_BAD_INPUT;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->path, ((const Entry *)b)->path);
}

inlay_status sheet_job_find_files(SheetJob *job) {
    Listing listing = {job};
    int error = folder_list(&disk_files, job->folder, note_entry, &listing);
    job->files = ARENA_ARRAY(&job->arena, const char *, listing.count);
    inlay_status status = INLAY_OK;
    if (listing.lacks_memory || !job->files) {
        status = log_no_memory(job->log);
    } else if (error) {
        status = log_error(job->log, INLAY_BAD_INPUT, IN_FILE(sheet_job_folder_label(job)),
                           "cannot be listed: %s", file_error_text(error));
    } else if (listing.entries) {
        qsort(listing.entries, listing.count, sizeof(Entry), compare_entries);
    }
    for (size_t i = 0; listing.entries && i < listing.count && status == INLAY_OK; i++) {
        status = consider(job, listing.entries[i]);
    }
    free(listing.entries);
    return status || job->file_count ? status : fail_no_files(job);
}

inlay_status sheet_job_open(SheetJob *job, const Tool *tool) {
    *job = (SheetJob){tool, .build = inlay_build_create(), .log = inlay_log_create()};
    return job->build && job->log ? INLAY_OK : log_no_memory(job->log);
}

void sheet_job_close(SheetJob *job) {
    inlay_build_destroy(job->build);
    inlay_log_destroy(job->log);
    arena_free(&job->arena);
}

static inlay_status set_options(const SheetJob *job, SheetSettings settings, inlay_options *options) {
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

// A file whose name is taken is still read, under a name that no file can have, since damage is told first.
static inlay_status add_files(SheetJob *job, inlay_log *clashes) {
    TextMap names = {0};
    inlay_status status = text_map_reserve(&names, job->file_count) ? INLAY_OK : log_no_memory(job->log);
    for (size_t i = 0; i < job->file_count && status == INLAY_OK; i++) {
        const char *name = path_name(job->files[i]);
        name = arena_substring(&job->arena, name, (size_t)(python_suffix(name) - name));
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

static void repeat_with_own_flags(const SheetJob *job, const inlay_message *message, inlay_stage stage) {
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

static inlay_status run_build(SheetJob *job, const inlay_options *options, bool only_reads, inlay_log *said) {
    Watch watch = {INLAY_STAGE_SCAN, only_reads};
    memory_prefer_speed();
    inlay_build_on_progress(job->build, note_stage, &watch);
    inlay_status status = inlay_build_run(job->build, options, said);
    inlay_build_on_progress(job->build, NULL, NULL);
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(said, i)) && message->status != INLAY_CANCELLED; i++) {
        repeat_with_own_flags(job, message, watch.reached);
        if (message->status == INLAY_USAGE && message->sprite) { // the sheet would replace its source
            status = INLAY_BAD_INPUT;
        }
    }
    return status;
}

inlay_status sheet_job_commit(SheetJob *job) {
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

inlay_status sheet_job_run(SheetJob *job, SheetSettings settings) {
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
