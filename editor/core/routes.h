// The routes of docs/editor-routes.md, and what they share. Each has the workspace to itself while it runs.
#ifndef INLAY_EDITOR_CORE_ROUTES_H
#define INLAY_EDITOR_CORE_ROUTES_H

#include "editor/core/request.h"
#include "editor/core/workspace.h"

#include <stdlib.h>

/** One request, and the answer that is being made. */
typedef struct Exchange {
    const Request *request;
    const Json *json; /**< The body, an object, for the routes that take JSON. */
    Arena arena;
    inlay_log *log; /**< Its errors explain a failure. */
    Buffer answer;
    const char *type; /**< Of the answer; JSON unless it is changed. */
    Buffer files;     /**< For a failure: the items of a JSON list of paths. */
} Exchange;

static inline char *exchange_query(Exchange *exchange, const char *name) {
    return request_query(exchange->request, name, &exchange->arena);
}

/** The number by which the page may cancel an export, or 0. */
static inline int exchange_job(const Exchange *exchange) {
    return (int)strtol(request_text(exchange->json, "job", "0"), NULL, 10);
}

typedef inlay_status RouteHandler(Workspace *workspace, Exchange *exchange);

RouteHandler route_state, route_pixels, route_outputs, route_findings, route_history, route_folder,
    route_recent;
RouteHandler route_sheet, route_sheet_pixels;
RouteHandler route_open, route_edit, route_move, route_undo_or_redo, route_upload, route_import, route_export;

/** The state, with the log's messages as "notes". */
RouteHandler route_state_with_notes;

/** Makes the edits of a text for edits_parse, and saves them as one step to undo. */
inlay_status make_edits_from_text(Workspace *workspace, Buffer *text, Exchange *exchange);

/**
 * A shared pivot is found from all the frames of an animation, so an edit of one frame may move the others'.
 * This writes into `project`, in pixels, those that `edits` would move. Make the edits afterwards.
 */
inlay_status pin_shared_pivots(Workspace *workspace, const EditedAtlas *edited, JsonEdit *project,
                               const Json *edits, inlay_log *log);

/** Fails if the data files could be made from the project as it is, but not from `text`. */
inlay_status check_exportable(Workspace *workspace, Bytes text, inlay_log *log);

/** A member that is "" is the project's. */
typedef struct ExportChoice {
    const char *folder, *name, *format;
} ExportChoice;

/** The choice in a request's query. False if it has none. */
bool export_choice_of_query(Exchange *exchange, ExportChoice *choice);

/** Reads the project with the choice laid over its atlas. The caller destroys the parsed project. */
inlay_status export_parse(const Workspace *workspace, ExportChoice choice, ParsedProject *parsed,
                          inlay_log *log);

/** With no project, inputs or options, nothing is opened. */
inlay_status open_at_start(Workspace *workspace, const EditorStart *start, inlay_log *log);

/** `path` is absolute, and something that the route `open` takes. A failure to keep it is not reported. */
void recent_add(const Workspace *workspace, const char *path);

#endif
