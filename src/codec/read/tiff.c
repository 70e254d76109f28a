// TIFF and BigTIFF, on libtiff.
#include "codec/read/color.h"
#include "codec/read/sample.h"
#include "image/expand.h"

#if INLAY_TIFF

#include <stdio.h>
#include <string.h>

#include <tiffio.h>

/** A file in memory, opened so that libtiff's messages come to us. */
typedef struct TiffFile {
    Reader *reader;
    TIFF *handle;
    uint64_t offset;
    bool ran_out;              /**< libtiff asked for bytes past the end. */
    bool has_undeclared_alpha; /**< There are more samples than colours, and no tag says what they are. */
    char error[160];           /**< The first error, or warning of made-up pixels; "" if there was none. */
} TiffFile;

/** Refuses the file for what libtiff ran into. */
static inlay_status refuse(TiffFile *tiff) {
    return tiff->ran_out ? reader_cut_short(tiff->reader)
                         : reader_damaged(tiff->reader, *tiff->error ? tiff->error : "pixels are missing");
}

static tmsize_t supply_bytes(thandle_t context, void *bytes, tmsize_t wanted) {
    TiffFile *tiff = context;
    Bytes file = tiff->reader->file;
    size_t start = tiff->offset < file.size ? (size_t)tiff->offset : file.size;
    size_t size = min_size((size_t)wanted, file.size - start);
    if (size) {
        memcpy(bytes, file.data + start, size);
    }
    tiff->offset += size;
    tiff->ran_out |= size < (size_t)wanted;
    return (tmsize_t)size;
}

static toff_t file_size(thandle_t context) {
    return ((TiffFile *)context)->reader->file.size;
}

static toff_t seek(thandle_t context, toff_t offset, int origin) {
    TiffFile *tiff = context;
    tiff->offset = offset + (origin == SEEK_CUR ? tiff->offset : origin == SEEK_END ? file_size(tiff) : 0);
    return tiff->offset;
}

static int close_nothing(thandle_t context) {
    (void)context;
    return 0;
}

/** Returning 1 keeps a message from libtiff's global handlers, which print. */
PRINTF_LIKE(4, 0)
static int note_error(TIFF *handle, void *context, const char *module, const char *format,
                      va_list arguments) {
    (void)handle, (void)module;
    TiffFile *tiff = context;
    if (!*tiff->error) {
        vsnprintf(tiff->error, sizeof tiff->error, format, arguments);
    }
    return 1;
}

PRINTF_LIKE(4, 0)
static int note_warning(TIFF *handle, void *context, const char *module, const char *format,
                        va_list arguments) {
    // libtiff fills in the missing tag, so this warning is the only sign of it.
    ((TiffFile *)context)->has_undeclared_alpha |= strstr(format, "Defining non-color channels") != NULL;
    // These decompressors only warn of bad data, and carry on.
    bool makes_up_pixels = module && (strstr(module, "Fax") || strstr(module, "JPEGLib"));
    return makes_up_pixels ? note_error(handle, context, module, format, arguments) : 1;
}

// TIFF's decompressed samples to pixels. libtiff's own conversion multiplies by alpha, which loses colour.

typedef struct TiffSamples {
    int photometric;
    int color_count; /**< Samples of colour in a pixel. Alpha follows them. */
    int depth;     /**< 1 to 16, or 32; at most 8 with a palette. Wide samples are in this machine's order. */
    bool is_float; /**< Only at a depth of 32. */
    bool has_alpha, is_premultiplied;
    size_t pixel_step; /**< Samples from one pixel to the next. */
    size_t plane_size; /**< Bytes from one channel's row to the next one's; 0 if channels are interleaved. */
    Pixel palette[PALETTE_SIZE];
    const Converter *inks;
} TiffSamples;

enum { FULL = 65535, BYTE_TO_FULL = FULL / 255, MOST_COLORS = 4 };

static unsigned read_bits(const uint8_t *row, size_t index, int depth) {
    unsigned value = 0;
    for (size_t bit = index * (size_t)depth, end = bit + (size_t)depth; bit < end; bit++) {
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    }
    return value;
}

/** From 0 to FULL, such that the high byte is the 8-bit value. */
static inline unsigned read_sample(const TiffSamples *samples, const uint8_t *row, size_t index) {
    if (samples->depth == 8) {
        return row[index] * BYTE_TO_FULL;
    }
    if (samples->is_float) {
        float value = 0;
        memcpy(&value, row + index * sizeof value, sizeof value);
        return value >= 1 ? FULL : value > 0 ? (unsigned)(value * 255 + 0.5F) * BYTE_TO_FULL : 0;
    }
    if (samples->depth >= 16) {
        uint16_t high_half = 0;
        memcpy(&high_half, row + (index + 1) * (size_t)samples->depth / 8 - 2, sizeof high_half);
        return high_half;
    }
    return sample_to_byte(read_bits(row, index, samples->depth), (1U << samples->depth) - 1) * BYTE_TO_FULL;
}

static inline unsigned read_channel(const TiffSamples *samples, const uint8_t *row, size_t x,
                                    size_t channel) {
    size_t index = x * samples->pixel_step + (samples->plane_size ? 0 : channel);
    return read_sample(samples, row + channel * samples->plane_size, index);
}

static inline Pixel read_pixel(const TiffSamples *samples, const uint8_t *row, size_t x) {
    size_t color_count = (size_t)samples->color_count;
    unsigned alpha = samples->has_alpha ? read_channel(samples, row, x, color_count) : FULL;
    if (samples->photometric == PHOTOMETRIC_PALETTE) {
        return samples->palette[read_bits(row, x * samples->pixel_step, samples->depth)] | alpha >> 8 << 24;
    }
    unsigned bytes[MOST_COLORS] = {0};
    for (size_t i = 0; i < color_count; i++) {
        unsigned value = read_channel(samples, row, x, i);
        if (samples->is_premultiplied && samples->depth > 8) {
            value = sample_straighten(value, alpha, FULL);
        } else if (samples->is_premultiplied) {
            value = sample_straighten(value >> 8, alpha >> 8, 255) << 8;
        }
        bytes[i] = value >> 8;
    }
    if (samples->photometric == PHOTOMETRIC_RGB) {
        return pixel_make(bytes[0], bytes[1], bytes[2], alpha >> 8);
    }
    if (samples->photometric == PHOTOMETRIC_SEPARATED) {
        return pixel_from_inks(samples->inks, 255 - bytes[0], 255 - bytes[1], 255 - bytes[2], 255 - bytes[3],
                               alpha >> 8);
    }
    unsigned grey = samples->photometric == PHOTOMETRIC_MINISBLACK ? bytes[0] : 255 - bytes[0];
    return pixel_make(grey, grey, grey, alpha >> 8);
}

static void convert_row(const TiffSamples *samples, const uint8_t *row, size_t count, Pixel *pixels) {
    bool is_plain_rgb =
        samples->photometric == PHOTOMETRIC_RGB && samples->depth == 8 && !samples->is_premultiplied;
    if (is_plain_rgb && samples->pixel_step == 4 && samples->has_alpha) {
        memcpy(pixels, row, count * sizeof *pixels);
    } else if (is_plain_rgb && samples->pixel_step == 3) {
        expand_rgb(CPU_PORTABLE, row, count, pixels);
    } else {
        for (size_t x = 0; x < count; x++) {
            pixels[x] = read_pixel(samples, row, x);
        }
    }
}

// The pages and their tags.

enum { MOST_SAMPLES = 32, MOST_PREVIEWS = 32, LARGEST_PLAIN_TILE = 4096 * 4096 };

/** The strips or tiles in which the samples are stored. */
typedef struct Blocks {
    bool are_tiles;
    uint32_t w, h;
    uint64_t row_size;
} Blocks;

static int short_tag(const TiffFile *tiff, uint32_t tag, uint16_t value) {
    TIFFGetField(tiff->handle, tag, &value);
    return value;
}

static uint32_t long_tag(const TiffFile *tiff, uint32_t tag, uint32_t value) {
    TIFFGetField(tiff->handle, tag, &value);
    return value;
}

static inlay_status refuse_value(const TiffFile *tiff, const char *name, int value) {
    char feature[64];
    snprintf(feature, sizeof feature, "%s %d", name, value);
    return reader_unsupported(tiff->reader, feature);
}

/** 0 for colours that only libtiff can convert. */
static int count_colors(int photometric) {
    static const int counts[] = {[PHOTOMETRIC_MINISWHITE] = 1,
                                 [PHOTOMETRIC_MINISBLACK] = 1,
                                 [PHOTOMETRIC_RGB] = 3,
                                 [PHOTOMETRIC_PALETTE] = 1,
                                 [PHOTOMETRIC_SEPARATED] = 4};
    return (size_t)photometric < COUNT_OF(counts) ? counts[photometric] : 0;
}

static inlay_status find_palette(const TiffFile *tiff, TiffSamples *samples) {
    uint16_t *red = NULL;
    uint16_t *green = NULL;
    uint16_t *blue = NULL;
    if (samples->depth > 8) {
        return reader_unsupported(tiff->reader, "a palette of more than 256 colours");
    }
    if (!TIFFGetField(tiff->handle, TIFFTAG_COLORMAP, &red, &green, &blue)) {
        return reader_damaged(tiff->reader, "it has no palette");
    }
    int shift = 0; // some old writers store 8-bit colours
    for (int i = 0; i < 1 << samples->depth; i++) {
        shift = (red[i] | green[i] | blue[i]) > 255 ? 8 : shift;
    }
    for (int i = 0; i < 1 << samples->depth; i++) {
        samples->palette[i] = pixel_make(red[i] >> shift, green[i] >> shift, blue[i] >> shift, 0);
    }
    return INLAY_OK;
}

static inlay_status describe_samples(const TiffFile *tiff, TiffSamples *samples) {
    int count = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    int format = short_tag(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    samples->depth = short_tag(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    samples->is_float = format == SAMPLEFORMAT_IEEEFP;
    if (count < samples->color_count || count > MOST_SAMPLES) {
        return refuse_value(tiff, "a channel count of", count);
    }
    if (!samples->is_float && format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_VOID) {
        return reader_unsupported(tiff->reader, "signed or complex samples");
    }
    if (samples->depth != 32 && (samples->is_float || samples->depth < 1 || samples->depth > 16)) {
        return refuse_value(tiff, samples->is_float ? "a floating-point depth of" : "a depth of",
                            samples->depth);
    }
    if (samples->photometric == PHOTOMETRIC_SEPARATED &&
        short_tag(tiff, TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK) {
        return reader_unsupported(tiff->reader, "inks other than CMYK");
    }
    uint16_t extra_count = 0;
    uint16_t *extras = NULL;
    TIFFGetField(tiff->handle, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    int extra = extra_count ? extras[0] : EXTRASAMPLE_UNSPECIFIED;
    bool is_mask = tiff->reader->trim_threshold == TRIM_RAW;
    samples->has_alpha = count > samples->color_count &&
                         (extra != EXTRASAMPLE_UNSPECIFIED || tiff->has_undeclared_alpha || is_mask);
    samples->is_premultiplied = samples->has_alpha && extra == EXTRASAMPLE_ASSOCALPHA;
    bool has_planes = short_tag(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    samples->pixel_step = has_planes ? 1 : (size_t)count;
    return samples->photometric == PHOTOMETRIC_PALETTE ? find_palette(tiff, samples) : INLAY_OK;
}

static inlay_status read_profile(const TiffFile *tiff, TiffSamples *samples) {
    uint32_t size = 0;
    void *icc = NULL;
    TIFFGetField(tiff->handle, TIFFTAG_ICCPROFILE, &size, &icc);
    inlay_status status =
        color_space_from_icc(tiff->reader, (Bytes){icc, size},
                             samples->photometric == PHOTOMETRIC_PALETTE ? 3 : samples->color_count);
    samples->inks = tiff->reader->inks;
    return status;
}

static inlay_status measure_blocks(const TiffFile *tiff, Blocks *blocks) {
    inlay_size size = tiff->reader->size;
    blocks->are_tiles = TIFFIsTiled(tiff->handle);
    blocks->w = blocks->are_tiles ? long_tag(tiff, TIFFTAG_TILEWIDTH, 0) : (uint32_t)size.w;
    blocks->h = blocks->are_tiles
                    ? long_tag(tiff, TIFFTAG_TILELENGTH, 0)
                    : (uint32_t)min_size(long_tag(tiff, TIFFTAG_ROWSPERSTRIP, UINT32_MAX), size.h);
    uint64_t area = (uint64_t)blocks->w * blocks->h;
    bool is_sane = area && area <= max_size(4 * reader_pixel_count(tiff->reader), LARGEST_PLAIN_TILE);
    return is_sane ? INLAY_OK
                   : reader_damaged(tiff->reader, "its tiles or strips are empty or far too large");
}

static bool decompress_block(TiffFile *tiff, const Blocks *blocks, inlay_rect part, int plane,
                             uint8_t *bytes) {
    tmsize_t size = (tmsize_t)(blocks->row_size * (blocks->are_tiles ? blocks->h : (size_t)part.h));
    tmsize_t made = 0;
    if (blocks->are_tiles) {
        uint32_t tile = TIFFComputeTile(tiff->handle, (uint32_t)part.x, (uint32_t)part.y, 0, (uint16_t)plane);
        made = TIFFReadEncodedTile(tiff->handle, tile, bytes, size);
    } else {
        uint32_t strip = TIFFComputeStrip(tiff->handle, (uint32_t)part.y, (uint16_t)plane);
        made = TIFFReadEncodedStrip(tiff->handle, strip, bytes, size);
    }
    return made == size && !*tiff->error;
}

static inlay_status read_blocks(TiffFile *tiff, Blocks *blocks, TiffSamples *samples) {
    inlay_size size = tiff->reader->size;
    blocks->row_size = ((uint64_t)blocks->w * samples->pixel_step * (size_t)samples->depth + 7) / 8;
    uint64_t block_size = blocks->row_size * blocks->h;
    int plane_count = samples->pixel_step == 1 ? samples->color_count + samples->has_alpha : 1;
    samples->plane_size = plane_count > 1 ? block_size : 0;
    uint8_t *bytes = scratch_reserve(&tiff->reader->decoder->samples, block_size * (size_t)plane_count);
    Pixel *canvas = reader_canvas(tiff->reader);
    if (!bytes || !canvas) {
        return reader_no_memory(tiff->reader);
    }
    for (int y = 0; y < size.h; y += (int)blocks->h) {
        for (int x = 0; x < size.w; x += (int)blocks->w) {
            inlay_rect part = {x, y, min_int((int)blocks->w, size.w - x),
                               min_int((int)blocks->h, size.h - y)};
            for (int plane = 0; plane < plane_count; plane++) {
                if (!decompress_block(tiff, blocks, part, plane, bytes + (size_t)plane * block_size)) {
                    return refuse(tiff);
                }
            }
            for (int row = 0; row < part.h; row++) {
                convert_row(samples, bytes + (size_t)row * blocks->row_size, (size_t)part.w,
                            canvas + (size_t)(y + row) * (size_t)size.w + x);
            }
        }
    }
    return INLAY_OK;
}

// YCbCr, Lab and the like. Asking for the stored orientation leaves the turning to us.
static inlay_status convert_with_libtiff(TiffFile *tiff, int photometric, int orientation) {
    Reader *reader = tiff->reader;
    bool is_known = photometric == PHOTOMETRIC_YCBCR || photometric == PHOTOMETRIC_CIELAB;
    if (!is_known || short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, 1) != 3) {
        return refuse_value(tiff, "photometric interpretation", photometric);
    }
    Pixel *canvas = reader_clear_canvas(reader);
    if (!canvas) {
        return reader_no_memory(reader);
    }
    bool is_read = TIFFReadRGBAImageOriented(tiff->handle, (uint32_t)reader->size.w, (uint32_t)reader->size.h,
                                             canvas, orientation, true);
    return is_read && !*tiff->error ? INLAY_OK : refuse(tiff);
}

static bool has_another_page(const TiffFile *tiff) {
    for (int i = 0; i < MOST_PREVIEWS && TIFFReadDirectory(tiff->handle); i++) {
        if (!(long_tag(tiff, TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE)) {
            return true;
        }
    }
    return false;
}

static inlay_status read_first_page(TiffFile *tiff) {
    int compression = short_tag(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!TIFFIsCODECConfigured((uint16_t)compression)) {
        return refuse_value(tiff, "compression method", compression);
    }
    Blocks blocks = {0};
    inlay_status status = reader_set_size(tiff->reader, long_tag(tiff, TIFFTAG_IMAGEWIDTH, 0),
                                          long_tag(tiff, TIFFTAG_IMAGELENGTH, 0));
    status = status ? status : measure_blocks(tiff, &blocks);
    if (status) {
        return status;
    }
    int orientation = short_tag(tiff, TIFFTAG_ORIENTATION, TOP_LEFT);
    int photometric = short_tag(tiff, TIFFTAG_PHOTOMETRIC, UINT16_MAX);
    TiffSamples samples = {photometric, count_colors(photometric)};
    if (samples.color_count) {
        status = describe_samples(tiff, &samples);
        status = status ? status : read_profile(tiff, &samples);
        status = status ? status : read_blocks(tiff, &blocks, &samples);
    } else {
        status = convert_with_libtiff(tiff, photometric, orientation);
        status = status ? status : read_profile(tiff, &(TiffSamples){PHOTOMETRIC_RGB, 3});
    }
    if (status) {
        return status;
    }
    tiff->reader->decoded->has_more_frames = has_another_page(tiff);
    tiff->reader->orientation = orientation;
    return reader_keep_canvas(tiff->reader);
}

static inlay_status read_tiff(Reader *reader) {
    TiffFile tiff = {reader};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        return reader_no_memory(reader);
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_error, &tiff);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_warning, &tiff);
    // It must be given a function for writing, which this mode never calls.
    tiff.handle = TIFFClientOpenExt("TIFF", "rm", &tiff, supply_bytes, supply_bytes, seek, close_nothing,
                                    file_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!tiff.handle) {
        return refuse(&tiff);
    }
    *tiff.error = '\0'; // about a tag that libtiff could do without
    // A tag that was lost to truncation may have held the palette or the meaning of alpha.
    inlay_status status = tiff.ran_out ? reader_cut_short(reader) : read_first_page(&tiff);
    TIFFClose(tiff.handle);
    return status;
}

#else
#define read_tiff NULL
#endif

static bool is_tiff(Bytes file) {
    return BYTES_MATCH(file, 0, "II*\0") || BYTES_MATCH(file, 0, "MM\0*") || BYTES_MATCH(file, 0, "II+\0") ||
           BYTES_MATCH(file, 0, "MM\0+");
}

const Codec tiff_codec = {{"TIFF", (const char *const[]){".tif", ".tiff", NULL}}, is_tiff, read_tiff};
