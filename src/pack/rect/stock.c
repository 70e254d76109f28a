#include "pack/rect/stock.h"

#include <stdlib.h>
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

void packing_copy(Packing *to, const Packing *from) {
    Spot *spots = memcpy(to->spots, from->spots, (size_t)from->count * sizeof(Spot));
    *to = *from;
    to->spots = spots;
}

void packing_cut(Packing *to, Packing from, const Stock *stock, inlay_size room, bool transposed, int cut) {
    room = size_turned(room, transposed);
    packing_clear(to);
    for (int i = 0; i < from.count; i++) {
        Spot spot = from.spots[i];
        inlay_rect rect = spot_rect(stock, spot, transposed);
        if (rect.y + rect.h / 2 <= cut && rect.y + rect.h <= room.h && rect.x + rect.w <= room.w) {
            Shape shape = {{rect.w, rect.h}, spot.kind, spot.rotated};
            packing_add(to, &shape, rect.x, rect.y, transposed);
        }
    }
}

static bool list_shapes(Stock *stock, LayoutJob *job, Arena *arena, bool transposed) {
    Shape *shapes = JOB_ARRAY(job, arena, Shape, (size_t)stock->shape_count);
    if (!shapes) {
        return false;
    }
    size_t count = 0;
    for (int kind = 0; kind < stock->kind_count; kind++) {
        for (int rotated = 0; rotated <= stock->kinds[kind].may_rotate; rotated++) {
            shapes[count++] =
                (Shape){size_turned(stock->kinds[kind].size, rotated != transposed), kind, rotated};
        }
    }
    qsort(shapes, count, sizeof(Shape), compare_shapes);
    stock->shapes[transposed] = shapes;
    return true;
}

bool stock_create(Stock *stock, LayoutJob *job, Arena *arena, RectList list) {
    *stock = (Stock){.piece_count = (int)list.count};
    PackRect **sorted = JOB_ARRAY(job, arena, PackRect *, list.count);
    if (!sorted) {
        return false;
    }
    for (size_t i = 0; i < list.count; i++) {
        sorted[i] = list.pieces[i];
    }
    qsort(sorted, list.count, sizeof(PackRect *), compare_pieces);
    size_t kind_count = 1;
    for (size_t i = 1; i < list.count; i++) {
        kind_count += compare_kinds(sorted[i - 1], sorted[i]) != 0;
    }
    stock->kinds = JOB_ARRAY(job, arena, Kind, kind_count);
    if (!stock->kinds) {
        return false;
    }
    for (size_t i = 0; i < list.count; i++) {
        if (!i || compare_kinds(sorted[i - 1], sorted[i])) {
            stock->kinds[stock->kind_count++] = (Kind){sorted[i]->size, sorted[i]->may_rotate, 0, sorted + i};
            stock->shape_count += 1 + sorted[i]->may_rotate;
        }
        stock->kinds[stock->kind_count - 1].count++;
    }
    return list_shapes(stock, job, arena, false) && list_shapes(stock, job, arena, true);
}

void stock_hand_out(Stock *stock, Packing *packing, RectList *placed) {
    qsort(packing->spots, (size_t)packing->count, sizeof(Spot), compare_spots);
    for (int i = 0; i < packing->count; i++) {
        Spot spot = packing->spots[i];
        Kind *kind = &stock->kinds[spot.kind];
        PackRect *piece = *kind->pieces++;
        kind->count--;
        piece->at = (inlay_placement){piece->at.page, spot.x, spot.y, spot.rotated};
        if (placed) {
            placed->pieces[placed->count++] = piece;
        }
    }
    stock->piece_count -= packing->count;
}
