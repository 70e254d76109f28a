// The scan stage: finds an atlas's sources, names them, and applies the rules to them. It decodes nothing.
#ifndef INLAY_PIPELINE_LOAD_SCAN_H
#define INLAY_PIPELINE_LOAD_SCAN_H

#include "pipeline/load/inputs.h"
#include "pipeline/plan/plan.h"

#include <stdatomic.h>

/** Which of the options and patterns had an effect. Each stage marks those that it used. */
typedef struct Usage {
    bool *patterns;          /**< By Pattern.number. */
    atomic_bool *exclusions; /**< By item of --exclude. */
    bool *replacements;      /**< By item of --replace. */
    OptionUse options;
    TextList sprite_names, animation_names; /**< To suggest; only if some pattern is unused. */
} Usage;

/** Files such as icon@2x.png or icon_n.png, all of one scale and plane. Each has its sprite's file's name. */
typedef struct ExtraFiles {
    int scale;
    Plane plane;
    Sources sources;
    struct ExtraFiles *next; /**< In the order of plane, then scale. */
} ExtraFiles;

typedef struct ScanResult {
    Sources sources;       /**< Files and images in memory, in natural order. */
    TextList atlas_inputs; /**< The data files of atlases. The first one's source stands for all. */
    ExtraFiles *extras;
} ScanResult;

/**
 * Gives the sources their final names and their options, and sorts them. `wholes` is NULL unless they are
 * parts of those files. In `usage`, the replacements may be NULL.
 */
inlay_status name_and_match_rules(const Plan *plan, const Inputs *inputs, const Sources *wholes,
                                  const Work *work, Usage *usage, Sources *sources);

/** Free the scan whether or not it fails. */
inlay_status scan_sources(const Plan *plan, const Inputs *inputs, const Work *work, Usage *usage,
                          ScanResult *scan);
void scan_free(ScanResult *scan);

#endif
