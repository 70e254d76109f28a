// The pixels that lie near triangles, row by row. The triangles' corners are corners of pixels.
#ifndef INLAY_GEOMETRY_SCAN_H
#define INLAY_GEOMETRY_SCAN_H

#include "geometry/polygon.h"

/** A reach is in these parts of a pixel. Half a pixel finds exactly the pixels that a triangle overlaps. */
enum { SCAN_PIXEL = 64 };

/** Part of a row, without its end. */
typedef struct Span {
    int start, end;
} Span;

/** The least that holds both. One that ends at 0 is empty. */
static inline Span span_join(Span a, Span b) {
    return !a.end ? b : !b.end ? a : (Span){min_int(a.start, b.start), max_int(a.end, b.end)};
}

/** Where an edge crosses a row: a whole number and a fraction, which step exactly. */
typedef struct ScanEdge {
    int64_t whole, part, divisor, whole_step, part_step;
    int side; /**< Below zero if it starts rows, above if it ends them. */
} ScanEdge;

typedef struct Scan {
    Span columns;
    Span rows; /**< Those that are still to come. */
    ScanEdge edges[3];
} Scan;

/** For the pixels whose centres are nearer than `reach` to the triangle, along both axes. It is not flat. */
Scan scan_start(Point a, Point b, Point c, int reach);

/** Takes the first of its rows. The span may be empty. */
static inline Span scan_next(Scan *scan) {
    int64_t start = scan->columns.start;
    int64_t end = scan->columns.end;
    for (ScanEdge *edge = scan->edges; edge < scan->edges + 3; edge++) {
        start = edge->side < 0 && edge->whole > start ? edge->whole : start;
        end = edge->side > 0 && edge->whole < end ? edge->whole : end;
        edge->part += edge->part_step;
        bool carries = edge->part >= edge->divisor;
        edge->part -= carries ? edge->divisor : 0;
        edge->whole += edge->whole_step + carries;
    }
    scan->rows.start++;
    return start < end ? (Span){(int)start, (int)end} : (Span){0, 0};
}

/** Some pixels of a box. */
typedef struct Mask {
    int top, row_count;
    int *row_starts; /**< Where each row starts in `spans`, and then where the last ends. */
    Span *spans;     /**< Left to right; they do not touch. */
} Mask;

/** The pixels within `reach` of a triangulated polygon. False if memory runs out. */
bool mask_create(Polygon polygon, const Triangle *triangles, int reach, Arena *arena, Mask *mask);

static inline size_t mask_span_count(const Mask *mask) {
    return (size_t)mask->row_starts[mask->row_count];
}

#endif
