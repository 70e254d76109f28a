// How much of a region a polygon covers, and the steps that improve the match.
#include "geometry/fit.h"

#include <stdlib.h>
#include <string.h>

/** Fractional steps of x along an edge. */
enum { X_STEPS = 1 << 16 };

static int row_of(const Region *region, int y) {
    return (y - region->bounds.low.y) / REGION_PIXEL;
}

// Moves each row's start back by its number of borders, which are stored on the way if there is room.
static void place_borders(Region *region, Polygon border) {
    for (int i = 0; i < border.count; i++) {
        Point from = border.points[i];
        Point to = polygon_point(border, i + 1);
        int end = row_of(region, max_int(from.y, to.y));
        for (int row = row_of(region, min_int(from.y, to.y)); row < end; row++) {
            int at = --region->row_starts[row];
            if (region->borders) {
                region->borders[at] = from.x;
            }
        }
    }
}

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

bool region_create(Polygon border, Arena *arena, Region *region) {
    *region = (Region){polygon_bounds(border), polygon_double_area(border) * REGION_FINE / 2};
    int row_count = row_of(region, region->bounds.high.y);
    int *starts = region->row_starts = ARENA_ARRAY(arena, int, (size_t)row_count + 1);
    if (!starts) {
        return false;
    }
    place_borders(region, border);
    int total = 0;
    for (int row = 0; row <= row_count; row++) {
        total -= starts[row];
        starts[row] = total;
    }
    region->borders = ARENA_ARRAY(arena, int, total);
    if (!region->borders) {
        return false;
    }
    place_borders(region, border);
    for (int row = 0; row < row_count; row++) {
        qsort(region->borders + starts[row], starts[row + 1] - starts[row], sizeof(int), compare_ints);
    }
    return true;
}

// Twice the length of the row's solid part to the left of x, averaged as x goes from `left` to `right`.
static int64_t row_cover(const Region *region, int row, int64_t left, int64_t right) {
    int64_t cover = 0;
    int64_t sign = 1;
    for (int i = region->row_starts[row]; i < region->row_starts[row + 1]; i++, sign = -sign) {
        int64_t border = (int64_t)region->borders[i] * X_STEPS;
        if (border >= right) {
            break;
        }
        int64_t past = right - border;
        cover += sign * (border <= left ? past + left - border : past / 256 * past / (right - left) * 256);
    }
    return cover;
}

int64_t region_edge_cover(const Region *region, Point from, Point to) {
    if (from.y >= to.y) {
        return from.y == to.y ? 0 : -region_edge_cover(region, to, from);
    }
    int64_t slope = (int64_t)(to.x - from.x) * X_STEPS / (to.y - from.y);
    int64_t x = (int64_t)from.x * X_STEPS;
    int64_t cover = 0;
    for (int y = from.y, row = row_of(region, y); y < to.y; row++) {
        int height = min_int(to.y, region->bounds.low.y + (row + 1) * REGION_PIXEL) - y;
        int64_t next_x = x + slope * height;
        cover += height * row_cover(region, row, slope < 0 ? next_x : x, slope < 0 ? x : next_x);
        x = next_x;
        y += height;
    }
    return cover / (2 * X_STEPS / REGION_FINE);
}

/* Fitting */

enum { SHORTEST_STEP = REGION_PIXEL / 2, MOST_PASSES = 8 };

/** Each vertex also stands for the edge that leaves it. */
typedef struct FitVertex {
    int64_t cover;
    Merge merge;
    bool has_merge;    /**< Whether `merge` is up to date. */
    bool is_optimised; /**< Nothing near it has changed since it last failed to move. */
} FitVertex;

/** One point in the place of `span` vertices, starting at `first`. */
typedef struct Change {
    int first, span;
    Point point;
    int64_t cover_in, cover_out; /**< Of the two new edges. */
    int64_t added_area, added_cover, gain;
} Change;

static FitVertex *vertex_at(const Fit *fit, int index) {
    return &fit->vertices[ring_index(index, fit->polygon.count)];
}

static int64_t worth_of(const Fit *fit, int64_t area, int64_t cover) {
    return cover - (area - cover) * fit->spill_cost / FIT_PERFECT;
}

int64_t fit_worth(const Fit *fit) {
    return worth_of(fit, fit->area, fit->cover);
}

int fit_quality(const Fit *fit) {
    return (int)(fit->cover * FIT_PERFECT / (fit->region->area + fit->area - fit->cover));
}

// With the ratio so far as the cost of spilling, whatever adds worth raises the ratio (Dinkelbach, 1967).
static void update_spill_cost(Fit *fit) {
    fit->spill_cost = max_int(fit_quality(fit), 1);
}

bool fit_start(Fit *fit, const Region *region, Polygon polygon, Arena *arena) {
    *fit = (Fit){region, polygon, ARENA_ARRAY(arena, FitVertex, polygon.count),
                 polygon_double_area(polygon) * REGION_FINE / 2};
    if (!fit->vertices) {
        return false;
    }
    for (int i = 0; i < polygon.count; i++) {
        fit->vertices[i].cover = region_edge_cover(region, polygon.points[i], polygon_point(polygon, i + 1));
        fit->cover += fit->vertices[i].cover;
    }
    update_spill_cost(fit);
    return true;
}

static Change weigh_change(const Fit *fit, int first, int span, Point point) {
    Point before = polygon_point(fit->polygon, first - 1);
    Point after = polygon_point(fit->polygon, first + span);
    Change change = {first, span, point, region_edge_cover(fit->region, before, point),
                     region_edge_cover(fit->region, point, after)};
    change.added_cover = change.cover_in + change.cover_out;
    for (int i = first - 1; i < first + span; i++) {
        Point from = polygon_point(fit->polygon, i);
        change.added_area -= point_turn(point, from, polygon_point(fit->polygon, i + 1)) * (REGION_FINE / 2);
        change.added_cover -= vertex_at(fit, i)->cover;
    }
    change.gain = worth_of(fit, change.added_area, change.added_cover);
    return change;
}

static bool is_allowed(const Fit *fit, const Change *change) {
    return fit->area + change->added_area > 0 &&
           polygon_stays_simple(fit->polygon, change->first, change->span, change->point);
}

// Returns where the new point is in the polygon.
static int apply_change(Fit *fit, const Change *change) {
    int index = change->first;
    if (change->span == 2) {
        int gone = ring_index(index + 1, fit->polygon.count);
        size_t later = --fit->polygon.count - gone;
        memmove(fit->polygon.points + gone, fit->polygon.points + gone + 1, later * sizeof(Point));
        memmove(fit->vertices + gone, fit->vertices + gone + 1, later * sizeof(FitVertex));
        index -= gone < index;
    }
    fit->polygon.points[index] = change->point;
    vertex_at(fit, index - 1)->cover = change->cover_in;
    vertex_at(fit, index)->cover = change->cover_out;
    fit->area += change->added_area;
    fit->cover += change->added_cover;
    for (int i = -2; i <= 1; i++) {
        vertex_at(fit, index + i)->has_merge = false;
    }
    for (int i = -1; i <= 1; i++) {
        vertex_at(fit, index + i)->is_optimised = false;
    }
    return index;
}

static int whole_steps(int64_t numerator, int denominator) {
    int64_t unit = (int64_t)denominator * SHORTEST_STEP;
    return (int)((numerator + (numerator < 0 ? -unit : unit) / 2) / unit) * SHORTEST_STEP;
}

static Point step_towards(Point from, Point to, int step) {
    return (Point){whole_steps((int64_t)(to.x - from.x) * step, point_reach(from, to)),
                   whole_steps((int64_t)(to.y - from.y) * step, point_reach(from, to))};
}

static bool try_move(Fit *fit, int index, int x, int y) {
    Point point = fit->polygon.points[index];
    Point moved = bounds_clamp(fit->region->bounds, point.x + x, point.y + y);
    if (point_equal(moved, point)) {
        return false;
    }
    Change change = weigh_change(fit, index, 1, moved);
    if (change.gain < REGION_PIXEL_AREA / 32 || !is_allowed(fit, &change)) {
        return false;
    }
    apply_change(fit, &change);
    return true;
}

// Sliding along one edge turns only the other, so those two directions find what the axes would miss.
static bool try_moves(Fit *fit, int index, int step) {
    Point point = fit->polygon.points[index];
    Point moves[] = {step_towards(point, polygon_point(fit->polygon, index - 1), step),
                     step_towards(point, polygon_point(fit->polygon, index + 1), step),
                     {step, 0},
                     {0, step}};
    size_t move_count = step == SHORTEST_STEP ? 4 : 2;
    for (size_t i = 0; i < move_count; i++) {
        if (try_move(fit, index, moves[i].x, moves[i].y) || try_move(fit, index, -moves[i].x, -moves[i].y)) {
            return true;
        }
    }
    return false;
}

static void optimise_vertex(Fit *fit, int index) {
    Point point = fit->polygon.points[index];
    int room = min_int(point_reach(point, polygon_point(fit->polygon, index - 1)),
                       point_reach(point, polygon_point(fit->polygon, index + 1)));
    int step = SHORTEST_STEP;
    while (step * 16 <= room) {
        step *= 2;
    }
    for (; step >= SHORTEST_STEP; step /= 2) {
        for (int pass = 0; pass < MOST_PASSES && try_moves(fit, index, step); pass++) {
        }
    }
    fit->vertices[index].is_optimised = true;
}

void fit_optimise(Fit *fit) {
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        update_spill_cost(fit);
        for (int i = 0; i < fit->polygon.count; i++) {
            if (!fit->vertices[i].is_optimised) {
                optimise_vertex(fit, i);
            }
        }
    }
}

// Where the edges a-b and c-d would meet if they went on; b if they are parallel.
static Point crossing(Bounds bounds, Point a, Point b, Point c, Point d) {
    int64_t from_a = point_turn(c, d, a);
    int64_t from_b = point_turn(c, d, b);
    if (from_a == from_b) {
        return b;
    }
    int64_t unit = (from_a - from_b) * SHORTEST_STEP;
    return bounds_clamp(bounds, b.x + (b.x - a.x) * from_b / unit * SHORTEST_STEP,
                        b.y + (b.y - a.y) * from_b / unit * SHORTEST_STEP);
}

static Merge plan_merge(const Fit *fit, int edge, bool must_be_allowed) {
    Point from = fit->polygon.points[edge];
    Point to = polygon_point(fit->polygon, edge + 1);
    Point half = step_towards(from, to, point_reach(from, to) / 2);
    Point places[] = {from, bounds_clamp(fit->region->bounds, from.x + half.x, from.y + half.y),
                      crossing(fit->region->bounds, polygon_point(fit->polygon, edge - 1), from, to,
                               polygon_point(fit->polygon, edge + 2))};
    Merge best = {.loss = INT64_MAX};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Change change = weigh_change(fit, edge, 2, places[i]);
        if (-change.gain < best.loss && (!must_be_allowed || is_allowed(fit, &change))) {
            best = (Merge){edge, places[i], -change.gain};
        }
    }
    return best;
}

static Merge cheapest_plan(Fit *fit) {
    Merge best = {.loss = INT64_MAX};
    for (int i = 0; i < fit->polygon.count; i++) {
        FitVertex *vertex = &fit->vertices[i];
        if (!vertex->has_merge) {
            vertex->merge = plan_merge(fit, i, false);
            vertex->has_merge = true;
        }
        if (vertex->merge.loss < best.loss) {
            best = vertex->merge;
            best.edge = i;
        }
    }
    return best;
}

Merge fit_cheapest_merge(Fit *fit) {
    if (fit->polygon.count == 3) {
        return (Merge){.loss = INT64_MAX};
    }
    // Plans are checked for crossings only when they come first.
    Merge best = cheapest_plan(fit);
    while (best.loss != INT64_MAX) {
        Change change = weigh_change(fit, best.edge, 2, best.point);
        if (is_allowed(fit, &change)) {
            return best;
        }
        fit->vertices[best.edge].merge = plan_merge(fit, best.edge, true);
        best = cheapest_plan(fit);
    }
    // A change far away may have cleared the way for one that was given up.
    for (int i = 0; i < fit->polygon.count && best.loss == INT64_MAX; i++) {
        best = fit->vertices[i].merge = plan_merge(fit, i, true);
    }
    return best;
}

void fit_merge(Fit *fit, Merge merge) {
    Change change = weigh_change(fit, merge.edge, 2, merge.point);
    optimise_vertex(fit, apply_change(fit, &change));
}
