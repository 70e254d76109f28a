#include "host/system.h"

#include <time.h>

static int64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

double system_seconds(void) {
    return (double)read_clock(CLOCK_MONOTONIC) * 1e-9;
}

int64_t system_time_ns(void) {
    return read_clock(CLOCK_REALTIME);
}
