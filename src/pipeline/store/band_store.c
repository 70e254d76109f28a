#include "pipeline/store/band_store.h"

#include <stdlib.h>

bool band_store_create(BandStore *store, size_t count, int worker_count) {
    *store = (BandStore){.arenas = calloc((size_t)worker_count, sizeof(Arena)),
                         .bands = calloc(count, sizeof(StoredBand))};
    store->arena_count = store->arenas ? worker_count : 0;
    store->count = store->bands ? count : 0;
    return store->arenas && store->bands;
}

static int compare_keys(const void *first, const void *second) {
    uint64_t a = ((const StoredBand *)first)->key;
    uint64_t b = ((const StoredBand *)second)->key;
    return (a > b) - (a < b);
}

void band_store_sort(BandStore *store) {
    qsort(store->bands, store->count, sizeof(StoredBand), compare_keys);
}

const PngBand *band_store_find(const BandStore *store, uint64_t key) {
    const StoredBand *found = store->count ? bsearch(&(StoredBand){.key = key}, store->bands, store->count,
                                                     sizeof *found, compare_keys)
                                           : NULL;
    return found ? &found->band : NULL;
}

void band_store_free(BandStore *store) {
    for (int i = 0; i < store->arena_count; i++) {
        arena_free(&store->arenas[i]);
    }
    free(store->arenas);
    free(store->bands);
    *store = (BandStore){0};
}
