#include "pack/rect/shortlist.h"

#include <string.h>

static size_t slot_count(int breadth) {
    size_t count = 1;
    while (breadth > SHORTLIST_NARROW && count < 6 * (size_t)breadth) {
        count *= 2;
    }
    return count;
}

size_t shortlist_memory(int breadth) {
    return 4 * (size_t)breadth * sizeof(Move) + slot_count(breadth) * sizeof(uint16_t);
}

Shortlist shortlist_make(int breadth, void *memory) {
    Move *moves = memory;
    Move *spare = moves + 2 * (size_t)breadth;
    return (Shortlist){.breadth = breadth,
                       .moves = moves,
                       .spare = spare,
                       .slots = (uint16_t *)(spare + 2 * (size_t)breadth),
                       .slot_mask = (uint32_t)slot_count(breadth) - 1};
}

static void clear_slots(Shortlist *list) {
    memset(list->slots, 0, ((size_t)list->slot_mask + 1) * sizeof(uint16_t));
}

void shortlist_clear(Shortlist *list) {
    list->count = 0;
    list->bar = FLT_MAX;
    clear_slots(list);
}

static uint16_t *find_slot(const Shortlist *list, uint32_t hash) {
    uint32_t at = hash & list->slot_mask;
    while (list->slots[at] && list->moves[list->slots[at] - 1].hash != hash) {
        at = (at + 1) & list->slot_mask;
    }
    return &list->slots[at];
}

// One byte of a number that has the order of the scores.
static unsigned score_digit(float score, int digit) {
    uint32_t bits;
    memcpy(&bits, &score, sizeof bits);
    return (bits ^ (-(bits >> 31) | 1U << 31)) >> (8 * digit) & 255;
}

static void sort_by_digit(Shortlist *list, int digit) {
    int starts[257] = {0};
    Move *from = list->moves;
    for (int i = 0; i < list->count; i++) {
        starts[score_digit(from[i].score, digit) + 1]++;
    }
    if (starts[score_digit(from->score, digit) + 1] == list->count) {
        return;
    }
    for (int i = 1; i < 256; i++) {
        starts[i] += starts[i - 1];
    }
    for (int i = 0; i < list->count; i++) {
        list->spare[starts[score_digit(from[i].score, digit)]++] = from[i];
    }
    list->moves = list->spare;
    list->spare = from;
}

void shortlist_close(Shortlist *list) {
    for (int digit = 0; digit < 4 && list->count && list->breadth > SHORTLIST_NARROW; digit++) {
        sort_by_digit(list, digit);
    }
    list->count = min_int(list->count, list->breadth);
}

static void drop_worse_half(Shortlist *list) {
    shortlist_close(list);
    list->bar = list->moves[list->count - 1].score;
    clear_slots(list);
    for (int i = 0; i < list->count; i++) {
        *find_slot(list, list->moves[i].hash) = (uint16_t)(i + 1);
    }
}

void shortlist_gather(Shortlist *list, Move move) {
    uint16_t *slot = find_slot(list, move.hash);
    if (!*slot) {
        list->moves[list->count++] = move;
        *slot = (uint16_t)list->count;
    } else if (move.score < list->moves[*slot - 1].score) {
        list->moves[*slot - 1] = move;
    }
    if (list->count == 2 * list->breadth) {
        drop_worse_half(list);
    }
}
