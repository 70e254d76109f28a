// Noticing that files change: by the system's notifications where it has them, and otherwise by comparing
// stamps. INLAY_WATCH=poll asks for the second, which network drives need.
#ifndef INLAY_HOST_WATCHER_H
#define INLAY_HOST_WATCHER_H

#include "base/common.h"

typedef struct Watcher Watcher;

/** Whether a file of this name, in a watched folder, matters. */
typedef bool (*WatchFilter)(const char *name);

/** NULL if memory runs out. With no filter, every file that is not hidden matters. */
Watcher *watcher_create(WatchFilter filter);
void watcher_destroy(Watcher *watcher);

/**
 * Watches these files, and these folders with all below them, in place of any before. They need not exist.
 * Call it before reading them, so that no change is missed. False if memory runs out.
 */
bool watcher_watch(Watcher *watcher, const char *const *paths, size_t count);

/** Changes when watcher_watch starts afresh, which forgets any change that was not yet reported. */
uint64_t watcher_roots_hash(const Watcher *watcher);

/**
 * Whether something has changed since this was last true. It holds back until a burst of changes ends, so
 * that a file is seldom read half saved; one file that has been saved and closed is reported at once. It
 * never waits: call it many times a second.
 */
bool watcher_has_changed(Watcher *watcher);

/** Returns when there may be a change, at an interrupt, or when the time is up. */
void watcher_wait(const Watcher *watcher, int milliseconds);

#endif
