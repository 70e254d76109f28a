#include "base/pool.h"

#include <assert.h>
#include <stdatomic.h>

// Runs of small tasks are claimed together, but never more than this share of what a worker has left.
enum { CLAIM_DIVISOR = 64, LARGEST_CLAIM = 16 };

struct Pool {
    const Workers *workers;
    const Allocator *allocator;
    void *team; /**< NULL if the calling thread works alone. */
    int worker_count;
    PoolWatcher watcher;
    void *watcher_context;
    PoolTask task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool cancelled;
};

int workers_count(const Workers *workers, int wanted) {
    return !workers ? 1 : wanted > 0 ? wanted : workers->usual_count(workers);
}

Pool *pool_create(const Workers *workers, int wanted, const Allocator *allocator) {
    Pool *pool = memory_zeroed(allocator, 1, sizeof *pool);
    if (!pool) {
        return NULL;
    }
    pool->workers = workers;
    pool->allocator = allocator;
    pool->worker_count = min_int(workers_count(workers, wanted), POOL_MOST_WORKERS);
    if (pool->worker_count > 1 && !(pool->team = workers->open(workers, &pool->worker_count))) {
        memory_free(allocator, pool);
        return NULL;
    }
    assert(pool->worker_count >= 1);
    return pool;
}

void pool_destroy(Pool *pool) {
    if (pool && pool->team) {
        pool->workers->close(pool->team);
    }
    memory_free(pool ? pool->allocator : NULL, pool);
}

int pool_worker_count(const Pool *pool) {
    return pool ? pool->worker_count : 1;
}

void pool_watch(Pool *pool, PoolWatcher watcher, void *context) {
    pool->watcher = watcher;
    pool->watcher_context = context;
}

static void run_tasks(void *context, int worker) {
    Pool *pool = context;
    size_t share = (size_t)pool->worker_count * CLAIM_DIVISOR;
    for (size_t end = 0; end < pool->count && !pool->cancelled;) {
        if (worker == 0 && pool->team && pool->workers->note_work) {
            pool->workers->note_work(pool->team, end, pool->count);
        }
        size_t claim = min_size((pool->count - end) / share + 1, LARGEST_CLAIM);
        size_t index = atomic_fetch_add(&pool->next, claim);
        for (end = min_size(index + claim, pool->count); index < end; index++) {
            pool->task(pool->context, index, worker);
        }
        if (worker == 0 && pool->watcher && !pool->watcher(pool->watcher_context, end, pool->count)) {
            pool->cancelled = true;
        }
    }
}

bool pool_run(Pool *pool, size_t count, PoolTask task, void *context) {
    if (!pool) {
        for (size_t i = 0; i < count; i++) {
            task(context, i, 0);
        }
        return true;
    }
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->next = 0;
    if (pool->team) {
        pool->workers->run(pool->team, run_tasks, pool);
    } else {
        run_tasks(pool, 0);
    }
    return !pool->cancelled;
}
