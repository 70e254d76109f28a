// HTTP on the loopback address, by civetweb. Only requests that pass the guards reach the handler.
#ifndef INLAY_EDITOR_SERVER_HTTP_H
#define INLAY_EDITOR_SERVER_HTTP_H

#include "base/arena.h"
#include "base/buffer.h"
#include "editor/core/request.h"

/** Each stream holds a thread, and the others must be enough for a browser's ordinary connections. */
enum { HTTP_THREADS = 24, HTTP_MOST_STREAMS = 12 };

typedef struct HttpServer HttpServer;

/** One request, and the answer that is being made. */
typedef struct Exchange {
    const HttpServer *server;
    struct mg_connection *connection;
    const char *method;
    const char *path; /**< Below the server's address. */
    Buffer body;      /**< Empty until http_read_body. */
    Arena arena;
    inlay_log *log; /**< Its errors explain a failure. */

    Buffer answer;
    const char *type; /**< Of the answer; JSON unless it is changed. */
    Buffer files;     /**< For a failure: the items of a JSON list of paths. */
    bool is_answered; /**< A stream or a redirection has been sent in place of the answer. */
} Exchange;

/** Called on many threads at once. */
typedef inlay_status (*HttpHandler)(void *context, Exchange *exchange);

/** Once in a program. The server lasts until that ends, since civetweb takes two seconds to stop. */
inlay_status http_start(int port, HttpHandler handler, void *context, HttpServer **server, inlay_log *log);

/** With its secret token and a final slash. */
const char *http_address(const HttpServer *server);

/** With a ticket in place of the token. The first request for it is sent on to the address. */
const char *http_launch_address(const HttpServer *server);

inlay_status http_read_body(Exchange *exchange, size_t limit);

/** A value from the address's query; "" if there is none, and NULL if memory runs out. */
char *http_query(Exchange *exchange, const char *name);

/** Sends part of a stream of events, in place of an answer. False once the other end has gone. */
bool http_stream(Exchange *exchange, const char *text);

#endif
