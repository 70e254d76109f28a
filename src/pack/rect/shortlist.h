// The best moves of one generation of a beam search. Of those with one hash only the best is kept, or they
// would crowd out the rest.
#ifndef INLAY_PACK_RECT_SHORTLIST_H
#define INLAY_PACK_RECT_SHORTLIST_H

#include "base/common.h"

#include <float.h>

/** A shape to add to a state. */
typedef struct Move {
    float score;
    uint32_t hash;
    uint16_t parent, shape;
} Move;

/** Up to this breadth the moves are kept in order. More are gathered, and sorted now and then. */
enum { SHORTLIST_NARROW = 96, SHORTLIST_MOST = 16384 };

typedef struct Shortlist {
    int breadth, count;
    float bar; /**< Only a move that scores below it may be offered. */
    Move *moves, *spare;
    uint16_t *slots; /**< By hash: one more than a move's place, or 0. */
    uint32_t slot_mask;
} Shortlist;

size_t shortlist_memory(int breadth);
Shortlist shortlist_make(int breadth, void *memory);

void shortlist_clear(Shortlist *list);
void shortlist_gather(Shortlist *list, Move move);

/** Leaves at most `breadth` moves, best first. */
void shortlist_close(Shortlist *list);

static inline void shortlist_offer(Shortlist *list, Move move) {
    if (list->breadth > SHORTLIST_NARROW) {
        shortlist_gather(list, move);
        return;
    }
    Move *moves = list->moves;
    int place = 0;
    while (place < list->count && moves[place].hash != move.hash) {
        place++;
    }
    if (place == list->count) {
        list->count += list->count < list->breadth;
    } else if (moves[place].score <= move.score) {
        return;
    }
    for (; place && moves[place - 1].score > move.score; place--) {
        moves[place] = moves[place - 1];
    }
    moves[place] = move;
    list->bar = list->count == list->breadth ? moves[list->count - 1].score : FLT_MAX;
}

#endif
