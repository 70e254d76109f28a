// Sprites at their places, whatever laid them out.
#ifndef INLAY_PIPELINE_CUT_SEATING_H
#define INLAY_PIPELINE_CUT_SEATING_H

#include "pipeline/cut/arrangement.h"

/** Where a sprite is, as inlay_frame tells it. */
typedef struct Seat {
    int page, x, y;
    inlay_rotation rotation;
    const inlay_mesh *mesh; /**< NULL for a plain rectangle. */
} Seat;

/** All of it lies in the run's arenas. */
typedef struct Seating {
    inlay_size *pages;
    TileList *page_tiles;
    size_t page_count;   /**< 0 if the sprites do not fit, or the shape has nothing to offer. */
    Seat *seats;         /**< For each sprite. */
    size_t merged_count; /**< Sprites that use the pixels of an earlier one. */
    double filled;       /**< The area that is in use, with its padding. */
    bool draws_less;     /**< It is no larger than the plain layout, and is kept even if it is no smaller. */
} Seating;

static inline Tile seated_tile(const Sprite *sprite, Seat seat) {
    return (Tile){sprite->trimmed.image, sprite->hash, seat.x, seat.y, sprite_settings(sprite)->extrude,
                  seat.rotation};
}

/** Seats each piece as a rectangle. `tiles` is NULL, or gets each piece's tile. False if memory runs out. */
bool seat_pieces(Run *run, const Arrangement *arrangement, Seating *seating, Tile **tiles);

#endif
