// Packing rectangles through the public header.
#include "testing.h"

#include "base/hash.h"
#include "inlay.h"

#include <string.h>

enum { COUNT = 60 };

typedef struct Result {
    inlay_status status;
    inlay_placement at[COUNT];
    inlay_size pages[COUNT];
    size_t page_count;
} Result;

static inlay_rect_options default_options(void) {
    inlay_rect_options options;
    inlay_rect_options_init(&options, sizeof options);
    return options;
}

static Result pack(const inlay_rect_options *options, const inlay_rect_request *rects, size_t count,
                   inlay_log *log) {
    Result result = {0};
    result.status = inlay_rects_pack(options, rects, count, result.at, result.pages, &result.page_count, log);
    return result;
}

static void assert_refused(const inlay_rect_options *options, inlay_size size, size_t count,
                           inlay_status status, const char *words) {
    inlay_rect_request rects[] = {{{8, 8}}, {size}};
    inlay_log *log = inlay_log_create();
    Result result = pack(options, rects, count, log);
    assert_int_equal(result.status, status);
    assert_int_equal(result.page_count, 0);
    assert_non_null(strstr(inlay_log_message(log, 0)->text, words));
    assert_int_equal(pack(options, rects, count, NULL).status, status);
    inlay_log_destroy(log);
}

TEST(each_rectangle_says_whether_it_may_rotate) {
    inlay_rect_options options = default_options();
    options.padding = 0;
    options.max_size = (inlay_size){40, 40};
    inlay_rect_request rects[] = {{{40, 30}}, {{10, 40}}};
    assert_int_equal(pack(&options, rects, 2, NULL).page_count, 2);
    for (int turning = 0; turning < 2; turning++) {
        rects[turning].may_rotate = true;
        rects[!turning].may_rotate = false;
        Result result = pack(&options, rects, 2, NULL);
        assert_true(result.page_count == 1 && result.at[turning].rotated && !result.at[!turning].rotated);
    }
}

// With no flags, this compares the two sets of defaults.
TEST(the_fields_mean_what_the_flags_do) {
    static const char *const flags[][2] = {
        {"padding", "3"}, {"border", "5"},     {"extrude", "2"},    {"max-size", "300x200"},
        {"align", "16"},  {"effort", "fast"},  {"pot", "true"},     {"square", "true"},
        {"size", "128"},  {"layout", "shelf"}, {"row-width", "90"}, {"max-pages", "1"},
    };
    inlay_size sizes[COUNT];
    inlay_rect_request rects[COUNT];
    Random random = {1};
    for (size_t i = 0; i < COUNT; i++) {
        sizes[i].w = random_between(&random, 1, 40);
        sizes[i].h = random_between(&random, 1, 40);
        rects[i] = (inlay_rect_request){sizes[i]};
    }
    for (size_t set = 0; set <= COUNT_OF(flags); set++) {
        inlay_rect_options typed = default_options();
        inlay_options *options = inlay_options_create();
        for (size_t i = 0; i < set; i++) {
            assert_int_equal(inlay_options_set(options, flags[i][0], flags[i][1], NULL), INLAY_OK);
        }
        typed.padding = set > 0 ? 3 : typed.padding;
        typed.border = set > 1 ? 5 : typed.border;
        typed.extrude = set > 2 ? 2 : typed.extrude;
        typed.max_size = set > 3 ? (inlay_size){300, 200} : typed.max_size;
        typed.align = set > 4 ? 16 : typed.align;
        typed.effort = set > 5 ? INLAY_EFFORT_FAST : typed.effort;
        typed.pot |= set > 6;
        typed.square |= set > 7;
        typed.size = set > 8 ? (inlay_size){128, 128} : typed.size;
        typed.layout = set > 9 ? INLAY_LAYOUT_SHELF : typed.layout;
        typed.row_width = set > 10 ? 90 : typed.row_width;
        typed.max_pages = set > 11 ? 1 : typed.max_pages;
        Result got = pack(&typed, rects, COUNT, NULL), wanted = {0};
        assert_int_equal(got.status, set > 11 ? INLAY_BAD_INPUT : INLAY_OK);
        assert_int_equal(
            inlay_pack_rects(options, sizes, COUNT, wanted.at, wanted.pages, &wanted.page_count, NULL),
            got.status);
        assert_memory_equal(got.pages, wanted.pages, sizeof got.pages);
        for (size_t i = 0; i < COUNT; i++) {
            assert_true(got.at[i].page == wanted.at[i].page && got.at[i].x == wanted.at[i].x &&
                        got.at[i].y == wanted.at[i].y);
        }
        inlay_options_destroy(options);
    }
}

TEST(bad_options_and_sizes_are_named) {
    inlay_size fine = {8, 8};
    assert_refused(&(inlay_rect_options){0}, fine, 2, INLAY_USAGE, "inlay_rect_options_init");
    inlay_rect_options options = default_options();
    assert_refused(&options, (inlay_size){0, 8}, 2, INLAY_BAD_INPUT, "rectangle 1 is 0x8");
    assert_refused(&options, (inlay_size){5000, 8}, 2, INLAY_BAD_INPUT, "rectangle 1 is 5000x8");
    assert_refused(&options, fine, SIZE_MAX, INLAY_BAD_INPUT, "past the limit");
    options.padding = -1;
    assert_refused(&options, fine, 2, INLAY_USAGE, "padding is -1");
    options = default_options();
    options.align = 0;
    assert_refused(&options, fine, 2, INLAY_USAGE, "align is 0");
    options = default_options();
    options.size = (inlay_size){100, 100};
    options.pot = true;
    assert_refused(&options, fine, 2, INLAY_USAGE, "no page meets");
}

TEST(no_rectangles_need_no_page) {
    inlay_rect_options options = default_options();
    size_t page_count = 1;
    assert_int_equal(inlay_rects_pack(&options, NULL, 0, NULL, NULL, &page_count, NULL), INLAY_OK);
    assert_int_equal(page_count, 0);
}

TEST(options_from_a_later_header_are_accepted) {
    struct {
        inlay_rect_options known;
        int added;
    } later = {.added = 7};
    inlay_rect_options_init((inlay_rect_options *)(void *)&later, sizeof later);
    assert_int_equal(later.added, 0);
    assert_int_equal(pack(&later.known, &(inlay_rect_request){{8, 8}}, 1, NULL).page_count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rectangle_says_whether_it_may_rotate),
        cmocka_unit_test(the_fields_mean_what_the_flags_do),
        cmocka_unit_test(bad_options_and_sizes_are_named),
        cmocka_unit_test(no_rectangles_need_no_page),
        cmocka_unit_test(options_from_a_later_header_are_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
