#include "host/threads.h"
#include "host/system.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

// Cores

#ifdef __linux__
static int core_now(void) {
    return sched_getcpu();
}

void core_send(pthread_t thread, int steps) {
    cpu_set_t allowed;
    int core = core_now();
    if (core < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0 || steps >= CPU_COUNT(&allowed)) {
        return;
    }
    while (steps > 0) {
        core = (core + 1) % CPU_SETSIZE;
        steps -= CPU_ISSET(core, &allowed) != 0;
    }
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    CPU_SET(core, &chosen);
    if (pthread_setaffinity_np(thread, sizeof chosen, &chosen) == 0) {
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
    }
}
#else
static int core_now(void) {
    return -1;
}

void core_send(pthread_t thread, int steps) {
    (void)thread;
    (void)steps;
}
#endif

// The threads of pools

// As glibc gives. macOS would give 512 kB, and musl 128 kB.
enum { STACK_BYTES = 8 << 20 };

static bool start_with_large_stack(pthread_t *thread, void *(*work)(void *context), void *context) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    bool has_started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                       pthread_create(thread, &attributes, work, context) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

// Waking a sleeping core takes longer than most gaps between batches, so a thread stays awake this long.
static const double SECONDS_AWAKE = 0.002;

typedef struct Team Team;

typedef struct Worker {
    Team *team;
    pthread_t thread;
    int number;
} Worker;

/** The threads of one pool. Worker 0 is the thread that uses the pool, and the others are its helpers. */
struct Team {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    WorkerJob job;
    void *context;
    atomic_uint batch; // counts up as each opens
    atomic_uint busy;  // helpers inside the open batch
    atomic_bool is_spreading;
    bool open, stopping, has_slept; // guarded by the mutex
    int core;                       // of worker 0, when the helpers were last spread
    int worker_count;
    Worker helpers[];
};

// Returns with the mutex held, once `counter` has reached `value`, or has left it if `leave` is set.
static void wait_for(Team *team, const atomic_uint *counter, unsigned value, bool leave) {
    double deadline = system_seconds() + SECONDS_AWAKE;
    while ((*counter == value) == leave && system_seconds() < deadline) {
        sched_yield();
    }
    while (pthread_mutex_trylock(&team->mutex) != 0) {
        sched_yield();
    }
    while ((*counter == value) == leave) {
        team->has_slept = true;
        pthread_cond_wait(&team->changed, &team->mutex);
    }
}

static void wake_and_unlock(Team *team) {
    pthread_mutex_unlock(&team->mutex);
    pthread_cond_broadcast(&team->changed);
}

static void *help(void *argument) {
    Worker *worker = argument;
    Team *team = worker->team;
    for (unsigned seen = 0;;) {
        wait_for(team, &team->batch, seen, true);
        seen = team->batch;
        bool stopping = team->stopping;
        bool joined = team->open;
        team->busy += joined;
        pthread_mutex_unlock(&team->mutex);
        if (stopping) {
            return NULL;
        }
        if (joined) {
            while (team->is_spreading) { // a thread that a task started now would be held to one core
                sched_yield();
            }
            team->job(team->context, worker->number);
            pthread_mutex_lock(&team->mutex);
            team->busy--;
            wake_and_unlock(team);
        }
    }
}

static void spread_helpers(Team *team) {
    team->core = core_now();
    for (int i = 0; i < team->worker_count - 1; i++) {
        core_send(team->helpers[i].thread, team->helpers[i].number);
    }
}

static bool start_helper(Worker *worker) {
#ifdef _WIN32 // the exe reserves a large stack for every thread, and asking for one would also commit it
    return pthread_create(&worker->thread, NULL, help, worker) == 0;
#else
    return start_with_large_stack(&worker->thread, help, worker);
#endif
}

static void start_helpers(void *context) {
    Team *team = context;
    for (int number = 1; number < team->worker_count; number++) {
        Worker *worker = &team->helpers[number - 1];
        worker->team = team;
        worker->number = number;
        if (!start_helper(worker)) {
            team->worker_count = number;
        }
    }
}

static int count_cores(const Workers *workers) {
    (void)workers;
    return system_core_count();
}

// Threads that the system refuses are done without.
static void *open_team(const Workers *workers, int *count) {
    (void)workers;
    Team *team = calloc(1, sizeof(Team) + (size_t)(*count - 1) * sizeof(Worker));
    if (!team) {
        return NULL;
    }
    pthread_mutex_init(&team->mutex, NULL);
    pthread_cond_init(&team->changed, NULL);
    team->worker_count = *count;
    system_without_interrupts(start_helpers, team);
    spread_helpers(team);
    *count = team->worker_count;
    return team;
}

static void run_team(void *context, WorkerJob job, void *job_context) {
    Team *team = context;
    pthread_mutex_lock(&team->mutex);
    team->job = job;
    team->context = job_context;
    team->open = true;
    team->batch++;
    team->is_spreading = team->has_slept || team->core != core_now();
    team->has_slept = false;
    wake_and_unlock(team);
    if (team->is_spreading) {
        spread_helpers(team);
        team->is_spreading = false;
    }
    job(job_context, 0);
    wait_for(team, &team->busy, 0, false);
    team->open = false; // a helper that arrives late must not join
    pthread_mutex_unlock(&team->mutex);
}

static void close_team(void *context) {
    Team *team = context;
    pthread_mutex_lock(&team->mutex);
    team->stopping = true;
    team->batch++;
    wake_and_unlock(team);
    for (int i = 0; i < team->worker_count - 1; i++) {
        pthread_join(team->helpers[i].thread, NULL);
    }
    pthread_cond_destroy(&team->changed);
    pthread_mutex_destroy(&team->mutex);
    free(team);
}

const Workers system_workers = {count_cores, open_team, run_team, close_team, .can_nest = true};

// Large stacks

bool run_on_large_stack(void *(*work)(void *context), void *context) {
    pthread_t thread;
    bool has_started = start_with_large_stack(&thread, work, context);
    if (has_started) {
        pthread_join(thread, NULL);
    }
    return has_started;
}
