// Giving each request to its route.
#include "editor/core/editor.h"

#include "base/path.h"
#include "base/text.h"
#include "editor/core/routes.h"
#include "editor/core/tables.h"

#include <stdlib.h>

enum { MOST_JSON_BYTES = 16 << 20, MOST_UPLOAD_BYTES = 256 << 20 };

typedef enum Body { NO_BODY, JSON_BODY, FILE_BODY } Body;

/** What a route uses: the atlas that the query names, the workspace as it is, or neither. */
typedef enum Scope { ONE_ATLAS, WORKSPACE, NO_STATE } Scope;

typedef struct Route {
    const char *method;
    const char *path; /**< With a final slash, it takes any name below it. */
    RouteHandler *handler;
    Body body;
    Scope scope;
} Route;

static inlay_status route_tables(Workspace *workspace, Exchange *exchange) {
    (void)workspace;
    tables_write(&exchange->answer);
    return INLAY_OK;
}

static inlay_status route_cancel(Workspace *workspace, Exchange *exchange) {
    const EditorHooks *hooks = &workspace->hooks;
    if (hooks->cancel) {
        hooks->cancel(hooks->context, exchange_job(exchange));
    }
    buffer_text(&exchange->answer, "{}");
    return INLAY_OK;
}

static const Route routes[] = {
    {"GET", "tables", route_tables, NO_BODY, NO_STATE},
    {"HEAD", "tables", route_tables, NO_BODY, NO_STATE},
    {"GET", "state", route_state},
    {"GET", "pixels/", route_pixels},
    {"GET", "sheet-pixels", route_sheet_pixels},
    {"POST", "sheet", route_sheet, JSON_BODY},
    {"GET", "outputs", route_outputs},
    {"GET", "findings", route_findings},
    {"GET", "history", route_history},
    {"GET", "folder", route_folder, NO_BODY, WORKSPACE},
    {"GET", "recent", route_recent, NO_BODY, WORKSPACE},
    {"POST", "recent", route_recent, JSON_BODY, WORKSPACE},
    {"POST", "open", route_open, JSON_BODY, WORKSPACE},
    {"POST", "edit", route_edit, JSON_BODY},
    {"POST", "move", route_move, JSON_BODY},
    {"POST", "undo", route_undo_or_redo},
    {"POST", "redo", route_undo_or_redo},
    {"POST", "upload", route_upload, FILE_BODY},
    {"POST", "import", route_import, FILE_BODY},
    {"POST", "export", route_export, JSON_BODY},
    {"POST", "cancel", route_cancel, JSON_BODY, NO_STATE},
};

static const Route *find_route(const char *method, const char *path) {
    for (const Route *route = routes; route < routes + COUNT_OF(routes); route++) {
        bool is_there =
            *path_name(route->path) ? text_equal(path, route->path) : text_starts_with(path, route->path);
        if (is_there && text_equal(method, route->method)) {
            return route;
        }
    }
    return NULL;
}

RouteNeeds editor_route_needs(const char *method, const char *path) {
    const Route *route = find_route(method, path);
    RouteNeeds needs = {.is_exclusive = route && route->scope != NO_STATE};
    if (route && text_equal(method, "POST")) {
        needs.most_body_bytes = route->body == FILE_BODY ? MOST_UPLOAD_BYTES : MOST_JSON_BYTES;
    }
    return needs;
}

static inlay_status read_json_body(Exchange *exchange) {
    Bytes body = exchange->request->body.size ? exchange->request->body : (Bytes){(const uint8_t *)"{}", 2};
    JsonDocument document;
    inlay_status status = json_read(body, "the request", &exchange->arena, &document, exchange->log);
    if (status == INLAY_OK && (exchange->json = document.root)->type != JSON_OBJECT) {
        return log_error(exchange->log, INLAY_USAGE, NOWHERE, "the request must be a JSON object");
    }
    return status;
}

static inlay_status address_atlas(Workspace *workspace, Exchange *exchange) {
    const char *index = exchange_query(exchange, "index");
    AtlasAddress address = {exchange_query(exchange, "project"), exchange_query(exchange, "atlas"),
                            index ? strtoul(index, NULL, 10) : 0};
    return index && address.project && address.name ? workspace_address(workspace, address, exchange->log)
                                                    : log_no_memory(exchange->log);
}

static inlay_status follow_route(Workspace *workspace, Exchange *exchange) {
    const char *method = exchange->request->method;
    const Route *route = find_route(method, exchange->request->path);
    if (!route) {
        bool is_fetch = text_equal(method, "GET") || text_equal(method, "HEAD");
        return log_error(exchange->log, INLAY_NOT_FOUND, NOWHERE, "the editor has %s",
                         is_fetch ? "nothing at this address" : "no such route");
    }
    inlay_status status = route->body == JSON_BODY ? read_json_body(exchange) : INLAY_OK;
    status = status || route->scope != ONE_ATLAS ? status : address_atlas(workspace, exchange);
    status = status ? status : route->handler(workspace, exchange);
    return status || !exchange->answer.failed ? status : log_no_memory(exchange->log);
}

Response editor_answer(Editor *editor, const Request *request) {
    Exchange exchange = {request, .log = inlay_log_create(), .type = JSON_MEDIA_TYPE};
    inlay_status status = exchange.log ? follow_route(editor, &exchange) : INLAY_NO_MEMORY;
    Response response = {200, exchange.type, exchange.answer};
    if (status != INLAY_OK) {
        buffer_free(&exchange.answer);
        response = response_of_failure(status, exchange.log, buffer_string(&exchange.files));
    }
    buffer_free(&exchange.files);
    arena_free(&exchange.arena);
    inlay_log_destroy(exchange.log);
    return response;
}

inlay_status editor_create(const EditorSetup *setup, const EditorStart *start, Editor **editor,
                           inlay_log *log) {
    *editor = workspace_create(setup);
    inlay_status status = !*editor ? log_no_memory(log)
                          : start  ? open_at_start(*editor, start, log)
                                   : INLAY_OK;
    if (status != INLAY_OK) {
        editor_destroy(*editor);
        *editor = NULL;
    }
    return status;
}
