#include "base/file_recorder.h"

#include <string.h>

/** Far more than any reader asks for. Dependencies come from the cache, so their sizes are not trusted. */
enum { LONGEST_START = 1 << 20 };

// Answers

static uint64_t file_stamp(const FileInfo *file, int64_t read_ns) {
    uint64_t stamp[] = {file->id.device, file->id.number, file->size, (uint64_t)file->changed_ns};
    return file_stamp_is_reliable(file, read_ns) ? hash_bytes(stamp, sizeof stamp, 0) : 0;
}

static uint64_t hash_content(Bytes content) {
    return hash_bytes(content.data, content.size, 0);
}

typedef struct Listing {
    FolderVisitor visit; /**< May be NULL. */
    void *context;
    uint64_t hash;
} Listing;

// A sum, since entries come in any order. Hidden ones are never inputs, and our own come and go among them.
static bool hash_entry(void *context, const char *name, FileKind kind) {
    Listing *listing = context;
    listing->hash += name[0] == '.' ? 0 : hash_bytes(name, strlen(name), (uint64_t)kind);
    return !listing->visit || listing->visit(listing->context, name, kind);
}

// Recording

/** Threads add these to the front of one list, without a lock. */
typedef struct RecordedQuery {
    struct RecordedQuery *older;
    FileDependency dependency;
    char path[];
} RecordedQuery;

static void record(const Files *fs, FileDependency dependency, int error) {
    FileRecorder *recorder = (FileRecorder *)fs;
    if (error && error != ENOENT && error != ENOTDIR) {
        recorder->is_uncacheable = true;
    }
    size_t path_size = strlen(dependency.path) + 1;
    RecordedQuery *query = memory_alloc(fs->allocator, sizeof *query + path_size);
    if (!query) {
        recorder->lacks_memory = true;
        return;
    }
    dependency.kind = error ? FILE_MISSING : dependency.kind;
    dependency.path = memcpy(query->path, dependency.path, path_size);
    query->dependency = dependency;
    query->older = atomic_exchange(&recorder->newest, query);
}

static int record_info(const Files *fs, const char *path, FileInfo *info) {
    int error = file_info(files_unrecorded(fs), path, info);
    files_note_kind(fs, path, info->kind);
    return error;
}

static int record_read(const Files *fs, const char *path, uint64_t limit, Scratch *scratch, Bytes *content,
                       FileInfo *info) {
    const FileRecorder *recorder = (const FileRecorder *)fs;
    int error = file_read(recorder->inner, path, limit, scratch, content, info);
    uint64_t answer = !error && recorder->hashes_content ? hash_content(*content) : 0;
    uint64_t stamp = file_stamp(info, recorder->started_ns);
    record(fs, (FileDependency){path, answer, content->size, stamp, QUERY_CONTENT, FILE_REGULAR}, error);
    return error;
}

static int record_read_start(const Files *fs, const char *path, uint8_t *start, size_t capacity,
                             size_t *size) {
    int error = file_read_start(files_unrecorded(fs), path, start, capacity, size);
    uint64_t answer = hash_content((Bytes){start, *size});
    record(fs, (FileDependency){path, answer, capacity, 0, QUERY_START, FILE_REGULAR}, error);
    return error;
}

static int record_list(const Files *fs, const char *path, FolderVisitor visit, void *context) {
    Listing listing = {visit, context};
    int error = folder_list(files_unrecorded(fs), path, hash_entry, &listing);
    record(fs, (FileDependency){path, listing.hash, .query = QUERY_ENTRIES, .kind = FILE_FOLDER}, error);
    return error;
}

static char *record_resolve(const Files *fs, Arena *arena, const char *path) {
    char *real = file_resolve(files_unrecorded(fs), arena, path);
    uint64_t answer = real ? hash_text(real) : 0;
    record(fs, (FileDependency){path, answer, .query = QUERY_REAL_PATH, .kind = FILE_SPECIAL},
           real ? 0 : ENOMEM);
    return real;
}

static bool forward_is_link(const Files *fs, const char *path) {
    return file_is_link(files_unrecorded(fs), path);
}

void recorder_start(FileRecorder *recorder, const Files *inner, bool hashes_content, int64_t now_ns,
                    const Allocator *allocator) {
    *recorder = (FileRecorder){
        .files = {record_info, record_read, record_read_start, record_list, record_resolve, forward_is_link,
                  .allocator = allocator},
        .inner = inner,
        .hashes_content = hashes_content,
        .started_ns = now_ns,
    };
}

bool recorder_gather(FileRecorder *recorder) {
    size_t count = 0;
    size_t input_count = 0;
    for (const RecordedQuery *query = recorder->newest; query; query = query->older) {
        count++;
        input_count += dependency_is_input(&query->dependency);
    }
    FileDependency *items = memory_alloc(recorder->files.allocator, (count + 1) * sizeof *items);
    if (!items) {
        return false;
    }
    recorder->dependencies = (FileDependencies){items, count};
    recorder->input_count = input_count;
    for (const RecordedQuery *query = recorder->newest; query; query = query->older) {
        items[dependency_is_input(&query->dependency) ? --input_count : --count] = query->dependency;
    }
    return !recorder->lacks_memory;
}

void recorder_free(FileRecorder *recorder) {
    for (RecordedQuery *query = recorder->newest, *older = NULL; query; query = older) {
        older = query->older;
        memory_free(recorder->files.allocator, query);
    }
    memory_free(recorder->files.allocator, recorder->dependencies.items);
    *recorder = (FileRecorder){0};
}

static bool is_recorded(const Files *fs) {
    return fs->info == record_info;
}

const Files *files_unrecorded(const Files *fs) {
    return is_recorded(fs) ? ((const FileRecorder *)fs)->inner : fs;
}

void files_mark_uncacheable(const Files *fs) {
    if (is_recorded(fs)) {
        ((FileRecorder *)fs)->is_uncacheable = true;
    }
}

void files_note_kind(const Files *fs, const char *path, FileKind kind) {
    if (is_recorded(fs)) {
        record(fs, (FileDependency){path, .query = QUERY_KIND, .kind = (uint8_t)kind}, 0);
    }
}

// Checking

static bool content_holds(const Files *fs, FileDependency *dependency, int64_t now_ns, Scratch *scratch,
                          FileId *id) {
    FileInfo info;
    Bytes content;
    if (file_info(fs, dependency->path, &info) != 0 || info.size != dependency->size) {
        return false;
    }
    *id = info.id;
    if (dependency->stamp && dependency->stamp == file_stamp(&info, now_ns)) {
        return true;
    }
    if (file_read(fs, dependency->path, dependency->size, scratch, &content, &info) != 0 ||
        hash_content(content) != dependency->answer) {
        return false;
    }
    dependency->stamp = file_stamp(&info, now_ns);
    return true;
}

static bool start_holds(const Files *fs, const FileDependency *dependency, Scratch *scratch) {
    size_t capacity = (size_t)dependency->size;
    uint8_t *start = dependency->size <= LONGEST_START ? scratch_reserve(scratch, capacity) : NULL;
    size_t size = 0;
    return start && file_read_start(fs, dependency->path, start, capacity, &size) == 0 &&
           hash_content((Bytes){start, size}) == dependency->answer;
}

static bool real_path_holds(const Files *fs, const FileDependency *dependency) {
    Arena arena = {fs->allocator};
    const char *real = file_resolve(fs, &arena, dependency->path);
    bool holds = real && hash_text(real) == dependency->answer;
    arena_free(&arena);
    return holds;
}

bool dependency_holds(const Files *fs, FileDependency *dependency, int64_t now_ns, Scratch *scratch,
                      FileId *id) {
    Listing listing = {0};
    switch (dependency->kind == FILE_MISSING ? QUERY_KIND : dependency->query) {
    case QUERY_KIND:
        return file_kind(fs, dependency->path) == (FileKind)dependency->kind;
    case QUERY_CONTENT:
        return content_holds(fs, dependency, now_ns, scratch, id);
    case QUERY_START:
        return start_holds(fs, dependency, scratch);
    case QUERY_ENTRIES:
        return folder_list(fs, dependency->path, hash_entry, &listing) == 0 &&
               listing.hash == dependency->answer;
    default:
        return real_path_holds(fs, dependency);
    }
}
