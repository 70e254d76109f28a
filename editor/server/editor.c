// Giving each request to its route, one at a time where they share the workspace, and telling windows of
// changes.
#include "editor/server/editor.h"

#include "base/path.h"
#include "base/text.h"
#include "editor/core/routes.h"
#include "editor/core/state.h"
#include "editor/server/web_files.h"
#include "host/large_stack.h"
#include "host/process.h"
#include "host/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_JSON_BYTES = 16 << 20, MOST_UPLOAD_BYTES = 256 << 20, TICK_MS = 25, HEARTBEAT_MS = 500 };

/** Long enough for a page to be reloaded. */
static const double LINGER_SECONDS = 5;

struct Editor {
    HttpServer *server;
    Buffer tables;
    Monitor *turn; /**< Held while the workspace is in use. */
    Workspace workspace;

    Monitor *news; /**< Guards the rest. */
    int64_t revision;
    int stream_count;
    double last_seen; /**< When a stream last ended; 0 before that. */
};

typedef enum Body { NO_BODY, JSON_BODY, FILE_BODY } Body;

typedef struct Route {
    const char *method;
    const char *path; /**< With a final slash, it takes any name below it. */
    RouteHandler *handler;
    Body body;
    bool is_global; /**< It concerns no one atlas. */
} Route;

static const Route routes[] = {
    {"GET", "state", route_state},
    {"GET", "pixels/", route_pixels},
    {"GET", "sheet-pixels", route_sheet_pixels},
    {"POST", "sheet", route_sheet, JSON_BODY},
    {"GET", "outputs", route_outputs},
    {"GET", "findings", route_findings},
    {"GET", "history", route_history},
    {"GET", "folder", route_folder, .is_global = true},
    {"GET", "recent", route_recent, .is_global = true},
    {"POST", "recent", route_recent, JSON_BODY, .is_global = true},
    {"POST", "open", route_open, JSON_BODY, .is_global = true},
    {"POST", "edit", route_edit, JSON_BODY},
    {"POST", "move", route_move, JSON_BODY},
    {"POST", "undo", route_undo},
    {"POST", "redo", route_redo},
    {"POST", "upload", route_upload, FILE_BODY},
    {"POST", "import", route_import, FILE_BODY},
    {"POST", "export", route_export, JSON_BODY},
};

static void take_turn(Editor *editor, bool is_change) {
    editor->workspace.waiting += is_change;
    monitor_enter(editor->turn);
    editor->workspace.waiting -= is_change;
}

static void end_turn(Editor *editor) {
    monitor_enter(editor->news);
    if (editor->revision != editor->workspace.revision) {
        editor->revision = editor->workspace.revision;
        monitor_wake_all(editor->news);
    }
    monitor_leave(editor->news);
    monitor_leave(editor->turn);
}

static inlay_status read_request(Exchange *exchange, Body body, const Json **request) {
    inlay_status status = http_read_body(exchange, body == FILE_BODY ? MOST_UPLOAD_BYTES : MOST_JSON_BYTES);
    if (status != INLAY_OK || body != JSON_BODY) {
        return status;
    }
    JsonDocument document;
    if (exchange->body.size == 0) {
        buffer_text(&exchange->body, "{}");
    }
    status =
        json_read(buffer_bytes(&exchange->body), "the request", &exchange->arena, &document, exchange->log);
    if (status == INLAY_OK && (*request = document.root)->type != JSON_OBJECT) {
        return log_error(exchange->log, INLAY_USAGE, NOWHERE, "the request must be a JSON object");
    }
    return status;
}

typedef struct Call {
    Editor *editor;
    const Route *route;
    Exchange *exchange;
    const Json *request;
    inlay_status status;
} Call;

static inlay_status address_atlas(Workspace *workspace, Exchange *exchange) {
    const char *index = http_query(exchange, "index");
    AtlasAddress address = {http_query(exchange, "project"), http_query(exchange, "atlas"),
                            index ? strtoul(index, NULL, 10) : 0};
    return index && address.project && address.name ? workspace_address(workspace, address, exchange->log)
                                                    : log_no_memory(exchange->log);
}

static void *make_call(void *context) {
    Call *call = context;
    Workspace *workspace = &call->editor->workspace;
    inlay_status status = call->route->is_global ? INLAY_OK : address_atlas(workspace, call->exchange);
    call->status = status ? status : call->route->handler(workspace, call->exchange, call->request);
    return NULL;
}

// The server's threads have stacks of 100 kB, which is too little for a build.
static inlay_status follow_route(Editor *editor, const Route *route, Exchange *exchange) {
    Call call = {editor, route, exchange};
    bool is_change = text_equal(route->method, "POST");
    inlay_status status = is_change ? read_request(exchange, route->body, &call.request) : INLAY_OK;
    if (status == INLAY_OK) {
        take_turn(editor, is_change);
        status = run_on_large_stack(make_call, &call) ? call.status : log_no_memory(exchange->log);
        end_turn(editor);
    }
    return status;
}

// Only writing shows that the other end has gone, so a comment is sent when there is no news.
static inlay_status stream_events(Editor *editor, Exchange *exchange) {
    monitor_enter(editor->news);
    bool is_open = ++editor->stream_count <= HTTP_MOST_STREAMS;
    for (int64_t told = -1; is_open;) {
        char event[48] = ":\n\n";
        if (told != editor->revision) {
            told = editor->revision;
            snprintf(event, sizeof event, "data: {\"revision\":%" PRId64 "}\n\n", told);
        }
        monitor_leave(editor->news);
        is_open = http_stream(exchange, event);
        monitor_enter(editor->news);
        if (is_open && told == editor->revision) {
            monitor_wait(editor->news, HEARTBEAT_MS);
        }
    }
    editor->stream_count--;
    editor->last_seen = system_seconds();
    monitor_leave(editor->news);
    return exchange->is_answered ? INLAY_OK
                                 : log_error(exchange->log, EDITOR_CONFLICT, NOWHERE,
                                             "too many windows show this editor; close some");
}

static inlay_status send_file(Exchange *exchange) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
    };
    const WebFile *file = web_files;
    while (file->name && !text_equal(file->name, *exchange->path ? exchange->path : "index.html")) {
        file++;
    }
    for (size_t i = 0; file->name && i < COUNT_OF(types); i++) {
        if (text_equal(path_extension(file->name), types[i][0])) {
            exchange->type = types[i][1];
            buffer_append(&exchange->answer, file->content.data, file->content.size);
            return INLAY_OK;
        }
    }
    return log_error(exchange->log, INLAY_NOT_FOUND, NOWHERE, "the editor has nothing at this address");
}

// It takes no turn, since the export that it stops has that.
static inlay_status cancel_job(Editor *editor, Exchange *exchange) {
    const Json *request = NULL;
    inlay_status status = read_request(exchange, JSON_BODY, &request);
    if (status == INLAY_OK) {
        editor->workspace.cancelled_job = (int)strtol(request_text(request, "job", "0"), NULL, 10);
        buffer_text(&exchange->answer, "{}");
    }
    return status;
}

static inlay_status handle(void *context, Exchange *exchange) {
    Editor *editor = context;
    for (const Route *route = routes; route < routes + COUNT_OF(routes); route++) {
        bool is_there = *path_name(route->path) ? text_equal(exchange->path, route->path)
                                                : text_starts_with(exchange->path, route->path);
        if (is_there && text_equal(exchange->method, route->method)) {
            return follow_route(editor, route, exchange);
        }
    }
    if (text_equal(exchange->method, "POST") && text_equal(exchange->path, "cancel")) {
        return cancel_job(editor, exchange);
    }
    if (!text_equal(exchange->method, "GET") && !text_equal(exchange->method, "HEAD")) {
        return log_error(exchange->log, INLAY_NOT_FOUND, NOWHERE, "the editor has no such route");
    }
    if (text_equal(exchange->path, "tables")) {
        buffer_append(&exchange->answer, editor->tables.data, editor->tables.size);
        return INLAY_OK;
    }
    return text_equal(exchange->path, "events") ? stream_events(editor, exchange) : send_file(exchange);
}

inlay_status editor_start(const EditorStart *start, Editor **editor, inlay_log *log) {
    Editor *made = calloc(1, sizeof *made);
    if (!made) {
        return log_no_memory(log);
    }
    made->turn = monitor_create();
    made->news = monitor_create();
    state_write_tables(&made->tables, start->format_tables);
    inlay_status status = made->turn && made->news && !made->tables.failed
                              ? workspace_start(&made->workspace, log)
                              : log_no_memory(log);
    status = status ? status : open_at_start(&made->workspace, start, log);
    made->revision = made->workspace.revision;
    status = status ? status : http_start(start->port, handle, made, &made->server, log);
    if (status == INLAY_OK) {
        *editor = made;
        return INLAY_OK;
    }
    workspace_free(&made->workspace);
    buffer_free(&made->tables);
    monitor_destroy(made->turn);
    monitor_destroy(made->news);
    free(made);
    return status;
}

const char *editor_address(const Editor *editor) {
    return http_address(editor->server);
}

const char *editor_launch_address(const Editor *editor) {
    return http_launch_address(editor->server);
}

static bool windows_have_closed(Editor *editor) {
    monitor_enter(editor->news);
    bool have_closed = editor->stream_count == 0 && editor->last_seen > 0 &&
                       system_seconds() - editor->last_seen > LINGER_SECONDS;
    monitor_leave(editor->news);
    return have_closed;
}

void editor_run(Editor *editor, bool ends_with_window) {
    DiskNews news = {.of_project = true}; // the first packing, while the browser starts
    while (!process_was_interrupted() && !(ends_with_window && windows_have_closed(editor))) {
        if (news.of_project || news.of_art || news.of_others) {
            take_turn(editor, news.of_art);
            workspace_take_news(&editor->workspace, news);
            end_turn(editor);
        }
        process_sleep(TICK_MS);
        news = watching_poll(&editor->workspace.watching);
    }
    take_turn(editor, true);
}
