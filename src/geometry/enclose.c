// The first polygon follows the ends of the rows, or of the columns, which joins all islands. It then loses
// its cheapest vertices, and is tightened. No step lets it cut a pixel or leave their box.
#include "geometry/enclose.h"
#include "geometry/polygon.h"
#include "geometry/scan.h"

#include <string.h>

/** Areas are doubled, so that they are whole. */
typedef struct Enclosure {
    Bitmap pixels;
    int reach;       /**< How far it stays from the centre of each, in parts of SCAN_PIXEL. */
    int64_t price;   /**< The area that a vertex must save. */
    Polygon polygon; /**< It is changed in place. */
} Enclosure;

enum { MOST_PASSES = 3, MOST_MOVES = 8 };

/** One point in the place of `span` vertices, starting at `first`. */
typedef struct Edit {
    int first, span;
    Point point;
} Edit;

static Bounds box_of(const Enclosure *enclosure) {
    return (Bounds){{0, 0}, {enclosure->pixels.w, enclosure->pixels.h}};
}

static bool span_is_clear(const uint64_t *words, int start, int end) {
    uint64_t wanted = UINT64_MAX << start % 64;
    int last = (end - 1) / 64;
    for (int i = start / 64; i < last; i++, wanted = UINT64_MAX) {
        if (words[i] & wanted) {
            return false;
        }
    }
    return !(words[last] & wanted & UINT64_MAX >> (63 - (end - 1) % 64));
}

static bool triangle_is_clear(const Enclosure *enclosure, Point a, Point b, Point c) {
    const Bitmap *pixels = &enclosure->pixels;
    Scan scan = scan_start(a, b, c, enclosure->reach);
    scan.columns = (Span){max_int(scan.columns.start, 0), min_int(scan.columns.end, pixels->w)};
    for (int y = scan.rows.start; y < min_int(scan.rows.end, pixels->h); y++) {
        Span span = scan_next(&scan);
        if (y >= 0 && span.start < span.end &&
            !span_is_clear(pixels->words + (size_t)y * pixels->stride, span.start, span.end)) {
            return false;
        }
    }
    return true;
}

static int64_t added_area(const Enclosure *enclosure, Edit edit) {
    int64_t area = 0;
    for (int i = edit.first - 1; i < edit.first + edit.span; i++) {
        area -= point_turn(edit.point, polygon_point(enclosure->polygon, i),
                           polygon_point(enclosure->polygon, i + 1));
    }
    return area;
}

// An edit takes away the clockwise triangles between its point and the old edges, and adds the others.
static bool keeps_pixels(const Enclosure *enclosure, Edit edit) {
    if (!bounds_hold(box_of(enclosure), edit.point)) {
        return false;
    }
    for (int i = edit.first - 1; i < edit.first + edit.span; i++) {
        Point from = polygon_point(enclosure->polygon, i);
        Point to = polygon_point(enclosure->polygon, i + 1);
        if (point_turn(edit.point, from, to) > 0 && !triangle_is_clear(enclosure, edit.point, from, to)) {
            return false;
        }
    }
    return true;
}

static bool is_valid(const Enclosure *enclosure, Edit edit) {
    return keeps_pixels(enclosure, edit) &&
           polygon_stays_simple(enclosure->polygon, edit.first, edit.span, edit.point);
}

/** The best way to shrink an edge to a point. */
typedef struct Collapse {
    Point point;
    int64_t loss;
    bool is_known;
} Collapse;

typedef bool (*EditTest)(const Enclosure *enclosure, Edit edit);

static void consider(const Enclosure *enclosure, Edit edit, EditTest test, Collapse *best) {
    int64_t loss = added_area(enclosure, edit);
    if (loss < best->loss && test(enclosure, edit)) {
        *best = (Collapse){edit.point, loss, true};
    }
}

// To one of its ends, or to near where the edges on either side of it would meet.
static Collapse plan_collapse(const Enclosure *enclosure, int edge, EditTest test) {
    Point a = polygon_point(enclosure->polygon, edge - 1);
    Point b = polygon_point(enclosure->polygon, edge);
    Point c = polygon_point(enclosure->polygon, edge + 1);
    Point d = polygon_point(enclosure->polygon, edge + 2);
    Collapse best = {.loss = INT64_MAX, .is_known = true};
    consider(enclosure, (Edit){edge, 2, b}, test, &best);
    consider(enclosure, (Edit){edge, 2, c}, test, &best);
    int64_t depth = point_turn(c, d, b);
    int64_t approach = point_turn(c, d, a) - depth;
    if (approach && (depth > 0) == (approach > 0)) {
        int64_t x = b.x + (b.x - a.x) * depth / approach;
        int64_t y = b.y + (b.y - a.y) * depth / approach;
        for (int i = 0; i < 9; i++) {
            consider(enclosure,
                     (Edit){edge, 2, bounds_clamp(box_of(enclosure), x + i % 3 - 1, y + i / 3 - 1)}, test,
                     &best);
        }
    }
    return best;
}

static int cheapest_edge(const Enclosure *enclosure, Collapse *plans) {
    int best = 0;
    for (int i = 0; i < enclosure->polygon.count; i++) {
        if (!plans[i].is_known) {
            plans[i] = plan_collapse(enclosure, i, keeps_pixels);
        }
        best = plans[i].loss < plans[best].loss ? i : best;
    }
    return best;
}

static void collapse(Polygon *polygon, Collapse *plans, int edge) {
    polygon->points[ring_index(edge + 1, polygon->count)] = plans[edge].point;
    size_t later = (size_t)(--polygon->count - edge);
    memmove(polygon->points + edge, polygon->points + edge + 1, later * sizeof(Point));
    memmove(plans + edge, plans + edge + 1, later * sizeof(Collapse));
    for (int i = -2; i <= 1; i++) {
        plans[ring_index(edge + i, polygon->count)].is_known = false;
    }
}

// Drops the cheapest vertices, down to `most` if it can, and also those that are not worth their price.
static bool reduce_vertices(Enclosure *enclosure, int most, Arena *arena) {
    Polygon *polygon = &enclosure->polygon;
    Collapse *plans = ARENA_ARRAY(arena, Collapse, polygon->count);
    while (plans && polygon->count > 3) {
        int edge = cheapest_edge(enclosure, plans);
        if (plans[edge].loss == INT64_MAX ||
            (polygon->count <= most && plans[edge].loss >= enclosure->price)) {
            break;
        }
        // Plans are checked for crossings only when they come first.
        if (polygon_stays_simple(*polygon, edge, 2, plans[edge].point)) {
            collapse(polygon, plans, edge);
        } else {
            plans[edge] = plan_collapse(enclosure, edge, is_valid);
        }
    }
    return plans != NULL;
}

static int divide_nearest(int number, int divisor) {
    return (number + (number < 0 ? -divisor : divisor) / 2) / divisor;
}

// Moves a vertex `step` towards its neighbour on one side, or away from it if the step is negative.
static Edit slide(const Enclosure *enclosure, int index, int side, int step) {
    Point from = enclosure->polygon.points[index];
    Point to = polygon_point(enclosure->polygon, index + side);
    int length = point_reach(from, to);
    return (Edit){index, 1,
                  bounds_clamp(box_of(enclosure), from.x + divide_nearest((to.x - from.x) * step, length),
                               from.y + divide_nearest((to.y - from.y) * step, length))};
}

// Makes the move if it saves more than `debt`.
static bool try_move(Enclosure *enclosure, Edit edit, int64_t debt) {
    if (added_area(enclosure, edit) + debt >= 0 || !is_valid(enclosure, edit)) {
        return false;
    }
    enclosure->polygon.points[edit.first] = edit.point;
    return true;
}

// An edge that rests on a pixel can still turn about it: one end gives way, and the other gains more.
static bool try_tilt(Enclosure *enclosure, int index, int side, int step) {
    Edit yield = slide(enclosure, index, -side, step);
    yield = added_area(enclosure, yield) > 0 ? yield : slide(enclosure, index, -side, -step);
    int64_t debt = added_area(enclosure, yield);
    if (debt <= 0 || !is_valid(enclosure, yield)) {
        return false;
    }
    Point *point = &enclosure->polygon.points[index];
    Point before = *point;
    *point = yield.point;
    int other = ring_index(index + side, enclosure->polygon.count);
    bool is_convex =
        point_turn(polygon_point(enclosure->polygon, other - 1), enclosure->polygon.points[other],
                   polygon_point(enclosure->polygon, other + 1)) > 0;
    int far = step + 1 + step / 4;
    if (try_move(enclosure, slide(enclosure, other, side, is_convex ? far : -far), debt)) {
        return true;
    }
    *point = before;
    return false;
}

static bool try_steps(Enclosure *enclosure, int index, int step) {
    Point point = enclosure->polygon.points[index];
    for (int i = 0; step == 1 && i < 9; i++) {
        if (try_move(enclosure, (Edit){index, 1, {point.x + i % 3 - 1, point.y + i / 3 - 1}}, 0)) {
            return true;
        }
    }
    for (int side = -1; side <= 1; side += 2) {
        if ((step > 1 && (try_move(enclosure, slide(enclosure, index, side, step), 0) ||
                          try_move(enclosure, slide(enclosure, index, side, -step), 0))) ||
            try_tilt(enclosure, index, side, step)) {
            return true;
        }
    }
    return false;
}

// Whether it moved.
static bool optimise_vertex(Enclosure *enclosure, int index) {
    Point point = enclosure->polygon.points[index];
    int room = min_int(point_reach(point, polygon_point(enclosure->polygon, index - 1)),
                       point_reach(point, polygon_point(enclosure->polygon, index + 1)));
    for (int step = max_int(room / 4, 1); step > 0; step = step > 1 ? max_int(step / 3, 1) : 0) {
        for (int i = 0; i < MOST_MOVES && try_steps(enclosure, index, step); i++) {
        }
    }
    return !point_equal(point, enclosure->polygon.points[index]);
}

// Moves vertices for as long as that saves area.
static void tighten(Enclosure *enclosure) {
    int count = enclosure->polygon.count;
    for (int i = 0, settled = 0; i < MOST_PASSES * count && settled < count; i++) {
        settled = optimise_vertex(enclosure, i % count) ? 1 : settled + 1;
    }
}

// The deepest dent in the edge that ends at `index`, of a few that are tried.
static Collapse plan_dent(const Enclosure *enclosure, int index) {
    Point from = polygon_point(enclosure->polygon, index - 1);
    Point to = enclosure->polygon.points[index];
    Point along = {to.x - from.x, to.y - from.y};
    Collapse best = {.loss = -enclosure->price};
    for (int quarter = 1; quarter <= 3; quarter++) {
        for (int share = 16; share >= 1; share /= 2) {
            Edit edit = {index,
                         0,
                         {from.x + along.x * quarter / 4 - along.y / share,
                          from.y + along.y * quarter / 4 + along.x / share}};
            int64_t loss = added_area(enclosure, edit);
            if (loss < best.loss && !is_valid(enclosure, edit)) {
                break;
            }
            best = loss < best.loss ? (Collapse){edit.point, loss, true} : best;
        }
    }
    return best;
}

// Bends edges into the hollows behind them. The polygon must have room for `most` points.
static void add_dents(Enclosure *enclosure, int most) {
    Polygon *polygon = &enclosure->polygon;
    for (int i = 0; i < polygon->count && polygon->count < most; i++) {
        Collapse dent = plan_dent(enclosure, i);
        if (dent.is_known) {
            memmove(polygon->points + i + 1, polygon->points + i,
                    (size_t)(polygon->count++ - i) * sizeof(Point));
            polygon->points[i] = dent.point;
            optimise_vertex(enclosure, i);
        }
    }
}

/* The first polygon, and the order of the steps */

enum {
    LEAST_PRICE = 4,    // doubled pixels
    PRICE_SHARE = 1000, // a vertex must also save this part of the box
    LEAST_SAVING = 50,  // and an outline this part
    SPARE_VERTICES = 4, // how far over the budget it is first tightened
};

static void measure_rows(Bitmap pixels, Span *rows) {
    for (int y = 0; y < pixels.h; y++) {
        const uint64_t *words = pixels.words + (size_t)y * pixels.stride;
        for (int x = 0; x < pixels.w; x += 64) {
            uint64_t word = words[x / 64];
            if (word) {
                rows[y] =
                    span_join(rows[y], (Span){x + __builtin_ctzll(word), x + 64 - __builtin_clzll(word)});
            }
        }
    }
}

static void measure_columns(Bitmap pixels, Span *columns) {
    for (int x = 0; x < pixels.w; x += 64) {
        uint64_t seen = 0;
        uint64_t above = 0;
        for (int y = 0; y <= pixels.h; y++) {
            uint64_t word = y < pixels.h ? pixels.words[(size_t)y * pixels.stride + x / 64] : 0;
            for (uint64_t bits = word & ~seen; bits; bits &= bits - 1) {
                columns[x + __builtin_ctzll(bits)].start = y;
            }
            for (uint64_t bits = above & ~word; bits; bits &= bits - 1) {
                columns[x + __builtin_ctzll(bits)].end = y;
            }
            seen |= word;
            above = word;
        }
    }
}

// Fills shallow hollows on the way. The first `fixed` points stay.
static void extend_side(Polygon *polygon, int fixed, Point point, int64_t shallow) {
    while (polygon->count > fixed) {
        int64_t turn =
            point_turn(polygon->points[polygon->count - 2], polygon->points[polygon->count - 1], point);
        if (turn > 0 || turn < -shallow) {
            break;
        }
        polygon->count--;
    }
    polygon->points[polygon->count++] = point;
}

// What the polygon must hold where it passes between line `at` and the one before.
static Span width_at(const Span *lines, Point box, int at, int margin) {
    Span span = {0, 0};
    for (int i = max_int(at - 1 - margin, 0); i <= min_int(at + margin, box.y - 1); i++) {
        span = span_join(span, lines[i]);
    }
    return span.end ? (Span){max_int(span.start - margin, 0), min_int(span.end + margin, box.x)} : span;
}

// Down the ends of the lines, and up their starts.
static void follow_lines(const Span *lines, Point box, int margin, int64_t shallow, Polygon *polygon) {
    for (int y = 0; y <= box.y; y++) {
        Span span = width_at(lines, box, y, margin);
        if (span.end) {
            extend_side(polygon, 1, (Point){span.end, y}, shallow);
        }
    }
    for (int y = box.y, fixed = polygon->count + 1; y >= 0; y--) {
        Span span = width_at(lines, box, y, margin);
        if (span.end) {
            extend_side(polygon, fixed, (Point){span.start, y}, shallow);
        }
    }
}

// It stays clockwise.
static void transpose(Polygon polygon) {
    for (int i = 0, j = polygon.count - 1; i <= j; i++, j--) {
        Point first = polygon.points[i];
        Point last = polygon.points[j];
        polygon.points[i] = (Point){last.y, last.x};
        polygon.points[j] = (Point){first.y, first.x};
    }
}

static bool start_enclosure(Enclosure *enclosure, bool by_columns, int margin, int most, Arena *arena) {
    Bitmap pixels = enclosure->pixels;
    Point box = by_columns ? (Point){pixels.h, pixels.w} : (Point){pixels.w, pixels.h};
    Span *lines = ARENA_ARRAY(arena, Span, box.y);
    enclosure->polygon = (Polygon){ARENA_ARRAY(arena, Point, 2 * (box.y + 1) + most + SPARE_VERTICES), 0};
    if (!lines || !enclosure->polygon.points) {
        return false;
    }
    (by_columns ? measure_columns : measure_rows)(pixels, lines);
    follow_lines(lines, box, margin, enclosure->price / 2, &enclosure->polygon);
    if (by_columns) {
        transpose(enclosure->polygon);
    }
    return reduce_vertices(enclosure, most, arena);
}

static int64_t cost_of(const Enclosure *enclosure) {
    return polygon_double_area(enclosure->polygon) + enclosure->polygon.count * enclosure->price;
}

bool enclose_pixels(Bitmap pixels, bool has_margin, int most_vertices, Arena *arena, Polygon *polygon) {
    int64_t box_area = 2 * (int64_t)pixels.w * pixels.h;
    int64_t price = LEAST_PRICE + box_area / max_int(PRICE_SHARE, most_vertices * most_vertices);
    int first_budget = most_vertices + SPARE_VERTICES;
    Enclosure enclosure = {pixels, has_margin ? SCAN_PIXEL : SCAN_PIXEL / 2, price};
    Enclosure other = enclosure;
    *polygon = (Polygon){0};
    if (!start_enclosure(&enclosure, false, has_margin, first_budget, arena) ||
        !start_enclosure(&other, true, has_margin, first_budget, arena)) {
        return false;
    }
    if (!enclosure.polygon.count) {
        return true;
    }
    enclosure = cost_of(&other) < cost_of(&enclosure) ? other : enclosure;
    add_dents(&enclosure, first_budget + SPARE_VERTICES);
    tighten(&enclosure);
    int count = enclosure.polygon.count;
    if (!reduce_vertices(&enclosure, most_vertices, arena)) {
        return false;
    }
    if (enclosure.polygon.count < count) {
        tighten(&enclosure);
    }
    if (enclosure.polygon.count <= most_vertices &&
        cost_of(&enclosure) < box_area + 4 * price - box_area / LEAST_SAVING) {
        *polygon = enclosure.polygon;
    }
    return true;
}
