// What every stage works with, whatever it reads and makes.
#ifndef INLAY_PIPELINE_PLAN_WORK_H
#define INLAY_PIPELINE_PLAN_WORK_H

#include "base/log.h"
#include "base/memory.h"
#include "base/pool.h"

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

#endif
