#include "host/cores.h"

#ifdef __linux__
#include <sched.h>

int core_now(void) {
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
int core_now(void) {
    return -1;
}

void core_send(pthread_t thread, int steps) {
    (void)thread;
    (void)steps;
}
#endif
