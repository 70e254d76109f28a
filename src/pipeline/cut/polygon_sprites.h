// --shape polygon: from sprites to outlines, and from those to pages and meshes.
#ifndef INLAY_PIPELINE_CUT_POLYGON_SPRITES_H
#define INLAY_PIPELINE_CUT_POLYGON_SPRITES_H

#include "pack/nest/nest.h"
#include "pipeline/cut/shape.h"

/** The outline of a piece, in pixels of its trimmed image. It has no points if the piece is a rectangle. */
typedef struct Cutout {
    TrimmedImage trimmed; /**< It touches a side of its source only if each sprite that uses it does. */
    int threshold;        /**< Alpha up to this need not be drawn. */
    int extrude;
    bool is_plain; /**< It may not have an outline. */
    Polygon polygon;
    const Triangle *triangles;
    bool is_out_of_memory;
} Cutout;

/** How a cutout is kept apart from others. */
typedef struct Spacing {
    inlay_size box; /**< Of its upright piece, with the padding. */
    int padding, cell;
} Spacing;

inlay_status seat_polygons(Run *run, const Arrangement *plain, Seating *seating);

/** The pixels of page that belong to a cutout, from the corner of its stored image. False without memory. */
bool cutout_mask(const Cutout *cutout, int padding, inlay_rotation rotation, Arena *arena, Mask *mask);

/** With all its padding, as a piece is laid out. What is kept goes to `arena`. False if memory runs out. */
bool cutout_silhouette(const Cutout *cutout, Spacing spacing, inlay_rotation rotation, Arena *arena,
                       Silhouette *silhouette);

/** For a sprite that uses the cutout, and has its seat. NULL if memory runs out. */
const inlay_mesh *cutout_mesh(const Cutout *cutout, const Sprite *sprite, const Seat *seat, Arena *arena);

#endif
