// Writing the outputs and removing what earlier runs left. No system swaps several files at once, so the
// order sees to it that a kill leaves a page missing, and never beside another run's data.
#include "pipeline/commit/commit.h"

#include "base/path.h"
#include "pipeline/commit/stale_outputs.h"

#include <errno.h>

enum { MOST_FILES_NAMED = 8 };

typedef enum Phase { OLD_DATA, HASHED_PAGES, DATA, RECORDS, PAGES, OLD_PAGES, PHASE_COUNT } Phase;

typedef struct Commit {
    OutputSets *sets;
    inlay_log *log;
    ChangeProgress progress;
    StaleOutputs stale;
    FileChange *changes;
    size_t count;
    bool changes_data;
} Commit;

inlay_status fail_to_write(const char *path, int error, bool is_half_done, inlay_log *log) {
    if (error == ENOMEM && !is_half_done) {
        return log_no_memory(log);
    }
    return log_error(log, INLAY_CANNOT_WRITE, IN_FILE(path), "cannot be written: %s. %s",
                     file_error_text(error),
                     is_half_done ? "Nor could the old outputs be put back; fix that, and pack again"
                                  : "Nothing was changed; fix that, or choose another output");
}

// On Windows, another program can keep a file from being read, and so from showing its mark.
static bool is_busy(const Files *fs, const char *path) {
    uint8_t first = 0;
    return PATHS_OF_WINDOWS && file_read_start(fs, path, &first, sizeof first, &(size_t){0}) == EBUSY;
}

// Only while the folders are locked does what is seen here stay true.
static inlay_status check_owners(Commit *commit, bool only_reports) {
    size_t refused = 0;
    for (size_t i = 0; i < commit->sets->count; i++) {
        const OutputSet *set = &commit->sets->items[i];
        for (size_t j = 0; !set->view->settings->force && j < set->count; j++) {
            const Output *output = &set->files[j];
            bool is_due = !set->is_written[j] && (!only_reports || output->kind == OUTPUT_REPORT);
            FileOwner owner = is_due ? owner_of_output(set, j) : OWNER_NONE;
            if (owner == OWNER_UNKNOWN && is_busy(commit->sets->fs, output->info.path)) {
                return fail_to_write(output->info.path, EBUSY, false, commit->log);
            }
            if (owner >= OWNER_OTHER_OUTPUT && !commit->sets->failed && refused++ < MOST_FILES_NAMED) {
                log_add(commit->log, INLAY_ERROR, INLAY_CANNOT_WRITE, IN_FILE(output->info.path),
                        "it already exists, and %s, so nothing was written. Choose another output, or "
                        "replace it with --force",
                        owner == OWNER_OTHER_OUTPUT ? "belongs to another atlas"
                                                    : "is no part of this atlas");
            }
        }
    }
    return refused ? INLAY_CANNOT_WRITE : commit->sets->failed ? log_no_memory(commit->log) : INLAY_OK;
}

// Data of our own goes with its page, but another tool's is not ours to remove.
static void warn_of_foreign_data(Commit *commit, const OutputSet *set, const char *page) {
    const char *data = NULL;
    if (owner_of_page(set, page, &data) != OWNER_OTHER_PACKER) {
        return;
    }
    TextList names = names_beside(set, set->view->output.name, strlen(set->view->output.name));
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_beside(set, names.items[i]);
        if (!is_page_name(path) && text_map_find(&commit->stale.known, path) == TEXT_MAP_MISSING &&
            data_mentions(set, names.items[i], page) &&
            owner_of_data(set, names.items[i]) == OWNER_OTHER_PACKER) {
            log_warning(commit->log, IN_FILE(path),
                        "it describes the %s that is being replaced, but is not written anew. Remove it, or "
                        "add its format to --format",
                        page);
        }
    }
}

static void add_write(Commit *commit, const Output *output, bool leaves_first) {
    commit->changes[commit->count++] =
        (FileChange){{output->info.path, output->parts, output->part_count}, .leaves_first = leaves_first};
}

// A hashed name fits one page only, so the new page can come before its data, and the old one go after.
static void add_outputs(Commit *commit, const OutputSet *set, Phase phase) {
    Phase phase_of_pages = set->view->settings->hash_names ? HASHED_PAGES : PAGES;
    for (size_t i = 0; i < set->count; i++) {
        const Output *output = &set->files[i];
        if (!set->is_written[i] && phase == (output->kind == OUTPUT_PAGE ? phase_of_pages : DATA)) {
            add_write(commit, output, phase == PAGES && commit->changes_data);
            commit->changes_data |= phase == DATA && !output_is_extra(output);
        }
    }
}

static void write_entry(Buffer *out, const char *name, const char *value) {
    json_text(out,
              out->size ? ",\n  "
                        : "// " WRITER_MARK ": the files that it may replace. Keep this with them.\n{\n  ",
              name);
    json_text(out, ": ", value);
}

static void write_script_files(const PackResult *result, Buffer *out) {
    for (const ViewResult *own = result->views; own < result->views + result->view_count; own++) {
        for (size_t i = 0; i < own->outputs.count; i++) {
            const Output *output = &own->outputs.items[i];
            const Format *format = output_format(own->view, output);
            if (output->kind == OUTPUT_PAGE || (format && format->script)) {
                char hash[RECORDED_HASH_SIZE];
                write_entry(out, name_below(own->view->output.folder, output->info.path),
                            format ? record_hash(output->parts[0], hash) : RECORDED_PAGE);
            }
        }
    }
}

// Leaves `out` empty if the record lists nothing. False if this run has no bearing on it.
static bool write_record(Commit *commit, const OutputSet *first, Buffer *out) {
    for (size_t i = 0; i < commit->stale.count; i++) {
        const StaleOutput *file = &commit->stale.items[i];
        if (file->needs_record && file->set->result == first->result) {
            write_entry(out, path_name(file->path), RECORDED_SURPLUS);
        }
    }
    const FileRecord *old = record_of(first);
    if (view_has_script(first->view)) {
        write_script_files(first->result, out);
    } else if (!out->size && !out->failed && !old->has_surplus) {
        return false;
    }
    // Runs with other exporters may share the pages.
    for (const Json *entry = old->list ? old->list->first : NULL; entry; entry = entry->next) {
        const char *path = path_beside(first, entry->key);
        if (text_map_find(&commit->stale.known, path) == TEXT_MAP_MISSING &&
            file_kind(commit->sets->fs, path) == FILE_REGULAR) {
            write_entry(out, entry->key, entry->type == JSON_STRING ? entry->text : "");
        }
    }
    buffer_text(out, out->size ? "\n}\n" : "");
    return true;
}

static void add_record(Commit *commit, const OutputSet *first) {
    Buffer text = {commit->sets->arena.allocator};
    if (!write_record(commit, first, &text)) {
        return;
    }
    const FileRecord *old = record_of(first);
    const char *path = old->path ? arena_text(&commit->sets->arena, old->path) : NULL;
    if (!text.size && !text.failed) { // it goes last, as a page does
        buffer_free(&text);
        commit->sets->failed |=
            !path || !stale_outputs_add(&commit->stale, (StaleOutput){path, first, STALE_PAGE});
        return;
    }
    Output record = output_from_text(OUTPUT_DATA, path, &text, &commit->sets->arena);
    commit->sets->failed |= !record.parts || !record.info.path;
    if (!commit->sets->failed &&
        (old->exists || first->view->settings->force || file_kind(commit->sets->fs, path) == FILE_MISSING) &&
        !output_is_written(commit->sets->fs, &record)) {
        add_write(commit, &record, false);
    }
}

static void add_removals(Commit *commit, Phase phase) {
    for (size_t i = 0; i < commit->stale.count; i++) {
        const StaleOutput *file = &commit->stale.items[i];
        if (file->kind != STALE_UNMARKED && phase == (file->kind == STALE_PAGE ? OLD_PAGES : OLD_DATA)) {
            commit->changes[commit->count++] =
                (FileChange){{file->path},
                             .bin = file->set->view->output.folder,
                             .leaves_first = phase == OLD_DATA || !file->set->view->settings->hash_names};
        }
    }
}

static bool reserve_changes(Commit *commit) {
    size_t most = commit->stale.count;
    for (size_t i = 0; i < commit->sets->count; i++) {
        most += commit->sets->items[i].count + 1; // and the record
    }
    return (commit->changes = ARENA_ARRAY(&commit->sets->arena, FileChange, most)) != NULL;
}

static inlay_status make_changes(const Commit *commit) {
    ChangeFailure failure = {0};
    int error = commit->count ? files_change_together(commit->sets->fs, commit->changes, commit->count,
                                                      commit->progress, &failure)
                              : 0;
    if (error == ECANCELED && !failure.is_half_done) {
        return log_error(commit->log, INLAY_CANCELLED, NOWHERE, "cancelled");
    }
    return error ? fail_to_write(commit->changes[failure.index].file.path, error, failure.is_half_done,
                                 commit->log)
                 : INLAY_OK;
}

// The folders that held only stale outputs go with them.
static void finish_removal(const Files *fs, const FileChange *change, inlay_log *log) {
    if (change->removal_error) {
        log_warning(log, IN_FILE(change->file.path),
                    "it is left from an earlier run, but cannot be removed: %s",
                    file_error_text(change->removal_error));
    }
    char *path = (char *)change->file.path; // the stale list's own copy, in its last use
    for (char *slash = NULL; (slash = strrchr(path, '/')) && (size_t)(slash - path) > strlen(change->bin);) {
        *slash = '\0';
        if (file_remove(fs, path) != 0) {
            return;
        }
    }
}

static const char *reason_for_removal(StaleKind kind) {
    return kind == STALE_OTHER_FORMAT ? "since the page that it described was replaced. To keep a format up "
                                        "to date, name it in --format"
                                      : "since this atlas no longer has it";
}

static bool is_removed(const Files *fs, const StaleOutput *file) {
    return file->kind != STALE_UNMARKED && file_kind(fs, file->path) == FILE_MISSING;
}

// Each file is named, unless its folder loses many.
static void report_removals(Commit *commit) {
    const StaleOutputs *stale = &commit->stale;
    TextMap folders = {commit->sets->arena.allocator};
    const char **parents = ARENA_ARRAY(&commit->sets->arena, const char *, stale->count);
    size_t *counts = ARENA_ARRAY(&commit->sets->arena, size_t, stale->count);
    bool can_count = parents && counts && text_map_reserve(&folders, stale->count);
    for (size_t i = 0; can_count && i < stale->count; i++) {
        if (is_removed(commit->sets->fs, &stale->items[i]) &&
            (parents[i] = path_parent(&commit->sets->arena, stale->items[i].path))) {
            counts[text_map_add(&folders, parents[i], i)]++;
        }
    }
    for (size_t i = 0; i < stale->count; i++) {
        const StaleOutput *file = &stale->items[i];
        size_t first = can_count && parents[i] ? text_map_find(&folders, parents[i]) : TEXT_MAP_MISSING;
        if (file->kind == STALE_UNMARKED) {
            log_warning(commit->log, IN_FILE(file->path), STALE_UNMARKED_TEXT);
        } else if (first == TEXT_MAP_MISSING ? is_removed(commit->sets->fs, file)
                                             : counts[first] <= MOST_FILES_NAMED) {
            log_note(commit->log, IN_FILE(file->path), "removed, %s", reason_for_removal(file->kind));
        } else if (first == i) {
            log_note(commit->log, IN_FILE(*parents[i] ? parents[i] : "."),
                     "removed %zu files, such as %s, %s", counts[i], path_name(file->path),
                     reason_for_removal(file->kind));
        }
    }
    text_map_free(&folders);
}

static bool list_changes(Commit *commit) {
    OutputSets *sets = commit->sets;
    if (!find_stale_outputs(sets, &commit->stale) || !reserve_changes(commit)) {
        return false;
    }
    for (Phase phase = OLD_DATA; phase < PHASE_COUNT; phase++) {
        add_removals(commit, phase);
        for (const OutputSet *set = sets->items; set < sets->items + sets->count; set++) {
            add_outputs(commit, set, phase);
            if (phase == RECORDS && set->view->index == 0) {
                add_record(commit, set);
            }
        }
    }
    for (const OutputSet *set = sets->items; set < sets->items + sets->count; set++) {
        for (size_t i = 0; i < set->page_count; i++) {
            if (!set->is_written[i]) {
                warn_of_foreign_data(commit, set, set->pages[i].image);
            }
        }
    }
    return !sets->failed;
}

inlay_status commit_outputs(OutputSets *sets, ChangeProgress progress, inlay_log *log) {
    Commit commit = {sets, log, progress};
    compare_output_sets(sets);
    inlay_status status = check_owners(&commit, false);
    status = status || list_changes(&commit) ? status : log_no_memory(log);
    status = status ? status : make_changes(&commit);
    if (status == INLAY_OK) {
        report_removals(&commit);
    }
    for (size_t i = 0; i < commit.count && status == INLAY_OK; i++) {
        if (commit.changes[i].bin) {
            finish_removal(sets->fs, &commit.changes[i], log);
        }
    }
    stale_outputs_free(&commit.stale);
    return status;
}

inlay_status commit_reports(OutputSets *sets, inlay_log *log) {
    Commit commit = {sets, log};
    bool has_room = reserve_changes(&commit);
    for (OutputSet *set = sets->items; has_room && set < sets->items + sets->count; set++) {
        size_t last = set->count - 1;
        if (set->files[last].kind == OUTPUT_REPORT &&
            !(set->is_written[last] = output_is_written(sets->fs, &set->files[last]))) {
            add_write(&commit, &set->files[last], false);
        }
    }
    inlay_status status = has_room ? check_owners(&commit, true) : log_no_memory(log);
    return status ? status : make_changes(&commit);
}
