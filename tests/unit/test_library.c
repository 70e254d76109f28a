// The public API, as a program that embeds inlay uses it.
#include "testing.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "host/system.h"
#include "inlay.h"

#include <spng.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Fixture {
    Arena arena;
    inlay_options *options;
    inlay_build *build;
    inlay_log *log;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof(Fixture));
    assert_non_null(fixture);
    *fixture = (Fixture){{0}, inlay_options_create(), inlay_build_create(), inlay_log_create()};
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    inlay_options_destroy(fixture->options);
    inlay_build_destroy(fixture->build);
    inlay_log_destroy(fixture->log);
    arena_free(&fixture->arena);
    free(fixture);
    return 0;
}

static const uint32_t *add_noise(Fixture *fixture, inlay_build *build, const char *name, int side,
                                 uint64_t seed) {
    Random random = {seed};
    uint32_t *pixels = ARENA_ARRAY(&fixture->arena, uint32_t, (size_t)side * side);
    for (int i = 0; i < side * side; i++) {
        pixels[i] = (uint32_t)random_next(&random) | 1U << 24;
    }
    assert_int_equal(inlay_build_add_image(build, name, (const uint8_t *)pixels, (inlay_size){side, side},
                                           (size_t)side * 4, NULL),
                     INLAY_OK);
    return pixels;
}

static Bytes output_of(Fixture *fixture, const inlay_build *build, size_t index) {
    size_t size = inlay_build_output(build, index)->size;
    uint8_t *bytes = arena_alloc(&fixture->arena, size);
    assert_true(inlay_build_copy_output(build, index, bytes));
    return (Bytes){bytes, size};
}

// The mean difference between a page and what its file holds.
static double texture_loss(Fixture *fixture, const char *texture, const char *pixel_format) {
    assert_int_equal(inlay_options_set(fixture->options, "texture", texture, NULL), INLAY_OK);
    assert_int_equal(inlay_options_set(fixture->options, "pixel-format", pixel_format, NULL), INLAY_OK);
    assert_int_equal(inlay_build_run(fixture->build, fixture->options, NULL), INLAY_OK);
    inlay_size size = inlay_build_page(fixture->build, 0)->size;
    size_t count = (size_t)size.w * (size_t)size.h * 4;
    uint8_t *exact = arena_alloc(&fixture->arena, count);
    uint8_t *stored = arena_alloc(&fixture->arena, count);
    assert_true(inlay_build_copy_page(fixture->build, 0, exact));
    assert_int_equal(inlay_build_copy_texture(fixture->build, 0, stored, NULL), INLAY_OK);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += exact[i | 3] ? abs(exact[i] - stored[i]) : 0;
    }
    return sum / (double)count;
}

TEST(a_texture_is_read_back_with_its_loss) {
    Fixture *fixture = *state;
    uint8_t ramp[32][32][4];
    for (int i = 0; i < 32 * 32; i++) {
        memcpy(ramp[i / 32][i % 32], (uint8_t[]){i % 32 * 8, i / 32 * 8, i % 32 < i / 32 ? 40 : 90, 255}, 4);
    }
    inlay_build_add_image(fixture->build, "ramp", &ramp[0][0][0], (inlay_size){32, 32}, sizeof ramp[0], NULL);
    assert_int_equal(inlay_build_copy_texture(fixture->build, 0, &ramp[0][0][0], NULL), INLAY_USAGE);
    static const char *const kinds[][2] = {{"png", "auto"}, {"webp", "auto"}, {"ktx2", "rgba8"},
                                           {"jpg", "auto"}, {"dds", "bc1"},   {"dds", "bc3"},
                                           {"ktx2", "bc7"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        double loss = texture_loss(fixture, kinds[i][0], kinds[i][1]);
        assert_true(i < 3 ? loss == 0 : loss > 0 && loss < 4);
    }
}

TEST(images_in_memory_reach_the_page_and_the_png) {
    Fixture *fixture = *state;
    const uint32_t *source = add_noise(fixture, fixture->build, "b10", 9, 1);
    add_noise(fixture, fixture->build, "b9", 5, 2);
    assert_int_equal(inlay_build_run(fixture->build, fixture->options, fixture->log), INLAY_OK);
    const inlay_frame *frame = inlay_build_frame(fixture->build, 1);
    assert_string_equal(frame->name, "b10");
    assert_true(!frame->file && !frame->logic->pivot && !inlay_build_frame(fixture->build, 2));
    inlay_size size = inlay_build_page(fixture->build, 0)->size;
    size_t byte_count = (size_t)size.w * (size_t)size.h * 4;
    uint32_t *page = arena_alloc(&fixture->arena, byte_count);
    assert_true(inlay_build_copy_page(fixture->build, 0, (uint8_t *)page));
    for (size_t y = 0; y < 9; y++) {
        assert_memory_equal(page + (frame->y + y) * size.w + frame->x, source + y * 9, 9 * sizeof *page);
    }
    Bytes png = output_of(fixture, fixture->build, 0);
    void *decoded = arena_alloc(&fixture->arena, byte_count);
    spng_ctx *decoder = spng_ctx_new(0);
    spng_set_png_buffer(decoder, png.data, png.size);
    assert_int_equal(spng_decode_image(decoder, decoded, byte_count, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS), 0);
    spng_ctx_free(decoder);
    assert_memory_equal(decoded, page, byte_count);
}

TEST(a_second_run_redoes_only_the_bands_that_changed_and_gives_a_fresh_runs_bytes) {
    Fixture *fixture = *state;
    inlay_build *fresh = inlay_build_create();
    for (int i = 0; i < 64; i++) {
        const char *name = arena_printf(&fixture->arena, "s%d", i);
        add_noise(fixture, fixture->build, name, 100, (uint64_t)i);
        add_noise(fixture, fresh, name, 100, i == 7 ? 99 : (uint64_t)i);
    }
    const inlay_summary *summary = inlay_build_summary(fixture->build);
    assert_int_equal(inlay_build_run(fixture->build, fixture->options, NULL), INLAY_OK);
    assert_int_equal(summary->reused_bands, 0);
    assert_int_equal(inlay_build_run(fixture->build, fixture->options, NULL), INLAY_OK);
    size_t all_bands = summary->reused_bands;
    add_noise(fixture, fixture->build, "s7", 100, 99);
    assert_int_equal(inlay_build_run(fixture->build, fixture->options, NULL), INLAY_OK);
    assert_in_range(summary->reused_bands, all_bands / 2, all_bands - 1);
    assert_int_equal(inlay_build_run(fresh, fixture->options, NULL), INLAY_OK);
    for (size_t i = 0; i < 2; i++) {
        Bytes expected = output_of(fixture, fresh, i);
        assert_int_equal(inlay_build_output(fixture->build, i)->size, expected.size);
        assert_memory_equal(output_of(fixture, fixture->build, i).data, expected.data, expected.size);
    }
    inlay_build_destroy(fresh);
}

static void write_png(Fixture *fixture, const char *path, int side) {
    inlay_build *maker = inlay_build_create();
    add_noise(fixture, maker, "a", side, 0);
    assert_int_equal(inlay_build_run(maker, fixture->options, NULL), INLAY_OK);
    Bytes png = output_of(fixture, maker, 0);
    file_remove(&disk_files, path);
    assert_int_equal(file_write_new(path, &png, 1), 0);
    inlay_build_destroy(maker);
}

static size_t arrange_with(Fixture *fixture, const char *option, const char *value) {
    assert_int_equal(inlay_options_set(fixture->options, option, value, NULL), INLAY_OK);
    assert_int_equal(inlay_build_arrange(fixture->build, fixture->options, NULL), INLAY_OK);
    return inlay_build_summary(fixture->build)->reused_sources;
}

// A file is reused only once it is older than a tick of its file system's clock.
static void arrange_until_reused(Fixture *fixture, const char *option, const char *value) {
    for (int tries = 0; tries < 100 && arrange_with(fixture, option, value) == 0; tries++) {
        usleep(40000);
    }
    assert_int_equal(inlay_build_summary(fixture->build)->reused_sources, 1);
}

TEST(a_file_is_decoded_again_only_when_it_changes) {
    Fixture *fixture = *state;
    char folder[] = "/tmp/inlay-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    const char *path = path_join(&fixture->arena, folder, "sprite");
    write_png(fixture, path, 4);
    assert_int_equal(inlay_build_add_file(fixture->build, "a", path, NULL), INLAY_OK);
    const inlay_summary *summary = inlay_build_summary(fixture->build);
    arrange_until_reused(fixture, "trim", "true");
    write_png(fixture, path, 6);
    assert_int_equal(inlay_build_arrange(fixture->build, fixture->options, NULL), INLAY_OK);
    assert_true(summary->reused_sources == 0 && inlay_build_frame(fixture->build, 0)->source.w == 6);
    file_remove(&disk_files, path);
    file_remove(&disk_files, folder);
    assert_int_equal(inlay_build_arrange(fixture->build, fixture->options, fixture->log), INLAY_NOT_FOUND);
    assert_string_equal(inlay_log_message(fixture->log, 0)->sprite, "a");
    assert_null(inlay_build_frame(fixture->build, 0));
    assert_true(inlay_build_remove(fixture->build, "a") && !inlay_build_remove(fixture->build, "a"));
}

TEST(a_sheet_is_cut_again_only_when_its_grid_changes) {
    Fixture *fixture = *state;
    char folder[] = "/tmp/inlay-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    const char *path = path_join(&fixture->arena, folder, "sheet.png");
    write_png(fixture, path, 6);
    arrange_with(fixture, "input", path);
    arrange_until_reused(fixture, "grid", "3");
    assert_int_equal(arrange_with(fixture, "trim", "false"), 1);
    assert_int_equal(arrange_with(fixture, "prefix", "x/"), 1);
    assert_string_equal(inlay_build_frame(fixture->build, 3)->name, "x/sheet_3");
    assert_int_equal(inlay_build_animation(fixture->build, 0)->frame_count, 4);
    assert_int_equal(arrange_with(fixture, "grid", "2"), 0);
    assert_int_equal(inlay_build_summary(fixture->build)->frame_count, 9);
    file_remove(&disk_files, path);
    file_remove(&disk_files, folder);
}

static bool stop_at(void *user, inlay_stage stage, size_t done, size_t total) {
    assert_true(done <= total);
    return stage != *(const inlay_stage *)user;
}

TEST(every_stage_can_be_cancelled) {
    Fixture *fixture = *state;
    add_noise(fixture, fixture->build, "a", 4, 0);
    inlay_stage stage = INLAY_STAGE_SCAN;
    inlay_build_on_progress(fixture->build, stop_at, &stage);
    for (; stage < INLAY_STAGE_COMMIT; stage++) {
        assert_int_equal(inlay_build_run(fixture->build, fixture->options, NULL), INLAY_CANCELLED);
        assert_int_equal(inlay_build_commit(fixture->build, NULL), INLAY_USAGE);
    }
    assert_int_equal(inlay_build_run(fixture->build, fixture->options, NULL), INLAY_OK);
    assert_int_equal(inlay_build_commit(fixture->build, NULL), INLAY_CANCELLED);
}

static bool stop_at_the_last_file(void *user, inlay_stage stage, size_t done, size_t total) {
    (void)user;
    return stage != INLAY_STAGE_COMMIT || total == 0 || done < total;
}

TEST(a_commit_that_is_cancelled_midway_leaves_nothing) {
    Fixture *fixture = *state;
    char folder[] = "/tmp/inlay-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    add_noise(fixture, fixture->build, "a", 4, 0);
    inlay_options_set(fixture->options, "output", path_join(&fixture->arena, folder, "dist/game"), NULL);
    inlay_build_on_progress(fixture->build, stop_at_the_last_file, NULL);
    assert_int_equal(inlay_build_run(fixture->build, fixture->options, NULL), INLAY_OK);
    assert_int_equal(inlay_build_commit(fixture->build, NULL), INLAY_CANCELLED);
    assert_int_equal(file_remove(&disk_files, folder), 0); // only if it is empty
}

static bool stop_while_reading(void *user, inlay_stage stage, size_t done, size_t total) {
    (void)user, (void)done;
    return stage != INLAY_STAGE_READ || total == 0;
}

TEST(a_file_that_changes_after_a_cancelled_run_is_read_again) {
    Fixture *fixture = *state;
    char folder[] = "/tmp/inlay-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    const char *path = path_join(&fixture->arena, folder, "sprite.png");
    write_png(fixture, path, 4);
    assert_int_equal(inlay_build_add_file(fixture->build, "a", path, NULL), INLAY_OK);
    arrange_until_reused(fixture, "jobs", "1");
    inlay_build_on_progress(fixture->build, stop_while_reading, NULL);
    assert_int_equal(inlay_build_arrange(fixture->build, fixture->options, NULL), INLAY_CANCELLED);
    inlay_build_on_progress(fixture->build, NULL, NULL);
    write_png(fixture, path, 6);
    assert_int_equal(arrange_with(fixture, "jobs", "1"), 0);
    assert_int_equal(inlay_build_frame(fixture->build, 0)->source.w, 6);
    file_remove(&disk_files, path);
    file_remove(&disk_files, folder);
}

TEST(a_page_hash_follows_how_far_colour_bleeds) {
    Fixture *fixture = *state;
    add_noise(fixture, fixture->build, "a", 5, 0);
    arrange_with(fixture, "size", "32");
    arrange_with(fixture, "bleed", "true");
    uint64_t narrow = inlay_build_page_hash(fixture->build, 0);
    arrange_with(fixture, "padding", "8");
    uint64_t wide = inlay_build_page_hash(fixture->build, 0);
    arrange_with(fixture, "mipmaps", "true");
    assert_true(narrow != wide && wide != inlay_build_page_hash(fixture->build, 0));
}

TEST(logic_data_outlasts_its_project) {
    Fixture *fixture = *state;
    const char *text =
        "{rules: [{match: 'run_*', pivot: 'BC', points: {hand: [1, 2]}}], animations: {run: {fps: 5}}}";
    inlay_project *project = NULL;
    assert_int_equal(inlay_project_parse(text, strlen(text), "game/inlay.json", &project, NULL), INLAY_OK);
    assert_string_equal(inlay_options_get(inlay_project_options(project, 0), "output", 0), "game/atlas");
    add_noise(fixture, fixture->build, "run_1", 6, 1);
    add_noise(fixture, fixture->build, "run_2", 6, 2);
    assert_int_equal(inlay_build_arrange(fixture->build, inlay_project_options(project, 0), NULL), INLAY_OK);
    inlay_project_destroy(project);
    const inlay_logic *logic = inlay_build_frame(fixture->build, 1)->logic;
    assert_true(logic->pivot->x == 3 && logic->pivot->y == 6 && logic->point_count == 1);
    assert_string_equal(logic->points[0].name, "hand");
    assert_true(inlay_build_animation(fixture->build, 0)->durations[1] == 200);
}

TEST(changing_one_atlas_leaves_what_the_others_inherit) {
    const char *text = "{exclude: ['a', 'b', 'c'], prefix: 'p', atlases: [{name: 'x'}, {name: 'y'}]}";
    inlay_project *project = NULL;
    assert_int_equal(inlay_project_parse(text, strlen(text), "inlay.json", &project, NULL), INLAY_OK);
    inlay_options *x = inlay_project_options(project, 0);
    inlay_options *y = inlay_project_options(project, 1);
    assert_int_equal(inlay_options_set(x, "exclude", "of x", NULL), INLAY_OK);
    assert_int_equal(inlay_options_set(y, "exclude", "of y", NULL), INLAY_OK);
    assert_int_equal(inlay_options_set(x, "prefix", "q", NULL), INLAY_OK);
    assert_string_equal(inlay_options_get(x, "exclude", 2), "c");
    assert_string_equal(inlay_options_get(x, "exclude", 3), "of x");
    assert_string_equal(inlay_options_get(y, "exclude", 3), "of y");
    assert_string_equal(inlay_options_get(y, "prefix", 0), "p");
    inlay_project_destroy(project);
}

TEST(rectangles_are_packed_without_images) {
    Fixture *fixture = *state;
    inlay_size sizes[] = {{62, 62}, {6, 6}};
    inlay_placement at[2];
    inlay_size pages[2];
    size_t count = 0;
    inlay_options_set(fixture->options, "max-size", "64", NULL);
    inlay_options_set(fixture->options, "extrude", "1", NULL);
    assert_int_equal(inlay_pack_rects(fixture->options, sizes, 2, at, pages, &count, NULL), INLAY_OK);
    assert_true(count == 2 && pages[1].w == 8 && at[1].page == 1 && at[1].x == 1 && at[1].y == 1);
    sizes[1].w = 63;
    assert_int_equal(inlay_pack_rects(fixture->options, sizes, 2, at, pages, &count, fixture->log),
                     INLAY_BAD_INPUT);
    assert_non_null(strstr(inlay_log_message(fixture->log, 0)->text, "rectangle 1"));
}

TEST(a_refused_value_changes_nothing) {
    Fixture *fixture = *state;
    assert_int_equal(inlay_options_set(fixture->options, "padding", "x", NULL), INLAY_USAGE);
    assert_int_equal(inlay_options_set(fixture->options, "paddin", "1", fixture->log), INLAY_USAGE);
    assert_non_null(strstr(inlay_log_message(fixture->log, 0)->text, "\"padding\""));
    assert_string_equal(inlay_options_get(fixture->options, "padding", 0), "2");
    for (size_t i = 0; inlay_option(i); i++) {
        const inlay_option_info *option = inlay_option(i);
        assert_true(!option->default_value || inlay_options_set(fixture->options, option->name,
                                                                option->default_value, NULL) == INLAY_OK);
    }
}

#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(images_in_memory_reach_the_page_and_the_png),
        WITH_FIXTURE(a_texture_is_read_back_with_its_loss),
        WITH_FIXTURE(a_second_run_redoes_only_the_bands_that_changed_and_gives_a_fresh_runs_bytes),
        WITH_FIXTURE(a_file_is_decoded_again_only_when_it_changes),
        WITH_FIXTURE(a_sheet_is_cut_again_only_when_its_grid_changes),
        WITH_FIXTURE(every_stage_can_be_cancelled),
        WITH_FIXTURE(a_commit_that_is_cancelled_midway_leaves_nothing),
        WITH_FIXTURE(a_file_that_changes_after_a_cancelled_run_is_read_again),
        WITH_FIXTURE(a_page_hash_follows_how_far_colour_bleeds),
        WITH_FIXTURE(logic_data_outlasts_its_project),
        cmocka_unit_test(changing_one_atlas_leaves_what_the_others_inherit),
        WITH_FIXTURE(rectangles_are_packed_without_images),
        WITH_FIXTURE(a_refused_value_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
