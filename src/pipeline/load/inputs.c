#include "pipeline/load/inputs.h"

#include "base/file_recorder.h"
#include "base/path.h"
#include "base/text.h"
#include "project/scan.h"

static Addition *find(const Additions *additions, const char *name) {
    size_t index = text_map_find(&additions->by_name, name);
    return index == TEXT_MAP_MISSING ? NULL : &additions->items[index];
}

static void clear(Additions *additions, Addition *entry) {
    additions->count -= entry->kind != ADDED_NOTHING;
    additions->encoded_count -= entry->kind == ADDED_ENCODED;
    memory_free(additions->allocator, entry->data);
    *entry = (Addition){entry->name};
}

// An empty entry. NULL if memory runs out.
static Addition *append(Additions *additions, const char *name) {
    additions->by_name.allocator = additions->allocator;
    size_t size = strlen(name) + 1;
    char *copy = memory_alloc(additions->allocator, size);
    if (!copy ||
        !array_make_room(additions->allocator, &additions->items, &additions->capacity, additions->item_count,
                         sizeof(Addition)) ||
        text_map_add(&additions->by_name, memcpy(copy, name, size), additions->item_count) ==
            TEXT_MAP_MISSING) {
        memory_free(additions->allocator, copy);
        return NULL;
    }
    additions->items[additions->item_count] = (Addition){copy};
    return &additions->items[additions->item_count++];
}

inlay_status additions_add(Additions *additions, const char *name, AdditionKind kind, size_t size,
                           Addition **added, inlay_log *log) {
    if (!*name || !utf8_is_valid(name)) {
        return log_error(log, INLAY_USAGE, NOWHERE, "a sprite's name must be UTF-8, and cannot be empty");
    }
    Addition *entry = find(additions, name);
    entry = entry ? entry : append(additions, name);
    void *data = entry ? memory_alloc(additions->allocator, max_size(size, 1)) : NULL;
    if (!data) {
        return log_no_memory(log);
    }
    clear(additions, entry);
    *entry = (Addition){entry->name, kind, data, size, .version = ++additions->version};
    additions->count++;
    additions->encoded_count += kind == ADDED_ENCODED;
    *added = entry;
    return INLAY_OK;
}

// If memory runs out, they stay until the next time.
static void drop_removed(Additions *additions) {
    TextMap by_name = {additions->allocator};
    if (!text_map_reserve(&by_name, additions->count)) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < additions->item_count; i++) {
        Addition entry = additions->items[i];
        if (entry.kind == ADDED_NOTHING) {
            memory_free(additions->allocator, entry.name);
        } else {
            text_map_add(&by_name, entry.name, kept);
            additions->items[kept++] = entry;
        }
    }
    additions->item_count = kept;
    text_map_free(&additions->by_name);
    additions->by_name = by_name;
}

bool additions_remove(Additions *additions, const char *name) {
    Addition *entry = find(additions, name);
    if (!entry || entry->kind == ADDED_NOTHING) {
        return false;
    }
    clear(additions, entry);
    if (additions->item_count > 2 * additions->count) {
        drop_removed(additions);
    }
    return true;
}

void additions_free(Additions *additions) {
    for (size_t i = 0; i < additions->item_count; i++) {
        memory_free(additions->allocator, additions->items[i].name);
        memory_free(additions->allocator, additions->items[i].data);
    }
    memory_free(additions->allocator, additions->items);
    text_map_free(&additions->by_name);
}

// The path that a file would have below an input folder. Archives often start theirs with "./".
static char *name_below_input(Arena *arena, const char *path) {
    char *name = path_tidy(arena, path);
    while (name && (*name == '/' || text_starts_with(name, "../"))) {
        name = strchr(name, '/') + 1;
    }
    return name;
}

// Names and paths are copied, so that results outlast a later removal.
inlay_status additions_list(const Additions *additions, SourceOrigin origin, const Work *work,
                            Sources *sources) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < additions->item_count && status == INLAY_OK; i++) {
        const Addition *added = &additions->items[i];
        if (added->kind == ADDED_NOTHING || (added->kind == ADDED_ENCODED) != (origin == SOURCE_NAMED)) {
            continue;
        }
        Source source = {{arena_text(work->arena, added->name)}, .origin = origin};
        if (added->kind == ADDED_ENCODED) {
            source.path = source.name.text;
            source.name.text = source.path ? name_below_input(work->arena, source.path) : NULL;
            const char *below = source.name.text ? strstr(source.path, source.name.text) : NULL;
            source.input_length = below ? (size_t)(below - source.path) : 0;
        } else if (added->kind == ADDED_PIXELS) {
            source.image = (Image){added->data, added->image_size.w, added->image_size.h};
        } else if (!(source.path = arena_text(work->arena, added->data))) {
            return log_no_memory(work->log);
        }
        status = sources_add(sources, source, work->log);
    }
    return status;
}

/* As files */

static const Addition *find_encoded(const Additions *additions, const char *path) {
    const Addition *entry = additions->encoded_count ? find(additions, path) : NULL;
    return entry && entry->kind == ADDED_ENCODED ? entry : NULL;
}

static const Files *inner_of(const Files *fs) {
    return ((const AddedFiles *)fs)->inner;
}

static const Addition *file_at(const Files *fs, const char *path) {
    return find_encoded(((const AddedFiles *)fs)->additions, path);
}

static int added_info(const Files *fs, const char *path, FileInfo *info) {
    const Addition *file = file_at(fs, path);
    if (!file) {
        return file_info(inner_of(fs), path, info);
    }
    *info = (FileInfo){
        FILE_REGULAR, {UINT64_MAX, file->version}, file->size, file_time_of_version(file->version)};
    return 0;
}

// As from any files, the content lies in the scratch memory and is followed by a zero.
static int added_read(const Files *fs, const char *path, uint64_t limit, Scratch *scratch, Bytes *content,
                      FileInfo *info) {
    const Addition *file = file_at(fs, path);
    if (!file) {
        return file_read(inner_of(fs), path, limit, scratch, content, info);
    }
    if (file->size > limit) {
        return EFBIG;
    }
    uint8_t *copy = scratch_reserve(scratch, file->size + 1);
    if (!copy) {
        return ENOMEM;
    }
    copy[file->size] = 0;
    *content = (Bytes){memcpy(copy, file->data, file->size), file->size};
    return info ? added_info(fs, path, info) : 0;
}

static int added_read_start(const Files *fs, const char *path, uint8_t *start, size_t capacity,
                            size_t *size) {
    const Addition *file = file_at(fs, path);
    if (!file) {
        return file_read_start(inner_of(fs), path, start, capacity, size);
    }
    *size = min_size(capacity, file->size);
    memcpy(start, file->data, *size);
    return 0;
}

static int added_list(const Files *fs, const char *path, FolderVisitor visit, void *context) {
    return folder_list(inner_of(fs), path, visit, context);
}

static char *added_resolve(const Files *fs, Arena *arena, const char *path) {
    return file_resolve(inner_of(fs), arena, path);
}

void inputs_start(Inputs *inputs, const Host *host, const Additions *additions) {
    Files methods = {added_info, added_read,    added_read_start,
                     added_list, added_resolve, .allocator = host->allocator};
    *inputs = (Inputs){host, additions, *host, files_unrecorded(host->files)};
    if (additions->encoded_count > 0) {
        inputs->layers[0] = (AddedFiles){methods, host->files, additions};
        inputs->layers[1] = (AddedFiles){methods, inputs->unrecorded, additions};
        inputs->reader.files = &inputs->layers[0].files;
        inputs->unrecorded = &inputs->layers[1].files;
    }
}

bool is_added_file(const Inputs *inputs, const char *path) {
    return find_encoded(inputs->additions, path) != NULL;
}

void inputs_note_reused(const Inputs *inputs, const char *path) {
    if (!is_added_file(inputs, path)) {
        files_note_kind(inputs->host->files, path, FILE_REGULAR);
    }
}
