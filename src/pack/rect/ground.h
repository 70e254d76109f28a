// The pixels that are taken on each page, for settling which pieces may stay where they were.
#ifndef INLAY_PACK_RECT_GROUND_H
#define INLAY_PACK_RECT_GROUND_H

#include "base/arena.h"
#include "pack/rect/layout.h"

typedef struct Ground Ground;

/** Empty pages, each the smallest that the rules allow around what `reaches` covers. NULL without memory. */
Ground *ground_create(const LayoutRules *rules, const inlay_size *reaches, size_t page_count, Arena *arena);

/** Takes the place for a piece, unless that would break a rule or come too near a place taken before. */
bool ground_claim(Ground *ground, inlay_placement at, inlay_size size);

#endif
