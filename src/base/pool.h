// Shares out numbered tasks among workers. The calling thread is worker 0; with a NULL pool, the only one.
#ifndef INLAY_BASE_POOL_H
#define INLAY_BASE_POOL_H

#include "base/memory.h"

enum { POOL_MOST_WORKERS = 256 };

typedef void (*WorkerJob)(void *context, int worker);

/** Where a pool gets its threads. An implementation makes this its first member. */
typedef struct Workers Workers;
struct Workers {
    /** How many run at once, with the calling thread, unless the user asks for another number. */
    int (*usual_count)(const Workers *workers);
    /** Readies `*count` workers, or lowers that number. NULL if memory runs out. */
    void *(*open)(const Workers *workers, int *count);
    /**
     * Calls `job` for worker 0 on this thread, and at most once for each other worker on any thread. It
     * returns when they all have. No job waits for another, and worker 0 can do everything alone.
     */
    void (*run)(void *team, WorkerJob job, void *context);
    void (*close)(void *team);
    bool can_nest; /**< A job may open and run a team of its own. */
    /** May be NULL. Worker 0 calls it before each of its tasks, so that threads can be started on need. */
    void (*note_work)(void *team, size_t done, size_t total);
};

/** The number that `wanted` stands for: itself, or the usual one if it is 0. With no workers, 1. */
int workers_count(const Workers *workers, int wanted);

typedef struct Pool Pool;

/** `worker` is below pool_worker_count, and runs one task at a time. Results must not depend on it. */
typedef void (*PoolTask)(void *context, size_t index, int worker);

/** Told of progress on the calling thread. Returning false cancels. */
typedef bool (*PoolWatcher)(void *context, size_t done, size_t total);

/** `workers` may be NULL. It may have fewer than workers_count gives. NULL if memory runs out. */
Pool *pool_create(const Workers *workers, int wanted, const Allocator *allocator);
void pool_destroy(Pool *pool);
int pool_worker_count(const Pool *pool);
void pool_watch(Pool *pool, PoolWatcher watcher, void *context);

/**
 * Starts tasks 0 to count - 1 in order, and waits for them. A task may not call it. False if the pool was
 * cancelled: some tasks may then not have run, and no later call runs any.
 */
bool pool_run(Pool *pool, size_t count, PoolTask task, void *context);

#endif
