// From sprites to their places on pages.
#ifndef INLAY_PIPELINE_PLACE_ARRANGE_H
#define INLAY_PIPELINE_PLACE_ARRANGE_H

#include "pipeline/run/run.h"

/** Sets the atlas's format_order, if a format asks for one. Pieces are then laid out in that order. */
inlay_status order_for_formats(Run *run);

/** Sprites to frames, pages and tiles. */
inlay_status arrange_sprites(Run *run);

#endif
