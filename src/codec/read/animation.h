// Playing a GIF, APNG or WebP animation: each frame changes a part of the screen, and the screen is kept.
#ifndef INLAY_CODEC_READ_ANIMATION_H
#define INLAY_CODEC_READ_ANIMATION_H

#include "codec/read/reader.h"

/** What becomes of a frame's area once it has been shown. */
typedef enum Disposal { DISPOSAL_KEEP, DISPOSAL_CLEAR, DISPOSAL_RESTORE } Disposal;

typedef struct AnimationFrame {
    inlay_rect area;     /**< Its corner is not negative. What lies past the screen is left out. */
    double milliseconds; /**< 0 if the file gives no time. */
    bool blends;         /**< It is drawn over its area, and does not replace it. */
    Disposal disposal;
} AnimationFrame;

typedef struct Animation {
    Reader *reader;
    Image screen;
    Parts *parts;
    size_t *frames;
    double *durations;
} Animation;

/** Starts `count` frames of the reader's size, unless that is past the limits. */
inlay_status animation_start(Animation *animation, Reader *reader, size_t count);

/** `pixels` fill the frame's area. */
inlay_status animation_add(Animation *animation, const AnimationFrame *frame, const Pixel *pixels);

/** Ends the reading, with the frames as its parts. They are shown `plays` times, or forever if that is 0. */
inlay_status animation_finish(Animation *animation, uint32_t plays);

#endif
