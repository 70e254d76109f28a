#include "host/watcher.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "host/system.h"

#include <stdlib.h>
#include <unistd.h>

#ifdef __linux__
#include <poll.h>
#include <sys/inotify.h>
#endif

static const double QUIET_SECONDS = 0.08;
static const double QUIET_AFTER_SAVE_SECONDS = 0.002;
static const double LONGEST_BURST_SECONDS = 1;
static const double POLL_SECONDS = 0.4;

struct Watcher {
    WatchFilter filter;
    Arena arena;
    const char **roots; /**< Each path as given, then with its links followed. */
    size_t root_count;
    uint64_t roots_hash;
    int notifier;    /**< Negative while stamps are compared. */
    uint64_t stamps; /**< The sum of their hashes. */
    double next_poll;
    bool has_changes;
    bool needs_walk; /**< There may be new folders to subscribe to. */
    double first_change, last_change;
    uint64_t only_file; /**< Stands for the one file that all those changes are to; 0 if there is no such. */
    bool is_saved;      /**< That file is there, and its writer has closed it. */
};

typedef struct Walk {
    Watcher *watcher;
    Arena *arena;
    const struct Walk *parent;
    const char *path;
    FileId id;
} Walk;

static void stop_notifier(Watcher *watcher) {
    if (watcher->notifier >= 0) {
        close(watcher->notifier);
    }
    watcher->notifier = -1;
    watcher->is_saved = false;
}

static bool matters(const Watcher *watcher, const char *name, bool is_folder) {
    return name[0] != '.' && (is_folder || !watcher->filter || watcher->filter(name));
}

#ifdef __linux__

static void subscribe(Watcher *watcher, const char *folder) {
    uint32_t events = IN_CREATE | IN_DELETE | IN_MOVE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE_SELF;
    if (watcher->notifier >= 0 && inotify_add_watch(watcher->notifier, folder, events) < 0 &&
        (errno == ENOSPC || errno == ENOMEM)) {
        stop_notifier(watcher); // the system has no more watches to give
    }
}

static bool is_root(const Watcher *watcher, const struct inotify_event *event) {
    for (size_t i = 0; i < watcher->root_count; i++) {
        if (text_equal(event->name, path_name(watcher->roots[i]))) {
            return true;
        }
    }
    return false;
}

static bool event_matters(const Watcher *watcher, const struct inotify_event *event) {
    return !event->len || matters(watcher, event->name, event->mask & IN_ISDIR) || is_root(watcher, event);
}

static void note_event(Watcher *watcher, const struct inotify_event *event, bool is_first) {
    bool is_file = event->len && !(event->mask & IN_ISDIR);
    uint64_t file = is_file ? hash_bytes(event->name, strlen(event->name), (uint64_t)event->wd) : 0;
    watcher->only_file = is_first || file == watcher->only_file ? file : 0;
    bool was_saved = !is_first && watcher->is_saved && (event->mask & IN_ATTRIB);
    watcher->is_saved = watcher->only_file && (was_saved || (event->mask & (IN_CLOSE_WRITE | IN_MOVED_TO)));
    watcher->needs_walk |= !is_file || is_root(watcher, event);
}

static bool read_notifications(Watcher *watcher) {
    _Alignas(struct inotify_event) char events[16384];
    bool has_changes = false;
    for (ssize_t size = 0; (size = read(watcher->notifier, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            if (event_matters(watcher, event)) {
                note_event(watcher, event, !has_changes && !watcher->has_changes);
                has_changes = true;
            }
            at += sizeof *event + event->len;
        }
    }
    return has_changes;
}

#else

static void subscribe(Watcher *watcher, const char *folder) {
    (void)watcher;
    (void)folder;
}

static bool read_notifications(const Watcher *watcher) {
    (void)watcher;
    return false;
}

#endif

static void walk_path(Walk walk);

static bool visit_entry(void *context, const char *name, FileKind kind) {
    Walk *folder = context;
    bool is_folder = kind == FILE_FOLDER;
    if ((is_folder || folder->watcher->notifier < 0) && matters(folder->watcher, name, is_folder)) {
        walk_path(
            (Walk){folder->watcher, folder->arena, folder, path_join(folder->arena, folder->path, name)});
    }
    return true;
}

// Subscribes to each folder, and adds up the stamps of the files that it comes to.
static void walk_path(Walk walk) {
    FileInfo info;
    if (!walk.path || file_info(&disk_files, walk.path, &info) != 0) {
        return;
    }
    if (info.kind != FILE_FOLDER) {
        uint64_t stamp[] = {info.id.number, info.size, (uint64_t)info.changed_ns};
        walk.watcher->stamps += hash_bytes(stamp, sizeof stamp, hash_text(walk.path));
        return;
    }
    walk.id = info.id;
    for (const Walk *above = walk.parent; above; above = above->parent) {
        if (file_id_equal(above->id, walk.id)) {
            return;
        }
    }
    walk.watcher->stamps += hash_text(walk.path);
    subscribe(walk.watcher, walk.path);
    folder_list(&disk_files, walk.path, visit_entry, &walk);
}

// A root is watched from the nearest folder above it, since saving often puts a new file in its place.
static void walk_roots(Watcher *watcher) {
    Arena arena = {0};
    watcher->stamps = 0;
    for (size_t i = 0; i < watcher->root_count; i++) {
        const char *above = path_parent(&arena, watcher->roots[i]);
        while (above && strlen(above) > 1 && file_kind(&disk_files, above) == FILE_MISSING) {
            above = path_parent(&arena, above);
        }
        subscribe(watcher, above && *above ? above : ".");
        if (i % 2 == 1) {
            walk_path((Walk){watcher, &arena, NULL, watcher->roots[i]});
        }
    }
    arena_free(&arena);
}

Watcher *watcher_create(WatchFilter filter) {
    Watcher *watcher = malloc(sizeof *watcher);
    if (watcher) {
        *watcher = (Watcher){.filter = filter, .notifier = -1};
    }
    return watcher;
}

void watcher_destroy(Watcher *watcher) {
    if (watcher) {
        stop_notifier(watcher);
        arena_free(&watcher->arena);
        free(watcher);
    }
}

bool watcher_watch(Watcher *watcher, const char *const *paths, size_t count) {
    arena_free(&watcher->arena);
    watcher->root_count = 0;
    watcher->roots = ARENA_ARRAY(&watcher->arena, const char *, 2 * count);
    uint64_t hash = 1;
    for (size_t i = 0; watcher->roots && i < count; i++) {
        const char *given = arena_text(&watcher->arena, paths[i]);
        const char *resolved = file_resolve(&disk_files, &watcher->arena, paths[i]);
        if (!given || !resolved) {
            return false;
        }
        watcher->roots[watcher->root_count++] = given;
        watcher->roots[watcher->root_count++] = resolved;
        hash = hash_bytes(resolved, strlen(resolved), hash);
    }
    if (hash != watcher->roots_hash) {
        stop_notifier(watcher);
#ifdef __linux__
        const char *way = system_variable("INLAY_WATCH");
        watcher->notifier = way && text_equal(way, "poll") ? -1 : inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
#endif
        watcher->roots_hash = hash;
        walk_roots(watcher);
    }
    return watcher->roots != NULL;
}

uint64_t watcher_roots_hash(const Watcher *watcher) {
    return watcher->roots_hash;
}

static bool stamps_have_changed(Watcher *watcher, double now) {
    if (now < watcher->next_poll) {
        return false;
    }
    uint64_t before = watcher->stamps;
    walk_roots(watcher);
    // However many files there are, this takes at most a tenth of the time.
    watcher->next_poll = now + POLL_SECONDS + 10 * (system_seconds() - now);
    return watcher->stamps != before;
}

static double quiet_seconds(const Watcher *watcher) {
    return watcher->is_saved ? QUIET_AFTER_SAVE_SECONDS : QUIET_SECONDS;
}

bool watcher_has_changed(Watcher *watcher) {
    double now = system_seconds();
    if (watcher->notifier >= 0 ? read_notifications(watcher) : stamps_have_changed(watcher, now)) {
        watcher->first_change = watcher->has_changes ? watcher->first_change : now;
        watcher->last_change = now;
        watcher->has_changes = true;
    }
    if (!watcher->has_changes || (now - watcher->last_change < quiet_seconds(watcher) &&
                                  now - watcher->first_change < LONGEST_BURST_SECONDS)) {
        return false;
    }
    watcher->has_changes = false;
    if (watcher->needs_walk || watcher->notifier < 0) {
        watcher->needs_walk = false;
        walk_roots(watcher);
    }
    return true;
}

void watcher_wait(const Watcher *watcher, int milliseconds) {
    if (watcher->has_changes) {
        double left = watcher->last_change + quiet_seconds(watcher) - system_seconds();
        milliseconds = min_int(milliseconds, left > 0 ? (int)(left * 1000) + 1 : 0);
    }
#ifdef __linux__
    if (watcher->notifier >= 0) {
        poll(&(struct pollfd){watcher->notifier, POLLIN}, 1, milliseconds);
        return;
    }
#endif
    process_sleep(milliseconds);
}
