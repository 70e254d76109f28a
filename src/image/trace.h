// Points and collision outlines found from a sprite's alpha.
#ifndef INLAY_IMAGE_TRACE_H
#define INLAY_IMAGE_TRACE_H

#include "geometry/outlines.h"
#include "image/pixel.h"

/** The middle of the lowest solid pixels, at their bottom edge. False if nothing is visible. */
bool image_find_feet(Image image, inlay_vector *feet);

/** The centre of mass, with alpha as the weight. False if nothing is visible. */
bool image_find_centroid(Image image, inlay_vector *centroid);

/**
 * Traces the solid pixels with at most `vertex_budget` vertices in all, which is at least 3. Each island that
 * matters gets a polygon, largest first. The image's top-left corner is at `origin`. False if memory runs
 * out.
 */
bool image_trace_outlines(Image image, inlay_vector origin, int vertex_budget, Arena *arena,
                          Outlines *result);

#endif
