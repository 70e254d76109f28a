// The memory of one project file. Its options and their builds share it, so none of them copies the rules.
#ifndef INLAY_PROJECT_RULE_BOOK_H
#define INLAY_PROJECT_RULE_BOOK_H

#include "base/json_read.h"
#include "model/source.h"

#include <stdatomic.h>

typedef struct RuleBook {
    atomic_size_t holders;
    Arena arena;
    JsonDocument document;
    uint64_t text_hash;
    size_t pattern_count;
    size_t atlas_count;
    JsonSpan atlases; /**< Their list in the text, if there is one. */
} RuleBook;

/** What applies to one atlas, in order: the top level's, which all atlases share, and then its own. */
typedef struct RuleLists {
    const struct RuleLists *shared; /**< NULL for the top level itself. */
    const Rule *own_rules;
    const AnimationRule *own_animations;
    size_t rule_count, animation_count; /**< With the shared ones. */
} RuleLists;

static inline const Rule *rule_at(const RuleLists *lists, size_t index) {
    size_t shared = lists->shared ? lists->shared->rule_count : 0;
    return index < shared ? &lists->shared->own_rules[index] : &lists->own_rules[index - shared];
}

static inline const AnimationRule *animation_rule_at(const RuleLists *lists, size_t index) {
    size_t shared = lists->shared ? lists->shared->animation_count : 0;
    return index < shared ? &lists->shared->own_animations[index] : &lists->own_animations[index - shared];
}

/** With one holder. NULL if memory runs out. */
RuleBook *rule_book_create(void);

/** Both accept NULL. */
RuleBook *rule_book_retain(RuleBook *book);
void rule_book_release(RuleBook *book);

#endif
