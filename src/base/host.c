#include "base/host.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/memory_files.h"
#include "base/path.h"
#include "base/text.h"

#include <stdio.h>

const char *host_home_folder(const Host *host) {
    return host_variable(host, PATHS_OF_WINDOWS ? "USERPROFILE" : "HOME");
}

static int days_in_month(int year, int month) {
    static const uint8_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month] + (month == 1 && is_leap);
}

bool host_timestamp(const Host *host, char text[TIMESTAMP_SIZE]) {
    const int64_t year_10000 = 253402300800;
    const char *given = host_variable(host, "SOURCE_DATE_EPOCH");
    int64_t seconds = given && *given ? 0 : host_time_ns(host) / 1000000000;
    for (; given && *given; given++) {
        seconds = seconds * 10 + (*given - '0');
        if (!char_is_digit(*given) || seconds >= year_10000) {
            return false;
        }
    }
    int day = (int)(seconds / 86400);
    int second = (int)(seconds % 86400);
    int months = 1970 * 12;
    for (; day >= days_in_month(months / 12, months % 12); months++) {
        day -= days_in_month(months / 12, months % 12);
    }
    return snprintf(text, TIMESTAMP_SIZE, "%d-%02d-%02dT%02d:%02d:%02dZ", months / 12, months % 12 + 1,
                    day + 1, second / 3600, second / 60 % 60, second % 60) < TIMESTAMP_SIZE;
}

// The caller's task system as Workers

typedef struct CallerWorkers {
    Workers workers;
    inlay_tasks tasks;
    const Allocator *allocator;
} CallerWorkers;

typedef struct CallerTask {
    WorkerJob job;
    void *context;
    int worker;
    void *handle;
} CallerTask;

typedef struct CallerTeam {
    const CallerWorkers *source;
    int task_count;
    CallerTask tasks[]; /**< One for each worker but the calling thread. */
} CallerTeam;

static int caller_worker_count(const Workers *workers) {
    return ((const CallerWorkers *)workers)->tasks.worker_count;
}

static void *open_caller_team(const Workers *workers, int *count) {
    const CallerWorkers *source = (const CallerWorkers *)workers;
    *count = min_int(*count, source->tasks.worker_count);
    CallerTeam *team =
        memory_alloc(source->allocator, sizeof *team + (size_t)(*count - 1) * sizeof(CallerTask));
    if (team) {
        *team = (CallerTeam){source, *count - 1};
    }
    return team;
}

static void run_caller_task(void *argument) {
    const CallerTask *task = argument;
    task->job(task->context, task->worker);
}

static void run_caller_team(void *opened, WorkerJob job, void *context) {
    CallerTeam *team = opened;
    const inlay_tasks *system = &team->source->tasks;
    for (int i = 0; i < team->task_count; i++) {
        team->tasks[i] = (CallerTask){job, context, i + 1};
        team->tasks[i].handle = system->enqueue(system->context, run_caller_task, &team->tasks[i]);
    }
    job(context, 0);
    for (int i = 0; i < team->task_count; i++) {
        if (team->tasks[i].handle) {
            system->finish(system->context, team->tasks[i].handle);
        }
    }
}

static void close_caller_team(void *opened) {
    CallerTeam *team = opened;
    memory_free(team->source->allocator, team);
}

// The caller's file callbacks as Files

typedef struct CallerFiles {
    Files files;
    inlay_files callbacks;
} CallerFiles;

static char *caller_resolve(const Files *fs, Arena *arena, const char *path) {
    (void)fs;
    return path_join_tidy(arena, "/", path);
}

/** A file that was asked for. Free its arena in any case. */
typedef struct CallerFile {
    Arena arena;
    const char *path;
    FileInfo info;
    ArenaStart start; /**< Some callers take any failure for a missing file. */
} CallerFile;

// `wanted` is FILE_MISSING if any kind will do.
static int find_caller_file(const Files *fs, const char *path, FileKind wanted, CallerFile *file) {
    const inlay_files *callbacks = &((const CallerFiles *)fs)->callbacks;
    file->arena = arena_on(&file->start, fs->allocator);
    file->path = caller_resolve(fs, &file->arena, path);
    file->info = (FileInfo){0};
    inlay_file_info found = {0};
    if (!file->path || !callbacks->stat(callbacks->context, file->path, &found)) {
        return file->path ? ENOENT : ENOMEM;
    }
    file->info = (FileInfo){
        .kind = found.is_folder ? FILE_FOLDER : FILE_REGULAR,
        .id = {0, hash_text(file->path)},
        .size = found.size,
        .changed_ns = found.version ? file_time_of_version(found.version) : INT64_MAX, // never reliable
    };
    return wanted == FILE_MISSING || wanted == file->info.kind ? 0 : found.is_folder ? EISDIR : ENOTDIR;
}

static int caller_info(const Files *fs, const char *path, FileInfo *info) {
    CallerFile file;
    int error = find_caller_file(fs, path, FILE_MISSING, &file);
    *info = file.info;
    arena_free(&file.arena);
    return error;
}

static int caller_read_start(const Files *fs, const char *path, uint8_t *start, size_t capacity,
                             size_t *size) {
    const inlay_files *callbacks = &((const CallerFiles *)fs)->callbacks;
    CallerFile file;
    int error = find_caller_file(fs, path, FILE_REGULAR, &file);
    size_t wanted = file.info.size < capacity ? (size_t)file.info.size : capacity;
    if (!error && wanted > 0 && !callbacks->read(callbacks->context, file.path, start, wanted)) {
        error = EIO;
    }
    *size = error ? 0 : wanted;
    arena_free(&file.arena);
    return error;
}

typedef struct CallerListing {
    FolderVisitor visit;
    void *context;
    bool has_stopped;
} CallerListing;

static void visit_caller_entry(void *context, const char *name, bool is_folder) {
    CallerListing *listing = context;
    if (!listing->has_stopped && !text_equal(name, ".") && !text_equal(name, "..")) {
        listing->has_stopped =
            !listing->visit(listing->context, name, is_folder ? FILE_FOLDER : FILE_REGULAR);
    }
}

static int caller_list(const Files *fs, const char *path, FolderVisitor visit, void *context) {
    const inlay_files *callbacks = &((const CallerFiles *)fs)->callbacks;
    CallerFile folder;
    CallerListing listing = {visit, context};
    int error = find_caller_file(fs, path, FILE_FOLDER, &folder);
    if (!error && !callbacks->list(callbacks->context, folder.path, visit_caller_entry, &listing)) {
        error = EIO;
    }
    arena_free(&folder.arena);
    return error;
}

// The hosts of inlay.h

/** A host with the parts that it may point to. */
typedef struct OwnedHost {
    Host host;
    Files *memory;
    CallerFiles caller_files;
    CallerWorkers caller_workers;
} OwnedHost;

Host *host_create_from(const Host *base, const Allocator *allocator) {
    OwnedHost *owned = memory_zeroed(allocator, 1, sizeof *owned);
    if (!owned) {
        return NULL;
    }
    owned->host = *base;
    owned->host.allocator = allocator;
    if (!base->files && !(owned->host.files = owned->memory = memory_files_create(allocator))) {
        memory_free(allocator, owned);
        return NULL;
    }
    return &owned->host;
}

inlay_log *inlay_log_create_with(const inlay_host *host) {
    return log_create(host->allocator);
}

inlay_host *inlay_host_create(const inlay_allocator *allocator) {
    return host_create_from(&(Host){0}, allocator);
}

void inlay_host_destroy(inlay_host *host) {
    if (host) {
        memory_files_destroy(((OwnedHost *)host)->memory);
        memory_free(host->allocator, host);
    }
}

inlay_status inlay_host_write_file(inlay_host *host, const char *path, const void *data, size_t size,
                                   inlay_log *log) {
    int error =
        files_write_together(host->files, &(FileToWrite){path, &(Bytes){data, size}, 1}, 1, &(size_t){0});
    if (error == ENOMEM) {
        return log_no_memory(log);
    }
    return error ? log_error(log, INLAY_CANNOT_WRITE, IN_FILE(path), "cannot be written: %s",
                             file_error_text(error))
                 : INLAY_OK;
}

bool inlay_host_remove_file(inlay_host *host, const char *path) {
    return file_remove(host->files, path) == 0;
}

const void *inlay_host_file(const inlay_host *host, const char *path, size_t *size) {
    Bytes content = {0};
    if (host->files == ((const OwnedHost *)host)->memory) {
        memory_files_content(host->files, path, &content);
    }
    if (size) {
        *size = content.size;
    }
    return content.data;
}

void inlay_host_use_files(inlay_host *host, const inlay_files *files) {
    CallerFiles *own = &((OwnedHost *)host)->caller_files;
    Files methods = {caller_info, NULL,           caller_read_start,
                     caller_list, caller_resolve, .allocator = host->allocator};
    *own = (CallerFiles){methods, *files};
    host->files = &own->files;
    host->storage = NULL; // its locks and its cache are for the disk
}

void inlay_host_use_tasks(inlay_host *host, const inlay_tasks *tasks) {
    CallerWorkers *own = &((OwnedHost *)host)->caller_workers;
    host->workers = NULL;
    if (tasks && tasks->worker_count > 1) {
        // Teams do not nest: a task that waited for others could deadlock a plain queue.
        Workers workers = {caller_worker_count, open_caller_team, run_caller_team, close_caller_team};
        *own = (CallerWorkers){workers, *tasks, host->allocator};
        host->workers = &own->workers;
    }
}
