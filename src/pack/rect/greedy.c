#include "pack/rect/greedy.h"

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
    const Stock *stock;
    ShapeIndex indexes[2];
    int *left; // of each kind
    int pieces_left;
    uint16_t *floor_levels;
    Edge *edges;    // by x
    uint32_t *heap; // level << 16 | x
    int heap_size;
};

static void index_restock(ShapeIndex *index, const int *left) {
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
    for (int rotated = 0; rotated <= greedy->stock->kinds[kind].may_rotate; rotated++) {
        index_remove(&greedy->indexes[0], greedy->indexes[0].place[2 * kind + rotated]);
        index_remove(&greedy->indexes[1], greedy->indexes[1].place[2 * kind + rotated]);
    }
}

void greedy_fill(Greedy *greedy, inlay_size room, bool transposed, RectList floor, Packing *packing) {
    room = size_turned(room, transposed);
    packing_clear(packing);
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
            packing_add(packing, &shape, x, level, transposed);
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

void greedy_restock(Greedy *greedy) {
    for (int kind = 0; kind < greedy->stock->kind_count; kind++) {
        greedy->left[kind] = greedy->stock->kinds[kind].count;
    }
    greedy->pieces_left = greedy->stock->piece_count;
    index_restock(&greedy->indexes[0], greedy->left);
    index_restock(&greedy->indexes[1], greedy->left);
}

static bool index_create(ShapeIndex *index, LayoutJob *job, Arena *arena, const Stock *stock,
                         bool transposed) {
    *index = (ShapeIndex){.shapes = stock->shapes[transposed], .count = stock->shape_count, .leaves = 1};
    while (index->leaves < index->count) {
        index->leaves *= 2;
    }
    index->least_height = JOB_ARRAY(job, arena, uint16_t, 2 * (size_t)index->leaves);
    index->place = JOB_ARRAY(job, arena, int, 2 * (size_t)stock->kind_count);
    for (int i = 0; index->place && i < index->count; i++) {
        index->place[2 * index->shapes[i].kind + index->shapes[i].rotated] = i;
    }
    return index->least_height && index->place;
}

Greedy *greedy_create(LayoutJob *job, Arena *arena, const Stock *stock) {
    Greedy *greedy = JOB_ARRAY(job, arena, Greedy, 1);
    if (!greedy) {
        return NULL;
    }
    size_t edge_count = (size_t)max_int(job->room.w, job->room.h) + 2;
    greedy->stock = stock;
    greedy->left = JOB_ARRAY(job, arena, int, (size_t)stock->kind_count);
    greedy->edges = arena_alloc(arena, edge_count * sizeof(Edge)); // not zeroed, as little is touched
    greedy->heap = arena_alloc(arena, edge_count * sizeof(uint32_t));
    greedy->floor_levels = arena_alloc(arena, edge_count * sizeof(uint16_t));
    if (!greedy->left || !greedy->floor_levels || !greedy->edges || !greedy->heap ||
        !index_create(&greedy->indexes[0], job, arena, stock, false) ||
        !index_create(&greedy->indexes[1], job, arena, stock, true)) {
        job->outcome = LAYOUT_NO_MEMORY;
        return NULL;
    }
    greedy_restock(greedy);
    return greedy;
}
