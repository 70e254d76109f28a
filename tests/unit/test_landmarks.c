#include "base/hash.h"
#include "drawing.h"
#include "image/trace.h"
#include "testing.h"

static void expect_at(bool (*find)(Image, inlay_vector *), Image image, double x, double y) {
    inlay_vector found = {0};
    assert_true(find(image, &found));
    if (found.x != x || found.y != y) {
        fail_msg("found %g,%g and not %g,%g", found.x, found.y, x, y);
    }
}

TEST(a_rectangle_stands_on_its_bottom_edge) {
    Arena arena = {0};
    Image image = draw_blank(&arena, 16, 16);
    draw_rect(image, (inlay_rect){4, 2, 4, 8}, 255);
    expect_at(image_find_feet, image, 6, 10);
    expect_at(image_find_centroid, image, 6, 6);
    arena_free(&arena);
}

TEST(two_feet_give_the_middle_of_their_outer_edges) {
    Arena arena = {0};
    Image image = draw_blank(&arena, 16, 16);
    draw_rect(image, (inlay_rect){1, 0, 1, 12}, 255);
    draw_rect(image, (inlay_rect){7, 0, 5, 12}, 255);
    expect_at(image_find_feet, image, 6.5, 12);
    arena_free(&arena);
}

TEST(a_shadow_larger_than_the_body_is_ignored) {
    Arena arena = {0};
    for (unsigned alpha = 1; alpha <= 204; alpha++) {
        Image image = draw_blank(&arena, 24, 16);
        draw_rect(image, (inlay_rect){0, 8, 24, 8}, alpha);
        draw_rect(image, (inlay_rect){4, 2, 4, 8}, 255);
        expect_at(image_find_feet, image, 6, 10);
    }
    arena_free(&arena);
}

TEST(a_ghost_has_feet_even_with_opaque_eyes) {
    Arena arena = {0};
    Image image = draw_blank(&arena, 16, 24);
    draw_rect(image, (inlay_rect){2, 0, 12, 20}, 1);
    expect_at(image_find_feet, image, 8, 20);
    draw_rect(image, (inlay_rect){0, 18, 16, 6}, 30);
    draw_rect(image, (inlay_rect){2, 0, 12, 20}, 90);
    draw_rect(image, (inlay_rect){4, 4, 2, 1}, 255);
    expect_at(image_find_feet, image, 8, 20);
    arena_free(&arena);
}

TEST(the_centroid_is_weighted_by_alpha) {
    Pixel pixels[] = {pixel_make(0, 0, 0, 150), pixel_make(9, 9, 9, 0), pixel_make(0, 0, 0, 50)};
    expect_at(image_find_centroid, (Image){pixels, 3, 1}, 1, 0.5);
    expect_at(image_find_centroid, (Image){pixels, 1, 3}, 0.5, 1);
}

TEST(a_blank_image_has_no_landmarks) {
    Pixel pixel = pixel_make(255, 255, 255, 0);
    inlay_vector found;
    assert_false(image_find_feet((Image){&pixel, 1, 1}, &found));
    assert_false(image_find_centroid((Image){&pixel, 1, 1}, &found));
}

TEST(margins_only_shift_the_landmarks) {
    Random random = {1};
    for (int round = 0; round < 500; round++) {
        Arena arena = {0};
        Image image = draw_blank(&arena, 13, 11);
        for (int i = 0; i < 6; i++) {
            inlay_rect rect = {random_below(&random, 13), random_below(&random, 11), 1 + i, 6 - i};
            draw_rect(image, rect, random_between(&random, 1, 255));
        }
        inlay_insets margins = {round % 71, round % 43, round % 5, round % 7};
        Image wider = draw_with_margins(&arena, image, margins);
        inlay_vector found;
        assert_true(image_find_feet(image, &found));
        expect_at(image_find_feet, wider, found.x + margins.left, found.y + margins.top);
        assert_true(image_find_centroid(image, &found));
        expect_at(image_find_centroid, wider, found.x + margins.left, found.y + margins.top);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rectangle_stands_on_its_bottom_edge),
        cmocka_unit_test(two_feet_give_the_middle_of_their_outer_edges),
        cmocka_unit_test(a_shadow_larger_than_the_body_is_ignored),
        cmocka_unit_test(a_ghost_has_feet_even_with_opaque_eyes),
        cmocka_unit_test(the_centroid_is_weighted_by_alpha),
        cmocka_unit_test(a_blank_image_has_no_landmarks),
        cmocka_unit_test(margins_only_shift_the_landmarks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
