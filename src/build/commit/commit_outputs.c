// Writing the outputs and removing what earlier runs left, one run at a time. No system swaps several files
// at once, so the order sees to it that a kill leaves a page missing, and never beside another run's data.
#include "base/folder_locks.h"
#include "base/new_folders.h"
#include "base/path.h"
#include "base/transaction.h"
#include "build/commit/commit.h"
#include "build/commit/occupants.h"

#include <errno.h>

typedef enum Turn { OLD_DATA, HASHED_PAGES, DATA, PAGES, OLD_PAGES, TURN_COUNT } Turn;

typedef struct Commit {
    Run *const *runs;
    size_t run_count;
    inlay_log *log;
    Arena arena;
    Leftovers leftovers;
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

// Only while the folders are locked does what is seen here stay true.
static inlay_status look_before_writing(const Commit *commit) {
    compare_outputs_with_disk(commit->runs, commit->run_count);
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < commit->run_count && status == INLAY_OK; i++) {
        const Run *run = commit->runs[i];
        status = run->settings->force ? INLAY_OK : spare_occupants(run, OCCUPANT_STRANGER, commit->log);
    }
    return status;
}

static void clear_abandoned(Commit *commit) {
    TextMap folders = {0};
    for (size_t i = 0; i < commit->run_count; i++) {
        for (size_t j = 0; run_file(commit->runs[i], j); j++) {
            const char *folder = path_parent(&commit->arena, run_file(commit->runs[i], j)->info.path);
            size_t next = folders.count;
            if (folder && text_map_add(&folders, folder, next) == next) {
                folder_clear_abandoned(folder);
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

static void add_leftovers(Commit *commit, Turn turn) {
    for (size_t i = 0; i < commit->leftovers.count; i++) {
        const Leftover *leftover = &commit->leftovers.items[i];
        if (turn == (leftover->kind == LEFTOVER_PAGE ? OLD_PAGES : OLD_DATA)) {
            commit->changes[commit->count++] =
                (FileChange){{leftover->path},
                             .bin = leftover->run->output.folder,
                             .leaves_first = turn == OLD_DATA || !leftover->run->settings->hash_names};
        }
    }
}

static bool make_room(Commit *commit) {
    size_t most = commit->leftovers.count;
    for (size_t i = 0; i < commit->run_count; i++) {
        most += commit->runs[i]->summary.output_count + MOST_SIDE_FILES;
        commit->runs[i]->summary.written_count = 0;
    }
    return (commit->changes = ARENA_ARRAY(&commit->arena, FileChange, most)) != NULL;
}

static inlay_status make_changes(const Commit *commit) {
    ChangeFailure failure = {0};
    int error = commit->count ? files_change_together(commit->changes, commit->count, &failure) : 0;
    return error ? fail(commit, commit->changes[failure.index].file.path, error, failure.is_half_done)
                 : INLAY_OK;
}

// The folders that held only leftovers go with them.
static void tidy_up(const FileChange *change, inlay_log *log) {
    if (change->removal_error) {
        log_warning(log, IN_FILE(change->file.path),
                    "it is left from an earlier run, but cannot be removed: %s",
                    file_error_text(change->removal_error));
    }
    char *path = (char *)change->file.path; // the leftovers' own copy, in its last use
    for (char *slash = NULL; (slash = strrchr(path, '/')) && (size_t)(slash - path) > strlen(change->bin);) {
        *slash = '\0';
        if (file_remove(path) != 0) {
            return;
        }
    }
}

static void tell_of_other_formats(const Commit *commit) {
    const Leftover *first = NULL;
    size_t count = 0;
    for (size_t i = commit->leftovers.count; i-- > 0;) {
        if (commit->leftovers.items[i].kind == LEFTOVER_OTHER_FORMAT) {
            first = &commit->leftovers.items[i];
            count++;
        }
    }
    if (first) {
        log_note(
            commit->log, IN_FILE(first->path),
            "removed%s, since the page that it described was replaced. To keep a format up to date, name "
            "it in --format",
            count > 1 ? " with others like it" : "");
    }
}

static inlay_status commit_in_turns(Commit *commit) {
    clear_abandoned(commit); // first, since they may be what fills the disk
    if (!find_leftovers(&commit->leftovers, commit->runs, commit->run_count) || !make_room(commit)) {
        return log_no_memory(commit->log);
    }
    for (Turn turn = OLD_DATA; turn < TURN_COUNT; turn++) {
        add_leftovers(commit, turn);
        for (size_t i = 0; i < commit->run_count; i++) {
            add_outputs(commit, commit->runs[i], turn);
        }
    }
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < commit->run_count && status == INLAY_OK; i++) {
        status = warn_of_stranded_data(commit->runs[i], &commit->leftovers.known, commit->log);
    }
    status = status ? status : make_changes(commit);
    if (status == INLAY_OK) {
        tell_of_other_formats(commit);
    }
    for (size_t i = 0; i < commit->count && status == INLAY_OK; i++) {
        if (commit->changes[i].bin) {
            tidy_up(&commit->changes[i], commit->log);
        }
    }
    return status;
}

inlay_status commit_outputs(Run *const *runs, size_t count, inlay_log *log) {
    Commit commit = {runs, count, log};
    NewFolders new_folders = {0};
    FolderLocks locks = {0};
    inlay_status status = take_folders(&commit, &new_folders, &locks);
    status = status ? status : look_before_writing(&commit);
    status = status ? status : commit_in_turns(&commit);
    new_folders_end(&new_folders, status == INLAY_OK);
    folders_unlock(&locks);
    leftovers_free(&commit.leftovers);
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
    inlay_status status = has_room ? make_changes(&commit) : log_no_memory(log);
    arena_free(&commit.arena);
    return status;
}
