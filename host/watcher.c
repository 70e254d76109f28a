#include "host/watcher.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "host/notifier.h"
#include "host/system.h"

#include <stdlib.h>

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
    Notifier *notifier; /**< NULL while stamps are compared. */
    uint64_t stamps;    /**< The sum of their hashes. */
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
    if (watcher->notifier) {
        notifier_close(watcher->notifier);
    }
    watcher->notifier = NULL;
    watcher->is_saved = false;
}

static bool matters(const Watcher *watcher, const char *name, bool is_folder) {
    return name[0] != '.' && (is_folder || !watcher->filter || watcher->filter(name));
}

static void subscribe(Watcher *watcher, const char *folder) {
    if (watcher->notifier && !notifier_subscribe(watcher->notifier, folder)) {
        stop_notifier(watcher);
    }
}

static bool is_root(const Watcher *watcher, const char *name) {
    for (size_t i = 0; i < watcher->root_count; i++) {
        if (text_equal(name, path_name(watcher->roots[i]))) {
            return true;
        }
    }
    return false;
}

typedef struct Reading {
    Watcher *watcher;
    bool has_changes;
} Reading;

static void take_notice(void *context, Notice notice) {
    Reading *reading = context;
    Watcher *watcher = reading->watcher;
    if (*notice.name && !matters(watcher, notice.name, notice.is_folder) && !is_root(watcher, notice.name)) {
        return;
    }
    bool is_first = !reading->has_changes && !watcher->has_changes;
    bool is_file = *notice.name && !notice.is_folder;
    uint64_t file = is_file ? hash_bytes(notice.name, strlen(notice.name), (uint64_t)notice.folder) : 0;
    watcher->only_file = is_first || file == watcher->only_file ? file : 0;
    bool was_saved = !is_first && watcher->is_saved && notice.kind == NOTICE_ATTRIBUTES;
    watcher->is_saved = watcher->only_file && (was_saved || notice.kind == NOTICE_SAVED);
    watcher->needs_walk |= !is_file || is_root(watcher, notice.name);
    reading->has_changes = true;
}

static bool read_notifications(Watcher *watcher) {
    Reading reading = {watcher};
    notifier_read(watcher->notifier, take_notice, &reading);
    return reading.has_changes;
}

static void walk_path(Walk walk);

static bool visit_entry(void *context, const char *name, FileKind kind) {
    Walk *folder = context;
    bool is_folder = kind == FILE_FOLDER;
    if ((is_folder || !folder->watcher->notifier) && matters(folder->watcher, name, is_folder)) {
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
        *watcher = (Watcher){.filter = filter};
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
        const char *way = system_variable("INLAY_WATCH");
        watcher->notifier = way && text_equal(way, "poll") ? NULL : notifier_open();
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
    if (watcher->notifier ? read_notifications(watcher) : stamps_have_changed(watcher, now)) {
        watcher->first_change = watcher->has_changes ? watcher->first_change : now;
        watcher->last_change = now;
        watcher->has_changes = true;
    }
    if (!watcher->has_changes || (now - watcher->last_change < quiet_seconds(watcher) &&
                                  now - watcher->first_change < LONGEST_BURST_SECONDS)) {
        return false;
    }
    watcher->has_changes = false;
    if (watcher->needs_walk || !watcher->notifier) {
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
    if (watcher->notifier) {
        notifier_wait(watcher->notifier, milliseconds);
    } else {
        process_sleep(milliseconds);
    }
}
