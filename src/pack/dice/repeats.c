// Finds equal cells, and joins those that only ever occur side by side into blocks, which need one ring.
#include "base/hash.h"
#include "pack/dice/cells.h"

typedef struct Kind {
    uint64_t hash;
    uint32_t count;
    uint32_t right, below;  /**< The kind that is always there, or 0. */
    uint16_t columns, rows; /**< Of the shared block that it starts, or 0. */
    bool is_in_block;
} Kind;

static void name_kinds(const Grid *grid, Kind *kinds, uint32_t *kind_count, uint32_t *slots, size_t mask) {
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

bool grids_share_repeats(const Grid *grids, size_t count) {
    size_t cell_count = 0;
    for (size_t i = 0; i < count; i++) {
        cell_count += grid_cell_count(&grids[i]);
    }
    size_t capacity = hash_table_capacity(cell_count);
    Arena arena = {0};
    uint32_t *slots = ARENA_ARRAY(&arena, uint32_t, capacity);
    Kind *kinds = ARENA_ARRAY(&arena, Kind, cell_count + 1);
    bool has_memory = slots && kinds && cell_count < UINT32_MAX;
    uint32_t kind_count = 0;
    for (size_t i = 0; has_memory && i < count; i++) {
        name_kinds(&grids[i], kinds, &kind_count, slots, capacity - 1);
        note_neighbours(&grids[i], kinds);
    }
    for (size_t i = 0; has_memory && i < count; i++) {
        share_blocks(&grids[i], kinds);
    }
    arena_free(&arena);
    return has_memory;
}
