// Writing a new project file. Running out of memory marks the buffer as failed.
#ifndef INLAY_IMPORT_PROJECT_TEXT_H
#define INLAY_IMPORT_PROJECT_TEXT_H

#include "base/buffer.h"

/** Starts a further member of the project's outermost object, up to its value. */
#define PROJECT_KEY(name) ",\n  \"" name "\": "

/** What one sprite's rule sets. */
typedef struct SpriteRule {
    const char *name;
    const char *members; /**< JSON, each after a comma; "" for no rule. */
} SpriteRule;

/** A further member of the outermost object, if the condition holds. `value` is JSON. */
void write_member_if(Buffer *out, bool condition, const char *key, const char *value);

void write_texts(Buffer *out, const char *before, const char *const *texts, size_t count);
void write_numbers(Buffer *out, const char *before, const double *numbers, size_t count);
/** Nothing for NULL. */
void write_insets(Buffer *out, const char *before, const inlay_insets *insets);

/** The member "rules", unless there are none. Sprites that are set alike share a rule. */
void write_rules(Buffer *out, const char *indent, const SpriteRule *rules, size_t count);

#endif
