#include "pipeline/load/load.h"

#include "base/path.h"
#include "base/text.h"
#include "pipeline/load/read.h"
#include "pipeline/place/place.h"
#include "project/naming.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* The animations that files hold */

// For each file that has parts, the index of each part's sprite plus one, or 0 if it was left out. NULL if
// memory runs out.
static size_t **find_sprites_of_parts(const Art *art, const Work *work) {
    size_t **by_file = ARENA_ARRAY(work->arena, size_t *, art->files.count);
    for (size_t i = 0; by_file && i < art->sprites.count; i++) {
        const Source *source = art->sprites.items[i].source;
        if (!source->part) {
            continue;
        }
        const Parts *parts = source->whole->parts;
        size_t **own = &by_file[source->whole - art->files.items];
        if (!*own && !(*own = ARENA_ARRAY(work->arena, size_t, parts->count))) {
            return NULL;
        }
        (*own)[source->part - parts->items] = i + 1;
    }
    return by_file;
}

// Frames that were left out take their durations along.
static bool add_animation(const Source *whole, inlay_animation animation, const size_t *sprites,
                          const Work *work, Art *art) {
    size_t *frames = ARENA_ARRAY(work->arena, size_t, animation.frame_count);
    double *durations = ARENA_ARRAY(work->arena, double, animation.frame_count);
    if (!frames || !durations) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < animation.frame_count; i++) {
        if (sprites[animation.frames[i]]) {
            durations[count] = animation.durations ? animation.durations[i] : 0;
            frames[count++] = sprites[animation.frames[i]] - 1;
        }
    }
    animation.frames = frames;
    animation.frame_count = count;
    animation.durations = animation.durations ? durations : NULL;
    if (count > 0) {
        art->file_animations.items[art->file_animations.count++] = (FileAnimation){animation, whole};
    }
    return true;
}

static bool is_part(const Sprite *sprite) {
    return sprite->source->part != NULL;
}

static inlay_status gather_file_animations(const Plan *plan, const Work *work, Usage *usage, Art *art) {
    if (!find_sprite(&art->sprites, is_part)) {
        return INLAY_OK;
    }
    size_t count = 0;
    for (size_t i = 0; i < art->files.count; i++) {
        count += art->files.items[i].parts ? art->files.items[i].parts->animation_count : 0;
    }
    size_t **by_file = find_sprites_of_parts(art, work);
    art->file_animations.items = ARENA_ARRAY(work->arena, FileAnimation, count);
    bool done = by_file && art->file_animations.items;
    for (size_t i = 0; done && i < art->files.count; i++) {
        const Source *whole = &art->files.items[i];
        assert(!by_file[i] || whole->parts);
        for (size_t j = 0; done && by_file[i] && j < whole->parts->animation_count; j++) {
            done = add_animation(whole, whole->parts->animations[j], by_file[i], work, art);
        }
    }
    return done ? name_animations(plan->settings, work->arena, art->file_animations, usage->replacements,
                                  work->log)
                : log_no_memory(work->log);
}

/* Extra images. Each set is read like the sources, under the names of the sprites that it is for. */

static inlay_rect region_at_scale(inlay_rect area, int scale) {
    inlay_size size = size_at_scale((inlay_size){area.w, area.h}, scale);
    inlay_size end = size_at_scale((inlay_size){area.x + area.w, area.y + area.h}, scale);
    return (inlay_rect){end.w - size.w, end.h - size.h, size.w, size.h};
}

static int compare_names(const void *first, const void *second) {
    return name_compare(&((const Source *)first)->name, &((const Source *)second)->name);
}

// The alpha of normals and masks does not show where the sprites are, so they are cut where their colour was.
static bool borrow_islands(Sources colors, Source *source, SheetSettings *sheet, Arena *arena) {
    bool has_islands = sheet->islands && !sheet->region_count && plane_is_data(source->plane);
    const Source *color =
        has_islands ? bsearch(source, colors.items, colors.count, sizeof(Source), compare_names) : NULL;
    const Parts *parts = color ? color->parts : NULL;
    if (!parts || !parts->count || *parts->items[parts->count - 1].name != '_') { // layers are cut one by one
        return true;
    }
    inlay_region *regions = ARENA_ARRAY(arena, inlay_region, parts->count);
    for (size_t i = 0; regions && i < parts->count; i++) {
        regions[i] = (inlay_region){parts->items[i].name, parts->items[i].area};
    }
    sheet->regions = regions;
    sheet->region_count = parts->count;
    source->has_borrowed_islands = true;
    return regions != NULL;
}

// Rules measure a sheet's grid at scale 1.
static bool fit_sheet(Sources colors, Source *source, int scale, Arena *arena) {
    SpriteOptions *options = arena_copy(arena, source->options, sizeof *options);
    if (!options || !borrow_islands(colors, source, &options->settings.sheet, arena)) {
        return false;
    }
    SheetSettings *sheet = &options->settings.sheet;
    sheet->cell = size_at_scale(sheet->cell, scale);
    sheet->margin = size_at_scale(sheet->margin, scale);
    sheet->spacing = size_at_scale(sheet->spacing, scale);
    sheet->island_gap = length_at_scale(sheet->island_gap, scale);
    inlay_region *regions = ARENA_ARRAY(arena, inlay_region, sheet->region_count + 1);
    for (size_t i = 0; regions && i < sheet->region_count; i++) {
        regions[i] = (inlay_region){sheet->regions[i].name, region_at_scale(sheet->regions[i].area, scale)};
    }
    sheet->regions = regions;
    source->options = options;
    return regions != NULL;
}

static inlay_status name_extra_files(const Plan *plan, const Inputs *inputs, Sources colors, const Work *work,
                                     Usage *usage, ExtraFiles *extra) {
    Sources *files = &extra->sources;
    inlay_status status = name_and_match_rules(plan, inputs, NULL, work, usage, files);
    for (Source *file = files->items; !status && file < files->items + files->count; file++) {
        if (source_is_sheet(file) && !fit_sheet(colors, file, extra->scale, work->arena)) {
            status = log_no_memory(work->log);
        }
    }
    return status;
}

// A sheet's cells might not fall on whole pixels, so its sprites are scaled like any other.
static bool is_vector_art(const Sprite *sprite) {
    const Source *source = sprite->source;
    const char *extension = source->path && !source->part ? path_extension(source->path) : "";
    return (text_equal_any_case(extension, ".svg") || text_equal_any_case(extension, ".svgz")) &&
           !source_is_sheet(source);
}

// The items are NULL if memory runs out.
static Sources list_vector_files(const Sprites *sprites, int scale, Arena *arena) {
    size_t count = 0;
    for (size_t i = 0; i < sprites->count; i++) {
        count += is_vector_art(&sprites->items[i]);
    }
    Sources files = {ARENA_ARRAY(arena, Source, count)};
    for (size_t i = 0; files.items && i < sprites->count; i++) {
        if (is_vector_art(&sprites->items[i])) {
            files.items[files.count] = *sprites->items[i].source;
            files.items[files.count++].vector_scale = scale;
        }
    }
    return files;
}

// No cell of a mask counts as blank, so those beside the colour's blank cells are left over.
static bool is_filler(const ExtraImages *extra, const Sprite *sprite) {
    const Source *whole = sprite->source->whole;
    return extra->plane == PLANE_MASK && whole && source_is_sheet(whole);
}

// Both lists are in natural order.
static inlay_status pair_sprites(Sprites own, Sprites further, const Work *work, ExtraImages *extra) {
    if (!(extra->for_sprite = ARENA_ARRAY(work->arena, const Sprite *, own.count))) {
        return log_no_memory(work->log);
    }
    for (size_t i = 0, at = 0; i < further.count; i++) {
        const Sprite *sprite = &further.items[i];
        while (at < own.count && name_compare(&own.items[at].name, &sprite->name) < 0) {
            at++;
        }
        if (at < own.count && text_equal(own.items[at].name.text, sprite->name.text)) {
            extra->for_sprite[at] = sprite;
        } else if (!is_filler(extra, sprite)) {
            log_warning(work->log, sprite_place(sprite),
                        "it is meant for a sprite \"%s\", but there is none, so it is left out",
                        sprite->name.text);
        }
    }
    return INLAY_OK;
}

// Adds `extra` to the art. Messages that the sprites' own files already gave are not repeated.
static inlay_status read_extra(const Plan *plan, ExtraImages extra, Sources files, const Inputs *inputs,
                               PictureStore *store, const Work *work, Usage *usage, Art *art) {
    Work quiet = *work;
    if (!files.items || !store || !(quiet.log = log_create(work->arena->allocator))) {
        return log_no_memory(work->log);
    }
    for (size_t i = 0; i < store->count; i++) {
        picture_store_check(store, inputs, i);
    }
    ReadMode mode = {.is_untrimmed = extra.plane != PLANE_COLOR}; // a companion gets the colour's box
    Art read;
    inlay_status status = read_sources(plan, files, mode, inputs, store, &quiet, usage, &read);
    log_append_unseen(work->log, quiet.log, "");
    inlay_log_destroy(quiet.log);
    art->reused_count += read.reused_count;
    status = status ? status : pair_sprites(art->sprites, read.sprites, work, &extra);
    art->extras[art->extra_count++] = extra;
    return status;
}

// They are named like the sprites' own files, so only the rules that they match count as used.
static inlay_status load_extras(const Plan *plan, ScanResult *scan, const Inputs *inputs, PictureStore *store,
                                const Work *work, Usage usage, Art *art) {
    usage = (Usage){usage.patterns};
    size_t most = plan->scale_count;
    for (const ExtraFiles *files = scan->extras; files; files = files->next) {
        most++;
    }
    art->extras = ARENA_ARRAY(work->arena, ExtraImages, most);
    inlay_status status = art->extras ? INLAY_OK : log_no_memory(work->log);
    for (ExtraFiles *files = scan->extras; files && !status; files = files->next) {
        ExtraImages extra = {files->scale, files->plane};
        store = picture_store_next(store);
        status = name_extra_files(plan, inputs, art->files, work, &usage, files);
        status = status ? status : read_extra(plan, extra, files->sources, inputs, store, work, &usage, art);
    }
    for (const View *view = plan->views; view < plan->views + plan->scale_count && !status; view++) {
        if (view->scale != SCALE_ONE && find_sprite(&art->sprites, is_vector_art)) {
            ExtraImages extra = {view->scale, PLANE_COLOR, true};
            Sources files = list_vector_files(&art->sprites, view->scale, work->arena);
            store = picture_store_next(store);
            status = read_extra(plan, extra, files, inputs, store, work, &usage, art);
        }
    }
    return status;
}

// Either size may have been rounded from the other.
static inlay_status validate_extra_size(const Sprite *original, const Sprite *extra, int scale,
                                        inlay_log *log) {
    inlay_size base = original->trimmed.source;
    inlay_size size = extra->trimmed.source;
    double factor = scale_factor(scale);
    if (fmax(fabs(size.w - base.w * factor), fabs(size.h - base.h * factor)) < fmax(factor, 1)) {
        return INLAY_OK;
    }
    inlay_size wanted = size_at_scale(base, scale);
    return log_error(log, INLAY_BAD_INPUT, sprite_place(extra),
                     "it is %dx%d, but \"%s\" is %dx%d, so it must be %dx%d. Resize it, or --exclude it",
                     size.w, size.h, original->name.text, base.w, base.h, wanted.w, wanted.h);
}

inlay_status drop_missized_extras(const Plan *plan, const Work *work, Art *art) {
    inlay_status status = INLAY_OK;
    for (ExtraImages *extra = art->extras; extra < art->extras + art->extra_count; extra++) {
        for (size_t i = 0; !extra->is_vector && i < art->sprites.count; i++) {
            const Sprite *image = extra->for_sprite[i];
            if (image &&
                validate_extra_size(&art->sprites.items[i], image, extra->scale, work->log) != INLAY_OK) {
                extra->for_sprite[i] = NULL;
                status = INLAY_BAD_INPUT;
            }
        }
    }
    return unless_keeping_going(plan, status);
}

/* The stage */

typedef struct ScanJob {
    const Plan *plan;
    const Inputs *inputs;
    PictureStore *store;
    Work work;
    Usage *usage;
    ScanResult *scan;
    inlay_status status;
} ScanJob;

static void scan_or_check(void *context, size_t index, int worker) {
    (void)worker;
    ScanJob *job = context;
    if (index == 0) {
        job->status = scan_sources(job->plan, job->inputs, &job->work, job->usage, job->scan);
    } else {
        picture_store_check(job->store, job->inputs, index - 1);
    }
}

inlay_status scan_and_check_store(const Plan *plan, const Inputs *inputs, PictureStore *store,
                                  const Work *work, Usage *usage, ScanResult *scan) {
    if (store->count == 0) {
        return scan_sources(plan, inputs, work, usage, scan);
    }
    ScanJob job = {plan, inputs, store, *work, usage, scan};
    job.work.pool = NULL; // a task cannot use the pool
    inlay_status status = work_run(work, 1 + store->count, scan_or_check, &job);
    return status ? status : job.status;
}

// Art that was drawn by hand for other scales may be smaller than the sprites' own pixels would come to.
static int largest_own_scale(const Plan *plan, const ScanResult *scan) {
    bool is_hand_drawn = scan->extras && scan->extras->plane == PLANE_COLOR;
    int largest = 0;
    for (size_t i = 0; i < plan->scale_count; i++) {
        int scale = plan->views[i].scale;
        largest = is_hand_drawn && scale != SCALE_ONE ? largest : max_int(largest, scale);
    }
    return largest;
}

// Whether no stage reads the sprites' pixels but to draw them, so that they may stay indexed.
static bool only_draws(const Plan *plan, const ScanResult *scan) {
    const Settings *settings = plan->settings;
    return plan->view_count == 1 && plan->views->scale == SCALE_ONE && !scan->extras &&
           settings->shape == SHAPE_RECT && settings->effort != EFFORT_BEST &&
           settings->texture.kind != TEXTURE_PNG8 && !view_keeps_layout(plan->views) && !settings->report;
}

inlay_status load_art(const Plan *plan, ScanResult *scan, const Inputs *inputs, PictureStore *store,
                      const Work *work, Usage *usage, Art *art) {
    int scale = largest_own_scale(plan, scan);
    bool must_fit = scale && plan->settings->shape != SHAPE_DICE; // dice may fit where the whole does not
    ReadMode mode = {scan->atlas_inputs, .may_index = only_draws(plan, scan),
                     .largest_page = must_fit ? layout_largest_page(&plan->views->rules) : (inlay_size){0},
                     .largest_scale = scale};
    inlay_status status = read_sources(plan, scan->sources, mode, inputs, store, work, usage, art);
    status =
        status || !load_checks_sizes(plan) ? status : drop_large_sprites(plan, scale, &art->sprites, work);
    status = status ? status : gather_file_animations(plan, work, usage, art);
    bool is_needed = art->sprites.count > 0 || plan->keeps_going;
    return status || !is_needed ? status : load_extras(plan, scan, inputs, store, work, *usage, art);
}
