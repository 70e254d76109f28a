// What the best effort does with one page: it shrinks the page, and puts pieces that are alike side by side.
#include "base/hash.h"
#include "pack/rect/job.h"
#include "pack/rect/page_search.h"

#include <assert.h>

/* Annealing, for a few pieces. Skylines suit those badly, since so much depends on the exact room */

// Two orders of the pieces say which of each pair lies left of or above the other, and the page follows from
// that: a sequence pair (Murata, Fujiyoshi, Nakatake and Kajitani, 1995). Each walk changes the orders at
// random, and accepts ever smaller losses.

enum { MOST_PIECES = 40, WALKS = 16, WIDTHS_CHECKED = 16, WORK_TO_PLACE_A_PIECE = 15 };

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

typedef struct Annealing {
    RectList list;
    PageNeeds needs;
    int64_t steps; /**< Of each walk. */
    Walk walks[WALKS];
} Annealing;

// If a side is fixed, the room is known and the skyline searches do well.
static bool annealing_suits(const LayoutRules *rules, size_t count) {
    return count > 1 && count <= MOST_PIECES && !rules->size.w && !rules->size.h;
}

// A piece lies right of those that are before it in both orders, and below those that are so only in the
// first. Both arrays are staircases, by rank.
static inlay_size place_by_orders(RectList list, const Orders *orders, inlay_placement *places) {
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
static int64_t energy_of(const PageNeeds *needs, inlay_size extent) {
    inlay_size room = needs->room;
    int longer = max_int(extent.w, extent.h);
    int least = needs->rules->square ? longer : longer > needs->forced_side ? longer / 2 : 0;
    int64_t w = max_int(extent.w, least) + max_int(extent.w - room.w, 0);
    int64_t h = max_int(extent.h, least) + max_int(extent.h - room.h, 0);
    return w * h;
}

// The loss that a step may accept: usually far below the limit. It needs no function of the C library, whose
// results vary.
static int64_t draw_loss(const Annealing *annealing, Random *random, int64_t steps_left) {
    double count = (double)annealing->list.count;
    double temperature = (double)steps_left / (double)annealing->steps;
    double most =
        (LAST_LOSS + (FIRST_LOSS - LAST_LOSS) * temperature * temperature) * (double)annealing->needs.area;
    double chance = random_below(random, 1024) / 1024.0;
    return (int64_t)(most / (count * count) * chance * chance * chance);
}

static void run_walk(void *context, size_t index, int worker) {
    (void)worker;
    Annealing *annealing = context;
    const PageNeeds *needs = &annealing->needs;
    Walk walk = {.cost = INT64_MAX};
    Random random = {index};
    Orders orders = {0};
    for (size_t i = 0; i < annealing->list.count; i++) {
        orders.first[i] = orders.second[i] = (uint8_t)i;
    }
    int64_t energy = INT64_MAX;
    for (int64_t left = annealing->steps; left > 0; left--) {
        Orders next = orders;
        inlay_placement places[MOST_PIECES];
        take_step(annealing->list, &random, &next);
        inlay_size extent = place_by_orders(annealing->list, &next, places);
        int64_t next_energy = energy_of(needs, extent);
        if (next_energy - draw_loss(annealing, &random, left) > energy) {
            continue;
        }
        orders = next;
        energy = next_energy;
        if (size_within(extent, needs->room) && page_cost(needs, extent) < walk.cost) {
            walk = (Walk){orders, page_cost(needs, extent)};
        }
    }
    annealing->walks[index] = walk;
}

// Whether a smaller page has the area for the pieces, at one of a few widths.
static bool could_shrink(const PageNeeds *needs, int64_t cost) {
    inlay_size room;
    for (int i = 0; i < 2 * WIDTHS_CHECKED; i++) {
        bool transposed = i % 2;
        WidthRange range = page_widths(needs, transposed, cost);
        int width = range.low + (range.high - range.low) * (i / 2) / WIDTHS_CHECKED;
        width = page_round_width(needs, transposed, width);
        if (page_room_to_beat(needs, transposed, width, INT32_MAX, cost, &room)) {
            return true;
        }
    }
    return false;
}

// Moves the pieces of a page that it suits, if it finds a smaller one. Work is counted as in page_search.
static void anneal_page(LayoutJob *job, RectList list, int64_t work) {
    assert(list.count > 1 && list.count <= MOST_PIECES);
    Annealing annealing = {list, page_needs(job, list),
                           work / WALKS / WORK_TO_PLACE_A_PIECE / (int64_t)list.count};
    int64_t cost = page_cost(&annealing.needs, list_extent(list));
    if (!could_shrink(&annealing.needs, cost) || !job_run(job, WALKS, run_walk, &annealing)) {
        return;
    }
    const Walk *best = annealing.walks;
    for (const Walk *walk = best; walk < annealing.walks + WALKS; walk++) {
        best = walk->cost < best->cost ? walk : best;
    }
    if (best->cost < cost) {
        inlay_placement places[MOST_PIECES];
        place_by_orders(list, &best->best, places);
        for (size_t i = 0; i < list.count; i++) {
            list.pieces[i]->at = places[i];
        }
    }
}

/* Bars */

// Pieces that are alike compress far better in the same rows. So they are joined into bars, and the bars are
// packed. They come apart again only at the far end of the page, where small pieces are needed.

enum {
    LEAST_JOINED_SHARE = 4, // bars are tried if one part in this many of the area would be joined
    AREA_TO_SPARE = 4,      // thousandths by which a page of bars may be larger
};

// The fewest bars across a square page, in the first try and in the second.
enum { LONG_BARS = 3, SHORT_BARS = 8 };

// A search gives the places for one size to its pieces in the order of their addresses. Searching on copies
// sets that order.
typedef struct Copies {
    RectList list;
    PackRect *items;
    PackRect **originals;
} Copies;

static int compare_likeness(const void *first, const void *second) {
    const PackRect *a = *(PackRect *const *)first;
    const PackRect *b = *(PackRect *const *)second;
    return a->likeness != b->likeness ? a->likeness - b->likeness : (a > b) - (a < b);
}

static int compare_places(const void *first, const void *second) {
    inlay_placement a = (*(PackRect *const *)first)->at;
    inlay_placement b = (*(PackRect *const *)second)->at;
    return a.y != b.y ? a.y - b.y : a.x - b.x;
}

static Copies copy_in_order(LayoutJob *job, Arena *arena, RectList list,
                            int (*compare)(const void *, const void *)) {
    Copies copies = {{JOB_ARRAY(job, arena, PackRect *, list.count)},
                     JOB_ARRAY(job, arena, PackRect, list.count),
                     JOB_ARRAY(job, arena, PackRect *, list.count)};
    if (job_failed(job)) {
        return (Copies){0};
    }
    for (size_t i = 0; i < list.count; i++) {
        copies.originals[i] = list.pieces[i];
    }
    sort_in_place(copies.originals, list.count, sizeof(PackRect *), compare);
    for (size_t i = 0; i < list.count; i++) {
        copies.items[i] = *copies.originals[i];
        copies.list.pieces[copies.list.count++] = &copies.items[i];
    }
    return copies;
}

static void copy_back(Copies copies) {
    for (size_t i = 0; i < copies.list.count; i++) {
        copies.originals[i]->at = copies.items[i].at;
    }
}

static bool follows(const PackRect *piece) {
    return piece->likeness == piece[-1].likeness + 1 && piece->size.h == piece[-1].size.h;
}

// The pieces from `first` that make one bar. A long run is cut into bars of about one width.
static size_t bar_length(Copies pieces, size_t first, int widest) {
    const PackRect *items = pieces.items;
    int run = items[first].size.w;
    for (size_t i = first + 1; i < pieces.list.count && follows(&items[i]) && run < 2 * widest; i++) {
        run += items[i].size.w;
    }
    int wanted = run > widest && run < 2 * widest ? (run + 1) / 2 : widest;
    size_t end = first + 1;
    for (int width = items[first].size.w; end < pieces.list.count && follows(&items[end]); end++) {
        if (width >= wanted || (width += items[end].size.w) > widest) {
            break;
        }
    }
    return end - first;
}

// Returns no bars if too little would be joined.
static RectList join_bars(LayoutJob *job, Arena *arena, Copies pieces, int across) {
    int64_t area = list_area(pieces.list), joined = 0;
    int widest = min_int(side_of_square(area), job->room.w) / across;
    PackRect *items = JOB_ARRAY(job, arena, PackRect, pieces.list.count);
    RectList bars = {JOB_ARRAY(job, arena, PackRect *, pieces.list.count)};
    for (size_t first = 0; first < pieces.list.count && !job_failed(job);) {
        PackRect *bar = bars.pieces[bars.count] = &items[bars.count];
        bars.count++;
        *bar = pieces.items[first];
        for (size_t end = first + bar_length(pieces, first, widest); ++first < end;) {
            bar->size.w += pieces.items[first].size.w;
            bar->may_rotate = false;
            joined += size_area(pieces.items[first].size);
        }
    }
    return joined * LEAST_JOINED_SHARE >= area ? bars : (RectList){0};
}

static void split_bars(RectList bars, Copies pieces) {
    PackRect *piece = pieces.items;
    for (size_t i = 0; i < bars.count; i++) {
        for (int x = 0; x < bars.pieces[i]->size.w; x += piece++->size.w) {
            piece->at = bars.pieces[i]->at;
            piece->at.x += x;
        }
    }
}

static int64_t page_area(const LayoutJob *job, RectList list) {
    return size_area(page_around(job->rules, list_extent(list)));
}

// Gives the pieces' originals new places, if it finds a page of at most `most_area`.
static bool try_bars(LayoutJob *job, Arena *arena, RectList bars, Copies pieces, int64_t work,
                     int64_t most_area) {
    if (!bars.count || !deep_search(job, bars, DEEP_FROM_THE_TOP, work / 3 * 2)) {
        return false;
    }
    split_bars(bars, pieces);
    Copies split = copy_in_order(job, arena, pieces.list, compare_places);
    if (job_failed(job)) {
        return false;
    }
    deep_search(job, split.list, DEEP_FAR_END, work / 3);
    PageNeeds needs = page_needs(job, split.list);
    if (page_area(job, split.list) > most_area || !page_has_good_aspect(&needs, list_extent(split.list))) {
        return false;
    }
    copy_back(split);
    copy_back(pieces);
    return true;
}

static void shrink(LayoutJob *job, RectList list, int64_t work) {
    bool anneals = annealing_suits(job->rules, list.count);
    deep_search(job, list, DEEP_SMALLER, anneals ? work / 2 : work);
    if (anneals) {
        anneal_page(job, list, work);
    }
}

void refine_page(LayoutJob *job, RectList list, int64_t work) {
    Arena arena = {job->allocator};
    int64_t first_area = page_area(job, list);
    Copies pieces = copy_in_order(job, &arena, list, compare_likeness);
    RectList bars = join_bars(job, &arena, pieces, LONG_BARS);
    if (!job_failed(job)) {
        shrink(job, pieces.list, bars.count ? work / 3 : work);
    }
    if (page_area(job, pieces.list) <= first_area) { // the searches count the padding, and the page's shape
        copy_back(pieces);
    }
    int64_t most_area = min_int64(first_area, page_area(job, list) * (1000 + AREA_TO_SPARE) / 1000);
    if (bars.count && !try_bars(job, &arena, bars, pieces, work / 2, most_area)) {
        try_bars(job, &arena, join_bars(job, &arena, pieces, SHORT_BARS), pieces, work / 4, most_area);
    }
    arena_free(&arena);
}
