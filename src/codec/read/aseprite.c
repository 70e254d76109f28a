// Aseprite: plans a part for each chosen layer, slice and frame, with the tags as their animations.
#include "codec/read/aseprite.h"

#include "base/limits.h"

#include <stdlib.h>

struct Sketch {
    AseFile file;
    Scene *scenes; /**< By part. */
};

/** The frames of one view of the layers, whole or through one slice. */
typedef struct Strip {
    const char *name;
    int view;
    const AseSlice *slice;
} Strip;

/** It runs twice: to count and check the limits, and then with room to fill. */
typedef struct Plan {
    Reader *reader;
    Sketch *sketch;
    const AseFile *file;
    bool *is_plain;  /**< By frame: it is a part under its own number. */
    size_t *part_of; /**< By frame, in the strip at hand: that part, or SIZE_MAX. */
    bool has_tags;
    Parts *parts;
    uint64_t pixels, entries;
} Plan;

static bool keeps_tag(const Selection *selection, const AseTag *tag) {
    return (selection->tags.count == 0 || matches_any(selection->tags, tag->name)) &&
           !matches_any(selection->exclude_tags, tag->name);
}

static bool splits_tag(const Selection *selection, const AseTag *tag) {
    return matches_any(selection->split_tags, tag->name);
}

// A frame that a kept tag needs stays, even if a tag that is left out has it too.
static void choose_frames(Plan *plan) {
    const Selection *selection = &plan->reader->request->selection;
    const AseFile *file = plan->file;
    memset(plan->is_plain, selection->tags.count == 0, file->frame_count);
    for (int needs = 0; needs < 2; needs++) {
        for (const AseTag *tag = file->tags; tag && tag < file->tags + file->tag_count; tag++) {
            plan->has_tags |= keeps_tag(selection, tag);
            if ((keeps_tag(selection, tag) && !splits_tag(selection, tag)) == needs) {
                memset(plan->is_plain + tag->first, needs, (size_t)tag->last - (size_t)tag->first + 1);
            }
        }
    }
}

static bool is_counting(const Plan *plan) {
    return !plan->parts->items;
}

static inlay_status check_limits(const Plan *plan) {
    if (plan->entries > LIMIT_FILE_ENTRIES) {
        reader_explain(plan->reader,
                       "its tags and slices, counted in each frame, are past the limit of %d; split it",
                       LIMIT_FILE_ENTRIES);
        return INLAY_BAD_INPUT;
    }
    return reader_check_frames(plan->reader, plan->parts->count, plan->pixels);
}

static inlay_status fill_part(Plan *plan, const Strip *strip, const Scene *scene, Part *part) {
    const AseSlice *slices = strip->slice ? strip->slice : plan->file->slices;
    size_t count = strip->slice ? 1 : plan->file->slice_count;
    if (!part->name ||
        (count && !aseprite_logic(plan->reader, slices, count, scene->frame, scene->window, &part->logic))) {
        return reader_no_memory(plan->reader);
    }
    part->logic.box_count = strip->slice ? 0 : part->logic.box_count; // its only box is itself
    return INLAY_OK;
}

// Its name ends with `number`, unless that is negative. `*index` is SIZE_MAX if its slice is hidden.
static inlay_status add_part(Plan *plan, const Strip *strip, size_t frame, const char *name, int number,
                             size_t *index) {
    const AseSliceKey *key = strip->slice ? aseprite_slice_key(strip->slice, frame) : NULL;
    inlay_rect window = key ? key->bounds : (inlay_rect){0, 0, plan->file->size.w, plan->file->size.h};
    *index = strip->slice && !key ? SIZE_MAX : plan->parts->count++;
    plan->entries += strip->slice ? 1 : plan->file->slice_count;
    if (*index == SIZE_MAX) {
        return check_limits(plan);
    }
    Scene scene = aseprite_scene(plan->file, frame, strip->view, window);
    if (is_counting(plan)) {
        plan->pixels += scene_cost(&scene);
        inlay_status status = reader_set_size(plan->reader, window.w, window.h);
        return status ? status : check_limits(plan);
    }
    Arena *arena = plan->reader->arena;
    plan->sketch->scenes[*index] = scene;
    plan->parts->items[*index].name =
        number < 0 ? arena_text(arena, name) : arena_printf(arena, "%s_%d", name, number);
    return fill_part(plan, strip, &scene, &plan->parts->items[*index]);
}

static inlay_status add_animation(Plan *plan, const Strip *strip, const AseTag *tag, bool is_split) {
    Arena *arena = is_counting(plan) ? &plan->sketch->file.arena : plan->reader->arena;
    size_t length = (size_t)tag->last - (size_t)tag->first + 1;
    plan->entries += length;
    size_t *frames = ARENA_ARRAY(arena, size_t, length);
    double *durations = ARENA_ARRAY(arena, double, length);
    const char *name = arena_printf(arena, "%s%s%s", strip->name, *tag->name ? "/" : "", tag->name);
    inlay_status status = frames && durations && name ? check_limits(plan) : reader_no_memory(plan->reader);
    size_t count = 0;
    for (int frame = tag->first; frame <= tag->last && !status; frame++) {
        frames[count] = plan->part_of[frame];
        status = is_split ? add_part(plan, strip, (size_t)frame, name, frame - tag->first, &frames[count])
                          : INLAY_OK;
        durations[count] = plan->file->frames[frame].milliseconds;
        count += frames[count] != SIZE_MAX;
    }
    if (count && !is_counting(plan)) {
        plan->parts->animations[plan->parts->animation_count] = (inlay_animation){
            name, frames, count, durations, 0, tag->repeat == 0, tag->direction, tag->repeat};
    }
    plan->parts->animation_count += count > 0;
    return status;
}

static inlay_status add_strip(Plan *plan, const Strip *strip) {
    const Selection *selection = &plan->reader->request->selection;
    const AseFile *file = plan->file;
    inlay_status status = strip->name ? INLAY_OK : reader_no_memory(plan->reader);
    for (size_t frame = 0; frame < file->frame_count && !status; frame++) {
        plan->part_of[frame] = SIZE_MAX;
        if (plan->is_plain[frame]) {
            status = add_part(plan, strip, frame, strip->name, file->frame_count > 1 ? (int)frame : -1,
                              &plan->part_of[frame]);
        }
    }
    for (size_t i = 0; i < file->tag_count && !status; i++) {
        const AseTag *tag = &file->tags[i];
        status = keeps_tag(selection, tag) ? add_animation(plan, strip, tag, splits_tag(selection, tag))
                                           : INLAY_OK;
    }
    if (!status && !plan->has_tags && file->frame_count > 1) {
        status = add_animation(plan, strip, &(AseTag){"", 0, (int)file->frame_count - 1, INLAY_FORWARD, true},
                               false);
    }
    return status;
}

static inlay_status add_view(Plan *plan, int view) {
    const AseFile *file = plan->file;
    const char *name = file->stack.view_names[view];
    bool is_split = false;
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < file->slice_count && !status; i++) {
        const AseSlice *slice = &file->slices[i];
        if (matches_any(plan->reader->request->selection.split_slices, slice->name)) {
            is_split = true;
            status =
                add_strip(plan, &(Strip){arena_printf(&plan->sketch->file.arena, "%s/%s", name, slice->name),
                                         view, slice});
        }
    }
    return is_split ? status : add_strip(plan, &(Strip){name, view});
}

// A view is left out if nothing is ever drawn in it, unless it is the whole file.
static inlay_status add_views(Plan *plan) {
    const AseFile *file = plan->file;
    bool *is_used = ARENA_ARRAY(&plan->sketch->file.arena, bool, (size_t)file->stack.view_count);
    if (!is_used) {
        return reader_no_memory(plan->reader);
    }
    is_used[0] = file->stack.is_as_saved;
    for (const AseFrame *frame = file->frames; frame < file->frames + file->frame_count; frame++) {
        for (size_t i = 0; i < frame->cel_count; i++) {
            int view = file->stack.layers[frame->cels[i].layer].view;
            is_used[max_int(view, 0)] |= view != NO_VIEW;
        }
    }
    inlay_status status = INLAY_OK;
    for (int view = 0; view < file->stack.view_count && !status; view++) {
        status = is_used[view] ? add_view(plan, view) : INLAY_OK;
    }
    return status;
}

static inlay_status plan_parts(Reader *reader, Sketch *sketch) {
    AseFile *file = &sketch->file;
    Plan plan = {reader,
                 sketch,
                 file,
                 ARENA_ARRAY(&file->arena, bool, file->frame_count),
                 ARENA_ARRAY(&file->arena, size_t, file->frame_count),
                 .parts = ARENA_ARRAY(reader->arena, Parts, 1)};
    if (!plan.is_plain || !plan.part_of || !plan.parts ||
        !LIST_IN_INVENTORY(reader, NAMES_OF_TAGS, file->tags, file->tag_count, name) ||
        !LIST_IN_INVENTORY(reader, NAMES_OF_SLICES, file->slices, file->slice_count, name)) {
        return reader_no_memory(reader);
    }
    choose_frames(&plan);
    inlay_status status = add_views(&plan);
    if (status) {
        return status;
    }
    Parts counted = *plan.parts;
    sketch->scenes = ARENA_ARRAY(&file->arena, Scene, counted.count);
    *plan.parts = (Parts){ARENA_ARRAY(reader->arena, Part, counted.count), 0,
                          ARENA_ARRAY(reader->arena, inlay_animation, counted.animation_count),
                          .lists_all_animations = counted.animation_count > 0};
    plan.entries = 0;
    reader->decoded->parts = plan.parts;
    return sketch->scenes && plan.parts->items && plan.parts->animations ? add_views(&plan)
                                                                         : reader_no_memory(reader);
}

static inlay_status read_first_frame(Reader *reader, const AseFile *file) {
    Scene scene = aseprite_scene(file, 0, 0, (inlay_rect){0, 0, file->size.w, file->size.h});
    reader->decoded->has_more_frames = file->frame_count > 1;
    inlay_status status = reader_check_frames(reader, 1, scene_cost(&scene));
    return status ? status : scene_draw(reader, &scene, reader->trim_threshold, &reader->decoded->trimmed);
}

static inlay_status read_aseprite(Reader *reader) {
    Sketch *sketch = calloc(1, sizeof *sketch);
    const uint8_t *copy =
        sketch ? arena_copy(&sketch->file.arena, reader->file.data, reader->file.size) : NULL;
    inlay_status status = copy ? aseprite_read_chunks(reader, (Bytes){copy, reader->file.size}, &sketch->file)
                               : reader_no_memory(reader);
    status = status ? status : aseprite_measure_cels(reader, &sketch->file);
    status = status ? status : stack_choose(reader, &sketch->file.stack, &sketch->file.arena);
    if (!status) {
        status = reader->request->wants_parts ? plan_parts(reader, sketch)
                                              : read_first_frame(reader, &sketch->file);
    }
    if (!status && reader->request->wants_parts) {
        reader->decoded->sketch = sketch;
    } else {
        sketch_destroy(sketch);
    }
    return status;
}

inlay_status sketch_draw(Decoder *decoder, const Sketch *sketch, size_t part, Arena *arena,
                         Decoded *decoded) {
    Reader reader = {decoder, .format = aseprite_codec.info.name, .arena = arena, .decoded = decoded};
    return scene_draw(&reader, &sketch->scenes[part], 0, &decoded->trimmed);
}

void sketch_destroy(Sketch *sketch) {
    if (sketch) {
        arena_free(&sketch->file.arena);
        free(sketch);
    }
}

// The first frame's magic number is not needed, so that a file which is cut short is named as such.
static bool is_aseprite(Bytes file) {
    return BYTES_MATCH(file, 4, "\xE0\xA5");
}

const Codec aseprite_codec = {
    {"Aseprite", (const char *const[]){".aseprite", ".ase", NULL}, .is_working_file = true},
    is_aseprite,
    read_aseprite};
