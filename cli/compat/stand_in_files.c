// Which files of the folder are sources.
#include "base/file.h"
#include "base/json_read.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/compat/python_style.h"
#include "cli/compat/stand_in.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { PNG_WIDTH_AT = 16, PNG_HEIGHT_AT = 20, PNG_SIZE_END = 24 };

typedef struct Entry {
    const char *path;
    FileKind kind;
} Entry;

typedef struct Listing {
    StandIn *job;
    Entry *entries;
    size_t count, capacity;
    bool lacks_memory;
} Listing;

inlay_status stand_in_choose_folder(StandIn *job, const char *typed) {
    if (!(job->folder = python_path(&job->arena, typed))) {
        return log_no_memory(job->log);
    }
    return file_kind(AMBIENT_FILES, job->folder) == FILE_FOLDER
               ? INLAY_OK
               : log_error(job->log, INLAY_NOT_FOUND, NOWHERE, "not a directory: %s",
                           stand_in_folder_label(job));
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
        !path || !array_make_room(&listing->entries, &listing->capacity, listing->count, sizeof(Entry));
    if (!listing->lacks_memory) {
        listing->entries[listing->count++] = (Entry){path, kind};
    }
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
static bool is_old_sheet(const StandIn *job) {
    const SheetKeys *keys = &job->tool->keys;
    uint8_t start[PNG_SIZE_END] = {0};
    size_t size = 0;
    Scratch scratch = {0};
    Arena arena = {0};
    Bytes text;
    JsonDocument data;
    bool is_old = file_read_start(AMBIENT_FILES, job->sheet_path, start, sizeof start, &size) == 0 &&
                  file_read(AMBIENT_FILES, job->data_path, INT32_MAX, &scratch, &text, NULL) == 0 &&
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
static bool is_the_sheet(const StandIn *job, const char *path) {
    FileInfo sheet;
    FileInfo file;
    return text_equal_any_case(path_name(path), path_name(job->sheet_path)) &&
           file_info(AMBIENT_FILES, job->sheet_path, &sheet) == 0 &&
           file_info(AMBIENT_FILES, path, &file) == 0 && file_id_equal(sheet.id, file.id);
}

static inlay_status consider(StandIn *job, Entry entry) {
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

static inlay_status fail_no_files(const StandIn *job) {
    Buffer suffixes = {0};
    for (size_t i = 0; job->tool->suffixes[i]; i++) {
        buffer_printf(&suffixes, "%s%s", i ? ", " : "", job->tool->suffixes[i]);
    }
    log_add(job->log, INLAY_ERROR, INLAY_BAD_INPUT, NOWHERE,
            "no images (%s) lie directly in %s. Check the folder; `inlay pack` also searches subfolders",
            buffer_string(&suffixes), stand_in_folder_label(job));
    buffer_free(&suffixes);
    return INLAY_BAD_INPUT;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->path, ((const Entry *)b)->path);
}

inlay_status stand_in_find_files(StandIn *job) {
    Listing listing = {job};
    int error = folder_list(AMBIENT_FILES, job->folder, note_entry, &listing);
    job->files = ARENA_ARRAY(&job->arena, const char *, listing.count);
    inlay_status status = INLAY_OK;
    if (listing.lacks_memory || !job->files) {
        status = log_no_memory(job->log);
    } else if (error) {
        status = log_error(job->log, INLAY_BAD_INPUT, IN_FILE(stand_in_folder_label(job)),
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
