// Writing PNG: the plan of an image, the chunks round its pixels, and the compression of each band.
#include "codec/png_write.h"
#include "base/hash.h"
#include "base/memory.h"
#include "codec/deflate/adler32.h"
#include "codec/deflate/deflate.h"
#include "codec/png_filter.h"

#include <assert.h>
#include <libdeflate.h>

// Choosing a page's colour type and its bands.

enum {
    LARGEST_STRIP = 160 << 10, // pixels: much more would fall out of the cache and gain little
    SMALLEST_STRIP = 24 << 10, // pixels: below this, block headers cost too much
    FEWEST_STRIP_ROWS = 16,    // the first row has nothing above it to refer to
    STRIPS_WANTED = 8,
    STRIPS_IN_QUANTISED_BAND = 4,
    MOST_STRIPS_IN_BEST_BAND = 8,
};

static int palette_bits(int count) {
    return count <= 2 ? 1 : count <= 4 ? 2 : count <= 16 ? 4 : 8;
}

static void choose_color_type(PngPlan *plan, const ColorStats *stats) {
    bool has_alpha = !stats || stats->has_alpha;
    if (!stats || stats->has_color) {
        plan->color_type = has_alpha ? PNG_WRITE_RGBA : PNG_WRITE_RGB;
        plan->pixel_bits = has_alpha ? 32 : 24;
    } else {
        plan->color_type = has_alpha ? PNG_WRITE_GRAY_ALPHA : PNG_WRITE_GRAY;
        plan->pixel_bits = has_alpha ? 16 : 8;
    }
    if (stats && !stats->overflowed && stats->seen.count > 0 &&
        palette_bits(stats->seen.count) < plan->pixel_bits) {
        plan->color_type = PNG_WRITE_PALETTE;
        plan->pixel_bits = palette_bits(stats->seen.count);
        color_stats_palette(stats, &plan->palette);
    }
}

static void choose_bands(PngPlan *plan) {
    int pixels = min_int(max_int(plan->w * divide_up(plan->h, STRIPS_WANTED), SMALLEST_STRIP), LARGEST_STRIP);
    plan->strip_rows = min_int(max_int(pixels / plan->w, FEWEST_STRIP_ROWS), plan->h);
    int strips = 1;
    if (plan->effort == EFFORT_BEST) {
        strips = min_int(divide_up(plan->h, 2 * plan->strip_rows), MOST_STRIPS_IN_BEST_BAND);
    }
    plan->band_rows = plan->strip_rows * strips;
    plan->band_count = divide_up(plan->h, plan->band_rows);
}

void png_plan(PngPlan *plan, inlay_size size, const ColorStats *stats, Effort effort) {
    *plan = (PngPlan){.w = size.w, .h = size.h, .effort = effort};
    choose_color_type(plan, stats);
    plan->row_size = ((size_t)size.w * (size_t)plan->pixel_bits + 7) / 8;
    choose_bands(plan);
    int inputs[] = {plan->w, plan->strip_rows, (int)effort, (int)plan->color_type};
    plan->key = hash_bytes(plan->palette.colors, (size_t)plan->palette.count * sizeof(Pixel),
                           hash_bytes(inputs, sizeof inputs, 0));
}

void png_plan_as_quantised(PngPlan *plan) {
    if (plan->effort == EFFORT_GOOD && plan->color_type == PNG_WRITE_PALETTE) {
        plan->is_quantised = true;
        plan->band_rows =
            plan->strip_rows * min_int(divide_up(plan->h, 2 * plan->strip_rows), STRIPS_IN_QUANTISED_BAND);
        plan->band_count = divide_up(plan->h, plan->band_rows);
        plan->key++;
    }
}

// The chunks before and after the bands.

/** The bytes before a chunk's content, and those before and after it together. */
enum { CHUNK_LEAD = 8, CHUNK_FRAME = 12 };

enum { HEADER_SIZE = 13, ADLER_MODULUS = 65521 };

static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};

/** An iTXt chunk's keyword, then zeros for its end, no compression, no language and no translation. */
static const char mark_prefix[] = "inlay\0\0\0\0";

static void store_big_endian(uint8_t *bytes, uint32_t value) {
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}

/** Fills in the length, type and checksum around the `size` bytes at `chunk` + CHUNK_LEAD. */
static void png_frame_chunk(uint8_t *chunk, const char *type, size_t size) {
    store_big_endian(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    store_big_endian(chunk + CHUNK_LEAD + size, libdeflate_crc32(0, chunk + 4, 4 + size));
}

/** Gives where the chunk starts, for end_chunk. */
static size_t start_chunk(Buffer *buffer) {
    size_t start = buffer->size;
    buffer_append(buffer, (uint8_t[CHUNK_LEAD]){0}, CHUNK_LEAD);
    return start;
}

static void end_chunk(Buffer *buffer, size_t start, const char *type) {
    buffer_append(buffer, (uint8_t[4]){0}, 4);
    if (!buffer->failed) {
        png_frame_chunk(buffer->data + start, type, buffer->size - start - CHUNK_FRAME);
    }
}

static void write_chunk(Buffer *buffer, const char *type, const uint8_t *content, size_t size) {
    size_t start = start_chunk(buffer);
    buffer_append(buffer, content, size);
    end_chunk(buffer, start, type);
}

static void write_palette(Buffer *head, const Palette *palette) {
    uint8_t colors[PALETTE_SIZE * 3] = {0};
    uint8_t alphas[PALETTE_SIZE];
    size_t alpha_count = 0;
    for (int i = 0; i < palette->count; i++) {
        memcpy(colors + 3 * i, &palette->colors[i], 3);
        if (pixel_alpha(palette->colors[i]) < 255) { // these come first
            alphas[alpha_count++] = (uint8_t)pixel_alpha(palette->colors[i]);
        }
    }
    write_chunk(head, "PLTE", colors, 3 * (size_t)palette->count);
    if (alpha_count) {
        write_chunk(head, "tRNS", alphas, alpha_count);
    }
}

void png_write_head(Buffer *head, const PngPlan *plan, const char *mark) {
    buffer_append(head, signature, sizeof signature);
    uint8_t header[HEADER_SIZE] = {
        [8] = (uint8_t)min_int(plan->pixel_bits, 8), [9] = (uint8_t)plan->color_type};
    store_big_endian(header, (uint32_t)plan->w);
    store_big_endian(header + 4, (uint32_t)plan->h);
    write_chunk(head, "IHDR", header, sizeof header);
    if (mark) {
        size_t start = start_chunk(head);
        buffer_append(head, mark_prefix, sizeof mark_prefix);
        buffer_text(head, mark);
        end_chunk(head, start, "iTXt");
    }
    if (plan->color_type == PNG_WRITE_PALETTE) {
        write_palette(head, &plan->palette);
    }
    static const uint8_t zlib_header[] = {0x78, 0x5E};
    write_chunk(head, "IDAT", zlib_header, sizeof zlib_header);
}

static uint32_t join_adlers(const PngBand *bands, int count) {
    uint64_t sum = 1;
    uint64_t sum_of_sums = 0;
    for (int i = 0; i < count; i++) {
        // Each band's sums started from 1 instead of from the sum so far.
        uint64_t missed = sum + ADLER_MODULUS - 1;
        sum_of_sums = (sum_of_sums + (bands[i].adler >> 16) + missed * bands[i].raw_size) % ADLER_MODULUS;
        sum = (missed + (bands[i].adler & 0xFFFF)) % ADLER_MODULUS;
    }
    return (uint32_t)(sum_of_sums << 16 | sum);
}

void png_write_tail(Buffer *tail, const PngPlan *plan, const PngBand *bands) {
    uint8_t ending[6] = {0x03, 0x00}; // an empty block, marked as the last
    store_big_endian(ending + 2, join_adlers(bands, plan->band_count));
    write_chunk(tail, "IDAT", ending, sizeof ending);
    end_chunk(tail, start_chunk(tail), "IEND");
}

inlay_size png_find_size(Bytes file_start) {
    size_t at = sizeof signature + CHUNK_LEAD;
    if (file_start.size < at + HEADER_SIZE || memcmp(file_start.data, signature, sizeof signature) != 0) {
        return (inlay_size){0};
    }
    const uint8_t *sides = file_start.data + at; // no page needs more than two bytes for each
    return (inlay_size){sides[2] << 8 | sides[3], sides[6] << 8 | sides[7]};
}

Bytes png_find_mark(Bytes file_start) {
    size_t chunk_start = sizeof signature + CHUNK_FRAME + HEADER_SIZE;
    size_t mark_start = chunk_start + CHUNK_LEAD + sizeof mark_prefix;
    if (file_start.size < mark_start || memcmp(file_start.data, signature, sizeof signature) != 0) {
        return (Bytes){0};
    }
    const uint8_t *chunk = file_start.data + chunk_start;
    size_t size = (size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
    if (memcmp(chunk + 4, "iTXt", 4) != 0 ||
        memcmp(chunk + CHUNK_LEAD, mark_prefix, sizeof mark_prefix) != 0 || size < sizeof mark_prefix ||
        size - sizeof mark_prefix > file_start.size - mark_start) {
        return (Bytes){0};
    }
    return (Bytes){file_start.data + mark_start, size - sizeof mark_prefix};
}

// One band, from its canvas to an IDAT chunk.

enum { CACHE_LINE = 64, QUICK_LEVEL = 5, CAREFUL_LEVEL = 10, BEST_LEVEL = 12 };

struct PngEncoder {
    const Allocator *allocator;
    CpuLevel cpu;
    Deflater *deflater;
    struct libdeflate_compressor *quick_compressor, *careful_compressor, *best_compressor;
    Scratch rows; /**< The filtered rows, and further on the canvas. */
    Pixel *canvas;
    Scratch output, best_output;
};

PngEncoder *png_encoder_create(const Allocator *allocator) {
    CpuLevel cpu = system_cpu_level();
    Deflater *deflater = deflater_create(allocator, cpu);
    PngEncoder *encoder = deflater ? memory_alloc(allocator, sizeof *encoder) : NULL;
    if (!encoder) {
        deflater_destroy(allocator, deflater);
        return NULL;
    }
    *encoder = (PngEncoder){allocator, .cpu = cpu, .deflater = deflater};
    encoder->rows = encoder->output = encoder->best_output = (Scratch){allocator};
    return encoder;
}

void png_encoder_destroy(PngEncoder *encoder) {
    if (encoder) {
        deflater_destroy(encoder->allocator, encoder->deflater);
        libdeflate_free_compressor(encoder->quick_compressor);
        libdeflate_free_compressor(encoder->careful_compressor);
        libdeflate_free_compressor(encoder->best_compressor);
        scratch_free(&encoder->rows);
        scratch_free(&encoder->output);
        scratch_free(&encoder->best_output);
        memory_free(encoder->allocator, encoder);
    }
}

static size_t filtered_size(const PngPlan *plan, int rows) {
    return (plan->row_size + 1) * (size_t)rows;
}

Pixel *png_encoder_canvas(PngEncoder *encoder, const PngPlan *plan, int rows, size_t *stride) {
    // Filtered rows overwrite the canvas from two rows behind, except when it is needed for several trials.
    size_t lead =
        plan->effort == EFFORT_BEST ? filtered_size(plan, rows) : filtered_size(plan, 2) + (size_t)rows;
    lead = ((lead + DEFLATE_MARGIN) / CACHE_LINE + 1) * CACHE_LINE;
    *stride = (size_t)plan->w;
    uint8_t *memory =
        scratch_reserve(&encoder->rows, lead + *stride * (size_t)rows * sizeof(Pixel) + DEFLATE_MARGIN);
    encoder->canvas = memory ? (Pixel *)(memory + lead) : NULL;
    return encoder->canvas;
}

static DeflateRows filter_strip(PngEncoder *encoder, const PngPlan *plan, PackedRows strip) {
    RowFilter filter =
        plan->color_type == PNG_WRITE_PALETTE ? FILTER_NONE : png_choose_filter(encoder->cpu, strip);
    bool is_fast = plan->effort == EFFORT_FAST;
    png_filter_rows(encoder->cpu, strip, is_fast && filter == FILTER_PAETH ? FILTER_UP : filter,
                    encoder->rows.data);
    return (DeflateRows){
        .data = encoder->rows.data,
        .row_size = strip.row_size + 1,
        .count = strip.count,
        .pixel_size = strip.pixel_size,
        .has_cheap_literals = filter == FILTER_PAETH,
        .is_fast = is_fast,
        .seeks_diagonals = !is_fast && filter == FILTER_NONE,
    };
}

/** Compresses with our own writer, a strip at a time, and gives the size. */
static size_t compress_strips(PngEncoder *encoder, const PngPlan *plan, PackedRows rows, uint32_t *adler) {
    size_t size = 0;
    *adler = 1;
    for (int y = 0; y < rows.count; y += plan->strip_rows) {
        PackedRows strip = rows;
        strip.data += (size_t)y * rows.stride;
        strip.count = min_int(plan->strip_rows, rows.count - y);
        DeflateRows filtered = filter_strip(encoder, plan, strip);
        *adler = adler32_update(*adler, filtered.data, filtered_size(plan, strip.count));
        size += deflate_rows(encoder->deflater, filtered, (uint8_t *)encoder->output.data + size);
    }
    return size;
}

static bool prepare_compressor(struct libdeflate_compressor **compressor, int level) {
    *compressor = *compressor ? *compressor : libdeflate_alloc_compressor(level);
    return *compressor;
}

static bool prepare_best(PngEncoder *encoder, size_t room) {
    return prepare_compressor(&encoder->quick_compressor, QUICK_LEVEL) &&
           prepare_compressor(&encoder->careful_compressor, CAREFUL_LEVEL) &&
           prepare_compressor(&encoder->best_compressor, BEST_LEVEL) &&
           scratch_reserve(&encoder->best_output, room);
}

/** Compresses with libdeflate, after a trial of every filter. SIZE_MAX if that does not fit. */
static size_t compress_best(PngEncoder *encoder, PackedRows rows) {
    FilterTrial trial = {encoder->cpu, encoder->quick_compressor, encoder->careful_compressor,
                         encoder->rows.data, encoder->best_output.data};
    RowFilter filter = png_try_filters(trial, rows);
    bool fits = png_compress_filtered(trial, encoder->best_compressor, rows, filter) != SIZE_MAX;
    return fits ? splice_open_end(trial.output) : SIZE_MAX;
}

/** With libdeflate, which finds the distant repeats that quantised art has. 0 if memory runs out. */
static size_t compress_indices(PngEncoder *encoder, PackedRows rows, uint32_t *adler) {
    FilterTrial trial = {encoder->cpu, NULL, NULL, encoder->rows.data, encoder->output.data};
    if (!prepare_compressor(&encoder->careful_compressor, CAREFUL_LEVEL) ||
        png_compress_filtered(trial, encoder->careful_compressor, rows, FILTER_NONE) == SIZE_MAX) {
        return 0;
    }
    *adler = adler32_update(1, encoder->rows.data, (rows.row_size + 1) * (size_t)rows.count);
    return splice_open_end(trial.output);
}

bool png_encode_band(PngEncoder *encoder, const PngPlan *plan, int rows, Arena *arena, PngBand *band) {
    assert(encoder->canvas && rows > 0 && rows <= plan->band_rows);
    band->raw_size = filtered_size(plan, rows);
    size_t room = deflate_bound(band->raw_size);
    if (!scratch_reserve(&encoder->output, room) ||
        (plan->effort == EFFORT_BEST && !prepare_best(encoder, room))) {
        return false;
    }
    PackedRows packed = png_pack_rows(plan, encoder->canvas, rows);
    Bytes blocks = {encoder->output.data, plan->is_quantised
                                              ? compress_indices(encoder, packed, &band->adler)
                                              : compress_strips(encoder, plan, packed, &band->adler)};
    if (blocks.size == 0) {
        return false;
    }
    size_t best_size = plan->effort == EFFORT_BEST ? compress_best(encoder, packed) : SIZE_MAX;
    if (best_size < blocks.size) {
        blocks = (Bytes){encoder->best_output.data, best_size};
        band->adler = adler32_update(1, encoder->rows.data, band->raw_size);
    }

    uint8_t *chunk = arena_alloc(arena, CHUNK_FRAME + blocks.size);
    if (!chunk) {
        return false;
    }
    memcpy(chunk + CHUNK_LEAD, blocks.data, blocks.size);
    png_frame_chunk(chunk, "IDAT", blocks.size);
    band->bytes = (Bytes){chunk, CHUNK_FRAME + blocks.size};
    return true;
}

static bool encode_band(PngEncoder *encoder, Image image, const PngPlan *plan, int top, Arena *arena,
                        PngBand *band) {
    int rows = min_int(plan->band_rows, image.h - top);
    size_t stride = 0;
    Pixel *canvas = png_encoder_canvas(encoder, plan, rows, &stride);
    for (int row = 0; canvas && row < rows; row++) {
        memcpy(canvas + (size_t)row * stride, image.pixels + (size_t)(top + row) * (size_t)image.w,
               (size_t)image.w * sizeof(Pixel));
    }
    return canvas && png_encode_band(encoder, plan, rows, arena, band);
}

bool png_write_image(PngEncoder *encoder, Image image, const char *mark, Buffer *out) {
    PngPlan plan;
    png_plan(&plan, (inlay_size){image.w, image.h}, NULL, EFFORT_GOOD);
    png_write_head(out, &plan, mark);
    Arena arena = {encoder->allocator};
    PngBand *bands = ARENA_ARRAY(&arena, PngBand, (size_t)plan.band_count);
    bool done = bands != NULL;
    for (int i = 0; i < plan.band_count && done; i++) {
        if ((done = encode_band(encoder, image, &plan, i * plan.band_rows, &arena, &bands[i]))) {
            buffer_append(out, bands[i].bytes.data, bands[i].bytes.size);
        }
    }
    if (done) {
        png_write_tail(out, &plan, bands);
    }
    arena_free(&arena);
    return done && !out->failed;
}
