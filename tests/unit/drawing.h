// Small images for tests, which live in an arena.
#ifndef INLAY_TESTS_DRAWING_H
#define INLAY_TESTS_DRAWING_H

#include "base/memory.h"
#include "image/pixel.h"

Image draw_blank(Arena *arena, int w, int h);

/** Sets the pixels of `rect` that are inside the image to grey of this alpha. */
void draw_rect(Image image, inlay_rect rect, unsigned alpha);

/** A copy with clear pixels round it. */
Image draw_with_margins(Arena *arena, Image image, inlay_insets margins);

#endif
