// Pages to image files. A PNG page is never whole in memory: each band is drawn and compressed by itself.
#ifndef INLAY_PIPELINE_OUTPUT_ENCODE_H
#define INLAY_PIPELINE_OUTPUT_ENCODE_H

#include "pipeline/output/render.h"

/** The compressed bands of the last run, found again by what was drawn in them. It starts zeroed, as {0}. */
typedef struct BandStore {
    Arena arena;
    struct StoredBand *bands; /**< Sorted by key. */
    size_t count;
} BandStore;

static inline void band_store_free(BandStore *store) {
    arena_free(&store->arena);
    *store = (BandStore){0};
}

/** A file's bytes, in parts. Those of a PNG page lie in the band store until it is next used. */
typedef struct EncodedPage {
    const Bytes *parts;
    size_t part_count;
    size_t reused_bands;
} EncodedPage;

/** Other work to share the pool with the pages. It starts first, so it suits a few long tasks. */
typedef struct SideTasks {
    size_t count;
    PoolTask task;
    void *context;
} SideTasks;

/** Fills in `encoded`, which has room for each page. `names` go into the pages' marks. */
inlay_status encode_pages(const View *view, Pages pages, const inlay_page *names, SideTasks side,
                          BandStore *store, const Work *work, EncodedPage *encoded);

/** Draws what a page's file shows, with all that its format has lost. `file` is its first part. */
inlay_status decode_page(const View *view, const RenderedPage *page, Bytes file, Pixel *pixels,
                         const Allocator *allocator, inlay_log *log);

#endif
