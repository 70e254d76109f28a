// The compressed bands of the last run, found again by what was drawn in them.
#ifndef INLAY_PIPELINE_OUTPUT_BAND_STORE_H
#define INLAY_PIPELINE_OUTPUT_BAND_STORE_H

#include "codec/png_write.h"

typedef struct StoredBand {
    uint64_t key;
    PngBand band;
} StoredBand;

/** It starts zeroed, as {0}. */
typedef struct BandStore {
    Arena *arenas; /**< One for each worker; they hold the bands' bytes. */
    int arena_count;
    StoredBand *bands;
    size_t count;
} BandStore;

/** An empty store with room for `count` bands. False if memory runs out. */
bool band_store_create(BandStore *store, size_t count, int worker_count);

/** Makes a filled store ready for band_store_find. */
void band_store_sort(BandStore *store);

/** NULL if there is none. For any thread. */
const PngBand *band_store_find(const BandStore *store, uint64_t key);

void band_store_free(BandStore *store);

#endif
