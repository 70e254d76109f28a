// The visual editor: a server on the loopback address, for the page in editor/web/.
#ifndef INLAY_EDITOR_SERVER_EDITOR_H
#define INLAY_EDITOR_SERVER_EDITOR_H

#include "inlay.h"

typedef struct Editor Editor;

typedef struct EditorStart {
    const char *project; /**< A project file, or NULL. */
    const char *atlas;   /**< The name of one of its atlases, or NULL for the first. */
    /** They override the project. With no project, their inputs lead to one or make a new one. */
    const inlay_options *flags;
    int port;                  /**< 0 for any that is free. */
    const char *format_tables; /**< The members "formats" and "images", as JSON. */
} EditorStart;

/** Makes the project's folder the current one, and listens for as long as the program lasts. */
inlay_status editor_start(const EditorStart *start, Editor **editor, inlay_log *log);

const char *editor_address(const Editor *editor);

/** It leads to the address once. It is for a browser's command line, which other users can read. */
const char *editor_launch_address(const Editor *editor);

/**
 * Follows changes on disk until the program is interrupted or, if asked, the last window has closed. Once it
 * returns, no request is changing a file and none will, so the program can end.
 */
void editor_run(Editor *editor, bool ends_with_window);

#endif
