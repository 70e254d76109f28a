// Playing a GIF, APNG or WebP animation: each frame changes a part of the screen, and the screen is kept.
#ifndef INLAY_CODEC_READ_FILM_H
#define INLAY_CODEC_READ_FILM_H

#include "codec/read/reader.h"

/** What becomes of a frame's area once it has been shown. */
typedef enum Disposal { DISPOSAL_KEEP, DISPOSAL_CLEAR, DISPOSAL_RESTORE } Disposal;

typedef struct Shot {
    inlay_rect area;     /**< Its corner is not negative. What lies past the screen is left out. */
    double milliseconds; /**< 0 if the file gives no time. */
    bool blends;         /**< It is drawn over its area, and does not replace it. */
    Disposal disposal;
} Shot;

typedef struct Film {
    Reader *reader;
    Image screen;
    Parts *parts;
    size_t *frames;
    double *durations;
} Film;

/** Starts `count` frames of the reader's size, unless that is past the limits. */
inlay_status film_start(Film *film, Reader *reader, size_t count);

/** `pixels` fill the shot's area. */
inlay_status film_add(Film *film, const Shot *shot, const Pixel *pixels);

/** Ends the reading, with the frames as its parts. They are shown `plays` times, or forever if that is 0. */
inlay_status film_finish(Film *film, uint32_t plays);

#endif
