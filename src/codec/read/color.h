// What a file says its numbers mean, whether that differs from sRGB, and converting to sRGB.
#ifndef INLAY_CODEC_READ_COLOR_H
#define INLAY_CODEC_READ_COLOR_H

#include "codec/read/reader.h"

typedef enum Transfer { TRANSFER_SRGB, TRANSFER_GAMMA, TRANSFER_BT709, TRANSFER_UNKNOWN } Transfer;

/** The x and y of white, red, green and blue. */
typedef struct Chromaticities {
    double at[8];
} Chromaticities;

extern const Chromaticities srgb_chromaticities;

/** An ICC profile, or else the other fields. */
struct ColorSpace {
    Bytes icc;
    Transfer transfer;
    double gamma; /**< Light is a sample to this power. */
    Chromaticities chromaticities;
};

/**
 * Each of these tells the reader's result if the colours are not sRGB. As in viewers, a profile is ignored if
 * it is empty or invalid, or is not for pixels with `color_count` channels. For CMYK that is to be converted,
 * it sets the reader's `inks`.
 */
inlay_status color_space_from_icc(Reader *reader, Bytes icc, int color_count);
inlay_status color_space_from_numbers(Reader *reader, ColorSpace space);

void converter_free(Converter *converter);

/**
 * Each number is the light that an ink lets through: 255 where there is none of it. With no converter, the
 * inks are taken as ideal.
 */
Pixel pixel_from_inks(const Converter *converter, unsigned cyan, unsigned magenta, unsigned yellow,
                      unsigned black, unsigned alpha);

#endif
