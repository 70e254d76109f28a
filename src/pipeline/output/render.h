// Giving pages the pixels that their files will hold: reduced to a palette, bled or premultiplied.
#ifndef INLAY_PIPELINE_OUTPUT_RENDER_H
#define INLAY_PIPELINE_OUTPUT_RENDER_H

#include "image/color_stats.h"
#include "image/compose.h"
#include "pipeline/plan/plan.h"

/** It stays a list of tiles, so that an encoder can draw a few rows at a time. */
typedef struct RenderedPage {
    inlay_size size;
    TileList tiles;
    const ColorStats *colors; /**< NULL unless rendering had to count them. */
} RenderedPage;

typedef struct Pages {
    const RenderedPage *items;
    size_t count;
} Pages;

/** `tiles` has a list for each of the atlas's pages. */
inlay_status render_pages(const View *view, const Atlas *atlas, const TileList *tiles, const Work *work,
                          Pages *pages);

/** `colors` starts zeroed. */
void count_page_colors(const RenderedPage *page, ColorStats *colors);

#endif
