// Tries each value of a run's options against what it needs.
#ifndef INLAY_PIPELINE_JUDGE_OPTIONS_H
#define INLAY_PIPELINE_JUDGE_OPTIONS_H

#include "pipeline/option_needs.h"

/** The items are from malloc. */
typedef struct Values {
    Value *items;
    size_t count, capacity;
    size_t art_count; /**< Those of NEED_OF_OPTIONS come after so many. */
} Values;

/** The values that were given and have a need. False if memory runs out; free the items either way. */
bool list_values(const inlay_options *options, Values *values);

/** Sets the run's `option_use`, once its sprites and animations are known. */
inlay_status judge_options(Run *run);

/** What came of the value at `index` of the run's list. `writes` is whether the run makes outputs. */
ValueUse use_of_value(const Run *run, const Values *values, size_t index, bool writes);

#endif
