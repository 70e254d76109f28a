// The parts of files become sprites: each is named, ruled and trimmed as if it were a file of its own.
#include "base/path.h"
#include "base/text.h"
#include "pipeline/load/reading.h"
#include "pipeline/run/picture.h"
#include "project/naming.h"
#include "project/scan.h"
#include "project/sprite_options.h"

#include <stdlib.h>

typedef struct Fitting {
    Run *run;
    const StoredPicture *files;
    Sprite *sprites; /**< By part source. */
} Fitting;

static inlay_status list_part(Run *run, const Exclusions *exclusions, const Source *whole, const Part *part) {
    const char *file = whole->parts_stand_alone ? "" : path_name(whole->path);
    Source source = {{part->name}, whole->path, .origin = whole->origin, .whole = whole, .part = part};
    source.part_name =
        arena_printf(&run->arena, "%.*s%s", (int)(path_extension(file) - file), file, part->name);
    bool excluded = false;
    if (!source.part_name || !find_if_part_is_excluded(exclusions, &source, &excluded)) {
        return log_no_memory(run->log);
    }
    return excluded ? INLAY_OK : sources_add(&run->part_sources, source, run->log);
}

// What an input atlas says of its pages holds for the new ones, unless an option or other art may differ.
static void inherit_page_settings(Run *run, const Source *whole) {
    const Parts *parts = whole->parts;
    bool is_alone = run->sources.count == 1;
    if (!is_alone && run->settings->art_scale == 0 && parts->art_scale > 0 && parts->art_scale != 1) {
        log_warning(run->log, IN_FILE(whole->path),
                    "it states a scale other than 1, which the other inputs may not have. Say which holds "
                    "with --art-scale");
    }
    if (parts->has_mipmaps && !run->settings->texture.mipmaps && !options_was_set(run->options, "mipmaps")) {
        log_warning(run->log, IN_FILE(whole->path),
                    "its pages are drawn with mip levels, and the new ones will not be. Add --mipmaps, or "
                    "--no-mipmaps to hide this warning");
    }
    for (Run *variant = run; variant && is_alone; variant = variant->next) {
        Settings *settings = &variant->options->settings;
        settings->art_scale = settings->art_scale > 0 ? settings->art_scale : parts->art_scale;
        settings->texture.filter = settings->texture.filter ? settings->texture.filter : (int)parts->filter;
    }
}

static inlay_status list_parts(Run *run) {
    Exclusions exclusions;
    bool has_memory = exclusions_read(&exclusions, run->settings->exclude, true, &run->arena);
    exclusions.used = run->exclusions_used;
    inlay_status status = has_memory ? INLAY_OK : log_no_memory(run->log);
    for (size_t i = 0; i < run->sources.count && status == INLAY_OK; i++) {
        const Source *whole = &run->sources.items[i];
        for (size_t j = 0; whole->parts && j < whole->parts->count && status == INLAY_OK; j++) {
            status = list_part(run, &exclusions, whole, &whole->parts->items[j]);
        }
        if (status == INLAY_OK && whole->parts && whole->parts_stand_alone) {
            inherit_page_settings(run, whole);
        }
        if (status == INLAY_OK && whole->parts) {
            status = check_sprite_count(run->sprites.count + run->part_sources.count, whole->path, run->log);
        }
    }
    exclusions_free(&exclusions);
    return status;
}

// Leaves the sprite without a source if memory runs out.
static void fit_part(void *context, size_t index, int worker) {
    const Fitting *fitting = context;
    Run *run = fitting->run;
    Arena *arena = &run->worker_arenas[worker];
    const Source *source = &run->part_sources.items[index];
    Sprite sprite = {source->name, source, fitting->files[source->whole - run->sources.items].file.id,
                     source->part->trimmed, .slice = source->traits->slice};
    sprite.content = sprite.slice ? source->traits->content : NULL;
    int threshold = trim_threshold(run, source);
    if (threshold > 0 &&
        !image_trim_further(system_cpu_level(), sprite.trimmed, threshold, arena, &sprite.trimmed)) {
        return;
    }
    inlay_size size = sprite.trimmed.source;
    bool is_cut =
        sprite.trimmed.blank || sprite.trimmed.image.w != size.w || sprite.trimmed.image.h != size.h;
    if (!is_cut || !(threshold == TRIM_OFF || (sprite.trimmed.blank && run->consumers.keeps_blanks_whole))) {
        sprite.hash = picture_hash(sprite.trimmed.image);
    } else if (!picture_reframe(&sprite, (inlay_rect){0, 0, size.w, size.h}, arena)) {
        return;
    }
    fitting->sprites[index] = sprite;
}

static int compare_sprites(const void *first, const void *second) {
    const Sprite *a = first;
    const Sprite *b = second;
    int order = name_compare(&a->name, &b->name);
    return order ? order : (a->source->part != NULL) - (b->source->part != NULL);
}

static inlay_status join_sprites(Run *run, const StoredPicture *files) {
    size_t count = run->sprites.count + run->part_sources.count;
    Sprite *sprites = ARENA_ARRAY(&run->arena, Sprite, count);
    if (!sprites) {
        return log_no_memory(run->log);
    }
    memcpy(sprites, run->sprites.items, run->sprites.count * sizeof(Sprite));
    Fitting fitting = {run, files, sprites + run->sprites.count};
    inlay_status status = run_on_pool(run, run->part_sources.count, fit_part, &fitting);
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        status = sprites[i].source ? INLAY_OK : log_no_memory(run->log);
    }
    if (status != INLAY_OK) {
        return status;
    }
    qsort(sprites, count, sizeof(Sprite), compare_sprites);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && text_equal(sprites[kept - 1].name.text, sprites[i].name.text)) {
            status = fail_name_clash(sprites[kept - 1].source, sprites[i].source, run->log);
        } else {
            sprites[kept] = sprites[i];
            sprites[kept].picture = kept;
            kept++;
        }
    }
    run->sprites = (Sprites){sprites, kept};
    return unless_tolerated(run, status);
}

// For each file that has parts, the index of each part's sprite plus one, or 0 if it was left out. NULL if
// memory runs out.
static size_t **find_sprites_of_parts(Run *run) {
    size_t **by_file = ARENA_ARRAY(&run->arena, size_t *, run->sources.count);
    bool *is_settled = ARENA_ARRAY(&run->arena, bool, run->sprites.count);
    for (size_t i = 0; by_file && is_settled && i < run->sprites.count; i++) {
        const Source *source = run->sprites.items[i].source;
        if (!source->part) {
            continue;
        }
        const Parts *parts = source->whole->parts;
        size_t **own = &by_file[source->whole - run->sources.items];
        if (!*own && !(*own = ARENA_ARRAY(&run->arena, size_t, parts->count))) {
            return NULL;
        }
        (*own)[source->part - parts->items] = i + 1;
        is_settled[i] = parts->lists_all_animations;
    }
    run->file_animations.is_settled = is_settled;
    return is_settled ? by_file : NULL;
}

// Frames that were left out take their durations along.
static bool add_animation(Run *run, const Source *whole, inlay_animation animation, const size_t *sprites) {
    size_t *frames = ARENA_ARRAY(&run->arena, size_t, animation.frame_count);
    double *durations = ARENA_ARRAY(&run->arena, double, animation.frame_count);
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
        run->file_animations.items[run->file_animations.count++] = (FileAnimation){animation, whole};
    }
    return true;
}

inlay_status gather_file_animations(Run *run) {
    if (run->part_sources.count == 0) {
        return INLAY_OK;
    }
    size_t count = 0;
    for (size_t i = 0; i < run->sources.count; i++) {
        count += run->sources.items[i].parts ? run->sources.items[i].parts->animation_count : 0;
    }
    size_t **by_file = find_sprites_of_parts(run);
    run->file_animations.items = ARENA_ARRAY(&run->arena, FileAnimation, count);
    bool done = by_file && run->file_animations.items;
    for (size_t i = 0; done && i < run->sources.count; i++) {
        const Source *whole = &run->sources.items[i];
        for (size_t j = 0; done && by_file[i] && j < whole->parts->animation_count; j++) {
            done = add_animation(run, whole, whole->parts->animations[j], by_file[i]);
        }
    }
    return done ? name_animations(run->settings, &run->arena, run->file_animations, run->replacements_used,
                                  run->log)
                : log_no_memory(run->log);
}

static void warn_of_idle_regions(const Run *run) {
    for (size_t i = 0; i < run->part_sources.count; i++) {
        const Source *part = &run->part_sources.items[i];
        if (part->traits->settings.sheet.region_count && !part->whole->traits->settings.sheet.region_count) {
            log_warning(
                run->log, ((Place){part->path, part->name.text}),
                "regions do nothing for \"%s\", which is only a part of its file. Match the file's name",
                part->name.text);
            return;
        }
    }
}

inlay_status add_part_sprites(Run *run, const StoredPicture *files) {
    inlay_status status = list_parts(run);
    if (status != INLAY_OK || run->part_sources.count == 0) {
        return status;
    }
    status = unless_tolerated(run, name_sources(run->settings, AMBIENT_FILES, &run->arena, &run->part_sources,
                                                run->replacements_used, run->log));
    status = status ? status
                    : assign_sprite_options(run->options, &run->arena, &run->part_sources, &run->sources,
                                            run->patterns_used, run->log);
    if (status != INLAY_OK) {
        return status;
    }
    warn_of_idle_regions(run);
    return join_sprites(run, files);
}
