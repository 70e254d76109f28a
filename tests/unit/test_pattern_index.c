// The indices must rule out nothing that trying every pattern would find.
#include "base/hash.h"
#include "base/text.h"
#include "project/name_search.h"
#include "project/naming.h"
#include "testing.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#define PCRE2_STATIC
#include <pcre2.h>

enum { PATTERN_COUNT = 100, NAME_COUNT = 60 };

static const char *draw(Random *random, const char *const *parts, size_t count, Arena *arena) {
    Buffer text = {0};
    for (int left = random_between(random, 1, 5); left > 0; left--) {
        buffer_text(&text, parts[random_below(random, (int)count)]);
    }
    return buffer_move_text(&text, arena);
}

static const char *const name_parts[] = {"a", "b", "ab", "/", "A", "k", ",", "{", "\xC3\xA9", "\xE2\x84\xAA"};

typedef struct Hits {
    const PatternIndex *index;
    bool of_pattern[PATTERN_COUNT];
} Hits;

static void note_hits(void *context, const PatternEntry *entry) {
    Hits *hits = context;
    for (; entry; entry = pattern_index_next(hits->index, entry)) {
        hits->of_pattern[entry->pattern] = true;
    }
}

TEST(every_matching_pattern_is_a_candidate) {
    static const char *const parts[] = {"a",      "b",      "/",          "ab",        "{",    "}",
                                        "[",      "]",      ",",          "*",         "**/",  "?",
                                        "**",     "[ab]",   "[]ab]",      "{ab,b}",    "[!a]", "[a-k]",
                                        "{,a/b}", "{*,a}/", "{a,{b,k}a}", "[\xC3\xA9]"};
    Random random = {1};
    int matched = 0;
    int ruled_out = 0;
    for (int round = 0; round < 100; round++) {
        Arena arena = {0};
        PatternIndex index = {0};
        const char *patterns[PATTERN_COUNT];
        for (size_t i = 0; i < PATTERN_COUNT; i++) {
            patterns[i] = draw(&random, parts, COUNT_OF(parts), &arena);
            pattern_index_add(&index, patterns[i], i);
        }
        assert_true(pattern_index_finish(&index));
        for (int n = 0; n < NAME_COUNT; n++) {
            const char *name = draw(&random, name_parts, COUNT_OF(name_parts), &arena);
            Hits hits = {&index};
            pattern_index_search(&index, name, note_hits, &hits);
            for (size_t i = 0; i < PATTERN_COUNT; i++) {
                bool matches = glob_match(patterns[i], name, strlen(name));
                assert_true(hits.of_pattern[i] || !matches);
                matched += matches;
                ruled_out += !hits.of_pattern[i];
            }
        }
        pattern_index_free(&index);
        arena_free(&arena);
    }
    assert_true(matched > 1000 && ruled_out > 100000);
}

static const char *replace_plainly(const char *replacement, const char *name, Arena *arena) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    const char *divider = strrchr(replacement, '=');
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)replacement, (size_t)(divider - replacement), PCRE2_UTF,
                                     &error, &offset, NULL);
    PCRE2_UCHAR result[1024];
    PCRE2_SIZE length = sizeof result;
    assert_true(pcre2_substitute(code, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, PCRE2_SUBSTITUTE_GLOBAL,
                                 NULL, NULL, (PCRE2_SPTR)divider + 1, PCRE2_ZERO_TERMINATED, result,
                                 &length) >= 0);
    pcre2_code_free(code);
    return arena_substring(arena, (const char *)result, length);
}

TEST(replacements_give_what_trying_each_would) {
    static const char *const parts[] = {
        "a",     "b",      "ab",        "k",           "/",     ",",      "\xC3\xA9", "?",
        "*",     "+",      "{0,2}",     "{",           "|",     "^",      "$",        ".",
        "[ab]",  "[]a]",   "[^a]",      "[[:alpha:]]", "(ab)",  "(a|bk)", "(?:b)",    "(?=ab)",
        "(?!a)", "(?<!b)", "(?i)",      "(?x) ",       "\\w",   "\\{",    "\\x61",    "\\Qa|\\E",
        "\\1",   "(a|)",   "(*ACCEPT)", "(?#b)",       "[\\]b]"};
    Random random = {2};
    int changed = 0;
    for (int round = 0; round < 4000; round++) {
        Arena arena = {0};
        Buffer fault = {0};
        const char *items[2];
        for (size_t i = 0; i < COUNT_OF(items);) {
            items[i] =
                arena_printf(&arena, "%s=%s", draw(&random, parts, COUNT_OF(parts), &arena), i ? "X" : "kb");
            i += replacement_check(items[i], &fault);
        }
        Replacer *replacer = replacer_create((TextList){items, COUNT_OF(items)}, NULL, &arena);
        for (int n = 0; n < 8; n++) {
            const char *name = draw(&random, name_parts, COUNT_OF(name_parts), &arena);
            const char *expected = replace_plainly(items[1], replace_plainly(items[0], name, &arena), &arena);
            changed += !text_equal(name, expected);
            assert_int_equal(replacer_apply(replacer, &arena, &name, NULL), INLAY_OK);
            assert_string_equal(name, expected);
        }
        replacer_destroy(replacer);
        buffer_free(&fault);
        arena_free(&arena);
    }
    assert_true(changed > 3000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_matching_pattern_is_a_candidate),
                                       cmocka_unit_test(replacements_give_what_trying_each_would)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
