// A piece as a terrain sees it: the levels that it takes in each of its lanes.
#ifndef INLAY_PACK_NEST_PROFILE_H
#define INLAY_PACK_NEST_PROFILE_H

#include "geometry/scan.h"
#include "inlay.h"

/** The farthest that a halo reaches, in pixels and so in lanes. */
enum { PROFILE_MOST_HALO = 256 };

/** The levels that are taken in some lanes, evenly spaced. */
typedef struct Slices {
    int count, step;
    int16_t *low, *high; /**< INT16_MAX and 0 where there is nothing. */
    int thickest;
} Slices;

typedef struct Profile {
    inlay_size size; /**< In pixels: across the lanes, and along them. */
    Slices body;     /**< One for each lane. */
    Slices core;     /**< What the body takes even if it starts up to a step earlier. */
    int mean_low;
    int halo_lanes, halo_pixels;   /**< The halo is the piece, grown by this much across and along. */
    int16_t *halo_low, *halo_high; /**< From lane -halo_lanes on. Both 0 where it has nothing. */
    int halo_area;                 /**< In levels, over all lanes, without the piece's own. */
} Profile;

/** `lines` has a span for each pixel across, or is NULL for a full box. False if memory runs out. */
bool profile_create(const Span *lines, inlay_size size, int lane_width, Arena *arena, Profile *profile);

#endif
