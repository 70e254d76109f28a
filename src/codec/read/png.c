// PNG: inflates and unfilters the rows, and expands as few of them as it can.
#include "codec/read/png.h"

#include "codec/read/unfilter.h"

#include <libdeflate.h>

enum { MOST_SURPLUS = 1 << 20, LEAST_PIXELS_TO_SAMPLE = 1 << 25 };
enum { LONGEST_BLOCK = 1 << 16 }; // an inflater that lacks room stops within this much of its end

/** The pixels that one pass holds; an image that is not interlaced has a single pass. */
typedef struct Pass {
    int x, y, step_x, step_y;
    int w, h;
    size_t row_size; /**< Without the filter byte. */
    size_t offset;   /**< Of its first row in the inflated data. */
} Pass;

typedef struct Passes {
    Pass items[7];
    int count;
    size_t total_size;
} Passes;

static void plan_passes(const PngFile *png, inlay_size size, Passes *passes) {
    static const Pass whole[] = {{0, 0, 1, 1}};
    static const Pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                 {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    passes->count = 0;
    passes->total_size = 0;
    for (size_t i = 0; i < (png->interlaced ? COUNT_OF(adam7) : 1); i++) {
        Pass pass = png->interlaced ? adam7[i] : whole[i];
        pass.w = (size.w - pass.x + pass.step_x - 1) / pass.step_x;
        pass.h = (size.h - pass.y + pass.step_y - 1) / pass.step_y;
        pass.row_size = ((size_t)pass.w * (size_t)(png->channels * png->depth) + 7) / 8;
        pass.offset = passes->total_size;
        if (pass.w && pass.h) {
            passes->items[passes->count++] = pass;
            passes->total_size += (pass.row_size + 1) * (size_t)pass.h;
        }
    }
}

static inlay_status bad_stream(Reader *reader, const PngFile *png, const char *cause) {
    return png->ends_early ? reader_cut_short(reader) : reader_damaged(reader, cause);
}

static bool lacks_data(const PngFile *png, size_t size) {
    return png->stream.size <= ZLIB_HEAD || size / DEFLATE_BEST_RATIO > png->stream.size;
}

static inlay_status inflate_rows(Reader *reader, const PngFile *png, size_t size) {
    Decoder *decoder = reader->decoder;
    Bytes stream = png->stream;
    if (lacks_data(png, size)) {
        return bad_stream(reader, png, "it has too little pixel data for its size");
    }
    if ((stream.data[0] & 0x0F) != 8 || stream.data[1] & 0x20) {
        return bad_stream(reader, png, "its pixel data is not a zlib stream");
    }
    Bytes deflated = {stream.data + ZLIB_HEAD, stream.size - ZLIB_HEAD};
    Inflated inflated = {INFLATE_NEEDS_ROOM};
    // Some writers leave surplus rows, so a second try has more room.
    const size_t rooms[] = {size, 2 * size + MOST_SURPLUS};
    for (size_t i = 0; i < COUNT_OF(rooms) && inflated.status == INFLATE_NEEDS_ROOM; i++) {
        if (!scratch_reserve(&decoder->samples, rooms[i] + INFLATE_SLACK)) {
            return reader_no_memory(reader);
        }
        inflated = inflater_run(decoder->inflater, decoder->cpu, deflated, decoder->samples.data, rooms[i]);
    }
    if (inflated.status != INFLATE_DONE) {
        return bad_stream(reader, png, "its pixel data cannot be decompressed");
    }
    if (inflated.made < size) {
        return bad_stream(reader, png, "it has too little pixel data for its size");
    }
    // The CRC is the stronger checksum and has far fewer bytes to cover, so Adler-32 is only a second
    // opinion.
    if (png->stream_is_proven) {
        return INLAY_OK;
    }
    if (inflated.used + ZLIB_TAIL > deflated.size ||
        libdeflate_adler32(1, decoder->samples.data, inflated.made) !=
            big_endian_32(deflated.data + inflated.used)) {
        return bad_stream(reader, png, "the checksums of its pixel data are wrong");
    }
    reader->decoded->is_damaged = true;
    reader->decoded->doubt =
        "one of the two checksums of the PNG's pixel data is wrong or missing; restore the "
        "file, or save it again";
    return INLAY_OK;
}

/** A palette, or grey of up to 8 bits, which is treated as one. */
static bool is_indexed(const PngFile *png) {
    return png->channels == 1 && png->depth <= 8;
}

static bool has_color_key(const PngFile *png) {
    return png->type != PNG_TYPE_PALETTE && png->transparency.size == 2 * (size_t)png->channels;
}

static unsigned color_key(const PngFile *png, size_t channel) {
    return big_endian_16(png->transparency.data + 2 * channel) & ((1U << png->depth) - 1);
}

static void make_palette(CpuLevel cpu, const PngFile *png, Pixel *palette) {
    for (size_t i = 0; i < PALETTE_SIZE; i++) {
        palette[i] = pixel_make(0, 0, 0, 255); // what browsers show for an index past the palette
    }
    if (png->type == PNG_TYPE_PALETTE) {
        size_t count = min_size(png->palette.size / 3, PALETTE_SIZE);
        expand_rgb(cpu, png->palette.data, count, palette);
        for (size_t i = 0, end = min_size(count, png->transparency.size); i < end; i++) {
            palette[i] &= pixel_make(255, 255, 255, png->transparency.data[i]);
        }
        return;
    }
    unsigned white = (1U << png->depth) - 1;
    for (unsigned i = 0; i <= white; i++) {
        palette[i] |= i * (255 / white) * pixel_make(1, 1, 1, 0);
    }
    if (has_color_key(png)) {
        palette[color_key(png, 0)] &= pixel_make(255, 255, 255, 0);
    }
}

static bool matches_color_key(const PngFile *png, const uint8_t *samples) {
    for (size_t i = 0; i < (size_t)png->channels; i++) {
        if ((png->depth == 8 ? samples[i] : big_endian_16(samples + 2 * i)) != color_key(png, i)) {
            return false;
        }
    }
    return true;
}

static void expand_row(CpuLevel cpu, const PngFile *png, const uint8_t *row, const Pass *pass,
                       Pixel *pixels) {
    bool keyed = has_color_key(png);
    if (png->type == PNG_TYPE_RGB && png->depth == 8 && !keyed && pass->step_x == 1) {
        expand_rgb(cpu, row, (size_t)pass->w, pixels);
        return;
    }
    if (png->type == PNG_TYPE_GREY_ALPHA && png->depth == 8 && pass->step_x == 1) {
        expand_grey_alpha(row, (size_t)pass->w, pixels);
        return;
    }
    size_t sample_size = (size_t)png->depth / 8;
    size_t pixel_size = sample_size * (size_t)png->channels;
    size_t green = png->channels >= 3 ? sample_size : 0;
    bool has_alpha = png->channels % 2 == 0;
    for (int x = 0; x < pass->w; x++, row += pixel_size) {
        unsigned alpha = has_alpha ? row[pixel_size - sample_size] : 255;
        bool is_clear = keyed && matches_color_key(png, row);
        pixels[x * pass->step_x] = pixel_make(row[0], row[green], row[2 * green], is_clear ? 0 : alpha);
    }
}

static void expand_index_row(const PngFile *png, const uint8_t *row, const Pass *pass, uint8_t *indices) {
    if (pass->step_x == 1) {
        expand_bits(row, (size_t)pass->w, png->depth, indices);
        return;
    }
    for (int x = 0; x < pass->w; x++) {
        int bit = x * png->depth;
        indices[x * pass->step_x] = (uint8_t)(row[bit / 8] << bit % 8) >> (8 - png->depth);
    }
}

/** Gives whole rows of indices, or of pixels if the image is not indexed; NULL without memory. */
static const uint8_t *gather_passes(Reader *reader, const PngFile *png, const Passes *passes,
                                    size_t *stride) {
    Decoder *decoder = reader->decoder;
    *stride = (size_t)reader->size.w * (is_indexed(png) ? 1 : sizeof(Pixel));
    void *canvas = scratch_reserve(&decoder->canvas, *stride * (size_t)reader->size.h);
    for (int i = 0; canvas && i < passes->count; i++) {
        const Pass *pass = &passes->items[i];
        for (int y = 0; y < pass->h; y++) {
            const uint8_t *row =
                (const uint8_t *)decoder->samples.data + pass->offset + (size_t)y * (pass->row_size + 1) + 1;
            size_t start = (size_t)(pass->y + y * pass->step_y) * (size_t)reader->size.w + (size_t)pass->x;
            if (is_indexed(png)) {
                expand_index_row(png, row, pass, (uint8_t *)canvas + start);
            } else {
                expand_row(decoder->cpu, png, row, pass, (Pixel *)canvas + start);
            }
        }
    }
    return canvas;
}

static inlay_status keep_pixels(Reader *reader, const PngFile *png, const Passes *passes) {
    const uint8_t *rows = (const uint8_t *)reader->decoder->samples.data + 1;
    size_t stride = passes->items[0].row_size + 1;
    bool is_ready = !png->interlaced && png->depth == 8 && (is_indexed(png) || png->type == PNG_TYPE_RGBA);
    rows = is_ready ? rows : gather_passes(reader, png, passes, &stride);
    if (!rows) {
        return reader_no_memory(reader);
    }
    if (!is_indexed(png)) {
        return reader_keep_rgba(reader, rows, stride);
    }
    Pixel palette[PALETTE_SIZE];
    make_palette(reader->decoder->cpu, png, palette);
    return reader_keep_indexed(reader, rows, stride, palette);
}

static size_t filter_step(const PngFile *png) {
    return ((size_t)(png->channels * png->depth) + 7) / 8;
}

// Looks at the first `count` rows alone. Any damage is left for the whole reading to name.
static bool first_rows_overflow(Reader *reader, const PngFile *png, int count) {
    Decoder *decoder = reader->decoder;
    Reader part = *reader;
    part.size.h = count;
    Passes passes = {0};
    plan_passes(png, part.size, &passes);
    size_t room = passes.total_size + LONGEST_BLOCK;
    uint8_t *rows = scratch_reserve(&decoder->samples, room + INFLATE_SLACK);
    Bytes deflated = {png->stream.data + ZLIB_HEAD, png->stream.size - ZLIB_HEAD};
    if (!rows ||
        inflater_run(decoder->inflater, decoder->cpu, deflated, rows, room).status != INFLATE_NEEDS_ROOM ||
        !unfilter_rows(decoder->cpu, rows, count, passes.items[0].row_size, filter_step(png))) {
        return false;
    }
    Arena arena = {0};
    part.arena = &arena;
    bool overflows = keep_pixels(&part, png, &passes) == INLAY_OK && reader->decoded->is_too_large;
    arena_free(&arena);
    return overflows;
}

// Whether a large picture can be told not to fit before its memory is taken.
static bool overflows_early(Reader *reader, const PngFile *png, size_t size) {
    if (reader_fits(reader, reader->size) || lacks_data(png, size)) {
        return false;
    }
    bool has_alpha = png->channels % 2 == 0 || png->transparency.size;
    if (!has_alpha || reader->trim_threshold < 0) {
        return true;
    }
    bool is_worth_a_look = !png->interlaced && reader_pixel_count(reader) >= LEAST_PIXELS_TO_SAMPLE;
    return is_worth_a_look && (first_rows_overflow(reader, png, reader->size.h / 256 + 1) ||
                               first_rows_overflow(reader, png, reader->size.h / 16 + 1));
}

inlay_status png_read_pixels(Reader *reader, const PngFile *png) {
    Passes passes = {0};
    plan_passes(png, reader->size, &passes);
    if (overflows_early(reader, png, passes.total_size)) {
        return reader_too_large(reader, reader->size);
    }
    inlay_status status = inflate_rows(reader, png, passes.total_size);
    for (int i = 0; !status && i < passes.count; i++) {
        const Pass *pass = &passes.items[i];
        uint8_t *rows = (uint8_t *)reader->decoder->samples.data + pass->offset;
        if (!unfilter_rows(reader->decoder->cpu, rows, pass->h, pass->row_size, filter_step(png))) {
            status = reader_damaged(reader, "a row has an unknown filter");
        }
    }
    return status ? status : keep_pixels(reader, png, &passes);
}
