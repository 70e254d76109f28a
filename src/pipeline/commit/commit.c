// Writing the outputs and removing what earlier runs left, one run at a time. No system swaps several files
// at once, so the order sees to it that a kill leaves a page missing, and never beside another run's data.
#include "pipeline/commit/commit.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "host/folder_locks.h"
#include "host/transaction.h"
#include "pipeline/commit/stale_outputs.h"
#include "pipeline/run/handle.h"

#include <errno.h>

enum { MOST_FILES_NAMED = 8 };

typedef enum Turn { OLD_DATA, HASHED_PAGES, DATA, RECORDS, PAGES, OLD_PAGES, TURN_COUNT } Turn;

typedef struct Commit {
    Run *const *runs;
    size_t run_count;
    inlay_log *log;
    ChangeProgress progress;
    Arena arena;
    StaleOutputs stale;
    FileChange *changes;
    size_t count;
    bool changes_data;
} Commit;

static inlay_status fail(const Commit *commit, const char *path, int error, bool is_half_done) {
    if (error == ENOMEM && !is_half_done) {
        return log_no_memory(commit->log);
    }
    return log_error(commit->log, INLAY_CANNOT_WRITE, IN_FILE(path), "cannot be written: %s. %s",
                     file_error_text(error),
                     is_half_done ? "Nor could the old outputs be put back; fix that, and pack again"
                                  : "Nothing was changed; fix that, or choose another output");
}

static inlay_status take_folders(Commit *commit, NewFolders *new_folders, FolderLocks *locks) {
    FolderToLock *folders = ARENA_ARRAY(&commit->arena, FolderToLock, commit->run_count);
    if (!folders) {
        return log_no_memory(commit->log);
    }
    for (size_t i = 0; i < commit->run_count; i++) {
        folders[i].path = commit->runs[i]->output.folder;
        int error = new_folders_ensure(new_folders, folders[i].path, &folders[i].id);
        if (error) {
            return fail(commit, commit->runs[i]->outputs[0].info.path, error, false);
        }
    }
    const char *busy = folders_lock(locks, folders, commit->run_count);
    if (busy) {
        return log_error(
            commit->log, INLAY_CANNOT_WRITE, IN_FILE(*busy ? busy : "."),
            "another program has kept this folder locked for %d seconds. Nothing was changed; let "
            "it end, and pack again",
            FOLDER_LOCK_PATIENCE_S);
    }
    return INLAY_OK;
}

static bool output_is_written(const Output *output) {
    return output->parts && file_is_written(AMBIENT_FILES, &(FileToWrite){output->info.path, output->parts,
                                                                          output->part_count});
}

void compare_outputs_with_disk(Run *const *runs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Run *run = runs[i];
        for (size_t j = 0; j < run->summary.output_count; j++) {
            run->outputs[j].is_on_disk = output_is_written(&run->outputs[j]);
        }
        run->depfile.is_on_disk = output_is_written(&run->depfile);
        run->report.is_on_disk = output_is_written(&run->report);
    }
}

// On Windows, another program can keep a file from being read, and so from showing its mark.
static bool is_held(const char *path) {
    uint8_t first = 0;
    return PATHS_OF_WINDOWS &&
           file_read_start(AMBIENT_FILES, path, &first, sizeof first, &(size_t){0}) == EBUSY;
}

// Only while the folders are locked does what is seen here stay true.
static inlay_status check_owners(Commit *commit, bool only_reports) {
    Ownership *ownership = &commit->stale.ownership;
    size_t refused = 0;
    for (size_t i = 0; i < commit->run_count; i++) {
        const Run *run = commit->runs[i];
        const Output *output = NULL;
        for (size_t j = 0; !run->settings->force && (output = run_file(run, j)); j++) {
            bool is_due = !output->is_on_disk && (!only_reports || output == &run->report);
            FileOwner owner = is_due ? owner_of_output(ownership, run, j) : OWNER_NONE;
            if (owner == OWNER_UNKNOWN && is_held(output->info.path)) {
                return fail(commit, output->info.path, EBUSY, false);
            }
            if (owner >= OWNER_OTHER_OUTPUT && !ownership->failed && refused++ < MOST_FILES_NAMED) {
                log_add(commit->log, INLAY_ERROR, INLAY_CANNOT_WRITE, IN_FILE(output->info.path),
                        "it already exists, and %s, so nothing was written. Choose another output, or "
                        "replace it with --force",
                        owner == OWNER_OTHER_OUTPUT ? "belongs to another atlas"
                                                    : "is no part of this atlas");
            }
        }
    }
    return refused ? INLAY_CANNOT_WRITE : ownership->failed ? log_no_memory(commit->log) : INLAY_OK;
}

bool inlay_build_output_is_taken(const inlay_build *build, size_t index) {
    const Run *run = &build->run;
    Ownership ownership = {0};
    bool is_taken = index < run->summary.output_count && !output_is_written(&run->outputs[index]) &&
                    (owner_of_output(&ownership, run, index) > OWNER_THIS_RESAVED || ownership.failed);
    ownership_free(&ownership);
    return is_taken;
}

// Data of our own goes with its page, but another tool's is not ours to remove.
static void warn_of_stranded_data(Commit *commit, const Run *run, const char *page) {
    Ownership *ownership = &commit->stale.ownership;
    const char *data = NULL;
    if (owner_of_page(ownership, run, page, &data) != OWNER_OTHER_PACKER) {
        return;
    }
    TextList names = names_beside(ownership, run, run->output.name, strlen(run->output.name));
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_beside(ownership, run, names.items[i]);
        if (!is_page_name(path) && text_map_find(&commit->stale.known, path) == TEXT_MAP_MISSING &&
            data_mentions(ownership, run, names.items[i], page) &&
            owner_of_data(ownership, run, names.items[i]) == OWNER_OTHER_PACKER) {
            log_warning(commit->log, IN_FILE(path),
                        "it describes the %s that is being replaced, but is not written anew. Remove it, or "
                        "add its format to --format",
                        page);
        }
    }
}

static void clear_abandoned(Commit *commit) {
    TextMap folders = {0};
    for (size_t i = 0; i < commit->run_count; i++) {
        for (size_t j = 0; run_file(commit->runs[i], j); j++) {
            const char *folder = path_parent(&commit->arena, run_file(commit->runs[i], j)->info.path);
            size_t next = folders.count;
            if (folder && text_map_add(&folders, folder, next) == next) {
                folder_clear_abandoned(AMBIENT_FILES, folder);
            }
        }
    }
    text_map_free(&folders);
}

static bool add_if_changed(Commit *commit, const Output *output, bool leaves_first) {
    if (!output->is_on_disk) {
        commit->changes[commit->count++] = (FileChange){
            {output->info.path, output->parts, output->part_count}, .leaves_first = leaves_first};
    }
    return !output->is_on_disk;
}

// A hashed name fits one page only, so the new page can come before its data, and the old one go after.
static void add_outputs(Commit *commit, Run *run, Turn turn) {
    Turn turn_of_pages = run->settings->hash_names ? HASHED_PAGES : PAGES;
    for (size_t i = 0; run_file(run, i); i++) {
        if (turn == (i < run->atlas.page_count ? turn_of_pages : DATA) &&
            add_if_changed(commit, run_file(run, i), turn == PAGES && commit->changes_data) &&
            i < run->summary.output_count) {
            run->summary.written_count++;
            commit->changes_data |= turn == DATA;
        }
    }
}

static void write_script_files(const Run *first, Buffer *out) {
    for (const Run *run = first; run; run = run->next) {
        for (size_t i = 0; i < run->summary.output_count; i++) {
            const Output *output = &run->outputs[i];
            const char *name = name_below(run->output.folder, output->info.path);
            const Format *format = i < run->atlas.page_count ? NULL : format_of_output(run, output);
            if (i < run->atlas.page_count || (format && format->script)) {
                file_record_write(out, name, format ? output->parts : NULL);
            }
        }
    }
}

// Leaves `out` empty if the record lists nothing. False if this run has no bearing on it.
static bool write_record(Commit *commit, const Run *first, Buffer *out) {
    Ownership *ownership = &commit->stale.ownership;
    for (size_t i = 0; i < commit->stale.count; i++) {
        const StaleOutput *file = &commit->stale.items[i];
        if (file->needs_record && file->run->first == first) {
            file_record_write_surplus(out, path_name(file->path));
        }
    }
    const FileRecord *old = record_of(ownership, first);
    if (has_script(first)) {
        write_script_files(first, out);
    } else if (!out->size && !out->failed && !old->has_surplus) {
        return false;
    }
    // Runs with other exporters may share the pages.
    for (const Json *entry = old->list ? old->list->first : NULL; entry; entry = entry->next) {
        const char *path = path_beside(ownership, first, entry->key);
        if (text_map_find(&commit->stale.known, path) == TEXT_MAP_MISSING &&
            file_kind(AMBIENT_FILES, path) == FILE_REGULAR) {
            file_record_copy(out, entry);
        }
    }
    file_record_finish(out);
    return true;
}

static void add_record(Commit *commit, const Run *first) {
    Ownership *ownership = &commit->stale.ownership;
    Buffer text = {0};
    if (!write_record(commit, first, &text)) {
        return;
    }
    const FileRecord *old = record_of(ownership, first);
    const char *path = old->path ? arena_text(&commit->arena, old->path) : NULL;
    if (!text.size && !text.failed) { // it goes last, as a page does
        buffer_free(&text);
        ownership->failed |=
            !path || !stale_outputs_add(&commit->stale, (StaleOutput){path, first, STALE_PAGE});
        return;
    }
    Output record = output_of_text(path, &text, NULL, &commit->arena);
    ownership->failed |= !record.parts || !record.info.path;
    if (!ownership->failed &&
        (old->exists || first->settings->force || file_kind(AMBIENT_FILES, path) == FILE_MISSING)) {
        record.is_on_disk = output_is_written(&record);
        add_if_changed(commit, &record, false);
    }
}

static void add_removals(Commit *commit, Turn turn) {
    for (size_t i = 0; i < commit->stale.count; i++) {
        const StaleOutput *file = &commit->stale.items[i];
        if (file->kind != STALE_UNMARKED && turn == (file->kind == STALE_PAGE ? OLD_PAGES : OLD_DATA)) {
            commit->changes[commit->count++] =
                (FileChange){{file->path},
                             .bin = file->run->output.folder,
                             .leaves_first = turn == OLD_DATA || !file->run->settings->hash_names};
        }
    }
}

static bool make_room(Commit *commit) {
    size_t most = commit->stale.count;
    for (size_t i = 0; i < commit->run_count; i++) {
        most += commit->runs[i]->summary.output_count + MOST_SIDE_FILES + 1; // and the record
        commit->runs[i]->summary.written_count = 0;
    }
    return (commit->changes = ARENA_ARRAY(&commit->arena, FileChange, most)) != NULL;
}

static inlay_status make_changes(const Commit *commit) {
    ChangeFailure failure = {0};
    int error = commit->count ? files_change_together(AMBIENT_FILES, commit->changes, commit->count,
                                                      commit->progress, &failure)
                              : 0;
    if (error == ECANCELED && !failure.is_half_done) {
        return log_error(commit->log, INLAY_CANCELLED, NOWHERE, "cancelled");
    }
    return error ? fail(commit, commit->changes[failure.index].file.path, error, failure.is_half_done)
                 : INLAY_OK;
}

// The folders that held only stale outputs go with them.
static void tidy_up(const FileChange *change, inlay_log *log) {
    if (change->removal_error) {
        log_warning(log, IN_FILE(change->file.path),
                    "it is left from an earlier run, but cannot be removed: %s",
                    file_error_text(change->removal_error));
    }
    char *path = (char *)change->file.path; // the stale list's own copy, in its last use
    for (char *slash = NULL; (slash = strrchr(path, '/')) && (size_t)(slash - path) > strlen(change->bin);) {
        *slash = '\0';
        if (file_remove(AMBIENT_FILES, path) != 0) {
            return;
        }
    }
}

static const char *reason_for_removal(StaleKind kind) {
    return kind == STALE_OTHER_FORMAT ? "since the page that it described was replaced. To keep a format up "
                                        "to date, name it in --format"
                                      : "since this atlas no longer has it";
}

static bool is_removed(const StaleOutput *file) {
    return file->kind != STALE_UNMARKED && file_kind(AMBIENT_FILES, file->path) == FILE_MISSING;
}

// Each file is named, unless its folder loses many.
static void report_removals(Commit *commit) {
    const StaleOutputs *stale = &commit->stale;
    TextMap folders = {0};
    const char **parents = ARENA_ARRAY(&commit->arena, const char *, stale->count);
    size_t *counts = ARENA_ARRAY(&commit->arena, size_t, stale->count);
    bool can_count = parents && counts && text_map_reserve(&folders, stale->count);
    for (size_t i = 0; can_count && i < stale->count; i++) {
        if (is_removed(&stale->items[i]) &&
            (parents[i] = path_parent(&commit->arena, stale->items[i].path))) {
            counts[text_map_add(&folders, parents[i], i)]++;
        }
    }
    for (size_t i = 0; i < stale->count; i++) {
        const StaleOutput *file = &stale->items[i];
        size_t first = can_count && parents[i] ? text_map_find(&folders, parents[i]) : TEXT_MAP_MISSING;
        if (file->kind == STALE_UNMARKED) {
            log_warning(commit->log, IN_FILE(file->path), STALE_UNMARKED_TEXT);
        } else if (first == TEXT_MAP_MISSING ? is_removed(file) : counts[first] <= MOST_FILES_NAMED) {
            log_note(commit->log, IN_FILE(file->path), "removed, %s", reason_for_removal(file->kind));
        } else if (first == i) {
            log_note(commit->log, IN_FILE(*parents[i] ? parents[i] : "."),
                     "removed %zu files, such as %s, %s", counts[i], path_name(file->path),
                     reason_for_removal(file->kind));
        }
    }
    text_map_free(&folders);
}

static inlay_status commit_in_turns(Commit *commit) {
    clear_abandoned(commit); // first, since they may be what fills the disk
    if (!find_stale_outputs(&commit->stale, commit->runs, commit->run_count) || !make_room(commit)) {
        return log_no_memory(commit->log);
    }
    for (Turn turn = OLD_DATA; turn < TURN_COUNT; turn++) {
        add_removals(commit, turn);
        for (size_t i = 0; i < commit->run_count; i++) {
            Run *run = commit->runs[i];
            add_outputs(commit, run, turn);
            if (turn == RECORDS && run == run->first) {
                add_record(commit, run);
            }
        }
    }
    for (size_t i = 0; i < commit->run_count; i++) {
        const Run *run = commit->runs[i];
        for (size_t j = 0; j < run->atlas.page_count; j++) {
            if (!run->outputs[j].is_on_disk) {
                warn_of_stranded_data(commit, run, run->atlas.pages[j].image);
            }
        }
    }
    inlay_status status = commit->stale.ownership.failed ? log_no_memory(commit->log) : make_changes(commit);
    if (status == INLAY_OK) {
        report_removals(commit);
    }
    for (size_t i = 0; i < commit->count && status == INLAY_OK; i++) {
        if (commit->changes[i].bin) {
            tidy_up(&commit->changes[i], commit->log);
        }
    }
    return status;
}

inlay_status commit_outputs(Run *const *runs, size_t count, ChangeProgress progress, inlay_log *log) {
    Commit commit = {runs, count, log, progress};
    NewFolders new_folders = {0};
    FolderLocks locks = {0};
    inlay_status status = take_folders(&commit, &new_folders, &locks);
    if (status == INLAY_OK) {
        compare_outputs_with_disk(runs, count);
        status = check_owners(&commit, false);
    }
    status = status ? status : commit_in_turns(&commit);
    new_folders_end(&new_folders, status == INLAY_OK);
    folders_unlock(&locks);
    stale_outputs_free(&commit.stale);
    arena_free(&commit.arena);
    return status;
}

inlay_status commit_reports(Run *const *runs, size_t count, inlay_log *log) {
    Commit commit = {runs, count, log};
    bool has_room = make_room(&commit);
    for (size_t i = 0; has_room && i < count; i++) {
        if (runs[i]->report.parts) {
            runs[i]->report.is_on_disk = output_is_written(&runs[i]->report);
            add_if_changed(&commit, &runs[i]->report, false);
        }
    }
    inlay_status status = has_room ? check_owners(&commit, true) : log_no_memory(log);
    status = status ? status : make_changes(&commit);
    stale_outputs_free(&commit.stale);
    arena_free(&commit.arena);
    return status;
}
