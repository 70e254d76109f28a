// Small layouts whose right result is known, and the density and scale of larger ones.
#include "testing.h"

#include "base/hash.h"
#include "host/system.h"
#include "pack/rect/layout.h"

#include "pack/rect/sort.h"
#include <stdlib.h>

typedef struct Fixture {
    LayoutRules rules;
    PackRect *pieces;
    size_t count;
    RectLayout layout;
    Pool *pool;
    Arena arena;
} Fixture;

enum { MOST_PIECES = 40000 };

static int set_up(void **state) {
    Fixture *fixture = calloc(1, sizeof(Fixture));
    assert_non_null(fixture);
    fixture->rules = (LayoutRules){.effort = EFFORT_GOOD, .max_size = {4096, 4096}, .align = 1};
    fixture->pieces = calloc(MOST_PIECES, sizeof(PackRect));
    fixture->pool = pool_create(&system_workers, 2, NULL);
    *state = fixture;
    return !fixture->pieces || !fixture->pool;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    pool_destroy(fixture->pool);
    arena_free(&fixture->arena);
    free(fixture->pieces);
    free(fixture);
    return 0;
}

#define LAYOUT_TEST(name)                \
    static void name##_with(Fixture *f); \
    static void name(void **state) {     \
        name##_with(*state);             \
    }                                    \
    static void name##_with(Fixture *f)

static void add(Fixture *f, int count, PackRect piece) {
    while (count--) {
        f->pieces[f->count++] = piece;
    }
}

static void add_random(Fixture *f, int count, int shortest, int longest) {
    for (Random random = {7}; count--;) {
        int width = random_between(&random, shortest, longest);
        add(f, 1, (PackRect){{width, random_between(&random, shortest, longest)}});
    }
}

static LayoutOutcome run(Fixture *f) {
    return layout_pieces(&f->rules, f->pieces, f->count, f->pool, &f->arena, &f->layout);
}

static void expect_pages(Fixture *f, size_t count) {
    assert_int_equal(run(f), LAYOUT_DONE);
    assert_int_equal(f->layout.page_count, count);
}

static void expect_size(inlay_size size, int w, int h) {
    assert_int_equal(size.w, w);
    assert_int_equal(size.h, h);
}

static void expect_place(const Fixture *f, size_t piece, int page, int x, int y) {
    assert_int_equal(f->pieces[piece].at.page, page);
    expect_size((inlay_size){f->pieces[piece].at.x, f->pieces[piece].at.y}, x, y);
}

static double occupancy(const Fixture *f) {
    double used = 0;
    double whole = 0;
    for (size_t i = 0; i < f->count; i++) {
        used += f->pieces[i].size.w * f->pieces[i].size.h;
    }
    for (size_t i = 0; i < f->layout.page_count; i++) {
        whole += f->layout.pages[i].w * f->layout.pages[i].h;
    }
    return used / whole;
}

LAYOUT_TEST(padding_is_only_between_pieces) {
    f->rules.padding = 1;
    expect_pages(f, 0);
    add(f, 2, (PackRect){{4, 4}});
    expect_pages(f, 1);
    expect_size(f->layout.pages[0], 9, 4);
    f->count = 1;
    f->rules.border = 1;
    expect_pages(f, 1);
    expect_size(f->layout.pages[0], 6, 6);
}

LAYOUT_TEST(each_page_is_cut_to_its_own_size) {
    f->rules.max_size = (inlay_size){64, 64};
    add(f, 1, (PackRect){{8, 8}});
    add(f, 1, (PackRect){{64, 64}});
    expect_pages(f, 2);
    expect_size(f->layout.pages[1], 8, 8);
    f->rules.max_pages = 1;
    assert_int_equal(run(f), LAYOUT_TOO_MANY_PAGES);
    assert_int_equal(f->layout.page_count, 2);
}

LAYOUT_TEST(limits_hold_after_rounding) {
    f->rules.max_size = (inlay_size){1000, 300};
    f->rules.align = 16;
    expect_size(layout_largest_page(&f->rules), 992, 288);
    f->rules.pot = true;
    expect_size(layout_largest_page(&f->rules), 512, 256);
    f->rules.square = true;
    expect_size(layout_largest_page(&f->rules), 256, 256);
    f->rules.size.w = 100;
    assert_int_equal(run(f), LAYOUT_NO_SUCH_PAGE);
}

LAYOUT_TEST(the_smallest_power_of_two_is_found) {
    f->rules.pot = true;
    add(f, 128, (PackRect){{64, 64}});
    for (f->rules.method = LAYOUT_DENSE; f->rules.method <= LAYOUT_GRID; f->rules.method++) {
        expect_pages(f, 1);
        assert_int_equal(f->layout.pages[0].w * f->layout.pages[0].h, 1024 * 512);
    }
}

LAYOUT_TEST(many_pieces_stay_within_two_to_one) {
    for (int count = 3; count < 60; count++) {
        f->count = 0;
        add(f, count, (PackRect){{10, 10}});
        for (f->rules.method = LAYOUT_DENSE; f->rules.method <= LAYOUT_GRID; f->rules.method++) {
            expect_pages(f, 1);
            inlay_size page = f->layout.pages[0];
            assert_true(page.w <= 2 * page.h && page.h <= 2 * page.w);
        }
    }
}

LAYOUT_TEST(equal_pieces_are_in_reading_order) {
    add(f, 12, (PackRect){{10, 10}});
    expect_pages(f, 1);
    int columns = f->layout.pages[0].w / 10;
    for (int i = 0; i < 12; i++) {
        expect_place(f, (size_t)i, 0, i % columns * 10, i / columns * 10);
    }
}

LAYOUT_TEST(a_piece_that_only_fits_turned_is_turned) {
    f->rules.max_size = (inlay_size){100, 20};
    add(f, 1, (PackRect){{10, 90}, .may_rotate = true});
    expect_pages(f, 1);
    expect_size(f->layout.pages[0], 90, 10);
    f->rules.method = LAYOUT_ROWS;
    assert_int_equal(run(f), LAYOUT_PIECE_TOO_LARGE);
}

LAYOUT_TEST(a_family_shares_a_page_if_it_can) {
    f->rules.max_size = (inlay_size){64, 64};
    add(f, 2, (PackRect){{32, 32}});
    add(f, 4, (PackRect){{32, 32}, .family = 1});
    for (f->rules.method = LAYOUT_DENSE; f->rules.method <= LAYOUT_GRID; f->rules.method++) {
        expect_pages(f, 2);
        for (size_t i = 3; i < 6; i++) {
            assert_int_equal(f->pieces[i].at.page, f->pieces[2].at.page);
        }
    }
}

LAYOUT_TEST(families_give_way_to_limits_but_groups_do_not) {
    f->rules.max_size = (inlay_size){64, 64};
    for (int family = 1; family <= 4; family++) {
        add(f, 3, (PackRect){{32, 32}, .family = family});
    }
    f->rules.max_pages = 3;
    expect_pages(f, 3);
    f->count = 0;
    add(f, 5, (PackRect){{32, 32}, .family = 1});
    expect_pages(f, 2);
    f->count = 0;
    add(f, 5, (PackRect){{32, 32}, .group = 1, .family = 1});
    assert_int_equal(run(f), LAYOUT_GROUP_TOO_LARGE);
}

static void add_three_for_rows(Fixture *f, LayoutMethod method, int row_width) {
    f->rules.method = method;
    f->rules.padding = f->rules.border = 1;
    f->rules.row_width = row_width;
    add(f, 1, (PackRect){{4, 3}});
    add(f, 1, (PackRect){{6, 5}});
    add(f, 1, (PackRect){{2, 5}});
}

LAYOUT_TEST(shelves_start_with_the_tallest) {
    add_three_for_rows(f, LAYOUT_SHELF, 15);
    expect_pages(f, 1);
    expect_size(f->layout.pages[0], 11, 11);
    expect_place(f, 1, 0, 1, 1);
    expect_place(f, 2, 0, 8, 1);
    expect_place(f, 0, 0, 1, 7);
}

LAYOUT_TEST(rows_keep_their_order_over_pages) {
    add_three_for_rows(f, LAYOUT_ROWS, 1000);
    f->rules.max_size = (inlay_size){13, 12};
    expect_pages(f, 2);
    expect_size(f->layout.pages[0], 13, 7);
    expect_place(f, 0, 0, 1, 1);
    expect_place(f, 1, 0, 6, 1);
    expect_place(f, 2, 1, 1, 1);
}

LAYOUT_TEST(a_grid_has_whole_cells) {
    add_three_for_rows(f, LAYOUT_GRID, 0);
    expect_pages(f, 1);
    expect_size(f->layout.pages[0], 15, 13);
    expect_place(f, 0, 0, 1, 1);
    expect_place(f, 1, 0, 8, 1);
    expect_place(f, 2, 0, 1, 7);
}

LAYOUT_TEST(mixed_sizes_pack_densely) {
    add_random(f, 300, 8, 160);
    expect_pages(f, 1);
    assert_true(occupancy(f) > 0.98);
}

LAYOUT_TEST(many_sizes_fill_many_pages) {
    f->rules.max_size = (inlay_size){512, 512};
    add_random(f, MOST_PIECES, 1, 200);
    assert_int_equal(run(f), LAYOUT_DONE);
    assert_true(f->layout.page_count > 1000 && occupancy(f) > 0.98);
}

static bool refuse(void *context, size_t done, size_t total) {
    (void)context, (void)done, (void)total;
    return false;
}

LAYOUT_TEST(a_watcher_can_cancel) {
    add_random(f, 50, 8, 160);
    pool_watch(f->pool, refuse, NULL);
    assert_int_equal(run(f), LAYOUT_CANCELLED);
}

// Cuts a sheet at random, again and again, so that the pieces are known to fill it exactly.
static void add_cut_sheet(Fixture *f, int count, inlay_size sheet, Random *random) {
    PackRect *first = f->pieces + f->count;
    add(f, 1, (PackRect){sheet});
    while (--count) {
        PackRect *largest = first;
        for (PackRect *piece = first; piece < f->pieces + f->count; piece++) {
            largest = piece->size.w * piece->size.h > largest->size.w * largest->size.h ? piece : largest;
        }
        PackRect rest = *largest;
        bool is_wide = rest.size.w > rest.size.h;
        int *side = is_wide ? &largest->size.w : &largest->size.h;
        *side = random_between(random, *side / 4, *side * 3 / 4);
        *(is_wide ? &rest.size.w : &rest.size.h) -= *side;
        add(f, 1, rest);
    }
}

static void use_best(Fixture *f, int work_per_mille) {
    f->rules.effort = EFFORT_BEST;
    f->rules.work_per_mille = work_per_mille;
}

LAYOUT_TEST(best_finds_the_least_height_of_a_strip) {
    f->rules.size.w = 500;
    add_cut_sheet(f, 30, (inlay_size){500, 700}, &(Random){2});
    expect_pages(f, 1);
    assert_true(f->layout.pages[0].h > 700);
    use_best(f, 1000);
    expect_pages(f, 1);
    expect_size(f->layout.pages[0], 500, 700);
}

LAYOUT_TEST(best_fits_a_group_that_the_usual_effort_cannot) {
    f->rules.max_size = (inlay_size){500, 500};
    add_cut_sheet(f, 30, f->rules.max_size, &(Random){1});
    for (size_t i = 0; i < f->count; i++) {
        f->pieces[i].group = 1;
    }
    assert_int_equal(run(f), LAYOUT_GROUP_TOO_LARGE);
    use_best(f, 1000);
    expect_pages(f, 1);
}

LAYOUT_TEST(best_saves_pages) {
    f->rules.size = (inlay_size){258, 258};
    Random random = {1};
    for (int sheet = 0; sheet < 4; sheet++) {
        add_cut_sheet(f, 8, (inlay_size){256, 256}, &random);
    }
    expect_pages(f, 5);
    use_best(f, 50);
    expect_pages(f, 4);
}

LAYOUT_TEST(best_empties_a_small_last_page) {
    f->rules.max_size = (inlay_size){220, 220};
    add_random(f, 92, 40, 90);
    for (size_t i = 0; i < f->count; i++) {
        f->pieces[i].family = (int)i / 3 + 1;
    }
    use_best(f, 30);
    assert_int_equal(run(f), LAYOUT_DONE);
    assert_true(f->layout.page_count <= 10); // the usual effort needs 11
}

LAYOUT_TEST(best_leaves_no_gap_among_a_few_pieces_that_need_none) {
    use_best(f, 1000);
    for (uint64_t seed = 0; seed < 8; seed++) {
        f->count = 0;
        add_cut_sheet(f, 9, (inlay_size){1500, 1100}, &(Random){seed});
        expect_pages(f, 1);
        assert_int_equal(f->layout.pages[0].w * f->layout.pages[0].h, 1500 * 1100);
    }
}

LAYOUT_TEST(best_keeps_families_whole) {
    f->rules.max_size = (inlay_size){128, 128};
    add_random(f, 60, 20, 50);
    for (size_t i = 0; i < f->count; i++) {
        f->pieces[i].family = (int)i % 15 + 1;
    }
    use_best(f, 10);
    assert_int_equal(run(f), LAYOUT_DONE);
    for (size_t i = 15; i < f->count; i++) {
        assert_int_equal(f->pieces[i].at.page, f->pieces[i - 15].at.page);
    }
}

#define WITH_FIXTURE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static int compare_ints(const void *first, const void *second) {
    return *(const int *)first - *(const int *)second;
}

TEST(sorting_in_place_agrees_with_qsort) {
    Random random = {5};
    for (size_t count = 0; count < 300; count++) {
        int ours[300], theirs[300];
        for (size_t i = 0; i < count; i++) {
            ours[i] = theirs[i] = random_below(&random, count % 2 ? 1000 : 3);
        }
        sort_in_place(ours, count, sizeof *ours, compare_ints);
        qsort(theirs, count, sizeof *theirs, compare_ints);
        assert_memory_equal(ours, theirs, count * sizeof *ours);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_in_place_agrees_with_qsort),
        WITH_FIXTURE(padding_is_only_between_pieces),
        WITH_FIXTURE(each_page_is_cut_to_its_own_size),
        WITH_FIXTURE(limits_hold_after_rounding),
        WITH_FIXTURE(the_smallest_power_of_two_is_found),
        WITH_FIXTURE(many_pieces_stay_within_two_to_one),
        WITH_FIXTURE(equal_pieces_are_in_reading_order),
        WITH_FIXTURE(a_piece_that_only_fits_turned_is_turned),
        WITH_FIXTURE(a_family_shares_a_page_if_it_can),
        WITH_FIXTURE(families_give_way_to_limits_but_groups_do_not),
        WITH_FIXTURE(shelves_start_with_the_tallest),
        WITH_FIXTURE(rows_keep_their_order_over_pages),
        WITH_FIXTURE(a_grid_has_whole_cells),
        WITH_FIXTURE(mixed_sizes_pack_densely),
        WITH_FIXTURE(many_sizes_fill_many_pages),
        WITH_FIXTURE(a_watcher_can_cancel),
        WITH_FIXTURE(best_finds_the_least_height_of_a_strip),
        WITH_FIXTURE(best_fits_a_group_that_the_usual_effort_cannot),
        WITH_FIXTURE(best_saves_pages),
        WITH_FIXTURE(best_empties_a_small_last_page),
        WITH_FIXTURE(best_leaves_no_gap_among_a_few_pieces_that_need_none),
        WITH_FIXTURE(best_keeps_families_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
