// Worker threads that share out numbered tasks. The calling thread is worker 0; with a NULL pool, the only
// one.
#ifndef INLAY_BASE_POOL_H
#define INLAY_BASE_POOL_H

#include "base/common.h"

enum { POOL_MOST_WORKERS = 256 };

typedef struct Pool Pool;

/** `worker` is below pool_worker_count, and runs one task at a time. Results must not depend on it. */
typedef void (*PoolTask)(void *context, size_t index, int worker);

/** Told of progress on the calling thread. Returning false cancels. */
typedef bool (*PoolWatcher)(void *context, size_t done, size_t total);

/** 0 workers means one for each core. Threads that the system refuses are done without. */
Pool *pool_create(int worker_count);
void pool_destroy(Pool *pool);
int pool_worker_count(const Pool *pool);
void pool_watch(Pool *pool, PoolWatcher watcher, void *context);

/**
 * Starts tasks 0 to count - 1 in order, and waits for them. A task may not call it. False if the pool was
 * cancelled: some tasks may then not have run, and no later call runs any.
 */
bool pool_run(Pool *pool, size_t count, PoolTask task, void *context);

#endif
