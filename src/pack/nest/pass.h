// One attempt at filling a room with the pieces that are not in it yet.
#ifndef INLAY_PACK_NEST_PASS_H
#define INLAY_PACK_NEST_PASS_H

#include "pack/nest/heap.h"

/** How hard a pass looks. */
typedef struct Care {
    int window; /**< How many shapes compete for each turn. */
    int looks;  /**< How many of their places are looked at closely. */
} Care;

typedef struct Pass {
    Care care;
    CpuLevel cpu;
    uint64_t seed;
    int cut; /**< A piece that would end below this level need not be tried there. */
} Pass;

/** Adds all that it can to the heap. Returns the work done, or -1 if memory runs out. */
int64_t pass_run(Pass pass, Heap *heap);

#endif
