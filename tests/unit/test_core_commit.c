// Committing, checking and comparing outputs on a host that has only memory.
#include "testing.h"

#include "base/text.h"
#include "inlay.h"

#include <string.h>

enum { RED = 0x7F0000FF, GREEN = 0x7F00FF00 };

typedef struct Fixture {
    inlay_host *host;
    inlay_build *build;
    inlay_options *options;
} Fixture;

static void set(const Fixture *fixture, const char *name, const char *value) {
    assert_int_equal(inlay_options_set(fixture->options, name, value, NULL), INLAY_OK);
}

static void paint(const Fixture *fixture, const char *name, uint32_t color) {
    uint32_t pixels[] = {color, color, color, color};
    assert_int_equal(inlay_build_add_image(fixture->build, name, (const uint8_t *)pixels, (inlay_size){2, 2},
                                           2 * sizeof color, NULL),
                     INLAY_OK);
}

static Fixture start(void) {
    inlay_host *host = inlay_host_create(NULL);
    Fixture fixture = {host, inlay_build_create_with(host), inlay_options_create_with(host)};
    set(&fixture, "output", "out/game");
    paint(&fixture, "hero", RED);
    return fixture;
}

static void finish(const Fixture *fixture) {
    inlay_options_destroy(fixture->options);
    inlay_build_destroy(fixture->build);
    inlay_host_destroy(fixture->host);
}

static void run(const Fixture *fixture) {
    assert_int_equal(inlay_build_run(fixture->build, fixture->options, NULL), INLAY_OK);
}

static inlay_status pack(const Fixture *fixture) {
    run(fixture);
    return inlay_build_commit(fixture->build, NULL);
}

static void put(const Fixture *fixture, const char *path, const char *text) {
    assert_int_equal(inlay_host_write_file(fixture->host, path, text, strlen(text), NULL), INLAY_OK);
}

static const char *file(const Fixture *fixture, const char *path) {
    return inlay_host_file(fixture->host, path, &(size_t){0});
}

static bool has_finding(const inlay_findings *findings, const char *kind) {
    for (size_t i = 0; inlay_findings_item(findings, i); i++) {
        if (text_equal(inlay_findings_item(findings, i)->kind, kind)) {
            return true;
        }
    }
    return false;
}

TEST(only_what_changed_is_written) {
    Fixture fixture = start();
    assert_int_equal(pack(&fixture), INLAY_OK);
    assert_int_equal(inlay_build_summary(fixture.build)->written_count, 2);
    paint(&fixture, "hero", GREEN);
    assert_int_equal(pack(&fixture), INLAY_OK);
    assert_int_equal(inlay_build_summary(fixture.build)->written_count, 1);
    assert_int_equal(inlay_build_commit(fixture.build, NULL), INLAY_OK);
    assert_int_equal(inlay_build_summary(fixture.build)->written_count, 0);
    finish(&fixture);
}

TEST(a_file_of_another_owner_stops_a_commit_that_is_not_forced) {
    Fixture fixture = start();
    set(&fixture, "scale", "1,2");
    put(&fixture, "out/game@2x.json", "{\"level\": 1}");
    assert_int_equal(pack(&fixture), INLAY_CANNOT_WRITE);
    assert_false(inlay_build_output_is_taken(fixture.build, 1));
    assert_true(inlay_build_output_is_taken(inlay_build_variant(fixture.build, 1), 1));
    assert_null(file(&fixture, "out/game.png"));
    assert_string_equal(file(&fixture, "out/game@2x.json"), "{\"level\": 1}");
    set(&fixture, "force", "true");
    assert_int_equal(pack(&fixture), INLAY_OK);
    assert_non_null(strstr(file(&fixture, "out/game@2x.json"), "hero"));
    finish(&fixture);
}

TEST(a_write_that_fails_leaves_all_unwritten) {
    Fixture fixture = start();
    put(&fixture, "out/game.png/in-the-way", "");
    assert_int_equal(pack(&fixture), INLAY_CANNOT_WRITE);
    assert_null(file(&fixture, "out/game.json"));
    finish(&fixture);
}

TEST(over_the_budget_only_the_report_is_written) {
    Fixture fixture = start();
    set(&fixture, "report", "report.html");
    set(&fixture, "depfile", "game.d");
    set(&fixture, "budget", "bytes=10");
    assert_int_equal(pack(&fixture), INLAY_CHECK_FAILED);
    assert_non_null(strstr(file(&fixture, "report.html"), "hero"));
    assert_null(file(&fixture, "game.d"));
    assert_null(file(&fixture, "out/game.png"));
    finish(&fixture);
}

TEST(builds_on_different_files_are_not_committed_together) {
    Fixture first = start();
    Fixture second = start();
    set(&second, "output", "out/other");
    run(&first);
    run(&second);
    assert_int_equal(inlay_builds_commit((inlay_build *[]){first.build, second.build}, 2, NULL), INLAY_USAGE);
    assert_null(file(&first, "out/other.png"));
    finish(&first);
    finish(&second);
}

TEST(a_check_reads_the_hosts_files) {
    Fixture fixture = start();
    inlay_findings *findings = inlay_findings_create();
    assert_int_equal(pack(&fixture), INLAY_OK);
    assert_int_equal(inlay_builds_check(&fixture.build, 1, findings, NULL), INLAY_OK);
    assert_null(inlay_findings_item(findings, 0));
    paint(&fixture, "hero", GREEN);
    run(&fixture);
    assert_int_equal(inlay_builds_check(&fixture.build, 1, findings, NULL), INLAY_OK);
    assert_true(has_finding(findings, "stale") && has_finding(findings, "wrong"));
    inlay_findings_destroy(findings);
    finish(&fixture);
}

static inlay_atlas *pack_and_open(const Fixture *fixture, const char *data) {
    inlay_atlas *atlas = NULL;
    assert_int_equal(pack(fixture), INLAY_OK);
    assert_int_equal(inlay_atlas_open_with(fixture->host, &data, 1, &atlas, NULL), INLAY_OK);
    return atlas;
}

TEST(a_diff_draws_its_picture_into_the_hosts_files) {
    Fixture fixture = start();
    inlay_findings *findings = inlay_findings_create();
    inlay_atlas *before = pack_and_open(&fixture, "out/game.json");
    set(&fixture, "output", "new/game");
    paint(&fixture, "hero", GREEN);
    inlay_atlas *after = pack_and_open(&fixture, "new/game.json");
    assert_int_equal(inlay_atlas_diff(before, after, 0, "out/game.png", findings, NULL), INLAY_USAGE);
    assert_int_equal(inlay_atlas_diff(before, after, 0, "diff.png", findings, NULL), INLAY_OK);
    assert_true(has_finding(findings, "repainted"));
    assert_non_null(file(&fixture, "diff.png"));
    inlay_findings_destroy(findings);
    inlay_atlas_destroy(before);
    inlay_atlas_destroy(after);
    finish(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_changed_is_written),
        cmocka_unit_test(a_file_of_another_owner_stops_a_commit_that_is_not_forced),
        cmocka_unit_test(a_write_that_fails_leaves_all_unwritten),
        cmocka_unit_test(over_the_budget_only_the_report_is_written),
        cmocka_unit_test(builds_on_different_files_are_not_committed_together),
        cmocka_unit_test(a_check_reads_the_hosts_files),
        cmocka_unit_test(a_diff_draws_its_picture_into_the_hosts_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
