#include "pipeline/output/encode.h"

#include "base/hash.h"
#include "codec/decode.h"
#include "codec/page_mark.h"
#include "codec/png_write.h"
#include "codec/texture/texture.h"

#include <stdlib.h>

typedef struct Encoding {
    const View *view;
    Pages pages;
    const inlay_page *names;
    SideTasks side;
    const Work *work;
    EncodedPage *encoded;
    struct TextureResult *results; /**< By page, unless they are PNG. */
} Encoding;

/* PNG */

typedef struct StoredBand {
    uint64_t key;
    PngBand band;
} StoredBand;

typedef struct Band {
    const PngPlan *plan;
    int top, rows;
    const Tile **tiles; /**< Those that reach into it. */
    size_t tile_count;
    bool was_reused;
} Band;

typedef struct PngWorker {
    Arena arena;
    PngEncoder *encoder;
} PngWorker;

typedef struct PngEncoding {
    const Encoding *job;
    const BandStore *earlier;
    BandStore made; /**< In the order of `bands` until it is finished. */
    PngPlan *plans;
    Band *bands;
    PngWorker workers[POOL_MOST_WORKERS];
} PngEncoding;

static void plan_page(void *context, size_t index, int worker) {
    (void)worker;
    PngEncoding *png = context;
    const Settings *settings = png->job->view->settings;
    const RenderedPage *page = &png->job->pages.items[index];
    ColorStats colors = {0};
    bool is_free = settings->texture.pixel_format == PIXEL_FORMAT_AUTO;
    if (is_free) {
        count_page_colors(page, &colors);
        colors.has_color |= settings->texture.color_png;
    }
    png_plan(&png->plans[index], page->size, is_free ? &colors : NULL, (Effort)settings->effort);
    if (settings->texture.kind == TEXTURE_PNG8) {
        png_plan_as_quantised(&png->plans[index]);
    }
}

// Counts each tile in the bands that it reaches, and lists it there if they have their lists.
static void assign_tiles(TileList tiles, const PngPlan *plan, Band *bands) {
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

static bool cut_bands(TileList tiles, const PngPlan *plan, Arena *arena, Band *bands) {
    assign_tiles(tiles, plan, bands);
    for (int i = 0; i < plan->band_count; i++) {
        int top = i * plan->band_rows;
        bands[i] = (Band){plan, top, min_int(plan->band_rows, plan->h - top),
                          ARENA_ARRAY(arena, const Tile *, bands[i].tile_count)};
        if (!bands[i].tiles) {
            return false;
        }
    }
    assign_tiles(tiles, plan, bands);
    return true;
}

static inlay_status plan_bands(PngEncoding *png) {
    const Work *work = png->job->work;
    Pages pages = png->job->pages;
    png->plans = ARENA_ARRAY(work->arena, PngPlan, pages.count);
    inlay_status status = png->plans ? work_run(work, pages.count, plan_page, png) : log_no_memory(work->log);
    if (status != INLAY_OK) {
        return status;
    }
    for (size_t i = 0; i < pages.count; i++) {
        png->made.count += (size_t)png->plans[i].band_count;
    }
    png->bands = ARENA_ARRAY(work->arena, Band, png->made.count);
    png->made.bands = ARENA_ARRAY(&png->made.arena, StoredBand, png->made.count);
    bool done = png->bands && png->made.bands;
    for (size_t i = 0, first = 0; done && i < pages.count; first += (size_t)png->plans[i++].band_count) {
        done = cut_bands(pages.items[i].tiles, &png->plans[i], work->arena, png->bands + first);
    }
    return done ? INLAY_OK : log_no_memory(work->log);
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

static int compare_keys(const void *first, const void *second) {
    uint64_t a = ((const StoredBand *)first)->key;
    uint64_t b = ((const StoredBand *)second)->key;
    return (a > b) - (a < b);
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

// False if memory runs out.
static bool encode_band(PngEncoding *png, size_t index, PngWorker *worker) {
    Band *band = &png->bands[index];
    StoredBand *made = &png->made.bands[index];
    const BandStore *earlier = png->earlier;
    made->key = band_key(band);
    const StoredBand *known =
        earlier->count ? bsearch(made, earlier->bands, earlier->count, sizeof *known, compare_keys) : NULL;
    if (known) {
        made->band = known->band;
        made->band.bytes.data = arena_copy(&worker->arena, known->band.bytes.data, known->band.bytes.size);
        band->was_reused = true;
        return made->band.bytes.data != NULL;
    }
    worker->encoder = worker->encoder ? worker->encoder : png_encoder_create(worker->arena.allocator);
    return worker->encoder && draw_and_compress(worker->encoder, band, &worker->arena, &made->band);
}

static bool run_png_task(void *context, size_t index, int worker) {
    PngEncoding *png = context;
    SideTasks side = png->job->side;
    if (index < side.count) {
        side.task(side.context, index, worker);
    }
    return index < side.count || encode_band(png, index - side.count, &png->workers[worker]);
}

static bool assemble_page(const PngEncoding *png, size_t page, size_t first_band) {
    const Encoding *job = png->job;
    Arena *arena = job->work->arena;
    const PngPlan *plan = &png->plans[page];
    size_t count = (size_t)plan->band_count;
    Bytes *parts = ARENA_ARRAY(arena, Bytes, count + 2);
    PngBand *bands = ARENA_ARRAY(arena, PngBand, count);
    const char *mark = mark_text(arena, job->view->owner, job->names[page].image);
    if (!parts || !bands || !mark) {
        return false;
    }
    job->encoded[page] = (EncodedPage){parts, count + 2};
    for (size_t i = 0; i < count; i++) {
        bands[i] = png->made.bands[first_band + i].band;
        parts[i + 1] = bands[i].bytes;
        job->encoded[page].reused_bands += png->bands[first_band + i].was_reused;
    }
    Buffer text = {arena->allocator};
    png_write_head(&text, plan, mark);
    parts[0] = buffer_move_to(&text, arena);
    png_write_tail(&text, plan, bands);
    parts[count + 1] = buffer_move_to(&text, arena);
    return parts[0].data && parts[count + 1].data;
}

// After a failure the store is as it was.
static inlay_status encode_png(const Encoding *job, BandStore *store) {
    const Work *work = job->work;
    PngEncoding png = {job, store, {{work->arena->allocator}}};
    for (int i = 0; i < work->worker_count; i++) {
        png.workers[i].arena = png.made.arena;
    }
    inlay_status status = plan_bands(&png);
    status = status ? status : work_try(work, job->side.count + png.made.count, run_png_task, &png);
    for (int i = 0; i < work->worker_count; i++) {
        png_encoder_destroy(png.workers[i].encoder);
        arena_absorb(&png.made.arena, &png.workers[i].arena);
    }
    for (size_t i = 0, first = 0; status == INLAY_OK && i < job->pages.count; i++) {
        status = assemble_page(&png, i, first) ? INLAY_OK : log_no_memory(work->log);
        first += (size_t)png.plans[i].band_count;
    }
    if (status != INLAY_OK) {
        band_store_free(&png.made);
        return status;
    }
    qsort(png.made.bands, png.made.count, sizeof(StoredBand), compare_keys);
    band_store_free(store);
    *store = png.made;
    return INLAY_OK;
}

/* The other kinds of file, whose pages are drawn whole */

typedef struct TextureResult {
    inlay_log *log;
    inlay_status status;
    Bytes file;
} TextureResult;

static inlay_status draw_and_write(const Encoding *encoding, size_t index, inlay_log *log, Buffer *out) {
    const View *view = encoding->view;
    const RenderedPage *page = &encoding->pages.items[index];
    const char *name = encoding->names[index].image;
    const TextureSettings *texture = &view->settings->texture;
    Pool *pool = texture_holds_blocks(texture) ? encoding->work->pool : NULL;
    TextureJob job = {
        texture,   (Effort)view->settings->effort, plane_is_data(view->plane), .pool = pool, .file = name,
        .log = log};
    mark_digest(view->owner, name, job.mark);
    size_t size = (size_t)page->size.w * (size_t)page->size.h * sizeof(Pixel);
    Image image = {memory_block_alloc(out->allocator, size), page->size.w, page->size.h};
    if (!image.pixels) {
        return log_no_memory(log);
    }
    image_compose(image, page->tiles.items, page->tiles.count);
    inlay_status status = texture_write(&job, image, out);
    memory_block_free(out->allocator, image.pixels, size);
    return status;
}

static void encode_texture(void *context, size_t index, int worker) {
    const Encoding *encoding = context;
    TextureResult *result = &encoding->results[index];
    Arena *arena = &encoding->work->worker_arenas[worker];
    Buffer out = {arena->allocator};
    result->log = log_create(arena->allocator);
    result->status = result->log ? draw_and_write(encoding, index, result->log, &out) : INLAY_NO_MEMORY;
    if (result->status == INLAY_OK && !out.failed) {
        result->file = (Bytes){arena_copy(arena, out.data, out.size), out.size};
    }
    buffer_free(&out);
}

// Blocks are shared out within a page. The other encoders have one thread, so their pages are shared out.
static inlay_status encode_textures(Encoding *job) {
    const Work *work = job->work;
    size_t count = job->pages.count;
    TextureResult *results = job->results = ARENA_ARRAY(work->arena, TextureResult, count);
    if (!results) {
        return log_no_memory(work->log);
    }
    bool has_blocks = texture_holds_blocks(&job->view->settings->texture);
    for (size_t i = 0; has_blocks && i < count && (i == 0 || results[i - 1].file.data); i++) {
        encode_texture(job, i, 0);
    }
    inlay_status status = has_blocks ? INLAY_OK : work_run(work, count, encode_texture, job);
    for (size_t i = 0; i < count; i++) {
        if (status == INLAY_OK && !results[i].file.data) {
            log_append(work->log, results[i].log);
            status = results[i].log && results[i].status ? results[i].status : log_no_memory(work->log);
        }
        inlay_log_destroy(results[i].log);
        job->encoded[i] = (EncodedPage){&results[i].file, 1};
    }
    return status ? status : work_run(work, job->side.count, job->side.task, job->side.context);
}

inlay_status encode_pages(const View *view, Pages pages, const inlay_page *names, SideTasks side,
                          BandStore *store, const Work *work, EncodedPage *encoded) {
    Encoding job = {view, pages, names, side, work, encoded};
    return texture_is_png(&view->settings->texture) ? encode_png(&job, store) : encode_textures(&job);
}

/* Reading a page back */

static inlay_status decode_file(Bytes file, Image page, const Allocator *allocator, inlay_log *log) {
    Arena arena = {allocator};
    Decoder *decoder = decoder_create(allocator, NULL);
    Decoded decoded;
    inlay_status status =
        decoder ? decoder_read(decoder, file, "", TRIM_OFF, &arena, &decoded) : INLAY_NO_MEMORY;
    if (status == INLAY_OK) {
        image_paste(page, decoded.trimmed.image, 0, 0);
    } else {
        status = status == INLAY_NO_MEMORY ? log_no_memory(log)
                                           : log_error(log, status, NOWHERE, "%s", decoded.error);
    }
    decoder_destroy(decoder);
    arena_free(&arena);
    return status;
}

inlay_status decode_page(const View *view, const RenderedPage *page, Bytes file, Pixel *pixels,
                         const Allocator *allocator, inlay_log *log) {
    const TextureSettings *texture = &view->settings->texture;
    Image image = {pixels, page->size.w, page->size.h};
    if (texture_is_png(texture)) {
        image_compose(image, page->tiles.items, page->tiles.count);
        return INLAY_OK;
    }
    return texture_holds_blocks(texture) ? texture_read_blocks(allocator, texture, file, image, log)
                                         : decode_file(file, image, allocator, log);
}
