// The free space of a page, as lanes side by side, each with exact levels. Pieces sink towards level 0.
#ifndef INLAY_PACK_NEST_TERRAIN_H
#define INLAY_PACK_NEST_TERRAIN_H

#include "pack/nest/profile.h"

enum { NO_LEVEL = -1, TERRAIN_SCALES = 8 };

/** Differences of levels must fit in 16 bits. */
enum { TERRAIN_MOST_SIDE = 32000 };

/** How many places are surveyed at once. */
enum { SURVEY_PLACES = 16 };

/** The top of a terrain. That of scale n has one lane in every 2^n. */
typedef struct Relief {
    int16_t *surface;         /**< All above it is free. */
    int16_t *floor, *ceiling; /**< Of the hole just under the surface; the surface and 0 if there is none. */
} Relief;

typedef struct Terrain {
    inlay_size size;
    int base; /**< All below this level counts as taken. */
    int lane_width, lane_count;
    Relief reliefs[TERRAIN_SCALES];
    struct Lane *lanes;
    /** NULL, or by class of height and then by lane: a bit for each band of levels with so high a hole. */
    uint64_t *hole_bands;
    int band_height;
} Terrain;

/** False if memory runs out. */
bool terrain_create(inlay_size size, int base, int lane_width, Arena *arena, Terrain *terrain);

/** Before any piece is taken: makes terrain_find_hole quicker, and terrain_take slower. False if memory runs
 * out. */
bool terrain_index_holes(Terrain *terrain, Arena *arena);

/** The number of lanes at which the piece can start. */
static inline int terrain_starts(const Terrain *terrain, const Profile *profile) {
    bool fits = profile->size.w <= terrain->size.w && profile->size.h <= terrain->size.h;
    return fits ? (terrain->size.w - profile->size.w) / terrain->lane_width + 1 : 0;
}

/** The level of a place that lies wholly in holes, at the first lane that has one; or NO_LEVEL. */
int terrain_find_hole(const Terrain *terrain, const Profile *profile, int *lane);

void terrain_take(Terrain *terrain, const Profile *profile, int lane, int level);

#endif
