// The colour space that a PNG file's chunks state. cICP outranks iCCP, then sRGB, then gAMA and cHRM.
#include "codec/read/color_space.h"
#include "codec/read/png.h"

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

// The chunk holds a name, a method and a zlib stream. `*icc` is empty if that is damaged.
static inlay_status inflate_profile(Reader *reader, Bytes chunk, Bytes *icc) {
    static const size_t rooms[] = {1 << 14, 1 << 23};
    Decoder *decoder = reader->decoder;
    const uint8_t *name_end = memchr(chunk.data, 0, chunk.size);
    size_t start = name_end ? (size_t)(name_end - chunk.data) + 2 + ZLIB_HEAD : chunk.size;
    Inflated inflated = {start < chunk.size ? INFLATE_NEEDS_ROOM : INFLATE_INVALID};
    for (size_t i = 0; i < COUNT_OF(rooms) && inflated.status == INFLATE_NEEDS_ROOM; i++) {
        if (!scratch_reserve(&decoder->samples, rooms[i] + INFLATE_SLACK)) {
            return reader_no_memory(reader);
        }
        inflated =
            inflater_run(decoder->inflater, decoder->cpu, (Bytes){chunk.data + start, chunk.size - start},
                         decoder->samples.data, rooms[i]);
    }
    *icc = (Bytes){decoder->samples.data, inflated.status == INFLATE_DONE ? inflated.made : 0};
    return INLAY_OK;
}

inlay_status png_read_color_space(Reader *reader, const PngFile *png) {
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
