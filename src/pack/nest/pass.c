// Pieces come up largest first. One that fits in a hole goes there; the others wait in a window, from which
// each turn takes the piece and place that lie lowest and touch most, unless that piece now fits in a hole.
#include "pack/nest/pass.h"

#include "base/random.h"
#include "pack/nest/candidate.h"

#include <math.h>

enum { WORK_TO_START = 1000, WORK_FOR_A_LANE = 2, WORK_FOR_A_PIECE = 4, WORK_FOR_A_CORE = 8 };

/** From this many to place, an index of the holes repays its upkeep. The layout is the same either way. */
enum { MANY_PIECES = 1500 };

// In wholly touched halos: the cost of lying a typical piece higher, and what is taken off for the largest
// that waits, and at most by luck when part of a heap is filled again.
static const float HEIGHT_WEIGHT = 0.4F, SIZE_WEIGHT = 0.55F, LUCK_WEIGHT = 0.1F;

/** A mould in one pose, in the window. */
typedef struct Entrant {
    Body body;
    Candidate candidate;
    float bulk; /**< The root of its halo's area. */
    Cost luck;
    Cost bonus; /**< That, and more for being large. */
} Entrant;

typedef struct Nester {
    Pass pass;
    Heap *heap;
    Arena arena;
    Random random;
    Terrain terrain;
    Surveyor surveyor;
    float bonus_of_largest;
    Cost most_luck;
    int *left; /**< Of each mould. */
    Entrant *window;
    int waiting;
    int64_t work; /**< Besides the surveyor's. */
} Nester;

// Returns the lanes that it covers.
static Span take_room(Nester *nester, Body body) {
    const Profile *profile = heap_profile(nester->heap, body);
    if (body.level + profile->size.h > nester->terrain.base) {
        terrain_take(&nester->terrain, profile, body.lane, body.level);
        nester->work += (int64_t)WORK_FOR_A_LANE * profile->body.count;
    }
    return (Span){body.lane, body.lane + profile->body.count};
}

static Span place(Nester *nester, Body body) {
    nester->left[body.mould]--;
    heap_add(nester->heap, body);
    return take_room(nester, body);
}

// Puts as many of a mould into holes as fit there. False if none does.
static bool fill_holes(Nester *nester, Body body) {
    const Profile *profile = heap_profile(nester->heap, body);
    int count = nester->heap->count;
    for (body.level = 0; nester->left[body.mould] && body.level != NO_LEVEL;) {
        nester->work += WORK_FOR_A_CORE * nester->terrain.lane_count / profile->core.step;
        if ((body.level = terrain_find_hole(&nester->terrain, profile, &body.lane)) != NO_LEVEL) {
            place(nester, body);
        }
    }
    return nester->heap->count > count;
}

// Those that are used up, or fit nowhere, leave. Their room for costs is used again.
static void review_window(Nester *nester) {
    float largest = 1;
    for (int i = nester->waiting; i-- > 0;) {
        Entrant *entrant = &nester->window[i];
        if (!nester->left[entrant->body.mould] || entrant->candidate.least >= COST_IMPOSSIBLE) {
            Entrant gone = *entrant;
            *entrant = nester->window[--nester->waiting];
            nester->window[nester->waiting] = gone;
        } else if (entrant->bulk > largest) {
            largest = entrant->bulk;
        }
    }
    float bonus_of_bulk = nester->bonus_of_largest / largest;
    for (Entrant *entrant = nester->window; entrant < nester->window + nester->waiting; entrant++) {
        entrant->bonus = (Cost)(bonus_of_bulk * entrant->bulk) + entrant->luck;
    }
}

// NULL if none has hope of less than `bar`.
static Entrant *most_hopeful(const Nester *nester, Cost bar) {
    Entrant *chosen = NULL;
    for (Entrant *entrant = nester->window; entrant < nester->window + nester->waiting; entrant++) {
        Cost cost = entrant->candidate.least - entrant->bonus;
        if (cost < bar && entrant->candidate.least < COST_IMPOSSIBLE) {
            bar = cost;
            chosen = entrant;
        }
    }
    return chosen;
}

// A close look also shows if a piece that went into a hole has spoilt the place since it was costed.
static void take_turn(Nester *nester) {
    Body body = {0};
    Cost least = COST_IMPOSSIBLE;
    Entrant *entrant;
    for (int looks = nester->pass.care.looks; looks && (entrant = most_hopeful(nester, least)); looks--) {
        Perch perch = candidate_look_closely(&entrant->candidate, &nester->surveyor);
        if (perch.cost < COST_IMPOSSIBLE && perch.cost - entrant->bonus < least) {
            least = perch.cost - entrant->bonus;
            body = (Body){entrant->body.mould, entrant->body.is_turned, perch.lane, perch.level};
        }
    }
    if (least < COST_IMPOSSIBLE && !fill_holes(nester, body)) {
        Span lanes = place(nester, body);
        for (int i = 0; i < nester->waiting; i++) {
            candidate_renew(&nester->window[i].candidate, &nester->surveyor, lanes);
        }
    }
}

static void admit(Nester *nester, Body body) {
    const Profile *profile = heap_profile(nester->heap, body);
    Entrant *entrant = &nester->window[nester->waiting++];
    entrant->body = body;
    entrant->bulk = sqrtf((float)profile->halo_area);
    entrant->luck = random_below(&nester->random, nester->most_luck + 1);
    candidate_start(&entrant->candidate, &nester->surveyor, profile);
}

static void bring_up(Nester *nester, int mould) {
    bool may_rotate = nester->heap->moulds->items[mould].figures->piece->may_rotate;
    for (int turned = 0; turned <= may_rotate; turned++) {
        fill_holes(nester, (Body){mould, turned});
    }
    for (int turned = 0; turned <= may_rotate && nester->left[mould]; turned++) {
        admit(nester, (Body){mould, turned});
    }
}

static void place_all(Nester *nester) {
    int count = nester->heap->moulds->count;
    for (int next = 0; next < count || nester->waiting; review_window(nester)) {
        if (next == count || nester->waiting >= nester->pass.care.window) {
            take_turn(nester);
            continue;
        }
        while (next < count && nester->waiting < nester->pass.care.window) {
            bring_up(nester, next++);
        }
    }
}

// Returns the length of the longest that is left.
static int count_left(const Nester *nester) {
    const Heap *heap = nester->heap;
    int longest = 0;
    for (int i = 0; i < heap->count; i++) {
        nester->left[heap->bodies[i].mould]--;
    }
    for (int i = 0; i < heap->moulds->count; i++) {
        nester->left[i] += heap->moulds->items[i].count;
        longest = nester->left[i] ? max_int(longest, heap_profile(heap, (Body){i})->size.h) : longest;
    }
    return longest;
}

// Within a quarter of the usual.
static float draw_cost(Random *random, float weight) {
    return weight * COST_OF_TOUCH * (0.75F + (float)random_below(random, 256) / 512);
}

static void draw_weights(Nester *nester) {
    float cost_of_level = draw_cost(&nester->random, HEIGHT_WEIGHT) / (float)nester->heap->moulds->side;
    nester->surveyor = (Surveyor){&nester->terrain, nester->pass.cpu, cost_of_level};
    nester->bonus_of_largest = draw_cost(&nester->random, SIZE_WEIGHT);
    nester->most_luck = nester->heap->count ? (Cost)draw_cost(&nester->random, LUCK_WEIGHT) : 0;
}

static bool prepare(Nester *nester) {
    const Heap *heap = nester->heap;
    const Moulds *moulds = heap->moulds;
    Arena *arena = &nester->arena;
    int slots = min_int(nester->pass.care.window, 2 * (moulds->piece_count - heap->count)) + 1;
    bool done =
        (nester->left = ARENA_ARRAY(arena, int, moulds->count)) &&
        (nester->window = ARENA_ARRAY(arena, Entrant, slots)) &&
        terrain_create(heap->room,
                       max_int(nester->pass.cut - count_left(nester), 0) / moulds->cell * moulds->cell,
                       moulds->lane_width, arena, &nester->terrain);
    if (done && moulds->piece_count - heap->count >= MANY_PIECES) {
        done = terrain_index_holes(&nester->terrain, arena);
    }
    for (int i = 0; done && i < slots; i++) {
        done = candidate_create(&nester->terrain, arena, &nester->window[i].candidate);
    }
    nester->work = WORK_TO_START + (int64_t)WORK_FOR_A_LANE * nester->terrain.lane_count +
                   (int64_t)WORK_FOR_A_PIECE * moulds->piece_count;
    return done;
}

int64_t pass_run(Pass pass, Heap *heap) {
    Nester nester = {pass, heap, .random = {pass.seed}};
    bool done = prepare(&nester);
    if (done) {
        draw_weights(&nester);
        for (int i = 0; i < heap->count; i++) {
            take_room(&nester, heap->bodies[i]);
        }
        place_all(&nester);
    }
    arena_free(&nester.arena);
    return done ? nester.work + nester.surveyor.work : -1;
}
