// The options handle: settings, which of them the user chose, and a project's rules.
#ifndef INLAY_PROJECT_OPTIONS_H
#define INLAY_PROJECT_OPTIONS_H

#include "base/buffer.h"
#include "project/option_table.h"
#include "project/rule_book.h"

struct inlay_options {
    Settings settings;
    TextList texts[MOST_OPTIONS];       /**< As they were set; empty for an option at its default. */
    const char **origins[MOST_OPTIONS]; /**< For each text, its place in the project file's text, or NULL. */
    bool is_shared[MOST_OPTIONS]; /**< Its texts live in the book, and other handles may have them too. */
    RuleBook *book;               /**< NULL without a project file. */
    RuleLists lists;              /**< They live in the book. */
    Arena arena;
};

/** `origin` may be NULL. Fails with INLAY_USAGE, and then `fault` says why, or with INLAY_NO_MEMORY. */
inlay_status options_assign(inlay_options *options, const Option *option, const char *text,
                            const char *origin, Buffer *fault);

/** Back to its default. */
void options_reset(inlay_options *options, const Option *option);

bool options_was_set(const inlay_options *options, const char *name);

/**
 * Hands a project's top level over to its book, so that copies share its texts and rules, and can be given
 * rules of their own. False if memory runs out.
 */
bool options_share(inlay_options *options);

/** With the same rules. NULL if memory runs out. */
inlay_options *options_copy(const inlay_options *options);

#endif
