// Threads: those of pools, locks, and large stacks.
#ifndef INLAY_HOST_THREADS_H
#define INLAY_HOST_THREADS_H

#include "base/common.h"

#include <pthread.h>

/** As pthread_cond_wait, until the time is up. */
void condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int milliseconds);

/** A lock with a signal, for threads that share state and wait for it to change. */
typedef struct Monitor Monitor;

/** NULL if memory runs out. */
Monitor *monitor_create(void);
void monitor_destroy(Monitor *monitor);

void monitor_enter(Monitor *monitor);
void monitor_leave(Monitor *monitor);

/** Leaves until it is woken or the time is up, then enters again. It may return early. */
void monitor_wait(Monitor *monitor, int milliseconds);
void monitor_wake_all(Monitor *monitor);

/**
 * Runs `work` with as much stack as a main thread has, and waits for it. For calls from another library's
 * threads, whose stacks may be tiny. False if there is no room to.
 */
bool run_on_large_stack(void *(*work)(void *context), void *context);

/** Only in WebAssembly: starts a thread with a large stack, which must never end. */
bool thread_start(void *(*work)(void *context), void *context);

// Where threads run. A system may queue a new or woken thread behind the one that woke it, for some
// milliseconds, while other cores are idle; a whole pack can be over by then. Only Linux is told otherwise.

/**
 * Moves `thread` to the core that is `steps` after the caller's, among those that the caller may use. It
 * stays free to move again.
 */
void core_send(pthread_t thread, int steps);

#endif
