// Collision outlines, and making them of vertices that someone placed.
#ifndef INLAY_GEOMETRY_OUTLINES_H
#define INLAY_GEOMETRY_OUTLINES_H

#include "base/memory.h"
#include "inlay.h"

/** The vertices of one sprite's outlines, and how far one that is drawn may lie from the origin. */
enum { OUTLINE_FEWEST_VERTICES = 3, OUTLINE_MOST_VERTICES = 1024, OUTLINE_FARTHEST = 20000 };

typedef struct Outlines {
    const inlay_polygon *outlines; /**< Simple polygons, clockwise on a screen. */
    size_t outline_count;
    const inlay_polygon *convex_parts; /**< They tile the outlines, and have at most 8 vertices each. */
    size_t convex_part_count;
} Outlines;

typedef enum OutlineFault {
    OUTLINE_OK,
    OUTLINE_TOO_FEW,
    OUTLINE_TOO_MANY,
    OUTLINE_TOO_FAR,
    OUTLINE_CROSSES,
    OUTLINE_NO_MEMORY
} OutlineFault;

/**
 * Rounds the vertices to hundredths of a pixel, drops any that repeats the one before, and makes each polygon
 * clockwise. After a fault, `result->outline_count` is the index of the polygon that has it.
 */
OutlineFault outlines_from_polygons(const inlay_polygon *polygons, size_t count, Arena *arena,
                                    Outlines *result);

#endif
