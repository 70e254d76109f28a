#include "codec/read/color.h"
#include "base/hash.h"
#include "codec/read/cursor.h"
#include "image/resample.h"

#include <math.h>

/** Of sRGB's curve, as ICC profiles give them. */
static const double srgb_parameters[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};

// Converting, on Little CMS.

#if INLAY_LCMS

#include <lcms2.h>

static uint64_t key_of(const ColorSpace *space) {
    if (space->icc.size) {
        return hash_bytes(space->icc.data, space->icc.size, 0);
    }
    uint64_t curve = hash_bytes(&space->gamma, sizeof space->gamma, space->transfer);
    return hash_bytes(&space->chromaticities, sizeof space->chromaticities, curve);
}

static cmsHPROFILE make_profile(const Converter *converter, const ColorSpace *space) {
    enum { POWER = 1, POWER_WITH_LINE = 4 };
    static const double bt709[] = {1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081};
    bool is_power = space->transfer == TRANSFER_GAMMA;
    cmsToneCurve *curve = cmsBuildParametricToneCurve(converter->context, is_power ? POWER : POWER_WITH_LINE,
                                                      is_power                           ? &space->gamma
                                                      : space->transfer == TRANSFER_SRGB ? srgb_parameters
                                                                                         : bt709);
    if (!curve) {
        return NULL;
    }
    const double *at = space->chromaticities.at;
    cmsCIExyYTRIPLE primaries = {{at[2], at[3], 1}, {at[4], at[5], 1}, {at[6], at[7], 1}};
    cmsHPROFILE profile = cmsCreateRGBProfileTHR(converter->context, &(cmsCIExyY){at[0], at[1], 1},
                                                 &primaries, (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}

// As Photoshop converts by default: relative colorimetric, with black point compensation.
static cmsHTRANSFORM make_transform(const Converter *converter, const ColorSpace *space) {
    cmsHPROFILE from = space->icc.size ? cmsOpenProfileFromMemTHR(converter->context, space->icc.data,
                                                                  (cmsUInt32Number)space->icc.size)
                                       : make_profile(converter, space);
    if (!from) {
        return NULL;
    }
    cmsHPROFILE to = cmsCreate_sRGBProfileTHR(converter->context);
    cmsHTRANSFORM transform = NULL;
    if (to) {
        cmsColorSpaceSignature colors = cmsGetColorSpace(from);
        cmsUInt32Number format = colors == cmsSigCmykData   ? TYPE_CMYK_8_REV
                                 : colors == cmsSigGrayData ? TYPE_GRAY_8 | EXTRA_SH(3)
                                                            : TYPE_RGBA_8;
        // Its shortcut for one channel samples the curve coarsely.
        cmsUInt32Number flags = colors == cmsSigGrayData ? cmsFLAGS_NOOPTIMIZE : 0;
        transform =
            cmsCreateTransformTHR(converter->context, from, format, to, TYPE_RGBA_8,
                                  INTENT_RELATIVE_COLORIMETRIC, flags | cmsFLAGS_BLACKPOINTCOMPENSATION);
        cmsCloseProfile(to);
    }
    cmsCloseProfile(from);
    return transform;
}

/** The decoder keeps the result until it is asked for another space. */
static inlay_status converter_open(Reader *reader, const ColorSpace *space, const Converter **converter) {
    Converter *own = &reader->decoder->converter;
    if (!own->context && !(own->context = cmsCreateContext(NULL, NULL))) {
        return reader_no_memory(reader);
    }
    uint64_t key = key_of(space);
    if (!own->transform || own->key != key) {
        if (own->transform) {
            cmsDeleteTransform(own->transform);
        }
        own->transform = space->transfer == TRANSFER_UNKNOWN ? NULL : make_transform(own, space);
        own->key = key;
    }
    if (!own->transform) {
        return READER_REFUSE(
            reader, "its colour profile cannot be converted: it is damaged, or for HDR or video. Export "
                    "the image as sRGB, or use --color-profile keep");
    }
    *converter = own;
    return INLAY_OK;
}

void converter_free(Converter *converter) {
    if (converter->transform) {
        cmsDeleteTransform(converter->transform);
    }
    if (converter->context) {
        cmsDeleteContext(converter->context);
    }
}

static void converter_apply(const Converter *converter, const Pixel *from, Pixel *to, size_t count) {
    cmsDoTransform(converter->transform, from, to, (cmsUInt32Number)count);
}

#else

static inlay_status converter_open(Reader *reader, const ColorSpace *space, const Converter **converter) {
    (void)space, (void)converter;
    reader_explain(reader, "this build of inlay cannot convert colours; export the image as sRGB, or use "
                           "--color-profile keep");
    return INLAY_NO_CODEC;
}

void converter_free(Converter *converter) {
    (void)converter;
}

static void converter_apply(const Converter *converter, const Pixel *from, Pixel *to, size_t count) {
    (void)converter, (void)from, (void)to, (void)count;
}

#endif

Pixel pixel_from_inks(const Converter *converter, unsigned cyan, unsigned magenta, unsigned yellow,
                      unsigned black, unsigned alpha) {
    Pixel pixel = pixel_make((cyan * black + 127) / 255, (magenta * black + 127) / 255,
                             (yellow * black + 127) / 255, alpha);
    if (converter) {
        Pixel inks = pixel_make(cyan, magenta, yellow, black);
        converter_apply(converter, &inks, &pixel, 1);
    }
    return pixel;
}

inlay_status decoder_convert(Decoder *decoder, const ColorSpace *space, Image image, Decoded *decoded) {
    const Converter *converter = NULL;
    inlay_status status = converter_open(&(Reader){decoder, .decoded = decoded}, space, &converter);
    if (status) {
        return status;
    }
    converter_apply(converter, image.pixels, image.pixels, image_area(image));
    for (size_t i = 0; i < image_area(image); i++) {
        image.pixels[i] = pixel_alpha(image.pixels[i]) ? image.pixels[i] : 0;
    }
    return INLAY_OK;
}

// Telling sRGB from other spaces. The layout of a profile is that of the specification ICC.1:2022.

enum { ICC_HEADER = 128, ICC_COLORS = 16, ICC_SIGNATURE = 36 };

const Chromaticities srgb_chromaticities = {{0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06}};

// Writers that mean sRGB often state a plain gamma of 2.2.
static bool is_usual_gamma(double gamma) {
    return fabs(gamma - 2.2) < 0.05;
}

// It has run out if there is no such tag.
static Cursor find_tag(Bytes icc, const char *name) {
    Cursor table = {icc, .is_big_endian = true};
    Cursor content = table;
    cursor_bytes(&table, ICC_HEADER);
    for (uint32_t left = cursor_u32(&table); left > 0 && !table.ran_out; left--) {
        bool is_wanted = bytes_match(cursor_bytes(&table, 4), 0, name, 4);
        uint32_t offset = cursor_u32(&table);
        uint32_t size = cursor_u32(&table);
        if (is_wanted) {
            cursor_bytes(&content, offset);
            return cursor_section(&content, size);
        }
    }
    return (Cursor){{icc.data, 0}, .ran_out = true};
}

static double read_fixed(Cursor *cursor) {
    return (int32_t)cursor_u32(cursor) / 65536.0;
}

// The light at `x`, from a table of `count` entries.
static double table_at(Cursor table, uint32_t count, double x) {
    double place = x * (count - 1);
    double below = fmin(floor(place), count - 2);
    cursor_bytes(&table, 2 * (uint64_t)below);
    double low = cursor_u16(&table);
    return (low + (cursor_u16(&table) - low) * (place - below)) / UINT16_MAX;
}

// Black is taken as the table's start, since some sRGB profiles add flare.
static bool is_srgb_table(Cursor table, uint32_t count) {
    enum { STEP = 15, MOST_DIFFERENCE = 2 };
    double black = table_at(table, count, 0);
    bool is_srgb = black < 0.02;
    for (int sample = STEP; sample <= 255 && is_srgb; sample += STEP) {
        double light = (table_at(table, count, sample / 255.0) - black) / (1 - black) * UINT16_MAX;
        is_srgb = light >= linear_of_srgb[sample - MOST_DIFFERENCE] &&
                  light <= linear_of_srgb[min_int(sample + MOST_DIFFERENCE, 255)] + 1;
    }
    return is_srgb;
}

static bool is_srgb_curve(Cursor curve) {
    Bytes type = cursor_bytes(&curve, 8);
    if (BYTES_MATCH(type, 0, "curv")) {
        uint32_t count = cursor_u32(&curve);
        return count == 1 ? is_usual_gamma(cursor_u16(&curve) / 256.0)
                          : count > 1 && is_srgb_table(curve, count);
    }
    uint32_t function = cursor_u32(&curve) >> 16;
    bool is_srgb = BYTES_MATCH(type, 0, "para");
    if (function == 0) {
        return is_srgb && is_usual_gamma(read_fixed(&curve));
    }
    for (size_t i = 0; i < COUNT_OF(srgb_parameters); i++) {
        is_srgb &= fabs(read_fixed(&curve) - srgb_parameters[i]) < 0.01;
    }
    return is_srgb;
}

static bool is_srgb_profile(Bytes icc) {
    static const struct {
        const char *curve, *primary;
        double xyz[3]; /**< Adapted to D50, as profiles hold it. */
    } channels[] = {{"rTRC", "rXYZ", {0.4361, 0.2225, 0.0139}},
                    {"gTRC", "gXYZ", {0.3851, 0.7169, 0.0971}},
                    {"bTRC", "bXYZ", {0.1431, 0.0606, 0.7141}}};
    if (BYTES_MATCH(icc, ICC_COLORS, "GRAY")) {
        return is_srgb_curve(find_tag(icc, "kTRC"));
    }
    bool is_srgb = true;
    for (size_t i = 0; i < COUNT_OF(channels) && is_srgb; i++) {
        Cursor primary = find_tag(icc, channels[i].primary);
        cursor_bytes(&primary, 8);
        for (int axis = 0; axis < 3; axis++) {
            is_srgb &= fabs(read_fixed(&primary) - channels[i].xyz[axis]) < 0.003;
        }
        is_srgb &= is_srgb_curve(find_tag(icc, channels[i].curve));
    }
    return is_srgb;
}

static inlay_status keep_space(Reader *reader, ColorSpace space) {
    reader->decoded->is_not_srgb = true;
    if (!reader->request->converts_colors) {
        return INLAY_OK;
    }
    space.icc.data = space.icc.size ? arena_copy(reader->arena, space.icc.data, space.icc.size) : NULL;
    reader->decoded->color_space = arena_copy(reader->arena, &space, sizeof space);
    return reader->decoded->color_space && (space.icc.data || !space.icc.size) ? INLAY_OK
                                                                               : reader_no_memory(reader);
}

inlay_status color_space_from_icc(Reader *reader, Bytes icc, int color_count) {
    bool is_for_pixels = color_count == 4 ? BYTES_MATCH(icc, ICC_COLORS, "CMYK")
                                          : BYTES_MATCH(icc, ICC_COLORS, "RGB ") ||
                                                (color_count == 1 && BYTES_MATCH(icc, ICC_COLORS, "GRAY"));
    if (icc.size <= ICC_HEADER || !BYTES_MATCH(icc, ICC_SIGNATURE, "acsp") || !is_for_pixels ||
        is_srgb_profile(icc)) {
        return INLAY_OK;
    }
    if (color_count == 4 && reader->request->converts_colors) {
        return converter_open(reader, &(ColorSpace){icc}, &reader->inks);
    }
    return keep_space(reader, (ColorSpace){icc});
}

inlay_status color_space_from_numbers(Reader *reader, ColorSpace space) {
    if (space.transfer == TRANSFER_GAMMA && is_usual_gamma(space.gamma)) {
        space.transfer = TRANSFER_SRGB;
    }
    bool is_srgb = space.transfer == TRANSFER_SRGB;
    for (size_t i = 0; i < COUNT_OF(space.chromaticities.at); i++) {
        is_srgb &= fabs(space.chromaticities.at[i] - srgb_chromaticities.at[i]) < 0.003;
    }
    return is_srgb ? INLAY_OK : keep_space(reader, space);
}
