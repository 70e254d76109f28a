// The routes of docs/editor-routes.md that use the workspace. Each has it to itself while it runs.
#ifndef INLAY_EDITOR_CORE_ROUTES_H
#define INLAY_EDITOR_CORE_ROUTES_H

#include "editor/core/request.h"
#include "editor/core/workspace.h"
#include "editor/server/http.h"

/** `request` is the body, an object, for the routes that take JSON. */
typedef inlay_status RouteHandler(Workspace *workspace, Exchange *exchange, const Json *request);

RouteHandler route_state, route_pixels, route_outputs, route_findings, route_history, route_folder,
    route_recent;
RouteHandler route_sheet, route_sheet_pixels;
RouteHandler route_open, route_edit, route_move, route_undo, route_redo, route_upload, route_import,
    route_export;

/** The state, with the log's messages as "notes". */
RouteHandler route_state_with_notes;

/** Makes a list of edits and saves them, as one step to undo. */
inlay_status make_edits(Workspace *workspace, const Json *edits, inlay_log *log);

/** The same from the JSON of the list, which it frees. */
inlay_status make_edits_from_text(Workspace *workspace, Buffer *text, Exchange *exchange);

#endif
