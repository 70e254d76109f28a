// Files and folders. Paths are UTF-8. A function that returns an int gives 0 or an errno value.
#ifndef INLAY_BASE_FILE_H
#define INLAY_BASE_FILE_H

#include "base/arena.h"
#include "base/memory.h"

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

static inline bool file_id_equal(FileId a, FileId b) {
    return a.device == b.device && a.number == b.number;
}

static inline int file_id_compare(FileId a, FileId b) {
    if (a.number != b.number) {
        return a.number < b.number ? -1 : 1;
    }
    return (a.device > b.device) - (a.device < b.device);
}

/** Where files come from: the disk, memory, or a wrapper that records what was asked of either. */
typedef struct Files Files;

/** For code that is not yet given its Files: the disk, traced for the calling thread. */
#define AMBIENT_FILES ((const Files *)NULL)

/** Follows links. On failure the kind is FILE_MISSING. */
int file_info(const Files *fs, const char *path, FileInfo *info);
FileKind file_kind(const Files *fs, const char *path);
bool file_is_link(const Files *fs, const char *path);

/** Reads a whole regular file into `scratch`. EFBIG if it is over `limit`. `info` may be NULL. */
int file_read(const Files *fs, const char *path, uint64_t limit, Scratch *scratch, Bytes *content,
              FileInfo *info);

/** Reads up to `capacity` bytes from the start of a regular file. */
int file_read_start(const Files *fs, const char *path, uint8_t *start, size_t capacity, size_t *size);

/** Writes `parts` to a file that must not exist yet. On failure no file is left. */
int file_write_new(const char *path, const Bytes *parts, size_t part_count);

/**
 * Moves `fresh` to `path`. If a file was there, it ends up at `spare` or at `fresh`, and `*old` says which;
 * otherwise `*old` is NULL. On failure nothing has moved.
 */
int file_swap_in(const char *fresh, const char *path, const char *spare, const char **old);

/** The same in one step that cannot be undone. It may fail where a swap would not. */
int file_replace(const char *fresh, const char *path);

/**
 * Moves a file to `spare`, to make way for `fresh`, which may be NULL. EBUSY if it is held open in a way that
 * forbids that.
 */
int file_set_aside(const char *path, const char *fresh, const char *spare);

int file_rename(const char *from, const char *to);
/** Removes a file or an empty folder. */
int file_remove(const Files *fs, const char *path);

/** An absolute path with links followed. Its last parts need not exist. NULL if memory runs out. */
char *file_resolve(const Files *fs, Arena *arena, const char *path);

/** Return false to stop. A link has the kind of its target, or FILE_MISSING if it leads nowhere. */
typedef bool (*FolderVisitor)(void *context, const char *name, FileKind kind);

/** Visits each entry, in no set order. "" is the current folder. */
int folder_list(const Files *fs, const char *path, FolderVisitor visit, void *context);
int folder_create(const char *path);

/** The cause in lower-case words, the same in every locale. */
const char *file_error_text(int error);

#endif
