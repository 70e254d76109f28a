// Drawing pictures, which may be indexed, onto rows of a page; and premultiplying or bleeding them, so that
// filtering draws no dark rim from their clear pixels.
#ifndef INLAY_IMAGE_COMPOSE_H
#define INLAY_IMAGE_COMPOSE_H

#include "base/buffer.h"
#include "base/memory.h"
#include "geometry/scan.h"
#include "image/pixel.h"

void image_premultiply(Image image);

/**
 * Gives each clear pixel the colour of the nearest visible one, if that is within `reach` pixels in both
 * directions; 0 is for any distance. With a reach of 1 the colour is only near enough to draw the same. False
 * if memory runs out.
 */
bool image_bleed(Image image, int reach, Scratch *scratch);

typedef struct RimPixel {
    uint16_t x, y;
    Pixel color;
} RimPixel;

/** The same with a reach of 1. Unless `rim` is NULL, it gets a RimPixel for each that changes. */
bool image_bleed_rim(Image image, Scratch *scratch, Buffer *rim);

/** The pixels of page that a tile may draw on. They may reach past its bounds. */
typedef struct TileMask {
    Mask pixels;
    Point offset; /**< From the tile's x and y to the mask's origin. */
} TileMask;

/** Clear pixels, in and around a tile, that have colour. A list takes far less memory than a bled copy. */
typedef struct TileRim {
    inlay_rect area;  /**< Of the page. It holds the tile's bounds. */
    RimPixel *pixels; /**< From the area's corner, row by row. */
    size_t count;
} TileRim;

/** A picture at its place on a page. */
typedef struct Tile {
    Image image;
    uint64_t hash; /**< Of the image. */
    int x, y;      /**< Of the picture; its extrusion lies outside. */
    int extrude;
    inlay_rotation rotation;
    bool holds_padding;   /**< Its image includes its share of the padding, so others may touch it. */
    const TileMask *mask; /**< If it has one it has no extrusion, and its bounds may overlap others. */
    const TileRim *rim;
} Tile;

/** All that a page shows. No two of them draw on one pixel. */
typedef struct TileList {
    Tile *items;
    size_t count;
} TileList;

/** Whole rows of a page, from `top` down. */
typedef struct Canvas {
    Pixel *pixels;
    size_t stride; /**< In pixels. */
    int w, top, rows;
} Canvas;

/** All that a tile covers, its extrusion included. */
inlay_rect tile_bounds(const Tile *tile);

/** The same with its rim. */
static inline inlay_rect tile_reach(const Tile *tile) {
    return tile->rim ? tile->rim->area : tile_bounds(tile);
}

/** Stands for what the tile draws, and where, from the row `top`. */
uint64_t tile_key(const Tile *tile, int top);

void canvas_clear(const Canvas *canvas);

/** Draws the part of the tile that lies in the canvas's rows. */
void canvas_draw(const Canvas *canvas, const Tile *tile);

/** Draws a whole page. */
void image_compose(Image page, const Tile *tiles, size_t count);

/** Copies `from` into `to` with its top-left at x, y; what falls outside is left out. */
void image_paste(Image to, Image from, int x, int y);

#endif
