// The best two-stage guillotine cut, by dynamic programming (after Gilmore and Gomory): rows of cells join
// into bands, and the columns of a band into pieces. It is tried again with rows and columns exchanged.
#include "pack/dice/merge.h"

enum { MOST_ROWS_IN_BAND = 32, MOST_STACKS_IN_PIECE = 64 };

/** The cells of a band in one column, or in several that have the same extent. */
typedef struct Stack {
    Patch patch;
    int ceiling, floor; /**< A piece that spans it must stay between these, to miss the shared cells. */
} Stack;

/** The cheapest way to cover all that comes before a place, and where its last part starts. */
typedef struct Step {
    int64_t price;
    int from;
} Step;

typedef struct Cutter {
    const Grid *grid;
    bool is_transposed;
    int columns, rows;
    Stack *band, *runs;
    Step *across, *down;
} Cutter;

static Patch oriented(const Cutter *cutter, Patch patch) {
    return cutter->is_transposed ? (Patch){patch.top, patch.left, patch.bottom, patch.right} : patch;
}

static void clear_band(const Cutter *cutter) {
    for (int i = 0; i < cutter->columns; i++) {
        cutter->band[i] = (Stack){.floor = UINT16_MAX};
    }
}

// Adds a row above the band. False if a shared cell would then lie within a stack.
static bool raise_band(const Cutter *cutter, int row) {
    const Grid *grid = cutter->grid;
    int top = (cutter->is_transposed ? grid->left : grid->top) + row * grid->side;
    for (int i = 0; i < cutter->columns; i++) {
        const Cell *cell = cutter->is_transposed ? grid_at(grid, row, i) : grid_at(grid, i, row);
        Stack *stack = &cutter->band[i];
        if (cell->is_shared && stack->patch.right) {
            stack->ceiling = max_int(stack->ceiling, top + grid->side);
        } else if (cell->is_shared) {
            stack->floor = top;
        } else if (cell->patch.right && stack->ceiling) {
            return false;
        } else {
            stack->patch = patch_join(stack->patch, oriented(cutter, cell->patch));
        }
    }
    return true;
}

// No cut pays between touching stacks of one extent, nor between empty ones, so they are joined first.
static int gather_runs(const Cutter *cutter) {
    int count = 0;
    for (const Stack *stack = cutter->band; stack < cutter->band + cutter->columns; stack++) {
        Stack *last = &cutter->runs[max_int(count - 1, 0)];
        if (count && last->patch.right == stack->patch.left && last->patch.top == stack->patch.top &&
            last->patch.bottom == stack->patch.bottom) {
            last->patch.right = stack->patch.right;
            last->ceiling = max_int(last->ceiling, stack->ceiling);
            last->floor = min_int(last->floor, stack->floor);
        } else {
            cutter->runs[count++] = *stack;
        }
    }
    return count;
}

static Step best_piece_before(const Cutter *cutter, int end) {
    int ring = cutter->grid->ring;
    Stack piece = {.floor = UINT16_MAX};
    Step best = {INT64_MAX};
    for (int start = end - 1; start >= max_int(end - MOST_STACKS_IN_PIECE, 0); start--) {
        const Stack *run = &cutter->runs[start];
        piece = (Stack){patch_join(piece.patch, run->patch), max_int(piece.ceiling, run->ceiling),
                        min_int(piece.floor, run->floor)};
        if (!piece.patch.right) {
            return (Step){cutter->across[start].price, start};
        }
        if (piece.patch.top < piece.ceiling || piece.patch.bottom > piece.floor) {
            break;
        }
        int64_t price = cutter->across[start].price + patch_price(piece.patch, ring);
        int64_t one_cut = QUAD_PRICE + (int64_t)2 * ring * patch_size(piece.patch, ring).h;
        if (price <= best.price) {
            best = (Step){price, start};
        } else if (price - one_cut > best.price) { // a longer piece would be cheaper if it were cut here
            break;
        }
    }
    return best;
}

// Gives the number of runs, at which `across` holds the band's price.
static int cut_band(const Cutter *cutter) {
    int count = gather_runs(cutter);
    cutter->across[0] = (Step){0};
    for (int end = 1; end <= count; end++) {
        cutter->across[end] = best_piece_before(cutter, end);
    }
    return count;
}

static Step best_band_before(const Cutter *cutter, int end) {
    int64_t one_cut = (int64_t)2 * (QUAD_PRICE + cutter->grid->ring * cutter->columns * cutter->grid->side);
    Step best = {INT64_MAX};
    clear_band(cutter);
    for (int start = end - 1; start >= max_int(end - MOST_ROWS_IN_BAND, 0) && raise_band(cutter, start);
         start--) {
        int64_t price = cutter->down[start].price + cutter->across[cut_band(cutter)].price;
        if (price <= best.price) {
            best = (Step){price, start};
        } else if (price - one_cut > best.price) {
            break;
        }
    }
    return best;
}

static int64_t plan_bands(const Cutter *cutter) {
    cutter->down[0] = (Step){0};
    for (int end = 1; end <= cutter->rows; end++) {
        cutter->down[end] = best_band_before(cutter, end);
    }
    return cutter->down[cutter->rows].price;
}

static void list_band(const Cutter *cutter, PatchList *pieces) {
    for (int end = cut_band(cutter); end > 0; end = cutter->across[end].from) {
        Patch patch = {0};
        for (int i = cutter->across[end].from; i < end; i++) {
            patch = patch_join(patch, cutter->runs[i].patch);
        }
        if (patch.right) {
            pieces->items[pieces->count++] = oriented(cutter, patch);
        }
    }
}

static void list_pieces(const Cutter *cutter, PatchList *pieces) {
    for (int end = cutter->rows; end > 0; end = cutter->down[end].from) {
        clear_band(cutter);
        for (int row = end - 1; row >= cutter->down[end].from; row--) {
            raise_band(cutter, row);
        }
        list_band(cutter, pieces);
    }
}

int64_t merge_cells(const Grid *grid, Scratch *scratch, PatchList *pieces) {
    size_t most = (size_t)max_int(grid->columns, grid->rows) + 1;
    Step *steps = scratch_reserve(scratch, most * (3 * sizeof(Step) + 2 * sizeof(Stack)));
    if (!steps) {
        return -1;
    }
    Stack *stacks = (Stack *)(void *)(steps + 3 * most);
    Cutter upright = {grid, false, grid->columns, grid->rows, stacks, stacks + most, steps, steps + most};
    Cutter turned = {grid, true, grid->rows, grid->columns, stacks, stacks + most, steps, steps + 2 * most};
    int64_t upright_price = plan_bands(&upright);
    int64_t turned_price = plan_bands(&turned);
    list_pieces(turned_price < upright_price ? &turned : &upright, pieces);
    return turned_price < upright_price ? turned_price : upright_price;
}
