// Projects, imported atlases and exporters, on a host that has only memory.
#include "testing.h"

#include "codec/png_write.h"
#include "export/escape.h"
#include "inlay.h"

#include <stdlib.h>

enum { RED = 0x7F0000FF, GREEN = 0x7F00FF00, BLUE = 0x7FFF0000 };

// "run_1" is 2x1, turned clockwise, at 1,1 of a 3x2 source. "run_2" is on a second page.
static const char FIRST_PAGE[] =
    "{\"frames\": {\"run_1\": {\"frame\": {\"x\":1,\"y\":0,\"w\":2,\"h\":1}, \"rotated\": true,"
    "\"spriteSourceSize\": {\"x\":1,\"y\":1}, \"sourceSize\": {\"w\":3,\"h\":2}, \"pivot\": "
    "{\"x\":0,\"y\":1}}},"
    "\"animations\": {\"run\": [\"run_2\", \"run_1\"]},"
    "\"meta\": {\"image\": \"game.png\", \"related_multi_packs\": [\"game-1.json\"]}}";
static const char SECOND_PAGE[] = "{\"frames\": {\"run_2\": {\"frame\": {\"x\":0,\"y\":0,\"w\":1,\"h\":1}}}, "
                                  "\"meta\": {\"image\": \"game-1.png\"}}";
static const uint32_t RUN_1[] = {0, 0, 0, 0, RED, GREEN};
static const char *const DATA_PATH = "art/game.json";

/** Counts blocks, and refuses one allocation. */
typedef struct Counter {
    size_t made, live;
    size_t refused; /**< From 1, or 0 for none. */
} Counter;

static void *allocate(void *context, size_t size) {
    Counter *counter = context;
    if (++counter->made == counter->refused) {
        return NULL;
    }
    counter->live++;
    return malloc(size);
}

static void release(void *context, void *block) {
    ((Counter *)context)->live--;
    free(block);
}

static void add_text(inlay_host *host, const char *path, const char *text) {
    assert_int_equal(inlay_host_write_file(host, path, text, strlen(text), NULL), INLAY_OK);
}

static void add_png(inlay_host *host, const char *path, Image image) {
    PngEncoder *encoder = png_encoder_create(NULL);
    Buffer png = {0};
    assert_true(png_write_image(encoder, image, NULL, &png));
    assert_int_equal(inlay_host_write_file(host, path, png.data, png.size, NULL), INLAY_OK);
    png_encoder_destroy(encoder);
    buffer_free(&png);
}

static inlay_host *host_with_atlas(const inlay_allocator *allocator) {
    inlay_host *host = inlay_host_create(allocator);
    add_text(host, DATA_PATH, FIRST_PAGE);
    add_text(host, "art/game-1.json", SECOND_PAGE);
    add_png(host, "art/game.png", (Image){(Pixel[]){0, RED, 0, GREEN}, 2, 2});
    add_png(host, "art/game-1.png", (Image){(Pixel[]){BLUE}, 1, 1});
    return host;
}

TEST(an_atlas_in_memory_gives_its_sprites) {
    inlay_host *host = host_with_atlas(NULL);
    inlay_atlas *atlas = NULL;
    assert_true(inlay_atlas_detect_with(host, DATA_PATH, NULL));
    assert_false(inlay_atlas_detect_with(host, "art/game.png", NULL));
    assert_int_equal(inlay_atlas_open_with(host, &DATA_PATH, 1, &atlas, NULL), INLAY_OK);
    assert_string_equal(inlay_atlas_frame(atlas, 0)->name, "run_1");
    assert_true(inlay_atlas_frame(atlas, 0)->logic->pivot->y == 2);
    assert_int_equal(inlay_atlas_frame(atlas, 1)->page, 1);
    assert_int_equal(inlay_atlas_animation(atlas, 0)->frames[0], 1);

    uint32_t pixels[COUNT_OF(RUN_1)];
    assert_int_equal(inlay_atlas_copy_sprite(atlas, 0, (uint8_t *)pixels, NULL), INLAY_OK);
    assert_memory_equal(pixels, RUN_1, sizeof RUN_1);
    assert_int_equal(inlay_atlas_copy_sprite(atlas, 1, (uint8_t *)pixels, NULL), INLAY_OK);
    assert_int_equal(pixels[0], BLUE);
    inlay_atlas_destroy(atlas);
    inlay_host_destroy(host);
}

TEST(frames_need_no_page_but_pixels_do) {
    inlay_host *host = host_with_atlas(NULL);
    inlay_atlas *atlas = NULL;
    assert_true(inlay_host_remove_file(host, "art/game.png"));
    assert_int_equal(inlay_atlas_open_with(host, &DATA_PATH, 1, &atlas, NULL), INLAY_OK);
    assert_string_equal(inlay_atlas_page(atlas, 0)->image, "game.png");
    uint32_t pixels[COUNT_OF(RUN_1)];
    assert_int_equal(inlay_atlas_copy_sprite(atlas, 0, (uint8_t *)pixels, NULL), INLAY_NOT_FOUND);
    inlay_atlas_destroy(atlas);
    inlay_host_destroy(host);
}

TEST(an_atlas_unpacks_into_memory_all_or_nothing) {
    inlay_host *host = host_with_atlas(NULL);
    inlay_atlas *atlas = NULL;
    size_t size = 0;
    add_text(host, "out/run_2.png", "mine");
    assert_int_equal(inlay_atlas_open_with(host, &DATA_PATH, 1, &atlas, NULL), INLAY_OK);
    assert_int_equal(inlay_atlas_unpack(atlas, "out", false, NULL), INLAY_CANNOT_WRITE);
    assert_null(inlay_host_file(host, "out/run_1.png", &size));
    assert_string_equal(inlay_host_file(host, "out/run_2.png", &size), "mine");

    assert_int_equal(inlay_atlas_unpack(atlas, "out", true, NULL), INLAY_OK);
    assert_memory_equal(inlay_host_file(host, "out/run_2.png", &size), "\x89PNG", 4);
    inlay_project *project = NULL;
    assert_int_equal(inlay_project_load_with(host, "out/inlay.json", &project, NULL), INLAY_OK);
    assert_string_equal(inlay_options_get(inlay_project_options(project, 0), "rotate", 0), "true");
    inlay_project_destroy(project);
    inlay_atlas_destroy(atlas);
    inlay_host_destroy(host);
}

TEST(a_project_loads_from_memory) {
    inlay_host *host = inlay_host_create(NULL);
    inlay_project *project = NULL;
    assert_int_equal(inlay_project_load_with(host, "game/inlay.json", &project, NULL), INLAY_NOT_FOUND);
    add_text(host, "game/inlay.json",
             "{\"padding\": 5, \"atlases\": [{\"name\": \"ui\", \"input\": \"art\"}]}");
    assert_int_equal(inlay_project_load_with(host, "game/inlay.json", &project, NULL), INLAY_OK);
    inlay_options *options = inlay_project_options(project, 0);
    assert_string_equal(inlay_project_atlas_name(project, 0), "ui");
    assert_string_equal(inlay_options_get(options, "input", 0), "game/art");
    assert_string_equal(inlay_options_get(options, "padding", 0), "5");
    assert_int_equal(inlay_options_set(options, "input", "~/art", NULL),
                     INLAY_USAGE); // it has no home folder
    inlay_project_destroy(project);
    inlay_host_destroy(host);
}

// The slice is given as its middle, so converting it reads the sprite's size from the host.
TEST(a_texturepacker_project_converts_in_memory) {
    inlay_host *host = inlay_host_create(NULL);
    add_png(host, "tp/art/box.png", (Image){(Pixel[12]){RED}, 4, 3});
    add_text(host, "tp/game.tps",
             "<data><struct><key>dataFormat</key><string>libgdx</string>"
             "<key>fileList</key><array><filename>art</filename></array>"
             "<key>individualSpriteSettings</key><map><key>art/box.png</key><struct>"
             "<key>scale9Enabled</key><true/><key>scale9Borders</key><rect>1,1,1,1</rect>"
             "</struct></map></struct></data>");
    inlay_project *project = NULL;
    assert_int_equal(inlay_project_import_with(host, "tp/game.tps", "inlay.json", &project, NULL), INLAY_OK);
    assert_string_equal(inlay_options_get(inlay_project_options(project, 0), "input", 0), "tp/art");
    assert_non_null(strstr(inlay_project_text(project), "\"slice\": [1, 1, 2, 1]"));
    inlay_project_destroy(project);
    inlay_host_destroy(host);
}

static void pack(const inlay_host *host, const char *format) {
    inlay_options *options = inlay_options_create_with(host);
    inlay_build *build = inlay_build_create_with(host);
    assert_int_equal(inlay_options_set(options, "input", "sprites", NULL), INLAY_OK);
    assert_int_equal(inlay_options_set(options, "format", format, NULL), INLAY_OK);
    assert_int_equal(inlay_build_run(build, options, NULL), INLAY_OK);
    assert_int_equal(inlay_build_commit(build, NULL), INLAY_OK);
    inlay_build_destroy(build);
    inlay_options_destroy(options);
}

TEST(a_lua_exporter_is_read_from_the_host) {
    inlay_host *host = inlay_host_create(NULL);
    add_png(host, "sprites/gem.png", (Image){(Pixel[]){RED}, 1, 1});
    add_text(host, "names.lua", "return {write = function(atlas) return atlas.frames[1].name end}");
    pack(host, "names.lua");
    assert_string_equal(inlay_host_file(host, "atlas.txt", &(size_t){0}), "gem");
    inlay_host_destroy(host);
}

// Without the previous header, neither of two names that clash would get the plain constant.
TEST(an_exporter_reads_its_previous_output_from_the_host) {
    inlay_host *host = inlay_host_create(NULL);
    add_png(host, "sprites/a-b.png", (Image){(Pixel[]){RED}, 1, 1});
    pack(host, "c");
    add_png(host, "sprites/a_b.png", (Image){(Pixel[]){BLUE}, 1, 1});
    pack(host, "c");
    assert_non_null(strstr(inlay_host_file(host, "atlas.h", &(size_t){0}), "ATLAS_SPRITE_A_B,"));
    inlay_host_destroy(host);
}

static inlay_status unpack_and_load(const inlay_host *host) {
    inlay_atlas *atlas = NULL;
    inlay_project *project = NULL;
    inlay_status status = inlay_atlas_open_with(host, &DATA_PATH, 1, &atlas, NULL);
    status = status ? status : inlay_atlas_unpack(atlas, "out", false, NULL);
    status = status ? status : inlay_project_load_with(host, "out/inlay.json", &project, NULL);
    inlay_project_destroy(project);
    inlay_atlas_destroy(atlas);
    return status;
}

TEST(any_allocation_of_the_callers_may_fail) {
    size_t failures = 0;
    for (size_t nth = 1, made = 1; nth <= made; nth++) {
        Counter counter = {0};
        inlay_allocator allocator = {allocate, release, &counter};
        inlay_host *host = host_with_atlas(&allocator);
        size_t before = counter.made;
        counter.refused = before + nth;
        inlay_status status = unpack_and_load(host);
        made = counter.made - before + (counter.made >= counter.refused);
        assert_true(status == INLAY_OK || status == INLAY_NO_MEMORY);
        failures += status != INLAY_OK;
        inlay_host_destroy(host);
        assert_int_equal(counter.live, 0);
    }
    assert_true(failures > 20);
}

TEST(formatted_numbers_are_short_and_have_no_exponent) {
    Buffer text = {0};
    buffer_format(&text, "%s=%d,%zu;%g %g %g", "50%", -7, (size_t)12, 1e-6, 1e9, -0.0);
    assert_string_equal(buffer_string(&text), "50%=-7,12;0.000001 1000000000 0");
    buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_atlas_in_memory_gives_its_sprites),
                                       cmocka_unit_test(frames_need_no_page_but_pixels_do),
                                       cmocka_unit_test(an_atlas_unpacks_into_memory_all_or_nothing),
                                       cmocka_unit_test(a_project_loads_from_memory),
                                       cmocka_unit_test(a_texturepacker_project_converts_in_memory),
                                       cmocka_unit_test(a_lua_exporter_is_read_from_the_host),
                                       cmocka_unit_test(an_exporter_reads_its_previous_output_from_the_host),
                                       cmocka_unit_test(any_allocation_of_the_callers_may_fail),
                                       cmocka_unit_test(formatted_numbers_are_short_and_have_no_exponent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
