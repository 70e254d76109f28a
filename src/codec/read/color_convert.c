#include "codec/read/color_convert.h"

#include "base/hash.h"
#include "codec/read/color_space.h"

#include <lcms2.h>
#include <stdlib.h>

// clang-format off
#define LCMS_FUNCTIONS(X) \
    X(cmsCreateContext) X(cmsDeleteContext) X(cmsOpenProfileFromMemTHR) X(cmsCreate_sRGBProfileTHR) \
    X(cmsCreateRGBProfileTHR) X(cmsCloseProfile) X(cmsGetColorSpace) X(cmsBuildParametricToneCurve) \
    X(cmsFreeToneCurve) X(cmsCreateTransformTHR) X(cmsDeleteTransform) X(cmsDoTransform)
// clang-format on

typedef struct LcmsApi {
    LCMS_FUNCTIONS(LIBRARY_MEMBER)
} LcmsApi;

struct Converter {
    LcmsApi api;
    cmsContext context;
    cmsHTRANSFORM transform; /**< From four bytes to the first three of four. */
    uint64_t key;            /**< Of its space. */
};

static uint64_t key_of(const ColorSpace *space) {
    if (space->icc.size) {
        return hash_bytes(space->icc.data, space->icc.size, 0);
    }
    uint64_t curve = hash_bytes(&space->gamma, sizeof space->gamma, space->transfer);
    return hash_bytes(&space->chromaticities, sizeof space->chromaticities, curve);
}

static cmsHPROFILE make_profile(const Converter *converter, const ColorSpace *space) {
    enum { POWER = 1, POWER_WITH_LINE = 4 };
    static const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    static const double bt709[] = {1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081};
    const LcmsApi *api = &converter->api;
    bool is_power = space->transfer == TRANSFER_GAMMA;
    cmsToneCurve *curve =
        api->cmsBuildParametricToneCurve(converter->context, is_power ? POWER : POWER_WITH_LINE,
                                         is_power                           ? &space->gamma
                                         : space->transfer == TRANSFER_SRGB ? srgb
                                                                            : bt709);
    if (!curve) {
        return NULL;
    }
    const double *at = space->chromaticities.at;
    cmsCIExyYTRIPLE primaries = {{at[2], at[3], 1}, {at[4], at[5], 1}, {at[6], at[7], 1}};
    cmsHPROFILE profile = api->cmsCreateRGBProfileTHR(converter->context, &(cmsCIExyY){at[0], at[1], 1},
                                                      &primaries, (cmsToneCurve *[]){curve, curve, curve});
    api->cmsFreeToneCurve(curve);
    return profile;
}

// As Photoshop converts by default: relative colorimetric, with black point compensation.
static cmsHTRANSFORM make_transform(const Converter *converter, const ColorSpace *space) {
    const LcmsApi *api = &converter->api;
    cmsHPROFILE from = space->icc.size ? api->cmsOpenProfileFromMemTHR(converter->context, space->icc.data,
                                                                       (cmsUInt32Number)space->icc.size)
                                       : make_profile(converter, space);
    if (!from) {
        return NULL;
    }
    cmsHPROFILE to = api->cmsCreate_sRGBProfileTHR(converter->context);
    cmsHTRANSFORM transform = NULL;
    if (to) {
        cmsColorSpaceSignature colors = api->cmsGetColorSpace(from);
        cmsUInt32Number format = colors == cmsSigCmykData   ? TYPE_CMYK_8_REV
                                 : colors == cmsSigGrayData ? TYPE_GRAY_8 | EXTRA_SH(3)
                                                            : TYPE_RGBA_8;
        // Its shortcut for one channel samples the curve coarsely.
        cmsUInt32Number flags = colors == cmsSigGrayData ? cmsFLAGS_NOOPTIMIZE : 0;
        transform =
            api->cmsCreateTransformTHR(converter->context, from, format, to, TYPE_RGBA_8,
                                       INTENT_RELATIVE_COLORIMETRIC, flags | cmsFLAGS_BLACKPOINTCOMPENSATION);
        api->cmsCloseProfile(to);
    }
    api->cmsCloseProfile(from);
    return transform;
}

static inlay_status create_converter(Reader *reader) {
    Binding binding = {"lcms2", 2, &reader->decoder->libraries[LIBRARY_LCMS]};
    LcmsApi api = {LCMS_FUNCTIONS(CODEC_FUNCTION)};
    if (binding.lacks_function) {
        reader_explain(reader,
                       "converting its colours needs liblcms2, which is not installed; install the package "
                       "liblcms2-2 or lcms2, or use --color-profile keep");
        return INLAY_NO_CODEC;
    }
    Converter *converter = malloc(sizeof *converter);
    cmsContext context = converter ? api.cmsCreateContext(NULL, NULL) : NULL;
    if (!context) {
        free(converter);
        return reader_no_memory(reader);
    }
    *converter = (Converter){api, context};
    reader->decoder->converter = converter;
    return INLAY_OK;
}

static void forget_transform(Converter *converter) {
    if (converter->transform) {
        converter->api.cmsDeleteTransform(converter->transform);
    }
    converter->transform = NULL;
}

inlay_status converter_open(Reader *reader, const ColorSpace *space, const Converter **converter) {
    inlay_status status = reader->decoder->converter ? INLAY_OK : create_converter(reader);
    if (status) {
        return status;
    }
    Converter *own = reader->decoder->converter;
    uint64_t key = key_of(space);
    if (!own->transform || own->key != key) {
        forget_transform(own);
        own->transform = space->transfer == TRANSFER_UNKNOWN ? NULL : make_transform(own, space);
        own->key = key;
    }
    if (!own->transform) {
        reader_explain(reader,
                       "its colour profile cannot be converted: it is damaged, or for HDR or video. Export "
                       "the image as sRGB, or use --color-profile keep");
        return INLAY_BAD_INPUT;
    }
    *converter = own;
    return INLAY_OK;
}

void converter_destroy(Converter *converter) {
    if (converter) {
        forget_transform(converter);
        converter->api.cmsDeleteContext(converter->context);
        free(converter);
    }
}

Pixel pixel_from_inks(const Converter *converter, unsigned cyan, unsigned magenta, unsigned yellow,
                      unsigned black, unsigned alpha) {
    Pixel pixel = pixel_make((cyan * black + 127) / 255, (magenta * black + 127) / 255,
                             (yellow * black + 127) / 255, alpha);
    if (converter) {
        Pixel inks = pixel_make(cyan, magenta, yellow, black);
        converter->api.cmsDoTransform(converter->transform, &inks, &pixel, 1);
    }
    return pixel;
}

inlay_status decoder_convert(Decoder *decoder, const ColorSpace *space, Image image, Decoded *decoded) {
    const Converter *converter = NULL;
    inlay_status status = converter_open(&(Reader){decoder, .decoded = decoded}, space, &converter);
    if (status) {
        return status;
    }
    converter->api.cmsDoTransform(converter->transform, image.pixels, image.pixels,
                                  (cmsUInt32Number)image_area(image));
    for (size_t i = 0; i < image_area(image); i++) {
        image.pixels[i] = pixel_alpha(image.pixels[i]) ? image.pixels[i] : 0;
    }
    return INLAY_OK;
}
