#include "pipeline/load/picture_store.h"

#include "base/file_recorder.h"
#include "image/expand.h"

enum { SLACK_BYTES = 16 << 20 };

static size_t bytes_for(const TrimmedImage *trimmed) {
    return image_storage(trimmed->image).size + 256;
}

static bool is_mostly_unused(const PictureStore *store) {
    size_t held = 0;
    size_t needed = 0;
    for (int i = 0; i < store->arena_count; i++) {
        held += store->arenas[i].used;
    }
    for (size_t i = 0; i < store->count; i++) {
        const StoredPicture *picture = &store->pictures[i];
        needed += picture->path ? bytes_for(&picture->trimmed) : 0;
        for (size_t j = 0; picture->path && picture->parts && j < picture->parts->count; j++) {
            needed += bytes_for(&picture->parts->items[j].trimmed);
        }
    }
    return held > 2 * needed + SLACK_BYTES;
}

static void empty_store(PictureStore *store) {
    picture_store_keep(store, NULL, 0);
    for (int i = 0; i < store->arena_count; i++) {
        arena_free(&store->arenas[i]);
    }
    memory_free(store->allocator, store->arenas);
    store->arenas = NULL;
    store->arena_count = 0;
}

bool picture_store_open(PictureStore *store, int worker_count) {
    if (store->arena_count < worker_count || is_mostly_unused(store)) {
        empty_store(store);
        store->arenas = memory_zeroed(store->allocator, (size_t)worker_count, sizeof(Arena));
        store->arena_count = store->arenas ? worker_count : 0;
        for (int i = 0; i < store->arena_count; i++) {
            store->arenas[i].allocator = store->allocator;
        }
    }
    text_map_free(&store->by_path); // a cancelled run leaves paths in it, whose files may have changed since
    store->by_path.allocator = store->allocator;
    for (size_t i = 0; i < store->count; i++) {
        const char *path = store->pictures[i].path;
        if (path && text_map_add(&store->by_path, path, i) == TEXT_MAP_MISSING) {
            return false;
        }
    }
    return store->arenas != NULL;
}

static bool is_unchanged(const Files *fs, const char *path, const FileInfo *then) {
    FileInfo now;
    return file_info(fs, path, &now) == 0 && file_id_equal(now.id, then->id) && now.size == then->size &&
           now.changed_ns == then->changed_ns;
}

void picture_store_check(PictureStore *store, const Inputs *inputs, size_t index) {
    StoredPicture *picture = &store->pictures[index];
    const Parts *parts = picture->parts;
    const Files *fs = inputs->unrecorded; // the file may no longer be an input
    bool is_same = picture->path && is_unchanged(fs, picture->path, &picture->file);
    for (size_t i = 0; is_same && parts && i < parts->file_count; i++) {
        is_same = is_unchanged(fs, parts->files[i].path, &parts->files[i].info);
    }
    picture->path = is_same ? picture->path : NULL;
}

const StoredPicture *picture_store_find(const PictureStore *store, const char *path, uint64_t recipe,
                                        int threshold) {
    size_t index = text_map_find(&store->by_path, path);
    const StoredPicture *picture = index == TEXT_MAP_MISSING ? NULL : &store->pictures[index];
    bool suits = picture && picture->recipe == recipe && (picture->parts || picture->threshold == threshold);
    return suits ? picture : NULL;
}

bool picture_store_can_trust(const StoredPicture *picture, int64_t read_ns) {
    bool can_trust = file_stamp_is_reliable(&picture->file, read_ns);
    for (size_t i = 0; can_trust && picture->parts && i < picture->parts->file_count; i++) {
        can_trust = file_stamp_is_reliable(&picture->parts->files[i].info, read_ns);
    }
    return can_trust;
}

void picture_store_keep(PictureStore *store, StoredPicture *pictures, size_t count) {
    text_map_free(&store->by_path);
    memory_free(store->allocator, store->pictures);
    store->pictures = pictures;
    store->count = count;
}

PictureStore *picture_store_next(PictureStore *store) {
    if (!store->next && (store->next = memory_alloc(store->allocator, sizeof *store))) {
        *store->next = (PictureStore){store->allocator};
    }
    return store->next;
}

void picture_store_free(PictureStore *store) {
    empty_store(store);
    if (store->next) {
        picture_store_free(store->next);
        memory_free(store->allocator, store->next);
        store->next = NULL;
    }
}
