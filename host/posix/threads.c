#include "host/system.h"

#include "base/hash.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

int system_core_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return max_int(CPU_COUNT(&allowed), 1);
    }
#endif
    return max_int((int)sysconf(_SC_NPROCESSORS_ONLN), 1);
}

bool system_process_is_running(long id) {
    return kill((pid_t)id, 0) == 0 || errno != ESRCH;
}

uint32_t system_machine_id(void) {
    char names[512] = {0};
    gethostname(names, sizeof names / 2);
    ssize_t length = readlink("/proc/self/ns/pid", names + sizeof names / 2, sizeof names / 2);
    return (uint32_t)hash_bytes(names, sizeof names, length > 0);
}

void system_without_interrupts(void (*work)(void *context), void *context) {
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        sigaddset(&held, interrupts[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, &before);
    work(context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
