#include "host/cache_file.h"
#include "base/path.h"
#include "base/text.h"
#include "host/system.h"

#include <inttypes.h>
#include <stdlib.h>

/* An entry's bytes */

// Numbers are in the machine's own form, since an entry's key is good only for the same code and byte order.
typedef uint64_t Checksum;

/** One set of functions both writes and reads, so the two cannot disagree. */
typedef struct Serializer {
    Buffer *out; /**< NULL when reading. */
    Bytes rest;
    Arena *arena;
    bool failed;
} Serializer;

static const uint8_t *take(Serializer *stream, size_t size) {
    stream->failed |= size > stream->rest.size;
    if (stream->failed) {
        return NULL;
    }
    stream->rest = (Bytes){stream->rest.data + size, stream->rest.size - size};
    return stream->rest.data - size;
}

static void pass_plain(Serializer *stream, void *value, size_t size) {
    if (stream->out) {
        buffer_append(stream->out, value, size);
        return;
    }
    const uint8_t *data = take(stream, size);
    if (data) {
        memcpy(value, data, size);
    }
}

#define PASS(stream, value) pass_plain(stream, &(value), sizeof(value))

// A number from 0 to `most`.
static int pass_small(Serializer *stream, int value, int most) {
    uint8_t byte = (uint8_t)value;
    PASS(stream, byte);
    stream->failed |= byte > most;
    return byte > most ? 0 : byte;
}

static void pass_bytes(Serializer *stream, Bytes *bytes) {
    PASS(stream, bytes->size);
    if (stream->out) {
        buffer_append(stream->out, bytes->data, bytes->size);
    } else {
        bytes->data = take(stream, bytes->size);
    }
}

static void pass_text(Serializer *stream, const char **text) {
    if (stream->out) {
        buffer_text(stream->out, *text ? *text : "");
        buffer_char(stream->out, '\0');
        return;
    }
    const uint8_t *end = memchr(stream->rest.data, 0, stream->rest.size);
    *text = (const char *)take(stream, end ? (size_t)(end - stream->rest.data) + 1 : SIZE_MAX);
}

static void pass_text_or_null(Serializer *stream, const char **text) {
    if (pass_small(stream, *text != NULL, 1)) {
        pass_text(stream, text);
    }
}

// Every item takes a byte or more, which bounds the memory that a damaged count can ask for.
static void *pass_array(Serializer *stream, void *items, size_t *count, size_t item_size) {
    PASS(stream, *count);
    if (!stream->out) {
        items = stream->failed || *count > stream->rest.size ? NULL
                                                             : arena_zeroed(stream->arena, *count, item_size);
        stream->failed |= !items;
        *count = items ? *count : 0;
    }
    return items;
}

static void pass_names(Serializer *stream, TextList *names) {
    names->items = pass_array(stream, names->items, &names->count, sizeof *names->items);
    for (size_t i = 0; i < names->count; i++) {
        pass_text(stream, &names->items[i]);
    }
}

static void pass_dependency(Serializer *stream, FileDependency *dependency) {
    pass_text(stream, &dependency->path);
    PASS(stream, dependency->answer);
    PASS(stream, dependency->size);
    PASS(stream, dependency->stamp);
    dependency->query = (uint8_t)pass_small(stream, dependency->query, QUERY_COUNT - 1);
    dependency->kind = (uint8_t)pass_small(stream, dependency->kind, FILE_SPECIAL);
    dependency->is_source = pass_small(stream, dependency->is_source, 1);
}

static void pass_message(Serializer *stream, inlay_message *message) {
    message->severity = (inlay_severity)pass_small(stream, (int)message->severity, INLAY_WARNING);
    pass_text(stream, &message->text);
    pass_text_or_null(stream, &message->file);
    pass_text_or_null(stream, &message->sprite);
    PASS(stream, message->line);
    PASS(stream, message->column);
}

_Static_assert(sizeof(inlay_page) == sizeof(char *) + sizeof(inlay_size) &&
                   sizeof(inlay_output) == sizeof(char *) + sizeof(size_t),
               "pass_view must pass each field of a page and of an output");

static void pass_view(Serializer *stream, CachedView *view) {
    inlay_summary *summary = &view->summary;
    PASS(stream, *summary);
    view->pages = pass_array(stream, view->pages, &summary->page_count, sizeof(inlay_page));
    for (size_t i = 0; i < summary->page_count; i++) {
        pass_text(stream, &view->pages[i].image);
        PASS(stream, view->pages[i].size);
    }
    view->outputs = pass_array(stream, view->outputs, &summary->output_count, sizeof(Output));
    for (size_t i = 0; i < summary->output_count; i++) {
        pass_text(stream, &view->outputs[i].info.path);
        PASS(stream, view->outputs[i].info.size);
        view->outputs[i].kind = (OutputKind)pass_small(stream, (int)view->outputs[i].kind, OUTPUT_LOCK);
        PASS(stream, view->outputs[i].format);
        stream->failed |= (view->outputs[i].kind == OUTPUT_PAGE) != (i < summary->page_count);
    }
}

static void pass_head(Serializer *stream, CacheEntry *entry) {
    PASS(stream, entry->key);
    entry->dependencies.items =
        pass_array(stream, entry->dependencies.items, &entry->dependencies.count, sizeof(FileDependency));
    for (size_t i = 0; i < entry->dependencies.count; i++) {
        pass_dependency(stream, &entry->dependencies.items[i]);
    }
    entry->messages = pass_array(stream, entry->messages, &entry->message_count, sizeof(inlay_message));
    for (size_t i = 0; i < entry->message_count; i++) {
        pass_message(stream, &entry->messages[i]);
    }
    pass_bytes(stream, &entry->patterns_used);
    pass_names(stream, &entry->sprite_names);
    pass_names(stream, &entry->animation_names);
    pass_bytes(stream, &entry->option_use.values);
    for (size_t i = 0; i < NAME_KIND_COUNT; i++) {
        pass_names(stream, &entry->option_use.names[i]);
    }
    entry->views = pass_array(stream, entry->views, &entry->view_count, sizeof(CachedView));
    for (size_t i = 0; i < entry->view_count; i++) {
        pass_view(stream, &entry->views[i]);
    }
}

Bytes *cache_entry_write(const CacheEntry *entry, Buffer *head, Arena *arena, size_t *part_count) {
    CacheEntry copy = *entry;
    pass_head(&(Serializer){.out = head}, &copy);
    *part_count = 2;
    for (const CachedView *view = entry->views; view < entry->views + entry->view_count; view++) {
        for (size_t i = 0; i < view->summary.output_count; i++) {
            *part_count += view->outputs[i].part_count;
        }
    }
    Bytes *parts = ARENA_ARRAY(arena, Bytes, *part_count);
    Checksum *checksum = ARENA_ARRAY(arena, Checksum, 1);
    if (!parts || !checksum || head->failed) {
        return NULL;
    }
    parts[0] = (Bytes){(const uint8_t *)checksum, sizeof *checksum};
    parts[1] = buffer_bytes(head);
    size_t at = 2;
    for (const CachedView *view = entry->views; view < entry->views + entry->view_count; view++) {
        for (size_t i = 0; i < view->summary.output_count; at += view->outputs[i++].part_count) {
            memcpy(parts + at, view->outputs[i].parts, view->outputs[i].part_count * sizeof *parts);
        }
    }
    *checksum = hash_parts(parts + 1, *part_count - 1);
    return parts;
}

static bool take_contents(Serializer *stream, CachedView *view) {
    Bytes *contents = ARENA_ARRAY(stream->arena, Bytes, view->summary.output_count);
    for (size_t i = 0; contents && i < view->summary.output_count; i++) {
        Output *output = &view->outputs[i];
        contents[i] = (Bytes){take(stream, output->info.size), output->info.size};
        output->parts = &contents[i];
        output->part_count = 1;
    }
    return contents && !stream->failed && view->summary.page_count > 0 &&
           view->summary.page_count <= view->summary.output_count;
}

bool cache_entry_read(Bytes file, Arena *arena, CacheEntry *entry) {
    Serializer stream = {.rest = file, .arena = arena};
    Checksum checksum = 0;
    *entry = (CacheEntry){0};
    PASS(&stream, checksum);
    if (stream.failed || checksum != hash_bytes(stream.rest.data, stream.rest.size, 0)) {
        return false;
    }
    pass_head(&stream, entry);
    for (size_t i = 0; i < entry->view_count; i++) {
        if (!take_contents(&stream, &entry->views[i])) {
            return false;
        }
    }
    return !stream.failed && entry->view_count > 0 && stream.rest.size == 0;
}

/* The folder */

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
    return kind != FILE_REGULAR || !read_name(name, &file) ||
           ARRAY_ADD(NULL, files->items, files->count, files->capacity, file);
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
    const char **names = folder_index_find(&disk_files, index, folder, start, DIGITS, &left);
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
    CacheFile file = {key, (uint64_t)system_time_ns(),
                      file_size_to_write(&(FileToWrite){"", parts, part_count})};
    if (file.size > limit) {
        return 0;
    }
    Arena arena = {0};
    FileToWrite files[] = {{cache_file_path(&arena, folder, file), parts, part_count},
                           {path_join(&arena, folder, ".gitignore"), &ignore_all, 1}};
    // A folder that was there may hold more than the cache, so only a new one is ignored.
    size_t count = file_kind(&disk_files, folder) == FILE_MISSING ? 2 : 1;
    int error = files[0].path && files[1].path ? files_write_together(&disk_files, files, count, &(size_t){0})
                                               : ENOMEM;
    arena_free(&arena);
    return error;
}

void cache_folder_remove(const char *folder, CacheFile file) {
    Arena arena = {0};
    const char *path = cache_file_path(&arena, folder, file);
    if (path) {
        file_remove(&disk_files, path);
    }
    arena_free(&arena);
}

void cache_folder_evict(const char *folder, uint64_t limit) {
    CacheFiles files = {0};
    folder_list(&disk_files, folder, note_file, &files);
    size_t kept = 0;
    if (files.items) {
        qsort(files.items, files.count, sizeof(CacheFile), compare_keys_then_uses);
        for (size_t i = 0; i < files.count; i++) {
            if (kept >= CACHE_VERSIONS && files.items[kept - CACHE_VERSIONS].key == files.items[i].key) {
                cache_folder_remove(folder, files.items[i]);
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
            cache_folder_remove(folder, files.items[i]);
        }
    }
    folder_clear_abandoned(folder);
    free(files.items);
}
