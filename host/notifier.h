// The system's notifications of changes in folders. One file of host/notifiers/, or the host's own, defines
// these.
#ifndef INLAY_HOST_NOTIFIER_H
#define INLAY_HOST_NOTIFIER_H

#include "base/common.h"

typedef struct Notifier Notifier;

typedef enum NoticeKind {
    NOTICE_CHANGED,
    NOTICE_SAVED, /**< The file is whole: its writer has closed it. Not every system can tell. */
    NOTICE_ATTRIBUTES
} NoticeKind;

typedef struct Notice {
    NoticeKind kind;
    int folder;       /**< A number for the folder that it is in. */
    const char *name; /**< "" if it is about that folder itself, or if notices were lost. */
    bool is_folder;   /**< Also if it has gone, and the system does not say what it was. */
} Notice;

typedef void (*NoticeVisitor)(void *context, Notice notice);

/** NULL if the system gives no notifications. */
Notifier *notifier_open(void);
void notifier_close(Notifier *notifier);

/**
 * Asks for notices of what is directly in a folder. That need not exist, and may be asked for again. False if
 * the system can watch no more.
 */
bool notifier_subscribe(Notifier *notifier, const char *folder);

/** Visits the notices that have come. It never waits. */
void notifier_read(Notifier *notifier, NoticeVisitor visit, void *context);

/** Returns when there may be a notice, at an interrupt, or when the time is up. */
void notifier_wait(Notifier *notifier, int milliseconds);

#endif
