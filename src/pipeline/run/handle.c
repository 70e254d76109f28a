#include "pipeline/run/handle.h"

#include "base/limits.h"
#include "host/system.h"

#include <stdlib.h>

inlay_build *inlay_build_create(void) {
    inlay_build *build = calloc(1, sizeof(inlay_build));
    if (build) {
        build->host = &system_host;
    }
    return build;
}

void inlay_build_destroy(inlay_build *build) {
    if (build) {
        build_forget_run(build);
        inlay_build_destroy(build->next);
        while (build->supply_stores) {
            SupplyStore *store = build->supply_stores;
            build->supply_stores = store->next;
            picture_store_free(&store->pictures);
            free(store);
        }
        additions_free(&build->additions);
        picture_store_free(&build->pictures);
        band_store_free(&build->bands);
        recorder_free(&build->recorder);
        free(build);
    }
}

void inlay_build_on_progress(inlay_build *build, inlay_progress progress, void *user) {
    build->progress = progress;
    build->progress_user = user;
}

void inlay_build_keep_going(inlay_build *build, bool keep_going) {
    build->keeps_going = keep_going;
}

void inlay_build_use_cache(inlay_build *build, bool use_cache) {
    build->uses_cache = use_cache;
}

inlay_status inlay_build_add_image(inlay_build *build, const char *name, const uint8_t *rgba, inlay_size size,
                                   size_t stride, inlay_log *log) {
    if (min_int(size.w, size.h) < 1 || max_int(size.w, size.h) > LIMIT_SOURCE_SIDE ||
        (int64_t)size.w * size.h > LIMIT_SOURCE_PIXELS) {
        return log_error(log, INLAY_BAD_INPUT, ((Place){.sprite = name}),
                         "\"%s\" is %dx%d; the limits are 1 to %d pixels a side and %d in all", name, size.w,
                         size.h, LIMIT_SOURCE_SIDE, LIMIT_SOURCE_PIXELS);
    }
    size_t row_size = (size_t)size.w * sizeof(Pixel);
    if (stride < row_size) {
        return log_error(log, INLAY_USAGE, ((Place){.sprite = name}),
                         "the stride of \"%s\" is %zu, but a row takes %zu bytes", name, stride, row_size);
    }
    Addition *added = NULL;
    inlay_status status = additions_add(&build->additions, name, row_size * (size_t)size.h, &added, log);
    for (size_t row = 0; added && row < (size_t)size.h; row++) {
        added->image = (Image){added->block, size.w, size.h};
        memcpy((uint8_t *)added->block + row * row_size, rgba + row * stride, row_size);
    }
    return status;
}

inlay_status inlay_build_add_file(inlay_build *build, const char *name, const char *path, inlay_log *log) {
    Addition *added = NULL;
    inlay_status status = additions_add(&build->additions, name, strlen(path) + 1, &added, log);
    if (added) {
        added->path = memcpy(added->block, path, strlen(path) + 1);
    }
    return status;
}

bool inlay_build_remove(inlay_build *build, const char *name) {
    return additions_remove(&build->additions, name);
}

static void supplies_free(Supply *supplies) {
    for (; supplies; supplies = supplies->next) {
        free(supplies->sources.items);
        free(supplies->part_sources.items);
    }
}

bool build_start_work(inlay_build *build, Pool *pool, inlay_log *log, Work *work) {
    int count = pool_worker_count(pool);
    build->worker_arenas = ARENA_ARRAY(&build->arena, Arena, (size_t)count);
    build->worker_count = build->worker_arenas ? count : 0;
    *work = (Work){&build->arena, build->worker_arenas, count, pool, log};
    return build->worker_arenas != NULL;
}

void build_list_variants(inlay_build *build) {
    size_t view = 0;
    for (inlay_build *variant = next_variant(build); variant; variant = next_variant(variant)) {
        variant->first = build;
        variant->view = ++view;
    }
    if (result_is_cached(&build->result)) {
        const Usage *usage = &build->result.usage;
        build->run.patterns_used = usage->patterns;
        build->run.option_use = usage->options;
        build->run.sprite_names = usage->sprite_names;
        build->run.animation_names = usage->animation_names;
    }
}

void build_forget_run(inlay_build *build) {
    Run *run = &build->run;
    if (run->next) {
        build_forget_run(build->next);
    }
    supplies_free(run->supplies);
    outputs_free(&run->outputs);
    result_free(&build->result);
    for (int i = 0; i < build->worker_count; i++) {
        arena_free(&build->worker_arenas[i]);
    }
    build->worker_count = 0;
    arena_free(&build->arena);
    for (int i = 0; run->worker_arenas && i < run->worker_count; i++) {
        arena_free(&run->worker_arenas[i]);
    }
    free(run->sources.items);
    free(run->part_sources.items);
    inlay_options_destroy(run->options);
    arena_free(&run->arena);
    *run = (Run){0};
}

Runs runs_of(inlay_build *const *builds, size_t count) {
    size_t total = count;
    for (size_t i = 0; i < count; i++) {
        for (const Run *run = builds[i]->run.next; run; run = run->next) {
            total++;
        }
    }
    Runs runs = {calloc(total + 1, sizeof(Run *)), count};
    for (size_t i = 0; runs.items && i < count; i++) {
        runs.items[i] = &builds[i]->run;
        for (Run *run = builds[i]->run.next; run; run = run->next) {
            runs.items[runs.count++] = run;
        }
    }
    return runs;
}

const inlay_build *inlay_build_variant(const inlay_build *build, size_t index) {
    for (; build && index > 0; index--) {
        build = next_variant(build);
    }
    return build;
}
