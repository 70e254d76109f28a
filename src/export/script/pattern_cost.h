// Lua's matcher can backtrack for years, and cannot be interrupted. So each search is first simulated here,
// move for move, to count its steps.
#ifndef INLAY_EXPORT_SCRIPT_PATTERN_COST_H
#define INLAY_EXPORT_SCRIPT_PATTERN_COST_H

#include "base/common.h"

typedef struct PatternSearch {
    Bytes subject, pattern;
    size_t start;
    int64_t most_matches, most_steps;
    bool is_plain;    /**< No character of the pattern is special. */
    bool is_anchored; /**< The pattern, which no longer holds its ^, is tried only at the start. */
} PatternSearch;

typedef struct PatternCost {
    int64_t steps; /**< Above most_steps if the count was cut short. */
    int64_t matches;
} PatternCost;

/** A malformed pattern costs what Lua would spend before it finds the fault. */
PatternCost pattern_cost(const PatternSearch *search);

#endif
