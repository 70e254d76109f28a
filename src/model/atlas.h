// A finished layout, as exporters and callers see it. It holds no pixels.
#ifndef INLAY_MODEL_ATLAS_H
#define INLAY_MODEL_ATLAS_H

#include "base/memory.h"
#include "inlay.h"
#include "model/settings.h"

#include <assert.h>

typedef struct IndexList {
    size_t *items;
    size_t count;
} IndexList;

/** Ids that last from run to run, for a tileset. */
typedef struct TileNumbers {
    size_t *ids;              /**< For each frame. */
    TextList names;           /**< By id, with those of sprites that are gone. */
    bool has_cells;           /**< The frames lie in a grid, row by row in the order of their ids. */
    int extrude;              /**< Of every cell. */
    int sheet_columns;        /**< Of the sheet that the ids start with; 0 if there is none. */
    const char *why_no_cells; /**< Words to follow "because". */
} TileNumbers;

typedef struct Atlas {
    const char *name;      /**< What its files' names start with. */
    const char *base_name; /**< The same, less a variant's suffix. */
    int scale;
    const Settings *settings;
    inlay_frame *frames; /**< In natural order. */
    size_t frame_count;
    const size_t *format_order; /**< The frames by Format.order_key; NULL if no format has one. */
    inlay_page *pages;
    IndexList *page_frames; /**< The frames of each page, in natural order. */
    size_t page_count;
    inlay_animation *animations;
    size_t animation_count;
    const inlay_animation *before_unrolling;     /**< The same, if an export has written out their repeats. */
    TileNumbers tiles;                           /**< Zeroed unless a format numbers tiles. */
    const struct Atlas *companions[PLANE_COUNT]; /**< NULL for each that it lacks. */
} Atlas;

/** What a frame lasts where a time is needed, and the user gave none. */
enum { USUAL_STEP_MS = 100 };

/** By inlay_direction; ends with NULL. */
extern const char *const direction_names[];

/** Pixels on the page for each of the game's. */
static inline double atlas_stated_scale(const Atlas *atlas) {
    return scale_factor(atlas->scale) * (atlas->settings->art_scale > 0 ? atlas->settings->art_scale : 1);
}

/** The atlas itself for the colour; otherwise that companion, or NULL. */
static inline const Atlas *atlas_of_plane(const Atlas *atlas, Plane plane) {
    assert(atlas && plane < PLANE_COUNT);
    return plane == PLANE_COLOR ? atlas : atlas->companions[plane];
}

static inline bool frame_is_trimmed(const inlay_frame *frame) {
    return frame->trim.w != frame->source.w || frame->trim.h != frame->source.h;
}

/** The page pixels that a frame covers. */
static inline inlay_rect frame_block(const inlay_frame *frame) {
    bool upright = frame->rotation == INLAY_UPRIGHT;
    inlay_rect trim = frame->trim;
    return (inlay_rect){frame->x, frame->y, upright ? trim.w : trim.h, upright ? trim.h : trim.w};
}

static inline bool animation_turns(const inlay_animation *animation) {
    return animation->frame_count > 1 &&
           (animation->direction == INLAY_PINGPONG || animation->direction == INLAY_PINGPONG_REVERSE);
}

/** How many passes it makes if it does not loop. */
static inline int animation_passes(const inlay_animation *animation) {
    return animation->repeat ? animation->repeat : 1 + animation_turns(animation);
}

/** Whether `loop` and `direction` do not say all about how it plays. */
static inline bool animation_has_count(const inlay_animation *animation) {
    return !animation->loop && animation_passes(animation) != 1 + animation_turns(animation);
}

/** How many steps all its passes make, if it does not loop. */
static inline uint64_t animation_length(const inlay_animation *animation) {
    bool turns = animation_turns(animation);
    return (uint64_t)animation_passes(animation) * (animation->frame_count - turns) + turns;
}

/** Which of its frames it shows at a step, in whichever pass that is. */
static inline size_t animation_position(const inlay_animation *animation, size_t step) {
    size_t last = animation->frame_count - 1;
    size_t period = animation_turns(animation) ? 2 * last : last + 1;
    size_t at = period > 0 ? step % period : 0;
    at = at <= last ? at : 2 * last - at;
    bool is_reversed =
        animation->direction == INLAY_REVERSE || animation->direction == INLAY_PINGPONG_REVERSE;
    return is_reversed ? last - at : at;
}

/** What an export's animation was before its repeats were written out; NULL if they were not. */
static inline const inlay_animation *animation_unrolled_from(const Atlas *atlas,
                                                             const inlay_animation *animation) {
    const inlay_animation *before =
        atlas->before_unrolling ? &atlas->before_unrolling[animation - atlas->animations] : NULL;
    return before && before->frames != animation->frames ? before : NULL;
}

/** The page whose data file lists an animation: that of its first frame. */
static inline int animation_page(const Atlas *atlas, const inlay_animation *animation) {
    return atlas->frames[animation->frames[0]].page;
}

/**
 * Of an array of structs that start with a name, keeps one for each name: the last, in the place of the
 * first. False if memory runs out.
 */
bool keep_last_of_each_name(const Allocator *allocator, void *items, size_t *count, size_t item_size);

/** The boundary of a mesh: the loops of edges that only one triangle has. Returns 0 if memory runs out. */
size_t mesh_outlines(const inlay_mesh *mesh, Arena *arena, const inlay_polygon **outlines);

#endif
