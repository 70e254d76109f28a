// Decoded pictures, kept from one run to the next for as long as their files stay the same.
#ifndef INLAY_PIPELINE_LOAD_PICTURE_STORE_H
#define INLAY_PIPELINE_LOAD_PICTURE_STORE_H

#include "base/containers.h"
#include "pipeline/load/inputs.h"

typedef struct StoredPicture {
    const char *path; /**< NULL if it is not to be kept. */
    FileInfo file;
    uint64_t recipe; /**< A hash of the settings that decide what is taken from the file. */
    int threshold;
    Parts *parts; /**< If it has them, they take the place of the picture, whatever the threshold. */
    const Inventory *inventory;
    TrimmedImage trimmed;
    uint64_t hash;
    bool has_more_frames;
    bool is_not_srgb;
    bool was_expanded; /**< It has a palette, but was read for a run that needed its pixels. */
    const char *doubt; /**< A text to warn with, constant or in the store, or NULL. */
} StoredPicture;

/** It starts as {allocator}. */
typedef struct PictureStore {
    const Allocator *allocator;
    Arena *arenas; /**< One for each worker; they hold pixels and paths. */
    int arena_count;
    StoredPicture *pictures;
    size_t count;
    TextMap by_path;
    struct PictureStore *next; /**< For the next set of extra images. */
} PictureStore;

/** Forgets a picture if its file has changed. Each is checked, on any thread, before the store is opened. */
void picture_store_check(PictureStore *store, const Inputs *inputs, size_t index);

/** Readies it for a run. It starts afresh if most of its memory holds pictures that are no longer used. */
bool picture_store_open(PictureStore *store, int worker_count);

/** The picture of a file that has not changed since it was read, or NULL. For any thread. */
const StoredPicture *picture_store_find(const PictureStore *store, const char *path, uint64_t recipe,
                                        int threshold);

/** Whether a later change to its files is sure to change a stamp, given the time before they were read. */
bool picture_store_can_trust(const StoredPicture *picture, int64_t read_ns);

/** Takes over `pictures`, from the store's allocator, in place of those it had. */
void picture_store_keep(PictureStore *store, StoredPicture *pictures, size_t count);

/** The store after it, which is made if there is none. NULL if memory runs out. */
PictureStore *picture_store_next(PictureStore *store);

/** With those after it. */
void picture_store_free(PictureStore *store);

#endif
