// Where threads run. A system may queue a new or woken thread behind the one that woke it, for some
// milliseconds, while other cores are idle; a whole pack can be over by then. Only Linux is told otherwise.
#ifndef INLAY_HOST_CORES_H
#define INLAY_HOST_CORES_H

#include <pthread.h>

/** The number of the core that the calling thread is on, or -1. */
int core_now(void);

/**
 * Moves `thread` to the core that is `steps` after the caller's, among those that the caller may use. It
 * stays free to move again.
 */
void core_send(pthread_t thread, int steps);

#endif
