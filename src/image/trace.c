// Finds the solid pixels of a sprite, as opposed to its shadows and glows, and from them its feet and
// outlines.
#include "image/trace.h"
#include "geometry/fit.h"
#include "geometry/polygon.h"
#include "image/pixel.h"

#include <stdlib.h>
#include <string.h>

/* Solid pixels */

enum { ALPHA_LEVELS = 256 };

// The highest alpha that a sixteenth of the sprite's mass reaches, so a ghost's opaque eyes do not set it.
static unsigned body_alpha(const uint64_t *counts) {
    uint64_t total = 0;
    for (unsigned alpha = 1; alpha < ALPHA_LEVELS; alpha++) {
        total += counts[alpha] * alpha;
    }
    uint64_t mass = 0;
    for (unsigned alpha = ALPHA_LEVELS - 1; alpha > 0; alpha--) {
        mass += counts[alpha] * alpha;
        if (mass * 16 > total) {
            return alpha;
        }
    }
    return 0;
}

static uint64_t count_from(const uint64_t *counts, unsigned least) {
    uint64_t count = 0;
    for (unsigned alpha = least; alpha < ALPHA_LEVELS; alpha++) {
        count += counts[alpha];
    }
    return count;
}

// The least alpha that counts as solid. Some pixel reaches it, unless nothing is visible: it is then 0.
static unsigned image_solid_alpha(Image image) {
    uint64_t counts[ALPHA_LEVELS] = {0};
    const Pixel *end = image.pixels + image_area(image);
    // By runs, since adding to one counter again and again stalls the processor.
    for (const Pixel *pixel = image.pixels; pixel < end;) {
        const Pixel *start = pixel;
        while (pixel < end && pixel_alpha(*pixel) == pixel_alpha(*start)) {
            pixel++;
        }
        counts[pixel_alpha(*start)] += pixel - start;
    }
    unsigned body = body_alpha(counts);
    unsigned above_shadows = body - body * 3 / 16;
    // A body has one even alpha. Smoke and sparks only fade, and their edge is where they have half faded.
    bool is_even = count_from(counts, body - body / 32) * 3 >= count_from(counts, above_shadows) * 2;
    return is_even ? above_shadows : (body + 1) / 2;
}

/* Pivots */

bool image_find_feet(Image image, inlay_vector *feet) {
    unsigned solid = image_solid_alpha(image);
    for (int y = image.h - 1; solid && y >= 0; y--) {
        const Pixel *row = image.pixels + (size_t)y * image.w;
        int left = 0;
        int right = image.w;
        while (left < right && pixel_alpha(row[left]) < solid) {
            left++;
        }
        while (left < right && pixel_alpha(row[right - 1]) < solid) {
            right--;
        }
        if (left < right) {
            *feet = (inlay_vector){(left + right) / 2.0, y + 1};
            return true;
        }
    }
    return false;
}

// Rounded to a binary fraction, so that adding a whole number of pixels to it is exact.
static double mean_position(uint64_t moment, uint64_t mass) {
    const uint64_t steps = 256;
    uint64_t rounded = (moment * steps + mass / 2) / mass;
    return (double)rounded / (double)steps + 0.5;
}

bool image_find_centroid(Image image, inlay_vector *centroid) {
    uint64_t mass = 0;
    uint64_t moment_x = 0;
    uint64_t moment_y = 0;
    for (int y = 0; y < image.h; y++) {
        const Pixel *row = image.pixels + (size_t)y * image.w;
        uint64_t row_mass = 0;
        for (int x = 0; x < image.w; x++) {
            row_mass += pixel_alpha(row[x]);
            moment_x += (uint64_t)pixel_alpha(row[x]) * x;
        }
        mass += row_mass;
        moment_y += row_mass * y;
    }
    if (!mass) {
        return false;
    }
    *centroid = (inlay_vector){mean_position(moment_x, mass), mean_position(moment_y, mass)};
    return true;
}

/* The borders of islands of solid pixels. Pixels that touch at a corner are one island */

typedef struct Island {
    Region region;  /**< With its holes filled. */
    Polygon border; /**< Simple, with staircases of pixels drawn as slopes. */
} Island;

typedef struct Islands {
    Island *items; /**< Largest first. */
    int count;
    int scale; /**< Image pixels along one of theirs: above 1 if the art was too intricate to trace whole. */
} Islands;

enum {
    SPECK_RATIO = 128,       // an island this many times smaller than the largest is a speck
    LONGEST_BORDER = 1 << 15 // in pixels, on top of two laps of the image
};

enum { SOLID = 1, BORDER_ON_LEFT = 2 };

/** A byte for each pixel, with a clear frame round them all. */
typedef struct Grid {
    uint8_t *cells; /**< The top-left pixel's. */
    ptrdiff_t stride;
    int w, h;
} Grid;

typedef struct Border {
    Point start; /**< The top-left corner of the island's first pixel. */
    int64_t area, length;
    int corner_count;
} Border;

/** The largest so far, in order. */
typedef struct Ranking {
    Border *borders;
    int count, most;
} Ranking;

static void fill_grid(Grid grid, Image image, unsigned solid) {
    for (int y = 0; y < grid.h; y++) {
        const Pixel *pixels = image.pixels + (size_t)y * image.w;
        uint8_t *row = grid.cells + y * grid.stride;
        for (int x = 0; x < grid.w; x++) {
            row[x] = pixel_alpha(pixels[x]) >= solid;
        }
    }
}

// A cell is solid if any of its four was. An odd last row or column goes, so nothing lies outside the image.
static void halve_grid(Grid *grid) {
    grid->w /= 2;
    grid->h /= 2;
    for (int y = 0; y < grid->h; y++) {
        uint8_t *row = grid->cells + y * grid->stride;
        const uint8_t *pair = row + y * grid->stride;
        for (int x = 0; x < grid->w; x++, pair += 2) {
            row[x] = (pair[0] | pair[1] | pair[grid->stride] | pair[grid->stride + 1]) & SOLID;
        }
        row[grid->w] = 0;
    }
    memset(grid->cells + grid->h * grid->stride, 0, grid->w + 1);
}

// Walks clockwise round an island and marks its upright sides. `corners` may be NULL.
static Border follow_border(Grid grid, Point start, Point *corners) {
    static const Point headings[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const ptrdiff_t ahead_right[] = {0, -1, -1 - grid.stride, -grid.stride};
    Border border = {start};
    Point at = start;
    int heading = 0;
    do {
        at = (Point){at.x + headings[heading].x, at.y + headings[heading].y};
        uint8_t *cell = grid.cells + at.y * grid.stride + at.x;
        if (headings[heading].y) {
            cell[headings[heading].y > 0 ? -grid.stride : 0] |= BORDER_ON_LEFT;
        }
        border.area += at.x * headings[heading].y;
        border.length++;
        int left = (heading + 3) % 4;
        if (cell[ahead_right[left]] & SOLID) {
            heading = left;
        } else if (cell[ahead_right[heading]] & SOLID) {
            continue;
        } else {
            heading = (heading + 1) % 4;
        }
        if (corners) {
            corners[border.corner_count] = (Point){at.x * REGION_PIXEL, at.y * REGION_PIXEL};
        }
        border.corner_count++;
    } while (!point_equal(at, start));
    return border;
}

static void rank_border(Ranking *ranking, Border border) {
    if (ranking->count == ranking->most && border.area <= ranking->borders[ranking->count - 1].area) {
        return;
    }
    ranking->count = min_int(ranking->count + 1, ranking->most);
    int at = ranking->count - 1;
    for (; at > 0 && ranking->borders[at - 1].area < border.area; at--) {
        ranking->borders[at] = ranking->borders[at - 1];
    }
    ranking->borders[at] = border;
}

// Whatever lies between two marked sides is inside an island, so holes and their contents are never seen.
static void find_borders(Grid grid, Ranking *ranking) {
    ranking->count = 0;
    for (int y = 0; y < grid.h; y++) {
        const uint8_t *row = grid.cells + y * grid.stride;
        for (int x = 0; x < grid.w; x++) {
            if (!row[x]) {
                continue;
            }
            if (!(row[x] & BORDER_ON_LEFT)) {
                rank_border(ranking, follow_border(grid, (Point){x, y}, NULL));
            }
            do {
                x++;
            } while (!(row[x] & BORDER_ON_LEFT));
        }
    }
    while (ranking->count &&
           ranking->borders[ranking->count - 1].area * SPECK_RATIO < ranking->borders[0].area) {
        ranking->count--;
    }
}

static bool is_too_intricate(Grid grid, const Ranking *ranking) {
    int64_t length = 0;
    for (int i = 0; i < ranking->count; i++) {
        length += ranking->borders[i].length;
    }
    return length > LONGEST_BORDER + 4 * (grid.w + grid.h) && grid.w > 1 && grid.h > 1;
}

static bool is_convex(Polygon corners, int index) {
    return point_turn(polygon_point(corners, index - 1), polygon_point(corners, index),
                      polygon_point(corners, index + 1)) > 0;
}

// Whether the side that leaves a corner is one pixel long, between a left turn and a right turn.
static bool is_step(Polygon corners, int index) {
    return point_distance_squared(polygon_point(corners, index), polygon_point(corners, index + 1)) ==
               REGION_PIXEL * REGION_PIXEL &&
           is_convex(corners, index) != is_convex(corners, index + 1);
}

static int sign_of(int value) {
    return (value > 0) - (value < 0);
}

// Where pixels touch only at a corner, the border passes twice. Each pass gives way into its clear pixel.
static Point avoid_pinch(Grid grid, Polygon corners, int index) {
    Point corner = corners.points[index];
    const uint8_t *cell = grid.cells + corner.y / REGION_PIXEL * grid.stride + corner.x / REGION_PIXEL;
    if ((cell[0] ^ cell[-1] ^ cell[-grid.stride] ^ cell[-grid.stride - 1]) & SOLID) {
        return corner;
    }
    Point before = polygon_point(corners, index - 1);
    Point after = polygon_point(corners, index + 1);
    return (Point){corner.x + sign_of(before.x + after.x - 2 * corner.x),
                   corner.y + sign_of(before.y + after.y - 2 * corner.y)};
}

// The middles of a staircase's steps lie on the line that it was drawn from.
static void smooth_border(Grid grid, Polygon corners, Polygon *border) {
    bool follows_step = is_step(corners, corners.count - 1);
    for (int i = 0; i < corners.count; i++) {
        bool starts_step = is_step(corners, i);
        if (starts_step) {
            Point from = corners.points[i];
            Point to = polygon_point(corners, i + 1);
            border->points[border->count++] = (Point){(from.x + to.x) / 2, (from.y + to.y) / 2};
        } else if (!follows_step) {
            border->points[border->count++] = avoid_pinch(grid, corners, i);
        }
        follows_step = starts_step;
    }
}

static bool trace_island(Grid grid, Border border, Arena *arena, Island *island) {
    Polygon corners = {ARENA_ARRAY(arena, Point, border.corner_count), border.corner_count};
    island->border = (Polygon){ARENA_ARRAY(arena, Point, border.corner_count), 0};
    if (!corners.points || !island->border.points) {
        return false;
    }
    follow_border(grid, border.start, corners.points);
    smooth_border(grid, corners, &island->border);
    return region_create(corners, arena, &island->region);
}

static bool trace_islands(Grid grid, int most, Arena *arena, Islands *islands) {
    Ranking ranking = {ARENA_ARRAY(arena, Border, most), 0, most};
    islands->items = ARENA_ARRAY(arena, Island, most);
    if (!ranking.borders || !islands->items) {
        return false;
    }
    find_borders(grid, &ranking);
    while (is_too_intricate(grid, &ranking)) {
        halve_grid(&grid);
        islands->scale *= 2;
        find_borders(grid, &ranking);
    }
    for (; islands->count < ranking.count; islands->count++) {
        if (!trace_island(grid, ranking.borders[islands->count], arena, &islands->items[islands->count])) {
            return false;
        }
    }
    return true;
}

// Finds up to `most` islands, leaving out specks. False if memory runs out.
static bool image_find_islands(Image image, int most, Arena *arena, Islands *islands) {
    *islands = (Islands){.scale = 1};
    unsigned solid = image_solid_alpha(image);
    if (!solid) {
        return true;
    }
    ptrdiff_t stride = image.w + 2;
    uint8_t *framed = memory_zeroed(arena->allocator, (size_t)image.h + 2, stride);
    if (!framed) {
        return false;
    }
    Grid grid = {framed + stride + 1, stride, image.w, image.h};
    fill_grid(grid, image, solid);
    bool has_memory = trace_islands(grid, most, arena, islands);
    memory_free(arena->allocator, framed);
    return has_memory;
}

/* Outlines */

// Each island's border is thinned to a few vertices more than the budget. The islands then give up whichever
// vertex costs the least overlap with the art, one at a time, while the others move to make up for it.

typedef struct Tracing {
    Arena scratch;
    Islands islands;
    Fit *fits;
    int fit_count;
} Tracing;

// Leaves the fit some vertices to choose from.
static bool start_fit(Fit *fit, const Region *region, Polygon polygon, int budget, Arena *scratch) {
    return polygon_simplify(&polygon, budget + budget / 2 + 4, REGION_PIXEL, scratch->allocator) &&
           fit_start(fit, region, polygon, scratch);
}

// A vertex must gain half a pixel of overlap, or more in a large island and less in a tiny one.
static int64_t least_worth(const Region *region) {
    int64_t half_pixel = REGION_PIXEL_AREA / 2;
    if (region->area / 32 < half_pixel) {
        return region->area / 32;
    }
    return region->area / 4096 > half_pixel ? region->area / 4096 : half_pixel;
}

// Takes out a vertex, or a whole island if its vertices gain less. False if all should stay.
static bool drop_cheapest(Fit *fits, int *fit_count, int budget) {
    int vertex_count = 0;
    int chosen = 0;
    Merge best = {.loss = INT64_MAX};
    for (int i = 0; i < *fit_count; i++) {
        vertex_count += fits[i].polygon.count;
        Merge merge = fit_cheapest_merge(&fits[i]);
        if (merge.loss < best.loss) {
            best = merge;
            chosen = i;
        }
    }
    bool is_over = vertex_count > budget;
    Fit *smallest = &fits[*fit_count - 1];
    if (is_over && *fit_count > 1 && fit_worth(smallest) / smallest->polygon.count < best.loss) {
        --*fit_count;
        return true;
    }
    if (best.loss == INT64_MAX || (!is_over && best.loss >= least_worth(fits[chosen].region))) {
        return false;
    }
    fit_merge(&fits[chosen], best);
    return true;
}

// Returns how many of the islands are left.
static int fit_to_budget(Fit *fits, int fit_count, int budget) {
    while (drop_cheapest(fits, &fit_count, budget)) {
    }
    do {
        for (int i = 0; i < fit_count; i++) {
            fit_optimise(&fits[i]);
        }
    } while (drop_cheapest(fits, &fit_count, budget));
    return fit_count;
}

// Fitting can bend a straight edge by less than a pixel to follow its staircase.
static bool straighten(Fit *fit, Arena *scratch) {
    int count = fit->polygon.count;
    Polygon polygon = fit->polygon;
    if (!polygon_simplify(&polygon, count, REGION_PIXEL, scratch->allocator)) {
        return false;
    }
    if (polygon.count == count) {
        return true;
    }
    if (!fit_start(fit, fit->region, polygon, scratch)) {
        return false;
    }
    fit_to_budget(fit, 1, count);
    return true;
}

// A coil or a comb that loses vertices dwindles to one strand. Its hull is then the better start.
static bool try_hull(Fit *fit, Polygon hull, int budget, Arena *scratch) {
    Fit other;
    if (!start_fit(&other, fit->region, hull, budget, scratch)) {
        return false;
    }
    if (fit_quality(&other) > fit_quality(fit)) {
        fit_to_budget(&other, 1, budget);
        if (fit_quality(&other) > fit_quality(fit)) {
            *fit = other;
        }
    }
    return true;
}

static bool fit_islands(Tracing *tracing, int budget) {
    Arena *scratch = &tracing->scratch;
    int count = tracing->islands.count;
    Polygon *hulls = ARENA_ARRAY(scratch, Polygon, count);
    Fit *fits = tracing->fits = ARENA_ARRAY(scratch, Fit, count);
    if (!hulls || !fits) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        const Island *island = &tracing->islands.items[i];
        // An island seldom needs more vertices than a larger one does.
        if (!polygon_hull(island->border, scratch, &hulls[i]) ||
            !start_fit(&fits[i], &island->region, island->border, budget / (i + 1), scratch)) {
            return false;
        }
    }
    tracing->fit_count = fit_to_budget(fits, count, budget);
    int spare = budget;
    for (int i = 0; i < tracing->fit_count; i++) {
        spare -= fits[i].polygon.count;
    }
    for (int i = 0; i < tracing->fit_count; i++) {
        spare += fits[i].polygon.count;
        if (!try_hull(&fits[i], hulls[i], spare, scratch) || !straighten(&fits[i], scratch)) {
            return false;
        }
        spare -= fits[i].polygon.count;
    }
    return true;
}

static int compare_fits(const void *first, const void *second) {
    const Fit *a = first;
    const Fit *b = second;
    if (a->area != b->area) {
        return a->area > b->area ? -1 : 1;
    }
    return (a->region > b->region) - (a->region < b->region);
}

// Each starts at the leftmost of its top vertices.
static inlay_polygon *publish(const Polygon *polygons, int count, inlay_vector origin, int scale,
                              Arena *arena) {
    inlay_polygon *published = ARENA_ARRAY(arena, inlay_polygon, count);
    double unit = (double)scale / REGION_PIXEL;
    for (int i = 0; published && i < count; i++) {
        Polygon polygon = polygons[i];
        inlay_vector *vertices = ARENA_ARRAY(arena, inlay_vector, polygon.count);
        if (!vertices) {
            return NULL;
        }
        int first = 0;
        for (int j = 1; j < polygon.count; j++) {
            Point point = polygon.points[j];
            Point top = polygon.points[first];
            first = point.y < top.y || (point.y == top.y && point.x < top.x) ? j : first;
        }
        for (int j = 0; j < polygon.count; j++) {
            Point point = polygon_point(polygon, first + j);
            vertices[j] = (inlay_vector){origin.x + point.x * unit, origin.y + point.y * unit};
        }
        published[i] = (inlay_polygon){vertices, polygon.count};
    }
    return published;
}

static bool publish_all(Tracing *tracing, int budget, inlay_vector origin, Arena *arena, Outlines *result) {
    Polygon *outlines = ARENA_ARRAY(&tracing->scratch, Polygon, tracing->fit_count);
    Polygon *parts = ARENA_ARRAY(&tracing->scratch, Polygon, budget);
    if (!outlines || !parts) {
        return false;
    }
    qsort(tracing->fits, tracing->fit_count, sizeof(Fit), compare_fits);
    int part_count = 0;
    for (int i = 0; i < tracing->fit_count; i++) {
        outlines[i] = tracing->fits[i].polygon;
        int added = polygon_convex_parts(outlines[i], &tracing->scratch, parts + part_count);
        if (!added) {
            return false;
        }
        part_count += added;
    }
    int scale = tracing->islands.scale;
    Outlines made = {publish(outlines, tracing->fit_count, origin, scale, arena), tracing->fit_count,
                     publish(parts, part_count, origin, scale, arena), part_count};
    if (!made.outlines || !made.convex_parts) {
        return false;
    }
    *result = made;
    return true;
}

bool image_trace_outlines(Image image, inlay_vector origin, int vertex_budget, Arena *arena,
                          Outlines *result) {
    *result = (Outlines){0};
    int budget = min_int(vertex_budget, OUTLINE_MOST_VERTICES); // fitting takes quadratic time
    Tracing tracing = {{arena->allocator}};
    bool has_memory = image_find_islands(image, budget / 3, &tracing.scratch, &tracing.islands);
    if (has_memory && tracing.islands.count) {
        has_memory = fit_islands(&tracing, budget) && publish_all(&tracing, budget, origin, arena, result);
    }
    arena_free(&tracing.scratch);
    return has_memory;
}
