// Packs image files that are held in memory, on the program's own task system. inlay touches no disk and
// starts no thread.
#include <inlay.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

// The smallest of task systems: a thread for each task. An engine would pass them to its scheduler.

typedef struct Job {
    pthread_t thread;
    inlay_task task;
    void *argument;
} Job;

static void *run_job(void *job) {
    ((Job *)job)->task(((Job *)job)->argument);
    return NULL;
}

static void *enqueue(void *context, inlay_task task, void *argument) {
    (void)context;
    Job *job = malloc(sizeof *job);
    if (job) {
        *job = (Job){.task = task, .argument = argument};
        if (pthread_create(&job->thread, NULL, run_job, job) == 0) {
            return job;
        }
    }
    free(job);
    return NULL; // the other workers do its share
}

static void finish(void *context, void *job) {
    (void)context;
    pthread_join(((Job *)job)->thread, NULL);
    free(job);
}

// Two TGA files of one pixel, as they might come out of a game's archive.
static const unsigned char gem[] = {0, 0, 2, [12] = 1, 0, 1, 0, 24, 0, 255, 160, 0};
static const unsigned char spark[] = {0, 0, 2, [12] = 1, 0, 1, 0, 24, 0, 0, 200, 255};

static inlay_status pack(inlay_host *host, inlay_log *log) {
    inlay_options *options = inlay_options_create_with(host);
    inlay_build *build = inlay_build_create_with(host);
    inlay_status status = options && build ? INLAY_OK : INLAY_NO_MEMORY;
    status = status ? status : inlay_options_set(options, "input", "sprites", log);
    status = status ? status : inlay_options_set(options, "output", "dist/game", log);
    status = status ? status : inlay_build_run(build, options, log);
    status = status ? status : inlay_build_commit(build, log);
    inlay_build_destroy(build);
    inlay_options_destroy(options);
    return status;
}

int main(void) {
    inlay_log *log = inlay_log_create();
    inlay_host *host = inlay_host_create(NULL);
    if (host) {
        inlay_host_use_tasks(host, &(inlay_tasks){.worker_count = 4, .enqueue = enqueue, .finish = finish});
    }

    inlay_status status = log && host ? INLAY_OK : INLAY_NO_MEMORY;
    status = status ? status : inlay_host_write_file(host, "sprites/gem.tga", gem, sizeof gem, log);
    status = status ? status : inlay_host_write_file(host, "sprites/spark.tga", spark, sizeof spark, log);
    status = status ? status : pack(host, log);
    if (status == INLAY_OK) {
        size_t size = 0;
        const void *data = inlay_host_file(host, "dist/game.json", &size);
        fwrite(data, 1, size, stdout);
    }

    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(log, i)); i++) {
        fprintf(stderr, "%s\n", message->text);
    }
    inlay_host_destroy(host);
    inlay_log_destroy(log);
    return status != INLAY_OK;
}
