#include "pipeline/views/companions.h"

#include "base/text.h"
#include "image/resample.h"
#include "pipeline/run/picture.h"
#include "pipeline/views/supplies.h"

static const Content contents[PLANE_COUNT] = {
    [PLANE_NORMAL] = CONTENT_NORMALS, [PLANE_EMISSIVE] = CONTENT_COLOR, [PLANE_MASK] = CONTENT_DATA};

static const char *suffix_fault(const Settings *settings, Plane plane) {
    const char *suffix = plane_suffix(settings, plane);
    if (strpbrk(suffix, "/\\:")) {
        return "cannot hold a slash or a colon; use one such as _n";
    }
    for (Plane other = PLANE_NORMAL; other < plane; other++) {
        if (plane_suffix(settings, other) && text_equal_any_case(suffix, plane_suffix(settings, other))) {
            return "is also that of another companion; give each its own";
        }
    }
    return settings->shape == SHAPE_RECT ? NULL : "needs plain rectangles; use --shape rect";
}

inlay_status check_companions(const Run *first) {
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        const char *fault =
            plane_suffix(first->settings, plane) ? suffix_fault(first->settings, plane) : NULL;
        if (fault) {
            return log_error(first->log, INLAY_USAGE, NOWHERE, "--%s-suffix %s", plane_names[plane], fault);
        }
    }
    return INLAY_OK;
}

// A palette, a background or one bit of alpha would change what the pixels mean.
static void choose_texture(TextureSettings *texture, Plane plane) {
    texture->kind =
        texture->kind == TEXTURE_PNG8 || texture->kind == TEXTURE_JPG ? TEXTURE_PNG : texture->kind;
    texture->pixel_format =
        texture->pixel_format == PIXEL_FORMAT_BC1 ? PIXEL_FORMAT_BC3 : texture->pixel_format;
    if (plane_is_data(plane)) {
        texture->quality = 0;
        texture->premultiply = false;
        // Filtering must not meet black, which is a steep slope; but a mask has numbers under alpha 0.
        texture->bleed = texture->bleeds_fully = plane == PLANE_NORMAL;
    }
}

bool become_companion(Run *run, Run *color, Plane plane) {
    Settings *settings = &run->options->settings;
    *settings = *color->settings;
    settings->keep_layout = settings->repack = false;
    choose_texture(&settings->texture, plane);
    run->plane = plane;
    run->leader = color;
    run->consumers.count = 0;
    run->atlas =
        (Atlas){.base_name = color->atlas.base_name, .scale = color->atlas.scale, .settings = settings};
    run->atlas.name = run->output.name =
        arena_printf(&run->arena, "%s%s", color->output.name, plane_suffix(settings, plane));
    color->atlas.companions[plane] = &run->atlas;
    return run->output.name != NULL;
}

typedef struct Worker {
    Resampler *resampler;
    Scratch cut;
} Worker;

typedef struct Making {
    Run *first;
    Worker workers[POOL_MOST_WORKERS];
    atomic_bool lacks_memory;
} Making;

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
static bool scale_drawing(const Run *run, size_t index, Drawing drawing, Worker *worker,
                          TrimmedImage *result) {
    const Sprite *color = &run->leader->sprites.items[index];
    Resampling how = {run->atlas.scale, drawing.scale, color->trimmed.source,
                      sprite_settings(color)->scale_filter == FILTER_NEAREST, contents[run->plane]};
    TrimmedImage from = drawing.sprite->trimmed;
    const TrimmedImage *guide = &best_drawing(run->first, index, PLANE_COLOR, drawing.scale).sprite->trimmed;
    if (plane_is_data(run->plane) && sizes_equal(guide->source, from.source)) {
        Pixel *pixels = scratch_reserve(&worker->cut, image_bytes(guide->image));
        if (!pixels) {
            return false;
        }
        from = cut_like(guide, &drawing.sprite->trimmed, plane_neutral(run->plane), pixels);
        how.guide = guide->image.pixels;
    }
    return (worker->resampler || (worker->resampler = resampler_create())) &&
           image_resample(worker->resampler, &from, how, result);
}

static bool make_sprite(const Run *run, size_t index, Worker *worker, Arena *arena) {
    Sprite *color = &run->leader->sprites.items[index];
    Drawing drawing = best_drawing(run->first, index, run->plane, run->atlas.scale);
    TrimmedImage from = drawing.sprite ? drawing.sprite->trimmed : color->trimmed;
    bool is_ready = !drawing.sprite ||
                    (drawing.scale == run->atlas.scale && sizes_equal(from.source, color->trimmed.source));
    Pixel *pixels = arena_alloc(arena, image_bytes(color->trimmed.image));
    if (!pixels || (!is_ready && !scale_drawing(run, index, drawing, worker, &from))) {
        return false;
    }
    Sprite *sprite = &run->sprites.items[index];
    *sprite = *color;
    sprite->file = drawing.sprite ? drawing.sprite->file : color->file;
    sprite->trimmed =
        cut_like(&color->trimmed, drawing.sprite ? &from : NULL, plane_neutral(run->plane), pixels);
    sprite->hash = picture_hash(sprite->trimmed.image);
    Sprite *head = run->leader->leader ? &run->leader->leader->sprites.items[index] : color;
    sprite->follower = head->follower;
    head->follower = sprite;
    return true;
}

static void make_sprites(void *context, size_t index, int worker) {
    Making *making = context;
    for (const Run *run = making->first; run; run = run->next) {
        if (run->plane != PLANE_COLOR &&
            !make_sprite(run, index, &making->workers[worker], &making->first->worker_arenas[worker])) {
            making->lacks_memory = true;
        }
    }
}

inlay_status make_companions(Run *first) {
    size_t count = first->sprites.count;
    bool has_any = false;
    for (Run *run = first; run; run = run->next) {
        if (run->plane == PLANE_COLOR) {
            continue;
        }
        has_any = true;
        run->atlas.animations = first->atlas.animations;
        run->atlas.animation_count = first->atlas.animation_count;
        run->sprites = (Sprites){ARENA_ARRAY(&run->arena, Sprite, count), count};
        if (!run->sprites.items) {
            return log_no_memory(first->log);
        }
    }
    if (!has_any) {
        return INLAY_OK;
    }
    Making making = {first};
    inlay_status status = run_on_pool(first, count, make_sprites, &making);
    for (int i = 0; i < first->worker_count; i++) {
        resampler_destroy(making.workers[i].resampler);
        scratch_free(&making.workers[i].cut);
    }
    return status || !making.lacks_memory ? status : log_no_memory(first->log);
}
