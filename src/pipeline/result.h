// All that packing an atlas has made. Commit, the cache, review and the public functions only read it.
#ifndef INLAY_PIPELINE_RESULT_H
#define INLAY_PIPELINE_RESULT_H

#include "base/file_recorder.h"
#include "pipeline/load/load.h"
#include "pipeline/output/outputs.h"

/** What a stage that has not run would make is zeroed. From the cache come only the atlas's pages, the
 * outputs and the summary. */
typedef struct ViewResult {
    const View *view;
    Sprites sprites;
    const size_t
        *originals; /**< For each sprite, the first that has its picture; with merging off, itself. */
    Atlas atlas;
    const TileList *tiles; /**< For each page, with the sprites' own pixels. */
    Bytes lock;            /**< The new one, if the view keeps its layout. */
    Pages pages;
    Outputs outputs;
    inlay_summary summary;
} ViewResult;

/** A file that pixels were read from. No output may replace it. From the cache comes only the id. */
typedef struct SourceFile {
    FileId id;
    const char *path;
    const char *sprite; /**< The name of one that was read from it, or NULL. */
    const char *whole;  /**< The path of the input that it is part of, as a page is of an atlas, or NULL. */
} SourceFile;

/** There may be repeats. */
typedef struct SourceFiles {
    SourceFile *items;
    size_t count;
} SourceFiles;

/** It is zeroed before the first run and after a failed one. */
typedef struct PackResult {
    const Plan *plan;
    ViewResult *views; /**< One for each of the plan's. */
    size_t view_count;
    SourceFiles sources;
    const bool *has_normal_map; /**< For each sprite; NULL unless normal maps are asked for. */
    Usage usage;

    // The batch adds these.
    FileDependencies dependencies; /**< Only if the cache, a depfile or watching needs them. */
    Output depfile,
        report; /**< Of atlases that name the same file, the first holds it. The others' are zeroed. */
    struct CacheUse *cache; /**< The host's; NULL without a cache. */
    Scratch cache_file;     /**< What the results lie in, if they came from the cache. */
} PackResult;

/** The results of the atlases that are packed together. */
typedef struct PackResults {
    const PackResult *const *items;
    size_t count;
} PackResults;

/** Gives it an empty result for each of the plan's views. */
inlay_status result_start(const Plan *plan, const Work *work, PackResult *result);

/** Once every view has its atlas, links those of companions to the colour's, and adds what is known of the
 * art. */
inlay_status result_finish_layout(const Art *art, const Work *work, PackResult *result);

/** Brings the page names and the summary up to date with the view's outputs. */
static inline void view_result_add_outputs(ViewResult *result) {
    result->atlas.pages = result->outputs.pages;
    result->summary.output_count = result->outputs.count;
    result->summary.reused_bands = result->outputs.reused_bands;
    for (size_t i = 0; i < result->outputs.count; i++) {
        result->summary.output_bytes += result->outputs.items[i].info.size;
    }
}

static inline bool result_has_outputs(const PackResult *result) {
    return result->view_count > 0 && result->views[0].outputs.count > 0;
}

static inline bool result_is_cached(const PackResult *result) {
    return result->view_count > 0 && result->views[0].summary.is_cached;
}

/** Frees what does not lie in the arenas of the work that made it. */
static inline void result_free(PackResult *result) {
    for (size_t i = 0; i < result->view_count; i++) {
        outputs_free(&result->views[i].outputs);
    }
    scratch_free(&result->cache_file);
    *result = (PackResult){0};
}

#endif
