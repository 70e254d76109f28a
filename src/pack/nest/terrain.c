#include "pack/nest/terrain.h"

#include <string.h>

enum { MOST_HOLES = 31, HEIGHT_CLASSES = 32, BANDS = 64, MOST_PROBES = 16 };

typedef struct Hole {
    int16_t low, high;
} Hole;

/** Its holes rise. The shortest is forgotten when there are too many. */
typedef struct Lane {
    int count;
    Hole holes[MOST_HOLES];
} Lane;

// Surveys and halos reach past both ends, where they find `beyond`.
static int16_t *create_levels(int count, int within, int beyond, Arena *arena) {
    int margin = PROFILE_MOST_HALO + SURVEY_PLACES;
    int16_t *levels = ARENA_ARRAY(arena, int16_t, count + 2 * margin);
    for (int i = -margin; levels && i < count + margin; i++) {
        levels[margin + i] = (int16_t)(i >= 0 && i < count ? within : beyond);
    }
    return levels ? levels + margin : NULL;
}

bool terrain_create(inlay_size size, int base, int lane_width, Arena *arena, Terrain *terrain) {
    int count = (size.w + lane_width - 1) / lane_width;
    *terrain = (Terrain){size, base, lane_width, count, .lanes = ARENA_ARRAY(arena, Lane, count)};
    bool done = terrain->lanes != NULL;
    for (int scale = 0; scale < TERRAIN_SCALES; scale++) {
        int kept = ((count - 1) >> scale) + 1;
        Relief *relief = &terrain->reliefs[scale];
        *relief = (Relief){create_levels(kept, base, TERRAIN_MOST_SIDE, arena),
                           create_levels(kept, base, 0, arena), create_levels(kept, 0, 0, arena)};
        done &= relief->surface && relief->floor && relief->ceiling;
    }
    return done;
}

bool terrain_index_holes(Terrain *terrain, Arena *arena) {
    terrain->band_height = terrain->size.h / BANDS + 1;
    terrain->hole_bands = ARENA_ARRAY(arena, uint64_t, (size_t)HEIGHT_CLASSES * (size_t)terrain->lane_count);
    return terrain->hole_bands != NULL;
}

// Four to an octave.
static int height_class(int height) {
    int shift = 29 - __builtin_clz((unsigned)height | 4);
    return min_int(4 * shift + (height >> shift), HEIGHT_CLASSES - 1);
}

static uint64_t bands_of_hole(const Terrain *terrain, const Hole *hole) {
    int last = min_int((hole->high - 1) / terrain->band_height, BANDS - 1);
    int first = min_int(hole->low / terrain->band_height, last);
    return UINT64_MAX >> (BANDS - 1 - last) & UINT64_MAX << first;
}

static void index_lane(Terrain *terrain, int at) {
    const Lane *lane = &terrain->lanes[at];
    uint64_t by_class[HEIGHT_CLASSES] = {0};
    for (const Hole *hole = lane->holes; hole < lane->holes + lane->count; hole++) {
        by_class[height_class(hole->high - hole->low)] |= bands_of_hole(terrain, hole);
    }
    uint64_t bands = 0;
    for (int i = HEIGHT_CLASSES; i-- > 0;) {
        bands |= by_class[i];
        terrain->hole_bands[i * terrain->lane_count + at] = bands;
    }
}

/** What one slice of a core needs of the index, for the band in which the middle of the thickest lies. */
typedef struct Probe {
    const uint64_t *bands; /**< By the lane at which the core stands. */
    int spread;            /**< 1 if the slice may lie wholly in a neighbouring band. */
} Probe;

static int list_probes(const Terrain *terrain, const Slices *core, Probe *probes) {
    int middle = (core->low[core->thickest] + core->high[core->thickest] - 1) / 2;
    int count = 0;
    for (int i = 0; terrain->hole_bands && i < core->count; i += (core->count - 1) / MOST_PROBES + 1) {
        int distance = max_int(core->low[i] - middle, middle - (core->high[i] - 1));
        if (core->high[i] && distance <= terrain->band_height) {
            int row = height_class(core->high[i] - core->low[i]) * terrain->lane_count;
            probes[count++] = (Probe){terrain->hole_bands + row + i * core->step, distance > 0};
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

// The first level from `level` on at which one lane of a piece lies in a hole; INT16_MAX if there is none.
static int level_in_lane(const Lane *lane, int low, int high, int level) {
    for (const Hole *hole = lane->holes; hole < lane->holes + lane->count; hole++) {
        int lowest = max_int(level, hole->low - low);
        if (lowest + high <= hole->high) {
            return lowest;
        }
    }
    return INT16_MAX;
}

// The first of `levels` at which every slice lies in a hole; their end if there is none. Slices far apart
// are tried first, since neighbours mostly agree.
static int level_in_holes(const Lane *lanes, const Slices *slices, Span levels) {
    int stride = slices->count / 4 + 1;
    int level = levels.start;
    for (int before = NO_LEVEL; before != level;) {
        before = level;
        for (int first = 0; first < stride; first++) {
            for (int i = slices->count - 1 - first; i >= 0; i -= stride) {
                if (slices->high[i]) {
                    level = level_in_lane(&lanes[i * slices->step], slices->low[i], slices->high[i], level);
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
static int level_near_core(const Terrain *terrain, const Profile *profile, int block, Span levels,
                           int *lane) {
    levels.start = level_in_holes(terrain->lanes + block, &profile->core, levels);
    int end = levels.start < levels.end ? min_int(block + 1, terrain_starts(terrain, profile)) : 0;
    for (*lane = max_int(block - profile->core.step + 1, 0); *lane < end; ++*lane) {
        int level = level_in_holes(terrain->lanes + *lane, &profile->body, levels);
        if (level < levels.end) {
            return level;
        }
    }
    return NO_LEVEL;
}

int terrain_find_hole(const Terrain *terrain, const Profile *profile, int *lane) {
    const Slices *core = &profile->core;
    int low = core->low[core->thickest];
    int high = core->high[core->thickest];
    int starts = terrain_starts(terrain, profile);
    Probe probes[MOST_PROBES];
    int probe_count = list_probes(terrain, core, probes);
    for (int block = 0; starts && block - core->step + 1 < starts; block += core->step) {
        const Lane *key = &terrain->lanes[block + core->thickest * core->step];
        uint64_t open = open_bands(probes, probe_count, block);
        for (const Hole *hole = key->holes; open && hole < key->holes + key->count; hole++) {
            if (hole->high - hole->low < high - low ||
                (probe_count && !(bands_of_hole(terrain, hole) & open))) {
                continue;
            }
            Span levels = {max_int(hole->low - low, 0),
                           min_int(hole->high - high, terrain->size.h - profile->size.h) + 1};
            int level = level_near_core(terrain, profile, block, levels, lane);
            if (level != NO_LEVEL) {
                return level;
            }
        }
    }
    return NO_LEVEL;
}

static void remove_hole(Lane *lane, int index) {
    memmove(lane->holes + index, lane->holes + index + 1, (size_t)(--lane->count - index) * sizeof(Hole));
}

static void add_hole(Lane *lane, int low, int high) {
    if (low == high) {
        return;
    }
    if (lane->count == MOST_HOLES) {
        const Hole *shortest = lane->holes;
        for (const Hole *hole = lane->holes; hole < lane->holes + MOST_HOLES; hole++) {
            shortest = hole->high - hole->low < shortest->high - shortest->low ? hole : shortest;
        }
        remove_hole(lane, (int)(shortest - lane->holes));
    }
    int at = lane->count++;
    for (; at > 0 && lane->holes[at - 1].low > low; at--) {
        lane->holes[at] = lane->holes[at - 1];
    }
    lane->holes[at] = (Hole){(int16_t)low, (int16_t)high};
}

static void cover_surface(Terrain *terrain, int at, int low, int high) {
    int16_t surface = terrain->reliefs->surface[at];
    add_hole(&terrain->lanes[at], surface, low);
    terrain->reliefs->floor[at] = (int16_t)(low > surface ? surface : high);
    terrain->reliefs->ceiling[at] = (int16_t)(low > surface ? low : 0);
    terrain->reliefs->surface[at] = (int16_t)high;
}

static void split_hole(Terrain *terrain, int at, int low, int high) {
    Lane *lane = &terrain->lanes[at];
    for (int i = 0; i < lane->count; i++) {
        Hole hole = lane->holes[i];
        if (hole.low <= low && high <= hole.high) {
            remove_hole(lane, i);
            add_hole(lane, hole.low, low);
            add_hole(lane, high, hole.high);
            break;
        }
    }
    if (low < terrain->reliefs->ceiling[at] && high > terrain->reliefs->floor[at]) {
        terrain->reliefs->floor[at] = (int16_t)high;
    }
}

static void renew_reliefs(Terrain *terrain, Span lanes) {
    const Relief *exact = terrain->reliefs;
    for (int scale = 1; scale < TERRAIN_SCALES; scale++) {
        const Relief *relief = &terrain->reliefs[scale];
        for (int i = lanes.start >> scale; i << scale < lanes.end; i++) {
            relief->surface[i] = exact->surface[i << scale];
            relief->floor[i] = exact->floor[i << scale];
            relief->ceiling[i] = exact->ceiling[i << scale];
        }
    }
}

void terrain_take(Terrain *terrain, const Profile *profile, int lane, int level) {
    const Slices *body = &profile->body;
    for (int i = 0; i < body->count; i++) {
        int low = max_int(level + body->low[i], terrain->base);
        int high = level + body->high[i];
        if (low < high) {
            (low < terrain->reliefs->surface[lane + i] ? split_hole : cover_surface)(terrain, lane + i, low,
                                                                                     high);
        }
    }
    for (int i = 0; terrain->hole_bands && i < body->count; i++) {
        index_lane(terrain, lane + i);
    }
    renew_reliefs(terrain, (Span){lane, lane + body->count});
}
