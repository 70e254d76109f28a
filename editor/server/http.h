// HTTP on the loopback address. Only requests that pass the guards reach the handler.
#ifndef INLAY_EDITOR_SERVER_HTTP_H
#define INLAY_EDITOR_SERVER_HTTP_H

#include "editor/core/request.h"
#include "editor/server/listener.h"

/** Each stream holds a thread, and the others must be enough for a browser's ordinary connections. */
enum { HTTP_MOST_STREAMS = LISTENER_THREADS / 2 };

/** Each has a secret and a final slash. The first request for `launch` is sent on to `lasting`. */
typedef struct HttpAddresses {
    char lasting[80], launch[80];
} HttpAddresses;

/** One request, and the response that is being made. */
typedef struct HttpExchange {
    Connection *connection;
    int64_t declared_size; /**< Of the request's body; negative if it is not known. */
    Request request;       /**< Its body is empty until http_read_body. */
    Buffer body;
    Response response;
    inlay_log *log;   /**< Its errors explain a failure. */
    bool is_answered; /**< A stream or a redirection has been sent in place of the response. */
} HttpExchange;

/** Sets the response, or fails. Called on many threads at once. */
typedef inlay_status (*HttpHandler)(void *context, HttpExchange *exchange);

/** Once in a program. The server lasts until that ends, since civetweb takes two seconds to stop. */
inlay_status http_start(int port, HttpHandler handler, void *context, HttpAddresses *addresses,
                        inlay_log *log);

inlay_status http_read_body(HttpExchange *exchange, size_t limit);

/** Sends part of a stream of events, in place of an answer. False once the other end has gone. */
bool http_stream(HttpExchange *exchange, const char *text);

#endif
