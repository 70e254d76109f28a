// All that packing an atlas has made. Commit, the cache, review and the public functions only read it.
#ifndef INLAY_PIPELINE_RESULT_H
#define INLAY_PIPELINE_RESULT_H

#include "base/file_recorder.h"
#include "pipeline/load/scan.h"
#include "pipeline/output/outputs.h"
#include "pipeline/plan/sprites.h"

struct Art;
struct Layout;

/** What no stage has made yet is zeroed. The cache gives only the pages' names, outputs and summary. */
typedef struct ViewResult {
    const View *view;
    Sprites sprites;
    const size_t *originals; /**< For each sprite, the first that it was merged with, or itself. */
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
    const bool *has_normal_map; /**< For each sprite. */
    Usage usage;
    ScanResult scan; /**< It holds the sprites' sources. */

    // The batch adds these.
    FileDependencies dependencies; /**< Only if the cache, a depfile or watching needs them. */
    Output depfile, report;        /**< Zeroed unless it is the first atlas to name that file. */
    struct CacheUse *cache;        /**< The host's; NULL without a cache. */
    Scratch cache_file;            /**< What the results lie in, if they came from the cache. */
} PackResult;

/** The results of the atlases that are packed together. */
typedef struct PackResults {
    const PackResult *const *items;
    size_t count;
} PackResults;

/** Gives it an empty result for each of the plan's views. */
inlay_status result_start(const Plan *plan, const Work *work, PackResult *result);

/** Gives a started result the layout as the group's view `view` has it: frames to export, and tiles to draw.
 */
inlay_status make_atlas(SpriteGroup group, size_t view, const struct Layout *layout, const Work *work,
                        ViewResult *result);

/** Once every view has its atlas: links companions to their colour, and lists the source files. */
inlay_status result_finish_layout(const struct Art *art, const Work *work, PackResult *result);

static inline bool result_has_outputs(const PackResult *result) {
    return result->view_count > 0 && result->views[0].outputs.count > 0;
}

static inline bool result_is_cached(const PackResult *result) {
    return result->view_count > 0 && result->views[0].summary.is_cached;
}

/** Frees what does not lie in the arenas of the work that made it. */
void result_free(PackResult *result);

#endif
