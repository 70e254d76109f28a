#include "pipeline/output/render.h"

#include "base/hash.h"
#include "geometry/rect.h"
#include "image/quantise.h"
#include "pipeline/plan/sprites.h"

/** With fewer entries than this for them, clear pixels would tint the edges that they touch. */
enum { LEAST_CLEAR_ENTRIES = 32 };

typedef struct RenderWorker {
    Scratch picture, errors, bleeding;
    Buffer rim;
} RenderWorker;

typedef struct Renderer {
    const Settings *settings;
    const Work *work;
    RenderedPage *page;    /**< The one in hand. */
    QuantPalette *palette; /**< Only for png8, since it is large. */
    RenderWorker *workers;
} Renderer;

static void count_rim_colors(ColorStats *colors, const TileRim *rim) {
    for (size_t i = 0; rim && i < rim->count && !color_stats_are_final(colors); i++) {
        color_stats_add(colors, &rim->pixels[i].color, 1);
    }
}

void count_page_colors(const RenderedPage *page, ColorStats *colors) {
    TileList tiles = page->tiles;
    if (page->colors) {
        *colors = *page->colors;
        return;
    }
    const Pixel clear = 0;
    int64_t uncovered = size_area(page->size);
    for (size_t i = 0; i < tiles.count; i++) {
        inlay_rect bounds = tile_bounds(&tiles.items[i]);
        uncovered -= tiles.items[i].mask ? 0 : (int64_t)bounds.w * bounds.h; // a mask may leave gaps
    }
    color_stats_add(colors, &clear, uncovered > 0);
    // Neighbours tend to share their colours, so strides settle most pages sooner.
    enum { STRIDE = 16 };
    for (size_t first = 0; first < STRIDE; first++) {
        for (size_t i = first; i < tiles.count; i += STRIDE) {
            color_stats_add_image(colors, tiles.items[i].image);
            count_rim_colors(colors, tiles.items[i].rim);
        }
    }
}

// Runs `task` on a copy of each tile of the page.
static inlay_status remake_tiles(Renderer *renderer, FallibleTask task) {
    const Work *work = renderer->work;
    TileList *tiles = &renderer->page->tiles;
    renderer->page->colors = NULL;
    tiles->items = arena_copy(work->arena, tiles->items, tiles->count * sizeof(Tile));
    return tiles->items ? work_try(work, tiles->count, task, renderer) : log_no_memory(work->log);
}

/* Reducing to a palette */

static bool remap_tile(void *context, size_t index, int worker) {
    Renderer *renderer = context;
    Tile *tile = &renderer->page->tiles.items[index];
    Image *image = &tile->image;
    image->pixels = arena_copy(&renderer->work->worker_arenas[worker], image->pixels, image_bytes(*image));
    if (!image->pixels) {
        return false;
    }
    if (!renderer->settings->texture.dither) {
        image_to_palette(*image, renderer->palette);
    } else if (!image_dither_to_palette(*image, renderer->palette, &renderer->workers[worker].errors)) {
        return false;
    }
    tile->hash = tile->hash * 3 + picture_hash(*image);
    return true;
}

// For png8: gives the page a palette of its own, unless it already has few enough colours.
static inlay_status quantise_page(Renderer *renderer) {
    RenderedPage *page = renderer->page;
    ColorStats *colors = ARENA_ARRAY(renderer->work->arena, ColorStats, 1);
    if (!colors) {
        return log_no_memory(renderer->work->log);
    }
    count_page_colors(page, colors);
    if (!colors->overflowed) {
        page->colors = colors;
        return INLAY_OK;
    }
    int most = PALETTE_SIZE - (renderer->settings->texture.bleed ? LEAST_CLEAR_ENTRIES : 0);
    inlay_status status =
        choose_palette(page->tiles.items, page->tiles.count, most, (Effort)renderer->settings->effort,
                       renderer->work->pool, renderer->work->arena->allocator, renderer->palette);
    status = status == INLAY_NO_MEMORY ? log_no_memory(renderer->work->log) : status;
    return status ? status : remake_tiles(renderer, remap_tile);
}

/* Keeping a page within its palette after bleeding */

static int distance_between(Pixel a, Pixel b) {
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int difference = (int)(a >> shift & 255) - (int)(b >> shift & 255);
        sum += difference * difference;
    }
    return sum;
}

// Starts from black, which the space between sprites has, and adds the colour that is served worst (Gonzalez,
// "Clustering to Minimize the Maximum Intercluster Distance", 1985).
static void choose_clear_colors(const Palette *wanted, int room, Pixel *nearest) {
    int distances[PALETTE_SIZE] = {0};
    Pixel added = 0;
    for (int count = 0; count < room; count++) {
        int worst = 0;
        for (int i = 0; i < wanted->count; i++) {
            int distance = distance_between(wanted->colors[i], added);
            if (count == 0 || distance < distances[i]) {
                distances[i] = distance;
                nearest[i] = added;
            }
            worst = distances[i] > distances[worst] ? i : worst;
        }
        added = wanted->colors[worst];
    }
}

static void round_color(Pixel *pixel, const Palette *wanted, const Pixel *nearest) {
    if (*pixel && !pixel_alpha(*pixel)) {
        int entry = wanted->slots[palette_slot(wanted, *pixel)];
        *pixel = entry ? nearest[entry - 1] : 0;
    }
}

// A tile has either a rim, or a bled copy of its picture.
static void round_clear_colors(TileList tiles, const Palette *wanted, const Pixel *nearest) {
    size_t size = (size_t)wanted->count * sizeof(Pixel);
    uint64_t rounding = hash_bytes(nearest, size, hash_bytes(wanted->colors, size, 0));
    for (Tile *tile = tiles.items; tile < tiles.items + tiles.count; tile++) {
        size_t count = tile->rim ? tile->rim->count : image_area(tile->image);
        for (size_t i = 0; i < count; i++) {
            round_color(tile->rim ? &tile->rim->pixels[i].color : &tile->image.pixels[i], wanted, nearest);
        }
        tile->hash += rounding;
    }
}

// Rounds the colours of the clear pixels to as many as fit beside those of `plain`, the same page before
// bleeding. It does nothing if the page could not be a palette anyway. False if memory runs out.
static bool fit_clear_colors(const Renderer *renderer, const RenderedPage *plain) {
    RenderedPage *bled = renderer->page;
    enum { PLAIN, BLED, CLEAR, STATS_COUNT };
    ColorStats *stats = ARENA_ARRAY(renderer->work->arena, ColorStats, STATS_COUNT);
    if (!stats) {
        return false;
    }
    count_page_colors(bled, &stats[BLED]);
    bled->colors = &stats[BLED];
    if (!stats[BLED].overflowed) {
        return true;
    }
    count_page_colors(plain, &stats[PLAIN]);
    const Palette *seen = &stats[PLAIN].seen;
    int room = PALETTE_SIZE;
    for (int i = 0; i < seen->count; i++) {
        room -= pixel_alpha(seen->colors[i]) > 0;
        color_stats_add(&stats[CLEAR], &(Pixel){seen->colors[i] & pixel_make(255, 255, 255, 0)}, 1);
    }
    if (stats[PLAIN].overflowed ||
        room < (renderer->settings->texture.kind == TEXTURE_PNG8 ? 1 : LEAST_CLEAR_ENTRIES)) {
        return true;
    }
    Palette wanted;
    Pixel nearest[PALETTE_SIZE] = {0};
    color_stats_palette(&stats[CLEAR], &wanted);
    choose_clear_colors(&wanted, room, nearest);
    round_clear_colors(bled->tiles, &wanted, nearest);
    bled->colors = NULL;
    return true;
}

/* Bleeding and premultiplying, tile by tile, so that no colour crosses from one sprite to another */

// Filtering reaches the next pixel of the smallest level, all of which must have colour.
static int bleed_reach(const TextureSettings *texture) {
    return texture->bleeds_fully ? 0 : 2 * texture_texel_side(texture) - 1;
}

// The tile's half of the padding, in whole pixels of the smallest level: one that is only partly filled would
// mix in black.
static inlay_rect area_to_bleed(const Tile *tile, const Settings *settings, inlay_size page) {
    inlay_rect bounds = tile_bounds(tile);
    int texel = texture_texel_side(&settings->texture);
    int reach = settings->padding / 2 / texel * texel;
    reach = settings->texture.bleeds_fully ? reach : min_int(reach, texel);
    int left = max_int(bounds.x - reach, 0);
    int top = max_int(bounds.y - reach, 0);
    int right = min_int(round_up(bounds.x + bounds.w, texel) + reach, page.w);
    int bottom = min_int(round_up(bounds.y + bounds.h, texel) + reach, page.h);
    return (inlay_rect){left, top, right - left, bottom - top};
}

// An area of the page with only this tile on it. `pixels` may be NULL.
static Image draw_alone(const Tile *tile, inlay_rect area, Pixel *pixels) {
    Canvas canvas = {pixels, (size_t)area.w, area.w, area.y, area.h};
    Tile moved = *tile;
    moved.x -= area.x;
    if (pixels) {
        canvas_clear(&canvas);
        canvas_draw(&canvas, &moved);
    }
    return (Image){pixels, area.w, area.h};
}

// Its pixels are NULL if memory runs out.
static Tile flatten(const Tile *tile, inlay_rect area, Arena *arena) {
    Tile flat = {draw_alone(tile, area, arena_alloc(arena, rect_area(area) * sizeof(Pixel))), .x = area.x,
                 .y = area.y};
    if (tile->mask) {
        TileMask mask = *tile->mask;
        mask.offset = (Point){mask.offset.x + tile->x - flat.x, mask.offset.y + tile->y - flat.y};
        flat.mask = arena_copy(arena, &mask, sizeof mask);
        flat.image.pixels = flat.mask ? flat.image.pixels : NULL;
    }
    return flat;
}

// NULL if memory runs out.
static const TileRim *find_rim(const Tile *tile, inlay_rect area, RenderWorker *worker, Arena *arena) {
    Image image = draw_alone(tile, area, scratch_reserve(&worker->picture, rect_area(area) * sizeof(Pixel)));
    worker->rim.size = 0;
    if (!image.pixels || !image_bleed_rim(image, &worker->bleeding, &worker->rim)) {
        return NULL;
    }
    size_t size = worker->rim.size;
    TileRim rim = {area, size ? arena_copy(arena, worker->rim.data, size) : NULL, size / sizeof(RimPixel)};
    return rim.pixels || !size ? arena_copy(arena, &rim, sizeof rim) : NULL;
}

static bool finish_tile(void *context, size_t index, int worker_number) {
    Renderer *renderer = context;
    const Settings *settings = renderer->settings;
    RenderWorker *worker = &renderer->workers[worker_number];
    Arena *arena = &renderer->work->worker_arenas[worker_number];
    Tile *tile = &renderer->page->tiles.items[index];
    bool spreads = settings->texture.bleed && !tile->holds_padding;
    inlay_rect area = spreads ? area_to_bleed(tile, settings, renderer->page->size) : tile_bounds(tile);
    int reach = settings->texture.premultiply ? -1 : bleed_reach(&settings->texture);
    // The result follows from these, so its pixels need no hashing.
    int32_t recipe[] = {area.x, area.w, area.h, reach};
    uint64_t hash = hash_bytes(recipe, sizeof recipe, tile_key(tile, area.y));
    if (reach == 1 && !tile->mask) {
        tile->rim = find_rim(tile, area, worker, arena);
        tile->hash = hash;
        return tile->rim != NULL;
    }
    *tile = flatten(tile, area, arena);
    tile->hash = hash;
    if (tile->image.pixels && settings->texture.premultiply) {
        image_premultiply(tile->image);
        return true;
    }
    return tile->image.pixels && image_bleed(tile->image, reach, &worker->bleeding);
}

/* The stage */

static inlay_status render_page(Renderer *renderer) {
    const TextureSettings *texture = &renderer->settings->texture;
    inlay_status status = texture->kind == TEXTURE_PNG8 ? quantise_page(renderer) : INLAY_OK;
    if (status != INLAY_OK || (!texture->bleed && !texture_multiplies_color(texture))) {
        return status;
    }
    bool keeps_palette =
        texture->bleed && texture->pixel_format == PIXEL_FORMAT_AUTO &&
        (texture->kind == TEXTURE_PNG8 || (texture->kind == TEXTURE_PNG && !texture->bleeds_fully));
    RenderedPage plain = *renderer->page;
    status = remake_tiles(renderer, finish_tile);
    return status || !keeps_palette || fit_clear_colors(renderer, &plain)
               ? status
               : log_no_memory(renderer->work->log);
}

inlay_status render_pages(const View *view, const Atlas *atlas, const TileList *tiles, const Work *work,
                          Pages *pages) {
    RenderedPage *items = ARENA_ARRAY(work->arena, RenderedPage, atlas->page_count);
    const Allocator *allocator = work->arena->allocator;
    bool is_png8 = view->settings->texture.kind == TEXTURE_PNG8;
    QuantPalette *palette = is_png8 ? memory_zeroed(allocator, 1, sizeof *palette) : NULL;
    RenderWorker workers[POOL_MOST_WORKERS];
    for (int i = 0; i < work->worker_count; i++) {
        workers[i] = (RenderWorker){{allocator}, {allocator}, {allocator}, {allocator}};
    }
    Renderer renderer = {view->settings, work, .palette = palette, workers};
    inlay_status status = items && (palette || !is_png8) ? INLAY_OK : log_no_memory(work->log);
    for (size_t i = 0; i < atlas->page_count && status == INLAY_OK; i++) {
        items[i] = (RenderedPage){atlas->pages[i].size, tiles[i]};
        renderer.page = &items[i];
        status = render_page(&renderer);
    }
    for (int i = 0; i < work->worker_count; i++) {
        scratch_free(&workers[i].picture);
        scratch_free(&workers[i].errors);
        scratch_free(&workers[i].bleeding);
        buffer_free(&workers[i].rim);
    }
    memory_free(allocator, palette);
    *pages = (Pages){items, atlas->page_count};
    return status;
}
