// Shape classes, packings, and the pass that fills a room.
#include "pack/nest/packing.h"
#include "base/hash.h"
#include "pack/nest/height_map.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

ShapedPiece shaped_piece(PackRect *piece, const Poses *poses) {
    const Span *rows = poses->upright.rows;
    size_t bytes = rows ? (size_t)piece->size.h * sizeof(Span) : 0;
    ShapedPiece shaped = {piece, poses, rows ? 0 : size_area(piece->size),
                          hash_bytes(rows, bytes, 2 * (uint64_t)piece->size.w + piece->may_rotate)};
    for (int y = 0; rows && y < piece->size.h; y++) {
        shaped.area += rows[y].end - rows[y].start;
    }
    return shaped;
}

static int compare_shaped(const void *first, const void *second) {
    const ShapedPiece *a = first;
    const ShapedPiece *b = second;
    int64_t difference = b->area + size_area(b->piece->size) - a->area - size_area(a->piece->size);
    return difference           ? (difference > 0) - (difference < 0)
           : a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash)
                                : (a->piece > b->piece) - (a->piece < b->piece);
}

static bool lines_equal(const Span *a, const Span *b, int count) {
    return a == b || (a && b && !memcmp(a, b, (size_t)count * sizeof(Span)));
}

static bool silhouettes_equal(Silhouette a, Silhouette b, inlay_size size) {
    return lines_equal(a.rows, b.rows, size.h) && lines_equal(a.columns, b.columns, size.w);
}

static bool shapes_equal(const ShapedPiece *a, const ShapedPiece *b) {
    inlay_size size = a->piece->size;
    return a->hash == b->hash && size.w == b->piece->size.w && size.h == b->piece->size.h &&
           a->piece->may_rotate == b->piece->may_rotate &&
           silhouettes_equal(a->poses->upright, b->poses->upright, size) &&
           silhouettes_equal(a->poses->turned, b->poses->turned, size_turned(size, true));
}

// Weighed by the length of their sides, along which coarse strips lose area.
static int typical_side(ShapedList pieces) {
    int64_t area = 0;
    int64_t length = 0;
    for (size_t i = 0; i < pieces.count; i++) {
        area += size_area(pieces.items[i].piece->size);
        length += side_of_square(size_area(pieces.items[i].piece->size));
    }
    return (int)(area / (length ? length : 1));
}

static bool create_profiles(ShapeClass *shape, int strip_width, Arena *arena) {
    const ShapedPiece *shaped = shape->pieces;
    bool done = true;
    for (int turned = 0; turned <= shaped->piece->may_rotate; turned++) {
        const Silhouette *silhouette = turned ? &shaped->poses->turned : &shaped->poses->upright;
        for (int transposed = 0; transposed <= 1; transposed++) {
            done &= profile_create(transposed ? silhouette->rows : silhouette->columns,
                                   size_turned(shaped->piece->size, turned != transposed), strip_width, arena,
                                   &shape->profiles[transposed][turned]);
        }
    }
    return done;
}

bool shape_classes_create(LayoutJob *job, ShapedList pieces, int strips, Arena *arena,
                          ShapeClasses *classes) {
    int side = typical_side(pieces);
    int cell = max_int(job->rules->cell, 1);
    *classes =
        (ShapeClasses){JOB_ARRAY(job, arena, ShapeClass, pieces.count), .piece_count = (int)pieces.count,
                       .side = side, .strip_width = round_up(max_int(side / strips, 1), cell), .cell = cell};
    qsort(pieces.items, pieces.count, sizeof(ShapedPiece), compare_shaped);
    for (size_t i = 0; i < pieces.count && !job_failed(job); i++) {
        const ShapedPiece *shaped = &pieces.items[i];
        if (!i || !shapes_equal(shaped - 1, shaped)) {
            ShapeClass *shape = &classes->items[classes->count++];
            shape->pieces = shaped;
            job->outcome =
                create_profiles(shape, classes->strip_width, arena) ? LAYOUT_DONE : LAYOUT_NO_MEMORY;
        }
        classes->items[classes->count - 1].count++;
        classes->area += shaped->area;
    }
    return !job_failed(job);
}

/* Packings */

Packing packing_create(LayoutJob *job, Arena *arena, const ShapeClasses *classes) {
    return (Packing){classes, JOB_ARRAY(job, arena, PlacedShape, (size_t)classes->piece_count)};
}

void packing_reset(Packing *packing, bool is_transposed, inlay_size room) {
    *packing = (Packing){packing->classes, packing->items, is_transposed, room};
}

void packing_add(Packing *packing, PlacedShape placed) {
    assert(packing->count < packing->classes->piece_count);
    packing->items[packing->count++] = placed;
    packing->extent = size_covering(packing->extent, placed.strip * packing->classes->strip_width,
                                    placed.level, packing_profile(packing, placed)->size);
    packing->area += packing->classes->items[placed.shape].pieces->area;
}

void packing_copy(Packing *to, const Packing *from) {
    PlacedShape *items = memcpy(to->items, from->items, (size_t)from->count * sizeof(PlacedShape));
    *to = *from;
    to->items = items;
}

void packing_cut(Packing *packing, Span strips, int level) {
    int count = packing->count;
    packing_reset(packing, packing->is_transposed, packing->room);
    for (int i = 0; i < count; i++) {
        PlacedShape placed = packing->items[i];
        const Profile *profile = packing_profile(packing, placed);
        int middle = placed.strip + profile->body.count / 2;
        if (placed.level + profile->size.h <= level || middle < strips.start || middle >= strips.end) {
            packing_add(packing, placed);
        }
    }
}

void packing_assign(const Packing *packing) {
    const ShapeClasses *classes = packing->classes;
    for (ShapeClass *shape = classes->items; shape < classes->items + classes->count; shape++) {
        shape->assigned = 0;
        for (int i = 0; i < shape->count; i++) {
            shape->pieces[i].piece->at.page = NO_PAGE;
        }
    }
    for (const PlacedShape *placed = packing->items; placed < packing->items + packing->count; placed++) {
        ShapeClass *shape = &classes->items[placed->shape];
        inlay_size at = size_turned((inlay_size){placed->strip * classes->strip_width, placed->level},
                                    packing->is_transposed);
        shape->pieces[shape->assigned++].piece->at = (inlay_placement){0, at.w, at.h, placed->is_turned};
    }
}

/* Candidates */

// A piece that waits to be placed has a cost for each place. Costs are estimated at a coarse scale, and made
// exact only when they come first. They are kept until the map changes there.

typedef struct Candidate {
    const Profile *profile;
    int scale; /**< Of the map, for estimates. */
    int batch_count;
    Cost *costs;  /**< BATCH_PLACES for each batch. */
    Cost *leasts; /**< Of each batch. */
    int best;     /**< The batch of the least. */
    Cost least;
} Candidate;

/** A strip and a level. */
typedef struct Position {
    int strip, level;
    Cost cost;
} Position;

enum { MOST_COARSE_STRIPS = 18, MOST_SCALES_AT_ONCE = 3 };

static int batches_for(int places) {
    return (places + BATCH_PLACES - 1) / BATCH_PLACES;
}

// With room for the costs of any piece on this map. False if memory runs out.
static bool candidate_create(const HeightMap *map, Arena *arena, Candidate *candidate) {
    size_t batches = (size_t)batches_for(map->strip_count);
    candidate->costs = arena_alloc(arena, batches * BATCH_PLACES * sizeof(Cost));
    candidate->leasts = arena_alloc(arena, batches * sizeof(Cost));
    return candidate->costs && candidate->leasts;
}

static void find_best(Candidate *candidate) {
    int best = 0;
    Cost least = COST_IMPOSSIBLE;
    for (int i = 0; i < candidate->batch_count; i++) {
        best = candidate->leasts[i] < least ? i : best;
        least = min_int(least, candidate->leasts[i]);
    }
    candidate->best = best;
    candidate->least = least;
}

// After a change to some strips.
// The rim of a halo counts for too little to be worth the work.
static void candidate_update(Candidate *candidate, Rater *rater, Span strips) {
    const Profile *profile = candidate->profile;
    int reach = profile->halo_strips / 2;
    int first = max_int(strips.start - profile->body.count - reach, 0) >> candidate->scale;
    int end = min_int(batches_for(((strips.end + reach) >> candidate->scale) + 1), candidate->batch_count);
    for (int i = first / BATCH_PLACES; i < end; i++) {
        int16_t levels[BATCH_PLACES];
        candidate->leasts[i] = rate_places(rater, profile, candidate->scale, i * BATCH_PLACES, levels,
                                           candidate->costs + (size_t)i * BATCH_PLACES);
    }
    find_best(candidate);
}

// Reuses it for another piece, and estimates every place.
static void candidate_start(Candidate *candidate, Rater *rater, const Profile *profile) {
    int scale = 0;
    while (scale < MAP_SCALES - 1 && profile->body.count >> scale >= MOST_COARSE_STRIPS) {
        scale++;
    }
    candidate->profile = profile;
    candidate->scale = scale;
    candidate->batch_count = batches_for(rated_place_count(rater->map, profile, scale));
    candidate_update(candidate, rater, (Span){0, rater->map->strip_count});
}

// Narrows a coarse place down through ever finer scales.
static Position find_position(const Candidate *candidate, Rater *rater, int place) {
    Position position = {place};
    int scale = candidate->scale;
    do {
        int finer = min_int(scale, MOST_SCALES_AT_ONCE);
        int first = max_int((position.strip << finer) - (BATCH_PLACES - (1 << finer)) / 2, 0);
        int16_t levels[BATCH_PLACES];
        Cost costs[BATCH_PLACES];
        scale -= finer;
        Cost least = rate_places(rater, candidate->profile, scale, first, levels, costs);
        position = (Position){first + cost_place(least), levels[cost_place(least)], least};
    } while (scale && position.cost < COST_IMPOSSIBLE);
    return position;
}

// Makes the cost of the cheapest place exact, so another may then be cheaper.
static Position candidate_refine(Candidate *candidate, Rater *rater) {
    Cost *costs = candidate->costs + (size_t)candidate->best * BATCH_PLACES;
    int place = cost_place(candidate->least);
    Position position = find_position(candidate, rater, candidate->best * BATCH_PLACES + place);
    Cost least = costs[place] = position.cost = cost_at(position.cost, place);
    for (int i = 0; i < BATCH_PLACES; i++) {
        least = min_int(least, costs[i]);
    }
    candidate->leasts[candidate->best] = least;
    find_best(candidate);
    return position;
}

/* The pass */

// Pieces are taken largest first. One that fits in a hole goes there; the others wait in a window, from which
// each step takes the piece and place that lie lowest and touch most, unless that piece now fits in a hole.

enum { WORK_TO_START = 1000, WORK_FOR_A_STRIP = 2, WORK_FOR_A_PIECE = 4, WORK_FOR_A_CORE = 8 };

/** From this many to place, an index of the holes repays its upkeep. The layout is the same either way. */
enum { MANY_PIECES = 1500 };

// In wholly touched halos: the cost of lying a typical piece higher, and what is taken off for the largest
// that waits, and at most by noise when part of a packing is filled again.
static const float HEIGHT_WEIGHT = 0.4F, SIZE_WEIGHT = 0.55F, NOISE_WEIGHT = 0.1F;

/** A shape in one pose, in the window. */
typedef struct WindowEntry {
    PlacedShape placed;
    Candidate candidate;
    float size; /**< The root of its halo's area. */
    Cost noise;
    Cost bonus; /**< That, and more for being large. */
} WindowEntry;

typedef struct Nester {
    Pass pass;
    Packing *packing;
    Arena arena;
    Random random;
    HeightMap map;
    Rater rater;
    float bonus_of_largest;
    Cost most_noise;
    int *left; /**< Of each shape. */
    WindowEntry *window;
    int waiting;
    int64_t work; /**< Besides the rater's. */
} Nester;

// Returns the strips that it covers.
static Span take_room(Nester *nester, PlacedShape placed) {
    const Profile *profile = packing_profile(nester->packing, placed);
    if (placed.level + profile->size.h > nester->map.base) {
        height_map_take(&nester->map, profile, placed.strip, placed.level);
        nester->work += (int64_t)WORK_FOR_A_STRIP * profile->body.count;
    }
    return (Span){placed.strip, placed.strip + profile->body.count};
}

static Span place(Nester *nester, PlacedShape placed) {
    nester->left[placed.shape]--;
    packing_add(nester->packing, placed);
    return take_room(nester, placed);
}

// Puts as many of a shape into holes as fit there. False if none does.
static bool fill_holes(Nester *nester, PlacedShape placed) {
    const Profile *profile = packing_profile(nester->packing, placed);
    int count = nester->packing->count;
    for (placed.level = 0; nester->left[placed.shape] && placed.level != NO_LEVEL;) {
        nester->work += WORK_FOR_A_CORE * nester->map.strip_count / profile->core.step;
        if ((placed.level = height_map_find_hole(&nester->map, profile, &placed.strip)) != NO_LEVEL) {
            place(nester, placed);
        }
    }
    return nester->packing->count > count;
}

// Drops the entries that are used up or fit nowhere. Their arrays of costs are kept for reuse.
static void update_window(Nester *nester) {
    float largest = 1;
    for (int i = nester->waiting; i-- > 0;) {
        WindowEntry *entry = &nester->window[i];
        if (!nester->left[entry->placed.shape] || entry->candidate.least >= COST_IMPOSSIBLE) {
            WindowEntry gone = *entry;
            *entry = nester->window[--nester->waiting];
            nester->window[nester->waiting] = gone;
        } else if (entry->size > largest) {
            largest = entry->size;
        }
    }
    float bonus_of_size = nester->bonus_of_largest / largest;
    for (WindowEntry *entry = nester->window; entry < nester->window + nester->waiting; entry++) {
        entry->bonus = (Cost)(bonus_of_size * entry->size) + entry->noise;
    }
}

// NULL if no estimate is below `cutoff`.
static WindowEntry *cheapest_entry(const Nester *nester, Cost cutoff) {
    WindowEntry *chosen = NULL;
    for (WindowEntry *entry = nester->window; entry < nester->window + nester->waiting; entry++) {
        Cost cost = entry->candidate.least - entry->bonus;
        if (cost < cutoff && entry->candidate.least < COST_IMPOSSIBLE) {
            cutoff = cost;
            chosen = entry;
        }
    }
    return chosen;
}

// Refining also shows if a piece that went into a hole has blocked the place since it was rated.
static void place_next(Nester *nester) {
    PlacedShape placed = {0};
    Cost least = COST_IMPOSSIBLE;
    WindowEntry *entry;
    for (int refinements = nester->pass.limits.refinements;
         refinements && (entry = cheapest_entry(nester, least)); refinements--) {
        Position position = candidate_refine(&entry->candidate, &nester->rater);
        if (position.cost < COST_IMPOSSIBLE && position.cost - entry->bonus < least) {
            least = position.cost - entry->bonus;
            placed =
                (PlacedShape){entry->placed.shape, entry->placed.is_turned, position.strip, position.level};
        }
    }
    if (least < COST_IMPOSSIBLE && !fill_holes(nester, placed)) {
        Span strips = place(nester, placed);
        for (int i = 0; i < nester->waiting; i++) {
            candidate_update(&nester->window[i].candidate, &nester->rater, strips);
        }
    }
}

static void add_to_window(Nester *nester, PlacedShape placed) {
    const Profile *profile = packing_profile(nester->packing, placed);
    WindowEntry *entry = &nester->window[nester->waiting++];
    entry->placed = placed;
    entry->size = sqrtf((float)profile->halo_area);
    entry->noise = random_below(&nester->random, nester->most_noise + 1);
    candidate_start(&entry->candidate, &nester->rater, profile);
}

static void start_shape(Nester *nester, int shape) {
    bool may_rotate = nester->packing->classes->items[shape].pieces->piece->may_rotate;
    for (int turned = 0; turned <= may_rotate; turned++) {
        fill_holes(nester, (PlacedShape){shape, turned});
    }
    for (int turned = 0; turned <= may_rotate && nester->left[shape]; turned++) {
        add_to_window(nester, (PlacedShape){shape, turned});
    }
}

static void place_all(Nester *nester) {
    int count = nester->packing->classes->count;
    for (int next = 0; next < count || nester->waiting; update_window(nester)) {
        if (next == count || nester->waiting >= nester->pass.limits.window) {
            place_next(nester);
            continue;
        }
        while (next < count && nester->waiting < nester->pass.limits.window) {
            start_shape(nester, next++);
        }
    }
}

// Returns the length of the longest that is left.
static int count_left(const Nester *nester) {
    const Packing *packing = nester->packing;
    int longest = 0;
    for (int i = 0; i < packing->count; i++) {
        nester->left[packing->items[i].shape]--;
    }
    for (int i = 0; i < packing->classes->count; i++) {
        nester->left[i] += packing->classes->items[i].count;
        longest =
            nester->left[i] ? max_int(longest, packing_profile(packing, (PlacedShape){i})->size.h) : longest;
    }
    return longest;
}

// Within a quarter of the usual.
static float draw_cost(Random *random, float weight) {
    return weight * COST_OF_TOUCH * (0.75F + (float)random_below(random, 256) / 512);
}

static void draw_weights(Nester *nester) {
    float cost_of_level = draw_cost(&nester->random, HEIGHT_WEIGHT) / (float)nester->packing->classes->side;
    nester->rater = (Rater){&nester->map, nester->pass.job->cpu, cost_of_level};
    nester->bonus_of_largest = draw_cost(&nester->random, SIZE_WEIGHT);
    nester->most_noise = nester->packing->count ? (Cost)draw_cost(&nester->random, NOISE_WEIGHT) : 0;
}

static bool prepare(Nester *nester) {
    const Packing *packing = nester->packing;
    const ShapeClasses *classes = packing->classes;
    Arena *arena = &nester->arena;
    int slots = min_int(nester->pass.limits.window, 2 * (classes->piece_count - packing->count)) + 1;
    bool done =
        (nester->left = ARENA_ARRAY(arena, int, classes->count)) &&
        (nester->window = ARENA_ARRAY(arena, WindowEntry, slots)) &&
        height_map_create(packing->room,
                          max_int(nester->pass.cut - count_left(nester), 0) / classes->cell * classes->cell,
                          classes->strip_width, arena, &nester->map);
    if (done && classes->piece_count - packing->count >= MANY_PIECES) {
        done = height_map_index_holes(&nester->map, arena);
    }
    for (int i = 0; done && i < slots; i++) {
        done = candidate_create(&nester->map, arena, &nester->window[i].candidate);
    }
    nester->work = WORK_TO_START + (int64_t)WORK_FOR_A_STRIP * nester->map.strip_count +
                   (int64_t)WORK_FOR_A_PIECE * classes->piece_count;
    return done;
}

static void block_fixed(Nester *nester, const ShapedPiece *fixed) {
    bool transposed = nester->packing->is_transposed;
    const Silhouette *silhouette = fixed->piece->at.rotated ? &fixed->poses->turned : &fixed->poses->upright;
    inlay_rect box = piece_rect(fixed->piece);
    height_map_block(&nester->map, transposed ? silhouette->rows : silhouette->columns,
                     transposed ? (inlay_rect){box.y, box.x, box.h, box.w} : box);
}

int64_t pass_run(Pass pass, Packing *packing) {
    Nester nester = {pass, packing, {pass.job->allocator}, .random = {pass.seed}};
    bool done = prepare(&nester);
    if (done) {
        draw_weights(&nester);
        for (size_t i = 0; i < pass.fixed.count; i++) {
            block_fixed(&nester, &pass.fixed.items[i]);
        }
        for (int i = 0; i < packing->count; i++) {
            take_room(&nester, packing->items[i]);
        }
        place_all(&nester);
    }
    arena_free(&nester.arena);
    return done ? nester.work + nester.rater.work : -1;
}
