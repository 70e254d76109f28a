// Each island's border is thinned to a few vertices more than the budget. The islands then give up whichever
// vertex costs the least overlap with the art, one at a time, while the others move to make up for it.
#include "image/outline.h"

#include "geometry/convex_parts.h"
#include "geometry/fit.h"
#include "geometry/simplify.h"
#include "image/islands.h"

#include <stdlib.h>

typedef struct Tracing {
    Arena scratch;
    Islands islands;
    Fit *fits;
    int fit_count;
} Tracing;

// Leaves the fit some vertices to choose from.
static bool start_fit(Fit *fit, const Region *region, Polygon polygon, int budget, Arena *scratch) {
    return polygon_simplify(&polygon, budget + budget / 2 + 4, REGION_PIXEL) &&
           fit_start(fit, region, polygon, scratch);
}

// A vertex has to earn half a pixel, or more in a large island and less in a tiny one.
static int64_t least_worth(const Region *region) {
    int64_t half_pixel = REGION_PIXEL_AREA / 2;
    if (region->area / 32 < half_pixel) {
        return region->area / 32;
    }
    return region->area / 4096 > half_pixel ? region->area / 4096 : half_pixel;
}

// Takes out a vertex, or a whole island if its vertices earn less. False if all should stay.
static bool shed_cheapest(Fit *fits, int *fit_count, int budget) {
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
    while (shed_cheapest(fits, &fit_count, budget)) {
    }
    do {
        for (int i = 0; i < fit_count; i++) {
            fit_polish(&fits[i]);
        }
    } while (shed_cheapest(fits, &fit_count, budget));
    return fit_count;
}

// Fitting can bend a straight edge by less than a pixel to follow its staircase.
static bool straighten(Fit *fit, Arena *scratch) {
    int count = fit->polygon.count;
    Polygon polygon = fit->polygon;
    if (!polygon_simplify(&polygon, count, REGION_PIXEL)) {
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
        // An island seldom earns more vertices than a larger one does.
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
    Tracing tracing = {0};
    bool has_memory = image_find_islands(image, budget / 3, &tracing.scratch, &tracing.islands);
    if (has_memory && tracing.islands.count) {
        has_memory = fit_islands(&tracing, budget) && publish_all(&tracing, budget, origin, arena, result);
    }
    arena_free(&tracing.scratch);
    return has_memory;
}
