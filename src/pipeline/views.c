#include "pipeline/views.h"

#include "base/hash.h"
#include "geometry/rect.h"
#include "image/compose.h"
#include "image/expand.h"
#include "image/resample.h"

#include <stdlib.h>

/* What the tasks share */

typedef struct Scaler {
    Resampler *resampler;
    Scratch cut;
} Scaler;

/** A task does all the views of one sprite, while its pixels are in the processor's cache. */
typedef struct ViewJob {
    const Plan *plan;
    const Art *art;
    const Work *work;
    Sprites *views;
    Scaler scalers[POOL_MOST_WORKERS];
} ViewJob;

static inlay_status for_each_sprite(ViewJob *job, FallibleTask task) {
    for (int i = 0; i < job->work->worker_count; i++) {
        job->scalers[i] = (Scaler){.cut = {job->work->arena->allocator}};
    }
    inlay_status status = work_try(job->work, job->art->sprites.count, task, job);
    for (int i = 0; i < job->work->worker_count; i++) {
        resampler_destroy(job->scalers[i].resampler);
        scratch_free(&job->scalers[i].cut);
    }
    return status;
}

static bool resample(Scaler *scaler, const TrimmedImage *from, Resampling how, TrimmedImage *result) {
    return (scaler->resampler || (scaler->resampler = resampler_create(scaler->cut.allocator))) &&
           image_resample(scaler->resampler, from, how, result);
}

/** An image of a sprite, and the scale that it was drawn for. */
typedef struct Drawing {
    const Sprite *sprite; /**< NULL if it has no such companion. */
    int scale;
} Drawing;

// The smallest that need not grow to `scale`, or else the largest.
static Drawing best_drawing(const Art *art, size_t index, Plane plane, int scale) {
    Drawing best = plane == PLANE_COLOR ? (Drawing){&art->sprites.items[index], SCALE_ONE} : (Drawing){0};
    for (const ExtraImages *extra = art->extras; extra < art->extras + art->extra_count; extra++) {
        bool is_better = best.scale < scale ? extra->scale > best.scale
                                            : extra->scale >= scale && extra->scale < best.scale;
        if (is_better && extra->plane == plane && extra->for_sprite[index]) {
            best = (Drawing){extra->for_sprite[index], extra->scale};
        }
    }
    return best;
}

/* Scales. Each sprite is scaled alone, so no neighbour bleeds in. */

static inlay_status validate_scaled_sizes(Sprites originals, int scale, const Work *work) {
    for (const Sprite *sprite = originals.items; sprite < originals.items + originals.count; sprite++) {
        inlay_size size = size_at_scale(sprite->trimmed.source, scale);
        if (max_int(size.w, size.h) > LIMIT_SOURCE_SIDE || size_area(size) > LIMIT_SOURCE_PIXELS) {
            Buffer prefix = {work->arena->allocator};
            write_scale_prefix(&prefix, scale);
            const char *text = buffer_move_text(&prefix, work->arena);
            return !text
                       ? log_no_memory(work->log)
                       : log_error(
                             work->log, INLAY_BAD_INPUT, sprite_place(sprite),
                             "%s\"%s\" would be %dx%d; the limits are %d pixels a side and %d in all. Use a "
                             "smaller scale",
                             text, sprite->name.text, size.w, size.h, LIMIT_SOURCE_SIDE, LIMIT_SOURCE_PIXELS);
        }
    }
    return INLAY_OK;
}

static bool redraw(ViewJob *job, Drawing drawing, Resampling how, int worker, Sprite *sprite) {
    const FormatCaps *caps = &job->plan->caps;
    Arena *arena = &job->work->worker_arenas[worker];
    TrimmedImage loose;
    return resample(&job->scalers[worker], &drawing.sprite->trimmed, how, &loose) &&
           image_trim_further(system_cpu_level(), loose, trim_threshold(caps, sprite->source), arena,
                              &sprite->trimmed) &&
           picture_finish(sprite, caps, arena);
}

static bool make_color_sprite(ViewJob *job, const View *view, size_t index, int worker) {
    const Sprite *original = &job->art->sprites.items[index];
    Sprite *sprite = &job->views[view->index].items[index];
    int scale = view->scale;
    inlay_size size = size_at_scale(original->trimmed.source, scale);
    Drawing drawing = best_drawing(job->art, index, PLANE_COLOR, scale);
    *sprite = *original;
    sprite->file = drawing.sprite->file;
    sprite->trimmed = drawing.sprite->trimmed;
    sprite->hash = drawing.sprite->hash;
    sprite->logic =
        logic_at_scale(original->logic, original->trimmed.source, scale, &job->work->worker_arenas[worker]);
    if (!sprite->logic) {
        return false;
    }
    sprite->slice = sprite->logic->slice;
    sprite->content = sprite->logic->content;
    bool is_ready = drawing.scale == scale && sizes_equal(size, sprite->trimmed.source);
    bool is_nearest = sprite_settings(sprite)->scale_filter == FILTER_NEAREST;
    return is_ready ||
           redraw(job, drawing, (Resampling){scale, drawing.scale, size, is_nearest}, worker, sprite);
}

static bool scale_sprite(void *context, size_t index, int worker) {
    ViewJob *job = context;
    bool done = true;
    for (size_t i = 0; i < job->plan->scale_count && done; i++) {
        done = make_color_sprite(job, &job->plan->views[i], index, worker);
    }
    return done;
}

static inlay_status make_scales(ViewJob *job) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < job->plan->scale_count && !status; i++) {
        status = validate_scaled_sizes(job->art->sprites, job->plan->views[i].scale, job->work);
    }
    for (size_t i = 0; i < job->plan->view_count && !status; i++) {
        job->views[i].items = ARENA_ARRAY(job->work->arena, Sprite, job->art->sprites.count);
        status = job->views[i].items ? INLAY_OK : log_no_memory(job->work->log);
    }
    return status ? status : for_each_sprite(job, scale_sprite);
}

/* Boxes that the frames of an animation share */

static bool shares_trim(const Sprite *sprite) {
    return sprite_settings(sprite)->share_trim && sprite_settings(sprite)->trim && !sprite->slice;
}

static inlay_status share_trim_boxes(Sprites sprites, const Work *work) {
    if (!find_sprite(&sprites, shares_trim)) {
        return INLAY_OK;
    }
    size_t *sets = sets_create(work->arena, sprites.count);
    inlay_rect *boxes = ARENA_ARRAY(work->arena, inlay_rect, sprites.count);
    if (!sets || !boxes) {
        return log_no_memory(work->log);
    }
    join_animation_frames(&sprites, shares_trim, sets);
    for (size_t i = 0; i < sprites.count; i++) {
        inlay_rect *box = &boxes[sets_find(sets, i)];
        *box = sprites.items[i].trimmed.blank ? *box : rect_around(*box, picture_box(&sprites.items[i]));
    }
    for (size_t i = 0; i < sprites.count; i++) {
        if (!picture_take_box(&sprites.items[i], boxes[sets_find(sets, i)], work->arena)) {
            return log_no_memory(work->log);
        }
    }
    return INLAY_OK;
}

/* Boxes that the scales share, on the grid of their layout */

static bool set_extrusion(Sprite *sprite, int extrude, Arena *arena) {
    if (extrude == sprite_settings(sprite)->extrude) {
        return true;
    }
    Source *source = arena_copy(arena, sprite->source, sizeof *source);
    SpriteOptions *options = arena_copy(arena, sprite->source->options, sizeof *options);
    if (source && options) {
        options->settings.extrude = extrude;
        source->options = options;
        sprite->source = source;
    }
    return source && options;
}

// In steps of the grid.
static inlay_rect box_for_all_scales(const ViewJob *job, size_t index) {
    inlay_rect all = {0};
    for (const Sprites *sprites = job->views; sprites < job->views + job->plan->scale_count; sprites++) {
        int step = sprites->view->settings->texture.grid_step;
        inlay_rect box = picture_box(&sprites->items[index]);
        inlay_rect own = {box.x / step, box.y / step, divide_up(box.x + box.w, step) - box.x / step,
                          divide_up(box.y + box.h, step) - box.y / step};
        all = sprites->items[index].trimmed.blank ? all : rect_around(all, own);
    }
    return all.w ? rect_in_whole_cells(all, texture_texel_side(&job->views->view->settings->texture))
                 : (inlay_rect){0, 0, 1, 1};
}

static bool share_box_among_scales(void *context, size_t index, int worker) {
    ViewJob *job = context;
    Arena *arena = &job->work->worker_arenas[worker];
    inlay_rect all = box_for_all_scales(job, index);
    bool done = true;
    for (size_t i = 0; i < job->plan->scale_count && done; i++) {
        const View *view = job->views[i].view;
        Sprite *sprite = &job->views[i].items[index];
        int step = view->settings->texture.grid_step;
        done =
            picture_take_box(sprite, (inlay_rect){all.x * step, all.y * step, all.w * step, all.h * step},
                             arena) &&
            set_extrusion(sprite, shared_spacing(job->plan, view, sprite_settings(sprite)->extrude), arena);
    }
    return done;
}

/* Boxes for mip levels */

// Rotation counts one side from its far end.
static bool rotation_shifts_levels(inlay_rotation rotation, const Sprite *sprite, int texel) {
    inlay_rect box = picture_box(sprite);
    int side = rotation == INLAY_CLOCKWISE ? box.h : box.w;
    return (side + 2 * sprite_settings(sprite)->extrude) % texel != 0;
}

// Widens each box to whole pixels of the smallest level, counted from the source's corner. Every frame then
// mixes the same source pixels into each level, however it is trimmed, so what stands still does not shimmer.
static inlay_status align_boxes_to_mips(Sprites sprites, const Work *work) {
    int texel = texture_texel_side(&sprites.view->settings->texture);
    if (texel == 1) {
        return INLAY_OK;
    }
    for (size_t i = 0; i < sprites.count; i++) {
        Sprite *sprite = &sprites.items[i];
        inlay_rect box = rect_in_whole_cells(picture_box(sprite), texel);
        if (!sprite->trimmed.blank && !picture_take_box(sprite, box, work->arena)) {
            return log_no_memory(work->log);
        }
    }
    for (size_t i = 0; i < sprites.animation_count; i++) {
        const inlay_animation *animation = &sprites.animations[i];
        for (size_t j = 0; j < animation->frame_count; j++) {
            Sprite *sprite = &sprites.items[animation->frames[j]];
            sprite->stays_upright = rotation_shifts_levels(sprites.view->caps.rotation, sprite, texel);
        }
    }
    return INLAY_OK;
}

/* Companions, which take the colour's boxes */

static const Content contents[PLANE_COUNT] = {
    [PLANE_NORMAL] = CONTENT_NORMALS, [PLANE_EMISSIVE] = CONTENT_COLOR, [PLANE_MASK] = CONTENT_DATA};

// Draws `from` in the box of `color`. Where it has nothing, and the colour is visible, it is neutral.
static TrimmedImage cut_like(const TrimmedImage *color, const TrimmedImage *from, Pixel neutral,
                             Pixel *pixels) {
    TrimmedImage cut = *color;
    size_t count = image_area(cut.image);
    cut.image.pixels = memset(pixels, 0, count * sizeof(Pixel));
    if (from) {
        image_paste(cut.image, from->image, from->x - cut.x, from->y - cut.y);
    }
    for (size_t i = 0; neutral && i < count; i++) {
        pixels[i] = !pixels[i] && (!from || color->image.pixels[i]) ? neutral : pixels[i];
    }
    return cut;
}

// What lies under clear colour is never seen, so it has no share in the mix.
static bool scale_companion(const ViewJob *job, const View *view, size_t index, Drawing drawing,
                            Scaler *scaler, TrimmedImage *result) {
    const Sprite *color = &job->views[view->color->index].items[index];
    Resampling how = {view->scale, drawing.scale, color->trimmed.source,
                      sprite_settings(color)->scale_filter == FILTER_NEAREST, contents[view->plane]};
    TrimmedImage from = drawing.sprite->trimmed;
    const TrimmedImage *guide = &best_drawing(job->art, index, PLANE_COLOR, drawing.scale).sprite->trimmed;
    if (plane_is_data(view->plane) && sizes_equal(guide->source, from.source)) {
        Pixel *pixels = scratch_reserve(&scaler->cut, image_bytes(guide->image));
        if (!pixels) {
            return false;
        }
        from = cut_like(guide, &drawing.sprite->trimmed, plane_neutral(view->plane), pixels);
        how.guide = guide->image.pixels;
    }
    return resample(scaler, &from, how, result);
}

static bool make_companion_sprite(ViewJob *job, const View *view, size_t index, int worker) {
    const Sprite *color = &job->views[view->color->index].items[index];
    Drawing drawing = best_drawing(job->art, index, view->plane, view->scale);
    TrimmedImage from = drawing.sprite ? drawing.sprite->trimmed : color->trimmed;
    bool is_ready =
        !drawing.sprite || (drawing.scale == view->scale && sizes_equal(from.source, color->trimmed.source));
    Pixel *pixels = arena_alloc(&job->work->worker_arenas[worker], image_bytes(color->trimmed.image));
    if (!pixels || (!is_ready && !scale_companion(job, view, index, drawing, &job->scalers[worker], &from))) {
        return false;
    }
    Sprite *sprite = &job->views[view->index].items[index];
    *sprite = *color;
    sprite->file = drawing.sprite ? drawing.sprite->file : color->file;
    sprite->trimmed =
        cut_like(&color->trimmed, drawing.sprite ? &from : NULL, plane_neutral(view->plane), pixels);
    sprite->hash = picture_hash(sprite->trimmed.image);
    return true;
}

static bool make_companion_sprites(void *context, size_t index, int worker) {
    ViewJob *job = context;
    bool done = true;
    for (size_t i = job->plan->scale_count; i < job->plan->view_count && done; i++) {
        done = make_companion_sprite(job, &job->plan->views[i], index, worker);
    }
    return done;
}

/* Hashes that tell whether pictures are equal */

enum { SAMPLE_COUNT = 8, SAMPLE_PIXELS = 32 };

/** A sprite that is large enough for it, or a sprite with equal pixels, to be indexed. */
typedef struct LargeSprite {
    Sprite *sprite;
    uint64_t sample; /**< A hash of a few of its pixels. */
} LargeSprite;

typedef struct Sampling {
    const Work *work;
    CpuLevel cpu;
    LargeSprite *sprites;
    size_t count;
} Sampling;

// The samples are short runs of pixels along the diagonal.
static void take_sample(void *context, size_t index, int worker) {
    (void)worker;
    Sampling *sampling = context;
    const Image *image = &sampling->sprites[index].sprite->trimmed.image;
    Pixel seen[SAMPLE_COUNT][SAMPLE_PIXELS];
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        size_t x = (size_t)max_int(image->w - SAMPLE_PIXELS, 0) * i / (SAMPLE_COUNT - 1);
        size_t y = (size_t)image->h * (2 * i + 1) / (2 * SAMPLE_COUNT);
        size_t start = min_size(y * (size_t)image->w + x, image_area(*image) - SAMPLE_PIXELS);
        image_copy_pixels(sampling->cpu, image, start, SAMPLE_PIXELS, seen[i]);
    }
    sampling->sprites[index].sample =
        hash_bytes(seen, sizeof seen, (uint64_t)image->w << 32 | (uint64_t)image->h);
}

static int compare_samples(const void *first, const void *second) {
    const LargeSprite *a = first;
    const LargeSprite *b = second;
    return a->sample != b->sample ? (a->sample > b->sample) - (a->sample < b->sample)
                                  : (a->sprite > b->sprite) - (a->sprite < b->sprite);
}

// Keeps only those that have the sample of a sprite with another hash.
static void keep_lookalikes(Sampling *sampling) {
    LargeSprite *sprites = sampling->sprites;
    size_t kept = 0;
    qsort(sprites, sampling->count, sizeof *sprites, compare_samples);
    for (size_t start = 0, end = 0; start < sampling->count; start = end) {
        bool is_mixed = false;
        for (; end < sampling->count && sprites[end].sample == sprites[start].sample; end++) {
            is_mixed |= sprites[end].sprite->hash != sprites[start].sprite->hash;
        }
        for (size_t i = start; is_mixed && i < end; i++) {
            sprites[kept++] = sprites[i];
        }
    }
    sampling->count = kept;
}

static bool expand_lookalike(void *context, size_t index, int worker) {
    Sampling *sampling = context;
    return picture_expand(sampling->sprites[index].sprite, &sampling->work->worker_arenas[worker]);
}

static bool is_indexed(const Sprite *sprite) {
    return sprite->trimmed.image.indexed != NULL;
}

// Equal pictures may have different palettes, and so different hashes. Those that look alike are expanded.
static inlay_status make_hashes_comparable(const Sprites *sprites, const Work *work) {
    Sampling sampling = {work, system_cpu_level(),
                         memory_zeroed(work->arena->allocator, sprites->count, sizeof(LargeSprite))};
    if (!sampling.sprites) {
        return log_no_memory(work->log);
    }
    for (Sprite *sprite = sprites->items; sprite < sprites->items + sprites->count; sprite++) {
        if (image_area(sprite->trimmed.image) >= INDEXED_LEAST_AREA) {
            sampling.sprites[sampling.count++] = (LargeSprite){sprite};
        }
    }
    inlay_status status = work_run(work, sampling.count, take_sample, &sampling);
    keep_lookalikes(&sampling);
    status = status ? status : work_try(work, sampling.count, expand_lookalike, &sampling);
    memory_free(work->arena->allocator, sampling.sprites);
    return status;
}

/* The stage */

inlay_status make_views(const Plan *plan, const Art *art, const Work *work, Sprites **views) {
    ViewJob job = {plan, art, work, *views = ARENA_ARRAY(work->arena, Sprites, plan->view_count)};
    if (!job.views) {
        return log_no_memory(work->log);
    }
    for (size_t i = 0; i < plan->view_count; i++) {
        job.views[i] = art->sprites;
        job.views[i].view = &plan->views[i];
    }
    bool is_as_loaded = plan->view_count == 1 && plan->views->scale == SCALE_ONE && art->extra_count == 0;
    inlay_status status = is_as_loaded ? INLAY_OK : make_scales(&job);
    for (size_t i = 0; i < plan->scale_count && !status; i++) {
        status = share_trim_boxes(job.views[i], work);
    }
    status = status || !plan->least_grid_step ? status : for_each_sprite(&job, share_box_among_scales);
    for (size_t i = 0; i < plan->scale_count && !status; i++) {
        status = align_boxes_to_mips(job.views[i], work);
    }
    status = status || plan->view_count == plan->scale_count ? status
                                                             : for_each_sprite(&job, make_companion_sprites);
    bool compares_indexed = !status && plan->settings->dedupe && find_sprite(job.views, is_indexed);
    return compares_indexed ? make_hashes_comparable(job.views, work) : status;
}
