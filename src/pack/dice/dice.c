// Dices the whole set with several rulings, and keeps the cheapest.
#include "pack/dice/dice.h"

#include <stdatomic.h>

// Cell sides by effort; each list ends with 0.
static const int cell_sides[][9] = {{16}, {64, 32, 16, 8}, {64, 48, 32, 24, 16, 12, 8, 4}};

// A finer ruling is not tried if it has more cells than this, which bounds time, memory and quads.
enum { MOST_CELLS = 1 << 22 };

// Engines index vertices with 16 bits.
enum { MOST_QUADS = UINT16_MAX / 4 };

typedef struct Trial {
    Arena arena;
    Ruling ruling;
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
    Trial trial, best;
    atomic_bool out_of_memory;
} Dicer;

static void find_coverage(void *context, size_t index, int worker) {
    Dicer *dicer = context;
    dicer->coverages[index] = subject_coverage(&dicer->job->subjects[index], &dicer->workers[worker].arena);
    if (!dicer->coverages[index].words) {
        dicer->out_of_memory = true;
    }
}

static void fill_grid(void *context, size_t index, int worker) {
    (void)worker;
    const Dicer *dicer = context;
    grid_fill(&dicer->grids[index], &dicer->job->subjects[index], dicer->coverages[index],
              dicer->job->shares);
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

static void cut_subject(void *context, size_t index, int worker) {
    Dicer *dicer = context;
    const Grid *grid = &dicer->grids[index];
    PatchList *pieces = &dicer->trial.pieces[index];
    int64_t price = merge_cells(grid, &dicer->workers[worker].scratch, pieces);
    if (price < 0) {
        dicer->out_of_memory = true;
    }
    price += list_shared_blocks(grid, pieces);
    int64_t whole_price = patch_price(subject_whole(&dicer->job->subjects[index]), grid->ring);
    pieces->count = price < whole_price && pieces->count <= MOST_QUADS ? pieces->count : 0;
    dicer->workers[worker].price += pieces->count ? price : whole_price;
}

static inlay_status for_each_subject(Dicer *dicer, PoolTask task) {
    if (!pool_run(dicer->job->pool, dicer->job->count, task, dicer)) {
        return INLAY_CANCELLED;
    }
    return dicer->out_of_memory ? INLAY_NO_MEMORY : INLAY_OK;
}

static size_t measure_grids(const Dicer *dicer, Ruling ruling) {
    size_t cell_count = 0;
    for (size_t i = 0; i < dicer->job->count; i++) {
        dicer->grids[i] = grid_measure(&dicer->job->subjects[i], ruling);
        cell_count += grid_cell_count(&dicer->grids[i]);
    }
    return cell_count;
}

static inlay_status run_trial(Dicer *dicer, Cell *cells, size_t cell_count) {
    const DiceJob *job = dicer->job;
    Trial *trial = &dicer->trial;
    Patch *patches = arena_alloc(&trial->arena, cell_count * sizeof(Patch));
    if (!cells || !patches || !(trial->pieces = ARENA_ARRAY(&trial->arena, PatchList, job->count))) {
        return INLAY_NO_MEMORY;
    }
    for (size_t i = 0, first = 0; i < job->count; first += grid_cell_count(&dicer->grids[i++])) {
        dicer->grids[i].cells = cells + first;
        trial->pieces[i].items = patches + first;
    }
    inlay_status status = for_each_subject(dicer, fill_grid);
    if (!status && job->shares && !grids_share_repeats(dicer->grids, job->count)) {
        return INLAY_NO_MEMORY;
    }
    status = status ? status : for_each_subject(dicer, cut_subject);
    for (int i = 0; i < pool_worker_count(job->pool); i++) {
        trial->price += dicer->workers[i].price;
        dicer->workers[i].price = 0;
    }
    return status;
}

static inlay_status try_ruling(Dicer *dicer, Ruling ruling) {
    size_t cell_count = measure_grids(dicer, ruling);
    if (cell_count > MOST_CELLS && dicer->best.pieces) {
        return INLAY_OK;
    }
    Arena cells = {0};
    dicer->trial = (Trial){.ruling = ruling};
    inlay_status status = run_trial(dicer, arena_alloc(&cells, cell_count * sizeof(Cell)), cell_count);
    bool wins = !status && (!dicer->best.pieces || dicer->trial.price < dicer->best.price);
    arena_free(&cells);
    arena_free(wins ? &dicer->best.arena : &dicer->trial.arena);
    dicer->best = wins ? dicer->trial : dicer->best;
    return status;
}

// Parts that stand still in an animation line up in the source; those of sprites with other margins do not.
static inlay_status try_rulings(Dicer *dicer) {
    inlay_status status = for_each_subject(dicer, find_coverage);
    for (const int *side = cell_sides[dicer->job->effort]; *side && !status; side++) {
        status = try_ruling(dicer, (Ruling){*side, false});
    }
    return status ? status : try_ruling(dicer, (Ruling){dicer->best.ruling.side, true});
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

inlay_status dice_subjects(const DiceJob *job, Arena *arena, PatchList *pieces) {
    Arena own = {0};
    size_t worker_count = (size_t)pool_worker_count(job->pool);
    Dicer dicer = {job, ARENA_ARRAY(&own, Worker, worker_count), ARENA_ARRAY(&own, Coverage, job->count),
                   ARENA_ARRAY(&own, Grid, job->count)};
    inlay_status status =
        dicer.workers && dicer.coverages && dicer.grids ? try_rulings(&dicer) : INLAY_NO_MEMORY;
    status = status ? status : keep_best(&dicer, arena, pieces);
    for (size_t i = 0; dicer.workers && i < worker_count; i++) {
        arena_free(&dicer.workers[i].arena);
        scratch_free(&dicer.workers[i].scratch);
    }
    arena_free(&dicer.best.arena);
    arena_free(&own);
    return status;
}
