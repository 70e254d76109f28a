#include "pipeline/place/shared_layout.h"

#include "geometry/rect.h"
#include "pipeline/run/picture.h"

#include <stdlib.h>

enum { MOST_GRID_STEP = 32 };

/** The grid. A variant has its scale over `unit` pixels to a step. */
typedef struct Grid {
    int unit;
    int least_step;
    Run *largest;
} Grid;

static int common_divisor(int a, int b) {
    return b ? common_divisor(b, a % b) : max_int(a, 1);
}

static Grid find_grid(Run *first) {
    Grid grid = {first->atlas.scale, .largest = first};
    int least_scale = first->atlas.scale;
    for (Run *run = first->next; run; run = next_scale(run)) {
        grid.unit = common_divisor(grid.unit, run->atlas.scale);
        grid.largest = run->atlas.scale > grid.largest->atlas.scale ? run : grid.largest;
        least_scale = min_int(least_scale, run->atlas.scale);
    }
    grid.least_step = max_int(least_scale / grid.unit, 1);
    return grid;
}

static int step_of(Grid grid, const Run *run) {
    return run->atlas.scale / grid.unit;
}

// A space that is at least `pixels` wide in the smallest variant.
static int in_proportion(Grid grid, const Run *run, int pixels) {
    return divide_up(pixels, grid.least_step) * step_of(grid, run);
}

// Words to follow "--share-layout", or NULL.
static const char *find_obstacle(const Run *first, Grid grid) {
    const Settings *settings = first->settings;
    int cell = texture_cell_side(&settings->texture) * step_of(grid, grid.largest);
    if (settings->shape != SHAPE_RECT) {
        return "places rectangles, so it cannot go with this --shape";
    }
    if (run_numbers_tiles(first)) {
        return "cannot go with a tileset, whose tiles have the same ids at every scale";
    }
    if (step_of(grid, grid.largest) > MOST_GRID_STEP) {
        return "needs scales in simple ratios, such as 1,0.75,0.5";
    }
    for (const Run *run = first; run && settings->pot; run = next_scale(run)) {
        if (step_of(grid, run) & (step_of(grid, run) - 1)) {
            return "can go with --pot only if the scales are doubles or halves of each other";
        }
    }
    bool divides = settings->size.w % cell == 0 && settings->size.h % cell == 0;
    return divides && min_int(settings->max_size.w, settings->max_size.h) >= cell
               ? NULL
               : "needs a --size or --max-size that gives whole pixels at every scale";
}

inlay_status plan_shared_layout(Run *first) {
    Grid grid = find_grid(first);
    const char *obstacle = find_obstacle(first, grid);
    if (obstacle) {
        return log_error(first->log, INLAY_USAGE, NOWHERE, "--share-layout %s; change that, or leave it out",
                         obstacle);
    }
    inlay_log *log = first->log;
    const inlay_options *options = grid.largest->options;
    for (Run *run = first; run; run = next_scale(run)) {
        Settings *settings = &run->options->settings;
        int cell = texture_cell_side(&settings->texture);
        settings->padding = in_proportion(grid, run, settings->padding);
        settings->border = in_proportion(grid, run, divide_up(settings->border, cell)) * cell;
        settings->align *= step_of(grid, run);
        settings->texture.grid_step = step_of(grid, run);
        run->leader = run == grid.largest ? NULL : grid.largest;
        settings->keep_layout &= !run->leader;
        settings->repack &= !run->leader;
    }
    LayoutRules rules;
    return layout_rules_from(options, &rules, log);
}

static bool set_extrusion(Sprite *sprite, int extrude, Arena *arena) {
    if (extrude == sprite_settings(sprite)->extrude) {
        return true;
    }
    Source *source = arena_copy(arena, sprite->source, sizeof *source);
    SpriteOptions *traits = arena_copy(arena, sprite->source->traits, sizeof *traits);
    if (source && traits) {
        traits->settings.extrude = extrude;
        source->traits = traits;
        sprite->source = source;
    }
    return source && traits;
}

// In steps of the grid.
static inlay_rect box_for_all(const Run *first, Grid grid, size_t index) {
    inlay_rect all = {0};
    for (const Run *run = first; run; run = next_scale(run)) {
        int step = step_of(grid, run);
        inlay_rect box = picture_box(&run->sprites.items[index]);
        inlay_rect own = {box.x / step, box.y / step, divide_up(box.x + box.w, step) - box.x / step,
                          divide_up(box.y + box.h, step) - box.y / step};
        all = run->sprites.items[index].trimmed.blank ? all : rect_around(all, own);
    }
    return all.w ? rect_in_whole_cells(all, texture_texel_side(&first->settings->texture))
                 : (inlay_rect){0, 0, 1, 1};
}

typedef struct Sharing {
    Run *first;
    Grid grid;
    atomic_bool lacks_memory;
} Sharing;

static void share_box(void *context, size_t index, int worker) {
    Sharing *sharing = context;
    Arena *arena = &sharing->first->worker_arenas[worker];
    inlay_rect all = box_for_all(sharing->first, sharing->grid, index);
    for (const Run *run = sharing->first; run; run = next_scale(run)) {
        Sprite *sprite = &run->sprites.items[index];
        int step = step_of(sharing->grid, run);
        inlay_rect box = rect_overlap((inlay_rect){all.x * step, all.y * step, all.w * step, all.h * step},
                                      (inlay_rect){0, 0, sprite->trimmed.source.w, sprite->trimmed.source.h});
        if ((!rects_equal(box, picture_box(sprite)) && !picture_reframe(sprite, box, arena)) ||
            !set_extrusion(sprite, in_proportion(sharing->grid, run, sprite_settings(sprite)->extrude),
                           arena)) {
            sharing->lacks_memory = true;
        }
        if (run->leader) {
            sprite->follower = run->leader->sprites.items[index].follower;
            run->leader->sprites.items[index].follower = sprite;
        }
    }
}

inlay_status share_boxes(Run *first) {
    if (!first->settings->share_layout || !next_scale(first)) {
        return INLAY_OK;
    }
    Sharing sharing = {first, find_grid(first)};
    inlay_status status = run_on_pool(first, first->sprites.count, share_box, &sharing);
    return status || !sharing.lacks_memory ? status : log_no_memory(first->log);
}

static int follow(const Run *run, int pixels) {
    return (int)((int64_t)pixels * run->atlas.scale / run->leader->atlas.scale);
}

static int compare_places(const void *first, const void *second) {
    const Tile *a = first;
    const Tile *b = second;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

// Tiles at one place are equal, so their order does not matter.
static void drop_merged(const Run *run, TileList *tiles, Seating *seating) {
    int padding = run->settings->padding;
    qsort(tiles->items, tiles->count, sizeof(Tile), compare_places);
    size_t kept = 0;
    for (const Tile *tile = tiles->items; tile < tiles->items + tiles->count; tile++) {
        if (kept == 0 || compare_places(&tiles->items[kept - 1], tile) != 0) {
            tiles->items[kept++] = *tile;
            seating->filled += (double)(tile->image.w + padding) * (tile->image.h + padding);
        }
    }
    seating->merged_count += tiles->count - kept;
    tiles->count = kept;
}

bool seat_like_leader(Run *run, Seating *seating) {
    const Atlas *lead = &run->leader->atlas;
    *seating = (Seating){ARENA_ARRAY(&run->arena, inlay_size, lead->page_count),
                         ARENA_ARRAY(&run->arena, TileList, lead->page_count), lead->page_count,
                         ARENA_ARRAY(&run->arena, Seat, lead->frame_count)};
    bool done = seating->pages && seating->page_tiles && seating->seats;
    for (size_t page = 0; done && page < lead->page_count; page++) {
        IndexList frames = lead->page_frames[page];
        TileList *tiles = &seating->page_tiles[page];
        seating->pages[page] =
            (inlay_size){follow(run, lead->pages[page].size.w), follow(run, lead->pages[page].size.h)};
        *tiles = (TileList){ARENA_ARRAY(&run->arena, Tile, frames.count), frames.count};
        if (!tiles->items) {
            return false;
        }
        for (size_t i = 0; i < frames.count; i++) {
            const inlay_frame *frame = &lead->frames[frames.items[i]];
            const Sprite *sprite = &run->sprites.items[frames.items[i]];
            Seat seat = {frame->page, follow(run, frame->x), follow(run, frame->y), frame->rotation};
            seating->seats[frames.items[i]] = seat;
            tiles->items[i] = seated_tile(sprite, seat);
        }
        drop_merged(run, tiles, seating);
    }
    return done;
}
