#include "base/hash.h"
#include "drawing.h"
#include "image/trace.h"
#include "polygon_checks.h"
#include "testing.h"

static Arena arena;

static int free_arena(void **state) {
    (void)state;
    arena_free(&arena);
    return 0;
}

typedef bool (*Pattern)(int x, int y, int side);

static Image draw_pattern(Pattern is_solid, int side) {
    Image image = draw_blank(&arena, side, side);
    for (int i = 0; i < side * side; i++) {
        image.pixels[i] = pixel_make(0, 0, 0, is_solid(i % side, i / side, side) ? 255 : 0);
    }
    return image;
}

static bool disc(int x, int y, int side) {
    int across = 2 * x + 1 - side;
    int down = 2 * y + 1 - side;
    return across * across + down * down <= side * side;
}

static bool staircase(int x, int y, int side) {
    return x + y < side;
}

static bool diagonal(int x, int y, int side) {
    return x + y == side - 1;
}

static bool saltire(int x, int y, int side) {
    return x == y || diagonal(x, y, side);
}

static bool checkerboard(int x, int y, int side) {
    return (x + y + side) % 2;
}

static bool comb(int x, int y, int side) {
    return x % 2 == 0 || y == side - 1;
}

static bool slanted_comb(int x, int y, int side) {
    return (x + y) % 3 == 0 || x == 0 || y == side - 1;
}

// Square rings, each cut open below its top-left corner and led into the next.
static bool spiral(int x, int y, int side) {
    int ring = min_int(min_int(x, y), min_int(side - 1 - x, side - 1 - y));
    return (ring % 2 == 0) != (x == ring && y == ring + 1);
}

static size_t vertex_total(Outlines traced) {
    size_t total = 0;
    for (size_t i = 0; i < traced.outline_count; i++) {
        total += traced.outlines[i].vertex_count;
    }
    return total;
}

// Traces an image that is not blank, and checks all that is promised of any result.
static Outlines trace(Image image, int budget) {
    Outlines traced;
    assert_true(image_trace_outlines(image, (inlay_vector){0}, budget, &arena, &traced));
    assert_in_range(vertex_total(traced), 3, budget);
    for (size_t i = 0; i < traced.outline_count; i++) {
        inlay_polygon outline = traced.outlines[i];
        expect_simple_and_clockwise(outline);
        assert_true(i == 0 || checked_area(outline) <= checked_area(traced.outlines[i - 1]));
        for (size_t j = 0; j < outline.vertex_count; j++) {
            inlay_vector at = outline.vertices[j];
            assert_true(at.x >= 0 && at.x <= image.w && at.y >= 0 && at.y <= image.h);
        }
    }
    expect_convex_tiling(traced.outlines, traced.outline_count, traced.convex_parts,
                         traced.convex_part_count);
    return traced;
}

// Intersection over union, from nine samples a pixel.
static int percent_overlap(Image image, int budget) {
    Outlines traced = trace(image, budget);
    int both = 0;
    int either = 0;
    for (int y = 0; y < image.h * 3; y++) {
        for (int x = 0; x < image.w * 3; x++) {
            bool is_inside = false;
            for (size_t i = 0; i < traced.outline_count; i++) {
                is_inside |=
                    polygon_covers(traced.outlines[i], (inlay_vector){(x + 0.49) / 3, (y + 0.5) / 3});
            }
            bool is_solid = pixel_alpha(image.pixels[y / 3 * image.w + x / 3]);
            both += is_inside && is_solid;
            either += is_inside || is_solid;
        }
    }
    return both * 100 / max_int(either, 1);
}

static void expect_rectangle(inlay_polygon polygon, inlay_rect rect) {
    inlay_vector corners[] = {{rect.x, rect.y},
                              {rect.x + rect.w, rect.y},
                              {rect.x + rect.w, rect.y + rect.h},
                              {rect.x, rect.y + rect.h}};
    assert_int_equal(polygon.vertex_count, 4);
    assert_memory_equal(polygon.vertices, corners, sizeof corners);
}

TEST(a_blank_image_has_no_outlines) {
    Outlines traced;
    assert_true(image_trace_outlines(draw_blank(&arena, 3, 3), (inlay_vector){0}, 8, &arena, &traced));
    assert_int_equal(traced.outline_count + traced.convex_part_count, 0);
}

TEST(a_rectangle_gives_its_corners) {
    static const int sides[] = {1, 2, 3, 7, 40, 300};
    for (int i = 0; i < 36; i++) {
        inlay_rect rect = {i % 2, i % 5, sides[i % 6], sides[i / 6]};
        Image image = draw_blank(&arena, rect.x + rect.w, rect.y + rect.h + i % 3);
        draw_rect(image, rect, i % 4 ? 255 : 60);
        for (int budget = 4; budget < 5000; budget *= 4) {
            Outlines traced = trace(image, budget);
            assert_int_equal(traced.convex_part_count, 1);
            expect_rectangle(traced.outlines[0], rect);
        }
    }
}

TEST(shadows_holes_and_specks_are_left_out) {
    Image image = draw_blank(&arena, 64, 64);
    draw_rect(image, (inlay_rect){0, 30, 64, 20}, 200);
    draw_rect(image, (inlay_rect){10, 5, 30, 35}, 255);
    draw_rect(image, (inlay_rect){11, 6, 28, 24}, 0);
    draw_rect(image, (inlay_rect){15, 10, 9, 9}, 255);
    draw_rect(image, (inlay_rect){60, 2, 2, 2}, 255);
    Outlines traced = trace(image, 32);
    assert_int_equal(traced.outline_count, 1);
    expect_rectangle(traced.outlines[0], (inlay_rect){10, 5, 30, 35});
}

TEST(islands_share_the_budget) {
    const inlay_rect rects[] = {{20, 20, 20, 20}, {0, 0, 15, 15}, {30, 0, 8, 8}};
    Image image = draw_blank(&arena, 40, 40);
    for (int i = 0; i < 3; i++) {
        draw_rect(image, rects[i], 255);
    }
    for (int count = 1; count <= 3; count++) {
        Outlines traced = trace(image, count * 4);
        assert_int_equal(traced.outline_count, count);
        for (int i = 0; i < count; i++) {
            expect_rectangle(traced.outlines[i], rects[i]);
        }
    }
}

TEST(a_staircase_is_a_straight_edge) {
    for (int side = 8; side < 70; side++) {
        assert_int_equal(vertex_total(trace(draw_pattern(staircase, side), 32)), 3);
    }
    for (int rise = 5; rise < 60; rise++) {
        Image image = draw_blank(&arena, 60, 80);
        for (int x = 0; x < 60; x++) {
            draw_rect(image, (inlay_rect){x, x * rise / 60, 1, 80}, 255);
        }
        // The top row is at least 2 pixels long, which may earn a corner before the slope.
        inlay_polygon outline = trace(image, 32).outlines[0];
        assert_in_range(outline.vertex_count, 4, 5);
        const inlay_vector *slope = outline.vertices + outline.vertex_count - 4;
        assert_true(slope[0].x <= 3 && slope[1].x == 60);
    }
}

TEST(an_l_has_six_corners_and_two_parts) {
    Image image = draw_blank(&arena, 20, 20);
    draw_rect(image, (inlay_rect){0, 0, 5, 20}, 255);
    draw_rect(image, (inlay_rect){0, 16, 20, 4}, 255);
    Outlines traced = trace(image, 32);
    assert_int_equal(vertex_total(traced), 6);
    assert_true(checked_area(traced.outlines[0]) == 160);
    assert_int_equal(traced.convex_part_count, 2);
}

// Vertices on the circle itself could reach only 41, 63, 90 and 97 percent.
TEST(a_disc_is_matched_better_than_by_points_on_its_border) {
    Image image = draw_pattern(disc, 100);
    assert_in_range(percent_overlap(image, 3), 52, 100);
    assert_in_range(percent_overlap(image, 4), 80, 100);
    assert_in_range(percent_overlap(image, 8), 94, 100);
    assert_in_range(percent_overlap(image, 16), 98, 100);
    assert_int_equal(trace(image, 8).convex_part_count, 1);
    assert_in_range(trace(image, 16).convex_part_count, 3, 4);
}

TEST(thin_art_is_still_covered) {
    assert_in_range(percent_overlap(draw_pattern(diagonal, 40), 4), 50, 100);
    assert_in_range(percent_overlap(draw_pattern(saltire, 40), 16), 45, 100);
    assert_in_range(percent_overlap(draw_pattern(spiral, 41), 8), 48, 100);
    assert_in_range(percent_overlap(draw_pattern(comb, 41), 4), 48, 100);
}

TEST(awkward_patterns_give_sound_polygons) {
    const Pattern patterns[] = {diagonal, saltire, checkerboard, comb, slanted_comb, spiral};
    static const int sides[] = {2, 3, 4, 5, 9, 16, 33, 70, 400};
    static const int budgets[] = {3, 4, 7, 16, 200};
    for (size_t i = 0; i < COUNT_OF(patterns) * COUNT_OF(sides); i++) {
        Image image = draw_pattern(patterns[i / COUNT_OF(sides)], sides[i % COUNT_OF(sides)]);
        for (size_t j = 0; j < COUNT_OF(budgets); j++) {
            trace(image, budgets[j]);
        }
    }
}

TEST(every_small_image_gives_sound_polygons) {
    for (int bits = 1; bits < 1 << 16; bits++) {
        Image image = draw_blank(&arena, 4, 4);
        for (int i = 0; i < 16; i++) {
            image.pixels[i] = pixel_make(0, 0, 0, (bits >> i & 1) * 255);
        }
        trace(image, bits % 3 ? 24 : 3 + bits % 7);
        arena_free(&arena);
    }
}

static Image draw_noise(Random *random, int longest_side) {
    Image image =
        draw_blank(&arena, random_between(random, 1, longest_side), random_between(random, 1, longest_side));
    int grain = random_between(random, 1, 4);
    int count = image.w * image.h * random_between(random, 10, 130) / 100 / (grain * grain);
    for (int i = 0; i <= count; i++) {
        draw_rect(image,
                  (inlay_rect){random_below(random, image.w), random_below(random, image.h), grain, grain},
                  255);
    }
    return image;
}

TEST(noise_gives_sound_polygons) {
    Random random = {1};
    for (int round = 0; round < 1500; round++) {
        Image image = draw_noise(&random, round % 100 ? 40 : 700);
        trace(image, random_between(&random, 3, round % 4 ? 20 : 150));
        arena_free(&arena);
    }
}

TEST(margins_and_the_origin_only_shift_the_outlines) {
    Random random = {2};
    for (int round = 0; round < 100; round++) {
        Image image = draw_noise(&random, 30);
        Outlines plain = trace(image, 20);
        Outlines shifted;
        Image wider = draw_with_margins(&arena, image, (inlay_insets){3, 7, 2, 5});
        assert_true(image_trace_outlines(wider, (inlay_vector){-3, -7}, 20, &arena, &shifted));
        assert_int_equal(shifted.outline_count, plain.outline_count);
        for (size_t i = 0; i < plain.outline_count; i++) {
            assert_int_equal(shifted.outlines[i].vertex_count, plain.outlines[i].vertex_count);
            assert_memory_equal(shifted.outlines[i].vertices, plain.outlines[i].vertices,
                                plain.outlines[i].vertex_count * sizeof(inlay_vector));
        }
        expect_convex_tiling(plain.outlines, plain.outline_count, shifted.convex_parts,
                             shifted.convex_part_count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blank_image_has_no_outlines),
        cmocka_unit_test(a_rectangle_gives_its_corners),
        cmocka_unit_test(shadows_holes_and_specks_are_left_out),
        cmocka_unit_test(islands_share_the_budget),
        cmocka_unit_test(a_staircase_is_a_straight_edge),
        cmocka_unit_test(an_l_has_six_corners_and_two_parts),
        cmocka_unit_test(a_disc_is_matched_better_than_by_points_on_its_border),
        cmocka_unit_test(thin_art_is_still_covered),
        cmocka_unit_test(awkward_patterns_give_sound_polygons),
        cmocka_unit_test(every_small_image_gives_sound_polygons),
        cmocka_unit_test(noise_gives_sound_polygons),
        cmocka_unit_test(margins_and_the_origin_only_shift_the_outlines),
    };
    return cmocka_run_group_tests(tests, NULL, free_arena);
}
