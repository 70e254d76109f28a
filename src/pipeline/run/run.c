#include "pipeline/run/run.h"

#include "base/hash.h"
#include "pipeline/cut/shape.h"
#include "pipeline/place/arrange.h"
#include "pipeline/place/keep_layout.h"
#include "pipeline/place/tileset.h"

#include <stdlib.h>

static bool pictures_equal(const Sprite *a, const Sprite *b) {
    return a->hash == b->hash && images_equal(a->trimmed.image, b->trimmed.image) &&
           (!a->follower || pictures_equal(a->follower, b->follower));
}

static inlay_status merge_pictures(Run *run) {
    Sprite *sprites = run->sprites.items;
    size_t capacity = hash_table_capacity(run->sprites.count);
    uint32_t *slots = calloc(capacity, sizeof *slots); // a sprite's index plus one
    if (!slots) {
        return log_no_memory(run->log);
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        size_t at = sprites[i].hash & (capacity - 1);
        while (slots[at] && !pictures_equal(&sprites[slots[at] - 1], &sprites[i])) {
            at = (at + 1) & (capacity - 1);
        }
        slots[at] = slots[at] ? slots[at] : (uint32_t)i + 1;
        sprites[i].picture = slots[at] - 1;
    }
    free(slots);
    return INLAY_OK;
}

static Run run_of(const Plan *plan, Sprites sprites, const View *view, const Work *work) {
    inlay_options *options = arena_copy(work->arena, plan->options, sizeof *options);
    if (!options) {
        return (Run){0};
    }
    options->settings = *view->settings;
    return (Run){plan,
                 view,
                 {work->arena->allocator},
                 work->worker_arenas,
                 work->pool,
                 work->log,
                 options,
                 &options->settings,
                 view->caps,
                 view->output,
                 view->owner,
                 .sprites = sprites,
                 .atlas = {view->output.name, view->base_name, view->scale, &options->settings,
                           .animations = sprites.animations, .animation_count = sprites.animation_count}};
}

inlay_status validate_shape(const Plan *plan, inlay_log *log) {
    return check_shape(&(Run){plan, &(View){.settings = plan->settings}, .log = log,
                              .settings = plan->settings, .consumers = plan->caps});
}

inlay_status drop_large(const Plan *plan, int largest_scale, Sprites *sprites, const Work *work) {
    Run run = run_of(plan, *sprites, plan->views, work);
    run.largest_scale = largest_scale;
    inlay_status status = run.plan ? drop_large_sprites(&run) : log_no_memory(work->log);
    sprites->count = run.sprites.count;
    return status;
}

static inlay_status place_view(Run *run, ViewResult *result) {
    inlay_status status = number_tiles(run);
    status = status || !run->settings->dedupe || run->leader ? status : merge_pictures(run);
    status = status ? status : order_for_formats(run);
    status = status ? status : arrange_sprites(run);
    Buffer text = {0};
    if (!status && keeps_layout(run)) {
        write_lock(run, &text);
    }
    size_t *originals = ARENA_ARRAY(&run->arena, size_t, run->sprites.count);
    for (size_t i = 0; originals && i < run->sprites.count; i++) {
        originals[i] = run->sprites.items[i].picture;
    }
    *result = (ViewResult){run->view,
                           run->sprites,
                           originals,
                           run->atlas,
                           run->page_tiles,
                           buffer_move_to(&text, &run->arena),
                           .summary = run->summary};
    return status || (originals && result->lock.data) ? status : log_no_memory(run->log);
}

inlay_status place_group(const Plan *plan, SpriteGroup group, Sources files, const Work *work,
                         ViewResult *results) {
    Run first = {.sources = files, .atlas.name = plan->views->output.name};
    for (size_t i = 0; i < group.views->count; i++) {
        for (size_t v = 0; v < group.count; v++) {
            group.views[v].items[i].picture = i;
            group.views[v].items[i].follower = group.views->items[i].follower;
            group.views->items[i].follower = v ? &group.views[v].items[i] : NULL;
        }
    }
    Run leader;
    Run follower;
    inlay_status status = INLAY_OK;
    for (size_t v = 0; v < group.count && !status; v++) {
        Run *run = v ? &follower : &leader;
        *run = run_of(plan, group.views[v], group.views[v].view, work);
        run->first = &first;
        run->leader = v ? &leader : NULL;
        status = run->plan ? place_view(run, &results[run->view->index]) : log_no_memory(work->log);
        arena_absorb(work->arena, &run->arena);
    }
    return status;
}
