// One view, as cut/ and place/ take it.
#ifndef INLAY_PIPELINE_RUN_RUN_H
#define INLAY_PIPELINE_RUN_RUN_H

#include "base/containers.h"
#include "pipeline/result.h"

typedef struct Run {
    const Plan *plan;
    const View *view;
    Arena arena;
    Arena *worker_arenas;
    Pool *pool;
    inlay_log *log;
    inlay_options *options;
    const Settings *settings;
    FormatCaps consumers;
    OutputPath output;
    const char *owner;
    struct Run *leader, *first;
    Sources sources;
    int largest_scale;
    Sprites sprites;
    Atlas atlas;
    TileList *page_tiles;
    inlay_summary summary;
} Run;

#define unless_tolerated(run, status) unless_keeping_going((run)->plan, status)
#define keeps_layout(run) view_keeps_layout((run)->view)
#define run_numbers_tiles(run) ((run)->consumers.numbers_tiles)
#define run_largest_scale(run) ((run)->largest_scale)
#define join_animations(run, sets, passes) join_animation_frames(&(run)->sprites, passes, sets)
#define layout_rules_from(options, rules, log) resolve_layout_rules(options, &(options)->settings, rules, log)

static inline inlay_status run_on_pool(Run *run, size_t count, PoolTask task, void *context) {
    return pool_run(run->pool, count, task, context) ? INLAY_OK : INLAY_CANCELLED;
}

static inline uint32_t picture_lock_hash(const Sprite *sprite) {
    return (uint32_t)sprite->hash + (sprite->follower ? 31 * picture_lock_hash(sprite->follower) : 0);
}

inlay_status drop_large(const Plan *plan, int largest_scale, Sprites *sprites, const Work *work);
inlay_status validate_shape(const Plan *plan, inlay_log *log);
inlay_status place_group(const Plan *plan, SpriteGroup group, Sources files, const Work *work,
                         ViewResult *results);

#endif
