// Linux's notifications. Unlike libuv's, they tell when a file has been closed.
#include "host/notifier.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

struct Notifier {
    int descriptor;
};

Notifier *notifier_open(void) {
    Notifier *notifier = malloc(sizeof *notifier);
    if (notifier && (notifier->descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) < 0) {
        free(notifier);
        return NULL;
    }
    return notifier;
}

void notifier_close(Notifier *notifier) {
    close(notifier->descriptor);
    free(notifier);
}

bool notifier_subscribe(Notifier *notifier, const char *folder) {
    uint32_t events = IN_CREATE | IN_DELETE | IN_MOVE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE_SELF;
    return inotify_add_watch(notifier->descriptor, folder, events) >= 0 ||
           (errno != ENOSPC && errno != ENOMEM);
}

void notifier_read(Notifier *notifier, NoticeVisitor visit, void *context) {
    _Alignas(struct inotify_event) char events[16384];
    for (ssize_t size = 0; (size = read(notifier->descriptor, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            NoticeKind kind = event->mask & (IN_CLOSE_WRITE | IN_MOVED_TO) ? NOTICE_SAVED
                              : event->mask & IN_ATTRIB                    ? NOTICE_ATTRIBUTES
                                                                           : NOTICE_CHANGED;
            visit(context, (Notice){kind, event->wd, event->len ? event->name : "", event->mask & IN_ISDIR});
            at += sizeof *event + event->len;
        }
    }
}

void notifier_wait(Notifier *notifier, int milliseconds) {
    poll(&(struct pollfd){notifier->descriptor, POLLIN}, 1, milliseconds);
}
