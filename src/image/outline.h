// Collision outlines traced from alpha.
#ifndef INLAY_IMAGE_OUTLINE_H
#define INLAY_IMAGE_OUTLINE_H

#include "geometry/outlines.h"
#include "image/pixel.h"

/**
 * Traces the solid pixels with at most `vertex_budget` vertices in all, which is at least 3. Each island that
 * matters gets a polygon, largest first. The image's top-left corner is at `origin`. False if memory runs
 * out.
 */
bool image_trace_outlines(Image image, inlay_vector origin, int vertex_budget, Arena *arena,
                          Outlines *result);

#endif
