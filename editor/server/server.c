// Carrying requests to the editor one at a time, serving the page, and telling both of changes on disk.
#include "editor/server/server.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/file_kinds.h"
#include "editor/server/http.h"
#include "editor/server/watching.h"
#include "editor/server/web_files.h"
#include "host/system.h"
#include "host/threads.h"
#include "host/watcher.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { TICK_MS = 25, HEARTBEAT_MS = 500 };

/** Long enough for a page to be reloaded. */
static const double LINGER_SECONDS = 5;

/** Notices changes on disk to what the atlases are made from. */
typedef struct Watching {
    Monitor *lock;
    Watcher *project, *art;
    Watcher *others; /**< What else the build read: Lua exporters, the pages of an atlas, a lock. */
    PathList other_paths;
    uint64_t reads_hash; /**< Stands for the list that those were picked from; 0 to pick again. */
    Arena arena;
} Watching;

struct Server {
    HttpAddresses addresses;
    Arena arena;
    Watching watching;

    Monitor *editor_lock;
    Editor *editor;
    atomic_int waiting_changes; /**< How many wait for that lock. */
    atomic_int cancelled_job;

    Monitor *events_lock; /**< Guards the rest. */
    int64_t revision;
    int stream_count;
    double last_seen; /**< When a stream last ended; 0 before that. */
};

static bool should_stop(void *context, int job, bool may_yield) {
    Server *server = context;
    return process_was_interrupted() || (job != 0 && job == server->cancelled_job) ||
           (may_yield && server->waiting_changes > 0);
}

static void cancel(void *context, int job) {
    ((Server *)context)->cancelled_job = job;
}

static void watch_inputs(void *context, const char *project_path, inlay_project *project) {
    Watching *watching = &((Server *)context)->watching;
    PathList inputs = {0};
    for (size_t i = 0; inlay_project_options(project, i); i++) {
        watch_list_add_inputs(&inputs, inlay_project_options(project, i));
    }
    monitor_enter(watching->lock);
    watcher_watch(watching->project, &project_path, 1);
    watcher_watch(watching->art, inputs.items, inputs.count);
    monitor_leave(watching->lock);
    free(inputs.items);
}

static uint64_t hash_reads(const inlay_build *build, const PathList *inputs) {
    uint64_t sum = 1;
    for (size_t i = 0; inlay_build_input(build, i); i++) {
        sum += hash_text(inlay_build_input(build, i));
    }
    for (size_t i = 0; i < inputs->count; i++) {
        sum += ~hash_text(inputs->items[i]);
    }
    return sum;
}

// Sorting them out asks the disk about every sprite, so it waits until the build reads other files.
static void list_others(Watching *watching, const inlay_build *build, const PathList *inputs) {
    uint64_t reads_hash = hash_reads(build, inputs);
    if (reads_hash == watching->reads_hash) {
        return;
    }
    PathList *others = &watching->other_paths;
    *others = (PathList){.items = others->items, .capacity = others->capacity};
    arena_free(&watching->arena);
    const char *path = NULL;
    for (size_t i = 0; (path = inlay_build_input(build, i)); i++) {
        if (!watch_list_covers(inputs, path)) {
            path_list_add(others, arena_text(&watching->arena, path));
        }
    }
    others->count = texts_sort_unique(others->items, others->count);
    watching->reads_hash = others->failed ? 0 : reads_hash;
}

static bool watch_others(void *context, const inlay_build *build, const inlay_options *options,
                         uint64_t *stamp) {
    Watching *watching = &((Server *)context)->watching;
    PathList inputs = {0};
    const PathList *others = &watching->other_paths;
    watch_list_add_inputs(&inputs, options);
    monitor_enter(watching->lock);
    list_others(watching, build, &inputs);
    *stamp = 0;
    for (size_t i = 0; others->items && i < others->count; i++) {
        *stamp += watch_stamp(others->items[i]);
    }
    uint64_t before = watcher_roots_hash(watching->others);
    watcher_watch(watching->others, others->items, others->count);
    bool are_new = others->count > 0 && watcher_roots_hash(watching->others) != before;
    monitor_leave(watching->lock);
    free(inputs.items);
    return are_new;
}

static ChangedFiles watching_poll(Watching *watching) {
    monitor_enter(watching->lock);
    ChangedFiles changed = {watcher_has_changed(watching->project), watcher_has_changed(watching->art),
                            watcher_has_changed(watching->others)};
    if (changed.art) { // a file may have become a link
        watching->reads_hash = 0;
    }
    monitor_leave(watching->lock);
    return changed;
}

static void lock_editor(Server *server, bool is_change) {
    server->waiting_changes += is_change;
    monitor_enter(server->editor_lock);
    server->waiting_changes -= is_change;
}

static void unlock_editor(Server *server) {
    monitor_enter(server->events_lock);
    if (server->revision != editor_revision(server->editor)) {
        server->revision = editor_revision(server->editor);
        monitor_wake_all(server->events_lock);
    }
    monitor_leave(server->events_lock);
    monitor_leave(server->editor_lock);
}

typedef struct Call {
    Editor *editor;
    HttpExchange *exchange;
} Call;

static void *make_call(void *context) {
    const Call *call = context;
    call->exchange->response = editor_answer(call->editor, &call->exchange->request);
    return NULL;
}

static inlay_status ask_editor(Server *server, HttpExchange *exchange) {
    Call call = {server->editor, exchange};
    RouteNeeds needs = editor_route_needs(exchange->request.method, exchange->request.path);
    inlay_status status = needs.most_body_bytes ? http_read_body(exchange, needs.most_body_bytes) : INLAY_OK;
    if (status == INLAY_OK && needs.is_exclusive) {
        lock_editor(server, text_equal(exchange->request.method, "POST"));
        // civetweb's threads have stacks of 100 kB, which is too little for a build.
        status = run_on_large_stack(make_call, &call) ? INLAY_OK : log_no_memory(exchange->log);
        unlock_editor(server);
    } else if (status == INLAY_OK) {
        make_call(&call);
    }
    return status;
}

// Only writing shows that the other end has gone, so a comment is sent when nothing has changed.
static inlay_status stream_events(Server *server, HttpExchange *exchange) {
    monitor_enter(server->events_lock);
    bool is_open = ++server->stream_count <= HTTP_MOST_STREAMS;
    for (int64_t told = -1; is_open;) {
        char event[48] = ":\n\n";
        if (told != server->revision) {
            told = server->revision;
            snprintf(event, sizeof event, "data: {\"revision\":%" PRId64 "}\n\n", told);
        }
        monitor_leave(server->events_lock);
        is_open = http_stream(exchange, event);
        monitor_enter(server->events_lock);
        if (is_open && told == server->revision) {
            monitor_wait(server->events_lock, HEARTBEAT_MS);
        }
    }
    server->stream_count--;
    server->last_seen = system_seconds();
    monitor_leave(server->events_lock);
    return exchange->is_answered ? INLAY_OK
                                 : log_error(exchange->log, EDITOR_CONFLICT, NOWHERE,
                                             "too many windows show this editor; close some");
}

// False if the page has no such file.
static bool answer_with_file(const char *path, Response *response) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
    };
    const WebFile *file = web_files;
    while (file->name && !text_equal(file->name, *path ? path : "index.html")) {
        file++;
    }
    for (size_t i = 0; file->name && i < COUNT_OF(types); i++) {
        if (text_equal(path_extension(file->name), types[i][0])) {
            *response = (Response){200, types[i][1]};
            buffer_append(&response->body, file->content.data, file->content.size);
            return true;
        }
    }
    return false;
}

static inlay_status handle(void *context, HttpExchange *exchange) {
    const Request *request = &exchange->request;
    bool is_fetch = text_equal(request->method, "GET") || text_equal(request->method, "HEAD");
    if (is_fetch && text_equal(request->path, "events")) {
        return stream_events(context, exchange);
    }
    if (is_fetch && answer_with_file(request->path, &exchange->response)) {
        return exchange->response.body.failed ? log_no_memory(exchange->log) : INLAY_OK;
    }
    return ask_editor(context, exchange);
}

static bool is_usual_project(const char *name) {
    return text_equal(name, USUAL_PROJECT);
}

static bool is_never(const char *name) {
    (void)name;
    return false;
}

static inlay_status start_editor(Server *server, const EditorStart *start, inlay_log *log) {
    server->editor_lock = monitor_create();
    server->events_lock = monitor_create();
    Watching *watching = &server->watching;
    *watching = (Watching){monitor_create(), watcher_create(is_usual_project), watcher_create(is_image_name),
                           watcher_create(is_never)};
    if (!watching->lock || !watching->project || !watching->art || !watching->others ||
        !server->editor_lock || !server->events_lock) {
        return log_no_memory(log);
    }
    const char *state_folder = process_state_folder(&server->arena);
    EditorSetup setup = {
        .host = &system_host,
        .recent_list = state_folder ? path_join(&server->arena, state_folder, "inlay/recent.json") : NULL,
        .hooks = {server, should_stop, cancel, watch_inputs, watch_others},
    };
    inlay_status status = editor_create(&setup, start, &server->editor, log);
    server->revision = status ? 0 : editor_revision(server->editor);
    return status;
}

inlay_status server_start(const EditorStart *start, int port, Server **server, inlay_log *log) {
    Server *made = calloc(1, sizeof *made);
    if (!made) {
        return log_no_memory(log);
    }
    inlay_status status = start_editor(made, start, log);
    status = status ? status : http_start(port, handle, made, &made->addresses, log);
    if (status == INLAY_OK) {
        *server = made;
        return INLAY_OK;
    }
    editor_destroy(made->editor);
    watcher_destroy(made->watching.project);
    watcher_destroy(made->watching.art);
    watcher_destroy(made->watching.others);
    free(made->watching.other_paths.items);
    arena_free(&made->watching.arena);
    monitor_destroy(made->watching.lock);
    monitor_destroy(made->editor_lock);
    monitor_destroy(made->events_lock);
    arena_free(&made->arena);
    free(made);
    return status;
}

const char *server_address(const Server *server) {
    return server->addresses.lasting;
}

const char *server_launch_address(const Server *server) {
    return server->addresses.launch;
}

static bool windows_have_closed(Server *server) {
    monitor_enter(server->events_lock);
    bool have_closed = server->stream_count == 0 && server->last_seen > 0 &&
                       system_seconds() - server->last_seen > LINGER_SECONDS;
    monitor_leave(server->events_lock);
    return have_closed;
}

void server_run(Server *server, bool ends_with_window) {
    ChangedFiles changed = {.project = true}; // the first packing, while the browser starts
    while (!process_was_interrupted() && !(ends_with_window && windows_have_closed(server))) {
        if (changed.project || changed.art || changed.others) {
            lock_editor(server, changed.art);
            editor_notice_changes(server->editor, changed);
            unlock_editor(server);
        }
        process_sleep(TICK_MS);
        changed = watching_poll(&server->watching);
    }
    lock_editor(server, true);
}
