// Keeping a page within a palette, when bleeding has given its clear pixels more colours than there is room
// for.
#ifndef INLAY_PIPELINE_OUTPUT_CLEAR_PALETTE_H
#define INLAY_PIPELINE_OUTPUT_CLEAR_PALETTE_H

#include "pipeline/run/run.h"

/** With fewer entries than this for them, clear pixels would tint the edges that they touch. */
enum { LEAST_CLEAR_ENTRIES = 32 };

/**
 * Rounds the colours of the clear pixels in `bled` to as many as fit beside those of `plain`, the same page
 * before bleeding. It does nothing if the page could not be a palette anyway. False if memory runs out.
 */
bool fit_clear_colors(Run *run, inlay_size page, TileList plain, TileList *bled);

#endif
