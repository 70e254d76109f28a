// Sizes and rectangles of pixels. A rectangle with no width or no height is empty.
#ifndef INLAY_GEOMETRY_RECT_H
#define INLAY_GEOMETRY_RECT_H

#include "base/common.h"
#include "inlay.h"

static inline bool sizes_equal(inlay_size a, inlay_size b) {
    return a.w == b.w && a.h == b.h;
}

static inline int64_t size_area(inlay_size size) {
    return (int64_t)size.w * size.h;
}

static inline inlay_size size_turned(inlay_size size, bool turned) {
    return turned ? (inlay_size){size.h, size.w} : size;
}

static inline bool size_within(inlay_size size, inlay_size limit) {
    return size.w <= limit.w && size.h <= limit.h;
}

/** `extent`, grown to hold a rectangle of `size` at x, y. */
static inline inlay_size size_covering(inlay_size extent, int x, int y, inlay_size size) {
    return (inlay_size){max_int(extent.w, x + size.w), max_int(extent.h, y + size.h)};
}

static inline bool rects_equal(inlay_rect a, inlay_rect b) {
    return a.x == b.x && a.y == b.y && a.w == b.w && a.h == b.h;
}

static inline uint64_t rect_area(inlay_rect rect) {
    return rect.w > 0 && rect.h > 0 ? (uint64_t)rect.w * (uint64_t)rect.h : 0;
}

static inline bool rect_holds(inlay_rect rect, int x, int y) {
    return x >= rect.x && y >= rect.y && x < rect.x + rect.w && y < rect.y + rect.h;
}

/** All zero if they do not meet. */
static inline inlay_rect rect_overlap(inlay_rect a, inlay_rect b) {
    int x = max_int(a.x, b.x);
    int y = max_int(a.y, b.y);
    inlay_rect shared = {x, y, min_int(a.x + a.w, b.x + b.w) - x, min_int(a.y + a.h, b.y + b.h) - y};
    return rect_area(shared) ? shared : (inlay_rect){0};
}

/** The smallest that holds both. */
static inline inlay_rect rect_around(inlay_rect a, inlay_rect b) {
    if (!rect_area(a) || !rect_area(b)) {
        return rect_area(a) ? a : b;
    }
    int x = min_int(a.x, b.x);
    int y = min_int(a.y, b.y);
    return (inlay_rect){x, y, max_int(a.x + a.w, b.x + b.w) - x, max_int(a.y + a.h, b.y + b.h) - y};
}

/** Where the pixel at x, y lies among the rows of `rect`, which holds it. */
static inline size_t rect_index(inlay_rect rect, int x, int y) {
    return (size_t)(y - rect.y) * (size_t)rect.w + (size_t)(x - rect.x);
}

/** The least rectangle of whole cells that holds one which has no negative coordinate. */
static inline inlay_rect rect_in_whole_cells(inlay_rect rect, int cell) {
    int left = rect.x / cell * cell;
    int top = rect.y / cell * cell;
    return (inlay_rect){left, top, round_up(rect.x + rect.w, cell) - left,
                        round_up(rect.y + rect.h, cell) - top};
}

#endif
