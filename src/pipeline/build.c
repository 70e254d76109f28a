#include "pipeline/build.h"

#include "base/hash.h"
#include "base/path.h"
#include "codec/decode.h"

#include <assert.h>
#include <stdio.h>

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

/* Reading the results */

const char *inlay_stage_name(inlay_stage stage) {
    static const char *const names[STAGE_COUNT] = {"scan", "read", "layout", "encode", "commit"};
    return (size_t)stage < STAGE_COUNT ? names[stage] : NULL;
}

double inlay_build_seconds(const inlay_build *build, inlay_stage stage) {
    return (size_t)stage < STAGE_COUNT ? build->seconds[stage] : 0;
}

double inlay_build_scale(const inlay_build *build) {
    const View *view = build_view(build)->view;
    return view ? scale_factor(view->scale) : 1;
}

const char *inlay_build_companion(const inlay_build *build) {
    const View *view = build_view(build)->view;
    return view ? plane_names[view->plane] : NULL;
}

const inlay_summary *inlay_build_summary(const inlay_build *build) {
    return &build->summary;
}

const inlay_frame *inlay_build_frame(const inlay_build *build, size_t index) {
    const Atlas *atlas = &build_view(build)->atlas;
    return index < atlas->frame_count ? &atlas->frames[index] : NULL;
}

static inlay_texts texts_of(TextList list) {
    return (inlay_texts){list.items, list.count};
}

bool inlay_build_sprite_settings(const inlay_build *build, size_t index, inlay_sprite_settings *settings) {
    const ViewResult *result = build_view(build);
    if (index >= result->atlas.frame_count) {
        return false;
    }
    const Source *source = result->sprites.items[index].source;
    const Source *file = source->whole && !source->whole->parts_stand_alone ? source->whole : source;
    const SpriteSettings *own = &source->options->settings;
    const Selection *chosen = &file->options->settings.selection;
    Inventory inventory = file->inventory ? *file->inventory : (Inventory){0};
    *settings = (inlay_sprite_settings){
        .trim = own->trim && result->view->caps.allows_trim,
        .rotate = own->rotate,
        .extrude = own->extrude,
        .group = source->options->group,
        .file_name = file->name.text,
        .has_layers = file->path && codec_is_for_working_files(path_extension(file->path)),
        .hidden_layers = chosen->hidden_layers,
        .layers = texts_of(chosen->layers),
        .exclude_layers = texts_of(chosen->exclude_layers),
        .split_layers = texts_of(chosen->split_layers),
        .tags = texts_of(chosen->tags),
        .exclude_tags = texts_of(chosen->exclude_tags),
        .split_tags = texts_of(chosen->split_tags),
        .split_slices = texts_of(chosen->split_slices),
        .layers_in_file = texts_of(inventory.names[NAMES_OF_LAYERS]),
        .tags_in_file = texts_of(inventory.names[NAMES_OF_TAGS]),
        .slices_in_file = texts_of(inventory.names[NAMES_OF_SLICES]),
    };
    return true;
}

bool inlay_build_adjusted_option(const inlay_build *build, const inlay_options *options, const char *name,
                                 char *value, size_t capacity) {
    const Option *option = option_find(name);
    const ViewResult *result = build_view(build);
    if (!option || !result->view) {
        return false;
    }
    Settings used = *(result->atlas.settings ? result->atlas.settings : result->view->settings);
    used.sprite.trim &= result->view->caps.allows_trim;
    const void *field = (const char *)&used + option->offset;
    if (memcmp(field, (const char *)&options->settings + option->offset, option->size) == 0) {
        return false;
    }
    const inlay_size *size = field;
    switch (option->info.type) {
    case INLAY_OPTION_SWITCH:
        return snprintf(value, capacity, "%s", *(const bool *)field ? "true" : "false") > 0;
    case INLAY_OPTION_INTEGER:
        return snprintf(value, capacity, "%d", *(const int *)field) > 0;
    case INLAY_OPTION_CHOICE:
        return snprintf(value, capacity, "%s", option->info.choices[*(const int *)field]) > 0;
    case INLAY_OPTION_SIZE: // a format may fix the width alone, which no text says
        return size->h > 0 && snprintf(value, capacity, "%dx%d", size->w, size->h) > 0;
    default:
        return false;
    }
}

const inlay_animation *inlay_build_animation(const inlay_build *build, size_t index) {
    const Atlas *atlas = &build_view(build)->atlas;
    return index < atlas->animation_count ? &atlas->animations[index] : NULL;
}

const inlay_page *inlay_build_page(const inlay_build *build, size_t index) {
    const Atlas *atlas = &build_view(build)->atlas;
    return index < atlas->page_count ? &atlas->pages[index] : NULL;
}

const inlay_output *inlay_build_output(const inlay_build *build, size_t index) {
    const Outputs *outputs = &build_view(build)->outputs;
    return index < outputs->count ? &outputs->items[index].info : NULL;
}

const char *inlay_build_input(const inlay_build *build, size_t index) {
    return index < build->recorder.input_count ? build->recorder.dependencies.items[index].path : NULL;
}

bool inlay_build_copy_page(const inlay_build *build, size_t index, uint8_t *rgba) {
    const inlay_page *page = inlay_build_page(build, index);
    const TileList *tiles = build_view(build)->tiles;
    if (page && tiles) {
        image_compose((Image){(Pixel *)(void *)rgba, page->size.w, page->size.h}, tiles[index].items,
                      tiles[index].count);
    }
    return page && tiles;
}

inlay_status inlay_build_copy_texture(const inlay_build *build, size_t index, uint8_t *rgba, inlay_log *log) {
    const ViewResult *result = build_view(build);
    if (index >= result->pages.count) {
        return log_error(log, INLAY_USAGE, NOWHERE, "there is no such page image; run the build first");
    }
    return decode_page(result->view, &result->pages.items[index], result->outputs.items[index].parts[0],
                       (Pixel *)(void *)rgba, build->host->allocator, log);
}

uint64_t inlay_build_page_hash(const inlay_build *build, size_t index) {
    const inlay_page *page = inlay_build_page(build, index);
    const ViewResult *result = build_view(build);
    if (!page || !result->tiles) {
        return 0;
    }
    const Settings *settings = result->view->settings;
    const TextureSettings *texture = &settings->texture;
    int64_t inputs[] = {
        page->size.w,
        page->size.h,
        texture->kind,
        texture->pixel_format,
        texture->quality,
        texture->background_color,
        texture->dither,
        texture->premultiply,
        texture_level_count(texture),
        texture->bleed ? settings->padding : -1,
        texture->bleeds_fully,
        texture->kind == TEXTURE_PNG ? 0 : settings->effort,
    };
    uint64_t hash = hash_bytes(inputs, sizeof inputs, 0);
    TileList tiles = result->tiles[index];
    for (const Tile *tile = tiles.items; tile < tiles.items + tiles.count; tile++) {
        hash += tile_key(tile, 0);
    }
    return hash;
}

bool inlay_build_copy_output(const inlay_build *build, size_t index, void *bytes) {
    const Outputs *outputs = &build_view(build)->outputs;
    if (index < outputs->count) {
        output_copy(&outputs->items[index], bytes);
    }
    return index < outputs->count;
}
