// Sprites that the caller adds to a build, from memory or by path.
#ifndef INLAY_PIPELINE_RUN_ADDITIONS_H
#define INLAY_PIPELINE_RUN_ADDITIONS_H

#include "base/containers.h"
#include "pipeline/run/run.h"

/** A sprite that the caller added. Its name, and its path or pixels, lie in one block from malloc. */
typedef struct Addition {
    void *block;
    const char *name;
    const char *path;
    Image image;
} Addition;

typedef struct Additions {
    Addition *items;
    size_t count, capacity;
    TextMap by_name; /**< Made when it is needed. */
} Additions;

/** A new entry, in place of any of that name. Its block starts with `size` bytes for the caller to fill. */
inlay_status additions_add(Additions *additions, const char *name, size_t size, Addition **added,
                           inlay_log *log);

/** False if there is no such entry. */
bool additions_remove(Additions *additions, const char *name);

/** Adds them to the run's sources. */
inlay_status additions_list(const Additions *additions, Run *run);

void additions_free(Additions *additions);

#endif
