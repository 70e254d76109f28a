// Polygons on a grid of integers, with exact tests. The y axis points down.
#ifndef INLAY_GEOMETRY_POLYGON_H
#define INLAY_GEOMETRY_POLYGON_H

#include "base/memory.h"

#include <stdlib.h>

/** Each coordinate is within 2^21 of zero, so no product overflows. */
typedef struct Point {
    int x, y;
} Point;

/** Unless said otherwise it is simple (it never touches or crosses itself) and clockwise on a screen. */
typedef struct Polygon {
    Point *points;
    int count;
} Polygon;

/** Both corners are included. */
typedef struct Bounds {
    Point low, high;
} Bounds;

static inline bool point_equal(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

static inline int64_t point_distance_squared(Point a, Point b) {
    return (int64_t)(b.x - a.x) * (b.x - a.x) + (int64_t)(b.y - a.y) * (b.y - a.y);
}

/** The longer of the distances along the two axes. */
static inline int point_reach(Point a, Point b) {
    return max_int(abs(b.x - a.x), abs(b.y - a.y));
}

/** Twice the triangle's area: above zero if it is clockwise, below if it is counterclockwise. */
static inline int64_t point_turn(Point a, Point b, Point c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

static inline Bounds bounds_with(Bounds bounds, Point point) {
    return (Bounds){{min_int(bounds.low.x, point.x), min_int(bounds.low.y, point.y)},
                    {max_int(bounds.high.x, point.x), max_int(bounds.high.y, point.y)}};
}

static inline bool bounds_hold(Bounds bounds, Point point) {
    return point.x >= bounds.low.x && point.x <= bounds.high.x && point.y >= bounds.low.y &&
           point.y <= bounds.high.y;
}

/** The nearest point within the bounds. */
static inline Point bounds_clamp(Bounds bounds, int64_t x, int64_t y) {
    return (Point){x < bounds.low.x ? bounds.low.x : (int)min_int64(x, bounds.high.x),
                   y < bounds.low.y ? bounds.low.y : (int)min_int64(y, bounds.high.y)};
}

/** An index into a ring of `count` items, from one that is at most a lap before or after it. */
static inline int ring_index(int index, int count) {
    return index < 0 ? index + count : index >= count ? index - count : index;
}

static inline Point polygon_point(Polygon polygon, int index) {
    return polygon.points[ring_index(index, polygon.count)];
}

/** Its edges count as inside. It may turn either way, or be flat. */
bool triangle_holds(Point a, Point b, Point c, Point point);

/** With `point` in the place of `span` vertices, starting at `first`. */
bool polygon_stays_simple(Polygon polygon, int first, int span, Point point);

int64_t polygon_double_area(Polygon polygon);
Bounds polygon_bounds(Polygon polygon);

/** The strictly convex hull. False if memory runs out. */
bool polygon_hull(Polygon polygon, Arena *arena, Polygon *hull);

/**
 * Leaves at most `most` vertices, which is at least 3, and also drops those nearer than `tolerance`, along
 * an axis, to the line between their neighbours. The polygon stays simple and clockwise. False if memory runs
 * out.
 */
bool polygon_simplify(Polygon *polygon, int most, int tolerance, const Allocator *allocator);

/** Indices of a polygon's points, clockwise. It is never flat. */
typedef struct Triangle {
    int corners[3];
} Triangle;

/**
 * Gives count - 2 triangles in the order they were cut off, or NULL if memory runs out. Each cut took away
 * the middle corner. The time is quadratic, and the working memory is also left in the arena.
 */
Triangle *polygon_triangulate(Polygon polygon, Arena *arena);

/** Box2D takes no more. */
enum { CONVEX_PART_MOST_VERTICES = 8 };

/**
 * Tiles the polygon with strictly convex parts made of its own points. `parts` needs room for count - 2.
 * Gives their number, or 0 if memory runs out. The working memory is also left in the arena.
 */
int polygon_convex_parts(Polygon polygon, Arena *arena, Polygon *parts);

#endif
