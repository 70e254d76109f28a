// Taking HTTP connections on the loopback address: by civetweb in native/, and by Node in wasm/.
#ifndef INLAY_EDITOR_SERVER_LISTENER_H
#define INLAY_EDITOR_SERVER_LISTENER_H

#include "base/common.h"

/** How many requests can be served at once. */
enum { LISTENER_THREADS = 24 };

/** It carries one request. */
typedef struct Connection Connection;

typedef struct RequestHead {
    const char *method;
    const char *path;          /**< Decoded. */
    const char *query;         /**< Still encoded, or NULL. */
    const char *host, *origin; /**< Those headers, or NULL. */
    int64_t body_size;         /**< Negative if it is not known. */
    int port;                  /**< That it came to. */
} RequestHead;

typedef struct Listener {
    /** Writes a whole response, with its head. Called on many threads at once. */
    void (*serve)(void *context, Connection *connection, const RequestHead *head);
    void *context;
} Listener;

/** Once in a program, and until that ends. Gives the port that it took, or 0. */
int listener_start(Listener *listener, int port);

/** Part of the request's body. Gives its size; 0 at the end; or less if the connection broke. */
int connection_read(Connection *connection, uint8_t *data, size_t capacity);

/** False once the other end has gone. */
bool connection_write(Connection *connection, const uint8_t *data, size_t size);

#endif
