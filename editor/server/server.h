// The editor on the loopback address, for the page in editor/web/.
#ifndef INLAY_EDITOR_SERVER_SERVER_H
#define INLAY_EDITOR_SERVER_SERVER_H

#include "editor/core/editor.h"

typedef struct Server Server;

/** Listens on `port`, or with 0 on any that is free, for as long as the program lasts. */
inlay_status server_start(const EditorStart *start, int port, Server **server, inlay_log *log);

const char *server_address(const Server *server);

/** It leads to the address once. It is for a browser's command line, which other users can read. */
const char *server_launch_address(const Server *server);

/**
 * Follows changes on disk until the program is interrupted or, if asked, the last window has closed. Once it
 * returns, no request is changing a file and none will, so the program can end.
 */
void server_run(Server *server, bool ends_with_window);

#endif
