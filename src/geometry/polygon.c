// Exact tests on polygons, their hulls, and simplifying and cutting them up.
#include "geometry/polygon.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static Bounds segment_bounds(Point a, Point b) {
    return bounds_with((Bounds){a, a}, b);
}

static int side_of(Point a, Point b, Point point) {
    int64_t turn = point_turn(a, b, point);
    return (turn > 0) - (turn < 0);
}

bool triangle_holds(Point a, Point b, Point c, Point point) {
    if (!bounds_hold(bounds_with(segment_bounds(a, b), c), point)) {
        return false;
    }
    int first = side_of(a, b, point);
    int second = side_of(b, c, point);
    int third = side_of(c, a, point);
    return first * second >= 0 && second * third >= 0 && third * first >= 0;
}

// Whether the segments a-b and c-d have any point in common.
static bool segments_meet(Point a, Point b, Point c, Point d) {
    Bounds first = segment_bounds(a, b);
    Bounds second = segment_bounds(c, d);
    if (first.high.x < second.low.x || second.high.x < first.low.x || first.high.y < second.low.y ||
        second.high.y < first.low.y) {
        return false;
    }
    return side_of(a, b, c) * side_of(a, b, d) <= 0 && side_of(c, d, a) * side_of(c, d, b) <= 0;
}

// Whether the path a-b-c stands still, or runs back along itself.
static bool path_doubles_back(Point a, Point b, Point c) {
    return point_turn(a, b, c) == 0 &&
           (int64_t)(b.x - a.x) * (c.x - b.x) + (int64_t)(b.y - a.y) * (c.y - b.y) <= 0;
}

bool polygon_stays_simple(Polygon polygon, int first, int span, Point point) {
    Point before = polygon_point(polygon, first - 1);
    int next = ring_index(first + span, polygon.count);
    Point after = polygon.points[next];
    if (path_doubles_back(before, point, after) ||
        path_doubles_back(polygon_point(polygon, first - 2), before, point) ||
        path_doubles_back(point, after, polygon_point(polygon, next + 1))) {
        return false;
    }
    int other_count = polygon.count - span - 1;
    for (int i = 0; i < other_count; i++) {
        Point from = polygon_point(polygon, next + i);
        Point to = polygon_point(polygon, next + i + 1);
        if ((i < other_count - 1 && segments_meet(before, point, from, to)) ||
            (i > 0 && segments_meet(point, after, from, to))) {
            return false;
        }
    }
    return true;
}

int64_t polygon_double_area(Polygon polygon) {
    int64_t area = 0;
    for (int i = 2; i < polygon.count; i++) {
        area += point_turn(polygon.points[0], polygon.points[i - 1], polygon.points[i]);
    }
    return area;
}

Bounds polygon_bounds(Polygon polygon) {
    Bounds bounds = {polygon.points[0], polygon.points[0]};
    for (int i = 1; i < polygon.count; i++) {
        bounds = bounds_with(bounds, polygon.points[i]);
    }
    return bounds;
}

static int compare_points(const void *first, const void *second) {
    const Point *a = first;
    const Point *b = second;
    return a->x != b->x ? a->x - b->x : a->y - b->y;
}

// The first `fixed` points stay, whatever comes.
static void extend_chain(Polygon *chain, int fixed, Point point) {
    while (chain->count > fixed &&
           point_turn(chain->points[chain->count - 2], chain->points[chain->count - 1], point) <= 0) {
        chain->count--;
    }
    chain->points[chain->count++] = point;
}

// The monotone chain (Andrew, 1979).
bool polygon_hull(Polygon polygon, Arena *arena, Polygon *hull) {
    Point *sorted = arena_copy(arena, polygon.points, polygon.count * sizeof(Point));
    *hull = (Polygon){ARENA_ARRAY(arena, Point, (size_t)polygon.count * 2), 0};
    if (!sorted || !hull->points) {
        return false;
    }
    qsort(sorted, polygon.count, sizeof(Point), compare_points);
    for (int i = 0; i < polygon.count; i++) {
        extend_chain(hull, 1, sorted[i]);
    }
    int upper_count = hull->count;
    for (int i = polygon.count - 2; i >= 0; i--) {
        extend_chain(hull, upper_count, sorted[i]);
    }
    hull->count--;
    return true;
}

/* Simplifying */

/** A vertex's neighbours, in a polygon that is losing vertices. */
typedef struct Link {
    int previous, next;
} Link;

static void links_remove(Link *links, int index) {
    links[links[index].previous].next = links[index].next;
    links[links[index].next].previous = links[index].previous;
}

static Link *links_create(int count, Arena *arena) {
    Link *links = ARENA_ARRAY(arena, Link, count);
    for (int i = 0; links && i < count; i++) {
        links[i] = (Link){ring_index(i - 1, count), ring_index(i + 1, count)};
    }
    return links;
}

// The vertex with the smallest triangle goes first (Visvalingam and Whyatt, 1993), unless that triangle holds
// another vertex: only then could the new edge cross an old one.

enum { NONE = -1 };

/** Added to the cost of a vertex outside the tolerance, which puts it after all those inside. */
static const int64_t OUT_OF_TOLERANCE = (int64_t)1 << 60;

typedef struct Candidate {
    int64_t cost;
    int vertex;
} Candidate;

typedef struct Simplifier {
    const Point *points;
    Link *links;
    int64_t *costs; /**< NONE once a vertex has gone. */
    int count, first, tolerance;
    int64_t double_area;
    Candidate *heap; /**< An entry whose cost is out of date is skipped. */
    int heap_size;
    // A grid of square cells, each with a list of its vertices.
    Bounds bounds;
    int cell_shift, columns;
    int *first_in_cell, *next_in_cell;
} Simplifier;

static bool comes_before(Candidate a, Candidate b) {
    return a.cost != b.cost ? a.cost < b.cost : a.vertex < b.vertex;
}

static void heap_push(Simplifier *work, Candidate candidate) {
    int at = work->heap_size++;
    for (; at > 0 && comes_before(candidate, work->heap[(at - 1) / 2]); at = (at - 1) / 2) {
        work->heap[at] = work->heap[(at - 1) / 2];
    }
    work->heap[at] = candidate;
}

static Candidate heap_pop(Simplifier *work) {
    Candidate top = work->heap[0];
    Candidate last = work->heap[--work->heap_size];
    int at = 0;
    for (int child = 1; child < work->heap_size; child = at * 2 + 1) {
        child += child + 1 < work->heap_size && comes_before(work->heap[child + 1], work->heap[child]);
        if (!comes_before(work->heap[child], last)) {
            break;
        }
        work->heap[at] = work->heap[child];
        at = child;
    }
    work->heap[at] = last;
    return top;
}

static int64_t turn_at(const Simplifier *work, int vertex) {
    Link link = work->links[vertex];
    return point_turn(work->points[link.previous], work->points[vertex], work->points[link.next]);
}

static void offer(Simplifier *work, int vertex) {
    Point before = work->points[work->links[vertex].previous];
    Point after = work->points[work->links[vertex].next];
    int64_t area = llabs(turn_at(work, vertex));
    int64_t base = point_reach(before, after);
    // In a thin shape, even a low triangle is much of the whole.
    bool is_slight = area < base * work->tolerance && area * 12 <= work->double_area;
    work->costs[vertex] = is_slight ? area : area + OUT_OF_TOLERANCE;
    heap_push(work, (Candidate){work->costs[vertex], vertex});
}

static Point cell_of(const Simplifier *work, Point point) {
    return (Point){(point.x - work->bounds.low.x) >> work->cell_shift,
                   (point.y - work->bounds.low.y) >> work->cell_shift};
}

// Sizes the grid to the vertices that are left, and gives those that were blocked another chance.
static void start_round(Simplifier *work) {
    Point last = cell_of(work, work->bounds.high);
    while ((int64_t)(last.x + 1) * (last.y + 1) > work->count) {
        work->cell_shift++;
        last = cell_of(work, work->bounds.high);
    }
    work->columns = last.x + 1;
    memset(work->first_in_cell, NONE, work->count * sizeof(int));
    work->heap_size = 0;
    for (int i = 0, vertex = work->first; i < work->count; i++, vertex = work->links[vertex].next) {
        Point cell = cell_of(work, work->points[vertex]);
        int *first = &work->first_in_cell[cell.y * work->columns + cell.x];
        work->next_in_cell[vertex] = *first;
        *first = vertex;
        offer(work, vertex);
    }
}

static bool is_blocked(const Simplifier *work, int vertex) {
    Link link = work->links[vertex];
    Point a = work->points[link.previous];
    Point b = work->points[vertex];
    Point c = work->points[link.next];
    Bounds bounds = bounds_with(bounds_with((Bounds){a, a}, b), c);
    Point low = cell_of(work, bounds.low);
    Point high = cell_of(work, bounds.high);
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            int other = work->first_in_cell[y * work->columns + x];
            for (; other != NONE; other = work->next_in_cell[other]) {
                if (bounds_hold(bounds, work->points[other]) && work->costs[other] != NONE &&
                    other != vertex && other != link.previous && other != link.next &&
                    triangle_holds(a, b, c, work->points[other])) {
                    return true;
                }
            }
        }
    }
    return false;
}

static void remove_vertex(Simplifier *work, int vertex) {
    Link link = work->links[vertex];
    work->double_area -= turn_at(work, vertex);
    work->costs[vertex] = NONE;
    work->count--;
    work->first = link.next;
    links_remove(work->links, vertex);
    offer(work, link.previous);
    offer(work, link.next);
}

// Removes up to half of the vertices. False once there is no more to do.
static bool run_round(Simplifier *work, int most) {
    int start_count = work->count;
    start_round(work);
    while (work->heap_size && work->count > max_int(3, start_count / 2)) {
        Candidate next = heap_pop(work);
        if (next.cost != work->costs[next.vertex]) {
            continue;
        }
        if (next.cost >= OUT_OF_TOLERANCE && work->count <= most) {
            return false;
        }
        if (next.cost == 0 || !is_blocked(work, next.vertex)) {
            remove_vertex(work, next.vertex);
        }
    }
    return work->count < start_count;
}

bool polygon_simplify(Polygon *polygon, int most, int tolerance, const Allocator *allocator) {
    assert(most >= 3);
    Arena arena = {allocator};
    size_t count = polygon->count;
    Simplifier work = {
        .points = polygon->points,
        .links = links_create(polygon->count, &arena),
        .costs = ARENA_ARRAY(&arena, int64_t, count),
        .count = polygon->count,
        .tolerance = tolerance,
        .double_area = polygon_double_area(*polygon),
        .heap = ARENA_ARRAY(&arena, Candidate, count * 2),
        .bounds = polygon_bounds(*polygon),
        .first_in_cell = ARENA_ARRAY(&arena, int, count),
        .next_in_cell = ARENA_ARRAY(&arena, int, count),
    };
    bool has_memory = work.links && work.costs && work.heap && work.first_in_cell && work.next_in_cell;
    if (has_memory) {
        while (run_round(&work, most)) {
        }
        polygon->count = 0;
        for (size_t i = 0; i < count; i++) {
            if (work.costs[i] != NONE) {
                polygon->points[polygon->count++] = polygon->points[i];
            }
        }
    }
    arena_free(&arena);
    return has_memory;
}

/* Triangles */

// Ear clipping (Meisters, 1975). Short cuts that take off much go first, which avoids slivers.

enum { MOST_THINNESS = 1 << 16 }; // keeps costs from overflowing

// Of the cut that takes off `tip`; INT64_MAX if it would leave the polygon.
static int64_t cut_cost(Polygon polygon, const Link *links, int tip) {
    Link link = links[tip];
    Point before = polygon.points[link.previous];
    Point after = polygon.points[link.next];
    int64_t area = point_turn(before, polygon.points[tip], after);
    if (area <= 0) {
        return INT64_MAX;
    }
    for (int other = links[link.next].next; other != link.previous; other = links[other].next) {
        if (triangle_holds(before, polygon.points[tip], after, polygon.points[other])) {
            return INT64_MAX;
        }
    }
    int64_t length = point_distance_squared(before, after);
    int64_t thinness = length * 16 / area;
    return length * (thinness < MOST_THINNESS ? thinness + 1 : MOST_THINNESS);
}

Triangle *polygon_triangulate(Polygon polygon, Arena *arena) {
    assert(polygon.count >= 3);
    Triangle *triangles = ARENA_ARRAY(arena, Triangle, polygon.count - 2);
    Link *links = links_create(polygon.count, arena);
    int64_t *cuts = ARENA_ARRAY(arena, int64_t, polygon.count);
    if (!triangles || !links || !cuts) {
        return NULL;
    }
    for (int i = 0; i < polygon.count; i++) {
        cuts[i] = cut_cost(polygon, links, i);
    }
    for (int made = 0, start = 0; made < polygon.count - 2; made++) {
        int tip = start;
        for (int i = links[start].next; i != start; i = links[i].next) {
            tip = cuts[i] < cuts[tip] ? i : tip;
        }
        Link link = links[tip];
        triangles[made] = (Triangle){{link.previous, tip, link.next}};
        links_remove(links, tip);
        cuts[link.previous] = cut_cost(polygon, links, link.previous);
        cuts[link.next] = cut_cost(polygon, links, link.next);
        start = link.next;
    }
    return triangles;
}

/* Convex parts */

// Triangles are joined wherever the result stays convex (Hertel and Mehlhorn, 1983).

// Adds `other`, whose last edge is the one that ends at part->points[at], if the two make a fit part.
static bool try_join(Polygon *part, int at, Polygon other) {
    int added = other.count - 2;
    if (part->count + added > CONVEX_PART_MOST_VERTICES ||
        point_turn(polygon_point(*part, at - 2), other.points[0], other.points[1]) <= 0 ||
        point_turn(other.points[added], polygon_point(*part, at), polygon_point(*part, at + 1)) <= 0) {
        return false;
    }
    for (int i = part->count - 1; i >= at; i--) {
        part->points[i + added] = part->points[i];
    }
    for (int i = 0; i < added; i++) {
        part->points[at + i] = other.points[i + 1];
    }
    part->count += added;
    return true;
}

int polygon_convex_parts(Polygon polygon, Arena *arena, Polygon *parts) {
    const Triangle *triangles = polygon_triangulate(polygon, arena);
    // For each vertex, the part beyond the cut that starts there; empty for an edge of the polygon.
    Polygon *beyond = ARENA_ARRAY(arena, Polygon, polygon.count);
    Point *room = ARENA_ARRAY(arena, Point, (size_t)polygon.count * CONVEX_PART_MOST_VERTICES);
    if (!triangles || !beyond || !room) {
        return 0;
    }
    int part_count = 0;
    Polygon part = {0};
    for (int i = 0; i < polygon.count - 2; i++, room += CONVEX_PART_MOST_VERTICES) {
        const int *corners = triangles[i].corners;
        part = (Polygon){room, 3};
        for (int corner = 0; corner < 3; corner++) {
            part.points[corner] = polygon.points[corners[corner]];
        }
        for (int side = i == polygon.count - 3 ? 2 : 1; side >= 0; side--) {
            Polygon other = beyond[corners[side]];
            if (other.count && !try_join(&part, side + 1, other)) {
                parts[part_count++] = other;
            }
        }
        beyond[corners[0]] = part;
    }
    parts[part_count++] = part;
    return part_count;
}
