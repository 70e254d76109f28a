// Notifications in WebAssembly, from Node's fs.watch.
#include "host/notifier.h"
#include "host/disk.h"
#include "host/wasm/imports.h"

#include <stdlib.h>
#include <string.h>

struct Notifier {
    atomic_int has_notices;
};

Notifier *notifier_open(void) {
    return calloc(1, sizeof(Notifier));
}

void notifier_close(Notifier *notifier) {
    js_unsubscribe(&notifier->has_notices);
    free(notifier);
}

bool notifier_subscribe(Notifier *notifier, const char *folder) {
    Arena arena = {0};
    const char *path = file_resolve(&disk_files, &arena, folder);
    bool has_room = path && js_subscribe(&notifier->has_notices, path);
    arena_free(&arena);
    return has_room;
}

void notifier_read(Notifier *notifier, NoticeVisitor visit, void *context) {
    size_t size = 0;
    char *notices = notifier->has_notices ? js_take_notices(&notifier->has_notices, &size) : NULL;
    for (size_t at = 0; at < size; at += strlen(notices + at + 1) + 2) {
        visit(context, (Notice){NOTICE_CHANGED, 0, notices + at + 1, notices[at] != FILE_REGULAR});
    }
    free(notices);
}

void notifier_wait(Notifier *notifier, int milliseconds) {
    flag_wait(&notifier->has_notices, milliseconds);
}
