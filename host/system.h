// The machine and the process that inlay runs in.
#ifndef INLAY_HOST_SYSTEM_H
#define INLAY_HOST_SYSTEM_H

#include "base/host.h"
#include "host/disk.h"

/** The disk, threads of our own, the clock and the environment. */
extern const Host system_host;
extern const Workers system_workers;

/** The cores that this process may use. */
int system_core_count(void);

/** A steady clock, for measuring. */
double system_seconds(void);

/** Nanoseconds since 1970, as in file stamps. */
int64_t system_time_ns(void);

long system_process_id(void);
bool system_process_is_running(long id);

/** Differs between machines, and between containers that number their processes apart. */
uint32_t system_machine_id(void);

/** Runs `work` with interrupts, such as Ctrl+C, put off. Threads that it starts never get any. */
void system_without_interrupts(void (*work)(void *context), void *context);

/** The value of an environment variable, or NULL. */
const char *system_variable(const char *name);

#endif
