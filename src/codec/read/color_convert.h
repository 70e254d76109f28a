// Converting colours to sRGB, on Little CMS.
#ifndef INLAY_CODEC_READ_COLOR_CONVERT_H
#define INLAY_CODEC_READ_COLOR_CONVERT_H

#include "codec/read/reader.h"

/** The decoder keeps the result until it is asked for another space. */
inlay_status converter_open(Reader *reader, const ColorSpace *space, const Converter **converter);
void converter_destroy(Converter *converter);

/**
 * Each number is the light that an ink lets through: 255 where there is none of it. With no converter, the
 * inks are taken as ideal.
 */
Pixel pixel_from_inks(const Converter *converter, unsigned cyan, unsigned magenta, unsigned yellow,
                      unsigned black, unsigned alpha);

#endif
