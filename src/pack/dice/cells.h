// A picture as a grid of trimmed cells, and the blocks of cells that repeat in a set of them.
#ifndef INLAY_PACK_DICE_CELLS_H
#define INLAY_PACK_DICE_CELLS_H

#include "pack/dice/subject.h"

enum { LARGEST_CELL = 64 };

typedef struct Cell {
    Patch patch;   /**< What must be drawn of it. In the first cell of a shared block, of the whole block. */
    uint64_t hash; /**< Of that with its ring, and of where it lies in the cell. */
    uint32_t kind; /**< From 1; equal cells have one kind. 0 if it is empty. */
    uint32_t copies; /**< In the first cell of a shared block, how often the block occurs; otherwise 0. */
    bool is_shared;
} Cell;

/** Where the lines of a grid fall. */
typedef struct Ruling {
    int side;
    bool follows_trim; /**< They start at the corner of the trimmed image, not of the source. */
} Ruling;

typedef struct Grid {
    Cell *cells;
    int columns, rows;
    int side, left, top; /**< The first cell starts at or before 0, 0 of the trimmed image. */
    int ring;            /**< For prices, so with the slack. */
} Grid;

/** Without its cells. */
Grid grid_measure(const Subject *subject, Ruling ruling);

static inline size_t grid_cell_count(const Grid *grid) {
    return (size_t)grid->columns * (size_t)grid->rows;
}

static inline Cell *grid_at(const Grid *grid, int column, int row) {
    return &grid->cells[(size_t)row * (size_t)grid->columns + (size_t)column];
}

/** Sets each cell's patch, and its hash if that is wanted. */
void grid_fill(const Grid *grid, const Subject *subject, Coverage coverage, bool wants_hashes);

/** Marks the blocks of cells that repeat, where storing them once pays. False if memory runs out. */
bool grids_share_repeats(const Grid *grids, size_t count);

#endif
