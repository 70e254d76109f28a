#include "host/cache/cache_folder.h"

#include "base/file.h"
#include "base/path.h"
#include "base/system.h"
#include "base/text.h"
#include "base/transaction.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define EXTENSION ".inlay-run"

enum { DIGITS = 16 };

typedef struct CacheFiles {
    CacheFile *items;
    size_t count, capacity;
} CacheFiles;

char *cache_file_path(Arena *arena, const char *folder, CacheFile file) {
    const char *name = arena_printf(arena, "%016" PRIx64 "-%016" PRIx64 "-%016" PRIx64 EXTENSION, file.key,
                                    file.used_ns, file.size);
    return name ? path_join(arena, folder, name) : NULL;
}

// Anything else in the folder is somebody else's.
static bool read_name(const char *name, CacheFile *file) {
    uint64_t numbers[3];
    for (size_t i = 0; i < COUNT_OF(numbers); i++, name += DIGITS + 1) {
        if (strspn(name, "0123456789abcdef") != DIGITS ||
            (i + 1 < COUNT_OF(numbers) ? name[DIGITS] != '-' : !text_equal(name + DIGITS, EXTENSION))) {
            return false;
        }
        numbers[i] = strtoull(name, NULL, 16);
    }
    *file = (CacheFile){numbers[0], numbers[1], numbers[2]};
    return true;
}

static bool note_file(void *context, const char *name, FileKind kind) {
    CacheFiles *files = context;
    CacheFile file;
    if (kind == FILE_REGULAR && read_name(name, &file) &&
        array_make_room(&files->items, &files->capacity, files->count, sizeof file)) {
        files->items[files->count++] = file;
    }
    return true;
}

static int compare_uses(const void *first, const void *second) {
    uint64_t a = ((const CacheFile *)first)->used_ns;
    uint64_t b = ((const CacheFile *)second)->used_ns;
    return (a < b) - (a > b);
}

static int compare_keys_then_uses(const void *first, const void *second) {
    uint64_t a = ((const CacheFile *)first)->key;
    uint64_t b = ((const CacheFile *)second)->key;
    return a == b ? compare_uses(first, second) : (a > b) - (a < b);
}

size_t cache_folder_find(FolderIndex *index, const char *folder, uint64_t key,
                         CacheFile files[CACHE_VERSIONS]) {
    char start[DIGITS + 1];
    snprintf(start, sizeof start, "%016" PRIx64, key);
    size_t left = 0;
    bool is_listed = text_map_find(&index->by_path, folder) != TEXT_MAP_MISSING; // threads share the index
    const char **names =
        is_listed ? folder_index_find(AMBIENT_FILES, index, folder, start, DIGITS, &left) : NULL;
    size_t count = 0;
    while (left > 0 && count < CACHE_VERSIONS) { // the names of one key are in the order of their use
        count += read_name(names[--left], &files[count]);
    }
    return count;
}

void cache_folder_touch(const char *folder, CacheFile file) {
    Arena arena = {0};
    const char *before = cache_file_path(&arena, folder, file);
    file.used_ns = (uint64_t)system_time_ns();
    const char *after = cache_file_path(&arena, folder, file);
    if (before && after) {
        file_rename(before, after);
    }
    arena_free(&arena);
}

int cache_folder_add(const char *folder, uint64_t key, const Bytes *parts, size_t part_count,
                     uint64_t limit) {
    static const Bytes ignore_all = {(const uint8_t *)"*\n", 2};
    CacheFile file = {key, (uint64_t)system_time_ns()};
    for (size_t i = 0; i < part_count; i++) {
        file.size += parts[i].size;
    }
    if (file.size > limit) {
        return 0;
    }
    Arena arena = {0};
    FileToWrite files[] = {{cache_file_path(&arena, folder, file), parts, part_count},
                           {path_join(&arena, folder, ".gitignore"), &ignore_all, 1}};
    bool is_new =
        file_kind(AMBIENT_FILES, folder) == FILE_MISSING; // one that was there may hold more than the cache
    size_t failed = 0;
    int error = files[0].path && files[1].path
                    ? files_write_together(AMBIENT_FILES, files, is_new ? 2 : 1, &failed)
                    : ENOMEM;
    arena_free(&arena);
    return error;
}

static void remove_entry(Arena *arena, const char *folder, CacheFile file) {
    const char *path = cache_file_path(arena, folder, file);
    if (path) {
        file_remove(AMBIENT_FILES, path);
    }
}

void cache_folder_evict(const char *folder, uint64_t limit) {
    Arena arena = {0};
    CacheFiles files = {0};
    folder_list(AMBIENT_FILES, folder, note_file, &files);
    size_t kept = 0;
    if (files.items) {
        qsort(files.items, files.count, sizeof(CacheFile), compare_keys_then_uses);
        for (size_t i = 0; i < files.count; i++) {
            if (kept >= CACHE_VERSIONS && files.items[kept - CACHE_VERSIONS].key == files.items[i].key) {
                remove_entry(&arena, folder, files.items[i]);
            } else {
                files.items[kept++] = files.items[i];
            }
        }
        qsort(files.items, kept, sizeof(CacheFile), compare_uses);
    }
    for (size_t i = 0; i < kept; i++) {
        if (files.items[i].size <= limit) {
            limit -= files.items[i].size;
        } else {
            remove_entry(&arena, folder, files.items[i]);
        }
    }
    folder_clear_abandoned(AMBIENT_FILES, folder);
    free(files.items);
    arena_free(&arena);
}
