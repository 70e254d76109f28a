// Pieces at their places in a room.
#ifndef INLAY_PACK_NEST_HEAP_H
#define INLAY_PACK_NEST_HEAP_H

#include "pack/nest/mould.h"

/** A piece at its place. */
typedef struct Body {
    int mould;
    bool is_turned;
    int lane, level;
} Body;

typedef struct Heap {
    const Moulds *moulds;
    Body *bodies;       /**< With space for every piece. */
    bool is_transposed; /**< Pieces sink to the left, and not to the top. */
    inlay_size room;    /**< Across, and then the way that they sink. */
    int count;
    inlay_size extent; /**< Measured as the room is. */
    int64_t area;      /**< Of the bodies. */
} Heap;

/** An empty one, unless the job fails. */
Heap heap_create(LayoutJob *job, Arena *arena, const Moulds *moulds);

static inline const Profile *heap_profile(const Heap *heap, Body body) {
    return &heap->moulds->items[body.mould].profiles[heap->is_transposed][body.is_turned];
}

static inline bool heap_is_complete(const Heap *heap) {
    return heap->count == heap->moulds->piece_count;
}

/** As it lies on the page. */
static inline inlay_size heap_page_extent(const Heap *heap) {
    return size_turned(heap->extent, heap->is_transposed);
}

/** Empties it, and gives it a room. */
void heap_reset(Heap *heap, bool is_transposed, inlay_size room);

void heap_add(Heap *heap, Body body);
void heap_copy(Heap *to, const Heap *from);

/** Takes out the bodies that end past `level` and whose middles are among `lanes`. */
void heap_cut(Heap *heap, Span lanes, int level);

/** Puts the pieces on page 0, equal ones in name order. Those that have no body get NO_PAGE. */
void heap_hand_out(const Heap *heap);

#endif
