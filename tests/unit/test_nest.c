// What must hold when any shapes are nested under any rules.
#include "base/hash.h"
#include "geometry/rect.h"
#include "host/system.h"
#include "pack/nest/height_map.h"
#include "pack/nest/nest.h"
#include "pack/rect/job.h"
#include "testing.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PIECES = 40 };

/** Cells that a piece takes, or a page. */
typedef struct Grid {
    inlay_size size;
    bool *taken;
} Grid;

typedef struct Problem {
    LayoutRules rules;
    int cell;
    PackRect pieces[MOST_PIECES];
    Poses poses[MOST_PIECES];
    Grid grids[MOST_PIECES];
    size_t count;
    RectLayout layout;
} Problem;

static bool one_in(Random *random, int chances) {
    return random_below(random, chances) == 0;
}

static bool *cell_at(Grid grid, int x, int y) {
    return &grid.taken[(size_t)y * grid.size.w + x];
}

static Grid empty_grid(inlay_size size, Arena *arena) {
    Grid grid = {size, ARENA_ARRAY(arena, bool, (size_t)size_area(size))};
    assert_non_null(grid.taken);
    return grid;
}

// A box, a wedge, a diamond, a thin slant or a hook.
static Grid random_grid(Random *random, int longest, Arena *arena) {
    int w = random_between(random, 1, longest), h = random_between(random, 1, longest);
    int kind = random_below(random, 5);
    Grid grid = empty_grid((inlay_size){w, h}, arena);
    for (int i = 0; i < w * h; i++) {
        int x = i % w * h, y = i / w * w, side = w * h;
        bool kinds[] = {true, x <= y, abs(2 * x - side) + abs(2 * y - side) <= side + 2 * (w + h),
                        abs(x - y) <= max_int(w, h), 4 * x <= side || 4 * y <= side || 4 * y >= 3 * side};
        grid.taken[i] = kinds[kind] || i == 0;
    }
    return grid;
}

static Grid transposed(Grid grid, Arena *arena) {
    Grid result = empty_grid(size_turned(grid.size, true), arena);
    for (int i = 0; i < size_area(grid.size); i++) {
        *cell_at(result, i / grid.size.w, i % grid.size.w) = grid.taken[i];
    }
    return result;
}

static const Span *rows_of(Grid grid, int cell, Arena *arena) {
    Span *rows = ARENA_ARRAY(arena, Span, (size_t)grid.size.h * cell);
    assert_non_null(rows);
    for (int y = 0; y < grid.size.h * cell; y++) {
        for (int x = 0; x < grid.size.w; x++) {
            rows[y] =
                *cell_at(grid, x, y / cell) ? span_join(rows[y], (Span){x * cell, (x + 1) * cell}) : rows[y];
        }
    }
    return rows;
}

// To the nester a turned piece is just another shape, so the transpose serves.
static void set_shape(Problem *problem, size_t index, Grid grid, Arena *arena) {
    int cell = problem->cell, padding = problem->rules.padding;
    const Span *rows = rows_of(grid, cell, arena), *columns = rows_of(transposed(grid, arena), cell, arena);
    problem->grids[index] = grid;
    problem->poses[index] = (Poses){{rows, columns}, {columns, rows}};
    problem->pieces[index].size = (inlay_size){grid.size.w * cell - padding, grid.size.h * cell - padding};
}

static void add_piece(Problem *problem, Grid grid, bool may_rotate, Arena *arena) {
    problem->pieces[problem->count].may_rotate = may_rotate;
    set_shape(problem, problem->count++, grid, arena);
}

static Problem random_problem(uint64_t seed, Arena *arena) {
    Random random = {seed};
    int cell = one_in(&random, 4) ? 4 : one_in(&random, 12) ? 64 : 1; // the last makes huge pieces
    int longest = random_between(&random, 2, 40);
    int side = 64 << random_below(&random, 3);
    Problem problem = {{.effort = (Effort)(seed % 3),
                        .border = cell * random_below(&random, 2),
                        .max_size = {cell * side, cell * (one_in(&random, 3) ? 64 : side)},
                        .size.w = one_in(&random, 8) ? cell * 64 : 0,
                        .pot = one_in(&random, 5),
                        .align = cell,
                        .work_per_mille = 5},
                       cell};
    problem.rules.square = !problem.rules.size.w && one_in(&random, 5);
    layout_use_cells(&problem.rules, cell);
    bool may_rotate = one_in(&random, 2), is_bonded = one_in(&random, 2);
    for (int i = 0, count = random_between(&random, 1, MOST_PIECES); i < count; i++) {
        Grid grid = i && one_in(&random, 3) ? problem.grids[i - 1] : random_grid(&random, longest, arena);
        add_piece(&problem, grid, may_rotate, arena);
        problem.pieces[i].family = is_bonded && i < 32 ? i / 8 + 1 : 0;
        problem.pieces[i].group = is_bonded && i < 6 && longest < 30 ? i / 2 + 1 : 0;
    }
    return problem;
}

static void solve(Problem *problem, Pool *pool, Arena *arena) {
    assert_int_equal(nest_pieces(&problem->rules, problem->pieces, problem->poses, problem->count, pool,
                                 arena, &problem->layout),
                     LAYOUT_DONE);
}

static void take_cells(const Problem *problem, size_t index, Grid page, Arena *arena) {
    inlay_placement at = problem->pieces[index].at;
    Grid grid = at.rotated ? transposed(problem->grids[index], arena) : problem->grids[index];
    int cell = problem->cell, border = problem->rules.border / cell;
    int left = at.x / cell, top = at.y / cell;
    assert_true(at.x % cell == 0 && at.y % cell == 0 && min_int(left, top) >= border);
    assert_true(left + grid.size.w + border <= page.size.w && top + grid.size.h + border <= page.size.h);
    assert_true(!at.rotated || problem->pieces[index].may_rotate);
    for (int i = 0; i < size_area(grid.size); i++) {
        bool *taken = cell_at(page, left + i % grid.size.w, top + i / grid.size.w);
        assert_true(!(*taken && grid.taken[i]));
        *taken |= grid.taken[i];
    }
}

static void check_layout(const Problem *problem, bool may_have_empty_pages, Arena *arena) {
    size_t seen = 0;
    for (size_t page = 0; page < problem->layout.page_count; page++) {
        inlay_size size = problem->layout.pages[page];
        assert_true(size_within(size, problem->rules.max_size));
        assert_true(sizes_equal(size, page_around(&problem->rules, page_room(&problem->rules, size))));
        int padding = problem->rules.padding; // none is kept at the edge
        Grid grid = empty_grid(
            (inlay_size){size.w / problem->cell + padding, size.h / problem->cell + padding}, arena);
        size_t before = seen;
        for (size_t i = 0; i < problem->count; i++) {
            if (problem->pieces[i].at.page == (int)page) {
                take_cells(problem, i, grid, arena);
                seen++;
            }
        }
        assert_true(seen > before || may_have_empty_pages);
    }
    assert_int_equal(seen, problem->count);
    for (const PackRect *piece = problem->pieces + 1; piece < problem->pieces + problem->count; piece++) {
        assert_true(!piece->group || piece->group != piece[-1].group || piece->at.page == piece[-1].at.page);
    }
}

static bool places_equal(inlay_placement a, inlay_placement b) {
    return a.page == b.page && a.x == b.x && a.y == b.y && a.rotated == b.rotated;
}

TEST(every_nesting_obeys_its_rules) {
    int with_pages = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        Arena arena = {0};
        Problem problem = random_problem(seed, &arena);
        solve(&problem, NULL, &arena);
        check_layout(&problem, false, &arena);
        with_pages += problem.layout.page_count > 1;
        arena_free(&arena);
    }
    assert_true(with_pages > 5);
}

TEST(workers_change_nothing) {
    Pool *pool = pool_create(&system_workers, 3, NULL);
    assert_non_null(pool);
    for (uint64_t seed = 1000; seed < 1006; seed++) {
        Arena arena = {0};
        Problem alone = random_problem(seed, &arena);
        Problem shared = alone;
        solve(&alone, NULL, &arena);
        solve(&shared, pool, &arena);
        for (size_t i = 0; i < alone.count; i++) {
            assert_true(places_equal(alone.pieces[i].at, shared.pieces[i].at));
        }
        arena_free(&arena);
    }
    pool_destroy(pool);
}

static LayoutOutcome solve_around(Problem *problem, Arena *arena) {
    return nest_around(&problem->rules, problem->pieces, problem->poses, problem->count, NULL, arena,
                       &problem->layout);
}

// A shape includes its padding, as the nester gets it, so shapes that do not overlap keep the spacing.
static void count_padding_in_shapes(Problem *problem, int padding) {
    problem->rules.padding = padding;
    for (size_t i = 0; i < problem->count; i++) {
        problem->pieces[i].size.w -= padding;
        problem->pieces[i].size.h -= padding;
    }
}

// Each round unpins some pieces and gives them new shapes, so the pinned ones come from earlier rounds too.
TEST(pinned_pieces_stay_and_new_ones_keep_clear) {
    int solved = 0, within_old_pages = 0, with_new_pages = 0;
    for (uint64_t seed = 0; seed < 90; seed++) {
        Arena arena = {0};
        Random random = {~seed};
        Problem problem = random_problem(seed, &arena);
        problem.rules.effort = (Effort)(seed % 2);
        count_padding_in_shapes(&problem, problem.cell == 1 ? random_below(&random, 2) : 0);
        solve(&problem, NULL, &arena);
        for (int round = 0; round < 3; round++) {
            Problem old = problem;
            for (size_t i = 0; i < problem.count; i++) {
                PackRect *piece = &problem.pieces[i];
                piece->is_pinned = round == 0 || !one_in(&random, 3);
                if (!piece->is_pinned && one_in(&random, 2)) {
                    set_shape(&problem, i, random_grid(&random, piece->group ? 25 : 40, &arena), &arena);
                }
            }
            LayoutOutcome outcome = solve_around(&problem, &arena);
            if (outcome == LAYOUT_GROUP_TOO_LARGE) {
                assert_true(problem.pieces[problem.layout.culprit].group);
                break;
            }
            assert_int_equal(outcome, LAYOUT_DONE);
            check_layout(&problem, true, &arena);
            for (size_t i = 0; i < problem.count; i++) {
                assert_true(!problem.pieces[i].is_pinned ||
                            places_equal(problem.pieces[i].at, old.pieces[i].at));
            }
            if (round == 0) {
                assert_int_equal(problem.layout.page_count, old.layout.page_count);
                assert_memory_equal(problem.layout.pages, old.layout.pages,
                                    old.layout.page_count * sizeof(inlay_size));
            }
            solved += round > 0;
            within_old_pages += round > 0 && problem.layout.page_count <= old.layout.page_count;
            with_new_pages += problem.layout.page_count > old.layout.page_count;
        }
        arena_free(&arena);
    }
    assert_true(solved > 160 && within_old_pages > 100 && with_new_pages > 5);
}

static Grid box_grid(int w, int h, Arena *arena) {
    Grid grid = empty_grid((inlay_size){w, h}, arena);
    memset(grid.taken, true, (size_t)w * h);
    return grid;
}

// A pinned 40x40 cup with a 20x30 hollow, which opens downwards or to the right, and one loose box.
static Problem cup_and_box(bool opens_right, int w, int h, Arena *arena) {
    Problem problem = {{.effort = EFFORT_GOOD, .max_size = {64, 64}, .align = 1}, 1};
    Grid cup = box_grid(40, 40, arena);
    for (int i = 0; i < 20 * 30; i++) {
        *cell_at(cup, 10 + i % 20, 10 + i / 20) = false;
    }
    add_piece(&problem, opens_right ? transposed(cup, arena) : cup, false, arena);
    add_piece(&problem, box_grid(w, h, arena), false, arena);
    problem.pieces[0].is_pinned = true;
    return problem;
}

TEST(a_new_piece_takes_a_hollow_then_grows_the_page_then_adds_one) {
    static const struct {
        bool opens_right;
        inlay_size box, first_page;
        size_t page_count;
    } cases[] = {
        {false, {20, 30}, {40, 40}, 1}, {true, {30, 20}, {40, 40}, 1},  {false, {20, 35}, {40, 45}, 1},
        {true, {35, 20}, {45, 40}, 1},  {false, {40, 10}, {40, 50}, 1}, {false, {30, 30}, {40, 40}, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Arena arena = {0};
        Problem problem = cup_and_box(cases[i].opens_right, cases[i].box.w, cases[i].box.h, &arena);
        assert_int_equal(solve_around(&problem, &arena), LAYOUT_DONE);
        check_layout(&problem, false, &arena);
        assert_int_equal(problem.layout.page_count, cases[i].page_count);
        assert_true(sizes_equal(problem.layout.pages[0], cases[i].first_page));
        problem.rules.max_pages = 1;
        assert_int_equal(solve_around(&problem, &arena),
                         cases[i].page_count > 1 ? LAYOUT_TOO_MANY_PAGES : LAYOUT_DONE);
        arena_free(&arena);
    }
}

TEST(a_group_stays_on_its_page_or_fails) {
    for (int is_group = 0; is_group < 2; is_group++) {
        for (int side = 24; side <= 25; side++) { // the larger one does not fit beside the cup
            Arena arena = {0};
            Problem problem = cup_and_box(false, side, side, &arena);
            problem.pieces[0].at.page = 1; // the empty page before it would suit the box too
            for (int i = 0; i < 2; i++) {
                problem.pieces[i].family = 1;
                problem.pieces[i].group = is_group;
            }
            bool fails = is_group && side == 25;
            assert_int_equal(solve_around(&problem, &arena), fails ? LAYOUT_GROUP_TOO_LARGE : LAYOUT_DONE);
            assert_true(fails || problem.pieces[1].at.page == (side == 24));
            arena_free(&arena);
        }
    }
}

TEST(only_the_parts_of_a_box_are_claimed) {
    Arena arena = {0};
    LayoutRules rules = {.padding = 2, .max_size = {256, 256}, .align = 1};
    Occupancy *occupancy = occupancy_create(&rules, &(inlay_size){200, 200}, 1, &arena);
    assert_non_null(occupancy);
    const inlay_rect hook[] = {{0, 0, 10, 102}, {0, 0, 102, 10}}; // they overlap
    assert_true(occupancy_claim_parts(occupancy, (inlay_placement){0}, (inlay_size){100, 100}, hook, 2));
    assert_false(occupancy_claim(occupancy, (inlay_placement){0, 90, 9}, (inlay_size){5, 5}));
    assert_false(
        occupancy_claim_parts(occupancy, (inlay_placement){0, 10, 9}, (inlay_size){100, 100}, hook, 2));
    assert_true(
        occupancy_claim_parts(occupancy, (inlay_placement){0, 10, 10}, (inlay_size){100, 100}, hook, 2));
    assert_false(
        occupancy_claim_parts(occupancy, (inlay_placement){0, 101, 30}, (inlay_size){100, 100}, hook, 1));
    arena_free(&arena);
}

// Slanting pieces go into holes where they fit, and otherwise float above the surface to leave more.
TEST(the_index_of_holes_changes_no_answer) {
    Random random = {7};
    int found = 0;
    for (int round = 0; round < 20; round++) {
        Arena arena = {0};
        HeightMap maps[2];
        inlay_size size = {200, round % 2 ? 300 : 3000};
        assert_true(height_map_create(size, 0, 1, &arena, &maps[0]) &&
                    height_map_create(size, 0, 1, &arena, &maps[1]) &&
                    height_map_index_holes(&maps[1], &arena));
        for (int i = 0; i < 300; i++) {
            Span lines[40];
            int width = random_between(&random, 1, 40), slant = random_below(&random, 3) * width / 2;
            int thickness = random_between(&random, 1, 30);
            for (int x = 0; x < width; x++) {
                lines[x] = (Span){slant * x / width, slant * x / width + thickness};
            }
            Profile profile;
            assert_true(profile_create(lines, (inlay_size){width, slant + thickness}, 1, &arena, &profile));
            int strip = 0, indexed_strip = 0;
            int level = height_map_find_hole(&maps[0], &profile, &strip);
            assert_int_equal(height_map_find_hole(&maps[1], &profile, &indexed_strip), level);
            if (level != NO_LEVEL) {
                assert_int_equal(indexed_strip, strip);
                found++;
            } else {
                strip = random_below(&random, size.w - width);
                for (int x = 0; x < width; x++) {
                    level = max_int(level, maps[0].heights->surface[strip + x]);
                }
                level += random_below(&random, 30);
            }
            for (int t = 0; t < 2 && level + profile.size.h <= size.h; t++) {
                height_map_take(&maps[t], &profile, strip, level);
            }
        }
        arena_free(&arena);
    }
    assert_true(found > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_of_holes_changes_no_answer),
        cmocka_unit_test(every_nesting_obeys_its_rules),
        cmocka_unit_test(workers_change_nothing),
        cmocka_unit_test(pinned_pieces_stay_and_new_ones_keep_clear),
        cmocka_unit_test(a_new_piece_takes_a_hollow_then_grows_the_page_then_adds_one),
        cmocka_unit_test(a_group_stays_on_its_page_or_fails),
        cmocka_unit_test(only_the_parts_of_a_box_are_claimed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
