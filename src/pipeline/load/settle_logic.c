// Turns each sprite's traits into its logic data, in pixels of the untrimmed source. Since nothing here
// depends on trimming, merging or rotation, none of them can make it wrong.
#include "base/json.h"
#include "image/trace.h"
#include "pipeline/load/logic.h"

static const inlay_logic NO_LOGIC = {0};

// False leaves them to tracing, which takes the place of an atlas's own outlines, but not of a rule's.
static bool find_drawn_outlines(const Sprite *sprite, Outlines *outlines) {
    const Source *source = sprite->source;
    const inlay_logic *file =
        source->part && !sprite_settings(sprite)->outline ? &source->part->logic : &NO_LOGIC;
    *outlines = source->traits->outlines ? *source->traits->outlines
                                         : (Outlines){file->outlines, file->outline_count, file->convex_parts,
                                                      file->convex_part_count};
    return source->traits->outlines || file->outline_count;
}

static bool has_logic(const Sprite *sprite) {
    const SpriteOptions *traits = sprite->source->traits;
    return traits->settings.pivot.kind != PIVOT_UNSET || traits->settings.outline ||
           find_drawn_outlines(sprite, &(Outlines){0}) || sprite->slice || traits->points.count ||
           traits->boxes.count || traits->data.count;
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

static bool list_points_and_boxes(const SpriteOptions *traits, Arena *arena, inlay_logic *logic) {
    inlay_point *points = ARENA_ARRAY(arena, inlay_point, traits->points.count);
    inlay_box *boxes = ARENA_ARRAY(arena, inlay_box, traits->boxes.count);
    for (size_t i = 0; points && i < traits->points.count; i++) {
        const Entry *entry = &traits->points.items[i];
        points[logic->point_count] = (inlay_point){entry->name, entry->numbers[0], entry->numbers[1]};
        logic->point_count += !entry->removed;
    }
    for (size_t i = 0; boxes && i < traits->boxes.count; i++) {
        const double *numbers = traits->boxes.items[i].numbers;
        boxes[logic->box_count] =
            (inlay_box){traits->boxes.items[i].name, numbers[0], numbers[1], numbers[2], numbers[3]};
        logic->box_count += !traits->boxes.items[i].removed;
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
    Buffer text = {0};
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

// Leaves the logic NULL if memory runs out.
static void settle_sprite(void *context, size_t index, int worker) {
    Run *run = context;
    Sprite *sprite = &run->sprites.items[index];
    Arena *arena = &run->worker_arenas[worker];
    OwnLogic *own = has_logic(sprite) ? ARENA_ARRAY(arena, OwnLogic, 1) : NULL;
    if (!own) {
        sprite->logic = has_logic(sprite) ? NULL : &NO_LOGIC;
        return;
    }
    own->logic = (inlay_logic){.slice = sprite->slice, .content = sprite->content};
    place_pivot(sprite, own);
    bool done = list_points_and_boxes(sprite->source->traits, arena, &own->logic) &&
                join_data(sprite->source->traits->data, arena, &own->logic) &&
                find_outlines(sprite, arena, &own->logic);
    sprite->logic = done ? &own->logic : NULL;
}

inlay_status settle_logic(Run *run) {
    inlay_status status = run_on_pool(run, run->sprites.count, settle_sprite, run);
    for (size_t i = 0; i < run->sprites.count && status == INLAY_OK; i++) {
        status = run->sprites.items[i].logic ? INLAY_OK : log_no_memory(run->log);
    }
    status = status ? status : check_logic(run);
    return status ? status : share_pivots(run);
}
