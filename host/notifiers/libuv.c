// The notifications of Windows and macOS, through libuv.
//
// Windows cannot rename a folder while anything below it is open, so a watch for each folder would pin them
// all. A folder whose parent is watched gets one watch for its whole tree instead. Any other is watched
// alone, since it is only the one above the art, and may be as large and busy as a home folder.
#include "host/notifier.h"

#include "base/containers.h"
#include "base/path.h"
#include "base/text.h"
#include "host/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

/** The longest that a wait can overlook an interrupt. */
enum { STEP_MILLISECONDS = 50, KEY_SIZE = 40 };

typedef struct Watch {
    uv_fs_event_t handle; /**< First, so that it leads to the watch. */
    struct Watch *next;
    FileId id;
    bool is_tree;
    char path[];
} Watch;

struct Notifier {
    uv_loop_t loop;
    uv_timer_t timer;
    Watch *watches;
    Arena keys;
    TextMap folders; /**< Numbers those that were asked for by their ids, since a name has many spellings. */
    Arena names;
    Notice *notices; /**< libuv hands them over during a wait, and they are kept for the next read. */
    size_t count, capacity;
    bool has_lost_notices;
    bool has_failed;
};

// Folders

static bool find_folder(const char *path, FileId *id) {
    FileInfo info = {0};
    bool is_folder = file_info(&disk_files, path, &info) == 0 && info.kind == FILE_FOLDER;
    *id = info.id;
    return is_folder;
}

static const char *key_of(FileId id, char key[KEY_SIZE]) {
    snprintf(key, KEY_SIZE, "%llx:%llx", (unsigned long long)id.device, (unsigned long long)id.number);
    return key;
}

// TEXT_MAP_MISSING if it has gone, or was not asked for.
static size_t folder_number(const Notifier *notifier, const char *path) {
    FileId id;
    char key[KEY_SIZE];
    return find_folder(path, &id) ? text_map_find(&notifier->folders, key_of(id, key)) : TEXT_MAP_MISSING;
}

static bool number_folder(Notifier *notifier, FileId id) {
    char key[KEY_SIZE];
    if (text_map_find(&notifier->folders, key_of(id, key)) != TEXT_MAP_MISSING) {
        return true;
    }
    const char *kept = arena_text(&notifier->keys, key);
    return kept && text_map_add(&notifier->folders, kept, notifier->folders.count) != TEXT_MAP_MISSING;
}

// Watches

static void free_watch(uv_handle_t *handle) {
    free(handle);
}

static void end_watch(Notifier *notifier, Watch *watch) {
    Watch **link = &notifier->watches;
    while (*link && *link != watch) {
        link = &(*link)->next;
    }
    if (*link) {
        *link = watch->next;
        uv_close((uv_handle_t *)&watch->handle, free_watch);
    }
}

// Neither system tells a watch that its own folder was renamed.
static bool is_in_place(const Watch *watch) {
    FileId id;
    return find_folder(watch->path, &id) && file_id_equal(id, watch->id);
}

// False if memory runs out.
static bool keep_notice(Notifier *notifier, Arena *arena, const char *path, int events) {
    const char *parent = path ? path_parent(arena, path) : NULL;
    if (!parent) {
        return false;
    }
    size_t folder = folder_number(notifier, parent);
    FileKind kind = file_kind(&disk_files, path);
    // Windows says that a folder has changed whenever something in it has.
    if (folder == TEXT_MAP_MISSING || (kind == FILE_FOLDER && !(events & UV_RENAME))) {
        return true;
    }
    Notice notice = {NOTICE_CHANGED, (int)folder, arena_text(&notifier->names, path_name(path)),
                     kind == FILE_FOLDER || kind == FILE_MISSING};
    return notice.name && ARRAY_ADD(NULL, notifier->notices, notifier->count, notifier->capacity, notice);
}

// `name` is the way from the watched folder, or NULL if the system had more to tell than it could hold.
static void take_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    Notifier *notifier = handle->loop->data;
    Watch *watch = (Watch *)handle;
    // When the watched folder itself is removed, Windows repeats its whole path until the watch ends.
    if (status < 0 || (name && path_is_absolute(name))) {
        notifier->has_failed |= is_in_place(watch);
        notifier->has_lost_notices = true;
        end_watch(notifier, watch);
        return;
    }
    Arena arena = {0};
    notifier->has_lost_notices |=
        !name ||
        !keep_notice(notifier, &arena, path_from_system(path_join(&arena, watch->path, name)), events);
    arena_free(&arena);
}

static bool start_watch(Notifier *notifier, const char *path, FileId id, bool is_tree) {
    size_t size = strlen(path) + 1;
    Watch *watch = malloc(sizeof *watch + size);
    if (!watch) {
        return false;
    }
    *watch = (Watch){.next = notifier->watches, .id = id, .is_tree = is_tree};
    memcpy(watch->path, path, size);
    notifier->watches = watch;
    uv_fs_event_init(&notifier->loop, &watch->handle);
    int error = uv_fs_event_start(&watch->handle, take_event, path, is_tree ? UV_FS_EVENT_RECURSIVE : 0);
    if (!error) {
        return true;
    }
    bool has_nothing_to_tell = error == UV_EACCES || error == UV_EPERM || !is_in_place(watch);
    end_watch(notifier, watch);
    return has_nothing_to_tell;
}

// `path` has its links followed, since a tree's watch does not follow them.
static bool watch_folder(Notifier *notifier, const char *path, const char *parent, FileId id) {
    bool is_tree = false;
    Watch *own = NULL;
    for (Watch *watch = notifier->watches; watch; watch = watch->next) {
        size_t length = strlen(watch->path);
        bool is_same = text_equal(path, watch->path);
        if (watch->is_tree && text_starts_with(path, watch->path) && (is_same || path[length] == '/')) {
            return true;
        }
        own = is_same ? watch : own;
        is_tree |= !is_same && text_equal(parent, watch->path);
    }
    if (own && !is_tree) {
        return true;
    }
    bool has_started = start_watch(notifier, path, id, is_tree);
    if (own) {
        end_watch(notifier, own);
    }
    return has_started;
}

// The interface

Notifier *notifier_open(void) {
    Notifier *notifier = calloc(1, sizeof *notifier);
    if (!notifier || uv_loop_init(&notifier->loop) != 0) {
        free(notifier);
        return NULL;
    }
    notifier->loop.data = notifier;
    uv_timer_init(&notifier->loop, &notifier->timer);
    return notifier;
}

void notifier_close(Notifier *notifier) {
    while (notifier->watches) {
        end_watch(notifier, notifier->watches);
    }
    uv_close((uv_handle_t *)&notifier->timer, NULL);
    uv_run(&notifier->loop, UV_RUN_DEFAULT); // until all of them have closed
    uv_loop_close(&notifier->loop);
    text_map_free(&notifier->folders);
    arena_free(&notifier->keys);
    arena_free(&notifier->names);
    free(notifier->notices);
    free(notifier);
}

bool notifier_subscribe(Notifier *notifier, const char *folder) {
    FileId id;
    if (notifier->has_failed || !find_folder(folder, &id)) {
        return !notifier->has_failed;
    }
    Arena arena = {0};
    const char *path = file_resolve(&disk_files, &arena, folder);
    const char *parent = path ? path_parent(&arena, path) : NULL;
    bool is_watched = parent && number_folder(notifier, id) && watch_folder(notifier, path, parent, id);
    arena_free(&arena);
    return is_watched;
}

void notifier_read(Notifier *notifier, NoticeVisitor visit, void *context) {
    for (Watch *watch = notifier->watches, *next = NULL; watch; watch = next) {
        next = watch->next;
        if (!is_in_place(watch)) {
            notifier->has_lost_notices = true;
            end_watch(notifier, watch);
        }
    }
    uv_run(&notifier->loop, UV_RUN_NOWAIT);
    for (size_t i = 0; i < notifier->count; i++) {
        visit(context, notifier->notices[i]);
    }
    if (notifier->has_lost_notices) {
        visit(context, (Notice){.kind = NOTICE_CHANGED, .name = ""});
    }
    notifier->count = 0;
    notifier->has_lost_notices = false;
    arena_free(&notifier->names);
}

static void end_wait(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

void notifier_wait(Notifier *notifier, int milliseconds) {
    if (notifier->count == 0 && !notifier->has_lost_notices) {
        uv_update_time(&notifier->loop);
        uv_timer_start(&notifier->timer, end_wait, (uint64_t)min_int(milliseconds, STEP_MILLISECONDS), 0);
        uv_run(&notifier->loop, UV_RUN_ONCE);
        uv_timer_stop(&notifier->timer);
    }
}
