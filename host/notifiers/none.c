// For a build with no notifications, in which the watcher compares stamps.
#include "host/notifier.h"

Notifier *notifier_open(void) {
    return NULL;
}

void notifier_close(Notifier *notifier) {
    (void)notifier;
}

bool notifier_subscribe(Notifier *notifier, const char *folder) {
    (void)notifier;
    (void)folder;
    return false;
}

void notifier_read(Notifier *notifier, NoticeVisitor visit, void *context) {
    (void)notifier;
    (void)visit;
    (void)context;
}

void notifier_wait(Notifier *notifier, int milliseconds) {
    (void)notifier;
    (void)milliseconds;
}
