// Makes each variant's sprites from those that were read. Each is scaled alone, so no neighbour bleeds in.
#include "base/limits.h"
#include "image/resample.h"
#include "model/settings.h"
#include "pipeline/load/logic.h"
#include "pipeline/run/picture.h"
#include "pipeline/views/supplies.h"
#include "pipeline/views/variants.h"

#include <math.h>

typedef struct Scaling {
    Run *first;
    Resampler *resamplers[POOL_MOST_WORKERS];
    atomic_bool lacks_memory;
} Scaling;

static bool redraw(Scaling *scaling, Drawing drawing, Resampling how, int worker, Sprite *sprite) {
    const Run *first = scaling->first;
    Arena *arena = &first->worker_arenas[worker];
    Resampler **resampler = &scaling->resamplers[worker];
    int threshold = trim_threshold(first, sprite->source);
    TrimmedImage loose;
    if ((!*resampler && !(*resampler = resampler_create())) ||
        !image_resample(*resampler, &drawing.sprite->trimmed, how, &loose) ||
        !image_trim_further(system_cpu_level(), loose, threshold, arena, &sprite->trimmed)) {
        return false;
    }
    sprite->hash = picture_hash(sprite->trimmed.image);
    bool is_cut = loose.image.w != how.source.w || loose.image.h != how.source.h;
    bool must_be_whole =
        (threshold == TRIM_OFF && is_cut) || (sprite->trimmed.blank && first->consumers.keeps_blanks_whole);
    return !must_be_whole || picture_reframe(sprite, (inlay_rect){0, 0, how.source.w, how.source.h}, arena);
}

static bool make_sprite(Scaling *scaling, const Run *run, size_t index, int worker) {
    const Sprite *original = &scaling->first->originals.items[index];
    Sprite *sprite = &run->sprites.items[index];
    int scale = run->atlas.scale;
    inlay_size size = size_at_scale(original->trimmed.source, scale);
    Drawing drawing = best_drawing(scaling->first, index, PLANE_COLOR, scale);
    *sprite = *original;
    sprite->file = drawing.sprite->file;
    sprite->trimmed = drawing.sprite->trimmed;
    sprite->hash = drawing.sprite->hash;
    sprite->logic = logic_at_scale(original->logic, original->trimmed.source, scale,
                                   &scaling->first->worker_arenas[worker]);
    if (!sprite->logic) {
        return false;
    }
    sprite->slice = sprite->logic->slice;
    sprite->content = sprite->logic->content;
    bool is_ready = drawing.scale == scale && sizes_equal(size, sprite->trimmed.source);
    bool is_nearest = sprite_settings(sprite)->scale_filter == FILTER_NEAREST;
    return is_ready ||
           redraw(scaling, drawing, (Resampling){scale, drawing.scale, size, is_nearest}, worker, sprite);
}

// All the scales of one sprite are made together, while its pixels are in the processor's cache.
static void scale_sprite(void *context, size_t index, int worker) {
    Scaling *scaling = context;
    for (const Run *run = scaling->first; run; run = next_scale(run)) {
        if (!make_sprite(scaling, run, index, worker)) {
            scaling->lacks_memory = true;
        }
    }
}

// Either size may have been rounded from the other.
static inlay_status check_drawn_size(const Run *run, const Sprite *original, Drawing drawing) {
    inlay_size base = original->trimmed.source;
    inlay_size size = drawing.sprite->trimmed.source;
    double factor = scale_factor(drawing.scale);
    if (fmax(fabs(size.w - base.w * factor), fabs(size.h - base.h * factor)) < fmax(factor, 1)) {
        return INLAY_OK;
    }
    inlay_size wanted = size_at_scale(base, drawing.scale);
    return log_error(run->log, INLAY_BAD_INPUT, sprite_place(drawing.sprite),
                     "it is %dx%d, but \"%s\" is %dx%d, so it must be %dx%d. Resize it, or "
                     "--exclude it",
                     size.w, size.h, original->name.text, base.w, base.h, wanted.w, wanted.h);
}

static inlay_status check_drawings(const Run *run) {
    inlay_status status = INLAY_OK;
    for (const Supply *supply = run->supplies; supply; supply = supply->next) {
        for (size_t i = 0; !supply->is_redrawn && i < run->sprites.count; i++) {
            Drawing drawing = {supply->for_sprite[i], supply->scale};
            if (drawing.sprite && check_drawn_size(run, &run->sprites.items[i], drawing) != INLAY_OK) {
                supply->for_sprite[i] = NULL;
                status = INLAY_BAD_INPUT;
            }
        }
    }
    return unless_tolerated(run, status);
}

static inlay_status check_limits(inlay_build *variant) {
    const Run *run = &variant->run;
    Sprites originals = run->first->sprites;
    for (const Sprite *sprite = originals.items; sprite < originals.items + originals.count; sprite++) {
        inlay_size size = size_at_scale(sprite->trimmed.source, run->atlas.scale);
        if (max_int(size.w, size.h) > LIMIT_SOURCE_SIDE || (int64_t)size.w * size.h > LIMIT_SOURCE_PIXELS) {
            return log_error(run->log, INLAY_BAD_INPUT, sprite_place(sprite),
                             "\"%s\" would be %dx%d; the limits are %d pixels a side and %d in all. Use a "
                             "smaller scale",
                             sprite->name.text, size.w, size.h, LIMIT_SOURCE_SIDE, LIMIT_SOURCE_PIXELS);
        }
    }
    return INLAY_OK;
}

inlay_status scale_variants(inlay_build *build) {
    Run *first = &build->run;
    first->originals = first->sprites;
    if (!first->next && !first->supplies && first->atlas.scale == SCALE_ONE) {
        return INLAY_OK;
    }
    inlay_status status = check_drawings(first);
    status = status ? status : step_variants(build, check_limits);
    Scaling scaling = {first};
    size_t count = first->originals.count;
    for (Run *run = first; run && status == INLAY_OK; run = next_scale(run)) {
        run->atlas.animations = first->atlas.animations;
        run->atlas.animation_count = first->atlas.animation_count;
        run->sprites = (Sprites){ARENA_ARRAY(&run->arena, Sprite, count), count};
        status = run->sprites.items ? INLAY_OK : log_no_memory(first->log);
    }
    status = status ? status : run_on_pool(first, count, scale_sprite, &scaling);
    for (int i = 0; i < first->worker_count; i++) {
        resampler_destroy(scaling.resamplers[i]);
    }
    return status || !scaling.lacks_memory ? status : log_no_memory(first->log);
}
