#include "pipeline/build.h"

#include <assert.h>

const char *inlay_version(void) {
    return INLAY_VERSION;
}

inlay_build *inlay_build_create_with(const inlay_host *host) {
    inlay_build *build = memory_zeroed(host->allocator, 1, sizeof *build);
    if (build) {
        build->host = host;
        build->additions.allocator = build->stores.pictures.allocator = build->arena.allocator =
            host->allocator;
    }
    return build;
}

void inlay_build_destroy(inlay_build *build) {
    if (!build) {
        return;
    }
    build_forget_run(build);
    for (size_t i = 0; i < MOST_VIEWS; i++) {
        memory_free(build->host->allocator, build->variants[i]);
        band_store_free(&build->stores.bands[i]);
    }
    picture_store_free(&build->stores.pictures);
    additions_free(&build->additions);
    recorder_free(&build->recorder);
    memory_free(build->host->allocator, build);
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

/* Additions */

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
    inlay_status status =
        additions_add(&build->additions, name, ADDED_PIXELS, row_size * (size_t)size.h, &added, log);
    for (size_t row = 0; added && row < (size_t)size.h; row++) {
        added->image_size = size;
        memcpy((uint8_t *)added->data + row * row_size, rgba + row * stride, row_size);
    }
    return status;
}

static inlay_status add_bytes(inlay_build *build, const char *name, AdditionKind kind, const void *bytes,
                              size_t size, inlay_log *log) {
    Addition *added = NULL;
    inlay_status status = additions_add(&build->additions, name, kind, size, &added, log);
    if (added && size > 0) {
        memcpy(added->data, bytes, size);
    }
    return status;
}

inlay_status inlay_build_add_file(inlay_build *build, const char *name, const char *path, inlay_log *log) {
    return add_bytes(build, name, ADDED_PATH, path, strlen(path) + 1, log);
}

inlay_status inlay_build_add_encoded(inlay_build *build, const char *name, const void *bytes, size_t size,
                                     inlay_log *log) {
    return add_bytes(build, name, ADDED_ENCODED, bytes, size, log);
}

bool inlay_build_remove(inlay_build *build, const char *name) {
    return additions_remove(&build->additions, name);
}

/* Runs */

bool build_start_work(inlay_build *build, Pool *pool, inlay_log *log, Work *work) {
    int count = pool_worker_count(pool);
    build->worker_arenas = ARENA_ARRAY(&build->arena, Arena, (size_t)count);
    build->worker_count = build->worker_arenas ? count : 0;
    for (int i = 0; i < build->worker_count; i++) {
        build->worker_arenas[i].allocator = build->host->allocator;
    }
    *work = (Work){&build->arena, build->worker_arenas, count, pool, log};
    return build->worker_arenas != NULL;
}

inlay_status build_resolve(inlay_build *build, const inlay_options *options, const Host *host,
                           const Work *work) {
    assert(!build->first && !build->plan.options);
    inlay_status status = resolve_plan(options, build->keeps_going, host, work, &build->plan);
    build->result.plan = build->plan.options ? &build->plan : NULL;
    for (size_t i = 1; i < build->plan.view_count && status == INLAY_OK; i++) {
        if (!build->variants[i] && !(build->variants[i] = inlay_build_create_with(build->host))) {
            return log_no_memory(work->log);
        }
        build->variants[i]->first = build;
        build->variants[i]->view = i;
    }
    return status;
}

inlay_status build_pack(inlay_build *build, const Host *host, StageHook hook, inlay_stage last,
                        const Work *work) {
    for (size_t i = build->plan.view_count; i < MOST_VIEWS; i++) {
        band_store_free(&build->stores.bands[i]);
    }

    Inputs inputs;
    inputs_start(&inputs, host, &build->additions);
    return pack_atlas(&build->plan, &inputs, hook, last, &build->stores, work, &build->result);
}

void build_copy_summaries(inlay_build *build) {
    build->summary = build_view(build)->summary;
    for (size_t i = 1; i < MOST_VIEWS && build->variants[i]; i++) {
        build->variants[i]->summary = build_view(build->variants[i])->summary;
    }
}

void build_forget_run(inlay_build *build) {
    result_free(&build->result);
    build_copy_summaries(build);
    plan_free(&build->plan);
    for (int i = 0; i < build->worker_count; i++) {
        arena_free(&build->worker_arenas[i]);
    }
    build->worker_count = 0;
    arena_free(&build->arena);
}

const inlay_build *inlay_build_variant(const inlay_build *build, size_t index) {
    if (index == 0 || !build) {
        return build;
    }
    const inlay_build *first = build->first ? build->first : build;
    size_t count = first->result.view_count;
    return index < count && build->view + index < count ? first->variants[build->view + index] : NULL;
}
