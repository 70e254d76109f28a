#include "testing.h"

#include "base/containers.h"
#include "base/glob.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/text.h"
#include "host/system.h"
#include "host/threads.h"

#include <fnmatch.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static bool matches(const char *pattern, const char *text) {
    return glob_match(pattern, text, strlen(text));
}

TEST(double_stars_and_braces) {
    assert_true(matches("hero/**", "hero/a/b") && !matches("hero/**", "heroine/a"));
    assert_true(matches("a/**/b", "a/b") && matches("a/**/b", "a/x/y/b") && !matches("a/**/b", "a/xb"));
    assert_true(matches("**/b", "b") && !matches("**/b", "ab"));
    assert_true(matches("{a,b{c,}}_*", "b_1") && matches("{a,b{c,}}_*", "bc_") &&
                !matches("{a,b{c,}}_*", "c_"));
    assert_true(matches("{a", "{a") && matches("[a", "[a") && matches("[[]1]", "[1]"));
    assert_true(matches("?", "\xC3\xA9") && !matches("*??", "\xC3\xA9"));
    assert_false(
        matches("*a*a*a*a*a*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"));
}

static void random_text(Random *random, const char *const *parts, int part_count, Buffer *text) {
    text->size = 0;
    for (int i = random_below(random, 6); i > 0; i--) {
        buffer_text(text, parts[random_below(random, part_count)]);
    }
}

TEST(plain_patterns_agree_with_the_c_library) {
    static const char *const parts[] = {"a", "b", "/", "c", "*a", "*/", "?", "[ab]", "[!a]", "[a-c]"};
    Random random = {1};
    Buffer pattern = {0};
    Buffer text = {0};
    for (int i = 0; i < 100000; i++) {
        random_text(&random, parts, COUNT_OF(parts), &pattern);
        random_text(&random, parts, 4, &text);
        buffer_text(&pattern, i % 2 ? "*" : "");
        assert_int_equal(matches(buffer_string(&pattern), buffer_string(&text)),
                         fnmatch(buffer_string(&pattern), buffer_string(&text), FNM_PATHNAME) == 0);
    }
    buffer_free(&pattern);
    buffer_free(&text);
}

static bool may_match(const char *pattern, const char *text) {
    return glob_may_match(glob_pairs_of_pattern(pattern), glob_pairs_of_text(text, strlen(text)));
}

TEST(clues_rule_out_no_match) {
    static const char *const parts[] = {"a", "b",   "/", "ab", "{",    "}",     "[",      "]",     ",",
                                        "*", "**/", "?", "**", "[ab]", "[]ab]", "{ab,b}", "{,a/b}"};
    Random random = {2};
    Buffer pattern = {0};
    Buffer text = {0};
    int clued_matches = 0;
    for (int i = 0; i < 100000; i++) {
        random_text(&random, parts, COUNT_OF(parts), &pattern);
        random_text(&random, parts, i % 2 ? 4 : 9, &text);
        if (matches(buffer_string(&pattern), buffer_string(&text))) {
            assert_true(may_match(buffer_string(&pattern), buffer_string(&text)));
            clued_matches += glob_pairs_of_pattern(buffer_string(&pattern)) != 0;
        }
    }
    assert_true(clued_matches > 20);
    assert_false(may_match("**/button_*", "ui/panel_1") || may_match("{sword,shield}_old", "sword_new"));
    buffer_free(&pattern);
    buffer_free(&text);
}

TEST(natural_keys_rise) {
    static const char *const names[] = {
        "", "0", "9", "010", "a", "a2", "A2b", "a10", "a99999999999999999999", "a/1", "B"};
    Arena arena = {0};
    for (size_t i = 1; i < COUNT_OF(names); i++) {
        const char *before = text_natural_key(&arena, names[i - 1], strlen(names[i - 1]));
        assert_true(strcmp(before, text_natural_key(&arena, names[i], strlen(names[i]))) < 0);
    }
    arena_free(&arena);
}

TEST(numbers_are_read_and_written_as_the_c_library_does) {
    Random random = {2};
    for (int i = 0; i < 20000; i++) {
        char text[40];
        int decimals = random_below(&random, 9);
        snprintf(text, sizeof text, "%.*f", decimals,
                 random_between(&random, -999999999, 999999999) / 1024.0);
        double value = 0;
        assert_true(text_to_number(text, &value) && value == strtod(text, NULL));
        Buffer written = {0};
        buffer_fixed(&written, value, decimals);
        assert_string_equal(buffer_string(&written), text);
        written.size = 0;
        buffer_number(&written, value);
        assert_true(strtod(buffer_string(&written), NULL) == value);
        buffer_free(&written);
    }
}

TEST(paths_are_tidied) {
    static const char *const pairs[][2] = {{"./a//b/", "a/b"},     {"a/../..//b", "../b"},
                                           {"/../a/./b/..", "/a"}, {".", ""},
                                           {"a/..", ""},           {"../../a/../b", "../../b"}};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_string_equal(path_tidy(&arena, pairs[i][0]), pairs[i][1]);
    }
    arena_free(&arena);
}

TEST(a_text_map_keeps_the_first_index_as_it_grows) {
    Arena arena = {0};
    TextMap map = {0};
    for (size_t i = 0; i < 3000; i++) {
        assert_int_equal(text_map_add(&map, arena_printf(&arena, "%zu", i % 1000), i), i % 1000);
    }
    assert_int_equal(text_map_find(&map, "999"), 999);
    assert_true(text_map_find(&map, "1000") == TEXT_MAP_MISSING);
    text_map_free(&map);
    arena_free(&arena);
}

static void assert_span(JsonSpan span, const char *text) {
    assert_int_equal(span.end - span.start, strlen(text));
    assert_memory_equal(span.start, text, strlen(text));
}

TEST(json_keeps_places_and_comments) {
    const char *text = "// one\r\n{\"\xC3\xA9\": [ +.50, /* two */ 'x\\ud83d\\ude00\\q', ], b: NULL}";
    Arena arena = {0};
    JsonDocument document;
    assert_int_equal(json_read((Bytes){(const uint8_t *)text, strlen(text)}, "f", &arena, &document, NULL),
                     INLAY_OK);
    const Json *list = document.root->first;
    assert_span(list->first->span, "+.50");
    assert_span(list->next->key_span, "b");
    assert_span(document.comments->span, "// one");
    assert_span(document.comments->next->span, "/* two */");
    Place place = json_place(&document, list->span.start);
    assert_true(place.line == 2 && place.column == 7);
    Buffer strict = {0};
    json_write_value(&strict, document.root);
    assert_string_equal(buffer_string(&strict),
                        "{\"\xC3\xA9\":[0.50,\"x\xF0\x9F\x98\x80\\\\q\"],\"b\":null}");
    buffer_free(&strict);
    arena_free(&arena);
}

static void count_run(void *context, size_t index, int worker) {
    (void)worker;
    ((atomic_int *)context)[index]++;
}

static bool cancel(void *context, size_t done, size_t total) {
    (void)context;
    return done > total;
}

TEST(a_pool_runs_each_task_once_until_it_is_cancelled) {
    enum { MOST = 300 };
    atomic_int runs[MOST] = {0};
    Pool *pool = pool_create(&system_workers, 4, NULL);
    for (size_t count = 0; count <= MOST; count++) {
        assert_true(pool_run(pool, count, count_run, runs));
    }
    for (int i = 0; i < MOST; i++) {
        assert_int_equal(runs[i], MOST - i);
    }
    pool_destroy(pool);
    pool = pool_create(&system_workers, 1, NULL);
    pool_watch(pool, cancel, NULL);
    assert_false(pool_run(pool, MOST, count_run, runs));
    assert_int_equal(runs[MOST - 1], 1);
    pool_destroy(pool);
}

TEST(no_pool_is_a_pool_of_one) {
    atomic_int runs[3] = {0};
    assert_true(pool_run(NULL, 2, count_run, runs));
    assert_true(runs[0] == 1 && runs[1] == 1 && runs[2] == 0);
    assert_int_equal(pool_worker_count(NULL), 1);
}

TEST(a_thread_that_was_sent_to_a_core_may_still_use_them_all) {
    int count = system_core_count();
    for (int steps = 1; steps <= count + 1; steps++) {
        core_send(pthread_self(), steps);
        assert_int_equal(system_core_count(), count);
    }
}

static int64_t leap_day_ns(void) {
    return INT64_C(951827696) * 1000000000;
}

static const char *given_epoch;

static const char *only_the_epoch(const char *name) {
    return text_equal(name, "SOURCE_DATE_EPOCH") ? given_epoch : NULL;
}

TEST(a_timestamp_follows_the_variable_or_else_the_clock) {
    static const char *const cases[][2] = {
        {NULL, "2000-02-29T12:34:56Z"},
        {"", "2000-02-29T12:34:56Z"},
        {"0", "1970-01-01T00:00:00Z"},
        {"4107542400", "2100-03-01T00:00:00Z"},
        {"253402300799", "9999-12-31T23:59:59Z"},
        {"253402300800", "refused"},
        {"99999999999999999999999", "refused"},
        {"-1", "refused"},
    };
    const Host host = {.time_ns = leap_day_ns, .variable = only_the_epoch};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[TIMESTAMP_SIZE];
        given_epoch = cases[i][0];
        assert_string_equal(host_timestamp(&host, text) ? text : "refused", cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(double_stars_and_braces),
        cmocka_unit_test(clues_rule_out_no_match),
        cmocka_unit_test(plain_patterns_agree_with_the_c_library),
        cmocka_unit_test(natural_keys_rise),
        cmocka_unit_test(numbers_are_read_and_written_as_the_c_library_does),
        cmocka_unit_test(paths_are_tidied),
        cmocka_unit_test(a_text_map_keeps_the_first_index_as_it_grows),
        cmocka_unit_test(json_keeps_places_and_comments),
        cmocka_unit_test(a_pool_runs_each_task_once_until_it_is_cancelled),
        cmocka_unit_test(no_pool_is_a_pool_of_one),
        cmocka_unit_test(a_timestamp_follows_the_variable_or_else_the_clock),
        cmocka_unit_test(a_thread_that_was_sent_to_a_core_may_still_use_them_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
