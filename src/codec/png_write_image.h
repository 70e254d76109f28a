// A whole image as a PNG file, on one thread.
#ifndef INLAY_CODEC_PNG_WRITE_IMAGE_H
#define INLAY_CODEC_PNG_WRITE_IMAGE_H

#include "codec/png_write.h"

/** Appends it as 8-bit RGBA, with any mark. False if memory runs out. */
bool png_write_image(PngEncoder *encoder, Image image, const char *mark, Buffer *out);

#endif
