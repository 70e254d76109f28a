// Records all that some work asks of its files, with the answers. While those still hold, the same work gives
// the same result, which is what the cache, depfiles and watching rely on.
#ifndef INLAY_BASE_FILE_RECORDER_H
#define INLAY_BASE_FILE_RECORDER_H

#include "base/file.h"
#include "base/hash.h"

#include <stdatomic.h>

typedef enum FileQuery {
    QUERY_KIND,
    QUERY_CONTENT,
    QUERY_START,
    QUERY_ENTRIES,
    QUERY_REAL_PATH,
    QUERY_COUNT
} FileQuery;

/** One query about a path, with its answer. */
typedef struct FileDependency {
    const char *path;
    uint64_t answer; /**< A hash. */
    uint64_t size;   /**< Of the content, or of the start that was asked for. */
    uint64_t stamp;  /**< While the file has it, its content is the same. 0 if that is not sure. */
    uint8_t query;   /**< A FileQuery. */
    uint8_t kind;    /**< A FileKind; FILE_MISSING if the query failed. */
    bool is_source;  /**< For the recorder's owner to set. */
} FileDependency;

typedef struct FileDependencies {
    FileDependency *items;
    size_t count;
} FileDependencies;

/** Whether it is about a file, there or not, or about a folder's entries. */
static inline bool dependency_is_input(const FileDependency *dependency) {
    return dependency->query != QUERY_REAL_PATH &&
           !(dependency->query == QUERY_KIND && dependency->kind == FILE_FOLDER);
}

/**
 * Repeats the query. Content is read only if the stamp differs, and the dependency then takes the new one.
 * For a query about content, `id` becomes that of the file.
 */
bool dependency_holds(const Files *fs, FileDependency *dependency, int64_t now_ns, Scratch *scratch,
                      FileId *id);

/**
 * Whether a later change is sure to change the file's stamp, given a time before it was read. A file saved
 * twice within one tick of its file system's clock keeps its stamp, and the coarsest tick is 2 s.
 */
static inline bool file_stamp_is_reliable(const FileInfo *file, int64_t read_ns) {
    const int64_t millisecond = 1000000;
    bool is_coarse = file->changed_ns % (10 * millisecond) == 0;
    return file->changed_ns < read_ns - (is_coarse ? 2100 : 30) * millisecond;
}

/** It may not move while its `files` are in use. A zeroed one may be freed. */
typedef struct FileRecorder {
    Files files; /**< Give these to the work. They cannot be changed. */
    const Files *inner;
    bool hashes_content;
    int64_t started_ns;
    _Atomic(struct RecordedQuery *) newest;
    atomic_bool is_uncacheable; /**< The work used an input that is not recorded. */
    atomic_bool lacks_memory;
    FileDependencies dependencies; /**< These two are set by recorder_gather. */
    size_t input_count;
} FileRecorder;

/** Without `hashes_content`, the dependencies say what was read but cannot be checked. */
void recorder_start(FileRecorder *recorder, const Files *inner, bool hashes_content, int64_t now_ns,
                    const Allocator *allocator);

/** Lists the dependencies with repeats, inputs first. False if memory ran out, now or while recording. */
bool recorder_gather(FileRecorder *recorder);
void recorder_free(FileRecorder *recorder);

// For the work itself. These take any files, recorded or not.

/** The same files, for reading what is no input, such as an earlier output. */
const Files *files_unrecorded(const Files *fs);

/** Says that the result depends on something that is not recorded, such as the time. */
void files_mark_uncacheable(const Files *fs);

/** Records a file whose kind is known already. */
void files_note_kind(const Files *fs, const char *path, FileKind kind);

#endif
