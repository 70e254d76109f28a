// Aseprite files to parts: one for each chosen layer, slice and frame, with the tags as their animations.
#include "codec/read/aseprite.h"
#include "base/limits.h"
#include "base/text.h"

// The pixels of an Aseprite file's cels and tilemaps.

static const AseTileset *tileset_of(const AseFile *file, const Cel *cel) {
    const AseLayer *layer = &file->layers[cel->layer];
    for (size_t i = 0; layer->is_tilemap && i < file->tileset_count; i++) {
        if (file->tilesets[i].id == layer->tileset) {
            return &file->tilesets[i];
        }
    }
    return NULL;
}

// Checks its size, which for a tilemap becomes that in pixels.
static inlay_status measure_cel(Reader *reader, const AseFile *file, Cel *cel) {
    const AseImage *image = cel->content;
    const AseTileset *set = tileset_of(file, cel);
    if (image->is_tilemap && !set) {
        return reader_damaged(reader, "a tilemap has no tileset");
    }
    int64_t w = (int64_t)image->size.w * (image->is_tilemap ? set->tile.w : 1);
    int64_t h = (int64_t)image->size.h * (image->is_tilemap ? set->tile.h : 1);
    if (w == 0 || h == 0) {
        return INLAY_OK;
    }
    inlay_status status = reader_set_size(reader, w, h);
    cel->area.w = reader->size.w;
    cel->area.h = reader->size.h;
    return status;
}

/** How the samples of one cel become pixels. */
typedef struct Colors {
    size_t pixel_size;
    Pixel palette[PALETTE_SIZE];
} Colors;

static Pixel color_at(const Colors *colors, const uint8_t *samples, size_t index) {
    const uint8_t *at = samples + index * colors->pixel_size;
    return colors->pixel_size == 1   ? colors->palette[*at]
           : colors->pixel_size == 2 ? pixel_make(at[0], at[0], at[0], at[1])
                                     : little_endian_32(at);
}

static void draw_tile(const Colors *colors, const AseTileset *set, const AseImage *map, uint32_t tile,
                      Pixel *corner, size_t stride) {
    inlay_size size = set->tile;
    uint32_t id = tile & map->id_mask;
    bool is_empty = id >= set->count || (id == 0 && set->starts_empty);
    for (int y = 0; y < size.h; y++, corner += stride) {
        for (int x = 0; x < size.w; x++) {
            int across = tile & map->flip_x ? size.w - 1 - x : x;
            int down = tile & map->flip_y ? size.h - 1 - y : y;
            int column = tile & map->flip_diagonal ? down : across;
            int row = tile & map->flip_diagonal ? across : down;
            size_t index = ((size_t)id * (size_t)size.h + (size_t)row) * (size_t)size.w + (size_t)column;
            corner[x] =
                is_empty || column >= size.w || row >= size.h ? 0 : color_at(colors, set->samples, index);
        }
    }
}

static void draw_tiles(const Colors *colors, const AseTileset *set, const Cel *cel, const uint8_t *tiles,
                       Pixel *pixels) {
    const AseImage *map = cel->content;
    size_t stride = (size_t)cel->area.w;
    for (size_t y = 0; y < (size_t)map->size.h; y++) {
        for (size_t x = 0; x < (size_t)map->size.w; x++, tiles += sizeof(uint32_t)) {
            draw_tile(colors, set, map, little_endian_32(tiles),
                      pixels + y * (size_t)set->tile.h * stride + x * (size_t)set->tile.w, stride);
        }
    }
}

static inlay_status load_cel(Reader *reader, const Scene *scene, const Cel *cel, Pixel **pixels) {
    const AseFile *file = scene->context;
    const AseImage *image = cel->content;
    const AseTileset *set = image->is_tilemap ? tileset_of(file, cel) : NULL;
    if (set && !set->samples) {
        return reader_unsupported(reader, "a tileset that lies in another file");
    }
    size_t count = (size_t)image->size.w * (size_t)image->size.h;
    size_t size = count * (set ? sizeof(uint32_t) : file->pixel_size);
    if (!image->is_compressed && image->data.size < size) {
        return reader_damaged(reader, "a cel has too little pixel data");
    }
    inlay_status status = image->is_compressed ? reader_inflate(reader, image->data, size) : INLAY_OK;
    const uint8_t *samples = image->is_compressed ? reader->decoder->samples.data : image->data.data;
    if (status || (!set && image->is_compressed && file->pixel_size == sizeof(Pixel))) {
        *pixels = reader->decoder->samples.data;
        return status;
    }
    if (!(*pixels = scratch_reserve(&reader->decoder->canvas, rect_area(cel->area) * sizeof(Pixel)))) {
        return reader_no_memory(reader);
    }
    Colors colors = {file->pixel_size};
    memcpy(colors.palette, file->frames[scene->frame].palette, sizeof colors.palette);
    if (!file->layers[cel->layer].is_background) {
        colors.palette[file->clear_index] = 0;
    }
    if (set) {
        draw_tiles(&colors, set, cel, samples, *pixels);
    }
    for (size_t i = 0; !set && i < count; i++) {
        (*pixels)[i] = color_at(&colors, samples, i);
    }
    return INLAY_OK;
}

static Scene scene_of(const AseFile *file, size_t frame, int view, inlay_rect window) {
    const AseFrame *own = &file->frames[frame];
    return (Scene){&file->stack, own->cels, own->cel_count, view, window, file, load_cel, .frame = frame};
}

// What an Aseprite file's slices say about a frame: its pivot, its nine-slice, and its boxes and points.

/** NULL where the slice is hidden. */
static const AseSliceKey *slice_key(const AseSlice *slice, size_t frame) {
    size_t low = 0;
    for (size_t high = slice->key_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (slice->keys[middle].frame <= frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low && rect_area(slice->keys[low - 1].bounds) ? &slice->keys[low - 1] : NULL;
}

static bool is_called_pivot(const AseSlice *slice) {
    return text_equal_any_case(slice->name, "pivot") || text_equal_any_case(slice->name, "origin");
}

// The same slice in every frame, so that a hand never stands in for the pivot.
static const AseSlice *find_pivot_slice(const AseSlice *slices, size_t count) {
    const AseSlice *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (is_called_pivot(&slices[i])) {
            return &slices[i];
        }
        first = !first && slices[i].has_pivot ? &slices[i] : first;
    }
    return first;
}

static inlay_vector pivot_of(const AseSlice *slice, const AseSliceKey *key, inlay_rect window) {
    return (inlay_vector){key->bounds.x - window.x + (slice->has_pivot ? key->pivot_x : key->bounds.w / 2.0),
                          key->bounds.y - window.y + (slice->has_pivot ? key->pivot_y : key->bounds.h / 2.0)};
}

static bool set_nine_slice(Reader *reader, const AseSliceKey *key, inlay_rect window, inlay_logic *logic) {
    inlay_rect centre = {key->bounds.x + key->centre.x - window.x, key->bounds.y + key->centre.y - window.y,
                         key->centre.w, key->centre.h};
    centre = rect_overlap(centre, (inlay_rect){0, 0, window.w, window.h});
    if (logic->slice) {
        reader->decoded->warning =
            "it has several nine-slices, and the first is used. To make each a sprite, "
            "pass --split-slices '*'";
    }
    if (logic->slice || !rect_area(centre)) {
        return true;
    }
    inlay_insets insets = {centre.x, centre.y, window.w - centre.x - centre.w,
                           window.h - centre.y - centre.h};
    return (logic->slice = arena_copy(reader->arena, &insets, sizeof insets)) != NULL;
}

/** What `count` slices say about a frame's `window`, in the reader's arena. False if memory runs out. */
static bool logic_of_slices(Reader *reader, const AseSlice *slices, size_t count, size_t frame,
                            inlay_rect window, inlay_logic *logic) {
    const AseSlice *pivot_slice = find_pivot_slice(slices, count);
    inlay_box *boxes = ARENA_ARRAY(reader->arena, inlay_box, count);
    inlay_point *points = ARENA_ARRAY(reader->arena, inlay_point, count);
    *logic = (inlay_logic){.points = points, .boxes = boxes};
    bool done = boxes && points;
    for (size_t i = 0; i < count && done; i++) {
        const AseSlice *slice = &slices[i];
        const AseSliceKey *key = slice_key(slice, frame);
        if (!key) {
            continue;
        }
        inlay_vector pivot = pivot_of(slice, key, window);
        if (slice == pivot_slice) {
            done = (logic->pivot = arena_copy(reader->arena, &pivot, sizeof pivot)) != NULL;
        } else if (slice->has_pivot) {
            points[logic->point_count++] = (inlay_point){slice->name, pivot.x, pivot.y};
        }
        if (slice->has_centre) {
            done = done && set_nine_slice(reader, key, window, logic);
        } else if (!is_called_pivot(slice)) {
            inlay_rect box = key->bounds;
            boxes[logic->box_count++] =
                (inlay_box){slice->name, box.x - window.x, box.y - window.y, box.w, box.h};
        }
    }
    return done;
}

// Planning the parts.

struct PendingParts {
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
    PendingParts *pending;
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
        return READER_REFUSE(plan->reader,
                             "its tags and slices, counted in each frame, are past the limit of %d; split it",
                             LIMIT_FILE_ENTRIES);
    }
    return reader_check_frames(plan->reader, plan->parts->count, plan->pixels);
}

// Its name ends with `number`, unless that is negative. `*index` is SIZE_MAX if its slice is hidden.
static inlay_status add_part(Plan *plan, const Strip *strip, size_t frame, const char *name, int number,
                             size_t *index) {
    const AseSliceKey *key = strip->slice ? slice_key(strip->slice, frame) : NULL;
    inlay_rect window = key ? key->bounds : (inlay_rect){0, 0, plan->file->size.w, plan->file->size.h};
    *index = strip->slice && !key ? SIZE_MAX : plan->parts->count++;
    const AseSlice *slices = strip->slice ? strip->slice : plan->file->slices;
    size_t count = strip->slice ? 1 : plan->file->slice_count;
    plan->entries += count;
    if (*index == SIZE_MAX) {
        return check_limits(plan);
    }
    Scene scene = scene_of(plan->file, frame, strip->view, window);
    if (is_counting(plan)) {
        plan->pixels += scene_cost(&scene);
        inlay_status status = reader_set_size(plan->reader, window.w, window.h);
        return status ? status : check_limits(plan);
    }
    Arena *arena = plan->reader->arena;
    plan->pending->scenes[*index] = scene;
    Part *part = &plan->parts->items[*index];
    part->name = number < 0 ? arena_text(arena, name) : arena_printf(arena, "%s_%d", name, number);
    if (!part->name ||
        (count && !logic_of_slices(plan->reader, slices, count, frame, window, &part->logic))) {
        return reader_no_memory(plan->reader);
    }
    part->logic.box_count = strip->slice ? 0 : part->logic.box_count; // its only box is itself
    return INLAY_OK;
}

static inlay_status add_animation(Plan *plan, const Strip *strip, const AseTag *tag, bool is_split) {
    Arena *arena = is_counting(plan) ? &plan->pending->file.arena : plan->reader->arena;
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
                add_strip(plan, &(Strip){arena_printf(&plan->pending->file.arena, "%s/%s", name, slice->name),
                                         view, slice});
        }
    }
    return is_split ? status : add_strip(plan, &(Strip){name, view});
}

// A view is left out if nothing is ever drawn in it, unless it is the whole file.
static inlay_status add_views(Plan *plan) {
    const AseFile *file = plan->file;
    bool *is_used = ARENA_ARRAY(&plan->pending->file.arena, bool, (size_t)file->stack.view_count);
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

static inlay_status plan_parts(Reader *reader, PendingParts *pending) {
    AseFile *file = &pending->file;
    Plan plan = {reader,
                 pending,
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
    pending->scenes = ARENA_ARRAY(&file->arena, Scene, counted.count);
    *plan.parts = (Parts){ARENA_ARRAY(reader->arena, Part, counted.count), 0,
                          ARENA_ARRAY(reader->arena, inlay_animation, counted.animation_count),
                          .lists_all_animations = counted.animation_count > 0};
    plan.entries = 0;
    reader->decoded->parts = plan.parts;
    return pending->scenes && plan.parts->items && plan.parts->animations ? add_views(&plan)
                                                                          : reader_no_memory(reader);
}

static inlay_status read_first_frame(Reader *reader, const AseFile *file) {
    Scene scene = scene_of(file, 0, 0, (inlay_rect){0, 0, file->size.w, file->size.h});
    reader->decoded->has_more_frames = file->frame_count > 1;
    inlay_status status = reader_check_frames(reader, 1, scene_cost(&scene));
    return status ? status : scene_draw(reader, &scene, reader->trim_threshold, &reader->decoded->trimmed);
}

static inlay_status read_aseprite(Reader *reader) {
    PendingParts *pending = memory_alloc(reader->decoder->allocator, sizeof *pending);
    if (!pending) {
        return reader_no_memory(reader);
    }
    *pending = (PendingParts){.file.arena = {reader->decoder->allocator}};
    AseFile *file = &pending->file;
    Bytes copy = {arena_copy(&file->arena, reader->file.data, reader->file.size), reader->file.size};
    inlay_status status = copy.data ? aseprite_read_chunks(reader, copy, file) : reader_no_memory(reader);
    for (size_t i = 0; i < file->frame_count && !status; i++) {
        for (size_t j = 0; j < file->frames[i].cel_count && !status; j++) {
            status = measure_cel(reader, file, &file->frames[i].cels[j]);
        }
    }
    status = status ? status : stack_choose(reader, &file->stack, &file->arena);
    if (!status) {
        status = reader->request->wants_parts ? plan_parts(reader, pending) : read_first_frame(reader, file);
    }
    if (!status && reader->request->wants_parts) {
        reader->decoded->pending = pending;
    } else {
        pending_parts_destroy(pending);
    }
    return status;
}

inlay_status pending_parts_draw(Decoder *decoder, const PendingParts *pending, size_t part, Arena *arena,
                                Decoded *decoded) {
    Reader reader = {decoder, .format = aseprite_codec.info.name, .arena = arena, .decoded = decoded};
    return scene_draw(&reader, &pending->scenes[part], 0, &decoded->trimmed);
}

void pending_parts_destroy(PendingParts *pending) {
    if (pending) {
        arena_free(&pending->file.arena);
        memory_free(pending->file.arena.allocator, pending);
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
