// Page names that hold a hash of the file, as in atlas-0.9f86d081884c7d65.png.
#ifndef INLAY_PIPELINE_STORE_HASHED_NAMES_H
#define INLAY_PIPELINE_STORE_HASHED_NAMES_H

#include "base/arena.h"

/** With the dot before it. */
enum { NAME_HASH_LENGTH = 17 };

/** NULL if memory runs out. */
char *name_with_hash(Arena *arena, const char *name, uint64_t hash);

/** The length of a name or path up to its hash, or up to its extension if it has none. */
size_t length_before_hash(const char *name);

#endif
