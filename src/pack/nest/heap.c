#include "pack/nest/heap.h"

#include <string.h>

Heap heap_create(LayoutJob *job, Arena *arena, const Moulds *moulds) {
    return (Heap){moulds, JOB_ARRAY(job, arena, Body, (size_t)moulds->piece_count)};
}

void heap_reset(Heap *heap, bool is_transposed, inlay_size room) {
    *heap = (Heap){heap->moulds, heap->bodies, is_transposed, room};
}

void heap_add(Heap *heap, Body body) {
    heap->bodies[heap->count++] = body;
    heap->extent = size_covering(heap->extent, body.lane * heap->moulds->lane_width, body.level,
                                 heap_profile(heap, body)->size);
    heap->area += heap->moulds->items[body.mould].figures->area;
}

void heap_copy(Heap *to, const Heap *from) {
    Body *bodies = memcpy(to->bodies, from->bodies, (size_t)from->count * sizeof(Body));
    *to = *from;
    to->bodies = bodies;
}

void heap_cut(Heap *heap, Span lanes, int level) {
    int count = heap->count;
    heap_reset(heap, heap->is_transposed, heap->room);
    for (int i = 0; i < count; i++) {
        Body body = heap->bodies[i];
        const Profile *profile = heap_profile(heap, body);
        int middle = body.lane + profile->body.count / 2;
        if (body.level + profile->size.h <= level || middle < lanes.start || middle >= lanes.end) {
            heap_add(heap, body);
        }
    }
}

void heap_hand_out(const Heap *heap) {
    const Moulds *moulds = heap->moulds;
    for (Mould *mould = moulds->items; mould < moulds->items + moulds->count; mould++) {
        mould->handed_out = 0;
        for (int i = 0; i < mould->count; i++) {
            mould->figures[i].piece->at.page = NO_PAGE;
        }
    }
    for (const Body *body = heap->bodies; body < heap->bodies + heap->count; body++) {
        Mould *mould = &moulds->items[body->mould];
        inlay_size at =
            size_turned((inlay_size){body->lane * moulds->lane_width, body->level}, heap->is_transposed);
        mould->figures[mould->handed_out++].piece->at = (inlay_placement){0, at.w, at.h, body->is_turned};
    }
}
