// Sorting pieces into kinds, and the greedy pass over them.
#include "pack/rect/fill.h"

#include <assert.h>
#include <string.h>

static int compare_sizes(inlay_size a, inlay_size b) {
    return a.w != b.w ? b.w - a.w : b.h - a.h;
}

static int compare_kinds(const PackRect *a, const PackRect *b) {
    int order = compare_sizes(a->size, b->size);
    return order ? order : a->may_rotate - b->may_rotate;
}

static int compare_pieces(const void *first, const void *second) {
    const PackRect *a = *(PackRect *const *)first;
    const PackRect *b = *(PackRect *const *)second;
    int order = compare_kinds(a, b);
    return order ? order : (a > b) - (a < b);
}

static int compare_shapes(const void *first, const void *second) {
    const Shape *a = first;
    const Shape *b = second;
    int order = compare_sizes(a->size, b->size);
    return order ? order : a->rotated != b->rotated ? a->rotated - b->rotated : a->kind - b->kind;
}

static int compare_spots(const void *first, const void *second) {
    const Spot *a = first;
    const Spot *b = second;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

void rect_packing_copy(RectPacking *to, const RectPacking *from) {
    Spot *spots = memcpy(to->spots, from->spots, (size_t)from->count * sizeof(Spot));
    *to = *from;
    to->spots = spots;
}

void rect_packing_cut(RectPacking *to, RectPacking from, const PieceSet *set, inlay_size room,
                      bool transposed, int cut) {
    room = size_turned(room, transposed);
    rect_packing_clear(to);
    for (int i = 0; i < from.count; i++) {
        Spot spot = from.spots[i];
        inlay_rect rect = spot_rect(set, spot, transposed);
        if (rect.y + rect.h / 2 <= cut && rect.y + rect.h <= room.h && rect.x + rect.w <= room.w) {
            Shape shape = {{rect.w, rect.h}, spot.kind, spot.rotated};
            rect_packing_add(to, &shape, rect.x, rect.y, transposed);
        }
    }
}

static bool list_shapes(PieceSet *set, LayoutJob *job, Arena *arena, bool transposed) {
    Shape *shapes = JOB_ARRAY(job, arena, Shape, (size_t)set->shape_count);
    if (!shapes) {
        return false;
    }
    size_t count = 0;
    for (int kind = 0; kind < set->kind_count; kind++) {
        for (int rotated = 0; rotated <= set->kinds[kind].may_rotate; rotated++) {
            shapes[count++] =
                (Shape){size_turned(set->kinds[kind].size, rotated != transposed), kind, rotated};
        }
    }
    sort_in_place(shapes, count, sizeof(Shape), compare_shapes);
    set->shapes[transposed] = shapes;
    return true;
}

bool piece_set_create(PieceSet *set, LayoutJob *job, Arena *arena, RectList list) {
    *set = (PieceSet){.piece_count = (int)list.count};
    PackRect **sorted = JOB_ARRAY(job, arena, PackRect *, list.count);
    if (!sorted) {
        return false;
    }
    for (size_t i = 0; i < list.count; i++) {
        sorted[i] = list.pieces[i];
    }
    sort_in_place(sorted, list.count, sizeof(PackRect *), compare_pieces);
    size_t kind_count = 1;
    for (size_t i = 1; i < list.count; i++) {
        kind_count += compare_kinds(sorted[i - 1], sorted[i]) != 0;
    }
    set->kinds = JOB_ARRAY(job, arena, Kind, kind_count);
    if (!set->kinds) {
        return false;
    }
    for (size_t i = 0; i < list.count; i++) {
        if (!i || compare_kinds(sorted[i - 1], sorted[i])) {
            set->kinds[set->kind_count++] = (Kind){sorted[i]->size, sorted[i]->may_rotate, 0, sorted + i};
            set->shape_count += 1 + sorted[i]->may_rotate;
        }
        set->kinds[set->kind_count - 1].count++;
    }
    return list_shapes(set, job, arena, false) && list_shapes(set, job, arena, true);
}

void piece_set_assign(PieceSet *set, RectPacking *packing, RectList *placed) {
    assert(packing->count <= set->piece_count);
    sort_in_place(packing->spots, (size_t)packing->count, sizeof(Spot), compare_spots);
    for (int i = 0; i < packing->count; i++) {
        Spot spot = packing->spots[i];
        Kind *kind = &set->kinds[spot.kind];
        PackRect *piece = *kind->pieces++;
        kind->count--;
        piece->at = (inlay_placement){piece->at.page, spot.x, spot.y, spot.rotated};
        if (placed) {
            placed->pieces[placed->count++] = piece;
        }
    }
    set->piece_count -= packing->count;
}

/* The greedy pass */

enum { GONE = UINT16_MAX, WALL = UINT16_MAX };

// Finds the widest shape within a size: a tree of least heights over shapes that are sorted by width.
typedef struct ShapeIndex {
    const Shape *shapes;
    int count, leaves;
    uint16_t *least_height;
    int *place; // of each kind's shapes: upright, then rotated
} ShapeIndex;

// The skyline is a heap of level segments. Neighbours of one level are joined only when they are lowest.
typedef struct Edge {
    uint16_t level_before, level_after, end_after;
} Edge;

struct Greedy {
    const PieceSet *set;
    ShapeIndex indexes[2];
    int *left; // of each kind
    int pieces_left;
    uint16_t *floor_levels;
    Edge *edges;    // by x
    uint32_t *heap; // level << 16 | x
    int heap_size;
};

static void index_reset(ShapeIndex *index, const int *left) {
    uint16_t *tree = index->least_height;
    for (int i = 0; i < index->leaves; i++) {
        bool present = i < index->count && left[index->shapes[i].kind];
        tree[index->leaves + i] = present ? (uint16_t)index->shapes[i].size.h : GONE;
    }
    for (size_t node = (size_t)index->leaves - 1; node; node--) {
        tree[node] = (uint16_t)min_int(tree[2 * node], tree[2 * node + 1]);
    }
}

static void index_remove(ShapeIndex *index, int place) {
    uint16_t *tree = index->least_height;
    int node = index->leaves + place;
    for (int least = GONE; node && tree[node] != least; node /= 2) {
        tree[node] = (uint16_t)least;
        least = min_int(least, tree[node ^ 1]);
    }
}

static const Shape *index_widest(const ShapeIndex *index, int width, int height) {
    int first = 0;
    for (int count = index->count; count > 1; count -= count / 2) {
        first += index->shapes[first + count / 2 - 1].size.w > width ? count / 2 : 0;
    }
    if (index->shapes[first].size.w > width) {
        return NULL;
    }
    const uint16_t *tree = index->least_height;
    int node = index->leaves + first;
    while (tree[node] > height) {
        while (node & 1) {
            node /= 2;
        }
        if (!node++) {
            return NULL;
        }
    }
    while (node < index->leaves) {
        node *= 2;
        node += tree[node] > height;
    }
    return &index->shapes[node - index->leaves];
}

static void push_segment(Greedy *greedy, int x, int end, int level) {
    greedy->edges[x].level_after = greedy->edges[end].level_before = (uint16_t)level;
    greedy->edges[x].end_after = (uint16_t)end;
    uint32_t key = (uint32_t)level << 16 | (uint32_t)x;
    int node = ++greedy->heap_size;
    for (; node > 1 && greedy->heap[node / 2] > key; node /= 2) {
        greedy->heap[node] = greedy->heap[node / 2];
    }
    greedy->heap[node] = key;
}

// Removes the lowest segment, and returns where it ends.
static int pop_segment(Greedy *greedy) {
    uint32_t *heap = greedy->heap;
    int end = greedy->edges[heap[1] & UINT16_MAX].end_after;
    uint32_t key = heap[greedy->heap_size--];
    int node = 1;
    for (int child = 2; child <= greedy->heap_size; node = child, child *= 2) {
        child += heap[child + 1] < heap[child];
        if (key <= heap[child]) {
            break;
        }
        heap[node] = heap[child];
    }
    heap[node] = key;
    return end;
}

static void start_skyline(Greedy *greedy, int width, RectList floor) {
    Edge *edges = greedy->edges;
    int reach = list_extent(floor).w;
    uint16_t *levels = greedy->floor_levels;
    list_levels(floor, levels, reach + 1);
    greedy->heap_size = 0;
    for (int x = 0, end = 1; end <= reach; end++) {
        if (levels[end] != levels[x]) {
            push_segment(greedy, x, end, levels[x]);
            x = end;
        }
    }
    if (reach < width) {
        push_segment(greedy, reach, width, 0);
    }
    edges[0].level_before = edges[width].level_after = WALL;
}

// The tallest shape that fits, unless one fills the width or comes level with the neighbour before it.
static bool choose_shape(const Greedy *greedy, bool transposed, inlay_size gap, int step, Shape *shape) {
    const Shape *widest = index_widest(&greedy->indexes[transposed], gap.w, gap.h);
    if (!widest) {
        return false;
    }
    const ShapeIndex *by_height = &greedy->indexes[!transposed];
    const Shape *tallest = widest->size.w == gap.w ? NULL : index_widest(by_height, gap.h, gap.w);
    if (tallest && tallest->size.w > step) {
        const Shape *level = index_widest(by_height, step, gap.w);
        tallest = level && level->size.w == step ? level : tallest;
    }
    bool leaves_sliver = tallest && gap.w - tallest->size.h < by_height->least_height[1];
    *shape = tallest && !leaves_sliver
                 ? (Shape){size_turned(tallest->size, true), tallest->kind, tallest->rotated}
                 : *widest;
    return true;
}

static void take_piece(Greedy *greedy, int kind) {
    greedy->pieces_left--;
    if (--greedy->left[kind]) {
        return;
    }
    for (int rotated = 0; rotated <= greedy->set->kinds[kind].may_rotate; rotated++) {
        index_remove(&greedy->indexes[0], greedy->indexes[0].place[2 * kind + rotated]);
        index_remove(&greedy->indexes[1], greedy->indexes[1].place[2 * kind + rotated]);
    }
}

void greedy_fill(Greedy *greedy, inlay_size room, bool transposed, RectList floor, RectPacking *packing) {
    assert(!transposed || floor.count == 0);
    room = size_turned(room, transposed);
    rect_packing_clear(packing);
    start_skyline(greedy, room.w, floor);
    while (greedy->pieces_left && (int)(greedy->heap[1] >> 16) < room.h) {
        int level = (int)(greedy->heap[1] >> 16);
        int x = (int)(greedy->heap[1] & UINT16_MAX);
        int end = pop_segment(greedy);
        while (greedy->edges[end].level_after == level) {
            end = pop_segment(greedy);
        }
        Shape shape;
        while (x < end && choose_shape(greedy, transposed, (inlay_size){end - x, room.h - level},
                                       greedy->edges[x].level_before - level, &shape)) {
            rect_packing_add(packing, &shape, x, level, transposed);
            take_piece(greedy, shape.kind);
            push_segment(greedy, x, x + shape.size.w, level + shape.size.h);
            x += shape.size.w;
        }
        if (x < end) {
            push_segment(greedy, x, end,
                         min_int(greedy->edges[x].level_before, greedy->edges[end].level_after));
        }
    }
}

void greedy_reset(Greedy *greedy) {
    for (int kind = 0; kind < greedy->set->kind_count; kind++) {
        greedy->left[kind] = greedy->set->kinds[kind].count;
    }
    greedy->pieces_left = greedy->set->piece_count;
    index_reset(&greedy->indexes[0], greedy->left);
    index_reset(&greedy->indexes[1], greedy->left);
}

static bool index_create(ShapeIndex *index, LayoutJob *job, Arena *arena, const PieceSet *set,
                         bool transposed) {
    *index = (ShapeIndex){.shapes = set->shapes[transposed], .count = set->shape_count, .leaves = 1};
    while (index->leaves < index->count) {
        index->leaves *= 2;
    }
    index->least_height = JOB_ARRAY(job, arena, uint16_t, 2 * (size_t)index->leaves);
    index->place = JOB_ARRAY(job, arena, int, 2 * (size_t)set->kind_count);
    for (int i = 0; index->place && i < index->count; i++) {
        index->place[2 * index->shapes[i].kind + index->shapes[i].rotated] = i;
    }
    return index->least_height && index->place;
}

Greedy *greedy_create(LayoutJob *job, Arena *arena, const PieceSet *set) {
    Greedy *greedy = JOB_ARRAY(job, arena, Greedy, 1);
    if (!greedy) {
        return NULL;
    }
    size_t edge_count = (size_t)max_int(job->room.w, job->room.h) + 2;
    greedy->set = set;
    greedy->left = JOB_ARRAY(job, arena, int, (size_t)set->kind_count);
    greedy->edges = arena_alloc(arena, edge_count * sizeof(Edge)); // not zeroed, as little is touched
    greedy->heap = arena_alloc(arena, edge_count * sizeof(uint32_t));
    greedy->floor_levels = arena_alloc(arena, edge_count * sizeof(uint16_t));
    if (!greedy->left || !greedy->floor_levels || !greedy->edges || !greedy->heap ||
        !index_create(&greedy->indexes[0], job, arena, set, false) ||
        !index_create(&greedy->indexes[1], job, arena, set, true)) {
        job->outcome = LAYOUT_NO_MEMORY;
        return NULL;
    }
    greedy_reset(greedy);
    return greedy;
}
