#include "host/system.h"
#include "host/threads.h"

#include <stdlib.h>

void condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int milliseconds) {
    int64_t end_ns = system_time_ns() + (int64_t)milliseconds * 1000000;
    struct timespec end = {(time_t)(end_ns / 1000000000), (long)(end_ns % 1000000000)};
    pthread_cond_timedwait(condition, mutex, &end);
}

struct Monitor {
    pthread_mutex_t lock;
    pthread_cond_t signal;
};

Monitor *monitor_create(void) {
    Monitor *monitor = malloc(sizeof *monitor);
    if (monitor) {
        *monitor = (Monitor){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    }
    return monitor;
}

void monitor_destroy(Monitor *monitor) {
    if (monitor) {
        pthread_cond_destroy(&monitor->signal);
        pthread_mutex_destroy(&monitor->lock);
        free(monitor);
    }
}

void monitor_enter(Monitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
}

void monitor_leave(Monitor *monitor) {
    pthread_mutex_unlock(&monitor->lock);
}

void monitor_wait(Monitor *monitor, int milliseconds) {
    condition_wait(&monitor->signal, &monitor->lock, milliseconds);
}

void monitor_wake_all(Monitor *monitor) {
    pthread_cond_broadcast(&monitor->signal);
}
