// Reading one list of sources into sprites: an atlas's own, or a set of extra images.
#ifndef INLAY_PIPELINE_LOAD_READ_H
#define INLAY_PIPELINE_LOAD_READ_H

#include "codec/decode.h"
#include "pipeline/load/load.h"

/** Zeroed, it reads plain sources in full. */
typedef struct ReadMode {
    TextList atlas_inputs;
    bool is_untrimmed;       /**< Whatever the options say. */
    bool may_index;          /**< No later stage reads the pixels but to draw them. */
    inlay_size largest_page; /**< A sprite that cannot fit it keeps only its size. 0 by 0 for no limit. */
    int largest_scale;       /**< At which it must fit. */
} ReadMode;

/**
 * Gives art with no animations or extra images yet, and sets each source's parts. The store must have been
 * checked. `usage` need have only the patterns.
 */
inlay_status read_sources(const Plan *plan, Sources sources, ReadMode mode, const Inputs *inputs,
                          PictureStore *store, const Work *work, Usage *usage, Art *art);

/** Whether it is to be cut into sprites, or has a colour key. */
bool source_is_sheet(const Source *source);

/** What to ask of a source's file, to get its pixels trimmed with `threshold`. */
Request source_request(const Source *source, int threshold);

#endif
