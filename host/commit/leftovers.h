// The files of earlier runs that a run makes wrong or needless.
#ifndef INLAY_HOST_COMMIT_LEFTOVERS_H
#define INLAY_HOST_COMMIT_LEFTOVERS_H

#include "host/commit/ownership.h"

typedef enum LeftoverKind {
    LEFTOVER_PAGE,
    LEFTOVER_DATA,
    LEFTOVER_OTHER_FORMAT, /**< Data that describes a page which is being replaced. */
    LEFTOVER_UNMARKED,     /**< It looks left over, but has no mark, so it is named and stays. */
} LeftoverKind;

#define UNMARKED_LEFTOVER_WORDS                                                                     \
    "it seems to be left from an earlier run, but another program has saved it, so inlay does not " \
    "remove it. Remove it, or give it another name"

typedef struct Leftover {
    const char *path;
    const Run *run;
    LeftoverKind kind;
    bool needs_record; /**< An unmarked page with no data left to show whose it is. */
} Leftover;

/** It starts zeroed, as {0}. */
typedef struct Leftovers {
    Leftover *items; /**< find_leftovers sorts them by path. */
    size_t count, capacity;
    TextMap known; /**< Their paths, and those of the outputs. */
    Ownership ownership;
} Leftovers;

/** Needs the runs compared with the disk, and not yet committed. False if memory runs out. */
bool find_leftovers(Leftovers *leftovers, Run *const *runs, size_t count);

/** The path is not copied. False if memory runs out. */
bool leftovers_add(Leftovers *leftovers, Leftover leftover);

void leftovers_free(Leftovers *leftovers);

#endif
