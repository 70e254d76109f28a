// Between the options and the layout stage: its rules, and its failures in words.
#ifndef INLAY_PIPELINE_RUN_LAYOUT_RULES_H
#define INLAY_PIPELINE_RUN_LAYOUT_RULES_H

#include "base/log.h"
#include "pack/rect/layout.h"
#include "project/options.h"

/** Fails if the options allow no page at all. */
inlay_status layout_rules_from(const inlay_options *options, LayoutRules *rules, inlay_log *log);

/** `label` names the piece, and `picture` is its size before extrusion. */
inlay_status fail_piece_too_large(const LayoutRules *rules, const PackRect *piece, inlay_size picture,
                                  Place place, const char *label, inlay_log *log);

/** The flag that limits the size of a page. */
static inline const char *size_flag(const LayoutRules *rules) {
    return rules->size.w ? "--size" : "--max-size";
}

#endif
