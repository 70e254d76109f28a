#include "pack/nest/climber.h"

enum { WORK_FOR_A_ROOM = 2000, PIECES_IN_A_ROW = 16 };

// What is filled again, in percent: its depth of a row's, and its reach each way of the room's width.
enum { LEAST_DEPTH = 50, MOST_DEPTH = 250, LEAST_REACH = 10, MOST_REACH = 70 };

// Shortens the room until it beats the cost, and drops what sticks out. If no room can, it drops everything.
static bool keep_ahead(const Climber *climber, Heap *heap) {
    inlay_size room;
    bool has_hope = heap->room.w && page_room_to_beat(climber->needs, heap->is_transposed, heap->room.w,
                                                      heap->room.h, climber->cost, &room);
    heap->room =
        has_hope ? (inlay_size){heap->room.w, size_turned(room, heap->is_transposed).h} : (inlay_size){0, 0};
    heap_cut(heap, (Span){0, INT32_MAX}, heap->room.h);
    return has_hope;
}

void climber_aim(Climber *climber, int64_t cost) {
    climber->cost = cost;
    keep_ahead(climber, &climber->current);
}

static void fill_trial(Climber *climber, int cut) {
    Heap *trial = &climber->trial;
    int64_t work = pass_run((Pass){climber->care, climber->cpu, random_next(&climber->random), cut}, trial);
    climber->is_out_of_memory |= work < 0;
    climber->work += work;
    bool is_complete = heap_is_complete(trial);
    if (is_complete) {
        int64_t cost = page_cost(climber->needs, heap_page_extent(trial));
        if (cost < climber->cost) {
            heap_copy(&climber->found, trial);
            climber_aim(climber, cost);
        }
        keep_ahead(climber, trial);
    }
    if ((is_complete && trial->count) || trial->area >= climber->current.area) {
        heap_copy(&climber->current, trial);
    }
}

void climber_try_width(Climber *climber, bool is_transposed, int width) {
    heap_reset(&climber->trial, is_transposed, (inlay_size){width, INT32_MAX});
    climber->work += WORK_FOR_A_ROOM;
    if (keep_ahead(climber, &climber->trial)) {
        fill_trial(climber, 0);
    }
}

// The mean length of the pieces that were placed last.
static int row_depth(const Heap *heap) {
    int count = min_int(heap->count, PIECES_IN_A_ROW), sum = 0;
    for (int i = heap->count - count; i < heap->count; i++) {
        sum += heap_profile(heap, heap->bodies[i])->size.h;
    }
    return sum / max_int(count, 1);
}

void climber_climb(Climber *climber, int64_t work) {
    const Heap *current = &climber->current;
    Random *random = &climber->random;
    while (climber->work < work && current->count && !climber->is_out_of_memory) {
        int lane_count = current->room.w / current->moulds->lane_width;
        int middle = random_below(random, lane_count);
        int reach = lane_count * random_between(random, LEAST_REACH, MOST_REACH) / 100;
        int cut =
            current->room.h - row_depth(current) * random_between(random, LEAST_DEPTH, MOST_DEPTH) / 100;
        heap_copy(&climber->trial, current);
        heap_cut(&climber->trial, (Span){middle - reach, middle + reach}, cut);
        fill_trial(climber, cut);
    }
}
