#include "base/file.h"

#include "base/text.h"

static int read_in_two_steps(const Files *fs, const char *path, uint64_t limit, Scratch *scratch,
                             Bytes *content, FileInfo *info) {
    int error = file_info(fs, path, info);
    if (error || info->size > limit) {
        return error ? error : info->kind == FILE_FOLDER ? EISDIR : EFBIG;
    }
    uint8_t *data = scratch_reserve(scratch, (size_t)info->size);
    content->data = data;
    return data ? file_read_start(fs, path, data, (size_t)info->size, &content->size) : ENOMEM;
}

int file_read(const Files *fs, const char *path, uint64_t limit, Scratch *scratch, Bytes *content,
              FileInfo *info) {
    FileInfo unwanted;
    info = info ? info : &unwanted;
    *info = (FileInfo){0};
    *content = (Bytes){0};
    limit = limit < SIZE_MAX / 2 ? limit : SIZE_MAX / 2;
    return (fs->read ? fs->read : read_in_two_steps)(fs, path, limit, scratch, content, info);
}

bool file_is_written(const Files *fs, const FileToWrite *file) {
    if (fs->is_written) {
        return fs->is_written(fs, file);
    }
    size_t size = file_size_to_write(file);
    Scratch scratch = {fs->allocator};
    Bytes found;
    bool is_same = file_read(fs, file->path, size, &scratch, &found, NULL) == 0 && found.size == size;
    for (size_t i = 0, at = 0; is_same && i < file->part_count; at += file->parts[i++].size) {
        Bytes part = file->parts[i];
        is_same = part.size == 0 || memcmp(found.data + at, part.data, part.size) == 0;
    }
    scratch_free(&scratch);
    return is_same;
}

int files_write_together(const Files *fs, const FileToWrite *files, size_t count, size_t *failed) {
    FileChange *changes = memory_zeroed(fs->allocator, count + 1, sizeof *changes);
    for (size_t i = 0; changes && i < count; i++) {
        changes[i].file = files[i];
    }
    ChangeFailure failure = {0};
    int error = changes ? files_change_together(fs, changes, count, (ChangeProgress){0}, &failure) : ENOMEM;
    *failed = failure.index;
    memory_free(fs->allocator, changes);
    return error;
}

const char *file_error_text(int error) {
    static const struct {
        int error;
        const char *text;
    } texts[] = {
        {ENOENT, "no such file or folder"},
        {EACCES, "permission denied"},
        {EPERM, "permission denied"},
        {ENOTDIR, "a part of the path is a file, not a folder"},
        {EISDIR, "it is a folder"},
        {EEXIST, "a file is in the way"},
        {ESPIPE, "it is a pipe or a device, not a file"},
        {ELOOP, "its links lead in a circle"},
        {ENOSPC, "the disk is full"},
#ifdef EDQUOT
        {EDQUOT, "the disk quota is used up"},
#endif
        {EROFS, "the disk is read-only"},
        {EFBIG, "the file is too large"},
        {ENAMETOOLONG, "the name is too long"},
        {EMFILE, "too many files are open"},
        {ENOMEM, "out of memory"},
        {EBUSY, "another program is using it"},
        {EINVAL, "this system does not allow that name"},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i].error == error) {
            return texts[i].text;
        }
    }
    return "the disk reported an error";
}

// The index of folders

static bool add_name(void *context, const char *name, FileKind kind) {
    (void)kind;
    FolderIndex *index = context;
    PathList *listing = &index->listings[index->count - 1];
    path_list_add(listing, arena_text(&index->arena, name));
    return !listing->failed;
}

// NULL if memory runs out.
static const PathList *listing_of(const Files *fs, FolderIndex *index, const char *folder) {
    size_t known = text_map_find(&index->by_path, folder);
    if (known != TEXT_MAP_MISSING) {
        return &index->listings[known];
    }
    const char *key = arena_text(&index->arena, folder);
    const Allocator *allocator = index->arena.allocator;
    if (!key || !text_map_reserve(&index->by_path, index->count + 1) ||
        !ARRAY_ADD(allocator, index->listings, index->count, index->capacity, (PathList){allocator})) {
        index->failed = true;
        return NULL;
    }
    PathList *listing = &index->listings[text_map_add(&index->by_path, key, index->count - 1)];
    int error = folder_list(fs, folder, add_name, index);
    index->failed |= error == ENOMEM || listing->failed;
    listing->count = texts_sort_unique(listing->items, listing->count);
    return listing;
}

// The first name whose start compares at least as `order` to the one sought.
static size_t lower_bound(const PathList *listing, const char *start, size_t length, int order) {
    size_t low = 0;
    for (size_t high = listing->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int found = strncmp(listing->items[middle], start, length);
        if ((found > 0) - (found < 0) < order) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const char **folder_index_find(const Files *fs, FolderIndex *index, const char *folder, const char *start,
                               size_t length, size_t *count) {
    const PathList *listing = listing_of(fs, index, folder);
    size_t first = listing ? lower_bound(listing, start, length, 0) : 0;
    *count = listing ? lower_bound(listing, start, length, 1) - first : 0;
    return *count ? listing->items + first : NULL;
}

void folder_index_free(FolderIndex *index) {
    for (size_t i = 0; i < index->count; i++) {
        path_list_free(&index->listings[i]);
    }
    memory_free(index->arena.allocator, index->listings);
    text_map_free(&index->by_path);
    arena_free(&index->arena);
    *index = folder_index_start(index->arena.allocator);
}
