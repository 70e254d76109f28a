#include "model/atlas.h"
#include "testing.h"

TEST(each_island_has_one_outline_without_its_inner_edges) {
    static const inlay_vector points[] = {{0, 0}, {4, 0}, {2, 2}, {4, 4}, {0, 4}, {9, 0}, {9, 5}, {6, 5}};
    static const uint32_t indices[] = {2, 3, 4, 6, 7, 5, 0, 1, 2, 4, 0, 2};
    inlay_mesh mesh = {points, points, COUNT_OF(points), indices, COUNT_OF(indices) / 3};
    Arena arena = {0};
    const inlay_polygon *outlines = NULL;
    assert_true(mesh_outlines(&mesh, &arena, &outlines) == 2);
    assert_int_equal(outlines[0].vertex_count, 5);
    assert_memory_equal(outlines[0].vertices, points, 5 * sizeof *points);
    assert_int_equal(outlines[1].vertex_count, 3);
    assert_memory_equal(outlines[1].vertices, points + 5, 3 * sizeof *points);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_island_has_one_outline_without_its_inner_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
