// Moving and merging a polygon's vertices so that it matches a region of pixels, by intersection over union.
// Every step leaves it simple, clockwise and within the region's bounds.
#ifndef INLAY_GEOMETRY_FIT_H
#define INLAY_GEOMETRY_FIT_H

#include "geometry/polygon.h"

enum {
    REGION_PIXEL = 4, /**< The side of a pixel, in the units of a Point. */
    REGION_FINE = 64, /**< The steps of area in one square unit. */
    REGION_PIXEL_AREA = REGION_PIXEL * REGION_PIXEL * REGION_FINE,
};

typedef struct Region {
    Bounds bounds;
    int64_t area;
    int *row_starts; /**< Where each row of pixels starts in `borders`, and then where the last ends. */
    int *borders;    /**< Left to right, the x at which a row enters the shape and leaves it, in turn. */
} Region;

/** From a border that runs along the sides of pixels, and may touch itself. False if memory runs out. */
bool region_create(Polygon border, Arena *arena, Region *region);

/**
 * Summed over the edges of a polygon, this gives the area of the region that lies inside it (Green's
 * theorem). Both ends must be within the region's bounds.
 */
int64_t region_edge_cover(const Region *region, Point from, Point to);

/** The intersection over union of a perfect match. */
enum { FIT_PERFECT = 1024 };

typedef struct Fit {
    const Region *region;
    Polygon polygon;
    struct FitVertex *vertices;
    int64_t area, cover; /**< Of the polygon, and of the part of the region inside it. */
    int spill_cost;      /**< Of area outside the region, where area inside it is worth FIT_PERFECT. */
} Fit;

/** A way to do with one vertex fewer: an edge shrinks to a point. */
typedef struct Merge {
    int edge;
    Point point;
    int64_t loss; /**< In the region's steps of area; INT64_MAX if no edge can go. */
} Merge;

/** The polygon's points are then changed in place. False if memory runs out. */
bool fit_start(Fit *fit, const Region *region, Polygon polygon, Arena *arena);

/** The intersection over union, up to FIT_PERFECT. */
int fit_quality(const Fit *fit);

/** What would be lost without the whole polygon. */
int64_t fit_worth(const Fit *fit);

Merge fit_cheapest_merge(Fit *fit);
void fit_merge(Fit *fit, Merge merge);

/** Moves vertices for as long as that helps. */
void fit_optimise(Fit *fit);

#endif
