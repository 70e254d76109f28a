// Numbers are in the machine's own form, since an entry's key is good only for the same code and byte order.
#include "host/cache_file.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "host/system.h"
#include "host/transaction.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef uint64_t Checksum;

/** One set of functions both writes and reads, so the two cannot disagree. */
typedef struct Tape {
    Buffer *out; /**< NULL when reading. */
    Bytes rest;
    Arena *arena;
    bool failed;
} Tape;

static const uint8_t *take(Tape *tape, size_t size) {
    tape->failed |= size > tape->rest.size;
    if (tape->failed) {
        return NULL;
    }
    tape->rest = (Bytes){tape->rest.data + size, tape->rest.size - size};
    return tape->rest.data - size;
}

static void pass_plain(Tape *tape, void *value, size_t size) {
    if (tape->out) {
        buffer_append(tape->out, value, size);
        return;
    }
    const uint8_t *data = take(tape, size);
    if (data) {
        memcpy(value, data, size);
    }
}

#define PASS(tape, value) pass_plain(tape, &(value), sizeof(value))

// A number from 0 to `most`.
static int pass_small(Tape *tape, int value, int most) {
    uint8_t byte = (uint8_t)value;
    PASS(tape, byte);
    tape->failed |= byte > most;
    return byte > most ? 0 : byte;
}

static void pass_bytes(Tape *tape, Bytes *bytes) {
    PASS(tape, bytes->size);
    if (tape->out) {
        buffer_append(tape->out, bytes->data, bytes->size);
    } else {
        bytes->data = take(tape, bytes->size);
    }
}

static void pass_text(Tape *tape, const char **text) {
    if (tape->out) {
        buffer_text(tape->out, *text ? *text : "");
        buffer_char(tape->out, '\0');
        return;
    }
    const uint8_t *end = memchr(tape->rest.data, 0, tape->rest.size);
    *text = (const char *)take(tape, end ? (size_t)(end - tape->rest.data) + 1 : SIZE_MAX);
}

static void pass_text_or_null(Tape *tape, const char **text) {
    if (pass_small(tape, *text != NULL, 1)) {
        pass_text(tape, text);
    }
}

// Every item takes a byte or more, which bounds the memory that a damaged count can ask for.
static void *pass_array(Tape *tape, void *items, size_t *count, size_t item_size) {
    PASS(tape, *count);
    if (!tape->out) {
        items =
            tape->failed || *count > tape->rest.size ? NULL : arena_zeroed(tape->arena, *count, item_size);
        tape->failed |= !items;
        *count = items ? *count : 0;
    }
    return items;
}

static void pass_names(Tape *tape, TextList *names) {
    names->items = pass_array(tape, names->items, &names->count, sizeof *names->items);
    for (size_t i = 0; i < names->count; i++) {
        pass_text(tape, &names->items[i]);
    }
}

static void pass_fact(Tape *tape, FileDependency *fact) {
    pass_text(tape, &fact->path);
    PASS(tape, fact->answer);
    PASS(tape, fact->size);
    PASS(tape, fact->stamp);
    fact->query = (uint8_t)pass_small(tape, fact->query, QUERY_COUNT - 1);
    fact->kind = (uint8_t)pass_small(tape, fact->kind, FILE_SPECIAL);
    fact->is_source = pass_small(tape, fact->is_source, 1);
}

static void pass_message(Tape *tape, inlay_message *message) {
    message->severity = (inlay_severity)pass_small(tape, (int)message->severity, INLAY_WARNING);
    pass_text(tape, &message->text);
    pass_text_or_null(tape, &message->file);
    pass_text_or_null(tape, &message->sprite);
    PASS(tape, message->line);
    PASS(tape, message->column);
}

_Static_assert(sizeof(inlay_page) == sizeof(char *) + sizeof(inlay_size) &&
                   sizeof(inlay_output) == sizeof(char *) + sizeof(size_t),
               "pass_results must pass each field of a page and of an output");

static void pass_results(Tape *tape, CacheEntry *entry) {
    inlay_summary *summary = &entry->summary;
    PASS(tape, *summary);
    entry->pages = pass_array(tape, entry->pages, &summary->page_count, sizeof(inlay_page));
    for (size_t i = 0; i < summary->page_count; i++) {
        pass_text(tape, &entry->pages[i].image);
        PASS(tape, entry->pages[i].size);
    }
    entry->outputs = pass_array(tape, entry->outputs, &summary->output_count, sizeof(Output));
    for (size_t i = 0; i < summary->output_count; i++) {
        pass_text(tape, &entry->outputs[i].info.path);
        PASS(tape, entry->outputs[i].info.size);
        pass_text(tape, &entry->outputs[i].maker);
    }
}

static void pass_head(Tape *tape, CacheEntry *entry) {
    PASS(tape, entry->key);
    entry->facts.items = pass_array(tape, entry->facts.items, &entry->facts.count, sizeof(FileDependency));
    for (size_t i = 0; i < entry->facts.count; i++) {
        pass_fact(tape, &entry->facts.items[i]);
    }
    entry->messages = pass_array(tape, entry->messages, &entry->message_count, sizeof(inlay_message));
    for (size_t i = 0; i < entry->message_count; i++) {
        pass_message(tape, &entry->messages[i]);
    }
    pass_bytes(tape, &entry->patterns_used);
    pass_names(tape, &entry->sprite_names);
    pass_names(tape, &entry->animation_names);
    pass_bytes(tape, &entry->option_use.values);
    for (size_t i = 0; i < NAME_KIND_COUNT; i++) {
        pass_names(tape, &entry->option_use.names[i]);
    }
    for (; entry; entry = entry->next) {
        pass_results(tape, entry);
        size_t count = entry->next != NULL;
        CacheEntry *next = pass_array(tape, entry->next, &count, sizeof *next);
        entry->next = count ? next : NULL;
    }
}

Bytes *cache_entry_write(const CacheEntry *entry, Buffer *head, Arena *arena, size_t *part_count) {
    CacheEntry copy = *entry;
    pass_head(&(Tape){.out = head}, &copy);
    *part_count = 2;
    for (const CacheEntry *own = entry; own; own = own->next) {
        for (size_t i = 0; i < own->summary.output_count; i++) {
            *part_count += own->outputs[i].part_count;
        }
    }
    Bytes *parts = ARENA_ARRAY(arena, Bytes, *part_count);
    Checksum *checksum = ARENA_ARRAY(arena, Checksum, 1);
    if (!parts || !checksum || head->failed) {
        return NULL;
    }
    parts[0] = (Bytes){(const uint8_t *)checksum, sizeof *checksum};
    parts[1] = buffer_bytes(head);
    for (size_t at = 2; entry; entry = entry->next) {
        for (size_t i = 0; i < entry->summary.output_count; at += entry->outputs[i++].part_count) {
            memcpy(parts + at, entry->outputs[i].parts, entry->outputs[i].part_count * sizeof *parts);
        }
    }
    *checksum = hash_parts(parts + 1, *part_count - 1);
    return parts;
}

static bool take_contents(Tape *tape, CacheEntry *entry) {
    Bytes *contents = ARENA_ARRAY(tape->arena, Bytes, entry->summary.output_count);
    for (size_t i = 0; contents && i < entry->summary.output_count; i++) {
        Output *output = &entry->outputs[i];
        contents[i] = (Bytes){take(tape, output->info.size), output->info.size};
        output->parts = &contents[i];
        output->part_count = 1;
    }
    return contents && !tape->failed && entry->summary.page_count > 0 &&
           entry->summary.page_count <= entry->summary.output_count;
}

bool cache_entry_read(Bytes file, Arena *arena, CacheEntry *entry) {
    Tape tape = {.rest = file, .arena = arena};
    Checksum checksum = 0;
    *entry = (CacheEntry){0};
    PASS(&tape, checksum);
    if (tape.failed || checksum != hash_bytes(tape.rest.data, tape.rest.size, 0)) {
        return false;
    }
    pass_head(&tape, entry);
    while (entry && take_contents(&tape, entry)) {
        entry = entry->next;
    }
    return !entry && tape.rest.size == 0;
}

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
