// Renaming by regular expression. A replacement is written REGEX=TEXT.
#ifndef INLAY_PROJECT_REPLACE_H
#define INLAY_PROJECT_REPLACE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/log.h"
#include "model/settings.h"

/** On failure `fault` says what is wrong. */
bool replacement_check(const char *replacement, Buffer *fault);

typedef struct Replacer Replacer;

/**
 * From replacements that were checked. `used` may be NULL; it gets true for each that matches a name. NULL if
 * memory runs out.
 */
Replacer *replacer_create(TextList replacements, bool *used);
void replacer_destroy(Replacer *replacer);

/** Applies each replacement in turn to `*name`, which must be UTF-8. */
inlay_status replacer_apply(Replacer *replacer, Arena *arena, const char **name, inlay_log *log);

#endif
