#include "base/pool.h"

#include "base/file_trace.h"
#include "base/system.h"
#include "host/cores.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

// Waking a sleeping core takes longer than most gaps between batches, so a thread stays awake this long.
static const double SECONDS_AWAKE = 0.002;

// Runs of small tasks are claimed together, but never more than this share of what a worker has left.
enum { CLAIM_DIVISOR = 64, LARGEST_CLAIM = 16 };

typedef struct Worker {
    Pool *pool;
    pthread_t thread;
    int number;
} Worker;

struct Pool {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    PoolWatcher watcher;
    void *watcher_context;
    PoolTask task;
    void *context;
    FileTrace *trace;
    size_t count;
    atomic_size_t next;
    atomic_uint batch; // counts up as each opens
    atomic_uint busy;  // helpers inside the open batch
    atomic_bool cancelled;
    atomic_bool is_spreading;
    bool open, stopping, has_slept; // guarded by the mutex
    int core;                       // of worker 0, when the helpers were last spread
    int worker_count;
    Worker helpers[];
};

static void run_tasks(Pool *pool, int worker) {
    size_t share = (size_t)pool->worker_count * CLAIM_DIVISOR;
    for (size_t end = 0; end < pool->count && !pool->cancelled;) {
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

// Returns with the mutex held, once `counter` has reached `value`, or has left it if `leave` is set.
static void wait_for(Pool *pool, const atomic_uint *counter, unsigned value, bool leave) {
    double deadline = system_seconds() + SECONDS_AWAKE;
    while ((*counter == value) == leave && system_seconds() < deadline) {
        sched_yield();
    }
    while (pthread_mutex_trylock(&pool->mutex) != 0) {
        sched_yield();
    }
    while ((*counter == value) == leave) {
        pool->has_slept = true;
        pthread_cond_wait(&pool->changed, &pool->mutex);
    }
}

static void wake_and_unlock(Pool *pool) {
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_broadcast(&pool->changed);
}

static void *help(void *argument) {
    Worker *worker = argument;
    Pool *pool = worker->pool;
    for (unsigned seen = 0;;) {
        wait_for(pool, &pool->batch, seen, true);
        seen = pool->batch;
        bool stopping = pool->stopping;
        bool joined = pool->open;
        pool->busy += joined;
        pthread_mutex_unlock(&pool->mutex);
        if (stopping) {
            return NULL;
        }
        if (joined) {
            while (pool->is_spreading) { // a thread that a task started now would be held to one core
                sched_yield();
            }
            file_trace_enter(pool->trace);
            run_tasks(pool, worker->number);
            pthread_mutex_lock(&pool->mutex);
            pool->busy--;
            wake_and_unlock(pool);
        }
    }
}

static void spread_helpers(Pool *pool) {
    pool->core = core_now();
    for (int i = 0; i < pool->worker_count - 1; i++) {
        core_send(pool->helpers[i].thread, pool->helpers[i].number);
    }
}

static void start_helpers(void *context) {
    Pool *pool = context;
    for (int number = 1; number < pool->worker_count; number++) {
        Worker *worker = &pool->helpers[number - 1];
        worker->pool = pool;
        worker->number = number;
        if (pthread_create(&worker->thread, NULL, help, worker) != 0) {
            pool->worker_count = number;
        }
    }
}

Pool *pool_create(int worker_count) {
    int wanted = min_int(worker_count > 0 ? worker_count : system_core_count(), POOL_MOST_WORKERS);
    Pool *pool = calloc(1, sizeof(Pool) + (size_t)(wanted - 1) * sizeof(Worker));
    if (!pool) {
        return NULL;
    }
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->worker_count = wanted;
    system_without_interrupts(start_helpers, pool);
    spread_helpers(pool);
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->mutex);
    pool->stopping = true;
    pool->batch++;
    wake_and_unlock(pool);
    for (int i = 0; i < pool->worker_count - 1; i++) {
        pthread_join(pool->helpers[i].thread, NULL);
    }
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}

int pool_worker_count(const Pool *pool) {
    return pool ? pool->worker_count : 1;
}

void pool_watch(Pool *pool, PoolWatcher watcher, void *context) {
    pool->watcher = watcher;
    pool->watcher_context = context;
}

bool pool_run(Pool *pool, size_t count, PoolTask task, void *context) {
    if (!pool) {
        for (size_t i = 0; i < count; i++) {
            task(context, i, 0);
        }
        return true;
    }
    pthread_mutex_lock(&pool->mutex);
    pool->task = task;
    pool->context = context;
    pool->trace = file_trace_current();
    pool->count = count;
    pool->next = 0;
    pool->open = true;
    pool->batch++;
    pool->is_spreading = pool->has_slept || pool->core != core_now();
    pool->has_slept = false;
    wake_and_unlock(pool);
    if (pool->is_spreading) {
        spread_helpers(pool);
        pool->is_spreading = false;
    }
    run_tasks(pool, 0);
    wait_for(pool, &pool->busy, 0, false);
    pool->open = false; // a helper that arrives late must not join
    pthread_mutex_unlock(&pool->mutex);
    return !pool->cancelled;
}
