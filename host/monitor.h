// A lock with a signal, for threads that share state and wait for it to change.
#ifndef INLAY_HOST_MONITOR_H
#define INLAY_HOST_MONITOR_H

typedef struct Monitor Monitor;

/** NULL if memory runs out. */
Monitor *monitor_create(void);
void monitor_destroy(Monitor *monitor);

void monitor_enter(Monitor *monitor);
void monitor_leave(Monitor *monitor);

/** Leaves until it is woken or the time is up, then enters again. It may return early. */
void monitor_wait(Monitor *monitor, int milliseconds);
void monitor_wake_all(Monitor *monitor);

#endif
