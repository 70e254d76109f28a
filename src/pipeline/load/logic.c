// Animations and logic data: pivots, points, boxes, slices and outlines. They are found once, at scale 1 and
// before any box is shared, so that a game plays the same with every view.
#include "pipeline/load/load.h"

#include "base/containers.h"
#include "base/json.h"
#include "base/text.h"
#include "image/trace.h"
#include "project/animations.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Animations */

// Whether a file says more about it than its frames' names do.
static bool is_stated_by_file(const Sprites *sprites, const inlay_animation *animation) {
    return animation->origin == INLAY_FROM_FILE &&
           (animation->durations || !animation->loop || animation->direction != INLAY_FORWARD ||
            !text_starts_with(sprites->items[animation->frames[0]].name.text, animation->name));
}

static void warn_of_lost_animations(const Plan *plan, const Sprites *sprites, inlay_log *log) {
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < sprites->animation_count && !asks_for_animations(plan->options); i++) {
        if (is_stated_by_file(sprites, &sprites->animations[i]) && count++ == 0) {
            first = sprites->animations[i].name;
        }
    }
    char others[48] = "";
    if (count > 1) {
        snprintf(others, sizeof others, " and %zu more", count - 1);
    }
    for (size_t i = 0; first && i < plan->caps.count; i++) {
        const Format *format = plan->caps.formats[i];
        if (!format->info.animations && !format->is_names_only) {
            log_warning(
                log, NOWHERE,
                "%s cannot express animations, so its files leave out the order and timing of \"%s\"%s",
                format->info.name, first, others);
        }
    }
}

inlay_status add_animations(const Plan *plan, FileAnimations from_files, const Work *work, Usage *usage,
                            Sprites *sprites) {
    bool *is_settled = ARENA_ARRAY(work->arena, bool, sprites->count);
    if (!is_settled) {
        return log_no_memory(work->log);
    }
    for (size_t i = 0; i < sprites->count; i++) {
        const Source *source = sprites->items[i].source;
        is_settled[i] = (source->part && source->whole->parts->lists_all_animations) ||
                        !source->options->settings.find_animations;
    }
    from_files.is_settled = is_settled;
    Atlas atlas = {.base_name = plan->views->base_name};
    inlay_status status = resolve_animations(plan->options, NAME_LIST(sprites->items, sprites->count),
                                             from_files, work->arena, &atlas, usage->patterns, work->log);
    sprites->animations = atlas.animations;
    sprites->animation_count = atlas.animation_count;
    warn_of_lost_animations(plan, sprites, work->log);
    return status;
}

/* One sprite's logic data */

/** What the logic of a sprite that has any points to. */
typedef struct OwnLogic {
    inlay_logic logic;
    inlay_vector pivot;
    bool pivot_was_seen; /**< It was found in the art, which a blank frame has none of. */
} OwnLogic;

static const inlay_logic NO_LOGIC = {0};

// False leaves them to tracing, which takes the place of an atlas's own outlines, but not of a rule's.
static bool find_drawn_outlines(const Sprite *sprite, Outlines *outlines) {
    const Source *source = sprite->source;
    const inlay_logic *file =
        source->part && !sprite_settings(sprite)->outline ? &source->part->logic : &NO_LOGIC;
    *outlines = source->options->outlines ? *source->options->outlines
                                          : (Outlines){file->outlines, file->outline_count,
                                                       file->convex_parts, file->convex_part_count};
    return source->options->outlines || file->outline_count;
}

static bool has_logic(const Sprite *sprite) {
    const SpriteOptions *options = sprite->source->options;
    return options->settings.pivot.kind != PIVOT_UNSET || options->settings.outline ||
           find_drawn_outlines(sprite, &(Outlines){0}) || sprite->slice || options->points.count ||
           options->boxes.count || options->data.count;
}

static void place_pivot(const Sprite *sprite, OwnLogic *own) {
    const TrimmedImage *trimmed = &sprite->trimmed;
    Pivot pivot = sprite_settings(sprite)->pivot;
    if (pivot.kind == PIVOT_FEET || pivot.kind == PIVOT_CENTROID) {
        bool feet = pivot.kind == PIVOT_FEET;
        own->pivot_was_seen = (feet ? image_find_feet : image_find_centroid)(trimmed->image, &pivot.at);
        pivot = own->pivot_was_seen
                    ? (Pivot){PIVOT_PIXELS, {pivot.at.x + trimmed->x, pivot.at.y + trimmed->y}}
                    : (Pivot){PIVOT_FRACTIONS, {0.5, feet ? 1 : 0.5}};
    }
    own->pivot = pivot.kind == PIVOT_PIXELS
                     ? pivot.at
                     : (inlay_vector){pivot.at.x * trimmed->source.w, pivot.at.y * trimmed->source.h};
    own->logic.pivot = pivot.kind == PIVOT_UNSET ? NULL : &own->pivot;
}

static bool list_points_and_boxes(const SpriteOptions *options, Arena *arena, inlay_logic *logic) {
    inlay_point *points = ARENA_ARRAY(arena, inlay_point, options->points.count);
    inlay_box *boxes = ARENA_ARRAY(arena, inlay_box, options->boxes.count);
    for (size_t i = 0; points && i < options->points.count; i++) {
        const Entry *entry = &options->points.items[i];
        points[logic->point_count] = (inlay_point){entry->name, entry->numbers[0], entry->numbers[1]};
        logic->point_count += !entry->removed;
    }
    for (size_t i = 0; boxes && i < options->boxes.count; i++) {
        const double *numbers = options->boxes.items[i].numbers;
        boxes[logic->box_count] =
            (inlay_box){options->boxes.items[i].name, numbers[0], numbers[1], numbers[2], numbers[3]};
        logic->box_count += !options->boxes.items[i].removed;
    }
    logic->points = points;
    logic->boxes = boxes;
    return points && boxes;
}

static bool join_data(EntryList data, Arena *arena, inlay_logic *logic) {
    if (data.count == 0 || !data.items[0].name) {
        logic->data = data.count ? data.items[0].json : NULL;
        return true;
    }
    Buffer text = {arena->allocator};
    for (size_t i = 0; i < data.count; i++) {
        json_text(&text, i ? "," : "{", data.items[i].name);
        buffer_char(&text, ':');
        buffer_text(&text, data.items[i].json);
    }
    buffer_char(&text, '}');
    logic->data = buffer_move_text(&text, arena);
    return logic->data != NULL;
}

static bool find_outlines(const Sprite *sprite, Arena *arena, inlay_logic *logic) {
    const TrimmedImage *trimmed = &sprite->trimmed;
    int limit = sprite_settings(sprite)->outline;
    Outlines outlines;
    bool is_drawn = find_drawn_outlines(sprite, &outlines);
    if (limit && !is_drawn &&
        !image_trace_outlines(trimmed->image, (inlay_vector){trimmed->x, trimmed->y},
                              max_int(limit, OUTLINE_FEWEST_VERTICES), arena, &outlines)) {
        return false;
    }
    logic->outlines = outlines.outlines;
    logic->outline_count = outlines.outline_count;
    logic->convex_parts = outlines.convex_parts;
    logic->convex_part_count = outlines.convex_part_count;
    logic->outline_limit = limit;
    logic->outlines_are_drawn = is_drawn;
    return true;
}

typedef struct LogicJob {
    Sprite *sprites;
    Arena *arenas; /**< By worker. */
} LogicJob;

// False if memory runs out.
static bool make_logic(void *context, size_t index, int worker) {
    const LogicJob *job = context;
    Sprite *sprite = &job->sprites[index];
    Arena *arena = &job->arenas[worker];
    if (!has_logic(sprite)) {
        sprite->logic = &NO_LOGIC;
        return true;
    }
    OwnLogic *own = ARENA_ARRAY(arena, OwnLogic, 1);
    if (!own) {
        return false;
    }
    own->logic = (inlay_logic){.slice = sprite->slice, .content = sprite->content};
    sprite->logic = &own->logic;
    place_pivot(sprite, own);
    return list_points_and_boxes(sprite->source->options, arena, &own->logic) &&
           join_data(sprite->source->options->data, arena, &own->logic) &&
           find_outlines(sprite, arena, &own->logic);
}

/* Logic data that cannot be right, is most likely a mistake, or would be lost */

enum { FARTHEST_LIKELY_FRACTION = 3 };

static inlay_status validate_slice(const Sprite *sprite, inlay_log *log) {
    const inlay_insets *slice = sprite->slice;
    inlay_size size = sprite->trimmed.source;
    if (!slice || (slice->left + slice->right <= size.w && slice->top + slice->bottom <= size.h)) {
        return INLAY_OK;
    }
    return log_error(
        log, INLAY_BAD_INPUT, sprite_place(sprite),
        "the slice [%d, %d, %d, %d] of \"%s\" does not fit its %dx%d pixels. The numbers are the "
        "widths of the left, top, right and bottom borders",
        slice->left, slice->top, slice->right, slice->bottom, sprite->name.text, size.w, size.h);
}

// Points and boxes are in pixels, so people type pivots in pixels too.
static bool warn_of_far_pivot(const Sprite *sprite, inlay_log *log) {
    Pivot pivot = sprite_settings(sprite)->pivot;
    inlay_vector at = pivot.at;
    if (pivot.kind != PIVOT_FRACTIONS || at.x != floor(at.x) || at.y != floor(at.y) ||
        fmax(fabs(at.x), fabs(at.y)) <= FARTHEST_LIKELY_FRACTION) {
        return false;
    }
    log_warning(log, sprite_place(sprite),
                "the pivot %d,%d of \"%s\" counts in whole widths and heights, so it lies far outside. For "
                "pixels, write \"%dpx,%dpx\"",
                (int)at.x, (int)at.y, sprite->name.text, (int)at.x, (int)at.y);
    return true;
}

static bool warn_of_lone_content(const Sprite *sprite, inlay_log *log) {
    if (sprite->slice || !sprite->source->options->content) {
        return false;
    }
    log_warning(log, sprite_place(sprite),
                "the \"content\" of \"%s\" is left out, since it is no nine-slice. Give it a \"slice\" too",
                sprite->name.text);
    return true;
}

static bool has_guides(const Sprite *sprite) {
    return sprite->slice && !sprite->source->options->slice;
}

// Only reading reveals the guides of .9.png files, so the plan could not warn of them.
static void warn_of_lost_guides(const Plan *plan, const Sprites *sprites, inlay_log *log) {
    for (size_t i = 0; i < plan->caps.count; i++) {
        const Format *format = plan->caps.formats[i];
        const Sprite *sprite =
            format->info.slices || format->is_names_only ? NULL : find_sprite(sprites, has_guides);
        if (sprite) {
            log_warning(
                log, sprite_place(sprite),
                "%s cannot express nine-slices, so the guides of .9.png files are cut off and left out",
                format->info.name);
        }
    }
}

// One rule may reach thousands of sprites, so only the first likely mistake of each kind is named.
static inlay_status validate_logic(const Plan *plan, const Sprites *sprites, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < sprites->count; i++) {
        status = validate_slice(&sprites->items[i], log) ? INLAY_BAD_INPUT : status;
    }
    bool far_pivot = false;
    bool lone_content = false;
    for (size_t i = 0; i < sprites->count; i++) {
        far_pivot = far_pivot || warn_of_far_pivot(&sprites->items[i], log);
        lone_content = lone_content || warn_of_lone_content(&sprites->items[i], log);
    }
    warn_of_lost_guides(plan, sprites, log);
    return unless_keeping_going(plan, status);
}

/*
 * One feet or centroid pivot for all the frames of an animation. Frames of different sizes were cropped one
 * by one, so their corners do not line up: they are compared about their middles.
 */

typedef struct PivotFrame {
    size_t group, index;
    inlay_size size;
    OwnLogic *own;
} PivotFrame;

static bool shares_feet(const Sprite *sprite) {
    return sprite_settings(sprite)->share_pivot && sprite_settings(sprite)->pivot.kind == PIVOT_FEET;
}

static bool shares_centroid(const Sprite *sprite) {
    return sprite_settings(sprite)->share_pivot && sprite_settings(sprite)->pivot.kind == PIVOT_CENTROID;
}

static int compare_frames(const void *first, const void *second) {
    const PivotFrame *a = first;
    const PivotFrame *b = second;
    if (a->group != b->group) {
        return a->group < b->group ? -1 : 1;
    }
    return a->size.h != b->size.h ? a->size.h - b->size.h : a->index < b->index ? -1 : 1;
}

// Frames of one height, which lie together, stand on the lowest ground that any of them touches.
static void share_ground(const PivotFrame *frames, size_t count) {
    for (size_t start = 0, end = 0; start < count; start = end) {
        double ground = 0;
        for (; end < count && frames[end].size.h == frames[start].size.h; end++) {
            ground = frames[end].own->pivot_was_seen ? fmax(ground, frames[end].own->pivot.y) : ground;
        }
        for (size_t i = start; i < end && ground > 0; i++) {
            frames[i].own->pivot.y = ground;
        }
    }
}

// Shared feet are midway along the stride, on a half pixel.
static void share_in_group(const PivotFrame *frames, size_t count, bool feet) {
    inlay_vector total = {0};
    double seen = 0;
    for (const PivotFrame *each = frames; each < frames + count; each++) {
        each->own->logic.pivot_group = each->group + 1;
        if (each->own->pivot_was_seen) {
            total.x += each->own->pivot.x - each->size.w / 2.0;
            total.y += each->own->pivot.y - each->size.h / 2.0;
            seen++;
        }
    }
    for (const PivotFrame *each = frames; seen > 0 && each < frames + count; each++) {
        inlay_vector mean = {each->size.w / 2.0 + total.x / seen, each->size.h / 2.0 + total.y / seen};
        each->own->pivot = feet ? (inlay_vector){round(mean.x * 2) / 2, each->own->pivot.y} : mean;
    }
    if (feet) {
        share_ground(frames, count);
    }
}

static inlay_status share_pivots(const Sprites *sprites, SpriteTest shares, const Work *work) {
    if (!find_sprite(sprites, shares)) {
        return INLAY_OK;
    }
    size_t *sets = sets_create(work->arena, sprites->count);
    PivotFrame *frames = ARENA_ARRAY(work->arena, PivotFrame, sprites->count);
    if (!sets || !frames) {
        return log_no_memory(work->log);
    }
    join_animation_frames(sprites, shares, sets);
    size_t count = 0;
    for (size_t i = 0; i < sprites->count; i++) {
        const Sprite *sprite = &sprites->items[i];
        if (shares(sprite)) {
            frames[count++] =
                (PivotFrame){sets_find(sets, i), i, sprite->trimmed.source, (OwnLogic *)sprite->logic};
        }
    }
    qsort(frames, count, sizeof *frames, compare_frames);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && frames[end].group == frames[start].group) {
            end++;
        }
        share_in_group(frames + start, end - start, shares == shares_feet);
    }
    return INLAY_OK;
}

inlay_status add_logic(const Plan *plan, const Work *work, Sprites *sprites) {
    inlay_status status =
        work_try(work, sprites->count, make_logic, &(LogicJob){sprites->items, work->worker_arenas});
    status = status ? status : validate_logic(plan, sprites, work->log);
    status = status ? status : share_pivots(sprites, shares_feet, work);
    return status ? status : share_pivots(sprites, shares_centroid, work);
}

/* Scaling */

typedef struct LogicScaling {
    int scale;
    double factor;
    Arena *arena;
    bool failed;
} LogicScaling;

// NULL if there is nothing to copy.
static void *copy(LogicScaling *scaling, const void *items, size_t size) {
    void *made = items && size ? arena_copy(scaling->arena, items, size) : NULL;
    scaling->failed |= items && size && !made;
    return made;
}

static const inlay_vector *scale_vectors(LogicScaling *scaling, const inlay_vector *vectors, size_t count) {
    inlay_vector *made = copy(scaling, vectors, count * sizeof *made);
    for (size_t i = 0; made && i < count; i++) {
        made[i] = (inlay_vector){made[i].x * scaling->factor, made[i].y * scaling->factor};
    }
    return made;
}

static const inlay_polygon *scale_polygons(LogicScaling *scaling, const inlay_polygon *polygons,
                                           size_t count) {
    inlay_polygon *made = copy(scaling, polygons, count * sizeof *made);
    for (size_t i = 0; made && i < count; i++) {
        made[i].vertices = scale_vectors(scaling, made[i].vertices, made[i].vertex_count);
    }
    return made;
}

// Each cut goes to the nearest pixel. While there is room, neither a border nor the middle vanishes.
static void scale_borders(int scale, int side, int new_side, int *before, int *after) {
    int room = new_side - (*before + *after < side);
    int near = max_int(length_at_scale(*before, scale), *before > 0);
    int far = *after ? max_int(new_side - length_at_scale(side - *after, scale), 1) : 0;
    int excess = max_int(near + far - room, 0);
    *before = min_int(max_int(near - excess / 2, 0), room);
    *after = min_int(far, room - *before);
}

static const inlay_insets *scale_insets(LogicScaling *scaling, const inlay_insets *insets, inlay_size size) {
    inlay_insets *made = copy(scaling, insets, sizeof *made);
    inlay_size new_size = size_at_scale(size, scaling->scale);
    if (made) {
        scale_borders(scaling->scale, size.w, new_size.w, &made->left, &made->right);
        scale_borders(scaling->scale, size.h, new_size.h, &made->top, &made->bottom);
    }
    return made;
}

const inlay_logic *logic_at_scale(const inlay_logic *logic, inlay_size size, int scale, Arena *arena) {
    if (scale == SCALE_ONE ||
        !(logic->pivot || logic->slice || logic->point_count || logic->box_count || logic->outline_count)) {
        return logic;
    }
    double factor = scale_factor(scale);
    LogicScaling scaling = {scale, factor, arena};
    inlay_point *points = copy(&scaling, logic->points, logic->point_count * sizeof *points);
    inlay_box *boxes = copy(&scaling, logic->boxes, logic->box_count * sizeof *boxes);
    for (size_t i = 0; points && i < logic->point_count; i++) {
        points[i] = (inlay_point){points[i].name, points[i].x * factor, points[i].y * factor};
    }
    for (size_t i = 0; boxes && i < logic->box_count; i++) {
        inlay_box box = boxes[i];
        boxes[i] = (inlay_box){box.name, box.x * factor, box.y * factor, box.w * factor, box.h * factor};
    }
    inlay_logic made = *logic;
    made.points = points;
    made.boxes = boxes;
    made.pivot = scale_vectors(&scaling, logic->pivot, 1);
    made.slice = scale_insets(&scaling, logic->slice, size);
    made.content = scale_insets(&scaling, logic->content, size);
    made.outlines = scale_polygons(&scaling, logic->outlines, logic->outline_count);
    made.convex_parts = scale_polygons(&scaling, logic->convex_parts, logic->convex_part_count);
    return scaling.failed ? NULL : arena_copy(arena, &made, sizeof made);
}
