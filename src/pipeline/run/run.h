// One run of the pipeline: the values that its stages make.
#ifndef INLAY_PIPELINE_RUN_RUN_H
#define INLAY_PIPELINE_RUN_RUN_H

#include "base/file.h"
#include "base/output_path.h"
#include "base/pool.h"
#include "export/export.h"
#include "image/compose.h"
#include "model/source.h"
#include "pipeline/result.h"
#include "pipeline/sprites.h"
#include "pipeline/usage.h"
#include "pipeline/work.h"
#include "project/options.h"

/** A set of further pictures of the run's sprites: companions, or drawings for one scale. */
typedef struct Supply {
    int scale;
    bool is_redrawn; /**< Its sources are the run's own vector files. */
    Plane plane;
    Sources sources, part_sources;
    const Sprite **for_sprite; /**< By the run's sprites; NULL where it has none. */
    struct Supply *next;
} Supply;

typedef struct Run {
    const Plan *plan;
    const View *view;
    Arena arena;
    Arena *worker_arenas; /**< One for each of the pool's workers. */
    int worker_count;
    Pool *pool;     /**< Only while it runs. */
    inlay_log *log; /**< Likewise. */
    bool keeps_going;
    Plane plane;

    inlay_options *options; /**< Its own copy. */
    const Settings *settings;
    FormatCaps consumers;
    OutputPath output;
    const char *owner;   /**< The output's name in the marks of its pages. */
    bool *patterns_used; /**< By Pattern.number. */
    atomic_bool *exclusions_used;
    bool *replacements_used;
    OptionUse option_use;

    struct Run *first, *next; /**< Its variants. Only the first has sources, facts and a cache. */
    struct Run *leader;       /**< The variant whose layout it follows, or NULL. */

    Supply *supplies;
    Sprites originals;     /**< As they were read, once the variants have sprites of their own. */
    TextList atlas_inputs; /**< The first one's source stands for them all. */
    Sources sources;       /**< Files, and images in memory. */
    Sources part_sources;  /**< One for each part of a file that has parts. */
    FileAnimations file_animations;
    Sprites sprites;
    Atlas atlas;
    TileList *page_tiles;
    Pages pages;
    Outputs outputs;
    inlay_summary summary;
    const Host *host;
    TextList sprite_names, animation_names; /**< From the cache. */
} Run;

/** The next variant that is no companion; those come last. */
static inline Run *next_scale(const Run *run) {
    return run->next && run->next->plane == PLANE_COLOR ? run->next : NULL;
}

/** What is left of a failure, once the faulty inputs have been left out. */
static inline inlay_status unless_tolerated(const Run *run, inlay_status status) {
    bool is_about_inputs = status == INLAY_NOT_FOUND || status == INLAY_BAD_INPUT || status == INLAY_NO_CODEC;
    return run->keeps_going && is_about_inputs ? INLAY_OK : status;
}

static inline inlay_status run_on_pool(Run *run, size_t count, PoolTask task, void *context) {
    return pool_run(run->pool, count, task, context) ? INLAY_OK : INLAY_CANCELLED;
}

static inline bool keeps_layout(const Run *run) {
    return run->settings->keep_layout || run->settings->repack;
}

static inline bool run_numbers_tiles(const Run *run) {
    bool any = false;
    for (size_t i = 0; i < run->consumers.count; i++) {
        any |= run->consumers.formats[i]->numbers_tiles;
    }
    return any;
}

static inline size_t run_pattern_count(const Run *run) {
    return run->options->book ? run->options->book->pattern_count : 0;
}

static inline Work run_work(Run *run) {
    return (Work){&run->arena, run->worker_arenas, run->worker_count, run->pool, run->log};
}

static inline Sprites run_sprites(const Run *run) {
    return (Sprites){run->sprites.items, run->sprites.count, run->atlas.animations,
                     run->atlas.animation_count, run->view};
}

/** Of the views that take the layout of `leader`. It has no views if memory runs out. */
static inline SpriteGroup run_group(Run *leader) {
    Sprites *views = ARENA_ARRAY(&leader->arena, Sprites, leader->plan->view_count);
    size_t count = 0;
    if (views) {
        views[count++] = run_sprites(leader);
    }
    for (const Run *run = leader->first; views && run; run = run->next) {
        if (run != leader && run->view->leader == leader->view) {
            views[count++] = run_sprites(run);
        }
    }
    return (SpriteGroup){views, count};
}

#endif
