#include "geometry/outlines.h"

#include "geometry/polygon.h"

#include <math.h>

enum { STEPS_IN_PIXEL = 100 };

static OutlineFault round_to_grid(inlay_polygon given, Arena *scratch, Polygon *polygon) {
    *polygon = (Polygon){ARENA_ARRAY(scratch, Point, given.vertex_count + 1)};
    if (!polygon->points) {
        return OUTLINE_NO_MEMORY;
    }
    for (size_t i = 0; i < given.vertex_count; i++) {
        inlay_vector at = given.vertices[i];
        if (!(fabs(at.x) <= OUTLINE_FARTHEST && fabs(at.y) <= OUTLINE_FARTHEST)) {
            return OUTLINE_TOO_FAR;
        }
        Point point = {(int)lround(at.x * STEPS_IN_PIXEL), (int)lround(at.y * STEPS_IN_PIXEL)};
        if (polygon->count == 0 || !point_equal(point, polygon->points[polygon->count - 1])) {
            polygon->points[polygon->count++] = point;
        }
    }
    polygon->count -= polygon->count > 1 && point_equal(polygon->points[0], polygon_point(*polygon, -1));
    return polygon->count < OUTLINE_FEWEST_VERTICES ? OUTLINE_TOO_FEW : OUTLINE_OK;
}

static bool is_simple(Polygon polygon) {
    for (int i = 0; i < polygon.count; i++) {
        if (!polygon_stays_simple(polygon, i, 1, polygon.points[i])) {
            return false;
        }
    }
    return true;
}

// The first vertex stays first.
static void make_clockwise(Polygon polygon) {
    if (polygon_double_area(polygon) > 0) {
        return;
    }
    for (int low = 1, high = polygon.count - 1; low < high; low++, high--) {
        Point point = polygon.points[low];
        polygon.points[low] = polygon.points[high];
        polygon.points[high] = point;
    }
}

static bool publish(Polygon polygon, Arena *arena, inlay_polygon *published) {
    inlay_vector *vertices = ARENA_ARRAY(arena, inlay_vector, polygon.count);
    for (int i = 0; vertices && i < polygon.count; i++) {
        Point point = polygon.points[i];
        vertices[i] = (inlay_vector){(double)point.x / STEPS_IN_PIXEL, (double)point.y / STEPS_IN_PIXEL};
    }
    *published = (inlay_polygon){vertices, polygon.count};
    return vertices != NULL;
}

// A vertex on a straight edge would cost a part for nothing. Gives their number, or 0 if memory runs out.
static int publish_parts(Polygon polygon, Arena *scratch, Arena *arena, inlay_polygon *published) {
    Polygon corners = {ARENA_ARRAY(scratch, Point, polygon.count)};
    Polygon *parts = ARENA_ARRAY(scratch, Polygon, polygon.count);
    if (!corners.points || !parts) {
        return 0;
    }
    for (int i = 0; i < polygon.count; i++) {
        if (point_turn(polygon_point(polygon, i - 1), polygon.points[i], polygon_point(polygon, i + 1))) {
            corners.points[corners.count++] = polygon.points[i];
        }
    }
    int count = polygon_convex_parts(corners, scratch, parts);
    for (int i = 0; i < count; i++) {
        if (!publish(parts[i], arena, &published[i])) {
            return 0;
        }
    }
    return count;
}

static OutlineFault add_outline(inlay_polygon given, Arena *scratch, Arena *arena, Outlines *result) {
    Polygon polygon;
    OutlineFault fault = round_to_grid(given, scratch, &polygon);
    if (fault || !is_simple(polygon)) {
        return fault ? fault : OUTLINE_CROSSES;
    }
    make_clockwise(polygon);
    int part_count = publish_parts(polygon, scratch, arena,
                                   (inlay_polygon *)result->convex_parts + result->convex_part_count);
    if (!part_count || !publish(polygon, arena, (inlay_polygon *)result->outlines + result->outline_count)) {
        return OUTLINE_NO_MEMORY;
    }
    result->convex_part_count += part_count;
    result->outline_count++;
    return OUTLINE_OK;
}

OutlineFault outlines_from_polygons(const inlay_polygon *polygons, size_t count, Arena *arena,
                                    Outlines *result) {
    *result = (Outlines){0};
    size_t vertex_count = 0;
    for (size_t i = 0; i < count; i++) {
        vertex_count += polygons[i].vertex_count;
    }
    if (count == 0 || vertex_count > OUTLINE_MOST_VERTICES) {
        return count ? OUTLINE_TOO_MANY : OUTLINE_OK;
    }
    result->outlines = ARENA_ARRAY(arena, inlay_polygon, count);
    result->convex_parts = ARENA_ARRAY(arena, inlay_polygon, vertex_count + 1);
    OutlineFault fault = result->outlines && result->convex_parts ? OUTLINE_OK : OUTLINE_NO_MEMORY;
    Arena scratch = {arena->allocator};
    for (size_t i = 0; i < count && !fault; i++) {
        fault = add_outline(polygons[i], &scratch, arena, result);
    }
    arena_free(&scratch);
    return fault;
}
