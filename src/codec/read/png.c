// PNG and APNG: the chunks, the colour space that they state, the pixels, and the frames.
#include "codec/deflate/adler32.h"
#include "codec/read/animation.h"
#include "codec/read/color.h"
#include "codec/read/reader.h"
#include "codec/read/unfilter.h"

#include <assert.h>
#include <libdeflate.h>
#include <stdio.h>

// The chunks. Only those that decide the pixels are checked, so damage to others does no harm.

typedef enum PngColorType {
    PNG_TYPE_GREY = 0,
    PNG_TYPE_RGB = 2,
    PNG_TYPE_PALETTE = 3,
    PNG_TYPE_GREY_ALPHA = 4,
    PNG_TYPE_RGBA = 6
} PngColorType;

/** The chunks that say how the pixels are to be shown. */
typedef enum PngHint {
    PNG_CODE_POINTS,
    PNG_PROFILE,
    PNG_SRGB,
    PNG_GAMMA,
    PNG_CHROMATICITIES,
    PNG_EXIF,
    PNG_HINT_COUNT
} PngHint;

typedef struct PngFile {
    PngColorType type;
    int depth, channels;
    bool interlaced;
    Bytes palette, transparency; /**< The contents of PLTE and tRNS. */
    Bytes stream;                /**< The contents of every IDAT, joined. */
    bool stream_has_good_crc;    /**< In each IDAT. */
    bool ends_early;             /**< There is no IEND. */
    const uint8_t *animation;    /**< The content of acTL, or NULL. */
    Bytes hints[PNG_HINT_COUNT]; /**< Each is empty if it is missing or damaged. */
} PngFile;

enum { PNG_SIGNATURE_SIZE = 8 };

typedef struct PngChunk {
    const uint8_t *name;
    Bytes content; /**< As much of it as the file holds. */
    bool is_whole;
} PngChunk;

static inline bool png_chunk_is(const PngChunk *chunk, const char *name) {
    return memcmp(chunk->name, name, 4) == 0;
}

enum { CHUNK_HEAD = 8, CHUNK_FRAME = 12, HEADER_SIZE = 13, ANIMATION_SIZE = 8 };

/** Takes the chunk at `*offset` and steps past it. False at the end of the file. */
static bool png_next_chunk(Bytes file, size_t *offset, PngChunk *chunk) {
    size_t left = file.size - *offset;
    if (left < CHUNK_HEAD) {
        return false;
    }
    const uint8_t *start = file.data + *offset;
    uint64_t length = big_endian_32(start);
    *chunk = (PngChunk){
        start + 4, {start + CHUNK_HEAD, min_size(length, left - CHUNK_HEAD)}, length + CHUNK_FRAME <= left};
    *offset += chunk->is_whole ? length + CHUNK_FRAME : left;
    return true;
}

static bool chunk_has_good_crc(const PngChunk *chunk) {
    return chunk->is_whole && libdeflate_crc32(0, chunk->name, chunk->content.size + 4) ==
                                  big_endian_32(chunk->content.data + chunk->content.size);
}

/** Fails unless it is whole and its CRC is right. */
static inlay_status png_check_chunk(Reader *reader, const PngChunk *chunk) {
    if (chunk_has_good_crc(chunk)) {
        return INLAY_OK;
    }
    char cause[48];
    snprintf(cause, sizeof cause, "the checksum of its %.4s chunk is wrong", (const char *)chunk->name);
    return chunk->is_whole ? reader_damaged(reader, cause) : reader_cut_short(reader);
}

static inlay_status read_pixel_layout(Reader *reader, const uint8_t *header, PngFile *png) {
    static const struct {
        int channels, least_depth, most_depth;
    } types[] = {[PNG_TYPE_GREY] = {1, 1, 16},
                 [PNG_TYPE_RGB] = {3, 8, 16},
                 [PNG_TYPE_PALETTE] = {1, 1, 8},
                 [PNG_TYPE_GREY_ALPHA] = {2, 8, 16},
                 [PNG_TYPE_RGBA] = {4, 8, 16}};
    char cause[64];
    int depth = header[8];
    size_t type = header[9];
    if (type >= COUNT_OF(types) || !types[type].channels) {
        snprintf(cause, sizeof cause, "there is no colour type %d", header[9]);
        return reader_damaged(reader, cause);
    }
    if (depth < types[type].least_depth || depth > types[type].most_depth || (depth & (depth - 1))) {
        snprintf(cause, sizeof cause, "colour type %d has no bit depth %d", header[9], depth);
        return reader_damaged(reader, cause);
    }
    if (header[10] || header[11] || header[12] > 1) {
        return reader_damaged(reader, "its compression, filter or interlace method is unknown");
    }
    *png = (PngFile){(PngColorType)type, depth, types[type].channels, header[12] == 1};
    return INLAY_OK;
}

static inlay_status read_header(Reader *reader, size_t *offset, PngFile *png) {
    PngChunk chunk;
    if (reader->file.size < PNG_SIGNATURE_SIZE + CHUNK_FRAME + HEADER_SIZE) {
        return reader_cut_short(reader);
    }
    if (!BYTES_MATCH(reader->file, 0, "\x89PNG\r\n\x1A\n")) {
        return READER_REFUSE(reader,
                             "the PNG signature is damaged, as by a transfer in text mode; copy the file "
                             "again as binary (for Git, put \"*.png binary\" in .gitattributes)");
    }
    bool found = png_next_chunk(reader->file, offset, &chunk);
    if (found && png_chunk_is(&chunk, "CgBI")) {
        return READER_REFUSE(reader,
                             "this is Apple's CgBI variant of PNG, which cannot be read; use the original "
                             "file, or run `pngcrush -revert-iphone-optimizations`");
    }
    if (!found || !png_chunk_is(&chunk, "IHDR") || chunk.content.size != HEADER_SIZE) {
        return reader_damaged(reader, "it does not start with an IHDR chunk");
    }
    const uint8_t *header = chunk.content.data;
    inlay_status status = png_check_chunk(reader, &chunk);
    status = status ? status : read_pixel_layout(reader, header, png);
    return status ? status : reader_set_size(reader, big_endian_32(header), big_endian_32(header + 4));
}

/** Adds the content less its first `skipped` bytes; a lone chunk is not copied. False if memory runs out. */
static bool png_add_to_stream(Reader *reader, const PngChunk *chunk, size_t skipped, PngFile *png) {
    Bytes content = {chunk->content.data + skipped, chunk->content.size - skipped};
    bool is_first = !png->stream.data;
    png->stream_has_good_crc = (is_first || png->stream_has_good_crc) && chunk_has_good_crc(chunk);
    if (is_first) {
        png->stream = content;
        return true;
    }
    uint8_t *joined = scratch_reserve(&reader->decoder->packed, reader->file.size);
    if (!joined) {
        return false;
    }
    if (png->stream.data != joined) {
        png->stream.data = memcpy(joined, png->stream.data, png->stream.size);
    }
    memcpy(joined + png->stream.size, content.data, content.size);
    png->stream.size += content.size;
    return true;
}

// Damage to the name of tRNS must not pass for a chunk that can be ignored: the image would turn opaque.
static bool is_nearly_transparency(const PngChunk *chunk) {
    int same = 0;
    for (int i = 0; i < 4; i++) {
        same += chunk->name[i] == (uint8_t) "tRNS"[i];
    }
    return same == 3;
}

static void note_hint(const PngChunk *chunk, PngFile *png) {
    static const char names[PNG_HINT_COUNT][5] = {"cICP", "iCCP", "sRGB", "gAMA", "cHRM", "eXIf"};
    for (size_t i = 0; i < PNG_HINT_COUNT; i++) {
        if (png_chunk_is(chunk, names[i]) && !png->hints[i].size && chunk_has_good_crc(chunk)) {
            png->hints[i] = chunk->content;
        }
    }
}

static inlay_status read_chunk(Reader *reader, const PngChunk *chunk, PngFile *png) {
    if (png_chunk_is(chunk, "IDAT")) {
        return png_add_to_stream(reader, chunk, 0, png) ? INLAY_OK : reader_no_memory(reader);
    }
    if (png_chunk_is(chunk, "PLTE") && png->type == PNG_TYPE_PALETTE && !png->palette.data) {
        png->palette = chunk->content;
        return png_check_chunk(reader, chunk);
    }
    bool has_alpha = png->type == PNG_TYPE_GREY_ALPHA || png->type == PNG_TYPE_RGBA;
    if (png_chunk_is(chunk, "tRNS") && !has_alpha && !png->transparency.data) {
        png->transparency = chunk->content;
        return png_check_chunk(reader, chunk);
    }
    note_hint(chunk, png);
    bool is_lost = !has_alpha && is_nearly_transparency(chunk) && !chunk_has_good_crc(chunk);
    return is_lost ? reader_damaged(reader, "the checksum of its tRNS chunk is wrong") : INLAY_OK;
}

static inlay_status bad_stream(Reader *reader, const PngFile *png, const char *cause) {
    return png->ends_early ? reader_cut_short(reader) : reader_damaged(reader, cause);
}

/** Sets the reader's size, too. */
static inlay_status png_read_chunks(Reader *reader, PngFile *png) {
    size_t offset = PNG_SIGNATURE_SIZE;
    inlay_status status = read_header(reader, &offset, png);
    png->ends_early = true;
    for (PngChunk chunk; !status && png->ends_early && png_next_chunk(reader->file, &offset, &chunk);) {
        png->ends_early = !png_chunk_is(&chunk, "IEND");
        if (png_chunk_is(&chunk, "acTL") && !png->stream.data && chunk.content.size == ANIMATION_SIZE) {
            png->animation = chunk.content.data;
            reader->decoded->has_more_frames |= big_endian_32(png->animation) > 1;
        }
        reader->decoded->has_more_frames |= png->animation && png_chunk_is(&chunk, "fdAT");
        status = read_chunk(reader, &chunk, png);
    }
    if (status) {
        return status;
    }
    if (!png->stream.data) {
        return bad_stream(reader, png, "it has no IDAT chunk");
    }
    if (png->type == PNG_TYPE_PALETTE && png->palette.size < 3) {
        return reader_damaged(reader, "it has no palette");
    }
    return INLAY_OK;
}

// The colour space that a PNG file's chunks state. cICP outranks iCCP, then sRGB, then gAMA and cHRM.

// The codes are those of ITU-T H.273.
static ColorSpace space_from_codes(const uint8_t *codes) {
    static const struct {
        int code;
        Chromaticities chromaticities;
    } primaries[] = {{1, {{0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06}}},
                     {5, {{0.3127, 0.3290, 0.64, 0.33, 0.29, 0.60, 0.15, 0.06}}},
                     {6, {{0.3127, 0.3290, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07}}},
                     {9, {{0.3127, 0.3290, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046}}},
                     {11, {{0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}}},
                     {12, {{0.3127, 0.3290, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}}}};
    static const struct {
        int code;
        Transfer transfer;
        double gamma;
    } curves[] = {{1, TRANSFER_BT709},  {4, TRANSFER_GAMMA, 2.2}, {5, TRANSFER_GAMMA, 2.8},
                  {6, TRANSFER_BT709},  {8, TRANSFER_GAMMA, 1},   {13, TRANSFER_SRGB},
                  {14, TRANSFER_BT709}, {15, TRANSFER_BT709}};
    bool is_full_range = codes[3] == 1;
    for (size_t i = 0; i < COUNT_OF(primaries); i++) {
        for (size_t j = 0; j < COUNT_OF(curves); j++) {
            if (primaries[i].code == codes[0] && curves[j].code == codes[1] && is_full_range) {
                return (ColorSpace){{0}, curves[j].transfer, curves[j].gamma, primaries[i].chromaticities};
            }
        }
    }
    return (ColorSpace){.transfer = TRANSFER_UNKNOWN};
}

// Inflates into the decoder's samples, with `most` room if `usual` is too little. False if memory runs out.
static bool inflate_within(Decoder *decoder, Bytes deflated, size_t usual, uint64_t most,
                           Inflated *inflated) {
    const uint64_t rooms[] = {usual, most};
    *inflated = (Inflated){INFLATE_NEEDS_ROOM};
    for (size_t i = 0; i < COUNT_OF(rooms) && inflated->status == INFLATE_NEEDS_ROOM; i++) {
        if (!scratch_reserve(&decoder->samples, rooms[i] + INFLATE_SLACK)) {
            return false;
        }
        *inflated = inflater_run(decoder->inflater, decoder->cpu, deflated, decoder->samples.data, rooms[i]);
    }
    return true;
}

// The chunk holds a name, a method and a zlib stream. `*icc` is empty if that is damaged.
static inlay_status inflate_profile(Reader *reader, Bytes chunk, Bytes *icc) {
    Decoder *decoder = reader->decoder;
    const uint8_t *name_end = memchr(chunk.data, 0, chunk.size);
    size_t start = name_end ? (size_t)(name_end - chunk.data) + 2 + ZLIB_HEAD : chunk.size;
    Inflated inflated = {INFLATE_INVALID};
    if (start < chunk.size && !inflate_within(decoder, (Bytes){chunk.data + start, chunk.size - start},
                                              1 << 14, 1 << 23, &inflated)) {
        return reader_no_memory(reader);
    }
    *icc = (Bytes){decoder->samples.data, inflated.status == INFLATE_DONE ? inflated.made : 0};
    return INLAY_OK;
}

static inlay_status png_read_color_space(Reader *reader, const PngFile *png) {
    const double unit = 100000;
    const Bytes *chunks = png->hints;
    if (chunks[PNG_CODE_POINTS].size == 4) {
        return color_space_from_numbers(reader, space_from_codes(chunks[PNG_CODE_POINTS].data));
    }
    Bytes icc = {0};
    inlay_status status =
        chunks[PNG_PROFILE].size ? inflate_profile(reader, chunks[PNG_PROFILE], &icc) : INLAY_OK;
    if (status || icc.size || chunks[PNG_SRGB].size) {
        bool is_grey = png->type == PNG_TYPE_GREY || png->type == PNG_TYPE_GREY_ALPHA;
        return status ? status : color_space_from_icc(reader, icc, is_grey ? 1 : 3);
    }
    ColorSpace space = {.chromaticities = srgb_chromaticities};
    if (chunks[PNG_GAMMA].size == 4 && big_endian_32(chunks[PNG_GAMMA].data)) {
        space.transfer = TRANSFER_GAMMA;
        space.gamma = unit / big_endian_32(chunks[PNG_GAMMA].data);
    }
    Bytes points = chunks[PNG_CHROMATICITIES];
    size_t count = COUNT_OF(space.chromaticities.at);
    for (size_t i = 0; points.size == 4 * count && big_endian_32(points.data + 4) && i < count; i++) {
        space.chromaticities.at[i] = big_endian_32(points.data + 4 * i) / unit;
    }
    return color_space_from_numbers(reader, space);
}

// The pixels. The rows are inflated and unfiltered, and as few of them as possible are expanded.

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
    Inflated inflated;
    if (!inflate_within(decoder, deflated, size, 2 * (uint64_t)size + MOST_SURPLUS,
                        &inflated)) { // writers leave surplus rows
        return reader_no_memory(reader);
    }
    if (inflated.status != INFLATE_DONE) {
        return bad_stream(reader, png, "its pixel data cannot be decompressed");
    }
    if (inflated.made < size) {
        return bad_stream(reader, png, "it has too little pixel data for its size");
    }
    // The CRC is the stronger checksum and has far fewer bytes to cover, so Adler-32 is only a second
    // opinion.
    if (png->stream_has_good_crc) {
        return INLAY_OK;
    }
    if (inflated.used + ZLIB_TAIL > deflated.size ||
        adler32_update(1, decoder->samples.data, inflated.made) !=
            big_endian_32(deflated.data + inflated.used)) {
        return bad_stream(reader, png, "the checksums of its pixel data are wrong");
    }
    reader->decoded->is_damaged = true;
    reader->decoded->warning = "one of the two checksums of the PNG's pixel data is wrong or missing; "
                               "restore the file, or save it again";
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
    Arena arena = {reader->decoder->allocator};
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

/** Ends a reading, with the stream as an image of the reader's size. */
static inlay_status png_read_pixels(Reader *reader, const PngFile *png) {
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

// The frames of an animated PNG. A break in their order is refused, since frames may have been lost.

enum { SEQUENCE_SIZE = 4, CONTROL_SIZE = 26 };

typedef struct Apng {
    Reader *reader;
    PngFile *png; /**< Its stream is that of the open frame. */
    Animation animation;
    AnimationFrame placement;
    bool is_open; /**< A frame's control chunk has been read. */
    uint32_t sequence, frame_count, frames_started;
} Apng;

static inlay_status close_frame(Apng *apng) {
    if (!apng->is_open) {
        return INLAY_OK;
    }
    Arena arena = {apng->reader->decoder->allocator};
    Reader frame = *apng->reader;
    frame.arena = &arena;
    frame.trim_threshold = TRIM_RAW;
    frame.size_limit = (SizeLimit){0};
    frame.size = (inlay_size){apng->placement.area.w, apng->placement.area.h};
    inlay_status status = png_read_pixels(&frame, apng->png);
    status = status ? status
                    : animation_add(&apng->animation, &apng->placement, frame.decoded->trimmed.image.pixels);
    frame.decoded->trimmed = (TrimmedImage){0};
    arena_free(&arena);
    return status;
}

static inlay_status check_sequence(Apng *apng, const PngChunk *chunk, size_t least_size) {
    inlay_status status = png_check_chunk(apng->reader, chunk);
    if (!status &&
        (chunk->content.size < least_size || big_endian_32(chunk->content.data) != apng->sequence++)) {
        return reader_damaged(apng->reader,
                              "the chunks of its animation are out of order, or one is missing");
    }
    return status;
}

static inlay_status open_frame(Apng *apng, const uint8_t *control) {
    static const Disposal disposals[] = {DISPOSAL_KEEP, DISPOSAL_CLEAR, DISPOSAL_RESTORE};
    uint64_t w = big_endian_32(control + 4);
    uint64_t h = big_endian_32(control + 8);
    uint64_t x = big_endian_32(control + 12);
    uint64_t y = big_endian_32(control + 16);
    if (!w || !h || x + w > (uint64_t)apng->reader->size.w || y + h > (uint64_t)apng->reader->size.h ||
        control[24] >= COUNT_OF(disposals) || control[25] > 1) {
        return reader_damaged(apng->reader, "a frame's area, disposal or blending is invalid");
    }
    if (apng->frames_started++ == apng->frame_count) {
        return reader_damaged(apng->reader, "it has more frames than it declares");
    }
    uint32_t denominator = big_endian_16(control + 22);
    double milliseconds = 1000.0 * big_endian_16(control + 20) / (denominator ? denominator : 100);
    apng->placement = (AnimationFrame){
        {(int)x, (int)y, (int)w, (int)h}, milliseconds, control[25] == 1, disposals[control[24]]};
    apng->is_open = true;
    apng->png->stream = (Bytes){0};
    return INLAY_OK;
}

static inlay_status take_chunk(Apng *apng, const PngChunk *chunk) {
    if (png_chunk_is(chunk, "fcTL")) {
        inlay_status status = check_sequence(apng, chunk, CONTROL_SIZE);
        status = status ? status : close_frame(apng);
        return status ? status : open_frame(apng, chunk->content.data);
    }
    if (png_chunk_is(chunk, "acTL")) {
        return chunk->content.data == apng->png->animation
                   ? png_check_chunk(apng->reader, chunk)
                   : reader_damaged(apng->reader, "it has two acTL chunks");
    }
    bool is_numbered = png_chunk_is(chunk, "fdAT");
    inlay_status status = is_numbered ? check_sequence(apng, chunk, SEQUENCE_SIZE) : INLAY_OK;
    // A still image before the first control chunk is only for viewers that cannot animate.
    if (status || !apng->is_open || !(is_numbered || png_chunk_is(chunk, "IDAT"))) {
        return status;
    }
    return png_add_to_stream(apng->reader, chunk, is_numbered ? SEQUENCE_SIZE : 0, apng->png)
               ? INLAY_OK
               : reader_no_memory(apng->reader);
}

static inlay_status png_read_animation(Reader *reader, PngFile *png) {
    assert(png->animation);
    // The still image fills the canvas, so its length shows whether so large a one is worth clearing.
    uint64_t least_size = reader_pixel_count(reader) * (uint64_t)(png->channels * png->depth) / 8;
    if (least_size / DEFLATE_BEST_RATIO > png->stream.size) {
        return bad_stream(reader, png, "it has too little pixel data for its size");
    }
    Apng apng = {reader, png, .frame_count = big_endian_32(png->animation)};
    inlay_status status = animation_start(&apng.animation, reader, apng.frame_count);
    size_t offset = PNG_SIGNATURE_SIZE;
    for (PngChunk chunk;
         !status && png_next_chunk(reader->file, &offset, &chunk) && !png_chunk_is(&chunk, "IEND");) {
        status = take_chunk(&apng, &chunk);
    }
    status = status ? status : close_frame(&apng);
    if (!status && (apng.frames_started < apng.frame_count || !apng.is_open)) {
        return bad_stream(reader, png, "it has fewer frames than it declares");
    }
    return status ? status : animation_finish(&apng.animation, big_endian_32(png->animation + 4));
}

static inlay_status read_png(Reader *reader) {
    PngFile png = {0};
    inlay_status status = png_read_chunks(reader, &png);
    status = status ? status : png_read_color_space(reader, &png);
    if (status) {
        return status;
    }
    reader->orientation = orientation_from_exif(png.hints[PNG_EXIF]);
    if (reader->decoded->has_more_frames && reader->request->wants_parts) {
        return png_read_animation(reader, &png);
    }
    reader->may_stay_indexed =
        reader->request->takes_indexed && reader->orientation == TOP_LEFT && !reader->decoded->color_space;
    return png_read_pixels(reader, &png);
}

// Half a signature is enough, so that damage to the rest is named as such.
static bool is_png(Bytes file) {
    return BYTES_MATCH(file, 0, "\x89PNG") || BYTES_MATCH(file, 1, "PNG\r\n\x1A") ||
           (BYTES_MATCH(file, 0, "\x89") && BYTES_MATCH(file, 4, "\r\n\x1A\n"));
}

const Codec png_codec = {{"PNG", (const char *const[]){".png", ".apng", NULL}}, is_png, read_png};
