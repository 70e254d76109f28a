// Two orders of the pieces say which of each pair lies left of or above the other, and the page follows from
// that: a sequence pair (Murata, Fujiyoshi, Nakatake and Kajitani, 1995). Each walk changes the orders at
// random, and accepts ever smaller losses.
#include "pack/rect/shuffle.h"

#include "base/random.h"
#include "pack/rect/page_size.h"

enum { MOST_PIECES = 40, WALKS = 16, HOPEFUL_WIDTHS = 16, WORK_TO_SETTLE_A_PIECE = 15 };

// The most that a step may lose at the start of a walk and at its end: this times the mean piece's area, over
// the number of pieces.
static const double FIRST_LOSS = 6.5, LAST_LOSS = 0.4;

typedef struct Orders {
    uint8_t first[MOST_PIECES];  /**< Pieces. */
    uint8_t second[MOST_PIECES]; /**< For each piece, its rank. */
    bool is_turned[MOST_PIECES];
} Orders;

typedef struct Walk {
    Orders best;
    int64_t cost; /**< Of its page; INT64_MAX if it found none. */
} Walk;

typedef struct Shuffle {
    RectList list;
    PageNeeds needs;
    int64_t steps; /**< Of each walk. */
    Walk walks[WALKS];
} Shuffle;

// With a side that is fixed, a skyline has no room to guess.
bool shuffle_suits(const LayoutRules *rules, size_t count) {
    return count > 1 && count <= MOST_PIECES && !rules->size.w && !rules->size.h;
}

// A piece lies right of those that are before it in both orders, and below those that are so only in the
// first. Both arrays are staircases, by rank.
static inlay_size settle(RectList list, const Orders *orders, inlay_placement *places) {
    int count = (int)list.count;
    int rights[MOST_PIECES] = {0}, bottoms[MOST_PIECES] = {0};
    inlay_size extent = {0, 0};
    for (int i = 0; i < count; i++) {
        int number = orders->first[i], rank = orders->second[number];
        const PackRect *piece = list.pieces[number];
        inlay_placement at = {piece->at.page, rights[rank], bottoms[rank], orders->is_turned[number]};
        inlay_size size = size_turned(piece->size, at.rotated);
        for (int other = rank; other < count && rights[other] < at.x + size.w; other++) {
            rights[other] = at.x + size.w;
        }
        for (int other = rank; other >= 0 && bottoms[other] < at.y + size.h; other--) {
            bottoms[other] = at.y + size.h;
        }
        extent = size_covering(extent, at.x, at.y, size);
        places[number] = at;
    }
    return extent;
}

static void exchange(uint8_t *items, int a, int b) {
    uint8_t spare = items[a];
    items[a] = items[b];
    items[b] = spare;
}

// The piece at `from` in the first order goes to `to` there, and to `rank` in the second.
static void move_piece(Orders *orders, int count, int from, int to, int rank) {
    int number = orders->first[from], old_rank = orders->second[number];
    for (int step = from < to ? 1 : -1; from != to; from += step) {
        exchange(orders->first, from, from + step);
    }
    for (int i = 0; i < count; i++) {
        int closed_up = orders->second[i] - (orders->second[i] > old_rank);
        orders->second[i] = (uint8_t)(i == number ? rank : closed_up + (closed_up >= rank));
    }
}

static void take_step(RectList list, Random *random, Orders *orders) {
    enum { TURN, MOVE, EXCHANGE_RANKS, EXCHANGE_PLACES, STEP_KINDS };
    int count = (int)list.count;
    int a = random_below(random, count), b = random_below(random, count - 1);
    b += b >= a;
    int number = orders->first[a];
    int kind = random_below(random, STEP_KINDS);
    if (kind == TURN && list.pieces[number]->may_rotate) {
        orders->is_turned[number] = !orders->is_turned[number];
    } else if (kind == MOVE) {
        move_piece(orders, count, a, b, random_below(random, count));
    } else {
        exchange(orders->second, number, orders->first[b]);
        exchange(orders->first, a, kind == EXCHANGE_RANKS ? a : b);
    }
}

// Like page_cost, but with no plateaus or cliffs. What lies beyond the room counts twice.
static int64_t burden_of(const PageNeeds *needs, inlay_size extent) {
    inlay_size room = needs->room;
    int longer = max_int(extent.w, extent.h);
    int least = needs->rules->square ? longer : longer > needs->forced_side ? longer / 2 : 0;
    int64_t w = max_int(extent.w, least) + max_int(extent.w - room.w, 0);
    int64_t h = max_int(extent.h, least) + max_int(extent.h - room.h, 0);
    return w * h;
}

// Mostly far less than the most. It needs no function of the C library, whose results vary.
static int64_t draw_loss(const Shuffle *shuffle, Random *random, int64_t steps_left) {
    double count = (double)shuffle->list.count;
    double heat = (double)steps_left / (double)shuffle->steps;
    double most = (LAST_LOSS + (FIRST_LOSS - LAST_LOSS) * heat * heat) * (double)shuffle->needs.area;
    double luck = random_below(random, 1024) / 1024.0;
    return (int64_t)(most / (count * count) * luck * luck * luck);
}

static void run_walk(void *context, size_t index, int worker) {
    (void)worker;
    Shuffle *shuffle = context;
    const PageNeeds *needs = &shuffle->needs;
    Walk walk = {.cost = INT64_MAX};
    Random random = {index};
    Orders orders = {0};
    for (size_t i = 0; i < shuffle->list.count; i++) {
        orders.first[i] = orders.second[i] = (uint8_t)i;
    }
    int64_t burden = INT64_MAX;
    for (int64_t left = shuffle->steps; left > 0; left--) {
        Orders next = orders;
        inlay_placement places[MOST_PIECES];
        take_step(shuffle->list, &random, &next);
        inlay_size extent = settle(shuffle->list, &next, places);
        int64_t next_burden = burden_of(needs, extent);
        if (next_burden - draw_loss(shuffle, &random, left) > burden) {
            continue;
        }
        orders = next;
        burden = next_burden;
        if (size_within(extent, needs->room) && page_cost(needs, extent) < walk.cost) {
            walk = (Walk){orders, page_cost(needs, extent)};
        }
    }
    shuffle->walks[index] = walk;
}

// Whether a smaller page has the area for the pieces, at one of a few widths.
static bool has_hope(const PageNeeds *needs, int64_t cost) {
    inlay_size room;
    for (int i = 0; i < 2 * HOPEFUL_WIDTHS; i++) {
        bool transposed = i % 2;
        WidthRange range = page_widths(needs, transposed, cost);
        int width = range.low + (range.high - range.low) * (i / 2) / HOPEFUL_WIDTHS;
        width = page_round_width(needs, transposed, width);
        if (page_room_to_beat(needs, transposed, width, INT32_MAX, cost, &room)) {
            return true;
        }
    }
    return false;
}

void shuffle_page(LayoutJob *job, RectList list, int64_t work) {
    Shuffle shuffle = {list, page_needs(job, list),
                       work / WALKS / WORK_TO_SETTLE_A_PIECE / (int64_t)list.count};
    int64_t cost = page_cost(&shuffle.needs, list_extent(list));
    if (!has_hope(&shuffle.needs, cost) || !job_run(job, WALKS, run_walk, &shuffle)) {
        return;
    }
    const Walk *best = shuffle.walks;
    for (const Walk *walk = best; walk < shuffle.walks + WALKS; walk++) {
        best = walk->cost < best->cost ? walk : best;
    }
    if (best->cost < cost) {
        inlay_placement places[MOST_PIECES];
        settle(list, &best->best, places);
        for (size_t i = 0; i < list.count; i++) {
            list.pieces[i]->at = places[i];
        }
    }
}
