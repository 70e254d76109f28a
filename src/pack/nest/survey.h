// Where a piece would come to rest on a terrain, and how snugly, for several neighbouring places at once.
#ifndef INLAY_PACK_NEST_SURVEY_H
#define INLAY_PACK_NEST_SURVEY_H

#include "base/host.h"
#include "pack/nest/terrain.h"

/** Low and snug places cost least. The lowest bits tell which place of a survey it belongs to. */
typedef int32_t Cost;

enum {
    COST_OF_TOUCH = 1 << 15, /**< What a wholly touched halo takes off. */
    COST_IMPOSSIBLE = 1 << 30,
};

static inline int cost_place(Cost cost) {
    return cost & (SURVEY_PLACES - 1);
}

static inline Cost cost_at(Cost cost, int place) {
    return cost - cost_place(cost) + place;
}

typedef struct Surveyor {
    const Terrain *terrain;
    CpuLevel cpu;
    float cost_of_level; /**< At most half of COST_OF_TOUCH. */
    int64_t work;        /**< Each survey adds to it. */
} Surveyor;

/** The places that a piece has on the relief of one scale. */
static inline int survey_place_count(const Terrain *terrain, const Profile *profile, int scale) {
    return (terrain_starts(terrain, profile) + (1 << scale) - 1) >> scale;
}

/**
 * Gives SURVEY_PLACES levels and costs from the place `first` on, and returns the least cost. A level is the
 * lowest on the surface, or under its overhangs. Only scale 0 is exact. The others err on the side of hope,
 * so that a place stands for all the lanes up to the next.
 */
Cost survey_places(Surveyor *surveyor, const Profile *profile, int scale, int first, int16_t *levels,
                   Cost *costs);

#endif
