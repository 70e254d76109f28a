// The outline of a piece for --shape polygon, and the pixels of page that it takes.
#ifndef INLAY_PIPELINE_CUT_OUTLINE_H
#define INLAY_PIPELINE_CUT_OUTLINE_H

#include "geometry/scan.h"
#include "pipeline/plan/sprites.h"

/** A polygon around what any view shows of a sprite. */
typedef struct Outline {
    Polygon polygon; /**< In steps of the views' grid, from the corner of the trimmed image. */
    const Triangle *triangles;
} Outline;

/** Gives NULL where the whole rectangle is as good. False if memory runs out. */
bool outline_trace(SpriteGroup group, size_t sprite, Arena *arena, const Outline **outline);

/** Where a point of an upright image of `size` lies once the image is turned. */
static inline Point point_turned(Point point, inlay_size size, inlay_rotation rotation) {
    return rotation == INLAY_UPRIGHT     ? point
           : rotation == INLAY_CLOCKWISE ? (Point){size.h - point.y, point.x}
                                         : (Point){point.y, size.w - point.x};
}

/** An outline as it lies on the pages of one view. */
typedef struct PosedOutline {
    const Outline *outline;
    const Sprite *sprite; /**< In that view. */
    const View *view;
    inlay_rotation rotation;
} PosedOutline;

/** For a sprite whose stored image has its corner at `corner`. NULL if memory runs out. */
const inlay_mesh *outline_mesh(PosedOutline posed, Point corner, Arena *arena);

/** The pixels that it may draw on, from the corner of the stored image. False if memory runs out. */
bool outline_mask(PosedOutline posed, Arena *arena, Mask *mask);

/** What an outline takes of its box in any view, with all its padding. The parts may overlap. */
typedef struct Footprint {
    inlay_rect *parts; /**< In the leader's pixels; across, in whole cells. NULL if memory ran out. */
    size_t count;
} Footprint;

/** `box` is upright, with its padding. With `is_transposed`, x and y change places. */
Footprint outline_footprint(const Outline *outline, SpriteGroup group, size_t sprite, inlay_size box,
                            inlay_rotation rotation, bool is_transposed, Arena *arena);

#endif
