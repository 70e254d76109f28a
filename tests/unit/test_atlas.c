// Reading an atlas back through the public API.
#include "testing.h"

#include "host/disk.h"
#include "inlay.h"

enum { W = 5, H = 3, PIXELS = W * H };

static void write_atlas(const uint32_t *pixels) {
    inlay_options *options = inlay_options_create();
    inlay_build *build = inlay_build_create();
    inlay_options_set(options, "output", "test_atlas_output", NULL);
    inlay_options_set(options, "pivot", "BL", NULL);
    inlay_build_add_image(build, "run_10", (const uint8_t *)pixels, (inlay_size){W, H}, W * 4, NULL);
    inlay_build_add_image(build, "run_2", (const uint8_t *)pixels, (inlay_size){1, 1}, 4, NULL);
    assert_int_equal(inlay_build_run(build, options, NULL), INLAY_OK);
    assert_int_equal(inlay_build_commit(build, NULL), INLAY_OK);
    inlay_build_destroy(build);
    inlay_options_destroy(options);
}

TEST(an_atlas_gives_its_frames_animations_and_pixels) {
    const uint32_t pixels[PIXELS] = {[W + 1] = 0xFF010203, [W + 2] = 0x80040506, [2 * W + 3] = 0xFF070809};
    const char *path = "test_atlas_output.json";
    inlay_atlas *atlas = NULL;
    write_atlas(pixels);
    assert_true(inlay_atlas_detect(path, NULL));
    assert_int_equal(inlay_atlas_open(&path, 1, &atlas, NULL), INLAY_OK);

    const inlay_frame *frame = inlay_atlas_frame(atlas, 1);
    assert_string_equal(frame->name, "run_10");
    assert_true(frame->source.w == W && frame->trim.w == 3 && frame->logic->pivot->y == H);
    assert_null(inlay_atlas_frame(atlas, 2));
    assert_string_equal(inlay_atlas_animation(atlas, 0)->name, "run");
    assert_int_equal(inlay_atlas_animation(atlas, 0)->frames[1], 1);
    assert_string_equal(inlay_atlas_page(atlas, 0)->image, "test_atlas_output.png");

    uint32_t restored[PIXELS] = {1, 2, 3};
    assert_int_equal(inlay_atlas_copy_sprite(atlas, 1, (uint8_t *)restored, NULL), INLAY_OK);
    assert_memory_equal(restored, pixels, sizeof pixels);
    assert_int_equal(inlay_atlas_copy_sprite(atlas, 2, (uint8_t *)restored, NULL), INLAY_USAGE);
    inlay_atlas_destroy(atlas);

    file_remove(&disk_files, "test_atlas_output.png");
    file_remove(&disk_files, path);
    assert_int_equal(inlay_atlas_open(&path, 1, &atlas, NULL), INLAY_NOT_FOUND);
    assert_null(atlas);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_atlas_gives_its_frames_animations_and_pixels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
