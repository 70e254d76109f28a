// What must hold for any pieces under any rules.
#include "testing.h"

#include "base/hash.h"
#include "host/system.h"
#include "pack/rect/layout.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PIECES = 120 };

typedef struct Problem {
    LayoutRules rules;
    PackRect pieces[MOST_PIECES];
    size_t count;
    LayoutOutcome outcome;
    RectLayout layout;
    Arena arena;
} Problem;

static bool one_in(Random *random, int chances) {
    return random_below(random, chances) == 0;
}

static LayoutRules random_rules(Random *random) {
    LayoutRules rules = {.method = LAYOUT_DENSE, .align = 1};
    rules.method = one_in(random, 2) ? LAYOUT_DENSE : (LayoutMethod)random_between(random, 1, 3);
    rules.effort = one_in(random, 2) ? EFFORT_FAST : EFFORT_GOOD;
    rules.padding = random_below(random, 4);
    rules.border = one_in(random, 2) ? random_below(random, 5) : 0;
    rules.max_size.w = one_in(random, 3) ? 4096 : random_between(random, 60, 300);
    rules.max_size.h = one_in(random, 2) ? rules.max_size.w : random_between(random, 60, 300);
    rules.size.w = one_in(random, 8) ? 32 * random_between(random, 2, 4) : 0;
    rules.size.h = one_in(random, 8) ? 32 * random_between(random, 2, 4) : 0;
    rules.pot = one_in(random, 5);
    rules.square = one_in(random, 6);
    rules.align = one_in(random, 4) ? random_between(random, 2, 8) : 1;
    rules.max_pages = one_in(random, 8) ? random_between(random, 1, 4) : 0;
    rules.row_width = one_in(random, 4) ? random_between(random, 1, 400) : 0;
    return rules;
}

static Problem random_problem(uint64_t seed) {
    Random random = {seed};
    Problem problem = {.rules = random_rules(&random)};
    int count = random_between(&random, 1, one_in(&random, 3) ? 6 : MOST_PIECES);
    int longest = random_between(&random, 2, 64);
    bool bonded = one_in(&random, 2);
    for (int i = 0; i < count; i++) {
        PackRect *piece = &problem.pieces[problem.count++];
        piece->size.w = random_between(&random, 1, longest);
        piece->size.h = random_between(&random, 1, longest);
        piece->size = i && one_in(&random, 3) ? piece[-1].size : piece->size;
        piece->may_rotate = seed % 2 && !one_in(&random, 4);
        piece->group = bonded && one_in(&random, 3) ? random_between(&random, 1, count / 6 + 1) : 0;
        piece->family = bonded ? (piece->group ? piece->group : i) % (count / 10 + 2) : 0;
    }
    return problem;
}

static bool solve(Problem *problem, int workers) {
    Pool *pool = pool_create(&system_workers, workers, NULL);
    assert_non_null(pool);
    RectLayout layout;
    problem->outcome =
        layout_pieces(&problem->rules, problem->pieces, problem->count, pool, &problem->arena, &layout);
    problem->layout = layout;
    pool_destroy(pool);
    return problem->outcome == LAYOUT_DONE || problem->outcome == LAYOUT_TOO_MANY_PAGES;
}

static inlay_rect rect_of(const PackRect *piece) {
    inlay_size size = piece->size;
    return (inlay_rect){piece->at.x, piece->at.y, piece->at.rotated ? size.h : size.w,
                        piece->at.rotated ? size.w : size.h};
}

static int64_t total_area(const RectLayout *layout) {
    int64_t area = 0;
    for (size_t i = 0; i < layout->page_count; i++) {
        area += (int64_t)layout->pages[i].w * layout->pages[i].h;
    }
    return area;
}

static int legal_side(const LayoutRules *rules, int side, int fixed) {
    while (side < fixed || side % rules->align || (rules->pot && (side & (side - 1)))) {
        side++;
    }
    return side;
}

// A page is the smallest legal one around its pieces, and within the limits.
static void check_page(const Problem *problem, int page) {
    const LayoutRules *rules = &problem->rules;
    inlay_size cell = {0, 0};
    for (size_t i = 0; i < problem->count && rules->method == LAYOUT_GRID; i++) {
        cell.w = max_int(cell.w, problem->pieces[i].size.w);
        cell.h = max_int(cell.h, problem->pieces[i].size.h);
    }
    inlay_size used = {0, 0};
    for (size_t i = 0; i < problem->count; i++) {
        inlay_rect rect = rect_of(&problem->pieces[i]);
        if (problem->pieces[i].at.page == page) {
            used.w = max_int(used.w, rect.x + max_int(rect.w, cell.w) + rules->border);
            used.h = max_int(used.h, rect.y + max_int(rect.h, cell.h) + rules->border);
        }
    }
    assert_true(used.w > 0);
    used = (inlay_size){legal_side(rules, used.w, rules->size.w), legal_side(rules, used.h, rules->size.h)};
    inlay_size size = problem->layout.pages[page];
    assert_int_equal(size.w, rules->square ? max_int(used.w, used.h) : used.w);
    assert_int_equal(size.h, rules->square ? max_int(used.w, used.h) : used.h);
    assert_true(size.w <= (rules->size.w ? rules->size.w : rules->max_size.w));
    assert_true(size.h <= (rules->size.h ? rules->size.h : rules->max_size.h));
}

static void check_piece(const Problem *problem, size_t index) {
    const PackRect *piece = &problem->pieces[index];
    inlay_rect a = rect_of(piece);
    int gap = problem->rules.padding;
    assert_in_range(piece->at.page, 0, problem->layout.page_count - 1);
    assert_true(a.x >= problem->rules.border && a.y >= problem->rules.border);
    assert_true(!piece->at.rotated || (piece->may_rotate && problem->rules.method <= LAYOUT_SHELF));
    for (const PackRect *other = problem->pieces; other < piece; other++) {
        inlay_rect b = rect_of(other);
        if (other->at.page == piece->at.page) {
            assert_true(a.x >= b.x + b.w + gap || b.x >= a.x + a.w + gap || a.y >= b.y + b.h + gap ||
                        b.y >= a.y + a.h + gap);
        } else {
            assert_true(!piece->group || piece->group != other->group);
        }
    }
}

static void check_layout(const Problem *problem) {
    for (size_t i = 0; i < problem->count; i++) {
        check_piece(problem, i);
    }
    for (size_t page = 0; page < problem->layout.page_count; page++) {
        check_page(problem, (int)page);
    }
}

static void check_refusal(const Problem *problem) {
    const PackRect *culprit = &problem->pieces[problem->layout.culprit];
    if (problem->outcome == LAYOUT_NO_SUCH_PAGE) {
        assert_int_equal(layout_largest_page(&problem->rules).w, 0);
    } else if (problem->outcome == LAYOUT_PIECE_TOO_LARGE) {
        for (const PackRect *piece = problem->pieces; piece <= culprit; piece++) {
            assert_int_equal(layout_piece_fits(&problem->rules, piece), piece != culprit);
        }
    } else {
        assert_int_equal(problem->outcome, LAYOUT_GROUP_TOO_LARGE);
        assert_int_not_equal(culprit->group, 0);
    }
}

TEST(every_layout_obeys_its_rules) {
    int solved = 0;
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Problem problem = random_problem(seed);
        if (solve(&problem, 1)) {
            solved++;
            int limit = problem.rules.max_pages;
            assert_int_equal(problem.outcome == LAYOUT_DONE,
                             !limit || (int)problem.layout.page_count <= limit);
            check_layout(&problem);
        } else {
            check_refusal(&problem);
        }
        arena_free(&problem.arena);
    }
    assert_true(solved > 1000);
}

TEST(rotation_never_costs_pages_or_area) {
    int gains = 0;
    for (uint64_t seed = 2001; seed < 2600; seed += 2) {
        Problem turned = random_problem(seed);
        Problem upright = turned;
        for (size_t i = 0; i < upright.count; i++) {
            upright.pieces[i].may_rotate = false;
        }
        if (solve(&upright, 1)) {
            assert_true(solve(&turned, 1));
            assert_true(turned.layout.page_count <= upright.layout.page_count);
            assert_true(total_area(&turned.layout) <= total_area(&upright.layout));
            gains += total_area(&turned.layout) < total_area(&upright.layout);
        }
        arena_free(&turned.arena);
        arena_free(&upright.arena);
    }
    assert_true(gains > 30);
}

static void assert_same_places(const Problem *a, const Problem *b) {
    assert_int_equal(a->outcome, b->outcome);
    for (size_t i = 0; i < a->count; i++) {
        inlay_placement first = a->pieces[i].at;
        inlay_placement second = b->pieces[i].at;
        assert_true(first.page == second.page && first.x == second.x && first.y == second.y &&
                    first.rotated == second.rotated);
    }
}

static void assert_same_anywhere(Problem first) {
    Problem second = first;
    solve(&first, 1);
    setenv("INLAY_CPU", "portable", 1);
    solve(&second, 3);
    unsetenv("INLAY_CPU");
    assert_same_places(&first, &second);
    arena_free(&first.arena);
    arena_free(&second.arena);
}

TEST(workers_and_processor_change_nothing) {
    for (uint64_t seed = 3000; seed < 3150; seed++) {
        assert_same_anywhere(random_problem(seed));
    }
}

TEST(families_change_nothing_on_one_page) {
    int compared = 0;
    for (uint64_t seed = 4000; seed < 4300; seed += 2) {
        Problem bonded = random_problem(seed);
        Problem plain = bonded;
        for (size_t i = 0; i < plain.count; i++) {
            plain.pieces[i].family = plain.pieces[i].group = 0;
        }
        if (solve(&plain, 1) && plain.layout.page_count == 1) {
            solve(&bonded, 1);
            assert_same_places(&plain, &bonded);
            compared++;
        }
        arena_free(&plain.arena);
        arena_free(&bonded.arena);
    }
    assert_true(compared > 40);
}

static Problem best_problem(uint64_t seed) {
    Problem problem = random_problem(seed);
    problem.rules.method = LAYOUT_DENSE;
    problem.rules.effort = EFFORT_BEST;
    problem.rules.max_pages = 0;
    problem.rules.work_per_mille = problem.count < 20 ? 20 : 1;
    for (size_t i = 0; i < problem.count && seed % 3 == 0; i++) {
        problem.pieces[i].size.h = problem.pieces[i - i % 4].size.h;
        problem.pieces[i].likeness = (int)i + 2;
    }
    return problem;
}

TEST(best_obeys_the_rules_and_is_never_worse) {
    int smaller = 0, fewer = 0;
    for (uint64_t seed = 5000; seed < 5200; seed++) {
        Problem best = best_problem(seed);
        Problem good = best;
        good.rules.effort = EFFORT_GOOD;
        if (solve(&good, 1)) {
            assert_true(solve(&best, 1));
            check_layout(&best);
            assert_true(best.layout.page_count <= good.layout.page_count);
            if (best.layout.page_count == good.layout.page_count) {
                assert_true(total_area(&best.layout) <= total_area(&good.layout));
                smaller += total_area(&best.layout) < total_area(&good.layout);
            }
            fewer += best.layout.page_count < good.layout.page_count;
        }
        arena_free(&best.arena);
        arena_free(&good.arena);
    }
    assert_true(smaller > 40 && fewer > 0);
}

TEST(workers_and_processor_change_nothing_at_best) {
    for (uint64_t seed = 6000; seed < 6030; seed++) {
        assert_same_anywhere(best_problem(seed));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_obeys_its_rules),
        cmocka_unit_test(rotation_never_costs_pages_or_area),
        cmocka_unit_test(workers_and_processor_change_nothing),
        cmocka_unit_test(best_obeys_the_rules_and_is_never_worse),
        cmocka_unit_test(workers_and_processor_change_nothing_at_best),
        cmocka_unit_test(families_change_nothing_on_one_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
