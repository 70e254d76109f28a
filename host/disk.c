// The part of the disk that is the same on every system. Several files are replaced together or not at all:
// each is first written in full under a hidden name beside its place; only then are they swapped in, and if
// one swap fails the others are undone.
#include "host/disk.h"

#include "base/path.h"
#include "base/text.h"
#include "host/system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

// Reading

static int open_regular(const char *path, FileHandle *file, FileInfo *info) {
    int error = open_file(path, file, info);
    if (error || info->kind == FILE_REGULAR) {
        return error;
    }
    open_file_close(*file);
    return info->kind == FILE_FOLDER ? EISDIR : ESPIPE;
}

static int disk_read(const Files *fs, const char *path, uint64_t limit, Scratch *scratch, Bytes *content,
                     FileInfo *info) {
    (void)fs;
    FileHandle file = {0};
    int error = open_regular(path, &file, info);
    if (error) {
        return error;
    }
    if (info->size > limit || info->size > SIZE_MAX) {
        error = EFBIG;
    } else {
        uint8_t *data = scratch_reserve(scratch, (size_t)info->size);
        content->data = data;
        error = data ? open_file_read(file, 0, data, (size_t)info->size, &content->size) : ENOMEM;
    }
    open_file_close(file);
    return error;
}

static int disk_read_start(const Files *fs, const char *path, uint8_t *start, size_t capacity, size_t *size) {
    (void)fs;
    FileHandle file = {0};
    int error = open_regular(path, &file, &(FileInfo){0});
    if (!error) {
        error = open_file_read(file, 0, start, capacity, size);
        open_file_close(file);
    }
    return error;
}

// New folders

typedef struct NewFolder {
    const char *path;
    struct NewFolder *earlier;
} NewFolder;

static int make_folder(NewFolders *folders, const char *path) {
    NewFolder *folder = ARENA_ARRAY(&folders->arena, NewFolder, 1);
    const char *parent = path_parent(&folders->arena, path);
    if (!folder || !parent || !(folder->path = arena_text(&folders->arena, path))) {
        return ENOMEM;
    }
    int error = text_equal(parent, path) ? ENOENT : new_folders_ensure(folders, parent, &(FileId){0});
    if (!error && !(error = folder_create(&disk_files, path))) {
        folder->earlier = folders->last;
        folders->last = folder;
    }
    return error == EEXIST ? 0 : error; // another run may have made it meanwhile
}

int new_folders_ensure(NewFolders *folders, const char *path, FileId *id) {
    FileInfo info;
    int error = file_info(&disk_files, path, &info);
    if (error == ENOENT && !(error = make_folder(folders, path))) {
        error = file_info(&disk_files, path, &info);
    }
    *id = info.id;
    return error || info.kind == FILE_FOLDER ? error : ENOTDIR;
}

void new_folders_end(NewFolders *folders, bool keeps_them) {
    for (const NewFolder *folder = folders->last; folder && !keeps_them; folder = folder->earlier) {
        file_remove(&disk_files, folder->path);
    }
    arena_free(&folders->arena);
    folders->last = NULL;
}

// Changing files

// Past this age it is abandoned, even if its process cannot be asked or its number has been used again.
static const int64_t LONGEST_USE_NS = 3600 * INT64_C(1000000000);

// A lock holds others up, so it lapses sooner: before a run that waits for it gives up.
static const int64_t LONGEST_LOCK_NS = 45 * INT64_C(1000000000);

enum { COMPARED_AT_ONCE = 16 << 10 };

typedef struct Step {
    FileChange *change;
    const char *path;
    const char *fresh; /**< NULL until it is written. */
    const char *spare;
    const char *early, *old; /**< Where the old file is, if it left first, or in its turn. */
    bool is_swapped;
} Step;

typedef struct Transaction {
    Arena arena;
    Step *steps;
    size_t count;
    NewFolders new_folders;
    const char *last_folder;
    uint32_t machine;
    long process;
    size_t serial;
    ChangeFailure failure;
    int error;
    ChangeProgress progress;
} Transaction;

// Sets the step's spare name, and gives its other hidden one.
static const char *name_hidden(Transaction *transaction, Step *step, const char *folder) {
    Arena *arena = &transaction->arena;
    const char *name = arena_printf(arena, HIDDEN_START "%" PRIx32 "-%ld-%zu.tmp", transaction->machine,
                                    transaction->process, transaction->serial++);
    const char *path = name ? path_join(arena, folder, name) : NULL;
    step->spare = path ? arena_printf(arena, "%s.old", path) : NULL;
    return step->spare ? path : NULL;
}

static int prepare(Transaction *transaction, Step *step) {
    const FileToWrite *file = &step->change->file;
    if (step->change->bin) {
        step->path = file->path;
        return name_hidden(transaction, step, step->change->bin) ? 0 : ENOMEM;
    }
    step->path = file_is_link(&disk_files, file->path)
                     ? file_resolve(&disk_files, &transaction->arena, file->path)
                     : file->path;
    const char *folder = step->path ? path_parent(&transaction->arena, step->path) : NULL;
    if (!folder) {
        return ENOMEM;
    }
    bool is_known = transaction->last_folder && text_equal(folder, transaction->last_folder);
    int error = is_known ? 0 : new_folders_ensure(&transaction->new_folders, folder, &(FileId){0});
    transaction->last_folder = folder;
    while (!error && !step->fresh) {
        const char *fresh = name_hidden(transaction, step, folder);
        error = fresh ? file_write_new(fresh, file->parts, file->part_count) : ENOMEM;
        step->fresh = error ? NULL : fresh;
        error = error == EEXIST ? 0 : error;
    }
    return error;
}

static int set_aside(Step *step, const char **place) {
    int error = file_set_aside(step->path, step->fresh, step->spare);
    *place = error ? NULL : step->spare;
    if (step->change->bin) {
        step->change->removal_error = error == ENOENT ? 0 : error;
        return 0;
    }
    return error == ENOENT || error == EBUSY ? 0 : error; // a swap can write into a file that is held open
}

static int leave_first(Transaction *transaction, Step *step) {
    (void)transaction;
    return step->change->leaves_first ? set_aside(step, &step->early) : 0;
}

static int take_turn(Transaction *transaction, Step *step) {
    if (step->change->bin) {
        return step->change->leaves_first ? 0 : set_aside(step, &step->old);
    }
    bool is_replaced = transaction->count == 1 && step->change->file.is_durable &&
                       file_replace(step->fresh, step->path) == 0;
    int error = is_replaced ? 0 : file_swap_in(step->fresh, step->path, step->spare, &step->old);
    step->is_swapped = !error;
    return error;
}

// It retraces the steps and stops at a failure, so that every state on the way is one that a kill could
// leave.
static bool undo(const Transaction *transaction) {
    int error = 0;
    for (size_t i = transaction->count; i-- > 0;) {
        const Step *step = &transaction->steps[i];
        if (step->fresh && !step->is_swapped) {
            file_remove(&disk_files, step->fresh);
        } else if (!error && (step->old || step->is_swapped)) {
            error = step->old ? file_rename(step->old, step->path) : file_remove(&disk_files, step->path);
        }
    }
    for (size_t i = transaction->count; i-- > 0 && !error;) {
        const Step *step = &transaction->steps[i];
        error = step->early ? file_rename(step->early, step->path) : 0;
    }
    return !error;
}

static void discard_old(const Step *step) {
    if (step->early) {
        file_remove(&disk_files, step->early);
    }
    if (step->old) {
        file_remove(&disk_files, step->old);
    }
    if (step->change->removal_error) { // what cannot be moved to the bin may yet be removed
        step->change->removal_error = file_remove(&disk_files, step->path);
    }
}

static int prepare_and_tell(Transaction *transaction, Step *step) {
    ChangeProgress progress = transaction->progress;
    size_t done = (size_t)(step - transaction->steps) + 1;
    int error = prepare(transaction, step);
    return error || !progress.tell || progress.tell(progress.context, done, transaction->count) ? error
                                                                                                : ECANCELED;
}

static void carry_out(void *context) {
    static int (*const passes[])(Transaction *, Step *) = {prepare_and_tell, leave_first, take_turn};
    Transaction *transaction = context;
    for (size_t pass = 0; pass < COUNT_OF(passes); pass++) {
        for (size_t i = 0; i < transaction->count && !transaction->error; i++) {
            transaction->failure.index = i;
            transaction->error = passes[pass](transaction, &transaction->steps[i]);
        }
    }
    for (size_t i = 0; i < transaction->count && !transaction->error; i++) {
        discard_old(&transaction->steps[i]);
    }
    transaction->failure.is_half_done = transaction->error && !undo(transaction);
    new_folders_end(&transaction->new_folders, !transaction->error);
}

// Interrupts wait until it ends.
static int disk_change_together(const Files *fs, FileChange *changes, size_t count, ChangeProgress progress,
                                ChangeFailure *failure) {
    (void)fs;
    Transaction transaction = {
        .count = count, .machine = system_machine_id(), .process = system_process_id(), .progress = progress};
    transaction.steps = ARENA_ARRAY(&transaction.arena, Step, count);
    transaction.error = transaction.steps ? 0 : ENOMEM;
    if (transaction.steps) {
        for (size_t i = 0; i < count; i++) {
            transaction.steps[i].change = &changes[i];
        }
        system_without_interrupts(carry_out, &transaction);
    }
    *failure = transaction.failure;
    arena_free(&transaction.arena);
    return transaction.error;
}

static bool holds_at(FileHandle file, uint64_t offset, Bytes part) {
    uint8_t found[COMPARED_AT_ONCE];
    for (size_t at = 0, size = 0; at < part.size; at += size) {
        if (open_file_read(file, offset + at, found, min_size(part.size - at, sizeof found), &size) != 0 ||
            size == 0 || memcmp(found, part.data + at, size) != 0) {
            return false;
        }
    }
    return true;
}

static bool disk_is_written(const Files *fs, const FileToWrite *file) {
    (void)fs;
    uint64_t size = file_size_to_write(file);
    FileInfo info;
    FileHandle handle;
    if (file_info(&disk_files, file->path, &info) != 0 || info.kind != FILE_REGULAR || info.size != size ||
        open_file(file->path, &handle, &info) != 0) {
        return false;
    }
    bool is_same = info.size == size;
    for (size_t i = 0, at = 0; is_same && i < file->part_count; at += file->parts[i++].size) {
        is_same = holds_at(handle, at, file->parts[i]);
    }
    open_file_close(handle);
    return is_same;
}

// The number at `*cursor`, which then moves past `ending`; or becomes NULL if that does not follow.
static uint32_t take_number(const char **cursor, int base, const char *ending) {
    char *end = NULL;
    uint32_t number = *cursor ? (uint32_t)strtoul(*cursor, &end, base) : 0;
    *cursor = end && end != *cursor && text_starts_with(end, ending) ? end + strlen(ending) : NULL;
    return number;
}

static bool clear_if_abandoned(void *folder, const char *name, FileKind kind) {
    const char *rest = text_starts_with(name, HIDDEN_START) ? name + strlen(HIDDEN_START) : NULL;
    uint32_t machine = take_number(&rest, 16, "-");
    uint32_t process = take_number(&rest, 10, "-");
    take_number(&rest, 10, ".tmp");
    if (kind != FILE_REGULAR || !rest ||
        (*rest && !text_equal(rest, ".old") && !text_equal(rest, HIDDEN_LOCK_END)) || process > INT32_MAX) {
        return true;
    }
    Arena arena = {0};
    const char *path = path_join(&arena, folder, name);
    FileInfo info;
    if (path && file_info(&disk_files, path, &info) == 0 &&
        (system_time_ns() - info.changed_ns >
             (text_equal(rest, HIDDEN_LOCK_END) ? LONGEST_LOCK_NS : LONGEST_USE_NS) ||
         (machine == system_machine_id() && !system_process_is_running((long)process)))) {
        file_remove(&disk_files, path);
    }
    arena_free(&arena);
    return true;
}

void folder_clear_abandoned(const char *folder) {
    folder_list(&disk_files, folder, clear_if_abandoned, (char *)folder);
}

const Files disk_files = {
    .info = disk_info,
    .read = disk_read,
    .read_start = disk_read_start,
    .list = disk_list,
    .resolve = disk_resolve,
    .is_link = disk_is_link,
    .is_written = disk_is_written,
    .change_together = disk_change_together,
    .remove = disk_remove,
    .create_folder = disk_create_folder,
    .enter_folder = disk_enter_folder,
};
