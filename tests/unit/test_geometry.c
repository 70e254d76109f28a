#include "base/hash.h"
#include "geometry/fit.h"
#include "geometry/polygon.h"
#include "polygon_checks.h"
#include "testing.h"

enum { ROUNDS = 1000, MOST_POINTS = 80 };

static inlay_polygon as_vectors(Arena *arena, Polygon polygon) {
    inlay_vector *vertices = ARENA_ARRAY(arena, inlay_vector, polygon.count);
    assert_non_null(vertices);
    for (int i = 0; i < polygon.count; i++) {
        vertices[i] = (inlay_vector){polygon.points[i].x, polygon.points[i].y};
    }
    return (inlay_polygon){vertices, polygon.count};
}

// A crooked corridor on so coarse a grid that many of its points are in line.
static Polygon random_corridor(Random *random, Point *points) {
    int half = random_between(random, 2, MOST_POINTS / 2);
    for (int x = 0; x < half; x++) {
        int top = random_below(random, 4);
        points[x] = (Point){x, top};
        points[2 * half - 1 - x] = (Point){x, top + random_between(random, 1, 3)};
    }
    return (Polygon){points, 2 * half};
}

TEST(simplifying_meets_any_budget_and_stays_simple) {
    Random random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        Arena arena = {0};
        Point points[MOST_POINTS];
        Polygon polygon = random_corridor(&random, points);
        int most = random_between(&random, 3, polygon.count);
        assert_true(polygon_simplify(&polygon, most, round % 3, NULL));
        assert_in_range(polygon.count, 3, most);
        expect_simple_and_clockwise(as_vectors(&arena, polygon));
        arena_free(&arena);
    }
}

TEST(convex_parts_tile_polygons_with_points_in_line) {
    Random random = {2};
    for (int round = 0; round < ROUNDS; round++) {
        Arena arena = {0};
        Point points[MOST_POINTS];
        Polygon polygon = random_corridor(&random, points);
        Polygon parts[MOST_POINTS];
        inlay_polygon vectors[MOST_POINTS];
        int count = polygon_convex_parts(polygon, &arena, parts);
        for (int i = 0; i < count; i++) {
            vectors[i] = as_vectors(&arena, parts[i]);
        }
        inlay_polygon whole = as_vectors(&arena, polygon);
        expect_convex_tiling(&whole, 1, vectors, count);
        arena_free(&arena);
    }
}

TEST(a_hull_drops_dents_and_points_in_line) {
    Arena arena = {0};
    Point points[] = {{0, 0}, {2, 0}, {4, 0}, {3, 2}, {4, 4}, {0, 4}, {0, 1}};
    const Point corners[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}};
    Polygon hull;
    assert_true(polygon_hull((Polygon){points, COUNT_OF(points)}, &arena, &hull));
    assert_int_equal(hull.count, 4);
    assert_memory_equal(hull.points, corners, sizeof corners);
    arena_free(&arena);
}

TEST(edges_add_up_to_the_area_covered) {
    Arena arena = {0};
    Point letter_u[] = {{0, 0}, {4, 0}, {4, 8}, {8, 8}, {8, 0}, {12, 0}, {12, 12}, {0, 12}};
    Region region;
    assert_true(region_create((Polygon){letter_u, COUNT_OF(letter_u)}, &arena, &region));
    assert_int_equal(region.area, 7 * REGION_PIXEL_AREA);
    // Half of the square, less the one and a half pixels of the gap that are in that half.
    Point corners[] = {{0, 0}, {12, 0}, {0, 12}};
    int64_t cover = 0;
    for (int i = 0; i < 3; i++) {
        cover += region_edge_cover(&region, corners[i], corners[(i + 1) % 3]);
    }
    assert_int_equal(cover, 3 * REGION_PIXEL_AREA);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simplifying_meets_any_budget_and_stays_simple),
        cmocka_unit_test(convex_parts_tile_polygons_with_points_in_line),
        cmocka_unit_test(a_hull_drops_dents_and_points_in_line),
        cmocka_unit_test(edges_add_up_to_the_area_covered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
