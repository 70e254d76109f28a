#include "base/memory_files.h"

#include "base/path.h"
#include "base/text.h"

enum { ROOT = 0 };

/** A path that is in use or once was. Nodes are never taken out, so an index stays valid. */
typedef struct Node {
    const char *path; /**< Absolute and tidy. */
    FileInfo info;
    uint8_t *data;
    size_t parent, first_child, next_sibling; /**< ROOT ends a list. */
    FileKind planned_kind;                    /**< What the change in progress makes of it, if anything. */
} Node;

typedef struct MemoryFiles {
    Files files;
    Arena paths;
    TextMap by_path;
    Node *nodes;
    size_t count, capacity;
    size_t current_folder;
    int64_t write_count;
} MemoryFiles;

// Reading

static char *memory_resolve(const Files *fs, Arena *arena, const char *path) {
    const MemoryFiles *memory = (const MemoryFiles *)fs;
    return path_join_tidy(arena, memory->nodes[memory->current_folder].path, path);
}

// As on a disk, a path below a regular file gives ENOTDIR.
static int find_node(const Files *fs, const char *path, Node **found) {
    const MemoryFiles *memory = (const MemoryFiles *)fs;
    ArenaStart start; // some callers take any failure for a missing file
    Arena arena = arena_on(&start, fs->allocator);
    int error = ENOMEM;
    const char *whole = memory_resolve(fs, &arena, path);
    for (const char *at = whole; at; at = path_parent(&arena, at)) {
        size_t index = text_map_find(&memory->by_path, at);
        FileKind kind = index == TEXT_MAP_MISSING ? FILE_MISSING : memory->nodes[index].info.kind;
        if (kind != FILE_MISSING || !at[path_root_length(at)]) {
            error = kind != FILE_MISSING && at == whole ? 0 : kind == FILE_REGULAR ? ENOTDIR : ENOENT;
            *found = error ? NULL : &memory->nodes[index];
            break;
        }
    }
    arena_free(&arena);
    return error;
}

static int find_of_kind(const Files *fs, const char *path, FileKind kind, Node **found) {
    int error = find_node(fs, path, found);
    return error || (*found)->info.kind == kind ? error : kind == FILE_FOLDER ? ENOTDIR : EISDIR;
}

static int memory_info(const Files *fs, const char *path, FileInfo *info) {
    Node *node = NULL;
    int error = find_node(fs, path, &node);
    if (!error) {
        *info = node->info;
    }
    return error;
}

int memory_files_content(const Files *fs, const char *path, Bytes *content) {
    Node *node = NULL;
    int error = find_of_kind(fs, path, FILE_REGULAR, &node);
    *content = error ? (Bytes){0} : (Bytes){node->data, (size_t)node->info.size};
    return error;
}

static int memory_read_start(const Files *fs, const char *path, uint8_t *start, size_t capacity,
                             size_t *size) {
    Bytes content;
    int error = memory_files_content(fs, path, &content);
    if (!error) {
        *size = min_size(content.size, capacity);
        memcpy(start, content.data, *size);
    }
    return error;
}

static int memory_list(const Files *fs, const char *path, FolderVisitor visit, void *context) {
    const MemoryFiles *memory = (const MemoryFiles *)fs;
    Node *folder = NULL;
    int error = find_of_kind(fs, path, FILE_FOLDER, &folder);
    for (size_t i = error ? ROOT : folder->first_child; i != ROOT; i = memory->nodes[i].next_sibling) {
        const Node *node = &memory->nodes[i];
        if (node->info.kind != FILE_MISSING && !visit(context, path_name(node->path), node->info.kind)) {
            break;
        }
    }
    return error;
}

// Changing

// Adds nodes for an absolute, tidy path and its folders, as missing.
static int add_node(MemoryFiles *memory, Arena *arena, const char *path, size_t *index) {
    if (!path) {
        return ENOMEM;
    }
    if ((*index = text_map_find(&memory->by_path, path)) != TEXT_MAP_MISSING) {
        return 0;
    }
    size_t parent = ROOT;
    int error = path[path_root_length(path)] ? add_node(memory, arena, path_parent(arena, path), &parent) : 0;
    const char *key = error ? NULL : arena_text(&memory->paths, path);
    if (!key ||
        !array_make_room(memory->files.allocator, &memory->nodes, &memory->capacity, memory->count,
                         sizeof(Node)) ||
        text_map_add(&memory->by_path, key, memory->count) == TEXT_MAP_MISSING) {
        return ENOMEM;
    }
    *index = memory->count++;
    memory->nodes[*index] = (Node){key, .info.id = {0, *index + 1}, .parent = parent};
    if (path[path_root_length(path)]) {
        memory->nodes[*index].next_sibling = memory->nodes[parent].first_child;
        memory->nodes[parent].first_child = *index;
    }
    return 0;
}

static int add_path(MemoryFiles *memory, const char *path, size_t *index) {
    Arena arena = {memory->files.allocator};
    int error = add_node(memory, &arena, memory_resolve(&memory->files, &arena, path), index);
    arena_free(&arena);
    return error;
}

static void set_content(const MemoryFiles *memory, Node *node, FileKind kind, uint8_t *data, size_t size) {
    memory_free(memory->files.allocator, node->data);
    node->data = data;
    node->info = (FileInfo){kind, node->info.id, size};
}

static int memory_remove(const Files *fs, const char *path) {
    const MemoryFiles *memory = (const MemoryFiles *)fs;
    Node *node = NULL;
    int error = find_node(fs, path, &node);
    if (error || node == &memory->nodes[ROOT]) {
        return error ? error : EBUSY;
    }
    for (size_t i = node->first_child; i != ROOT; i = memory->nodes[i].next_sibling) {
        if (memory->nodes[i].info.kind != FILE_MISSING) {
            return ENOTEMPTY;
        }
    }
    set_content(memory, node, FILE_MISSING, NULL, 0);
    return 0;
}

static int memory_create_folder(const Files *fs, const char *path) {
    MemoryFiles *memory = (MemoryFiles *)fs;
    size_t index = ROOT;
    int error = add_path(memory, path, &index);
    if (error || memory->nodes[index].info.kind != FILE_MISSING) {
        return error ? error : EEXIST;
    }
    FileKind parent = memory->nodes[memory->nodes[index].parent].info.kind;
    if (parent != FILE_FOLDER) {
        return parent == FILE_MISSING ? ENOENT : ENOTDIR;
    }
    memory->nodes[index].info.kind = FILE_FOLDER;
    return 0;
}

static int memory_enter_folder(const Files *fs, const char *path) {
    MemoryFiles *memory = (MemoryFiles *)fs;
    Node *folder = NULL;
    int error = find_of_kind(fs, path, FILE_FOLDER, &folder);
    if (!error) {
        memory->current_folder = (size_t)(folder - memory->nodes);
    }
    return error;
}

/** A file's new content, ready to be put in place by steps that cannot fail. */
typedef struct PreparedFile {
    size_t node;
    uint8_t *data;
} PreparedFile;

static int prepare_file(MemoryFiles *memory, const FileToWrite *file, PreparedFile *prepared) {
    size_t index = ROOT;
    if (add_path(memory, file->path, &index) != 0 ||
        !(prepared->data = memory_alloc(memory->files.allocator, file_size_to_write(file) + 1))) {
        return ENOMEM;
    }
    prepared->node = index;
    uint8_t *end = prepared->data;
    for (size_t i = 0; i < file->part_count; end += file->parts[i++].size) {
        if (file->parts[i].size) {
            memcpy(end, file->parts[i].data, file->parts[i].size);
        }
    }
    *end = 0;
    for (FileKind kind = FILE_REGULAR; kind == FILE_REGULAR || index != ROOT; kind = FILE_FOLDER) {
        Node *node = &memory->nodes[index];
        FileKind found = node->planned_kind ? node->planned_kind : node->info.kind;
        if (found != FILE_MISSING && found != kind) {
            return kind == FILE_REGULAR ? EISDIR : ENOTDIR;
        }
        node->planned_kind = kind;
        index = node->parent;
    }
    return 0;
}

static void put_in_place(MemoryFiles *memory, const FileToWrite *file, PreparedFile *prepared) {
    Node *node = &memory->nodes[prepared->node];
    set_content(memory, node, FILE_REGULAR, prepared->data, file_size_to_write(file));
    node->info.changed_ns = file_time_of_version((uint64_t)++memory->write_count);
    prepared->data = NULL;
    for (size_t i = node->parent; i != ROOT; i = memory->nodes[i].parent) {
        memory->nodes[i].info.kind = FILE_FOLDER;
    }
}

static int memory_change_together(const Files *fs, FileChange *changes, size_t count, ChangeProgress progress,
                                  ChangeFailure *failure) {
    MemoryFiles *memory = (MemoryFiles *)fs;
    PreparedFile *prepared = memory_zeroed(memory->files.allocator, count + 1, sizeof *prepared);
    if (!prepared) {
        return ENOMEM;
    }
    int error = 0;
    for (size_t i = 0; i < count && !error; i++) {
        failure->index = i;
        error = changes[i].bin ? 0 : prepare_file(memory, &changes[i].file, &prepared[i]);
        if (!error && progress.tell && !progress.tell(progress.context, i + 1, count)) {
            error = ECANCELED;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!error && changes[i].bin) {
            int removal = memory_remove(fs, changes[i].file.path);
            changes[i].removal_error = removal == ENOENT ? 0 : removal;
        } else if (!error) {
            put_in_place(memory, &changes[i].file, &prepared[i]);
        }
        for (size_t j = prepared[i].node; j != ROOT; j = memory->nodes[j].parent) {
            memory->nodes[j].planned_kind = FILE_MISSING;
        }
        memory_free(memory->files.allocator, prepared[i].data);
    }
    memory_free(memory->files.allocator, prepared);
    return error;
}

Files *memory_files_create(const Allocator *allocator) {
    MemoryFiles *memory = memory_zeroed(allocator, 1, sizeof *memory);
    if (!memory) {
        return NULL;
    }
    memory->paths.allocator = memory->by_path.allocator = allocator;
    memory->files = (Files){
        .allocator = allocator,
        .info = memory_info,
        .read_start = memory_read_start,
        .list = memory_list,
        .resolve = memory_resolve,
        .change_together = memory_change_together,
        .remove = memory_remove,
        .create_folder = memory_create_folder,
        .enter_folder = memory_enter_folder,
    };
    if (add_node(memory, NULL, "/", &memory->current_folder) != 0) {
        memory_files_destroy(&memory->files);
        return NULL;
    }
    memory->nodes[ROOT].info.kind = FILE_FOLDER;
    return &memory->files;
}

void memory_files_destroy(Files *fs) {
    MemoryFiles *memory = (MemoryFiles *)fs;
    if (!memory) {
        return;
    }
    for (size_t i = 0; i < memory->count; i++) {
        memory_free(memory->files.allocator, memory->nodes[i].data);
    }
    memory_free(memory->files.allocator, memory->nodes);
    text_map_free(&memory->by_path);
    arena_free(&memory->paths);
    memory_free(memory->files.allocator, memory);
}
