// The options handle: settings, which of them the user chose, and a project's rules.
#ifndef INLAY_PROJECT_OPTIONS_H
#define INLAY_PROJECT_OPTIONS_H

#include "base/host.h"
#include "base/json.h"
#include "model/source.h"
#include "project/option_table.h"

#include <stdatomic.h>

/** The memory of one project file. Its options and their builds share it, so none copies the rules. */
typedef struct SharedProject {
    atomic_size_t references;
    Arena arena;
    JsonDocument document;
    uint64_t text_hash;
    size_t pattern_count;
    size_t atlas_count;
    JsonSpan atlases; /**< Their list in the text, if there is one. */
} SharedProject;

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

/** Both accept NULL. A new one is zeroed memory, and the last release frees it. */
SharedProject *shared_project_retain(SharedProject *project);
void shared_project_release(SharedProject *project);

struct inlay_options {
    const Host *host; /**< It gives the home folder, for paths that start with ~. */
    Settings settings;
    TextList texts[MOST_OPTIONS];       /**< As they were set; empty for an option at its default. */
    const char **origins[MOST_OPTIONS]; /**< For each text, its place in the project file's text, or NULL. */
    bool is_shared[MOST_OPTIONS]; /**< Its texts live in the project, and other handles may have them too. */
    SharedProject *project;       /**< NULL without a project file. */
    RuleLists lists;              /**< They live in the project. */
    Arena arena;
};

/** `origin` may be NULL. Fails with INLAY_USAGE, and then `fault` says why, or with INLAY_NO_MEMORY. */
inlay_status options_assign(inlay_options *options, const Option *option, const char *text,
                            const char *origin, Buffer *fault);

/** Back to its default. */
void options_reset(inlay_options *options, const Option *option);

bool options_was_set(const inlay_options *options, const char *name);

/**
 * Hands a project's top level over to its shared memory, so that copies share its texts and rules, and can be
 * given rules of their own. False if memory runs out.
 */
bool options_share(inlay_options *options);

/** With the same settings and rules. NULL if memory runs out. */
inlay_options *options_copy(const inlay_options *options);

#endif
