// Images that are stored mirrored or on their side.
#ifndef INLAY_CODEC_READ_ORIENTATION_H
#define INLAY_CODEC_READ_ORIENTATION_H

#include "codec/read/reader.h"

/** Where the first stored row is seen, then the first stored column. The values are TIFF's and EXIF's. */
typedef enum Orientation {
    TOP_LEFT = 1,
    TOP_RIGHT,
    BOTTOM_RIGHT,
    BOTTOM_LEFT,
    LEFT_TOP,
    RIGHT_TOP,
    RIGHT_BOTTOM,
    LEFT_BOTTOM
} Orientation;

/** From an EXIF block, with or without its "Exif" prefix. TOP_LEFT if it does not say. */
Orientation orientation_from_exif(Bytes exif);

/** Turns the reader's picture, or all its parts, by its orientation. An unknown one changes nothing. */
inlay_status orientation_turn_upright(Reader *reader);

#endif
