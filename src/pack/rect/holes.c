#include "pack/rect/holes.h"

#include "base/memory.h"

#include <stdlib.h>

// Past this many the smaller half is forgotten, so that placing many pieces is not quadratic.
enum { MOST_HOLES = 8192 };

static bool overlap(inlay_rect a, inlay_rect b) {
    return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

// Whether they neither overlap nor touch. Nearly all holes are apart, but on which side cannot be predicted,
// so the four gaps share one test of their signs.
static bool are_apart(inlay_rect a, inlay_rect b) {
    return ((b.x + b.w - a.x) | (a.x + a.w - b.x) | (b.y + b.h - a.y) | (a.y + a.h - b.y)) < 0;
}

static bool lies_in_any(inlay_rect inner, const inlay_rect *first, const inlay_rect *end) {
    for (const inlay_rect *outer = first; outer < end; outer++) {
        if (outer->x <= inner.x && outer->y <= inner.y && inner.x + inner.w <= outer->x + outer->w &&
            inner.y + inner.h <= outer->y + outer->h) {
            return true;
        }
    }
    return false;
}

static bool add(Holes *holes, inlay_rect rect) {
    if (rect.w < holes->least.w || rect.h < holes->least.h) {
        return true;
    }
    if (!array_make_room(&holes->rects, &holes->capacity, holes->count, sizeof rect)) {
        return false;
    }
    holes->rects[holes->count++] = rect;
    return true;
}

static bool add_parts(Holes *holes, inlay_rect hole, inlay_rect taken) {
    int right = taken.x + taken.w;
    int bottom = taken.y + taken.h;
    return add(holes, (inlay_rect){hole.x, hole.y, taken.x - hole.x, hole.h}) &&
           add(holes, (inlay_rect){hole.x, hole.y, hole.w, taken.y - hole.y}) &&
           add(holes, (inlay_rect){right, hole.y, hole.x + hole.w - right, hole.h}) &&
           add(holes, (inlay_rect){hole.x, bottom, hole.w, hole.y + hole.h - bottom});
}

// Of the parts from `first` on, keeps those that lie in no other.
static void drop_inner_parts(Holes *holes, size_t first) {
    inlay_rect *rects = holes->rects;
    size_t kept = first;
    for (size_t i = first; i < holes->count; i++) {
        if (!lies_in_any(rects[i], rects + i + 1, rects + holes->count) &&
            !lies_in_any(rects[i], rects + first, rects + kept)) {
            rects[kept++] = rects[i];
        }
    }
    holes->count = kept;
}

static void drop_parts_within(Holes *holes, size_t first, inlay_rect outer) {
    size_t kept = first;
    for (size_t i = first; i < holes->count; i++) {
        holes->rects[kept] = holes->rects[i];
        kept += !lies_in_any(holes->rects[i], &outer, &outer + 1);
    }
    holes->count = kept;
}

// The holes before `first` are known to be out of reach. A part touches `taken`, so any hole that holds it
// does too.
static bool cut(Holes *holes, size_t first, inlay_rect taken) {
    size_t first_part = holes->count;
    size_t first_near = first_part;
    for (size_t i = first; i < first_part; i++) {
        inlay_rect hole = holes->rects[i];
        if (!are_apart(hole, taken)) {
            first_near = min_size(first_near, i);
            if (overlap(hole, taken) && !add_parts(holes, hole, taken)) {
                return false;
            }
        }
    }
    drop_inner_parts(holes, first_part);
    inlay_rect *rects = holes->rects;
    size_t kept = first_near;
    for (size_t i = first_near; i < first_part; i++) {
        if (are_apart(rects[i], taken)) {
            rects[kept++] = rects[i];
        } else if (!overlap(rects[i], taken)) {
            drop_parts_within(holes, first_part, rects[i]);
            rects[kept++] = rects[i];
        }
    }
    for (size_t i = first_part; i < holes->count; i++) {
        rects[kept++] = rects[i];
    }
    holes->count = kept;
    holes->extent = size_covering(holes->extent, taken.x, taken.y, (inlay_size){taken.w, taken.h});
    return true;
}

static int compare_places(inlay_rect a, inlay_rect b) {
    return a.y != b.y ? a.y - b.y : a.x != b.x ? a.x - b.x : a.w - b.w;
}

static int compare_tops(const void *first, const void *second) {
    return compare_places(piece_rect(*(PackRect *const *)first), piece_rect(*(PackRect *const *)second));
}

// Going down the page, only the few holes that reach the current row need a look.
bool holes_find(Holes *holes, inlay_size room, RectList placed, inlay_size least) {
    holes->least = least;
    bool done = add(holes, (inlay_rect){0, 0, room.w, room.h});
    qsort(placed.pieces, placed.count, sizeof(PackRect *), compare_tops);
    for (size_t i = 0, passed = 0; i < placed.count && done; i++) {
        inlay_rect taken = piece_rect(placed.pieces[i]);
        for (size_t j = passed; j < holes->count; j++) {
            inlay_rect hole = holes->rects[j];
            if (hole.y + hole.h < taken.y) {
                holes->rects[j] = holes->rects[passed];
                holes->rects[passed++] = hole;
            }
        }
        done = cut(holes, passed, taken);
    }
    return done;
}

static int compare_areas(const void *first, const void *second) {
    inlay_rect a = *(const inlay_rect *)first;
    inlay_rect b = *(const inlay_rect *)second;
    int64_t difference = (int64_t)b.w * b.h - (int64_t)a.w * a.h;
    return difference ? (difference > 0) - (difference < 0) : compare_places(a, b);
}

bool holes_take(Holes *holes, inlay_rect taken) {
    bool done = cut(holes, 0, taken);
    if (holes->count > MOST_HOLES) {
        qsort(holes->rects, holes->count, sizeof(inlay_rect), compare_areas);
        holes->count = MOST_HOLES / 2;
    }
    return done;
}

bool holes_copy(Holes *copy, const Holes *holes) {
    *copy = (Holes){copy->rects, 0, copy->capacity, holes->least, holes->extent};
    bool done = true;
    for (size_t i = 0; i < holes->count && done; i++) {
        done = add(copy, holes->rects[i]);
    }
    return done;
}
