// Files and folders, wherever they are kept. Paths are UTF-8. A function that returns an int gives 0 or an
// errno value. Any number of threads may read at once, but a change needs the files alone.
#ifndef INLAY_BASE_FILE_H
#define INLAY_BASE_FILE_H

#include "base/containers.h"

#include <errno.h>

typedef enum FileKind { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_SPECIAL } FileKind;

/** The same for every path that leads to one file. */
typedef struct FileId {
    uint64_t device, number;
} FileId;

typedef struct FileInfo {
    FileKind kind;
    FileId id;
    uint64_t size;
    int64_t changed_ns;
} FileInfo;

/** A `changed_ns` for files that count their changes: one for each version, and long past by any clock. */
static inline int64_t file_time_of_version(uint64_t version) {
    return -(INT64_C(1) << 40) - (int64_t)(version % (UINT64_C(1) << 62));
}

static inline bool file_id_equal(FileId a, FileId b) {
    return a.device == b.device && a.number == b.number;
}

static inline int file_id_compare(FileId a, FileId b) {
    if (a.number != b.number) {
        return a.number < b.number ? -1 : 1;
    }
    return (a.device > b.device) - (a.device < b.device);
}

typedef struct FileToWrite {
    const char *path; /**< Its folders are created, and a link is written through. */
    const Bytes *parts;
    size_t part_count;
    /** If written alone, it goes the slower way that file systems protect against a power cut. */
    bool is_durable;
} FileToWrite;

static inline size_t file_size_to_write(const FileToWrite *file) {
    size_t size = 0;
    for (size_t i = 0; i < file->part_count; i++) {
        size += file->parts[i].size;
    }
    return size;
}

typedef struct FileChange {
    FileToWrite file;
    const char *bin;   /**< If set, the file is to be removed, and waits in this folder until all is done. */
    bool leaves_first; /**< The old file goes before any new one comes. */
    int removal_error; /**< Set by the call. A file that cannot be removed does not fail the others. */
} FileChange;

typedef struct ChangeFailure {
    size_t index;
    bool is_half_done; /**< The disk refused the way back too, so it is as after a kill. */
} ChangeFailure;

/** Told of each file that is prepared, while nothing has changed yet. False gives ECANCELED. */
typedef struct ChangeProgress {
    bool (*tell)(void *context, size_t done, size_t total); /**< May be NULL. */
    void *context;
} ChangeProgress;

/** Return false to stop. A link has the kind of its target, or FILE_MISSING if it leads nowhere. */
typedef bool (*FolderVisitor)(void *context, const char *name, FileKind kind);

/**
 * A file system: the disk, memory, or a wrapper round another. An implementation makes this its first member.
 * Users call the functions below, which say what each method must do.
 */
typedef struct Files Files;
struct Files {
    int (*info)(const Files *fs, const char *path, FileInfo *info);
    /** If it is NULL, info and read_start do its work. */
    int (*read)(const Files *fs, const char *path, uint64_t limit, Scratch *scratch, Bytes *content,
                FileInfo *info);
    int (*read_start)(const Files *fs, const char *path, uint8_t *start, size_t capacity, size_t *size);
    int (*list)(const Files *fs, const char *path, FolderVisitor visit, void *context);
    char *(*resolve)(const Files *fs, Arena *arena, const char *path);

    // These may be NULL: there are then no links, files are compared by reading them, and changes give EROFS.
    bool (*is_link)(const Files *fs, const char *path);
    bool (*is_written)(const Files *fs, const FileToWrite *file);
    int (*change_together)(const Files *fs, FileChange *changes, size_t count, ChangeProgress progress,
                           ChangeFailure *failure);
    int (*remove)(const Files *fs, const char *path);
    int (*create_folder)(const Files *fs, const char *path);
    int (*enter_folder)(const Files *fs, const char *path);

    const Allocator *allocator; /**< For the working memory of functions that have only the files. */
};

/** Follows links. On failure the kind is FILE_MISSING. */
static inline int file_info(const Files *fs, const char *path, FileInfo *info) {
    *info = (FileInfo){0};
    return fs->info(fs, path, info);
}

static inline FileKind file_kind(const Files *fs, const char *path) {
    FileInfo info;
    file_info(fs, path, &info);
    return info.kind;
}

static inline bool file_is_link(const Files *fs, const char *path) {
    return fs->is_link && fs->is_link(fs, path);
}

/** Reads a whole regular file into `scratch`. EFBIG if it is over `limit`. `info` may be NULL. */
int file_read(const Files *fs, const char *path, uint64_t limit, Scratch *scratch, Bytes *content,
              FileInfo *info);

/** Reads up to `capacity` bytes from the start of a regular file. */
static inline int file_read_start(const Files *fs, const char *path, uint8_t *start, size_t capacity,
                                  size_t *size) {
    *size = 0;
    return fs->read_start(fs, path, start, capacity, size);
}

/** An absolute path with links followed. Its last parts need not exist. NULL if memory runs out. */
static inline char *file_resolve(const Files *fs, Arena *arena, const char *path) {
    return fs->resolve(fs, arena, path);
}

/** Visits each entry, in no set order. "" is the current folder. */
static inline int folder_list(const Files *fs, const char *path, FolderVisitor visit, void *context) {
    return fs->list(fs, path, visit, context);
}

/** Whether the file is there already, with exactly these bytes. */
bool file_is_written(const Files *fs, const FileToWrite *file);

/** Writes all the files or none. On failure `*failed` is the index of the one at fault. */
int files_write_together(const Files *fs, const FileToWrite *files, size_t count, size_t *failed);

/** The same, for changes whose order matters to what a kill leaves. They are made in the order given. */
static inline int files_change_together(const Files *fs, FileChange *changes, size_t count,
                                        ChangeProgress progress, ChangeFailure *failure) {
    *failure = (ChangeFailure){0};
    return fs->change_together ? fs->change_together(fs, changes, count, progress, failure) : EROFS;
}

/** Removes a file or an empty folder. */
static inline int file_remove(const Files *fs, const char *path) {
    return fs->remove ? fs->remove(fs, path) : EROFS;
}

/** Its parent must exist. */
static inline int folder_create(const Files *fs, const char *path) {
    return fs->create_folder ? fs->create_folder(fs, path) : EROFS;
}

/** Makes relative paths start from this folder. On the disk that holds for the whole process. */
static inline int files_enter_folder(const Files *fs, const char *path) {
    return fs->enter_folder ? fs->enter_folder(fs, path) : EROFS;
}

/** The cause in lower-case words, the same in every locale. */
const char *file_error_text(int error);

/** Sorted listings of folders, each read once, for when many atlases share a folder. */
typedef struct FolderIndex {
    TextMap by_path;
    PathList *listings;
    size_t count, capacity;
    Arena arena;
    bool failed; /**< For lack of memory. */
} FolderIndex;

static inline FolderIndex folder_index_start(const Allocator *allocator) {
    return (FolderIndex){{allocator}, .arena = {allocator}};
}

/**
 * The names in a folder that start with the first `length` bytes of `start`, in order. A folder that cannot
 * be read has none. Once a folder has been asked for, any number of threads may ask for it again.
 */
const char **folder_index_find(const Files *fs, FolderIndex *index, const char *folder, const char *start,
                               size_t length, size_t *count);

void folder_index_free(FolderIndex *index);

#endif
