// Which of an atlas's patterns and options had an effect. One that had none is most likely mistyped.
#ifndef INLAY_PIPELINE_USAGE_H
#define INLAY_PIPELINE_USAGE_H

#include "model/source.h"

#include <stdatomic.h>

/** Each stage marks what it used. */
typedef struct Usage {
    bool *patterns;          /**< By Pattern.number. */
    atomic_bool *exclusions; /**< By item of --exclude. */
    bool *replacements;      /**< By item of --replace. */
    OptionUse options;
    TextList sprite_names, animation_names; /**< To suggest; only if some pattern is unused. */
} Usage;

#endif
