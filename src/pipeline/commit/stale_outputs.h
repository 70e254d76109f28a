// The files of earlier runs that a run makes wrong or needless.
#ifndef INLAY_PIPELINE_COMMIT_STALE_OUTPUTS_H
#define INLAY_PIPELINE_COMMIT_STALE_OUTPUTS_H

#include "pipeline/commit/ownership.h"

typedef enum StaleKind {
    STALE_PAGE,
    STALE_DATA,
    STALE_OTHER_FORMAT, /**< Data that describes a page which is being replaced. */
    STALE_UNMARKED,     /**< It looks left over, but has no mark, so it is named and stays. */
} StaleKind;

#define STALE_UNMARKED_TEXT                                                                         \
    "it seems to be left from an earlier run, but another program has saved it, so inlay does not " \
    "remove it. Remove it, or give it another name"

typedef struct StaleOutput {
    const char *path;
    const OutputSet *set;
    StaleKind kind;
    bool needs_record; /**< An unmarked page with no data left to show whose it is. */
} StaleOutput;

/** It starts zeroed, as {0}. */
typedef struct StaleOutputs {
    StaleOutput *items; /**< find_stale_outputs sorts them by path. */
    size_t count, capacity;
    TextMap known; /**< Their paths, and those of the outputs. */
} StaleOutputs;

/** The sets must have been compared. False if memory runs out. */
bool find_stale_outputs(OutputSets *sets, StaleOutputs *stale);

/** The path is not copied. False if memory runs out. */
bool stale_outputs_add(StaleOutputs *stale, StaleOutput file);

void stale_outputs_free(StaleOutputs *stale);

#endif
