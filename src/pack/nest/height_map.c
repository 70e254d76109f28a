// Profiles of pieces, the height map that they are placed on, and the rating of places.
#include "pack/nest/height_map.h"
#include "image/vector.h"
#include "pack/rect/job.h"

#include <assert.h>
#include <string.h>

/* Profiles */

enum { CORE_SLICES = 8 };

/** A halo reaches this part of the side of a square of the piece's area. */
enum { HALO_SHARE = 4 };

static bool slices_create(int count, int step, Arena *arena, Slices *slices) {
    int16_t *low = ARENA_ARRAY(arena, int16_t, 2 * (size_t)count);
    *slices = (Slices){count, step, low, low ? low + count : NULL};
    return low != NULL;
}

static int thickness(const Slices *slices, int index) {
    return max_int(slices->high[index] - slices->low[index], 0);
}

static void set_slice(Slices *slices, int index, Span span) {
    slices->low[index] = (int16_t)(span.start < span.end ? span.start : INT16_MAX);
    slices->high[index] = (int16_t)(span.start < span.end ? span.end : 0);
    slices->thickest =
        thickness(slices, index) > thickness(slices, slices->thickest) ? index : slices->thickest;
}

// A thin slanting piece has a core only at small steps.
static bool add_core(Profile *profile, Arena *arena) {
    const Slices *body = &profile->body;
    Slices *core = &profile->core;
    for (int step = body->count / CORE_SLICES; step > 1; step /= 2) {
        if (!slices_create(body->count / step, step, arena, core)) {
            return false;
        }
        for (int i = 0; i < core->count; i++) {
            Span common = {0, INT16_MAX};
            for (int strip = i * step; strip < (i + 1) * step; strip++) {
                common =
                    (Span){max_int(common.start, body->low[strip]), min_int(common.end, body->high[strip])};
            }
            set_slice(core, i, common);
        }
        if (2 * thickness(core, core->thickest) > thickness(body, body->thickest)) {
            return true;
        }
    }
    *core = *body;
    return true;
}

// Returns its area in levels.
static int measure(Profile *profile) {
    int area = 0, used = 0;
    for (int i = 0; i < profile->body.count; i++) {
        if (profile->body.high[i]) {
            area += thickness(&profile->body, i);
            profile->mean_low += profile->body.low[i];
            used++;
        }
    }
    profile->mean_low /= max_int(used, 1);
    return area;
}

// Each strip takes in the `reach` strips after it, in steps that double.
static void widen(int16_t *low, int16_t *high, int count, int reach) {
    for (int done = 0; done < reach;) {
        int step = min_int(done + 1, reach - done);
        for (int i = 0; i + step < count; i++) {
            low[i] = (int16_t)min_int(low[i], low[i + step]);
            high[i] = (int16_t)max_int(high[i], high[i + step]);
        }
        done += step;
    }
}

static bool add_halo(Profile *profile, int area, int strip_width, Arena *arena) {
    int pixels = min_int(side_of_square((int64_t)area * strip_width) / HALO_SHARE + 1, PROFILE_MOST_HALO);
    int strips = (pixels + strip_width - 1) / strip_width;
    int count = profile->body.count + 2 * strips;
    int16_t *low = ARENA_ARRAY(arena, int16_t, 2 * (size_t)count);
    if (!low) {
        return false;
    }
    int16_t *high = low + count;
    for (int i = 0, own = -2 * strips; i < count; i++, own++) {
        low[i] = (int16_t)(own < 0 ? INT16_MAX : profile->body.low[own]);
        high[i] = (int16_t)(own < 0 ? 0 : profile->body.high[own]);
    }
    widen(low, high, count, 2 * strips);
    profile->halo_area = -area;
    for (int i = 0; i < count; i++) {
        low[i] = (int16_t)(high[i] ? low[i] - pixels : 0);
        high[i] = (int16_t)(high[i] ? high[i] + pixels : 0);
        profile->halo_area += high[i] - low[i];
    }
    profile->halo_strips = strips;
    profile->halo_pixels = pixels;
    profile->halo_low = low + strips;
    profile->halo_high = high + strips;
    return true;
}

// The levels that a piece takes in `count` lines from `first`, which may reach past its sides.
static Span lines_hull(const Span *lines, inlay_size size, int first, int count) {
    Span hull = {0, 0};
    for (int x = max_int(first, 0); x < min_int(first + count, size.w); x++) {
        hull = span_join(hull, lines ? lines[x] : (Span){0, size.h});
    }
    return hull;
}

bool profile_create(const Span *lines, inlay_size size, int strip_width, Arena *arena, Profile *profile) {
    *profile = (Profile){size};
    if (!slices_create((size.w + strip_width - 1) / strip_width, 1, arena, &profile->body)) {
        return false;
    }
    for (int i = 0; i < profile->body.count; i++) {
        set_slice(&profile->body, i, lines_hull(lines, size, i * strip_width, strip_width));
    }
    return add_core(profile, arena) && add_halo(profile, measure(profile), strip_width, arena);
}

/* The map */

enum { MOST_HOLES = 31, HEIGHT_CLASSES = 32, BANDS = 64, MOST_PROBES = 16 };

typedef struct Hole {
    int16_t low, high;
} Hole;

/** Its holes rise. The shortest is forgotten when there are too many. */
typedef struct Strip {
    int count;
    Hole holes[MOST_HOLES];
} Strip;

// Batches and halos reach past both ends, where they find `beyond`.
static int16_t *create_levels(int count, int within, int beyond, Arena *arena) {
    int margin = PROFILE_MOST_HALO + BATCH_PLACES;
    int16_t *levels = ARENA_ARRAY(arena, int16_t, count + 2 * margin);
    for (int i = -margin; levels && i < count + margin; i++) {
        levels[margin + i] = (int16_t)(i >= 0 && i < count ? within : beyond);
    }
    return levels ? levels + margin : NULL;
}

bool height_map_create(inlay_size size, int base, int strip_width, Arena *arena, HeightMap *map) {
    assert(size.w <= MAP_MOST_SIDE && size.h <= MAP_MOST_SIDE);
    int count = (size.w + strip_width - 1) / strip_width;
    *map = (HeightMap){size, base, strip_width, count, .strips = ARENA_ARRAY(arena, Strip, count)};
    bool done = map->strips != NULL;
    for (int scale = 0; scale < MAP_SCALES; scale++) {
        int kept = ((count - 1) >> scale) + 1;
        Heights *heights = &map->heights[scale];
        *heights = (Heights){create_levels(kept, base, MAP_MOST_SIDE, arena),
                             create_levels(kept, base, 0, arena), create_levels(kept, 0, 0, arena)};
        done &= heights->surface && heights->floor && heights->ceiling;
    }
    return done;
}

bool height_map_index_holes(HeightMap *map, Arena *arena) {
    map->band_height = map->size.h / BANDS + 1;
    map->hole_bands = ARENA_ARRAY(arena, uint64_t, (size_t)HEIGHT_CLASSES * (size_t)map->strip_count);
    return map->hole_bands != NULL;
}

// Four to an octave.
static int height_class(int height) {
    int shift = 29 - __builtin_clz((unsigned)height | 4);
    return min_int(4 * shift + (height >> shift), HEIGHT_CLASSES - 1);
}

static uint64_t bands_of_hole(const HeightMap *map, const Hole *hole) {
    int last = min_int((hole->high - 1) / map->band_height, BANDS - 1);
    int first = min_int(hole->low / map->band_height, last);
    return UINT64_MAX >> (BANDS - 1 - last) & UINT64_MAX << first;
}

static void index_strip(HeightMap *map, int at) {
    const Strip *strip = &map->strips[at];
    uint64_t by_class[HEIGHT_CLASSES] = {0};
    for (const Hole *hole = strip->holes; hole < strip->holes + strip->count; hole++) {
        by_class[height_class(hole->high - hole->low)] |= bands_of_hole(map, hole);
    }
    uint64_t bands = 0;
    for (int i = HEIGHT_CLASSES; i-- > 0;) {
        bands |= by_class[i];
        map->hole_bands[i * map->strip_count + at] = bands;
    }
}

/** What one slice of a core needs of the index, for the band in which the middle of the thickest lies. */
typedef struct Probe {
    const uint64_t *bands; /**< By the strip at which the core stands. */
    int spread;            /**< 1 if the slice may lie wholly in a neighbouring band. */
} Probe;

static int list_probes(const HeightMap *map, const Slices *core, Probe *probes) {
    int middle = (core->low[core->thickest] + core->high[core->thickest] - 1) / 2;
    int count = 0;
    for (int i = 0; map->hole_bands && i < core->count; i += (core->count - 1) / MOST_PROBES + 1) {
        int distance = max_int(core->low[i] - middle, middle - (core->high[i] - 1));
        if (core->high[i] && distance <= map->band_height) {
            int row = height_class(core->high[i] - core->low[i]) * map->strip_count;
            probes[count++] = (Probe){map->hole_bands + row + i * core->step, distance > 0};
        }
    }
    return count;
}

static uint64_t open_bands(const Probe *probes, int count, int block) {
    uint64_t open = UINT64_MAX;
    for (const Probe *probe = probes; probe < probes + count; probe++) {
        uint64_t bands = probe->bands[block];
        open &= bands | bands << probe->spread | bands >> probe->spread;
    }
    return open;
}

// The first level from `level` on at which one strip of a piece lies in a hole; INT16_MAX if there is none.
static int level_in_strip(const Strip *strip, int low, int high, int level) {
    for (const Hole *hole = strip->holes; hole < strip->holes + strip->count; hole++) {
        int lowest = max_int(level, hole->low - low);
        if (lowest + high <= hole->high) {
            return lowest;
        }
    }
    return INT16_MAX;
}

// The first of `levels` at which every slice lies in a hole; their end if there is none. Slices far apart
// are tried first, since neighbours mostly agree.
static int level_in_holes(const Strip *strips, const Slices *slices, Span levels) {
    int stride = slices->count / 4 + 1;
    int level = levels.start;
    for (int before = NO_LEVEL; before != level;) {
        before = level;
        for (int first = 0; first < stride; first++) {
            for (int i = slices->count - 1 - first; i >= 0; i -= stride) {
                if (slices->high[i]) {
                    level = level_in_strip(&strips[i * slices->step], slices->low[i], slices->high[i], level);
                }
                if (level >= levels.end) {
                    return levels.end;
                }
            }
        }
    }
    return level;
}

// Tries the starts for which the core stands at `block`.
static int level_near_core(const HeightMap *map, const Profile *profile, int block, Span levels, int *strip) {
    levels.start = level_in_holes(map->strips + block, &profile->core, levels);
    int end = levels.start < levels.end ? min_int(block + 1, height_map_starts(map, profile)) : 0;
    for (*strip = max_int(block - profile->core.step + 1, 0); *strip < end; ++*strip) {
        int level = level_in_holes(map->strips + *strip, &profile->body, levels);
        if (level < levels.end) {
            return level;
        }
    }
    return NO_LEVEL;
}

int height_map_find_hole(const HeightMap *map, const Profile *profile, int *strip) {
    const Slices *core = &profile->core;
    int low = core->low[core->thickest];
    int high = core->high[core->thickest];
    int starts = height_map_starts(map, profile);
    Probe probes[MOST_PROBES];
    int probe_count = list_probes(map, core, probes);
    for (int block = 0; starts && block - core->step + 1 < starts; block += core->step) {
        const Strip *key = &map->strips[block + core->thickest * core->step];
        uint64_t open = open_bands(probes, probe_count, block);
        for (const Hole *hole = key->holes; open && hole < key->holes + key->count; hole++) {
            if (hole->high - hole->low < high - low || (probe_count && !(bands_of_hole(map, hole) & open))) {
                continue;
            }
            Span levels = {max_int(hole->low - low, 0),
                           min_int(hole->high - high, map->size.h - profile->size.h) + 1};
            int level = level_near_core(map, profile, block, levels, strip);
            if (level != NO_LEVEL) {
                return level;
            }
        }
    }
    return NO_LEVEL;
}

static void remove_hole(Strip *strip, int index) {
    memmove(strip->holes + index, strip->holes + index + 1, (size_t)(--strip->count - index) * sizeof(Hole));
}

static void add_hole(Strip *strip, int low, int high) {
    if (low == high) {
        return;
    }
    if (strip->count == MOST_HOLES) {
        const Hole *shortest = strip->holes;
        for (const Hole *hole = strip->holes; hole < strip->holes + MOST_HOLES; hole++) {
            shortest = hole->high - hole->low < shortest->high - shortest->low ? hole : shortest;
        }
        remove_hole(strip, (int)(shortest - strip->holes));
    }
    int at = strip->count++;
    for (; at > 0 && strip->holes[at - 1].low > low; at--) {
        strip->holes[at] = strip->holes[at - 1];
    }
    strip->holes[at] = (Hole){(int16_t)low, (int16_t)high};
}

static void cover_surface(HeightMap *map, int at, int low, int high) {
    int16_t surface = map->heights->surface[at];
    add_hole(&map->strips[at], surface, low);
    map->heights->floor[at] = (int16_t)(low > surface ? surface : high);
    map->heights->ceiling[at] = (int16_t)(low > surface ? low : 0);
    map->heights->surface[at] = (int16_t)high;
}

static void split_hole(HeightMap *map, int at, int low, int high) {
    Strip *strip = &map->strips[at];
    for (int i = 0; i < strip->count; i++) {
        Hole hole = strip->holes[i];
        if (hole.low <= low && high <= hole.high) {
            remove_hole(strip, i);
            add_hole(strip, hole.low, low);
            add_hole(strip, high, hole.high);
            break;
        }
    }
    if (low < map->heights->ceiling[at] && high > map->heights->floor[at]) {
        map->heights->floor[at] = (int16_t)high;
    }
}

// Brings the index and the coarser scales up to date with a change to some strips.
static void update_summaries(HeightMap *map, Span strips) {
    for (int i = strips.start; map->hole_bands && i < strips.end; i++) {
        index_strip(map, i);
    }
    const Heights *exact = map->heights;
    for (int scale = 1; scale < MAP_SCALES; scale++) {
        const Heights *heights = &map->heights[scale];
        for (int i = strips.start >> scale; i << scale < strips.end; i++) {
            heights->surface[i] = exact->surface[i << scale];
            heights->floor[i] = exact->floor[i << scale];
            heights->ceiling[i] = exact->ceiling[i << scale];
        }
    }
}

void height_map_take(HeightMap *map, const Profile *profile, int strip, int level) {
    assert(strip >= 0 && strip + profile->body.count <= map->strip_count);
    const Slices *body = &profile->body;
    for (int i = 0; i < body->count; i++) {
        int low = max_int(level + body->low[i], map->base);
        int high = level + body->high[i];
        if (low < high) {
            (low < map->heights->surface[strip + i] ? split_hole : cover_surface)(map, strip + i, low, high);
        }
    }
    update_summaries(map, (Span){strip, strip + body->count});
}

static void block_levels(HeightMap *map, int at, int low, int high) {
    Strip *strip = &map->strips[at];
    Heights *exact = map->heights;
    if (high > exact->surface[at]) {
        add_hole(strip, exact->surface[at], max_int(low, exact->surface[at]));
        exact->surface[at] = (int16_t)high;
    }
    Strip before = *strip;
    strip->count = 0;
    for (const Hole *hole = before.holes; hole < before.holes + before.count; hole++) {
        add_hole(strip, hole->low, min_int(max_int(low, hole->low), hole->high));
        add_hole(strip, max_int(min_int(high, hole->high), hole->low), hole->high);
    }
    Hole top = strip->count ? strip->holes[strip->count - 1] : (Hole){exact->surface[at], 0};
    exact->floor[at] = top.low;
    exact->ceiling[at] = top.high;
}

void height_map_block(HeightMap *map, const Span *lines, inlay_rect box) {
    assert(box.x >= 0 && box.y >= 0 && box.x + box.w <= map->size.w && box.y + box.h <= map->size.h);
    int width = map->strip_width;
    Span strips = {box.x / width, divide_up(box.x + box.w, width)};
    for (int i = strips.start; i < strips.end; i++) {
        Span levels = lines_hull(lines, (inlay_size){box.w, box.h}, i * width - box.x, width);
        if (levels.start < levels.end) {
            block_levels(map, i, box.y + levels.start, box.y + levels.end);
        }
    }
    update_summaries(map, strips);
}

/* Rating places */

// The inner loops run over the places, have no branches and work in 16 bits, so each becomes one vector.

enum { WORK_FOR_A_BATCH = 10 };

/** Taken off an estimate, since some strip near its place is likely to be better. */
enum { ESTIMATE_MARGIN = COST_OF_TOUCH / 50 };

/** Touching the room's far end counts this many times, since nothing can come later to fill a gap there. */
enum { END_WEIGHT = 2 };

// Counts in k. GCC vectorises it only if it stays a loop, within one whose count it cannot tell.
#define FOR_EACH_PLACE _Pragma("GCC unroll 1") for (int k = 0; k < BATCH_PLACES; k++)

static inline int16_t max_level(int16_t a, int16_t b) {
    return a > b ? a : b;
}

static inline int16_t clamp_level(int level, int16_t low, int16_t high) {
    return max_level((int16_t)level < high ? (int16_t)level : high, low);
}

// A piece starts in every hole that is deep enough, and rises out of those whose ceilings it then meets.
SPECIALISED void find_levels(Heights heights, const Profile *profile, int scale, int16_t *restrict levels) {
    const Slices *body = &profile->body;
    int step = 1 << scale, start = scale > 0;
    int16_t now[BATCH_PLACES] = {0};
    for (int i = start, strip = i * step; strip < body->count; i++, strip += step) {
        int16_t low = body->low[strip], high = body->high[strip];
        FOR_EACH_PLACE {
            int16_t in_hole = (int16_t)(heights.floor[i + k] - low);
            int16_t on_top = (int16_t)(heights.surface[i + k] - low);
            now[k] = max_level(now[k], in_hole > (int16_t)(heights.ceiling[i + k] - high) ? on_top : in_hole);
        }
    }
    FOR_EACH_PLACE {
        levels[k] = now[k];
    }
    for (int16_t rise = 1; rise;) {
        for (int i = start, strip = i * step; strip < body->count; i++, strip += step) {
            int16_t low = body->low[strip], high = body->high[strip];
            FOR_EACH_PLACE {
                int16_t on_top = (int16_t)(heights.surface[i + k] - low);
                bool meets = levels[k] > (int16_t)(heights.ceiling[i + k] - high);
                now[k] = max_level(now[k], (int16_t)(on_top & -meets));
            }
        }
        rise = 0;
        FOR_EACH_PLACE {
            rise = (int16_t)(rise | (now[k] ^ levels[k]));
            levels[k] = now[k];
        }
        rise = (int16_t)(scale ? 0 : rise);
    }
}

// The area of the halo that is not free, halved `shift` times.
SPECIALISED void find_touch(Heights heights, const Profile *profile, int scale, int shift,
                            const int16_t *restrict levels, int16_t *restrict touched) {
    int16_t sums[BATCH_PLACES] = {0};
    int step = 1 << scale, end = profile->body.count + profile->halo_strips;
    for (int i = -(profile->halo_strips >> scale), strip = i * step; strip < end; i++, strip += step) {
        int16_t low = profile->halo_low[strip], high = profile->halo_high[strip];
        FOR_EACH_PLACE {
            int16_t hole = (int16_t)(clamp_level(heights.ceiling[i + k] - levels[k], low, high) -
                                     clamp_level(heights.floor[i + k] - levels[k], low, high));
            int16_t below = (int16_t)(clamp_level(heights.surface[i + k] - levels[k], low, high) - low);
            sums[k] = (int16_t)(sums[k] + ((int16_t)(below - max_level(hole, 0)) >> shift));
        }
    }
    FOR_EACH_PLACE {
        touched[k] = sums[k];
    }
}

SPECIALISED Cost rate_batch(const Rater *rater, const Profile *profile, int scale, int first,
                            int16_t *restrict levels, Cost *restrict costs) {
    const HeightMap *map = rater->map;
    const Heights *whole = &map->heights[scale];
    Heights heights = {whole->surface + first, whole->floor + first, whole->ceiling + first};
    int16_t touched[BATCH_PLACES];
    int shift = 0;
    while (((profile->halo_area >> scale) + 2 * profile->size.h) >> shift > INT16_MAX) {
        shift++;
    }
    find_levels(heights, profile, scale, levels);
    if (shift) {
        find_touch(heights, profile, scale, shift, levels, touched);
    } else {
        find_touch(heights, profile, scale, 0, levels, touched);
    }
    float worth_of_area = (float)COST_OF_TOUCH / (float)profile->halo_area;
    float worth_of_touch = worth_of_area * (float)(1 << (scale + shift));
    float worth_of_end = worth_of_area * (float)profile->body.count * END_WEIGHT;
    float cost_of_level = rater->cost_of_level;
    float fixed = cost_of_level * (float)profile->mean_low - (scale ? ESTIMATE_MARGIN : 0);
    int count = rated_place_count(map, profile, scale) - first;
    int highest = map->size.h - profile->size.h;
    int clear_of_end = highest - profile->halo_pixels;
    Cost least = INT32_MAX;
    FOR_EACH_PLACE {
        int level = levels[k];
        float cost = fixed + cost_of_level * (float)level - worth_of_touch * (float)touched[k] -
                     worth_of_end * (float)max_int(level - clear_of_end, 0);
        bool fits = (k < count) & (level <= highest);
        costs[k] = cost_at(fits ? (Cost)cost : COST_IMPOSSIBLE, k);
        least = min_int(least, costs[k]);
    }
    return least;
}

#ifdef HAS_AVX2
USES_AVX2 static Cost rate_batch_avx2(const Rater *rater, const Profile *profile, int scale, int first,
                                      int16_t *levels, Cost *costs) {
    return rate_batch(rater, profile, scale, first, levels, costs);
}
#endif

Cost rate_places(Rater *rater, const Profile *profile, int scale, int first, int16_t *levels, Cost *costs) {
    rater->work += ((profile->body.count + profile->halo_strips) >> scale) + WORK_FOR_A_BATCH;
#ifdef HAS_AVX2
    if (rater->cpu == CPU_AVX2) {
        return rate_batch_avx2(rater, profile, scale, first, levels, costs);
    }
#endif
    return rate_batch(rater, profile, scale, first, levels, costs);
}
