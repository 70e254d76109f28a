// Random changes to random files, typed in every way that the reader takes.
#include "base/hash.h"
#include "base/json.h"
#include "base/json_edit.h"
#include "base/text.h"
#include "testing.h"

#define PICK(random, choices) (choices)[random_below(random, (int)COUNT_OF(choices))]

enum { TRIALS = 1500, DEEPEST = 3 };

typedef struct Typist {
    Random random;
    Buffer text;
    const char *line_end;
    int serial;
} Typist;

static void type_gap(Typist *typist) {
    static const char *const blanks[] = {"", "", " ", "\t", "  "};
    static const char *const line_comments[] = {"// \"%d\", } é ", "#%d]"};
    for (int i = random_below(&typist->random, 3); i > 0; i--) {
        int kind = random_below(&typist->random, 8);
        if (kind == 0) {
            buffer_printf(&typist->text, "/* %d, ]%s*/", typist->serial++, typist->line_end);
        } else if (kind == 1) {
            buffer_printf(&typist->text, PICK(&typist->random, line_comments), typist->serial++);
        }
        buffer_text(&typist->text, kind >= 1 && kind <= 3 ? typist->line_end : "");
        buffer_text(&typist->text, PICK(&typist->random, blanks));
    }
}

static void type_value(Typist *typist, int depth) {
    static const char *const plain[] = {"1.50", "-3", "true", "null", "\"a, // ]\"", "'é'", "\"\\u0041\""};
    static const char *const keys[] = {"\"k%d\"", "'é%d'", "k%d"};
    Random *random = &typist->random;
    if (depth == DEEPEST || (depth > 0 && random_below(random, 2))) {
        buffer_text(&typist->text, PICK(random, plain));
        return;
    }
    bool is_object = random_below(random, 2);
    buffer_char(&typist->text, is_object ? '{' : '[');
    for (int left = random_below(random, 5); left > 0; left--) {
        type_gap(typist);
        if (is_object) {
            buffer_printf(&typist->text, PICK(random, keys), typist->serial++);
            buffer_char(&typist->text, ':');
            type_gap(typist);
        }
        type_value(typist, depth + 1);
        type_gap(typist);
        buffer_text(&typist->text, left > 1 || random_below(random, 3) == 0 ? "," : "");
    }
    type_gap(typist);
    buffer_char(&typist->text, is_object ? '}' : ']');
}

static char *type_file(Arena *arena, uint64_t seed) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    Typist typist = {{seed}, .line_end = line_ends[seed % COUNT_OF(line_ends)]};
    buffer_printf(&typist.text, "// Café%s", typist.line_end);
    type_value(&typist, 0);
    type_gap(&typist);
    char *text = arena_text(arena, buffer_string(&typist.text));
    buffer_free(&typist.text);
    return text;
}

typedef struct Changer {
    Random random;
    JsonEdit edit;
    const JsonComment *comment; /**< The first that has not been passed. */
    Buffer value;               /**< What the file should come to mean, as strict JSON. */
    Buffer comments;            /**< Those that should stay. */
} Changer;

static void write_comments(Buffer *out, const JsonComment **comment, const char *end) {
    for (; *comment && (!end || (*comment)->span.start < end); *comment = (*comment)->next) {
        if (out) {
            buffer_append(out, (*comment)->span.start,
                          (size_t)((*comment)->span.end - (*comment)->span.start));
        }
    }
}

static void lose_comments(Changer *changer, const char *start, const char *end) {
    write_comments(&changer->comments, &changer->comment, start);
    write_comments(NULL, &changer->comment, end);
}

static void expect_child(Changer *changer, size_t index, const char *key) {
    buffer_text(&changer->value, index ? "," : "");
    if (key) {
        json_string(&changer->value, key);
        buffer_char(&changer->value, ':');
    }
}

static void change_value(Changer *changer, const Json *value) {
    static const char *const fresh[] = {"7", "\"ü😀\"", "[1,2]", "{\"a\":{}}"};
    static const char *const fresh_keys[] = {"new", "né\"w"};
    Random *random = &changer->random;
    if (value != changer->edit.document.root && random_below(random, 6) == 0) {
        const char *text = PICK(random, fresh);
        json_edit_replace(&changer->edit, value, text);
        lose_comments(changer, value->span.start, value->span.end);
        buffer_text(&changer->value, text);
        return;
    }
    if (value->text) {
        json_write_value(&changer->value, value);
        return;
    }
    size_t count = 0;
    bool is_object = value->type == JSON_OBJECT;
    buffer_char(&changer->value, is_object ? '{' : '[');
    JSON_EACH (child, value) {
        if (random_below(random, 3) == 0) {
            json_edit_remove(&changer->edit, value, child);
            lose_comments(changer, is_object ? child->key_span.start : child->span.start, child->span.end);
        } else {
            expect_child(changer, count++, child->key);
            change_value(changer, child);
        }
    }
    for (size_t i = 0; i < COUNT_OF(fresh_keys) && random_below(random, 2); i++) {
        const char *text = PICK(random, fresh);
        json_edit_append(&changer->edit, value, is_object ? fresh_keys[i] : NULL, text);
        expect_child(changer, count++, is_object ? fresh_keys[i] : NULL);
        buffer_text(&changer->value, text);
    }
    buffer_char(&changer->value, is_object ? '}' : ']');
}

// Checks the meaning and the comments, and gives the changed file.
static Bytes change_file(Arena *arena, Bytes file, uint64_t seed) {
    Changer changer = {{seed}};
    assert_int_equal(json_edit_open(&changer.edit, file, "test", NULL), INLAY_OK);
    changer.comment = changer.edit.document.comments;
    change_value(&changer, changer.edit.document.root);
    write_comments(&changer.comments, &changer.comment, NULL);
    assert_int_equal(json_edit_apply(&changer.edit, NULL), INLAY_OK);

    Buffer value = {0};
    Buffer comments = {0};
    const JsonComment *first = changer.edit.document.comments;
    json_write_value(&value, changer.edit.document.root);
    write_comments(&comments, &first, NULL);
    assert_string_equal(buffer_string(&value), buffer_string(&changer.value));
    assert_string_equal(buffer_string(&comments), buffer_string(&changer.comments));
    Bytes changed = {arena_copy(arena, changer.edit.file.data, changer.edit.file.size),
                     changer.edit.file.size};
    buffer_free(&value);
    buffer_free(&comments);
    buffer_free(&changer.value);
    buffer_free(&changer.comments);
    json_edit_free(&changer.edit);
    return changed;
}

static Bytes encode(Arena *arena, const char *text, size_t size, Encoding encoding) {
    Buffer out = {0};
    encoding_write(&out, encoding, arena_substring(arena, text, size));
    Bytes bytes = {arena_copy(arena, out.data, out.size), out.size};
    buffer_free(&out);
    return bytes;
}

static size_t count_of(Bytes file, uint8_t byte) {
    size_t count = 0;
    for (size_t i = 0; i < file.size; i++) {
        count += file.data[i] == byte;
    }
    return count;
}

TEST(changes_keep_comments_line_ends_and_encoding) {
    static const Encoding marked[] = {ENCODING_UTF8_MARKED, ENCODING_UTF16_LE, ENCODING_UTF16_BE};
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        Arena arena = {0};
        const char *text = type_file(&arena, seed);
        Bytes changed = change_file(&arena, (Bytes){(const uint8_t *)text, strlen(text)}, seed);
        size_t feeds = count_of(changed, '\n');
        size_t returns = count_of(changed, '\r');
        assert_true(!strchr(text, '\r') ? returns == 0 : feeds == (strchr(text, '\n') ? returns : 0));

        Encoding encoding = marked[seed % COUNT_OF(marked)];
        Bytes expected = encode(&arena, (const char *)changed.data, changed.size, encoding);
        Bytes got = change_file(&arena, encode(&arena, text, strlen(text), encoding), seed);
        assert_int_equal(got.size, expected.size);
        assert_memory_equal(got.data, expected.data, got.size);
        arena_free(&arena);
    }
}

TEST(a_replacement_changes_no_other_byte) {
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        Arena arena = {0};
        const char *text = type_file(&arena, seed);
        JsonEdit edit;
        assert_int_equal(json_edit_open(&edit, (Bytes){(const uint8_t *)text, strlen(text)}, "test", NULL),
                         INLAY_OK);
        const Json *value = edit.document.root;
        for (Random random = {seed}; value->first;) {
            value = value->first;
            value = value->next && random_below(&random, 2) ? value->next : value;
        }
        const char *expected = arena_printf(&arena, "%.*s42%s", (int)(value->span.start - edit.document.text),
                                            text, value->span.end);
        json_edit_replace(&edit, value, "42");
        assert_int_equal(json_edit_apply(&edit, NULL), INLAY_OK);
        assert_string_equal(buffer_string(&edit.file), expected);
        json_edit_free(&edit);
        arena_free(&arena);
    }
}

TEST(additions_follow_the_layout_around_them) {
    static const char *const cases[][2] = {
        {"{}", "{\n  \"n\": 1\n}"},
        {"{ a: 0 }", "{ a: 0, \"n\": 1 }"},
        {"{\n\ta: 0 // why\n}", "{\n\ta: 0, // why\n\t\"n\": 1\n}"},
        {"{\r\n    a: 0,\r\n}\r\n", "{\r\n    a: 0,\r\n    \"n\": 1,\r\n}\r\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        JsonEdit edit;
        Bytes file = {(const uint8_t *)cases[i][0], strlen(cases[i][0])};
        assert_int_equal(json_edit_open(&edit, file, "test", NULL), INLAY_OK);
        json_edit_append(&edit, edit.document.root, "n", "1");
        assert_int_equal(json_edit_apply(&edit, NULL), INLAY_OK);
        assert_string_equal(buffer_string(&edit.file), cases[i][1]);
        json_edit_free(&edit);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_keep_comments_line_ends_and_encoding),
        cmocka_unit_test(a_replacement_changes_no_other_byte),
        cmocka_unit_test(additions_follow_the_layout_around_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
