// The threads of pools in WebAssembly. A thread takes as long to start as a small pack takes in all, so
// threads last for good, serve every pool, and are never waited for unless they have taken work.
#include "host/threads.h"
#include "host/system.h"
#include "host/wasm/imports.h"

#include <stdlib.h>

enum { STACK_BYTES = 4 << 20, CRASH_CHECK_MS = 200 };

// A thread is worth starting once a batch promises to outlast its start, or the run has been long anyway.
// The first tasks say little, since their code is compiled as they run.
static const double SECONDS_TO_JUDGE = 0.015;
static const double SECONDS_WORTH_HELP = 0.1;

typedef struct Team {
    WorkerJob job;
    void *context;
    int worker_count;
    int joined; /**< How many have come to the open batch, with worker 0. */
    int busy;   /**< Helpers that are still in it. */
    double opened;
    struct Team *next;
} Team;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t batch_opened = PTHREAD_COND_INITIALIZER;
static pthread_cond_t helper_left = PTHREAD_COND_INITIALIZER;
static Team *open_teams;
static atomic_int helper_count, wanted_helpers;
static _Atomic double first_opened;
static atomic_bool has_crashed;

bool thread_start(void *(*work)(void *context), void *context) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    return pthread_create(&thread, &attributes, work, context) == 0;
}

bool run_on_large_stack(void *(*work)(void *context), void *context) {
    work(context);
    return true;
}

/** Called after a trap on another thread, whose work will never end. */
void EXPORTED(threads_note_crash)(void);
void threads_note_crash(void) {
    has_crashed = true;
}

static void *help(void *unused);

// Each new helper starts two more, so that no thread spends long on that.
static void add_helper(void) {
    pthread_mutex_lock(&mutex);
    bool is_wanted = helper_count < wanted_helpers;
    helper_count += is_wanted;
    pthread_mutex_unlock(&mutex);
    if (is_wanted) {
        thread_start(help, NULL); // one that the system refuses is done without
    }
}

static void *help(void *unused) {
    (void)unused;
    add_helper();
    add_helper();
    pthread_mutex_lock(&mutex);
    for (;;) {
        Team *team = open_teams;
        while (team && team->joined == team->worker_count) {
            team = team->next;
        }
        if (!team) {
            pthread_cond_wait(&batch_opened, &mutex);
            continue;
        }
        int worker = team->joined++;
        team->busy++;
        pthread_mutex_unlock(&mutex);
        team->job(team->context, worker);
        pthread_mutex_lock(&mutex);
        team->busy--;
        pthread_cond_broadcast(&helper_left);
    }
    return NULL;
}

/** For a browser, where only the first thread can start others. */
void EXPORTED(threads_start_all)(int count);
void threads_start_all(int count) {
    helper_count = POOL_MOST_WORKERS; // so no pool asks for more
    for (int i = 0; i < count; i++) {
        thread_start(help, NULL);
    }
}

static int count_cores(const Workers *workers) {
    (void)workers;
    return system_core_count();
}

// NOLINTNEXTLINE(readability-non-const-parameter): other Workers lower it
static void *open_team(const Workers *workers, int *count) {
    (void)workers;
    Team *team = calloc(1, sizeof *team);
    if (team) {
        team->worker_count = *count;
        pthread_mutex_lock(&mutex);
        wanted_helpers = max_int(wanted_helpers, *count - 1);
        first_opened = first_opened ? first_opened : system_seconds();
        pthread_mutex_unlock(&mutex);
    }
    return team;
}

static void note_work(void *opened, size_t done, size_t total) {
    if (helper_count >= wanted_helpers) {
        return;
    }
    double now = system_seconds();
    double spent = now - ((const Team *)opened)->opened;
    double left = spent > SECONDS_TO_JUDGE && done ? spent * (double)(total - done) / (double)done : 0;
    if (left > SECONDS_WORTH_HELP || now - first_opened > SECONDS_WORTH_HELP) {
        add_helper();
    }
}

static void run_team(void *opened, WorkerJob job, void *context) {
    Team *team = opened;
    pthread_mutex_lock(&mutex);
    *team =
        (Team){job, context, team->worker_count, .joined = 1, .opened = system_seconds(), .next = open_teams};
    open_teams = team;
    pthread_mutex_unlock(&mutex);
    pthread_cond_broadcast(&batch_opened);
    job(context, 0);
    pthread_mutex_lock(&mutex);
    Team **link = &open_teams;
    while (*link != team) {
        link = &(*link)->next;
    }
    *link = team->next;
    while (team->busy > 0) {
        if (has_crashed) {
            abort();
        }
        condition_wait(&helper_left, &mutex, CRASH_CHECK_MS);
    }
    pthread_mutex_unlock(&mutex);
}

const Workers system_workers = {count_cores, open_team, run_team, free, .can_nest = true, note_work};
