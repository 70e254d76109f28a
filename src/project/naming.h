// From paths to sprite names, with renaming by regular expression.
#ifndef INLAY_PROJECT_NAMING_H
#define INLAY_PROJECT_NAMING_H

#include "model/source.h"

// `used` may be NULL. It gets true for each of the replacements that matches a name.

/** Gives each source its final name, sorts them in natural order, and reports names that clash. */
inlay_status name_sources(const Settings *settings, const Files *fs, Arena *arena, Sources *sources,
                          bool *used, inlay_log *log);

/** Gives each the final name for what its file calls it. */
inlay_status name_animations(const Settings *settings, Arena *arena, FileAnimations animations, bool *used,
                             inlay_log *log);

/** Reports that two sources have one name. */
inlay_status fail_name_clash(const Source *first, const Source *second, inlay_log *log);

/** Sets a name with its key. False if memory runs out. */
bool name_make(Arena *arena, const char *text, size_t stem_length, Name *name);

/** Natural order, in which only equal names tie. */
int name_compare(const Name *a, const Name *b);

/** A replacement is written REGEX=TEXT. On failure `fault` says what is wrong. */
bool replacement_check(const char *replacement, Buffer *fault);

typedef struct Replacer Replacer;

/**
 * From replacements that were checked. `used` may be NULL; it gets true for each that matches a name. NULL if
 * memory runs out.
 */
Replacer *replacer_create(TextList replacements, bool *used, Arena *arena);
void replacer_destroy(Replacer *replacer);

/** Applies each replacement in turn to `*name`, which must be UTF-8. */
inlay_status replacer_apply(Replacer *replacer, Arena *arena, const char **name, inlay_log *log);

#endif
