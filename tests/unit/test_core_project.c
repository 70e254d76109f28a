// A project's whole life in memory. This program is linked without host/, so it has no way to reach a disk.
#include "base/text.h"
#include "editor/core/editor.h"
#include "sample_art.h"

enum { SPRITE_COUNT = 6 };

static const char PROJECT[] = "{\n  // kept\n  \"input\": \"art\",\n  \"output\": \"dist/game\"\n}\n";

static int make_project(void **state) {
    inlay_host *host = *state = inlay_host_create(NULL);
    write_sample_art(host, "game/art", SPRITE_COUNT);
    return inlay_host_write_file(host, "game/inlay.json", PROJECT, strlen(PROJECT), NULL);
}

static int destroy_host(void **state) {
    inlay_host_destroy(*state);
    return 0;
}

static const char *text_of(const inlay_host *host, const char *path) {
    return inlay_host_file(host, path, &(size_t){0});
}

// With an option's name, that is set first. The caller destroys the build.
static inlay_build *run_project(const inlay_host *host, const char *path, const char *option,
                                const char *value) {
    inlay_project *project = NULL;
    inlay_build *build = inlay_build_create_with(host);
    assert_int_equal(inlay_project_load_with(host, path, &project, NULL), INLAY_OK);
    inlay_options *options = inlay_project_options(project, 0);
    assert_true(!option || inlay_options_set(options, option, value, NULL) == INLAY_OK);
    assert_int_equal(inlay_build_run(build, options, NULL), INLAY_OK);
    inlay_project_destroy(project);
    return build;
}

static inlay_summary pack(const inlay_host *host, const char *path, const char *option, const char *value) {
    inlay_build *build = run_project(host, path, option, value);
    assert_int_equal(inlay_build_commit(build, NULL), INLAY_OK);
    inlay_summary summary = *inlay_build_summary(build);
    inlay_build_destroy(build);
    return summary;
}

static bool is_up_to_date(const inlay_host *host) {
    inlay_build *build = run_project(host, "/game/inlay.json", NULL, NULL);
    inlay_findings *findings = inlay_findings_create();
    assert_int_equal(inlay_builds_check(&build, 1, findings, NULL), INLAY_OK);
    bool is_clean = inlay_findings_item(findings, 0) == NULL;
    inlay_findings_destroy(findings);
    inlay_build_destroy(build);
    return is_clean;
}

static inlay_atlas *open_atlas(const inlay_host *host, const char *path) {
    inlay_atlas *atlas = NULL;
    assert_int_equal(inlay_atlas_open_with(host, &path, 1, &atlas, NULL), INLAY_OK);
    return atlas;
}

TEST(it_is_packed_and_its_stale_pages_are_removed) {
    inlay_host *host = *state;
    assert_false(is_up_to_date(host));
    assert_true(pack(host, "game/inlay.json", "max-size", "42").page_count > 1);
    assert_non_null(text_of(host, "game/dist/game-1.png"));
    inlay_summary summary = pack(host, "game/inlay.json", NULL, NULL);
    assert_true(summary.frame_count == SPRITE_COUNT && summary.page_count == 1 && summary.written_count == 2);
    assert_null(text_of(host, "game/dist/game-1.png"));
    assert_true(is_up_to_date(host));
    assert_int_equal(pack(host, "game/inlay.json", NULL, NULL).written_count, 0);
    assert_true(inlay_host_remove_file(host, "game/art/run_0.tga"));
    assert_false(is_up_to_date(host));
}

TEST(it_is_unpacked_and_packed_again_to_the_same_sprites) {
    inlay_host *host = *state;
    pack(host, "game/inlay.json", NULL, NULL);
    inlay_atlas *before = open_atlas(host, "game/dist/game.json");
    assert_int_equal(inlay_atlas_unpack(before, "unpacked", false, NULL), INLAY_OK);
    assert_non_null(text_of(host, "unpacked/run_5.png"));
    assert_int_equal(pack(host, "unpacked/inlay.json", "output", "again/game").frame_count, SPRITE_COUNT);

    inlay_atlas *after = open_atlas(host, "again/game.json");
    inlay_findings *changes = inlay_findings_create();
    assert_int_equal(inlay_atlas_diff(before, after, 0, NULL, changes, NULL), INLAY_OK);
    assert_null(inlay_findings_item(changes, 0));
    inlay_findings_destroy(changes);
    inlay_atlas_destroy(after);
    inlay_atlas_destroy(before);
}

static void post(Editor *editor, const char *route, const char *body) {
    Response response =
        editor_answer(editor, &(Request){"POST", route, NULL, {(const uint8_t *)body, strlen(body)}});
    if (response.status != 200) {
        fail_msg("%s: %s", route, buffer_string(&response.body));
    }
    buffer_free(&response.body);
}

TEST(it_is_edited_and_exported_as_packing_would) {
    inlay_host *host = *state;
    pack(host, "game/inlay.json", NULL, NULL);
    Editor *editor = NULL;
    inlay_options *flags = inlay_options_create_with(host);
    EditorStart start = {.project = "game/inlay.json", .flags = flags};
    assert_int_equal(editor_create(&(EditorSetup){host}, &start, &editor, NULL), INLAY_OK);

    post(editor, "edit", "{\"edits\": [{\"op\": \"option\", \"name\": \"padding\", \"value\": 7}]}");
    assert_non_null(strstr(text_of(host, "/game/inlay.json"), "\"padding\": 7"));
    assert_false(is_up_to_date(host));
    post(editor, "export", "{}");
    assert_true(is_up_to_date(host));
    post(editor, "undo", "{}");
    assert_string_equal(text_of(host, "/game/inlay.json"), PROJECT);
    editor_destroy(editor);
    inlay_options_destroy(flags);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(it_is_packed_and_its_stale_pages_are_removed, make_project,
                                        destroy_host),
        cmocka_unit_test_setup_teardown(it_is_unpacked_and_packed_again_to_the_same_sprites, make_project,
                                        destroy_host),
        cmocka_unit_test_setup_teardown(it_is_edited_and_exported_as_packing_would, make_project,
                                        destroy_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
