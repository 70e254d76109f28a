#include "pipeline/output/encode.h"
#include "base/hash.h"
#include "codec/texture/texture.h"
#include "pipeline/output/band_store.h"
#include "pipeline/output/mark.h"
#include "pipeline/output/render.h"

#include <stdlib.h>

bool band_store_create(BandStore *store, size_t count, int worker_count) {
    *store = (BandStore){.arenas = calloc((size_t)worker_count, sizeof(Arena)),
                         .bands = calloc(count, sizeof(StoredBand))};
    store->arena_count = store->arenas ? worker_count : 0;
    store->count = store->bands ? count : 0;
    return store->arenas && store->bands;
}

static int compare_keys(const void *first, const void *second) {
    uint64_t a = ((const StoredBand *)first)->key;
    uint64_t b = ((const StoredBand *)second)->key;
    return (a > b) - (a < b);
}

void band_store_sort(BandStore *store) {
    qsort(store->bands, store->count, sizeof(StoredBand), compare_keys);
}

const PngBand *band_store_find(const BandStore *store, uint64_t key) {
    const StoredBand *found = store->count ? bsearch(&(StoredBand){.key = key}, store->bands, store->count,
                                                     sizeof *found, compare_keys)
                                           : NULL;
    return found ? &found->band : NULL;
}

void band_store_free(BandStore *store) {
    for (int i = 0; i < store->arena_count; i++) {
        arena_free(&store->arenas[i]);
    }
    free(store->arenas);
    free(store->bands);
    *store = (BandStore){0};
}

typedef struct PageResult {
    inlay_log *log;
    inlay_status status;
} PageResult;

typedef struct Texturing {
    Run *run;
    Pool *pool_for_a_page;
    Bytes *files;
    PageResult *results;
} Texturing;

static inlay_status draw_and_write(const Texturing *texturing, size_t index, inlay_log *log, Buffer *out) {
    const Run *run = texturing->run;
    const inlay_page *page = &run->atlas.pages[index];
    TextureJob job = {&run->settings->texture,   (Effort)run->settings->effort,
                      plane_is_data(run->plane), .pool = texturing->pool_for_a_page,
                      .file = page->image,       .log = log};
    mark_digest(run->owner, page->image, job.mark);
    size_t size = (size_t)page->size.w * (size_t)page->size.h * sizeof(Pixel);
    Image image = {memory_block_alloc(run->arena.allocator, size), page->size.w, page->size.h};
    if (!image.pixels) {
        return log_no_memory(log);
    }
    image_compose(image, run->stored_tiles[index].items, run->stored_tiles[index].count);
    inlay_status status = texture_write(&job, image, out);
    memory_block_free(run->arena.allocator, image.pixels, size);
    return status;
}

static void encode_page(void *context, size_t index, int worker) {
    Texturing *texturing = context;
    PageResult *result = &texturing->results[index];
    Buffer out = {0};
    result->log = inlay_log_create();
    result->status = result->log ? draw_and_write(texturing, index, result->log, &out) : INLAY_NO_MEMORY;
    if (result->status == INLAY_OK && !out.failed) {
        texturing->files[index] =
            (Bytes){arena_copy(&texturing->run->worker_arenas[worker], out.data, out.size), out.size};
    }
    buffer_free(&out);
}

// Blocks are shared out within a page. The other encoders have one thread, so their pages are shared out.
static inlay_status encode_textures(Run *run, Bytes **files) {
    size_t count = run->atlas.page_count;
    Texturing texturing = {run, texture_holds_blocks(&run->settings->texture) ? run->pool : NULL,
                           ARENA_ARRAY(&run->arena, Bytes, count),
                           ARENA_ARRAY(&run->arena, PageResult, count)};
    if (!texturing.files || !texturing.results) {
        return log_no_memory(run->log);
    }
    for (size_t i = 0; texturing.pool_for_a_page && i < count && (i == 0 || texturing.files[i - 1].data);
         i++) {
        encode_page(&texturing, i, 0);
    }
    inlay_status status =
        texturing.pool_for_a_page ? INLAY_OK : run_on_pool(run, count, encode_page, &texturing);
    for (size_t i = 0; i < count; i++) {
        const PageResult *result = &texturing.results[i];
        if (status == INLAY_OK && !texturing.files[i].data) {
            log_append(run->log, result->log);
            status = result->log && result->status ? result->status : log_no_memory(run->log);
        }
        inlay_log_destroy(result->log);
    }
    *files = texturing.files;
    return status;
}

typedef struct Band {
    const PngPlan *plan;
    int top, rows;
    const Tile **tiles; /**< Those that reach into it. */
    size_t tile_count;
    bool was_reused;
} Band;

struct PageEncoding {
    Run *run;
    BandStore *earlier;
    BandStore made;  /**< In the order of `bands`. */
    Bytes *textures; /**< The finished files, if they are not PNG; there are then no bands. */
    PngPlan *plans;
    Band *bands;
    size_t band_count;
    PngEncoder *encoders[POOL_MOST_WORKERS];
};

static void plan_page(void *context, size_t page, int worker) {
    (void)worker;
    PageEncoding *encoding = context;
    const Run *run = encoding->run;
    inlay_size size = run->atlas.pages[page].size;
    ColorStats census = {0};
    bool is_free = run->settings->texture.pixel_format == PIXEL_FORMAT_AUTO;
    if (is_free) {
        take_census(run->stored_tiles[page], size, &census);
        census.has_color |= run->settings->texture.color_png;
    }
    png_plan(&encoding->plans[page], size, is_free ? &census : NULL, (Effort)run->settings->effort);
    if (run->settings->texture.kind == TEXTURE_PNG8) {
        png_plan_as_quantised(&encoding->plans[page]);
    }
}

// Counts each tile in the bands that it reaches, and lists it there if they have their lists.
static void deal_tiles(TileList tiles, const PngPlan *plan, Band *bands) {
    for (size_t i = 0; i < tiles.count; i++) {
        inlay_rect bounds = tile_reach(&tiles.items[i]);
        for (int at = bounds.y / plan->band_rows; at <= (bounds.y + bounds.h - 1) / plan->band_rows; at++) {
            if (bands[at].tiles) {
                bands[at].tiles[bands[at].tile_count] = &tiles.items[i];
            }
            bands[at].tile_count++;
        }
    }
}

static bool cut_bands(Run *run, size_t page, const PngPlan *plan, Band *bands) {
    deal_tiles(run->stored_tiles[page], plan, bands);
    for (int i = 0; i < plan->band_count; i++) {
        int top = i * plan->band_rows;
        bands[i] = (Band){plan, top, min_int(plan->band_rows, plan->h - top),
                          ARENA_ARRAY(&run->arena, const Tile *, bands[i].tile_count)};
        if (!bands[i].tiles) {
            return false;
        }
    }
    deal_tiles(run->stored_tiles[page], plan, bands);
    return true;
}

inlay_status page_encoding_start(Run *run, BandStore *store, PageEncoding **encoding) {
    size_t page_count = run->atlas.page_count;
    PageEncoding *made = *encoding = ARENA_ARRAY(&run->arena, PageEncoding, 1);
    if (!made) {
        return log_no_memory(run->log);
    }
    *made =
        (PageEncoding){.run = run, .earlier = store, .plans = ARENA_ARRAY(&run->arena, PngPlan, page_count)};
    if (!texture_is_png(&run->settings->texture)) {
        return encode_textures(run, &made->textures);
    }
    inlay_status status =
        made->plans ? run_on_pool(run, page_count, plan_page, made) : log_no_memory(run->log);
    if (status != INLAY_OK) {
        return status;
    }
    for (size_t i = 0; i < page_count; i++) {
        made->band_count += (size_t)made->plans[i].band_count;
    }
    made->bands = ARENA_ARRAY(&run->arena, Band, made->band_count);
    bool done = made->bands && band_store_create(&made->made, made->band_count, run->worker_count);
    for (size_t i = 0, first = 0; done && i < page_count; first += (size_t)made->plans[i++].band_count) {
        done = cut_bands(run, i, &made->plans[i], made->bands + first);
    }
    return done ? INLAY_OK : log_no_memory(run->log);
}

size_t page_encoding_band_count(const PageEncoding *encoding) {
    return encoding->band_count;
}

// No two tiles draw on one pixel, so their order does not matter.
static uint64_t band_key(const Band *band) {
    uint64_t shape[] = {band->plan->key, (uint64_t)band->plan->w, (uint64_t)band->rows};
    uint64_t key = hash_bytes(shape, sizeof shape, 0);
    for (size_t i = 0; i < band->tile_count; i++) {
        key += tile_key(band->tiles[i], band->top);
    }
    return key;
}

static bool draw_and_compress(PngEncoder *encoder, const Band *band, Arena *arena, PngBand *result) {
    Canvas canvas = {.w = band->plan->w, .top = band->top, .rows = band->rows};
    if (!(canvas.pixels = png_encoder_canvas(encoder, band->plan, band->rows, &canvas.stride))) {
        return false;
    }
    canvas_clear(&canvas);
    for (size_t i = 0; i < band->tile_count; i++) {
        canvas_draw(&canvas, band->tiles[i]);
    }
    return png_encode_band(encoder, band->plan, band->rows, arena, result);
}

// Leaves the band's bytes NULL if memory runs out.
void page_encoding_do_band(PageEncoding *encoding, size_t index, int worker) {
    Band *band = &encoding->bands[index];
    StoredBand *stored = &encoding->made.bands[index];
    Arena *arena = &encoding->made.arenas[worker];
    PngEncoder **encoder = &encoding->encoders[worker];
    stored->key = band_key(band);
    const PngBand *known = band_store_find(encoding->earlier, stored->key);
    if (known) {
        stored->band = *known;
        stored->band.bytes.data = arena_copy(arena, known->bytes.data, known->bytes.size);
        band->was_reused = true;
    } else if ((!*encoder && !(*encoder = png_encoder_create())) ||
               !draw_and_compress(*encoder, band, arena, &stored->band)) {
        stored->band.bytes.data = NULL;
    }
}

static bool assemble_page(const PageEncoding *encoding, size_t page, size_t first_band) {
    Run *run = encoding->run;
    const PngPlan *plan = &encoding->plans[page];
    size_t count = (size_t)plan->band_count;
    Bytes *parts = ARENA_ARRAY(&run->arena, Bytes, count + 2);
    PngBand *bands = ARENA_ARRAY(&run->arena, PngBand, count);
    const char *mark = mark_text(&run->arena, run->owner, run->atlas.pages[page].image);
    if (!parts || !bands || !mark) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        bands[i] = encoding->made.bands[first_band + i].band;
        parts[i + 1] = bands[i].bytes;
        run->summary.reused_bands += encoding->bands[first_band + i].was_reused;
        if (!bands[i].bytes.data) {
            return false;
        }
    }
    Buffer text = {0};
    png_write_head(&text, plan, mark);
    parts[0] = buffer_move_to(&text, &run->arena);
    png_write_tail(&text, plan, bands);
    parts[count + 1] = buffer_move_to(&text, &run->arena);
    run->outputs[page] = (Output){.parts = parts, .part_count = count + 2, .maker = "a page"};
    return parts[0].data && parts[count + 1].data;
}

inlay_status page_encoding_end(PageEncoding *encoding, inlay_status status) {
    Run *run = encoding->run;
    if (encoding->textures) {
        for (size_t i = 0; status == INLAY_OK && i < run->atlas.page_count; i++) {
            run->outputs[i] = (Output){.parts = &encoding->textures[i], .part_count = 1, .maker = "a page"};
        }
        return status;
    }
    for (int i = 0; i < run->worker_count; i++) {
        png_encoder_destroy(encoding->encoders[i]);
    }
    for (size_t i = 0, first = 0; status == INLAY_OK && i < run->atlas.page_count; i++) {
        status = assemble_page(encoding, i, first) ? INLAY_OK : log_no_memory(run->log);
        first += (size_t)encoding->plans[i].band_count;
    }
    if (status == INLAY_OK) {
        band_store_free(encoding->earlier);
        band_store_sort(&encoding->made);
        *encoding->earlier = encoding->made;
    } else {
        band_store_free(&encoding->made);
    }
    return status;
}
