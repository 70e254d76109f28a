#include "base/folder_index.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>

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
    if (!key || !array_make_room(&index->listings, &index->capacity, index->count, sizeof(PathList)) ||
        text_map_add(&index->by_path, key, index->count) == TEXT_MAP_MISSING) {
        index->failed = true;
        return NULL;
    }
    PathList *listing = &index->listings[index->count++];
    *listing = (PathList){0};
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
        free(index->listings[i].items);
    }
    free(index->listings);
    text_map_free(&index->by_path);
    arena_free(&index->arena);
    *index = (FolderIndex){0};
}
