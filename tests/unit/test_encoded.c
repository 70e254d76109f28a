// Image files that a program holds in memory, added with inlay_build_add_encoded.
#include "testing.h"

#include "base/buffer.h"
#include "base/host.h"
#include "base/memory_files.h"
#include "inlay.h"

#include <stdlib.h>
#include <string.h>

typedef struct Fixture {
    Arena arena;
    Files *files;
    Host host;
    inlay_options *options;
    inlay_build *build;
    inlay_log *log;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof(Fixture));
    assert_non_null(fixture);
    fixture->host.files = fixture->files = memory_files_create(NULL);
    fixture->options = inlay_options_create();
    fixture->build = inlay_build_create_with(&fixture->host);
    fixture->log = inlay_log_create();
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    inlay_options_destroy(fixture->options);
    inlay_build_destroy(fixture->build);
    inlay_log_destroy(fixture->log);
    memory_files_destroy(fixture->files);
    arena_free(&fixture->arena);
    free(fixture);
    return 0;
}

// Little-endian, and zeros past the fourth byte.
static void put(Buffer *out, uint32_t number, int size) {
    for (int i = 0; i < size; i++) {
        buffer_char(out, (char)(i < 4 ? number >> 8 * i : 0));
    }
}

// One layer. Frame i lasts 100 * (i + 1) ms, and is filled with the colour `first_color + i`.
static Bytes aseprite_file(Fixture *fixture, uint32_t w, uint32_t h, uint32_t frame_count,
                           uint32_t first_color) {
    enum { HEADER = 128, FRAME = 16, LAYER = 25, CEL = 26 };
    uint32_t cel = CEL + 4 * w * h;
    Buffer out = {0};
    put(&out, HEADER + LAYER + frame_count * (FRAME + cel), 4);
    put(&out, 0xA5E0, 2);
    put(&out, frame_count, 2);
    put(&out, w | h << 16, 4);
    put(&out, 32, 2); // bits to a pixel
    put(&out, 1, HEADER - 14);
    for (uint32_t i = 0; i < frame_count; i++) {
        put(&out, FRAME + cel + (i ? 0 : LAYER), 4);
        put(&out, 0xF1FA, 2);
        put(&out, i ? 1 : 2, 2); // chunks
        put(&out, 100 * (i + 1), 8);
        if (i == 0) {
            put(&out, LAYER, 4);
            put(&out, 0x2004, 2);
            put(&out, 1, 12);  // visible
            put(&out, 255, 4); // opacity
            put(&out, 1 | 'a' << 16, 3);
        }
        put(&out, cel, 4);
        put(&out, 0x2005, 8);
        put(&out, 255, 10); // opacity
        put(&out, w | h << 16, 4);
        for (uint32_t pixel = 0; pixel < w * h; pixel++) {
            put(&out, 0xFF000000 | (first_color + i), 4);
        }
    }
    return buffer_move_to(&out, &fixture->arena);
}

static void add(Fixture *fixture, const char *name, Bytes file) {
    assert_int_equal(inlay_build_add_encoded(fixture->build, name, file.data, file.size, NULL), INLAY_OK);
}

static void set(Fixture *fixture, const char *name, const char *value) {
    assert_int_equal(inlay_options_set(fixture->options, name, value, NULL), INLAY_OK);
}

static void run(Fixture *fixture) {
    assert_int_equal(inlay_build_run(fixture->build, fixture->options, fixture->log), INLAY_OK);
}

static Bytes output_of(Fixture *fixture, const inlay_build *build, size_t index) {
    size_t size = inlay_build_output(build, index)->size;
    uint8_t *bytes = arena_alloc(&fixture->arena, size);
    assert_true(inlay_build_copy_output(build, index, bytes));
    return (Bytes){bytes, size};
}

static uint32_t color_of(Fixture *fixture, const inlay_build *build, size_t frame_index) {
    const inlay_frame *frame = inlay_build_frame(build, frame_index);
    inlay_size size = inlay_build_page(build, 0)->size;
    uint32_t *page = ARENA_ARRAY(&fixture->arena, uint32_t, (size_t)size.w * (size_t)size.h);
    assert_true(inlay_build_copy_page(build, 0, (uint8_t *)page));
    return page[frame->y * size.w + frame->x] & 0xFFFFFF;
}

TEST(frames_and_animations_are_those_of_the_same_file_in_a_folder) {
    Fixture *fixture = *state;
    Bytes file = aseprite_file(fixture, 4, 3, 3, 10);
    set(fixture, "prefix", "p-");
    add(fixture, "heroes/knight.aseprite", file);
    run(fixture);
    assert_string_equal(inlay_build_frame(fixture->build, 2)->name, "p-heroes/knight_2");
    assert_int_equal(color_of(fixture, fixture->build, 2), 12);
    assert_true(inlay_build_animation(fixture->build, 0)->durations[2] == 300);
    Bytes from_memory[] = {output_of(fixture, fixture->build, 0), output_of(fixture, fixture->build, 1)};

    assert_true(inlay_build_remove(fixture->build, "heroes/knight.aseprite"));
    size_t failed = 0;
    assert_int_equal(files_write_together(fixture->files,
                                          &(FileToWrite){"art/heroes/knight.aseprite", &file, 1}, 1, &failed),
                     0);
    set(fixture, "input", "art");
    run(fixture);
    for (size_t i = 0; i < COUNT_OF(from_memory); i++) {
        Bytes from_folder = output_of(fixture, fixture->build, i);
        assert_int_equal(from_folder.size, from_memory[i].size);
        assert_memory_equal(from_folder.data, from_memory[i].data, from_folder.size);
    }
}

TEST(a_sheet_is_cut_and_a_companion_finds_its_sprite) {
    Fixture *fixture = *state;
    add(fixture, "tiles.ase", aseprite_file(fixture, 8, 4, 1, 20));
    add(fixture, "tiles_e.ase", aseprite_file(fixture, 8, 4, 1, 30));
    set(fixture, "grid", "4x4");
    set(fixture, "emissive-suffix", "_e");
    run(fixture);
    assert_int_equal(inlay_build_summary(fixture->build)->frame_count, 2);
    assert_string_equal(inlay_build_frame(fixture->build, 1)->name, "tiles_1");
    assert_int_equal(color_of(fixture, inlay_build_variant(fixture->build, 1), 1), 30);
}

TEST(exclusions_and_hidden_names_leave_out_what_they_would_in_a_folder) {
    Fixture *fixture = *state;
    const char *names[] = {"kept.ase",  "old/deep/a.ase", "./ui/boss.ase", "./ui/boss_e.ase",
                           "a_wip.ase", ".hidden.ase",    ".trash/b.ase"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        add(fixture, names[i], aseprite_file(fixture, 2, 2, 1, 1));
    }
    set(fixture, "emissive-suffix", "_e");
    add(fixture, "kept_e.ase", aseprite_file(fixture, 2, 2, 1, 2));
    set(fixture, "exclude", "old");
    set(fixture, "exclude", "ui/boss.ase");
    set(fixture, "exclude", "*_wip");
    run(fixture);
    assert_int_equal(inlay_build_summary(fixture->build)->frame_count, 1);
    assert_string_equal(inlay_build_frame(fixture->build, 0)->name, "kept");
    assert_null(inlay_log_message(fixture->log, 0));
}

TEST(names_are_those_of_tidy_paths) {
    Fixture *fixture = *state;
    const char *names[][2] = {{"./a.ase", "a"}, {"b//c.ase", "b/c"}, {"/d/e.ase", "d/e"}, {"../f.ase", "f"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        add(fixture, names[i][0], aseprite_file(fixture, 2, 2, 1, 1));
    }
    run(fixture);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(inlay_build_frame(fixture->build, i)->name, names[i][1]);
    }
}

TEST(an_atlas_and_its_page_give_its_sprites) {
    Fixture *fixture = *state;
    add(fixture, "a.ase", aseprite_file(fixture, 4, 3, 2, 40));
    set(fixture, "output", "old");
    run(fixture);
    add(fixture, "old.png", output_of(fixture, fixture->build, 0));
    add(fixture, "old.json", output_of(fixture, fixture->build, 1));
    assert_true(inlay_build_remove(fixture->build, "a.ase"));
    set(fixture, "output", "new");
    run(fixture);
    assert_int_equal(inlay_build_summary(fixture->build)->frame_count, 2);
    assert_string_equal(inlay_build_frame(fixture->build, 1)->name, "a_1");
    assert_int_equal(color_of(fixture, fixture->build, 1), 41);
}

TEST(only_a_file_that_was_replaced_is_decoded_again) {
    Fixture *fixture = *state;
    add(fixture, "a.ase", aseprite_file(fixture, 2, 2, 1, 1));
    add(fixture, "b.ase", aseprite_file(fixture, 2, 2, 1, 2));
    run(fixture);
    add(fixture, "b.ase", aseprite_file(fixture, 2, 2, 1, 3));
    run(fixture);
    assert_int_equal(inlay_build_summary(fixture->build)->reused_sources, 1);
    assert_int_equal(color_of(fixture, fixture->build, 1), 3);
}

TEST(a_watched_build_lists_no_added_file_as_an_input) {
    Fixture *fixture = *state;
    add(fixture, "a.ase", aseprite_file(fixture, 2, 2, 1, 1));
    set(fixture, "watch", "true");
    for (int pass = 0; pass < 2; pass++) {
        run(fixture);
        for (size_t i = 0; inlay_build_input(fixture->build, i); i++) {
            assert_string_not_equal(inlay_build_input(fixture->build, i), "a.ase");
        }
    }
}

TEST(bad_bytes_fail_the_run_under_their_name) {
    Fixture *fixture = *state;
    Bytes whole = aseprite_file(fixture, 4, 4, 1, 1);
    assert_int_equal(inlay_build_add_encoded(fixture->build, "", whole.data, whole.size, NULL), INLAY_USAGE);
    const Bytes files[] = {{NULL, 0}, {(const uint8_t *)"no image", 8}, {whole.data, whole.size - 9}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        inlay_log *log = inlay_log_create();
        add(fixture, "bad.ase", files[i]);
        assert_int_equal(inlay_build_run(fixture->build, fixture->options, log), INLAY_BAD_INPUT);
        assert_string_equal(inlay_log_message(log, 0)->file, "bad.ase");
        inlay_log_destroy(log);
    }
}

TEST(many_removals_leave_the_rest_in_place) {
    Fixture *fixture = *state;
    for (uint32_t i = 0; i < 20; i++) {
        add(fixture, arena_printf(&fixture->arena, "%c.ase", 'a' + i), aseprite_file(fixture, 1, 1, 1, i));
    }
    for (int i = 0; i < 18; i++) {
        const char *name = arena_printf(&fixture->arena, "%c.ase", 'a' + i);
        assert_true(inlay_build_remove(fixture->build, name));
        assert_false(inlay_build_remove(fixture->build, name));
    }
    add(fixture, "r.ase", aseprite_file(fixture, 1, 1, 1, 99));
    run(fixture);
    assert_int_equal(inlay_build_summary(fixture->build)->frame_count, 3);
    assert_int_equal(color_of(fixture, fixture->build, 0), 99);
    assert_int_equal(color_of(fixture, fixture->build, 2), 19);
}

#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(frames_and_animations_are_those_of_the_same_file_in_a_folder),
        WITH_FIXTURE(a_sheet_is_cut_and_a_companion_finds_its_sprite),
        WITH_FIXTURE(exclusions_and_hidden_names_leave_out_what_they_would_in_a_folder),
        WITH_FIXTURE(names_are_those_of_tidy_paths),
        WITH_FIXTURE(an_atlas_and_its_page_give_its_sprites),
        WITH_FIXTURE(only_a_file_that_was_replaced_is_decoded_again),
        WITH_FIXTURE(a_watched_build_lists_no_added_file_as_an_input),
        WITH_FIXTURE(bad_bytes_fail_the_run_under_their_name),
        WITH_FIXTURE(many_removals_leave_the_rest_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
