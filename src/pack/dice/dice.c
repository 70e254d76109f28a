// Dices the whole set on several grids, and keeps the cheapest. On each grid it finds the blocks of cells
// that repeat, and merges the other cells into the cheapest pieces.
#include "pack/dice/dice.h"
#include "base/hash.h"
#include "base/memory.h"
#include "pack/dice/source.h"

#include <stdatomic.h>

/* A picture as a grid of trimmed cells */

enum { LARGEST_CELL = 64 };

typedef struct Cell {
    Patch patch;   /**< What must be drawn of it. In the first cell of a shared block, of the whole block. */
    uint64_t hash; /**< Of that with its ring, and of where it lies in the cell. */
    uint32_t kind; /**< From 1; equal cells have one kind. 0 if it is empty. */
    uint32_t copies; /**< In the first cell of a shared block, how often the block occurs; otherwise 0. */
    bool is_shared;
} Cell;

/** Where the lines of a grid fall. */
typedef struct GridSpec {
    int side;
    bool follows_trim; /**< They start at the corner of the trimmed image, not of the source. */
} GridSpec;

typedef struct Grid {
    Cell *cells;
    int columns, rows;
    int side, left, top; /**< The first cell starts at or before 0, 0 of the trimmed image. */
    int ring;            /**< For prices, so with the slack. */
} Grid;

static inline size_t grid_cell_count(const Grid *grid) {
    return (size_t)grid->columns * (size_t)grid->rows;
}

static inline Cell *grid_at(const Grid *grid, int column, int row) {
    return &grid->cells[(size_t)row * (size_t)grid->columns + (size_t)column];
}

// Cells that agree this far out are planned as equal. Pieces are compared in full before they are merged.
enum { WIDEST_HASHED_RING = 8, LARGEST_HASHED_SIDE = LARGEST_CELL + 2 * WIDEST_HASHED_RING };

// Without its cells.
static Grid grid_measure(const ShapeSource *source, GridSpec spec) {
    const TrimmedImage *trimmed = &source->trimmed;
    int side = spec.side;
    int left = spec.follows_trim ? 0 : -(trimmed->x % side);
    int top = spec.follows_trim ? 0 : -(trimmed->y % side);
    return (Grid){.columns = (trimmed->image.w - left + side - 1) / side,
                  .rows = (trimmed->image.h - top + side - 1) / side,
                  .side = side,
                  .left = left,
                  .top = top,
                  .ring = source->ring + source->slack};
}

static uint64_t hash_cell(const ShapeSource *source, Patch patch, int x, int y) {
    Pixel pixels[LARGEST_HASHED_SIDE * LARGEST_HASHED_SIDE];
    Image copy = source_copy(source, patch, min_int(source->ring, WIDEST_HASHED_RING), pixels);
    uint64_t place =
        (uint64_t)source->ring << 24 | (uint64_t)(copy.w << 16 | (patch.left - x) << 8 | (patch.top - y));
    return hash_bytes(pixels, (size_t)copy.w * (size_t)copy.h * sizeof(Pixel), place);
}

// Sets each cell's patch, and its hash if that is wanted.
static void grid_fill(const Grid *grid, const ShapeSource *source, Coverage coverage, bool wants_hashes) {
    Image image = source->trimmed.image;
    Cell *cell = grid->cells;
    for (int y = grid->top; y < image.h; y += grid->side) {
        for (int x = grid->left; x < image.w; x += grid->side) {
            Patch within = {(uint16_t)max_int(x, 0), (uint16_t)max_int(y, 0),
                            (uint16_t)min_int(x + grid->side, image.w),
                            (uint16_t)min_int(y + grid->side, image.h)};
            Patch patch = coverage_trim(coverage, within);
            *cell++ = (Cell){patch, patch.right && wants_hashes ? hash_cell(source, patch, x, y) : 0};
        }
    }
}

/* Repeats */

// Finds equal cells, and joins those that only ever occur side by side into blocks, which need one ring.

typedef struct Kind {
    uint64_t hash;
    uint32_t count;
    uint32_t right, below;  /**< The kind that is always there, or 0. */
    uint16_t columns, rows; /**< Of the shared block that it starts, or 0. */
    bool is_in_block;
} Kind;

static void number_kinds(const Grid *grid, Kind *kinds, uint32_t *kind_count, uint32_t *slots, size_t mask) {
    for (Cell *cell = grid->cells; cell < grid->cells + grid_cell_count(grid); cell++) {
        if (!cell->patch.right) {
            continue;
        }
        size_t at = cell->hash & mask;
        while (slots[at] && kinds[slots[at]].hash != cell->hash) {
            at = (at + 1) & mask;
        }
        if (!slots[at]) {
            slots[at] = ++*kind_count;
            kinds[slots[at]].hash = cell->hash;
        }
        cell->kind = slots[at];
    }
}

static void note_neighbours(const Grid *grid, Kind *kinds) {
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            const Cell *cell = grid_at(grid, column, row);
            Kind *kind = &kinds[cell->kind];
            uint32_t right = column + 1 < grid->columns ? cell[1].kind : 0;
            uint32_t below = row + 1 < grid->rows ? cell[grid->columns].kind : 0;
            kind->right = !kind->count || kind->right == right ? right : 0;
            kind->below = !kind->count || kind->below == below ? below : 0;
            kind->count++;
        }
    }
}

// With equal counts, the neighbour never occurs without the kind either.
static bool can_join(const Kind *kinds, const Kind *kind, uint32_t neighbour) {
    return neighbour && kinds[neighbour].count == kind->count && !kinds[neighbour].is_in_block;
}

static bool can_join_below(const Kind *kinds, const Cell *cells, int count) {
    for (int i = 0; i < count; i++) {
        const Kind *kind = &kinds[cells[i].kind];
        if (!can_join(kinds, kind, kind->below)) {
            return false;
        }
    }
    return true;
}

// Cutting a block out also splits what lies around it: about one more quad, and a ring along half its edge.
static bool sharing_pays(Patch patch, int64_t drawn_area, uint32_t copies, int ring) {
    inlay_size size = patch_size(patch, 0);
    int64_t splitting = QUAD_PRICE + (int64_t)ring * (size.w + size.h);
    return patch_area(patch, ring) / copies + QUAD_PRICE + splitting < drawn_area;
}

static void form_block(const Grid *grid, const Cell *first, Kind *kinds) {
    Kind *head = &kinds[first->kind];
    int columns = 1;
    int rows = 1;
    while (can_join(kinds, head, kinds[first[columns - 1].kind].right)) {
        columns++;
    }
    for (const Cell *row = first; can_join_below(kinds, row, columns); row += grid->columns) {
        rows++;
    }
    Patch patch = {0};
    int64_t drawn_area = 0;
    for (int i = 0; i < columns * rows; i++) {
        const Cell *cell = &first[i / columns * grid->columns + i % columns];
        kinds[cell->kind].is_in_block = true;
        patch = patch_join(patch, cell->patch);
        drawn_area += patch_area(cell->patch, 0);
    }
    if (sharing_pays(patch, drawn_area, head->count, grid->ring)) {
        head->columns = (uint16_t)columns;
        head->rows = (uint16_t)rows;
    }
}

static void share_blocks(const Grid *grid, Kind *kinds) {
    for (Cell *first = grid->cells; first < grid->cells + grid_cell_count(grid); first++) {
        const Kind *kind = &kinds[first->kind];
        if (first->kind && kind->count > 1 && !kind->is_in_block) {
            form_block(grid, first, kinds);
        }
        for (int i = 0; i < kind->columns * kind->rows; i++) {
            Cell *cell = &first[i / kind->columns * grid->columns + i % kind->columns];
            cell->is_shared = true;
            first->patch = patch_join(first->patch, cell->patch);
            first->copies = kind->count;
        }
    }
}

// Marks the blocks of cells that repeat, where storing them once pays. False if memory runs out.
static bool grids_share_repeats(const Grid *grids, size_t count, const Allocator *allocator) {
    size_t cell_count = 0;
    for (size_t i = 0; i < count; i++) {
        cell_count += grid_cell_count(&grids[i]);
    }
    size_t capacity = hash_table_capacity(cell_count);
    Arena arena = {allocator};
    uint32_t *slots = ARENA_ARRAY(&arena, uint32_t, capacity);
    Kind *kinds = ARENA_ARRAY(&arena, Kind, cell_count + 1);
    bool has_memory = slots && kinds && cell_count < UINT32_MAX;
    uint32_t kind_count = 0;
    for (size_t i = 0; has_memory && i < count; i++) {
        number_kinds(&grids[i], kinds, &kind_count, slots, capacity - 1);
        note_neighbours(&grids[i], kinds);
    }
    for (size_t i = 0; has_memory && i < count; i++) {
        share_blocks(&grids[i], kinds);
    }
    arena_free(&arena);
    return has_memory;
}

/* Merging the cells that are not shared */

// The best two-stage guillotine cut, by dynamic programming (after Gilmore and Gomory): rows of cells join
// into bands, and the columns of a band into pieces. It is tried again with rows and columns exchanged.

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

// Adds pieces that cover those cells, overlap nothing and keep out of the shared ones. The list needs room
// for one for each such cell. Gives their price, or -1 if memory runs out.
static int64_t merge_cells(const Grid *grid, Scratch *scratch, PatchList *pieces) {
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

/* Trying grids */

// Cell sides by effort; each list ends with 0.
static const int cell_sides[][9] = {{16}, {64, 32, 16, 8}, {64, 48, 32, 24, 16, 12, 8, 4}};

// A finer grid is not tried if it has more cells than this, which bounds time, memory and quads.
enum { MOST_CELLS = 1 << 22 };

// Engines index vertices with 16 bits.
enum { MOST_QUADS = UINT16_MAX / 4 };

typedef struct Trial {
    Arena arena;
    GridSpec spec;
    PatchList *pieces;
    int64_t price;
} Trial;

typedef struct Worker {
    Arena arena;
    Scratch scratch;
    int64_t price;
} Worker;

typedef struct Dicer {
    const DiceJob *job;
    Worker *workers;
    Coverage *coverages;
    Grid *grids;
    const Allocator *allocator;
    Trial trial, best;
    atomic_bool out_of_memory;
} Dicer;

static void find_coverage(void *context, size_t index, int worker) {
    Dicer *dicer = context;
    dicer->coverages[index] = source_coverage(&dicer->job->sources[index], &dicer->workers[worker].arena);
    if (!dicer->coverages[index].words) {
        dicer->out_of_memory = true;
    }
}

static void fill_grid(void *context, size_t index, int worker) {
    (void)worker;
    const Dicer *dicer = context;
    grid_fill(&dicer->grids[index], &dicer->job->sources[index], dicer->coverages[index], dicer->job->shares);
}

static int64_t list_shared_blocks(const Grid *grid, PatchList *pieces) {
    int64_t price = 0;
    for (const Cell *cell = grid->cells; cell < grid->cells + grid_cell_count(grid); cell++) {
        if (cell->copies) {
            pieces->items[pieces->count++] = cell->patch;
            price += patch_area(cell->patch, grid->ring) / cell->copies + QUAD_PRICE;
        }
    }
    return price;
}

static void cut_source(void *context, size_t index, int worker) {
    Dicer *dicer = context;
    const Grid *grid = &dicer->grids[index];
    PatchList *pieces = &dicer->trial.pieces[index];
    int64_t price = merge_cells(grid, &dicer->workers[worker].scratch, pieces);
    if (price < 0) {
        dicer->out_of_memory = true;
    }
    price += list_shared_blocks(grid, pieces);
    int64_t whole_price = patch_price(source_whole(&dicer->job->sources[index]), grid->ring);
    pieces->count = price < whole_price && pieces->count <= MOST_QUADS ? pieces->count : 0;
    dicer->workers[worker].price += pieces->count ? price : whole_price;
}

static inlay_status for_each_source(Dicer *dicer, PoolTask task) {
    if (!pool_run(dicer->job->pool, dicer->job->count, task, dicer)) {
        return INLAY_CANCELLED;
    }
    return dicer->out_of_memory ? INLAY_NO_MEMORY : INLAY_OK;
}

static size_t measure_grids(const Dicer *dicer, GridSpec spec) {
    size_t cell_count = 0;
    for (size_t i = 0; i < dicer->job->count; i++) {
        dicer->grids[i] = grid_measure(&dicer->job->sources[i], spec);
        cell_count += grid_cell_count(&dicer->grids[i]);
    }
    return cell_count;
}

static inlay_status run_trial(Dicer *dicer, Cell *cells, size_t cell_count) {
    const DiceJob *job = dicer->job;
    Trial *trial = &dicer->trial;
    Patch *patches = arena_alloc(&trial->arena, (uint64_t)cell_count * sizeof(Patch));
    if (!cells || !patches || !(trial->pieces = ARENA_ARRAY(&trial->arena, PatchList, job->count))) {
        return INLAY_NO_MEMORY;
    }
    for (size_t i = 0, first = 0; i < job->count; first += grid_cell_count(&dicer->grids[i++])) {
        dicer->grids[i].cells = cells + first;
        trial->pieces[i].items = patches + first;
    }
    inlay_status status = for_each_source(dicer, fill_grid);
    if (!status && job->shares && !grids_share_repeats(dicer->grids, job->count, dicer->allocator)) {
        return INLAY_NO_MEMORY;
    }
    status = status ? status : for_each_source(dicer, cut_source);
    for (int i = 0; i < pool_worker_count(job->pool); i++) {
        trial->price += dicer->workers[i].price;
        dicer->workers[i].price = 0;
    }
    return status;
}

static inlay_status try_grid(Dicer *dicer, GridSpec spec) {
    size_t cell_count = measure_grids(dicer, spec);
    if (cell_count > MOST_CELLS && dicer->best.pieces) {
        return INLAY_OK;
    }
    Arena cells = {dicer->allocator};
    dicer->trial = (Trial){{dicer->allocator}, spec};
    inlay_status status =
        run_trial(dicer, arena_alloc(&cells, (uint64_t)cell_count * sizeof(Cell)), cell_count);
    bool wins = !status && (!dicer->best.pieces || dicer->trial.price < dicer->best.price);
    arena_free(&cells);
    arena_free(wins ? &dicer->best.arena : &dicer->trial.arena);
    dicer->best = wins ? dicer->trial : dicer->best;
    return status;
}

// Parts that stand still in an animation line up in the source; those of sprites with other margins do not.
static inlay_status try_grids(Dicer *dicer) {
    inlay_status status = for_each_source(dicer, find_coverage);
    for (const int *side = cell_sides[dicer->job->effort]; *side && !status; side++) {
        status = try_grid(dicer, (GridSpec){*side, false});
    }
    return status ? status : try_grid(dicer, (GridSpec){dicer->best.spec.side, true});
}

static inlay_status keep_best(const Dicer *dicer, Arena *arena, PatchList *pieces) {
    for (size_t i = 0; i < dicer->job->count; i++) {
        PatchList best = dicer->best.pieces[i];
        pieces[i] = (PatchList){arena_copy(arena, best.items, best.count * sizeof(Patch)), best.count};
        if (!pieces[i].items) {
            return INLAY_NO_MEMORY;
        }
    }
    return INLAY_OK;
}

inlay_status dice_sources(const DiceJob *job, Arena *arena, PatchList *pieces) {
    Arena own = {arena->allocator};
    size_t worker_count = (size_t)pool_worker_count(job->pool);
    Dicer dicer = {job, ARENA_ARRAY(&own, Worker, worker_count), ARENA_ARRAY(&own, Coverage, job->count),
                   ARENA_ARRAY(&own, Grid, job->count), arena->allocator};
    for (size_t i = 0; dicer.workers && i < worker_count; i++) {
        dicer.workers[i] = (Worker){{arena->allocator}, {arena->allocator}};
    }
    inlay_status status =
        dicer.workers && dicer.coverages && dicer.grids ? try_grids(&dicer) : INLAY_NO_MEMORY;
    status = status ? status : keep_best(&dicer, arena, pieces);
    for (size_t i = 0; dicer.workers && i < worker_count; i++) {
        arena_free(&dicer.workers[i].arena);
        scratch_free(&dicer.workers[i].scratch);
    }
    arena_free(&dicer.best.arena);
    arena_free(&own);
    return status;
}
