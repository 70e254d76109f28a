// What every stage works with, whatever it reads and makes.
#ifndef INLAY_PIPELINE_PLAN_WORK_H
#define INLAY_PIPELINE_PLAN_WORK_H

#include "base/log.h"
#include "base/memory.h"
#include "base/pool.h"

#include <stdatomic.h>

/** The arenas last as long as the results do; the pool and the log only while the stages run. */
typedef struct Work {
    Arena *arena;
    Arena *worker_arenas; /**< One for each of the pool's workers. */
    int worker_count;
    Pool *pool;
    inlay_log *log;
} Work;

static inline inlay_status work_run(const Work *work, size_t count, PoolTask task, void *context) {
    return pool_run(work->pool, count, task, context) ? INLAY_OK : INLAY_CANCELLED;
}

/** As a PoolTask, but it gives false if memory runs out. */
typedef bool (*FallibleTask)(void *context, size_t index, int worker);

typedef struct FallibleJob {
    FallibleTask task;
    void *context;
    atomic_bool lacks_memory;
} FallibleJob;

static inline void run_fallible_task(void *context, size_t index, int worker) {
    FallibleJob *job = context;
    if (!job->task(job->context, index, worker)) {
        job->lacks_memory = true;
    }
}

/** As work_run, and it reports a lack of memory in any task. */
static inline inlay_status work_try(const Work *work, size_t count, FallibleTask task, void *context) {
    FallibleJob job = {task, context};
    inlay_status status = work_run(work, count, run_fallible_task, &job);
    return status || !job.lacks_memory ? status : log_no_memory(work->log);
}

#endif
