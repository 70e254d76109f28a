// The files that some runs read, which therefore are neither replaced nor removed as leftovers.
#ifndef INLAY_BUILD_COMMIT_IN_USE_H
#define INLAY_BUILD_COMMIT_IN_USE_H

#include "build/run/run.h"

/** A run from the cache knows only the id. */
typedef struct SourceFile {
    FileId id;
    const Sprite *sprite; /**< The one that was read from it, or NULL. */
    const Source *whole;  /**< The input that it is a part of, as a page is of an atlas, or NULL. */
} SourceFile;

typedef inlay_status (*SourceFileVisitor)(void *context, SourceFile file);

/** Stops at the first failure, and gives that. */
inlay_status visit_source_files(const Run *run, SourceFileVisitor visit, void *context);

/** It starts zeroed, as {0}. */
typedef struct InUse {
    bool is_listed;
    FileId *sources; /**< Sorted. */
    size_t source_count, source_capacity;
} InUse;

/** False if memory runs out; free it either way. */
bool in_use_list(InUse *in_use, Run *const *runs, size_t count);
void in_use_free(InUse *in_use);

bool in_use_as_source(const InUse *in_use, const char *path);

#endif
