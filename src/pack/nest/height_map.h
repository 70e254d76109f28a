// The free space of a page, as strips side by side, each with exact levels. Pieces sink towards level 0.
#ifndef INLAY_PACK_NEST_HEIGHT_MAP_H
#define INLAY_PACK_NEST_HEIGHT_MAP_H

#include "base/host.h"
#include "geometry/scan.h"
#include "inlay.h"

/* A profile: the levels that a piece takes in each of its strips */

/** A halo is a band round a piece: the more of it is taken, the tighter the fit. This limits its width. */
enum { PROFILE_MOST_HALO = 256 };

/** The levels that are taken in some strips, evenly spaced. */
typedef struct Slices {
    int count, step;
    int16_t *low, *high; /**< INT16_MAX and 0 where there is nothing. */
    int thickest;
} Slices;

typedef struct Profile {
    inlay_size size; /**< In pixels: across the strips, and along them. */
    Slices body;     /**< One for each strip. */
    Slices core;     /**< What the body takes even if it starts up to a step earlier. */
    int mean_low;
    int halo_strips, halo_pixels;  /**< The halo is the piece, grown by this much across and along. */
    int16_t *halo_low, *halo_high; /**< From strip -halo_strips on. Both 0 where it has nothing. */
    int halo_area;                 /**< In levels, over all strips, without the piece's own. */
} Profile;

/** `lines` has a span for each pixel across, or is NULL for a full box. False if memory runs out. */
bool profile_create(const Span *lines, inlay_size size, int strip_width, Arena *arena, Profile *profile);

/* The map */

enum { NO_LEVEL = -1, MAP_SCALES = 8 };

/** Differences of levels must fit in 16 bits. */
enum { MAP_MOST_SIDE = 32000 };

/** How many places are rated at once. */
enum { BATCH_PLACES = 16 };

/** The top of a map. That of scale n has one strip in every 2^n. */
typedef struct Heights {
    int16_t *surface;         /**< All above it is free. */
    int16_t *floor, *ceiling; /**< Of the hole just under the surface; the surface and 0 if there is none. */
} Heights;

typedef struct HeightMap {
    inlay_size size;
    int base; /**< All below this level counts as taken. */
    int strip_width, strip_count;
    Heights heights[MAP_SCALES];
    struct Strip *strips;
    /** NULL, or by class of height and then by strip: a bit for each band of levels with so high a hole. */
    uint64_t *hole_bands;
    int band_height;
} HeightMap;

/** False if memory runs out. */
bool height_map_create(inlay_size size, int base, int strip_width, Arena *arena, HeightMap *map);

/** Call it before placing anything. Finding holes gets quicker, and taking slower. False without memory. */
bool height_map_index_holes(HeightMap *map, Arena *arena);

/** The number of strips at which the piece can start. */
static inline int height_map_starts(const HeightMap *map, const Profile *profile) {
    bool fits = profile->size.w <= map->size.w && profile->size.h <= map->size.h;
    return fits ? (map->size.w - profile->size.w) / map->strip_width + 1 : 0;
}

/** The level of a place that lies wholly in holes, at the first strip that has one; or NO_LEVEL. */
int height_map_find_hole(const HeightMap *map, const Profile *profile, int *strip);

/** Takes a free place for a piece. */
void height_map_take(HeightMap *map, const Profile *profile, int strip, int level);

/**
 * Takes what a piece covers at any place, even across the edges of strips or over other pieces. `lines` is as
 * for profile_create.
 */
void height_map_block(HeightMap *map, const Span *lines, inlay_rect box);

/* Rating places: where a piece would come to rest, and how tightly, for neighbouring strips at once */

/** Low and tight places cost least. The lowest bits tell which place of a batch it belongs to. */
typedef int32_t Cost;

enum {
    COST_OF_TOUCH = 1 << 15, /**< What a wholly touched halo takes off. */
    COST_IMPOSSIBLE = 1 << 30,
};

static inline int cost_place(Cost cost) {
    return cost & (BATCH_PLACES - 1);
}

static inline Cost cost_at(Cost cost, int place) {
    return cost - cost_place(cost) + place;
}

typedef struct Rater {
    const HeightMap *map;
    CpuLevel cpu;
    float cost_of_level; /**< At most half of COST_OF_TOUCH. */
    int64_t work;        /**< Each batch adds to it. */
} Rater;

/** The places that a piece has at one scale. */
static inline int rated_place_count(const HeightMap *map, const Profile *profile, int scale) {
    return (height_map_starts(map, profile) + (1 << scale) - 1) >> scale;
}

/**
 * Gives BATCH_PLACES levels and costs from the place `first` on, and returns the least cost. A level is the
 * lowest on the surface, or under its overhangs. Only scale 0 is exact. Coarser scales give a lower bound
 * on the cost, so that a place stands for all the strips up to the next.
 */
Cost rate_places(Rater *rater, const Profile *profile, int scale, int first, int16_t *levels, Cost *costs);

#endif
